"""Where a library is entered, on its home page and in its first topic."""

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
