"""What is known of a line, a symbol or a file: its reasons, its history, and the records that name it."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wikigen.answer.format import Finding
from wikigen.learned import LEAD, STATED_FOR_LINES
from wikigen.model import distinct
from wikigen.model.answers import Target
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Evidence, Span
from wikigen.model.ids import NodeId, PartId, is_inside
from wikigen.reasons.file_lines import FileLines, LineRange
from wikigen.reasons.gutter import marks_of
from wikigen.reasons.line_reasons import NAMED, UNPLACED, LineJudge, LineReason, with_verdicts
from wikigen.storage.catalog import Catalog
from wikigen.text.code_lines import COMMENT_LINE

_MARGIN = 40  # lines around the target that are judged too, because a mark reaches across blanks and comments
_FEW_SUBJECTS = 4  # A text that names more code than this is about none of it in particular.
_NAMED_NEARBY = 0.35  # how surely a text is about the target if it names a part of it, or what holds it
_TRAILING_COMMENT = re.compile(r"\s(?:#|//) .*")
_LEAST_COMMENT_WORDS = 4


@dataclass(frozen=True, slots=True)
class TargetReason:
    evidence: Evidence
    quote: str
    confidence: float
    ranges: tuple[LineRange, ...] = ()  # the target's lines that it explains; none if it is about the whole
    through: str | None = None

    @property
    def lines(self) -> int:
        return sum(end - start + 1 for start, end in self.ranges)

    def overlaps(self, other: "TargetReason") -> bool:
        return any(
            ours[0] <= theirs[1] and theirs[0] <= ours[1] for ours in self.ranges for theirs in other.ranges
        )


class TargetEvidence:
    def __init__(self, catalog: Catalog, target: Target) -> None:
        self.catalog, self.target, self._node = catalog, target, NodeId.parse(target.node)
        file = catalog.files.many([target.path])[target.path]
        self.text, self.lines = file.text, file.text.removesuffix("\n").split("\n")
        self.start, self.end = target.lines or (1, len(self.lines))
        self._file = FileLines(
            file, catalog.symbols_in.get(file.path), catalog.comment_lines.get(file.path) or ()
        )
        all_runs = catalog.lineage.get(target.path) or ()
        self._near = [
            run for run in all_runs if run.start <= self.end + _MARGIN and run.end >= self.start - _MARGIN
        ]
        self.runs = [run for run in self._near if run.start <= self.end and run.end >= self.start]
        self._written = Counter[str]()
        for run in self.runs:
            self._written.update(
                dict.fromkeys(run.commits, min(run.end, self.end) - max(run.start, self.start) + 1)
            )

    @cached_property
    def marks(self) -> list[Mark]:
        """Those of the gutter on its lines."""
        marks = marks_of(self._file, self._judged)
        return [mark for mark in marks if mark.start <= self.end and mark.end >= self.start]

    def stated(self) -> list[TargetReason]:
        """What the gutter marks on its lines, the best first. A symbol or a file has its records too."""
        ranges: dict[tuple[str, str], list[LineRange]] = {}
        for mark in self.marks:
            for key in mark.reasons:
                ranges.setdefault(key, []).append((max(mark.start, self.start), min(mark.end, self.end)))
        # The surest of each passage's judgements counts, and one of these very lines before any other.
        judged = {(one.evidence.id, one.quote): one for one in sorted(self._judged, key=self._closeness)}
        found = [TargetReason(note, note.text, 1.0) for note in self._notes if self._is_own(note)]
        whole = {one.evidence.id for one in found}
        for key, lines in ranges.items():
            one = judged[key]
            if one.evidence.id in whole:
                continue
            found.append(TargetReason(one.evidence, one.quote, one.confidence, tuple(lines), one.through))
        if self.target.form != "lines":
            found += [one for one in self.records() if one.confidence >= STATED_FOR_LINES]
        return sorted(
            found, key=lambda one: (one.evidence.kind != "note", -one.confidence * self._extent(one))
        )

    def unsure(self) -> list[TargetReason]:
        """The candidates that are worth a look, the likeliest first."""
        near = (one for one in self._judged if self._is_inside(one))
        found = [TargetReason(one.evidence, one.quote, one.confidence, (), one.through) for one in near]
        ranked = sorted(
            [*found, *self.records()], key=lambda one: (one.evidence.kind != "note", -one.confidence)
        )
        return [one for one in ranked if one.confidence >= LEAD]

    def records(self) -> list[TargetReason]:
        """Notes, decision records, documents and threads that name the target or what holds it."""
        found = {
            note.id: TargetReason(note, note.text, UNPLACED) for note in self._notes if not self._is_own(note)
        }
        node: str | None = self.target.node
        while node:
            for item in self.unretracted(self.catalog.evidence_about.get(node)):
                if item.has_current_reason and (share := self._share_by_name(item, node)):
                    found.setdefault(
                        item.id, TargetReason(item, item.reason, round(item.strength * share, 4))
                    )
            symbol = self.catalog.symbols.get(node)
            node = symbol.parent if symbol else None
        return sorted(
            (one for one in found.values() if one.confidence >= LEAD), key=lambda one: -one.confidence
        )

    def unretracted(self, items: Iterable[Evidence]) -> list[Evidence]:
        """Those that no note has taken off the target. Blank lines and comments at its ends do not count."""
        items = list(items)
        if not any(item.retracted_on for item in items):
            return items
        lines = [
            Span(self.target.path, line, line)
            for line in self._file.code(self.start, self.end) or [self.start]
        ]
        return [item for item in items if not all(map(item.is_retracted_on, lines))]

    def reverted(self) -> list[Finding]:
        """The reasons of commits that made these lines and were undone."""
        commits = (commit for run in self.runs for commit in (*run.commits, *run.touched, *run.former))
        items = self.catalog.evidence.many(distinct(commits) if self.target.form == "lines" else ()).values()
        return [
            Finding(item, item.reason)
            for item in self.unretracted(items)
            if item.reason and item.standing == "outdated"
        ]

    def former_reasons(self) -> list[Evidence]:
        """The reasons for lines that once stood here, where they still hold. The latest comes first."""
        former = distinct(commit for run in self.runs for commit in run.former)
        items = self.catalog.evidence.many(former if self.target.form == "lines" else ()).values()
        held = (
            item
            for item in self.unretracted(items)
            if item.has_current_reason and item.strength >= STATED_FOR_LINES
        )
        return sorted(held, key=lambda item: item.date or "", reverse=True)

    def commits(self, through: str | None = None) -> tuple[str, ...]:
        """Those that made the target. For lines the latest comes first, and otherwise the origin."""
        if not self.runs:
            return tuple(self._file_commits)
        if self.target.form != "lines":
            return distinct(filter(None, [self.origin, self.main_writer]))
        writers = [commit for run in self.runs for commit in reversed(run.commits)]
        return distinct(filter(None, [through, *writers[:2], self.origin]))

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
        return max(self._written, key=self._written.__getitem__, default=None)

    def wrote(self, commit: str | None) -> int:
        """How many of the target's lines the commit wrote or edited."""
        return self._written[commit or ""]

    def plain_comment(self) -> Evidence | None:
        """The comment on or right above some lines or a constant. The model may have missed its reason."""
        symbol = self.catalog.symbols.get(self.target.node)
        is_narrow = self.target.form == "lines" or (symbol and symbol.label == "Constant")
        if not is_narrow or self.catalog.roles[self.target.path] == "doc":
            return None
        first = last = self.start
        while first > 1 and COMMENT_LINE.match(self.lines[first - 2]):
            first -= 1
        while last <= len(self.lines) and COMMENT_LINE.match(self.lines[last - 1]):
            last += 1
        text = "\n".join(self.lines[first - 1 : last - 1]).strip()
        if not text and (trailing := _TRAILING_COMMENT.search(self.lines[self.start - 1])):
            text = trailing[0].strip()
        if len(re.findall(r"\w{2,}", text)) < _LEAST_COMMENT_WORDS:
            return None
        path, lines = self.target.path, (first, first + text.count("\n"))
        for item in self.catalog.retracted:
            is_this = item.ref == path and item.lines and Span(path, *item.lines).overlaps(Span(path, *lines))
            if is_this and not self.unretracted([item]):
                return None
        title = f"Comment in {self._node.short}"
        return Evidence(
            f"{path}:{first}", "comment", path, title, text, lines=lines, commit=self.catalog.commit
        )

    @cached_property
    def _notes(self) -> list[Evidence]:
        """Those on the target, or on a symbol, file or folder that holds it. The innermost comes first."""
        own, found = Span(self.target.path, self.start, self.end), []
        for note in self.unretracted(self.catalog.notes):
            on = note.target
            if not on or on.form == "lines":
                continue
            first, last = on.lines or (1, len(self.lines))
            if on.path == own.path and first <= own.start and own.end <= last:
                found.append((last - first, note))
            elif on.form == "page" and own.path.startswith(on.name):
                found.append((len(self.lines) + own.path.removeprefix(on.name).count("/"), note))
        return [note for _, note in sorted(found, key=lambda pair: pair[0])]

    def _is_own(self, note: Evidence) -> bool:
        return note.target is not None and note.target.name == self.target.name

    @cached_property
    def _judged(self) -> list[LineReason]:
        least = LEAD if self.target.form == "lines" else STATED_FOR_LINES / 2
        judge = LineJudge(self.catalog.commits.get, self.catalog.evidence_for_commit.get, least)
        found = judge.reasons(self._file, self._near, self.catalog.evidence_spanning.get(self.target.path))
        return with_verdicts(found, self.catalog.tie_verdicts.get(self.target.path) or {})

    @cached_property
    def _file_commits(self) -> list[str]:
        """Those that changed the file, the latest first: all there is when its lines cannot be traced."""
        about = self.catalog.evidence_about.ids.get(self.target.path) or ()
        commits = self.catalog.commits.many(about).values()
        return [c.id for c in reversed(commits) if any(x.today == self.target.path for x in c.changes)]

    def _is_inside(self, reason: LineReason) -> bool:
        return reason.start <= self.end and reason.end >= self.start

    def _closeness(self, reason: LineReason) -> tuple[bool, float]:
        return self._is_inside(reason), reason.confidence

    def _extent(self, reason: TargetReason) -> float:
        """Of equally sure reasons, the one for more of the target comes first."""
        share = reason.lines / (self.end - self.start + 1) if reason.ranges else 1.0
        return math.pow(share, 0.15)

    def _share_by_name(self, item: Evidence, node: str) -> float:
        # A text that names one function is said to be about its file too.
        only_a_part = node == self.target.path and any(is_inside(other, node) for other in item.about)
        # Whatever explains a commit is about all that the commit changed, without having named it.
        if (
            item.spans
            or item.target
            or item.kind == "commit"
            or (not item.traits.is_record and item.explains)
        ):
            return 0.0
        part = PartId.parse(node)
        name = part.name if part else NodeId.parse(node).short.rpartition(".")[2]
        is_subject = item.traits.is_part_of_whole or name in item.reason
        names_it = node == self.target.node and self.target.form != "lines" and is_subject and not only_a_part
        few = math.sqrt(min(1.0, _FEW_SUBJECTS / max(len(item.about), 1)))
        return few * (NAMED if names_it else _NAMED_NEARBY)
