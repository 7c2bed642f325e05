"""Real python-gitlab against the loopback GitLab."""

import logging
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.support.gitlab import GitLab, note, on_lines, throttled
from tests.support.loopback import Answer, playing
from wikigen.config import user_settings
from wikigen.connectors.collect import published_scope
from wikigen.connectors.gitlab import sync
from wikigen.connectors.kept_sources import list_sources, remove_sources
from wikigen.errors import UsageError
from wikigen.storage.kept import KeptFolder

pytestmark = pytest.mark.usefixtures("waits")


@pytest.fixture
def gitlab(monkeypatch):
    with GitLab() as server:
        monkeypatch.setenv("GITLAB_TOKEN", server.token)
        yield server


def fill(gitlab, requests=3, issues=3, remarks=1):
    for add, total in ((gitlab.merge_request, requests), (gitlab.issue, issues)):
        for number in range(1, total + 1):
            add(number, "Title", "Body", discussions=[[note("Remark")] for _ in range(remarks)])


def is_whole(keeper, gitlab):
    return {key: len(thread.messages) for key, thread in keeper.threads().items()} == {
        f"{'!' if kind == 'merge_requests' else ''}{number}": 1 + sum(map(len, thread["discussions"]))
        for kind, threads in gitlab.threads.items()
        for number, thread in threads.items()
    }


def test_every_page_of_every_part_is_read(gitlab, keeper):
    gitlab.page_size = 2
    gitlab.files = {("a" * 40, "src/a b.py"): "one\ntwo\nthree\nfour\n", ("b" * 40, "gone.py"): "old\n"}
    discussions = [
        [note("Ghostly", "ghost")],
        [note("From a token", "project_81_bot_0a1b")],
        on_lines("src/a b.py", 3, "a" * 40, note("Why?", "mia"), note("So.", "guest"), start=2),
        on_lines("gone.py", 1, "a" * 40, note("Removed"), base="b" * 40, removed=True),
        on_lines("logo.png", None, "a" * 40, note("Whole file")),
    ]
    gitlab.issue(1, "Same number", state="opened")
    gitlab.issue(2, "Moved", moved_to_id=7)
    steps = [(f"{n:040}", f"Step {n}") for n in range(3)]
    gitlab.merge_request(
        1, "Title", "Implements #1 and PAY-3", commits=steps, files="abc", closes=[1, "PAY-3"],
        discussions=discussions,
    )  # fmt: skip

    assert keeper.collect(**gitlab.settings) == []
    assert is_whole(keeper, gitlab)
    request, issue, moved = (keeper.threads()[key] for key in ("!1", "1", "2"))
    assert (issue.state, moved.state_reason, request.closes) == ("open", "duplicate", ("acme/pay/shop#1",))
    assert [(each.id, each.subject) for each in request.commits] == steps
    assert (request.files, request.merge_commit) == (("a", "b", "c"), steps[-1][0])
    _, ghost, bot, asked, reply, removed, whole = request.messages
    assert (ghost.author, bot.bot, asked.maintainer, reply.maintainer) == ("", True, True, False)
    assert (asked.anchor.start, asked.anchor.end, asked.anchor.code) == (2, 3, "one\ntwo\nthree")
    assert (reply.reply_to, reply.url) == (asked.id, f"{request.url}#{reply.id}")
    assert (removed.anchor.removed, removed.anchor.code, whole.anchor.end) == (True, "old", 0)


def test_a_sync_with_nothing_new_is_cheap_and_changes_no_byte(gitlab, keeper):
    fill(gitlab)
    keeper.collect(**gitlab.settings)
    before, gitlab.requests = keeper.content(), []
    assert keeper.collect(**gitlab.settings) == []
    assert (keeper.content(), len(gitlab.requests)) == (before, 3)


