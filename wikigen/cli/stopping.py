"""Ending a build at once on Ctrl-C or SIGTERM, whatever its threads are waiting for.

A build may be killed at any moment without harm, so nothing here has to wait for one.
"""

import contextlib
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from wikigen.cancellation import stopping

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_SECONDS_TO_UNWIND = 0.5
_ending = threading.Lock()


@contextlib.contextmanager
def stopping_promptly(last_words: Callable[[], None]) -> Iterator[None]:
    """After a signal the block has a moment to clean up. Then the process ends, with all that it started."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        stopping.set()
        if len(received) == 1:
            raise KeyboardInterrupt

    def watch() -> None:
        # Python runs `interrupt` only between two steps of the main thread, and one step may take seconds.
        while numbers := wakeups.recv(1):
            if numbers[0] in _SIGNALS:
                stopping.set()
                time.sleep(_SECONDS_TO_UNWIND)
                _end(numbers[0], scratch, last_words)

    wakeups, alarm = socket.socketpair()
    with _own_temporary_folder() as scratch, wakeups, alarm:
        alarm.setblocking(False)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        earlier_alarm = signal.set_wakeup_fd(alarm.fileno())
        # A shell starts a background job with Ctrl-C ignored, and it should stay so.
        heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        earlier = {number: signal.signal(number, interrupt) for number in heeded}
        try:
            yield
        finally:
            if received:
                _end(received[0], scratch, last_words)
            for number, handler in earlier.items():
                signal.signal(number, handler)
            signal.set_wakeup_fd(earlier_alarm)
            alarm.close()
            watcher.join()


@contextlib.contextmanager
def _own_temporary_folder() -> Iterator[Path]:
    """It holds the scratch files of every thread, so that they can be removed without their owners."""
    with tempfile.TemporaryDirectory(prefix="wikigen-") as scratch:
        earlier, tempfile.tempdir = tempfile.tempdir, scratch
        try:
            yield Path(scratch)
        finally:
            tempfile.tempdir = earlier


def _hold_new_processes(event: str, _: object) -> None:
    """A thread whose git or worker is killed would start another, which would outlive the build."""
    if event == "subprocess.Popen":
        threading.Event().wait()


def _end(number: int, scratch: Path, last_words: Callable[[], None]) -> NoReturn:
    sys.addaudithook(_hold_new_processes)
    import psutil

    with _ending:
        try:
            last_words()
            sys.stderr.flush()
        finally:
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
            shutil.rmtree(scratch, ignore_errors=True)
            os._exit(128 + number)
