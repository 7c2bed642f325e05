"""Claims on calls, imports and order meet the graph, and the rest a second look that must quote."""

import json

import pytest

from tests.support.repos import Repo
from wikigen.config import user_settings
from wikigen.graph.memory import MemoryGraph
from wikigen.llm.prompt_sources import PromptSource, from_lines, from_sentence
from wikigen.llm.prompts import Prompts
from wikigen.llm.providers.messages import Reply
from wikigen.llm.replies import Claim
from wikigen.llm.verify.checker import ClaimChecker
from wikigen.llm.verify.judge import Judge
from wikigen.llm.verify.order import wrong_order
from wikigen.llm.verify.quotations import is_quoted_from
from wikigen.llm.verify.relations import CodeFacts
from wikigen.pipeline.stages import whole_graph

ORDERS = """from app.stock import reserve_stock


class Base:
    pass


class Order(Base):
    pass


class Gift(Order):
    pass


def place(order, mailer):
    # A card is never charged for goods that
    # are out of stock.
    reserve_stock(order)
    charge_card(order)
    mailer.send_receipt(
        render_receipt(order)
    )


def charge_card(order):
    audit(order)


def render_receipt(order):
    return str(order)


def audit(order):
    order.log.setdefault("seen", True)
"""
STOCK = "def reserve_stock(order):\n    pass\n\n\ndef release_stock(order):\n    pass\n"
IN_OTHER_WORDS = "`audit` is a thin helper that stamps the log."


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("kinds") / "app")
    repo.commit("Start", {"app/orders.py": ORDERS, "app/stock.py": STOCK})
    corpus = repo.corpus()
    facts = CodeFacts.of(corpus.snapshot, corpus.code, MemoryGraph(*whole_graph(corpus)))
    files = corpus.snapshot.files.values()
    code = [from_lines(file, (1, 99), "", file.path, f"file {file.path}") for file in files]

    def judge(sentence, quotes=(), supported=True, summed_up=None):
        reply = {"verdicts": [{"sentence": 1, "quotes": quotes, "supported": supported}]}
        given = [from_sentence(summed_up, "about orders", code, frozenset())] if summed_up else code
        claim = Claim(sentence, tuple(range(1, len(given) + 1)), "")
        checking = Judge(
            ClaimChecker(), Prompts(user_settings({})), lambda _: Reply(json.dumps(reply)), facts
        )
        found = checking.judge([claim], dict(enumerate(given, 1)), frozenset(), ["summary"])
        return found.verdicts[0].layer or None

    return judge


@pytest.mark.parametrize(
    "sentence",
    [
        "`place` calls `reserve_stock` and `charge_card`.",
        "`place` calls `audit`.",
        "`place` calls `mailer.send_receipt`.",
        "`audit` is called by `charge_card`.",
        "`place` calls `charge_card`, which calls `audit`.",
        "`charge_card` does not call `reserve_stock`.",
        "`app/orders.py` imports `reserve_stock`.",
        "`reserve_stock` is imported from `app/stock.py`.",
        "`Gift` inherits from `Base`.",
        "`place` calls `reserve_stock` and then `charge_card`.",
        "`place` charges the card after it reserves the stock.",
        "`place` renders the receipt and then sends the receipt.",
        "`place` calls `render_receipt` and then `send_receipt`.",
        "Before it calls `charge_card`, `place` calls `reserve_stock`.",
    ],
)
def test_what_the_code_bears_out_passes(judged, sentence):
    assert judged(sentence) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "`charge_card` calls `place`.",
        "`place` calls `reserve_stock` and `release_stock`.",
        "`charge_card` audits the order and calls `reserve_stock`.",
        "`place` calls `render_receipt`, which calls `audit`.",
        "`place` is called by `audit`.",
        "`place` never calls `charge_card`.",
        "`app/stock.py` imports `app/orders.py`.",
        "`app/orders.py` imports `release_stock`.",
        "`Order` inherits from `Gift`.",
        "`place` calls `charge_card` and then `reserve_stock`.",
        "`place` charges the card before it reserves the stock.",
        "After it calls `charge_card`, `place` calls `reserve_stock`.",
    ],
)
def test_what_the_code_refutes_is_rejected_whatever_is_quoted(judged, sentence):
    assert judged(sentence, [ORDERS]) == "graph"


def test_a_quotation_answers_a_doubt_about_words(judged):
    assert judged(IN_OTHER_WORDS) == "words"
    assert judged(IN_OTHER_WORDS, ["def audit(order):", 'order.log.setdefault("seen", True)']) is None


