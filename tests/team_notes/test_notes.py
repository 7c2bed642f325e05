"""Notes in wikigen.toml: how they are read, followed, ranked and retracted."""

import json
import subprocess

import pytest

from tests.support.repos import Repo
from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.stores import whole_graph
from wikigen.llm.page_inputs import plan_inputs
from wikigen.pages.build_pages import plan_outline
from wikigen.storage.cache import Cache

PAY = """
import time

RETRIES = 3


def charge(card, amount):
    card.connect(port="serial0")
    time.sleep(2)
    receipt = card.debit(amount)
    return receipt


def refund(card, amount):
    card.credit(amount)
    return amount
"""
WAKE = "The card reader needs two seconds to wake."
LOCK = "Sleep before the debit because the ledger holds a lock that would otherwise deadlock the payment."


def note(target, text=WAKE, retracts=None):
    fields = {"target": target, "text": text, "retracts": retracts}
    return "[[notes]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items() if value)


def noted(repo, **settings):
    """What each note is on today, by its text."""
    return {item.text: item.target.name for item in repo.corpus(**settings).knowledge.notes}


def cited(answer):
    return [*answer["citations"], *answer["leads"]]


@pytest.fixture
def pay(repo):
    repo.commit(
        "Add payments", {"shop/pay.py": PAY, "shop/cart.py": "def total(items):\n    return sum(items)\n"}
    )
    return repo


def test_a_line_is_followed_through_edits_moves_and_changes_to_the_note(pay):
    pay.commit("Note", {"wikigen.toml": note("shop/pay.py:8")}, author="Note Writer")
    text = "# Payments.\n\n" + PAY.lstrip().replace("sleep(2)", "sleep(2.5)")
    pay.commit("Edit", {"shop/pay.py": text})
    pay.commit("Rename", {"shop/pay.py": None, "shop/billing.py": text})
    reworded = WAKE.replace("wake", "wake up")
    pay.commit(
        "Reword",
        {"wikigen.toml": f"notes = [\n {{text = '{reworded}', target = 'shop/pay.py:8'}},\n]\n"},
    )
    [item] = pay.corpus().knowledge.notes
    assert (item.target.name, item.author, item.date) == ("shop/billing.py:10", "Note Writer", "2024-01-02")

    head, _, rest = text.partition("def charge")
    body, _, tail = rest.partition("def refund")
    pay.commit(
        "Move",
        {
            "shop/billing.py": f"{head}def refund{tail}",
            "shop/cart.py": f"def total(items):\n    return sum(items)\n\n\ndef charge{body}",
        },
    )
    pay.commit(
        "Rewrite", {"wikigen.toml": note("shop/pay.py:8", "It sleeps on battery.")}, author="Second Writer"
    )
    [item] = pay.corpus().knowledge.notes
    assert (item.target.name, item.author, pay.warnings) == ("shop/cart.py:7", "Second Writer", [])


def test_every_kind_of_target_follows_a_rename(pay):
    app = """
    import os
    from flask import Flask

    app = Flask(__name__)
    TOKEN = os.environ["PAY_TOKEN"]


    @app.get("/orders")
    def orders():
        return []
    """
    schema = "CREATE TABLE orders (\n  id INTEGER PRIMARY KEY,\n  total_cents INTEGER\n);\n"
    pay.commit("Add the app", {"shop/app.py": app, "schema.sql": schema})
    expected = {
        "charge": "store/pay.py::take_payment",
        "shop/pay.py::refund": "store/pay.py::refund",
        "RETRIES": "store/pay.py::MAX_RETRIES",
        "shop/cart.py": "store/cart.py",
        "shop/": "store/",
        "pay.py:7-8": "store/pay.py:7-8",
        "GET /orders": "route:GET /v2/orders",
        "table:orders": "table:purchases",
        "setting:PAY_TOKEN": "setting:SHOP_TOKEN",
    }
    pay.commit("Notes", {"wikigen.toml": "".join(note(target, target) for target in expected)})
    pay.git("mv", "shop", "store")
    pay.commit("Move")
    pay.commit(
        "Rename",
        {
            "store/pay.py": PAY.replace("charge", "take_payment").replace("RETRIES", "MAX_RETRIES"),
            "store/app.py": app.replace("/orders", "/v2/orders").replace("PAY_", "SHOP_"),
            "schema.sql": schema.replace("orders", "purchases"),
            "other.py": "def refund():\n    pass\n",
        },
    )
    assert noted(pay) == expected
    assert noted(pay) == expected  # from the cache


