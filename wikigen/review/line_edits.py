"""What an edit does to the meaning of a line, as far as its tokens can tell."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from wikigen.git.roles import role_of
from wikigen.review.checkout import TouchedFile
from wikigen.review.diff import EditedFile
from wikigen.text.code_lines import without_line_comments
from wikigen.text.tokens import code_terms, words

# Brackets, commas and quotation marks are left out: a formatter changes them.
_TOKEN = re.compile(r"\d+(?:\.\d+)*|\w+|:=|[-+*/%&|^!<>=?~$\\]+")
_IS_NAME = re.compile(r"(?!(?i:true|false|none|null|nil|not|and|or)$)[^\W\d]\w*").fullmatch
# Strings are not among these, as they are in `values_in`: a token has lost its quotation marks.
_IS_VALUE = re.compile(r"\d[\w.]*|(?i:true|false|none|null|nil|and|or)|[<>]=?|[=!]=|&&|\|\|").fullmatch
_ONLY_STRUCTURE = {"end", "else", "try", "pass", "endif"}
_THROUGHOUT = 3  # times
_MOST_TOKENS = 300  # of a line. Aligning them is quadratic.


class Replacement(NamedTuple):
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def sets_value(self) -> bool:
        """Whether one number, truth value or comparison takes the place of another."""
        return bool(self.old and self.new) and all(map(_IS_VALUE, self.old + self.new))

    @property
    def extends(self) -> bool:
        """Whether something is added that is no condition, negation or number."""
        return not self.old and not any(_IS_VALUE(token) or token in ("!", "not") for token in self.new)


class EditSize(NamedTuple):
    """In lines of code. A comment that is changed along with its code makes the edit no larger."""

    disturbed: int
    written: int


class LineEdits:
    def __init__(self, edits: Sequence[EditedFile]) -> None:
        self._replacements = {
            (edit.file, line): _replacements(_tokens(edit.old_text({line}), edit), _tokens(new, edit))
            for edit in edits
            for line, new in edit.edited.items()
        }
        every = [one for own in self._replacements.values() for one in own]
        self._times = Counter(every)
        self._losses = Counter(token for one in every for token in set(one.old))
        code = [one for one in edits if role_of(one.file.path) not in ("test", "doc")]
        self._code = code
        self._written_lines = {
            line
            for one in code
            for text in (one.written_text, one.old_text(one.reordered))
            for line in _code_lines(text, one)
        }
        self.written = frozenset(token for line in self._written_lines for token in line)
        self.sizes = {one.file: _size(one) for one in edits}
        self.disturbed = sum(self.sizes[one.file].disturbed for one in code)

    def of(self, edit: EditedFile, line: int) -> list[Replacement]:
        """Empty where the line means what it did, as when a name is replaced throughout the change."""
        if line in edit.edited:
            return [one for one in self._replacements[edit.file, line] if not self._is_rename(one, edit)]
        old = _tokens(edit.old_text({line}), edit)
        has_moved = old in self._written_lines and line not in edit.reordered
        return [] if has_moved or _ONLY_STRUCTURE.issuperset(old) else [Replacement(old, ())]

    def lost_terms(self, changes: Sequence[Replacement]) -> frozenset[str]:
        """Those that are taken away, and written nowhere else in the change."""
        return code_terms(" ".join(token for one in changes for token in one.old)) - self._written_terms

    def copies_gained(self, text: str) -> dict[TouchedFile, int]:
        """For each file that had the text or has it now, however it is wrapped or marked as a comment."""
        phrase = _phrase(text)
        counts = {file: (old.count(phrase), new.count(phrase)) for file, (old, new) in self._phrases.items()}
        return {file: new - old for file, (old, new) in counts.items() if old or new}

    @cached_property
    def _written_terms(self) -> frozenset[str]:
        return code_terms(" ".join(one.written_text for one in self._code))

    @cached_property
    def _phrases(self) -> dict[TouchedFile, tuple[str, str]]:
        return {one.file: (_phrase(one.old), _phrase(one.new)) for one in self._code}

    def _is_rename(self, one: Replacement, edit: EditedFile) -> bool:
        if not (one.new and all(map(_IS_NAME, one.old + one.new))):
            return False
        if self._times[one] >= _THROUGHOUT or any(self._losses[name] >= _THROUGHOUT for name in one.old):
            return True
        return self._times[one] > 1 and not edit.new_words.issuperset(one.old)


def _phrase(text: str) -> str:
    return " ".join(words(text))


def _tokens(text: str, edit: EditedFile) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(without_line_comments(text, edit.file.path)))


def _code_lines(text: str, edit: EditedFile) -> list[tuple[str, ...]]:
    return [tokens for line in text.split("\n") if (tokens := _tokens(line, edit))]


def _size(edit: EditedFile) -> EditSize:
    return EditSize(
        *(len(_code_lines(text, edit)) for text in (edit.old_text(edit.disturbed), edit.written_text))
    )


def _replacements(old: tuple[str, ...], new: tuple[str, ...]) -> list[Replacement]:
    if len(old) > _MOST_TOKENS:
        return [Replacement(old, new)] if old != new else []
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Replacement(old[a:b], new[c:d]) for step, a, b, c, d in steps if step != "equal"]
