"""What the past of each version's lines is made from."""

from collections.abc import Sequence

import msgspec

from wikigen.history import restored_lines
from wikigen.history.patches import FilePatch, Patch
from wikigen.history.versions import Version

# A line of this version, and the version and line where the same text was last written. That version is
# None when it is this one.
Restored = tuple[int, "Derivation | None", int]


class Derivation(msgspec.Struct, eq=False, gc=False):
    """One script, with all that its replay reads. Versions of the same content share one.

    An old file is None where nothing is known of it.
    """

    number: int  # It is higher than those of all that it reads.
    commit: int  # its rank
    cosmetic: bool
    steps: bytes
    inputs: tuple["Derivation | None", ...]  # the same file in each parent
    first_input: int  # The steps number the inputs from this.
    lenders: tuple[tuple[int, "Derivation | None"], ...] = ()  # the other files that lines moved from
    restored: tuple[Restored, ...] = ()
    # These are filled in by `LineTracer`, in order.
    borrowed: bytes = b""  # the packed pasts of the lines that were moved here or restored
    digest: bytes = b""  # of all that the pasts of its lines depend on


class Derivations:
    """Is given the commits in order. A version whose lines are unknown or never read gets no derivation."""

    def __init__(self, unique_lines: set[int]) -> None:
        self.in_order: list[Derivation] = []
        self.of: dict[Version | None, Derivation] = {}
        self._unique_lines = unique_lines
        self._last_written: dict[int, tuple[Derivation, int]] = {}

    def add(self, made: Sequence[Version], patch: Patch | None, rank: int, cosmetic: bool) -> None:
        files = patch.files if patch else {}
        for place, version in enumerate(made):
            if not version.is_used:
                continue
            file, parent = files.get(place), version.same_as
            if parent is None and file and file.steps == b"":  # Only its encoding changed.
                parent = 0
            if parent is not None:
                if same := self.of.get(version.sources[parent]):
                    self.of[version] = same
            elif file and file.steps:
                one = self.of[version] = self._derivation(made, place, file, rank, cosmetic)
                self.in_order.append(one)
                if file.written:
                    one.restored = self._restored(one, file.written)

    def _derivation(
        self, made: Sequence[Version], place: int, file: FilePatch, rank: int, cosmetic: bool
    ) -> Derivation:
        number, steps, sources = len(self.in_order), file.steps or b"", made[place].sources
        if len(sources) > 1:
            inputs = tuple(
                [self.of.get(old) if at in file.sources else None for at, old in enumerate(sources)]
            )
            return Derivation(number, rank, False, steps, inputs, 0)
        one = Derivation(number, rank, cosmetic, steps, (self.of.get(sources[0]),), place)
        if file.sources != (place,):
            one.lenders = tuple(
                [(at, self.of.get(made[at].sources[0])) for at in file.sources if at != place]
            )
        return one

    def _restored(self, one: Derivation, written: bytes) -> tuple[Restored, ...]:
        found: list[Restored] = []
        for fingerprint, line, is_carried in restored_lines.among(written, self._unique_lines):
            if not is_carried and (earlier := self._last_written.get(fingerprint)):
                found.append((line, None if earlier[0] is one else earlier[0], earlier[1]))
            self._last_written[fingerprint] = one, line
        return tuple(found)
