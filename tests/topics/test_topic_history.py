"""Which of its past a topic's page gives: the reasons of its steps, and what was dropped."""

from dataclasses import replace

import pytest

from tests.pages.support import Written, function
from tests.support.fetcher import fetcher

CHARGE = "def charge(card):\n    card.connect()\n{}    return settle(card)\n\n\n" + function(
    "settle", lines=20
)
WARMING = "    card.warm_reader(2)\n"
OF_THE_LINE = "We warm the reader because it would otherwise miss the first card of the day."
OF_ALL = "We do this because the provider would otherwise ban us during the night."


@pytest.mark.parametrize(
    ("reason", "other_files", "is_given"), [(OF_ALL, 0, True), (OF_ALL, 3, False), (OF_THE_LINE, 3, True)]
)
def test_a_wide_commit_explains_a_step_only_if_it_has_its_words(repo, reason, other_files, is_given):
    others = [f"shop/part_{n}.py" for n in range(other_files)]
    repo.commit("Start", {"shop/pay.py": CHARGE.format(""), **dict.fromkeys(others, "READY = 0\n")})
    files = {"shop/pay.py": CHARGE.format(WARMING), **dict.fromkeys(others, "READY = 1\n")}
    repo.commit(f"Warm the reader in charge\n\n{reason}", files)
    written = Written(repo, topics={"Paying": ["charge"]})
    assert [mark.reasons[0][1] for mark in written.corpus.marks["shop/pay.py"]] == [reason]
    assert (reason in written.text("topic:paying", "How it runs")) == is_given


def test_a_decision_whose_code_is_merely_gone_was_not_dropped(repo):
    corpus = fetcher(repo).corpus()
    [decision] = [one for one in corpus.knowledge.decisions if "password" in one.title]

    def dropped(**fate):
        knowledge = replace(corpus.knowledge, decisions=[replace(decision, **fate)])
        written = Written(repo, replace(corpus, knowledge=knowledge))
        return written.text("topic:redirects", "Tried and dropped")

    assert decision.title in dropped(status="rejected")
    assert decision.title not in dropped(code_gone=True)
