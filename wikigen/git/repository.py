"""Running git on wikigen's own view of a repository."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from wikigen.cancellation import on_cancel
from wikigen.errors import WikigenError


class GitFailed(WikigenError):
    """Git ended with an error."""


def neutral_environment() -> dict[str, str]:
    """The environment without the user's git settings, which would change what git prints."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return inherited | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ATTR_NOSYSTEM": "1",
        "LC_MESSAGES": "C",
        "LANGUAGE": "C",
    }


@dataclass(frozen=True)
class Repository:
    """A scratch bare repository that borrows the real one's objects and nothing else.

    So it has no hooks, drivers, settings or remotes: a missing blob is just missing, and is never fetched.
    Its HEAD is `commit`, it has the tags, and tools may write to it.
    """

    git_dir: Path
    commit: str
    name: str
    remote: str | None  # without credentials; chosen by the repository, so never send it any
    boundary: frozenset[str]  # commits whose parents a shallow clone lacks
    partial: bool  # a clone made with --filter
    tags: str  # as in packed-refs
    objects: bytes  # the path of the real repository's objects
    notes: str = ""  # the refs of `git notes`, in the form of `tags`
    branch: str = "main"  # where a reader who edits a file on the forge should do so

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        with self.stream(*arguments, stdin=stdin) as output:
            return output.read()

    @contextmanager
    def stream(self, *arguments: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """Git's output, to be read to its end. Raises `GitFailed` afterwards if git failed."""
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            with self._started(arguments, given, errors) as process:
                assert process.stdout
                yield process.stdout
            if process.returncode:
                errors.seek(0)
                raise GitFailed(f"git {arguments[0]} failed: {last_line(errors.read())}")

    def blobs(self, names: Iterable[str]) -> Iterator[bytes | None]:
        """The content of each object, in order, or None where it is missing."""
        names = list(names)
        request = "".join(f"{name}\n" for name in names).encode()
        with self.stream("cat-file", "--batch", "--buffer", stdin=request) as output:
            for _ in names:
                yield _next_object(output)

    @contextmanager
    def blob_reader(self) -> Iterator[Callable[[str], bytes | None]]:
        """Like `blobs`, for names that become known one at a time."""
        with self._started(("cat-file", "--batch"), subprocess.PIPE, subprocess.DEVNULL) as process:

            def read(name: str) -> bytes | None:
                assert process.stdin and process.stdout
                with suppress(BrokenPipeError):  # Git ends at a damaged object.
                    os.write(process.stdin.fileno(), f"{name}\n".encode())
                return _next_object(process.stdout)

            yield read

    def file(self, path: str) -> bytes | None:
        """A file at the commit, as it is in git: not decoded, not redacted."""
        [content] = self.blobs([f"{self.commit}:{path}"])
        return content

    @contextmanager
    def _started(
        self, arguments: Iterable[str], given: IO[bytes] | int, errors: IO[bytes] | int
    ) -> Iterator["subprocess.Popen[bytes]"]:
        with subprocess.Popen(
            ["git", f"--git-dir={self.git_dir}", *arguments],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=self.git_dir,
            env=neutral_environment(),
            bufsize=1 << 16,
        ) as process:
            try:
                with on_cancel(process.kill):
                    yield process
            except BaseException:
                process.kill()
                raise


def _next_object(output: IO[bytes]) -> bytes | None:
    size = output.readline().split()[-1:]
    return output.read(int(size[0]) + 1)[:-1] if size and size[0].isdigit() else None


def last_line(output: bytes) -> str:
    """Git's own words for what went wrong."""
    lines = output.decode(errors="replace").strip().splitlines() or ["no reason was given"]
    fatal = [line for line in lines if line.startswith("fatal: ")]
    return (fatal[0] if fatal else lines[-1]).removeprefix("fatal: ").rstrip(".")


def path_text(raw: bytes) -> str:
    """A path from git as text. Bytes that are not UTF-8 become `\\xNN`, so distinct paths stay distinct."""
    return raw.decode(errors="backslashreplace")
