"""Ctrl-C and SIGTERM end a build without waiting for its work."""

import contextlib
import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest

import wikigen
from tests.support.repos import command, environment
from tests.support.sample import PAUSE_LINE, published


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def ends(process):
    """A killed process takes a moment to go, and may then stay as a zombie."""
    for _ in range(1200):
        if not is_alive(process):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("stuck_in", "number"),
    [("diff-tree", signal.SIGINT), ("diff-tree", signal.SIGTERM), ("ls-tree", signal.SIGTERM)],
)
def test_a_build_ends_although_its_git_never_does(built_shop, tmp_path, stuck_in, number):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki", ignore=shutil.ignore_patterns("cache"))
    tools, scratch, reached = tmp_path / "tools", tmp_path / "scratch", tmp_path / "reached"
    tools.mkdir(), scratch.mkdir(), os.mkfifo(reached)
    (tools / "git").write_text(
        f'#!/bin/sh\ncase "$*" in *{stuck_in}*) echo > {reached}; exec sleep 900;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    (tools / "git").chmod(0o755)
    with subprocess.Popen(
        command("build", built_shop.path, "--wiki", wiki, "--embedder", "none", "--rev", "HEAD~"),
        env=environment(PATH=f"{tools}:{os.environ['PATH']}", TMPDIR=str(scratch)),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as build:
        reached.read_text()
        children = psutil.Process(build.pid).children(recursive=True)
        try:
            build.send_signal(number)
            told = build.communicate(timeout=120)[1]
            children += [
                process
                for process in psutil.process_iter(["cmdline"])
                if str(tools / "git") in (process.info["cmdline"] or ())
            ]
            assert children and all(map(ends, children))
        finally:
            for process in filter(is_alive, children):
                process.kill()
            build.kill()
    assert build.returncode == 128 + number and "Stopped." in told and "Traceback" not in told
    assert list(scratch.iterdir()) == []
    assert published(wiki) == published(built_shop.wiki)
    assert wikigen.Wiki(wiki).why(PAUSE_LINE) == built_shop.opened.why(PAUSE_LINE)
