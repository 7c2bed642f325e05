"""Prose that was paid for is shown even when its page is gone, unless its subject is hidden or excluded."""

from copy import copy
from dataclasses import replace

import pytest

from tests.llm.support import RETRY_PAGE, Project
from tests.pages.support import Written
from tests.support.fetcher import fetcher
from tests.support.repos import Repo
from wikigen.model.addresses import page_address


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    repo = fetcher(Repo(tmp_path_factory.mktemp("former") / "fetcher"))
    project, kept = Project(repo), repo.path.parent / "kept"
    [decision] = [one for one in project.corpus.knowledge.decisions if "password" in one.title]
    said = project.write(kept).said(f"decision:{decision.id}")
    assert said
    return repo, project, kept, decision, said


def with_decisions(project, change):
    later, knowledge = copy(project), project.corpus.knowledge
    decisions = list(filter(None, map(change, knowledge.decisions)))
    later.corpus = replace(project.corpus, knowledge=replace(knowledge, decisions=decisions))
    return later


def test_a_change_that_is_no_decision_any_more_keeps_its_prose_and_its_address(library):
    repo, project, kept, decision, said = library
    later = with_decisions(project, lambda one: None if one is decision else one)
    run = later.write(kept)
    written = Written(repo, later.corpus, run.written.prose)
    assert run.drafts(decision.title) == []
    assert [text for text in said if text not in written.text("earlier-prose", decision.title)] == []
    address = page_address(f"decision:{decision.id}")
    assert [page.id for page in written.pages.values() if address in page.aliases] == ["earlier-prose"]
    assert "Earlier prose" in written.text("overview")


def test_prose_follows_a_decision_to_its_new_id_until_it_is_rewritten(library):
    _, project, kept, decision, said = library
    later = with_decisions(project, lambda one: replace(one, id="decision-new") if one is decision else one)
    assert later.write_with(kept).said("decision:decision-new") == said
    rewritten = later.write(kept).written.prose
    assert len(rewritten["decision:decision-new"]) == len(said)
    assert not any(page.startswith("former:") for page in rewritten)


def test_nothing_is_left_of_a_hidden_decision(library):
    repo, project, kept, decision, _ = library
    hidden = Project(repo, hidden_decisions=(decision.id,))
    assert not any(decision.id in page for page in hidden.write_with(kept).written.prose)
    demoted = with_decisions(project, lambda one: None if one is decision else one)
    prose = demoted.write_with(kept, hidden_decisions=(decision.id,)).written.prose
    assert not any(decision.id in page for page in prose)


def test_a_module_without_a_page_and_parts_that_were_drawn_anew_keep_their_prose(project, kept):
    before = project.write(kept)
    later, outline = copy(project), project.outline
    later.outline = replace(
        outline,
        modules=tuple(path for path in outline.modules if path != "shop/retry.py"),
        subsystems=tuple(replace(part, slug=f"new-{part.slug}") for part in outline.subsystems),
    )
    part = f"subsystem:{outline.subsystems[0].slug}"
    run = later.write_with(kept)
    assert run.said(f"former:{RETRY_PAGE}") == before.said(RETRY_PAGE) != []
    assert run.said(f"former:{part}") == before.said(part) != []
    assert later.write(kept).said(f"former:{part}") == []
