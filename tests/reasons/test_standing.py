"""Whether a reason still holds, as a reader is told."""

import pytest

from tests.decisions.test_adrs import adr
from wikigen.answer.json_output import panel_json
from wikigen.api import WikiReader
from wikigen.model.answers import Question
from wikigen.model.evidence import CODE_HAS_CHANGED

POLLING = "Why do we poll the queue every second?"
DEPRECATED = """
---
status: deprecated
date: 2024-01-01
---
# Poll the queue every second

## Context and Problem Statement

Jobs wait in a queue.

## Decision Outcome

We poll the queue every second because the broker cannot push.
"""


def test_a_deprecated_adr_is_not_quoted_as_current(repo):
    repo.commit("Start", {"docs/adr/0001-poll.md": DEPRECATED, "jobs.py": "def poll(queue): ...\n"})
    answer = repo.build().ask(POLLING)
    assert answer["status"] == "not_recorded" and "no longer holds: it was deprecated." in answer["answer"]
    assert answer["leads"][0]["title"].endswith("(deprecated)")


def test_a_superseded_adr_is_cited_after_its_successor(repo):
    old = DEPRECATED.replace("deprecated", "superseded by [ADR-0002](0002-push.md)")
    new = DEPRECATED.replace("deprecated", "accepted").replace("Poll the queue every second", "Use push")
    new = new.replace(
        "We poll the queue every second because the broker cannot push", "We let it push to save CPU"
    )
    repo.commit("Start", {"docs/adr/0001-poll.md": old, "docs/adr/0002-push.md": new})
    assert [one["ref"][9:] for one in repo.build().ask(POLLING)["citations"]] == [
        "0002-push.md",
        "0001-poll.md",
    ]
    # The browser is given the number as a number, and need not find it in the sentence.
    [_, number, end] = panel_json(WikiReader(repo.wiki).answer(Question(POLLING)))["lines"][-1]
    assert (number, end) == (2, " no longer holds: it was superseded.")


@pytest.mark.parametrize(
    ("body", "standing"),
    [
        ("We do not revert {} because the ban is still there.", "holds"),
        ("If this breaks, revert {}.", "holds"),
        ("This reverts commit {}.", "outdated"),
    ],
)
def test_mentioning_a_revert_is_not_one(repo, body, standing):
    repo.commit("Start", {"pay.py": "PAUSE = 1\n"})
    pause = repo.commit("Pause longer\n\nWe wait because the provider bans us.", {"pay.py": "PAUSE = 2\n"})
    repo.commit(f"Tune the log\n\n{body.format(pause[:8])}", {"log.py": "LEVEL = 1\n"})
    assert repo.corpus().knowledge.evidence[pause].standing == standing


@pytest.mark.parametrize(("left", "holds"), [("import table\n", False), ("import table, redis\n", True)])
def test_a_name_inside_another_word_is_not_still_in_the_code(repo, left, holds):
    files = {"web.py": "def redirect(credit): ...\n", "sessions.py": "import redis\n"}
    repo.commit(
        "Use Redis for sessions", files | {"docs/adr/0001-redis.md": adr("1. Use Redis for sessions")}
    )
    repo.commit(
        "Replace Redis with a table\n\nIt lost carts, because memory was short.", {"sessions.py": left}
    )
    [decision] = [one for one in repo.corpus().knowledge.decisions if one.origin == "adr"]
    assert (decision.standing == "holds") == holds


def test_a_revert_that_only_the_body_announces(repo):
    view = "def plugins(found):\n    return {}\n"
    repo.commit("Start", {"views.py": view.format("list(found)")})
    wrapped = repo.commit(
        "Wrap the plugins in an object\n\nAn object is used so that it can grow more keys.",
        {"views.py": view.format('{"ok": True, "plugins": list(found)}')},
    )
    repo.commit(
        "The plugins are a list again\n\nReverts the envelope, which broke clients.",
        {"views.py": view.format("list(found)")},
    )
    assert repo.corpus().knowledge.evidence[wrapped].standing == "outdated"


