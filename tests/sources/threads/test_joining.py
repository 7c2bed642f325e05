"""From kept threads to evidence, nodes and edges."""

import shutil

import pytest

from tests.sources.threads.support import PAY, REASON
from tests.support.exports import (
    slack_message,
    write_json,
)
from tests.support.github import comment, inline
from wikigen.model.evidence import Span


def test_merge_squash_and_rebase(shop):
    repo, github = shop.repo, shop.github
    repo.git("switch", "-qc", "topic")
    branch = [repo.commit(f"Step {n}", {f"step{n}.py": "a = 1\n"}) for n in (1, 2)]
    repo.git("switch", "-q", "main")
    direct = repo.commit("Unrelated", {"other.py": "a = 1\n"})
    merge = repo.merge("topic", "Bring it in")
    squash = shop.tweak("All in one")
    long = "A subject that goes on for so long that GitHub cuts it short in its headline"
    rebased = [repo.commit(subject, {"more.py": f"# {subject}\n"}) for subject in (long, "Second")]
    repo.commit("Repair what #3 broke", {"more.py": "a = 2\n"})
    github.pull(1, "Merged", merge=merge)
    github.pull(2, "Squashed", merge=squash, commits=[("1" * 40, "Unrelated"), ("2" * 40, "More")])
    github.pull(3, "Rebased", merge=rebased[1], commits=[("3" * 40, long[:69] + "…"), ("4" * 40, "Second")])
    github.pull(4, "Stable into main", merge="5" * 40, commits=[(c, "") for c in (direct, squash)])

    evidence = shop.join()
    explained = [set(evidence[f"acme/shop#{n}"].explains) for n in (1, 2, 3, 4)]
    assert explained == [{merge, *branch}, {squash}, set(rebased), {direct}]
    assert {commit for commit, pull in shop.edges("MERGED_IN") if pull == "acme/shop#3"} == set(rebased)
    assert evidence["acme/shop#2"].about == ("pay.py::charge_card", "pay.py")


def test_a_rebase_is_known_by_its_files_where_the_export_lists_no_commits(shop):
    earlier = shop.tweak("Earlier", 40)
    rebased = [shop.tweak("First"), shop.repo.commit("Second", {"more.py": "a = 1\n"})]
    shop.github.pull(1, "Earlier", merge=earlier, files=["pay.py"])
    shop.github.pull(2, "Rebased", merge=rebased[1], files=["pay.py", "more.py"])
    evidence = shop.join()
    assert [set(evidence[f"acme/shop#{n}"].explains) for n in (1, 2)] == [{earlier}, set(rebased)]


@pytest.mark.parametrize(
    ("message", "body", "remark", "closes"),
    [
        ("tweak (#31)", "Resolves #18", "", True),
        ("tweak (#31)", "- [x] fixes https://github.com/Acme/Shop/issues/18", "", True),
        ("tweak\n\nCloses #18", "", "", True),
        ("tweak (#31)", "See #18", "", False),
        ("tweak (#18)", "", "", False),
        ("tweak (#31)", "", "Fixed by #31", False),
        ("tweak", "", "Fixed in {commit}.", False),
    ],
)
def test_the_ways_from_a_commit_to_an_issue(shop, message, body, remark, closes):
    commit = shop.tweak(message)
    comments = [comment("+1"), comment(REASON, "mia", True), comment(remark.format(commit=commit[:8]))]
    shop.github.issue(18, "Payments hang", comments=comments)
    shop.github.pull(31, "Tweak", body, state="MERGED")
    shop.join()
    [reason] = shop.reasons("acme/shop#18")
    assert (reason.explains, reason.author, reason.url) == ((commit,), "mia", comments[1]["url"])
    assert bool(shop.edges("CLOSES")) == closes


@pytest.mark.parametrize("body", ["Resolves other/lib#18", "<!-- Example: Fixes #18 -->"])
def test_a_number_that_is_not_this_issue_joins_nothing(shop, body):
    shop.github.issue(18, "Payments hang", comments=[comment(REASON, "mia", True)])
    shop.github.pull(31, "Tweak", body, merge=shop.tweak())
    shop.join()
    assert shop.reasons("acme/shop#18")[0].explains == ()


