"""The facts of every code file: from the cache, or from worker processes where a parser can do no harm."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from wikigen.code.facts import ABSENT, FILE_SCOPE, MAX_DEPTH, MAX_ELEMENTS, MAX_SYNTAX_DEPTH, FileFacts, Scope
from wikigen.code.languages import Dialect, dialect_of
from wikigen.code.link.program import Unit
from wikigen.model import Staged
from wikigen.model.files import Snapshot, SourceFile
from wikigen.resources import code_version
from wikigen.storage.cache import Cache, content_key
from wikigen.workers import map_in_workers

SECONDS_A_FILE = 60
_NAMED_FIXTURES = 25


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that keeps millions of objects, which the collector would walk again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def parse(snapshot: Snapshot, cache: Cache) -> Staged[list[Unit]]:
    files = [(file, found) for file in snapshot.files.values() if (found := dialect_of(file.path, file.text))]
    version = code_version("code/extract", "code/queries", "code/facts.py", "code/languages.py")
    # Held encoded: the linker adds to a file's facts, and two files may have one blob.
    shelf = cache.shelf("code", version, bytes)
    # By text, which is the blob after redaction.
    keys = {file.path: content_key(dialect.grammar, file.text) for file, dialect in files}
    known = shelf.get_many(keys.values())
    unread = {
        keys[file.path]: (dialect, file.text) for file, dialect in files if keys[file.path] not in known
    }
    results = dict(
        zip(unread, map_in_workers(_encoded_facts, [*unread.values()], SECONDS_A_FILE), strict=True)
    )
    fresh = {key: result for key, result in results.items() if isinstance(result, bytes)}
    shelf.put_many(fresh)
    known |= fresh

    decoder, units, warnings = msgspec.msgpack.Decoder(FileFacts), [], []
    for file, dialect in files:
        key = keys[file.path]
        if key not in known:
            warnings.append(
                f"{file.path} could not be parsed ({results[key]!s}), so its symbols are missing."
            )
        facts = (
            decoder.decode(known[key])
            if key in known
            else FileFacts(scopes=[Scope("file", ABSENT), Scope("namespace", FILE_SCOPE)])
        )
        units.append(Unit(file, dialect.language, facts))
        warnings += _past_limits(file, facts)
    return units, warnings + _syntax_errors(units)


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


def _past_limits(file: SourceFile, facts: FileFacts) -> list[str]:
    found = []
    if facts.too_deep:
        limits = f"{MAX_DEPTH} definitions or {MAX_SYNTAX_DEPTH:,} levels"
        found.append(f"{file.path} nests more than {limits} deep; what lies deeper is left out of the graph.")
    if facts.too_long:
        found.append(
            f"{file.path} has a table of more than {MAX_ELEMENTS:,} elements; the graph omits the rest."
        )
    return found
