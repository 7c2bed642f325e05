import codecs
import json
import zipfile

import pytest

from tests.support.exports import (
    feishu_message,
    feishu_page,
    slack_files,
    slack_message,
    slack_stamp,
    write_json,
    write_zip,
)
from tests.support.repos import cli
from wikigen.connectors.imports import files
from wikigen.errors import UsageError


def issue(number, body="Café 支付", updated="2024-03-01T00:00:00Z", comments=()):
    url = f"https://github.com/acme/shop/issues/{number}"
    remarks = [{"url": f"{url}#issuecomment-{name}", "body": text} for name, text in dict(comments).items()]
    return {
        "number": number,
        "title": "Title",
        "body": body,
        "url": url,
        "updatedAt": updated,
        "comments": remarks,
    }


def text_of(value):
    return json.dumps(value, ensure_ascii=False, indent=2)


ISSUES = [issue(1), issue(2, "Second")]
SAVED = {
    "plain": text_of(ISSUES).encode(),
    "bom": codecs.BOM_UTF8 + text_of(ISSUES).encode(),
    "powershell": text_of(ISSUES).replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + text_of(ISSUES).encode("utf-16-be"),
    "arrays in a row": (text_of(ISSUES[:1]) + text_of([]) + text_of(ISSUES[1:])).encode(),
    "joined files": b"".join(text_of([item]).encode("utf-16") for item in ISSUES),
    "slurped pages": text_of([[item] for item in ISSUES]).encode(),
    "one a line": "\n".join(map(json.dumps, ISSUES)).encode(),
}


@pytest.mark.parametrize("odd", [b'"a\tb"', rb'"\ude00"', b"12345678901234567890123", b"NaN"])
def test_json_that_only_a_lenient_parser_reads(keeper, tmp_path, odd):
    (tmp_path / "odd.json").write_bytes(b'[{"number": 1, "title": "T", "body": "Kept", "odd": %s},]' % odd)
    assert keeper.collect(tmp_path / "odd.json") == []
    assert keeper.texts() == ["Kept"]


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(keeper, tmp_path, form):
    (tmp_path / "export.txt").write_bytes(SAVED[form])
    assert keeper.collect(tmp_path / "export.txt") == []
    assert keeper.texts() == ["Café 支付", "Second"]


def test_missing_fields_and_nulls(keeper, tmp_path):
    comments = [None, {"author": None, "body": "By a ghost"}, {"author": {"login": "mia"}, "body": None}]
    listed = [
        {"number": 1, "title": "Bare"},
        {"number": 2, "title": None, "body": None, "author": None, "comments": comments, "labels": None},
        {"number": 3, "body": "Gone", "author": {"is_bot": True, "login": "app/"}, "mergeCommit": None},
        {"number": 4, "body": "Half an emoji: \ud83d"},
    ]
    (tmp_path / "list.json").write_text(json.dumps(listed))
    assert keeper.collect(tmp_path / "list.json") == []
    threads = keeper.threads()
    assert (threads["1"].title, keeper.texts(2), keeper.texts(4)) == (
        "Bare",
        ["By a ghost"],
        ["Half an emoji: �"],
    )
    assert threads["3"].kind == "pull_request" and not threads["3"].messages[0].bot


def test_a_review_gets_its_address_from_its_id(keeper, tmp_path):
    url = "https://github.com/acme/shop/pull/1"
    reviews = [{"id": "PRR_kwDOAAAAAc4AAAPo", "body": "First"}, {"id": "PRR_1", "body": "Second"}]
    keeper.collect(write_json(tmp_path / "pulls.json", [{"url": url, "title": "Pull", "reviews": reviews}]))
    assert [message.url for message in keeper.threads()["1"].messages] == [
        f"{url}#pullrequestreview-1000",
        url,
    ]


