"""The facts of every code file: from the cache, or from worker processes where a parser can do no harm."""

from dataclasses import dataclass
from functools import partial

import msgspec

from wikigen.code.facts import ABSENT, FILE_SCOPE, MAX_DEPTH, MAX_ELEMENTS, MAX_SYNTAX_DEPTH, FileFacts, Scope
from wikigen.code.languages import Dialect, Language, dialect_of
from wikigen.code.link.program import Unit
from wikigen.model import LIMIT_MET, Staged
from wikigen.model.files import Snapshot, SourceFile
from wikigen.runtime import collector_paused
from wikigen.storage.cache import Cache, content_key
from wikigen.text.notebooks import is_notebook, python_of
from wikigen.workers import in_workers

SECONDS_A_FILE = 60
_NAMED_FIXTURES = 25


@dataclass(frozen=True, slots=True)
class EncodedFile:
    language: Language
    facts: bytes
    has_failed: bool


def parse(snapshot: Snapshot, cache: Cache) -> Staged[dict[str, EncodedFile]]:
    files = snapshot.files
    dialects = {path: found for path, file in files.items() if (found := dialect_of(path, file.text))}
    jobs = {path: (dialect, _code_of(files[path])) for path, dialect in dialects.items()}
    keys = {
        path: content_key(dialect.grammar, dialect.markup, dialect.component, text)
        for path, (dialect, text) in jobs.items()
    }
    failures: dict[str, Exception] = {}
    # The facts are held encoded, because the linker adds to them and two files may have one text.
    encoded = cache.memoize(
        "code", bytes, keys, partial(in_workers, _encoded_facts, jobs, SECONDS_A_FILE, failures)
    )
    causes = {keys[path]: error for path, error in failures.items()}
    empty = msgspec.msgpack.encode(FileFacts(scopes=[Scope("file", ABSENT), Scope("namespace", FILE_SCOPE)]))
    parsed = {
        path: EncodedFile(dialect.language, encoded.get(path, empty), path not in encoded)
        for path, dialect in dialects.items()
    }
    return parsed, [
        f"{path} could not be parsed ({causes[keys[path]]}), so its symbols are missing."
        for path in dialects
        if path not in encoded
    ]


def syntax_warnings(units: list[Unit]) -> list[str]:
    return [each for unit in units for each in _past_limits(unit.path, unit.facts)] + _syntax_errors(units)


def _code_of(file: SourceFile) -> str:
    return python_of(file.text) if is_notebook(file.path) else file.text


def _syntax_errors(units: list[Unit]) -> list[str]:
    broken = [unit for unit in units if unit.facts.error_line]
    # A parser's fixtures are broken on purpose, by the hundred, and would bury every other warning.
    fixtures = [unit.path for unit in broken if unit.role == "test"]
    are_many = len(fixtures) > _NAMED_FIXTURES
    kept = "the symbols that did parse are kept"
    found = [
        f"{unit.path} does not parse at line {unit.facts.error_line}; {kept}."
        for unit in broken
        if not (are_many and unit.role == "test")
    ]
    if are_many:
        found.append(
            f"{len(fixtures)} files among the tests do not parse, such as {', '.join(fixtures[:3])}; {kept}."
        )
    return found


def _encoded_facts(job: tuple[Dialect, str]) -> bytes:
    """Runs in a worker, and only there is Tree-sitter loaded."""
    from wikigen.code.extract.file_facts import read_facts

    with collector_paused():
        return msgspec.msgpack.encode(read_facts(*job))


def _past_limits(path: str, facts: FileFacts) -> list[str]:
    found = []
    if facts.too_deep:
        limits = f"{MAX_DEPTH} definitions or {MAX_SYNTAX_DEPTH:,} levels"
        found.append(f"{path} nests more than {limits} deep; what lies deeper is left out of the graph.")
    if facts.too_long:
        found.append(f"{path} has a table of more than {MAX_ELEMENTS:,} elements; the graph omits the rest.")
    return [LIMIT_MET + warning for warning in found]