@pytest.mark.parametrize("most_counted", [10_000, 1])
def test_edits_and_deletions_are_picked_up_and_only_they_are_fetched(gitlab, keeper, most_counted):
    fill(gitlab, remarks=2)
    gitlab.most_counted = most_counted
    keeper.collect(**gitlab.settings)
    requests, issues = gitlab.threads.values()
    requests[1]["discussions"][0][0]["body"] = "Edited"
    gitlab.touch(requests[1])
    issues[1]["discussions"].pop()
    del requests[2]
    gitlab.requests.clear()

    assert keeper.collect(**gitlab.settings) == []
    assert is_whole(keeper, gitlab) and keeper.texts("!1") == ["Body", "Edited", "Remark"]
    assert sum("/discussions" in address for address in gitlab.requests) == 2


def test_a_note_deleted_from_an_old_thread_is_found_in_its_turn(gitlab, keeper, monkeypatch):
    monkeypatch.setattr(sync, "PAGE", 2)
    monkeypatch.setattr(sync, "RECOUNTED_PAGES", 1)
    fill(gitlab, 0, 6)
    keeper.collect(**gitlab.settings)
    for number in (1, 3):
        gitlab.threads["issues"][number]["discussions"].clear()
    for day in (1, 2, 3):
        monkeypatch.setattr(sync, "date", SimpleNamespace(today=lambda day=day: date(2024, 1, day)))
        gitlab.requests.clear()
        keeper.collect(**gitlab.settings)
        assert sum("created_at" in address for address in gitlab.requests) == 1
    assert is_whole(keeper, gitlab)


def test_an_edit_in_the_minute_after_an_update_is_not_missed(gitlab, keeper):
    gitlab.clock, gitlab.step = datetime.now(UTC) + timedelta(minutes=5), timedelta()
    issue = gitlab.issue(1, "Title", discussions=[[note("Frist")]])
    assert keeper.collect(**gitlab.settings) == []
    issue["discussions"][0][0]["body"] = "First"
    keeper.collect(**gitlab.settings)
    assert keeper.texts(1) == ["First"]


@pytest.mark.parametrize("step", [timedelta(), timedelta(microseconds=100), timedelta(hours=1)])
def test_threads_of_the_same_moment_are_all_listed(gitlab, keeper, monkeypatch, step):
    monkeypatch.setattr(sync, "PAGE", 3)
    monkeypatch.setattr(sync.GitLabSync, "_has_deletions", lambda *_: False)
    gitlab.step = step
    fill(gitlab, 0, 14, remarks=0)
    assert keeper.collect(**gitlab.settings) == []
    assert is_whole(keeper, gitlab)


def test_what_is_confidential_or_internal_never_reaches_the_disk(gitlab, keeper):
    gitlab.issue(1, "Hush", "Hush", confidential=True, discussions=[[note("Hush")]])
    discussions = [
        [note("Hush", internal=True), note("Hush, in reply")],
        [note("Hush", confidential=True)],
        [note("mentioned in issue Hush", system=True)],
        [note("Open")],
    ]
    gitlab.merge_request(1, "Title", "Closes #1", closes=[1], discussions=discussions)
    assert keeper.collect(**gitlab.settings) == []
    assert keeper.texts() == ["Closes #1", "Open"] and b"Hush" not in keeper.content()
    assert not any("/issues/1/" in address for address in gitlab.requests)


def test_an_issue_leaves_while_it_is_confidential(gitlab, keeper):
    def scope():
        return published_scope(KeptFolder(keeper.folder), user_settings({}))

    issue = gitlab.issue(1, "Hush")
    keeper.collect(**gitlab.settings)
    before = scope()
    gitlab.touch(issue)["confidential"] = True
    keeper.collect(**gitlab.settings)
    assert b"Hush" not in keeper.content() and scope() != before
    gitlab.touch(issue)["confidential"] = False
    keeper.collect(**gitlab.settings)
    assert is_whole(keeper, gitlab) and scope() == before


def test_the_code_of_an_excluded_file_is_not_asked_for(gitlab, keeper):
    gitlab.merge_request(1, "Title", discussions=[on_lines("private/plan.py", 1, "a" * 40, note("Why?"))])
    keeper.collect(**gitlab.settings, exclude=["private/"])
    assert is_whole(keeper, gitlab) and not any("/repository/" in address for address in gitlab.requests)


