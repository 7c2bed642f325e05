"""Search finds what people remember, and says how well it matches."""

import json

import pytest

from tests.support.remembered import FIRST_HITS, NOT_FOUND, built_project
from tests.support.repos import cli
from wikigen.answer.lookup import lookup
from wikigen.api import WikiReader


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return built_project(tmp_path_factory.mktemp("lookup"))


def place(hit):
    return f"{hit['ref']}:{hit['lines'][0]}" if hit["lines"] else hit["ref"]


@pytest.mark.parametrize(("query", "match", "where"), FIRST_HITS)
def test_the_first_hit(project, query, match, where):
    first = project.opened.search(query)[0]
    assert (first["match"], place(first)) == (match, project.commits.get(where, where))


@pytest.mark.parametrize("query", NOT_FOUND)
def test_what_is_not_there_or_is_kept_out(project, query):
    assert project.opened.search(query) == []


def test_a_commit_by_its_id(project):
    commit = project.commits["bump"]
    for query in (commit, commit[:7].upper()):
        assert [(hit["ref"], hit["quote"]) for hit in project.opened.search(query)] == [
            (commit, "Bump a library")
        ]


def test_a_ticket_in_any_spelling_and_not_as_a_mere_number(project):
    found = [place(hit) for hit in project.opened.search("#6667")]
    assert found == [project.commits["certificates"], "CHANGES.md:6"]


def test_a_name_inside_a_longer_one_comes_last(project):
    assert [hit["lines"][0] for hit in project.opened.search("MOST_REDIRECTS")] == [1, 6, 2]
    assert [place(hit) for hit in project.opened.search("haysta")] == ["app/long.txt:1001"]


def test_a_message_is_not_one_that_only_starts_alike(project):
    hits = project.opened.search("Invalid URL 'x': the port is out of range")
    assert {hit["match"] for hit in hits} <= {"partial"}
    assert {hit["match"] for hit in project.opened.search("CVE-2023-99999")} <= {"partial"}


def test_a_limit_and_a_folder(project):
    build = WikiReader(project.wiki).store()
    assert len(lookup(build, "redirects", 2)) == 2
    [hit] = lookup(build, "Exceeded 30 redirects.", folder="./tests/")
    assert (hit.citation.ref, hit.is_partial) == ("tests/test_client.py", False)


def test_the_command(project):
    def search(*words):
        return cli("search", *words, "--wiki", project.wiki)

    assert json.loads(search("#6667", "--json").stdout) == project.opened.search("#6667")
    assert search("Exceeded 9 redirects.").stdout.startswith(
        'app/client.py:7 · fetch · gives this message\n    raise OverflowError(f"Exceeded {count}'
    )
    assert "partial match" in search("Please check the proxy. It is on fire.").stdout
    assert search("zzzqqq").stdout == "Nothing found.\n"
    for wrong, cause in ((" ", "empty"), ("x" * 3000, "shorten")):
        done = search(wrong)
        assert done.returncode == 2
        assert cause in done.stderr