def test_a_rewritten_decision_stands_better_while_its_test_remains(repo):
    follow = "def follow(request, url):\n    prepare(request)\n{}    return send(request, url)\n"
    test = "def test_follow():\n    assert follow(signed(), 'http://other').token is None\n"
    repo.commit("Start", {"redirect.py": follow.format("")})
    stripping = repo.commit(
        "Strip the token instead of sending it on\n\nWe strip it because it would leak to another host.",
        {"redirect.py": follow.format("    del request.token\n"), "tests/test_redirect.py": test},
    )
    rules = "    for rule in RULES:\n        rule.apply(url)\n"
    repo.commit("Rework", {"redirect.py": follow.format(rules), "rules.py": "RULES = [Without('token')]\n"})

    def importance():
        [found] = [one for one in repo.corpus().knowledge.decisions if stripping in one.evidence]
        return found.importance

    with_its_test = importance()
    repo.commit("Tidy", {"tests/test_redirect.py": None})
    assert importance() < with_its_test - 0.005


FOLDER = (
    'def folder(kind):\n    variable = f"{}"\n    return environ.get(variable) or registry.folder(kind)\n'
)
OVERRIDES = """
Let the environment override a folder

The registry cannot be edited by users, so large caches could not be moved to another drive.

`folder` reads {} first, so that users can move caches, because the registry is locked.
"""


def overridden(repo, named, written, today):
    repo.commit("Start", {"dirs.py": "def folder(kind):\n    return registry.folder(kind)\n"})
    first = repo.commit(OVERRIDES.format(named), {"dirs.py": FOLDER.format(written)})
    repo.commit("Tidy a variable", today)
    return first


@pytest.mark.parametrize(("named", "written"), [("`SHOP_*`", "SHOP_{kind}"), ("`SHOP_HOME`", "SHOP_HOME")])
def test_only_the_passage_that_names_what_was_replaced_has_a_caution(repo, named, written):
    today = {"dirs.py": FOLDER.format("MOVED_{kind}"), "CHANGELOG.md": f"## 1.0\n\n- Read {named}\n"}
    first = overridden(repo, named, written, today)
    item = repo.corpus().knowledge.evidence[first]
    cautions = {"SHOP_" in item.quote(one): item.cite(item.quote(one)).caution for one in item.passages[-2:]}
    assert cautions == {True: CODE_HAS_CHANGED, False: ""}


def test_a_reason_that_names_what_was_replaced_is_stated_with_a_caution(repo):
    repo.commit("Start", {"dirs.py": "def folder(kind):\n    return registry.folder(kind)\n"})
    message = (
        "Use the environment instead of the registry\n\nWe read `SHOP_*` because the registry is locked."
    )
    first = repo.commit(message, {"dirs.py": FOLDER.format("SHOP_{kind}")})
    repo.commit("Tidy a variable", {"dirs.py": FOLDER.format("MOVED_{kind}")})
    answer = repo.build().why("dirs.py::folder")
    assert CODE_HAS_CHANGED in answer["answer"].lower() and answer["citations"][0]["standing"] == "unknown"
    for page in (f"decisions/decision-{first[:12]}.md", "source/dirs.py.html"):
        assert CODE_HAS_CHANGED in (repo.wiki / "site" / page).read_text()


@pytest.mark.parametrize(
    "today",
    [
        {"log.py": "LEVEL = 1\n"},
        {"dirs.py": FOLDER.format("SHOP_HOME")},
        {"dirs.py": FOLDER.format("{name}_{kind}"), "docs/folders.md": "Set `SHOP_*` to move one.\n"},
    ],
)
def test_a_name_that_is_put_together_at_run_time_is_not_replaced(repo, today):
    first = overridden(repo, "`SHOP_*`, such as `SHOP_CACHE`,", "SHOP_{kind}", today)
    item = repo.corpus().knowledge.evidence[first]
    assert item.passages and not item.is_overtaken(item.text)


def test_a_replaced_name_in_an_afterthought_needs_no_caution(repo):
    repo.commit("Start", {"dirs.py": "def folder(kind):\n    return registry.folder(kind)\n"})
    reason = "We read the environment because the registry is locked. Users asked for it. It is `SHOP_HOME`."
    first = repo.commit(f"Override folders\n\n{reason}", {"dirs.py": FOLDER.format("SHOP_HOME")})
    repo.commit("Tidy a variable", {"dirs.py": FOLDER.format("MOVED_HOME")})
    item = repo.corpus().knowledge.evidence[first]
    assert item.passages[-1].gone and not item.is_overtaken(item.text)
