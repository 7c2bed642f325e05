"""The one place that tunes the interpreter. A library call leaves it as it found it."""

import atexit
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_SELDOM = (500_000, 50, 100)
_lock = threading.Lock()
_users: dict[str, tuple[int, Any]] = {}  # by setting: how many threads need it changed, and what it was


def tune_own_process(*, short_lived: bool = False, builds: bool = False) -> None:
    """For wikigen's own processes. Importing a large library otherwise sets off hundreds of collections."""
    # Leaving `collecting_seldom` for a lower threshold would set off a long collection as a build ends.
    if builds:
        gc.set_threshold(*_SELDOM)
    else:
        gc.set_threshold(0 if short_lived else 50_000)
    atexit.register(gc.freeze)  # This spares the collector a last pass over everything.


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that keeps millions of objects and makes few cycles, so that most collections are waste."""
    with _changed("threshold", gc.get_threshold, lambda value: gc.set_threshold(*value), _SELDOM):
        yield


@contextmanager
def collector_paused() -> Iterator[None]:
    with _changed("enabled", gc.isenabled, lambda is_on: gc.enable() if is_on else gc.disable(), False):
        yield


@contextmanager
def recursion_limit(frames: int) -> Iterator[None]:
    with _changed(
        "recursion", sys.getrecursionlimit, sys.setrecursionlimit, max(frames, sys.getrecursionlimit())
    ):
        yield


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads wait for each other by spinning, which is very slow on a busy machine."""
    libraries = _blas_libraries()

    def write(counts: list[int]) -> None:
        for library, count in zip(libraries, counts, strict=True):
            library.set_num_threads(count)

    with _changed("blas", lambda: [each.num_threads for each in libraries], write, [1] * len(libraries)):
        yield


@cache
def _blas_libraries() -> list[Any]:
    """Those that are loaded, so NumPy must be imported first."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def _changed(name: str, read: Callable[[], Any], write: Callable[[Any], None], value: Any) -> Iterator[None]:
    """The settings are shared by all threads, so the last to leave restores what the first found."""
    with _lock:
        count, original = _users.get(name) or (0, read())
        _users[name] = count + 1, original
        write(value)
    try:
        yield
    finally:
        with _lock:
            count, original = _users.pop(name)
            if count > 1:
                _users[name] = count - 1, original
            else:
                write(original)
