"""Having a model write the pages that lack prose: side by side, the most important first."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property

from wikigen.config import Settings
from wikigen.llm.article_writer import write_article
from wikigen.llm.cost import Cost, estimate, estimate_article
from wikigen.llm.page_inputs import PageInput
from wikigen.llm.page_writer import PageWriter
from wikigen.llm.prompts import Prompts
from wikigen.llm.providers.budget import Budget
from wikigen.llm.providers.caller import Caller
from wikigen.llm.providers.clients import provider_for
from wikigen.llm.providers.errors import CallFailed
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import ProseRecord
from wikigen.llm.replies import is_usable
from wikigen.llm.reply_store import ReplyStore, call_key
from wikigen.llm.verify.checker import ClaimChecker, available_layers, best_checker
from wikigen.llm.verify.relations import CodeFacts
from wikigen.storage.cache import content_key

_SUMMARY_TOKENS = 3000  # what a page that sums up others usually costs
_MOST_HELD_BACK = 0.2  # of the budget, for those pages


class Scheduler:
    def __init__(
        self,
        settings: Settings,
        kept: ReplyStore,
        progress: Callable[[str], None],
        caller: Caller | None = None,
    ) -> None:
        """`caller` has made this build's earlier calls, and knows what they cost."""
        self.caller = caller or Caller(provider_for(settings), Budget(settings.llm_budget), patient=True)
        self.provider = self.caller.provider
        self.failures: dict[str, str] = {}  # by page
        self.warnings: list[str] = []
        self._settings, self._kept, self._progress = settings, kept, progress
        self._prompts = Prompts(settings)
        self._writer = content_key(self.provider.name, self.provider.window, self._prompts.version)
        self._layers = available_layers(settings.language)
        self._done = self._due = 0
        # An article's sections have threads of their own, so the pool of pages does not bound the calls.
        self._slots = threading.Semaphore(settings.llm_parallel)

    def finished(self, page_input: PageInput) -> ProseRecord | None:
        """This model's kept result for these inputs, unless another attempt could improve on it."""
        record = self._earlier(page_input)
        if not record or record.interrupted or (record.problems and self._settings.llm_retry):
            return None
        if record.problems and any(self._kept.was_cut_short(one.call) for one in record.exchanges):
            return None
        if not record.sentences and record.evidence != page_input.evidence:
            return None
        return record if set(record.layers).issuperset(self._layers) else None

    def cost(self, page_input: PageInput) -> Cost:
        window, is_kept = self.provider.window, self._is_kept
        if page_input.kind == "article":
            return estimate_article(page_input, self._earlier(page_input), window, self._prompts, is_kept)
        return estimate(page_input, window, self._prompts, is_kept)

    def write(
        self, page_inputs: Sequence[PageInput], pages_above: int, facts: CodeFacts
    ) -> dict[str, ProseRecord]:
        """Write these pages, reserving some budget for the `pages_above` summary pages that come later."""
        if not page_inputs:
            return {}
        budget, checker = self.caller.budget, self._checker
        budget.held_back = int(min(pages_above * _SUMMARY_TOKENS, _MOST_HELD_BACK * (budget.cap or 0)))
        self._due += len(page_inputs)
        futures: dict[str, Future[ProseRecord | None]] = {}
        with ThreadPoolExecutor(self._settings.llm_parallel) as pool:
            try:
                for page_input in page_inputs:
                    turn = ExitStack()
                    if budget.cap is not None:  # twice the estimate allows for second attempts
                        turn.enter_context(budget.page(2 * self.cost(page_input).tokens + 1))
                    futures[page_input.page] = pool.submit(self._write, page_input, checker, facts, turn)
                return {page: record for page, future in futures.items() if (record := future.result())}
            except BaseException as error:
                self.caller.stop(error)
                pool.shutdown(cancel_futures=True)
                raise

    def _earlier(self, page_input: PageInput) -> ProseRecord | None:
        return self._kept.record(page_input.page, page_input.inputs, self._writer)

    def _is_kept(self, prompt: Prompt) -> bool:
        return bool(self.saved(prompt))

    @cached_property
    def _checker(self) -> ClaimChecker:
        checker, warnings = best_checker(self._settings.language)
        self.warnings += warnings
        return checker

    def _write(
        self, page_input: PageInput, checker: ClaimChecker, facts: CodeFacts, turn: ExitStack
    ) -> ProseRecord | None:
        provider = self.provider
        with turn:
            try:
                writer = PageWriter(
                    page_input, provider.name, provider.window, self._prompts, checker, self.ask, facts
                )
                if page_input.kind == "article":
                    earlier, parallel = self._earlier(page_input), self._settings.llm_parallel
                    record = write_article(writer, earlier, parallel, self._is_kept)
                else:
                    record = writer.write()
                self._kept.keep_record(page_input.page, self._writer, record)
                if record.interrupted:
                    self.failures[page_input.page] = record.interrupted
                return record
            except CallFailed as failure:
                self.failures[page_input.page] = str(failure)
                return None
            except Exception as error:  # such as a full disk: what cannot be kept must not be paid for
                self.caller.stop(error)
                raise
            finally:
                self._done += 1
                self._progress(f"{self._done:,} of {self._due:,}, {self.caller.budget.spent:,} tokens")

    def ask(self, prompt: Prompt) -> Reply:
        if saved := self.saved(prompt):
            return saved
        with self._slots:
            reply = self.caller.call(prompt)
        self._kept.keep_reply(self.provider.name, prompt, reply)
        return reply

    def saved(self, prompt: Prompt) -> Reply | None:
        key = call_key(self.provider.name, prompt)
        reply = self._kept.reply(key)
        if reply and reply.cut_off and self._kept.was_cut_short(key):
            return None
        is_spoilt = reply and self._settings.llm_retry and not is_usable(reply, prompt)
        return None if is_spoilt else reply
