"""A rebuild replays only what the cache lacks, and no change of the history leaves a stale result."""

import pytest

from tests.history.support import clone, edit, read
from wikigen.history import build_history, changed_files, lineage, tracer
from wikigen.storage import cache as cache_module

LONG_LINE = "patience_of_the_provider = measure_in_seconds(gateway)\n"
SHORTER_LINE = "retries_allowed = 3\n"  # long enough to be followed when it moves, but not when it comes back


@pytest.fixture
def replayed(monkeypatch):
    """The scripts that have been replayed."""
    scripts, replay = [], tracer.replay

    def noted(one, inputs):
        scripts.append(one)
        return replay(one, inputs)

    monkeypatch.setattr(tracer, "replay", noted)
    return scripts


@pytest.fixture
def rebuild(tmp_path, replayed):
    """Gives the result and how many scripts it took, once a cold build has given the same."""

    def check(place):
        cold = read(place)
        replayed.clear()
        warm = read(place, tmp_path / "cache")
        assert repr(warm) == repr(cold)
        assert len(set(replayed)) == len(replayed)
        return warm, len(replayed)

    return check


def count_up(repo, path, steps):
    return [repo.commit(f"Step {step}", {path: f"first = 0\n\n\nstep = {step}\n"}) for step in steps]


def test_each_new_commit_costs_one_script_night_after_night(repo, rebuild):
    count_up(repo, "a.py", range(4))
    count_up(repo, "b.py", range(4))
    assert [rebuild(repo)[1], rebuild(repo)[1]] == [8, 0]
    for step, path in enumerate(["a.py", "a.py", "b.py"], 4):
        count_up(repo, path, [step])
        assert rebuild(repo)[1] == 1
    repo.git("mv", "a.py", "c.py")
    repo.commit("Rename")
    assert rebuild(repo)[1] == 0


@pytest.mark.parametrize(("recent", "scripts"), [(500, 2), (1, 4)])
def test_an_old_branch_is_replayed_from_a_stored_version_or_else_from_the_first(
    repo, rebuild, monkeypatch, recent, scripts
):
    monkeypatch.setattr(lineage, "_RECENT_VERSIONS", recent)
    first, _ = count_up(repo, "a.py", range(2))
    repo.git("checkout", "-q", "-b", "old")
    aside = edit(repo, "Aside", "a.py", "first = 0", "first = 1")
    repo.git("checkout", "-q", "main")
    count_up(repo, "a.py", range(2, 5))
    count_up(repo, "b.py", range(3))
    rebuild(repo)
    repo.merge("old", "Merge")
    found, cost = rebuild(repo)
    assert (found.run("a.py", "first").commits, cost) == ((first, aside), scripts)


def test_a_force_push_costs_only_its_own_commit(repo, rebuild):
    old = count_up(repo, "a.py", range(4))
    rebuild(repo)
    repo.git("reset", "-q", "--hard", "HEAD~2")
    new = count_up(repo, "a.py", [9])
    found, cost = rebuild(repo)
    assert (found.run("a.py", "step").commits, cost) == ((*old[:2], *new), 1)


def test_a_commit_that_is_ignored_later_leaves_the_lines_of_files_that_did_not_change(repo, rebuild):
    first, second, third = count_up(repo, "a.py", range(3))
    assert rebuild(repo)[0].run("a.py", "step").commits == (first, second, third)
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"{second}\n"})
    assert rebuild(repo)[0].run("a.py", "step").commits == (first, third)


def test_a_restored_line_loses_its_origin_when_another_file_repeats_it(repo, rebuild):
    origin = repo.commit("Write", {"a.py": f"x = 1\n{LONG_LINE}"})
    repo.commit("Remove", {"a.py": "x = 1\n"})
    restored = repo.commit("Restore", {"b.py": LONG_LINE})
    assert rebuild(repo)[0].run("b.py", "patience").commits == (origin, restored)
    repo.commit("Repeat", {"c.py": LONG_LINE})
    assert rebuild(repo)[0].run("b.py", "patience").commits == (restored,)


