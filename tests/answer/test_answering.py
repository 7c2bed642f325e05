"""`ask` on a small project, with the real model and with keywords alone."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.answer.support import ask
from tests.support.chroma import chroma_server
from tests.support.repos import Repo, cli
from wikigen.api import WikiReader
from wikigen.index.indexer import Indexer
from wikigen.learned import ANSWERED
from wikigen.model.pages import Page
from wikigen.pipeline import stages

README = """
# Parcels

Parcels prints shipping labels and tracks deliveries.

## Running the tests

Install the development tools, then run:

    make check
"""
UPLOAD = '''
"""Sending labels to the carrier."""

PAUSE = {}


def send_label(label, carrier):
    """Hand one label to the carrier, and try again on failure."""
    return carrier.post(label, pause=PAUSE)
'''
MONEY = '''
def postage(grams):
    """The price of a parcel by its weight."""
    return grams * {}
'''
ADDRESS = '''
def tidy_postcode(code):
    """Check and normalise the postal code of an address."""
    # Upper case, because the sorting machines cannot read small letters.
    return code.upper()
'''
ADR = """
# 1. Keep shipments in SQLite

Date: 2024-01-05

## Status

Accepted

## Context

Depots have no administrator, so a database server would go unpatched and without backups.

## Decision

We will keep shipments in SQLite.

## Consequences

