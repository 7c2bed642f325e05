"""What a newcomer is sent to first is in use, and is described in whole sentences."""

from dataclasses import replace

import pytest

from tests.pages.support import Written, function
from wikigen.model.evidence import Citation, Decision
from wikigen.pages.deprecation import deprecated_code
from wikigen.pages.quotes import opening_of

ASGI = "    async def __call__(self, scope, receive, send):\n        pass\n"
WARNING = 'warnings.warn(\n"Old.",\nDeprecationWarning,\n)\n'
SERVER = {
    "tap/__init__.py": "from tap.main import main, run\nfrom tap.server import Server\n\n"
    '__all__ = ["main", "run", "Server"]\n',
    "tap/main.py": "from tap.server import Server\n\n\n"
    + function("main", "run")
    + function("run", "Server().serve")
    + 'if __name__ == "__main__":\n    main()\n',
    "tap/server.py": "from tap.bridge import Bridge\nfrom tap.layers import LogMiddleware\n"
    "from tap.wire import listen\n\n\nclass Server:\n    def serve(self):\n"
    "        Bridge()\n        LogMiddleware()\n        listen()\n",
    "tap/bridge.py": f"class Bridge:\n    def __init__(self):\n        {WARNING}\n{ASGI}\n\n"
    + function("translate", lines=150),
    "tap/layers.py": f"class LogMiddleware:\n{ASGI}",
    "tap/hidden.py": f"class _Fallback:\n{ASGI}",
    "tap/wire.py": function("listen", "accept") + function("accept"),
}


def test_a_server_is_entered_by_what_it_exports_and_read_before_its_deprecated_code(repo):
    repo.commit("Start", SERVER)
    pages = Written(repo)
    entries = [
        line.split("`")[1] for line in pages.text("overview", "Entry points").split("\n") if "`" in line
    ]
    assert entries == ["main", "run", "Server.serve"]
    path = pages.text("start-here", "A reading path")
    assert path.index("`tap/wire.py`") < path.index("`tap/bridge.py`")


def test_middleware_that_users_apply_is_an_entry_point(repo):
    repo.commit("Start", {"tap/layers.py": SERVER["tap/layers.py"]})
    assert "`LogMiddleware.__call__`" in Written(repo).text("overview", "Entry points")


def test_deprecated_is_what_says_so_of_all_of_itself(repo):
    files = {
        "old.py": f"import warnings\n{WARNING}\n\ndef inside():\n    pass\n",
        "some.py": f"def partly(flag):\n    if flag:\n        {WARNING}\n\n@deprecated\ndef marked():\n"
        '    pass\n\n\ndef tidy():\n    """Removes deprecated keys."""\n',
        "loud.py": 'A = 1\n\n\ndef shout():\n    """DEPRECATED: use say."""\n',
        "slow.py": 'def f(a):\n    warn("Slow.")\n    if a:\n        warn("Old.", DeprecationWarning)\n',
        "Row.java": "public class Row {\n@Deprecated public void old() {}\npublic void add() {}\n}\n",
        "lib.go": "package lib\n\n// Sums.\n//\n// Deprecated: use New.\nfunc Old() {}\n\nfunc New() {}\n",
        "Sum.java": "public class Sum {\n@Deprecated\npublic void old() {}\npublic void add() {}\n}\n",
    }
    repo.commit("Start", files)
    assert deprecated_code(repo.corpus(), files) == {
        "old.py",
        "old.py::inside",
        "some.py::marked",
        "loud.py::shout",
        "Row.java::Row.old",
        "lib.go::Old",
        "Sum.java::Sum.old",
    }


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        (
            "A formatter that:\n\n* Colours levels.\n* Pads them.\n\nMore.",
            "A formatter that: * Colours levels. * Pads them.",
        ),
        ("This module provides:\n- a parser\n- a printer", "This module provides: - a parser - a printer"),
        ("It is called as:\n\n    run(1)\n", None),
        ("Parses a date:\n\n    parse(1)\n", "Parses a date"),
        ("It formats. It does so by:\n\n* Padding.", "It formats."),
    ],
)
def test_a_sentence_is_not_cut_off_before_its_list(text, opening):
    span = opening_of(text, 200)
    assert (span and " ".join(text[slice(*span)].split())) == opening


def test_a_small_folder_without_ties_goes_by_its_name(repo):
    files = {f"kit/m{n}.py": function(f"work{n}", lines=200) for n in range(8)}
    loops = {f"kit/loops/{name}.py": function(f"make_{name}") for name in ("fast", "slow")}
    repo.commit("Start", files | loops | {"kit/loops/__init__.py": ""})
    assert Written(repo).parts()["loops"] == ["kit/loops/__init__.py", *loops]


def test_the_decisions_to_know_are_known_to_hold(repo):
    commit = repo.commit("Start", {"pay.py": function("charge")})
    corpus, reason = repo.corpus(), Citation("commit", commit, "Start", "Start")
    decisions = [
        Decision(status, "commit", f"Use {status} cents", None, status, reason=reason)
        for status in ("unknown", "accepted")
    ]
    pages = Written(repo, replace(corpus, knowledge=replace(corpus.knowledge, decisions=decisions)))
    assert "Use accepted cents" in pages.text("start-here")
    assert "Use unknown cents" not in pages.text("start-here")


def test_the_tests_that_name_a_symbol_are_not_given_as_all_that_it_reaches(repo):
    tests = "from pay import charge\n\n\n" + "".join(function(f"test_{n}", "charge") for n in range(3))
    repo.commit("Start", {"pay.py": function("charge"), "tests/test_pay.py": tests})
    assert "A change reaches at least 3 places in the tests" in Written(repo).text("module:pay.py")
