"""Commit pages are split by more digits when there are many commits, and their addresses still lead there."""

import re

import pytest
from playwright.sync_api import expect

import wikigen
from tests.support.browser import static_host, visit
from tests.support.shop import built_shop
from wikigen.model.addresses import commit_address, commits_page
from wikigen.render.views import commits_and_threads


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(commits_and_threads, "_COMMITS_ON_A_PAGE", 1 / 256)
        return built_shop(tmp_path_factory.mktemp("split"))


def test_the_address_of_a_commit_forwards_to_its_smaller_page(browser, split):
    commit = split.sorting
    with static_host(split.site) as url, visit(browser, url) as page:
        for address in (commit_address(commit), commit_address(commit[:7])):
            page.goto(url + address)
            expect(page).to_have_url(f"{url}{commits_page(commit[:3])}#{commit}")
            expect(page.locator("article:target")).to_contain_text("Sort the lines of a receipt")
            page.go_back()
            expect(page).to_have_url(url)
        page.goto(url + commit_address(commit[:2] + "-not-there"))
        expect(page.get_by_text("This wiki has no commit with that id.")).to_be_visible()
        page.get_by_role("link", name=commit[:3], exact=True).click()
        expect(page).to_have_title(re.compile(f"^Commits starting with {commit[:3]}"))


def test_check_follows_a_forwarding_page(split):
    wiki, page = wikigen.Wiki(split.wiki), split.site / commits_page(split.rounding[:3])
    assert wiki.check()["broken"] == []
    whole = page.read_text()
    page.write_text(whole.replace(f'id="{split.rounding}"', ""))
    broken = {link["target"].lstrip("./") for link in wiki.check()["broken"]}
    page.write_text(whole)
    assert commit_address(split.rounding) in broken
