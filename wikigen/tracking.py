"""How far a long loop has come. Any stage, on any thread, reports by wrapping its items in `track`."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from wikigen.cancellation import raise_if_cancelled

Item = TypeVar("Item")

_SECONDS_BETWEEN_REPORTS = 0.1
_listeners: list[Callable[[str], None]] = []
_running: dict[object, str] = {}
_lock = threading.RLock()  # The collector may close an abandoned loop at any moment.


def track(items: Iterable[Item], noun: str, total: int | None = None) -> Iterator[Item]:
    """The same items, until the build is cancelled. Give `total` where they have no length."""
    if isinstance(items, Collection):
        total = len(items)
    loop, due = object(), 0.0
    try:
        for done, item in enumerate(items):
            raise_if_cancelled()
            if _listeners and total != 1 and (now := time.monotonic()) >= due:
                due = now + _SECONDS_BETWEEN_REPORTS
                _report(loop, f"{noun} {done:,} of {total:,}" if total else f"{noun} {done:,}")
            yield item
    finally:
        if due:
            _report(loop, "")


@contextmanager
def reporting_to(listener: Callable[[str], None]) -> Iterator[None]:
    """`listener` gets one line about all the loops that are running, which is empty when the last ends."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def relaying() -> Iterator[Callable[[str], None]]:
    """Gives a function that reports the lines of another process among those of this one."""
    loop = object()
    try:
        yield partial(_report, loop)
    finally:
        if loop in _running:
            _report(loop, "")


def _report(loop: object, text: str) -> None:
    with _lock:
        if text:
            _running[loop] = text
        else:
            _running.pop(loop, None)
        line = "; ".join(list(_running.values()))
    for listener in list(_listeners):
        listener(line)
