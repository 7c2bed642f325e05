"""The reasons on the lines that a change edits or removes, and of the functions it stops calling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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
from wikigen.review.stakes import Stakes
from wikigen.review.wiki_lines import KnownFile
from wikigen.storage.catalog import Catalog
from wikigen.text.tokens import words

_MAIN_ROLES = ("product", "support")
_MARGIN = 20  # lines around the changed ones, to see how much of its code a reason is left with


@dataclass(frozen=True, slots=True)
class Disturbance:
    reason: TargetReason
    file: KnownFile
    lines: tuple[int, ...]  # in the base
    effect: Effect
    callee: Symbol | None = None
    is_left_standing: bool = False

    @property
    def is_note(self) -> bool:
        return self.reason.evidence.kind == "note"

    def repeats(self, other: "Disturbance") -> bool:
        ours, theirs = self.reason, other.reason
        if ours.evidence.id == theirs.evidence.id or (ours.through and ours.through == theirs.through):
            return True
        return not self.is_note and self.file is other.file and set(self.lines) <= set(other.lines)

    def reported(self) -> DisturbedReason:
        citation = citation_of(Finding(self.reason.evidence, self.reason.quote), is_stated=True)
        path, call = self.file.edit.file.old_path or self.file.path, self.callee.id if self.callee else ""
        return DisturbedReason(path, (min(self.lines), max(self.lines)), self.effect, citation, call)


def find_disturbances(
    store: PublishedBuild, files: Sequence[KnownFile], edits: Sequence[EditedFile]
) -> list[Disturbance]:
    """The team's notes first, and then removals. A commit or a text is given once, and so is a line."""
    stakes = Stakes(edits)
    found = [one for file in files for one in _on_lines(store.catalog, file, stakes)]
    found += [one for file in files for one in _of_lost_calls(store, file, stakes)]
    found.sort(key=_rank)
    kept = _without_repeats(found)
    # The best reason for some lines may stand. A lesser one does not then take its place.
    elsewhere = {one.reason.evidence.id: one for one in reversed(found) if not one.is_left_standing}
    at_stake = (elsewhere.get(one.reason.evidence.id) if one.is_left_standing else one for one in kept)
    return _without_repeats(sorted(filter(None, at_stake), key=_rank))


def _without_repeats(ranked: Sequence[Disturbance]) -> list[Disturbance]:
    kept: list[Disturbance] = []
    for one in ranked:
        if not any(one.repeats(other) for other in kept):
            kept.append(one)
    return kept


def _rank(one: Disturbance) -> tuple[bool, bool, bool, float]:
    return not one.is_note, one.effect != "removes", bool(one.callee), -one.reason.confidence


def _on_lines(catalog: Catalog, file: KnownFile, stakes: Stakes) -> Iterator[Disturbance]:
    """Outside the product and its configuration only notes count: a test follows the code that it tests."""
    is_main = file.role in _MAIN_ROLES
    if not (is_main or catalog.notes) or not (lines := file.disturbed):
        return
    around = (max(min(lines) - _MARGIN, 1), min(max(lines) + _MARGIN, len(file.lines.lines)))
    for reason in TargetEvidence(catalog, Target(file.path, file.path, around, "lines")).stated():
        own = [lines[line] for start, end in reason.ranges for line in range(start, end + 1) if line in lines]
        removed = file.edit.removed.intersection(own)
        found = Disturbance(reason, file, tuple(removed or own), "removes" if removed else "changes")
        commit = catalog.commits.get(reason.through or "") if own else None
        if own and found.is_note:
            yield found
        elif own and is_main and stakes.on_lines(reason, commit, file, own):
            yield replace(found, is_left_standing=stakes.leaves_standing(reason, commit, file, own))


def _of_lost_calls(store: PublishedBuild, file: KnownFile, stakes: Stakes) -> Iterator[Disturbance]:
    if file.role not in _MAIN_ROLES:
        return
    catalog = store.catalog
    callers = grouped((file.lines.symbol_at(line), base) for line, base in file.disturbed.items())
    lost: dict[Symbol, list[int]] = {}  # Each function is judged once, for the first caller that loses it.
    for caller, lines in sorted(callers.items(), key=lambda pair: pair[1]):
        # A caller that is deleted altogether no longer needs what it called.
        if not file.edit.new or (caller and _is_deleted(file, caller)):
            continue
        kept = _words_left(file, caller)
        calls = store.graph.edges_from([caller.id if caller else file.path], ["CALLS"])
        for callee in catalog.symbols.many(edge.target for edge in calls).values():
            naming = [line for line in lines if callee.name in words(file.edit.old_text({line}))]
            if naming and callee.name not in kept and stakes.stops_calling(callee):
                lost.setdefault(callee, naming)
    for callee, lines in lost.items():
        for reason in TargetEvidence(catalog, target_of(callee)).stated():
            found = Disturbance(reason, file, tuple(lines), "removes", callee)
            if found.is_note or stakes.of_call(reason, catalog.commits.get(reason.through or ""), callee):
                yield found
                break


def _is_deleted(file: KnownFile, symbol: Symbol) -> bool:
    naming = (
        line for line in range(symbol.start, symbol.end + 1) if symbol.name in file.lines.lines[line - 1]
    )
    return file.disturbed.get(next(naming, symbol.start)) in file.edit.removed


def _words_left(file: KnownFile, caller: Symbol | None) -> set[str]:
    lines = file.lines.code(caller.start, caller.end) if caller else ()
    return {
        word for line in lines if line not in file.disturbed for word in words(file.lines.lines[line - 1])
    }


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
