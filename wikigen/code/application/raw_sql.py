"""The SQL in `.sql` files and in strings: the steps of the schema, and the queries of the code."""

import re
from collections.abc import Iterator

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.schema import fills_database
from wikigen.code.application.sql_cache import SqlCache
from wikigen.code.application.sql_scripts import HAS_DEFINITION, forward_scripts, statements_in
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity
from wikigen.model import grouped
from wikigen.model.application import Location
from wikigen.model.files import Snapshot
from wikigen.model.ids import part_id

_DOWN_FUNCTION = re.compile(
    r"_*(down(grade)?|undo|rollback|revert|reverse|backwards?|drop_?[aA]ll)($|[_A-Z\d])"
    r"|(?!add|create).*(_down|Down|_undo|Undo)$|Down"
)
# What these are given is read by people, and not by a database.
_REPORTING = re.compile(
    r"([A-Z]\w*)?(Error|Exception|Warning)|raise|panic|abort|fail|puts|log|(?i:(error|warn|warning|info|debug"
    r"|fatal|print|println|wrap|exception|critical)f?)"
)
# The other alterations change owners, policies, indexes and defaults, none of which is shown.
_CHANGES_COLUMNS = re.compile(
    r"(?i)\b(ADD|DROP|RENAME|CHANGE|MODIFY)\s+(?!CONSTRAINT|INDEX|KEY|UNIQUE|CHECK|DEFAULT|NOT\s|GENERATED"
    r"|IDENTITY|PRIMARY|FOREIGN|FULLTEXT|PARTITION|PROJECTION|TTL|SETTING)"
)
# Prose has these words too, but seldom in capitals or in this order at its start.
_QUERY = re.compile(
    r"\b(?:FROM|JOIN|INTO|UPDATE|TRUNCATE)\s+\S"
    r"|(?i:(?:^|[(;\n\0])\s*(?:select\s.*\sfrom\s|insert\s+(?:\w+\s+){0,2}into\s|delete\s+from\s|update\s+\S+\s+(?:\w+\s+){0,2}set\s"
    r"|(?:left|inner)\s+(?:outer\s+)?join\s))",
    re.DOTALL,
)
_QUERY_WORDS = re.compile(r"from|into|update|join|truncate", re.IGNORECASE)


def read_definitions(codebases: list[Codebase], snapshot: Snapshot, sql: SqlCache, found: Findings) -> None:
    statements: list[tuple[str, Location, object]] = []  # each with the file or function that runs it
    for path, text in forward_scripts(snapshot):
        statements += [(*each, path) for each in statements_in(text, path, 1)]
    for code in codebases:
        for string in _strings(code, "table", HAS_DEFINITION):
            if not undoes(string.scope) and not _is_undoing_argument(code, string):
                inside = statements_in(string.text, string.unit.path, string.expr.line)
                statements += [(*each, string.scope.holder) for each in inside]

    steps = sql.steps(text for text, _, _ in statements)
    for text, location, script in statements:
        for step in steps[text] or ():
            found.schema.step(step, location, script)
        if steps[text] is None and (text[:5].upper() != "ALTER" or _CHANGES_COLUMNS.search(text)):
            found.unresolved.append(("Table", location))


def read_queries(code: Codebase, sql: SqlCache, found: Findings) -> None:
    strings = [each for each in _strings(code, "", _QUERY) if not fills_database(each.unit.path)]
    texts = [(each, each.text) for each in strings]
    accesses = sql.accesses(text for _, text in texts)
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


def _strings(code: Codebase, word: str, pattern: re.Pattern[str]) -> Iterator[Term]:
    """The strings that look like SQL, each as the whole sum or format that it is a piece of."""
    calls = code.calls("Sprintf", "sprintf", "format", "Format") if not word else []
    formatting = grouped((call.unit, call) for call in calls)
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
        for call in formatting.get(unit, ()):
            around.setdefault(
                (call.receiver if call.receiver.op == "literal" else call.argument(0)).index, call.index
            )
        wholes = []
        for index in pieces:
            while index in around:
                index = around[index]
            wholes.append(code.term(unit, index))
        fitting = [whole for whole in dict.fromkeys(wholes) if pattern.search(whole.text)]
        messages = {
            argument.index
            for call in (code.terms(unit, "call", "new") if fitting else ())
            if _REPORTING.fullmatch(call.name) or call.receiver.name == "errors" or _makes_error(call)
            for argument in call.arguments
        }
        yield from (whole for whole in fitting if whole.index not in messages)


def _makes_error(call: Term) -> bool:
    return call.name == "new" and call.receiver.name.endswith(("Error", "Exception"))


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
    bare = re.escape(table.rpartition(".")[2])
    named = re.search(rf"(?i)\b(?:from|join|into|update)\W+(?:\w+\W+)?{bare}\b", string.source)
    return string.expr.line + (
        string.source.count("\n", 0, named.end()) if named and string.op == "literal" else 0
    )
