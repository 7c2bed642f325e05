"""Open tabs and links, after a rebuild has shifted the lines."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import ask, click_line_number, copied_link, served, visit
from tests.support.repos import Repo
from tests.support.shop import ROUNDED, ROUNDING_REASON, line_of, make_shop
from wikigen.model.addresses import source_address
from wikigen.storage.wiki_folder import Lease, WikiFolder

PRICES, CART = source_address("shop/prices.py"), source_address("shop/cart.py")
ADDED = "\n\ndef discount(price):\n    # Halved because the law caps a rebate.\n    return price / 2\n"
WITH_ROLES = """
    Open the ledger with :func:`~storage.ledger.open_ledger`

    We call :func:`~storage.ledger.open_ledger` once, because :class:`sqlite3.Connection` locks the
    file, as :ref:`the manual <locking>` and `its FAQ <https://example.com/faq>`_ explain.
"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Two builds in one folder. `publish` switches between them as a build does."""
    repo = Repo(tmp_path_factory.mktemp("rebuilt") / "shop")
    make_shop(repo)

    def edit(path, old, new):
        return {path: (repo.path / path).read_text().replace(old, new, 1)}

    def build():
        repo.build()
        line = line_of(repo, "shop/prices.py", ROUNDED)
        return SimpleNamespace(id=(repo.wiki / "current").read_text(), line=line)

    repo.commit(WITH_ROLES, edit("storage/ledger.py", "connect(path)", "connect(path, isolation_level=None)"))
    before = build()
    lease = Lease(WikiFolder(repo.wiki).published())  # Without a reader, the next build would remove it.
    repo.git("mv", "storage/ledger.py", "storage/book.py")
    repo.commit("Rename the ledger")
    cart = edit("shop/cart.py", "names = sorted(self.items, key=str.casefold)", "names = [*self.items]")
    repo.commit("Add a discount", edit("shop/prices.py", "\n\n\nclass", f"\n{ADDED}\n\nclass") | cart)
    after = build()
    with served(repo.wiki) as url:
        publish = lambda one: (repo.wiki / "current").write_text(one.id)  # noqa: E731
        yield SimpleNamespace(url=url, before=before, after=after, publish=publish)
    lease.close()


@pytest.fixture
def wiki(builds):
    builds.publish(builds.before)
    return builds


def test_an_open_tab_follows_its_lines(browser, wiki):
    old, new = wiki.before.line, wiki.after.line
    with visit(browser, wiki.url + PRICES) as page:
        click_line_number(page, old - 1)
        click_line_number(page, old, modifiers=["Shift"])
        link = copied_link(ask(page, "Why is this done?"))
        wiki.publish(wiki.after)

        for question, saying in [("Who wrote it?", "Author Two"), ("Why is this so?", ROUNDING_REASON)]:
            turn = ask(page, question)
            expect(turn).to_contain_text(f"is now shop/prices.py:{new - 1}-{new}")
            expect(turn).to_contain_text(saying)
        page.keyboard.press("Escape")
        page.reload()
        expect(page.locator(".wg-selected").last).to_contain_text(ROUNDED)

    with visit(browser, link) as page:
        expect(page.locator(".wg-subject")).to_contain_text(f"shop/prices.py:{new - 1}-{new}")
        expect(page.locator(".wg-rebuilt")).to_contain_text("Asked at commit")
        expect(page.get_by_role("log")).to_contain_text(ROUNDING_REASON)


def test_links_to_a_note_and_from_an_old_answer_follow_their_lines(browser, wiki):
    with visit(browser, wiki.url + PRICES) as page:
        page.locator(f".wg-source[data-ready] .wg-run:has(#L{wiki.before.line}) .wg-mark").click()
        link = copied_link(page.locator(".wg-bar"))
        turn = ask(page, "Where is `format_price` defined?")
        wiki.publish(wiki.after)
        page.goto(wiki.url)
        page.keyboard.press("a")
        turn.locator(".wg-card header a").first.click()
        expect(page.locator(".wg-bar [role=status]")).to_contain_text("now at line")
        expect(page.locator(".wg-selected").first).to_contain_text("def format_price")

        page.goto(link)
        expect(page.locator(".wg-note")).to_contain_text(ROUNDING_REASON)
        expect(page.locator(".wg-bar [role=status]")).to_contain_text(f"now at line {wiki.after.line}")
        expect(page).to_have_url(re.compile(f"#why-{wiki.after.line}$"))


def test_lines_that_are_gone_are_not_mistaken_for_others(browser, wiki):
    with visit(browser, f"{wiki.url}{CART}#L19") as page:
        expect(page.locator(".wg-selected")).to_contain_text("sorted")
        wiki.publish(wiki.after)
        page.get_by_role("button", name="Why?").click()
        page.get_by_role("button", name="Ask the wiki for more").click()
        expect(page.get_by_role("log")).to_contain_text("is changed or gone")
        for question in ("Why is this done?", "Who wrote it?"):
            expect(ask(page, question)).to_contain_text("is changed or gone")
        expect(page.locator(".wg-ask .wg-card")).to_have_count(0)
        expect(ask(page, "Why are halves rounded to the even cent?")).to_contain_text(ROUNDING_REASON)

        page.reload()
        expect(page.locator(".wg-bar [role=status]")).to_contain_text("changed or removed")
        expect(page.locator(".wg-selected, .wg-note")).to_have_count(0)


def test_roles_do_not_leak_and_a_renamed_file_is_followed(browser, wiki):
    words = "call open_ledger once, because sqlite3.Connection locks the file, as the manual and its FAQ"
    with visit(browser, wiki.url + source_address("storage/ledger.py")) as page:
        expect(page.locator(".wg-teaser")).to_have_attribute("data-text", re.compile(re.escape(words)))
        page.locator(".wg-mark").click()
        note = page.locator(".wg-note")
        expect(note).to_contain_text(words, use_inner_text=True)
        assert not re.search(":func:|~", note.inner_text())

        wiki.publish(wiki.after)
        turn = ask(page, "Why is this done?")
        expect(turn).to_contain_text("is now storage/book.py:8")
        expect(turn.locator("blockquote").first).to_contain_text(words)
        expect(turn).not_to_contain_text(re.compile(":func:|~"))
