"""`wikigen check` passes a whole site, and names each kind of damage."""

import json
import shutil

import pytest

import wikigen
from tests.support.repos import cli
from tests.support.shop import built_shop
from wikigen.model.addresses import commit_address, page_address, source_address, thread_address

CART, PRICES = source_address("shop/cart.py"), source_address("shop/prices.py")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return built_shop(tmp_path_factory.mktemp("check"))


@pytest.fixture
def site(shop, tmp_path):
    return shutil.copytree(shop.wiki, tmp_path / "wiki") / "site"


def broken(site):
    return [(item["page"], item["target"]) for item in wikigen.Wiki(site.parent).check()["broken"]]


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_command_counts_and_fails(site):
    done = cli("check", "--wiki", site.parent, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["broken"]) == (0, [])
    pages = [file.read_text() for file in site.rglob("*.html")]
    assert report["citations"] == sum(page.count("<blockquote") for page in pages) > 10
    assert report["links"] >= sum(page.count(' href="../') for page in pages)

    (site / PRICES).unlink()
    done = cli("check", "--wiki", site.parent, "--json")
    assert done.returncode == 1
    assert {"page": CART, "target": f"../../{PRICES}#L8"} in json.loads(done.stdout)["broken"]


@pytest.mark.parametrize("tag", ['<a href="{}">x</a>', "<svg><a xlink:href='{}'></a></svg>", "<img src={}>"])
def test_links_that_lead_nowhere(site, tag):
    files = ["nowhere.html", "FILES.html", "source/", "/files.html", "../site/files.html", "javascript:void"]
    links = [*files, "#nowhere", "files.html#nowhere", f"{CART}#L999", f"{CART}#L2-L999"]
    edit(site / "index.html", "</article>", "".join(map(tag.format, links)) + "</article>")
    assert broken(site) == sorted(("index.html", link) for link in links)


def test_what_only_looks_broken(site):
    links = ["https://example.com/x", "./", "#", f"{CART}#L2-L5", "files.html?x=1&amp;y", "%66iles.html"]
    text = "<p>&lt;a href=\"shown.html\"&gt;</p><!-- <a href=old.html> --><script>'<a href=x>'</script>"
    edit(site / "index.html", "</article>", "".join(f'<a href="{link}">x</a>' for link in links) + text)
    with (site / "index.md").open("a") as twin:
        twin.write("\n`[a](span)` \\[b\\](escaped)\n\n>     [c](indented)\n\n```\n[d](fenced)\n```\n")
    assert broken(site) == []


@pytest.mark.parametrize("file", ["index.md", "llms.txt"])
def test_a_link_in_markdown(site, file):
    with (site / file).open("a") as markdown:
        markdown.write("\n- [`name`](nowhere.md)\n")
    assert broken(site) == [(file, "nowhere.md")]


def test_a_quotation_that_its_source_does_not_have(site, shop):
    decision = page_address("decision:docs/adr/0002-sqlite.md")
    edit(site / PRICES, "overcharges", "undercharges")
    edit(site / PRICES, "a tenth of a cent", "a cent")
    edit(site / decision, "two tills", "three tills")
    edit(site / CART, f'data-ref="{shop.sorting}"', f'data-ref="{shop.rounding}"')
    assert {(page, target.partition(": ")[0]) for page, target in broken(site)} == {
        (PRICES, f"commit {shop.rounding}"),
        (PRICES, "pull_request example/shop#7"),
        (decision, "adr docs/adr/0002-sqlite.md"),
        (CART, f"commit {shop.rounding}"),
    }


def test_a_missing_part(site, shop):
    missing = [
        "index.html",
        "assets/wikigen/ask.js",
        "search/terms-0.js",
        "search/entries-0.js",
        "search/keys-0.js",
        "search/texts-0.js",
        commit_address(shop.sorting).partition("#")[0],
        thread_address("example/shop#7"),
    ]
    for address in missing:
        content = (site / address).read_bytes()
        (site / address).unlink()
        assert any(address.rpartition("/")[2] in target for _, target in broken(site)), address
        (site / address).write_bytes(content)
    (site / "search/index.js").write_text("wikigen.searchShard(...[")
    assert broken(site) == [("search/index.js", "the search index is damaged")]
    shutil.rmtree(site)
    assert ("index.html", "index.html") in broken(site)


@pytest.mark.parametrize(
    "name",
    [
        "catalog.sqlite",
        "graph.sqlite",
        "keywords.sqlite",
        "search.json",
        "checksums.json",
        "markdown/index.md",
    ],
)
def test_a_damaged_file_of_the_build_is_named(site, name):
    [generation] = (site.parent / "generations").iterdir()
    opened = wikigen.Wiki(site.parent)
    file = generation / name
    file.write_bytes(file.read_bytes()[:-20] + b"?" * 20)
    with pytest.raises(wikigen.WikigenError) as error:
        opened.check()
    assert str(error.value) == f"{generation / name.partition('/')[0]} is damaged; run `wikigen build` again."


def test_damage_that_breaks_no_link_fails_the_command_until_the_next_build(repo):
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n"})
    repo.build()
    (repo.wiki / "site/assets/wikigen/ask.js").write_bytes(b"")
    done = cli("check", "--wiki", repo.wiki, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "site is damaged; run `wikigen build` again" in " ".join(done.stderr.split())
    assert repo.build().check()["broken"] == []


def test_a_build_without_checksums_is_checked_by_its_links(site):
    [checksums] = site.parent.glob("generations/*/checksums.json")
    checksums.unlink()
    assert broken(site) == []


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_page_that_was_cut_is_named_as_damaged(site, is_linked):
    assert "damaged" not in wikigen.Wiki(site.parent).check()
    [own] = site.parent.glob(f"generations/*/site/{CART}")
    for file in (site / CART, own) if is_linked else (site / CART,):
        file.write_bytes(file.read_bytes()[:500])
    report = wikigen.Wiki(site.parent).check()
    assert report["broken"] and report["damaged"] == [str(site / CART)]
    done = cli("check", "--wiki", site.parent)
    assert f"{CART} is damaged; run `wikigen build` again" in " ".join(done.stdout.split())
