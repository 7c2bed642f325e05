"""Nothing is paid for twice, and nothing beyond what was announced or allowed."""

import sqlite3
import threading

import pytest

from tests.llm.support import INVENTION, RETRY_PAGE, Project, on_retry_page
from tests.support.models import ScriptedModel, sentences
from tests.support.sample import ADR, GATEWAY, RETRY, files_of, shop
from wikigen.errors import UsageError, WikigenError

CHECKOUT_PAGE = "module:shop/checkout.py"


def test_a_dry_run_sends_and_keeps_nothing_and_is_near_the_truth(project, kept):
    dry = project.write(kept, dry_run=True)
    assert dry.calls == []
    assert not kept.exists()
    real = project.write(kept)
    for figure in ("calls", "tokens"):
        assert dry.written.figures[figure] == pytest.approx(real.written.figures[figure], rel=0.4)
    assert project.write(kept, dry_run=True).written.figures["calls"] == 0


def test_an_unchanged_build_makes_no_call_even_for_what_failed(project, kept):
    first = project.write(
        kept,
        lambda call: "?" if call.writes("shop/main.py") else on_retry_page(sentences((INVENTION, 1)))(call),
    )
    before = files_of(kept)
    again, without = project.write(kept), project.write_with(kept)
    assert again.calls == []
    assert again.written.prose == without.written.prose == first.written.prose
    assert again.warnings == first.warnings != []
    assert files_of(kept) == before


def test_an_unreadable_reply_is_asked_for_again_on_request(project, kept):
    project.write(kept, on_retry_page("?"))
    run = project.write(kept, llm_retry=True)
    assert run.said(RETRY_PAGE)
    assert run.drafts("shop/checkout.py") == []
    assert project.write(kept).warnings == []


def test_another_model_or_style_writes_anew_and_the_first_is_not_lost(project, kept):
    first = project.write(kept)
    assert len(project.write(kept, llm="openai:other").calls) == len(first.calls)
    assert project.write(kept, style="Be dry.").drafts("shop/retry.py")
    assert project.write(kept).calls == []


@pytest.mark.parametrize("budget", [0, 500, 3000, 6000])
@pytest.mark.parametrize("characters_a_token", [4, 3])
def test_the_budget_is_a_hard_cap(project, kept, budget, characters_a_token):
    with ScriptedModel(count=lambda text: len(text) // characters_a_token) as model:
        run = project.write_with(kept, model, **model.settings(), llm_budget=budget)
    assert model.tokens <= budget
    assert "budget" in run.warnings[0]


def test_the_budget_goes_to_the_most_important_pages_and_later_builds_go_on(project, kept):
    importance = project.outline.importance
    modules = [f"module:{path}" for path in sorted(project.outline.modules, key=importance.get, reverse=True)]
    prose = project.write(kept, llm_budget=4500).written.prose
    assert modules[0] in prose
    assert modules[-1] not in prose
    rest = project.write(kept)
    assert rest.drafts(modules[0].removeprefix("module:")) == []
    assert rest.warnings == []


def test_calls_run_side_by_side(project, kept):
    together, seen = threading.Barrier(3), []

    def script(call):
        seen.append(call)
        if 2 <= len(seen) <= 4:
            together.wait(30)

    assert project.write(kept, script, llm_parallel=3).warnings == []
    assert not together.broken


def test_only_a_change_of_meaning_is_paid_for(tmp_path, kept):
    repo = shop(tmp_path / "shop")
    before = Project(repo).write(kept)
    moved_down = "# SPDX-License-Identifier: MIT\n\n\n" + RETRY.format(pause=2.5).lstrip()
    repo.commit("Add a header", {"shop/retry.py": moved_down})
    moved = Project(repo).write(kept)
    assert moved.calls == []

    def first_line(run):
        statements = run.written.prose[RETRY_PAGE]
        return next(one.citations[0].lines[0] for one in statements if one.text.startswith("Run the action"))

    assert first_line(moved) == first_line(before) + 3

    repo.commit("Tweak", {"shop/retry.py": moved_down.replace("Run the action again", "Repeat the action")})
    changed = Project(repo)
    without_model = changed.write_with(kept)
    stale = "Run the action again after a failure."
    assert without_model.said(RETRY_PAGE) == [text for text in before.said(RETRY_PAGE) if text != stale]
    assert without_model.said(CHECKOUT_PAGE) == before.said(CHECKOUT_PAGE)
    assert stale not in str(without_model.written)
    rewritten = changed.write(kept)
    assert "Repeat the action after a failure." in rewritten.said(RETRY_PAGE)
    assert not any(map(rewritten.drafts, ["shop/checkout.py", "shop/gateway.py", "Count money"]))

    hidden = Project(repo, exclude=["shop/retry.py"]).write_with(kept)
    assert "shop/retry.py" not in str(hidden.written)


def test_a_summary_stays_while_its_sentences_hold(tmp_path, kept):
    repo = shop(tmp_path / "shop")
    before = Project(repo).write(kept)
    reworded = sentences(("This is about the payment provider.", 1))
    repo.commit("Tweak", {"shop/gateway.py": GATEWAY.replace("return 1", "return 2")})
    run = Project(repo).write(kept, lambda call: reworded if call.writes("shop/gateway.py") else None)
    assert run.said("module:shop/gateway.py") == ["This is about the payment provider."]
    assert len(run.calls) == 2
    assert run.said("overview") == before.said("overview")


def test_prose_about_a_decision_goes_when_it_is_superseded(tmp_path, kept):
    repo, page = shop(tmp_path / "shop"), "decision:docs/adr/0002-cents.md"
    assert Project(repo).write(kept).said(page)
    status = "Accepted\n\nSupersedes [2](0002-cents.md)"
    record = ADR.format(number=3, title="Use decimals", status=status, context="Mills.", decision="Decimals.")
    repo.commit("Record decimals", {"docs/adr/0003-decimals.md": record})
    assert Project(repo).write_with(kept).said(page) == []


def test_kept_prose_that_cannot_be_used_is_refused_and_left_alone(project, kept):
    project.write(kept)
    database = sqlite3.connect(kept / "prose.sqlite")
    database.execute("PRAGMA user_version=99")
    database.close()
    with pytest.raises(UsageError, match="newer wikigen"):
        project.write(kept)
    (kept / "prose.sqlite").write_bytes(b"damaged" * 100)
    with pytest.raises(WikigenError, match="backup"):
        project.write(kept)
    assert (kept / "prose.sqlite").read_bytes() == b"damaged" * 100
