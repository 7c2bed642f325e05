"""From a script of SQL to its statements that define tables, without those that undo a migration."""

import re
from collections.abc import Iterator
from posixpath import dirname

from wikigen.model import grouped
from wikigen.model.application import Location
from wikigen.model.files import Snapshot

_DEFINING = r"(?:CREATE\s+(?:(?:VIRTUAL|UNLOGGED)\s+)?|ALTER\s+|DROP\s+|RENAME\s+)TABLE\s"
HAS_DEFINITION = re.compile(rf"(?:^|[;\n]|BEGIN|\*/)\s*{_DEFINING}", re.IGNORECASE)
# `#>` is an operator of PostgreSQL, and `#name` a temporary table of SQL Server.
_HASH_COMMENT = r"(?:(?<![^\n])#|(?<!\S)#(?![>\w-]))[^\n]*"
_ESCAPING = r"'(?:[^'\\]|\\.)*+'"
# Outside MySQL a backslash is a character like any other, so `'\'` is a whole string.
_STANDARD = rf"\bE{_ESCAPING}|'(?:\\'(?=[a-z])|[^'])*+'"
_OF_MYSQL = re.compile(r"`\w+`\s*\(|\bENGINE\s*=|\bAUTO_INCREMENT\b", re.IGNORECASE)
_MAX_STATEMENT = 100_000

_DOWN = "(?:down|rollback|revert|undo)"
_DOWN_FILE = re.compile(rf"(^|[/.]){_DOWN}[/.]|[_-]{_DOWN}/|(^|/)U\d[^/]*__", re.IGNORECASE)
_DOWN_WORD = re.compile(rf"(?<![a-z]){_DOWN}(?![a-z])", re.IGNORECASE)
_DOWN_SECTION = re.compile(r"^--\s*(\+goose |\+migrate |migrate:|//\s*@|# --- !)(down|undo)", re.I | re.M)
_VERSION = re.compile(r"[Vv]?\d[\d._-]*")


def _patterns(string: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Comments and strings are passed over, so that neither starts or ends a statement."""
    kept = rf"""--[^\n]*|/\*.*?\*/|{string}|"[^"\n]*"|`[^`\n]*`"""
    skipped = f"{kept}|{_HASH_COMMENT}"
    statement = rf"{skipped}|\b({_DEFINING}(?:{skipped}|(?!\nGO\b|\n{_DEFINING})[^;])*+)"
    return re.compile(statement, re.I | re.S), re.compile(f"({kept})|{_HASH_COMMENT}", re.I | re.S)


_MYSQL, _OTHERS = _patterns(_ESCAPING), _patterns(_STANDARD)


def statements_in(text: str, path: str, line: int) -> Iterator[tuple[str, Location]]:
    statements, comments = _MYSQL if _OF_MYSQL.search(text) else _OTHERS
    reached = 0
    for found in statements.finditer(text) if HAS_DEFINITION.search(text) else ():
        if found[1]:
            line, reached = line + text.count("\n", reached, found.start()), found.start()
            statement = found[1].rstrip()
            plain = comments.sub(r"\1", statement[:_MAX_STATEMENT])
            yield plain, Location(path, line, line + statement.count("\n"))


def forward_scripts(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """The path and text of each `.sql` file that leads towards today's schema."""
    texts = {
        path: file.text
        for path, file in snapshot.files.items()
        if path.lower().endswith(".sql") and file.role in ("product", "support")
        if not _DOWN_FILE.search(path)
    }
    versions = grouped((_version(path), path) for path in texts)
    for path, text in texts.items():
        # The word alone proves nothing: `002_add_undo.sql` may well make a table for undoing.
        has_twin = not all(map(_says_down, versions[_version(path)]))
        if not (_says_down(path) and (has_twin or not re.search(r"(?i)\b(create\s+table|add)\b", text))):
            yield path, _DOWN_SECTION.split(text)[0]


def _says_down(path: str) -> bool:
    return bool(_DOWN_WORD.search(path.rpartition("/")[2]))


def _version(path: str) -> tuple[str, str]:
    """What a migration and its way back have in common."""
    name = path.rpartition("/")[2]
    number = _VERSION.match(name)
    return dirname(path), number[0].strip("._-") if number else re.sub(rf"(?i)[_-](up|{_DOWN})\b", "", name)
