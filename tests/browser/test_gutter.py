"""The source view, on a static host under a sub-path."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    TOUCH,
    click_line_number,
    copied_link,
    serious_findings,
    visit,
)
from tests.support.shop import ROUNDED, ROUNDING_REASON, line_of
from wikigen.model.addresses import source_address

PRICES, CART = source_address("shop/prices.py"), source_address("shop/cart.py")


def test_a_mark_shows_its_quotation_and_leads_to_the_decision(browser, static, shop):
    line = line_of(shop.repo, "shop/prices.py", ROUNDED)
    with visit(browser, static + PRICES) as page:
        expect(page.get_by_text(ROUNDING_REASON)).to_be_hidden()
        page.locator(f".wg-run:has(#L{line}) .wg-mark").click()
        card = page.locator(".wg-note .wg-card", has_text=ROUNDING_REASON)
        expect(card).to_contain_text("Author Two")
        expect(page.locator(f"#L{line}")).to_have_class("wg-selected")

        page.reload()  # the address alone brings the note back
        card.locator(".wg-onward a").click()
        expect(page).to_have_url(re.compile(re.escape(static) + "decisions/"))
        expect(page.locator("article")).to_contain_text("overcharges customers")


def test_the_keyboard_steps_through_the_reasons(browser, static):
    with visit(browser, static + CART) as page:
        expect(page.locator(".wg-stepper")).to_contain_text("2 recorded reasons")
        expect(page.locator(".wg-teaser")).to_have_attribute("data-text", re.compile("two equal carts"))
        note = page.locator(".wg-note")
        for key, reason in [("j", "equal carts"), ("j", "gateway"), ("j", "equal carts"), ("k", "gateway")]:
            page.keyboard.press(key)
            expect(note).to_contain_text(reason)
        page.keyboard.press("Escape")
        expect(note).to_have_count(0)
        expect(page.locator(".wg-mark").last).to_be_focused()
        expect(page).to_have_url(static + CART)


def test_lines_without_a_reason_say_so_and_name_their_commit(browser, static, shop):
    line = line_of(shop.repo, "shop/prices.py", "TAX_RATE =")
    with visit(browser, static + PRICES) as page:
        click_line_number(page, line)
        page.get_by_role("button", name="Why?").click()
        note = page.locator(".wg-note")
        expect(note).to_contain_text("found no reason")
        expect(note.locator("li")).to_have_text(["Start the shopAuthor One, 2024-01-01"])
        note.get_by_role("link", name="Start the shop").click()
        expect(page.locator("article:target h2")).to_have_text("Start the shop")


def test_selected_lines_are_in_the_address(browser, static, shop):
    with visit(browser, f"{static}{CART}#L9-L7") as page:
        expect(page.locator(".wg-selected")).to_have_count(3)
        click_line_number(page, 12)
        click_line_number(page, 16, modifiers=["Shift"])
        page.get_by_role("button", name="Copy link").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.startswith(f"{static}{CART}?at={shop.repo.git('rev-parse', '--short=8', 'HEAD')}.")
        assert copied.endswith("#L12-L16") and copied == page.url

        page.locator("#L9").drag_to(page.locator("#L10"), source_position={"x": 90, "y": 8})
        expect(page).to_have_url(re.compile("#L9-L10$"))

        page.goto(f"{static}{CART}#L27-L9999")
        expect(page.locator(".wg-selection")).to_contain_text("Lines 27\N{EN DASH}28")


def test_a_name_previews_its_definition_and_leads_to_it(browser, static, shop):
    line = line_of(shop.repo, "shop/prices.py", "def format_price")
    with visit(browser, static + CART) as page:
        name = page.locator(".wg-code").get_by_role("link", name="format_price").last
        name.hover()
        expect(page.get_by_role("tooltip")).to_contain_text(f"shop/prices.py:{line}def format_price(price):")
        name.click()
        expect(page).to_have_url(f"{static}{PRICES}#L{line}")
        expect(page.locator(".wg-selected")).to_contain_text("def format_price")

        page.get_by_title("Outline").click()
        page.locator(".wg-outline").get_by_role("link", name="with_tax").click()
        expect(page.locator(".wg-selected")).to_contain_text("def with_tax")


def test_copied_code_is_the_code_alone(browser, static, shop):
    with visit(browser, static + CART) as page:
        expect(page.locator(".wg-teaser")).to_be_visible()
        page.locator(".wg-code").select_text()
        assert (
            page.evaluate("getSelection().toString()").strip()
            == (shop.repo.path / "shop/cart.py").read_text().strip()
        )


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")], ids=["desk", "phone"])
def test_an_open_note_is_accessible_and_leaves_its_line_in_sight(browser, static, viewport, scheme):
    with visit(browser, static + CART, viewport=viewport, color_scheme=scheme) as page:
        page.locator(".wg-mark").first.click()
        expect(page.locator(".wg-note > div")).to_be_in_viewport(ratio=1)
        page.locator(".wg-mark").first.click(trial=True)  # fails if the note covers it
        assert serious_findings(page) == []
        assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_link_to_any_open_note_opens_it_again(browser, static, shop):
    line = line_of(shop.repo, "shop/prices.py", ROUNDED)
    with visit(browser, static + PRICES) as page:
        click_line_number(page, line - 2)
        click_line_number(page, line, modifiers=["Shift"])
        page.get_by_role("button", name="Why?").click()
        link = copied_link(page.locator(".wg-bar"))
    with visit(browser, link) as page:
        expect(page.locator(".wg-note")).to_contain_text(ROUNDING_REASON)
        expect(page.locator(".wg-selected")).to_have_count(3)
        page.locator(".wg-note .wg-card header a").first.click()
        expect(page).not_to_have_url(link)
        page.go_back()
        expect(page.locator(".wg-note")).to_contain_text(ROUNDING_REASON)

        # The first release's links name a mark by a line, which may have none any more.
        for number, saying in [(line, ROUNDING_REASON), (1, "found no reason")]:
            page.goto(f"{static}{PRICES}#why-{number}")
            expect(page.locator(".wg-note")).to_contain_text(saying)


def scroll_to(page, top):
    page.evaluate("top => scrollTo(0, top)", top)
    assert page.evaluate("scrollY") == top


def test_back_returns_to_where_the_reader_was(browser, static):
    with visit(browser, f"{static}{CART}#why-19", viewport={"width": 1360, "height": 300}) as page:
        expect(page.locator(".wg-note")).to_be_visible()
        scroll_to(page, 20)
        for name, leads_to in [("format_price", PRICES), ("Top of the file", CART), ("checkout", "#L24")]:
            page.locator(f".wg-source a:text-is('{name}')").first.dispatch_event("click")
            expect(page).to_have_url(re.compile(re.escape(leads_to) + "(#|#L\\d+)?$"))
            expect(page.locator(".wg-source[data-ready]:not(:has(.wg-note))")).to_be_attached()
            page.go_back()
            expect(page.locator(".wg-note")).to_be_attached()
            page.wait_for_function("scrollY === 20")


def test_the_list_of_files_is_as_it_was_left(browser, static):
    with visit(browser, static + "files.html") as page:
        shown = page.locator(".wg-files li > a:visible")
        page.locator("summary", has_text="storage/").click()
        page.get_by_role("link", name="README.md").click()
        page.go_back()
        expect(page.get_by_role("link", name="cart.py", exact=True)).to_be_visible()
        expect(page.get_by_role("link", name="ledger.py")).to_be_hidden()

        page.get_by_label("Filter by path").fill("shop pri")
        shown.click()
        expect(page.locator("h1")).to_have_text("shop/prices.py")
        page.go_back()
        expect(page.get_by_label("Filter by path")).to_have_value("shop pri")
        expect(shown).to_have_text(["prices.py"])


def test_a_drag_offers_why_wherever_it_ends(browser, static):
    with visit(browser, static + CART) as page:
        expect(page.locator(".wg-teaser")).to_be_visible()
        left = page.locator(".wg-code").bounding_box()["x"]
        mark, teaser = (page.locator(each).first.bounding_box() for each in (".wg-mark", ".wg-teaser"))
        drags = {
            "on a reason in the margin": (left + 120, 16, teaser["x"] + 30, 19),
            "in the empty margin": (left + 120, 9, teaser["x"] + 30, 12),
            "on a mark": (left + 120, 15, mark["x"] + 8, 19),
            "on a line number": (left + 120, 13, left + 12, 9),
            "beside the code": (left + 120, 6, left - 5, 10),
            "along the numbers": (left + 12, 24, left + 12, 26),
        }
        for where, (start_x, start, end_x, end) in drags.items():
            start_y, end_y = (page.locator(f"#L{line}").bounding_box()["y"] + 9 for line in (start, end))
            page.mouse.move(start_x, start_y)
            page.mouse.down()
            page.mouse.move(end_x, end_y, steps=4)
            page.mouse.up()
            lines = f"Lines {min(start, end)}\N{EN DASH}{max(start, end)}Why?"
            expect(page.locator(".wg-selection"), where).to_contain_text(lines)
            page.evaluate("getSelection().removeAllRanges()")


def test_on_a_phone_two_taps_select_a_range_and_targets_are_large(browser, static):
    with visit(browser, static + CART, **TOUCH) as page:
        taps = [
            (19, "Line 19"),
            (16, "Lines 16\N{EN DASH}19"),
            (18, "Line 18"),
            (20, "Lines 18\N{EN DASH}20"),
        ]
        for line, label in taps:
            page.locator(f".wg-source[data-ready] #L{line}").tap(position={"x": 36, "y": 12})
            expect(page.locator(".wg-selection span")).to_have_text(label)
        page.get_by_role("button", name="Why?").tap()
        expect(page.locator(".wg-note")).to_contain_text("two equal carts")

        def smallest(selector):
            boxes = [each.bounding_box() for each in page.locator(selector).all()]
            return min(min(box["width"], box["height"]) for box in boxes)

        assert smallest(":is(.wg-bar, .wg-note, .wg-ask) button:visible") >= 44
        assert smallest(".wg-mark, #L19") >= 24  # the least that WCAG allows, as lines must stay close
        assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
