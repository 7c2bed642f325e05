"""The ask panel behind a real nginx with a sign-in, and in front of a model that fails."""

from playwright.sync_api import expect

from tests.support.browser import ask, copied_link, served, submit, visit
from tests.support.models import Failure, ScriptedModel
from tests.support.nginx import behind_sign_in
from tests.support.shop import ROUNDING_REASON

QUESTION = "Why are halves rounded to the even cent?"


def test_a_session_that_ends_is_told_as_such_and_loses_nothing(browser, server, tmp_path):
    # The browser asks for the site's icon now and then, and is turned away too.
    with (
        behind_sign_in(server, tmp_path) as url,
        visit(browser, url, endpoint=url.replace("127.0.0.1", "localhost"), failing=url) as page,
    ):

        def become(**cookies):
            page.context.clear_cookies()
            page.context.add_cookies(
                [{"name": key, "value": one, "url": url} for key, one in cookies.items()]
            )

        page.get_by_role("link", name="Log in").click()
        expect(ask(page, QUESTION)).to_contain_text(ROUNDING_REASON)

        refusals = [({"session": "guest"}, "refused you (status 403)")]
        refusals += [({"style": style}, "sign in again") for style in ("status", "page", "elsewhere", "here")]
        for cookies, saying in refusals:
            become(**cookies)
            with page.expect_request("**/api/ask?panel"):
                submit(page, "Who wrote it?")
            expect(page.get_by_role("alert")).to_contain_text(saying)
            expect(page.get_by_role("log")).not_to_contain_text("static")

        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Log in").click()
        expect(page.locator(".wg-question")).to_have_text([QUESTION, "Who wrote it?"])
        expect(page.locator(".wg-ask section").last).to_contain_text("Author Two")

        # Together these are more than the 8 KB that nginx allows an address.
        for number in range(5):
            turn = ask(page, f"Why are receipts sorted? {number} " + "? " * 500 + "?")
        link = copied_link(turn)
        colleague = page.context.new_page()
        colleague.goto(link)
        expect(colleague.get_by_role("button", name="Copy link")).to_have_count(7)


def test_a_session_that_ends_before_the_first_question_is_no_static_site(browser, server, tmp_path):
    with behind_sign_in(server, tmp_path) as url, visit(browser, url, failing=url) as page:
        page.get_by_role("link", name="Log in").click()
        page.wait_for_url(url)
        page.context.clear_cookies()
        submit(page, QUESTION)
        expect(page.get_by_role("alert")).to_contain_text("sign in again")


def test_a_refused_key_gives_readers_the_quotations(browser, shop):
    with (
        ScriptedModel(lambda call: Failure(401)) as model,
        served(shop.wiki, *model.flags()) as url,
        visit(browser, url) as page,
    ):
        expect(ask(page, QUESTION)).to_contain_text(ROUNDING_REASON)
        expect(ask(page, "Why are receipts sorted?")).to_contain_text("two equal carts")
        assert model.calls and model.url.removeprefix("http://") not in page.content()
