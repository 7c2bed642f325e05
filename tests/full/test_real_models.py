"""Real models: a language model that writes, and an entailment model that checks."""

import json

import pytest

from tests.full.local_model import local_model
from tests.support.repos import cli
from tests.support.sample import PAUSE_REASON, RETRY
from wikigen.llm.verify.checker import ClaimChecker, best_checker

pytestmark = pytest.mark.full


def test_entailment_catches_what_words_cannot():
    source = (
        "Stop completing after --help\n\nWe disable all further completions once the help flag is present."
    )
    faithful = "Further completions are disabled once the help flag is present."
    reversed_ = "Further completions continue once the help flag is present."
    checker, warnings = best_checker("English")
    assert warnings == []
    assert ClaimChecker().objection(reversed_, source) is None
    assert checker.objection(reversed_, source).layer == "entailment"
    assert checker.objection(faithful, source) is None


def test_a_small_local_model_builds_a_wiki(repo, capsys):
    readme = "# Shop\n\nShop takes orders and charges cards.\n"
    repo.commit("Start the shop", {"README.md": readme, "retry.py": RETRY.format(pause=1)})
    repo.commit(f"Wait longer between retries\n\n{PAUSE_REASON}", {"retry.py": RETRY.format(pause=2.5)})
    with local_model() as settings:
        wiki = repo.build(**settings)
        figures = repo.report["llm"]
        repo.build(**settings)
    with capsys.disabled():
        print(f"\n{figures}")
    assert repo.report["llm"]["calls"] == 0
    assert "entailment" in figures["layers"]
    assert 0 < figures["kept"] < figures["sentences"]
    assert wiki.check()["broken"] == []

    pages = {page["page"]: page for page in json.loads(cli("prose", "--wiki", repo.wiki, "--json").stdout)}
    published = [sentence for page in pages.values() for sentence in page["published"]]
    markdown = "".join(file.read_text() for file in (repo.wiki / "markdown").rglob("*.md"))
    assert published
    assert "by a model" in markdown.lower()
    assert PAUSE_REASON in markdown
