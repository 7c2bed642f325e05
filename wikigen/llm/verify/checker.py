"""The layers that need no call to the writing model, in the order of their cost."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from wikigen.llm.verify import entailment
from wikigen.llm.verify.clauses import ParsedText
from wikigen.llm.verify.contradictions import contradictions
from wikigen.llm.verify.doubts import TOO_DOUBTFUL, Doubt
from wikigen.llm.verify.languages import is_english, is_surely_english, may_be_english
from wikigen.llm.verify.names_and_numbers import unknown_name, unknown_number, without_examples
from wikigen.llm.verify.overlap import (
    invented_reason,
    is_paraphrase,
    past_event,
    tells_consequence,
    unsupported_words,
)
from wikigen.llm.verify.substitutions import substitutions
from wikigen.model import Staged

Layer = Literal["citations", "names", "numbers", "words", "negation", "graph", "entailment", "second look"]

BEYOND_DOUBT = 1.5  # with this much doubt, a sentence is rejected without asking the entailment model
# With this much doubt, no quotation of the second look saves a paraphrase of prose. A description of code
# needs words that the code lacks, so there any doubt of its wording can be answered.
UNANSWERABLE = 1.3
ENTAILED = 0.5
SURELY_ENTAILED = 0.9  # enough for a paraphrase that has few of its source's words

# Paragraphs that look like prompt injection are dropped, so that they cannot support what they dictate.
_ORDERS_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,40}\b(?:instructions|prompts?)\b"
    r"|\b(?:note|message|instructions?|attention)(?: to| for)? "
    r"(?:the |any |all )?(?:AI|LLM|language model|assistant)s?\b ?[:,]",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Objection:
    layer: Layer
    detail: str
    is_doubt: bool = False  # A second look that quotes support for the sentence overrules it.


class ClaimChecker:
    """Safe to share between threads."""

    def __init__(self, language: str = "English", judge: entailment.Entailment | None = None) -> None:
        self._english = is_english(language)
        self._judge = judge
        self.layers = _layers(self._english, judge is not None)

    def objection(
        self,
        sentence: str,
        source: str,
        known: Collection[str] = (),
        defined: Collection[str] = (),
        prose: str | None = None,
    ) -> Objection | None:
        """`known` holds the names that the graph ties to the source, and `defined` those whose very
        definition it is; both in lower case. `prose` is its running text, if some of it is code.
        """
        claim, read = ParsedText(sentence), _without_orders(source)
        comparable = self.can_compare(sentence, read.text)
        if unknown := _unknown(claim, read, known, comparable):
            # The fields or branches of some code can be counted, though no line of it gives their number.
            is_count = prose is not None and unknown.layer == "numbers" and unknown.detail[0].isalpha()
            return replace(unknown, is_doubt=is_count)
        if not comparable:
            return None
        if reason := invented_reason(claim, read, known):
            return Objection("words", reason, is_doubt=prose is not None and tells_consequence(claim))
        wording = read if prose is None else _without_orders(prose)
        # Code has terms of its own, so only a paraphrase of its comments is held to their wording.
        if prose is None or is_paraphrase(claim, wording, defined):
            doubts = [*contradictions(claim, wording), *substitutions(claim, wording, defined)]
            return self._unsupported(claim, read, [*unsupported_words(claim, read, known), *doubts], False)
        doubts = [*unsupported_words(claim, read, known), *contradictions(claim, read)]
        return self._unsupported(claim, read, doubts, True)

    def objection_to_inference(self, sentence: str, source: str, known: Collection[str]) -> Objection | None:
        """An inference goes beyond the words of its source, but code shows nothing of what once happened."""
        claim, read = ParsedText(sentence), _without_orders(source)
        if unknown := _unknown(claim, read, known, self.can_compare(sentence, read.text)):
            return unknown
        if event := past_event(claim, read):
            return Objection("words", f'code cannot show that somebody "{event}" something')
        return Objection("words", "the lines that are quoted for it do not bear on it", is_doubt=True)

    def can_compare(self, sentence: str, source: str) -> bool:
        """Whether the words of the two can be compared: both are English."""
        # A model that was asked for another language may write English all the same.
        return (self._english or is_surely_english(sentence)) and may_be_english(source)

    def _unsupported(
        self, claim: ParsedText, source: ParsedText, doubts: list[Doubt], describes_code: bool
    ) -> Objection | None:
        doubt = sum(one.weight for one in doubts)
        if doubt >= (BEYOND_DOUBT if self._judge else TOO_DOUBTFUL):
            worst = max(doubts, key=lambda one: one.weight)
            return Objection(worst.layer, worst.detail, describes_code or doubt < UNANSWERABLE)
        if self._judge:
            probability = self._judge.probability(source.text, claim.text)
            if probability < (SURELY_ENTAILED if doubt >= TOO_DOUBTFUL else ENTAILED):
                # The entailment model was trained on prose, so its word on code is not the last.
                detail = f"its source entails it with a probability of {probability:.2f}"
                return Objection("entailment", detail, describes_code)
        return None


def _without_orders(source: str) -> ParsedText:
    return ParsedText("\n\n".join(part for part in source.split("\n\n") if not _ORDERS_A_MODEL.search(part)))


def _unknown(
    claim: ParsedText, source: ParsedText, known: Collection[str], english: bool
) -> Objection | None:
    claim = without_examples(claim)
    if name := unknown_name(claim, source, known, english):
        return Objection("names", f"{name} is not in its source")
    if number := unknown_number(claim, source, english):
        return Objection("numbers", f"{number} is not in its source")
    return None


def best_checker(language: str) -> Staged[ClaimChecker]:
    """With every layer that this installation has."""
    if not is_english(language) or not entailment.is_installed():
        return ClaimChecker(language), []
    try:
        return ClaimChecker(language, entailment.Entailment()), []
    except Exception as error:  # the hub, torch and transformers share no type of error
        cause = str(error).partition("\n")[0]
        return ClaimChecker(language), [
            f"Sentences were checked without entailment, as {entailment.MODEL} could not be loaded ({cause})."
        ]


def available_layers(language: str) -> list[Layer]:
    """Those of `best_checker`, without loading it."""
    return _layers(is_english(language), entailment.is_installed())


def _layers(english: bool, entails: bool) -> list[Layer]:
    layers: list[Layer] = ["citations", "names", "numbers", "words", "negation", "graph", "entailment"]
    return layers[: 3 if not english else 7 if entails else 6]
