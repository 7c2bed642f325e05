"""The cross-encoder in NumPy, and what happens where it is not to be had."""

import json
import shutil

import pytest

from tests.support.repos import cli, environment
from wikigen.api import WikiReader
from wikigen.index import verifier
from wikigen.index.embedders import DEFAULT_MODEL, EmbedderUnavailable, default_model
from wikigen.index.embedding_text import evidence_cards
from wikigen.model.answers import Question
from wikigen.model.code import Symbol
from wikigen.model.evidence import Evidence, Passage

QUESTION = "Why do we wait between retries?"
REASON = "The carrier bans clients that retry within two seconds, so we wait."


def test_an_answer_scores_above_a_text_on_the_subject_and_that_above_any_other():
    texts = [f"Wait longer between retries. {REASON}", "Retries are logged.", "Fonts are bundled. " * 500]
    answer, near, far = verifier.open_verifier().scores(QUESTION, texts)
    assert answer > 0 > near > far


@pytest.mark.parametrize(("embedder", "attempts"), [(None, 1), ("none", 0)])
def test_without_the_verifier_there_is_still_an_answer(repo, monkeypatch, caplog, embedder, attempts):
    commit = repo.commit(f"Wait longer between retries\n\n{REASON}", {"upload.py": "PAUSE = 3\n"})
    repo.build(embedder=embedder)
    tried = []

    def refuse():
        tried.append(True)
        raise EmbedderUnavailable("there is no network")

    monkeypatch.setattr(verifier, "open_verifier", refuse)
    reader = WikiReader(repo.wiki)
    assert [reader.answer(Question(QUESTION)).citations[0].ref for _ in range(2)] == [commit] * 2
    assert len(tried) == caplog.text.count("more cautiously") == attempts


def test_a_strict_build_needs_no_verifier_and_the_next_one_fetches_it(repo, tmp_path):
    repo.commit("Start", {"upload.py": "PAUSE = 3\n"})
    embedder = default_model().parents[1]
    shutil.copytree(embedder, tmp_path / "hub" / embedder.name)
    offline = environment(HF_HUB_CACHE=str(tmp_path / "hub"), HF_HUB_OFFLINE="1")
    words = ("build", repo.path, "--wiki", repo.wiki, "--embedder", DEFAULT_MODEL, "--strict")
    first = cli(*words, env=offline)
    assert first.returncode == 0 and "more cautious" in first.stderr
    assert json.loads(cli(*words, "--json").stdout)["changed"]


def test_a_late_passage_has_a_card_that_names_its_code():
    text = "The steps follow one by one. " * 12 + REASON
    late = Passage(len(text) - len(REASON), len(text), 0.9)
    item = Evidence("a", "comment", "a.py", "", text, about=("a.py::send_label",), passages=(late,))
    symbol = Symbol("a.py::send_label", "Function", "send_label", "a.py", 1, 9, doc="Post a parcel.")
    first, second = evidence_cards(item, symbol)
    assert "bans clients" not in first
    assert second.startswith("send label. Post a parcel. The carrier bans clients")