def test_importing_twice_changes_no_byte_and_only_a_newer_export_updates(keeper, tmp_path):
    old = write_json(tmp_path / "old.json", [issue(1, "Old", comments={1: "Stays", 2: "Deleted"}), issue(2)])
    new = write_json(tmp_path / "new.json", [issue(1, "New", "2024-04-01T00:00:00Z", {1: "Edited"})])
    keeper.collect(old)
    before = keeper.content()
    keeper.collect(old, old)
    assert keeper.content() == before
    for export in (new, old):
        keeper.collect(export)
        assert keeper.texts() == ["New", "Edited", "Café 支付"]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (text_of(ISSUES).encode()[:-60], r"bad\.json is truncated or is not JSON, at line 1\d"),
        (text_of(ISSUES).encode()[:-1], r"bad\.json is truncated"),
        (text_of(ISSUES).encode("utf-16")[:-61], r"bad\.json is (truncated|not text)"),
        (b"", r"bad\.json is empty"),
        (b"18\tOPEN\tPayments hang\n", r"bad\.json .* line 1"),
        (b'\n{"name": "a package"}', r"bad\.json \(line 2: it is in no known format"),
        (b'[{"number": "x", "title": 3}]', r"bad\.json \(line 1: .*number"),
        (b'{"a":' * 100_000, r"bad\.json .* nested too deeply"),
        (b"\x89PNG\r\n\x1a\n\0\0\xff\xfe\x80", r"bad\.json"),
        (b"PK\x03\x04 and no more", r"bad\.json is a truncated or damaged ZIP"),
        (b'{"code": 99991663, "msg": "Invalid access token"}', r"bad\.json holds an error at line 1"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_named_and_nothing_is_kept_of_that_run(keeper, tmp_path, content, told):
    keeper.collect(write_json(tmp_path / "first.json", [issue(7)]))
    before = keeper.content()
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UsageError, match=told):
        keeper.collect(write_json(tmp_path / "good.json", [issue(8)]), tmp_path / "bad.json")
    assert keeper.content() == before


def test_one_bad_record_is_a_warning(keeper, tmp_path):
    [warning] = keeper.collect(write_json(tmp_path / "lines.jsonl", issue(1), issue(2, updated="soon")))
    assert "lines.jsonl, line 2" in warning
    assert list(keeper.threads()) == ["1"]


