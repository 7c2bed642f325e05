"""A repository that was renamed or transferred has its threads once."""

import json
import shutil
from pathlib import Path

import pytest

from tests.connectors.test_everywhere import IN_ISSUE, IN_REVIEW, IN_SLACK, REFUSAL, make_shop
from tests.support import exports
from tests.support.github import comment
from tests.support.keeping import Keeper
from wikigen.connectors import forge_sync
from wikigen.connectors.archive import open_archive
from wikigen.connectors.kept_sources import list_sources
from wikigen.decisions.members import decision_id
from wikigen.storage.kept import KeptFolder

FIRST_RELEASE = Path(__file__).parents[1] / "pipeline/kept/format-1/kept"
RENAMED = {"acme/store#18", "acme/store#31", "acme/store#32", "acme/store#40"}


@pytest.fixture
def shop(repo, github):
    make_shop(repo, github)
    return Keeper(repo)


def fetched_sources(keeper):
    return [item["name"] for item in list_sources(KeptFolder(keeper.folder)) if "github:" in item["name"]]


def tickets(joined):
    return {item.ref for item in joined.evidence if item.kind != "chat"}


@pytest.mark.parametrize("name_is_taken", [False, True])
def test_what_was_fetched_moves_to_the_new_name(shop, github, name_is_taken):
    shop.collect(**github.settings)
    github.rename("acme/store")
    if name_is_taken:
        github.former_names.clear()
    github.threads[40]["comments"][0]["body"] = "We will not do this because it is a legal problem for us."
    github.touch(40)
    later = shop.repo.commit("More\n\nFixes acme/shop#18", {"ship.py": "size = 1\n"})
    github.queries.clear()

    joined = shop.joined(**github.settings)
    assert tickets(joined) == RENAMED and fetched_sources(shop) == ["github:acme/store"]
    [reason] = [item for item in joined.evidence if item.text == IN_ISSUE]
    assert later in reason.explains and "/acme/store/issues/18#" in reason.url
    assert b"stale price" not in shop.content()
    assert sum(query.count("...whole") for query in github.queries) == 1


def test_what_the_first_release_fetched_moves_too(shop, github):
    shutil.copytree(FIRST_RELEASE, shop.folder)
    with open_archive(KeptFolder(shop.folder)) as archive, archive.database:
        archive.database.execute("UPDATE sources SET origin = ?", (github.url.split("/")[2],))
    github.rename("acme/store")
    assert tickets(shop.joined(**github.settings)) == RENAMED
    assert fetched_sources(shop) == ["github:acme/store"]
    assert not any("...whole" in query for query in github.queries)


def test_two_copies_from_before_become_one(shop, github, monkeypatch):
    github.issue(50, "Deleted since", comments=[comment("Regretted")])
    shop.collect(**github.settings)
    github.rename("acme/store")
    del github.threads[50]
    github.threads[18]["comments"].pop(0)
    github.touch(18)
    with monkeypatch.context() as earlier:
        earlier.setattr(forge_sync, "follow_renames", lambda *_: [])
        shop.collect(**github.settings)
    assert len(fetched_sources(shop)) == 2

    assert tickets(shop.joined(**github.settings)) == RENAMED
    assert b"Regretted" not in shop.content() and b"I see it as well" not in shop.content()


def test_an_export_under_the_former_name_is_not_a_second_copy(shop, github, tmp_path):
    export = exports.write_json(tmp_path / "pulls.json", exports.gh_list(github, "PullRequest"))
    shop.collect(export, **github.settings)
    github.rename("acme/store")
    assert tickets(shop.joined(**github.settings)) == RENAMED


def test_a_remote_that_still_has_the_former_name_keeps_its_links(shop, github):
    settings = github.settings
    github.threads[31]["body"] = "See the issue."
    github.rename("acme/store")
    edges = {(edge.source, edge.type, edge.target) for edge in shop.joined(**settings).edges}
    assert ("acme/shop#31", "CLOSES", "acme/shop#18") in edges


