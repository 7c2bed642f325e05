"""Telling one repository from another. A fork, a rename or a force-push leaves it the same one."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from wikigen.git.repository import GitFailed, Repository, path_text

_SAMPLE = 64
# Unrelated repositories have these in common.
_BOILERPLATE = re.compile(r"(^|/)(\.|LICEN[CS]E|COPYING|CODE_OF_CONDUCT|__init__\.py$)")


@dataclass(frozen=True)
class Identity:
    """It is stored in `kept/`, so a field may be added, with a default, and none renamed or taken away."""

    commits: tuple[str, ...] = ()  # the first and the last of the main line
    remote: str = ""
    location: str = ""  # a digest of where the clone is
    paths: tuple[str, ...] = ()  # a sample of digests of its files' paths
    files: tuple[str, ...] = ()  # a sample of digests of its files' paths and contents


class IdentityCheck:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._main_line = ["HEAD"]
        with suppress(GitFailed):  # The history stage reports a broken history.
            self._main_line = repository.run("rev-list", "--first-parent", "HEAD").decode().split()
        rows = (
            row.split(b"\t", 1) for row in repository.run("ls-tree", "-r", "-z", "HEAD").split(b"\0") if row
        )
        blobs = {path_text(path): details.split()[2].decode() for details, path in rows}
        self._paths, self._files = _file_digests(blobs)
        self.identity = replace(
            identity_of((self._main_line[-1], repository.commit), blobs),
            remote=remote_name(repository.remote or "").lower(),
            location=_digest(repository.objects),
        )

    def is_same(self, other: Identity) -> bool:
        ours = self.identity
        if not set(other.commits).isdisjoint(self._main_line) or (
            ours.remote and ours.remote == other.remote
        ):
            return True
        if ours.remote and other.remote and not self._repository.boundary:
            return False
        # The history was rewritten from its first commit, or the clone is shallow, so the files must tell.
        in_same_place = ours.location == other.location and not ours.remote
        return _mostly_in(other.files, self._files) or (
            in_same_place and _mostly_in(other.paths, self._paths)
        )


def identity_of(commits: tuple[str, ...], blobs: Mapping[str, str]) -> Identity:
    """`blobs` are the ids of the files' contents, by path."""
    paths, files = (tuple(sorted(digests)[:_SAMPLE]) for digests in _file_digests(blobs))
    return Identity(commits, paths=paths, files=files)


def remote_name(remote: str) -> str:
    """`host/owner/name`, whether the address is for HTTPS or SSH."""
    return re.sub(r"^\w+://|^[\w.-]+@|\.git/?$|/$", "", remote).replace(":", "/")


def _file_digests(blobs: Mapping[str, str]) -> tuple[set[str], set[str]]:
    own = [path for path in blobs if not _BOILERPLATE.search(path)]
    return {_digest(path.encode()) for path in own}, {
        _digest(f"{blobs[path]} {path}".encode()) for path in own
    }


def _digest(value: bytes) -> str:
    return hashlib.sha256(value).hexdigest()[:12]


def _mostly_in(sample: tuple[str, ...], values: set[str]) -> bool:
    return len(values.intersection(sample)) > len(sample) / 2
