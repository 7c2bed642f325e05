"""`wikigen changes`."""

import json

import pytest

from tests.support.repos import Repo, cli


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("changes") / "shop")
    repo.commit("Start", {"shop/pay.py": "def pay():\n    return 1\n", "shop/cart.py": "ITEMS = []\n"})
    repo.git("tag", "v1.0")
    repo.commit("Show the total of a cart", {"shop/cart.py": "ITEMS = []\n\n\ndef total():\n    return 0\n"})
    repo.commit(
        "feat!: remove pay\n\nBREAKING CHANGE: call charge.", {"shop/pay.py": "def charge():\n    pass\n"}
    )
    repo.opened = repo.build()
    return repo


def changes(project, *flags):
    return cli("changes", *flags, "--wiki", project.wiki)


def test_the_gravest_group_comes_first(project):
    lines = changes(project, "--since", "v1.0").stdout.split("\n")
    assert [line for line in lines if line and not line.startswith("    ")] == [
        "2 commits since v1.0.",
        "Breaking changes (1)",
        "  feat!: remove pay",
        "Other changes (1)",
        "  Show the total of a cart",
    ]
    assert changes(project, "--since", "2030-01-01").stdout == "No commits since 2030-01-01.\n"


def test_json_is_what_python_gives(project):
    report = json.loads(changes(project, "--since", "2024-01-02", "--path", "shop/cart.py", "--json").stdout)
    assert report == project.opened.changes("2024-01-02", "shop/cart.py")
    assert report["commits"] == 1


@pytest.mark.parametrize(("since", "count"), [("HEAD", 0), ("HEAD^", 1), ("HEAD~2", 2), ("v1.0^0", 2)])
def test_revisions_count_back_as_in_git(project, since, count):
    assert project.opened.changes(since)["commits"] == count


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--since", "v9"),
        ("--since", "2024-13-45"),
        ("--since", "HEAD~9"),
        ("--since", "HEAD^2"),
        ("--path", "no"),
    ],
)
def test_bad_input_is_named(project, flag, value):
    done = changes(project, flag, value)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"`{value}`" in done.stderr
    assert flag in done.stderr
