"""What is read as the change, and bad input."""

import pytest

from tests.conftest import SECRET
from tests.support.repos import Repo, cli
from wikigen.errors import UsageError
from wikigen.review.build_review import MOST_LINES
from wikigen.review.wiki_lines import FAR_APART


def refs(report):
    return [one["citation"]["ref"] for one in report["reasons"]]


def test_the_index_and_the_working_tree_are_two_changes(till, clone):
    clone.write(clone.without_wait)
    assert clone.review(staged=True)["reasons"] == []
    clone.git("add", ".")
    clone.edit("timeout=30", "timeout=10")
    assert refs(clone.review(staged=True)) == [till.wait]
    assert refs(clone.review()) == [till.timeout]


def test_a_hook_is_shown_the_index_that_is_being_committed(till, clone, monkeypatch):
    index = clone.path / ".git/index"
    before = index.read_bytes()
    clone.write(clone.without_wait)
    clone.git("add", ".")
    monkeypatch.setenv("GIT_INDEX_FILE", str(index.rename(index.with_suffix(".lock"))))
    index.write_bytes(before)
    assert refs(clone.review(staged=True)) == [till.wait]


def test_a_range_starts_where_its_branches_part(till, clone):
    clone.git("checkout", "-qb", "topic")
    commit = clone.commit("Hurry", clone.without_wait)
    clone.commit("More", {"notes.txt": "More\n"})
    clone.git("checkout", "-q", "main")
    clone.commit("Elsewhere", {"shop/limits.py": None})
    for change in (commit, "main..topic", "main...topic", "..topic"):
        assert refs(clone.review(change)) == [till.wait], change


def test_renames_binary_files_links_and_odd_names_are_read(till, clone):
    clone.write(
        {"shop/pay.py": None, "shop/bé zahl.py": clone.without_wait["shop/pay.py"], "logo.png": b"\0\2"}
    )
    (clone.path / "shop/link.py").symlink_to(till.path / "shop/pay.py")
    clone.write({"ignored.log": till.pay, "latin.py": b"name = 'caf\xe9'\n"})
    assert refs(clone.review()) == [till.wait]
    assert refs(clone.review(clone.commit("Move", {"ignored.log": None}))) == [till.wait]


def test_windows_line_ends_change_nothing(till, clone):
    clone.write({"shop/pay.py": b"\xef\xbb\xbf" + till.pay.replace("\n", "\r\n").encode()})
    assert not any(clone.review().values())


@pytest.mark.parametrize("staged", [False, True])
def test_a_merge_in_progress_is_read(till, clone, staged):
    clone.git("checkout", "-qb", "topic")
    clone.commit("Hurry", {"shop/pay.py": clone.without_wait["shop/pay.py"].replace("list(", "tuple(")})
    clone.git("checkout", "-q", "main")
    clone.commit("Sort", {"shop/pay.py": till.pay.replace("list(", "sorted(")})
    with pytest.raises(AssertionError):
        clone.git("merge", "topic")
    report = clone.review(staged=staged)
    assert refs(report) == [till.wait]
    assert "merge is in progress" in report["warnings"][0]


def test_nothing_is_written_and_no_filter_is_run(till, clone, tmp_path):
    for name in ("filter.own.clean", "diff.own.textconv", "core.fsmonitor"):
        clone.git("config", name, f"touch {tmp_path}/ran; cat")
    clone.write(clone.without_wait | {".gitattributes": "* filter=own diff=own\n", "copy.txt": "*.log\n"})

    def state():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = state()
    assert refs(clone.review()) == [till.wait]
    assert clone.review(staged=True)["reasons"] == []
    assert state() == before


def test_it_warns_when_the_wiki_is_far_behind_or_already_has_the_change(till, clone):
    assert "built after this change" in clone.review(till.wait)["warnings"][0]
    for _ in range(FAR_APART):
        clone.git("commit", "-qm", "Later", "--allow-empty")
    clone.write(clone.without_wait)
    report = clone.review()
    assert refs(report) == [till.wait]
    assert f"{FAR_APART} commits apart" in report["warnings"][0]


def test_a_large_change_is_summarised_by_file(clone):
    clone.write(clone.without_wait | {"data.py": "".join(f"A{n} = {n}\n" for n in range(MOST_LINES))})
    report = clone.review()
    assert report["files"] == [
        {"path": "shop/pay.py", "added": 0, "removed": 1, "reasons": 2},
        {"path": "data.py", "added": MOST_LINES, "removed": 0, "reasons": 0},
    ]
    assert "summarised by file" in report["warnings"][0]


def test_what_the_wiki_keeps_out_is_never_named(repo):
    repo.commit("Start", {"private/plan.py": "A = 1\n", "open.py": "B = 1\n"})
    wiki = repo.build(exclude=["private/", "*.hidden"])
    data = "".join(f"A{n} = {n}\n" for n in range(MOST_LINES))
    repo.write(
        {"private/plan.py": "A = 2\n", "private/new.py": "C = 1\n", "new.hidden": "D\n", ".env": "E=1\n"}
    )
    repo.write({"open.py": f"token = '{SECRET}'\n{data}"})
    report = wiki.review(repo=repo.path)
    assert [file["path"] for file in report["files"]] == ["open.py"]
    assert SECRET not in str(report)


def test_a_shallow_clone_is_read_as_far_as_it_goes(till, clone, tmp_path):
    clone.commit("Later", {"notes.txt": "More\n"})
    clone.commit("Hurry", clone.without_wait)
    shallow = tmp_path / "shallow"
    clone.git("clone", "-q", "--depth=2", f"file://{clone.path}", str(shallow))
    report = till.opened.review("HEAD", repo=shallow)
    assert refs(report) == [till.wait]
    assert "This clone lacks" in report["warnings"][0]
    for change in ("HEAD~1", "HEAD~3..HEAD", f"{till.wait}..HEAD"):
        with pytest.raises(UsageError, match="git fetch --unshallow"):
            till.opened.review(change, repo=shallow)


def test_bad_input_is_status_2_with_the_remedy(till, clone, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit("Start", {"main.c": "int main;\n"})
    (tmp_path / "plain").mkdir()
    clone.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    for options, words in [
        ({"range": "nowhere..HEAD"}, "no revision `nowhere`"),
        ({"range": "--output=x"}, "no revision"),
        ({"range": "HEAD", "staged": True}, "give one of them"),
        ({"repo": other.path}, "not the repository that the wiki"),
        ({"repo": tmp_path / "plain"}, "not a git repository"),
        ({"repo": tmp_path / "absent"}, "--repo"),
        ({"repo": Repo(tmp_path / "unborn").path}, "no commit to compare with"),
        ({"repo": tmp_path / "bare"}, "no working tree"),
    ]:
        with pytest.raises(UsageError, match=words):
            till.opened.review(**{"repo": clone.path} | options)
    done = cli("review", "nowhere", "--wiki", till.wiki, cwd=clone.path)
    assert (done.returncode, done.stdout) == (2, "")


def test_the_command_prints_the_reason_from_any_folder(till, clone):
    clone.write(clone.without_wait)
    done = cli("review", "--wiki", till.wiki, cwd=clone.path / "tests", env={"COLUMNS": "110"})
    assert done.returncode == 0
    assert "shop/pay.py:8: Removed\n    > We sleep before a charge because the card reader" in done.stdout
    assert "Reaches: POST /pay\nTests to run: tests/test_pay.py::test_charge\n" in done.stdout
