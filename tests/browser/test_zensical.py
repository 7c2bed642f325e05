"""The site as Zensical builds it."""

import re

import pytest
from playwright.sync_api import expect

import wikigen
from tests.support.browser import TOUCH, serious_findings, static_host, visit
from tests.support.repos import cli
from tests.support.sample import shop as sample
from wikigen.model.addresses import page_address, source_address


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Built by MkDocs first, so that what that left in the cache would show."""
    project = sample(tmp_path_factory.mktemp("zensical") / "shop")
    project.build()
    project.earlier_pages = pages_of(project)
    project.build(site_builder="zensical")
    return project


def pages_of(project):
    return {file.relative_to(project.wiki) for file in (project.wiki / "site").rglob("*.html")}


def test_it_has_the_same_pages_and_no_broken_link(project):
    assert pages_of(project) == project.earlier_pages
    for page in pages_of(project):
        assert not re.search(r"WIKIGEN\w+X|wikigen\d+x|mkdocs-material", (project.wiki / page).read_text()), (
            page
        )
    done = cli("check", "--wiki", project.wiki)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_reader_can_search_switch_colours_and_read_the_source(browser, project):
    with static_host(project.wiki / "site") as url:
        with visit(browser, url + page_address("module:shop/retry.py")) as page:
            expect(page.locator("meta[name=generator]")).to_have_attribute("content", re.compile("zensical"))
            assert serious_findings(page) == []
            page.get_by_label("Search", exact=True).fill("retry")
            expect(page.locator(".wg-search-results li").first).to_be_visible()
            page.keyboard.press("Escape")
            page.get_by_title("Switch to dark mode").click()
            expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
            page.goto(url + source_address("shop/retry.py"))
            expect(page.locator(".wg-source[data-ready]")).to_be_visible()
            expect(page.locator(".md-sidebar--primary")).to_be_hidden()
        with visit(browser, url, **TOUCH) as page:
            page.get_by_title("Navigation").click()
            expect(page.locator(".md-sidebar--primary a").first).to_be_in_viewport()


def test_a_missing_extra_is_named(repo, monkeypatch):
    from wikigen.render import theme

    def version(name, original=theme.metadata.version):
        return original("no-such-distribution" if name == "zensical" else name)

    monkeypatch.setattr(theme.metadata, "version", version)
    repo.commit("Start", {"a.py": "x = 1\n"})
    with pytest.raises(wikigen.UsageError, match="extra `zensical`"):
        repo.build(site_builder="zensical")
