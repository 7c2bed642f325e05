"""Replays as few scripts as it can: those of the files that changed, from the versions that are stored.

Each version has a digest of all that its lines' pasts depend on. Digests chain as git's own ids do, so a
stored result never has to be invalidated. After a rewrite, a deepened clone or a newly ignored commit, the
versions that are affected have other digests.

Lines move between nearly all files of an old project, so a chain that crossed files would take in most of the
history. The pasts of the lines that a version borrows are therefore stored, and its digest covers those
pasts and not the files that lent them. Each file can then be replayed alone, and a change reaches another
file only if it alters the very lines that went there.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from operator import attrgetter

import msgspec

from wikigen import resources
from wikigen.history.derivations import Derivation
from wikigen.history.replay import Past, moved_lines, pack_lines, replay, unpack_lines
from wikigen.storage.cache import Cache
from wikigen.tracking import track

_TABLE = "lineage"
_ALL = "all"


class LineTracer:
    def __init__(
        self, derivations: Sequence[Derivation], wanted: Collection[Derivation], cache: Cache
    ) -> None:
        self._wanted, self._cache = wanted, cache
        # A version's lines are held until its last reader has had them, so no script is replayed twice.
        self._readers = [0] * len(derivations)
        self._files: dict[Derivation, list[Past]] = {}
        # A line may be restored years later, so it is held without the rest of its file.
        self._restored_later: dict[Derivation, list[int]] = {}
        self._single_lines: dict[tuple[Derivation, int], Past] = {}
        self._needed = self._note_readers(derivations)

    def trace(self) -> dict[Derivation, bytes]:
        """The packed pasts of the lines of each wanted version."""
        self._fill_in_digests()
        keys = {one: one.digest.hex() for one in self._wanted}
        return self._cache.memoize(_TABLE, bytes, keys, self._packed)

    def _note_readers(self, derivations: Sequence[Derivation]) -> list[Derivation]:
        """Gives the versions that the wanted ones are made from, with those, in order."""
        readers, needed = self._readers, []
        for one in self._wanted:
            readers[one.number] += 1
        for one in reversed(derivations):
            if readers[one.number] or one in self._restored_later:
                needed.append(one)
                for old in one.inputs:
                    if old:
                        readers[old.number] += 1
                for _, lender in one.lenders:
                    if lender:
                        readers[lender.number] += 1
                for _, earlier, at in one.restored:
                    if earlier:
                        self._restored_later.setdefault(earlier, []).append(at)
        return needed[::-1]

    def _fill_in_digests(self) -> None:
        # Each key depends on the values before it, so `memoize` cannot be asked for them all at once. A query
        # for each would take longer than the rest of this loop, so they are kept in one entry.
        table = self._cache.table("borrowed-lines", dict[bytes, bytes], resources.build_version())
        stored, used = table.get_many([_ALL]).get(_ALL, {}), {}
        for one in track(self._needed, "versions traced"):
            restored = []
            if one.lenders or one.restored:
                key = _key_of_borrowed(one)
                one.borrowed = used[key] = stored.get(key) or pack_lines(self._borrowed_lines(one))
                self._release(lender for _, lender in one.lenders)
                restored = [(line, None if earlier else at) for line, earlier, at in one.restored]
            inputs = [old and old.digest for old in one.inputs]
            one.digest = _digest(
                one.commit, one.cosmetic, one.steps, one.first_input, inputs, one.borrowed, restored
            )
        if used != stored:
            table.put_many({_ALL: used})

    def _borrowed_lines(self, one: Derivation) -> list[Past]:
        """In the order in which `replay` takes them."""
        restored = [(earlier, at) for _, earlier, at in one.restored if earlier]
        unread = [earlier for earlier, at in restored if (earlier, at) not in self._single_lines]
        self._load([*unread, *(lender for _, lender in one.lenders if lender)])
        lent = {at: self._files[lender] if lender else [] for at, lender in one.lenders}
        return moved_lines(one.steps, lent) + [self._single_lines[line] for line in restored]

    def _packed(self, missing: list[Derivation]) -> Iterator[tuple[Derivation, bytes]]:
        for one in missing:
            self._load([one])
            yield one, pack_lines(self._files[one])
            self._release([one])

    def _load(self, versions: list[Derivation]) -> None:
        """Go back from these versions to those that are held or stored, or to the first, and replay."""
        unheld = _back_to(versions, self._files)
        if not unheld:
            return
        stored = self._cache.peek(_TABLE, bytes, {one: one.digest.hex() for one in unheld})
        for one in sorted(
            _back_to(versions, self._files, stored) if stored else unheld, key=attrgetter("number")
        ):
            if one in stored:
                lines = unpack_lines(stored[one])
            else:
                lines = replay(one, [self._files[old] if old else [] for old in one.inputs])
                self._release(one.inputs)
            if self._readers[one.number]:
                self._files[one] = lines
            for at in self._restored_later.get(one, ()):
                self._single_lines[one, at] = lines[at]

    def _release(self, versions: Iterable[Derivation | None]) -> None:
        for one in filter(None, versions):
            self._readers[one.number] -= 1
            if not self._readers[one.number]:
                self._files.pop(one, None)


def _back_to(
    versions: list[Derivation], held: Container[Derivation], stored: Container[Derivation] = ()
) -> set[Derivation]:
    """These and the earlier versions of their files, up to the stored ones and short of the held ones."""
    found: set[Derivation] = set()
    waiting: list[Derivation | None] = [*versions]
    while waiting:
        if (one := waiting.pop()) and one not in found and one not in held:
            found.add(one)
            if one not in stored:
                waiting += one.inputs
    return found


def _key_of_borrowed(one: Derivation) -> bytes:
    lenders = [(at, lender and lender.digest) for at, lender in one.lenders]
    restored = [(earlier.digest, at) for _, earlier, at in one.restored if earlier]
    return _digest(one.steps, lenders, restored)


def _digest(*parts: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(parts), digest_size=16).digest()
