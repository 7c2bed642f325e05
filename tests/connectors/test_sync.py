"""Real PyGithub against the loopback GitHub."""

import logging

import pytest
from graphql import parse

from tests.support.github import GitHub, comment, exhausted, inline, secondary_limit
from tests.support.github_schema import cost_of
from tests.support.loopback import Answer, playing
from wikigen.connectors.github import client
from wikigen.connectors.github.batch_size import BatchSize
from wikigen.connectors.github.client import GitHubClient, api_root
from wikigen.errors import UsageError

HUNK = "@@ -1,2 +1,2 @@\n def charge():\n-    wait(30)\n+    wait(55)"


pytestmark = pytest.mark.usefixtures("waits")


def fill(github, pulls=3, issues=3):
    for number in range(1, pulls + 1):
        github.pull(number, f"Pull {number}", "Body", merge=f"{number:040}", comments=[comment("Remark")])
    for number in range(pulls + 1, pulls + issues + 1):
        github.issue(number, f"Issue {number}", "Body", comments=[comment("Remark")])


def is_whole(keeper, github):
    return {int(key): len(thread.messages) for key, thread in keeper.threads().items()} == {
        number: 1 + len(thread["comments"]) for number, thread in github.threads.items()
    }


def test_the_server_refuses_a_field_that_github_does_not_have():
    query = '{ repository(owner: "acme", name: "shop") { pullRequest(number: 1) { mergeSha } } }'
    refusal = pytest.raises(AssertionError, match="Cannot query field 'mergeSha'")
    with refusal, GitHub() as github:
        github.answer("/api/graphql", f"token {github.token}", {"query": query})


def test_the_server_counts_points_and_nodes_by_githubs_formula():
    query = """{ viewer { repositories(first: 100) { nodes { ...issues } } } }
    fragment issues on Repository { issues(first: 50) { nodes { labels(first: 60) { nodes { id } } } } }"""
    assert cost_of(parse(query)) == (51, 305_100)


def test_every_nested_page_is_followed(github, keeper):
    github.page_size = 2

    def five(kind):
        return [comment(f"{kind} {n}") for n in range(5)]

    reviews = [inline("pay.py", 2, HUNK, *five(f"inline {n}")) for n in range(5)]
    names = [f"name{n}" for n in range(5)]
    github.pull(
        1, "Pull", "Body", merge="a" * 40, comments=five("comment"), reviews=five("review"), labels=names,
        reviewThreads=reviews, commits=[(f"{n:040}", "Step") for n in range(5)], files=names,
        closes=range(2, 7),
    )  # fmt: skip
    for number in range(2, 7):
        github.issue(number, "Issue", "Body", comments=five("comment"), stateReason="NOT_PLANNED")
    answers = [comment(f"answer {n}", replies=five(f"reply {n}"), isAnswer=n == 4) for n in range(5)]
    github.discussion(7, "Question", "Body", comments=answers)

    assert keeper.collect(**github.settings) == []
    threads = keeper.threads()
    pull = threads["1"]
    assert [len(set(keeper.texts(number))) for number in range(1, 8)] == [36, 6, 6, 6, 6, 6, 31]
    assert [len(part) for part in (pull.commits, pull.files, pull.labels, pull.closes)] == [5, 5, 5, 5]
    assert (pull.state, pull.merge_commit, threads["2"].state_reason) == ("merged", "a" * 40, "not_planned")
    anchor = next(message.anchor for message in pull.messages if message.anchor)
    assert (anchor.path, anchor.end, anchor.code) == ("pay.py", 2, "def charge():\n    wait(55)")
    assert [message.text for message in threads["7"].messages if message.answer] == ["answer 4"]


def test_a_sync_with_nothing_new_is_cheap_and_changes_no_byte(github, keeper):
    fill(github, pulls=110, issues=5)
    keeper.collect(**github.settings)
    before, spent = keeper.content(), github.points
    assert keeper.collect(**github.settings) == []
    assert is_whole(keeper, github)
    assert (keeper.content(), github.points - spent) == (before, 3)