@pytest.mark.parametrize("answer", [Answer(502, "<html>"), Answer(200, '[{"iid'), ConnectionError])
def test_a_passing_fault_costs_nothing(gitlab, keeper, answer):
    fill(gitlab)
    gitlab.fault = playing(dict.fromkeys((0, 2, 6, 7, 11), answer))
    assert keeper.collect(**gitlab.settings) == []
    assert is_whole(keeper, gitlab)


def test_a_part_that_fails_takes_nothing_away_and_holds_no_other_thread_back(gitlab, keeper):
    fill(gitlab)
    keeper.collect(**gitlab.settings)
    for request in gitlab.threads["merge_requests"].values():
        request["discussions"].append([note("Later")])
        gitlab.touch(request)
    gitlab.fault = lambda address: Answer(500) if "merge_requests/3/discussions" in address else None
    [warning] = keeper.collect(**gitlab.settings)
    assert "acme/pay/shop!3 did not arrive whole (HTTP 500)" in warning
    assert keeper.texts("!3") == ["Body", "Remark"] and "Later" in keeper.texts("!1")
    gitlab.fault = lambda address: None
    assert keeper.collect(**gitlab.settings) == [] and is_whole(keeper, gitlab)


def test_issues_that_are_turned_off_and_a_server_without_diffs_are_no_fault(gitlab, keeper):
    del gitlab.merge_request(1, "Title", "Closes #4")["diffs"]
    gitlab.turned_off = {"issues"}
    assert keeper.collect(**gitlab.settings) == [] and is_whole(keeper, gitlab)


@pytest.mark.parametrize(("answer", "seconds"), [(throttled(7), 7), (Answer(429, {"message": {}}), 60)])
def test_a_short_rate_limit_is_waited_for(gitlab, keeper, waits, answer, seconds):
    fill(gitlab)
    gitlab.fault = playing({4: answer})
    assert keeper.collect(**gitlab.settings) == []
    assert waits == [seconds] and is_whole(keeper, gitlab)


def test_long_rate_limits_are_not_waited_for_and_each_run_gets_further(gitlab, keeper, waits, monkeypatch):
    monkeypatch.setattr(sync, "PAGE", 4)
    fill(gitlab, 9, 9)
    told = []
    while not told or told[-1]:
        assert len(told) < 10
        gitlab.budget = len(gitlab.requests) + (15 if told else 2)
        told.append(keeper.collect(**gitlab.settings))
    assert "GitLab's rate limit" in told[0][0] and "9 merge requests" in told[0][0]
    assert waits == [] and is_whole(keeper, gitlab)


def test_a_run_ends_in_time(gitlab, keeper, monkeypatch):
    monkeypatch.setattr(sync, "LONGEST_SYNC", -1)
    fill(gitlab)
    [warning] = keeper.collect(**gitlab.settings)
    assert "at most in one run" in warning and "3 merge requests, 3 issues" in warning


def test_what_explains_todays_code_comes_first(gitlab, keeper):
    kept = keeper.repo.commit("Wait longer", {"pay.py": "wait = 55\n"})
    gitlab.merge_request(1, "Wait longer", squash_commit_sha=kept)
    for number in range(2, 40):
        gitlab.merge_request(number, "Other")
    gitlab.budget = 7
    keeper.collect(**gitlab.settings)
    assert list(keeper.threads()) == ["!1"]


def test_a_moved_project_is_followed_and_kept_once(gitlab, keeper):
    fill(gitlab)
    former = gitlab.settings
    keeper.collect(**former)
    gitlab.rename("acme/store")
    gitlab.requests.clear()
    assert keeper.collect(**former) == keeper.collect(**gitlab.settings) == []
    assert [source["name"] for source in list_sources(KeptFolder(keeper.folder))] == ["gitlab:acme/store"]
    assert keeper.threads()["!1"].url == f"{gitlab.url}/acme/store/-/merge_requests/1"
    assert is_whole(keeper, gitlab) and not any("/discussions" in address for address in gitlab.requests)
    assert remove_sources(KeptFolder(keeper.folder), ["gitlab"]) == ["gitlab:acme/store"]


