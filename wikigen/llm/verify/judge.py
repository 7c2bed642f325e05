"""From the claims in a reply to verdicts: the check's own layers first, then the model's second look."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from wikigen.llm.prompt_sources import PromptSource, originals_of
from wikigen.llm.prompts import Prompts, verdicts_schema
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import SentenceVerdict
from wikigen.llm.replies import Claim, Unreadable, read_verdicts
from wikigen.llm.verify.checker import ClaimChecker, Objection
from wikigen.llm.verify.names_and_numbers import names_from_graph
from wikigen.llm.verify.overlap import gives_reason
from wikigen.model.pages import Topic
from wikigen.text.redaction import redact

_LONGEST_SENTENCE = 600
_MOST_CITED = 5
_STILL_HOLDS = re.compile(
    r"\b(still|remains?|continues? to)\b[^.]{0,20}"
    r"\b(holds?|stands?|appl(y|ies)|valid|current|force|effect|use)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Passed:
    text: str
    topic: Topic
    sources: tuple[PromptSource, ...]  # originals, never the model's own sentences
    names: tuple[str, ...] = ()  # that only the graph vouched for


@dataclass(frozen=True, slots=True)
class Judgement:
    passed: list[Passed]
    verdicts: list[SentenceVerdict]
    look: Prompt | None = None
    problem: str = ""  # with the second look


class Judge:
    def __init__(self, checker: ClaimChecker, prompts: Prompts, ask: Callable[[Prompt], Reply]) -> None:
        self._checker, self._prompts, self._ask = checker, prompts, ask

    def judge(
        self,
        claims: Sequence[Claim],
        given: Mapping[int, PromptSource],
        names: frozenset[str],
        topics: Sequence[Topic],
    ) -> Judgement:
        """`given` is the evidence of the prompt, by its number there."""
        objections = {claim: self._objection(claim, given, names) for claim in claims}
        standing = [claim for claim in claims if not objections[claim]]
        look, problem = None, ""
        if standing:
            look = look_prompt(self._prompts, standing, given)
            problem = self._second_look(look, standing, given, objections)
        verdicts = [
            SentenceVerdict(claim.text, claim.evidence, *((found.layer, found.detail) if found else ()))
            for claim, found in objections.items()
        ]
        passed = [_passed(claim, given, names, topics) for claim in claims if not objections[claim]]
        return Judgement(passed, verdicts, look, problem)

    def _objection(
        self, claim: Claim, given: Mapping[int, PromptSource], names: frozenset[str]
    ) -> Objection | None:
        if not claim.evidence:
            return Objection("citations", "it cites nothing")
        if missing := [number for number in claim.evidence if number not in given]:
            return Objection("citations", f"there is no evidence {missing[0]}")
        # Citations are limited because enough sources together contain the words of any sentence.
        if len(claim.evidence) > _MOST_CITED or len(claim.text) > _LONGEST_SENTENCE:
            return Objection("citations", "it is too long or cites too much to be checked")
        if redact(claim.text) != claim.text:
            return Objection("names", "it has what looks like a secret or an email address")
        cited = [given[number] for number in claim.evidence]
        if any(source.outdated for source in cited) and _says_it_holds(claim.text):
            return Objection("negation", "its source no longer holds")
        code = [
            source for source in originals_of(cited) if source.evidence and source.evidence.kind == "code"
        ]
        defined = frozenset().union(*(source.names for source in code))
        return self._checker.objection(claim.text, _original_text(cited), _known(cited, names), defined)

    def _second_look(
        self,
        look: Prompt,
        claims: Sequence[Claim],
        given: Mapping[int, PromptSource],
        objections: dict[Claim, Objection | None],
    ) -> str:
        """Have the model review the claims. It can only add objections. Returns any fault of its reply."""
        try:
            verdicts, problem = read_verdicts(self._ask(look)), "it gave no verdict on a sentence"
        except Unreadable as error:
            verdicts, problem = {}, str(error)
        for number, claim in enumerate(claims, 1):
            text = _original_text([given[cited] for cited in claim.evidence])
            if verdicts.get(number) is False:
                objections[claim] = Objection(
                    "second look", "the model finds that its source does not say so"
                )
            elif number not in verdicts and not self._checker.can_compare(claim.text, text):
                objections[claim] = Objection("second look", "it gave no verdict, and no other layer can")
        return problem if any(number not in verdicts for number in range(1, len(claims) + 1)) else ""


def look_prompt(prompts: Prompts, claims: Sequence[Claim], given: Mapping[int, PromptSource]) -> Prompt:
    cited = {number: given[number] for number in sorted({n for claim in claims for n in claim.evidence})}
    return prompts.make(
        "second_look", "verdicts", verdicts_schema(len(claims)), sources=cited, sentences=claims
    )


def _passed(
    claim: Claim, given: Mapping[int, PromptSource], names: frozenset[str], topics: Sequence[Topic]
) -> Passed:
    cited = [given[number] for number in claim.evidence]
    topic = next((topic for topic in topics if topic == claim.topic), topics[0])
    # Pages set a reason beside its quotation, whatever the model chose to call it.
    if topic == "summary" and gives_reason(claim.text):
        topic = "reason"
    passed = Passed(claim.text, topic, originals_of(cited))
    return replace(passed, names=names_from_graph(claim.text, _original_text(cited), _known(cited, names)))


def _says_it_holds(sentence: str) -> bool:
    return bool(_STILL_HOLDS.search(sentence)) and not re.search(r"\b(not|no|never)\b", sentence, re.I)


def _original_text(cited: Sequence[PromptSource]) -> str:
    """A summary of summaries is checked against the repository's words, so that errors cannot build up."""
    shown = [
        original for source in cited for original in ((source,) if source.evidence else source.originals)
    ]
    return "\n\n".join(dict.fromkeys(f"{source.label}.\n\n{source.text}" for source in shown))


def _known(cited: Sequence[PromptSource], names: frozenset[str]) -> frozenset[str]:
    return names.union(*(source.names for source in (*cited, *originals_of(cited))))
