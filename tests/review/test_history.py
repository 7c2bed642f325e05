"""What was tried before, and the files that go together."""

import json

import pytest

from tests.conftest import SECRET
from tests.support.repos import Repo
from wikigen.api import WikiReader
from wikigen.history.line_keys import keys_of
from wikigen.history.restored_lines import key_fingerprint

PRICES = "def price(item):\n    found = table.lookup(item)\n    check_stock(item)\n    return found\n"
CACHED = PRICES.replace(
    "    found = ", "    if item in price_cache:\n        return price_cache[item]\n    found = "
)
UNCHECKED = PRICES.replace("    check_stock(item)\n", "")
KEY = f"token = '{SECRET}'"
REFUSAL = "We won't add a gzip option, because the proxy already compresses every response."


def revert(repo, subject, files, reason):
    commit = repo.commit(subject, files)
    repo.git("revert", "--no-commit", commit)
    return repo.commit(f'Revert "{subject}"\n\nThis reverts commit {commit}.\n\n{reason}')


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("past") / "shop")
    repo.commit(
        "Start",
        {
            "prices.py": PRICES,
            "server.py": "def respond(body):\n    return send(body)\n",
            "requirements.txt": "flask\nLeft_Pad==1\nrich\n",
            "app/models.py": "FIELDS = 0\n",
            "locale/en.json": "[0]\n",
            "locale/fr.json": "[0]\n",
        },
    )
    repo.cache = revert(
        repo, "Cache prices", {"prices.py": CACHED}, "It showed old prices because nothing expired."
    )
    repo.stock = revert(
        repo, "Skip the check", {"prices.py": UNCHECKED}, "We sold goods that we did not have."
    )
    revert(repo, "Sign in", {"keys.py": f"{KEY}\nsign_in(token)\n"}, "It leaked.")
    repo.pad = repo.commit(
        "Drop left-pad\n\nWe drop it because its author deleted it twice.",
        {"requirements.txt": "flask\nrich\n"},
    )
    repo.commit(
        "Use pyproject",
        {"requirements.txt": "flask\n", "pyproject.toml": '[project]\ndependencies = ["rich"]'},
    )
    for number in range(1, 7):
        migration = {f"app/migrations/{number}.py": f"STEP = {number}\n"}
        repo.commit("Add a field", {"app/models.py": f"FIELDS = {number}\n"} | migration)
        french = {"locale/fr.json": f"[{number}]\n"} if number > 1 else {}
        repo.commit("Reword", {"locale/en.json": f"[{number}]\n"} | french)
    repo.commit("Reword", {"locale/en.json": "[7]\n", "locale/fr.json": "[7]\n"})
    comment = {"id": "1", "author": {"login": "owner"}, "authorAssociation": "OWNER", "body": REFUSAL}
    pull = {
        "number": 7,
        "title": "Add gzip compression of responses",
        "body": "This adds `gzip_level` to the server.",
        "url": "https://github.com/example/shop/pull/7",
        "state": "CLOSED",
        "author": {"login": "visitor"},
        "mergeCommit": None,
        "files": [{"path": "server.py"}],
        "comments": [comment | {"createdAt": "2024-02-01T10:00:00Z"}],
    }
    (export := repo.path.parent / "pulls.json").write_text(json.dumps([pull]))
    repo.git("remote", "add", "origin", "https://github.com/example/shop")
    repo.opened = repo.build(imports=[export])
    repo.built = repo.git("rev-parse", "HEAD")
    return repo


@pytest.fixture
def review(past):
    def of(files):
        past.write(files)
        return past.opened.review(repo=past.path)

    yield of
    past.git("reset", "-q", "--hard", past.built)
    past.git("clean", "-qfd")


def tried(report):
    return [(one["path"], one["lines"], one["citation"]["ref"]) for one in report["tried_before"]]


def test_reverted_code_is_known_in_another_layout(past, review):
    report = review({"prices.py": "import table\n" + CACHED.replace("    ", "\t")})
    assert tried(report) == [("prices.py", [3, 4], past.cache)]
    assert "nothing expired" in report["tried_before"][0]["citation"]["quote"]


def test_a_reverted_removal_is_known_but_not_a_rewrite(past, review):
    assert tried(review({"prices.py": UNCHECKED})) == [("prices.py", [3, 3], past.stock)]
    assert tried(review({"prices.py": "def price(item):\n    return catalog.price_of(item)\n"})) == []


def test_one_line_of_reverted_code_is_not_that_code(review):
    assert tried(review({"prices.py": CACHED.replace("price_cache[item]", "estimate(item)")})) == []


def test_a_secret_has_no_fingerprint(past):
    stored = WikiReader(past.wiki).store().catalog.attempts.reverted[0].files[0].added
    secret, call = map(key_fingerprint, keys_of([KEY.encode(), b"sign_in(token)"], "keys.py"))
    assert (secret in stored, call in stored) == (False, True)


def test_a_dropped_dependency_is_known_in_a_new_manifest(past, review):
    report = review({"requirements-dev.txt": "rich\nleft-pad>=2\npytest\n"})
    assert tried(report) == [("requirements-dev.txt", [2, 2], past.pad)]
    assert "deleted it twice" in report["tried_before"][0]["citation"]["quote"]


def test_a_refused_proposal_is_known_by_its_words(review):
    report = review({"server.py": "def respond(body):\n    return send(gzip.compress(body))\n"})
    assert tried(report) == [("server.py", [2, 2], "example/shop#7")]
    assert report["tried_before"][0]["citation"]["quote"] == REFUSAL
    assert tried(review({"server.py": "def respond(body):\n    return send(body, responses)\n"})) == []


def test_a_translation_is_missed_until_it_is_changed(review):
    assert review({"locale/en.json": "[8]\n"})["forgotten"] == [
        {"path": "locale/fr.json", "with": "locale/en.json", "together": 6, "of": 7}
    ]
    assert review({"locale/fr.json": "[8]\n"})["forgotten"] == []


def test_a_migration_is_missed_until_a_new_one_is_there(review):
    assert review({"app/models.py": "FIELDS  =  6\n"})["forgotten"] == []
    assert [one["path"] for one in review({"app/models.py": "FIELDS = 7\n"})["forgotten"]] == [
        "app/migrations/"
    ]
    assert review({"app/migrations/7.py": "STEP = 7\n"})["forgotten"] == []


def test_a_habit_that_ended_after_the_wiki_is_not_held_against_a_change(past, review):
    for number in (8, 9):
        past.commit("Reword", {"locale/en.json": f"[{number}]\n"})
    assert review({"locale/en.json": "[10]\n"})["forgotten"] == []
