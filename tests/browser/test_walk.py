"""The site as a newcomer meets it."""

import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, serious_findings, visit
from tests.support.shop import ROUNDING_REASON
from wikigen.model.addresses import commit_address, page_address, source_address, thread_address


def test_from_the_home_page_to_a_module_an_answer_and_its_source(browser, server, shop):
    with visit(browser, server) as page:
        page.locator(f'article a[href="{page_address("module:shop/prices.py")}"]').first.click()
        expect(page.locator("h1")).to_contain_text("prices.py")

        page.get_by_label("Ask a question").fill("Why are halves rounded to the even cent?")
        page.keyboard.press("Enter")
        card = page.locator(".wg-ask .wg-card", has_text=ROUNDING_REASON).first
        card.get_by_role("link", name=shop.rounding[:8]).click()

        expect(page).to_have_url(server + commit_address(shop.rounding))
        expect(page.locator("article:target")).to_contain_text("overcharges customers")
        expect(page.locator("article:target").get_by_role("link", name="shop/prices.py")).to_be_visible()


def test_the_timeline_filters_decisions(browser, static):
    with visit(browser, static + page_address("decisions")) as page:
        shown = page.locator(".wg-timeline li[data-status]:visible")
        total = shown.count()
        assert total >= 4

        page.locator(".wg-filters [name=source]").select_option("adr")
        expect(shown).to_have_count(2)
        page.locator(".wg-filters [name=status]").select_option("superseded")
        expect(shown).to_have_count(1)
        expect(shown).to_contain_text("Keep the ledger in CSV")
        expect(page.locator(".wg-filters [role=status]")).to_contain_text(f"1 of {total}")

        for name in ("source", "status"):
            page.locator(f".wg-filters [name={name}]").select_option(index=0)
        expect(shown).to_have_count(total)
        subsystems = page.locator(".wg-filters [name=subsystem]")
        subsystems.select_option(label=subsystems.get_by_text(re.compile("storage", re.I)).text_content())
        expect(shown.filter(has_text="receipt")).to_have_count(0)
        expect(shown.filter(has_text="SQLite").first).to_be_visible()

        page.locator(".wg-filters input[type=search]").fill("no such words")
        expect(shown).to_have_count(0)


def test_a_commit_is_found_by_the_start_of_its_id(browser, static, shop):
    address = commit_address(shop.sorting)
    with visit(browser, static + address[: address.index("#") + 8]) as page:
        expect(page.locator("article:target")).to_contain_text("Sort the lines of a receipt")
        expect(page).to_have_title(re.compile("^Sort the lines"))
        page.goto(static + address[: address.index("#") + 3] + "not-there")
        expect(page.get_by_text("This wiki has no commit with that id.")).to_be_visible()


def test_the_list_of_files_opens_at_a_folder_and_filters(browser, static):
    with visit(browser, static + source_address("storage/ledger.py")) as page:
        page.locator("h1").get_by_role("link", name="storage").click()
        expect(page.locator("details:target")).to_contain_text("ledger.py")
        page.get_by_label("Filter by path").fill("shop pri")
        expect(page.locator(".wg-files a:visible")).to_have_text(["prices.py"])


def test_every_kind_of_page_is_accessible_and_fits_a_phone(browser, static, shop):
    main = ["overview", "start-here", "architecture", "decisions", "glossary", "recent-changes", "files"]
    others = ["knowledge-at-risk", "module:shop/cart.py", "package:shop", "decision:docs/adr/0002-sqlite.md"]
    addresses = [
        *map(page_address, main + others),
        f"subsystems/{min(file.name for file in shop.site.glob('subsystems/*.html'))}",
        commit_address(shop.rounding),
        thread_address("example/shop#7"),
    ]
    findings = []
    with visit(browser, static) as page:
        for address in addresses:
            page.goto(static + address)
            page.set_viewport_size(DESKTOP)
            findings += [f"{address}: {finding}" for finding in serious_findings(page)]
            page.set_viewport_size(PHONE)
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                findings.append(f"{address} is wider than a phone")
    assert findings == []
