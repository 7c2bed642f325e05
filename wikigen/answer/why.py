"""Why a line, a symbol or a file is as it is."""

from dataclasses import replace

from wikigen.answer.format import Finding, answered, citation_of, commit_lead, not_recorded
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.why_evidence import TargetEvidence, TargetReason
from wikigen.learned import STATED
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.corpus import reason_count
from wikigen.model.evidence import Citation
from wikigen.model.history import Commit
from wikigen.reasons.passages import best_passage

_FIRST_FEW = 3


def explain(store: PublishedBuild, target: Target, limit: int) -> Answer:
    gathered = TargetEvidence(store.catalog, target)
    if not (stated := gathered.stated()):
        return _no_reason(gathered, limit)

    # After the reasons come the commits that made the code, and only then what else may be worth reading.
    commits = gathered.catalog.evidence.many(gathered.commits(through=stated[0].through)).values()
    history = [
        Finding(item, item.reason or best_passage(item.text)) for item in gathered.unretracted(commits)
    ]
    reasons = [Finding(one.evidence, one.quote) for one in stated]
    shown = reasons[: max(limit - len(history), _FIRST_FEW)]
    records = [Finding(one.evidence, one.quote) for one in gathered.records() if _is_close(one)]
    # A second reason is put into words if it is for other lines. What one line used to be for is not.
    says_two = len(stated) > 1 and not stated[1].overlaps(stated[0])
    findings = [*shown, *history, *gathered.reverted(), *records]
    answer = answered(store.catalog, findings, limit, spoken=1 + says_two)
    holding = {(one.evidence.ref, one.quote) for one in stated if not one.evidence.is_overtaken(one.quote)}
    cited = tuple(
        replace(one, standing="holds") if (one.ref, one.quote) in holding else one for one in answer.citations
    )
    facts = (
        _origin(gathered, cited),
        _changed_since(gathered, stated[0], cited),
        _mostly_from(gathered, cited),
    )
    past = Line.of(*(piece for fact in facts if fact for piece in (*fact, " ")))
    # Only the first reason of each mark counts, as in the source view, so that both totals agree.
    quoted = {mark.reasons[0][1] for mark in gathered.marks} & {citation.quote for citation in cited}
    left_out = reason_count(gathered.marks) - len(quoted)
    lines = [Line.of(_scope(gathered, stated[0])), *answer.lines, past, Line.of(_more(left_out))]
    return replace(
        answer, lines=lines, citations=cited, confidence=stated[0].confidence, note_target=target.name
    )


def _is_close(record: TargetReason) -> bool:
    """A manual names a large class or file in many places, which say nothing of some lines in it."""
    item = record.evidence
    return item.traits.is_part_of_whole or item.kind == "note" or record.confidence >= STATED


def _no_reason(gathered: TargetEvidence, limit: int) -> Answer:
    unsure = gathered.unsure()
    leads = [citation_of(Finding(one.evidence, one.quote)) for one in unsure[:_FIRST_FEW]]
    leads += [item.cite(item.reason) for item in gathered.former_reasons()[:1]]
    commits = gathered.unretracted(gathered.catalog.evidence.many(gathered.commits()[:_FIRST_FEW]).values())
    history = (commit_lead(gathered.catalog, commit.id) for commit in commits)
    comment = gathered.plain_comment()
    leads += [*filter(None, history), *([comment.cite(comment.text)] if comment else [])]
    statement = f"wikigen found no reason for {gathered.target.name}. {Line.of(*_origin(gathered))}"
    answer = not_recorded(gathered.catalog, statement, leads, limit, gathered.target.path)
    return replace(
        answer, confidence=unsure[0].confidence if unsure else 0.0, note_target=gathered.target.name
    )


def _scope(gathered: TargetEvidence, best: TargetReason) -> str:
    """The reason for a few of its lines is not passed off as that of the whole target."""
    if not best.ranges or 2 * best.lines > gathered.end - gathered.start:
        return ""
    start, end = max(best.ranges, key=lambda lines: lines[1] - lines[0])
    others = " and others" if len(best.ranges) > 1 else ""
    return f"For line {start}{others}:" if start == end else f"For lines {start}-{end}{others}:"


def _more(count: int) -> str:
    reasons = "reason is" if count == 1 else "reasons are"
    return f"{count} more {reasons} marked beside its lines in the source view." if count else ""


def _changed_since(
    gathered: TargetEvidence, best: TargetReason, citations: tuple[Citation, ...]
) -> list[Piece]:
    later = gathered.writers[-1] if best.through in gathered.writers[:-1] else ""
    commit = gathered.catalog.commits.get(later)
    return ["It was last changed in ", *_credited(commit, citations)] if commit else []


def _mostly_from(gathered: TargetEvidence, citations: tuple[Citation, ...]) -> list[Piece]:
    commit = gathered.catalog.commits.get(gathered.main_writer or "")
    if commit is None or gathered.wrote(commit.id) <= gathered.wrote(gathered.origin):
        return []
    share = gathered.wrote(commit.id) / (gathered.end - gathered.start + 1)
    return [f"The change that shaped it most ({share:.0%} of its lines) is ", *_credited(commit, citations)]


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
    words = f"commit {commit.id[:SHORT_COMMIT]} ({', '.join(filter(None, [commit.author, commit.date]))})"
    return [words, " ", *numbers, "."] if numbers else [words, "."]
