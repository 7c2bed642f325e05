"""Putting doubts to a model, within a share of the build's budget, and keeping what it says."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from wikigen.config import Settings
from wikigen.llm.cost import Cost
from wikigen.llm.page_writer import room_for_evidence
from wikigen.llm.prompt_sources import LONGEST_SOURCE, shortened
from wikigen.llm.prompts import Prompts, choice_schema
from wikigen.llm.providers.errors import CallFailed, OverBudget, Overflow
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.replies import Unreadable, read_choice
from wikigen.llm.reply_store import ReplyStore
from wikigen.llm.scheduler import Scheduler
from wikigen.llm.verdicts.doubts import DoubtfulJudgement
from wikigen.storage.cache import content_key

BUDGET_SHARE = 0.2
_VERDICTS = ("yes", "no", "unsure")
_TOKENS_A_REPLY = 8
_MOST_HALVINGS = 2


class Referee:
    def __init__(self, settings: Settings, kept: ReplyStore, progress: Callable[[str], None]) -> None:
        self._settings, self._kept, self._progress = settings, kept, progress
        self._scheduler, self._prompts = Scheduler(settings, kept, progress), Prompts(settings)
        self.caller = self._scheduler.caller
        provider, templates = self.caller.provider, self._prompts.digest("system", "tie", "standing")
        self._judge = content_key(provider.name, provider.window, templates)
        self._known = {key: word for key, (judge, word) in kept.verdicts().items() if judge == self._judge}
        self._failures: dict[str, CallFailed] = {}  # by the doubt's key
        self.foreseen = Cost()  # in a dry run
        self.tally = dict.fromkeys((*_VERDICTS, "unreadable", "waiting"), 0)

    def foresee(self, doubts: Sequence[DoubtfulJudgement]) -> None:
        prompts = (self._prompt(doubt) for doubt in doubts if doubt.key not in self._known)
        due = (Cost(1, one.tokens + _TOKENS_A_REPLY) for one in prompts if not self._scheduler.saved(one))
        self.foreseen = sum(due, Cost())

    def judge(self, doubts: Sequence[DoubtfulJudgement]) -> None:
        self.caller.provider.require_setup()
        budget = self.caller.budget
        budget.held_back = int((1 - BUDGET_SHARE) * (budget.cap or 0))
        with ThreadPoolExecutor(self._settings.llm_parallel) as pool:
            try:
                for done, word in enumerate(pool.map(self._verdict, doubts), 1):
                    self.tally[word] += 1
                    self._progress(f"{done:,} of {len(doubts):,} doubts judged, {budget.spent:,} tokens")
            except BaseException as error:
                self.caller.stop(error)
                pool.shutdown(cancel_futures=True)
                raise
        budget.held_back = 0

    @property
    def is_over_budget(self) -> bool:
        return any(isinstance(failure, OverBudget) for failure in self._failures.values())

    def warnings(self) -> list[str]:
        causes = Counter(str(one) for one in self._failures.values() if not isinstance(one, OverBudget))
        return [
            f"{count:,} of the doubtful reasons and decisions got no verdict, because {cause}; "
            "the next build tries again."
            for cause, count in sorted(causes.items())
        ]

    def _verdict(self, doubt: DoubtfulJudgement) -> str:
        if doubt.key in self._known:
            return self._known[doubt.key]
        try:
            word = read_choice(self._reply(doubt), "verdict", _VERDICTS)
            self._kept.keep_verdict(doubt.key, self._judge, word)
        except Unreadable:
            return "unreadable"
        except CallFailed as failure:
            self._failures[doubt.key] = failure
            return "waiting"
        except Exception as error:  # What cannot be kept, as on a full disk, must not be paid for.
            self.caller.stop(error)
            raise
        return word

    def _reply(self, doubt: DoubtfulJudgement) -> Reply:
        for halvings in range(_MOST_HALVINGS):
            with suppress(Overflow):
                return self._scheduler.ask(self._prompt(doubt, halvings))
        return self._scheduler.ask(self._prompt(doubt, _MOST_HALVINGS))

    def _prompt(self, doubt: DoubtfulJudgement, halvings: int = 0) -> Prompt:
        room = min(room_for_evidence(self.caller.provider.window) // len(doubt.sources), LONGEST_SOURCE)
        if halvings:
            room = min(room, max(len(source.text) for source in doubt.sources)) >> halvings
        sources = {number: shortened(source, room) for number, source in enumerate(doubt.sources, 1)}
        return self._prompts.make(
            doubt.template, "verdicts", choice_schema("verdict", _VERDICTS), sources=sources
        )
