import pytest

from tests.support.repos import Repo

PAY = """\
import time

from shop.limits import with_limit


def charge(card, amount):
    reader = connect(card)
    time.sleep(2)
    return reader.send(card, amount, timeout=30)


def statement(query, count):
    rows = with_limit(query, count)
    return list(rows)
"""
LIMITS = """\
def with_limit(query, count):
    count = min(count, 1000) if count > 0 else 1000
    return query[:count]
"""
APP = """\
from flask import Flask

from shop.pay import charge

app = Flask(__name__)


@app.post("/pay")
def pay():
    return charge("card", 1)
"""
SLEEP = "    time.sleep(2)\n"


@pytest.fixture(scope="session")
def till(tmp_path_factory):
    """A project with one reason on each of three lines, and its wiki."""
    repo = Repo(tmp_path_factory.mktemp("review") / "till")
    repo.pay = PAY
    first = PAY.replace(SLEEP, "").replace("timeout=30", "timeout=5")
    repo.commit(
        "Start",
        {
            "shop/__init__.py": "",
            "shop/pay.py": first,
            "shop/limits.py": "def with_limit(query, count):\n    return query[:count]\n",
            "shop/app.py": APP,
            "tests/test_pay.py": "from shop.pay import charge\n\n\ndef test_charge():\n    charge(1, 2)\n",
            "logo.png": b"\x89PNG\0\1",
            ".gitignore": "*.log\n",
        },
        author="Long Gone",
        date="2020-01-01T12:00:00+00:00",
    )
    repo.wait = repo.commit(
        "Wait for the reader\n\nWe sleep before a charge because the card reader needs two seconds to wake.",
        {"shop/pay.py": PAY.replace("timeout=30", "timeout=5")},
        author="Author Two",
    )
    repo.timeout = repo.commit(
        "Raise the timeout\n\nThe timeout is 30 seconds because the bank takes that long to answer at night.",
        {"shop/pay.py": PAY},
    )
    repo.clamp = repo.commit(
        "Clamp the limit\n\nwith_limit clamps the count to 1000 because an unbounded query exhausts memory.",
        {"shop/limits.py": LIMITS},
    )
    repo.opened = repo.build()
    return repo


@pytest.fixture
def clone(till, tmp_path):
    """A clone to edit, which is reviewed against the wiki of the original."""
    repo = Repo(tmp_path / "clone")
    repo.git("pull", "-q", str(till.path), "main")
    repo.review = lambda *range, **options: till.opened.review(*range, repo=repo.path, **options)
    repo.edit = lambda old, new="": repo.write({"shop/pay.py": PAY.replace(old, new)})
    repo.without_wait = {"shop/pay.py": PAY.replace(SLEEP, "")}
    return repo
