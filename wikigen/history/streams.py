"""Git's output, a record at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from wikigen.git.repository import GitFailed, Repository
from wikigen.text.decoding import decode

# For a merge, `-c` lists the files that differ from every parent: the others have an earlier author.
_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always", "-c", "-l2000", "--format=%x01%H")
_MOST_FAILURES = 20  # in a row; a clone without trees fails at every commit
_CHUNK = 1 << 15  # less than a pipe holds, so that git goes on working while a chunk is used


def records(output: IO[bytes], separator: bytes) -> Iterator[bytes]:
    """Like `output.read().split(separator)`, holding no more than one record and one chunk."""
    buffer = bytearray()
    while chunk := output.read(_CHUNK):
        searched = max(0, len(buffer) - len(separator))
        buffer += chunk
        if buffer.find(separator, searched) >= 0:
            *whole, rest = bytes(buffer).split(separator)
            yield from whole
            buffer = bytearray(rest)
    if buffer:
        yield bytes(buffer)


def request(commits: list[str]) -> bytes:
    """Commits as git's `--stdin` takes them."""
    return "".join(f"{commit}\n" for commit in commits).encode()


def log_fields(repository: Repository, commits: Iterable[str], fields: Sequence[str]) -> Iterator[list[str]]:
    """The values of git's format placeholders for each commit, in order."""
    options = ("--no-walk=unsorted", "--stdin", "-z", "--date=raw", "--format=" + "%x00".join(fields))
    if wanted := request(list(commits)):  # Without any, git would show HEAD.
        with repository.stream("log", *options, stdin=wanted) as output:
            values = map(message_text, records(output, b"\0"))
            yield from map(list, zip(*[values] * len(fields), strict=False))


def message_text(raw: bytes) -> str:
    if raw.isascii() and b"\r" not in raw:  # Every build reads four fields of every commit.
        return raw.decode()
    return decode(raw) or raw.decode(errors="replace")


def diffs(
    repository: Repository, options: tuple[str, ...], commits: list[str], settings: tuple[str, ...] = ()
) -> Iterator[tuple[str, bytes]]:
    """What `git diff-tree` prints for each commit, but for those that it cannot compare.

    Git stops at a missing or damaged object, so the stream is taken up again after the commit that has it.
    """
    command = (*(word for setting in settings for word in ("-c", setting)), *_DIFF_TREE, *options)
    separator = b"\0\x01" if "-z" in options else b"\n\x01"
    failures = 0
    while commits and failures < _MOST_FAILURES:
        done, parts = 0, list[bytes]()
        try:
            with repository.stream(*command, stdin=request(commits)) as output:
                for record in records(output, separator):
                    # Only the start of the next diff shows that one is whole. A path can look like a start.
                    if parts and done + 1 < len(commits) and record.startswith(commits[done + 1].encode()):
                        yield commits[done], separator.join(parts)
                        done, parts = done + 1, []
                    parts.append(record)
        except GitFailed:
            # Either the last diff that git began is broken, or the next one before it printed anything.
            if len(commits) > 1:
                yield from diffs(repository, options, commits[done : done + 1], settings)
            failures = 1 if done else failures + 1
            commits = commits[done + 1 :]
            continue
        yield commits[done], separator.join(parts)
        return
