"""One page's prose: draft, check, try once more; and in parts where the evidence is too much for one call."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from wikigen.llm.page_inputs import PageInput
from wikigen.llm.prompt_sources import PromptSource, fitted, from_sentence, shortened
from wikigen.llm.prompts import Prompts, record_schema, sentences_schema, topics_of
from wikigen.llm.providers.caller import reply_tokens
from wikigen.llm.providers.errors import CallFailed, Overflow
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import Exchange, KeptSentence, ProseRecord, SentenceVerdict
from wikigen.llm.replies import Unreadable, read_claims
from wikigen.llm.reply_store import call_key
from wikigen.llm.verify.checker import ClaimChecker
from wikigen.llm.verify.judge import Judge, Judgement, Passed
from wikigen.llm.verify.relations import CodeFacts
from wikigen.storage.cache import content_key

# However large the window: when one function changes, only its part is paid for again.
_LARGEST_PART = 32_000  # bytes
_BYTES_A_TOKEN = 3
_INSTRUCTION_TOKENS = 550
_SHORTEST_SOURCE = 200
_FAIR_SHARE = 500  # bytes of a source that are still worth showing
_MOST_ON_A_PAGE = 8
_ENOUGH = 3  # sentences
_MOST_LOST = 0.2  # of a section's sentences
_MOST_OVERFLOWS = 6
_TOKENS_A_SENTENCE = 100  # at most, with its JSON
_LEANING = re.compile(
    r"(It|Its|They|Their|Th(is|at|ese|ose)|(All |Any )?[Oo]ther(s|wise)?|Instead|Such|However|If (not|so)"
    r"|The (former|latter|rest|same|others?)|In (that|this|either) case|After that)\b"
)


def room_for_evidence(window: int) -> int:
    """In bytes. A second attempt also quotes the first reply."""
    tokens = window - 2 * reply_tokens(window) - _INSTRUCTION_TOKENS
    return max(tokens * _BYTES_A_TOKEN, 3 * _SHORTEST_SOURCE)


def parts_of(
    sources: Sequence[PromptSource], window: int, is_one_story: bool = False
) -> list[list[PromptSource]]:
    """One story, such as a decision's, is told worse in parts than from sources that are cut."""
    room = room_for_evidence(window)
    if len(sources) == 1:
        return [fitted(sources, room, _SHORTEST_SOURCE)]
    if is_one_story and len(whole := fitted(sources, min(room, _LARGEST_PART), _FAIR_SHARE)) == len(sources):
        return [whole]
    if sum(source.size for source in sources) <= min(room, _LARGEST_PART):
        return [list(sources)]
    return [part for half in _halves(sources) for part in parts_of(half, window)]


