"""The review's one comment on a pull request, against the loopback GitHub and its faults."""

import json
import time

import pytest

from tests.support.github import comment, exhausted
from tests.support.loopback import Answer
from wikigen.cli.action_comment import publish

HEAD = "a1" * 20


class Job:
    def __init__(self, github, folder):
        self.github, self.summary_file = github, folder / "summary.md"
        self.pull = github.pull(7, "Tweak", state="OPEN", headRefOid=HEAD)

    def run(self, review, wiki=".wikigen"):
        """Gives the job's summary."""
        self.summary_file.write_text("")
        publish(review, wiki)
        return self.summary_file.read_text()

    def add(self, *comments):
        self.pull["comments"] += comments
        self.github.touch(7)

    @property
    def bodies(self):
        return [each["body"] for each in self.pull["comments"]]

    def fail_once(self, word, fault):
        """At the next query with the word, `fault` is called, and what it returns is the answer."""
        faults = [fault]
        self.github.fault = lambda query: faults.pop()() if faults and word in query else None


@pytest.fixture
def job(github, tmp_path, monkeypatch):
    job = Job(github, tmp_path)
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": 7, "head": {"sha": HEAD}}}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    monkeypatch.setenv("GITHUB_REPOSITORY", github.project)
    monkeypatch.setenv("GITHUB_SERVER_URL", github.url)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(job.summary_file))
    job.waits = []
    monkeypatch.setattr(time, "sleep", job.waits.append)
    return job


def test_one_comment_is_made_updated_and_removed(job):
    assert "nothing to say" in job.run("") and job.bodies == []
    assert "First" in job.run("First")
    [made] = job.pull["comments"]
    job.run("Second")
    assert job.pull["comments"] == [made] and "Second" in made["body"] and "First" not in made["body"]
    job.github.queries.clear()
    job.run("Second")
    assert not any("mutation" in query for query in job.github.queries)
    job.run("")
    assert job.bodies == []


def test_only_its_own_comment_is_touched_on_whatever_page(job):
    job.run("First")
    [own] = job.bodies
    others = [
        comment(own),
        comment(own, None),
        comment(own, "other[bot]"),
        comment(f"> {own}", job.github.viewer),
    ]
    job.pull["comments"][:0] = others
    job.add()
    job.github.page_size, before = 2, job.bodies[:-1]
    job.run("Second")
    assert job.bodies[:-1] == before and "Second" in job.bodies[-1]
    job.run("")
    assert job.bodies == before


def test_each_wiki_has_its_own_comment_and_a_double_is_removed(job):
    job.run("Front", "front/.wikigen")
    job.add(comment(job.bodies[0], job.github.viewer))
    job.run("Back", "back/.wikigen")
    job.run("Front again", "front/.wikigen")
    assert len(job.bodies) == 2 and "Front again" in job.bodies[0] and "Back" in job.bodies[1]


@pytest.mark.parametrize(("review", "left"), [("Second", 1), ("", 0)])
def test_a_comment_that_is_deleted_meanwhile(job, review, left):
    job.run("First")
    job.fail_once("mutation", job.pull["comments"].clear)
    assert "only in the job" not in job.run(review)
    assert len(job.bodies) == left and all(review in body for body in job.bodies)


def test_a_write_whose_reply_is_lost_is_not_made_twice(job):
    job.run("First")
    made = job.pull["comments"].pop()
    job.fail_once("addComment", lambda: job.add(made) or Answer(502, "Bad Gateway"))
    assert "only in the job" not in job.run("First")
    assert job.bodies == [made["body"]]


def hang_up():
    raise ConnectionError


@pytest.mark.parametrize("word", ["query", "mutation"])
@pytest.mark.parametrize(
    "fault",
    [
        lambda: Answer(500),
        lambda: Answer(200, "<html>"),
        lambda: Answer(403, {"message": "You have exceeded a secondary rate limit"}, {"retry-after": "3"}),
        lambda: Answer(429),
        lambda: exhausted(5),
        hang_up,
    ],
)
def test_a_passing_fault_is_waited_out(job, word, fault):
    job.fail_once(word, fault)
    assert "only in the job" not in job.run("First")
    assert len(job.bodies) == 1 and job.waits


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda github: setattr(github, "may_write", False), "pull-requests: write"),
        (lambda github: setattr(github, "token", "another"), "401"),
        (lambda github: setattr(github, "project", "acme/other"), "Could not resolve"),
        (
            lambda github: setattr(github, "fault", lambda _: Answer(403, {"message": "No\n::error::@x"})),
            "403",
        ),
        (lambda github: setattr(github, "fault", lambda _: Answer(404)), "404"),
        (lambda github: setattr(github, "fault", lambda _: exhausted(3600)), "rate limit"),
        (lambda github: setattr(github, "fault", lambda q: "mutation" in q and Answer(503)), "keeps failing"),
        (lambda github: setattr(github, "failing", lambda _, field: field == "comments"), "keeps failing"),
        (lambda github: github.threads[7].update(headRefOid="b2" * 20), "newer commits"),
    ],
)
def test_where_it_cannot_comment_the_summary_has_the_review(job, capsys, spoil, cause):
    spoil(job.github)
    summary = job.run("First")
    assert "First" in summary and cause in summary and job.bodies == []
    [logged] = capsys.readouterr().out.splitlines()
    assert logged.startswith("::notice::") and cause in logged


def test_without_a_token_nothing_is_sent(job, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "")
    assert "First" in job.run("First") and job.github.queries == []
