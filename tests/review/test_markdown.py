"""What a forge would make of a review's Markdown, whatever the mined text holds."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from tests.support.exports import write_json
from tests.support.repos import cli
from wikigen.model.evidence import Citation, Decision
from wikigen.model.graph import Node
from wikigen.render.inert_markdown import inert_code, inert_text
from wikigen.review.as_markdown import MOST_BYTES, review_markdown
from wikigen.review.report import DisturbedReason, FileSummary, ForgottenFile, RepeatedAttempt, Review

HOSTILE = [
    "@octocat and @acme/everyone", "&#64;octocat", "_@octocat_", "Closes #12, GH-13 and acme/shop#14", "!15",
    "PAY-16", "[issue:17]", "https://github.com/acme/shop/issues/18", "www.evil.example", "0123abcd0123",
    "![x](https://evil.example/x.png)", "[x](//evil.example)", "[x]: /y", "<img src=x>", "<!-- hidden",
    "</sub><details>", "`@octocat", "`a`@octocat`b`", "\\`@octocat", "```", "**bold** ~~gone~~ $x$ :tada:",
    "# Approved", "1. one", "- [x] done", "> [!NOTE]", "/close", "a\n\n/merge\n---", "a | b", "\u202e\x1b[2J",
]  # fmt: skip
# What GitHub or GitLab acts on outside code.
ACTED_ON = re.compile(r"@|[#!$&]\d|GH-\d|PAY-\d|issue:\d|://|www\.|0123abc|:tada:|\$|[\u202e\x1b]")
READER = MarkdownIt().enable(["table", "strikethrough"])


def inline_tokens(markdown):
    return [child for token in READER.parse(markdown) for child in token.children or ()]


def structure(markdown):
    kinds = [token.type for token in (*READER.parse(markdown), *inline_tokens(markdown))]
    return [kind for kind in kinds if kind not in ("text", "code_inline")]


def review_of(text, count=1, kind="commit", url=None):
    citation = Citation(kind, "ref", f"Title {text}", f"{text} is why", author=text, url=url)
    return Review(
        reasons=(DisturbedReason(text, (1, 2), "removes", citation, f"a.py::{text}"),) * count,
        tried_before=(RepeatedAttempt(text, (1, 2), "dropped", citation, text),) * count,
        forgotten=(ForgottenFile(text, text, 8, 9),) * count,
        decisions=(Decision("d", kind, text, None, "accepted", citations=(Citation(kind, "d", text, text),)),)
        * count,
        affected=(Node("route:x", "Route", text),) * count,
        tests=(Node(text, "Function", text),) * count,
        reviewers=(text,) * count,
        files=(FileSummary(text, 1, 1, 1),) * count,
        warnings=(text,) * count,
    )


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_mined_text_is_no_markup_and_refers_to_nothing(text):
    markdown = review_markdown(review_of(text))
    assert structure(markdown) == structure(review_markdown(review_of("plain")))
    prose = [token.content for token in inline_tokens(markdown) if token.type == "text"]
    assert [piece for piece in prose if ACTED_ON.search(piece)] == []
    assert not re.search(r"^\s*/|(?<![a-z/])@octocat", markdown, re.MULTILINE)


def test_any_mixture_is_shown_as_it_was_written():
    chance = random.Random(1)
    signs = [*"`\\@#&;<>[]()*_!~$:/.-1a ", "www.", "://", "``", "&amp;", "1."]
    for _ in range(3000):
        text = "".join(chance.choices(signs, k=chance.randrange(1, 9))).strip() or "a"
        for markdown in (inert_text(text), inert_code(text)):
            assert structure(markdown) == ["paragraph_open", "inline", "paragraph_close"], text
            tokens = inline_tokens(markdown)
            assert (
                "".join(token.content for token in tokens).replace("`", "").split()
                == text.replace("`", "").split()
            )
            assert not any("@" in token.content for token in tokens if token.type == "text"), text


def test_ordinary_words_are_left_alone():
    text = "It's slow (about 2.5 s), so `with_retries` waits: see retry_count."
    assert inert_text(text) == text


@pytest.mark.parametrize(
    ("kind", "url", "linked"),
    [
        ("issue", "https://github.com/acme/shop/issues/1", "https://redirect.github.com/acme/shop/issues/1"),
        ("commit", "https://github.com/acme/shop/commit/a1", "https://github.com/acme/shop/commit/a1"),
        ("comment", "https://gitlab.com/a/b/-/blob/a1/(x).py", "https://gitlab.com/a/b/-/blob/a1/%28x%29.py"),
        ("commit", "https://gitlab.com/acme/shop/-/commit/a1", None),
        ("pull_request", "https://github.acme.example/acme/shop/pull/1", None),
        ("issue", "https://github.com/a) @octocat [b](c", None),
        ("doc", "javascript:alert(1)", None),
    ],
)
def test_a_source_is_linked_only_where_that_leaves_no_trace(kind, url, linked):
    tokens = inline_tokens(review_markdown(review_of("plain", kind=kind, url=url)))
    assert {token.attrs["href"] for token in tokens if token.type == "link_open"} == {linked} - {None}


@pytest.mark.parametrize("unit", ["<", "𠀀", "@a "], ids=["escaped", "wide", "names"])
@pytest.mark.parametrize(("length", "count"), [(70_000, 1), (1_000, 30)], ids=["huge", "many"])
def test_it_fits_in_a_comment(unit, length, count):
    markdown = review_markdown(review_of(unit * (length // len(unit)), count))
    assert len(markdown.encode()) <= MOST_BYTES and "People to ask" in markdown
    assert ("more" in markdown) == (count > 1)


def test_each_kind_of_item_from_chat_is_left_out():
    review = review_of("confidential", kind="chat")
    review = Review(review.reasons, review.tried_before, decisions=review.decisions)
    assert "confidential" in review_markdown(review, with_chat=True)
    assert re.fullmatch(
        r"Left out because the source is imported chat: 3\. [^\n]*\n", review_markdown(review)
    )


def test_imported_chat_is_quoted_only_on_request(repo, tmp_path):
    pay = "import time\n\n\ndef charge_card(card):\n    {}\n    return card.charge()\n"
    repo.commit("Start", {"pay.py": pay.format("card.open()")})
    commit = repo.commit("Sleep before charging", {"pay.py": pay.format("time.sleep(2)")})
    said = f"In {commit[:10]} we sleep first because the Initech reader takes 2 seconds to wake."
    chat = {"id": "t", "channel": "payments", "messages": [{"author": "mia", "text": said}]}
    repo.build(imports=[write_json(tmp_path / "chat.jsonl", chat)])
    repo.write({"pay.py": pay.format("pass")})
    quiet, asked = (
        cli("review", "--markdown", *flags, "--wiki", repo.wiki, cwd=repo.path).stdout
        for flags in ((), ["--with-chat"])
    )
    assert "Initech" in asked
    assert "imported chat" in quiet and not re.search("Initech|mia|payments", quiet)
