"""What users stored with any release opens whole. The fixtures in `kept/` are never changed or removed."""

import gc
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import wikigen
from tests.support.sample import files_of, published
from wikigen.api import WikiReader
from wikigen.pages import decisions

FIXTURES = sorted(Path(__file__).with_name("kept").iterdir())


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda folder: folder.name)
def test_settings_discussions_and_prose_of_an_earlier_release(repo, fixture):
    repo.git("fast-import", "--quiet", stdin=(fixture / "history.txt").read_bytes())
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    shutil.copytree(fixture / "kept", repo.wiki / "kept")
    expected = json.loads((fixture / "expected.json").read_text())

    wiki = repo.build()
    # The fixtures' settings exclude a folder that their history never had.
    assert [line for line in repo.report["warnings"] if "`private/` matches no file" not in line] == []
    for target, reason in expected["reasons"].items():
        assert reason in wiki.why(target)["citations"][0]["quote"]
    pages = b"".join(files_of(repo.wiki / "markdown").values()).decode()
    assert [text for text in expected["published"] if text not in pages] == []
    verdicts = WikiReader(repo.wiki).store().catalog.tie_verdicts
    assert [path for path in expected.get("judged", ()) if not verdicts.get(path)] == []


def test_the_whole_folder_of_the_first_release(repo):
    """The ZIP is what that release built from the first fixture, but for the site and its theme's caches."""
    fixture = FIXTURES[0]
    repo.git("fast-import", "--quiet", stdin=(fixture / "history.txt").read_bytes())
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    shutil.copytree(fixture / "kept", repo.wiki / "kept")
    repo.build()
    from_kept_alone = published(repo.wiki)
    shutil.rmtree(repo.wiki)
    shutil.unpack_archive(Path(__file__).with_name("released-folder.zip"), repo.wiki)
    shutil.copytree(fixture / "kept", repo.wiki / "kept")
    [released] = (repo.wiki / "generations").iterdir()
    reason = json.loads((fixture / "expected.json").read_text())["reasons"]["pay.py:2"]
    assert reason in wikigen.Wiki(repo.wiki).why("pay.py:2")["answer"]
    # Its site is missing, and nothing else is held against it.
    assert wikigen.Wiki(repo.wiki).check()["broken"]
    gc.collect()  # That ends the reader's lease.

    repo.build()
    assert published(repo.wiki) == from_kept_alone
    assert not released.exists() and not (repo.wiki / "cache" / "surveys.sqlite").exists()


def test_released_prose_outlives_the_page_of_its_decision(repo, monkeypatch):
    fixture = FIXTURES[0]
    repo.git("fast-import", "--quiet", stdin=(fixture / "history.txt").read_bytes())
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    shutil.copytree(fixture / "kept", repo.wiki / "kept")
    with closing(sqlite3.connect(repo.wiki / "kept" / "prose.sqlite")) as database:
        rows = database.execute("SELECT record FROM pages WHERE page LIKE 'decision:decision-%'").fetchall()
    paid_for = [one["text"] for (record,) in rows for one in json.loads(record)["sentences"]]
    monkeypatch.setattr(decisions, "_FEWEST_PAGES", 0)

    repo.build()
    page = (repo.wiki / "markdown" / "earlier-prose.md").read_text()
    assert paid_for
    assert [text for text in paid_for if text not in page] == []
