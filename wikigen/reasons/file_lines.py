"""Today's lines of one file, as the terms and names that a passage may share with them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from wikigen.model.code import Symbol
from wikigen.model.files import SourceFile
from wikigen.text.tokens import code_terms, code_terms_of_word, words

LineRange = tuple[int, int]

_NO_CODE = re.compile(r"""[\s()\[\]{},;"']*$|\s*(import|from \S+ import|(pub )?use) """).match
_IMPORT_BLOCK = re.compile(
    r"^(?:import|from \S+ import|(?:pub )?use)\b.{0,200}[({]\n(?:[ \t].*\n|\n){1,200}", re.MULTILINE
)
_TEXT_REACH = 4000
_AROUND = 4  # lines
# A term that is on this share of a file's lines, and at least this often, tells no line from another.
_EVERYDAY_SHARE, _EVERYDAY_COUNT = 0.04, 10


class FileLines:
    def __init__(self, file: SourceFile, symbols: Sequence[Symbol], comments: Iterable[LineRange]) -> None:
        self.file, self.lines, self._comments = file, file.text.split("\n"), comments
        self._symbols = [symbol for symbol in symbols if symbol.is_definition]
        self._is_prose = file.role == "doc" and not symbols  # It explains itself.
        self.path_terms = code_terms(" ".join(file.path.rpartition(".")[0].split("/")[-2:]))

    def code(self, start: int, end: int) -> list[int]:
        """The numbers of the lines that are no prose, comment, import, blank or lone bracket."""
        if self._is_prose:
            return []
        numbered = enumerate(self.lines[start - 1 : end], start)
        return [number for number, line in numbered if number not in self._asides and not _NO_CODE(line)]

    def statements(self, start: int, end: int) -> list[list[int]]:
        """The lines of code, cut before each that is indented no deeper than all those before it."""
        found: list[list[int]] = []
        least = math.inf
        for number in self.code(start, end):
            line = self.lines[number - 1]
            if (depth := len(line) - len(line.lstrip())) <= least:
                least = depth
                found.append([])
            found[-1].append(number)
        return found

    def terms(self, numbers: Iterable[int]) -> frozenset[str]:
        """Without those that are all over the file."""
        return code_terms(self.text_of(numbers)) - self._everyday

    def text_of(self, numbers: Iterable[int]) -> str:
        return "\n".join(self.lines[number - 1] for number in numbers)[:_TEXT_REACH]

    def symbol_at(self, line: int) -> Symbol | None:
        return self._holders.get(line)

    @cached_property
    def _holders(self) -> dict[int, Symbol]:
        outer_first = sorted(self._symbols, key=lambda one: one.start - one.end)
        return {line: one for one in outer_first for line in range(one.start, one.end + 1)}

    @cached_property
    def _asides(self) -> set[int]:
        asides = {line for start, end in self._comments for line in range(start, end + 1)}
        for block in _IMPORT_BLOCK.finditer(self.file.text):
            first = self.file.text.count("\n", 0, block.start()) + 1
            asides.update(range(first, first + block[0].count("\n")))
        return asides

    @cached_property
    def _everyday(self) -> frozenset[str]:
        least = max(_EVERYDAY_COUNT, _EVERYDAY_SHARE * len(self.lines))
        counts: Counter[str] = Counter()
        for word, times in Counter(words(self.file.text)).items():
            for term in code_terms_of_word(word):
                counts[term] += times
        return frozenset(term for term, count in counts.items() if count >= least)


class Lines:
    """Some lines of code."""

    def __init__(self, file: FileLines, numbers: Sequence[int]) -> None:
        self._file, self._numbers, symbol = file, numbers, file.symbol_at(numbers[0])
        self.count, self.terms = len(numbers), file.terms(numbers)
        self.symbol = symbol.name if symbol else ""  # the class or function that holds them
        self.symbol_terms = code_terms(symbol.qualified_name) if symbol else frozenset()
        self.defines = bool(symbol and numbers[0] <= symbol.start + 1)

    @cached_property
    def words(self) -> frozenset[str]:
        """As they are written."""
        return frozenset(words(self._file.text_of(self._numbers)))

    @cached_property
    def around(self) -> frozenset[str]:
        """The terms of the lines before and after."""
        first, last, count = self._numbers[0], self._numbers[-1], len(self._file.lines)
        before, after = range(max(1, first - _AROUND), first), range(last + 1, min(last + _AROUND, count) + 1)
        return self._file.terms([*before, *after])
