"""The evidence that reaches a line, a symbol or a file: by its commits, by its place and by its name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from wikigen.model.answers import Target
from wikigen.model.evidence import Evidence, Span
from wikigen.model.ids import NodeId, is_inside
from wikigen.reasons.line_ranking import (
    CommitTie,
    LineRanker,
    Ranked,
    best_first,
    commit_ties,
    everyday_names,
    names_in,
    span_tie,
)
from wikigen.storage.catalog import Catalog

_MOST_COMMITS = 80
_COMMENT_REACH = 6  # lines below a comment that it may still be about, if no blank line parts them
_INNER_COMMENT = {"lines": 1.0, "symbol": 0.45, "file": 0.15}
# The code shows its own comments, so for a whole symbol its history comes first at equal strength.
_CLOSEST = {"lines": 1.2, "symbol": 0.7, "file": 1.0}
_ORIGIN = {"symbol": 1.0, "file": 0.8}
_FIRM_PLACE = 0.35
_NAMED_AROUND = 0.45  # of a text that names the symbol around the lines, and not the lines
_NAMED_FURTHER = 0.2
_NAMED_IN_REASON, _NAMED_IN_PASSING = 0.6, 0.3
_UNTRACED = 0.5
_FEW_SUBJECTS = 4
_COMPOUND = re.compile(r"\b(?=\w{7})[A-Za-z_][a-z\d]+(?:_[A-Za-z]|[A-Z])\w*|\b[A-Z]{2,}_[A-Z]\w*")
_LONGEST_WORDING = 1000
_RARE = 3
_COMMENT_LINE = re.compile(r"\s*(?:#(?!\S{2})|//|/\*|\*(?:\s|/|$)|--\s)")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//) .*")
_LEAST_COMMENT_WORDS = 4


class TargetEvidence:
    """One target, and what the catalog holds about it."""

    def __init__(self, catalog: Catalog, target: Target) -> None:
        self.catalog, self.target, self._node = catalog, target, NodeId.parse(target.node)
        self.text = catalog.files.many([target.path])[target.path].text
        self.lines = self.text.removesuffix("\n").split("\n")
        self.start, self.end = target.lines or (1, len(self.lines))
        all_runs = catalog.lineage.get(target.path) or ()
        self.runs = [run for run in all_runs if run.start <= self.end and run.end >= self.start]
        self.ties = commit_ties(self.runs, self.start, self.end)
        self.ranking = LineRanker(catalog.commits.get, catalog.evidence_for_commit.get)

    @cached_property
    def wording(self) -> str:
        """What a text that is about the target would mention."""
        path, name = self._node
        if self.target.form == "lines":
            return "\n".join([name.rpartition(".")[2], *self.lines[self.start - 1 : self.end]])
        return name or path.rpartition("/")[2].partition(".")[0]

    @cached_property
    def origin(self) -> str | None:
        """The commit that introduced the target: for a symbol its first line, for a file its oldest."""
        traced = sum(min(r.end, self.end) - max(r.start, self.start) + 1 for r in self.runs if not r.older)
        if traced <= self.end - self.start:
            return None
        firsts = [run.commits[0] for run in self.runs if run.commits]
        if self.target.form == "symbol":
            name = self._node.qualified_name.rpartition(".")[2]
            naming = (
                r for r in self.runs if name in "".join(self.lines[max(r.start, self.start) - 1 : r.end])
            )
            return next((run.commits[0] for run in naming if run.commits), firsts[0] if firsts else None)
        commits = list(self.catalog.commits.many(dict.fromkeys(firsts)).values())
        if self.target.form == "file":  # its oldest lines may have been moved here from another file
            commits = [c for c in commits if any(x.today == self.target.path for x in c.changes)] or commits
        return min(commits, key=lambda commit: commit.time).id if commits else None

    @cached_property
    def writers(self) -> tuple[str, ...]:
        """For lines that share one past, the commits that gave them their meaning, the origin first."""
        return self.runs[0].commits if len(self.runs) == 1 and self.target.form == "lines" else ()

    @cached_property
    def main_writer(self) -> str | None:
        """For a symbol or a file, the commit behind most of its lines."""
        if self.target.form == "lines":
            return None
        return max(self.ties, key=lambda commit: self.ties[commit].written, default=None)

    def is_former(self, commit: str | None) -> bool:
        return commit in self.ties and self.ties[commit].former

    def wrote(self, commit: str | None) -> int:
        """How many of the target's lines the commit wrote or edited."""
        return self.ties[commit].written if commit in self.ties else 0

    @cached_property
    def names(self) -> frozenset[str]:
        everyday = everyday_names(self.text) if self.target.form == "lines" else frozenset()
        return names_in(self.wording) - everyday

    @cached_property
    def file_commits(self) -> list[str]:
        """Those that changed the file, the latest first: all there is when its lines cannot be traced."""
        about = self.catalog.evidence_about.ids.get(self.target.path) or ()
        commits = self.catalog.commits.many(about).values()
        return [c.id for c in reversed(commits) if any(x.today == self.target.path for x in c.changes)]

    def ranked(self) -> list[Ranked]:
        closest = dict(sorted(self.ties.items(), key=lambda pair: -pair[1].weight)[:_MOST_COMMITS])
        if closest and self.target.form != "lines":
            # No commit has much to do with all of a large file, yet some have more than others.
            most = max(tie.weight for tie in closest.values())
            closest = {commit: replace(tie, weight=tie.weight / most) for commit, tie in closest.items()}
            if self.origin:
                closest[self.origin] = CommitTie(_ORIGIN[self.target.form], self.wrote(self.origin))
        if not self.runs and self.target.form == "file":
            closest = dict.fromkeys(self.file_commits[:_MOST_COMMITS], CommitTie(_UNTRACED, 1))
        return best_first(
            [
                *self.ranking.of_commits(closest, self.names),
                *self._by_place(),
                *self._by_name(),
            ]
        )

    def _by_place(self) -> Iterator[Ranked]:
        for item in self.catalog.evidence_spanning.get(self.target.path):
            for span in item.spans:
                if item.reason and span.path == self.target.path and (tie := self._tie_of_span(span)):
                    is_direct = tie >= _FIRM_PLACE or self.target.form != "lines"
                    yield self.ranking.weigh(
                        item, min(tie, _CLOSEST[self.target.form]), self.names, is_direct
                    )

    def _tie_of_span(self, span: Span) -> float:
        asked = self.end - self.start + 1
        if span.start <= self.start and self.end <= span.end:
            return span_tie(Span(span.path, span.start, span.end - asked + 1))
        if span.start <= self.end and self.start <= span.end:
            return _INNER_COMMENT[self.target.form]
        between = self.lines[span.end : self.start - 1]
        if span.end < self.start and len(between) < _COMMENT_REACH and all(map(str.strip, between)):
            return span_tie(span) * 0.6 * 0.85 ** len(between) if self.target.form == "lines" else 0.0
        return 0.0

    def _by_name(self) -> Iterator[Ranked]:
        """Decision records, documents and threads that name the target or what holds it."""
        node: str | None = self.target.node
        tie = 1.0 if self.target.form != "lines" else _NAMED_AROUND if self._node.name else _NAMED_FURTHER
        while node:
            for item in self.catalog.evidence_about.get(node):
                if item.reason and not item.spans and (own := self._tie_of_name(item, node, tie)):
                    is_direct = own >= _NAMED_IN_REASON or self.ranking.shared_names(item, self.names) > 1
                    own *= min(1.0, _FEW_SUBJECTS / len(item.about)) ** 0.5
                    yield self.ranking.weigh(item, own, self.names, is_direct)
            symbol = self.catalog.symbols.get(node)
            node = symbol.parent if symbol else None
            tie = _NAMED_FURTHER

    def _tie_of_name(self, item: Evidence, node: str, tie: float) -> float:
        # A text that names one function is said to be about its file too.
        only_a_part = node == self.target.path and any(is_inside(other, node) for other in item.about)
        if item.traits.is_record:  # someone who lists a file in a decision record means all of it
            return max(tie, _NAMED_AROUND) * (0.6 if only_a_part else 1.0)
        if self._spelled_out and self._spelled_out.search(item.text):
            return _NAMED_IN_REASON * max(tie, _NAMED_AROUND)
        # Whatever speaks for a commit is about all that the commit changed, without having named it.
        if item.explains or only_a_part:
            return 0.0
        in_reason = self.ranking.shared_names(item, self.names) > 0
        return tie * (_NAMED_IN_REASON if in_reason else _NAMED_IN_PASSING)

    @cached_property
    def _spelled_out(self) -> re.Pattern[str] | None:
        """The target's names that are no ordinary words, and that the rest of the file hardly uses."""
        names = sorted(set(_COMPOUND.findall(self.wording[:_LONGEST_WORDING])))
        if self.target.form == "lines":
            names = [name for name in names if self.text.count(name) <= _RARE]
        return re.compile(rf"\b(?:{'|'.join(names)})\b") if names else None

    def plain_comment(self) -> Evidence | None:
        """The comment on or right above the lines. It may explain in words that no rule recognises."""
        if self.target.form != "lines" or self.catalog.roles[self.target.path] == "doc":
            return None
        first = last = self.start
        while first > 1 and _COMMENT_LINE.match(self.lines[first - 2]):
            first -= 1
        while last <= len(self.lines) and _COMMENT_LINE.match(self.lines[last - 1]):
            last += 1
        text = "\n".join(self.lines[first - 1 : last - 1]).strip()
        if not text and (trailing := _TRAILING_COMMENT.search(self.lines[self.start - 1])):
            text = trailing[0].strip()
        if len(re.findall(r"\w{2,}", text)) < _LEAST_COMMENT_WORDS:
            return None
        path, lines = self.target.path, (first, first + text.count("\n"))
        title = f"Comment in {self._node.short}"
        return Evidence(
            f"{path}:{first}", "comment", path, title, text, lines=lines, commit=self.catalog.commit
        )