@pytest.mark.parametrize("remote", [None, "git@github.com:someone/shop-fork.git"])
def test_a_fork_or_a_clone_without_a_remote(shop, remote):
    shop.repo.git("remote", *(["set-url", "origin", remote] if remote else ["remove", "origin"]))
    shop.github.pull(30, "Start", merge=shop.start)
    commit = shop.tweak("tweak\n\nFixes #18")
    shop.github.issue(18, "Payments hang", REASON)
    assert shop.join()["acme/shop#18"].explains == (commit,)


def test_the_settling_maintainer_outweighs_the_crowd_and_noise_is_gone(shop):
    crowd = [
        comment(f"I think it hangs because my network {n} is slow, so it breaks.", f"user{n}")
        for n in range(20)
    ]
    noise = [comment("Closed because it is stale.", "github-actions"), comment("LGTM!", "mia", True)]
    shop.github.issue(18, "Payments hang", comments=[*crowd, comment(REASON, "mia", True), *noise])
    shop.tweak("tweak\n\nFixes #18")
    evidence = shop.join().values()
    assert shop.reasons("acme/shop#18")[0].reason == REASON
    assert len(evidence) < 10 and not any("stale" in item.text or "LGTM" in item.text for item in evidence)


def test_templates_are_known_from_the_repository_and_from_repetition(shop):
    today, earlier = "Explain it here, because we need to know.", "Sign first, because the lawyers need that."
    shop.repo.commit("Add a template", {".github/pull_request_template.md": today})
    for number in range(1, 6):
        body = (
            f"{earlier}\n{today if number == 1 else ''}\n## Motivation\nGateway {number} hangs up at sixty."
        )
        shop.github.pull(number, "Tweak", body, f"user{number}", merge=shop.tweak("tweak", number))
    first = shop.join()["acme/shop#1"]
    assert (first.text, first.reason) == (
        "## Motivation\nGateway 1 hangs up at sixty.",
        "Gateway 1 hangs up at sixty.",
    )


def test_a_refusal_is_quoted_and_the_case_for_the_proposal_is_not(shop):
    github, case = shop.github, "We should use Redis because it is faster."
    verdict = "One more server is beyond what our users will run."
    thanks = comment("That is a pity, because I would have liked it.", "guest")
    github.pull(
        40, "Use Redis", case, "guest", files=["pay.py"], comments=[comment(verdict, "mia", True), thanks]
    )
    github.issue(41, "Use Redis", case, stateReason="NOT_PLANNED", comments=[comment(verdict, "mia", True)])
    github.issue(42, "Use Redis", case, labels=["wontfix"], comments=[comment(verdict, "mia", True)])
    github.pull(
        43,
        "Use Redis",
        case,
        "guest",
        comments=[comment("Closing, because it was slower in my trial.", "guest")],
    )
    github.issue(44, "Use Redis", case, stateReason="DUPLICATE")
    github.pull(45, "Use Redis in `charge_card`", case, state="OPEN")
    github.pull(46, "Wait longer for the gateway", REASON)
    by_hand = shop.tweak("Wait longer for the gateway\n\nCloses #46")

    evidence = shop.join()
    for number in (40, 41, 42):
        assert [(item.reason, item.rejected) for item in shop.reasons(f"acme/shop#{number}")] == [
            (verdict, True)
        ]
    assert evidence["acme/shop#40"].about == ("pay.py",)
    assert "slower" in shop.reasons("acme/shop#43")[0].reason
    assert not {"acme/shop#44", "acme/shop#45"} & evidence.keys()
    assert (evidence["acme/shop#46"].rejected, evidence["acme/shop#46"].explains) == (False, (by_hand,))


