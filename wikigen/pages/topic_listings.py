"""The few lines of a function that show its part in a flow."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from wikigen.model import grouped
from wikigen.model.code import Symbol, comment_lines
from wikigen.model.pages import Link, Quote, Text
from wikigen.model.walkthrough import CodeListing, ListedLine
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import say
from wikigen.storage.cache import content_key
from wikigen.topics.vocabulary import all_terms

_STEP_LINES = 26
_CORE_LINES = 64
_LEAST_CUT = 20  # A function that is only so much too long reads better whole.
_DECLARED_LINES = 45
_MOST_LINES = 80  # where the calls of the next steps alone need more
_MOST_READ = 400
_LONGEST_STATEMENT = 6
_LONGEST_COMMENT = 4
_LONGEST_LINE = 200  # characters
_CONDITION = re.compile(r"\W*(if|elif|else|for|while|case|except|catch|switch|match|unless|when)\b")
_BRANCH = re.compile(rf"{_CONDITION.pattern}|\W*(try|finally)\b")
_LATER_BRANCH = re.compile(r"[\s}]*(elif|else|except|catch|finally)\b")
_PRELUDE = re.compile(r"\s*(@|#\[|from \S+ import |import )")
_ROUTINE = re.compile(
    r"\s*((s?log|logger|logging|console|warnings)\.|assert\b|defer\b|return\b.*\berr\b|[})\]]|$)"
)
_ERROR_CHECK = re.compile(r"\s*if err != nil")
_OUTCOME = re.compile(r"\s*(return|raise|throw|yield)\b")


def listing_of(
    context: PageContext,
    symbol: Symbol,
    calls: Mapping[int, Sequence[int]],
    terms: Sequence[str],
    is_core: bool,
) -> CodeListing:
    """`calls` has, by line, the steps that the line leads to."""
    body = _FunctionBody(context, symbol)
    numbers, room = body.numbers, _CORE_LINES if is_core else _STEP_LINES
    if len(numbers) > room + _LEAST_CUT:
        asked = (sorted(calls), terms, room)
        key = content_key(vars(body), asked)
        numbers = context.cache.memoize_one("listings", list[int], key, lambda: body.chosen(*asked))
    return _listing(context, symbol, body, numbers, calls)


def declaration_of(context: PageContext, symbol: Symbol) -> CodeListing:
    """A type's fields. One that has none is an interface, and shows the signatures of its methods."""
    numbers = declared_lines(context, symbol)
    if len(numbers) > _DECLARED_LINES:
        numbers = declared_lines(context, symbol, with_comments=False)
    body = _FunctionBody(context, symbol)
    if sum(bool(re.search(r"\w", body.line(number))) for number in numbers) <= _LONGEST_COMMENT:
        heads = (line for method in _inner(context, symbol) for line in body.head(method.start, method.end))
        numbers = sorted({*numbers, *heads})
    return _listing(context, symbol, body, numbers[:_DECLARED_LINES], {})


def declared_lines(context: PageContext, symbol: Symbol, with_comments: bool = True) -> list[int]:
    """The lines of a type that are neither its documentation nor a method with a body."""
    body = _FunctionBody(context, symbol)
    methods = [one for one in _inner(context, symbol) if one.end > one.start]
    inside = {line for one in methods for line in range(one.start, one.end + 1)}
    for one in methods:
        above = one.start - 1
        while above > symbol.start and (above in body.comments or _PRELUDE.match(body.line(above))):
            inside.add(above)
            above -= 1
    left_out = inside if with_comments else inside | body.comments
    return [n for n in body.numbers if n not in left_out and body.line(n).strip()] or [symbol.start]


def _inner(context: PageContext, symbol: Symbol) -> list[Symbol]:
    symbols = context.corpus.code.by_path[symbol.path]
    return [one for one in symbols if one.parent == symbol.id and symbol.holds(one)]


