from tests.support.repos import cli


def test_a_summary_tells_of_commits_that_a_force_push_took_away(repo, tmp_path):
    def summary(name):
        flags = ["--wiki", repo.wiki, "--embedder", "none", "--summary", tmp_path / name]
        assert cli("build", repo.path, *flags).returncode == 0
        return (tmp_path / name).read_text()

    repo.commit("Start", {"pay.py": "def charge():\n    pass\n"})
    repo.commit("Charge", {"pay.py": "def charge():\n    pay()\n"})
    assert "no longer has" not in summary("monday.md")
    repo.git("commit", "--amend", "-qm", "Charge the card")
    assert "The wiki no longer has 1 commit that the last build had." in summary("tuesday.md")
