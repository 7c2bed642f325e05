"""A module's page lists the decisions that are about it."""

from dataclasses import replace

from tests.pages.support import Written, function
from wikigen.model.evidence import Decision

NAMES = ("api", "macos", "unix")
FILES = {f"kit/{name}.py": function(name, lines=40) for name in NAMES}


def pages_with(repo, edits, title="Do it another way", origin="commit"):
    """The pages that list a decision which affects every module, and whose commit made these edits."""
    repo.commit("Start", FILES)
    commit = repo.commit(title, {f"kit/{name}.py": text for name, text in edits.items()})
    corpus = repo.corpus()
    decision = Decision("one", origin, title, None, "accepted", affects=tuple(FILES), evidence=(commit,))
    pages = Written(repo, replace(corpus, knowledge=replace(corpus.knowledge, decisions=[decision])))
    ids = {name: f"module:kit/{name}.py" for name in NAMES} | {"package": "package:kit"}
    return {name for name, page in ids.items() if "decisions/one.md" in pages.markdown(page)}


def grown(**lines):
    return {name: FILES[f"kit/{name}.py"] + function(f"new_{name}", lines=n) for name, n in lines.items()}


def test_not_where_it_only_names_the_code_or_grazed_it(repo):
    assert pages_with(repo, grown(macos=60, api=1)) == {"macos", "package"}


def test_a_sweep_is_about_the_package_and_none_of_its_modules(repo):
    edits = {name: FILES[f"kit/{name}.py"] + f"a_{name} = 1\nb_{name} = 2\n" for name in NAMES}
    assert pages_with(repo, edits) == {"package"}


def test_what_it_removed_counts(repo):
    edits = grown(api=20) | {"unix": function("unix", lines=2)}
    assert pages_with(repo, edits) == {"api", "unix", "package"}


def test_a_title_that_names_the_module_needs_few_lines(repo):
    assert pages_with(repo, grown(macos=60, unix=1), "Share the unix folders") == {"macos", "unix", "package"}


def test_a_record_is_about_whatever_it_names(repo):
    assert pages_with(repo, grown(macos=60), origin="adr") == {*NAMES, "package"}