def _listing(
    context: PageContext,
    symbol: Symbol,
    body: "_FunctionBody",
    numbers: list[int],
    calls: Mapping[int, Sequence[int]],
) -> CodeListing:
    # A blank line takes less room than the mark of a gap.
    blank = (n + 1 for n in numbers if n + 2 in numbers and not body.line(n + 1).strip())
    numbers = sorted({*numbers, *blank})
    numbers = [n for n in numbers if body.line(n).strip() or (n - 1 in numbers and n + 1 in numbers)]
    shown = {number: body.line(number)[:_LONGEST_LINE].rstrip() for number in numbers}
    margin = min((len(line) - len(line.lstrip()) for line in shown.values() if line), default=0)
    names = grouped(
        (one.line, one) for one in context.corpus.code.references.get(symbol.path, ()) if one.line in shown
    )
    runs: list[list[ListedLine]] = []
    for number, line in shown.items():
        parts: list[str | Link] = []
        position = margin
        for name in sorted(names.get(number, ()), key=lambda one: one.column):
            end = name.column + name.length
            if name.column >= position and end <= len(line):
                address = context.linker.node(name.target).address
                parts += [line[position : name.column], Link(line[name.column : end], address)]
                position = end
        text = Text(tuple(filter(None, [*parts, line[position:]])))
        if number - 1 not in shown or len(body.line(number - 1)) > _LONGEST_LINE:
            runs.append([])
        runs[-1].append(ListedLine(number, text, number in body.comments, tuple(calls.get(number, ()))))
    runs = [run for run in runs if any(shown[line.number] for line in run)]
    plain = "\n…\n".join("\n".join(shown[line.number][margin:] for line in run) for run in runs)
    source = context.linker.source(symbol.path, (numbers[0], numbers[-1]))
    return CodeListing(
        symbol.path,
        tuple(map(tuple, runs)),
        Quote("code", symbol.path, say(plain), say(source), "derived"),
        source,
    )


