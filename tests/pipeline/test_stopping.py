"""Ctrl-C and SIGTERM end a build without waiting for its work."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

import wikigen
from tests.support.models import Failure, ScriptedModel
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


def stuck_git(tmp_path, stuck_in):
    """The folder of a git that never ends that command, and a pipe that is written once it has begun."""
    tools, reached = tmp_path / "tools", tmp_path / "reached"
    tools.mkdir(), os.mkfifo(reached)
    (tools / "git").write_text(
        f'#!/bin/sh\ncase "$*" in *{stuck_in}*) echo > {reached}; exec sleep 900;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    (tools / "git").chmod(0o755)
    return tools, reached


@pytest.mark.parametrize(
    ("stuck_in", "number"),
    [("diff-tree", signal.SIGINT), ("diff-tree", signal.SIGTERM), ("ls-tree", signal.SIGTERM)],
)
def test_a_build_ends_although_its_git_never_does(built_shop, tmp_path, stuck_in, number):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki", ignore=shutil.ignore_patterns("cache"))
    (tools, reached), scratch = stuck_git(tmp_path, stuck_in), tmp_path / "scratch"
    scratch.mkdir()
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


PROGRAM = """
import json, os, signal, sys, threading, psutil, wikigen

signal.signal(signal.SIGINT, signal.default_int_handler)
repo, wiki, path, settings = sys.argv[1:]
try:
    wikigen.build(repo, wiki, embedder="none", **json.loads(settings))
except KeyboardInterrupt:
    children = [one.name() for one in psutil.Process().children(recursive=True) if one.status() != "zombie"]
    threads = [one.name for one in threading.enumerate() if not one.daemon]
    os.environ["PATH"] = path
    print(json.dumps([children, threads, wikigen.build(repo, wiki, embedder="none")["warnings"]]))
"""


@pytest.mark.parametrize("stuck_in", ["diff-tree", "ls-tree", "the-model"])
def test_a_program_gets_its_interruption_and_can_build_again(built_shop, tmp_path, stuck_in):
    tools, reached = stuck_git(tmp_path, stuck_in)
    wiki, asked = tmp_path / "wiki", threading.Event()
    with ScriptedModel(lambda _: asked.set() or Failure(0)) as model:
        settings = model.settings() | {"llm_timeout": 900} if stuck_in == "the-model" else {}
        with subprocess.Popen(
            [sys.executable, "-c", PROGRAM, built_shop.path, wiki, os.environ["PATH"], json.dumps(settings)],
            env=environment(PATH=f"{tools}:{os.environ['PATH']}"),
            stdout=subprocess.PIPE,
        ) as program:
            asked.wait(300) if settings else reached.read_text()
            children = psutil.Process(program.pid).children(recursive=True)
            try:
                program.send_signal(signal.SIGINT)
                printed = program.communicate(timeout=120)[0]
            finally:
                for process in filter(is_alive, children):
                    process.kill()
                program.kill()
    assert json.loads(printed) == [[], ["MainThread"], []]
    assert published(wiki) == published(built_shop.wiki)
