import pytest

from tests.support.repos import Repo


def adr(title, status="Accepted", decision="We do so.", date="2024-01-01"):
    return (
        f"# {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n"
        "## Context\n\nJobs were lost on every restart.\n\n"
        f"## Decision\n\n{decision}\n\n## Consequences\n\nOne more thing to watch.\n"
    )


ACCENTED = adr("Café menus", decision="Les menus sont gardés en mémoire, because the café's disk is slow.")
ENCODINGS = {"bom": "utf-8-sig", "wide": "utf-16", "western": "cp1252"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("adrs") / "shop")
    repo.commit("Start", {"shop/cart.py": "class Cart:\n    pass\n", "shop/tax.py": "RATE = 1\n"})
    repo.brought = repo.commit(
        "Keep jobs in a table\n\nA table it is, because a restart must not lose work.",
        {
            "docs/adr/0001-table.md": adr(
                "1. Keep jobs in a table", decision="`Cart` stays, because it is small."
            ),
            "shop/jobs.py": "def enqueue(job):\n    return insert(job)\n",
        },
    )
    repo.cited = repo.commit(
        "Retry jobs, as ADR-1 asks", {"shop/retry.py": "def retry(job):\n    return job\n"}
    )
    repo.commit(
        "Note the rate", {"shop/tax.py": "# Flat, because ADR 1 leaves no room for more.\nRATE = 1\n"}
    )
    repo.commit(
        "Use Memcached for sessions",
        {
            "docs/adr/0002-sessions.md": adr("2. Use Memcached for sessions"),
            "shop/sessions.py": "import memcached\n",
        },
    )
    repo.commit(
        "Record the rest",
        {
            "docs/adr/0003-old.md": adr("3. Old", "Superseded by [4. Middle](0004-middle.md)"),
            "docs/adr/0004-middle.md": adr("4. Middle"),
            "docs/adr/0005-new.md": adr("5. New", "Accepted\n\nReplaces: ADR4"),
            "docs/adr/0006-idea.md": adr("6. Idea", "Proposed\n\nSupersedes ADR-0005"),
            "docs/adr/0007-lost.md": adr("7. Lost", "Superseded by [99](0099-missing.md)"),
            "docs/adr/0008-hen.md": adr("8. Hen", "Superseded by ADR 9"),
            "docs/adr/0009-egg.md": adr("9. Egg", "Superseded by ADR 8", date="2024-01-02"),
            "docs/adr/0010-near.md": adr("10. Near", date="06/01/2024"),
            "docs/adr/0011-far.md": adr("11. Far", date="06/07/2019"),
            "docs/adr/0012-bare.md": "# 12. Bare\n\n## Status\n\nRejected\n",
            "docs/adr/0013-flags.md": adr("13. Flags"),
            "docs/adr/0014-ended.md": adr("14. Ended", "Deprecated (see ADR 5)"),
            "web/adr/0003-web.md": adr("3. Web", "Superseded by ADR-4"),
            "web/adr/0004-web.md": adr("4. Web again"),
            ".adr-dir": "notes/log\n",
            "notes/log/0001-declared.md": "# 1. Declared\n\nWe write them here.\n",
            "menus/adr/0020-plain.md": ACCENTED,
        }
        | {
            f"menus/adr/0020-{name}.md": ACCENTED.replace("\n", "\r\n").encode(encoding)
            for name, encoding in ENCODINGS.items()
        },
    )
    repo.replaced = repo.commit(
        "Replace Memcached with signed cookies\n\nIt evicted carts under load, because memory was short.",
        {"shop/sessions.py": "# Memcached is gone.\nimport cookies\n"},
    )
    repo.abandoned = repo.commit("Abandon ADR-13", {"shop/flags.py": "FLAGS = ()\n"})
    repo.git("mv", "docs/adr/0012-bare.md", "docs/adr/0012-empty.md")
    repo.commit("Rename a record")
    repo.knowledge = repo.corpus().knowledge
    repo.decisions = {decision.id: decision for decision in repo.knowledge.decisions}
    return repo


def numbered(project, number):
    return next(one for path, one in project.decisions.items() if path.startswith(f"docs/adr/{number:04}"))


def warnings_on(project, words):
    return [warning for warning in project.warnings if words in warning]