def test_a_missing_path_and_a_folder_with_nothing_in_it(keeper, tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        keeper.collect(tmp_path / "nowhere")
    with pytest.raises(UsageError, match="holds nothing that can be imported"):
        keeper.collect(keeper.repo.path)


DAY = 86400
ENG = [
    slack_message(
        0, "<@U2> see <https://example.com/a?x=1&amp;y=2|this> in <#CENG|eng> &amp; <!here> a &lt; b"
    ),
    slack_message(1, "<@U2> has joined the channel", subtype="channel_join"),
    slack_message(DAY, "Mail <mailto:ada@example.com|ada@example.com>", "U2", thread=0),
    slack_message(DAY + 1, "Deployed", None, bot_id="B1"),
]
EXPORT = slack_files(
    {"eng": ENG}, {"board": [slack_message(5, "Layoffs")]}, {"D01": [slack_message(6, "Psst")]}
)
SAID = ["@Ben Okoro see this in #eng & @here a < b", "Mail [redacted]", "Deployed"]


def unpacked(folder, export):
    for name, content in export.items():
        write_json(folder / name, content)
    return folder


PACKINGS = {
    "zip": lambda folder: write_zip(folder / "export.bin", EXPORT),
    "unpacked": lambda folder: unpacked(folder / "export", EXPORT),
    "nested folder": lambda folder: unpacked(folder / "downloads" / "Acme export", EXPORT).parent,
    "zipped again on a Mac": lambda folder: write_zip(
        folder / "a.zip",
        {f"Acme/{name}": item for name, item in EXPORT.items()} | {"__MACOSX/._a.json": b"\0"},
    ),
    "zip in a zip": lambda folder: write_zip(
        folder / "outer.zip", {"inner.zip": write_zip(folder / "inner.zip", EXPORT).read_bytes()}
    ),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_slack(keeper, tmp_path, packing):
    assert keeper.collect(PACKINGS[packing](tmp_path)) == []
    assert keeper.texts() == SAID
    root, reply = keeper.threads()[slack_stamp(0)].messages
    assert (root.author, root.links, reply.author) == (
        "Ada Park",
        ("https://example.com/a?x=1&y=2",),
        "Ben Okoro",
    )
    assert (
        reply.url == "https://slack.com/archives/CENG/p1709337600000100?thread_ts=1709251200.000100&cid=CENG"
    )
    assert not any(word in keeper.content() for word in (b"Layoffs", b"Psst", b"board", b"@example.com"))


def test_a_private_channel_comes_in_only_by_name(keeper, tmp_path):
    unlisted = {"hidden/2024-03-01.json": [slack_message(7, "Unlisted")]}
    warnings = keeper.collect(
        write_zip(tmp_path / "a.zip", EXPORT | unlisted), private_channels=["#Board", "bored"]
    )
    assert sorted(keeper.texts()) == sorted([*SAID, "Layoffs"])
    assert warnings == ["No import has the private channel `bored`."]


@pytest.mark.parametrize("part", ["board", "board/2024-03-01.json"])
def test_a_part_of_an_export_is_not_taken_to_be_public(keeper, tmp_path, part):
    with pytest.raises(UsageError, match="--private-channel board"):
        keeper.collect(unpacked(tmp_path / "export", EXPORT) / part)


def test_a_newer_slack_export_edits_adds_and_deletes_and_an_older_undoes_nothing(keeper, tmp_path):
    def export(name, *messages):
        return write_zip(tmp_path / name, slack_files({"eng": messages}))

    old = export("old.zip", slack_message(0, "Root"), slack_message(1, "Regretted", thread=0))
    edited = slack_message(0, "Root, edited", edited={"ts": slack_stamp(9)})
    new = export("new.zip", edited, slack_message(DAY, "Reply", thread=0))
    later = export("later.zip", slack_message(9 * DAY, "Only this week", thread=0))
    for each in (old, new, later, old):
        keeper.collect(each)
    assert keeper.texts() == ["Root, edited", "Reply", "Only this week"]
    before = keeper.content()
    keeper.collect(new)
    assert keeper.content() == before and b"Regretted" not in before


def test_a_zip_that_unpacks_to_too_much_is_refused_unread(keeper, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 1000)
    monkeypatch.setattr(zipfile.ZipFile, "read", None)
    with pytest.raises(UsageError, match=r"a\.zip is too large"):
        keeper.collect(write_zip(tmp_path / "a.zip", {"a.json": b" " * 1001}))


def test_a_zip_that_swells_is_refused(keeper, tmp_path):
    with pytest.raises(UsageError, match="300 times its size"):
        keeper.collect(write_zip(tmp_path / "a.zip", {"a.json": bytes(files.RATIO_FROM + 1)}))


def test_a_zip_writes_nothing_by_the_names_in_it(keeper, tmp_path):
    outside = tmp_path / "outside.json"
    climbing = {"../outside.json": [issue(1)], str(outside): [issue(2)], "good.json": [issue(3)]}
    (tmp_path / "in").mkdir()
    keeper.collect(write_zip(tmp_path / "in" / "a.zip", climbing))
    assert "3" in keeper.threads()
    assert not list(tmp_path.rglob("outside.json"))


def test_feishu(keeper, tmp_path):
    mention = {"key": "@_user_1", "id": "ou_li", "name": "李娜"}
    rich = [
        [{"tag": "at", "user_id": "@_user_1"}, {"tag": "a", "text": "这个", "href": "https://example.com/a"}]
    ]
    first = feishu_page(
        feishu_message("om_1", "@_user_1 为什么？", mentions=[mention]),
        feishu_message(
            "om_2", {"title": "原因", "content": rich}, "om_1", "ou_li", "post", mentions=[mention]
        ),
        feishu_message("om_3", {"image_key": "img"}, "om_1", kind="image"),
    )
    second = feishu_page(
        feishu_message("om_4", "撤回的话", "om_1", deleted=True),
        feishu_message("om_5", "<p>改过的话</p>", "om_1"),
        feishu_message("om_6", "私聊", chat_id="oc_two", chat_type="p2p"),
    )
    assert keeper.collect(write_json(tmp_path / "pages.json", first, second, feishu_page())) == []
    assert keeper.texts("om_1") == keeper.texts() == ["@李娜 为什么？", "原因\n\n@李娜这个", "改过的话"]
    answer = keeper.threads()["om_1"].messages[1]
    assert (answer.author, answer.links, answer.time) == ("李娜", ("https://example.com/a",), 1709251202)


def test_thread_lines(keeper, tmp_path):
    said = {
        "author": "Ada <ada@example.com>",
        "date": "2024-03-01",
        "text": "Hello",
        "url": "javascript:alert(1)",
    }
    ticket = {"id": "PAY-1", "kind": "issue", "title": "Hang", "state": "rejected", "messages": [said]}
    private = {"id": "t2", "channel": "board", "private": True, "messages": [said]}
    assert keeper.collect(write_json(tmp_path / "threads.jsonl", ticket, private)) == []
    [thread] = keeper.threads().values()
    [message] = thread.messages
    assert (thread.state, message.author, message.time, message.url) == ("rejected", "Ada", 1709251200, "")


def test_the_command_line_lists_removes_and_refuses(keeper, tmp_path):
    keeper.collect(write_zip(tmp_path / "slack.zip", EXPORT), write_json(tmp_path / "issues.json", ISSUES))
    wiki = ("--wiki", keeper.repo.wiki)
    assert json.loads(cli("imports", "list", "--json", *wiki).stdout) == [
        {"name": "gh:acme/shop/issues", "origin": "issues.json", "threads": 2, "messages": 2},
        {"name": "slack:eng", "origin": "slack.zip", "threads": 2, "messages": 3},
    ]
    unknown = cli("imports", "remove", "issues.json", "slack:nope", *wiki)
    assert unknown.returncode == 2 and "slack:eng" in unknown.stderr
    assert cli("imports", "remove", "slack:eng", *wiki).returncode == 0
    assert list(keeper.threads()) == ["1", "2"] and b"Deployed" not in keeper.content()
