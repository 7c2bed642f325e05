"""Which files a decision is about, as opposed to those that it only names or grazed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wikigen.model import grouped
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Decision
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.pages.subsystems import stem_of
from wikigen.text.tokens import topic_terms

_LEAST_WORK = 0.1  # of a decision's lines; files that have less were only grazed by it
_MANY_FILES = 3  # of code and configuration
_FEWEST_LINES = 5  # A change to many files has also only grazed those in which it has fewer.


class _Footprint(NamedTuple):
    decision: str
    share: float  # of what the decision affects
    work: float = 1.0  # the share of its lines; all, where something better than lines places it
    lines: float = math.inf  # counted only for a change to many files


class Footprints:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        work = {decision.id: self._work(decision) for decision in corpus.knowledge.decisions}
        left = self._lines_left(work)
        self._by_path = grouped(
            pair
            for one in corpus.knowledge.decisions
            for pair in self._of(one, work[one.id], left[one.id]).items()
        )

    def shares(self, paths: Iterable[str]) -> dict[str, float]:
        """By the id of each decision that is about these files, how much of what it affects is in them."""
        found = grouped((one.decision, one) for path in paths for one in self._by_path.get(path, ()))
        return {
            key: sum(one.share for one in parts)
            for key, parts in found.items()
            if sum(one.work for one in parts) >= _LEAST_WORK
            if sum(one.lines for one in parts) >= _FEWEST_LINES
        }

    def _of(self, decision: Decision, work: list[Commit], left: Counter[str]) -> dict[str, _Footprint]:
        affected = Counter(NodeId.parse(node).path for node in decision.affects)
        reason = decision.reason
        # A comment gives the reason for its own file, whatever else its commit changed.
        if reason and reason.kind == "comment" and reason.ref in affected:
            return {reason.ref: _Footprint(decision.id, 1 / affected.total())}
        changed, growth = Counter[str](), Counter[str]()
        for change in (change for commit in work for change in commit.changes):
            if change.today and self._role(change.today) in ("product", "support"):
                changed[change.today] += change.added + change.removed
                growth[change.today] += change.added - change.removed
        # What it took out of a file is its work too. What is left of an undone decision is mere chance.
        lines = (left + -growth if decision.standing == "holds" else None) or changed
        total = sum(size for path, size in lines.items() if self._role(path) == "product")
        title, found = topic_terms(decision.title), {}
        for path, times in affected.items():
            found[path] = whole = _Footprint(decision.id, times / affected.total())
            name = topic_terms(stem_of(path))
            # Without lines, only the names in its text can place it. A title is surer than a count of lines.
            if total and not (lines[path] and name and name <= title):
                counted = lines[path] if len(changed) >= _MANY_FILES else math.inf
                found[path] = whole._replace(work=lines[path] / total, lines=counted)
        return found

    def _work(self, decision: Decision) -> list[Commit]:
        """None for a record, which is about the code that its authors name."""
        evidence, commits = self._corpus.knowledge.evidence, self._corpus.history.commits
        members = (evidence[key] for key in decision.evidence if key in evidence and decision.origin != "adr")
        explained = dict.fromkeys(key for item in members for key in item.explains)
        return [commits[key] for key in explained if key in commits]

    def _lines_left(self, work: dict[str, list[Commit]]) -> dict[str, Counter[str]]:
        """By decision and path: how many of today's lines its commits have a part in."""
        made = grouped((commit.id, key) for key, commits in work.items() for commit in commits)
        left: dict[str, Counter[str]] = defaultdict(Counter)
        for path, runs in self._corpus.history.lineage.items():
            for run in runs if made and self._role(path) == "product" else ():
                if not made.keys().isdisjoint(run.commits):
                    for key in {key for commit in run.commits for key in made.get(commit, ())}:
                        left[key][path] += run.end - run.start + 1
        return left

    def _role(self, path: str) -> str:
        file = self._corpus.snapshot.files.get(path)
        return file.role if file else ""
