"""File operations that a kill at any moment leaves either done or not done."""

import contextlib
import os
import shutil
import stat
import sys
from pathlib import Path

_AT_CURRENT_FOLDER = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def write_atomically(file: Path, content: bytes) -> None:
    draft = file.with_name(file.name + ".draft")
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def mirror(source: Path, target: Path) -> None:
    """Copy a folder, as hard links where the file system has them."""

    def link_or_copy(old: str, new: str) -> None:
        try:
            os.link(old, new)
        except OSError:
            shutil.copyfile(old, new)

    shutil.copytree(source, target, copy_function=link_or_copy)


def swap_in(new: Path, place: Path) -> None:
    """Put the folder `new` at `place`, and what was there at `new`: in one step where the system can."""
    if not os.path.lexists(place):
        new.rename(place)
    elif not _exchange(new, place):
        aside = new.with_name(new.name + ".old")
        place.rename(aside)
        new.rename(place)
        aside.rename(new)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, onerror=_remove_read_only)
    else:
        path.unlink(missing_ok=True)


def _remove_read_only(failed: object, path: str, _: object) -> None:
    """Windows does not remove a read-only file, and git's packs are read-only."""
    with contextlib.suppress(OSError):
        if failed is os.unlink and not os.path.islink(path):
            os.chmod(path, stat.S_IREAD | stat.S_IWRITE)
            os.unlink(path)


def _exchange(first: Path, second: Path) -> bool:
    import ctypes

    with contextlib.suppress(AttributeError, OSError, TypeError):
        system, one, other = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
        if sys.platform == "darwin":
            return bool(system.renamex_np(one, other, _EXCHANGE) == 0)
        return bool(system.renameat2(_AT_CURRENT_FOLDER, one, _AT_CURRENT_FOLDER, other, _EXCHANGE) == 0)
    return False
