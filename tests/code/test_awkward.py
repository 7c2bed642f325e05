import ast
import os
import sysconfig
import time
from pathlib import Path

import pytest

from benchmarks.call_graph import score
from tests.code.support import check, read, read_with_warnings
from wikigen import workers
from wikigen.code import parse
from wikigen.code.extract.file_facts import read_facts
from wikigen.code.languages import dialect_of
from wikigen.model import LIMIT_MET

DEEP = 2000
# For each language: a function with a name and an expression in it, and what comes before the first.
FUNCTIONS = {
    "py": ("def {}():\n    return {}\n", ""),
    "js": ("function {}() {{ return {} }}\n", ""),
    "ts": ("function {}() {{ return {} }}\n", ""),
    "go": ("func {}() int {{ return {} }}\n", "package a\n"),
    "rs": ("fn {}() -> u8 {{ {} }}\n", ""),
    "java": ("int {}() {{ return {}; }}\n", "package one;\n"),
    "kt": ("fun {}(): Int {{\n return {}\n}}\n", "package two\n"),
    "scala": ("def {}(): Int = {}\n", "package three\n"),
    "cs": ("int {}() {{ return {}; }}\n", ""),
    "c": ("int {}() {{ return {}; }}\n", ""),
    "cc": ("int {}() {{ return {}; }}\n", ""),
    "rb": ("def {}\n  {}\nend\n", ""),
    "php": ("function {}() {{ return {}; }}\n", "<?php\n"),
}


def around(ending, middle):
    function, opening = FUNCTIONS[ending]
    return opening + function.format("first", "1") + middle + function.format("last", "first()")


def calls(code):
    return {(edge.source, edge.target) for edge in code.edges if edge.type == "CALLS"}


def test_deep_nesting_costs_no_other_symbol_in_any_language():
    files = {
        f"{ending}/a.{ending}": around(ending, function.format("deep", "f(" * DEEP + "1" + ")" * DEEP))
        for ending, (function, _) in FUNCTIONS.items()
    }
    files["blocks.js"] = around("js", "function f() {" * DEEP + "}" * DEEP + "\n")
    files["chain.py"] = around("py", "x = a" + ".b()" * DEEP + "\n")
    files["sum.py"] = around("py", "x = a" + " + a" * 80_000 + "\n")
    code, warnings = read_with_warnings(files)
    assert all(f"{path}::first" in code.symbols for path in files)
    assert {source for source, _ in calls(code)} >= {f"{path}::last" for path in files}
    told = sorted(warning.partition(" nests more than ")[0] for warning in warnings)
    assert told == [f"A limit was met. {path}" for path in sorted(files)]


def test_a_long_line_costs_no_other_symbol():
    table = "[" + "name, " * 100_000 + "]"
    code, warnings = read_with_warnings({
        "table.js": around("js", f"const table = {table}; function beside() {{}}\n"),
        "text.py": around("py", f"text = '{'é' * 500_000}'\n"),
    })  # fmt: skip
    assert calls(code) == {(f"{path}::last", f"{path}::first") for path in ("table.js", "text.py")}
    assert "table.js::beside" in code.symbols
    assert [warning.partition(" has a table")[0] for warning in warnings] == [LIMIT_MET + "table.js"]


def test_long_and_circular_chains_of_values_end():
    steps = range(600)
    code = read({
        "aliases.py": "def a0(): ...\n" + "".join(f"a{n + 1} = a{n}\n" for n in steps) + "a40(); a600()\n",
        "doubling.py": "a = (1, 2)\n" + "a = (a, a)\n" * 600 + "a[0]()\n",
        "heirs.py": "".join(f"class C{n}(C{n - 1}): ...\n" for n in steps) + "C599().missing()\n",
        "returns.py": "".join(f"def f{n}(): return f{n + 1}()\n" for n in steps),
        "one.py": "from two import B, lost\nclass A(B): ...\nA().missing(); lost()\n",
        "two.py": "from one import A, lost\nclass B(A): ...\n",
        "types.ts": "type A = B | A[]\ntype B = A\nexport * from './types'\nfunction f(a: A) { a.b() }\n",
        "src/lib.rs": "mod lib;\nuse self::*;\nuse a::b as a;\nimpl Deref for S { type Target = S; }\n"
        "struct S;\nfn f(s: S) { s.g(); a() }\n",
    })  # fmt: skip
    assert {("aliases.py", "aliases.py::a0"), ("one.py", "one.py::A")} <= calls(code)


