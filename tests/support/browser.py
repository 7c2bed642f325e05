"""A real browser, and the two ways to put a built wiki in front of it.

    with chromium() as browser, static_host(wiki / "site") as url, visit(browser, url) as page:
        ...

Keep the browser for a module, not for the session: while Playwright runs, its thread cannot call
`asyncio.run`.
"""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.needs import unavailable
from tests.support.server import serving

DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 390, "height": 800}
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_PATIENCE_MS = 60_000  # only ever waited out by a test that fails
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@contextmanager
def chromium():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
        try:
            browser = playwright.chromium.launch(executable_path=program, args=[_LOOPBACK_ONLY])
        except Error as error:
            unavailable(f"Chromium does not start; install it, or run `playwright install chromium`. {error}")
        with browser:
            yield browser


@contextmanager
def visit(browser, url, *, endpoint=None, failing=None, **options):
    """A page at `url`, in a profile of its own. Leaving the block fails if the page wrote an error to the
    console, opened a dialog, or asked anything of a host other than its own and `endpoint`.

    `failing` is part of an address whose requests are meant to fail. `options` go to `new_context`.
    """
    hosts = {"", urlsplit(url).netloc, urlsplit(endpoint or url).netloc}
    faults = []

    def on_console(message):
        about = message.location["url"] + message.text
        if message.type == "error" and not (failing and failing in about):
            faults.append(f"console error: {about}")

    def on_request(request):
        if urlsplit(request.url).netloc not in hosts:
            faults.append(f"request to another host: {request.url}")

    def on_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    usual = {"viewport": DESKTOP, "permissions": ["clipboard-read", "clipboard-write"]}
    with browser.new_context(reduced_motion="reduce", **usual | options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("dialog", on_dialog)
        context.on("weberror", lambda error: faults.append(f"uncaught: {error.error}"))
        page = context.new_page()
        page.goto(url)
        yield page
    assert not faults, "\n".join(faults)


def click_line_number(page, number, **options):
    page.locator(f".wg-source[data-ready] #L{number}").click(position={"x": 12, "y": 8}, **options)


def submit(page, question):
    page.get_by_label("Ask a question").fill(question)
    page.keyboard.press("Enter")


def ask(page, question):
    """Ask in the panel, and give the turn once it is answered."""
    turn = page.locator(".wg-ask-turns > section").last
    submit(page, question)
    expect(turn.locator(".wg-question")).to_have_text(question)
    expect(turn.get_by_role("button", name="Copy link")).to_be_visible()
    return turn


def copied_link(part):
    """What the last "Copy link" in this part of a page copies."""
    part.get_by_role("button", name="Copy link").last.click()
    expect(part.get_by_role("button", name="Copied").last).to_be_visible()
    return part.evaluate("navigator.clipboard.readText()")


def serious_findings(page):
    """What axe-core finds serious or critical in the page as it is now."""
    return [
        f"{violation['id']}: {node['html'][:200]}: {node['failureSummary']}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@contextmanager
def served(wiki, *flags, **options):
    """The address of `wikigen serve` on this wiki, ending in a slash like the others here."""
    with serving(wiki, *flags, **options) as url:
        yield f"{url}/"


@contextmanager
def static_host(site, under="/team/wiki/"):
    """The address of the folder on a server that gives out files and nothing else, below a sub-path."""

    class Files(SimpleHTTPRequestHandler):
        def send_head(self):
            if not self.path.startswith(under):
                return self.send_error(404)
            self.path = self.path[len(under) - 1 :]
            return super().send_head()

        def log_message(self, *_):
            pass

    with listening(partial(Files, directory=site)) as url:
        yield url + under[1:]


@contextmanager
def listening(handler, port=0):
    """The address of a server on loopback that answers with an `http.server` handler."""
    with _Server(("127.0.0.1", port), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for all its scripts at once

    def handle_error(self, request, client_address):
        """A browser that leaves a page drops its connections."""