def test_a_line_that_comes_back_costs_the_file_that_had_it_and_not_those_that_lent_to_that_file(
    repo, rebuild, monkeypatch
):
    monkeypatch.setattr(lineage, "_RECENT_VERSIONS", 1)
    count_up(repo, "lender.py", range(5))
    lent = edit(repo, "Write", "lender.py", "first = 0\n", f"first = 0\n{SHORTER_LINE}")
    repo.commit("Move", {"lender.py": "first = 0\n\n\nstep = 4\n", "a.py": SHORTER_LINE})
    origin = repo.commit("Add", {"a.py": SHORTER_LINE + LONG_LINE})
    repo.commit("Remove", {"a.py": SHORTER_LINE})
    count_up(repo, "b.py", range(2))
    assert rebuild(repo)[0].run("a.py", "retries").commits == (lent,)
    restored = repo.commit("Restore", {"c.py": LONG_LINE})
    found, cost = rebuild(repo)
    assert (found.run("c.py", "patience").commits, cost) == ((origin, restored), 3)


@pytest.mark.parametrize(("ignored", "scripts"), [("Other line", 4), ("Moved line", 7)])
def test_a_change_to_a_files_past_reaches_another_file_only_with_the_lines_that_went_there(
    repo, rebuild, monkeypatch, ignored, scripts
):
    monkeypatch.setattr(lineage, "_RECENT_VERSIONS", 1)
    moved = SHORTER_LINE.replace("3", "5")
    origin = repo.commit("Write", {"a.py": f"first = 0\n\n\n{SHORTER_LINE}"})
    edits = {
        "Other line": edit(repo, "Other line", "a.py", "first = 0", "first = 1"),
        "Moved line": edit(repo, "Moved line", "a.py", SHORTER_LINE, moved),
    }
    repo.commit("Move", {"a.py": "first = 1\n\n\n", "b.py": moved})
    for step in range(2):
        repo.commit(f"Step {step}", {"b.py": f"{moved}step = {step}\n"})
    count_up(repo, "c.py", [0])
    rebuild(repo)
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"{edits[ignored]}\n"})
    found, cost = rebuild(repo)
    assert set(found.run("b.py", "retries").commits) == {origin, edits["Moved line"]} - {edits[ignored]}
    assert cost == scripts + 1  # The list of ignored commits is a file too.


def test_the_size_of_a_batch_changes_nothing(repo, monkeypatch):
    repo.commit("Write", {"a.py": f"x = 1\n{LONG_LINE}"})
    repo.commit("Remove", {"a.py": "x = 1\n"})
    count_up(repo, "b.py", range(2))
    repo.commit("Restore", {"c.py": LONG_LINE})
    whole = read(repo)
    monkeypatch.setattr(build_history, "_READ_TOGETHER", 2)
    assert repr(read(repo)) == repr(whole)


def test_a_deepened_clone_gives_lines_their_older_commits(repo, rebuild):
    commits = count_up(repo, "a.py", range(5))
    shallow = clone(repo, "--depth", "2")
    for option, known in ((None, 1), ("--deepen=2", 3), ("--unshallow", 5)):
        if option:
            repo.git("-C", str(shallow), "fetch", "-q", option)
        run = rebuild(shallow)[0].run("a.py", "step")
        assert (run.commits, run.older) == (tuple(commits[-known:]), known < 5)


def test_a_commit_comes_after_its_parent_whatever_its_clock_said(repo, rebuild):
    dates = ["2090-01-01T00:00:00Z", "1980-01-01T00:00:00Z", "1980-01-01T00:00:00Z"]
    origin = repo.commit("Write", {"a.py": f"x = 1\n{LONG_LINE}"}, date=dates[0])
    repo.commit("Remove", {"a.py": "x = 1\n"}, date=dates[1])
    restored = repo.commit("Restore", {"b.py": LONG_LINE}, date=dates[2])
    assert rebuild(repo)[0].run("b.py", "patience").commits == (origin, restored)


def test_a_killed_first_build_does_not_compare_the_same_trees_again(repo, tmp_path, monkeypatch):
    commits = count_up(repo, "a.py", range(5))
    for module in (cache_module, changed_files):
        monkeypatch.setattr(module, "SAVED_TOGETHER", 2)
    scanned, scan = [], changed_files._scan

    def killed_once(repository, batch, content_filter):
        scanned.append(batch)
        if len(scanned) == 2:
            raise KeyboardInterrupt
        return scan(repository, batch, content_filter)

    monkeypatch.setattr(changed_files, "_scan", killed_once)
    with pytest.raises(KeyboardInterrupt):
        read(repo, tmp_path / "cache")
    assert read(repo, tmp_path / "cache").run("a.py", "step").commits == tuple(commits)
    assert scanned[2:] == [commits[2:4], commits[4:]]
