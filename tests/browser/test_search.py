"""Search, with no server of ours."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, serious_findings, static_host, visit
from tests.support.shop import line_of
from wikigen.config import Settings
from wikigen.model.addresses import source_address
from wikigen.render.views.output import ViewWriter
from wikigen.render.views.search_entries import SearchEntry
from wikigen.render.views.search_index import words, write_search_index
from wikigen.storage.cache import Cache


def search(page, query):
    """The results, once they are those of this query."""
    page.get_by_role("searchbox", name="Search").fill(query)
    expect(page.locator(".wg-search li").last).to_contain_text(f"“{query}”")
    return page.locator(".wg-search .wg-result")


def test_it_finds_symbols_pages_decisions_and_files(browser, static):
    expected = {
        "round_cents": ("round_cents", "function"),
        "withtax": ("Price.with_tax", "method"),
        "Cart.rec": ("Cart.receipt", "method"),
        "start here": ("Start here", "page"),
        "ledger sqlite": ("Keep the ledger in SQLite", "decision"),
        "tests/test_cart.py": ("tests/test_cart.py", "file"),
    }
    with visit(browser, static + source_address("shop/cart.py")) as page:
        for query, (title, kind) in expected.items():
            first = search(page, query).first
            expect(first.locator("strong")).to_contain_text(title)
            expect(first.locator(".wg-kind")).to_have_text(kind)
        by_text = search(page, "accountants spreadsheets")
        expect(by_text.filter(has_text="Keep the ledger in CSV")).to_have_count(1)
        for nothing in ("zzzqqq", "(*[\\", "__proto__"):
            expect(search(page, nothing)).to_have_count(0)
            expect(page.locator(".wg-search [role=status]")).to_have_text("Nothing found.")


def test_the_keyboard_is_enough_even_in_a_folder(browser, shop):
    line = line_of(shop.repo, "shop/cart.py", "def checkout")
    with visit(browser, (shop.site / "index.html").as_uri()) as page:
        page.keyboard.press("/")
        page.keyboard.type("checkout")
        expect(page.locator(".wg-search li").last).to_contain_text("“checkout”")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{shop.site.as_uri()}/{source_address('shop/cart.py', (line, line))}")


def test_a_search_can_become_a_question(browser, server):
    with visit(browser, server) as page:
        search(page, "why are receipts sorted")
        page.get_by_role("button", name="as a question").click()
        expect(page.get_by_role("log")).to_contain_text("two equal carts")


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")], ids=["desk", "phone"])
def test_results_are_accessible(browser, static, viewport, scheme):
    with visit(browser, static, viewport=viewport, color_scheme=scheme) as page:
        expect(search(page, "price").first).to_be_in_viewport(ratio=1)
        assert serious_findings(page) == []


def index_anew(site, titles):
    entries = [SearchEntry("page", title, "", "index.html", title, "", "") for title in titles]
    shutil.rmtree(site / "search")
    with Cache(site.parent / "cache") as cache:
        write_search_index(ViewWriter(site, None, Settings(), cache), entries, cache)


def test_a_large_index_is_read_in_small_parts_and_may_be_replaced_meanwhile(browser, shop, tmp_path):
    site = shutil.copytree(shop.site, tmp_path / "site")
    index_anew(site, [f"handler{number} of topic{number % 97}" for number in range(20_000)])
    loaded = []
    with static_host(site) as url, visit(browser, url, failing="/search/") as page:
        page.on("response", lambda response: loaded.append(int(response.headers.get("content-length", 0))))
        expect(search(page, "handler17777").locator("strong")).to_have_text(["handler17777 of topic26"])
        whole = sum(file.stat().st_size for file in (site / "search").iterdir())
        assert 0 < sum(loaded) < whole / 20

        expect(search(page, "topic96")).to_have_count(10)
        page.get_by_role("button", name="More results").click()
        expect(page.locator(".wg-result")).to_have_count(30)

        titles = ["Größe ändern", "支付网关超时", "Журнал платежей", "parseHTTPHeader", "संदेश भेजें", "on github"]
        index_anew(site, titles)
        queries = ["andern", "网关", "платеж", "http header", "संदेश", "GitHub"]
        for query, title in zip(queries, titles, strict=True):
            expect(search(page, query).locator("strong")).to_have_text([title])
            assert page.evaluate("title => wikigen.search(title, 1)", title)["words"] == words(title)

        shutil.rmtree(site / "search")
        page.reload()
        search(page, "anything")
        expect(page.locator(".wg-search [role=status]")).to_contain_text("could not be loaded")
