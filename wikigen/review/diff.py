"""What a change does to each line. One that only moves, or is only laid out anew, is not changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from wikigen.git.repository import Repository
from wikigen.git.roles import MAX_FILE_BYTES, skipped_for_content
from wikigen.history.line_keys import HAS_WORD
from wikigen.history.line_mapping import changed_numbers, line_change, trimmed_hunks
from wikigen.history.line_matching import Hunk, Matching
from wikigen.history.text_diff import lines_of
from wikigen.review.call_order import reordered_calls
from wikigen.review.checkout import TouchedFile, read_from_disk
from wikigen.text.decoding import decode_file, is_binary
from wikigen.text.tokens import words


@dataclass
class EditedFile:
    """Lines count from 1. `match_lines` fills in all but the first three fields."""

    file: TouchedFile
    old: str
    new: str
    removed: set[int] = field(default_factory=set)  # old lines that no new line continues
    deleted: set[int] = field(default_factory=set)  # those of them in whose place nothing is written
    edited: dict[int, str] = field(default_factory=dict)  # old lines, and what each has become
    reordered: set[int] = field(default_factory=set)  # old lines with calls that now come in another order
    written: set[int] = field(default_factory=set)  # new lines that are new or edited
    inserted_after: set[int] = field(default_factory=set)  # old lines that new ones follow

    @cached_property
    def old_lines(self) -> list[bytes]:
        return lines_of(self.old)

    @cached_property
    def new_lines(self) -> list[bytes]:
        return lines_of(self.new)

    @cached_property
    def size(self) -> tuple[int, int]:
        """How many lines it gains and loses. They are counted without being aligned, which is quick."""
        old, new = Counter(self.old_lines), Counter(self.new_lines)
        return (new - old).total(), (old - new).total()

    @cached_property
    def new_words(self) -> frozenset[str]:
        return frozenset(words(self.new))

    @property
    def disturbed(self) -> set[int]:
        return self.removed | self.edited.keys() | self.reordered

    @property
    def has_substance(self) -> bool:
        return bool(self.disturbed or self.written)

    def old_text(self, numbers: set[int]) -> str:
        return b"\n".join(self.old_lines[number - 1] for number in sorted(numbers)).decode()

    @cached_property
    def written_text(self) -> str:
        return b"\n".join(self.new_lines[number - 1] for number in sorted(self.written)).decode()


def read_edits(repository: Repository, files: Sequence[TouchedFile]) -> list[EditedFile]:
    with repository.blob_reader() as read_blob:
        return [edit for file in files if (edit := read_edit(file, read_blob))]


def read_edit(file: TouchedFile, read_blob: Callable[[str], bytes | None]) -> EditedFile | None:
    """None for a binary or generated file, and for one whose content a partial clone lacks."""
    before = read_blob(file.old_blob) if file.old_blob else b""
    after = read_blob(file.new_blob) if file.new_blob else b""
    if file.on_disk:
        after = read_from_disk(file.on_disk)
    old, new = _text(file.old_path or file.path, before), _text(file.path, after)
    return None if old is None or new is None else EditedFile(file, old, new)


def _text(path: str, data: bytes | None) -> str | None:
    if data is None or len(data) > MAX_FILE_BYTES or is_binary(data):
        return None
    text = decode_file(path, data) if data else ""
    return None if text is None or skipped_for_content(path, text) else text


def match_lines(files: Sequence[EditedFile]) -> None:
    """All files are matched together, so that code is followed from one to another."""
    hunks: list[Hunk] = []
    old_numbers: list[int] = []
    new_numbers: list[int] = []
    for place, file in enumerate(files):
        file.reordered = reordered_calls(file.old_lines, file.new_lines)
        own = trimmed_hunks(file.old_lines, file.new_lines)
        for hunk in own:
            hunk.file = place
        before, after = changed_numbers(own)
        hunks += own
        old_numbers += before
        new_numbers += after
    matching = Matching(hunks, {place: file.file.path for place, file in enumerate(files)})
    for hunk in hunks:
        file = files[hunk.file]
        file.removed.update(old_numbers[old] for old in matching.lost(hunk))
        if not any(HAS_WORD(matching.new.keys[new]) for new in hunk.new):
            file.deleted.update(old_numbers[old] for old in matching.lost(hunk))
        for new in hunk.new:
            source = matching.source.get(new)
            if source is not None and line_change(matching, source, new) == "edited":
                edited = files[matching.old.hunks[source].file].edited
                line = matching.new.lines[new].decode()
                edited[old_numbers[source]] = edited.get(old_numbers[source], "") + line
                file.written.add(new_numbers[new])
            elif source is None and HAS_WORD(matching.new.keys[new]):
                file.written.add(new_numbers[new])
                file.inserted_after.add(hunk.start)
    for file in files:
        file.removed -= file.reordered
        file.deleted -= file.reordered
