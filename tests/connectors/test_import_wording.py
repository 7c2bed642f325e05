"""Words, dates and links that an export does not give in the usual place or form."""

import pytest

from tests.support.exports import (
    feishu_message,
    feishu_page,
    slack_files,
    slack_message,
    write_json,
    write_zip,
)
from wikigen.connectors.imports.written_times import written_moment
from wikigen.connectors.threads import moment
from wikigen.errors import UsageError


def rich(kind, *elements):
    return {"type": f"rich_text{kind}", "elements": list(elements)}


def words(text, kind="text", **fields):
    return {"type": kind, "text": text} | fields


def test_slack_words_in_blocks_and_attachments(keeper, tmp_path):
    typed = rich(
        "",
        rich("_quote", words("Asked\nbefore")),
        rich(
            "_section", {"type": "user", "user_id": "U2"}, words(" a < b in "),
            words("charge", style={"code": True}),
            words(", see "), words("this", "link", url="https://example.com/a"), words(" and "),
            {"type": "channel", "channel_id": "CBOARD"},
        ),
        rich("_list", rich("_section", words("One")), rich("_section", words("Two"))),
    )  # fmt: skip
    laid_out = [
        {"type": "section", "text": words("Because", "mrkdwn"), "fields": [words("A field", "plain_text")]},
        {"type": "actions", "elements": [{"type": "button", "text": words("Press", "plain_text")}]},
        None,
    ]
    forwarded = {"from_url": "https://slack.com/archives/C/p1", "author_name": "Mia"}
    cases = [
        ("", {"blocks": [typed]}),
        ("Typed", {"blocks": [rich("", rich("_section", words("Typed again")))]}),
        ("Notice", {"blocks": laid_out}),
        ("", {"attachments": [{"text": "Attached", "fields": [{"title": "Why", "value": "Speed"}]}]}),
        (
            "",
            {"attachments": [{"fallback": "Plain"}, {"from_url": "https://example.com", "text": "Preview"}]},
        ),
        ("", {"attachments": [forwarded | {"channel_id": "CENG", "text": "Forwarded"}]}),
        ("", {"attachments": [forwarded | {"channel_id": "CBOARD", "text": "Layoffs"}]}),
    ]
    messages = [slack_message(second, text, **fields) for second, (text, fields) in enumerate(cases)]
    assert keeper.collect(write_zip(tmp_path / "slack.zip", slack_files({"eng": messages}))) == []
    assert keeper.texts() == [
        "> Asked\n> before\n@Ben Okoro a < b in `charge`, see this and #private-channel\nOne\nTwo",
        "Typed",
        "Notice\nBecause\nA field",
        "Attached\nWhy: Speed",
        "Plain",
        "Forwarded",
    ]
    kept = [thread.messages[0] for thread in keeper.threads().values()]
    assert "https://example.com/a" in kept[0].links and kept[5].author == "Mia"
    assert "left out: 1" in keeper.notes[-1]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("March 5, 2024", "2024-03-05"),
        ("5 Mar 2024 2:30 PM", "2024-03-05T14:30"),
        ("03/25/2024 12:05 a.m.", "2024-03-25T00:05"),
        ("25/03/2024", "2024-03-25"),
        ("05.03.2024 09:00", "2024-03-05T09:00"),
        ("2024/3/5 09:00:01 UTC", "2024-03-05T09:00:01"),
        ("2024年3月5日", "2024-03-05"),
        ("Tue, 05 Mar 2024 23:30:00 -0800", "2024-03-06T07:30"),
        ("Tue Mar 5 10:00:00 2024 +0100", "2024-03-05T09:00"),
        ("20240305", "2024-03-05"),
        (1709596800000, "2024-03-05"),
        (1709596800000000, "2024-03-05"),
        (1709596800000000000, "2024-03-05"),
        ("202403051430", "2024-03-05T14:30"),
        (20240305143001, "2024-03-05T14:30:01"),
        ("Mar 5, 2024, 2:30\u202fPM", "2024-03-05T14:30"),
        ("Tue, 05 Mar 2024 23:30:00 EST", "2024-03-06T04:30"),
        (" ", None),
    ],
)
def test_a_date_that_can_mean_only_one_day(written, meant):
    assert written_moment(written) == moment(meant)


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("03/04/2024", "may be 2024-03-04 or 2024-04-03"),
        ("yesterday", "cannot be read"),
        ("45356", "cannot be read"),
        ("2024", "cannot be read"),
        ("05 Mar 24 10:00", "cannot be read"),
        ("2024-02-30", "cannot be read"),
    ],
)
def test_any_other_date_is_named(keeper, tmp_path, written, problem):
    thread = {"id": "t1", "messages": [{"text": "Hello", "date": written}]}
    with pytest.raises(UsageError, match=f"line 1: the date `{written}` {problem}") as refusal:
        keeper.collect(write_json(tmp_path / "threads.jsonl", thread))
    assert "gh " not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "link", "host"),
    [
        ("clark.json", None, "feishu.cn"),
        ("lark.json", None, "larksuite.com"),
        ("chat.json", "https://applink.larksuite.com/client/chat/open", "larksuite.com"),
        ("lark.json", "https://applink.feishu.cn/client/chat/open", "feishu.cn"),
    ],
)
def test_a_link_opens_lark_or_feishu(keeper, tmp_path, name, link, host):
    page = feishu_page(feishu_message("om_1", "One"), feishu_message("om_2", "Two", message_app_link=link))
    keeper.collect(write_json(tmp_path / name, page))
    assert keeper.threads()["om_1"].messages[0].url.startswith(f"https://applink.{host}/")


@pytest.mark.parametrize(("let_in", "count"), [([], 2), (["board"], 1)])
def test_a_private_channel_counts_once_however_it_is_met(keeper, tmp_path, let_in, count):
    forwarded = slack_message(0, "", attachments=[{"channel_id": "CBOARD", "text": "Layoffs"}])
    private = {name: [slack_message(1, "Layoffs")] for name in ("board", "legal")}
    export = write_zip(tmp_path / "slack.zip", slack_files({"eng": [forwarded]}, private))
    keeper.collect(export, private_channels=let_in)
    assert f"left out: {count}." in keeper.notes[-1]
