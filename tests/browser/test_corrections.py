"""“This is wrong” and “Record the reason”: what they give, pasted and committed, corrects the wiki."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.support.browser import TOUCH, ask, click_line_number, serious_findings, served, visit
from tests.support.repos import Repo

PAY = """
import time

MAX_RETRIES = 4


def charge(card, amount):
    # Sleep first, because the ledger holds a lock that would deadlock the payment.
    time.sleep(2)
    return card.debit(amount)


def refund(card, amount):
    return card.credit(amount)
"""
AWKWARD = 'The "reader" in C:\\dev needs\n[[notes]]\n<b>two</b> seconds \x7f 🙂'
SOURCE = "source/shop/pay.py.html"


def project(folder):
    repo = Repo(folder / "shop")
    repo.git("remote", "add", "origin", "https://github.com/example/shop.git")
    repo.commit("Add payments", {"shop/pay.py": PAY})
    repo.build()
    return repo


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(project(tmp_path_factory.mktemp("corrections")).wiki) as address:
        yield address


def copied(page, button, text):
    button.click()
    dialog = page.get_by_role("dialog")
    page.keyboard.insert_text(text)
    dialog.get_by_role("button", name="Copy").click()
    expect(dialog.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def offered(page, button):
    [note] = tomllib.loads(copied(page, button, "So."))["notes"]
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    return note["target"], note.get("retracts")


def test_the_pasted_text_corrects_the_next_build(browser, tmp_path):
    repo = project(tmp_path)
    with served(repo.wiki) as address, visit(browser, address + SOURCE) as page:
        page.locator(".wg-source[data-ready] .wg-mark").click()
        pasted = copied(page, page.get_by_role("button", name="This is wrong"), AWKWARD)
        link = page.get_by_role("link", name="Create wikigen.toml on github.com")
        expect(link).to_have_attribute(
            "href", "https://github.com/example/shop/new/main?filename=wikigen.toml"
        )
        assert serious_findings(page) == []

        repo.commit("Correct the wiki", {"wikigen.toml": b'title = "Shop"' + pasted.encode()})
        answer = repo.build().why("shop/pay.py:8")
        assert repo.report["warnings"] == []
        assert [(one["kind"], one["quote"]) for one in answer["citations"] if one["lines"]] == [
            ("note", AWKWARD)
        ]

        page.goto(f"{address}modules/shop/pay.py.html")
        expect(page.locator("blockquote[data-kind=note]")).to_contain_text("<b>two</b>")
        page.get_by_role("button", name="This is wrong").click()
        link = page.get_by_role("link", name="Edit wikigen.toml on github.com")
        expect(link).to_have_attribute("href", "https://github.com/example/shop/edit/main/wikigen.toml")


def test_lines_without_a_reason_offer_to_record_one(browser, url):
    with visit(browser, url + SOURCE) as page:
        click_line_number(page, 13)
        page.get_by_role("button", name="Why?").click()
        assert offered(page, page.get_by_role("button", name="Record the reason")) == ("shop/pay.py:13", None)
        expect(page.locator(".wg-note > div")).to_be_visible()


def test_pages_offer_both_on_a_phone(browser, url):
    with visit(browser, f"{url}modules/shop/pay.py.html", **TOUCH) as page:
        wrong = page.get_by_role("button", name="This is wrong")
        assert offered(page, wrong) == ("shop/pay.py:7-8", ["shop/pay.py:7"])
        page.goto(f"{url}knowledge-at-risk.html")
        record = page.get_by_role("button", name="Record the reason")
        assert offered(page, record) == ("shop/pay.py::MAX_RETRIES", None)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_panel_offers_both_for_reasons_alone(browser, url):
    with visit(browser, url) as page:
        wrong = ask(page, "Why does charge sleep first?").get_by_role("button", name="This is wrong").first
        assert offered(page, wrong) == ("shop/pay.py::charge", ["shop/pay.py:7"])
        record = ask(page, "Why does `refund` exist?").get_by_role("button", name="Record the reason")
        assert offered(page, record) == ("shop/pay.py::refund", None)
        expect(ask(page, "Who wrote refund?").locator(".wg-correct")).to_have_count(0)
