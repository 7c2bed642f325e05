"""Comments in languages that only the highlighter knows."""

import pytest

from tests.support.repos import Repo
from wikigen.model.files import SourceFile
from wikigen.sources.lexed_comments import lexed_comments
from wikigen.storage.cache import Cache

WHY = "We keep it because old clients would otherwise crash."
EXAMPLES = {
    "a.sql": f"SELECT '-- no';\n-- {WHY}\n-- Really.\nCREATE TABLE a (\n  b int\n);\n",
    "a.css": f"/* Fields. */\n/* {WHY}\n   Really. */\n.a {{\n  color: red;\n}}\n",
    "a.proto": f"int32 a = 1; // One.\n// {WHY}\n// Really.\nmessage A {{\n  int32 b = 1;\n}}\n",
    "a.lua": f"--[[\n{WHY}\nReally. ]]\nif a then\n  b()\nend\n",
    "a.html": f"<!--\n{WHY}\nReally. -->\n<p>\n  a\n</p>\n",
    "a.hs": f"a = 1\n{{- {WHY}\n   Really. -}}\nb =\n  2\n",
    "a.erl": f"a() -> 1.\n% {WHY}\n% Really.\nb() ->\n  2.\n",
    "a.m": f"#import <A.h>\n// {WHY}\n// Really.\nint a() {{\n  return 1;\n}}\n",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("lexed") / "shop")
    others = {
        "a.qmd": f"---\ntitle: Method\n---\n\n## Outliers\n\n{WHY}\n",
        "A.vue": f"<template>\n  <!-- {WHY} -->\n  <p/>\n</template>\n",
    }
    repo.commit("Add files", EXAMPLES | others)
    return repo.corpus()


def reasons_in(corpus, path):
    return [item for item in corpus.knowledge.evidence.values() if item.ref == path and WHY in item.reason]


@pytest.mark.parametrize("path", EXAMPLES)
def test_a_comment_explains_the_statement_under_it(corpus, path):
    [item] = reasons_in(corpus, path)
    assert item.reason.startswith(WHY) and item.text in EXAMPLES[path]
    assert item.lines == (2, 3) and item.spans[0].end == 5


def test_markup_comments_and_quarto_give_reasons(corpus):
    assert [item.kind for item in reasons_in(corpus, "A.vue")] == ["comment"]
    assert [item.title for item in reasons_in(corpus, "a.qmd")] == ["Method: Outliers"]


def test_a_comment_after_code_explains_its_own_line(tmp_path):
    files = [SourceFile("a.sql", "", "a int, -- One.\nb int -- Two.\n-- End.", "product")]
    with Cache(tmp_path) as cache:
        comments, _ = lexed_comments(files, cache)
    assert [(each.text, each.covers) for each in comments["a.sql"]] == [
        ("-- One.", (1, 1)),
        ("-- Two.", (2, 2)),
        ("-- End.", (3, 3)),
    ]