def test_a_refusal_by_someone_whom_github_does_not_mark_as_a_maintainer(shop):
    plea, refusal = (
        "We need it because our site is slow.",
        "We will not add Redis, because it is one more server.",
    )
    closed = {"stateReason": "NOT_PLANNED", "closedAt": "2024-06-01T00:00:00Z"}
    shop.github.issue(39, "Other", comments=[comment(REASON, "mia", True)])
    shop.github.issue(40, "Use Redis", comments=[comment(refusal, "ben"), comment(plea, "guest")], **closed)
    shop.github.issue(41, "Use Redis", comments=[comment(plea, "guest")], **closed)
    shop.github.issue(42, "Use Redis", refusal, "ben", **closed)
    shop.join()
    quoted = [[item.reason for item in shop.reasons(f"acme/shop#{number}")] for number in (40, 41, 42)]
    assert quoted == [[refusal], [], [refusal]]


def test_the_code_of_an_excluded_file_is_not_kept(shop):
    review = inline("pay.py", 2, HUNK, comment(REASON))
    shop.github.pull(31, "Tweak", merge=shop.tweak(), reviewThreads=[review])
    shop.join(exclude=["pay.py"])
    assert b"charge_card" not in shop.content()


def test_of_a_thread_that_led_nowhere_only_maintainers_and_what_names_code_count(shop):
    comments = [
        comment("It fails for me because my disk is full.", "guest"),
        comment("Note that `refund_card` waits because the bank is slow to answer.", "guest"),
        comment(REASON, "mia", True),
    ]
    shop.github.issue(18, "Help", "It fails because of something.", state="OPEN", comments=comments)
    shop.join()
    heard = [(item.author, item.about[:1]) for item in shop.reasons("acme/shop#18")]
    assert heard == [("mia", ()), ("guest", ("pay.py::refund_card",))]


def test_a_code_comment_leads_to_the_issue_that_it_names(shop):
    shop.repo.commit("Wait", {"wait.py": "def wait():\n    # See #18\n    sleep(55)\n"})
    shop.github.issue(18, "Payments hang", REASON, state="OPEN")
    assert shop.join()["acme/shop#18"].spans == (Span("wait.py", 3, 3),)


HUNK = "@@ -1,3 +1,3 @@\n def charge_card(card):\n-    timeout = 30\n+    timeout = 55"
SECOND = "@@ -6,3 +6,3 @@\n def refund_card(card):\n     timeout = 30\n     return send(card, timeout)"
MOVED = "import os\n\n\n" + PAY.lstrip()


@pytest.mark.parametrize(
    ("hunk", "line", "today", "span", "symbol"),
    [
        (HUNK, 2, MOVED.format(55), 5, "charge_card"),
        (HUNK, 2, MOVED.format("55.0"), 5, "charge_card"),
        (SECOND, 8, MOVED.format(55), 11, "refund_card"),
        ("", 2, MOVED.format(55), 5, "charge_card"),
        (HUNK, 2, MOVED.replace("    timeout = {}\n", ""), None, "charge_card"),
    ],
    ids=["moved", "edited", "one of two alike", "without its diff", "gone"],
)
def test_an_inline_comment_is_carried_to_todays_lines(shop, hunk, line, today, span, symbol):
    commit = shop.tweak()
    review = inline("pay.py", line, hunk, comment("Why this?"), comment(REASON, "mia", True), commit=commit)
    shop.github.pull(31, "Tweak", merge=commit, reviewThreads=[review])
    shop.repo.commit("Rename", {"pay.py": None, "billing/gateway.py": PAY.format(55)})
    shop.repo.commit("Edit", {"billing/gateway.py": today, "pay.py": "name_taken_again = True\n"})
    shop.join()
    [reason] = shop.reasons("acme/shop#31")
    assert reason.spans == ((Span("billing/gateway.py", span, span),) if span else ())
    assert reason.about[0] == f"billing/gateway.py::{symbol}"
    assert reason.explains == ((commit,) if span else ())


