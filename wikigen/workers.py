"""Run module-level functions in other processes, which may crash or hang without harm.

`multiprocessing` is not used: it runs the caller's main script again, and puts the current folder,
which may be a stranger's repository, on the import path.
"""

import contextlib
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from wikigen.cancellation import on_cancel
from wikigen.errors import WikigenError
from wikigen.resources import PACKAGE
from wikigen.runtime import tune_own_process
from wikigen.tracking import relaying, reporting_to

Item = TypeVar("Item")
Result = TypeVar("Result")

_START = "import sys; sys.path.insert(0, sys.argv[1]); from wikigen.workers import _serve; _serve()"


class WorkerLost(WikigenError):
    """The process crashed, or ran past its time limit."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Worker:
    """One process that runs calls in order and keeps its module state between them.

    It starts at the first call, and again after a crash. `environment` replaces the inherited one.
    """

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._closed = False

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        timeout: float | None = None,
        is_tracked: bool = False,
    ) -> Result:
        """Return the function's result or raise its exception.

        With `is_tracked`, the progress of its loops is reported as if they ran in this process.
        """
        process = self._running()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps((function, arguments, timeout, is_tracked)))
            process.stdin.flush()
            with relaying() as report:
                while isinstance(reply := pickle.load(process.stdout), str):
                    report(reply)
            error, value = reply
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._stop()
            limit = f" or took more than {timeout:g} s" if timeout else ""
            raise WorkerLost(f"a worker process crashed{limit}") from None
        if error:
            raise error
        result: Result = value
        return result

    def close(self) -> None:
        """The call that is running fails, and so does every later one."""
        with self._starting:
            self._closed = True
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise WorkerLost("the worker process was closed")
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, str(PACKAGE.parent), str(os.getpid())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=self._environment,
                )
            return self._process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with contextlib.suppress(OSError):
                process.__exit__(None, None, None)


def map_in_workers(
    function: Callable[[Item], Result], items: Sequence[Item], timeout: float | None = None
) -> Iterator[Result | Exception]:
    """Each item's result or failure, in order, as it is ready. A crash or a hang costs that one item."""
    idle: SimpleQueue[Worker] = SimpleQueue()

    def run(item: Item) -> Result | Exception:
        worker = idle.get()
        try:
            return worker.call(function, item, timeout=timeout)
        except Exception as error:
            return error
        finally:
            idle.put(worker)

    # A process takes longer to start than a handful of items take to do.
    count = min(core_count(), 1 + len(items) // 16)
    with ThreadPoolExecutor(count) as threads, contextlib.ExitStack() as stack:
        for _ in range(count):
            worker = stack.enter_context(Worker())
            stack.enter_context(on_cancel(worker.close))
            idle.put(worker)
        yield from threads.map(run, items)


def in_workers(
    function: Callable[[Any], Result],
    jobs: Mapping[str, Any],
    timeout: float,
    failures: dict[str, Exception],
    names: list[str],
) -> Iterator[tuple[str, Result]]:
    """The result of each named job, for `Cache.memoize`. A job that fails is added to `failures`."""
    for name, result in zip(
        names, map_in_workers(function, [jobs[name] for name in names], timeout), strict=True
    ):
        if isinstance(result, Exception):
            failures[name] = result
        else:
            yield name, result


def _serve() -> None:
    tune_own_process()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when its workers end
    threading.Thread(target=_end_with_parent, args=(int(sys.argv[2]), os.getppid()), daemon=True).start()

    def send(message: bytes) -> None:
        replies.write(message)
        replies.flush()

    def report(line: str) -> None:
        send(pickle.dumps(line))

    with open(os.devnull, "w") as silence, contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, timeout, is_tracked = pickle.load(sys.stdin.buffer)
            if timeout:
                # This watchdog needs no GIL, so it also ends a parser that loops in C.
                faulthandler.dump_traceback_later(timeout, exit=True, file=silence)
            try:
                with reporting_to(report) if is_tracked else contextlib.nullcontext():
                    reply = pickle.dumps((None, function(*arguments)))
            except Exception as error:
                reply = _pickled_failure(error)
            faulthandler.cancel_dump_traceback_later()
            send(reply)


def _pickled_failure(error: Exception) -> bytes:
    import traceback

    error.add_note("".join(traceback.format_tb(error.__traceback__)))
    try:
        reply = pickle.dumps((error, None))
        pickle.loads(reply)
    except Exception:
        return pickle.dumps((RuntimeError(f"{type(error).__name__}: {error}"), None))
    return reply


def _end_with_parent(build: int, parent: int) -> None:
    """A killed build must not leave a worker that goes on writing."""
    if sys.platform == "win32":
        # There an orphan keeps its parent's id, and the parent may be a virtual environment's launcher.
        import psutil

        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(build).wait()
    else:
        while os.getppid() == parent:
            threading.Event().wait(0.1)
    os._exit(1)
