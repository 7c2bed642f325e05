"""Time, memory and disk of whole processes."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

WIKIGEN = [sys.executable, "-P", "-m", "wikigen"]
_SECONDS_BETWEEN_SAMPLES = 0.2


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # of the process and all its children; other work hardly changes them
    megabytes: float  # the most that the process and all its children held at one time
    output: str


def measure(
    command: Sequence[str | Path], folder: Path | None = None, variables: Mapping[str, str] | None = None
) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, cpu_before = time.perf_counter(), _children_cpu()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        samples, ended = [0], threading.Event()

        def sample() -> None:
            while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
                samples.append(_resident(process.pid))

        threading.Thread(target=sample, daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()}{errors.read()}")
        return Cost(seconds, _children_cpu() - cpu_before, max(samples) / 1e6, output.read())


def disk_megabytes(folder: Path) -> float:
    """Hard links count once."""
    return sum({(stat := file.lstat()).st_ino: stat.st_size for file in folder.rglob("*")}.values()) / 1e6


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def git(folder: Path, *arguments: str | Path) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _resident(process_id: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(process_id)
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total
