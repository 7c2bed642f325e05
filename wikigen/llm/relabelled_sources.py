"""Finding the source of a kept sentence again when only its label, or the cut of its excerpt, has changed.

A label has an author's name and a decision's status, and a later release may judge either differently.
The kept prompts say what the model was shown, so its words can be looked for in today's evidence.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from wikigen.git.roles import is_readme
from wikigen.llm.page_inputs import PageInput
from wikigen.llm.prompt_sources import PromptSource, from_evidence, from_lines, in_full
from wikigen.llm.records import ProseRecord
from wikigen.llm.reply_store import ReplyStore
from wikigen.model import grouped
from wikigen.model.corpus import Corpus

_SHOWN = re.compile(r"^\[\d+\] (.*?)(?: \(cut: .*\))?\n((?:(?:  .*)?\n)*)", re.M)
_TELLS_OF_PAST = re.compile(
    r", (?:status: (?:superseded|deprecated|rejected)|later reversed|turned down|not borne out"
    r"|its code has been removed|it reversed this decision)"
)


class RelabelledSources:
    def __init__(self, kept: ReplyStore, corpus: Corpus) -> None:
        self._kept, self._evidence = kept, corpus.knowledge.evidence.values()
        self._snapshot = corpus.snapshot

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
            if shown.digest not in found and (readme := self._in_readme(shown)):
                found[shown.digest] = readme
        return found

    def _in_readme(self, shown: PromptSource) -> PromptSource | None:
        """Releases differ in the line at which they begin to quote a README."""
        path = shown.label.removeprefix("doc ")
        file = self._snapshot.files.get(path) if is_readme(path) else None
        found = file and re.search(r"\s+".join(map(re.escape, shown.text.split())), file.text)
        if not (file and found):
            return None
        first, last = (file.text.count("\n", 0, place) + 1 for place in found.span())
        return from_lines(file, (first, last), self._snapshot.commit, path, shown.label, "doc")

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
