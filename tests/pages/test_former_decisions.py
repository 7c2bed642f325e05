"""The address of a decision that has lost its page still leads somewhere."""

from dataclasses import replace

from tests.pages.support import Written, function
from wikigen.model.addresses import page_address
from wikigen.model.evidence import Decision
from wikigen.pages.decisions import with_paged_decisions


def leads_to_the_list(repo, corpus, name):
    return page_address(f"decision:{name}") in Written(repo, corpus).pages["decisions"].aliases


def test_one_that_gave_no_reason_and_is_no_longer_taken_for_a_decision(repo):
    repo.commit("Start", {"pay.py": function("charge", lines=40)})
    commit = repo.commit("Remove the vault dependency", {"pay.py": function("bill", lines=40)})
    corpus = repo.corpus()
    corpus = replace(corpus, knowledge=replace(corpus.knowledge, decisions=[], explained_ids=[]))
    assert leads_to_the_list(repo, corpus, f"decision-{commit[:12]}")


def test_one_that_others_have_outranked(repo):
    repo.commit("Start", {"pay.py": function("charge")})
    corpus = repo.corpus()
    decisions = [Decision(f"decision-{n}", "commit", f"Use way {n}", None, "accepted") for n in range(101)]
    shown = with_paged_decisions(replace(corpus, knowledge=replace(corpus.knowledge, decisions=decisions)))
    assert len(shown.knowledge.decisions) == 100
    assert leads_to_the_list(repo, shown, "decision-100")
