"""The long text of the overview and of each subsystem: an outline, then sections."""

import re

import pytest

from tests.llm.support import Project
from tests.pages.support import Written
from tests.support.fetcher import REASON, fetcher
from tests.support.models import sentences
from tests.support.repos import Repo
from wikigen.llm import article_inputs, article_writer
from wikigen.llm.code_sources import definition

ARTICLE = "article:overview"
STEPS = ("receive", "weigh", "label", "sort", "load", "deliver")


def depot(changed=""):
    """Each step calls the next."""
    files = {}
    for step, following in zip(STEPS, [*STEPS[1:], ""], strict=True):
        checks = "".join(f"    parcel.check_{step}_{n}(limit={n}, strict=True)\n" for n in range(40))
        doc = f"Parcels {'wait for' if step == changed else 'pass'} the {step} station."
        body = f'def {step}(parcel):\n    """{doc}"""\n{checks}'
        if following:
            body = f"from depot.{following} import {following}\n\n\n{body}    return {following}(parcel)\n"
        files[f"depot/{step}.py"] = body
    return files


@pytest.fixture(scope="module")
def parcels(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("articles") / "depot")
    repo.commit("Start", depot())
    return Project(repo)


def outlined(*headings):
    def script(call):
        if not call.is_outline:
            return None
        numbers = [call.number_of(f"def {step}") for step in STEPS]
        return {
            "sections": [
                {"heading": one, "evidence": numbers[2 * at : 2 * at + 2]} for at, one in enumerate(headings)
            ]
        }

    return script


PLAN = outlined("Taking In", "Labels and sorting", "Going out")


def sections(run):
    return [found[1] for call in run.calls if (found := re.search('Write the section "(.*?)"', call.prompt))]


def headings(run):
    return list(dict.fromkeys(one.section for one in run.written.prose[ARTICLE]))


def test_an_outline_leads_to_sections_from_whole_sources_and_they_are_shown_in_order(parcels, kept, tmp_path):
    run = parcels.write(kept, PLAN, llm_parallel=1)
    outline, first = run.calls[:2]
    assert "check_receive_39" not in outline.prompt
    assert "check_receive_39" in first.prompt
    assert headings(run) == ["Taking In", "Labels and sorting", "Going out"]
    assert run.warnings == []
    text = Written(Repo(tmp_path / "unused"), parcels.corpus, run.written.prose).text(
        "overview", "How it works"
    )
    assert re.search(r"(?s)### Taking In\n.*receive station.*### Going out\n.*deliver station", text)
    assert parcels.write_with(kept).written.prose == run.written.prose
    assert parcels.write(kept).calls == []


def test_a_heading_and_a_sentence_are_checked(parcels, kept):
    def script(call):
        if 'section "Going out"' in call.prompt:
            return sentences(("`load` calls `deliver`.", 1), ("`deliver` calls `load`.", 1))
        return outlined("The RedisQueue", "Sorted because it is cheap", "Going out")(call)

    run = parcels.write(kept, script)
    assert run.verdicts(ARTICLE)["`deliver` calls `load`."] == "graph"
    assert headings(run) == ["receive", "label", "Going out"]
    assert run.said(ARTICLE)[-1] == "`load` calls `deliver`."


def test_without_an_outline_the_sections_follow_the_files(parcels, kept):
    run = parcels.write(kept, lambda call: "No." if call.is_outline else None)
    assert len(headings(run)) >= 3
    assert all(heading.startswith("depot/") for heading in headings(run))
    assert run.warnings == []


def test_the_budget_goes_to_the_article_first_and_a_dry_run_foresees_it(parcels, kept, tmp_path):
    foreseen = parcels.write(kept, dry_run=True).written.figures
    whole = parcels.write(tmp_path / "whole").written.figures
    assert foreseen["tokens"] == pytest.approx(whole["tokens"], rel=0.4)
    prose = parcels.write(kept, PLAN, llm_budget=15_000).written.prose
    assert ARTICLE in prose
    assert not all(f"module:depot/{step}.py" in prose for step in STEPS)


def test_a_change_rewrites_only_its_section(repo, kept):
    repo.commit("Start", depot())
    Project(repo).write(kept, PLAN)
    repo.commit("Tweak", depot("sort"))
    run = Project(repo).write(kept, PLAN)
    assert not any(call.is_outline for call in run.calls)
    assert sections(run) == ["Labels and sorting"]
    assert "Parcels wait for the sort station." in run.said(ARTICLE)


def test_a_small_project_has_no_article(project, kept):
    assert not any(call.is_outline for call in project.write(kept).calls)


