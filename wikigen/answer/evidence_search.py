"""The evidence that may answer a question, with the features of each as a whole."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wikigen.answer.code_search import Place, line_scores
from wikigen.answer.retrieval import Retrieval
from wikigen.git.roles import role_of
from wikigen.index.keywords import Terms
from wikigen.learned import Features
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.text.commit_subject import change_kind, has_upkeep_type, is_revert

_BY_WORDS = 100
_BY_MEANING = 130
_SHORTLIST = 80
_WIDENED = 12  # the best so far, whose threads and pull requests are brought in
_MOST_RELATIVES = 30
_PLACES = 6
_GOOD_PLACE = 0.45
_FEW_COMMITS = 6
_FULL_BODY = 15  # terms


@dataclass(frozen=True, slots=True)
class EvidenceHit:
    evidence: Evidence
    features: Features  # Each runs from 0 to about 1.
    rows: tuple[Terms, Terms]  # its text, and its context


def find_evidence(found: Retrieval, places: list[Place]) -> list[EvidenceHit]:
    return _EvidenceSearch(found, places[:_PLACES]).matches()


class _EvidenceSearch:
    def __init__(self, found: Retrieval, places: list[Place]) -> None:
        self._found, self._catalog = found, found.catalog
        self._near = found.near("evidence")
        self._behind = _behind(found, places)
        self._about = self._concerning({p.symbol.id: _sureness(p, places) for p in places if p.symbol})
        self._about_named = self._concerning(found.named)
        self._rows: dict[str, tuple[Terms, Terms]] = {}
        self._meaning: dict[str, float] = {}
        self._match: dict[str, float] = {}

    def matches(self) -> list[EvidenceHit]:
        found = self._found
        by_words = [*found.said.best(_BY_WORDS), *found.context.best(_BY_WORDS)]
        by_meaning = sorted(self._near, key=lambda key: (-self._near[key], key))[:_BY_MEANING]
        self._read([*by_words, *by_meaning, *self._behind, *self._about, *self._about_named])
        shortlist = sorted(self._rows, key=lambda key: (-self._promise(key), key))[:_SHORTLIST]
        evidence = self._catalog.evidence.many(shortlist)
        relatives = [key for item in list(evidence.values())[:_WIDENED] for key in self._relatives(item)]
        self._read(relatives)
        evidence |= self._catalog.evidence.many(
            key for key in relatives if key in self._rows and key not in evidence
        )

        best_of_family: dict[str, float] = defaultdict(float)
        for key, item in evidence.items():
            for family in _families(item):
                best_of_family[family] = max(best_of_family[family], self._match[key])
        commits = self._catalog.commits.many(key for key, item in evidence.items() if item.kind == "commit")
        return [
            EvidenceHit(
                item,
                self._features(item, commits.get(key), max(best_of_family[one] for one in _families(item))),
                self._rows[key],
            )
            for key, item in evidence.items()
        ]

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
        keys = index.ids.get(item.ref if item.traits.is_part_of_whole else item.id) or []
        return [*keys[:_MOST_RELATIVES], *filter(None, [item.outdated_by])]

    def _concerning(self, nodes: dict[str, float]) -> dict[str, float]:
        ties: dict[str, float] = defaultdict(float)
        for node, keys in self._catalog.evidence_about.ids.many(nodes).items():
            for key in keys[-_BY_WORDS * 2 :]:
                ties[key] = max(ties[key], nodes[node])
        return ties

    def _features(self, item: Evidence, commit: Commit | None, sibling_match: float) -> Features:
        found, key = self._found, item.id
        text, context = self._rows[key]
        # A pull request is tied to the code as its commits are.
        through = item.explains if item.traits.is_part_of_whole and len(item.explains) <= _FEW_COMMITS else ()
        diffs = [context, *(self._rows[other][1] for other in through if other in self._rows)]
        focus = max(1, sum(bool(NodeId.parse(node).name) for node in item.about)) ** -0.3
        named = self._about_named.get(key, 0.0)
        subject_length = text.title.count(" ") - 1 if commit else 0
        size = sum(change.added + change.removed for change in commit.changes) if commit else 0
        return {
            "words in text": found.said.score(text),
            "words in code": max(map(found.context.score, diffs)),  # the diff, or the lines under a comment
            "share in title": found.said.coverage(text.heading),
            "share in text": found.said.coverage(text),
            "share in text or code": found.said.coverage(text, *diffs),
            "names": found.names_in(text, context),
            "meaning": self._meaning[key],
            "wrote the lines": max(self._behind.get(source, 0.0) for source in (key, *through)),
            "about the place": self._about.get(key, 0.0) * focus,
            "about the named": named * focus,
            "meaning if named": named and named * found.near_without_names.get(key, found.far / 2),
            "best sibling": sibling_match,  # the best part of the same record, thread or change
            "text explains": item.strength,
            "body": min(1.0, max(0, text.length - subject_length) / _FULL_BODY),
            "text length": math.log(1 + max(text.length, _FULL_BODY // 2)) / 5,
            "diff size": math.log(1 + size / 30) / 4,
            "product": self._is_product(item, commit),
            f"kind {_kind(item, commit)}": 1.0,
        }

    def _is_product(self, item: Evidence, commit: Commit | None) -> bool:
        if commit:
            changes, roles = commit.changes[:_MOST_RELATIVES], self._catalog.roles
            return any((roles.get(one.today or "") or role_of(one.path)) == "product" for one in changes)
        return item.traits.is_part_of_whole or self._catalog.roles.get(item.ref) == "product"


def _kind(item: Evidence, commit: Commit | None) -> str:
    """Few labels point at threads and records. They tell how something came to be, as a commit does."""
    if commit and len(commit.parents) > 1:
        return "merge"
    if (
        commit
        and not is_revert(item.title)
        and (change_kind(item.title) == "chore" or has_upkeep_type(item.title))
    ):
        return "chore"
    return "account" if commit or item.traits.is_part_of_whole or item.kind == "note" else item.kind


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