def test_another_trackers_tickets_and_merge_requests(shop, tmp_path):
    shop.repo.git("remote", "set-url", "origin", "https://gitlab.com/acme/shop.git")
    first, second = shop.tweak("PAY-12 tweak"), shop.tweak("Again\n\nSee merge request acme/shop!5", 56)
    said = {"text": REASON, "path": "pay.py", "line": 2, "commit": second}
    threads = [
        {"id": "PAY-12", "kind": "issue", "title": "Hang", "messages": [{"text": REASON}]},
        {"id": 5, "kind": "pull_request", "title": "Again", "state": "merged", "messages": [said]},
    ]
    evidence = shop.join(write_json(tmp_path / "threads.jsonl", *threads))
    assert (evidence["PAY-12"].explains, evidence["acme/shop!5"].explains) == ((first,), (second,))
    assert evidence["acme/shop!5"].url == "https://gitlab.com/acme/shop/-/merge_requests/5"
    assert shop.reasons("acme/shop!5")[0].spans == (Span("pay.py", 2, 2),)


def test_threads_about_excluded_files_leave_no_trace(shop):
    github, hidden = shop.github, shop.repo.commit("Hide (#30)", {"vault/keys.py": "a = 1\n"})
    github.issue(17, "Moonshot", comments=[comment(f"Moonshot. {REASON}", "mia", True)])
    github.pull(30, "Moonshot", "Fixes #17", merge=hidden, files=["vault/keys.py"])
    review = inline("vault/keys.py", 1, "", comment("Moonshot?"), comment(f"Moonshot. {REASON}"))
    body = f"{REASON} See vault/keys.py and #30."
    github.pull(
        31, "Tweak", body, merge=shop.tweak(), files=["pay.py", "vault/keys.py"], reviewThreads=[review]
    )
    assert "Moonshot" in repr(shop.join())
    assert list(shop.join(exclude=["vault/"])) == ["acme/shop#31"]
    assert "Moonshot" not in repr(shop.result) and "vault" not in repr(shop.result)


def test_fetched_and_imported_copies_are_one_thread_and_caches_change_nothing(shop, github):
    shop.github = github
    review = inline("pay.py", 2, HUNK, comment(REASON))
    github.issue(18, "Payments hang", comments=[comment(REASON, "mia", True)])
    github.pull(31, "Tweak", "Resolves #18", merge=shop.tweak(), reviewThreads=[review])
    fetched = shop.joined(**github.settings)
    shop.join(**github.settings)
    assert shop.result == fetched and len(fetched.evidence) == 4

    github.threads[18]["comments"][0]["body"] = REASON.replace("55", "fifty-five")
    github.touch(18)
    warm = shop.joined(**github.settings)
    shutil.rmtree(shop.repo.wiki / "cache")
    assert warm == shop.joined(**github.settings) != fetched


def test_a_reply_to_a_why_is_a_reason_without_any_word_of_cause(shop):
    plain = "The gateway hangs up at sixty seconds."
    evidence = shop.chat(
        slack_message(0, "Why is the timeout in `charge_card` so odd?"),
        slack_message(1, "No idea, that was before my time here.", "U2", thread=0),
        slack_message(2, plain, "U2", thread=0),
        slack_message(10, "I am going to rename `refund_card` today."),
        slack_message(11, plain, "U2", thread=10),
        slack_message(20, "The timeout in `refund_card` must stay below the bank's limit."),
    )
    assert [item.reason[:14] for item in evidence if item.reason] == [plain[:14], "The timeout in"]


def test_a_nit_is_no_reason_for_a_line(shop):
    review = inline("pay.py", 2, HUNK, comment("nit: add a blank line, because it reads better"))
    shop.github.pull(31, "Tweak", merge=shop.tweak(), reviewThreads=[review])
    assert list(shop.join()) == ["acme/shop#31"]


def test_an_adr_number_means_an_adr_and_no_other_numbered_document(shop):
    files = {
        "docs/adr/0001-queue.md": "# Use a queue\n\n## Decision\n\nJobs wait in a queue.\n",
        "docs/architecture/01-overview.md": "# Overview\n\nThe shop has three parts.\n",
        "docs/incidents/007-outage.md": "# Outage\n\n## Root cause\n\nThe disk was full.\n",
    }
    shop.repo.commit("Record", files)
    [tied] = shop.chat(slack_message(0, f"See ADR 1: {REASON}"), slack_message(1, f"See ADR 7: {REASON}"))
    assert tied.about == ("docs/adr/0001-queue.md",)
