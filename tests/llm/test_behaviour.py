"""Claims on conditions, exits and defaults meet the statements of the code."""

import json

import pytest

from tests.support.repos import Repo
from wikigen.config import user_settings
from wikigen.graph.memory import MemoryGraph
from wikigen.llm.prompt_sources import from_lines
from wikigen.llm.prompts import Prompts
from wikigen.llm.providers.messages import Reply
from wikigen.llm.replies import Claim
from wikigen.llm.verify.checker import ClaimChecker
from wikigen.llm.verify.judge import Judge
from wikigen.llm.verify.relations import CodeFacts
from wikigen.pipeline.stages import whole_graph

PYTHON = """
def ship(order, express=False, carrier=Post, retries=3):
    if order.address is None:
        return False
    if not order.paid:
        raise UnpaidError(order)
    if order.weight > 30:
        book_freight(order)
    label = print_label(order) if order.printer else None
    try:
        notify(order, label)
    except MailError:
        pass
    for hook in order.hooks:
        hook(order)
    return True


def book_freight(order):
    pass


def weigh(order):
    pass
"""
SCRIPT = """
function greet(user, options) {
  if (!user.name) throw new TypeError('no name');
  if (options.loud) {
    shout(user);
  } else {
    whisper(user);
  }
  for (let i = 0; i < user.doors.length && !user.isIn; i++) {
    knock(user);
  }
}
"""


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """The layer that rejects a sentence, though the second look approves and quotes everything."""
    repo = Repo(tmp_path_factory.mktemp("behaviour") / "app")
    repo.commit("Start", {"ship.py": PYTHON, "greet.js": SCRIPT})
    corpus = repo.corpus()
    facts = CodeFacts.of(corpus.snapshot, corpus.code, MemoryGraph(*whole_graph(corpus)))
    code = [from_lines(file, (1, 99), "", file.path, file.path) for file in corpus.snapshot.files.values()]
    verdict = {"sentence": 1, "quotes": [one.text for one in code], "supported": True}
    reply = Reply(json.dumps({"verdicts": [verdict]}))
    judge = Judge(ClaimChecker(), Prompts(user_settings({})), lambda _: reply, facts)

    def layer(sentence):
        found = judge.judge([Claim(sentence, (1, 2), "")], dict(enumerate(code, 1)), frozenset(), ["summary"])
        return found.verdicts[0].layer or None

    return layer


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("`ship` raises `UnpaidError` {} the order is paid.", "unless", "if"),
        ("When the order has {} address, `ship` returns `False`.", "no", "an"),
        ("`ship` returns `{}` if the address is missing.", "False", "True"),
        ("`ship` calls `book_freight` when the weight is {} 30.", "above", "below"),
        ("`ship` calls `print_label` only if `printer` is {}.", "set", "unset"),
        ("`ship` {} `MailError`.", "catches", "raises"),
        ("`ship` {} calls `book_freight`.", "sometimes", "always"),
        ("`ship` {} an error.", "can raise", "never raises"),
        ("`ship` {} hook.", "runs each", "stops at the first"),
        ("`ship` uses `{}` for the order.", "book_freight", "weigh"),
        ("`express` defaults to `{}`.", "False", "True"),
        ("`carrier` defaults to `{}`.", "Post", "MailError"),
        ("By default there are {} retries.", "3", "30"),
        ("`greet` throws a `TypeError` when the name is {}.", "missing", "given"),
        ("`greet` calls `{}` if `loud` is set.", "shout", "whisper"),
        ("`greet` does not call `{}` when `loud` is true.", "whisper", "shout"),
    ],
)
def test_one_word_decides(judged, sentence, true, false):
    assert (judged(sentence.format(true)), judged(sentence.format(false))) == (None, "graph")


@pytest.mark.parametrize(
    "sentence",
    [
        "`greet` stops at the first door that lets the user in.",
        "`greet` always calls `shout` or `whisper`.",
        "`ship` returns `False` when the order has no address, and otherwise calls `notify`.",
        "`ship` calls `notify` if the order is large.",
    ],
)
def test_what_a_rule_cannot_place_is_left_to_the_second_look(judged, sentence):
    assert judged(sentence) != "graph"
