"""Repositories that nobody tidied."""

import os

import pytest

from tests.history.support import clone, edit, read
from wikigen.history.messages import MAX_MESSAGE_LENGTH

SETTINGS = "retries = 1\nworkers = 2\ntimeout = 3\nverbose = False\n"


@pytest.fixture
def three(repo):
    repo.commit("First", {"a.py": SETTINGS})
    edit(repo, "Second", "a.py", "workers = 2", "workers = 20")
    edit(repo, "Third", "a.py", "timeout = 3", "timeout = 30")
    return repo


def lose(repo, name):
    sha = repo.git("rev-parse", name)
    (repo.path / ".git/objects" / sha[:2] / sha[2:]).unlink()


def raw_commit(repo, message, author=b"A <a@example.com> 1704200000 +0000", headers=b""):
    """A commit that `git commit` would refuse to make."""
    tree, parent = repo.git("rev-parse", "HEAD^{tree}", "HEAD").encode().split()
    committer = b"C <c@example.com> 1704200000 +0000"
    text = b"tree %s\nparent %s\nauthor %s\ncommitter %s\n%s\n%s"
    text %= (tree, parent, author, committer, headers, message)
    commit = repo.git("hash-object", "-w", "-t", "commit", "--literally", "--stdin", stdin=text)
    repo.git("update-ref", "HEAD", commit)
    return commit


def test_the_edge_of_a_shallow_clone_is_nobodys_origin(three):
    found = read(clone(three, "--depth=2"))
    assert found.subjects == ["Second", "Third"]
    assert found.past("a.py", "retries") == found.past("a.py", "workers") == []
    assert found.past("a.py", "timeout") == ["Third"] and found.run("a.py", "timeout").older
    [warning] = found.warnings
    assert "`fetch-depth: 0`" in warning


def test_a_clone_as_deep_as_its_history_is_not_called_shallow(three):
    assert read(clone(three, "--depth=3")) == read(three)


def test_deepening_a_clone_mends_what_was_cached(three, tmp_path):
    shallow = clone(three, "--depth=1")
    assert read(shallow, tmp_path / "cache").history.owners == {}
    three.git("-C", str(shallow), "fetch", "-q", "--unshallow")
    assert read(shallow, tmp_path / "cache") == read(three)


def test_a_clone_without_blobs_gives_all_commits_and_fetches_nothing(three, tmp_path):
    three.git("mv", "a.py", "b.py")
    three.commit("Move")
    partial = clone(three, "--filter=blob:none")
    objects = sorted((partial / ".git/objects").rglob("*"))
    found = read(partial, tmp_path / "cache")
    assert found.subjects == ["First", "Second", "Third", "Move"]
    assert all(commit.changes[0].today == "b.py" for commit in found.history.commits.values())
    assert found.warnings[0].startswith(
        "This is a partial clone, so lines cannot be traced through 3 commits"
    )
    assert sorted((partial / ".git/objects").rglob("*")) == objects
    assert read(three, tmp_path / "cache") == read(three)


def test_a_clone_without_trees_gives_all_commits(three):
    found = read(clone(three, "--filter=tree:0"))
    assert found.subjects == ["First", "Second", "Third"]
    assert "partial clone" in found.warnings[0]


@pytest.mark.parametrize("lost", ["HEAD~2:a.py", "HEAD~2^{tree}"])
def test_a_lost_object_costs_only_the_commits_that_need_it(three, lost):
    three.commit("Fourth", {"b.py": "size = 4\n"})
    lose(three, lost)
    found = read(three)
    assert found.subjects == ["First", "Second", "Third", "Fourth"]
    assert found.past("b.py", "size") == ["Fourth"]
    [warning] = found.warnings
    assert "through 2 commits" in warning and "git fsck" in warning


def test_a_lost_commit_ends_the_history_and_not_the_build(three):
    lose(three, "HEAD~2")
    found = read(three)
    assert found.subjects == ["Second", "Third"]
    assert (found.past("a.py", "retries"), found.past("a.py", "timeout")) == ([], ["Third"])
    [warning] = found.warnings
    assert "is missing from this clone" in warning


def test_bare_clones_and_detached_worktrees_read_the_same(three, tmp_path):
    three.git("worktree", "add", "-q", "--detach", str(tmp_path / "tree"))
    assert read(clone(three, "--bare")).history == read(tmp_path / "tree").history == read(three).history


def test_several_roots(three):
    three.git("checkout", "-q", "--orphan", "other")
    three.commit("Another root", {"a.py": None, "b.py": "size = 4\n"})
    three.git("checkout", "-q", "main")
    three.merge("other", "Join")
    found = read(three)
    assert (found.past("b.py", "size"), found.past("a.py", "retries")) == (["Another root"], ["First"])
    assert (found.history.read, found.warnings) == (5, [])


def test_a_project_merged_in_as_a_subtree_keeps_its_past(three):
    three.git("checkout", "-q", "--orphan", "other")
    three.commit("Another root", {"a.py": None, "b.py": "size = 4\n"})
    three.git("checkout", "-q", "main")
    three.git("merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "other")
    three.git("read-tree", "--prefix=lib/", "-u", "other")
    three.commit("Take the library in")
    assert read(three).past("lib/b.py", "size") == ["Another root"]


def test_submodules_links_and_binaries_are_passed_over(three):
    for digit in "12":
        three.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},module")
        three.git("commit", "-q", "-m", f"Module {digit}")
    (three.path / "link.py").symlink_to("a.py")
    three.commit("Link", {"logo.bin": b"\0\1", "late.py": b"\0"})
    (three.path / "link.py").unlink()
    three.commit("Unlink", {"link.py": "real = True\n", "late.py": "text = True\n"})
    found = read(three)
    assert (found.history.read, found.warnings) == (7, [])
    assert found.past("a.py", "timeout") == ["First", "Third"]
    assert "module" not in {change.path for c in found.history.commits.values() for change in c.changes}