def test_a_syntax_error_names_its_line_and_keeps_the_rest():
    code, warnings = read_with_warnings(
        {"a.py": around("py", "x = (1 +* )\n"), "empty.py": "", "notes.txt": "a"}
    )
    check(code, "CALLS", "last -> first")
    assert warnings == ["a.py does not parse at line 3; the symbols that did parse are kept."]
    assert set(code.by_path) == {"a.py", "empty.py"}


def test_many_broken_fixtures_share_one_warning():
    files = {f"tests/data/{number:02}.py": "def (:\n" for number in range(30)}
    _, warnings = read_with_warnings(files | {"a.py": "def (:\n"})
    assert [warning.partition(" parse")[0] for warning in warnings] == [
        "a.py does not",
        "30 files among the tests do not",
    ]


def test_rust_macros_that_take_no_expressions_are_no_syntax_errors():
    code = read({
        "logged.rs": 'fn a() { debug!(?x); info!(%y, "z"); assert!(b()) }\nfn b() {}\n',
        "own.rs": "fn c() { assert!(x => y); d() }\nfn d() {}\n",
    })  # fmt: skip
    check(code, "CALLS", "a -> b \n c -> d")


@pytest.mark.parametrize("ending", FUNCTIONS)
def test_a_file_cut_off_anywhere_can_be_read(ending):
    text = around(
        ending, "/* é */ class A<T> : B(a, { x -> x.y }) { use a::{b, *}; import a.*; A::~A() {} }\n"
    )
    for end in range(0, len(text), 3):
        facts = read_facts(dialect_of(f"a.{ending}", text), text[:end])
        assert all(1 <= each.start <= each.end <= text.count("\n") + 1 for each in facts.definitions)


def misbehave(job):
    if "crash" in job[1]:
        os.abort()
    if "hang" in job[1]:
        time.sleep(600)
    return parse._encoded_facts(job)


def test_a_parser_that_crashes_or_hangs_costs_one_file_and_is_tried_again(monkeypatch, tmp_path):
    files = {"a.py": "def crash(): ...\n", "b.py": "def hang(): ...\n", "c.py": "import a\ndef fine(): ...\n"}
    with monkeypatch.context() as patch:
        patch.setattr(parse, "_encoded_facts", misbehave)
        patch.setattr(parse, "SECONDS_A_FILE", 6)
        code, warnings = read_with_warnings(files, tmp_path)
    assert list(code.symbols) == ["a.py", "b.py", "c.py", "c.py::fine"]
    assert [warning.partition(" could not be parsed")[0] for warning in warnings] == ["a.py", "b.py"]
    code, warnings = read_with_warnings(files, tmp_path)
    assert "a.py::crash" in code.symbols and warnings == []


def test_only_changed_files_are_parsed_and_the_graph_is_the_cold_one(monkeypatch, tmp_path):
    files = {"a.py": "def one(): ...\n", "b.py": "from a import *\ndef two(): one()\n", "c.go": "package c\n"}
    read_with_warnings(files, tmp_path)
    files |= {"a.py": "def other(): ...\n", "moved.go": files.pop("c.go")}
    cold, parsed, real = read(files), [], workers.map_in_workers
    monkeypatch.setattr(
        workers, "map_in_workers", lambda f, jobs, limit: parsed.extend(jobs) or real(f, jobs, limit)
    )
    assert read_with_warnings(files, tmp_path) == (cold, [])
    assert [text for _, text in parsed] == ["def other(): ...\n"]


def test_python_s_own_library_has_the_symbols_that_python_finds():
    library = Path(sysconfig.get_path("stdlib"))
    paths = [
        path
        for name in ("json", "logging", "concurrent", "tomllib")
        for path in (library / name).rglob("*.py")
    ]
    files = {path.relative_to(library).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    code = read(files)
    for path, text in files.items():
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        expected = sorted(node.name for node in ast.walk(ast.parse(text)) if isinstance(node, kinds))
        assert sorted(each.name for each in code.by_path[path][1:]) == expected
    assert ("json/__init__.py::loads", "json/decoder.py::JSONDecoder.decode") in calls(code)


def test_the_scorer_folds_closures_and_skips_callers_that_were_not_reached():
    code = read({"a.py": """
        def a():
            def closure(): b()
            c()
        def b(): ...
        def c(): b()
    """})  # fmt: skip
    functions = [("a", 1, True), ("b", 4, True), ("c", 5, False), ("gone", 9, True)]
    key = {
        "functions": [{"path": "a.py", "name": n, "line": line, "reached": r} for n, line, r in functions],
        "calls": [[0, 1], [1, 0], [3, 1]],
    }
    assert str(score(code, key)) == "precision 0.500 (1/2), recall 0.333 (1/3)"
