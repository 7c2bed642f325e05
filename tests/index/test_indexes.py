"""The indexes through the indexer and the reader alone, with the real model and real Chroma."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.chroma import chroma_server
from tests.support.needs import free_port
from tests.support.repos import ROOT, environment
from wikigen.config import user_settings
from wikigen.errors import WikigenError
from wikigen.index import documents, embedders
from wikigen.index.embedding_text import evidence_cards
from wikigen.index.indexer import Indexer
from wikigen.index.manifest import read_manifest
from wikigen.index.reader import IndexReader
from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence, Knowledge
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import History
from wikigen.model.pages import Page
from wikigen.storage.checksums import checksum
from wikigen.storage.wiki_folder import Generation
from wikigen.text.tokens import terms

MONEY, RETRY, FONTS = "a" * 40, "docs/notes.md#retry", "docs/notes.md#fonts"
NOTES = {
    MONEY: "Keep invoice amounts in cents, because floats lose pennies",
    RETRY: "Wait longer after each failed upload, because the server throttles bursts",
}
PARAPHRASE = "Why is money an integer?"
SOURCE = 'def parseLedgerURL(text):\n    """Read a marmalade address."""\n    return text\n'


def is_intact(folder):
    try:
        return all(
            checksum(folder / name) == value for name, value in read_manifest(folder).checksums.items()
        )
    except WikigenError:
        return False


class Wiki:
    def __init__(self, folder):
        self.folder, self.current, self.builds = folder, None, 0

    @contextmanager
    def building(self, notes=NOTES, summary="Bills the customers.", **settings):
        """Publishes unless the block raises."""
        self.builds += 1
        generation = Generation(f"g{self.builds}", self.folder / f"g{self.builds}")
        generation.folder.mkdir(parents=True)
        snapshot = Snapshot("0" * 40, "shop", {"a.py": SourceFile("a.py", "1", SOURCE, "product")})
        name, doc = "parseLedgerURL", "Read a marmalade address."
        code = CodeGraph({f"a.py::{name}": Symbol(f"a.py::{name}", "Function", name, "a.py", 1, 3, doc=doc)})
        evidence = {key: Evidence(key, "commit", key, text, text, text, 0.8) for key, text in notes.items()}
        with Indexer(
            generation,
            self.current,
            user_settings(settings),
            self.folder / "cache",
            str(settings.get("exclude")),
        ) as indexer:
            indexer.add_code(snapshot, code)
            indexer.add_corpus(Corpus(snapshot, code, History(), Knowledge(evidence), {}))
            indexer.add_pages([Page("module:a.py", "module", "a.py", "a/", summary)])
            self.warnings, self.complete = indexer.finish(), indexer.complete
            yield
            self.current = generation

    def build(self, *arguments, **settings):
        with self.building(*arguments, **settings):
            pass
        return IndexReader(self.current)

    def holds(self, text):
        return any(text in file.read_bytes() for file in self.current.folder.rglob("*") if file.is_file())


def nearest(search, question=PARAPHRASE):
    found = search.nearest(question).of("evidence")
    return sorted(found, key=found.get, reverse=True)


def found(search, field, question):
    return search.keywords.best(field, terms(question), 10)


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    wiki = Wiki(tmp_path_factory.mktemp("first"))
    wiki.build()
    assert wiki.warnings == []
    return wiki


@pytest.fixture
def built(first_build, tmp_path):
    """A copy of that wiki, at another path."""
    wiki = Wiki(shutil.copytree(first_build.folder, tmp_path / "copy"))
    wiki.builds, wiki.current = 1, Generation("g1", wiki.folder / "g1")
    return wiki


@pytest.fixture
def wiki(tmp_path):
    return Wiki(tmp_path / "wiki")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with chroma_server(tmp_path_factory.mktemp("chroma")) as running:
        yield running


def test_a_copy_finds_by_meaning_what_shares_no_word_and_is_not_changed_by_reading(built):
    search = IndexReader(built.current)
    assert found(search, "said", PARAPHRASE) == []
    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(lambda _: nearest(search), range(40))) == [[MONEY, RETRY]] * 40
    assert set(search.nearest("billing").found) == {"evidence", "code", "page"}
    money, retry = search.relevance(PARAPHRASE, list(NOTES.values()))
    assert 1 > money > retry >= 0
    search.close()
    assert is_intact(built.current.folder)


def test_keywords_find_inflections_parts_of_names_and_chinese(wiki):
    search = wiki.build(NOTES | {FONTS: "因为缓存会过期，所以每小时刷新"}, embedder="none")
    assert found(search, "said", "throttling uploads") == [RETRY]
    assert found(search, "said", "缓存为什么刷新") == [FONTS]
    assert (
        found(search, "code", "ledger")
        == found(search, "code", "parse_ledger_url")
        == ["a.py::parseLedgerURL"]
    )
    assert found(search, "said", 'title:"cents* NEAR(x, -y) OR ^') == [MONEY]
    assert search.nearest(PARAPHRASE) is None
    assert search.relevance("invoice cents", list(NOTES.values())) == [1.0, 0.0]


def test_a_rebuild_gives_what_a_cold_build_gives(built, wiki):
    notes = {MONEY: NOTES[MONEY], FONTS: "Bundle the typefaces, because kiosks are offline"}
    rebuilt, cold = built.build(notes), wiki.build(notes)
    assert built.warnings == []
    assert rebuilt.nearest("Why ship fonts?") == cold.nearest("Why ship fonts?")
    assert nearest(rebuilt, "Why ship fonts?") == [FONTS, MONEY]
    assert found(rebuilt, "said", "kiosk upload") == [FONTS]
    assert rebuilt.keywords.sizes == cold.keywords.sizes


@pytest.mark.parametrize(
    ("dropped", "word", "settings"), [(RETRY, b"throttl", {"exclude": ["docs/"]}), (MONEY, b"invoic", {})]
)
def test_what_was_excluded_or_rewritten_leaves_no_trace(built, dropped, word, settings):
    traces = (word, dropped.encode(), b"Bills the customers")
    assert all(map(built.holds, traces))
    built.build({key: text for key, text in NOTES.items() if key != dropped}, "Other words.", **settings)
    assert not any(map(built.holds, traces))


def test_damage_is_named_to_readers_and_mended_by_the_next_build(built):
    for file in built.current.folder.rglob("*.bin"):
        file.write_bytes(b"broken")
    assert not is_intact(built.current.folder)
    with pytest.raises(WikigenError, match="run `wikigen build`"):
        IndexReader(built.current).nearest(PARAPHRASE)
    assert nearest(built.build()) == [MONEY, RETRY]
    assert built.warnings == [
        "Damage was repaired. The last build's Chroma folder was damaged and has been rebuilt."
    ]


@pytest.mark.parametrize("name", ["keywords.sqlite", "search.json"])
def test_a_damaged_keyword_index_is_rebuilt(built, name):
    (built.current.folder / name).write_bytes(b"broken")
    assert found(built.build(embedder="none"), "said", "cents") == [MONEY]
    assert [warning.startswith("Damage was repaired. ") for warning in built.warnings] == [True]


def test_a_model_from_a_folder_travels_with_the_wiki_and_never_mixes_with_another(built, tmp_path):
    before = IndexReader(built.current).nearest(PARAPHRASE).of("evidence")
    folder = shutil.copytree(embedders.default_model(), tmp_path / "model")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    search = built.build(embedder=str(folder))
    shutil.rmtree(folder)
    after = search.nearest(PARAPHRASE).of("evidence")
    assert after != before
    cards = [evidence_cards(Evidence(key, "commit", key, text, text))[0] for key, text in NOTES.items()]
    assert [after[key] for key in NOTES] == pytest.approx(search.relevance(PARAPHRASE, cards), abs=0.01)


@pytest.mark.parametrize("fault", ["no download", "no folder", "broken model"])
def test_without_its_model_a_build_says_how_to_get_it_and_keeps_keywords(wiki, tmp_path, monkeypatch, fault):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    if fault == "broken model":
        (tmp_path / "model").mkdir()
        for name in ("model.onnx", "tokenizer.json"):
            (tmp_path / "model" / name).write_text("<html>")
    search = wiki.build(embedder=None if fault == "no download" else str(tmp_path / "model"))
    [warning] = wiki.warnings
    assert "keywords alone" in warning
    assert "--embedder" in warning or "download it again" in warning
    assert not wiki.complete
    assert found(search, "said", "cents") == [MONEY]


def read_in_a_process(wiki, **options):
    script = (
        "import sys, pathlib; from wikigen.index.reader import IndexReader, Generation;"
        "print(IndexReader(Generation('g', pathlib.Path(sys.argv[1]))).nearest('money') is not None)"
    )
    command = [sys.executable, "-P", "-c", script, wiki.current.folder]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_where_chroma_cannot_be_installed_keywords_are_built_and_read(
    wiki, first_build, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(chromadb=None, onnxruntime=None)"
    )
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(ROOT)]))
    assert found(wiki.build(), "said", "cents") == [MONEY]
    assert ["ONNX Runtime" in warning for warning in wiki.warnings] == [True]
    done = read_in_a_process(first_build, env=os.environ)
    assert done.stdout == "False\n" and "keywords alone" in done.stderr


def test_a_reader_without_the_model_warns_and_goes_on(first_build, tmp_path):
    done = read_in_a_process(first_build, env=environment(HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1"))
    assert done.stdout == "False\n"
    assert "keywords alone" in done.stderr


@pytest.mark.parametrize("content", [b"CHROMA_API_IMPL=no.such.Class\n", b"ALLOW_RESET=perhaps\nA=caf\xe9\n"])
def test_a_dotenv_file_in_the_current_folder_does_not_steer_chroma(first_build, tmp_path, content):
    (tmp_path / ".env").write_bytes(content)
    (tmp_path / "scratch").mkdir()
    done = read_in_a_process(first_build, cwd=tmp_path, env=environment(TMPDIR=str(tmp_path / "scratch")))
    assert (done.stdout, done.stderr) == ("True\n", "")
    assert not list((tmp_path / "scratch").glob("wikigen*"))


@pytest.mark.full
def test_any_sentence_transformers_model(built):
    search = built.build(embedder="sentence-transformers/all-MiniLM-L12-v2")
    assert built.warnings == []
    assert nearest(search) == [MONEY, RETRY]


def test_a_server_through_builds_that_fail_and_succeed(server, wiki, tmp_path):
    first = wiki.build(chroma=server.url)
    [(name, records)] = server.records().items()
    assert nearest(first) == [MONEY, RETRY]
    assert not (wiki.current.folder / "chroma").exists()
    assert [text for text, _ in records.values() if text] == ["a.py\n\nBills the customers."]
    assert "marmalade" not in str(records)
    assert {metadata["since_generation"] for _, metadata in records.values()} == {"g1"}

    neighbour = Wiki(tmp_path / "neighbour").build({FONTS: "Money is an integer"}, chroma=server.url)
    with pytest.raises(KeyboardInterrupt), wiki.building({FONTS: "Money is an integer"}, chroma=server.url):
        raise KeyboardInterrupt
    assert nearest(first) == [MONEY, RETRY]

    assert nearest(wiki.build({MONEY: NOTES[MONEY]}, chroma=server.url)) == [MONEY]
    addresses = {metadata["address"] for _, metadata in server.records()[name].values()}
    assert addresses == {MONEY, "a.py::parseLedgerURL", "module:a.py"}
    assert nearest(neighbour) == [FONTS]


def test_a_server_that_is_down_is_named(wiki, tmp_path):
    with chroma_server(tmp_path / "data") as server:
        search = wiki.build(chroma=server.url)
        search.warm_up()
    for attempt in (lambda: search.nearest("money"), lambda: wiki.build(chroma=server.url)):
        with pytest.raises(WikigenError, match=f"Chroma server at {server.url} failed .*refused"):
            attempt()


def test_a_server_that_never_answers_is_given_up_on(wiki, monkeypatch):
    monkeypatch.setattr("wikigen.index.vectors._GREETING_SECONDS", 0.2)
    with (
        socket.create_server(("127.0.0.1", port := free_port())),
        pytest.raises(WikigenError, match="timed out"),
    ):
        wiki.build(chroma=f"http://127.0.0.1:{port}")


def test_builds_in_one_process_share_the_loaded_model(tmp_path):
    wiki = Wiki(tmp_path)
    first = wiki.build()
    second = IndexReader(wiki.current)
    assert first._opened()[0] is second._opened()[0]


def test_without_a_temporary_folder_keywords_still_answer(tmp_path, monkeypatch, caplog):
    reader = Wiki(tmp_path).build()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert reader.nearest(PARAPHRASE) is None and "TMPDIR" in caplog.text
    assert reader.relevance("invoice", ["invoice", "font"]) == [1, 0]


@pytest.mark.parametrize("embedder", [None, "none"])
def test_texts_left_without_vectors_are_warned_of(tmp_path, monkeypatch, embedder):
    monkeypatch.setattr(documents, "_MOST_EVIDENCE_CARDS", 1)
    monkeypatch.setattr(documents, "_MOST_SYMBOL_CARDS", 0)
    wiki = Wiki(tmp_path)
    wiki.build(embedder=embedder)
    expected = [] if embedder else ["A limit was met. Of 1 symbols", "A limit was met. Of 2 texts"]
    assert [warning.partition(",")[0] for warning in wiki.warnings] == expected
