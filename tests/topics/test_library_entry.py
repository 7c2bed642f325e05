"""Where a library is entered, on its home page and in its first topic."""

import pytest

from tests.pages.support import Written, function
from tests.support.fetcher import FILES


def test_a_library_is_entered_by_its_main_call_and_not_by_a_module_that_can_be_run(repo):
    report = function("report") + 'if __name__ == "__main__":\n    report()\n'
    repo.commit("Start", FILES | {"fetcher/versions.py": report})
    entries = Written(repo).text("overview", "Entry points")
    assert entries.split("`")[1] == "get"
    assert "versions" not in entries


def test_a_library_that_exports_nothing_by_name_has_a_main_flow(repo):
    steps = ("weigh", "label", "load")
    code = function("dispatch", *steps) + "".join(function(step, lines=30) for step in steps)
    others = "".join(function(f"other_{n}", lines=5) for n in range(15))
    repo.commit("Start", {"work.py": code, "other.py": others})
    written = Written(repo)
    first = written.outline.topics[0]
    assert (first.name, first.core) == ("The main flow", "work.py::dispatch")
    entries = written.text("overview", "Entry points")
    assert "Much of the library's work starts here." in entries
    assert entries.count("`dispatch`") == 1


def _library(doc=""):
    steps = ("weigh", "label", "load")
    code = function("run", "resolve", "report", doc=doc) + function("resolve", *steps)
    code += "".join(function(step, lines=30) for step in (*steps, "report"))
    tests = "".join(function(f"test_resolve_{n}", "resolve") for n in range(2))
    return {
        "pyproject.toml": '[project]\nname = "depot"\n',
        "depot/__init__.py": 'from depot.core import run, resolve\n\n__all__ = ["run", "resolve"]\n',
        "depot/core.py": code,
        "depot/other.py": "".join(function(f"other_{n}", lines=5) for n in range(15)),
        "tests/test_core.py": f"from depot import resolve, run\n\n\n{tests}",
    }


def test_an_inner_step_with_a_few_tests_gives_way_to_the_call_that_leads_to_it(repo):
    repo.commit("Start", _library())
    written = Written(repo)
    assert written.outline.topics[0].core == "depot/core.py::run"
    assert written.text("overview", "Entry points").split("`")[1] == "run"


def test_a_deprecated_call_is_no_way_in_however_much_it_is_tested(repo):
    files = _library("Deprecated: use resolve.")
    files["tests/test_core.py"] += "".join(function(f"test_run_{n}", "run") for n in range(9))
    repo.commit("Start", files)
    written = Written(repo)
    assert written.outline.topics[0].core == "depot/core.py::resolve"
    assert "`run`" not in written.text("overview", "Entry points")


def test_a_deprecated_handler_is_no_entry_point(repo):
    code = 'from flask import Flask\n\napp = Flask(__name__)\n\n\n@app.get("/old")\n'
    code += function("old", "weigh", "label", "load", doc="Deprecated: use /new.")
    code += '@app.get("/new")\n' + function("new", "weigh", "label")
    repo.commit("Start", {"app.py": code + "".join(map(function, ("weigh", "label", "load")))})
    entries = Written(repo).text("overview", "Entry points")
    assert "`new`" in entries and "`old`" not in entries


def test_a_deprecated_wrapper_leaves_the_main_flow_to_what_it_calls(repo):
    steps = ("weigh", "label", "load")
    code = function("old_dispatch", "dispatch", doc="Deprecated: use dispatch.")
    code += function("dispatch", *steps) + "".join(function(step, lines=30) for step in steps)
    others = "".join(function(f"other_{n}", lines=5) for n in range(15))
    repo.commit("Start", {"work.py": code, "other.py": others})
    first = Written(repo).outline.topics[0]
    assert (first.name, first.core) == ("The main flow", "work.py::dispatch")


@pytest.mark.parametrize(("lines", "core"), [(32, "dispatch"), (50, "_wrapped")])
def test_what_only_deprecated_code_calls_must_be_clearly_wider_than_a_live_flow(repo, lines, core):
    old, new = ("sift", "stamp", "stack"), ("weigh", "label", "load")
    code = function("old_dispatch", "_wrapped", doc="Deprecated: use dispatch.") + function("_wrapped", *old)
    code += function("dispatch", *new) + "".join(function(step, lines=lines) for step in old)
    code += "".join(function(step, lines=30) for step in new)
    others = "".join(function(f"other_{n}", lines=5) for n in range(15))
    repo.commit("Start", {"work.py": code, "other.py": others})
    assert Written(repo).outline.topics[0].core == f"work.py::{core}"
