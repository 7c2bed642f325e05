"""A fork counts its tickets from 1 again, so one number may mean two things."""

from datetime import timedelta
from itertools import count

import pytest

from tests.sources.threads.support import REASON, Shop
from wikigen.config import Settings
from wikigen.llm.former_pages import former_pages
from wikigen.model.addresses import page_address
from wikigen.model.evidence import Evidence, References
from wikigen.model.history import Commit
from wikigen.reasons.ticket_uses import TicketUses

POOL = (
    "Use a pool of connections instead of one for each order{}\n\nWe pool them because a handshake is slow."
)


def years_pass(repo, years=3):
    repo.clock += timedelta(days=round(365 * years))


def two_changes(repo, earlier, later, years=3):
    repo.commit("Start", {"db.py": "POOL = None\n", "setup.py": "FILES = []\n"})
    old = repo.commit(f"Ship the licence{earlier}", {"setup.py": "FILES = ['LICENSE']\n"})
    years_pass(repo, years)
    return old, repo.commit(POOL.format(later), {"db.py": "POOL = connections.pool(size=5)\n"})


@pytest.mark.parametrize(
    ("earlier", "later", "years", "is_one"),
    [
        (" (#39)", " (#39)", 3, False),
        (" (#39)", " (#39)", 0.3, False),
        (", fixes #39", ", fixes #39", 3, False),
        (", see #39", " (#39)", 3, False),
        (" (#39)", " (#39)", 0.1, True),
        (", see #39", ", fixes #39", 3, True),
    ],
)
def test_which_uses_of_a_number_are_one_decision(repo, earlier, later, years, is_one):
    old, new = two_changes(repo, earlier, later, years)
    assert (old in repo.corpus().knowledge.decision_of[new].evidence) == is_one


def test_where_the_numbers_began_again_even_a_mention_is_of_another_ticket(repo):
    for number in (1, 2, 3):
        repo.commit(f"Pack the manual (#{number})", {"pack.py": f"PACKED = {number}\n"})
    old, new = two_changes(repo, ", see #39", ", fixes #39")
    for number in (1, 2, 3):
        repo.commit(f"Greet the visitor (#{number})", {"greet.py": f"GREETED = {number}\n"})
    assert old not in repo.corpus().knowledge.decision_of[new].evidence


def test_a_few_mistyped_numbers_among_many_are_no_new_beginning():
    def is_parted(others):
        days = [(0, n) for n in (1, 2, 3)] + [(800, 1), (802, 2), (804, 3)]
        days += [(801, 100 + n) for n in range(others)]
        said = [(day, References(tickets=(f"#{n}",), merges=(f"#{n}",))) for day, n in days]
        said += [(day, References(tickets=("#39",))) for day in (0, 805)]
        messages, commits = {}, {}
        for key, (day, references) in zip(map(str, count()), said, strict=False):
            messages[key] = Evidence(key, "commit", key, "Merge a branch", "", references=references)
            commits[key] = Commit(key, (), "Author", None, (day + 1) * 24 * 3600, "Merge a branch")
        return len(TicketUses(messages, commits).spells("#39")) == 2

    assert is_parted(10) and not is_parted(200)


def test_a_late_backport_stays_with_its_original(repo):
    first = repo.commit("Pool connections (#39)", {"db.py": "POOL = 5\n"})
    years_pass(repo, 0.5)
    again = repo.commit("[1.x] Pool connections (#39)", {"old/db.py": "POOL = 5\n"})
    repo.commit("Release", {"CHANGELOG.md": "## 1.1\n\n- Connections are pooled (#39)\n"})
    [entry] = [one for one in repo.corpus().knowledge.evidence.values() if one.kind == "changelog"]
    assert entry.explains == (first, again)


def test_a_changelog_entry_means_the_ticket_of_its_time(repo):
    old, new = two_changes(repo, " (#39)", " (#39)")
    entries = "## 2.0 (2027-02-01)\n\n- Pool connections (#39)\n\n## 1.0 (2024-02-01)\n\n- Licence (#39)\n"
    repo.commit("Release", {"CHANGELOG.md": entries})
    found = [one.explains for one in repo.corpus().knowledge.evidence.values() if one.kind == "changelog"]
    assert found == [(new,), (old,)]


def test_a_revert_by_number_takes_back_only_the_latest(repo):
    old, new = two_changes(repo, " (#39)", " (#39)")
    years_pass(repo, 2)
    repo.commit("Revert #39", {"db.py": "POOL = None\n"})
    evidence = repo.corpus().knowledge.evidence
    assert (evidence[old].standing, evidence[new].standing) == ("holds", "outdated")