Reports run at night.
"""


def thread(number, title, *texts, **more):
    messages = [{"author": f"user{n}", "date": "2024-02-01", "text": text} for n, text in enumerate(texts)]
    return {"id": number, "kind": "issue", "title": title, "state": "closed", "messages": messages} | more


THREADS = [
    thread(
        18,
        "Manifests go missing",
        "Some of the manifests of the large depots never arrive.",
        "The gateway silently discards a manifest with more than 250 rows, so we must stay below that.",
    ),
    thread(
        20,
        "Render labels as SVG",
        "This switches the labels from bitmaps to SVG.",
        "We will not take this, because the thermal printers in the depots only accept bitmaps.",
        kind="pull_request",
        state="rejected",
    ),
    thread(
        "t1",
        "",
        "`sign_receipt` 为什么要加时间戳？",
        "因为海关要求每张回执都带时间戳，否则包裹会被退回。",
        kind="chat",
        channel="dev",
    ),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("asking") / "parcels")
    repo.git("remote", "add", "origin", "https://github.com/example/parcels.git")
    repo.commits = commits = {}

    def commit(name, message, files):
        commits[name] = repo.commit(message, files)

    start = {
        "README.md": README,
        "parcels/upload.py": UPLOAD.format(1),
        "parcels/money.py": MONEY.format(0.01),
    }
    commit("start", "Start", start | {"parcels/address.py": ADDRESS})
    commit(
        "pause",
        "Wait longer between retries\n\nThe carrier bans clients that retry within two seconds, so we wait.",
        {"parcels/upload.py": UPLOAD.format(3)},
    )
    commit(
        "cents",
        "Keep prices in whole cents\n\nFloats lost a penny on large invoices, because they round.",
        {"parcels/money.py": MONEY.format(1)},
    )
    commit(
        "cache",
        "Add a cache of tracking results\n\nThe cache holds the latest tracking results in a dictionary.",
        {"parcels/tracking.py": "CACHE_SIZE = 64\n\n\ndef track(parcel):\n    return {}\n"},
    )
    commit("adr", "Record a decision", {"docs/adr/0001-sqlite.md": ADR})
    manifest = "def split_manifest(rows):\n    return [rows[:{0}], rows[{0}:]]\n"
    commit("manifest", "Add manifests", {"parcels/manifest.py": manifest.format(1000)})
    commit("tweak", "tweak\n\nFixes #18", {"parcels/manifest.py": manifest.format(250)})
    receipt = "def sign_receipt(receipt, clock):\n    return (receipt, clock.timestamp())\n"
    commit("receipt", "Add receipts", {"parcels/receipt.py": receipt})
    commit(
        "gzip",
        "Compress the barcode images\n\nBarcode images are compressed because depot links are slow.",
        {"parcels/barcode.py": "def barcode(text):\n    return compress(text)\n"},
    )
    commit(
        "revert",
        f'Revert "Compress the barcode images"\n\nThis reverts commit {commits["gzip"]}.\n\n'
        "Scanners failed on them, because compression blurs the bars.",
        {"parcels/barcode.py": None},
    )
    repo.threads = repo.path.parent / "threads.jsonl"
    repo.threads.write_text("\n".join(map(json.dumps, THREADS)))
    return repo


@pytest.fixture(scope="module")
def readers(project):
    opened = {}
    for name, embedder in (("vectors", None), ("keywords", "none")):
        project.wiki = project.path.parent / name
        project.build(embedder=embedder, imports=[project.threads])
        opened[name] = WikiReader(project.wiki)
    return opened


@pytest.fixture(params=["vectors", "keywords"])
def reader(readers, request):
    return readers[request.param]


def check(project, answer, source, words):
    assert answer.status == "answered", answer.answer
    first = answer.citations[0]
    assert first.ref == project.commits.get(source, source)
    assert words in first.quote and words in answer.answer


@pytest.mark.parametrize(
    ("question", "source", "words"),
    [
        ("Why do we wait between retries?", "pause", "bans clients"),
        ("What is the reason for keeping prices in cents?", "cents", "lost a penny"),
        ("Why does tidy_postcode use upper case?", "parcels/address.py", "sorting machines"),
        ("Why does tidy_postcode exist?", "parcels/address.py", "sorting machines"),
        ("Why are shipments kept in SQLite?", "docs/adr/0001-sqlite.md", "no administrator"),
        ("Why is a manifest split at 250 rows?", "example/parcels#18", "silently discards"),
        ("Why don't we just render labels as SVG?", "example/parcels#20", "thermal printers"),
    ],
)
def test_the_reason_is_quoted(project, reader, question, source, words):
    check(project, ask(reader, question), source, words)


@pytest.mark.parametrize(
    ("question", "source", "words"),
    [
        ("Why is there a delay before trying again?", "pause", "bans clients"),
        ("Why is money an integer?", "cents", "lost a penny"),
        ("Why an embedded database?", "docs/adr/0001-sqlite.md", "no administrator"),
    ],
)
def test_a_question_in_other_words(project, readers, question, source, words):
    """With no word in common, the source may be only a lead."""
    answer = ask(readers["vectors"], question)
    first = (answer.citations or answer.leads)[0]
    assert first.ref == project.commits.get(source, source) and words in first.quote


def test_search_syntax_is_plain_text(project, reader):
    assert ask(reader, 'Why "wait NEAR/2 -^ ; DROP TABLE said?').status == "not_recorded"
    # As an operator, NOT would leave out the very commit that answers.
    answer = ask(reader, 'Why do we "wait" AND NOT (between retries*) -^ ;?')
    assert (answer.citations or answer.leads)[0].ref == project.commits["pause"]


def test_confidence_decides_between_an_answer_and_leads(reader):
    sure, unsure = (
        ask(reader, "Why do we wait between retries?"),
        ask(reader, "Why are labels sent in batches?"),
    )
    assert 1 > sure.confidence >= ANSWERED > unsure.confidence > 0
    assert sure.citations[0].standing == "holds"
    assert unsure.status == "not_recorded" and "found no reason" in unsure.answer
    assert {lead.standing for lead in unsure.leads} == {"unknown"}
    assert ask(reader, "Where is the postal code checked?").confidence >= ANSWERED


@pytest.mark.parametrize("question", ["为什么回执要带时间戳？", "Why does sign_receipt add a timestamp?"])
def test_a_reason_in_chinese(reader, question):
    first = ask(reader, question).citations[0]
    assert first.kind == "chat" and "海关" in first.quote


def test_a_rejected_proposal_is_marked(reader):
    answer = ask(reader, "Why don't we just render labels as SVG?")
    assert "turned down" in answer.answer and "turned down" in answer.citations[0].title


def test_a_reverted_reason_is_not_given_as_current(project, reader):
    answer = ask(reader, "Why are barcode images compressed?")
    check(project, answer, "revert", "blurs the bars")
    assert "no longer holds" in answer.answer and "links are slow" not in answer.answer


@pytest.mark.parametrize(
    "question",
    [
        "Why do we cache tracking results?",
        "Why is CACHE_SIZE 64?",
        "Why is the cache disabled?",
        "Why do we send labels through Kafka?",
        "Why did we move shipments from MongoDB to SQLite?",
        "Why is the logo green?",
        "Why are passwords hashed twice?",
        "为什么日志是红色的？",
        "Where is the Kafka consumer?",
        "Where are avatars resized?",
        "Why?",
        "???",
    ],
)
def test_no_reason_is_made_up(reader, question):
    answer = ask(reader, question)
    assert (answer.status, answer.citations) == ("not_recorded", ()), answer.answer


def test_without_a_reason_there_are_leads(project, reader):
    answer = ask(reader, "Why do we cache tracking results?")
    assert answer.leads[0].ref == project.commits["cache"]
    assert "Author One knows parcels/tracking.py best" in answer.answer


def test_a_false_premise_is_named(reader):
    assert "mentions Kafka" in ask(reader, "Why do we send labels through Kafka?").answer


def test_an_alternative_that_nobody_weighed_does_not_hide_the_reason(project, reader):
    answer = ask(reader, "Why do we keep shipments in SQLite rather than Oracle?")
    check(project, answer, "docs/adr/0001-sqlite.md", "no administrator")
    assert "mentions Oracle" in answer.answer


def test_where_cites_the_lines(project, reader):
    first = ask(reader, "Where is the postal code checked?").citations[0]
    assert (first.kind, first.ref, first.title) == ("code", "parcels/address.py", "tidy_postcode")
    lines = (project.path / first.ref).read_text().split("\n")
    assert "\n".join(lines[first.lines[0] - 1 : first.lines[1]]) == first.quote


@pytest.mark.parametrize(
    ("question", "words"),
    [("How do I run the tests?", "make check"), ("What is this project?", "prints shipping")],
)
def test_how_and_what_quote_the_documents(reader, question, words):
    first = ask(reader, question).citations[0]
    assert first.ref == "README.md" and words in first.quote


def test_a_follow_up_goes_on_with_the_subject(project, reader):
    check(project, ask(reader, "And why?", "Where do we wait between retries?"), "pause", "bans clients")
    where = ask(reader, "Where is that done?", "Why does tidy_postcode use upper case?", "Why?")
    assert where.citations[0].ref == "parcels/address.py"


@pytest.mark.parametrize("question", ["Why are prices in whole cents?", "And what about prices in cents?"])
def test_a_new_subject_leaves_the_last_one(project, reader, question):
    check(project, ask(reader, question, "Why do we wait between retries?"), "cents", "lost a penny")


def test_this_is_what_the_reader_looks_at(project, reader):
    check(project, ask(reader, "Why is this so?", at="parcels/upload.py:3"), "pause", "bans clients")
    assert ask(reader, "What does this do?", at="postage").citations[0].title == "postage"
    elsewhere = ask(reader, "Why are prices in whole cents?", at="parcels/upload.py:3")
    check(project, elsewhere, "cents", "lost a penny")


def test_many_threads_get_the_answers_that_one_gets(project, readers):
    questions = ["Why is money an integer?", "Where is the postal code checked?", "Why is the logo green?"]
    alone = [ask(readers["vectors"], question) for question in questions]
    unopened = WikiReader(project.path.parent / "vectors")
    with ThreadPoolExecutor(20) as threads:
        assert list(threads.map(lambda question: ask(unopened, question), questions * 7)) == alone * 7


def test_a_page_leads_to_the_sources_beneath_it(project, readers, monkeypatch):
    """A model may word a page as no source does. What is quoted is still the source."""
    question = "Why must the auditors be able to reconcile?"
    without_the_page = ask(readers["vectors"], question)
    summary = "Auditors must be able to reconcile every total."
    page = Page("module:money", "module", "Money", "money/", summary, (project.commits["cents"],))
    add_pages, write_catalog = Indexer.add_pages, stages.write_catalog
    monkeypatch.setattr(Indexer, "add_pages", lambda indexer, pages: add_pages(indexer, [*pages, page]))
    monkeypatch.setattr(
        stages,
        "write_catalog",
        lambda folder, corpus, pages, forge: write_catalog(folder, corpus, [*pages, page], forge),
    )
    project.wiki = project.path.parent / "with-prose"
    project.build(embedder=None)
    answer = ask(WikiReader(project.wiki), question)
    first = (answer.citations or answer.leads)[0]
    assert first.ref == project.commits["cents"] and "lost a penny" in first.quote
    assert answer.confidence > without_the_page.confidence + 0.2


def test_a_chroma_server_gives_the_same_answers(project, readers, tmp_path):
    questions = ["Why is money an integer?", "Where is the postal code checked?"]
    with chroma_server(tmp_path / "data") as server:
        project.wiki = tmp_path / "wiki"
        project.build(embedder=None, imports=[project.threads], chroma=server.url)
        for question in questions:
            assert ask(WikiReader(project.wiki), question) == ask(readers["vectors"], question)
    done = cli("ask", questions[0], "--wiki", project.wiki)
    assert done.returncode == 1 and server.url in done.stderr and "Traceback" not in done.stderr