def test_a_section_stays_while_its_sentences_hold(repo, kept):
    def script(call):
        if 'section "Labels and sorting"' in call.prompt:
            return sentences(("Parcels pass the label station.", call.number_of("def label")))
        return PLAN(call)

    repo.commit("Start", depot())
    Project(repo).write(kept, script)
    repo.commit("Tweak", depot("sort") | {"depot/load.py": depot("load")["depot/load.py"]})
    run = Project(repo).write(kept, script)
    assert sections(run) == ["Going out"]
    assert "Parcels pass the label station." in run.said(ARTICLE)


def test_a_long_article_loses_the_ends_of_its_sections(parcels, kept, monkeypatch):
    monkeypatch.setattr(article_writer, "_MOST_WORDS", 15)
    said = parcels.write(kept, PLAN).said(ARTICLE)
    assert said == [f"Parcels pass the {step} station." for step in STEPS[::2]]


def test_a_topic_has_an_article_from_its_flow_docs_and_decisions(repo, kept, monkeypatch):
    monkeypatch.setattr(article_inputs, "_LEAST_MATERIAL", 500)
    library = Project(fetcher(repo))
    run = library.write(kept, llm_parallel=1)
    outlines = [call.prompt.partition("words on ")[2] for call in run.calls if call.is_outline]
    kinds = [prompt.split()[1][0] for prompt in outlines]  # the project, how "...", the part
    assert kinds[:4] == ["p", '"', '"', '"']
    shown = "\n".join(call.prompt for call in run.calls if "article on Redirects" in call.prompt)
    for expected in ("part_59", "def strip_secrets", "Every redirect is followed", REASON):
        assert expected in shown
    text = Written(repo, library.corpus, run.written.prose).text("topic:redirects", "How it works")
    assert "Follow each redirect to its end." in text
    assert text.count("Written by a model") == text.count("### ")


@pytest.mark.parametrize(("false", "attempts"), [(1, 1), (2, 2)])
def test_a_section_is_tried_again_if_it_lost_more_than_a_fifth(parcels, kept, false, attempts):
    true = [f"`load` calls `check_load_{n}`." for n in range(4)]
    invented = [f"`load` calls `RedisQueue{n}`." for n in range(false)]

    def script(call):
        if 'section "Going out"' in call.prompt:
            return sentences(*((text, call.number_of("def load")) for text in true + invented))
        return PLAN(call)

    assert sections(parcels.write(kept, script)).count("Going out") == attempts


def test_a_sentence_goes_with_the_dropped_one_that_it_leans_on(parcels, kept):
    true = [f"`load` calls `check_load_{n}`." for n in range(5)]
    leaning = "It calls `check_load_7`."

    def script(call):
        if 'section "Going out"' in call.prompt:
            texts = [*true[:4], "`load` calls `RedisQueue`.", leaning, true[4]]
            return sentences(*((text, call.number_of("def load")) for text in texts))
        return PLAN(call)

    prose = parcels.write(kept, script).written.prose[ARTICLE]
    assert [one.text for one in prose if one.section == "Going out"] == true


def test_a_prompt_has_the_whole_of_a_doc_comment_without_stars(repo):
    repo.commit(
        "Start", {"wait.ts": "/**\nWaits for the tram.\n\nIt never throws.\n*/\nexport function wait() {}\n"}
    )
    project = Project(repo)
    source = definition(project.corpus, project.graph, project.corpus.code.symbols["wait.ts::wait"])
    assert source.text.startswith("/**\nWaits for the tram.")


def articles(project):
    planned = article_inputs.plan_articles(project.corpus, project.graph, project.outline)
    return {one.page: "\n".join(source.text for source in one.sources) for one in planned}


def test_a_topic_s_sources_have_the_bodies_of_its_guards(repo, monkeypatch):
    monkeypatch.setattr(article_inputs, "_LEAST_MATERIAL", 0)
    gate = "def staff_only(view):\n    turn_visitors_away()\n    return view\n"
    view = "from shop.gate import staff_only\n\n\n@staff_only\ndef refund(order):\n    return order\n"
    repo.commit("Start", {"shop/gate.py": gate, "shop/refunds.py": view})
    project = Project(repo, topics={"Refunds": ["refund"]})
    assert "turn_visitors_away" in articles(project)["article:topic:refunds"]


@pytest.mark.parametrize(("topic", "has_article"), [("Sorting", False), ("Triage", True)])
def test_a_subsystem_leaves_its_article_to_a_topic_of_its_name(repo, monkeypatch, topic, has_article):
    monkeypatch.setattr(article_inputs, "_LEAST_MATERIAL", 0)
    repo.commit("Start", depot())
    parts = {"Sorting": ["depot/sort.py", "depot/label.py"], "Intake": ["depot/receive.py"]}
    planned = articles(Project(repo, subsystems=parts, topics={topic: ["sort"]}))
    assert "article:subsystem:intake" in planned
    assert ("article:subsystem:sorting" in planned) == has_article