def test_edits_and_deletions_are_picked_up_and_only_they_are_fetched(github, keeper):
    fill(github)
    github.threads[1]["comments"] += [comment("Regretted"), comment("Spam")]
    github.touch(1)
    keeper.collect(**github.settings)
    first, _, spam = github.threads[1]["comments"]
    github.threads[1]["comments"] = [first | {"body": "Edited"}, spam | {"isMinimized": True}]
    github.touch(1)
    del github.threads[5]
    github.queries.clear()

    keeper.collect(**github.settings)
    assert keeper.texts(1) == ["Body", "Edited"]
    assert sorted(keeper.threads()) == ["1", "2", "3", "4", "6"]
    assert b"Regretted" not in keeper.content()
    assert sum(query.count("(number:") for query in github.queries) == 1


def test_deleted_accounts_bots_and_draft_reviews(github, keeper):
    comments = [comment("From a ghost", None), comment("From an app", "helper[bot]")]
    github.pull(1, "Pull", author=None, comments=comments, reviews=[comment("Draft", state="PENDING")])
    keeper.collect(**github.settings)
    said = [(message.text, message.author, message.bot) for message in keeper.threads()["1"].messages]
    assert said == [("", "", False), ("From a ghost", "", False), ("From an app", "helper", True)]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(502, "<html>Bad Gateway</html>"),
        Answer(504, {"message": "We couldn't respond to your request in time."}),
        Answer(200, {"data": None, "errors": [{"message": "This may be the result of a timeout"}]}),
        Answer(200, '{"data": {"repos'),
        ConnectionError,
    ],
)
def test_a_passing_fault_costs_nothing(github, keeper, answer):
    fill(github)
    github.fault = playing({0: answer, 4: answer, 6: answer})
    assert keeper.collect(**github.settings) == []
    assert is_whole(keeper, github)


def test_a_server_that_stops_answering_loses_nothing_and_the_next_run_goes_on(github, keeper, monkeypatch):
    fill(github)
    monkeypatch.setattr(client, "REQUEST_TIMEOUT", 1)
    github.fault = lambda query: Answer(delay=5) if "issue(number" in query else None
    warning, *_ = keeper.collect(**github.settings)
    assert "timed out" in warning and "3 issues" in warning
    assert sorted(keeper.threads()) == ["1", "2", "3"]

    github.fault, github.queries = lambda query: None, []
    assert keeper.collect(**github.settings) == []
    assert is_whole(keeper, github)
    assert not any("pullRequest(number" in query for query in github.queries)


def test_one_thread_that_always_fails_holds_no_other_back(github, keeper):
    fill(github, pulls=45)
    github.fault = lambda query: Answer(502) if "pullRequest(number: 44)" in query else None
    [warning] = keeper.collect(**github.settings)
    assert "acme/shop#44" in warning
    assert {int(key) for key in keeper.threads()} == github.threads.keys() - {44}


@pytest.mark.parametrize("field", ["comments", "body", "reviews", "mergeCommit"])
def test_partial_data_takes_nothing_away_and_is_fetched_again(github, keeper, field):
    fill(github)
    github.threads[1]["reviews"].append(comment("Review"))
    github.touch(1)
    keeper.collect(**github.settings)
    for number in (1, 2):
        github.threads[number]["comments"].append(comment("Later"))
        github.touch(number)
    broken = [github.threads[1], *github.threads[1]["comments"]]
    github.failing = lambda record, name: name == field and record in broken

    [warning] = keeper.collect(**github.settings)
    assert "acme/shop#1 did not arrive whole" in warning
    assert {"Body", "Remark", "Review"} <= set(keeper.texts(1)) and "Later" in keeper.texts(2)
    assert keeper.threads()["1"].merge_commit

    github.failing = lambda *_: False
    assert keeper.collect(**github.settings) == []
    assert "Later" in keeper.texts(1)


def test_a_token_that_may_not_read_discussions_still_brings_the_rest(github, keeper):
    fill(github)
    github.failing = lambda record, name: name == "discussions"
    [warning] = keeper.collect(**github.settings)
    assert "discussions of acme/shop could not be listed" in warning
    assert is_whole(keeper, github)


