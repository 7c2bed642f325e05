"""What was true once is not the answer today, and a question's premise is checked."""

import pytest

from tests.support.repos import Repo
from wikigen.answer.format import commit_lead
from wikigen.answer.question import read_question
from wikigen.api import WikiReader
from wikigen.llm.prompt_sources import from_evidence

SWEEP = "def sweep(pool):\n    return {}\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("past") / "shop")
    repo.commit(
        "Start",
        {
            "pool.py": SWEEP.format("pool"),
            "pay.py": "WAIT = 0\n",
            "label.py": "def send_label(label):\n    return label\n",
            "upload.py": "def upload(file):\n    send(file)\n",
        },
    )
    repo.compress = repo.commit(
        "Compress uploads\n\nWe compress uploads because the depots pay for each megabyte.",
        {"upload.py": "def upload(file):\n    send(gzip.compress(file))\n"},
    )
    repo.commit(
        "Rework", {"upload.py": "def upload(data, tries):\n    for _ in range(tries):\n        post(data)\n"}
    )
    repo.drop = repo.commit(
        "Drop idle connections\n\nWe drop idle connections because the firewall closes them after a minute.",
        {"pool.py": SWEEP.format("[one for one in pool if not one.idle]")},
    )
    repo.commit(
        f'Revert "Drop idle connections"\n\nThis reverts commit {repo.drop}.',
        {"pool.py": SWEEP.format("pool")},
    )
    repo.wait = repo.commit(
        "Wait between retries\n\nWe wait between retries because the provider bans hasty clients.",
        {"pay.py": "WAIT = 2\n"},
    )
    repo.commit(
        "发送标签前等待\n\n因为打印机启动需要两秒，所以发送前必须等待，否则第一张标签会丢失。",
        {"label.py": "def send_label(label):\n    time.sleep(2)\n    return label\n"},
    )
    return repo


@pytest.fixture(scope="module", params=[None, "none"])
def wiki(project, request):
    project.wiki = project.path.parent / f"wiki-{request.param}"
    return project.build(embedder=request.param)


def test_a_reason_whose_code_was_written_away_is_only_a_lead(project, wiki):
    answer = wiki.ask("Why do we compress uploads?")
    assert answer["status"] == wiki.why("upload.py")["status"] == "not_recorded"
    assert (answer["leads"][0]["ref"], answer["leads"][0]["standing"]) == (project.compress, "unknown")


@pytest.mark.parametrize(
    "question", ["Why do we drop idle connections?", "Why are idle connections dropped?"]
)
def test_a_removal_that_was_reverted_is_not_current(project, wiki, question):
    answer = wiki.ask(question)
    assert "firewall" not in answer["answer"]
    [dropping] = [one for one in answer["citations"] + answer["leads"] if one["ref"] == project.drop]
    assert dropping["standing"] == "outdated"


@pytest.mark.parametrize(
    "question", ["Why do we wait between retries?", "Why did Author One add the wait between retries?"]
)
def test_an_answer_speaks_of_nothing_else(project, wiki, question):
    answer = wiki.ask(question)
    assert [one["ref"] for one in answer["citations"]] == [project.wait]
    assert len(answer["answer"].splitlines()) == 1


@pytest.mark.parametrize(
    "question", ["Why was the wait between retries removed?", "Why does send_label encrypt the address?"]
)
def test_what_never_happened_has_no_reason(wiki, question):
    assert wiki.ask(question)["status"] == "not_recorded"


def test_the_code_ties_a_question_to_a_reason_in_another_script(wiki):
    assert "打印机" in wiki.ask("Why does send_label sleep?")["citations"][0]["quote"]


@pytest.mark.parametrize(
    ("question", "claims"),
    [
        ("Why was the cache removed?", True),
        ("Why did we drop Python 2?", True),
        ("Why was remove_session added?", False),
        ("Why did we choose soft delete?", False),
        ("Why was a cache for deleted users added?", False),
        ("Why did we add the drop-down menu?", False),
    ],
)
def test_only_the_main_verb_claims_a_removal(question, claims):
    assert read_question(question, "shop").claims_removal == claims


def test_a_reason_whose_code_is_gone_is_marked_for_readers_and_models(project, wiki):
    catalog = WikiReader(project.wiki).store().catalog
    source = from_evidence(catalog.evidence.get(project.compress))
    assert source.outdated and "not borne out" in source.label
    assert commit_lead(catalog, project.compress).title.endswith("(not borne out by today's code)")


def test_a_product_is_not_taken_for_an_author_of_that_name(repo):
    repo.commit("Start", {"pay.py": "WAIT = 0\n"})
    repo.commit("Wait\n\nWe wait between retries because the provider bans us.", {"pay.py": "WAIT = 2\n"})
    repo.git("commit", "--amend", "--no-edit", "--author=Ruby Chen <ruby@example.com>")
    wiki = repo.build()
    assert wiki.ask("Why did Ruby add the wait between retries?")["status"] == "answered"
    assert "mentions Ruby" in wiki.ask("Why do we use Ruby to wait between retries?")["answer"]
