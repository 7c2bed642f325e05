"""Adds a fixture of `DIR/kept/` as this version writes it. Do so after each change of a kept format.

python -m tests.support.freeze_kept tests/pipeline/kept/NAME
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.connectors import test_everywhere as story
from tests.support.github import GitHub
from tests.support.models import ScriptedModel, sentences
from tests.support.repos import Repo
from wikigen.llm.verdicts import doubts

SETTINGS = """
title = "Shop"
exclude = ["private/"]
reading_path = ["pay.py::charge"]
hidden_pages = ["knowledge-at-risk"]
tracker = "https://tracker.example.com/browse/{id}"
tracker_keys = ["PAY"]
language = "English"

[subsystems]
Money = ["pay.py", "billing/"]
"""
PROSE = "The wait is 55 seconds because the gateway drops idle connections after a minute."
REASONS = {
    "pay.py:2": story.IN_ISSUE,
    "billing/returns.py:5": story.IN_REVIEW,
    "ship.py:2": story.IN_SLACK,
    "customs.py:2": story.IN_FEISHU,
}


def paraphrase(call):
    if call.is_doubt:
        return {"verdict": "yes"}
    if not call.is_second_look and story.IN_ISSUE in " ".join(call.prompt.split()):
        return sentences((PROSE, call.number_of(story.IN_ISSUE)), topic="reason")
    return None


def freeze(fixture):
    with tempfile.TemporaryDirectory() as scratch, GitHub() as github, ScriptedModel(paraphrase) as model:
        repo = Repo(Path(scratch, "shop"))
        story.make_shop(repo, github)
        repo.commit("Steer the wiki", {"wikigen.toml": SETTINGS})
        doubts.DOUBTFUL_TIES = (0.0, 1.1)
        os.environ.update(github.environment)
        repo.build(imports=story.chat_files(Path(scratch)), github_url=github.url, **model.settings())
        shutil.copytree(repo.wiki / "kept", fixture / "kept")
        (fixture / "history.txt").write_text(repo.git("fast-export", "main") + "\n")
    expected = {"reasons": REASONS, "published": [PROSE, story.REFUSAL, "Money"], "judged": ["pay.py"]}
    (fixture / "expected.json").write_text(json.dumps(expected, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
