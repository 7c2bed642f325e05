"""A model picks the answer among the candidates, and the quotation stays the source's own."""

import pytest

import wikigen
from tests.support.models import Failure, ScriptedModel, Stop
from tests.support.repos import Repo
from wikigen.learned import ANSWERED

QUESTION = "Why do we wait between retries?"
BANS = "We wait between retries because the provider bans clients that retry at once."
LOAD = "Uploads wait between retries because the archive needs time to release its lock."
BARE = "Log each wait between retries"


pytestmark = pytest.mark.usefixtures("plain_and_impatient")


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("picks") / "shop")
    repo.commit("Start", {"pay.py": "WAIT = 0\n", "upload.py": "WAIT = 0\n", "log.py": "LEVEL = 0\n"})
    repo.commit(f"Wait between retries\n\n{BANS}", {"pay.py": "WAIT = 2\n"})
    repo.commit(f"Wait between retries of uploads\n\n{LOAD}", {"upload.py": "WAIT = 9\n"})
    repo.commit(BARE, {"log.py": "LEVEL = 1\n"})
    repo.plain = repo.build().ask(QUESTION)
    return repo


def ask(repo, pick, question=QUESTION):
    """The model words nothing, so the answer is the quoted one."""

    def script(call):
        if not call.is_pick:
            return {"tool": "answer", "sentences": []}
        return pick(call) if callable(pick) else pick

    with ScriptedModel(script) as model:
        return wikigen.Wiki(repo.wiki, **model.settings()).ask(question), model


@pytest.mark.parametrize("reason", [BANS, LOAD])
def test_the_picked_passage_is_the_answer_in_its_own_words(repo, reason):
    found, _ = ask(repo, lambda call: {"pick": call.number_of(reason), "quote": "Because of an audit."})
    assert (found["status"], found["citations"][0]["quote"]) == ("answered", reason)
    assert found["confidence"] >= ANSWERED
    assert reason in found["answer"]
    assert "audit" not in str(found)


def test_none_leaves_the_candidates_as_leads(repo):
    found, _ = ask(repo, {"pick": "none"})
    assert (repo.plain["status"], found["status"]) == ("answered", "not_recorded")
    assert {BANS, LOAD} <= {lead["quote"] for lead in found["leads"]}


@pytest.mark.parametrize(
    "reply",
    [
        {"pick": "unsure"},
        {"pick": "7"},
        {"pick": "0"},
        "The second.",
        Stop("length", '{"pick": "2'),
        Failure(500),
    ],
)
def test_without_a_clear_pick_the_plain_answer_stands(repo, reply):
    found, model = ask(repo, reply)
    assert model.calls[0].is_pick
    assert found == repo.plain


def test_a_server_that_fails_the_pick_is_not_waited_for_again(repo):
    assert all(call.is_pick for call in ask(repo, Failure(500))[1].calls)


def test_a_passage_that_gives_no_reason_is_not_offered(repo):
    offered = ask(repo, {"pick": "unsure"})[1].calls[0].evidence
    assert sorted(text for _, text in offered.values()) == [LOAD, BANS]


def test_no_pick_answers_a_false_premise(repo):
    found, model = ask(repo, {"pick": "1"}, "Why do we wait between Redis retries?")
    assert found["leads"][0]["quote"] in (BANS, LOAD)
    assert not any(call.is_pick for call in model.calls)


def test_the_pick_and_the_wording_share_one_budget(repo, monkeypatch):
    def long_winded(call):
        return {"pick": "unsure", "remark": "Well. " * 400}

    monkeypatch.setenv("WIKIGEN_LLM_BUDGET", "2000")
    assert [call.is_pick for call in ask(repo, long_winded)[1].calls] == [True]
    monkeypatch.setenv("WIKIGEN_LLM_BUDGET", "100")
    found, model = ask(repo, {"pick": "none"})
    assert (found, model.calls) == (repo.plain, [])


def test_the_model_is_not_asked_about_what_the_repository_never_mentions(repo):
    found, model = ask(repo, {"pick": "1"}, "Why do we wait between Redis retries?")
    assert (found["status"], model.calls) == ("not_recorded", [])
    assert "mentions Redis" in found["answer"]


def test_a_pick_is_paid_for_once(repo):
    with ScriptedModel(lambda call: {"pick": "1"} if call.is_pick else {"tool": "not_recorded"}) as model:
        wiki = wikigen.Wiki(repo.wiki, **model.settings())
        first, second = wiki.ask(QUESTION), wiki.ask(QUESTION)
    assert first == second and sum(call.is_pick for call in model.calls) == 1
    assert {lead["standing"] for lead in first["leads"]} == {"unknown"}
