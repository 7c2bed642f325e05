"""The map of an application: each framework's rules, run on the linked code."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from wikigen.code.application import environment, services
from wikigen.code.application.assembly import assembled
from wikigen.code.application.codebase import Codebase
from wikigen.code.application.descriptions import Descriptions
from wikigen.code.application.findings import Findings
from wikigen.code.application.raw_sql import read_definitions, read_queries
from wikigen.code.application.requests import Requests
from wikigen.code.application.setting_files import read_setting_files
from wikigen.code.application.sql_cache import SqlCache
from wikigen.code.application.templates import read_templates
from wikigen.code.frameworks import ORMS, READERS
from wikigen.code.link.evaluator import Evaluator
from wikigen.model import Staged
from wikigen.model.application import Application
from wikigen.model.files import Snapshot


def map_application(
    evaluators: list[Evaluator], snapshot: Snapshot, documented: Mapping[str, str], sql: SqlCache
) -> Staged[Application]:
    found = Findings()
    codebases = [code for evaluator in evaluators if (code := Codebase(evaluator)).units]
    orms = [rules(code, found) for code in codebases for rules in ORMS.get(code.family, ())]
    for code in codebases:
        for read in (*READERS.get(code.family, ()), environment.read, services.read):
            with _contained(read, found):
                read(code, found)
    for orm in orms:
        with _contained(type(orm), found):
            orm.declare()
    read_setting_files(snapshot, found)
    services.read_service_files(snapshot, found)
    services.read_addresses(found)
    with _contained(read_definitions, found):
        read_definitions(codebases, snapshot, sql, found)

    # The tables and routes are now known, so what uses them can be found.
    for orm in orms:
        with _contained(type(orm), found):
            orm.read_accesses()
    requests = Requests(found)
    for code in codebases:
        with _contained(Requests, found):
            requests.read(code)
            requests.read_addresses(code)
        with _contained(read_queries, found):
            read_queries(code, sql, found)
    with _contained(read_templates, found):
        read_templates(codebases, snapshot, found)
    units = [unit for code in codebases for unit in code.units]
    return assembled(found, Descriptions(documented, units)), found.warnings


@contextmanager
def _contained(rules: Callable[..., object], found: Findings) -> Iterator[None]:
    """A syntax error can leave a tree in any shape, and must not end the build."""
    try:
        yield
    except (OSError, MemoryError, sqlite3.Error):
        raise  # The machine is at fault, and a graph with this gap would be cached.
    except Exception as error:
        name = rules.__module__.rpartition(".")[2].replace("_", " ")
        found.warnings.append(
            f"The rules for {name} stopped early ({error!r}), so the map of the application has gaps."
        )