def test_a_note_from_a_branch_means_the_lines_of_that_branch(pay):
    pay.git("checkout", "-qb", "side")
    pay.commit("Note", {"wikigen.toml": note("shop/pay.py:8")})
    pay.git("checkout", "-q", "main")
    pay.commit("Shift", {"shop/pay.py": "import os\nimport sys" + PAY})
    pay.merge("side", "Merge")
    assert noted(pay) == {WAKE: "shop/pay.py:10"}


def test_a_note_keeps_its_place_while_it_is_broken_and_while_its_code_is_away(pay):
    pay.commit("Note", {"wikigen.toml": note("shop/pay.py:8")})
    pay.commit(
        "Break",
        {"wikigen.toml": note("shop/pay.py:8")[:-2], "shop/pay.py": PAY.replace("    time.sleep(2)\n", "")},
    )
    pay.commit("Mend", {"wikigen.toml": note("shop/pay.py:8")})
    assert noted(pay) == {}
    assert pay.warnings[0].startswith(
        "wikigen.toml:1: this note is left out, because `shop/pay.py:8` is gone"
    )
    pay.commit("Restore", {"shop/pay.py": "import os" + PAY})
    assert noted(pay) == {WAKE: "shop/pay.py:9"}


@pytest.mark.parametrize(
    ("broken", "line", "cause"),
    [
        ('target = "charge"\ntext = "No end\n', 6, "not valid TOML"),
        ('target = "charge"\ntext = """No end\n', 4, "not valid TOML"),
        ('text = "Where?"\n', 4, "needs a `target`"),
        ('target = "charge"\n', 4, "no `text`"),
        ('target = "charge"\ntext = 3\n', 4, "must be a string"),
        ('target = "charge"\nretract = ["abc"]\n', 4, "did you mean `retracts`"),
        ('target = "charge"\nretracts = [12]\n', 4, "refs in quotes"),
        ('target = "chrage"\ntext = "Typo"\n', 4, "shop/pay.py::charge"),
        ('target = "shop/pay.py:99"\ntext = "Far"\n', 4, "has no line 99"),
    ],
)
def test_a_malformed_note_names_its_place_and_costs_only_itself(pay, broken, line, cause):
    last = '[[notes]]\ntarget = "refund"\ntext = """\nSee\n[[notes]]\n"""\n'
    pay.commit("Notes", {"wikigen.toml": f"{note('shop/pay.py:8')}[[notes]]\n{broken}{last}"})
    assert noted(pay) == {WAKE: "shop/pay.py:8", "See\n[[notes]]": "shop/pay.py::refund"}
    [warning] = pay.warnings
    assert warning.startswith(f"wikigen.toml:{line}: ")
    assert cause in warning


def test_an_exclude_below_a_note_is_never_passed_over(pay):
    notes = note("shop/cart.py", "Hidden.") + note("charge") + 'exclude = ["shop/cart.py"]\n'
    pay.commit("Notes", {"wikigen.toml": notes})
    assert noted(pay) == {WAKE: "shop/pay.py::charge"}
    assert [warning[:32] for warning in pay.warnings] == ["wikigen.toml:4: `exclude` stands"]
    pay.commit("Break", {"wikigen.toml": notes.replace('"charge"', '"charge')})
    with pytest.raises(UsageError, match="not valid TOML"):
        pay.corpus()


def test_a_part_of_a_monorepo_has_its_own_notes_from_the_root(pay):
    notes = note("shop/pay.py:8") + note("tools/run.py", "Elsewhere.")
    pay.commit("Tools", {"tools/run.py": "print(1)\n"})
    pay.commit(
        "Notes", {"pyproject.toml": notes.replace("[[notes", "[[tool.wikigen.notes")}, author="Note Writer"
    )
    corpus = pay.corpus(path="shop")
    assert [(item.text, item.author) for item in corpus.knowledge.notes] == [(WAKE, "Note Writer")]
    assert "Elsewhere" not in corpus.snapshot.files["pyproject.toml"].text
    assert pay.warnings == []


