"""How well a piece of evidence explains some lines. `wikigen why` and the gutter share this ranking.

A score is the product of three things: how closely the evidence is tied to the lines, how much it explains,
and whether it speaks of what the lines say.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from wikigen.git.roles import role_of
from wikigen.model.evidence import Evidence, Span
from wikigen.model.history import Commit, LineRun
from wikigen.text.tokens import code_terms, code_terms_of_word, words

_TOUCH = 0.45  # of a commit that moved the lines or worked next to them, beside one that wrote them
_SMALL_COMMIT = 60  # lines; the message of a larger one is less and less about any one of them
_FOCUSED = 0.84  # the focus of a commit that wrote about 30 other lines
_TINY_COMMIT = 8
_SIDE_ROLES = ("test", "doc", "example")
_SIDE_FILE = 0.15  # tests and documents that come with a change do not make it a larger one
_SMALL_SPAN = 8
_FEW_LINES = 40
_FEW_COMMITS = 3
_SECOND_HAND = 0.9  # at equal strength, a commit's own message comes before what others say of it
_MOVED_ALONE = 1.4
_HEARSAY = 0.45  # of what is neither the writer's own message nor surely about the lines
_STATEMENT = 0.12  # what a message is worth that only says what was done
_RIVAL = 0.4  # of the best score
_STANDING_WEIGHT = {"holds": 1.0, "rejected": 0.4, "outdated": 0.3}
_TEXT_REACH = 4000
_EVERYDAY_SHARE, _EVERYDAY_COUNT = 0.04, 10  # of a file's lines, for a name that tells no line from another


@dataclass(frozen=True, slots=True)
class CommitTie:
    """What a commit has to do with some lines."""

    weight: float  # 0 to 1
    written: int  # how many of them it wrote or edited
    former: bool = False  # all that it wrote here is gone


@dataclass(frozen=True, slots=True)
class Ranked:
    score: float
    evidence: Evidence
    is_direct: bool  # it is about these very lines, and not just about a larger change that they were part of
    through: str | None = None  # the commit by which it reaches the lines


def names_in(text: str) -> frozenset[str]:
    return code_terms(text[:_TEXT_REACH])


def everyday_names(text: str) -> frozenset[str]:
    """Those that are all over a file, such as `request` in a web framework's."""
    least = max(_EVERYDAY_COUNT, _EVERYDAY_SHARE * text.count("\n"))
    counts: Counter[str] = Counter()
    for word, times in Counter(words(text)).items():
        for term in code_terms_of_word(word):
            counts[term] += times
    return frozenset(term for term, count in counts.items() if count >= least)


class LineRanker:
    def __init__(
        self, commit: Callable[[str], Commit | None], speaking_for: Callable[[str], Sequence[Evidence] | None]
    ) -> None:
        self._commit, self._speaking_for = commit, speaking_for
        self._names: dict[str, frozenset[str]] = {}
        self._voices: dict[str, tuple[float, list[Evidence]]] = {}

    def of_commits(self, ties: dict[str, CommitTie], names: frozenset[str]) -> Iterator[Ranked]:
        for commit, tie in ties.items():
            size, items = self._voices_of(commit)
            focus = _focus(size, tie.written)
            # A commit with several entries in the changelog did several things.
            is_one_thing = focus >= _FOCUSED and sum(item.kind == "changelog" for item in items) < 2
            for item in items:
                shared = self.shared_names(item, names)
                undivided = min(1.0, _FEW_COMMITS / len(item.explains)) ** 0.5
                # A long message names many things. One name is enough only in its subject or its reason.
                names_them = shared > 1 or bool(shared and names & names_in(f"{item.title} {item.reason}"))
                if item.id != commit:
                    is_direct = shared > 1 or bool(
                        tie.written and undivided == 1 and (is_one_thing or names_them)
                    )
                    closeness = _SECOND_HAND * undivided * (1.0 if is_direct else _HEARSAY)
                elif tie.written:
                    is_direct, closeness = names_them or focus >= _FOCUSED or 2 * tie.written > size, 1.0
                elif not tie.former and 0 < size <= _TINY_COMMIT:  # moving a line here was all that it did
                    is_direct, closeness = True, _MOVED_ALONE
                else:
                    is_direct, closeness = shared > 1, 1.0 if shared > 1 else _HEARSAY
                yield Ranked(tie.weight * focus * closeness * _worth(item, shared), item, is_direct, commit)

    def promise(self, run: LineRun) -> float:
        """No score through the run's commits is higher. This is much quicker than ranking them."""
        best = 0.0
        for commits, tie, written in (
            (run.commits, 1.0, run.end - run.start + 1),
            (run.touched, _TOUCH * _MOVED_ALONE, 0),
        ):
            for size, items in map(self._voices_of, commits):
                for item in items:
                    best = max(best, tie * _focus(size, written) * (_STATEMENT + item.strength))
        return best

    def weigh(self, item: Evidence, tie: float, names: frozenset[str], is_direct: bool = True) -> Ranked:
        """For evidence that reaches the lines by no commit."""
        return Ranked(tie * _worth(item, self.shared_names(item, names)), item, is_direct)

    def shared_names(self, item: Evidence, names: frozenset[str]) -> int:
        if item.id not in self._names:
            # Any long text names many things, so of one only the reason counts.
            is_brief = item.kind == "commit" or not item.reason
            title = item.title if not item.traits.is_comment else ""
            self._names[item.id] = names_in(f"{title} {item.text if is_brief else item.reason}")
        return len(names & self._names[item.id])

    def _voices_of(self, commit_id: str) -> tuple[float, list[Evidence]]:
        """The commit's size, and all that speaks for it."""
        if commit_id not in self._voices:
            # A remark on some lines of a commit does not explain its other lines.
            items = [item for item in self._speaking_for(commit_id) or () if not item.spans]
            commit = self._commit(commit_id) if items else None
            self._voices[commit_id] = (_size(commit), items) if commit and not commit.cosmetic else (0, [])
        return self._voices[commit_id]