@pytest.mark.parametrize(
    ("remote", "ending"),
    [("git@code.example:acme/pay/shop.git", "/"), ("https://code.example/lab/acme/pay/shop.git", "/api/v4")],
)
def test_the_project_of_the_remote_under_a_relative_root(gitlab, keeper, remote, ending):
    gitlab.root = "/lab"
    fill(gitlab, 1, 0)
    keeper.repo.git("remote", "add", "origin", remote)
    assert keeper.collect(gitlab_url=gitlab.address + ending) == []
    assert keeper.threads()["!1"].place == "acme/pay/shop"


def test_what_is_wrong_with_the_token_or_the_address_is_named(gitlab, keeper, monkeypatch):
    with pytest.raises(UsageError, match="cannot see the repository acme/hidden"):
        keeper.collect(gitlab="acme/hidden", gitlab_url=gitlab.url)
    with pytest.raises(UsageError, match="no GitLab API at that address"):
        keeper.collect(gitlab=gitlab.project, gitlab_url=gitlab.url + "/elsewhere")
    with pytest.raises(UsageError, match="add --gitlab"):
        keeper.collect(gitlab_url=gitlab.url)
    with pytest.raises(UsageError, match="only one of --github and --gitlab"):
        keeper.collect(**gitlab.settings, github="acme/shop")
    monkeypatch.setenv("GITLAB_TOKEN", "expired-token-0123")
    with pytest.raises(UsageError, match=r"token is bad.*check GITLAB_TOKEN"):
        keeper.collect(**gitlab.settings)


def test_a_token_never_goes_to_a_server_that_the_repository_names(gitlab, keeper, monkeypatch):
    monkeypatch.setattr("wikigen.connectors.gitlab.client.GitLabClient", None)  # Any attempt fails here.
    keeper.repo.git("remote", "add", "origin", f"{gitlab.url}/acme/pay/shop.git")
    keeper.repo.commit("Steer", {"wikigen.toml": f'gitlab = "acme/pay/shop"\ngitlab_url = "{gitlab.url}"\n'})
    assert keeper.collect() == [] and gitlab.requests == []
    for host in ("gitlab.com", "gitlab.acme.example"):
        keeper.repo.git("remote", "set-url", "origin", f"git@{host}:acme/pay/shop.git")
        keeper.collect()
        [told] = keeper.notes
        assert "--gitlab-url" in told and "merge requests" in told
    with pytest.raises(UsageError, match="name the server with --gitlab-url"):
        keeper.collect(gitlab="acme/pay/shop")


def test_a_token_follows_no_link_or_redirect_to_another_server(gitlab, keeper):
    fill(gitlab, remarks=3)
    settings, gitlab.page_size = gitlab.settings, 1
    gitlab.rename("acme/store")
    with GitLab() as other:
        gitlab.external_url = other.url
        assert keeper.collect(**settings) == [] and is_whole(keeper, gitlab)
        away = Answer(302, headers={"Location": f"{other.url}/users/sign_in"})
        gitlab.fault = lambda address: away if "/issues" in address else None
        assert "could not be listed: HTTP 302" in keeper.collect(**settings)[0]
        gitlab.fault = lambda address: away
        with pytest.raises(UsageError, match="redirects to another address"):
            keeper.collect(**settings)
        assert other.requests == []


def test_no_token_reaches_the_disk_or_a_log(gitlab, keeper, monkeypatch, caplog):
    gitlab.token = "an-old-style-token-of-no-known-shape"
    monkeypatch.setenv("GITLAB_TOKEN", gitlab.token)
    gitlab.issue(1, "Leak", f"Ours is {gitlab.token}.", discussions=[[note("Remark")]])
    echo = Answer(400, {"message": f"Failed for {gitlab.token}"})
    gitlab.fault = lambda address: echo if "/discussions" in address else None
    with caplog.at_level(logging.DEBUG):
        [warning] = keeper.collect(**gitlab.settings)
    assert keeper.texts(1) == ["Ours is [redacted]."]
    assert gitlab.token not in warning + caplog.text + keeper.content().decode("latin-1")
