"""A build's progress: a spinner on a terminal, plain lines in CI."""

import os
import sys
import time
from typing import TYPE_CHECKING, Self

from wikigen.cli.output import inert, tell
from wikigen.pipeline.progress import Progress

if TYPE_CHECKING:
    from rich.status import Status

_SECONDS_BETWEEN_PLAIN_DETAILS = 10


class StageDisplay(Progress):
    def __init__(self) -> None:
        self._name, self._started, self._last_line = "", 0.0, 0.0
        self._spinner: Status | None = None
        if sys.stderr.isatty() and not os.environ.get("CI"):
            from rich.console import Console

            self._spinner = Console(stderr=True, markup=False, highlight=False).status("")
            self._spinner.start()

    def stage(self, name: str) -> None:
        self._end_stage()
        self._name = name
        self._started = self._last_line = time.monotonic()
        if self._spinner:
            self._spinner.update(name)
        else:
            tell(f"{name}...")

    def detail(self, text: str) -> None:
        if self._spinner:
            from rich.text import Text

            self._spinner.update(Text(inert(f"{self._name}: {text}" if text else self._name)))
        elif text and time.monotonic() - self._last_line > _SECONDS_BETWEEN_PLAIN_DETAILS:
            self._last_line = time.monotonic()
            tell(f"  {text}")

    def note(self, text: str) -> None:
        tell(text)

    def interrupted(self) -> None:
        if self._spinner:
            self._spinner.stop()
        tell("Stopped. The last complete build stands.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error:
            self._end_stage()
        if self._spinner:
            self._spinner.stop()

    def _end_stage(self) -> None:
        seconds = time.monotonic() - self._started
        if self._name and self._spinner:
            tell(f"✓ {self._name} ({seconds:.1f} s)")
        elif self._name and seconds >= 0.5:
            tell(f"  {seconds:.1f} s")