class _FunctionBody:
    """Its methods read nothing but its attributes, which are therefore the key of what it chooses."""

    def __init__(self, context: PageContext, symbol: Symbol) -> None:
        self._symbol = symbol
        self._lines = context.corpus.snapshot.files[symbol.path].text.split("\n", symbol.end)
        comments = [
            one
            for one in context.corpus.code.comments_by_path.get(symbol.path, ())
            if one.end >= symbol.start and one.start <= symbol.end
        ]
        self.comments = {line for first, last in comment_lines(comments) for line in range(first, last + 1)}
        self._calling = {edge.line for edge in context.structure.calls.get(symbol.id, ()) if edge.line}
        # The documentation is quoted above the listing.
        docs = [one for one in comments if one.is_doc and one.symbol == symbol.id]
        documented = {line for one in docs for line in range(one.start, one.end + 1)}
        own = range(symbol.start, symbol.end + 1)
        self.numbers = [number for number in own if number not in documented] or list(own)

    def line(self, number: int) -> str:
        return self._lines[number - 1]

    def head(self, first: int, last: int) -> list[int]:
        """The signature of the definition that has these lines."""
        lines = (n for n in range(first, last + 1) if not _PRELUDE.match(self.line(n)))
        return self._statement(next(lines, first), 3)

    def chosen(self, calls: Sequence[int], terms: Sequence[str], room: int) -> list[int]:
        """The lines of its calls, then those that tell most, each with its comment and its conditions."""
        head = self.head(self.numbers[0], self.numbers[-1])[0]
        kept = {*calls, *self._statement(head, 3)}
        # A call is never shown without its conditions, or it would seem to be made always.
        for extend in (self._conditions, self._in_context):
            for number in calls:
                if len(kept.union(more := extend(number))) <= _MOST_LINES:
                    kept.update(more)
        for number in self._most_telling(self._statement(head, _MOST_LINES)[-1], terms):
            if len(kept) < room and len(kept.union(more := self._in_context(number))) <= room:
                kept.update(more)
        kept.update([one for number in kept for one in self._earlier_branches(number)])
        for number in sorted(kept):
            inner = self._guarded(number)
            if inner and kept.isdisjoint(inner):  # A branch with nothing under it would seem to do nothing.
                kept.update(inner if len(inner) <= _LONGEST_COMMENT else self._opening_of(inner))
        # A gap of one line takes as much room as the line.
        kept.update([number for number in self.numbers if number - 1 in kept and number + 1 in kept])
        return [number for number in self.numbers if number in kept]

    def _earlier_branches(self, number: int) -> list[int]:
        """An `else` means nothing without its `if`, nor an `except` without its `try`."""
        found: list[int] = []
        latest = number
        for above in range(number - 1, self._symbol.start, -1):
            if not _LATER_BRANCH.match(self.line(latest)):
                break
            if self._indent(above) == self._indent(number) and _BRANCH.match(self.line(above)):
                latest = above
                found += self._statement(above)
        return found

    def _guarded(self, number: int) -> list[int]:
        """The lines of code under a branch. Another line has none."""
        if number in self.comments or not _BRANCH.match(self.line(number)):
            return []
        following = range(self._statement(number, _MOST_LINES)[-1] + 1, self._symbol.end + 1)
        filled = (one for one in following if self.line(one).strip() and one not in self.comments)
        return list(takewhile(lambda one: self._indent(one) > self._indent(number), filled))

    def _opening_of(self, inner: list[int]) -> list[int]:
        """Down to the first statement that is no branch itself."""
        plain = next((one for one in inner if not _BRANCH.match(self.line(one))), inner[-1])
        return [*(one for one in inner if one < plain), *self._statement(plain)]

    def _most_telling(self, after: int, terms: Sequence[str]) -> list[int]:
        """The first lines of its statements, by what they name and do. Of equals, the earliest."""
        merits: dict[int, float] = {}
        for number in self.numbers[:_MOST_READ]:
            if number <= after or number in self.comments:
                continue
            line, after = self.line(number)[:_LONGEST_LINE], self._statement(number, _MOST_LINES)[-1]
            if not _ROUTINE.match(line) and not _ERROR_CHECK.match(line):
                merits[number] = (
                    3 * (bool(terms) and all_terms(line).issuperset(terms))
                    + 1.5 * (number in self._calling)
                    + 3 * (after - number >= _LONGEST_STATEMENT and "(" in line)  # a call with many arguments
                    + (number - 1 in self.comments)
                    + ("await " in line)  # Where a callback does the work, the graph has no call.
                    + bool(_CONDITION.match(line))  # a rule of the domain
                    + (number == self.numbers[-1] or 0.5) * bool(_OUTCOME.match(line))
                    - 0.1 * self._indent(number) ** 0.5
                )
        return sorted(merits, key=lambda number: (-merits[number], number))

    def _in_context(self, number: int) -> list[int]:
        """With its conditions and the comments on them; and, if it is a condition, with what it guards."""
        own = self._statement(number)
        found = [*self._conditions(number), *own]
        if _CONDITION.match(self.line(number)) and not self.line(number).rstrip().endswith("err != nil {"):
            following = range(own[-1] + 1, self._symbol.end + 1)
            inner = list(takewhile(lambda one: self._indent(one) > self._indent(number), following))
            found += inner if len(inner) <= _LONGEST_COMMENT else []
        return [*found, *(comment for one in found for comment in self._comment_above(one))]

    def _statement(self, number: int, most: int = _LONGEST_STATEMENT) -> list[int]:
        """The line and those that close its brackets, or the line alone if they are too many."""
        depth = 0
        for last in range(number, min(self._symbol.end, number + most - 1) + 1):
            line = self.line(last)
            depth += line.count("(") + line.count("[") - line.count(")") - line.count("]")
            if depth <= 0:
                return list(range(number, last + 1))
        return [number]

    def _comment_above(self, number: int) -> list[int]:
        first = number
        while first - 1 in self.comments and first - 1 > self._symbol.start:
            first -= 1
        return list(range(first, number)) if number - first <= _LONGEST_COMMENT else []

    def _conditions(self, number: int) -> list[int]:
        """The branches and loops that the line stands in, by its indentation."""
        found, indent = [], self._indent(number)
        for above in range(number - 1, self._symbol.start, -1):
            line = self.line(above)
            is_closing = line.lstrip().startswith((")", "]"))
            if (
                line.strip()
                and above not in self.comments
                and not is_closing
                and self._indent(above) < indent
            ):
                indent = self._indent(above)
                found += self._statement(above) if _CONDITION.match(line) else []
        return found

    def _indent(self, number: int) -> int:
        return len(self.line(number)) - len(self.line(number).lstrip())
