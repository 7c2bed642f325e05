"""A repository that was renamed or transferred has its threads once."""

import shutil
from pathlib import Path

import pytest

from tests.connectors.test_everywhere import IN_ISSUE, make_shop
from tests.support import exports
from tests.support.github import comment
from tests.support.keeping import Keeper
from wikigen.connectors import forge_sync
from wikigen.connectors.archive import open_archive
from wikigen.connectors.kept_sources import list_sources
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
