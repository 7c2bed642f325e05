import pytest

from wikigen.config import Settings
from wikigen.git.forge import forge_of

HUB, LAB = "https://github.com/acme/shop", "https://gitlab.com/acme/pay/shop"
BUCKET, AZURE = "https://bitbucket.org/acme/shop", "https://dev.azure.com/acme/pay/_git/shop"
JIRA = {"tracker": "https://jira.example/browse/{id}", "tracker_keys": ("PAY",)}


@pytest.mark.parametrize(
    ("remote", "file"),
    [
        ("git@github.com:acme/shop.git", f"{HUB}/blob/abc/a%20b.py#L1-L2"),
        ("ssh://git@ssh.github.com:443/acme/shop", f"{HUB}/blob/abc/a%20b.py#L1-L2"),
        ("git@github.com-work:acme/shop", f"{HUB}/blob/abc/a%20b.py#L1-L2"),
        ("https://user:secret@github.com/acme/shop/", f"{HUB}/blob/abc/a%20b.py#L1-L2"),
        ("git@gitlab.com:acme/pay/shop.git", f"{LAB}/-/blob/abc/a%20b.py#L1-2"),
        ("git@bitbucket.org:acme/shop.git", f"{BUCKET}/src/abc/a%20b.py#lines-1:2"),
        ("git@ssh.dev.azure.com:v3/acme/pay/shop", f"{AZURE}?path=/a%20b.py&version=GCabc&line=1&lineEnd=2"),
        ("/srv/git/shop.git", None),
        ("javascript://github.com/acme/shop", None),
        (None, None),
    ],
)
def test_the_address_of_a_file(remote, file):
    assert forge_of(remote, Settings()).file_url("abc", "a b.py", (1, 2)) == file


@pytest.mark.parametrize(
    ("remote", "text", "ref", "url", "role"),
    [
        (HUB, "tweak (#31)", "acme/shop#31", f"{HUB}/pull/31", "merges"),
        (HUB, "Merge pull request #31 from a/b", "acme/shop#31", f"{HUB}/pull/31", "merges"),
        (HUB, "Auto merge of #31 - a:b", "acme/shop#31", f"{HUB}/pull/31", "merges"),
        (HUB, "Wait\n\nResolves: #18", "acme/shop#18", f"{HUB}/issues/18", "closes"),
        (HUB, "Wait\n\nas before (#18)", "acme/shop#18", f"{HUB}/issues/18", ""),
        (HUB, "See :issue:`18`", "acme/shop#18", f"{HUB}/issues/18", ""),
        (HUB, "See other/lib#2.", "other/lib#2", "https://github.com/other/lib/issues/2", ""),
        (HUB, f"见{HUB}/pull/31，因为", "acme/shop#31", f"{HUB}/pull/31", ""),
        (LAB, "See merge request acme/pay/shop!5", "acme/pay/shop!5", f"{LAB}/-/merge_requests/5", "merges"),
        (LAB, "Closes #5", "acme/pay/shop#5", f"{LAB}/-/issues/5", "closes"),
        (BUCKET, "Merged in b (pull request #7)", "acme/shop!7", f"{BUCKET}/pull-requests/7", "merges"),
        (AZURE, "Merged PR 7: Wait", "pay/shop!7", f"{AZURE}/pullrequest/7", "merges"),
        (None, "Fixes #18", "#18", None, "closes"),
    ],
)
def test_references(remote, text, ref, url, role):
    [mention] = forge_of(remote, Settings()).mentions(text)
    assert (mention.ref, mention.url) == (ref, url)
    assert (mention.merges, mention.closes) == (role == "merges", role == "closes")


def test_what_only_looks_like_a_reference():
    assert forge_of(HUB, Settings(**JIRA)).mentions("UTF-8, SHA-256, &#39;, #1f2e3d, a#1, wow !5") == []


def test_the_configured_tracker():
    [key] = forge_of(HUB, Settings(**JIRA)).mentions("PAY-12: wait")
    assert (key.ref, key.url) == ("PAY-12", "https://jira.example/browse/PAY-12")
    ticket, pull = forge_of(HUB, Settings(tracker="https://trac.example/{id}")).mentions("Fixed #12 (#31)")
    assert (ticket.url, pull.url) == ("https://trac.example/12", f"{HUB}/pull/31")