def test_an_adr_is_a_decision_with_its_parts(project):
    decision = project.decisions["docs/adr/0001-table.md"]
    assert (decision.origin, decision.title, decision.date) == ("adr", "Keep jobs in a table", "2024-01-01")
    assert (decision.status, decision.raw_status) == ("accepted", "Accepted")
    assert (decision.context.quote, decision.context.lines) == ("Jobs were lost on every restart.", (11, 11))
    assert decision.choice.quote == decision.citations[0].quote == "`Cart` stays, because it is small."
    assert decision.consequences.quote == "One more thing to watch."


def test_it_governs_what_it_names_and_what_brought_or_cites_it(project):
    decision = numbered(project, 1)
    governed = {"shop/cart.py::Cart", "shop/jobs.py::enqueue", "shop/retry.py::retry", "shop/tax.py"}
    assert governed <= set(decision.affects)
    assert "shop/sessions.py" not in decision.affects
    assert {project.brought, project.cited} <= set(decision.evidence)


def test_the_commit_that_carried_it_out_is_no_second_decision(project):
    assert [one.id for one in project.decisions.values() if project.brought in one.evidence] == [
        "docs/adr/0001-table.md"
    ]
    assert f"decision-{project.brought[:12]}" in numbered(project, 1).aliases


def test_supersession_is_read_from_either_end(project):
    old, middle, new = (numbered(project, number) for number in (3, 4, 5))
    assert (old.status, old.superseded_by) == ("superseded", middle.id)
    assert (middle.status, middle.raw_status, middle.superseded_by) == ("superseded", "Accepted", new.id)
    assert (new.status, new.supersedes) == ("accepted", (middle.id,))  # a mere proposal has not replaced it
    assert ("SUPERSEDES", new.id, middle.id) in {
        (e.type, e.source, e.target) for e in project.knowledge.edges
    }


@pytest.mark.parametrize("number", [4, 14])
def test_the_words_of_an_ended_adr_are_outdated_by_the_one_that_ended_it(project, number):
    evidence = project.knowledge.evidence
    later = {evidence[evidence[member].outdated_by].ref for member in numbered(project, number).evidence}
    assert later == {"docs/adr/0005-new.md"}
    assert not any(evidence[member].outdated_by for member in numbered(project, 5).evidence)


def test_a_repeated_number_means_the_nearest(project):
    assert project.decisions["web/adr/0003-web.md"].superseded_by == "web/adr/0004-web.md"


def test_a_supersession_that_leads_nowhere(project):
    lost = numbered(project, 7)
    assert (lost.status, lost.superseded_by) == ("superseded", None)
    assert warnings_on(project, 'docs/adr/0007-lost.md: it is superseded by "99"')


def test_a_circle_is_reported_and_broken(project):
    hen, egg = numbered(project, 8), numbered(project, 9)
    assert (hen.superseded_by, egg.superseded_by) == (egg.id, None)
    [warning] = warnings_on(project, "circle")
    assert hen.id in warning and egg.id in warning


def test_history_settles_an_ambiguous_date_or_a_warning_says_that_it_cannot(project):
    assert numbered(project, 10).date == "2024-01-06"
    assert not warnings_on(project, "0010-near")
    assert warnings_on(project, "0011-far.md: its date may be 2019-06-07 or 2019-07-06")


def test_a_later_commit_overturns_an_accepted_adr(project):
    sessions, flags = numbered(project, 2), numbered(project, 13)
    assert (sessions.status, sessions.raw_status) == ("superseded", "Accepted")
    assert sessions.reversal.ref == project.replaced
    assert sessions.superseded_by == f"decision-{project.replaced[:12]}"
    assert (flags.status, flags.reversal.ref) == ("deprecated", project.abandoned)


def test_a_bare_adr_is_still_cited(project):
    bare = numbered(project, 12)
    assert bare.status == "rejected" and bare.citations[0].ref == bare.id


def test_a_renamed_adr_keeps_its_old_path_as_an_alias(project):
    assert numbered(project, 12).aliases == ("docs/adr/0012-bare.md",)


def test_adr_dir_names_a_folder(project):
    assert project.decisions["notes/log/0001-declared.md"].status == "unknown"


@pytest.mark.parametrize("name", ENCODINGS)
def test_it_reads_the_same_in_any_encoding(project, name):
    plain, other = (project.decisions[f"menus/adr/0020-{one}.md"] for one in ("plain", name))
    assert (other.title, other.status, other.date) == ("Café menus", "accepted", "2024-01-01")
    assert (other.choice.quote, other.choice.lines) == (plain.choice.quote, plain.choice.lines)