def _halves(sources: Sequence[PromptSource]) -> tuple[Sequence[PromptSource], Sequence[PromptSource]]:
    """The cut is chosen by a label near the middle, so it stays there when a source grows or is added."""
    margin = max(len(sources) // 3, 1)
    cut = min(range(margin, len(sources) - margin + 1), key=lambda at: content_key(sources[at].label))
    return sources[:cut], sources[cut:]


def draft_prompt(
    prompts: Prompts,
    page_input: PageInput,
    given: dict[int, PromptSource],
    partial: bool,
    rejected: Sequence[SentenceVerdict] = (),
    problem: str = "",
) -> Prompt:
    most = page_input.most
    prompt = prompts.make(
        "section" if page_input.kind == "section" else "page",
        "sentences",
        record_schema(
            sentences=sentences_schema(topics_of(page_input.kind), len(rejected) or most, len(given))
        ),
        kind=page_input.kind,
        subject=page_input.subject,
        sources=given,
        partial=partial,
        rejected=rejected,
        problem=problem,
        most=most,
        heading=page_input.heading,
        headings=page_input.headings,
    )
    return replace(prompt, reply_tokens=most * _TOKENS_A_SENTENCE)


def _without_orphans(found: Judgement) -> list[Passed]:
    """A sentence that leans on the one before it goes with that one, or it would seem to lean on another."""
    kept, follows_gap = [], False
    for passed in found.outcomes.values():
        follows_gap = not passed or (follows_gap and bool(_LEANING.match(passed.text)))
        if passed and not follows_gap:
            kept.append(passed)
    return kept


@dataclass
class PageWriter:
    """For one page, once. `ask` raises `CallFailed` where a later build may do better."""

    page_input: PageInput
    model: str
    window: int
    prompts: Prompts
    checker: ClaimChecker
    ask: Callable[[Prompt], Reply]
    facts: CodeFacts
    _exchanges: list[Exchange] = field(default_factory=list)
    _problems: list[str] = field(default_factory=list)
    _overflows: int = 0
    _interrupted: str = ""

    @property
    def layers(self) -> tuple[str, ...]:
        return (*self.checker.layers, "second look")

    def for_input(self, page_input: PageInput) -> "PageWriter":
        return PageWriter(
            page_input, self.model, self.window, self.prompts, self.checker, self.ask, self.facts
        )

    def write(self) -> ProseRecord:
        passed = self._summary(self.page_input.sources)[: max(_MOST_ON_A_PAGE, self.page_input.most)]
        sentences = tuple(
            KeptSentence(
                one.text, one.topic, tuple(source.digest for source in one.sources), one.names, one.quotes
            )
            for one in passed
        )
        problems = tuple(dict.fromkeys(self._problems))
        page_input, exchanges = self.page_input, tuple(self._exchanges)
        return ProseRecord(
            page_input.inputs,
            page_input.evidence,
            self.model,
            self.layers,
            sentences,
            exchanges,
            problems,
            self._interrupted,
        )

    def _summary(self, sources: Sequence[PromptSource]) -> list[Passed]:
        parts = parts_of(sources, self.window, self.page_input.is_one_story)
        by_part = [self._fitted(part, partial=len(parts) > 1) for part in parts]
        passed = list({one.text: one for part in by_part for one in part}.values())
        if len(parts) == 1 or sum(map(bool, by_part)) < 2:
            return passed
        about = f"about {self.page_input.subject}"
        summaries = [from_sentence(one.text, about, one.sources, frozenset(one.names)) for one in passed]
        if len(parts_of(summaries, self.window)) >= len(parts):  # another round would not reduce the parts
            return passed
        return self._summary(summaries) or passed

    def _fitted(self, sources: Sequence[PromptSource], partial: bool) -> list[Passed]:
        """The server knows its window better than the settings do."""
        try:
            return self._checked(sources, partial)
        except Overflow as error:
            self._overflows += 1
            length = len(sources[0].text) // 2
            if self._overflows > _MOST_OVERFLOWS or (len(sources) == 1 and length < _SHORTEST_SOURCE):
                self._problems.append(str(error))
                return []
            smaller = _halves(sources) if len(sources) > 1 else ([shortened(sources[0], length)],)
            passed = [one for half in smaller for one in self._fitted(half, True)]
            self._overflows -= bool(passed)
            return passed

    def _checked(self, sources: Sequence[PromptSource], partial: bool) -> list[Passed]:
        given = dict(enumerate(sources, 1))
        found, problem = self._attempt(draft_prompt(self.prompts, self.page_input, given, partial), given)
        passed, rejected = found.passed, found.rejected
        # What says enough is not worth two more calls, unless it is a section with large gaps.
        has_gaps = self.page_input.kind == "section" and len(rejected) > _MOST_LOST * len(found.verdicts)
        says_enough = len(passed) >= _ENOUGH and not has_gaps
        if (rejected and not says_enough) or (problem and not passed):
            # If only unsupported content was rejected, the retry needs just the sources that were cited.
            if passed and all(
                verdict.layer in ("words", "negation", "graph", "entailment", "second look")
                for verdict in rejected
            ):
                given = {n: given[n] for n in given if any(n in verdict.evidence for verdict in rejected)}
            again = draft_prompt(self.prompts, self.page_input, given, partial, rejected, problem)
            try:
                retry, problem = self._attempt(again, given, [one.text for one in passed])
                found = found.mended(retry)
            except Overflow as error:
                problem = str(error)
            except CallFailed as failure:  # keep the sentences that passed; a later build retries
                self._interrupted = str(failure)
        if problem:
            self._problems.append(problem)
        return _without_orphans(found) if self.page_input.kind == "section" else found.passed

    def _attempt(
        self, prompt: Prompt, given: dict[int, PromptSource], known: Sequence[str] = ()
    ) -> tuple[Judgement, str]:
        """What became of each sentence, and what was wrong with the reply as a whole."""
        reply, key = self.ask(prompt), call_key(self.model, prompt)
        try:
            claims = [claim for claim in read_claims(reply) if claim.text not in known]
        except Unreadable as error:
            self._exchanges.append(Exchange(key, prompt.purpose, problem=str(error)))
            return Judgement({}, []), str(error)
        judge = Judge(self.checker, self.prompts, self.ask, self.facts)
        found = judge.judge(claims, given, self.page_input.names, topics_of(self.page_input.kind))
        problem = "the reply was cut off" if reply.cut_off else ""
        self._exchanges.append(Exchange(key, prompt.purpose, tuple(found.verdicts), problem))
        if found.look:
            self._exchanges.append(Exchange(call_key(self.model, found.look), "verdicts", (), found.problem))
        if found.problem:
            self._problems.append(f"in the second look, {found.problem}")
        return found, problem
