"""The contract of each command, through real processes."""

import csv
import json
import shutil
import subprocess

import httpx
import pytest

import wikigen
from tests.support.needs import free_port, wait_for_port
from tests.support.repos import cli, command, environment
from tests.support.sample import PAUSE_LINE, PAUSE_REASON, files_of, published, shop

CITATION = {"kind", "ref", "title", "quote", "lines", "commit", "author", "date", "url"}


def output(*arguments, **options):
    done = cli(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


def test_a_first_build_with_no_flags_and_what_follows_it(tmp_path):
    project = shop(tmp_path / "shop")
    before = files_of(project.path / ".git")
    report = output("build", "--json", cwd=project.path)
    assert (report["commit"], report["files"], report["commits"]) == (project.pause, 9, 3)
    assert report["warnings"] == [] and min(report["symbols"], report["decisions"], report["pages"]) > 0
    assert files_of(project.path / ".git") == before
    assert project.git("status", "--porcelain") == ""

    summary = output("build", cwd=project.path)
    assert "is up to date" in summary and "wikigen serve" in summary

    # The folder is complete: it answers, by meaning too, where there is no repository.
    shutil.copytree(project.path / ".wikigen", tmp_path / "copy")
    shutil.rmtree(project.path)
    answer = output("ask", "Why is there a delay before trying again?", "--wiki", tmp_path / "copy", "--json")
    assert (answer["status"], answer["citations"][0]["ref"]) == ("answered", project.pause)


def test_why_as_json_and_for_people(built_shop):
    answer = output("why", PAUSE_LINE, "--wiki", built_shop.wiki, "--json")
    assert answer == built_shop.opened.why(PAUSE_LINE)
    best = answer["citations"][0]
    assert best.keys() >= CITATION
    assert (best["kind"], best["ref"], best["author"]) == ("commit", built_shop.pause, "Author Two")
    assert PAUSE_REASON in best["quote"]
    assert PAUSE_REASON in " ".join(output("why", PAUSE_LINE, "--wiki", built_shop.wiki).split())


def test_decisions(built_shop):
    found = {
        decision["id"]: decision for decision in output("decisions", "--wiki", built_shop.wiki, "--json")
    }
    floats, cents = found["docs/adr/0001-floats.md"], found["docs/adr/0002-cents.md"]
    assert (floats["origin"], floats["status"], floats["superseded_by"]) == ("adr", "superseded", cents["id"])
    assert "shop/checkout.py::charge" in cents["affects"]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["decisions"], "Count money in cents"),
        (["impact", "charge"], "tests/test_checkout.py::test_checkout"),
        (["path", "checkout", "with_retries"], "calls shop/gateway.py::Gateway.send"),
        (["unused"], "shop/gateway.py::_forgotten_helper"),
        (["check"], "none broken"),
    ],
)
def test_output_for_people(built_shop, words, shown):
    assert shown in output(*words, "--wiki", built_shop.wiki)


def test_export_has_both_ends_of_every_edge(built_shop):
    graph = json.loads(output("export", "--format", "json", "--wiki", built_shop.wiki))
    ids = {node["id"] for node in graph["nodes"]}
    edges = {(edge["source"], edge["type"], edge["target"]) for edge in graph["edges"]}
    assert ("shop/checkout.py::checkout", "CALLS", "shop/checkout.py::charge") in edges
    assert (built_shop.pause, "CHANGED", "shop/retry.py") in edges
    assert all({source, target} <= ids for source, _, target in edges)


def test_no_cell_of_a_csv_is_a_formula(repo, tmp_path):
    repo.commit('=HYPERLINK("http://example.com")', {"+cmd.py": "A = 1\n"})
    repo.build()
    output("export", "--format", "csv", "--output", tmp_path / "tables", "--wiki", repo.wiki)
    tables = [(tmp_path / "tables" / name).read_text().splitlines() for name in ("nodes.csv", "edges.csv")]
    cells = {cell for table in tables for row in csv.reader(table) for cell in row}
    assert {"'+cmd.py", '\'=HYPERLINK("http://example.com")'} <= cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_check_fails_on_a_missing_page(built_shop, tmp_path):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki")
    page = built_shop.opened.why(PAUSE_LINE)["citations"][0]["page"].partition("#")[0]
    (wiki / "site" / (page + "index.html" if page.endswith("/") else page)).unlink()
    done = cli("check", "--wiki", wiki, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["broken"]


def test_a_url_and_a_revision(built_shop, tmp_path):
    first = built_shop.git("rev-list", "--max-parents=0", "HEAD")
    report = wikigen.build(built_shop.path.as_uri(), tmp_path / "wiki", rev=first, embedder="none")
    assert (report["commit"], report["commits"]) == (first, 1)
    assert wikigen.build(built_shop.path.as_uri(), tmp_path / "wiki", embedder="none")["commits"] == 3


def test_strict_publishes_nothing_on_a_warning(repo):
    repo.commit("Start", {"good.py": "def good():\n    pass\n"})
    repo.build()
    before = published(repo.wiki)
    repo.commit("Break", {"broken.py": "def broken(:\n"})
    build = ("build", repo.path, "--wiki", repo.wiki, "--embedder", "none")
    done = cli(*build, "--strict")
    assert done.returncode == 1 and "broken.py" in done.stderr
    assert published(repo.wiki) == before
    assert "broken.py" in output(*build, "--json")["warnings"][0]
    assert cli(*build, "--strict").returncode == 1


def test_build_can_go_on_to_serve(built_shop, tmp_path):
    port = free_port()
    flags = ("--wiki", tmp_path / "wiki", "--embedder", "none", "--serve", "--port", port)
    with subprocess.Popen(command("build", built_shop.path, *flags), env=environment()) as process:
        try:
            wait_for_port(port, process)
            assert httpx.get(f"http://127.0.0.1:{port}/api/health").json()["commit"] == built_shop.pause
        finally:
            process.terminate()


def test_mined_text_cannot_steer_the_terminal(repo):
    repo.commit(
        "Set a limit\n\nIt is low because \x1b[2J\x1b]0;x\x07 the disk is slow.", {"a.py": "LIMIT = 1\n"}
    )
    repo.build()
    shown = output("why", "a.py:1", "--wiki", repo.wiki)
    assert "disk is slow" in " ".join(shown.split()) and "\x1b" not in shown and "\x07" not in shown


def test_python_offers_these_names_and_a_method_for_each_command():
    assert wikigen.__all__ == ["UsageError", "Wiki", "WikigenError", "build"]
    methods = {name for name in vars(wikigen.Wiki) if not name.startswith("_")}
    assert methods == set(
        "ask why review search changes decisions impact path unused cypher export check".split()
    )
