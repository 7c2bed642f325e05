"""The SQL in `.sql` files and in strings: the steps of the schema, and the queries of the code."""

import re
from collections.abc import Iterator

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.schema import Step, fills_database
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity
from wikigen.model.application import Location
from wikigen.model.files import Snapshot
from wikigen.model.ids import part_id
from wikigen.storage.cache import Cache, content_key

# Comments and strings are passed over, so that neither starts or ends a statement.
_SKIPPED = r"--[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*+'"
_DEFINING = r"(?:CREATE\s+(?:(?:VIRTUAL|UNLOGGED)\s+)?|ALTER\s+|DROP\s+|RENAME\s+)TABLE\s"
_STATEMENT = re.compile(
    rf"{_SKIPPED}|\b({_DEFINING}(?:{_SKIPPED}|(?!\nGO\b|\n{_DEFINING})[^;])*+)", re.I | re.S
)
_HAS_DEFINITION = re.compile(rf"(?:^|[;\n]|BEGIN)\s*{_DEFINING}", re.IGNORECASE)
_DOWN_FILE = re.compile(r"(^|[/._-])(down|rollback|revert|undo)[/.]|(^|/)U\d[^/]*__", re.IGNORECASE)
_DOWN_SECTION = re.compile(r"^--\s*(\+goose |\+migrate |migrate:|//\s*@|# --- !)(down|undo)", re.I | re.M)
_DOWN_FUNCTION = re.compile(r"(down(grade)?|rollback|revert|backwards?)($|[_A-Z\d])|.*(_down|Down)$|Down")
# Prose has these words too, but seldom in capitals or in this order at its start.
_QUERY = re.compile(
    r"\b(?:FROM|JOIN|INTO|UPDATE|TRUNCATE)\s+\S"
    r"|(?i:(?:^|[(;\n\0])\s*(?:select\s.*\sfrom\s|insert\s+(?:\w+\s+){0,2}into\s|delete\s+from\s|update\s+\S+\s+(?:\w+\s+){0,2}set\s"
    r"|(?:left|inner)\s+(?:outer\s+)?join\s))",
    re.DOTALL,
)
_QUERY_WORDS = re.compile(r"from|into|update|join|truncate", re.IGNORECASE)
_MAX_STATEMENT = 100_000


def read_definitions(codebases: list[Codebase], snapshot: Snapshot, cache: Cache, found: Findings) -> None:
    statements: list[tuple[str, Location]] = []
    for path, file in snapshot.files.items():
        if path.endswith(".sql") and file.role in ("product", "support") and not _DOWN_FILE.search(path):
            statements += _statements(_DOWN_SECTION.split(file.text)[0], path, 1)
    for code in codebases:
        for string in _strings(code, "table", _HAS_DEFINITION):
            if not undoes(string.scope) and not _is_undoing_argument(code, string):
                statements += _statements(string.text, string.unit.path, string.expr.line)

    def parsed(texts: list[str]) -> Iterator[tuple[str, list[Step] | None]]:
        from wikigen.code.application.sql import steps_of

        return ((text, steps_of(text)) for text in texts)

    keys = {text: content_key(text) for text, _ in statements}
    steps = cache.memoize("schema", list[Step] | None, keys, parsed) if keys else {}  # type: ignore[arg-type]
    for text, location in statements:
        for step in steps[text] or ():
            found.schema.step(step, location)
        if steps[text] is None and text[:5].upper() != "ALTER":
            found.unresolved.append(("Table", location))


def read_queries(code: Codebase, cache: Cache, found: Findings) -> None:
    def parsed(texts: list[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        from wikigen.code.application.sql import accesses_of

        return ((text, accesses_of(text)) for text in texts)

    strings = [each for each in _strings(code, "", _QUERY) if not fills_database(each.unit.path)]
    texts = [(each, each.text) for each in strings]
    accesses = cache.memoize("queries", list[tuple[str, str]], {t: content_key(t) for _, t in texts}, parsed)
    for string, text in texts:
        for kind, name in accesses[text]:
            if table := found.schema.find(name):
                for scope, line in _users(code, string, _line_of(string, name)):
                    found.access(scope, kind, part_id("Table", table), line)
            elif name == HOLE and kind == "WRITES":
                found.unresolved.append(("Table", string.location))


def undoes(scope: Entity | None) -> bool:
    """Whether the code takes a migration back."""
    while scope:
        if scope.kind == "function" and _DOWN_FUNCTION.match(scope.name):
            return True
        scope = scope.parent
    return False


def _is_undoing_argument(code: Codebase, string: Term) -> bool:
    """Django's `RunSQL` takes the way back as its second argument."""
    calls = [each for each in code.calls("RunSQL") if each.unit is string.unit]
    return any(string in call.argument(1, "reverse_sql").items for call in calls)


def _statements(text: str, path: str, line: int) -> Iterator[tuple[str, Location]]:
    reached = 0
    for found in _STATEMENT.finditer(text) if _HAS_DEFINITION.search(text) else ():
        if found[1]:
            line, reached = line + text.count("\n", reached, found.start()), found.start()
            statement = found[1].rstrip()
            yield statement[:_MAX_STATEMENT], Location(path, line, line + statement.count("\n"))


def _strings(code: Codebase, word: str, pattern: re.Pattern[str]) -> Iterator[Term]:
    """The strings that look like SQL, each as the whole sum or format that it is a piece of."""
    for unit in code.units:
        expressions = unit.expressions
        pieces = [
            index
            for index, expr in enumerate(expressions)
            if len(expr.spelling) > 5 and " " in expr.spelling
            if (word in expr.spelling.lower() if word else _QUERY_WORDS.search(expr.spelling))
        ]
        if not pieces:
            continue
        around = {
            part: index
            for index, expr in enumerate(expressions)
            if expr.op == "literal"
            for part in expr.parts
        }
        for call in code.calls("Sprintf", "sprintf", "format", "Format") if not word else ():
            if call.unit is unit:
                around.setdefault(
                    (call.receiver if call.receiver.op == "literal" else call.argument(0)).index, call.index
                )
        wholes = []
        for index in pieces:
            while index in around:
                index = around[index]
            wholes.append(code.term(unit, index))
        yield from (whole for whole in dict.fromkeys(wholes) if pattern.search(whole.text))


def _users(code: Codebase, string: Term, line: int) -> list[tuple[Entity, int]]:
    """A query that is kept in a constant is run by the functions that name the constant."""
    scope = string.scope
    if scope.holder.kind != "function":
        names = [name for name, each in scope.scope.bindings.items() if each[-1].value == string.index]
        naming = [
            each for each in code.mentions(*names) if any(pair[0] is scope for pair in each.declarations)
        ]
        if users := [(each.scope, each.expr.line) for each in naming if each.expr.want != "import"]:
            return users
    return [(scope, line)]


def _line_of(string: Term, table: str) -> int:
    """The line on which the query names the table."""
    named = re.search(rf"(?i)\b(?:from|join|into|update)\W+(?:\w+\W+)?{re.escape(table)}\b", string.source)
    return string.expr.line + (
        string.source.count("\n", 0, named.end()) if named and string.op == "literal" else 0
    )