def commit_ties(runs: Iterable[LineRun], start: int, end: int) -> dict[str, CommitTie]:
    written: defaultdict[str, int] = defaultdict(int)
    touched: defaultdict[str, int] = defaultdict(int)
    former: defaultdict[str, int] = defaultdict(int)
    closest: dict[str, float] = {}
    for run in runs:
        count = min(run.end, end) - max(run.start, start) + 1
        if count <= 0:
            continue
        # Of two changes to one line, the later is likelier to be why it reads as it does.
        for age, commit in enumerate(reversed(run.commits)):
            written[commit] += count
            closest[commit] = max(closest.get(commit, 0.0), 0.95 ** min(age, 4))
        for commit in run.touched:
            touched[commit] += count
            closest[commit] = max(closest.get(commit, 0.0), _TOUCH)
        for commit in run.former:
            former[commit] += count
            closest.setdefault(commit, _TOUCH)
    asked = end - start + 1
    # One line of ten may be the point of them all. One of a thousand is not what defines a file.
    least = 0.3 * min(1.0, _FEW_LINES / asked)
    shares = {commit: (written[commit] or touched[commit] or former[commit]) / asked for commit in closest}
    return {
        commit: CommitTie(
            weight * (least + (1 - least) * shares[commit] ** 0.5),
            written[commit],
            former=not (written[commit] or touched[commit]),
        )
        for commit, weight in closest.items()
    }


def span_tie(span: Span) -> float:
    """A comment on one statement is about each of its lines; that of a whole class hardly is."""
    return 1.2 * math.pow(min(1.0, _SMALL_SPAN / (span.end - span.start + 1)), 0.6)


def best_first(ranked: Iterable[Ranked]) -> list[Ranked]:
    """Each piece of evidence once, at its best score."""
    best: dict[str, Ranked] = {}
    for entry in sorted(ranked, key=lambda entry: (-entry.score, entry.evidence.id)):
        best.setdefault(entry.evidence.id, entry)
    return list(best.values())


def latest_reason(ranked: Sequence[Ranked], writers: Sequence[str]) -> Ranked:
    """The first; but when a line was changed twice, each time for a reason, the later reason holds."""
    best = ranked[0]
    for entry in ranked:
        rivals = entry.is_direct and entry.evidence.reason and entry.score >= _RIVAL * ranked[0].score
        if (
            rivals
            and entry.evidence.standing != "outdated"
            and best.through in before(entry.through, writers)
        ):
            best = entry
    return best


def before(commit: str | None, writers: Sequence[str]) -> Sequence[str]:
    return writers[: writers.index(commit)] if commit in writers else ()


def _focus(size: float, written: int) -> float:
    """How surely a commit's message is about some of its lines, and not about the others."""
    return float((1 + max(size - written, 0) / _SMALL_COMMIT) ** -0.4)


def _worth(item: Evidence, shared_names: int) -> float:
    standing = _STANDING_WEIGHT[item.standing]
    return (_STATEMENT + item.strength) * standing * (1 - 0.5 * math.pow(0.7, shared_names))


def _size(commit: Commit) -> float:
    """In lines written, so 0 for a removal. A bot's message says as little of one line as a sweep's does."""
    sizes = {False: 0, True: 0}
    for change in commit.changes:
        sizes[role_of(change.today or change.path) in _SIDE_ROLES] += change.added + 2 * bool(change.added)
    aside = all(role_of(change.today or change.path) in _SIDE_ROLES for change in commit.changes)
    size = sizes[True] if aside else sizes[False] and sizes[False] + _SIDE_FILE * sizes[True]
    return size + 20 * _SMALL_COMMIT * commit.bot