def test_a_shallow_clone_states_no_line_and_credits_nobody(pay, tmp_path):
    pay.commit("Notes", {"wikigen.toml": note("shop/pay.py:8") + note("refund", "Banks ask for it.")})
    pay.commit("Shift", {"shop/pay.py": "import os" + PAY})
    subprocess.run(["git", "clone", "-q", "--depth=1", pay.path.as_uri(), tmp_path / "shallow"], check=True)
    pay.path = tmp_path / "shallow"
    corpus = pay.corpus()
    assert [mark.reasons[0][1] for mark in corpus.marks["shop/pay.py"]] == ["Banks ask for it."]
    assert {item.author for item in corpus.knowledge.notes} == {None}
    assert any(warning.startswith("wikigen.toml:1: this clone lacks") for warning in pay.warnings)


def test_a_partial_clone_does_not_take_the_last_edit_for_the_first(pay, tmp_path):
    pay.commit("Note", {"wikigen.toml": note("shop/pay.py:8")})
    pay.commit(
        "Shift", {"shop/pay.py": "import os" + PAY, "wikigen.toml": "\n# Ours\n" + note("shop/pay.py:8")}
    )
    pay.git("config", "uploadpack.allowFilter", "true")
    pay.git("clone", "-q", "--filter=blob:none", pay.path.as_uri(), str(tmp_path / "partial"))
    pay.path = tmp_path / "partial"
    assert "shop/pay.py" not in pay.corpus().marks
    assert any(warning.startswith("wikigen.toml:2: this clone lacks") for warning in pay.warnings)


def test_a_broken_header_and_windows_line_ends_cost_no_other_note(pay):
    notes = note("charge") + note("refund", "Lost.").replace("]]", "") + note("RETRIES", "Three.")
    pay.commit("Notes", {"wikigen.toml": b"\xef\xbb\xbf" + notes.replace("\n", "\r\n").encode()})
    assert list(noted(pay)) == [WAKE, "Three."]
    assert [warning[:15] for warning in pay.warnings] == ["wikigen.toml:4:"]


@pytest.mark.parametrize("ref", ["#7", "example/shop#7", "https://github.com/example/shop/issues/7"])
def test_a_thread_is_retracted_by_any_spelling_of_its_number(pay, tmp_path, ref):
    pay.git("remote", "add", "origin", "https://github.com/example/shop.git")
    issue = {"number": 7, "title": "Slow charge", "body": f"`charge` sleeps. {LOCK}", "comments": []}
    issue |= {"url": "https://github.com/example/shop/issues/7", "author": {"login": "reporter"}}
    (tmp_path / "issues.json").write_text(json.dumps([issue]))
    pay.commit("Note", {"wikigen.toml": note("charge", retracts=[ref])})
    wiki = pay.build(imports=[tmp_path / "issues.json"])
    assert pay.report["warnings"] == []
    assert "issue" not in [one["kind"] for one in cited(wiki.why("charge"))]


def test_a_team_page_counts_for_the_line_that_it_named(pay):
    page = "# Payments\n\nThe card reader needs two seconds to wake, so `shop/pay.py:8` waits.\n\n"
    page += "See shop/pay.py:14 for an example.\n"
    pay.commit("Page", {"wiki/pay.md": page, "wikigen.toml": 'team_pages = "wiki"\n'})
    pay.commit(
        "Shift", {"shop/pay.py": "import os" + PAY, "wiki/pay.md": page.replace("waits", "waits first")}
    )
    [mark] = pay.corpus().marks["shop/pay.py"]
    assert (mark.start, mark.end) == (9, 9)
    assert mark.reasons[0][1].startswith("The card reader")


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("notes") / "shop")
    repo.commit("Add payments", {"shop/pay.py": PAY.replace("    time.sleep(2)\n", "")})
    locked = PAY.replace("    card.credit", "    card.ledger.lock()\n    card.credit")
    repo.wrong = repo.commit(f"Wait for the ledger lock\n\n{LOCK}", {"shop/pay.py": locked})
    comment = "# Round down because the bank rejects fractions of a cent.\n"
    repo.commit("Add fees", {"shop/fees.py": f"def fee(amount):\n    {comment}    return amount // 100\n"})
    repo.before = repo.build().why("shop/pay.py:8")
    repo.secret = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    notes = [
        note("shop/pay.py:8", retracts=[repo.wrong[:7]]),
        note("shop/fees.py:3", None, ["comment shop/fees.py:2", "0123456789"]),
        note("RETRIES", f'The gateway bans a "fourth" attempt.\n<img src=x> {{{{ 7 * 7 }}}} {repo.secret}'),
        note("shop", "The shop is apart from the tools, which ship separately."),
    ]
    repo.commit("Correct the wiki", {"wikigen.toml": "\n".join(notes)}, author="Note Writer")
    repo.opened = repo.build()
    return repo


