"""From what the rules found, to the application: each part once, and its edges."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikigen.code.application.descriptions import Descriptions
from wikigen.code.application.findings import Findings, FoundRoute, FoundSetting
from wikigen.code.application.schema import is_migration
from wikigen.model import distinct, grouped
from wikigen.model.application import Application, BackgroundJob, Route, Service, Setting
from wikigen.model.graph import Edge
from wikigen.text.redaction import REDACTED, redact
from wikigen.text.secrets.names import Secrecy, secrecy_of

_CREDENTIALS = re.compile(r"://[^/\s]*:[^/\s]*@")
_SETTINGS_FILE = re.compile(r"(^|/)(settings|config|conf|env|options)", re.IGNORECASE)


def assembled(found: Findings, descriptions: Descriptions) -> Application:
    routes = [_route(each) for each in grouped((each.name, each) for each in found.routes).values()]
    settings = [
        _setting(each, descriptions)
        for each in grouped((each.name, each) for each in found.settings).values()
    ]
    jobs = {}
    for job in sorted(
        found.jobs, key=lambda job: bool(job.schedule)
    ):  # A schedule for a task says more than the task.
        jobs[job.name] = BackgroundJob(
            job.name, job.location, job.kind, job.schedule, job.handler.node if job.handler else ""
        )
    services = {name: Service(name, place, kind) for name, kind, place in reversed(found.services)}
    unresolved = grouped(sorted(set(found.unresolved)))
    application = Application(
        tuple(sorted(routes, key=lambda route: (route.pattern, route.method))),
        found.schema.tables(),
        tuple(sorted(settings, key=lambda setting: setting.name)),
        tuple(job for _, job in sorted(jobs.items())),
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


def _setting(same: list[FoundSetting], descriptions: Descriptions) -> Setting:
    def rank(each: FoundSetting) -> tuple[bool, ...]:
        path = each.location.path
        return each.is_listing, is_migration(path), not _SETTINGS_FILE.search(path), not each.default

    same = sorted(same, key=rank)
    name, declared = same[0].name, same[0].location
    default = next(
        (each.default for each in same if each.default and each.is_listing == same[0].is_listing), ""
    )
    is_secret = secrecy_of(name) >= Secrecy.LIKELY
    may_be_secret = secrecy_of(name) == Secrecy.POSSIBLE and not re.fullmatch(
        r"(?i)true|false|\d{1,6}", default
    )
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
