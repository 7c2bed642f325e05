"""The things that the system does, each across folders. A topic names its sources and holds no wording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FlowStep:
    """A function that runs in a flow. A caller comes before its calls, and those as they are written."""

    symbol: str
    caller: int | None = None  # the position of the step that leads here
    line: int | None = None  # where the caller does so
    is_handed_on: bool = False  # as a value, for something else to call
    through: str = ""  # the method that the caller names, where this one overrides it


@dataclass(frozen=True, slots=True)
class Family:
    """Many things of one kind. It has a base, a folder, or both."""

    base: str  # the class or interface that they implement
    folder: str  # that holds them, each in a folder of its own
    members: tuple[str, ...]  # the classes, or the symbol that stands for each folder; the weightiest first
    hubs: tuple[tuple[str, int], ...] = ()  # the code that names many of them, and how many

    def home_of(self, path: str) -> str:
        """The folder, with its slash, of the member that the file is part of; or else the file."""
        name, slash, _ = path.removeprefix(f"{self.folder}/").partition("/")
        return f"{self.folder}/{name}/" if slash and path.startswith(f"{self.folder}/") else path


@dataclass(frozen=True, slots=True)
class Topic:
    slug: str  # stays when the topic is renamed
    name: str
    terms: tuple[str, ...]  # the stems that it goes by; none for a flow from an entry point
    symbols: tuple[str, ...]  # its classes and functions, the most central first
    paths: tuple[str, ...]  # their files, in the same order
    steps: tuple[FlowStep, ...] = ()
    core: str = ""  # the step that does the work; those before it only lead there
    approach: tuple[str, ...] = ()  # the calls from an entry point up to the first step, without it
    parts: tuple[str, ...] = ()  # ids of its routes, tables, settings, jobs and services
    docs: tuple[str, ...] = ()  # ids of the evidence that is a section about it, the best first
    decisions: tuple[str, ...] = ()  # the most telling first, whether or not they still hold
    commits: tuple[str, ...] = ()  # those that name it, or else those that wrote it; the newest first
    further: tuple[str, ...] = ()  # functions to read besides the steps
    declared: tuple[str, ...] = ()  # the types whose fields it shows
    families: tuple[Family, ...] = ()
    is_entry_flow: bool = False  # It follows the main entry point, and no word of the project names it.


Topics = tuple[Topic, ...]


def first_fork(steps: Sequence[FlowStep]) -> int:
    """The position of the first step that makes several of the flow's calls; else 0."""
    calls = Counter(step.caller for step in steps)
    return next((position for position in range(len(steps)) if calls[position] > 1), 0)
