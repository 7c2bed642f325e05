"""What an application is made of: routes, tables, settings, jobs and outside services."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from wikigen.model import distinct
from wikigen.model.graph import Edge, Node, node_details
from wikigen.model.ids import part_id


@dataclass(frozen=True, slots=True, order=True)
class Location:
    path: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}:{self.start}"


@dataclass(frozen=True)
class ApplicationPart:
    label: ClassVar[str]
    name: str
    declared: Location

    @property
    def id(self) -> str:
        return part_id(self.label, self.name)

    @property
    def places(self) -> tuple[Location, ...]:
        """Its declaration, and then the other places that may say why it is there."""
        return (self.declared,)

    def details(self) -> dict[str, str]:
        return {}

    def node(self) -> Node:
        details = node_details(**self.details())
        place = self.declared
        return Node(self.id, self.label, self.name, place.path, (place.start, place.end), details)


@dataclass(frozen=True)
class Route(ApplicationPart):
    label = "Route"
    framework: str = ""
    handlers: tuple[str, ...] = ()
    guards: tuple[str, ...] = ()  # middleware and decorators, outermost first

    @property
    def method(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def pattern(self) -> str:
        return self.name.partition(" ")[2]

    def details(self) -> dict[str, str]:
        return {"kind": self.framework, "guards": ", ".join(self.guards)}


@dataclass(frozen=True, slots=True)
class TableColumn:
    name: str
    type: str = ""  # as its declaration spells it
    is_key: bool = False
    references: str = ""  # the table of its foreign key


@dataclass(frozen=True, slots=True)
class SchemaChange:
    summary: str  # such as "adds email"
    location: Location


@dataclass(frozen=True)
class DatabaseTable(ApplicationPart):
    label = "Table"
    columns: tuple[TableColumn, ...] = ()
    models: tuple[str, ...] = ()  # the classes that stand for its rows
    changes: tuple[SchemaChange, ...] = ()  # its migrations, in order

    @property
    def places(self) -> tuple[Location, ...]:
        return distinct([self.declared], (change.location for change in self.changes[:1]))

    def details(self) -> dict[str, str]:
        return {"columns": ", ".join(column.name for column in self.columns)}


@dataclass(frozen=True)
class Setting(ApplicationPart):
    label = "Setting"
    default: str = ""  # never that of a secret
    description: str = ""
    is_secret: bool = False
    mentions: tuple[Location, ...] = ()  # the other places that read or list it

    @property
    def places(self) -> tuple[Location, ...]:
        return (self.declared, *self.mentions)

    def details(self) -> dict[str, str]:
        return {"default": self.default, "description": self.description}


@dataclass(frozen=True)
class BackgroundJob(ApplicationPart):
    label = "Job"
    kind: str = ""  # "queued", "scheduled" or "command"
    schedule: str = ""
    handler: str = ""

    def details(self) -> dict[str, str]:
        return {"kind": self.kind, "schedule": self.schedule}


@dataclass(frozen=True)
class Service(ApplicationPart):
    label = "Service"
    kind: str = ""  # "database", "cache", "broker", "host" and the like

    def details(self) -> dict[str, str]:
        return {"kind": self.kind}


@dataclass(frozen=True)
class Application:
    routes: tuple[Route, ...] = ()
    tables: tuple[DatabaseTable, ...] = ()
    settings: tuple[Setting, ...] = ()
    jobs: tuple[BackgroundJob, ...] = ()
    services: tuple[Service, ...] = ()
    edges: tuple[Edge, ...] = ()
    # By label: the places that declare or use such a part under a name that could not be worked out.
    unresolved: dict[str, tuple[Location, ...]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[ApplicationPart]:
        for parts in (self.routes, self.tables, self.settings, self.jobs, self.services):
            yield from parts

    @cached_property
    def by_id(self) -> dict[str, ApplicationPart]:
        return {part.id: part for part in self}