def test_a_note_is_the_first_citation_of_why_ask_and_search(corrected):
    wiki = corrected.opened
    answers = [
        wiki.why("shop/pay.py:8"),
        wiki.why("charge"),
        wiki.why("shop/pay.py"),
        wiki.ask("Why does charge sleep?"),
        wiki.ask("Why do we sleep before the debit?"),
        wiki.ask("Why does the card reader need two seconds?"),
    ]
    for first in [*(answer["citations"][0] for answer in answers[:2] + answers[3:]), wiki.search("card")[0]]:
        assert (first["kind"], first["quote"], first["author"], first["date"]) == (
            "note",
            WAKE,
            "Note Writer",
            "2024-01-04",
        )
    assert answers[2]["citations"][0]["kind"] == "note"
    assert "ship separately" in wiki.why("shop/")["answer"]
    assert "note" not in [
        one["kind"] for one in wiki.ask("Why is the fee a hundredth of the amount?")["citations"]
    ]


def test_a_retracted_reason_leaves_that_target_and_no_other(corrected):
    wiki = corrected.opened
    assert corrected.before["citations"][0]["ref"] == corrected.wrong
    for answer in (wiki.why("shop/pay.py:8"), wiki.ask("Why do we sleep before the debit?")):
        assert corrected.wrong not in [one["ref"] for one in cited(answer)]
    assert LOCK not in json.dumps(wiki.ask("When was the sleep in charge added?"))
    assert wiki.why("shop/pay.py:14")["citations"][0]["ref"] == corrected.wrong
    assert wiki.ask("Why does refund lock the ledger?")["citations"][0]["ref"] == corrected.wrong


def test_a_retraction_alone_leaves_no_reason(corrected):
    wiki = corrected.opened
    for answer in (wiki.why("shop/fees.py:3"), wiki.why("fee"), wiki.ask("Why does the fee round down?")):
        assert answer["status"] == "not_recorded"
        assert not [one for one in cited(answer) if one["kind"] == "comment"]
    assert "bank rejects" not in (corrected.wiki / "site/modules/shop/fees.py.html").read_text()
    [warning] = corrected.report["warnings"]
    assert warning.startswith("wikigen.toml:6: this note retracts `0123456789`")


def test_pages_lead_with_notes_which_are_redacted_and_no_markup(corrected):
    site = corrected.wiki / "site"
    page = (site / "modules/shop/pay.py.html").read_text()
    assert page.index(WAKE) < page.index("holds a lock")
    assert "&lt;img src=x&gt; {{ 7 * 7 }} [redacted]" in page
    assert "ship separately" in (site / "packages/shop.html").read_text()
    assert not [
        file
        for file in corrected.wiki.rglob("*")
        if file.is_file() and corrected.secret.encode() in file.read_bytes()
    ]
    report = corrected.opened.check()
    assert not any(value for value in report.values() if isinstance(value, list)), report


def test_a_model_and_a_review_are_given_the_note_and_not_what_it_retracts(corrected, tmp_path):
    corpus = corrected.corpus()
    graph = MemoryGraph(*whole_graph(corpus))
    with Cache(tmp_path) as cache:
        outline, _ = plan_outline(corpus, graph, Settings(), cache)
    inputs = {one.page: one.sources for tier in plan_inputs(corpus, graph, outline) for one in tier}
    reasons = [one for one in inputs["module:shop/pay.py"] if one.evidence and not one.is_code]
    assert [one.evidence.kind for one in reasons] == ["note", "note", "commit"]
    assert "comment" not in [one.evidence.kind for one in inputs["module:shop/fees.py"] if one.evidence]

    file = corrected.path / "shop/pay.py"
    file.write_text(file.read_text().replace("    time.sleep(2)\n", ""))
    report = corrected.opened.review(repo=corrected.path)
    corrected.git("checkout", "shop/pay.py")
    assert [one["citation"]["quote"] for one in report["reasons"]] == [WAKE]


def test_an_incremental_build_equals_a_cold_one(corrected, tmp_path):
    import wikigen

    wikigen.build(corrected.path, tmp_path / "cold", embedder="none")
    warm, cold = (
        {file.relative_to(site): file.read_bytes() for file in site.rglob("*") if file.is_file()}
        for site in ((corrected.wiki / "site").resolve(), (tmp_path / "cold/site").resolve())
    )
    assert warm
    assert warm == cold