@pytest.mark.parametrize(("earlier", "later"), [(" (#39)", " #39"), (", fixes #39", ", see #39")])
def test_a_revert_by_number_takes_back_the_use_whose_files_it_changes(repo, earlier, later):
    old, new = two_changes(repo, f"{earlier}\n\nWe ship it because Debian requires it.", later)
    repo.commit("Revert #39", {"db.py": "POOL = None\n"})
    evidence = repo.corpus().knowledge.evidence
    assert (evidence[old].standing, evidence[new].standing) == ("holds", "outdated")


def test_a_revert_by_number_passes_over_a_late_mention(repo):
    repo.commit("Start", {"db.py": "POOL = None\n"})
    merged = repo.commit(POOL.format(" (#39)"), {"db.py": "POOL = 5\n"})
    years_pass(repo, 2)
    mention = repo.commit("Log slow orders, see #39", {"log.py": "SLOW = 2\n"})
    repo.commit("Revert #39", {"db.py": "POOL = None\n"})
    evidence = repo.corpus().knowledge.evidence
    assert (evidence[merged].standing, evidence[mention].standing) == ("outdated", "holds")


@pytest.mark.parametrize(
    ("earlier", "later"), [(" (#39)", ", see #39 and #40"), (", see #39 and #8", " (#39)")]
)
def test_a_number_in_passing_gives_no_decision_the_id_of_another_change(repo, earlier, later):
    old, new = two_changes(repo, earlier, later)
    assert new in repo.corpus(hidden_decisions=[f"decision-{old[:12]}"]).knowledge.decision_of


def test_the_id_that_both_had_together_leads_to_the_decision(repo):
    old, new = two_changes(repo, " (#39)", " (#39)")
    decision = repo.corpus().knowledge.decision_of[new]
    assert decision.id == f"decision-{new[:12]}" and f"decision-{old[:12]}" in decision.aliases
    [page] = former_pages([f"decision:decision-{old[:12]}"], repo.corpus(), None, Settings())
    assert page.successor == f"decision:{decision.id}"
    repo.build()
    former = repo.wiki / "site" / page_address(f"decision:decision-{old[:12]}")
    assert new[:12] in former.read_text()
    assert new not in repo.corpus(hidden_decisions=[f"decision-{old[:12]}"]).knowledge.decision_of


@pytest.mark.parametrize("is_named_again", [True, False])
def test_a_thread_explains_nothing_from_years_before_it_was_opened(repo, is_named_again):
    years_pass(repo, -5)
    shop = Shop(repo)
    old = repo.commit("Ship the licence (#31)", {"setup.py": "# Listed for #31.\nFILES = ['LICENSE']\n"})
    years_pass(repo, 5)
    new = shop.tweak("Wait longer (#31)" if is_named_again else "Wait longer")
    shop.github.pull(31, "Wait longer", REASON, merge=new)
    thread = shop.join()["acme/shop#31"]
    assert thread.explains == (new,) and "setup.py" not in thread.about
    assert (old, "acme/shop#31") not in shop.edges("MERGED_IN")


def test_an_issue_that_stayed_open_for_years_explains_the_change_that_settled_it(repo):
    shop = Shop(repo)
    repo.commit("Log the wait, see #31", {"log.py": "WAITS = True\n"})
    years_pass(repo, 2)
    settled = shop.tweak("Wait longer (#31)")
    shop.github.issue(31, "Charges time out", REASON, closedAt=f"{repo.clock:%Y-%m-%dT%H:%M:%SZ}")
    assert shop.join()["acme/shop#31"].explains == (settled,)


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_thread_that_was_closed_years_ago_explains_no_namesake(repo, is_merged):
    shop = Shop(repo)
    own = shop.tweak("Wait longer, see #31")
    closed = f"{repo.clock:%Y-%m-%dT%H:%M:%SZ}"
    years_pass(repo)
    repo.commit("Ship the licence (#31)", {"setup.py": "FILES = ['LICENSE']\n"})
    if is_merged:
        shop.github.pull(31, "Wait longer", REASON, merge=own, closedAt=closed)
    else:
        shop.github.issue(31, "Charges time out", REASON, closedAt=closed)
    assert shop.join()["acme/shop#31"].explains == (own,)


def test_a_refusal_is_no_alternative_to_a_change_from_years_before(repo):
    years_pass(repo, -5)
    shop = Shop(repo)
    old = repo.commit(POOL.format(", see #7"), {"db.py": "POOL = connections.pool(size=5)\n"})
    shop.github.pull(7, "Wait longer in charge_card", f"In `pay.py`. {REASON}", files=["pay.py"])
    assert shop.join()["acme/shop#7"].rejected
    knowledge = repo.corpus().knowledge
    assert "acme/shop#7" in knowledge.threads and not knowledge.decision_of[old].rejected_options
    assert not [edge for edge in knowledge.edges if (edge.source, edge.target) == (old, "acme/shop#7")]
