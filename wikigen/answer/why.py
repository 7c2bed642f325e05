"""Why a line, a symbol or a file is as it is."""

from dataclasses import replace

from wikigen.answer.format import Finding, answered, commit_lead, not_recorded
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.why_evidence import TargetEvidence
from wikigen.model import distinct
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.evidence import Citation, Evidence
from wikigen.model.history import Commit
from wikigen.reasons.line_ranking import Ranked, before, latest_reason, names_in
from wikigen.reasons.passages import best_passage, find_reason
from wikigen.text.commit_subject import names_a_problem
from wikigen.text.sentences import sentences

_LEAST_REASON = 0.07
_LEAST_ACCOUNT = 0.035
_LEAST_LEAD = 0.02
_WORTH_SAYING = 0.5  # of the best score
_WORTH_CITING = 0.2
_FIRST_FEW = 3
_ACCOUNT_WORDS = 12
_FIX_WORDS = 3


def explain(store: PublishedBuild, target: Target, limit: int) -> Answer:
    gathered = TargetEvidence(store.catalog, target)
    ranked = gathered.ranked()
    explaining = [entry for entry in ranked if _is_reason(entry) or _is_account(entry)]
    # What only names the code around the target, or worked next to it, is worth reading but is no answer.
    answers = [entry for entry in explaining if entry.is_direct or gathered.wrote(entry.through)]
    if not answers:
        statement = f"No reason is recorded for {_named(target)}. {Line.of(*_origin(gathered))}"
        return not_recorded(store.catalog, statement, _leads(gathered, ranked), limit, target.path)

    if gathered.is_former(answers[0].through):
        answers = [e for e in answers if e.evidence.reason and not gathered.is_former(e.through)] or answers
    best = latest_reason(answers, gathered.writers)
    order = _in_order(gathered, ranked, explaining, best, limit)
    findings = [Finding(item, _quote(gathered, item)) for item in order]
    says_two = any(entry.evidence in order[1:2] and _adds_to(gathered, best, entry) for entry in explaining)
    answer = answered(store.catalog, findings, limit, spoken=1 + says_two)
    cited = answer.citations
    facts = (_origin(gathered, cited), _changed_since(gathered, best, cited), _mostly_from(gathered, cited))
    past = Line.of(*(piece for fact in facts if fact for piece in (*fact, " ")))
    return replace(answer, lines=[Line.of(_caveat(gathered, best)), *answer.lines, past])


def _is_reason(entry: Ranked) -> bool:
    return bool(entry.evidence.reason) and entry.score >= _LEAST_REASON


def _adds_to(gathered: TargetEvidence, best: Ranked, other: Ranked) -> bool:
    """Whether a second reason is worth saying. What a line used to be for is not."""
    said = {*best.evidence.explains, *before(best.through, gathered.writers)}
    is_strong = other.is_direct and _is_reason(other) and other.score >= _WORTH_SAYING * best.score
    return is_strong and said.isdisjoint(other.evidence.explains) and not gathered.is_former(other.through)


def _caveat(gathered: TargetEvidence, best: Ranked) -> str:
    if gathered.is_former(best.through) and best.evidence.standing != "outdated":
        return "Nothing explains the code as it is now; this is about what stood here before:"
    if not best.evidence.reason:
        return "No reason is spelled out, but the change is described so:"
    if best.is_direct or best.evidence.standing == "outdated" or gathered.target.form == "file":
        return ""
    return f"This is the reason for a wider change, of which {_named(gathered.target)} was a part:"


def _changed_since(gathered: TargetEvidence, best: Ranked, citations: tuple[Citation, ...]) -> list[Piece]:
    later = gathered.writers[-1] if best.through in gathered.writers[:-1] else ""
    commit = gathered.catalog.commits.get(later)
    return ["It was last changed in ", *_credited(commit, citations)] if commit else []


def _mostly_from(gathered: TargetEvidence, citations: tuple[Citation, ...]) -> list[Piece]:
    commit = gathered.catalog.commits.get(gathered.main_writer or "")
    if commit is None or gathered.wrote(commit.id) <= gathered.wrote(gathered.origin):
        return []
    share = gathered.wrote(commit.id) / (gathered.end - gathered.start + 1)
    return [f"The change that shaped it most ({share:.0%} of its lines) is ", *_credited(commit, citations)]


