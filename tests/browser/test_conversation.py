"""Conversations of several turns, across pages: their subjects, their links, and Back."""

import re

from playwright.sync_api import expect

from tests.support.browser import ask, click_line_number, copied_link, served, submit, visit
from tests.support.shop import ROUNDED, ROUNDING_REASON, line_of
from wikigen.model.addresses import commit_address, page_address, part_address, source_address, thread_address

ROUNDING, SORTING = "Why are halves rounded to the even cent?", "Why are receipts sorted?"
LEDGER = "Why is the ledger kept in SQLite?"
PRICES, CART = page_address("module:shop/prices.py"), page_address("module:shop/cart.py")


def check(page, question, subject, saying=""):
    turn = ask(page, question)
    expect(turn.locator(".wg-subject")).to_contain_text(subject)
    expect(turn).to_contain_text(saying)
    return turn


def questions(page):
    return page.locator(".wg-question")


def test_a_question_is_not_taken_over_by_the_one_before(browser, server):
    with visit(browser, server + PRICES) as page:
        check(page, ROUNDING, "halves rounded", ROUNDING_REASON)
        turn = check(page, "What is a `Cart`?", "Cart", "about to buy")
        expect(turn).not_to_contain_text("round")

        page.goto(server + CART)
        check(page, "why is this so?", "shop/cart.py", "two equal carts")
        page.goto(server + PRICES)
        for follow_up in ["Who wrote it?", "And why?", "When was it added?"] * 3:
            check(page, follow_up, "shop/cart.py")
        check(page, "why is this so?", "shop/prices.py", ROUNDING_REASON)

        check(page, "Who wrote `format_price`?", "format_price", "Author One")
        check(page, "Who calls it?", "format_price", "receipt")


def test_this_is_the_page_on_every_kind_of_page(browser, server, shop):
    ledger = page_address("decision:docs/adr/0002-sqlite.md")
    commit, thread = commit_address(shop.sorting), thread_address("example/shop#7")
    cases = [
        (ledger, "Why is this so?", "Keep the ledger in SQLite", "two tills"),
        (ledger, "When was this decided?", "Keep the ledger in SQLite", "2024-01-04"),
        (commit, "Why was this done?", f"commit {shop.sorting[:8]}", "two equal carts"),
        (commit, "When was this added?", f"commit {shop.sorting[:8]}", "2024-01-03"),
        (
            commit_address(shop.rounding[:7]),
            "Who wrote this?",
            f"commit {shop.rounding[:8]}",
            "Author Two wrote",
        ),
        (thread, "Why was this done?", "Round halves to the even cent", "because"),
        (thread, "Who wrote this?", "Round halves to the even cent", "author-two"),
        (page_address("package:storage"), "Who knows this?", "storage", "Author One"),
        (source_address("shop/cart.py"), "Why is this so?", "shop/cart.py", "two equal carts"),
        ("", "What is this?", "shop", "tiny checkout library"),
        ("files.html", "Why is this so?", "files", "about no one thing"),
    ]
    with visit(browser, server) as page:
        for address, question, subject, saying in cases:
            page.goto(server + address)
            check(page, question, subject, saying)


def test_this_is_the_route_or_the_table_or_what_is_selected(browser, built_webshop):
    with served(built_webshop.wiki) as url, visit(browser, url + part_address("table:orders")) as page:
        check(page, "Why is this so?", "orders", "orders is declared")
        page.goto(url + part_address("route:POST /orders/{number}"))
        expect(page.locator(".wg-ask-about")).to_contain_text("/orders")
        check(page, "Who wrote this?", "POST /orders")

        page.goto(url + "routes.html")
        page.locator("tbody tr", has_text="GET").locator("td").first.select_text()
        expect(page.locator(".wg-ask-about")).not_to_contain_text("Routes")
        check(page, "Why is this so?", "GET /")

        page.goto(url + page_address("module:shop/store.py"))
        page.locator("article").get_by_role("link", name="find_user", exact=True).first.select_text()
        expect(page.locator(".wg-ask-about span")).to_have_text("find_user")
        check(page, "Who wrote this?", "find_user")
        page.locator("h1").click()
        expect(page.locator(".wg-ask-about span")).to_have_text("shop/store.py")