@pytest.mark.parametrize(
    "when",
    [b"0 +0000", b"99999999999999 +0000", b"-5 +0000", b"soon", b"2500000000 +0000", b"1" * 40 + b" +0100"],
)
def test_an_absurd_date_is_no_date(three, when):
    commit = raw_commit(three, b"Odd", b"A <a@example.com> " + when)
    commits = read(three).history.commits
    assert (commits[commit].date, commits[commit].time) == (None, commits[commits[commit].parents[0]].time)


def test_a_date_is_the_authors_own(repo):
    commit = repo.commit("Late", {"a.py": "a = 1\n"}, date="2024-03-01T23:30:00-08:00")
    assert read(repo).history.commits[commit].date == "2024-03-01"


def test_other_encodings(three):
    text = "Réduire le délai, parce que le serveur ferme la connexion après une minute"
    declared = raw_commit(three, "遅延を減らす".encode("shift_jis"), headers=b"encoding Shift_JIS\n")
    undeclared = raw_commit(three, text.encode("latin-1"))
    three.commit("Latin", {"latin.py": f"# {text}\nx = 1\n".encode("latin-1")})
    three.commit("Wide", {"wide.py": "first = 1\nsecond = 2\n".encode("utf-16")})
    three.commit("Wider", {"wide.py": "first = 1\nsecond = 22\n".encode("utf-16")})
    found = read(three)
    assert [found.history.commits[c].message for c in (declared, undeclared)] == ["遅延を減らす", text]
    assert found.past("latin.py", "Réduire") == ["Latin"]
    assert found.past("wide.py", "first") == ["Wide"]
    assert found.past("wide.py", "second") == ["Wide", "Wider"]


def test_empty_huge_and_strange_messages(three):
    empty, huge = three.commit(""), three.commit("Huge\n\n" + "word " * 60_000)
    strange = raw_commit(three, b"Before\n\x01after\0hidden", b" <> 1704200000 +0000")
    last = edit(three, "Last", "a.py", "retries = 1", "retries = 5")
    found = read(three)
    commits = found.history.commits
    assert (commits[empty].message, len(commits[huge].message)) == ("", MAX_MESSAGE_LENGTH)
    assert (commits[strange].subject, commits[strange].author, commits[last].subject) == (
        "Before",
        "Unknown",
        "Last",
    )
    assert found.warnings == [
        f"A limit was met. The message of commit {huge[:12]} was cut to its first 100,000 characters."
    ]


def test_odd_paths_and_lines_that_look_like_a_diff(repo):
    names = [
        "a b#[1].py",
        'q"\\t\t.py',
        "new\nline.py",
        "文档/é.py",
        "A.py",
        "a.py",
        "-rf",
        ":x",
        "\x01y",
        "*",
    ]
    names.append(os.fsdecode(b"caf\xe9.py"))
    tricky = "-- a/x\n++ b/x\n@@ -1 +1 @@\ndiff --git a b\n\\ No newline at end of file\n\x01\r\x0c\n"
    repo.commit("Add", {name: f"{tricky}value_{n} = 1".encode() for n, name in enumerate(names)})
    repo.commit("Edit", {name: f"{tricky}value_{n} = 2".encode() for n, name in enumerate(names)})
    found = read(repo)
    assert len(found.snapshot.files) == len(names)
    for path in found.snapshot.files:
        assert (found.past(path, "value_"), found.past(path, "diff --git")) == (["Add", "Edit"], ["Add"])


def test_very_long_lines(repo):
    repo.commit("Add", {"a.py": f"DATA: list = [{'(1, [' * 40_000}]\nsize = 1\n"})
    edit(repo, "Edit", "a.py", "]\nsize = 1", "2]\nsize = 2")
    assert read(repo).past("a.py", "size") == ["Add", "Edit"]


def test_nobodys_git_settings_change_the_result_or_run(three, tmp_path, monkeypatch):
    three.commit("Attributes", {".gitattributes": "*.py diff=spy\n"})
    expected = read(three)
    spy = f"touch {tmp_path / 'ran'}"
    settings = f"""
        [color]\nui = always\n[diff]\nnoprefix = true\nalgorithm = patience\nrenames = false\nexternal = {spy}
        [diff "spy"]\ntextconv = {spy}\n[log]\nshowSignature = true\ndate = relative\nmailmap = false
        [i18n]\nlogOutputEncoding = UTF-16\n[core]\nabbrev = 4
    """
    (tmp_path / "gitconfig").write_text(settings)
    with (three.path / ".git/config").open("a") as own:
        own.write(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    assert read(three) == expected
    assert not (tmp_path / "ran").exists()


def test_sha256_repositories(repo):
    (repo.path / ".git").rename(repo.path.parent / "unused")
    repo.git("init", "-q", "--object-format=sha256")
    repo.commit("First", {"a.py": SETTINGS})
    edit(repo, "Second", "a.py", "workers = 2", "workers = 20")
    assert read(repo).past("a.py", "workers") == ["First", "Second"]
