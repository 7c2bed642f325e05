"""The code graph of a snapshot."""

import re

from wikigen.code.application.descriptions import documented_settings
from wikigen.code.application.sql_cache import SqlCache
from wikigen.code.link_files import link_here, link_in_worker
from wikigen.code.linked_code import LinkerInput, unpacked
from wikigen.code.parse import parse
from wikigen.errors import WikigenError
from wikigen.model import Staged
from wikigen.model.code import CodeGraph
from wikigen.model.files import Snapshot
from wikigen.storage.cache import Cache, content_key
from wikigen.workers import Worker, WorkerLost

# Fewer bytes of facts are linked in little more time than a process takes to start.
LEAST_FOR_WORKER = 4_000_000
_PROSE = re.compile(r"\.(mdx?|markdown|rst|adoc|txt)$")


def read_code(snapshot: Snapshot, cache: Cache) -> Staged[CodeGraph]:
    parsed, warnings = parse(snapshot, cache)
    # The linker is not shown prose or the commit, so its result cannot depend on them.
    files = {
        path: file
        for path, file in snapshot.files.items()
        if path in parsed or file.role != "doc" or not _PROSE.search(path)
    }
    given = LinkerInput(Snapshot("", "", files), parsed, documented_settings(snapshot))
    key = content_key(
        list(map(content_key, files.values())),
        [path for path, file in parsed.items() if file.has_failed],
        given.documented,
    )
    code, unlinked, statements = unpacked(cache.memoize_one("links", bytes, key, lambda: _link(given, cache)))
    SqlCache(cache).keep(statements)
    return code, warnings + unlinked


def _link(given: LinkerInput, cache: Cache) -> bytes:
    """A worker leaves this interpreter to the history, and gives all of its memory back."""
    if sum(len(file.facts) for file in given.parsed.values()) < LEAST_FOR_WORKER:
        return link_here(given, cache)
    with Worker() as worker:
        try:
            linked, repairs = worker.call(link_in_worker, given, cache.folder, is_tracked=True)
        except WorkerLost:
            raise WikigenError(
                "The process that links the code was ended, most likely for lack of memory; "
                "`exclude` or --path narrows the wiki."
            ) from None
    cache.warnings += repairs
    return linked
