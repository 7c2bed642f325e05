"""Ending the work that a build has started in other threads and processes, once nobody waits for it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

Result = TypeVar("Result")

# A signal ends the command line's whole process, and so every build in it.
stopping = threading.Event()


@dataclass
class _Work:
    is_cancelled: bool = False
    endings: set[Callable[[], object]] = field(default_factory=set)

    def cancel(self) -> None:
        self.is_cancelled = True
        for end in list(self.endings):
            end()


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


@contextmanager
def cancellable() -> Iterator[None]:
    """Around one build. If it fails or is interrupted, what it started ends, and other builds go on."""
    work = _Work()
    token = _work.set(work)
    try:
        yield
    except BaseException:
        work.cancel()
        raise
    finally:
        _work.reset(token)


class BuildThreads(ThreadPoolExecutor):
    """Threads of the build that makes them. An exception in their block cancels that build."""

    def __init__(self, count: int) -> None:
        self._work = _work.get()
        super().__init__(count, initializer=_work.set, initargs=(self._work,))

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            self._cancel()
        try:
            self.shutdown()
        except BaseException:  # The interruption came during this wait.
            self._cancel()
            raise

    def _cancel(self) -> None:
        if self._work:
            self._work.cancel()
        self.shutdown(cancel_futures=True)


def raise_if_cancelled() -> None:
    """Comes before a result is kept, because a git or a worker that was killed gives wrong ones."""
    if stopping.is_set() or ((work := _work.get()) and work.is_cancelled):
        raise KeyboardInterrupt


@contextmanager
def on_cancel(end: Callable[[], object]) -> Iterator[None]:
    """`end` is called, on any thread, if the build is cancelled during the block."""
    endings = (_work.get() or _Work()).endings
    endings.add(end)
    try:
        raise_if_cancelled()
        yield
    finally:
        endings.discard(end)
    raise_if_cancelled()


def in_daemon_thread(call: Callable[[], Result]) -> Future[Result]:
    """For a wait on a server that cannot be broken off. The process can end without it."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