def test_punctuation_is_no_quotation_and_leaves_a_sentence_to_the_rules(judged):
    assert judged("`place` calls `charge_card`.", [", ", ""]) is None
    assert judged(IN_OTHER_WORDS, [", ", ""]) == "words"


def test_a_quotation_must_be_real_and_bear_on_the_sentence(judged):
    assert judged("`place` calls `charge_card`.", ["place always charges"]) == "second look"
    assert judged(IN_OTHER_WORDS, ["def audit(order):", "order.stamp()"]) == "words"
    assert judged(IN_OTHER_WORDS, ["class Base:"]) == "words"
    assert judged(IN_OTHER_WORDS, ["def audit(order):"], supported=False) == "second look"


def test_no_quotation_saves_an_invented_name_number_or_reason(judged):
    assert judged("`place` calls `refund`.", [ORDERS]) == "names"
    assert judged("`place` charges the card 3 times.", [ORDERS]) == "numbers"
    assert judged("`place` charges the card because of a legal requirement.", [ORDERS]) == "words"


@pytest.mark.parametrize(
    ("summed_up", "sentence", "layer"),
    [
        (
            "The stock is reserved, and then the card is charged.",
            "The card is charged before the stock is reserved.",
            "graph",
        ),
        (
            "A receipt names a card, and the card's log prints it.",
            "A receipt names a card, and the receipt's log prints it.",
            "negation",
        ),
        ("A receipt is sent for non-gift orders.", "A receipt is sent for gift orders.", "negation"),
    ],
)
def test_a_summary_must_not_contradict_what_it_sums_up(judged, summed_up, sentence, layer):
    assert judged(summed_up, summed_up=summed_up) is None
    assert judged(sentence, [summed_up], summed_up=summed_up) == layer


@pytest.mark.parametrize(
    ("quote", "is_found"),
    [
        ("A card is never charged for goods that are out of stock.", True),
        ("# A card is never charged for goods that # are out of stock.", True),
        ("reserve_stock(order)\n...\nmailer.send_receipt(", True),
        ("order.log.setdefault('seen', True)", True),
        ("charge_card(order) ... reserve_stock(order)", False),
        ("A card is charged for goods", False),
        ("pass", False),
        ("...", False),
    ],
)
def test_a_quotation_may_differ_only_in_layout(quote, is_found):
    assert is_quoted_from(quote, ORDERS) == is_found


def test_a_sentence_that_is_tried_again_keeps_its_place():
    source = {1: PromptSource("note", "Orders are packed. Parcels are weighed twice. Labels are printed.")}
    judge = Judge(ClaimChecker(), Prompts(user_settings({})), lambda _: Reply(""))

    def judged(*texts):
        return judge.judge([Claim(text, (1,), "") for text in texts], source, frozenset(), ["summary"])

    first = judged("Orders are packed 9 times.", "Parcels are weighed.", "Labels are printed 9 times.")
    mended = first.mended(judged("Labels are printed.", "Orders are packed."))
    assert [one.text for one in mended.passed] == [
        "Orders are packed.",
        "Parcels are weighed.",
        "Labels are printed.",
    ]


def test_a_precedence_must_be_the_source_s():
    told = "`place` takes precedence over `audit`, which takes precedence over `charge_card`."
    assert wrong_order("`audit` takes precedence over `charge_card`.", told, None) is None
    assert wrong_order("`charge_card` takes precedence over `audit`.", told, None)


def test_a_motive_that_the_source_lacks_is_invented_among_any_of_its_words(judged):
    assert judged("`place` reserves the stock to make the order faster.", [ORDERS]) == "words"


def test_a_call_reaches_only_the_overrides_that_it_can_run(repo):
    code = (
        "class Base:\n    def save(self):\n        pass\n\n\n"
        "class Disk(Base):\n    def save(self):\n        pass\n\n\n"
        "class Plain(Base):\n    pass\n\n\n"
        "def keep():\n    Plain().save()\n\n\ndef store(base: Base):\n    base.save()\n"
    )
    repo.commit("Start", {"a.py": code})
    corpus = repo.corpus()
    facts = CodeFacts.of(corpus.snapshot, corpus.code, MemoryGraph(*whole_graph(corpus)))
    reached = [facts._reaches(f"a.py::{name}", "CALLS", ["a.py::Disk.save"], 2) for name in ("keep", "store")]
    assert reached == [False, True]
