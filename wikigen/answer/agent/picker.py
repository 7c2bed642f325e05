"""A model's choice among the candidates for an answer. It gives a number, so it never words a quotation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wikigen.answer.abstention import Verdict
from wikigen.answer.evidence_ranking import AnswerCandidate
from wikigen.learned import ANSWER_LEAD, ANSWERED
from wikigen.llm.prompt_sources import from_passage, shortened
from wikigen.llm.prompts import Prompts, choice_schema
from wikigen.llm.providers.caller import Caller
from wikigen.llm.providers.errors import CallFailed, Overflow
from wikigen.llm.replies import Unreadable, read_choice
from wikigen.model.answers import Question
from wikigen.storage.cache import content_key
from wikigen.text.redaction import redact

_MOST_OFFERED = 8
_LEAST_ROOM = 600  # bytes for each passage; a small window is offered fewer passages, not scraps of all


@dataclass
class ModelPicker:
    """For one question."""

    question: Question
    prompts: Prompts
    caller: Caller
    room: int  # bytes of evidence that a prompt can take
    on_step: Callable[[str], None]
    choices: dict[str, str]  # the choices so far, by a digest of their prompts
    failure: CallFailed | None = None  # The server or the budget gave out, so further calls would be in vain.

    def pick(self, verdict: Verdict, fit: list[AnswerCandidate]) -> Verdict:
        offered = fit[: min(_MOST_OFFERED, max(self.room // _LEAST_ROOM, 1))]
        self.on_step("Choosing among the passages that may answer")
        try:
            choice = self._choice(offered)
        except (Unreadable, Overflow):
            return verdict
        except CallFailed as failure:
            self.failure = failure
            return verdict
        if choice == "unsure":
            return verdict
        if choice == "none":
            return replace(verdict, confidence=min(verdict.confidence, ANSWER_LEAD))
        picked = offered[int(choice) - 1]
        # The learned confidence is that of the first. Any other is taken to be just sure enough to state.
        confidence = max(verdict.confidence if picked is verdict.candidates[0] else 0.0, ANSWERED)
        others = (one for one in verdict.candidates if one is not picked)
        return replace(verdict, candidates=[picked, *others], confidence=confidence)

    def _choice(self, offered: Sequence[AnswerCandidate]) -> str:
        sources = {
            number: shortened(from_passage(one.evidence, one.quote), self.room // len(offered))
            for number, one in enumerate(offered, 1)
        }
        choices = [*map(str, sources), "none", "unsure"]
        prompt = self.prompts.make(
            "pick",
            "verdicts",
            choice_schema("pick", choices),
            sources=sources,
            question=redact(" ".join(self.question.text.split())),
            earlier=[redact(turn.question) for turn in self.question.earlier[-1:]],
            focus=self.question.focus,
        )
        key = content_key(prompt.text)
        if key not in self.choices:
            self.choices[key] = read_choice(self.caller.call(prompt), "pick", choices)
        return self.choices[key]
