"""Authors, owners, co-change and releases."""

import pytest

from tests.history.support import edit, read


def test_the_mailmap_applies_even_to_commits_that_were_cached(repo, tmp_path):
    commit = repo.commit("Add", {"a.py": "a = 1\n"}, author="one")
    assert read(repo, tmp_path / "cache").history.commits[commit].author == "one"
    repo.commit("Map", {".mailmap": "Author One <one@example.com>\n"})
    assert read(repo, tmp_path / "cache").history.commits[commit].author == "Author One"


def test_an_address_given_as_a_name_is_not_shown(repo):
    repo.commit("Add\n\nSigned-off-by: One <one@example.com>", {"a.py": "a = 1\n"}, author="one@example.org")
    [commit] = read(repo).history.commits.values()
    assert commit.author == "one" and "@" not in commit.message


def test_lines_belong_to_those_who_wrote_them_not_to_formatters_or_bots(repo):
    repo.commit("Add", {"a.py": "first=1\nsecond=2\nthird=3\nversion=4\n"})
    edit(repo, "Tune", "a.py", "third=3", "third=30", author="Author Two")
    edit(repo, "Bump", "a.py", "version=4", "version=5", author="renovate[bot]")
    edit(repo, "Reformat", "a.py", "=", " = ", author="Author Three")
    repo.commit("Elsewhere", {"b.py": "b = 1\n"}, author="Author Two")
    assert [(o.name, o.share, o.last_active) for o in read(repo).history.owners["a.py"]] == [
        ("Author One", 0.875, "2024-01-01"),
        ("Author Two", 0.125, "2024-01-05"),
    ]


RULES = r"""
# the last match wins
*            @all
*.js         @web someone@example.com  # a remark @nobody
docs/*       @writers
/build/      @org/release
apps/        @apps
/apps/free
**/logs      @ops
my\ file.py  @spaced
[ab].py      @literal
!c.py        @negated
[Database] @dba
/schema/
"""
OWNED = {
    "a.py": ("@all",),
    "c.py": ("@all",),
    "[ab].py": ("@literal",),
    "src/x.js": ("@web",),
    "docs/a.md": ("@writers",),
    "docs/deep/a.md": ("@all",),
    "build/x/y.py": ("@org/release",),
    "src/build/y.py": ("@all",),
    "src/apps/y.py": ("@apps",),
    "apps/free/y.py": None,
    "x/logs/y.py": ("@ops",),
    "my file.py": ("@spaced",),
    "schema/a.sql": ("@dba",),
}


@pytest.mark.parametrize("rules", [RULES.encode(), RULES.replace("\n", "\r\n").encode("utf-16")])
def test_codeowners(repo, rules):
    files = dict.fromkeys(OWNED, "x = 1\n")
    repo.commit("Add", files | {".github/CODEOWNERS": rules, "CODEOWNERS": "* @overruled\n"})
    owners = read(repo).history.code_owners
    assert {path: owners.get(path) for path in OWNED} == OWNED


def test_files_that_change_together_across_a_rename_but_not_in_sweeps(repo):
    sweep = [f"other{number}.py" for number in range(25)]
    for turn in range(3):
        repo.commit("Pair", {"a.py": f"alpha = {turn}\n", "b.py": f"beta = {turn}\n"})
        repo.commit("Sweep", {name: f"name = '{name}', {turn}\n" for name in sweep})
    repo.git("mv", "b.py", "c.py")
    repo.commit("Rename")
    assert read(repo).history.changes_with == {"a.py": (("c.py", 3),), "c.py": (("a.py", 3),)}


def test_releases_are_the_version_tags_of_this_history_in_its_order(repo):
    first = repo.commit("First", {"a.py": "a = 1\n"})
    repo.git("tag", "-a", "-m", "Nine", "v0.9")
    repo.git("tag", "before-refactoring")
    repo.git("tag", "tree-1.0", "HEAD^{tree}")
    second = repo.commit("Second")
    repo.git("tag", "v0.10")
    repo.commit("Dropped")
    repo.git("tag", "v0.11")
    repo.git("reset", "-q", "--hard", second)
    assert [(r.name, r.commit, r.date) for r in read(repo).history.releases] == [
        ("v0.9", first, "2024-01-01"),
        ("v0.10", second, "2024-01-02"),
    ]


def test_a_release_that_merges_this_branch_into_another_counts(repo):
    repo.commit("Start", {"a.py": "size = 1\n"})
    repo.git("branch", "stable")
    released = repo.commit("Grow", {"a.py": "size = 2\n"})
    repo.git("checkout", "-q", "stable")
    repo.merge("main", "Release")
    repo.git("tag", "v1.0")
    repo.git("checkout", "-q", "main")
    repo.commit("Grow again", {"a.py": "size = 3\n"})
    assert [(each.name, each.commit) for each in read(repo).history.releases] == [("v1.0", released)]
