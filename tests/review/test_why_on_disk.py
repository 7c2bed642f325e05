"""`why` in a checkout that has moved on from the wiki's commit."""

import json
import shutil

import pytest

import wikigen
from tests.support.repos import cli
from tests.support.sample import PAUSE_LINE, PAUSE_REASON, RETRY, files_of, shop
from wikigen.server.hover import BufferReasons

BUILT = RETRY.format(pause=2.5).lstrip()
COMMENTED = "# We send at most 40 rows because the bank's server drops larger batches.\nBATCH = 40\n"
SHIFTED = "import os\nimport sys\n" + BUILT  # The pause is on line 7.


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = shop(tmp_path_factory.mktemp("disk") / "shop")
    project.commit(
        "Add a plan", {"private/plan.py": "plan = 1\n", "shop/owner.py": 'OWNER = "ann@shop.io"\n'}
    )
    project.commit("Add batches", {"shop/batch.py": COMMENTED})
    project.opened, project.built = project.build(exclude=["private/"]), project.git("rev-parse", "HEAD")
    return project


@pytest.fixture
def project(built):
    built.why = lambda target: built.opened.why(target, worktree=True, repo=built.path)
    yield built
    built.git("reset", "-q", "--hard", built.built)
    built.git("clean", "-qfd")


def gives_the_pause(answer):
    return answer["status"] == "answered" and answer["citations"][0]["quote"] == PAUSE_REASON


@pytest.mark.parametrize("target", [PAUSE_LINE, "shop/retry.py:8-15", "shop/retry.py", "with_retries"])
def test_an_unchanged_file_gets_the_same_answer(project, target):
    assert project.why(target) == project.opened.why(target)


@pytest.mark.parametrize("text", [SHIFTED, SHIFTED.replace("\n", "\r\n"), SHIFTED.replace(" = 2.5", "=2.5")])
def test_a_line_is_followed_to_where_it_is_now(project, text):
    project.write({"shop/retry.py": text.encode()})
    answer = project.why("shop/retry.py:7")
    assert gives_the_pause(answer) and f"is {PAUSE_LINE} of commit" in answer["answer"]
    assert project.why(PAUSE_LINE)["status"] == "not_recorded"


def test_a_new_line_does_not_get_the_reason_of_its_number(project):
    project.write({"shop/retry.py": BUILT.replace("PAUSE = ", "LIMIT = 9\nPAUSE = ")})
    answer = project.why(PAUSE_LINE)
    assert (answer["status"], answer["leads"]) == ("not_recorded", []) and "written after" in answer["answer"]


@pytest.mark.parametrize("lines", ["5", "4-6", "3-5"])
def test_the_reason_of_an_edited_line_is_only_a_lead(project, lines):
    project.write({"shop/retry.py": RETRY.format(pause=0.1)})
    answer = project.why(f"shop/retry.py:{lines}")
    assert answer["status"] == "not_recorded" and "before the edit" in answer["answer"]
    assert (answer["leads"][0]["quote"], answer["leads"][0]["standing"]) == (PAUSE_REASON, "unknown")


def test_a_range_has_the_reasons_of_the_lines_that_are_still_in_it(project):
    project.write({"shop/retry.py": BUILT.replace("PAUSE = ", "LIMIT = 9\nPAUSE = ")})
    assert gives_the_pause(answer := project.why("shop/retry.py:3-6")) and "its part" in answer["answer"]
    project.write({"shop/retry.py": BUILT.replace("PAUSE = 2.5\n", "")})
    assert PAUSE_REASON not in str(project.why("shop/retry.py:1-9"))


def test_a_comment_that_was_rewritten_is_no_longer_the_reason(project):
    hover, file = BufferReasons(project.wiki), project.path / "shop/batch.py"
    assert project.why("shop/batch.py:2")["status"] == "answered" and hover.at(file, COMMENTED, 2)
    project.write({"shop/batch.py": (text := COMMENTED.replace("drops", "bills for"))})
    answer = project.why("shop/batch.py:2")
    assert answer["status"] == "not_recorded" and "drops" in answer["leads"][0]["quote"]
    assert hover.at(file, text, 2) is None


def test_a_symbol_says_that_it_has_changed_and_not_that_it_has_shifted(project):
    project.write({"shop/retry.py": SHIFTED})
    assert project.why("with_retries") == project.opened.why("with_retries")
    project.write(
        {
            "shop/retry.py": SHIFTED.replace(
                "        except OSError:\n", "        except OSError:\n            log()\n"
            )
        }
    )
    assert "has changed since" in project.why("shop/retry.py::with_retries")["answer"]


@pytest.mark.parametrize("state", ["untracked", "staged", "committed"])
def test_a_renamed_file(project, state):
    project.write({"shop/retry.py": None, "shop/again.py": SHIFTED})
    if state != "untracked":
        project.git("add", "-A") if state == "staged" else project.commit("Rename")
    before = files_of(project.path)
    assert gives_the_pause(project.why("shop/again.py:7"))
    assert files_of(project.path) == before
    with pytest.raises(wikigen.UsageError, match="is not on disk"):
        project.why(PAUSE_LINE)


def test_a_new_file(project):
    project.write({"shop/fresh.py": "FRESH = 1\n"})
    answer = project.why("shop/fresh.py:1")
    assert answer["status"] == "not_recorded" and "the file is new" in answer["answer"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("private/plan.py:1", "excluded"),
        ("private/plan.py:900", "excluded"),
        ("shop/retry.py:900", "from 1 to 17"),
        ("shop/retry.py:0", "from 1 to 17"),
        ("../outside.py:1", "no file"),
        ("shop/main.py:1", "cannot be read as text"),
        (" ", "empty"),
        ("x" * 5000 + ":1", "no file"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_answered(project, target, message):
    project.write({"shop/retry.py": SHIFTED, "../outside.py": "a = 1\n", "shop/main.py": None})
    (project.path / "shop/main.py").symlink_to(project.path.parent / "outside.py")
    with pytest.raises(wikigen.UsageError, match=message):
        project.why(target)


def why(project, *arguments, **options):
    return cli("why", *arguments, "--wiki", project.wiki, "--json", **{"cwd": project.path} | options)


def test_the_command_warns_only_of_a_file_that_differs(project):
    project.write({"shop/retry.py": SHIFTED, "shop/owner.py": b'OWNER = "ann@shop.io"\r\n'})
    done = why(project, PAUSE_LINE)
    assert (
        "differs" in done.stderr and "--worktree" in done.stderr and gives_the_pause(json.loads(done.stdout))
    )
    assert "--worktree" in why(project, "shop/retry.py:17").stderr
    assert why(project, "shop/owner.py:1").stderr == ""
    done = why(project, "./retry.py:7", "--worktree", cwd=project.path / "shop")
    assert done.stderr == "" and gives_the_pause(json.loads(done.stdout))
    assert gives_the_pause(project.why(f"{project.path}/shop/retry.py:7"))


def test_a_copy_of_the_wiki_answers_with_no_repository_and_no_git(project, repo, tmp_path):
    repo.commit("Start another project", {"shop/retry.py": "other = 1\n"})
    shutil.copytree(project.wiki, repo.path / "copy")
    for folder, env in ((repo.path, {}), (tmp_path, {}), (tmp_path, {"PATH": ""})):
        done = cli("why", PAUSE_LINE, "--wiki", repo.path / "copy", "--json", cwd=folder, env=env)
        assert done.stderr == "" and gives_the_pause(json.loads(done.stdout))
    done = why(project, PAUSE_LINE, "--worktree", cwd=repo.path)
    assert done.returncode == 2 and "not in a checkout of shop" in done.stderr
