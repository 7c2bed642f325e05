"""What the past of each version's lines is made from, and a digest of all that.

The digests chain as git's own ids do, so a stored result never has to be invalidated. After a rewrite, a
deepened clone or a newly ignored commit, the versions that are affected have other digests.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import blake2b

from wikigen.history import restored_lines
from wikigen.history.patches import FilePatch, Patch
from wikigen.history.versions import Version, Versions
from wikigen.tracking import track

# A line of this version, and the version and line where the same text was last written. That version is
# None when it is this one.
Restored = tuple[int, "Derivation | None", int]


@dataclass(slots=True, eq=False)
class Derivation:
    """One script, with all that its replay reads. Versions of the same content share one."""

    commit: int  # its rank
    cosmetic: bool
    patch: FilePatch
    inputs: tuple["Derivation | None", ...]  # for each of the patch's sources; None where nothing is known
    restored: tuple[Restored, ...] = ()
    digest: bytes = b""

    def needs(self) -> list["Derivation"]:
        return [one for one in (*self.inputs, *(earlier for _, earlier, _ in self.restored)) if one]


def derive(
    versions: Versions,
    patches: Mapping[str, Patch],
    ranks: Mapping[str, int],
    cosmetic: Collection[str],
    unique: set[int],
) -> dict[Version | None, Derivation]:
    """Each comes after those that it needs. A version whose lines are unknown or never read has none."""
    is_read = {source for made in versions.by_commit.values() for one in made for source in one.sources}
    is_read.update(versions.current.values())
    derived: dict[Version | None, Derivation] = {}
    last_written: dict[int, tuple[Derivation, int]] = {}
    for commit, made in track(versions.by_commit.items(), "commits traced"):
        files = patches[commit].files if commit in patches else {}
        for place, version in enumerate(made):
            if version not in is_read:
                continue
            file = files.get(place)
            if (side := _same_lines(version, file)) is not None:
                if same := derived.get(version.sources[side]):
                    derived[version] = same
            elif file and file.steps:
                is_merge = len(version.sources) > 1
                sources = [version.sources[at] if is_merge else made[at].sources[0] for at in file.sources]
                one = derived[version] = Derivation(
                    ranks[commit], commit in cosmetic and not is_merge, file, tuple(map(derived.get, sources))
                )
                if file.written:
                    one.restored = _restored(one, unique, last_written)
                one.digest = _digest(commit, one)
    return derived


def _same_lines(version: Version, file: FilePatch | None) -> int | None:
    """The parent whose file has the very same lines, if any has."""
    for parent, side in enumerate(version.change.before):
        if side and side[1] == version.change.blob:
            return parent
    return 0 if file and file.steps == b"" else None  # only its encoding changed


def _restored(
    one: Derivation, unique: set[int], last_written: dict[int, tuple[Derivation, int]]
) -> tuple[Restored, ...]:
    found: list[Restored] = []
    for fingerprint, line, is_carried in restored_lines.among(one.patch.written, unique):
        if not is_carried and (earlier := last_written.get(fingerprint)):
            found.append((line, None if earlier[0] is one else earlier[0], earlier[1]))
        last_written[fingerprint] = one, line
    return tuple(found)


def _digest(commit: str, one: Derivation) -> bytes:
    parts = [b"%s %d %d %d " % (commit.encode(), one.commit, one.cosmetic, len(one.inputs))]
    parts += [source.digest if source else b"-" for source in one.inputs]
    parts += [
        b" %d %d %s" % (line, at, earlier.digest if earlier else b"") for line, earlier, at in one.restored
    ]
    return blake2b(b"".join([*parts, one.patch.steps or b""]), digest_size=16).digest()
