"""Linking in a worker process, and not at all where a commit leaves the linker's input as it was."""

import os
import sqlite3

import pytest

from tests.code.support import read, snapshot_of
from wikigen.code import build_graph
from wikigen.code.application import sql
from wikigen.code.link import evaluator
from wikigen.errors import WikigenError
from wikigen.storage.cache import Cache
from wikigen.tracking import reporting_to

FILES = {
    "Cargo.toml": '[package]\nname = "engine"\n',
    "README.md": "# Shop\n",
    "examples/run.rs": "fn main() { engine::start(); }\n",
    "schema.sql": "CREATE TABLE orders (id int PRIMARY KEY);\n",
    "shop/orders.py": """
        import os
        PORT = os.getenv("SHOP_PORT")
        class Store:
            def find(self, database):  # Newest first.
                return database.execute("SELECT id FROM orders")
        class Cached(Store):
            def find(self, database): ...
        def serve(store: Store):
            return store.find(PORT)
        """,
    "src/lib.rs": "pub fn start() {}\n",
}


def built(files, folder):
    """As a whole build does, it sweeps what it did not use."""
    with Cache(folder) as cache:
        code, warnings = build_graph.read_code(snapshot_of(files), cache)
        cache.sweep()
        cache.drop_unused_tables(keep="")
    return code, warnings + cache.warnings


@pytest.fixture
def in_worker(monkeypatch):
    monkeypatch.setattr(build_graph, "LEAST_FOR_WORKER", 0)


def test_a_worker_gives_the_same_graph_and_warnings_and_shows_its_progress(tmp_path, monkeypatch):
    files = FILES | {"shop/broken.py": "def half(:\n"}
    here = built(files, tmp_path / "here")
    assert here[0].overrides and here[0].constant_edges and here[0].application.edges and here[1]
    monkeypatch.setattr(build_graph, "LEAST_FOR_WORKER", 0)
    monkeypatch.delattr(build_graph, "link_here")
    lines = []
    with reporting_to(lines.append):
        assert built(files, tmp_path / "there") == here
    assert "files linked 0 of 2" in lines and lines[-1] == ""


def test_prose_links_nothing_and_parsed_sql_outlasts_it(tmp_path, monkeypatch, in_worker):
    first = built(FILES, tmp_path)
    with monkeypatch.context() as patch:
        patch.delattr(build_graph, "_link")
        assert built(FILES | {"README.md": "# The shop\n", "docs/new.rst": "New\n"}, tmp_path) == first
    monkeypatch.setattr(build_graph, "LEAST_FOR_WORKER", 1 << 40)
    monkeypatch.delattr(sql, "steps_of")
    monkeypatch.delattr(sql, "accesses_of")
    code, warnings = built(FILES | {"shop/more.py": "MORE = 2\n"}, tmp_path)
    assert (code.application, warnings) == (first[0].application, [])


@pytest.mark.parametrize(
    "change",
    [
        {"Cargo.toml": '[package]\nname = "motor"\n'},
        {"README.md": "- `SHOP_PORT`: where the shop listens\n"},
        {"schema.sql": "CREATE TABLE sales (id int);\n"},
        {".env.example": "SHOP_HOST=\n"},
        {"docs/conf.py": "def setup(): ...\n"},
    ],
    ids="".join,
)
def test_whatever_else_the_linker_reads_is_linked_again(tmp_path, change):
    before, _ = built(FILES, tmp_path)
    assert built(FILES | change, tmp_path)[0] == read(FILES | change) != before


def test_a_worker_tells_of_a_cache_that_it_repaired(tmp_path, in_worker):
    (tmp_path / "schema.sqlite").write_bytes(b"no database" * 100)
    code, [warning] = built(FILES, tmp_path)
    assert "schema.sqlite was damaged" in warning and code.application.tables
    assert built(FILES, tmp_path) == (code, [])


def end(*_):
    os._exit(1)


def test_a_worker_that_is_ended_gives_a_clear_error(tmp_path, monkeypatch, in_worker):
    monkeypatch.setattr(build_graph, "link_in_worker", end)
    with pytest.raises(WikigenError, match="links the code was ended"):
        built(FILES, tmp_path)


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("reader", ["steps_of", "accesses_of"])
def test_sql_that_breaks_the_parser_costs_only_a_warning(tmp_path, monkeypatch, reader):
    monkeypatch.setattr(sql, reader, failing(IndexError()))
    code, [warning] = built(FILES, tmp_path)
    assert code.edges and "raw sql stopped early" in warning
    assert built(FILES, tmp_path) == (code, [warning])


@pytest.mark.parametrize(
    ("owner", "name", "error"),
    [
        (vars(sql), "steps_of", sqlite3.OperationalError("database or disk is full")),
        (vars(sql), "steps_of", MemoryError()),
        (evaluator._OPERATIONS, "name", MemoryError()),
    ],
)
def test_a_graph_that_the_machine_cut_short_is_not_cached(tmp_path, monkeypatch, owner, name, error):
    with monkeypatch.context() as patch, pytest.raises(type(error)):
        patch.setitem(owner, name, failing(error))
        built(FILES, tmp_path)
    assert built(FILES, tmp_path) == (read(FILES), [])
