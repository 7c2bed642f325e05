"""The reasons on the lines that a change edits or removes, and of the functions it stops calling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wikigen.answer.format import Finding, citation_of
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import target_of
from wikigen.answer.why_evidence import TargetEvidence, TargetReason
from wikigen.model import grouped
from wikigen.model.answers import Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Decision
from wikigen.review.diff import EditedFile
from wikigen.review.report import DisturbedReason, Effect
from wikigen.review.wiki_lines import KnownFile
from wikigen.storage.catalog import Catalog
from wikigen.text.tokens import words


@dataclass(frozen=True, slots=True)
class Disturbance:
    reason: TargetReason
    file: KnownFile
    lines: tuple[int, ...]  # in the base
    effect: Effect
    callee: Symbol | None = None

    def reported(self) -> DisturbedReason:
        citation = citation_of(Finding(self.reason.evidence, self.reason.quote), is_stated=True)
        path, call = self.file.edit.file.old_path or self.file.path, self.callee.id if self.callee else ""
        return DisturbedReason(path, (min(self.lines), max(self.lines)), self.effect, citation, call)


def find_disturbances(
    store: PublishedBuild, files: Sequence[KnownFile], edits: Sequence[EditedFile]
) -> list[Disturbance]:
    """Removals first, and each reason once."""
    written = {word for edit in edits for word in words(edit.written_text)}
    found = [one for file in files for one in _on_lines(store.catalog, file)]
    found += [one for file in files for one in _of_lost_calls(store, file, written)]
    found.sort(key=lambda one: (one.effect != "removes", bool(one.callee), -one.reason.confidence))
    return list({one.reason.evidence.id: one for one in reversed(found)}.values())[::-1]


def _on_lines(catalog: Catalog, file: KnownFile) -> Iterator[Disturbance]:
    if not (lines := file.disturbed):
        return
    target = Target(file.path, file.path, (min(lines), max(lines)), "lines")
    for reason in TargetEvidence(catalog, target).stated():
        own = [lines[line] for start, end in reason.ranges for line in range(start, end + 1) if line in lines]
        if removed := file.edit.removed.intersection(own):
            yield Disturbance(reason, file, tuple(removed), "removes")
        elif own:
            yield Disturbance(reason, file, tuple(own), "changes")


def _of_lost_calls(store: PublishedBuild, file: KnownFile, written: set[str]) -> Iterator[Disturbance]:
    callers = grouped((file.lines.symbol_at(line), base) for line, base in file.disturbed.items())
    for caller, lines in callers.items():
        calls = store.graph.edges_from([caller.id if caller else file.path], ["CALLS"])
        for callee in store.catalog.symbols.many(edge.target for edge in calls).values():
            naming = [line for line in lines if callee.name in words(file.edit.old_text({line}))]
            if naming and callee.name not in written:
                for reason in TargetEvidence(store.catalog, target_of(callee)).stated():
                    yield Disturbance(reason, file, tuple(naming), "removes", callee)


def standing_decisions(
    store: PublishedBuild, disturbances: Sequence[Disturbance], files: Sequence[KnownFile]
) -> tuple[Decision, ...]:
    """Those that the disturbed reasons belong to, and decision records about the very code that changes."""
    catalog = store.catalog
    found = [each for one in disturbances for each in catalog.decision_of.get(one.reason.evidence.id)]
    symbols = {one.id for file in files for line in file.disturbed if (one := file.lines.symbol_at(line))}
    about = catalog.decisions.many(edge.source for edge in store.graph.edges_to(symbols, ["AFFECTS"]))
    found += [decision for decision in about.values() if decision.origin == "adr"]
    return tuple({one.id: one for one in found if one.standing == "holds"}.values())
