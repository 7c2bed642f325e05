"""A whole build from GitLab: each of its ways of merging leads from a line to the reason."""

import json
from types import SimpleNamespace

import pytest

import wikigen
from tests.connectors.test_everywhere import IN_ISSUE, IN_REVIEW, IN_SLACK, PAY, REFUND, REFUSAL, SHIP
from tests.support.gitlab import GitLab, note, on_lines
from tests.support.repos import Repo, cli

PROJECT = "acme/pay/shop"
IN_SECOND_ISSUE = "Labels are printed twice because the courier keeps one copy at the depot."
NOT_PLANNED = "We will not add gift cards because they need a banking licence that the shop lacks."
LABEL = "def print_label(parcel):\n    copies = {}\n    return printer(parcel, copies)\n"
REVIEWED = "c" * 40  # No clone has it.


def make_shop(repo, gitlab):
    repo.git("remote", "add", "origin", f"git@code.example:{PROJECT}.git")
    files = {"pay.py": PAY.format(30), "refund.py": REFUND.format("round"), "ship.py": SHIP.format(1000)}
    repo.commit("Start", files | {"label.py": LABEL.format(1)})

    repo.git("checkout", "-q", "-b", "wait")
    tweak = repo.commit("tweak", {"pay.py": PAY.format(55)})
    repo.git("checkout", "-q", "main")
    merge = repo.merge("wait", f"Merge branch 'wait' into 'main'\n\nWait\n\nSee merge request {PROJECT}!1")
    private = [note("We also wait because of the layoffs.", "mia", internal=True)]
    gitlab.issue(2, "Payments hang", "Some never return.", discussions=[[note(IN_ISSUE, "mia")], private])
    gitlab.issue(9, "`charge` waits because of the layoffs", confidential=True)
    gitlab.merge_request(
        1, "Wait longer for the gateway", "Implements #2", merge_commit_sha=merge, closes=[2],
        commits=[(tweak, "tweak")], files=["pay.py"],
    )  # fmt: skip

    # Squashed and fast-forwarded, with no number in its message, onto a file whose lines had moved.
    repo.commit("Import", {"refund.py": "from math import floor\n\n\n" + REFUND.format("round")})
    squash = repo.commit("update", {"refund.py": "from math import floor\n\n\n" + REFUND.format("floor")})
    gitlab.files[REVIEWED, "refund.py"] = REFUND.format("floor")
    review = on_lines("refund.py", 2, REVIEWED, note("Why floor?", "mia"), note(IN_REVIEW, "ben"))
    gitlab.merge_request(
        2, "Update refunds", author="ben", squash_commit_sha=squash, commits=[(REVIEWED, "wip")],
        discussions=[review], files=["refund.py"],
    )  # fmt: skip

    steps = [(repo.commit("numbers", {"ship.py": SHIP.format(250)}), "numbers")]
    steps.append((repo.commit("notes", {"NOTES": "Orders\n"}), "notes"))
    gitlab.merge_request(3, "Ship smaller batches", IN_SLACK, "ben", commits=steps, files=["ship.py"])

    repo.commit("copies (#3)", {"label.py": LABEL.format(2)})
    gitlab.issue(3, "Labels get lost", discussions=[[note(IN_SECOND_ISSUE, "mia")]])

    gitlab.merge_request(
        4, "Cache prices in Redis", "It would be faster because prices seldom change.", state="closed",
        files=["pay.py"], discussions=[[note(REFUSAL, "mia")]],
    )  # fmt: skip
    gitlab.issue(
        5, "Add gift cards", labels=["resolution::won't do"], discussions=[[note(NOT_PLANNED, "mia")]]
    )


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("gitlab") / "shop")
    with GitLab(PROJECT, root="/lab") as gitlab:
        make_shop(repo, gitlab)
        build = ["build", repo.path, "--wiki", repo.wiki, "--embedder", "none", "--json"]
        runs = [cli(*build, "--gitlab-url", gitlab.address, env=gitlab.environment) for _ in range(2)]
    assert runs[0].returncode == 0, runs[0].stderr
    reports = [json.loads(run.stdout) for run in runs]
    assert [(report["changed"], report["warnings"]) for report in reports] == [(True, []), (False, [])]
    return SimpleNamespace(repo=repo, web=f"{gitlab.address}/{PROJECT}", wiki=wikigen.Wiki(repo.wiki))


@pytest.mark.parametrize(
    ("target", "reason", "ref", "address"),
    [
        ("pay.py:2", IN_ISSUE, "#2", "issues/2#note_"),
        ("refund.py:5", IN_REVIEW, "!2", "merge_requests/2#note_"),
        ("ship.py:2", IN_SLACK, "!3", "merge_requests/3"),
        ("label.py:2", IN_SECOND_ISSUE, "#3", "issues/3#note_"),
    ],
)
def test_why(shop, target, reason, ref, address):
    answer = shop.wiki.why(target)
    best = answer["citations"][0]
    assert reason in best["quote"] and best["ref"] == PROJECT + ref
    assert best["url"].startswith(f"{shop.web}/-/{address}") and "pull request" not in answer["answer"]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Why is the timeout in charge 55 seconds?", IN_ISSUE),
        ("Why are refund amounts rounded down?", IN_REVIEW),
        ("Why don't we just cache prices in Redis?", REFUSAL),
    ],
)
def test_ask(shop, question, reason):
    answer = shop.wiki.ask(question)
    assert answer["status"] == "answered" and reason in answer["citations"][0]["quote"]


def test_a_question_about_a_merge_request(shop):
    assert shop.wiki.ask("What was !3 about?")["citations"][0]["ref"] == f"{PROJECT}!3"


def test_decisions(shop):
    statuses = [
        [
            each["status"]
            for each in shop.wiki.decisions()
            if any(reason in c["quote"] for c in each["citations"])
        ]
        for reason in (IN_ISSUE, IN_SLACK, REFUSAL, NOT_PLANNED)
    ]
    assert statuses == [["accepted"], ["accepted"], ["rejected"], ["rejected"]]


def test_search_tells_a_merge_request_from_the_issue_of_its_number(shop):
    assert [shop.wiki.search(text)[0]["ref"] for text in ("!2", "#2")] == [f"{PROJECT}!2", f"{PROJECT}#2"]


def test_review(shop):
    shop.repo.write({"refund.py": "from math import floor\n\n\n" + REFUND.format("round")})
    [found] = shop.wiki.review(repo=shop.repo.path)["reasons"]
    assert IN_REVIEW in found["citation"]["quote"]


def test_the_site_and_the_terminal_use_gitlabs_words(shop):
    files = [file for file in (shop.repo.wiki / "site").rglob("*") if file.suffix in (".html", ".md")]
    pages = {file.name: file.read_text() for file in files}
    assert [name for name, text in pages.items() if "pull request" in text.lower()] == []
    assert any(
        "merge request" in text and f"{shop.web}/-/merge_requests/3" in text for text in pages.values()
    )
    assert f"merge request {PROJECT}!2" in cli("why", "refund.py:5", "--wiki", shop.repo.wiki).stdout
    assert shop.wiki.check()["broken"] == []


def test_nothing_confidential_is_anywhere(shop):
    files = [file for file in shop.repo.wiki.rglob("*") if file.is_file()]
    assert [file for file in files if b"layoffs" in file.read_bytes()] == []
