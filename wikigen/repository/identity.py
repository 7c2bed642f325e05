"""Telling one repository from another. A fork, a rename or a force-push leaves it the same one."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from wikigen.repository.git import GitFailed, Repository

_SAMPLE = 64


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
        files = [row for row in repository.run("ls-tree", "-r", "-z", "HEAD").split(b"\0") if row]
        self._files = _digests(files)
        self._paths = _digests(row.partition(b"\t")[2] for row in files)
        self.identity = Identity(
            commits=(self._main_line[-1], repository.commit),
            remote=remote_name(repository.remote or "").lower(),
            location=_digests([repository.objects]).pop(),
            paths=tuple(sorted(self._paths)[:_SAMPLE]),
            files=tuple(sorted(self._files)[:_SAMPLE]),
        )

    def is_same(self, other: Identity) -> bool:
        ours = self.identity
        if not set(other.commits).isdisjoint(self._main_line):
            return True
        if ours.remote and other.remote:
            return ours.remote == other.remote
        # The history was rewritten from its first commit, or the clone is shallow, and there is no remote.
        in_same_place = ours.location == other.location
        return _mostly_in(other.files, self._files) or (
            in_same_place and _mostly_in(other.paths, self._paths)
        )

    def may_have_had(self, commit: str) -> bool:
        """For a folder from a release that recorded only the commit of its last build."""
        [content] = self._repository.blobs([commit])
        return content is not None or bool(self._repository.boundary)


def remote_name(remote: str) -> str:
    """`host/owner/name`, whether the address is for HTTPS or SSH."""
    return re.sub(r"^\w+://|^[\w.-]+@|\.git/?$|/$", "", remote).replace(":", "/")


def _digests(values: Iterable[bytes]) -> set[str]:
    return {hashlib.sha256(value).hexdigest()[:12] for value in values}


def _mostly_in(sample: tuple[str, ...], values: set[str]) -> bool:
    return len(values.intersection(sample)) > len(sample) / 2
