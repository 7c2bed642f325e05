"""Every part at once. Only GitHub and the language model are scripted."""

import pytest
from playwright.sync_api import expect

from tests.llm.support import INVENTION, PARAPHRASE
from tests.support.browser import chromium, served, visit
from tests.support.chroma import chroma_server
from tests.support.github import GitHub, comment
from tests.support.models import ScriptedModel, sentences
from tests.support.neo4j import neo4j_server
from tests.support.sample import GATEWAY, PAUSE_REASON, shop
from wikigen.model.addresses import page_address, twin_address

pytestmark = pytest.mark.full

REVIEW = "We copy the request because the provider's client changes it in place, which broke retries."


def script(call):
    if call.is_second_look or not (call.writes("shop/retry.py") or "Question:" in call.prompt):
        return None
    number = call.number_of("provider bans")
    return sentences((PARAPHRASE, number), (INVENTION, number))


def test_from_a_repository_to_an_answer_in_the_browser(tmp_path, monkeypatch):
    repo = shop(tmp_path / "shop")
    copied = repo.commit(
        "Copy each request before it is posted (#7)\n\n"
        "We post a copy instead of the original, because a retry must send the same request again.",
        {"shop/gateway.py": GATEWAY.replace("self.post(request)", "self.post(dict(request))")},
    )
    with (
        GitHub("acme/shop") as github,
        neo4j_server(tmp_path / "neo4j") as neo4j,
        chroma_server(tmp_path / "chroma") as chroma,
        ScriptedModel(script) as model,
    ):
        github.pull(
            7, "Copy each request", "See below.", merge=copied, comments=[comment(REVIEW, "mia", True)]
        )
        monkeypatch.setenv("GITHUB_TOKEN", github.token)
        embedder = "sentence-transformers/all-MiniLM-L6-v2"
        wiki = repo.build(
            neo4j=neo4j, chroma=chroma.url, embedder=embedder, **github.settings, **model.settings()
        )
        assert repo.report["warnings"] == []
        assert "entailment" in repo.report["llm"]["layers"]

        # Tree-sitter's function, git's commit and PyGithub's pull request meet in Neo4j.
        assert wiki.cypher(
            "MATCH (p:PullRequest)<-[:MERGED_IN]-(:Commit)-[:CHANGED]->(f:Function)-[:CALLS]->"
            "(:Function {name: 'with_retries'}) RETURN p.id AS pull, f.name AS function"
        ) == [{"pull": "acme/shop#7", "function": "send"}]
        decisions = {decision["id"]: decision for decision in wiki.decisions()}
        assert decisions["docs/adr/0001-floats.md"]["superseded_by"] == "docs/adr/0002-cents.md"
        [copying] = [key for key, decision in decisions.items() if "Copy each request" in decision["title"]]
        # Only pydriller tells which methods a decision changed.
        assert "send" in " ".join(wiki._reader.store().catalog.decisions.get(copying).changed_methods)
        assert (
            REVIEW in (repo.wiki / "markdown" / twin_address(page_address(f"decision:{copying}"))).read_text()
        )
        stored = str(chroma.records())
        assert PARAPHRASE in stored
        assert INVENTION not in stored
        assert wiki.check()["broken"] == []

        with (
            served(repo.wiki, *model.flags()) as url,
            chromium() as browser,
            visit(browser, url + page_address("module:shop/retry.py")) as page,
        ):
            expect(page.get_by_text(PARAPHRASE)).to_be_visible()
            page.keyboard.press("a")
            page.get_by_label("Ask a question").fill("Why do we wait longer between retries?")
            page.keyboard.press("Enter")
            panel = page.locator(".wg-ask")
            expect(panel.locator(".wg-answer")).to_contain_text(PARAPHRASE)
            expect(panel).to_contain_text("Written by a model")
            expect(panel.locator("blockquote").first).to_contain_text(PAUSE_REASON)
            expect(panel).not_to_contain_text(INVENTION)
