"""Knowledge at risk, as a list of open questions."""

import re

CLIENT = """
import sys
import time

TIMEOUT_SECONDS = 45
NOT_FOUND = 404
RED = 2
# The proxy drops any request that is larger than this many bytes.
MAX_BODY = 8192


def send(session, body):
    if sys.platform == "win32":
        time.sleep(0.25)
    try:
        session.post(body, verify=False)
    except Exception:
        pass
    try:
        import fast
    except ImportError:
        pass
    return "retries = 7"
"""


def questions(repo):
    repo.build()
    page = (repo.wiki / "site/knowledge-at-risk.md").read_text()
    return page, re.findall(r"^- (.*?\?)", page, re.MULTILINE)


def test_unexplained_numbers_and_workarounds_are_asked_until_they_are_answered(repo):
    repo.commit(
        "Add the client", {"app/client.py": CLIENT}, author="Gone Founder", date="2020-01-01T12:00:00Z"
    )
    other = {"app/other.py": "TIMEOUT_SECONDS = 45\n"}
    repo.commit("Tune", other | {"app/client.py": CLIENT.replace("0.25", "0.5")}, author="Active Keeper")
    page, asked = questions(repo)
    assert sorted(asked) == [
        "Why does it pause with `time.sleep(0.5)`?",
        "Why is `TIMEOUT_SECONDS` set to `45`?",
        "Why is `win32` a special case?",
        "Why is every error ignored here?",
        "Why is this check turned off?",
    ]
    assert "Ask Active Keeper, who changed it." in page
    assert "Likewise at" in page
    assert "Gone Founder" not in page

    notes = '[[notes]]\ntarget = "app/client.py:13"\ntext = "The driver is slow to start."\n'
    repo.commit("Answer", {"wikigen.toml": notes})
    assert set(asked) - set(questions(repo)[1]) == {"Why does it pause with `time.sleep(0.5)`?"}


def test_margins_are_one_question_and_ordinals_are_none(repo):
    code = """
    class Outcome(Enum):
        MAX_RETRIES_EXCEEDED = 5


    QUEUED = 2
    RETRIED = 3
    STOPPED = 4


    def beat(store, ttl, interval, width, seen):
        store.expire("a", ttl + 60)
        store.beat(interval + 60)
        store.draw(width - 20)
        return seen > timedelta(minutes=1)
    """
    repo.commit("Add", {"app/beat.py": code})
    page, asked = questions(repo)
    assert sorted(asked) == ["Why 1 minute?", "Why the margin of `+ 60`?"]
    assert "Likewise at" in page
