import textwrap

import pytest

from wikigen.reasons.passages import MIN_STRENGTH, best_passage, find_reason, lead, opening, read_reason
from wikigen.text.tokens import terms


def reason_in(text, of_change=True):
    text = textwrap.dedent(text).strip()
    passage, strength = find_reason(text, of_change)
    assert passage in text
    assert (strength >= MIN_STRENGTH) == bool(passage)
    return " ".join(passage.split())


@pytest.mark.parametrize(
    "body",
    [
        "We poll because the gateway drops idle sockets.",
        "The limit is there so that one tenant cannot starve the others.",
        "Otherwise a slow client would block every worker.",
        "To discourage callers from sharing one handle.",
        "Allows plugins to replace the scheduler.",
        "Previously a restart lost whatever was in the queue.",
        "The gateway rejects bodies over one megabyte.",
        "Reason for revert: every error was reported twice.",
        "Without this fix, the worker spins in a loop.",
        "@maria We poll because the gateway drops idle sockets.",
        "因为网关会断开空闲连接，所以改为轮询。",
        "为了避免重复扣款，每个请求都带上幂等键。",
        "Wir warten 55 Sekunden, weil das Gateway nach einer Minute auflegt.",
        "Esperamos 55 segundos porque la pasarela corta al minuto.",
        "On attend 55 secondes parce que la passerelle raccroche au bout d'une minute.",
        "ゲートウェイが一分で切断するため、55秒待つ。",
        "之前的实现在重启时会丢失队列里的任务。",
    ],
)
def test_a_reason_is_found_in_the_words_that_people_use(body):
    assert body in reason_in(f"Change how jobs are fetched\n\n{body}")


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Add a queue",
        "Why is the batch size 250?",
        "Add a queue\n\nAdds the class, updates the worker and renames the settings.",
        "Add a queue\n\nAvailable since 2.1.\n\nSigned-off-by: A Person\nFixes #12",
        "Add a queue\n\n```\n# because it is faster\nqueue.push(job)\n```",
        "Add a queue\n\n> I did it because the old one was too slow\n",
        "Add a queue\n\n<!-- Say why, because reviewers need to know. -->",
        "添加队列\n\n新增了队列类，更新了配置文件。",
    ],
)
def test_what_only_describes_or_is_not_the_authors_prose_is_no_reason(message):
    assert reason_in(message) == ""


def test_the_passage_is_the_reason_and_not_the_first_lines():
    assert reason_in("""
        Rework the exporter

        Adds a writer class and moves the helpers into it. Renames the two settings to match the class.

        Rows are written in batches of fifty because the warehouse locks the whole table for
        each insert, and single rows took minutes.

        Updates the examples.
    """) == (
        "Rows are written in batches of fifty because the warehouse locks the whole table for "
        "each insert, and single rows took minutes."
    )


@pytest.mark.parametrize(
    "heading", ["## Why", "## Why?\n", "Why:", "### Rationale\n", "**Motivation**", "Problem:"]
)
def test_text_under_why_is_the_reason_and_a_test_plan_is_not(heading):
    why = "The dock door takes 50 seconds to open."
    plan = "## Test plan\nRan the suite twice, because it is flaky otherwise."
    assert reason_in(f"Wait longer\n\n## Summary\n- Raise the wait\n\n{heading}\n{why}\n\n{plan}") == why
    assert reason_in(f"Wait longer\n\n{plan}") == ""


def test_a_conventional_subject_is_not_a_call():
    subject = "fix(cart): round once, because rounding each line loses cents (#12)"
    assert reason_in(subject) == subject


def test_a_chinese_passage_is_cut_at_its_own_punctuation():
    filler = "新增了导出类，把原有的辅助函数全部移到这个类里面，同时更新了配置文件和示例代码。" * 4
    passage = reason_in(f"重构导出\n\n{filler}\n\n由于仓库每次插入都会锁表，所以按五十行一批写入。")
    assert passage.endswith("由于仓库每次插入都会锁表，所以按五十行一批写入。")
    assert filler not in passage


def test_a_sentence_that_leans_on_the_one_before_brings_it_along():
    text = "The clock on the build hosts jumps backwards now and then. That is why ids come from a counter."
    assert reason_in(text, of_change=False) == text


def test_what_follows_a_writers_own_why_is_its_answer():
    text = "Why is there only one engine? Each has its own idea of escaping."
    assert reason_in(text, of_change=False) == text


def test_an_announced_list_belongs_to_the_reason():
    passage = reason_in("Drop the pool\n\nIt goes for two reasons:\n\n- nobody sized it\n- it hid leaks")
    assert passage.endswith("- nobody sized it - it hid leaks")


def test_a_side_remark_does_not_win_by_its_stronger_words():
    assert reason_in("""
        Share one parser

        Building a parser for each call was too slow for the watch mode, which parses on every key press.

        Also, the fixture is renamed because its name clashed with a builtin.
    """).startswith("Building a parser")


def test_the_reason_for_one_commit_of_a_squash_bears_little_on_the_whole():
    squash = "feat: add streaming (#4)\n\n* feat: add streaming\n\n* refactor: {} to avoid a memory leak"
    aside, own = (
        read_reason(squash.format(what), "commit") for what in ("use a weak map for styles", "streaming")
    )
    assert aside.passage and aside.relevance < 0.5 < own.relevance


def test_a_plain_statement_is_a_reason_only_in_the_account_of_a_change():
    text = "Upload in parts.\n\nThe gateway rejects bodies over one megabyte."
    assert reason_in(text)
    assert not reason_in(text, of_change=False)


def test_a_comment_is_quoted_with_its_inner_markers():
    comment = "# Sorted, because the cache key\n    # must not depend on the hash seed."
    assert find_reason(comment)[0] == comment.removeprefix("# ")


def test_a_quotation_never_crosses_a_cut():
    assert "[…]" not in reason_in("It crashed on start.\n\n[…]\n\nThis is because the port was taken.")


def test_the_words_of_the_question_choose_among_reasons():
    text = (
        "Keys are sorted because caches compare the bytes of each response with the last that they saw.\n\n"
        "```\nexample\n```\n\nDates are written in UTC because the hosts stand in three different time zones."
    )
    assert best_passage(text, terms("dates UTC")).startswith("Dates")
    assert best_passage(text, terms("keys sorted")).startswith("Keys")


def test_lead_reads_on_into_a_list_and_opening_does_not():
    text = "We will:\n\n- keep one table\n- drop the broker\n\n```\ncode\n```\n\nMore."
    assert opening(text) == "We will:"
    assert lead(text) == "We will:\n\n- keep one table\n- drop the broker"


@pytest.mark.parametrize("unit", ["because ", "a", "* ", "as the ", "因为", "`", "<!--", "\n", ". A"])
def test_endless_text_gives_a_bounded_passage(unit):
    assert len(find_reason(unit * 50_000, of_change=True)[0]) <= 1100
