"""The ask panel: with `wikigen serve`, with a server that misbehaves, and with none."""

import json
import queue
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    ask,
    click_line_number,
    listening,
    serious_findings,
    served,
    static_host,
    submit,
    visit,
)
from tests.support.needs import free_port
from tests.support.repos import Repo
from tests.support.shop import ROUNDED, ROUNDING_REASON, line_of, make_shop
from wikigen.model.addresses import page_address, source_address

QUESTION = "Why are halves rounded to the even cent?"


def sent_by_asking(page, question):
    with page.expect_request("**/api/ask?panel") as request:
        ask(page, question)
    return request.value.post_data_json


def test_it_opens_from_the_keyboard_and_knows_the_page_and_what_was_said(browser, server):
    with visit(browser, server + page_address("module:shop/prices.py")) as page:
        page.keyboard.press("a")
        expect(page.get_by_label("Ask a question")).to_be_focused()
        expect(page.locator(".wg-ask-about")).to_contain_text("shop/prices.py")
        assert sent_by_asking(page, QUESTION) == {"question": QUESTION, "target": "shop/prices.py"}
        expect(page.locator(".wg-ask blockquote", has_text=ROUNDING_REASON).first).to_be_visible()

        page.get_by_label("Drop this context").click()
        follow_up = sent_by_asking(page, "And why are receipts sorted?")
        assert "target" not in follow_up
        assert [turn["question"] for turn in follow_up["history"]] == [QUESTION]
        expect(page.locator(".wg-ask section").last).to_contain_text("two equal carts")

        page.keyboard.press("Escape")
        expect(page.get_by_role("log")).to_be_hidden()
        page.goto(server)
        page.keyboard.press("a")
        expect(page.locator(".wg-question")).to_have_count(2)
        page.get_by_role("button", name="Start over").click()
        expect(page.locator(".wg-question")).to_have_count(0)


def test_it_knows_the_selected_lines(browser, server, shop):
    line = line_of(shop.repo, "shop/prices.py", ROUNDED)
    with visit(browser, server + source_address("shop/prices.py")) as page:
        click_line_number(page, line - 1)
        click_line_number(page, line, modifiers=["Shift"])
        assert sent_by_asking(page, "Why is this done?")["target"] == f"shop/prices.py:{line - 1}-{line}"
        expect(page.get_by_role("log")).to_contain_text(ROUNDING_REASON)

        page.get_by_role("button", name="Start over").click()
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Why?").click()
        page.get_by_role("button", name="Ask the wiki for more").click()
        expect(page.get_by_role("log")).to_contain_text(ROUNDING_REASON)


def test_an_answer_has_an_address_that_works_for_somebody_else(browser, server):
    with visit(browser, server) as page:
        submit(page, QUESTION)
        page.get_by_role("button", name="Copy link").click()
        address = page.evaluate("navigator.clipboard.readText()")
        expect(page).to_have_url(address)
    with visit(browser, address) as page:
        expect(page.locator(".wg-question")).to_have_text(QUESTION)
        expect(page.get_by_role("log")).to_contain_text(ROUNDING_REASON)


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desk", "phone"])
def test_answers_and_refusals_are_accessible(browser, server, viewport, scheme):
    with visit(browser, server, viewport=viewport, color_scheme=scheme) as page:
        submit(page, "x" * 2001)
        expect(page.get_by_role("alert")).to_contain_text("2,000 characters")
        sent_by_asking(page, "Why is Kubernetes used for deployment?")
        expect(page.locator(".wg-ask-turns .wg-label").first).to_have_text("Not recorded")
        sent_by_asking(page, QUESTION)
        assert serious_findings(page) == []


def test_without_a_server_it_says_how_to_get_answers_and_searches(browser, static, shop):
    for url in (static, (shop.site / "index.html").as_uri()):
        with visit(browser, url) as page:
            page.keyboard.press("a")
            expect(page.get_by_role("log")).to_contain_text("wikigen serve")
            submit(page, "ledger SQLite")
            expect(page.get_by_role("alert")).to_contain_text("static site")
            page.get_by_role("alert").get_by_role("link", name="Keep the ledger in SQLite").first.click()
            expect(page.locator("h1")).to_contain_text("Keep the ledger in SQLite")
            expect(page.get_by_label("Ask a question")).to_have_value("ledger SQLite")


@pytest.fixture(scope="module")
def apart(tmp_path_factory):
    """A site on a static host, built to ask a port on which nothing listens yet."""
    repo, port = Repo(tmp_path_factory.mktemp("apart") / "shop"), free_port()
    make_shop(repo)
    repo.build(endpoint=f"http://localhost:{port}")
    with static_host(repo.wiki / "site") as url:
        yield repo.wiki, url, port


