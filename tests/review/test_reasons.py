"""Which reasons a change is stopped for."""

import pytest

from tests.support.repos import cli
from tests.support.sample import ADR

SLEEP = "    time.sleep(2)\n"


def reasons(report):
    return [(one["path"], one["lines"], one["effect"], one["citation"]["ref"]) for one in report["reasons"]]


def test_removals_come_before_changes(till, clone):
    clone.write({"shop/pay.py": till.pay.replace(SLEEP, "").replace("timeout=30", "timeout=10")})
    report = clone.review()
    assert reasons(report) == [
        ("shop/pay.py", [8, 8], "removes", till.wait),
        ("shop/pay.py", [9, 9], "changes", till.timeout),
    ]
    assert report["reasons"][0]["citation"]["standing"] == "holds"


def test_it_names_what_the_change_reaches_and_only_active_people(clone):
    clone.write(clone.without_wait)
    clone.git("config", "user.name", "Author One")
    report = clone.review()
    assert [node["id"] for node in report["affected"]] == ["route:POST /pay"]
    assert [node["id"] for node in report["tests"]] == ["tests/test_pay.py::test_charge"]
    assert report["reviewers"] == ["Author Two"]


@pytest.mark.parametrize("mark", ["# ", "#"])
def test_commenting_a_line_out_disturbs_its_reason(till, clone, mark):
    clone.edit(SLEEP, f"    {mark}time.sleep(2)\n")
    assert [one[3] for one in reasons(clone.review())] == [till.wait]


def test_a_function_that_is_no_longer_called_brings_its_reason(till, clone):
    clone.edit("with_limit(query, count)", "query.first(count)")
    [reason] = clone.review()["reasons"]
    assert (reason["lines"], reason["citation"]["ref"]) == ([13, 13], till.clamp)
    assert reason["call"] == "shop/limits.py::with_limit"


def test_a_function_that_is_still_called_brings_none(clone):
    clone.edit("with_limit(query, count)", "with_limit(query, 20)")
    assert clone.review()["reasons"] == []


def test_reformatting_says_nothing_at_all(till, clone):
    clone.edit(
        "send(card, amount, timeout=30)", "send(\n        card,\n        amount,\n        timeout=30,\n    )"
    )
    for form in ([], ["--markdown"]):
        done = cli("review", "--wiki", till.wiki, *form, cwd=clone.path)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_moving_code_to_an_untracked_file_disturbs_nothing(till, clone):
    start, end = till.pay.index("def charge"), till.pay.index("def statement")
    clone.edit(till.pay[start:end])
    assert len(clone.review()["reasons"]) == 2
    clone.write({"shop/cards.py": till.pay[start:end]})
    assert clone.review()["reasons"] == []


def test_a_rename_leaves_the_reason_for_a_value_alone(till, clone):
    clone.edit("card", "payment_card")
    assert clone.review()["reasons"] == []


def test_lines_are_mapped_to_a_base_that_has_moved_on(till, clone):
    moved = "A = 1\nB = 2\n" + till.pay
    clone.commit("Rename", {"shop/pay.py": None, "shop/billing.py": moved})
    clone.write({"shop/billing.py": moved.replace(SLEEP, "")})
    report = clone.review()
    assert reasons(report) == [("shop/billing.py", [10, 10], "removes", till.wait)]
    assert "warnings" not in report


def test_a_line_that_was_edited_after_the_wiki_has_lost_its_reason(till, clone):
    clone.commit("Shorten", {"shop/pay.py": till.pay.replace("timeout=30", "timeout=10")})
    clone.edit("timeout=30", "timeout=20")
    assert clone.review()["reasons"] == []


def test_a_reason_about_taste_stops_nobody_but_a_comment_does(repo):
    guard = "    # Strip the null, because the printer crashes on it.\n    code = code.rstrip(NULL)\n"
    code = "def total(items):\n    return {}\n\n\ndef scan(code):\n{}    return code\n"
    repo.commit("Start", {"till.py": code.format("reduce(add, items)", guard)})
    repo.commit(
        "Use sum\n\nWe use sum for the total because it is easier to read than reduce.",
        {"till.py": code.format("sum(items)", guard)},
    )
    wiki = repo.build()
    assert wiki.why("till.py:2")["status"] == "answered"
    repo.write({"till.py": code.format("math.fsum(items)", "")})
    assert reasons(wiki.review(repo=repo.path)) == [("till.py", [7, 7], "removes", "till.py")]


def test_notes_come_first_and_a_decision_record_about_the_code_is_named(repo):
    code = "def charge(cents):\n    log(cents)\n    time.sleep(2)\n    return send(round(cents))\n"
    record = ADR.format(
        number=1,
        title="Count money in cents",
        status="Accepted",
        context="Totals were off by a cent, because floats cannot hold most prices exactly.",
        decision="`charge` in `pay.py` takes whole cents.",
    )
    notes = '[[notes]]\ntarget = "pay.py:2"\ntext = "The auditors read this."\n'
    repo.commit("Start", {"pay.py": code.replace(SLEEP, ""), "docs/adr/0001-cents.md": record})
    wait = repo.commit(
        "Wait for the reader\n\nWe sleep before a charge because the card reader needs two seconds to wake.",
        {"pay.py": code},
    )
    repo.commit("Add a note", {"wikigen.toml": notes})
    wiki = repo.build()
    repo.write({"pay.py": code.replace(SLEEP, "").replace("log(cents)", "log(cents, quiet)")})
    report = wiki.review(repo=repo.path)
    assert [one[2:] for one in reasons(report)] == [("changes", "wikigen.toml"), ("removes", wait)]
    assert "docs/adr/0001-cents.md" in report["decisions"]


def test_deleting_a_long_file_is_not_stopped_for_a_detail_but_deleting_a_short_one_is(repo):
    short = "def charge(card):\n{}    send(card)\n"
    long = short + "".join(f"\n\ndef step_{n}(order):\n    return order.part_{n}\n" for n in range(20))
    repo.commit("Start", {"short.py": short.format(""), "long.py": long.format("")})
    wait = repo.commit(
        "Wait for the reader\n\nWe sleep before a charge because the card reader needs two seconds to wake.",
        {"short.py": short.format(SLEEP), "long.py": long.format(SLEEP)},
    )
    wiki = repo.build()
    assert wiki.why("long.py:2")["status"] == "answered"
    repo.write({"long.py": None})
    assert wiki.review(repo=repo.path)["reasons"] == []
    repo.write({"short.py": None})
    assert reasons(wiki.review(repo=repo.path)) == [("short.py", [2, 2], "removes", wait)]
