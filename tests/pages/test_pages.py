"""What the pages say. `UPDATE_SNAPSHOTS=1 pytest tests/pages` rewrites the snapshots; read the diff."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.pages.support import Written, function
from tests.support.exports import write_json
from wikigen.model.pages import Statement
from wikigen.pages.context import MAIN_PAGES

MONEY = "module:ledger/books/money.py"
SNAPSHOTS = {
    "home": "overview",
    "start-here": "start-here",
    "architecture": "architecture",
    "subsystem": "subsystem:books",
    "package": "package:ledger/web",
    "module": MONEY,
    "decision": "decision:docs/adr/0002-sqlite.md",
}


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_the_page_reads_as_its_snapshot(written, name):
    snapshot = Path(__file__).parent / "snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(written.text(SNAPSHOTS[name]), encoding="utf-8")
    assert written.text(SNAPSHOTS[name]) == snapshot.read_text(encoding="utf-8")


def test_no_section_is_empty(written):
    for page in written.pages:
        assert not re.search(r"^## .*\n\s*(## |\Z)", written.markdown(page), re.MULTILINE), page


def test_names_in_the_lists_are_links(written):
    for page in (MONEY, "subsystem:books", "start-here", "architecture", "knowledge-at-risk"):
        unlinked = re.sub(r"<a .*?</a>", "", written.html(page))
        assert not re.search(r"<code>[\w/.]+</code>", unlinked), page


def test_trivial_files_and_tests_have_no_page_but_are_on_their_package_s(written):
    assert {"module:ledger/web/__init__.py", "module:tests/test_money.py"}.isdisjoint(written.pages)
    assert "`__init__.py`" in written.text("package:ledger/web", "Small files")
    assert "`test_money.py` · 5 lines · uses `money.py`" in written.text("package:tests", "Tests")


def test_dependencies_come_from_the_graph_store(written, rewrite):
    assert "`app.py` · uses `parse_amount`" in written.text(MONEY)
    assert "`app.py`" not in rewrite(edges=lambda edge: "app.py" not in edge.source).text(MONEY)


def test_a_superseded_decision_is_never_given_as_current(written):
    old = written.text("decision:docs/adr/0001-files.md")
    assert "This no longer holds: it was superseded by Keep entries in SQLite." in old
    assert "Keep entries in files" not in written.text("start-here")
    assert "Keep entries in files **(superseded)**" in written.text("decisions")
    chain = written.text("decisions", "Chains of supersession")
    assert "Keep entries in files was superseded by Keep entries in SQLite" in chain
    assert 'data-subsystem="books" data-status="accepted" data-source="commit"' in written.html("decisions")


def test_a_decision_says_that_its_code_is_gone_or_its_reason_unknown(ledger_repo, written):
    knowledge = written.corpus.knowledge
    decisions = [replace(d, code_gone=True, reason=None) for d in knowledge.decisions if d.origin == "commit"]
    pages = Written(ledger_repo, replace(written.corpus, knowledge=replace(knowledge, decisions=decisions)))
    page = pages.text(f"decision:{decisions[0].id}")
    assert "None of the code that it brought is left." in page
    assert "The reason is not recorded." in page
    assert "**(code gone)**" in pages.text("decisions")


def test_recent_changes_go_by_release_and_leave_chores_out(written):
    since = written.text("recent-changes", "Since v1.0")
    assert re.search(r"### books\n\n- Keep amounts in whole cents.*\n +“Floats drift", since)
    assert "Fix typo" not in since
    assert "1 of them routine" in since
    assert "Start the ledger" in written.text("recent-changes", "v1.0")


def test_the_glossary_has_listed_terms_and_central_types(written):
    terms = written.pages["glossary"].content["terms"]
    assert [term["term"] for term in terms] == ["Posting", "Store"]
    assert "“one line of a transaction, in one account.”" in written.text("glossary")


def test_glossaries_in_every_usual_form(repo):
    files = {
        "docs/glossary.rst": "Words\n=====\n\n.. glossary::\n\n   shard\n      A slice of the index.\n",
        "docs/a.md": "# A\n## Terminology\n| term | meaning |\n|---|---|\n| Lease | A lock that ends. |\n",
        "docs/b.md": "# B\n## Key concepts\n### Tenant\nOne paying customer.\n",
        "docs/c.md": "# C\nA **cursor** is a place in a stream. A dog is an animal.\n",
    }
    repo.commit("Start", files)
    entries = re.findall(r"^- (\w+) .*\n +“(.*)”", Written(repo).text("glossary"), re.MULTILINE)
    assert dict(entries) == {
        "cursor": "A cursor is a place in a stream.",
        "Lease": "A lock that ends.",
        "shard": "A slice of the index.",
        "Tenant": "One paying customer.",
    }


@pytest.mark.parametrize("files", [{"notes.txt": "Nothing yet.\n"}, {"one.py": function("only")}])
def test_a_bare_repository_gets_a_short_and_honest_wiki(repo, files):
    repo.commit("Start", files)
    pages = Written(repo)
    home = pages.markdown("overview")
    assert "No README or manifest says what this project is." in home
    assert "Install, run and test" not in home
    missing = {page for page, title in MAIN_PAGES.items() if f"[{title}]({page}.md)" not in home}
    assert missing == {"routes", "data-model", "settings", "jobs"}
    for page in ("decisions", "glossary", "knowledge-at-risk"):
        assert len([line for line in pages.text(page).split("\n") if line]) == 2


def test_model_prose_is_marked_and_its_reason_stands_beside_the_source(written, rewrite):
    decision = next(d for d in written.corpus.knowledge.decisions if "cents" in d.title)
    said = (
        Statement("It reads <b>amounts</b> with `parse_amount`.", "summary", (decision.reason,), ("x",)),
        Statement("Cents keep totals exact.", "reason", (decision.reason,)),
    )
    pages = rewrite(prose={MONEY: said, f"decision:{decision.id}": said})
    for page in (MONEY, f"decision:{decision.id}"):
        html = pages.html(page)
        assert html.count("Written by a model") == 2
        assert re.search(r"&lt;b&gt;amounts&lt;/b&gt; with .*?<a [^>]*money.py.html#L4", html)
        assert re.search(r'(?s)wg-beside".*totals exact\.</p>\s*</div>\s*<figure.*Floats drift', html)
        assert pages.text(page).count("Floats drift") == 1
        assert "Cents keep totals exact." in pages.pages[page].summary
    assert "Written by a model" not in written.html(MONEY)


def test_a_discussion_is_quoted_with_a_link_to_the_very_comment(repo, tmp_path):
    repo.commit("Start", {"client.py": "def connect():\n    timeout = 30\n    return timeout\n"})
    repo.commit("Tweak\n\nFixes #18", {"client.py": "def connect():\n    timeout = 7\n    return timeout\n"})
    reason = "We must stay under ten seconds, because the load balancer drops idle connections after that."
    messages = [
        {"author": "sam", "date": "2024-01-01", "text": "Connections hang in production."},
        {"author": "mia", "date": "2024-01-02", "text": reason, "url": "https://tracker.example/18#c2"},
    ]
    thread = {"id": 18, "kind": "issue", "title": "Hangs", "state": "closed", "messages": messages}
    repo.build(imports=[write_json(tmp_path / "threads.jsonl", thread)])
    page = (repo.wiki / "markdown/modules/client.py.md").read_text()
    assert reason in page
    assert re.search(r"threads/[^)]*#m-\w+\) · mia · 2024-01-02 · .*\(https://tracker.example/18#c2\)", page)
