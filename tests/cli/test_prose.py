"""`prose` beside a build."""

import shutil

from wikigen.cli.prose import prose
from wikigen.llm import transcripts
from wikigen.storage.wiki_folder import WikiFolder


def test_no_build_removes_the_one_that_is_being_read(built_shop, tmp_path, monkeypatch, capsys):
    folder = WikiFolder(shutil.copytree(built_shop.wiki, tmp_path / "wiki"))

    def read_while_a_build_ends(generation):
        folder.clear_unread(folder.published())
        return [generation.is_dir()]

    monkeypatch.setattr(transcripts, "read_summaries", read_while_a_build_ends)
    prose(None, folder.path, as_json=True)
    assert "true" in capsys.readouterr().out
