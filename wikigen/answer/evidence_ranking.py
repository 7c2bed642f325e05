"""The evidence that may answer a question, and the order in which to trust it.

A score is a weighted sum of signals: that the evidence is about what is asked, and that it explains.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wikigen.answer.code_search import Place, line_scores
from wikigen.answer.question import speaks_of_absence
from wikigen.answer.retrieval import Retrieval
from wikigen.git.roles import role_of
from wikigen.index.keywords import Terms
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.text.commit_subject import change_kind, has_upkeep_type, is_revert

_BY_WORDS = 100
_BY_MEANING = 130
_SHORTLIST = 100
_WIDENED = 12  # the best so far, whose threads and pull requests are brought in
_MOST_RELATIVES = 30
_PLACES = 6
_GOOD_PLACE = 0.45
_FEW_COMMITS = 6
_FULL_BODY = 15  # terms


class Signals(NamedTuple):
    """Each runs from 0 to about 1."""

    text_bm25: float  # the question's words in the text
    context: float  # its words in the diff, or in the code under a comment
    covered: float  # the share of its words that either holds
    in_reason: float  # the share that the passage with the reason holds
    names: float  # the share of its names that either holds
    meaning: float
    lineage: float  # it is behind the lines that the question is about
    about: float  # it concerns the symbols that the question is about
    about_named: float  # it concerns one that the question names
    named_meaning: float  # if so, its nearness to the rest of the question
    sibling_match: float  # how well the best part of the same record, thread or change matches
    explains: float
    has_reason: float
    body: float  # it says more than a subject line
    length: float
    sweep: float  # the size of its diff
    product: float  # it concerns the product's code, and not only tests or documents
    absence: float  # something is said to be gone, and it tells of a removal
    rejection: float  # something is proposed, and it tells of a refusal
    kind: float


WEIGHTS = Signals(
    text_bm25=2.0, context=2.0, covered=2.5, in_reason=1.5, names=1.5, meaning=7.0, lineage=1.0, about=1.0,
    about_named=1.0, named_meaning=4.0, sibling_match=3.0, explains=1.5, has_reason=0.7, body=1.5,
    length=-2.0, sweep=-1.5, product=1.5, absence=1.5, rejection=1.5, kind=2.0,
)  # fmt: skip
# Manuals, changelogs and docstrings mostly tell what is so. Records and threads tell how it came to be.
_KIND = {
    "adr": 1.0, "postmortem": 1.0, "pull_request": 0.4, "issue": 0.4, "chat": 0.4, "design": 0.4,
    "doc": -0.5, "changelog": -0.5, "docstring": -1.0, "merge": -0.25, "chore": -0.75, "revert": 0.4,
}  # fmt: skip
_SAME_FILE = 0.7  # taken off a score for each better citation from its file
_SAME_WORDS = 3.0
_VARIED = 20


@dataclass(frozen=True, slots=True)
class Candidate:
    evidence: Evidence
    signals: Signals
    score: float
    rows: tuple[Terms, Terms]  # its text, and its context


def rank_evidence(found: Retrieval, places: list[Place]) -> list[Candidate]:
    """The best first."""
    return _EvidenceRanker(found, places[:_PLACES]).ranked()


def varied(ranked: list[Candidate]) -> list[Candidate]:
    """One for each record or thread, and what repeats a better citation moves down."""
    kept: list[tuple[float, Candidate]] = []
    for candidate in ranked[:_VARIED]:
        item, better = candidate.evidence, [other.evidence for _, other in kept]
        in_file = sum(other.ref == item.ref for other in better)
        if not (in_file and item.traits.is_part_of_whole):
            repeats = item.reason and any(other.reason.split() == item.reason.split() for other in better)
            kept.append((candidate.score - _SAME_FILE * in_file - _SAME_WORDS * bool(repeats), candidate))
    return [candidate for _, candidate in sorted(kept, key=lambda pair: -pair[0])]


class _EvidenceRanker:
    def __init__(self, found: Retrieval, places: list[Place]) -> None:
        self._found, self._catalog = found, found.catalog
        self._near = found.near("evidence")
        self._behind = _behind(found, places)
        self._about = self._concerning({p.symbol.id: _sureness(p, places) for p in places if p.symbol})
        self._about_named = self._concerning(found.named)
        self._rows: dict[str, tuple[Terms, Terms]] = {}
        self._meaning: dict[str, float] = {}
        self._match: dict[str, float] = {}

    def ranked(self) -> list[Candidate]:
        found = self._found
        by_words = [*found.said.best(_BY_WORDS), *found.context.best(_BY_WORDS)]
        by_meaning = sorted(self._near, key=lambda key: (-self._near[key], key))[:_BY_MEANING]
        self._read([*by_words, *by_meaning, *self._behind, *self._about, *self._about_named])
        shortlist = sorted(self._rows, key=lambda key: (-self._promise(key), key))[:_SHORTLIST]
        evidence = self._catalog.evidence.many(shortlist)
        relatives = [key for item in list(evidence.values())[:_WIDENED] for key in self._relatives(item)]
        self._read(relatives)
        evidence |= self._catalog.evidence.many(key for key in relatives if key not in evidence)

        best_of_family: dict[str, float] = defaultdict(float)
        for key, item in evidence.items():
            for family in _families(item):
                best_of_family[family] = max(best_of_family[family], self._match[key])
        commits = self._catalog.commits.many(key for key, item in evidence.items() if item.kind == "commit")
        candidates = []
        for key, item in evidence.items():
            sibling_match = max(best_of_family[family] for family in _families(item))
            signals = self._signals(item, commits.get(key), sibling_match)
            score = math.fsum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))
            candidates.append(Candidate(item, signals, round(score, 4), self._rows[key]))
        return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.evidence.id))

    def _read(self, keys: Iterable[str]) -> None:
        new = [key for key in dict.fromkeys(keys) if key not in self._rows]
        contexts = self._found.context.rows(new)
        for key, text in self._found.said.rows(new).items():
            self._rows[key] = rows = text, contexts.get(key, Terms())
            self._meaning[key] = self._found.meaning(self._near.get(key), self._found.said.coverage(text))
            self._match[key] = self._found.said.coverage(*rows) / 2 + self._meaning[key]

    def _promise(self, key: str) -> float:
        """A first guess from the indexes alone, as most records are not worth reading."""
        ties = self._behind.get(key, 0.0) + self._about.get(key, 0.0) + 2 * self._about_named.get(key, 0.0)
        return self._match[key] + 0.1 * ties + 0.15 * min(1.0, self._rows[key][0].length / _FULL_BODY)

    def _relatives(self, item: Evidence) -> list[str]:
        """A commit says "tweak", its pull request "see the issue", and the reason is in a reply."""
        index = (
            self._catalog.evidence_from if item.traits.is_part_of_whole else self._catalog.evidence_for_commit
        )
        return (index.ids.get(item.ref if item.traits.is_part_of_whole else item.id) or [])[:_MOST_RELATIVES]

    def _concerning(self, nodes: dict[str, float]) -> dict[str, float]:
        ties: dict[str, float] = defaultdict(float)
        for node, keys in self._catalog.evidence_about.ids.many(nodes).items():
            for key in keys[-_BY_WORDS * 2 :]:
                ties[key] = max(ties[key], nodes[node])
        return ties

    def _signals(self, item: Evidence, commit: Commit | None, sibling_match: float) -> Signals:
        found, query, key = self._found, self._found.query, item.id
        text, context = self._rows[key]
        # A pull request is tied to the code as its commits are.
        through = item.explains if item.traits.is_part_of_whole and len(item.explains) <= _FEW_COMMITS else ()
        diffs = [context, *(self._rows[other][1] for other in through if other in self._rows)]
        focus = max(1, sum(bool(NodeId.parse(node).name) for node in item.about)) ** -0.3
        named = self._about_named.get(key, 0.0)
        subject_length = text.title.count(" ") - 1 if commit else 0
        size = sum(change.added + change.removed for change in commit.changes) if commit else 0
        return Signals(
            text_bm25=found.said.score(text),
            context=max(map(found.context.score, diffs)),
            covered=found.said.coverage(text, *diffs),
            in_reason=found.said.coverage(Terms.of(item.reason)),
            names=found.names_in(text, context),
            meaning=self._meaning[key],
            lineage=max(self._behind.get(source, 0.0) for source in (key, *through)),
            about=self._about.get(key, 0.0) * focus,
            about_named=named * focus,
            named_meaning=named and named * found.near_without_names.get(key, found.far / 2),
            sibling_match=sibling_match,
            explains=item.strength,
            has_reason=bool(item.reason),
            body=min(1.0, max(0, text.length - subject_length) / _FULL_BODY),
            length=math.log(1 + max(text.length, _FULL_BODY // 2)) / 5,
            sweep=math.log(1 + size / 30) / 4,
            product=self._is_product(item, commit),
            absence=query.misses and speaks_of_absence(item.title),
            rejection=item.rejected * (1.0 if query.proposes else -0.3),
            kind=_KIND.get(_kind(item, commit), 0.0),
        )

    def _is_product(self, item: Evidence, commit: Commit | None) -> bool:
        if commit:
            changes, roles = commit.changes[:_MOST_RELATIVES], self._catalog.roles
            return any((roles.get(one.today or "") or role_of(one.path)) == "product" for one in changes)
        if item.traits.is_thread:
            return True
        return self._catalog.roles.get(item.ref) == "product"


def _kind(item: Evidence, commit: Commit | None) -> str:
    if commit and len(commit.parents) > 1:
        return "merge"
    if commit and is_revert(item.title):
        return "revert"
    if commit and (change_kind(item.title) == "chore" or has_upkeep_type(item.title)):
        return "chore"
    return item.kind if item.reason or item.kind != "design" else "doc"


def _families(item: Evidence) -> list[str]:
    """What it is one part of: a record or a thread, and the changes that it speaks for."""
    whole = item.ref if item.traits.is_part_of_whole else item.id
    return [whole, *(item.explains if len(item.explains) <= _FEW_COMMITS else ())]


def _sureness(place: Place, places: list[Place]) -> float:
    """The best of some poor guesses is still a poor one."""
    return place.score / max(places[0].score, _GOOD_PLACE)


def _behind(found: Retrieval, places: list[Place]) -> dict[str, float]:
    """The commits that wrote the places, the more so the better their own lines match."""
    behind: dict[str, float] = defaultdict(float)
    lineage = found.catalog.lineage.many(place.path for place in places)
    for place in places:
        scores = line_scores(found.catalog, place, found.code)
        best = max(scores.values(), default=0.0) or 1.0
        for run in lineage.get(place.path, ()):
            if run.start <= place.end and run.end >= place.start:
                match = max(scores.get(line, 0.0) for line in range(run.start, run.end + 1)) / best
                tie = _sureness(place, places) * (0.3 + 0.7 * match)
                for commits, share in ((run.commits, 1.0), (run.touched, 0.5)):
                    for commit in commits:
                        behind[commit] = max(behind[commit], tie * share)
    return behind
