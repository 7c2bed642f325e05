"""Discussions stay with their repository, and private ones stay out."""

import json

import pytest

from tests.support.exports import slack_files, slack_message, write_json, write_zip
from tests.support.repos import Repo, cli
from tests.support.sample import files_of, published

CODE = {"pay.py": "def charge_card():\n    return 55\n"}
BOILERPLATE = {"LICENSE": "Free.\n", ".gitignore": "*.pyc\n", ".editorconfig": "root = true\n"}
SAID = "`charge_card` waits because the wombat gateway is slow."


def is_published(repo, words="wombat"):
    return words.encode() in b"".join(published(repo.wiki).values())


def export(tmp_path, **conversations):
    return write_zip(tmp_path / "slack.zip", slack_files(**conversations))


@pytest.fixture
def first(repo, tmp_path):
    repo.commit("Start", CODE | BOILERPLATE | {"first.py": "A = 1\n"})
    repo.build(imports=[export(tmp_path, public={"eng": [slack_message(1, SAID)]})])
    assert is_published(repo)
    return repo


def other_repository(first, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit("Begin", BOILERPLATE | {"pay.py": "def charge_card():\n    return 1\n"})
    other.wiki = first.wiki
    return other


def test_another_repository_in_the_same_folder_gets_none_of_them(first, tmp_path):
    other = other_repository(first, tmp_path)
    its_own = {"id": "t", "messages": [{"text": SAID.replace("wombat", "numbat")}]}
    other.build(imports=[write_json(tmp_path / "chat.jsonl", its_own)])
    assert ["belong to another repository" in line for line in other.report["warnings"]] == [True]
    assert is_published(other, "numbat")
    assert [path for path, data in files_of(other.wiki).items() if b"wombat" in data] == [
        "kept/discussions.sqlite"
    ]
    listed = json.loads(cli("imports", "list", "--wiki", other.wiki, "--json").stdout)
    assert [source["name"] for source in listed] == ["chat:chat"]

    first.build()
    assert is_published(first) and not is_published(first, "numbat")
    other.build()
    assert is_published(other, "numbat") and first.report["warnings"] == other.report["warnings"] == []


def test_a_folder_that_names_no_owner_belongs_to_the_repository_of_its_last_build(first, tmp_path):
    (first.wiki / "kept/repository.json").unlink()
    other = other_repository(first, tmp_path)
    other.build()
    assert not is_published(other)
    first.build()
    assert is_published(first)


@pytest.mark.parametrize("change", ["fork", "rewrite", "rewrite with a remote"])
def test_a_fork_a_rename_and_a_force_push_are_the_same_repository(first, tmp_path, change):
    if change == "fork":
        first.git("clone", "-q", ".", str(tmp_path / "fork"))
        first.path = tmp_path / "fork"
        first.git("remote", "set-url", "origin", "https://example.com/someone/renamed.git")
        first.commit("Go on", {"first.py": "A = 2\n"})
    elif change == "rewrite":
        first.write({"first.py": "A = 2\n"})
        first.git("commit", "-qa", "--amend", "-m", "Start again")
    else:
        first.git("remote", "add", "origin", "https://example.com/acme/shop.git")
        first.build()
        first = other_repository(first, tmp_path)
        first.git("remote", "add", "origin", "git@example.com:acme/shop")
    first.build()
    assert is_published(first) and first.report["warnings"] == []


def test_a_public_message_does_not_name_a_private_channel(repo, tmp_path):
    repo.commit("Start", CODE)
    said = f"{SAID[:-1]}, see <#CENG|eng>, <#G01|quokka-deal> and #numbat-deal."
    repo.build(
        imports=[export(tmp_path, public={"eng": [slack_message(1, said)]}, private={"numbat-deal": []})]
    )
    assert is_published(repo, "see #eng, #private-channel and #private-channel")
    assert not is_published(repo, "quokka") and not is_published(repo, "numbat")


@pytest.mark.parametrize("messages", [[], [slack_message(1, SAID)]])
def test_a_channel_that_has_become_private_is_withheld_and_not_lost(first, tmp_path, messages):
    first.build(imports=[export(tmp_path, public={}, private={"eng": messages})])
    assert ["slack:eng is private now" in line for line in first.report["warnings"]] == [True]
    assert [path for path, data in files_of(first.wiki).items() if b"wombat" in data] == [
        "kept/discussions.sqlite"
    ]
    first.build(imports=[export(tmp_path, public={"eng": [slack_message(1, SAID)]})])
    assert not is_published(first)
    first.build(private_channels=["eng"])
    assert is_published(first)


def test_a_thread_that_has_become_private_is_withheld_alone(repo, tmp_path):
    repo.commit("Start", CODE)
    threads = [
        {"id": name, "messages": [{"text": SAID.replace("wombat", name)}]} for name in ("wombat", "numbat")
    ]
    repo.build(imports=[write_json(tmp_path / "chat.jsonl", *threads)])
    repo.build(imports=[write_json(tmp_path / "chat.jsonl", threads[0] | {"private": True})])
    assert is_published(repo, "numbat") and not is_published(repo) and len(repo.report["warnings"]) == 1


def test_a_published_ticket_stops_naming_a_channel_that_turns_out_to_be_private(repo, tmp_path):
    repo.commit("Start", CODE)
    issue = {"id": 1, "kind": "issue", "messages": [{"text": f"{SAID[:-1]}, as #numbat-deal found."}]}
    repo.build(imports=[write_json(tmp_path / "issues.jsonl", issue)])
    assert is_published(repo, "numbat")
    repo.build(imports=[export(tmp_path, public={}, private={"numbat-deal": []})])
    assert is_published(repo) and not is_published(repo, "numbat")
