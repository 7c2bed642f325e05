"""Finding the source of a kept sentence again when only its label has changed.

A label has an author's name and a decision's status, and a later release may judge either differently.
The kept prompts say what the model was shown, so its words can be looked for in today's evidence.
"""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from wikigen.llm.page_inputs import PageInput
from wikigen.llm.prompt_sources import PromptSource, from_evidence, in_full
from wikigen.llm.records import ProseRecord
from wikigen.llm.reply_store import ReplyStore
from wikigen.model import grouped
from wikigen.model.evidence import Evidence

_SHOWN = re.compile(r"^\[\d+\] (.*?)(?: \(cut: .*\))?\n((?:(?:  .*)?\n)*)", re.M)
_TELLS_OF_PAST = re.compile(
    r", (?:status: (?:superseded|deprecated|rejected)|later reversed|turned down|not borne out"
    r"|its code has been removed|it reversed this decision)"
)


class RelabelledSources:
    def __init__(self, kept: ReplyStore, evidence: Collection[Evidence]) -> None:
        self._kept, self._evidence = kept, evidence

    def of(self, page_input: PageInput, record: ProseRecord) -> dict[str, PromptSource]:
        """By the digest that they had. What has since ceased to hold, or come to hold, is not found."""
        found = {}
        for shown in self._shown(record):
            was_past, words = bool(_TELLS_OF_PAST.search(shown.label)), _words(shown.text)
            for source in self._by_place.get(_place(shown), ()):
                # A former page is shown as a record of its time, whatever has become of its decision.
                agrees = page_input.kind == "former" or was_past == (page_input.is_past or source.outdated)
                if agrees and words in _words(source.text):
                    found[shown.digest] = source
        return found

    def _shown(self, record: ProseRecord) -> Iterable[PromptSource]:
        prompts = (self._kept.prompt(exchange.call) for exchange in record.exchanges)
        return {PromptSource(label, text) for prompt in prompts for label, text in _SHOWN.findall(prompt)}

    @cached_property
    def _by_place(self) -> dict[str, list[PromptSource]]:
        sources = (in_full(from_evidence(item)) for item in self._evidence)
        return grouped((_place(source), source) for source in sources)


def _place(source: PromptSource) -> str:
    """Such as "commit 1a2b3c4d" or "changelog HISTORY.md"."""
    return source.label.partition(",")[0]


def _words(text: str) -> str:
    return " ".join(text.split())
