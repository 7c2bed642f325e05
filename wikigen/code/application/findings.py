"""What the rules of frameworks report. It holds scopes and not ids, as a handler may be named late."""

import re
from dataclasses import dataclass, field

from wikigen.code.application.route_names import route_name
from wikigen.code.application.schema import Schema
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity
from wikigen.model import distinct
from wikigen.model.application import Location
from wikigen.model.ids import part_id
from wikigen.text.redaction import redact

_MAY_HOLD_SECRET = re.compile(r"[\w-]{16}|[=@]")  # Redaction is slow, and other paths hold nothing for it.
_NOT_IN_A_SYMBOL = re.compile(r"[.#:]")


@dataclass(frozen=True, slots=True)
class FoundRoute:
    name: str
    location: Location
    framework: str
    handler: Entity | None
    guards: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FoundSetting:
    name: str
    location: Location
    default: str = ""
    description: str = ""
    is_listing: bool = False  # The place only lists it, as `.env.example` does.
    assigned_to: str = ""  # the variable or field that takes its value


@dataclass(frozen=True, slots=True)
class FoundJob:
    name: str
    kind: str
    location: Location
    handler: Entity | None
    schedule: str


@dataclass(frozen=True, slots=True)
class FoundEdge:
    """An edge from the code in a scope to a part of the application, or to a template."""

    scope: Entity
    type: str
    target: str
    line: int


@dataclass
class Findings:
    routes: list[FoundRoute] = field(default_factory=list)
    settings: list[FoundSetting] = field(default_factory=list)
    jobs: list[FoundJob] = field(default_factory=list)
    services: list[tuple[str, str, Location]] = field(default_factory=list)  # with name and kind
    accesses: list[FoundEdge] = field(default_factory=list)
    schema: Schema = field(default_factory=Schema)
    unresolved: list[tuple[str, Location]] = field(default_factory=list)  # with the label
    warnings: list[str] = field(default_factory=list)

    def route(
        self,
        framework: str,
        method: str,
        path: str,
        location: Location,
        handler: Entity | None,
        guards: tuple[str, ...] = (),
    ) -> None:
        # Joined strings may spell a secret that no line of the file does.
        name = route_name(method, redact(path) if _MAY_HOLD_SECRET.search(path) else path)
        if HOLE in name:
            self.unresolved.append(("Route", location))
            return
        _ensure_symbol(handler, name)
        self.routes.append(FoundRoute(name, location, framework, handler, distinct(filter(None, guards))))

    def job(
        self, name: str, kind: str, location: Location, handler: Entity | None, schedule: str = ""
    ) -> None:
        if not name or HOLE in name:
            self.unresolved.append(("Job", location))
            return
        name, schedule = redact(name), "" if HOLE in schedule else redact(schedule)
        _ensure_symbol(handler, name)
        self.jobs.append(FoundJob(name, kind, location, handler, schedule))

    def setting(
        self,
        name: str,
        location: Location,
        reader: Entity | None,
        default: str = "",
        description: str = "",
        assigned_to: str = "",
    ) -> None:
        if not name or HOLE in name:
            self.unresolved.append(("Setting", location))
            return
        self.settings.append(FoundSetting(name, location, default, description, assigned_to=assigned_to))
        if reader:
            self.access(reader, "READS", part_id("Setting", name), location.start)

    def service(self, name: str, kind: str, location: Location, client: Entity | None = None) -> None:
        self.services.append((name, kind, location))
        if client:
            self.access(client, "REQUESTS", part_id("Service", name), location.start)

    def access(self, scope: Entity, edge_type: str, target: str, line: int) -> None:
        self.accesses.append(FoundEdge(scope, edge_type, target, line))


def _ensure_symbol(handler: Entity | None, name: str) -> None:
    """Without a symbol of its own, an inline handler would seem to do all that its file does."""
    if handler and handler.kind == "function" and not handler.id:
        handler.make_symbol(_NOT_IN_A_SYMBOL.sub("_", name))
