import textwrap

import pytest

from wikigen.reasons.passages import best_passage, find_reason, opening
from wikigen.sources.threads.noise import GAP, argument, long_lines, says_something
from wikigen.text.bots import is_bot


def passages(text, boilerplate=()):
    return argument(textwrap.dedent(text), boilerplate).split(GAP)


@pytest.mark.parametrize(
    "text",
    [
        "+1",
        "LGTM, thanks!",
        "👍 :shipit:",
        "Looks good to me, thanks for the quick fix @ada!",
        "Same here. Any updates on this?",
        "+1, we need this too",
        "Fixed in 1a2b3c4d, see #12 https://example.com/a",
        "收到，谢谢",
    ],
)
def test_courtesies_say_nothing(text):
    assert not says_something(text)


@pytest.mark.parametrize(
    "text",
    [
        "LGTM, but keep the lock because two workers race.",
        "Thanks, but Redis is too slow.",
        "因为网关会断开连接",
    ],
)
def test_an_argument_is_kept_whatever_courtesy_comes_with_it(text):
    assert says_something(text)


def test_logs_and_quoted_replies_are_cut_out():
    assert passages("""
        > Why not poll, because that is simpler?
        It hangs:
        ```text
        retrying because the pool is full
        ```
        2024-03-01 10:00:01 WARN dropped because idle
        Traceback (most recent call last):
          File "pay.py", line 2, in charge
            wait(30)
        TimeoutError: gave up because of the limit
        <details><summary>More</summary>

        Lots because lots
        </details>

        So we wait longer.

        On Fri, 1 Mar 2024 at 10:00, Ada wrote:
        An earlier mail, because of which
    """) == ["It hangs:", "So we wait longer."]


def test_an_answer_below_a_quoted_mail_stays():
    assert passages("On Fri, 1 Mar 2024, Ada wrote:\n\n> Why?\n\nBecause it hangs.") == ["Because it hangs."]


def test_markup_that_is_only_spoken_of_cuts_nothing():
    text = "We call ```escape()``` on `<details>` and `<!--` because they would hide the rest."
    assert passages(text) == [text]


def test_a_template_is_cut_out_and_its_answers_stay():
    template = "## Why is it needed?\nPlease explain, because reviewers need it.\n"
    assert passages(
        """
        <!-- Read the guide, because it helps. -->
        ## Why is it needed?
        The gateway is slow.
        Please explain, because reviewers need it.
        ## Screenshots
        _No response_
        ## Checklist
        - [x] I added tests so that it stays fixed
        """,
        long_lines(template),
    ) == ["## Why is it needed?\nThe gateway is slow."]


def test_no_quotation_runs_across_a_cut():
    text = argument("The pool ran dry.\n```\nlog\n```\nSo we wait longer, because it refills in a minute.")
    for quote in (find_reason(text)[0], opening(text), best_passage(text, ["pool", "refills"])):
        assert quote and "[…]" not in quote


def test_bots_are_known_by_name():
    assert all(map(is_bot, ["github-actions", "codecov-commenter", "release-bot", "x[bot]", "dependabot"]))
    assert not any(map(is_bot, ["abbot", "Ada Talbot", "botond", "locke"]))