def _is_account(entry: Ranked) -> bool:
    """Whether a text with no word of cause still tells why a change was made, and not only that it was."""
    item = entry.evidence
    if item.reason or not entry.through or entry.score < _LEAST_ACCOUNT or item.standing == "outdated":
        return False
    said = [sentence.words for sentence in sentences(item.text)]
    if sum(len(words.split()) for words in said[item.kind == "commit" :]) >= _ACCOUNT_WORDS:
        return True
    return any(names_a_problem(words) and len(names_in(words)) >= _FIX_WORDS for words in said)


def _in_order(
    gathered: TargetEvidence, ranked: list[Ranked], explaining: list[Ranked], best: Ranked, limit: int
) -> list[Evidence]:
    """The best explanation, the changes that mattered, and only then what repeats them."""
    messages = {entry.evidence.id: entry for entry in ranked if entry.evidence.id == entry.through}
    # A commit matters as much as the best that is said for it, even where it only says "tweak".
    changes = [messages[entry.through] for entry in explaining if entry.through in messages]
    if gathered.target.form == "lines":
        changes += [entry for commit, entry in messages.items() if gathered.wrote(commit)]
    others = [
        entry for entry in explaining if _is_reason(entry) and entry.score >= _WORTH_CITING * best.score
    ]
    direct = [entry for entry in others if entry.is_direct and not entry.through]
    if gathered.target.form != "lines":
        changes = [entry for entry in changes if entry in explaining]
        first = sorted(
            [*direct[:_FIRST_FEW], *distinct(changes)[:_FIRST_FEW]], key=lambda entry: -entry.score
        )
    else:
        first = [*distinct([best, *changes])[:_FIRST_FEW], *direct[:1]]
    defining = [
        messages[c].evidence for c in dict.fromkeys([gathered.origin, gathered.main_writer]) if c in messages
    ]
    order = [entry.evidence for entry in distinct([best, *first])][: max(limit - len(defining), _FIRST_FEW)]

    comment = gathered.plain_comment()
    if comment and not any(item.traits.is_comment and item.text in comment.text for item in order):
        order.append(comment)
    rest = others + changes if gathered.target.form == "lines" else others
    return order + defining + [entry.evidence for entry in rest]


def _quote(gathered: TargetEvidence, item: Evidence) -> str:
    """A long message gives several reasons; the one that names what the lines name is wanted."""
    if item.reason and item.kind != "commit":
        return item.reason
    passage = best_passage(item.text, gathered.names)
    return passage if not item.reason or _explains(passage) else item.reason


def _explains(passage: str) -> bool:
    return bool(find_reason(passage)[0])


def _leads(gathered: TargetEvidence, ranked: list[Ranked]) -> list[Citation]:
    commits = [gathered.origin, *(entry.through for entry in ranked)]
    commits += [commit for run in gathered.runs for commit in reversed(run.commits)]
    commits += gathered.file_commits if not gathered.runs else []
    known = list(dict.fromkeys(filter(None, commits)))[:_FIRST_FEW]
    leads = [lead for commit in known if (lead := commit_lead(gathered.catalog, commit))]
    nearby = [
        gathered.plain_comment(),
        *(e.evidence for e in ranked if e.evidence.id != e.through and e.score >= _LEAST_LEAD),
    ]
    return leads + [item.cite(_quote(gathered, item)) for item in nearby[:_FIRST_FEW] if item]


def _origin(gathered: TargetEvidence, citations: tuple[Citation, ...] = ()) -> list[Piece]:
    commit = gathered.catalog.commits.get(gathered.origin or "")
    if not gathered.text:
        return ["The file is empty."]
    if commit is None:
        return ["The clone that was read lacks the history that would show where it came from."]
    if citations and citations[0].ref == commit.id:
        return []
    return ["It goes back to ", *_credited(commit, citations)]


def _credited(commit: Commit, citations: tuple[Citation, ...]) -> list[Piece]:
    """The end of a sentence."""
    numbers = [number for number, citation in enumerate(citations, 1) if citation.ref == commit.id]
    words = f"commit {commit.id[:8]} ({', '.join(filter(None, [commit.author, commit.date]))})"
    return [words, " ", *numbers, "."] if numbers else [words, "."]


def _named(target: Target) -> str:
    if target.form != "lines" or not target.lines:
        return target.node
    start, end = target.lines
    return f"{target.path}:{start}" + (f"-{end}" if end > start else "")
