"""The Markdown that a build writes for a CI job's summary."""

from wikigen.cli.job_summary import Contents, append_summary


def test_mined_text_mentions_nobody_and_is_no_markup(tmp_path):
    commit = Contents("a" * 40)
    append_summary(tmp_path / "summary.md", commit, commit, ["Ask @team about #12\n<img src=x>"])
    [entry] = [line for line in (tmp_path / "summary.md").read_text().splitlines() if line.startswith("- ")]
    assert entry.startswith("- Ask `@team` about `#12` ")
    assert " <img" not in entry