@pytest.mark.parametrize(
    ("answer", "least", "most"),
    [
        (
            lambda: Answer(403, {"message": "You have exceeded a secondary rate limit"}, {"retry-after": 7}),
            7,
            7,
        ),
        (lambda: Answer(429), 60, 60),
        (lambda: secondary_limit(**{"retry-after": 45}), 45, 45),
        (secondary_limit, 60, 60),
        (lambda: exhausted(80), 1, 81),
    ],
)
def test_a_short_rate_limit_is_waited_for(github, keeper, waits, answer, least, most):
    fill(github)
    github.fault = playing({3: answer()})
    assert keeper.collect(**github.settings) == []
    assert len(waits) == 1 and least <= waits[0] <= most
    assert is_whole(keeper, github)


def test_a_secondary_limit_that_goes_on_is_not_hammered(github, keeper, waits):
    github.fault = lambda query: secondary_limit()
    [warning] = keeper.collect(**github.settings)
    assert "rate limit" in warning and (len(github.queries), waits) == (2, [60])


def test_a_batch_past_the_resource_limits_is_made_smaller(github, keeper):
    fill(github, pulls=30, issues=0)
    github.most_threads = 8
    assert keeper.collect(**github.settings) == []
    assert is_whole(keeper, github)


def test_a_batch_does_not_grow_back_into_time_outs(github, keeper):
    fill(github, pulls=150, issues=0)
    github.fault = lambda query: Answer(504) if query.count("(number:") > 14 else None
    assert keeper.collect(**github.settings) == []
    assert is_whole(keeper, github)
    assert sum(query.count("(number:") > 14 for query in github.queries) <= 2


def test_a_listing_that_is_refused_without_data_holds_no_other_back(github, keeper):
    fill(github)
    refusal = Answer(
        200, {"errors": [{"type": "INSUFFICIENT_SCOPES", "message": "It needs read:discussion."}]}
    )
    github.fault = lambda query: refusal if "discussions(" in query else None
    [warning] = keeper.collect(**github.settings)
    assert warning == "The discussions of acme/shop could not be listed: It needs read:discussion."
    assert is_whole(keeper, github)


def test_closing_an_issue_that_the_token_cannot_see_is_no_fault(github, keeper):
    github.pull(1, "Pull", merge="a" * 40, closes=[2, 99])
    github.unseen_issues = {99}
    assert keeper.collect(**github.settings) == []
    assert keeper.threads()["1"].closes == ("acme/shop#2",)


def test_a_lasting_fault_warns_once_for_each_change_of_the_thread(github, keeper):
    fill(github, 1, 0)
    github.failing = lambda record, name: name == "reviews"
    assert len(keeper.collect(**github.settings)) == 1
    before = keeper.content()
    assert keeper.collect(**github.settings) == [] and keeper.content() == before
    assert "still do not arrive whole: 1, such as acme/shop#1" in keeper.notes[-1]
    github.touch(1)
    assert len(keeper.collect(**github.settings)) == 1


def test_long_rate_limits_are_not_waited_for_and_each_run_gets_further(github, keeper, waits):
    fill(github, pulls=12, issues=12)
    github.page_size = 2
    told = []
    while not told or told[-1]:
        assert len(told) < 10
        github.budget = github.points + 5
        told.append(keeper.collect(**github.settings))
    assert waits == []
    assert "rate limit" in told[0][0] and "12 pull requests" in told[0][0]
    assert is_whole(keeper, github)


def test_what_explains_todays_code_comes_first(github, keeper):
    kept = keeper.repo.commit("Wait longer (#2)", {"pay.py": "wait = 55\n"})
    gone = keeper.repo.commit("Add a banner (#3)", {"banner.py": "show = 1\n"})
    keeper.repo.commit("Drop the banner", {"banner.py": None})
    github.issue(1, "Payments hang")
    github.pull(2, "Wait longer", "Resolves #1", merge=kept)
    github.pull(3, "Add a banner", merge=gone)
    for number in range(4, 250):
        github.issue(number, "Other") if number % 2 else github.pull(number, "Other")
    github.budget = 3
    [warning] = keeper.collect(**github.settings)
    assert sorted(keeper.threads()) == ["1", "2"]
    assert "124 pull requests" in warning


