"""Which imported chat becomes evidence, and what it is tied to."""

from tests.sources.threads.support import REASON
from tests.support.exports import (
    slack_message,
    slack_stamp,
)
from wikigen.sources.threads import chats


def test_only_chat_that_is_tied_to_code_or_a_decision_is_published(shop):
    commit = shop.tweak()
    shop.repo.commit(
        "Record", {"docs/adr/0007-queue.md": "# Use a queue\n\n## Decision\n\nJobs wait in a queue.\n"}
    )
    shop.github.pull(40, "Use Redis")
    shop.github.issue(41, "A question", state="OPEN")
    tied = [
        "<https://github.com/acme/shop/pull/31|this change>",
        "PR #31",
        commit[:10],
        "`refund_card`",
        "https://github.com/acme/shop/blob/main/pay.py#L2",
        "ADR-0007",
        "https://github.com/acme/shop/pull/40",
    ]
    untied = [
        "lunch",
        "order #31",
        "README.md",
        "https://github.com/other/shop/pull/31",
        "issue #41",
        "the card",
    ]
    said = [slack_message(n, f"About {words} : {REASON}") for n, words in enumerate(tied + untied)]
    evidence = shop.chat(*said)
    assert [item.ref for item in evidence] == [f"eng/{slack_stamp(n)}" for n in range(len(tied))]
    assert [item.explains for item in evidence[:4]] == [(commit,)] * 3 + [()]
    assert [item.about[0] for item in evidence[3:6]] == [
        "pay.py::refund_card",
        "pay.py",
        "docs/adr/0007-queue.md",
    ]
    assert sum(node.label == "Thread" for node in shop.result.nodes) == len(tied)


def test_chat_below_a_bots_notice_and_chat_that_a_commit_links(shop):
    link = f"https://acme.slack.com/archives/CENG/p1709251211000100?thread_ts={slack_stamp(10)}"
    first, second = shop.tweak(), shop.tweak(f"Again\n\n{link}", 56)
    notice = slack_message(
        0, "", None, bot_id="B1", attachments=[{"title": "<https://github.com/acme/shop/pull/31|#31>"}]
    )
    evidence = shop.chat(
        notice,
        slack_message(1, REASON, thread=0),
        slack_message(10, "Hm?"),
        slack_message(11, REASON, thread=10),
    )
    assert [(item.reason, item.explains) for item in evidence] == [(REASON, (first,)), (REASON, (second,))]


def test_past_the_limit_the_chat_that_explains_most_stays(shop, monkeypatch):
    monkeypatch.setattr(chats, "MAX_THREADS", 1)
    [kept] = shop.chat(
        slack_message(0, f"`charge_card`: {REASON}"), slack_message(1, "Who is on `charge_card` today?")
    )
    assert kept.reason and "2 chat threads" in shop.warnings[0]
