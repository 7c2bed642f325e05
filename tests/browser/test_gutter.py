"""The source view, on a static host under a sub-path."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, click_line_number, serious_findings, visit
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


def test_selected_lines_are_in_the_address(browser, static):
    with visit(browser, f"{static}{CART}#L9-L7") as page:
        expect(page.locator(".wg-selected")).to_have_count(3)
        click_line_number(page, 12)
        click_line_number(page, 16, modifiers=["Shift"])
        page.get_by_role("button", name="Copy link").click()
        assert page.evaluate("navigator.clipboard.readText()") == f"{static}{CART}#L12-L16"

        page.locator("#L9").drag_to(page.locator("#L10"), source_position={"x": 90, "y": 8})
        expect(page).to_have_url(f"{static}{CART}#L9-L10")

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
