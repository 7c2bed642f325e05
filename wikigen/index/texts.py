"""The texts that search reads, for the command and for the site alike: files, commits and threads."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wikigen.git.forge import Forge
from wikigen.model.evidence import Evidence
from wikigen.model.files import SourceFile
from wikigen.model.history import Commit

# Of equal matches, those in an earlier place come first.
PLACES = ("note", "product", "support", "doc", "example", "test", "commit", "thread")
PIECE_SIZE = 6000  # characters
_SHARED_LINES = 5  # Pieces overlap, so that a message over several lines is whole in one of them.
_MAY_BE_TICKET = re.compile(r"[#!/`-][1-9]|PR [1-9]")


@dataclass(frozen=True, slots=True)
class SearchedText:
    place: str  # one of `PLACES`
    key: str  # a path, or the id of a commit or of a thread's message
    body: str
    line: int = 0  # in a file, the line that the body starts on
    ref: str = ""  # of the thread whose title this is

    @property
    def is_file(self) -> bool:
        return self.line > 0


def searched_texts(
    files: Iterable[SourceFile],
    commits: Iterable[Commit],
    threads: Iterable[list[Evidence]],
    notes: Iterable[Evidence] = (),
) -> Iterator[SearchedText]:
    """In the order of `PLACES`, and the newest commit first."""
    yield from (SearchedText("note", note.ref, note.text, note.lines[0]) for note in notes if note.lines)
    for file in sorted(files, key=lambda file: (PLACES.index(file.role), file.path)):
        yield from _pieces(file)
    for commit in sorted(commits, key=lambda commit: (-commit.time, commit.id)):
        # A bot quotes the release notes of other repositories, with their numbers.
        yield SearchedText("commit", commit.id, commit.message if commit.speaks else commit.subject)
        yield from (SearchedText("commit", commit.id, note.text) for note in commit.notes)
    for messages in sorted(threads, key=lambda messages: messages[0].ref):
        yield SearchedText("thread", messages[0].id, messages[0].title, ref=messages[0].ref)
        yield from (SearchedText("thread", message.id, message.text) for message in messages)


def tickets_in(text: SearchedText, forge: Forge) -> dict[str, tuple[int, int, bool]]:
    """By the number of each ticket of this repository: where the text names it, and whether the text is
    the ticket itself or the commit that merged it."""
    found = {}
    if number := _ticket_number(text.ref, forge):
        found[number] = (0, len(text.body), True)
    for mention in forge.mentions(text.body) if _MAY_BE_TICKET.search(text.body) else ():
        if number := _ticket_number(mention.ref, forge):
            found.setdefault(number, (mention.start, mention.end, mention.merges and text.place == "commit"))
    # A search for `!12` finds only the merge request. One by its address has only the number.
    for number, (start, end, is_named) in list(found.items()):
        found.setdefault(number.lstrip("!"), (start, end, is_named and forge.kind != "gitlab"))
    return found


def ticket_pattern(forge: Forge) -> str:
    """For a search that is one ticket of this repository. JavaScript reads it too."""
    own = [
        f"{re.escape(forge.project)}(?:#|(?=!))",
        r"gh-|(?:[pm]r|(?:pull|merge) request|issue|ticket) ?#?|#|(?=!)",
    ]
    if forge.web:
        own.append(f"{re.escape(forge.web)}/(?:-/)?(?:issues|pulls?|merge_requests|pull-requests)/")
    return rf"^(?:{'|'.join(own)})(!?[1-9]\d{{0,8}})$"


def _ticket_number(ref: str, forge: Forge) -> str | None:
    number = re.split("[#!-]", ref)[-1]
    is_ours = number.isdigit() and ref in (forge.ref_of(number, False), forge.ref_of(number, True))
    return (f"!{number}" if "!" in ref else number) if is_ours else None


def _pieces(file: SourceFile) -> Iterator[SearchedText]:
    lines, start, size = file.text.split("\n"), 0, 0
    for end, line in enumerate(lines, 1):
        size += len(line) + 1
        if size >= PIECE_SIZE or end == len(lines):
            yield SearchedText(file.role, file.path, "\n".join(lines[start : end + _SHARED_LINES]), start + 1)
            start, size = end, 0
