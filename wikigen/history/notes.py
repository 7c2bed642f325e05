"""What people have added to commits with `git notes`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikigen.git.repository import GitFailed, Repository
from wikigen.history.messages import MAX_MESSAGE_LENGTH, cleaned_message, date_and_time
from wikigen.history.streams import message_text
from wikigen.model import LIMIT_MET, Staged
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import is_binary
from wikigen.text.sentences import sentences

# Tools keep votes, results, transcripts and ids under these names.
_TOOLS_REF = re.compile(
    r"refs/notes/(?:.*/)?(?:amlog|devtools|textconv|semantic-release|ai|prompts?|transcripts?|ci|builds?"
    r"|tests?|coverage|benchmarks?|perf|signatures?|p4|hg|svn|cinnabar)(?:[-/].*)?"
)
_DATA = re.compile(r"\s*(?:\{|\[\s*[{\"\d]|<\?xml|-----BEGIN )")
_FIELD = re.compile(
    r"[\w-]+(?:[+-]\d)? ?[:=] .*>$|[\w-]+ ?[:=] ?\S+(?: \S+)?$|(?:Code-Review|Verified|Submitted-)"
)
_PROSE = re.compile(r"(?:[^\W\d]{2}\S* +(?:\S+ +)?){2}[^\W\d]{2}|[\u3040-\u9fff]{6}")
_WRITTEN = re.compile(r":\d+ \d+ \w+ (\w+) [AM]\t([0-9a-f/]+)")


class ReadNote(NamedTuple):
    commit: str  # the one that it is about
    text: str
    secrets: int
    written_in: str | None  # the commit of the notes ref that wrote it
    date: str | None


def read_notes(
    repository: Repository, commits: Collection[str], content_filter: ContentFilter
) -> Staged[list[ReadNote]]:
    """Those on `commits` that hold prose. One that stands under several refs is given once."""
    notes: dict[tuple[str, str], ReadNote] = {}
    warnings: list[str] = []
    for line in repository.notes.splitlines():
        tip, _, ref = line.partition(" ")
        if _TOOLS_REF.fullmatch(ref):
            continue
        try:
            for note in _read(repository, tip, commits, content_filter, warnings):
                notes.setdefault((note.commit, note.text), note)
        except GitFailed:
            name = content_filter.clean(ref)
            warnings.append(f"Some notes of {name} are missing or damaged; fetch it again, without --filter.")
    return list(notes.values()), warnings


def _read(
    repository: Repository,
    tip: str,
    commits: Collection[str],
    content_filter: ContentFilter,
    warnings: list[str],
) -> Iterator[ReadNote]:
    blobs = {}
    for entry in filter(None, repository.run("ls-tree", "-r", "-z", tip).split(b"\0")):
        about, _, path = entry.decode(errors="replace").partition("\t")
        # Git spreads many notes over folders that are named by the start of the id.
        if (commit := path.replace("/", "")) in commits:
            blobs[commit] = about.split()[2]
    contents = dict(zip(blobs, list(repository.blobs(blobs.values())), strict=True))
    texts = {
        key: message_text(data).strip() for key, data in contents.items() if data and not is_binary(data)
    }
    prose = {commit: text for commit, text in texts.items() if _is_prose(text)}
    writers = _writers(repository, tip) if prose else {}
    for commit, text in prose.items():
        if len(text) > MAX_MESSAGE_LENGTH:
            warnings.append(
                f"{LIMIT_MET}A note on {commit[:12]} was cut to its first {MAX_MESSAGE_LENGTH:,} characters."
            )
        written_in, date = writers.get((commit, blobs[commit]), (None, None))
        yield ReadNote(commit, *cleaned_message(text, content_filter), written_in, date)
    if None in contents.values():
        raise GitFailed("a note is missing")


def _is_prose(text: str) -> bool:
    if _DATA.match(text):
        return False
    said = "\n".join(line for line in text.split("\n") if not _FIELD.match(line))
    return any(_PROSE.search(sentence.words[:400]) for sentence in sentences(said))


def _writers(repository: Repository, tip: str) -> dict[tuple[str, str], tuple[str, str | None]]:
    """By annotated commit and blob: the first commit that wrote the note, and its date."""
    options = (
        "--root",
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "--date=raw",
        "--format=%x01%H%x00%ad%x00%ct%x00",
    )
    writers = {}
    for record in repository.run("log", *options, tip).split(b"\x01")[1:]:
        commit, date, committed, changes = record.decode(errors="replace").split("\0", 3)
        for blob, path in _WRITTEN.findall(changes):
            writers[path.replace("/", ""), blob] = commit, date_and_time(date, committed)[0]
    return writers
