"""A model's verdicts on doubtful ties and standings are budgeted, kept, and shown alike everywhere."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import wikigen
from tests.support.models import Failure, ScriptedModel, Stop
from tests.support.repos import Repo
from tests.support.sample import ADR, files_of, published
from wikigen.config import user_settings
from wikigen.decisions import standing
from wikigen.errors import WikigenError
from wikigen.llm.reply_store import ReplyStore
from wikigen.llm.verdicts import doubts
from wikigen.llm.verdicts.build_verdicts import judge_doubts
from wikigen.storage.kept import KeptFolder

SURE = "The provider bans clients that retry within two seconds, so we wait a little longer."
FAINT = "The columns are needed because the night shift reads the reports on paper."
STORED = "Sessions are stored in SQLite instead of files, because two workers overwrote each other's files."
TRIED = "A pool is faster because opening a connection takes a second."
SESSIONS = "import sqlite3\n\n\ndef open_sessions(path):\n    return sqlite3.connect(path)\n"
TITLE = "Store sessions in SQLite instead of files"
YES, NO = {"verdict": "yes"}, {"verdict": "no"}


@pytest.fixture(autouse=True)
def all_in_doubt(monkeypatch):
    """So that these tests do not depend on the learned weights."""
    monkeypatch.setattr(doubts, "DOUBTFUL_TIES", (0.0, 1.1))
    monkeypatch.setattr(doubts, "DOUBTFUL_STANDINGS", (0.0, 1.1))


def make_shop(path):
    repo = Repo(path)
    repo.commit(
        "Start",
        {
            "retry.py": "PAUSE = 1\n",
            "pay.py": "import retry\n\nLIMIT = 1\n",
            "ship.py": "import retry\n\nBOXES = 1\n",
            "db.py": "POOL = 0\n",
            "tests/test_pay.py": "ROUNDS = 1\n",
        },
    )
    repo.commit(f"Wait longer between retries\n\n{SURE}", {"retry.py": "PAUSE = 2.5\n"})
    changed = {f"report_{n}.py": "".join(f"COLUMN_{m} = {n}\n" for m in range(40)) for n in range(12)}
    changed |= {"pay.py": "import retry\n\nLIMIT = 7\n", "ship.py": "import retry\n\nBOXES = 7\n"}
    repo.commit(
        f"Assorted changes\n\nAdd columns to the reports.\n\n{FAINT}",
        changed | {"tests/test_pay.py": "ROUNDS = 7\n"},
    )
    repo.commit(f"{TITLE}\n\n{STORED}", {"sessions.py": SESSIONS})
    tried = repo.commit(f"Use a pool of connections\n\n{TRIED}", {"db.py": "POOL = 8\nSPARE = 2\n"})
    undoing = f'Revert "Use a pool of connections"\n\nThis reverts commit {tried}.'
    repo.commit(undoing, {"db.py": "POOL = 0\nSPARE = 2\n"})
    record = ADR.format(
        number=1,
        title="Count money in cents",
        status="Accepted",
        context="Totals were off, because floats cannot hold prices.",
        decision="`ship.py` takes whole cents.",
    )
    repo.commit("Record how money is held", {"docs/adr/0001-cents.md": record})
    return repo


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return make_shop(tmp_path_factory.mktemp("verdicts") / "shop").corpus()


class Judged:
    """The stage alone. `reply` is given to every call; without one, there is no model."""

    def __init__(self, corpus, kept, reply=None, **settings):
        with ScriptedModel(lambda call: reply) as model:
            settings = user_settings((model.settings() if reply else {}) | settings)
            staged = judge_doubts(corpus, settings, KeptFolder(kept), False, lambda _: None)
        (self.corpus, self.referee), self.warnings = staged
        self.calls, self.tokens = model.calls, model.tokens


def marked(corpus, path):
    return [quote for mark in corpus.marks.get(path, ()) for _, quote in mark.reasons]


def status(corpus):
    return next(one.status for one in corpus.knowledge.decisions if one.title == TITLE)


def contrary(call):
    """It believes the faint reason alone."""
    return (YES if FAINT in call.prompt else NO) if call.is_doubt else None


def test_the_gutter_the_pages_why_and_ask_agree_with_the_verdicts(shop, tmp_path):
    def seen(wiki):
        site = {path: (shop.wiki / f"site/source/{path}.html").read_text() for path in ("retry.py", "pay.py")}
        [decision] = [one for one in wiki.decisions() if one["title"] == TITLE]
        [node] = [one for one in wiki.export()["nodes"] if one["id"] == decision["id"]]
        return {
            "why": [wiki.why(line)["status"] == "answered" for line in ("retry.py:1", "pay.py:3")],
            "ask": [wiki.ask(f"Why does {path} exist?")["status"] == "answered" for path in site],
            "gutter": [SURE in site["retry.py"], FAINT in site["pay.py"]],
            "status": decision["status"],
            "page": "contradicted" in next((shop.wiki / "markdown").rglob(f"{node['id']}.md")).read_text(),
        }

    plain = seen(shop.build())
    assert plain == {
        "why": [True, False],
        "ask": [True, False],
        "gutter": [True, False],
        "status": "accepted",
        "page": False,
    }
    with ScriptedModel(contrary) as model:
        wiki = shop.build(**model.settings())
    judged = seen(wiki)
    assert judged == {
        "why": [False, True],
        "ask": [False, True],
        "gutter": [False, True],
        "status": "unknown",
        "page": True,
    }
    assert wiki.why("pay.py:3")["citations"][0]["quote"] == FAINT
    assert wiki.why("retry.py:1")["leads"][0]["quote"] == SURE

    before = published(shop.wiki)
    shutil.move(shop.wiki / "kept", tmp_path / "kept")
    shutil.rmtree(shop.wiki)
    assert seen(shop.build(kept=tmp_path / "kept")) == judged
    assert published(shop.wiki) == before


def test_verdicts_are_foreseen_counted_and_paid_for_once(shop):
    with ScriptedModel(contrary) as model:

        def foreseen():
            return wikigen.build(shop.path, shop.wiki, dry_run=True, **model.settings())["llm"]["calls"]

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(doubts, "MOST_TIES", 0)
            patch.setattr(doubts, "MOST_STANDINGS", 0)
            for_prose = foreseen()
        for_verdicts = foreseen() - for_prose
        assert model.calls == []
        shop.build(**model.settings())
        figures = shop.report["llm"]
        assert (
            for_verdicts
            == sum(call.is_doubt for call in model.calls)
            == sum(figures["verdicts"].values())
            > 0
        )
        assert (figures["calls"], figures["tokens"]) == (len(model.calls), model.tokens)
        model.calls.clear()
        kept = files_of(shop.wiki / "kept")
        shop.build(**model.settings())
        assert (model.calls, foreseen(), files_of(shop.wiki / "kept")) == ([], 0, kept)


def test_the_model_sees_the_passage_and_the_code_of_today(corpus, kept):
    shown = [[text for _, text in call.evidence.values()] for call in Judged(corpus, kept, YES).calls]
    assert [SURE, "PAUSE = 2.5"] in shown
    assert any(texts[0].startswith(TITLE) and "sqlite3.connect(path)" in texts[1] for texts in shown)


def test_a_yes_accepts_a_decision_in_the_graph_too(shop, kept, monkeypatch):
    monkeypatch.setattr(standing, "ACCEPTED", 1.1)
    plain = shop.corpus()
    judged = Judged(plain, kept, YES).corpus
    assert (status(plain), status(judged)) == ("unknown", "accepted")
    nodes = [one for one in judged.knowledge.nodes if (one.label, one.name) == ("Decision", TITLE)]
    assert [one.details["status"] for one in nodes] == ["accepted"]


def test_records_and_what_was_reverted_are_not_put_to_the_model(corpus, kept):
    run = Judged(corpus, kept, YES)
    assert not any(TRIED in call.prompt for call in run.calls)
    assert not any(TRIED in quote for quote in marked(run.corpus, "db.py"))
    asked = [call.prompt for call in run.calls if "Is the decision" in call.prompt]
    assert not any("cents" in prompt for prompt in asked)


def test_a_kept_yes_does_not_outlast_a_revert(shop, kept):
    assert marked(Judged(shop.corpus(), kept, YES).corpus, "pay.py") == [FAINT]
    commit = shop.git("log", "--format=%H", "--grep=Assorted")
    undone = {"ship.py": "import retry\n\nBOXES = 1\n", "tests/test_pay.py": "ROUNDS = 1\n"}
    shop.commit(f'Revert "Assorted changes"\n\nThis reverts commit {commit}.', undone)
    assert marked(Judged(shop.corpus(), kept).corpus, "pay.py") == []


def test_only_what_is_in_doubt_is_asked(corpus, kept, monkeypatch):
    sure = corpus.marks["retry.py"][0].confidence
    monkeypatch.setattr(doubts, "DOUBTFUL_TIES", (sure, sure + 0.0001))
    monkeypatch.setattr(doubts, "DOUBTFUL_STANDINGS", (0.0, 0.01))
    assert [call.evidence[1][1] for call in Judged(corpus, kept, YES).calls] == [SURE]


@pytest.mark.parametrize(
    "reply",
    [
        {"verdict": "unsure"},
        {"verdict": "rather"},
        "No idea!",
        Stop("refusal"),
        Stop("length", '{"verdict": "no'),
    ],
)
def test_without_a_clear_verdict_the_learned_judgement_stands_and_is_not_asked_again(corpus, kept, reply):
    first = Judged(corpus, kept, reply)
    assert first.calls
    assert (first.corpus, first.warnings) == (corpus, [])
    assert Judged(corpus, kept, NO).calls == []
    retried = Judged(corpus, kept, NO, llm_retry=True)
    assert bool(retried.calls) == (reply != {"verdict": "unsure"})


def test_a_failure_is_a_warning_and_the_next_build_tries_again(corpus, kept):
    failed = Judged(corpus, kept, Failure(500))
    assert failed.corpus == corpus
    assert "got no verdict, because the model's server failed" in failed.warnings[0]
    assert marked(Judged(corpus, kept, NO).corpus, "retry.py") == []


def test_a_wrong_key_costs_one_request(corpus, kept):
    with ScriptedModel(lambda call: Failure(401)) as model, pytest.raises(WikigenError, match="key"):
        judge_doubts(corpus, user_settings(model.settings()), KeptFolder(kept), False, lambda _: None)
    assert len(model.calls) == 1


def test_another_model_judges_anew_and_the_first_is_not_lost(corpus, kept):
    first = Judged(corpus, kept, NO)
    assert marked(Judged(corpus, kept, YES, llm="openai:other").corpus, "retry.py") == [SURE]
    again = Judged(corpus, kept, YES)
    assert (again.calls, again.corpus) == ([], first.corpus)


def test_verdicts_take_a_share_of_the_budget_the_most_important_first(corpus, kept):
    first = Judged(corpus, kept, YES, llm_budget=8500, llm_parallel=1)
    assert 0 < first.tokens <= 8500 / 5
    assert first.referee.is_over_budget
    rest = Judged(corpus, kept, YES, llm_parallel=1).calls
    assert {call.prompt for call in first.calls}.isdisjoint(call.prompt for call in rest)
    assert "tests/test_pay.py" in rest[-1].prompt
    assert "the lines, in retry.py" in next(
        one.prompt for one in first.calls if "[2] the lines" in one.prompt
    )


def test_the_number_of_doubts_is_bounded_and_later_builds_add_none(corpus, kept, monkeypatch):
    monkeypatch.setattr(doubts, "MOST_TIES", 2)
    monkeypatch.setattr(doubts, "MOST_STANDINGS", 0)
    assert [len(Judged(corpus, kept, NO).calls) for _ in range(2)] == [2, 0]


def test_a_verdict_lasts_while_the_passage_and_the_code_read_the_same(shop, kept):
    Judged(shop.corpus(), kept, NO)
    shop.commit(
        "Add a header",
        {name: f"# MIT\n\n{(shop.path / name).read_text()}" for name in ("retry.py", "sessions.py")},
    )
    moved = shop.corpus()
    without_model = Judged(moved, kept).corpus
    assert (marked(moved, "retry.py"), marked(without_model, "retry.py")) == ([SURE], [])
    assert (status(moved), status(without_model)) == ("accepted", "unknown")
    asked = [call.prompt for call in Judged(moved, kept, YES).calls]
    assert not any("[2] the lines" in prompt or TITLE in prompt for prompt in asked)

    shop.commit(
        "Tweak",
        {"retry.py": "PAUSE = 2.6\n", "sessions.py": SESSIONS + "    # Callers close it.\n    pass\n"},
    )
    changed = shop.corpus()
    without_model = Judged(changed, kept).corpus
    assert "retry.py" not in without_model.tie_verdicts
    assert status(without_model) == status(changed) == "accepted"
    assert any("PAUSE = 2.6" in call.prompt for call in Judged(changed, kept, YES).calls)


def test_the_prose_of_a_release_is_whole_after_verdicts_are_added(kept):
    shutil.copytree(Path(__file__).parents[1] / "pipeline/kept/format-1/kept", kept)

    def rows():
        with closing(sqlite3.connect(kept / "prose.sqlite")) as database:
            return [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("calls", "pages")]

    before = rows()
    with ReplyStore(KeptFolder(kept)) as store:
        store.keep_verdict("key", "judge", "yes")
        assert store.verdicts() == {"key": ("judge", "yes")}
    assert all(before)
    assert rows() == before


def test_a_decision_that_is_denied_is_not_given_as_a_reason(shop):
    def statuses(wiki):
        return [wiki.why("sessions.py:5")["status"], wiki.ask("Why are sessions stored in SQLite?")["status"]]

    assert statuses(shop.build()) == ["answered"] * 2
    with ScriptedModel(
        lambda call: NO if call.is_doubt and "Is the decision" in call.prompt else None
    ) as model:
        assert statuses(shop.build(**model.settings())) == ["not_recorded"] * 2
    assert STORED not in (shop.wiki / "site/source/sessions.py.html").read_text()
    assert "**(contradicted)**" in (shop.wiki / "markdown/modules/sessions.py.md").read_text()


def test_the_comment_on_a_long_function_is_judged_against_its_code(repo, kept):
    comment = "# We sync in one pass because the server locks the account between two passes.\n"
    repo.commit("Add sync", {"sync.py": comment + "def sync():\n" + "    step()\n" * 30})
    [call] = [one for one in Judged(repo.corpus(), kept, YES).calls if "[2] the lines" in one.prompt]
    assert "def sync" in call.evidence[2][1]


def test_a_doubt_that_overflows_is_shortened(corpus, kept):
    calls = Judged(corpus, kept, Failure(400, "maximum context length exceeded"), llm_parallel=1).calls
    assert len(calls[0].prompt) > len(calls[1].prompt) and calls[0].evidence[1][0] == calls[1].evidence[1][0]


def test_a_dry_run_migrates_nothing(shop, kept):
    shutil.copytree(Path(__file__).parents[1] / "pipeline/kept/format-1/kept", kept)
    before = files_of(kept)
    with ScriptedModel(contrary) as model:
        wikigen.build(shop.path, shop.wiki, kept=kept, dry_run=True, **model.settings())
    assert files_of(kept) == before
