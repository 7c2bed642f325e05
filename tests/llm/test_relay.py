"""The benchmarks' server that has prompts answered by files."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.relay import Relay, answer, batches, waiting
from tests.llm.support import Project
from tests.llm.test_articles import ARTICLE, depot
from tests.support.models import Call, faithful


def test_an_article_is_answered_in_rounds_and_a_rerun_asks_nothing(repo, tmp_path):
    repo.commit("Start", depot())
    project, folder = Project(repo), tmp_path / "relay"

    def round_of(count):
        while len(names := waiting(folder)) < count:
            assert not building.done()
            time.sleep(0.05)
        text = "".join(batches(folder, names))
        prompts = {name: (folder / "prompts" / f"{name}.txt").read_text() for name in names}
        calls = {name: Call("openai", {}, {"messages": [{"content": one}]}) for name, one in prompts.items()}
        answer(folder, {name: faithful(call) for name, call in calls.items()})
        return text

    with Relay(folder, articles_only=True) as relay, ThreadPoolExecutor(1) as beside:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        settings = {"llm": "openai:relay", "llm_url": relay.url, "llm_timeout": 20}
        building = beside.submit(project.write_with, tmp_path / "kept", **settings)
        _, sections, looks = round_of(1), round_of(4), round_of(1)
        while not building.done():
            round_of(0)
            time.sleep(0.05)
        assert "check_receive_39" in sections
        assert "check_receive_39" not in looks
        assert list(building.result().written.prose) == [ARTICLE]
        assert project.write_with(tmp_path / "again", **settings).said(ARTICLE) == building.result().said(
            ARTICLE
        )
        relay.shutdown()
    with pytest.raises(SystemExit, match="No prompt is named look-0"):
        answer(folder, {"look-0": {}})
