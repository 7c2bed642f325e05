"""Search, with no server of ours."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, serious_findings, static_host, visit
from tests.support.remembered import FIRST_HITS, NOT_FOUND, SECRET, built_project
from tests.support.shop import line_of
from wikigen.config import Settings
from wikigen.git.forge import Forge
from wikigen.model.addresses import commit_address, source_address, thread_address
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Knowledge
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import History
from wikigen.render.files import FolderWriter
from wikigen.render.views.output import ViewWriter
from wikigen.render.views.search_entries import SearchEntry
from wikigen.render.views.search_index import words, write_search_index
from wikigen.render.views.search_texts import text_index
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


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return built_project(tmp_path_factory.mktemp("remembered"))


def address_of(where, project):
    path, _, line = where.partition(":")
    if line:
        return source_address(path, (int(line), int(line)))
    return commit_address(project.commits[where]) if where in project.commits else thread_address(where)


def test_it_finds_what_the_command_finds(browser, project):
    by_id = (project.commits["bump"][:7], "full", "bump")
    with visit(browser, (project.site / "index.html").as_uri()) as page:

        def results(query):
            return page.evaluate("query => wikigen.search(query, 10)", query)["results"]

        for query, match, where in [*FIRST_HITS, by_id]:
            first = next(each for each in results(query) if each["kind"] != "decision")
            address = re.sub(r"-L\d+$|#m-\w+$", "", first["address"])
            assert (first["fit"], address) == (match, address_of(where, project)), query
        for query in [*NOT_FOUND, "CVE-2023-99999", "Invalid URL 'x': the port is out of range"]:
            assert {each["fit"] for each in results(query)} <= {"partial"}, query
    index = b"".join(file.read_bytes() for file in (project.site / "search").iterdir())
    assert SECRET.encode() not in index
    assert b"unmentionable" not in index


def test_a_hit_shows_its_excerpt_says_how_it_matches_and_opens_at_its_lines(browser, project):
    with static_host(project.site) as url, visit(browser, url) as page:
        partial = search(page, "Please check the proxy. It is on fire.").first
        expect(partial).to_contain_text("partial match")
        expect(partial.locator("samp mark")).to_have_text("Please check the proxy. It is")
        expect(page.locator(".wg-search [role=status]")).to_contain_text("No full match.")
        assert serious_findings(page) == []

        first = search(page, "Invalid URL 'a': No scheme supplied. Perhaps you meant https://a?").first
        expect(first).to_contain_text("gives this message")
        expect(first.locator("samp")).to_contain_text("Invalid URL {url!r}")
        first.click()
        expect(page).to_have_url(url + source_address("app/client.py", (10, 11)))


def test_much_text_is_read_in_small_parts(browser, shop, tmp_path):
    site = shutil.copytree(shop.site, tmp_path / "site")
    line = 'raise Error(f"The shelf{0} of aisle{1} cannot take {{count}} more boxes")\n'.format
    index_anew(site, [], [(f"m{n}.py", "".join(line(at, n) for at in range(200))) for n in range(200)])
    loaded = []
    with static_host(site) as url, visit(browser, url) as page:
        page.on("response", lambda response: loaded.append(int(response.headers.get("content-length", 0))))
        found = search(page, "The shelf150 of aisle177 cannot take 12 more boxes")
        expect(found.first.locator("strong")).to_have_text("m177.py:151")
        assert 0 < sum(loaded) < sum(file.stat().st_size for file in (site / "search").iterdir()) / 20

        search(page, "more boxes")
        expect(page.locator(".wg-search [role=status]")).to_contain_text("At least")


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


def index_anew(site, titles, files=()):
    snapshot = Snapshot("", "", {path: SourceFile(path, "", text, "product") for path, text in files})
    entries = [SearchEntry("page", title, "", "index.html", title, "", "") for title in titles]
    shutil.rmtree(site / "search")
    with Cache(site.parent / "cache") as cache:
        texts = text_index(Corpus(snapshot, CodeGraph(), History(), Knowledge(), {}), Forge(), cache)
        write_search_index(ViewWriter(FolderWriter(site), None, Settings(), cache), entries, texts, cache)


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
