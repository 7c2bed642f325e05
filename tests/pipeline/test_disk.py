"""A rebuild leaves one build on the disk, unless somebody is still reading the one before."""

import gc

import pytest

import wikigen
from tests.support.sample import shop
from wikigen.answer import published_build
from wikigen.answer.published_build import PublishedBuild
from wikigen.api import WikiReader
from wikigen.render.files import FolderWriter
from wikigen.storage.wiki_folder import Lease, WikiFolder


def rebuild(project, number):
    project.commit("Count on", {"shop/count.py": f"COUNT = {number}\n"})
    wikigen.build(project.path, project.wiki, embedder="none")
    return len(list((project.wiki / "generations").iterdir()))


def size_of(folder):
    """A file with several hard links counts once."""
    files = (file.stat() for file in folder.rglob("*") if file.is_file())
    return sum({file.st_ino: file.st_size for file in files}.values())


def test_a_second_build_takes_hardly_more_room_than_the_first(tmp_path):
    project = shop(tmp_path / "shop")
    rebuild(project, 0)
    first = size_of(project.wiki)
    assert rebuild(project, 1) == 1
    assert size_of(project.wiki) < 1.1 * first


def test_a_page_that_has_not_changed_stays_the_same_file_unless_it_was_tampered_with(tmp_path):
    project = shop(tmp_path / "shop")
    rebuild(project, 0)
    [edited, *_] = sorted((project.wiki / "site" / "decisions").glob("*.md"))
    kept = edited.with_suffix(".html")
    before, text = kept.stat(), edited.read_bytes()
    edited.write_bytes(text.swapcase())
    rebuild(project, 1)
    assert (kept.stat().st_ino, kept.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert edited.read_bytes() == text


def test_a_file_that_is_written_twice_leaves_the_build_before_as_it_was(tmp_path):
    FolderWriter(tmp_path / "old").write("a/page.html", "first")
    writer = FolderWriter(tmp_path / "new", tmp_path / "old")
    writer.write("a/page.html", "first")
    writer.write("a/page.html", "second")
    assert [(tmp_path / name / "a/page.html").read_text() for name in ("old", "new")] == ["first", "second"]


def test_a_request_can_finish_on_the_build_that_it_began_with(tmp_path):
    project = shop(tmp_path / "shop")
    rebuild(project, 0)
    reading = PublishedBuild(WikiFolder(project.wiki).published())
    assert rebuild(project, 1) == 2
    assert reading.graph.nodes(["shop/checkout.py::charge"])  # Its file is opened only now.
    assert (reading.generation.site / "index.html").is_file()
    assert rebuild(project, 2) == 1  # A reader that never moves on holds nothing up for long.
    reading.close()


def test_a_reader_that_is_closed_or_dropped_keeps_no_build(tmp_path):
    project = shop(tmp_path / "shop")
    rebuild(project, 0)
    closed = PublishedBuild(WikiFolder(project.wiki).published())
    closed.close()
    wikigen.Wiki(project.wiki).decisions()
    gc.collect()
    assert rebuild(project, 1) == 1


@pytest.mark.parametrize("is_running", [False, True])
def test_a_reader_that_opens_at_the_switch_gets_the_new_build(tmp_path, monkeypatch, is_running):
    project = shop(tmp_path / "shop")
    rebuild(project, 0)
    reader = WikiReader(project.wiki) if is_running else None
    if reader:
        rebuild(project, 1)

    def overtaken(generation):
        monkeypatch.setattr(published_build, "Lease", Lease)
        assert rebuild(project, 2) == 1
        return Lease(generation)

    monkeypatch.setattr(published_build, "Lease", overtaken)
    store = (reader or WikiReader(project.wiki)).store()
    assert store.catalog.files.get("shop/count.py").text == "COUNT = 2\n"
