"""What users stored with any release opens whole. The fixtures in `kept/` are never changed or removed."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.sample import files_of
from wikigen.api import WikiReader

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
