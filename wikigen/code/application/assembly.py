"""From what the rules found, to the application: each part once, and its edges."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import splitext

from wikigen.code.application.descriptions import Descriptions
from wikigen.code.application.findings import Findings, FoundJob, FoundRoute, FoundSetting
from wikigen.code.application.schema import is_migration
from wikigen.model import distinct, grouped
from wikigen.model.application import Application, BackgroundJob, Route, Service, Setting
from wikigen.model.graph import Edge
from wikigen.text.redaction import REDACTED, redact
from wikigen.text.secrets.names import Secrecy, secrecy_of_setting

_CREDENTIALS = re.compile(r"://[^/\s]*:[^/\s]*@")
_SETTINGS_FILE = re.compile(r"(^|/)(settings|config|conf|env|options)", re.IGNORECASE)


def assembled(found: Findings, descriptions: Descriptions) -> Application:
    routes = [_route(each) for each in grouped((each.name, each) for each in found.routes).values()]
    settings = [
        _setting(each, descriptions)
        for each in grouped((each.name, each) for each in found.settings).values()
    ]
    jobs = [job for same in grouped((each.name, each) for each in found.jobs).values() for job in _jobs(same)]
    services = {name: Service(name, place, kind) for name, kind, place in reversed(found.services)}
    unresolved = grouped(sorted(set(found.unresolved)))
    application = Application(
        tuple(sorted(routes, key=lambda route: (route.pattern, route.method))),
        found.schema.tables(),
        tuple(sorted(settings, key=lambda setting: setting.name)),
        tuple(sorted(jobs, key=lambda job: job.name)),
        tuple(service for _, service in sorted(services.items())),
        unresolved={label: tuple(places) for label, places in unresolved.items()},
    )
    edges = sorted(
        _edges(application, found), key=lambda edge: (edge.source, edge.type, edge.target, edge.line or 0)
    )
    first = {(edge.source, edge.type, edge.target): edge for edge in reversed(edges)}
    return replace(application, edges=tuple(reversed(first.values())))


def _route(same: list[FoundRoute]) -> Route:
    first = next((each for each in same if each.handler), same[0])
    handlers = distinct(each.handler.node for each in same if each.handler)
    # Two applications may serve one path, and a guard of one must not seem to protect the other.
    shared = (guard for guard in first.guards if all(guard in each.guards for each in same))
    # A guard is shown as it is written, and joined strings may spell what no line of the file does.
    return Route(first.name, first.location, first.framework, handlers, tuple(map(redact, shared)))


def _jobs(named: list[FoundJob]) -> Iterator[BackgroundJob]:
    """Jobs of one name are told apart by their modules or lines. A command keeps the name that is typed."""
    works = list(grouped((each.handler or each.location, each) for each in named).values())
    paths = [same[0].location.path for same in works]
    kinds = [same[0].kind for same in works]
    for same in works:
        # A schedule for a task says more than the task.
        job = max(reversed(same), key=lambda each: (bool(each.schedule), each.kind == "scheduled"))
        place, name = same[0].location, job.name
        if len(works) > 1 and len(set(kinds)) == len(kinds) and "command" in kinds:
            name = name if same[0].kind == "command" else f"{name} ({job.kind})"
        elif len(works) > 1:
            module = splitext(place.path)[0].replace("/", ".").removesuffix(f".{name}")
            name = f"{module}.{name}" if len(set(paths)) > 1 else name
            name += f" (line {place.start})" if paths.count(place.path) > 1 else ""
        schedule = "; ".join(distinct(each.schedule for each in same if each.schedule not in ("", REDACTED)))
        yield BackgroundJob(name, job.location, job.kind, schedule, job.handler.node if job.handler else "")


def _setting(same: list[FoundSetting], descriptions: Descriptions) -> Setting:
    def rank(each: FoundSetting) -> tuple[bool, ...]:
        path = each.location.path
        return each.is_listing, is_migration(path), not _SETTINGS_FILE.search(path), not each.default

    same = sorted(same, key=rank)
    name, declared = same[0].name, same[0].location
    stating = [each for each in same if each.default and each.is_listing == same[0].is_listing]
    defaults = distinct(each.default for each in stating if each.location.path == stating[0].location.path)
    # A file with a default for each environment has none that holds in all.
    default = defaults[0] if len(defaults) == 1 else ""
    is_plain = bool(re.fullmatch(r"(?i)true|false|\d{1,6}", default))
    of_variables = max(secrecy_of_setting(each.assigned_to) for each in same)
    is_secret = secrecy_of_setting(name) >= Secrecy.LIKELY or of_variables == Secrecy.CERTAIN
    may_be_secret = (
        secrecy_of_setting(name) == Secrecy.POSSIBLE or of_variables == Secrecy.LIKELY
    ) and not is_plain
    if is_secret or may_be_secret or REDACTED in redact(default) or _CREDENTIALS.search(default):
        default = ""
    stated = next((each.description for each in same if each.description), "")
    description = descriptions.of(name, stated, [each.location for each in same])
    others = distinct(each.location for each in same if each.location != declared)
    return Setting(name, declared, default, description, is_secret, tuple(sorted(others)))


def _edges(application: Application, found: Findings) -> Iterator[Edge]:
    for route in application.routes:
        yield from (Edge("HANDLED_BY", route.id, handler, route.declared.start) for handler in route.handlers)
    for job in application.jobs:
        if job.handler:
            yield Edge("HANDLED_BY", job.id, job.handler, job.declared.start)
    tables = {table.name: table for table in application.tables}
    for table in application.tables:
        referenced = (tables[each.references] for each in table.columns if each.references)
        yield from (Edge("REFERENCES", table.id, other.id, table.declared.start) for other in referenced)
    for access in found.accesses:
        yield Edge(access.type, access.scope.node, access.target, access.line)