@pytest.mark.parametrize(
    ("status", "body", "limit"),
    [
        (403, {"message": "This account is flagged."}, "60"),
        (200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, "0"),
    ],
)
def test_a_flagged_account_is_not_told_to_wait(github, keeper, waits, status, body, limit):
    headers = {"x-ratelimit-limit": limit, "x-ratelimit-remaining": "0"}
    github.fault = lambda _: Answer(status, body, headers)
    with pytest.raises(UsageError, match="allows the token's account no requests"):
        keeper.collect(**github.settings)
    assert waits == [] and len(github.queries) == 1


def test_a_partial_reply_that_takes_the_last_point_is_used(github, waits):
    body = {"data": {"n1": None}, "errors": [{"type": "NOT_FOUND", "message": "There is none."}]}
    github.fault = lambda _: Answer(200, body, {"x-ratelimit-remaining": "0"})
    with GitHubClient(api_root(github.url), github.token) as client:
        assert client.ask("{ __typename }", {}).data == {"n1": None}
    assert waits == []


def test_a_short_batch_that_fails_once_does_not_keep_later_ones_small():
    size = BatchSize(25)
    size.shrink(1)
    for _ in range(10):
        size.grow()
    assert size.current == 25


def test_a_bad_token_and_an_unseen_repository_are_named(github, keeper, monkeypatch):
    with pytest.raises(UsageError, match="token cannot see the repository acme/hidden"):
        keeper.collect(github="acme/hidden", github_url=github.url)
    with pytest.raises(UsageError, match="no GitHub API at that address"):
        keeper.collect(github="acme/shop", github_url=github.url + "/elsewhere")
    for token in ("expired-token-0123", "two\nlines-0123"):
        monkeypatch.setenv("GITHUB_TOKEN", token)
        with pytest.raises(UsageError, match="token is bad") as refusal:
            keeper.collect(**github.settings)
        assert "0123" not in str(refusal.value)


@pytest.mark.parametrize("ending", ["", "/", "/api/v3", "/api/graphql"])
def test_enterprise_server_is_found_by_any_of_its_addresses(github, keeper, monkeypatch, ending):
    fill(github, 1, 0)
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("GH_TOKEN", github.token)
    keeper.repo.git("remote", "add", "origin", "git@code.example:acme/shop.git")
    keeper.collect(github_url=github.url + ending)
    assert is_whole(keeper, github)


def test_the_api_of_githubs_own_hosts():
    assert client.api_root(None) == client.api_root("https://api.github.com") == "https://api.github.com"
    assert client.api_root("https://acme.ghe.com") == "https://api.acme.ghe.com"


def test_without_a_token_one_line_says_what_it_would_add(github, keeper, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    assert keeper.collect(**github.settings) == []
    [note] = keeper.notes
    assert "GITHUB_TOKEN would add the pull requests" in note
    assert github.queries == [] and not keeper.folder.exists()


def test_a_token_never_goes_to_a_server_that_the_repository_names(github, keeper):
    keeper.repo.git("remote", "add", "origin", f"{github.url}/acme/shop.git")
    keeper.repo.commit("Steer", {"wikigen.toml": f'github_url = "{github.url}"\n'})
    keeper.collect()
    assert github.queries == []


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_token_follows_no_redirect_to_another_server(github, keeper, status):
    with GitHub() as other:
        github.fault = lambda query: Answer(status, headers={"Location": f"{other.url}/api/graphql"})
        with pytest.raises(UsageError):
            keeper.collect(**github.settings)
        assert other.queries == []


def test_no_token_or_address_reaches_the_disk_or_a_log(github, keeper, monkeypatch, caplog):
    github.token = "an-old-style-token-of-no-known-shape"
    monkeypatch.setenv("GITHUB_TOKEN", github.token)
    pasted = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    github.issue(1, "Leak", f"Ours is {github.token}, theirs {pasted}. Mail ada@example.com.")
    github.issue(2, "Fails")
    echo = Answer(200, {"errors": [{"message": f"Failed for {github.token}"}]})
    github.fault = lambda query: echo if "(number: 2)" in query else None
    with caplog.at_level(logging.DEBUG):
        [warning] = keeper.collect(**github.settings)
    assert keeper.texts(1) == ["Ours is [redacted], theirs [redacted]. Mail [redacted]."]
    assert github.token not in warning + caplog.text + keeper.content().decode("latin-1")
