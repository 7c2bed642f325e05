"""Writing the files of a site. Those that a night has not changed are shared with the build before."""

import os
import stat
from contextlib import suppress
from pathlib import Path


class FolderWriter:
    """A shared file is a hard link: it takes no more room, and keeps its time, so a deployment skips it."""

    def __init__(self, folder: Path, earlier: Path | None = None) -> None:
        self.folder, self._earlier = folder, earlier
        self._made: set[str] = set()

    def write(self, address: str, content: str | bytes) -> None:
        # Paths stay strings, because `pathlib` would take longer than the file system.
        file, parent = os.path.join(self.folder, address), address.rpartition("/")[0]
        if parent not in self._made:
            os.makedirs(os.path.dirname(file), exist_ok=True)
            self._made.add(parent)
        data = content.encode() if isinstance(content, str) else content
        if self._earlier and _link_if_same(os.path.join(self._earlier, address), file, data):
            return
        # Two addresses can be one file, as on macOS. Writing through a link would change the published build.
        with suppress(FileNotFoundError):
            os.unlink(file)
        with open(file, "wb") as stream:
            stream.write(data)


def _link_if_same(earlier: str, file: str, data: bytes) -> bool:
    with suppress(OSError):  # It is a new file, or the file system has no hard links.
        status = os.lstat(earlier)
        if stat.S_ISREG(status.st_mode) and status.st_size == len(data):
            with open(earlier, "rb") as stream:
                if stream.read() == data:
                    os.link(earlier, file)
                    return True
    return False
