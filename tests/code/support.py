"""Read files that are written inline, and compare edges that are written the same way."""

import tempfile
import textwrap
from pathlib import Path

from wikigen.code.build_graph import read_code
from wikigen.git.roles import role_of
from wikigen.model.files import Snapshot, SourceFile
from wikigen.storage.cache import Cache


def snapshot_of(files):
    texts = {path: textwrap.dedent(text).lstrip("\n") for path, text in sorted(files.items())}
    return Snapshot(
        "", "sample", {path: SourceFile(path, "", text, role_of(path)) for path, text in texts.items()}
    )


def read_with_warnings(files, folder=None):
    with tempfile.TemporaryDirectory() as scratch, Cache(folder or Path(scratch)) as cache:
        code, warnings = read_code(snapshot_of(files), cache)
    assert all(edge.source in code.symbols and edge.target in code.symbols for edge in code.edges)
    assert all(code.symbols[each.parent].path == each.path for each in code.symbols.values() if each.parent)
    known = code.with_constants
    assert all(edge.source in known and edge.target in known for edge in code.constant_edges)
    return code, warnings


def read(files):
    code, warnings = read_with_warnings(files)
    assert warnings == [], warnings
    return code


def short(code, symbol):
    """Without its folders, and without its file too unless another symbol has that name."""
    name = symbol.rpartition("::")[2]
    is_unique = sum(each.endswith(f"::{name}") for each in code.symbols) == 1
    return name if is_unique else symbol.rpartition("/")[2]


def check(code, kind, expected):
    """All edges of the kind. Each line of `expected` is `source -> target target ...`."""
    rows = [line.split() for line in expected.strip().splitlines()]
    found = {
        f"{short(code, each.source)} -> {short(code, each.target)}"
        for each in code.edges
        if each.type == kind
    }
    wanted = {f"{source} -> {target}" for source, _, *targets in rows for target in targets}
    assert found == wanted, f"not wanted: {sorted(found - wanted)}; missing: {sorted(wanted - found)}"


def marked(code, flag):
    """The classes and functions that have the flag."""
    return {
        short(code, each.id)
        for each in code.symbols.values()
        if each.label != "Module" and getattr(each, flag)
    }


def uses(code, source):
    return {short(code, e.target) for e in code.edges if e.type == "USES" and short(code, e.source) == source}


def described(code, symbol):
    return code.symbols[symbol].signature, code.symbols[symbol].doc


def _name(node):
    return node.rpartition("::")[2]


def check_constants(files, constants, uses):
    """`uses` has a line `source -> target target ...` for each user. Returns the code."""
    code = read(files)
    assert sorted(map(_name, code.constants)) == sorted(constants.split())
    found = {(_name(e.source), _name(e.target)) for e in code.constant_edges if e.type == "USES"}
    rows = [line.split() for line in uses.strip().splitlines()]
    assert found == {(source, target) for source, _, *targets in rows for target in targets}
    return code


def links(code, files, path):
    """The linked words of a file, each with where it leads."""
    lines = snapshot_of(files).files[path].text.split("\n")
    return [
        (lines[link.line - 1][link.column : link.column + link.length], link.target)
        for link in code.references[path]
    ]


def constant_docs(code):
    return {_name(key): constant.doc for key, constant in code.constants.items() if constant.doc}
