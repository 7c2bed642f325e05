import json

import pytest

from tests.support.repos import Repo, corpus_of
from wikigen.config import user_settings
from wikigen.connectors.collect import collect_discussions
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress


def pull(number, title, body, merge=None, verdict=None):
    url = f"https://github.com/acme/shop/pull/{number}"
    said = {"author": {"login": "keeper"}, "authorAssociation": "OWNER", "createdAt": "2024-01-01T10:00:00Z"}
    return {
        "number": number,
        "title": title,
        "body": body,
        "url": url,
        "state": "MERGED" if merge else "CLOSED",
        "author": {"login": "visitor"},
        "createdAt": "2024-01-01T09:00:00Z",
        "mergeCommit": merge and {"oid": merge},
        "comments": [said | {"body": verdict, "url": f"{url}#issuecomment-1"}] if verdict else [],
    }


POLLING = "We poll because the gateway drops idle sockets after a minute."
VERDICT = "We will not take this, because sockets do not survive the gateway."
DEBATE = "This is written down because three teams keep asking for a second database."


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("threads") / "shop")
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    repo.commit("Start", {"shop/__init__.py": "NAME = 'shop'\n"})
    repo.polling = repo.commit("wip (#2)", {"shop/updates.py": "def poll():\n    return fetch()\n"})
    record = "# 1. One database\n\nStatus: Accepted\n\n## Decision\n\nWe keep one database.\n"
    written = repo.commit("Record a decision (#3)", {"docs/adr/0001-one.md": record})
    pulls = [
        pull(1, "Push updates over sockets", "It would be nice.", verdict=VERDICT),
        pull(2, "Poll for updates", f"{POLLING}\n\nTakes the place of #1.", merge=repo.polling),
        pull(3, "Record a decision", DEBATE, merge=written),
    ]
    export = repo.path.parent / "pulls.json"
    export.write_text(json.dumps(pulls))
    with open_job(str(repo.path), repo.wiki, None, user_settings({"imports": [export]}), Progress()) as job:
        collect_discussions(job.repository, job.settings, job.content_filter, job.kept)
    repo.knowledge = corpus_of(repo.path, repo.wiki)[0].knowledge
    return repo


def test_a_pull_request_gives_a_silent_commit_its_title_and_reason(project):
    decision = project.knowledge.decision_of[project.polling]
    assert (decision.title, decision.origin, decision.status) == (
        "Poll for updates",
        "pull_request",
        "accepted",
    )
    assert POLLING in decision.reason.quote and "shop/updates.py::poll" in decision.affects
    assert f"decision-{project.polling[:12]}" in decision.aliases


def test_a_refused_proposal_is_a_rejected_decision_and_an_option_of_the_one_that_won(project):
    [refused] = [decision for decision in project.knowledge.decisions if decision.status == "rejected"]
    assert (refused.title, refused.reason.quote) == ("Push updates over sockets", VERDICT)
    [option] = project.knowledge.decision_of[project.polling].rejected_options
    assert (option.ref, option.quote) == ("acme/shop#1", VERDICT)


def test_the_debate_on_an_adr_joins_it(project):
    assert project.knowledge.decision_of["acme/shop#3"].id == "docs/adr/0001-one.md"
