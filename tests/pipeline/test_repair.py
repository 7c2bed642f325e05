"""A build of an unchanged repository mends a wiki whose files were damaged in place."""

import shutil

import pytest

import wikigen
from tests.support.sample import PAUSE_LINE, published


def zero_part_of(file):
    size = file.stat().st_size
    with file.open("r+b") as stream:
        stream.seek(size // 4)
        stream.write(bytes(size // 2))


@pytest.mark.parametrize(
    ("pattern", "is_rebuilt"),
    [
        ("generations/*/catalog.sqlite", True),
        ("generations/*/graph.sqlite", True),
        ("generations/*/site/index.html", True),
        ("site/index.html", False),
    ],
)
def test_a_zeroed_file_is_repaired_even_under_strict(built_shop, tmp_path, pattern, is_rebuilt):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki")
    [file] = wiki.glob(pattern)
    zero_part_of(file)
    report = wikigen.build(built_shop.path, wiki, embedder="none", strict=True)
    assert report["changed"] == is_rebuilt and len(report["warnings"]) == 1
    assert published(wiki) == published(built_shop.wiki)
    assert wikigen.Wiki(wiki).why(PAUSE_LINE) == built_shop.opened.why(PAUSE_LINE)
    assert wikigen.Wiki(wiki).export() == built_shop.opened.export()


def test_zeroed_indexes_are_repaired_and_warned_of_once(built_shop, tmp_path):
    wiki, question = tmp_path / "wiki", "Why do we wait between retries?"
    wikigen.build(built_shop.path, wiki)
    before = wikigen.Wiki(wiki).ask(question)
    for pattern in ("chroma/chroma.sqlite3", "keywords.sqlite"):
        [file] = (wiki / "generations" / (wiki / "current").read_text()).glob(pattern)
        zero_part_of(file)
        assert "damaged" in wikigen.build(built_shop.path, wiki)["warnings"][0]
        assert wikigen.Wiki(wiki).ask(question) == before
    again = wikigen.build(built_shop.path, wiki)
    assert (again["changed"], again["warnings"]) == (False, [])


def test_a_copy_with_new_times_is_not_taken_for_damaged(built_shop, tmp_path):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki", copy_function=shutil.copyfile)
    assert wikigen.build(built_shop.path, wiki, embedder="none")["changed"] is False


@pytest.mark.parametrize(("pattern", "is_rebuilt"), [("generations/*/site", True), ("site", False)])
def test_a_page_that_was_renamed_comes_back(built_shop, tmp_path, pattern, is_rebuilt):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki")
    [site] = wiki.glob(pattern)
    (site / "index.html").rename(site / "index.htm")
    assert wikigen.build(built_shop.path, wiki, embedder="none")["changed"] is is_rebuilt
    assert published(wiki) == published(built_shop.wiki)