@contextmanager
def visit_apart(browser, apart):
    _, url, port = apart
    with visit(browser, url, endpoint=f"http://localhost:{port}", failing=f":{port}/api/") as page:
        yield page


def test_an_endpoint_on_another_host_that_is_down_at_first_and_wants_a_token(browser, apart):
    wiki, url, port = apart
    with visit_apart(browser, apart) as page:
        submit(page, QUESTION)
        expect(page.get_by_role("alert")).to_contain_text(f"localhost:{port} cannot be reached")
        expect(page.get_by_label("Ask a question")).to_have_value(QUESTION)

        with served(wiki, "--allow-origin", url, port=port, WIKIGEN_TOKEN="open-sesame"):
            page.get_by_role("button", name="Try again").click()
            for token, notice in [("wrong", "need an access token"), ("open-sesame", "was refused")]:
                expect(page.get_by_role("alert")).to_contain_text(notice)
                page.get_by_label("Access token").fill(token)
                page.keyboard.press("Enter")
            link = page.locator(".wg-ask .wg-card", has_text=ROUNDING_REASON).first.locator("header a")
            expect(link).to_have_attribute("href", re.compile(re.escape(url) + "commits/"))


def test_a_link_keeps_all_its_turns_where_a_token_is_wanted(browser, apart):
    wiki, url, port = apart
    questions = [QUESTION, "Who wrote it?", "Why are receipts sorted?"]
    link = (wiki, f"{url}?{urlencode({'ask': questions}, doseq=True)}", port)
    with (
        served(wiki, "--allow-origin", url, port=port, WIKIGEN_TOKEN="open-sesame"),
        visit_apart(browser, link) as page,
    ):
        expect(page.get_by_label("Access token")).to_be_visible()
        expect(page.locator(".wg-question")).to_have_text(questions)
        page.get_by_label("Access token").fill("open-sesame")
        page.keyboard.press("Enter")
        expect(page.locator(".wg-ask section").last).to_contain_text("two equal carts")
        expect(page.get_by_role("button", name="Copy link")).to_have_count(3)


def gateway(replies):
    """A proxy in front of the server: it sends the next of `replies`, piece by piece."""

    class Gateway(BaseHTTPRequestHandler):
        def start(self, status, content_type):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Access-Control-Allow-Headers", "content-type")
            self.end_headers()

        def do_OPTIONS(self):
            self.start(204, "text/plain")

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, content_type, pieces = replies.get(timeout=120)
            self.start(status, content_type)
            for piece in pieces:
                self.wfile.write(piece.encode())

        def log_message(self, *_):
            pass

    return Gateway


def event(name, **data):
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


def test_a_slow_endpoint_shows_its_steps_and_can_be_stopped(browser, apart):
    replies, pieces = queue.Queue(), queue.Queue()
    replies.put((200, "text/event-stream", iter(pieces.get, None)))
    with listening(gateway(replies), apart[2]), visit_apart(browser, apart) as page:
        page.clock.install()
        submit(page, QUESTION)
        pieces.put(event("step", text="Reading shop/prices.py"))
        expect(page.locator(".wg-steps")).to_have_text("Reading shop/prices.py")
        page.clock.fast_forward(5_000)
        expect(page.get_by_role("log")).to_contain_text("slow to answer")
        page.get_by_role("button", name="Stop").click()
        pieces.put(None)

        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".wg-waiting")).to_be_visible()
        page.clock.fast_forward(200_000)
        expect(page.get_by_role("alert")).to_contain_text("took too long")
        expect(page.get_by_label("Ask a question")).to_have_value(QUESTION)
        replies.put((504, "text/plain", []))


def test_each_way_of_failing_is_named_and_keeps_the_question(browser, apart):
    failures = [
        (502, "text/html", "<h1>Bad gateway</h1>", "status 502"),
        (401, "application/json", '{"error": "Unauthorized"}', "sign in again"),
        (403, "application/json", '{"error": "Forbidden"}', "refused you"),
        (403, "application/json", '{"error": "Start the server with --allow-origin URL."}', "--allow-origin"),
        (200, "text/html", "<h1>Log in</h1>", "sign in again"),
        (429, "application/json", '{"error": "Too many questions."}', "Too many questions."),
        (200, "application/json", '{"hello": 1}', "not an answer"),
        (200, "application/json", '{"answer": "", "citations": [null]}', "not an answer"),
        (200, "text/event-stream", event("step", text="Reading"), "broke off"),
        (200, "text/event-stream", event("error", error="The model is away."), "The model is away."),
    ]
    replies = queue.Queue()
    with listening(gateway(replies), apart[2]), visit_apart(browser, apart) as page:
        for status, content_type, body, notice in failures:
            replies.put((status, content_type, [body]))
            submit(page, QUESTION)
            expect(page.get_by_role("alert")).to_contain_text(notice)
            expect(page.get_by_label("Ask a question")).to_have_value(QUESTION)
