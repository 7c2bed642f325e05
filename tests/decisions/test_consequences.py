"""Under which heading a commit is reported."""

import pytest

from tests.support.repos import Repo

BOT = "dependabot[bot]"
CASES = [
    ("Refactor the parser without breaking changes", "other"),
    ("Keep the API, to avoid a breaking change", "other"),
    ("Add a cache (no breaking changes)", "other"),
    ("Add a queue\n\nBREAKING CHANGE: none", "other"),
    ("Do not drop support for old clients", "other"),
    ("Rename the options, a breaking change", "breaking"),
    ("build: drop support for Python 3.8", "breaking"),
    ("Drop Python 3.9 support and require a newer PyPy", "breaking"),
    ("Remove the support banner", "other"),
    ("Keep the mode of a file\n\nFor users:\n\n- (BREAKING) `save` follows no links.", "breaking"),
    ("Wrap long lines\n\nThey are cut at a space (breaking words is the last resort).", "other"),
    ("test: remove deprecated helpers", "other"),
    ("Fix dependency injection for jobs", "other"),
    ("Fix SQL injection in the search", "security"),
    ("Fix CSRF token typo in label", "routine"),
    ("chore: fix CVE-2024-1234 in parser", "security"),
    ("Improve Git handler security (#769)", "security"),
    ("Improve the security policy", "other"),
    ("fix(oidc): scope includes trailing whitespace", "other"),
    ("Remove trailing whitespace", "routine"),
    ("Bump lib to fix CVE-2024-9999", "security"),
    ("Bump lib from 1 to 2\n\nIts notes mention CVE-2019-1111.", "routine"),
]


@pytest.fixture(scope="module")
def consequences(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("consequences") / "app")
    repo.commit("Start", {"app/b.py": "def b():\n    return None\n"})
    commits = {
        message: repo.commit(
            message,
            {"app/b.py": f"def b():\n    return {number}\n"},
            author=BOT if message.startswith("Bump") else "Ada",
        )
        for number, (message, _) in enumerate(CASES)
    }
    changes = repo.corpus().changes
    return {message: changes[commit].consequence for message, commit in commits.items()}


@pytest.mark.parametrize(("message", "expected"), CASES)
def test_the_message_tells_the_consequence(consequences, message, expected):
    assert consequences[message] == expected
