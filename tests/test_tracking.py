import threading

import pytest

from wikigen import cancellation, tracking
from wikigen.tracking import reporting_to, track


def test_loops_that_run_together_share_a_line(monkeypatch):
    monkeypatch.setattr(tracking, "_SECONDS_BETWEEN_REPORTS", 0)
    lines = []
    with reporting_to(lines.append):
        files, commits = track("ab", "files"), track(iter("xyz"), "commits", 3)
        assert [next(files), next(commits), *files, *commits] == list("axbyz")
    assert lines[1:4] == ["files 0 of 2; commits 0 of 3", "files 1 of 2; commits 0 of 3", "commits 0 of 3"]
    assert lines[-1] == ""


def test_a_loop_ends_at_its_next_item_once_the_build_is_stopping(monkeypatch):
    monkeypatch.setattr(cancellation, "stopping", threading.Event())
    loop = track("ab", "files")
    next(loop)
    cancellation.stopping.set()
    with pytest.raises(KeyboardInterrupt):
        next(loop)
