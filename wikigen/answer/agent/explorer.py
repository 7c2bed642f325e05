"""An answer in a model's words: from what was retrieved, and what it finds in a few steps of its own.

A step is JSON under a schema rather than a provider's tool call, so any model that can write a page can
also explore.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wikigen.answer.agent.notebook import Notebook
from wikigen.answer.agent.picker import ModelPicker
from wikigen.answer.agent.wording import not_recorded, quoted_instead, worded
from wikigen.answer.ask import answer_question
from wikigen.answer.conversation import in_conversation
from wikigen.answer.published_build import PublishedBuild
from wikigen.config import Settings
from wikigen.errors import WikigenError
from wikigen.llm.page_writer import room_for_evidence
from wikigen.llm.prompt_sources import PromptSource, names_of
from wikigen.llm.prompts import Prompts, record_schema, sentences_schema, topics_of
from wikigen.llm.providers.budget import Budget
from wikigen.llm.providers.caller import Caller
from wikigen.llm.providers.clients import provider_for
from wikigen.llm.providers.errors import CallFailed, Overflow
from wikigen.llm.records import SentenceVerdict
from wikigen.llm.replies import Claim, Unreadable, claims_in, read_object
from wikigen.llm.verify.checker import best_checker
from wikigen.llm.verify.judge import Judge, Judgement
from wikigen.llm.verify.relations import CodeFacts
from wikigen.model.answers import Answer, Question
from wikigen.text.redaction import redact

MOST_STEPS = 6

_STEP_NAMES = {
    "file_tree": "Listing the files in",
    "file_outline": "Outlining",
    "read_lines": "Reading",
    "search": "Searching for",
    "graph": "Following the graph from",
    "why": "Looking up the reasons behind",
    "ask": "Looking for",
}
_ENDINGS = ("answer", "not_recorded")
_TOPICS = topics_of("answer")
_WITHOUT_A_RECORD = ("correction", "inference")  # what can be said where no answer is recorded
_LARGEST_NOTEBOOK = 48_000  # bytes
_TURNS_SHOWN = 3


class Explorer:
    """Made once and shared between threads."""

    def __init__(self, settings: Settings) -> None:
        self._provider = provider_for(settings)
        self._provider.require_setup()
        self._prompts = Prompts(settings)
        self._budget = settings.llm_budget
        self._picks: dict[str, str] = {}
        self._checker, warnings = best_checker(settings.language)
        for warning in warnings:
            logging.getLogger("wikigen").warning(warning)

    def answer(
        self,
        store: PublishedBuild,
        question: Question,
        limit: int,
        on_step: Callable[[str], None],
        needs_model: bool = True,
    ) -> Answer:
        """Where the model fails or nothing that it says passes the check, the quoted answer stands.

        A wrong key or address is an error only for one who `needs_model`. A site's reader cannot mend it.
        """
        try:
            return self._answer(store, question, limit, on_step)
        except WikigenError as error:
            if needs_model:
                raise
            # If it was not the model that failed, this fails in the same way.
            quoted = answer_question(store, question, limit)
            logging.getLogger("wikigen").warning("Answering without the model. %s", error)
            return quoted

    def _answer(
        self, store: PublishedBuild, question: Question, limit: int, on_step: Callable[[str], None]
    ) -> Answer:
        caller = Caller(self._provider, Budget(self._budget))
        shown = _as_shown(store, question)
        room = min(room_for_evidence(self._provider.window), _LARGEST_NOTEBOOK)
        picker = ModelPicker(shown, self._prompts, caller, room, on_step, self._picks)
        retrieved = answer_question(store, question, limit, picker.pick)
        if picker.failure:
            return _without_model(retrieved, picker.failure)
        if retrieved.lacks_its_subject:  # Whatever the model found would be about something else.
            return retrieved
        notebook = Notebook(store, room)
        notebook.note("retrieval", notebook.add_answer(retrieved))
        on_step(f"Retrieved {len(retrieved.citations)} of the repository's passages")
        facts = CodeFacts(store.graph, store.catalog.resolver, store.catalog.files.get)
        judge = Judge(self._checker, self._prompts, caller.call, facts)
        exploration = _Exploration(store, shown, notebook, self._prompts, caller, judge, on_step)
        try:
            found = exploration.run()
        except (CallFailed, Unreadable) as failure:
            return _without_model(retrieved, failure)
        asks_why = in_conversation(question, store.catalog.name)[0].intent == "why"
        if answer := worded(found, retrieved, asks_why, limit):
            return answer
        if exploration.found_nothing:
            return not_recorded(retrieved, limit)
        on_step("Nothing that the model wrote passed the check, so the answer is quoted")
        return quoted_instead(found.outcomes, notebook.sources, retrieved, limit)


@dataclass
class _Exploration:
    store: PublishedBuild
    question: Question
    notebook: Notebook
    prompts: Prompts
    caller: Caller
    judge: Judge
    on_step: Callable[[str], None]
    found_nothing: bool = False  # The model finds that the answer is not recorded.

    def run(self) -> Judgement:
        taken: list[tuple[str, str, str]] = []
        while True:
            # A model that repeats itself will get no further.
            may_explore = len(taken) < MOST_STEPS and len(set(taken)) == len(taken)
            reply, given = self._turn(may_explore)
            tool, target, query = (str(reply.get(key) or "") for key in ("tool", "target", "query"))
            if tool == "not_recorded":
                self.found_nothing = True
                beside = [claim for claim in _claims(reply) if claim.topic in _WITHOUT_A_RECORD]
                return self._checked(beside, given)
            if tool in ("answer", "") or not may_explore:
                return self._checked(_claims(reply), given)
            subject = " in ".join(filter(None, [query, target]))[:120] or "the repository"
            self.on_step(f"{_STEP_NAMES.get(tool, 'Trying an unknown tool on')} {subject}")
            self.notebook.use(tool, target, query)
            taken.append((tool, target, query))

    def _checked(self, claims: Sequence[Claim], given: dict[int, PromptSource]) -> Judgement:
        if claims:
            self.on_step("Checking each sentence against its source")
        names = names_of([self.store.catalog.name])
        first = self.judge.judge(claims, given, names, _TOPICS)
        if not first.rejected:
            return first
        self.on_step(f"Asking again for {len(first.rejected)} of {len(first.verdicts)} sentences")
        try:
            reply, given = self._turn(False, first.rejected)
            said = {one.text for one in first.passed}
            again = [claim for claim in _claims(reply) if claim.text not in said]
            return first.mended(self.judge.judge(again, given, names, _TOPICS))
        except (CallFailed, Unreadable):
            if first.passed:
                return first
            raise

    def _turn(
        self, may_explore: bool, rejected: Sequence[SentenceVerdict] = ()
    ) -> tuple[dict[str, Any], dict[int, PromptSource]]:
        schema = record_schema(
            tool={"type": "string", "enum": [*_ENDINGS, *(_STEP_NAMES if may_explore else ())]},
            target={"type": "string"},
            query={"type": "string"},
            sentences=sentences_schema([*_TOPICS, *_WITHOUT_A_RECORD], most=5, sources=4),
        )
        question, overflows = self.question, 0
        while True:
            given, notes = self.notebook.shown()
            prompt = self.prompts.make(
                "answer",
                "step",
                schema,
                question=redact(" ".join(question.text.split())),
                earlier=[(redact(t.question), redact(t.answer)) for t in question.earlier[-_TURNS_SHOWN:]],
                focus=question.focus,
                sources=given,
                notes=notes,
                may_explore=may_explore,
                rejected=rejected,
            )
            try:
                return read_object(self.caller.call(prompt), "sentences", "tool"), given
            except Overflow:
                overflows += 1
                if overflows > 2:
                    raise
                self.notebook.room //= 2


def _as_shown(store: PublishedBuild, question: Question) -> Question:
    """The model is told of the subject that was settled on, so that it does not choose another."""
    query, pointed_at = in_conversation(question, store.catalog.name)
    if pointed_at or query.refers != "nothing":
        return replace(question, focus=pointed_at)
    # A page that is no code says nothing of a question that has its own subject.
    return replace(question, focus=None) if question.focus and question.focus.form == "page" else question


def _without_model(retrieved: Answer, failure: Exception) -> Answer:
    logging.getLogger("wikigen").warning("Answering without the model, because %s.", failure)
    return retrieved


def _claims(reply: dict[str, Any]) -> list[Claim]:
    claims = claims_in(reply.get("sentences"))
    return [replace(claim, is_inference=claim.topic == "inference") for claim in claims]
