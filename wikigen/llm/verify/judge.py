"""From the claims in a reply to verdicts: the check's own layers first, then the model's second look."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from wikigen.llm.prompt_sources import PromptSource, originals_of
from wikigen.llm.prompts import Prompts, verdicts_schema
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import SentenceVerdict
from wikigen.llm.replies import Claim, ClaimReview, Unreadable, read_reviews
from wikigen.llm.verify.behaviour import wrong_behaviour
from wikigen.llm.verify.checker import ClaimChecker, Objection
from wikigen.llm.verify.comments import comments_of
from wikigen.llm.verify.defaults import wrong_default
from wikigen.llm.verify.names_and_numbers import names_from_graph
from wikigen.llm.verify.order import wrong_order
from wikigen.llm.verify.overlap import gives_reason
from wikigen.llm.verify.quotations import bears_on, is_quoted_from
from wikigen.llm.verify.relations import CodeFacts
from wikigen.model.pages import Topic
from wikigen.text.redaction import redact

_LONGEST_SENTENCE = 600
_MOST_CITED = 5
_TOKENS_A_REVIEW = 140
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
    quotes: tuple[str, ...] = ()  # the verified lines that the second look gave in its support
    section: str = ""  # its heading, in an article


@dataclass(frozen=True, slots=True)
class Judgement:
    outcomes: dict[Claim, Passed | None]  # in the order of the reply
    verdicts: list[SentenceVerdict]
    look: Prompt | None = None
    problem: str = ""  # with the second look

    @property
    def passed(self) -> list[Passed]:
        return list(filter(None, self.outcomes.values()))

    @property
    def rejected(self) -> list[SentenceVerdict]:
        return [verdict for verdict in self.verdicts if verdict.layer]

    def mended(self, retry: "Judgement") -> "Judgement":
        """Each sentence of the second attempt takes the place of the rejected one that it is most like."""
        places = {claim: at for at, claim in enumerate(self.outcomes)}
        gaps = [claim for claim, passed in self.outcomes.items() if not passed]
        for claim in retry.outcomes:
            likeness = {
                gap: SequenceMatcher(None, gap.text.split(), claim.text.split()).ratio() for gap in gaps
            }
            places[claim] = places[max(gaps, key=likeness.__getitem__)] if gaps else len(places)
        outcomes = self.outcomes | retry.outcomes
        return replace(
            self, outcomes={claim: outcomes[claim] for claim in sorted(outcomes, key=places.__getitem__)}
        )


class Judge:
    def __init__(
        self,
        checker: ClaimChecker,
        prompts: Prompts,
        ask: Callable[[Prompt], Reply],
        facts: CodeFacts | None = None,
    ) -> None:
        self._checker, self._prompts, self._ask, self._facts = checker, prompts, ask, facts

    def judge(
        self,
        claims: Sequence[Claim],
        given: Mapping[int, PromptSource],
        names: frozenset[str],
        topics: Sequence[Topic],
    ) -> Judgement:
        """`given` is the evidence of the prompt, by its number there."""
        objections = {claim: self._objection(claim, given, names) for claim in claims}
        standing = [claim for claim, found in objections.items() if not found or found.is_doubt]
        look = look_prompt(self._prompts, standing, given) if standing else None
        reviews, problem = self._reviews(look, len(standing)) if look else ({}, "")
        quotes: dict[Claim, tuple[str, ...]] = {}
        for number, claim in enumerate(standing, 1):
            cited, review = [given[one] for one in claim.evidence], reviews.get(number)
            quotes[claim] = _verified(review, cited)
            objections[claim] = self._after_review(claim, cited, objections[claim], review)
        verdicts = [
            SentenceVerdict(claim.text, claim.evidence, *((found.layer, found.detail) if found else ()))
            for claim, found in objections.items()
        ]
        outcomes = {
            claim: None if found else replace(_passed(claim, given, names, topics), quotes=quotes[claim])
            for claim, found in objections.items()
        }
        return Judgement(outcomes, verdicts, look, problem)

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
        is_past = any(source.outdated for source in cited)
        if is_past and _says_it_holds(claim.text):
            return Objection("negation", "its source no longer holds")
        code = [source for source in originals_of(cited) if source.is_code]
        defined = frozenset().union(*(source.names for source in code))
        # A sentence that is summed up vouches for no word, but its summary must not contradict it.
        prose = "\n\n".join(
            comments_of(one.text) if one.is_code or one.is_diff else one.text for one in cited
        )
        is_all_prose = all(source.evidence and not (source.is_code or source.is_diff) for source in cited)
        text, known = _original_text(cited), _known(cited, names)
        if not claim.is_inference:
            found = self._checker.objection(claim.text, text, known, defined, None if is_all_prose else prose)
        elif code:
            found = self._checker.objection_to_inference(claim.text, text, known)
        else:
            return Objection("citations", "an inference must cite code")
        if found and not found.is_doubt:
            return found
        # What tells of a change may be true of the code as it then was.
        facts = self._facts if code and not is_past else None
        refuted = (facts and facts.refutation(claim.text)) or wrong_order(claim.text, prose, facts)
        if not refuted and code and not is_past:
            lines = "\n".join(source.text for source in code)
            refuted = wrong_default(claim.text, lines) or wrong_behaviour(claim.text, lines, facts)
        return Objection("graph", refuted) if refuted else found

    def _reviews(self, look: Prompt, count: int) -> tuple[dict[int, ClaimReview], str]:
        """The model's reviews by the number of their sentence, and any fault of its reply."""
        try:
            reviews = read_reviews(self._ask(look))
        except Unreadable as error:
            return {}, str(error)
        is_whole = all(number in reviews for number in range(1, count + 1))
        return reviews, "" if is_whole else "it gave no verdict on a sentence"

    def _after_review(
        self, claim: Claim, cited: Sequence[PromptSource], doubt: Objection | None, review: ClaimReview | None
    ) -> Objection | None:
        """Approval counts for as much as is quoted for it. Without a quotation, the rules decide."""
        if review and not review.supported:
            return Objection("second look", "the model finds that its source does not say so")
        quotes, offered = _verified(review, cited), (review and review.quotes) or ()
        if offered and not quotes:
            return Objection("second look", "the lines that are quoted for it are not in its source")
        if claim.is_inference and not quotes:
            return Objection("second look", "it quoted no code that suggests it")
        if self._checker.can_compare(claim.text, _original_text(cited)):
            return None if quotes and quotes == offered and bears_on(quotes, claim.text) else doubt
        # A team's own template may ask for no quotation, and then the bare verdict is all there is.
        if quotes or (review and review.quotes is None):
            return None
        return Objection("second look", "it quoted nothing for it, and no other layer can judge it")


def look_prompt(prompts: Prompts, claims: Sequence[Claim], given: Mapping[int, PromptSource]) -> Prompt:
    cited = {number: given[number] for number in sorted({n for claim in claims for n in claim.evidence})}
    prompt = prompts.make(
        "second_look", "verdicts", verdicts_schema(len(claims)), sources=cited, sentences=claims
    )
    return replace(prompt, reply_tokens=len(claims) * _TOKENS_A_REVIEW)


def _verified(review: ClaimReview | None, cited: Sequence[PromptSource]) -> tuple[str, ...]:
    shown = [f"{source.heading}\n{source.text}" for source in cited]
    quotes = (review and review.quotes) or ()
    return tuple(quote for quote in quotes if any(is_quoted_from(quote, text) for text in shown))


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
    return names.union(*(source.known for source in (*cited, *originals_of(cited))))
