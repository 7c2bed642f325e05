"""Two of Windows' documented habits, imitated here."""

import os
import stat
import subprocess
import sys

from tests.support.repos import environment
from wikigen.storage.atomic_files import remove


def test_a_worker_ends_with_its_build_though_its_parent_id_stays():
    program = """
import os, sys, psutil
from wikigen.workers import _end_with_parent
sys.platform = "win32"
print(flush=True)
_end_with_parent(int(sys.argv[1]), os.getppid())
"""
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as build:
        command = [sys.executable, "-c", program, str(build.pid)]
        worker = subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        worker.stdout.readline()
        assert worker.poll() is None
    try:
        assert (worker.communicate(timeout=60)[1], worker.returncode) == (b"", 1)
    finally:
        worker.kill()


def test_read_only_files_are_removed(tmp_path, monkeypatch):
    def unlink(path, *, dir_fd=None, original=os.unlink):
        if not os.stat(path, dir_fd=dir_fd).st_mode & stat.S_IWRITE:
            raise PermissionError(path)
        original(path, dir_fd=dir_fd)

    pack = tmp_path / "clone/objects/one.pack"
    pack.parent.mkdir(parents=True)
    pack.touch(0o444)
    monkeypatch.setattr(os, "unlink", unlink)
    remove(tmp_path / "clone")
    assert not (tmp_path / "clone").exists()
