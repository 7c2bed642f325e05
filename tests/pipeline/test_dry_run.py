import wikigen


def test_a_dry_run_counts_pages_and_drafts_none(repo):
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n"})
    counted = wikigen.build(repo.path, repo.wiki, dry_run=True)["pages"]
    assert not list(repo.wiki.glob("cache/page-drafts*"))
    repo.build()
    assert list(repo.wiki.glob("cache/page-drafts*"))
    assert repo.report["pages"] == counted
