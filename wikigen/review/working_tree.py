"""A checkout of the wiki's repository, and what the wiki calls the files that are on disk in it."""

import os
from dataclasses import dataclass
from pathlib import Path

from wikigen.errors import UsageError
from wikigen.git import clone
from wikigen.review.checkout import open_change, read_from_disk
from wikigen.review.wiki_lines import WikiBase
from wikigen.storage.catalog import Catalog
from wikigen.text.decoding import decode_file


@dataclass(frozen=True)
class WorkingTree:
    catalog: Catalog
    top: Path

    @classmethod
    def around(cls, catalog: Catalog, *places: Path) -> "WorkingTree | None":
        """The first checkout of the wiki's repository that holds one of the folders."""
        for top in (clone.working_tree(place) for place in places if os.path.isdir(place)):
            if top and _is_described(catalog, top):
                return cls(catalog, top)
        return None

    def path_of(self, file: Path) -> str | None:
        """From the top. None for a file outside, and for one in a folder that is a link to the outside."""
        real = Path(os.path.realpath(file.parent), file.name)
        return real.relative_to(self.top).as_posix() if real.is_relative_to(self.top) else None

    def text(self, path: str) -> str | None:
        """It is not redacted, so it is only for comparing."""
        data = read_from_disk(self.top / path)
        return None if data is None else decode_file(path, data)

    def wiki_path(self, path: str) -> str | None:
        """A rename is followed, whether it is committed, staged or neither."""
        if path in self.catalog.roles:
            return path
        with open_change(self.top, None, staged=False) as checkout:
            at_head = next((file.old_path for file in checkout.files if file.new_path == path), path)
            return WikiBase(self.catalog, checkout).path_of(at_head)

    def is_new(self, path: str) -> bool:
        """Whether the wiki's commit is known to lack the file."""
        listed = clone.run_git(self.top, "--literal-pathspecs", "ls-tree", self.catalog.commit, "--", path)
        return not (listed.returncode or listed.stdout)


def _is_described(catalog: Catalog, top: Path) -> bool:
    try:
        with open_change(top, "HEAD..HEAD", staged=False) as unchanged:
            WikiBase(catalog, unchanged)
    except UsageError:
        return False
    return True
