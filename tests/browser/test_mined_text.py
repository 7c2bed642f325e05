"""Whatever a repository or a discussion says stays text: in pages, diagrams, search and the ask panel."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import served, visit
from tests.support.repos import Repo
from tests.support.shop import make_shop, pull_request_file
from wikigen.model.addresses import commit_address, page_address, source_address, thread_address

MARKUP = [
    "<script>window.ran=1</script>",
    "<img src=x onerror=window.ran=1 class=planted>",
    "[click](javascript:window.ran=1)",
    "![picture](http://localhost:1/planted.png)",
    "*word*{: .planted onclick=window.ran=1 }",
    "{{ 6789 * 6789 }} {% raw %}",
    "WIKIGENBODYX",
]
INLINE = " ".join(MARKUP) + " \x1b[31mred\x1b]0;title\x07"
TAG = "<b class=planted>"  # short enough for titles and names

# Anything that markup in mined text would have turned into.
EFFECTS = """() => {
  const roots = [document, ...[...document.querySelectorAll("template")].map(({ content }) => content)];
  const all = roots.flatMap((root) => [...root.querySelectorAll("*")]);
  const runs = ({ name, value }) => (
    name.startsWith("on") || (/href$|src$/.test(name) && /^\\s*(javascript|data):/i.test(value)));
  const active = (element) => element.matches(".planted, img") || [...element.attributes].some(runs);
  return [
    ...all.filter(active).map((element) => element.outerHTML.slice(0, 200)),
    ...(document.documentElement.textContent.match(/46090521|not for readers|[\\x1b\\x07]/g) ?? []),
    ...(window.ran ? ["a script ran"] : []),
  ];
}"""


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked-up")
    (folder / "private.txt").write_text("not for readers")
    blocks = (
        f'{INLINE}\n\n--8<-- "{folder / "private.txt"}"\n\n{{: .planted }}\n\n<div class=planted markdown>\n'
    )
    repo = Repo(folder / "shop")
    make_shop(repo)
    repo.write(
        {"wikigen.toml": f'title = "Shop {TAG}"\nteam_pages = "notes"\n[subsystems]\n"{TAG}" = ["*b*/"]\n'}
    )
    code = (
        f'"""{TAG} Vouchers. {INLINE}"""\nfrom shop.prices import Price\n'
        "from storage.ledger import record\n\n\n"
        f'class Voucher(Price):\n    """{INLINE}"""\n\n    def redeem(self, note="{TAG}"):\n'
        f"        # Workaround: we copy because the till changes it {INLINE}\n"
        "        return Price(self.cents)\n"
    )
    path = f"{TAG}/\"'{TAG}.py"
    files = {
        path: code.encode(),
        "README.md": f"# Shop {TAG}\n\nShop is a checkout {blocks}".encode(),
        "notes/team.md": f"# Notes {TAG}\n\nHello {blocks}".encode(),
        "docs/adr/0003-vouchers.md": (
            f"# 3. Vouchers {TAG}\n\n## Status\n\nAccepted {TAG}\n\nSupersedes [2](0002-sqlite.md)\n\n"
            f"## Context\n\nGifts {blocks}\n"
            f"## Decision\n\nWe keep coupons apart because tills differ {INLINE}\n"
        ).encode(),
    }
    message = (
        f"Add vouchers {TAG} (#7)\n\nVouchers never expire because the law forbids it {INLINE}\n\n{blocks}"
    )
    commit = repo.commit(message.encode(), files, author="{{ 6789 * 6789 }} &lt;b&gt;")
    repo.git("tag", "v1.0<img/src=x>")
    pulls = pull_request_file(folder, commit, f"Vouchers {TAG}", f"We do it because {blocks}", TAG)
    pulls.write_text(
        pulls.read_text().replace("https://github.com/example/shop/pull/7#", "javascript:ran=1//")
    )
    wiki = repo.build(imports=[pulls])
    with served(repo.wiki) as url:
        yield SimpleNamespace(url=url, wiki=wiki, site=repo.wiki / "site", commit=commit, path=path)


def assert_shown_as_text(element):
    for markup in MARKUP:
        expect(element).to_contain_text(markup)


def test_no_page_is_changed_by_it(browser, marked_up):
    pages = [file for file in sorted(marked_up.site.rglob("*.html")) if "http-equiv" not in file.read_text()]
    telling = [
        file for file in pages if "window.ran" in file.read_text() or file.read_text().count("planted") > 9
    ]
    diagram_labels = []
    with visit(browser, marked_up.url) as page:
        for file in telling:
            page.goto(marked_up.url + file.relative_to(marked_up.site).as_posix())
            assert page.evaluate(EFFECTS) == [], file.name
            expect(page.locator(".wg-site-name")).to_have_text(f"Shop {TAG}")
            diagram_labels += page.locator("article svg text").all_text_contents()

        for address in (commit_address(marked_up.commit), thread_address("example/shop#7")):
            page.goto(marked_up.url + address)
            assert_shown_as_text(page.locator(".wg-message:visible").first)
        page.goto(marked_up.url + page_address("decision:docs/adr/0003-vouchers.md"))
        assert_shown_as_text(page.locator("blockquote", has_text="tills differ").first)
        assert any("class=planted>" in label for label in diagram_labels)

        # The probe itself must be able to fail.
        page.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", TAG)
        assert page.evaluate(EFFECTS) == ['<b class="planted"></b>']
    assert marked_up.wiki.check()["broken"] == []


def test_nor_is_the_gutter(browser, marked_up):
    with visit(browser, marked_up.url + source_address(marked_up.path)) as page:
        expect(page.locator("h1")).to_have_text(marked_up.path)
        page.locator(".wg-run:has-text('return Price') .wg-mark").click()
        assert_shown_as_text(page.locator(".wg-note"))
        assert page.evaluate(EFFECTS) == []


def test_nor_search(browser, marked_up):
    with visit(browser, marked_up.url) as page:
        for query in ("vouchers", TAG):
            page.get_by_role("searchbox", name="Search").fill(query)
            expect(page.locator(".wg-search li").last).to_contain_text(query)
            expect(page.locator(".wg-result", has_text=TAG).first).to_be_visible()
            assert page.evaluate(EFFECTS) == []


def test_nor_the_panel_even_through_a_shared_address(browser, marked_up):
    with visit(browser, f"{marked_up.url}?ask=Why do vouchers never expire? {TAG}&about={TAG}") as page:
        expect(page.locator(".wg-question")).to_contain_text(TAG)
        assert_shown_as_text(page.locator(".wg-ask blockquote", has_text="law forbids").first)
        assert page.evaluate(EFFECTS) == []