def test_a_fork_with_the_same_numbers_is_another_repository(shop, github):
    shop.collect(**github.settings)
    github.project, github.threads = "mia/shop", {}
    github.issue(18, "Of the fork")
    shop.collect(**github.settings)
    assert fetched_sources(shop) == ["github:acme/shop", "github:mia/shop"]


def test_one_thread_of_the_same_second_does_not_make_two_repositories_one(shop, github):
    shop.collect(**github.settings)
    opened = github.threads[18]["createdAt"]
    github.project, github.threads = "acme/blog", {}
    github.issue(18, "Dependency dashboard", createdAt=opened)
    joined = shop.joined(**github.settings)
    assert fetched_sources(shop) == ["github:acme/blog", "github:acme/shop"]
    assert "acme/shop#31" in tickets(joined)


def decisions_quoting(corpus, *reasons):
    return [
        decision
        for decision in corpus.knowledge.decisions
        if any(reason in citation.quote for citation in decision.citations for reason in reasons)
    ]


@pytest.mark.parametrize("names", [["acme/store"], ["acme/store", "corp/store"], ["ACME/shop"]])
def test_what_the_settings_hide_and_retract_stays_so(shop, github, names):
    github.rename("Acme/Shop")
    shop.collect(**github.settings)
    hidden = [one.id for one in decisions_quoting(shop.repo.corpus(**github.settings), REFUSAL)]
    notes = [
        f'[[notes]]\ntarget = "{target}"\nretracts = ["{ref}"]\n'
        for target, ref in [
            ("pay.py:2", "Acme/Shop#18"),
            ("billing/returns.py:5", "https://github.com/Acme/Shop/pull/32"),
        ]
    ]
    shop.repo.commit("Steer", {"wikigen.toml": f"hidden_decisions = {json.dumps(hidden)}\n" + "".join(notes)})
    for name in names:
        github.rename(name)
        shop.repo.git("remote", "set-url", "origin", f"https://github.com/{name}.git")
        for number in github.threads:
            github.touch(number)
        shop.collect(**github.settings)

    evidence = shop.repo.corpus(**github.settings).knowledge.evidence.values()
    assert hidden and shop.repo.warnings == []
    assert not any(REFUSAL in item.text for item in evidence)
    for reason in (IN_ISSUE, IN_REVIEW):
        [item] = [item for item in evidence if reason in item.text]
        assert item.ref.startswith(names[-1]) and item.retracted_on


def test_a_decision_stays_hidden_when_its_channel_is_renamed(shop, tmp_path):
    messages = [exports.slack_message(0, f"We decided on this for `ship_orders`. {IN_SLACK}")]
    files = exports.slack_files({"eng": messages})
    shop.collect(exports.write_zip(tmp_path / "before.zip", files))
    [item] = [one for one in shop.repo.corpus().knowledge.evidence.values() if one.kind == "chat"]
    renamed = {name.replace("eng/", "dev/"): content for name, content in files.items()}
    renamed["channels.json"] = [{"id": "CENG", "name": "dev"}]
    shop.collect(exports.write_zip(tmp_path / "after.zip", renamed))
    assert [one.ref[:4] for one in shop.repo.corpus().knowledge.evidence.values() if one.kind == "chat"] == [
        "dev/"
    ]

    evidence = shop.repo.corpus(hidden_decisions=[decision_id(item)]).knowledge.evidence.values()
    assert shop.repo.warnings == [] and not any(IN_SLACK in one.text for one in evidence)


def test_a_decision_stays_hidden_in_an_export_under_the_new_name(shop, github, tmp_path):
    shop.collect(exports.write_json(tmp_path / "before.json", exports.gh_list(github, "PullRequest")))
    hidden = [one.id for one in decisions_quoting(shop.repo.corpus(), REFUSAL)]
    github.rename("acme/store")
    shop.repo.git("remote", "set-url", "origin", "https://github.com/acme/store.git")
    shop.collect(exports.write_json(tmp_path / "after.json", exports.gh_list(github, "PullRequest")))
    assert "acme/store#40" in shop.repo.corpus().knowledge.evidence
    evidence = shop.repo.corpus(hidden_decisions=hidden).knowledge.evidence.values()
    assert hidden and not any(REFUSAL in one.text for one in evidence)
