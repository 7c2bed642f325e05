from wikigen.api import WikiReader
from wikigen.pages import decisions as decision_pages


def test_a_decision_without_a_page_is_still_stored(repo, monkeypatch):
    monkeypatch.setattr(decision_pages, "_FEWEST_PAGES", 1)
    repo.commit("Start", {"main.py": "print(1)\n"})
    for name, old, new in (("jobs", "Kafka", "a table"), ("carts", "Memcached", "signed cookies")):
        code = "".join(f"def {name}_{number}():\n    return {number}\n" for number in range(20))
        reason = f"We chose {new} because {old} lost {name} on every restart."
        repo.commit(f"Keep {name} in {new} instead of {old}\n\n{reason}", {f"{name}.py": code})
    wiki = repo.build()
    assert len(wiki.decisions()) == repo.report["decisions"] == 2
    assert sum(page.kind == "decision" for page in WikiReader(repo.wiki).store().catalog.pages.all()) == 1
    assert all(wiki.impact(f"{name}.py")["decisions"] for name in ("jobs", "carts"))
    assert wiki.check()["broken"] == []
    assert "“wikigen decisions” lists 1 more" in (repo.wiki / "site/index.html").read_text()


def test_what_no_longer_counts_as_a_decision_keeps_its_address_and_may_stay_hidden(repo):
    repo.commit("Start", {"cart.py": "def total(cart):\n    return sum(cart)\n"})
    message = "Fix a crash in total\n\nIt failed on a missing cart, because None cannot be summed."
    name = (
        "decision-" + repo.commit(message, {"cart.py": "def total(cart):\n    return sum(cart or ())\n"})[:12]
    )
    assert repo.build(hidden_decisions=[name]).decisions() == []
    assert repo.report["warnings"] == []
    assert "url=../decisions.html" in (repo.wiki / f"site/decisions/{name}.html").read_text()


def test_each_commit_of_what_no_longer_counts_as_a_decision_keeps_its_address(repo):
    repo.commit("Start", {"cart.py": "def total(cart):\n    return sum(cart)\n"})
    message = "Fix a crash in total\n\nIt failed on a missing cart, because None cannot be summed."
    first = repo.commit(message, {"cart.py": "def total(cart):\n    return sum(cart or ())\n"})
    second = repo.commit(f"Fix up {first}", {"cart.py": "def total(cart):\n    return sum(cart or [])\n"})
    assert repo.build(embedder="none").decisions() == []
    for commit in (first, second):
        page = repo.wiki / f"site/decisions/decision-{commit[:12]}.html"
        assert "url=../decisions.html" in page.read_text()