def test_a_follow_up_stays_on_the_lines_of_a_why(browser, server, shop):
    line = line_of(shop.repo, "shop/prices.py", ROUNDED)
    with visit(browser, server + source_address("shop/prices.py")) as page:
        click_line_number(page, line)
        page.get_by_role("button", name="Why?").click()
        page.get_by_role("button", name="Ask the wiki for more").click()
        expect(page.get_by_role("log")).to_contain_text(ROUNDING_REASON)
        page.goto(server + CART)
        check(page, "Who wrote it?", f"shop/prices.py:{line}", "Author Two")


def test_a_link_holds_every_turn_and_leaves_your_own_conversation(browser, server):
    asked = ["why is this so?", *["Who wrote it?", "And why?"] * 6, "When was it added?"]
    with visit(browser, server + CART) as page:
        for question in asked:
            turn = ask(page, question)
        link = copied_link(turn)
    with visit(browser, server) as page:
        ask(page, ROUNDING)
        ask(page, LEDGER)
        page.goto(link)
        expect(questions(page)).to_have_text(asked)
        expect(page.locator(".wg-subject span")).to_have_text(["shop/cart.py"] * len(asked))

        page.get_by_role("button", name=f"{ROUNDING} (and 1 more)").click()
        expect(questions(page)).to_have_text([ROUNDING, LEDGER])
        page.reload()
        expect(questions(page)).to_have_text([ROUNDING, LEDGER])
        page.get_by_role("button", name="why is this so?").click()
        expect(questions(page)).to_have_text(asked)


def test_a_long_link_keeps_the_place_in_its_page(browser, server):
    with visit(browser, f"{server}{source_address('shop/cart.py')}#L18-L19") as page:
        ask(page, SORTING + "?" * 900)
        link = copied_link(ask(page, "Why is this so?"))
        assert "#ask=" in link and page.url.endswith("#L18-L19")
    with visit(browser, link) as page:
        expect(page.locator(".wg-subject").last).to_contain_text("shop/cart.py:18-19")
        expect(page.locator(".wg-selected")).to_have_count(2)


def test_a_link_of_the_first_release_still_opens(browser, server, shop):
    place = f"shop/prices.py:{line_of(shop.repo, 'shop/prices.py', ROUNDED)}"
    with visit(browser, f"{server}?ask={SORTING}&about=&ask=&about={place}") as page:
        expect(questions(page)).to_have_text([SORTING, f"Why is {place} as it is?"])
        expect(page.locator(".wg-ask section").last).to_contain_text(ROUNDING_REASON)


def test_back_undoes_nothing(browser, server):
    with visit(browser, server + PRICES) as page:
        ask(page, ROUNDING).locator(".wg-card header a").first.click()
        expect(page).to_have_url(re.compile("commits/"))
        ask(page, SORTING)
        ask(page, LEDGER)
        page.go_back()
        expect(questions(page)).to_have_text([ROUNDING, SORTING, LEDGER])

        page.get_by_role("button", name="Start over").click()
        page.go_forward()
        page.keyboard.press("a")
        expect(page.get_by_role("log")).to_contain_text("Ask why the code is as it is")


def test_a_page_that_back_wakes_up_learns_of_later_turns(browser, server):
    """Playwright turns the browser's cache of whole pages off, so its part is played here."""
    with visit(browser, server) as page:
        ask(page, ROUNDING)
        early = page.evaluate("({...sessionStorage})")
        ask(page, SORTING)
        late = page.evaluate("({...sessionStorage})")
        page.evaluate("stored => Object.assign(sessionStorage, stored)", early)
        page.reload()
        expect(questions(page)).to_have_text([ROUNDING])

        page.evaluate("stored => Object.assign(sessionStorage, stored)", late)
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
        expect(questions(page)).to_have_text([ROUNDING, SORTING])


def test_questions_wait_their_turn_even_from_page_to_page(browser, server):
    with visit(browser, server) as page:
        held = []
        page.route("**/api/ask?panel", lambda route: held.append(route))
        for question in (ROUNDING, "Who wrote it?", LEDGER):
            submit(page, question)
        expect(questions(page)).to_have_text([ROUNDING, "Who wrote it?", LEDGER])
        expect(page.get_by_text("Next in line")).to_have_count(2)

        with page.expect_request(lambda request: "Who wrote it?" in (request.post_data or "")):
            while not held:
                page.wait_for_timeout(20)
            held[0].continue_()
        page.goto(server + CART)
        page.unroute_all(behavior="ignoreErrors")
        page.reload()
        page.keyboard.press("a")
        expect(page.locator(".wg-ask section")).to_contain_text([ROUNDING_REASON, "Author Two", "two tills"])
