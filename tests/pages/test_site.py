"""The files of the site: their addresses, their caches, and what mined text can do in them."""

import re
from html.parser import HTMLParser

import markdown
import pytest

from tests.pages.support import Written, function, ledger
from wikigen.model.addresses import source_address
from wikigen.model.pages import Link, Text
from wikigen.render import page_templates, theme
from wikigen.render.markup import markdown_of

HOSTILE = (
    '<img src=x onerror=alert(1)> [a](javascript:alert(1)) {: onclick="alert(1)"} {{ 7 * 7 }} '
    '--8<-- "x" WIKIGEN0X WIKIGENROOTX \x1b[31m </blockquote>'
)


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.fixture(scope="module")
def site(written, tmp_path_factory):
    return written.render(tmp_path_factory.mktemp("cache"))


def test_each_page_has_a_twin_and_a_line_in_llms_txt(written, site):
    listed = re.findall(r"^- \[.*?\]\((.*?)\)", site["llms.txt"].decode(), re.MULTILINE)
    assert sorted(listed) == sorted(page.address[:-4] + "md" for page in written.pages.values())
    for twin in listed:
        assert site[twin] == (written.folder / "markdown" / twin).read_bytes()


def test_the_site_needs_no_root_and_no_other_host(site):
    for address in (address for address in site if address.endswith(".html")):
        assert not re.search(rb"(?i)wikigen\w{1,10}x\b", site[address]), address
        for tag, attributes in Tags(site[address].decode()).found:
            target = attributes.get("href") or attributes.get("src") or ""
            assert not target.startswith("/"), address
            assert tag == "a" or "://" not in target, address


def test_a_rebuild_draws_only_what_changed_and_equals_a_cold_one(repo, tmp_path, monkeypatch):
    Written(ledger(repo)).render(tmp_path / "warm")
    repo.commit(
        "Accept a sign", {"ledger/web/app.py": (repo.path / "ledger/web/app.py").read_text() + "    # +\n"}
    )
    after = Written(repo)
    cold = Written(repo, after.corpus).render(tmp_path / "cold")

    drafted, draft = [], page_templates.Drafter.draft
    monkeypatch.setattr(
        page_templates.Drafter, "draft", lambda self, page: drafted.append(page.id) or draft(self, page)
    )
    assert after.render(tmp_path / "warm") == cold
    assert "module:ledger/web/app.py" in drafted
    assert not [page for page in drafted if page.startswith("decision:") or "storage" in page]

    monkeypatch.setattr(theme, "_run_mkdocs", None)
    drafted.clear()
    assert Written(repo, after.corpus).render(tmp_path / "warm") == cold
    assert drafted == []


def test_odd_paths_and_hostile_text_make_a_whole_and_harmless_site(repo):
    paths = [
        "a b/c#d [1].py",
        "数据/模型.py",
        "templates/x.py",
        ".hidden/x.py",
        "Case.py",
        "case.py",
        "aux.py",
    ]
    paths += ["pkg/index.py", "pkg/<img src=x onerror=alert(1)>.py", "pkg.html/x.py", "pkg/{{ x }}.py"]
    files = {
        path: function(f"name_{number}", doc=f"Does this {HOSTILE}.") for number, path in enumerate(paths)
    }
    files |= {"README.md": "A project, {{ 7 * 7 }} [a](javascript:alert(1)).\n", "index.md": "# Index\n"}
    files["wikigen.toml"] = (
        "title = '<img src=x onerror=alert(1)>'\n[subsystems]\n'</svg><img src=x>' = ['pkg/']\n"
    )
    repo.commit("Start", files)
    repo.commit(
        f"Use {HOSTILE}\n\nWe do this because {HOSTILE} is slow.", {"case.py": function("quick", lines=5)}
    )
    wiki = repo.build()
    assert wiki.check()["broken"] == []

    site = [file for file in (repo.wiki / "site").rglob("*") if file.is_file()]
    assert len({str(file).lower() for file in site}) == len(site)
    assert (repo.wiki / "site/modules/templates/x.py.html").exists()
    for file in (file for file in site if file.suffix in (".html", ".md")):
        text = file.read_text()
        html = (
            text
            if file.suffix == ".html"
            else markdown.markdown(text, extensions=["attr_list", "pymdownx.snippets"])
        )
        assert "\x1b" not in text
        for tag, attributes in Tags(html).found:
            assert tag != "img", file
            assert not any(name.startswith("on") for name in attributes), file
            assert not attributes.get("href", "").startswith("javascript"), file
    assert (
        "{{ 7 * 7 }} --8&lt;-- &quot;x&quot; WIKIGEN0X WIKIGENROOTX"
        in (repo.wiki / "site/modules/case.py.html").read_text()
    )


def test_no_two_paths_share_an_address_on_any_system():
    paths = [
        "a",
        "A",
        "a.",
        ".a",
        "a b",
        "a-b",
        "a#b",
        "con",
        "_con",
        "a.html/b",
        "x" * 300,
        "x" * 301,
        "é",
        "è",
    ]
    addresses = [source_address(path).lower() for path in paths]
    assert len(set(addresses)) == len(paths)
    assert all(
        re.fullmatch(r"[\w/.~-]{1,140}", address, re.ASCII) and "/." not in address for address in addresses
    )


def test_a_link_after_an_exclamation_mark_is_no_image():
    assert "<img" not in markdown.markdown(
        markdown_of(Text(("Look!", Link("here", "https://x.example"))), "")
    )
