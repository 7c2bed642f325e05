"""What a TARGET names."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Target:
    """A place in the repository that the user named."""

    # The id of the symbol; for lines, of the innermost symbol around them; for a file, its path.
    # For a page that is no file or symbol, the page's id, or `commit:<id>`.
    node: str
    path: str  # for a page, its main file, or ""
    lines: tuple[int, int] | None  # None for a whole file
    form: Literal["file", "symbol", "lines", "page"]
    # For a name without a number, the ids of its other definitions in that scope, such as overloads.
    other_definitions: tuple[str, ...] = ()

    @property
    def nodes(self) -> tuple[str, ...]:
        return (self.node, *self.other_definitions)

    @property
    def name(self) -> str:
        """As a user would write it."""
        if self.form == "lines" and self.lines:
            start, end = self.lines
            return f"{self.path}:{start}" + (f"-{end}" if end > start else "")
        kind, _, folder = self.node.partition(":")
        return f"{folder}/" if self.form == "page" and kind == "package" else self.node
