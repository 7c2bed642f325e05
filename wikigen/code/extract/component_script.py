"""The script that stands for a component file. Its lines are the file's, and its columns can be put back."""

from bisect import bisect_right
from collections import defaultdict

from wikigen.code.extract.trees import parse

# This empty function opens the first scope of the script, and becomes the component.
_COMPONENT = "(function () {});"
MARKUP = "$markup"  # a variable that tells the blocks made of markup from those that the author wrote


class ComponentScript:
    """It is written from the start of the file to its end."""

    def __init__(self, original: str, grammar: str) -> None:
        self._original, self._grammar = original, grammar
        self._pieces = [_COMPONENT]
        self._offset, self._line, self._column = 0, 1, len(_COMPONENT)
        self._shifts: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by line: from a column, how far
        self._in_markup = False
        self.comments: list[tuple[int, int]] = []  # of markup and styles, as offsets in the file
        self.error_line = 0

    def text(self) -> str:
        return "".join(self._pieces) + ("}" if self._in_markup else "")

    def column(self, line: int, column: int) -> int:
        """Where a column of the script lies in the file."""
        shifts = self._shifts.get(line, [])
        place = bisect_right(shifts, column, key=lambda shift: shift[0])
        return max(0, column + shifts[place - 1][1]) if place else column

    def add_script(self, start: int, end: int) -> None:
        self._write("};" if self._in_markup else ";")
        self._in_markup = False
        self._copy(start, self._original[start:end])
        self._offset = end

    def add_markup(self, before: str, start: int, code: str, after: str) -> None:
        """`code` takes the place of the text at `start`, and what is around it has no place in the file."""
        self._skip_to(start)
        if not self._in_markup:
            self._write(f";{{let {MARKUP};")
            self._in_markup = True
        self._write(before.replace("\n", " "))
        self._copy(start, code)
        self._write(after.replace("\n", " "))

    def parses(self, code: str) -> bool:
        return not parse(code.encode(errors="replace"), self._grammar)[1]

    def note_error(self, offset: int) -> None:
        self.error_line = self.error_line or self._original.count("\n", 0, offset) + 1

    def _skip_to(self, offset: int) -> None:
        self._write("\n" * self._original.count("\n", self._offset, offset))
        self._offset = max(self._offset, offset)

    def _copy(self, start: int, code: str) -> None:
        self._skip_to(start)
        column = start - self._original.rfind("\n", 0, start) - 1
        self._shifts[self._line].append((self._column, column - self._column))
        self._write(code)
        self._offset = start + len(code)

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._line += text.count("\n")
        self._column = len(text) - text.rfind("\n") - 1 if "\n" in text else self._column + len(text)
