from contextlib import closing

import pytest

from tests.support.sample import files_of
from wikigen import UsageError, WikigenError
from wikigen.storage.kept import KeptFolder

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'unknown'"


@pytest.fixture
def kept(tmp_path):
    kept = KeptFolder(tmp_path / "kept")
    with closing(kept.database("notes", [FIRST])) as database, database:
        database.execute("INSERT INTO notes VALUES ('paid for')")
    return kept


def rows(kept, migrations):
    with closing(kept.database("notes", migrations)) as database:
        return database.execute("SELECT * FROM notes").fetchall()


def test_a_migration_runs_once_and_keeps_the_rows(kept):
    assert rows(kept, [FIRST, SECOND]) == rows(kept, [FIRST, SECOND]) == [("paid for", "unknown")]


def test_a_migration_that_fails_changes_nothing(kept):
    with pytest.raises(WikigenError, match="left as it is"):
        rows(kept, [FIRST, "DELETE FROM notes; NOT SQL"])
    assert rows(kept, [FIRST]) == [("paid for",)]


def test_a_database_from_a_newer_wikigen_is_refused_untouched(kept):
    rows(kept, [FIRST, SECOND])
    before = files_of(kept.folder)
    with pytest.raises(UsageError, match="newer wikigen"):
        rows(kept, [FIRST])
    assert files_of(kept.folder) == before


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(UsageError, match="not wikigen's"):
        KeptFolder(tmp_path)
