"""The prose of one build: for each page, the record that is used and those of its sentences that hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from wikigen.llm.citing import statement
from wikigen.llm.cost import Cost, unwritten
from wikigen.llm.former_pages import FormerPage
from wikigen.llm.page_inputs import PageInput, with_members
from wikigen.llm.prompt_sources import PromptSource, from_evidence, from_sentence, in_full
from wikigen.llm.records import ProseRecord
from wikigen.llm.relabelled_sources import RelabelledSources
from wikigen.llm.reply_store import ReplyStore
from wikigen.llm.scheduler import Scheduler
from wikigen.llm.verify.judge import Passed
from wikigen.llm.verify.relations import CodeFacts
from wikigen.model.corpus import Corpus
from wikigen.model.pages import FORMER, Prose


@dataclass(frozen=True)
class PageResult:
    page_input: PageInput
    record: ProseRecord | None
    holding: list[Passed]

    @property
    def is_up_to_date(self) -> bool:
        return bool(self.record and self.record.sentences and self.record.inputs == self.page_input.inputs)


class PageResults:
    def __init__(
        self,
        kept: ReplyStore,
        scheduler: Scheduler | None,
        dry_run: bool,
        corpus: Corpus,
        facts: CodeFacts,
    ) -> None:
        self._evidence, self._facts = corpus.knowledge.evidence.values(), facts
        self.entries: dict[str, PageResult] = {}
        # What the model of this build made of each page, now or before.
        self.results: dict[str, ProseRecord] = {}
        self.former: dict[str, list[Passed]] = {}  # by the id of a page that is gone
        self.due: dict[str, Cost] = {}  # in a dry run
        self._kept, self._scheduler, self._dry_run = kept, scheduler, dry_run
        self._relabelled = RelabelledSources(kept, corpus)
        self._sources: dict[str, PromptSource] = {}  # by digest
        self._names: dict[str, frozenset[str]] = {}  # by page: all that the graph ties to its sources
        # By page, what it gives to those that sum it up.
        self._offered: dict[str, Sequence[PromptSource]] = {}

    def settle(self, tiers: Sequence[Sequence[PageInput]]) -> None:
        # A kept sentence may cite a source that now only a page of a later tier is given.
        self._sources = _by_digest(source for tier in tiers for one in tier for source in one.sources)
        for number, tier in enumerate(tiers, 1):
            self._add(tier, pages_above=sum(bool(one.members) for later in tiers[number:] for one in later))

    def _add(self, tier: Sequence[PageInput], pages_above: int) -> None:
        page_inputs = [
            page_input for planned in tier if (page_input := with_members(planned, self._offered)).sources
        ]
        for page_input in page_inputs:
            self._names[page_input.page] = page_input.names.union(
                *(source.known for source in page_input.sources),
                *(self._names.get(page, ()) for page in page_input.members),
            )
        if self._scheduler:
            self._schedule_missing(self._scheduler, page_inputs, pages_above)
        for page_input in page_inputs:
            record = self.results.get(page_input.page)
            # Prose that was paid for stays until there is new prose to take its place.
            if not record or not record.sentences:
                record = self._kept.nearest_record(page_input.page, page_input.inputs)
            entry = self.entries[page_input.page] = PageResult(
                page_input, record, self._holding(page_input, record)
            )
            self._offered[page_input.page] = (
                unwritten(page_input.page) if page_input.page in self.due else _offer(entry)
            )

    def place(self, former: Iterable[FormerPage]) -> None:
        """What holds of a former page goes to its successor, or else stands apart, until it is rewritten."""
        known = frozenset[str]().union(*self._names.values())
        unwritten_kinds = {_kind(page) for page, entry in self.entries.items() if not entry.holding}
        for one in former:
            page_input, page = one.page_input, one.page_input.page
            successor = self.entries.get(one.successor)
            if successor and successor.is_up_to_date:
                continue
            # Parts are drawn anew as a whole, so they are rewritten when all the new ones have prose.
            if _kind(page) not in ("decision", "module", *unwritten_kinds):
                continue
            self._sources |= _by_digest(page_input.sources)
            self._names[page] = known.union(
                page_input.names, *(source.known for source in page_input.sources)
            )
            if successor:
                page_input = replace(page_input, kind="decision", is_past=successor.page_input.is_past)
            holding = self._holding(page_input, self._kept.nearest_record(page, ""))
            if successor:
                said = {passed.text for passed in successor.holding}
                successor.holding.extend(passed for passed in holding if passed.text not in said)
            elif holding:
                self.former[page] = holding

    def prose(self) -> Prose:
        found = {page: entry.holding for page, entry in self.entries.items() if entry.holding}
        found |= {FORMER + page: holding for page, holding in self.former.items()}
        return {page: tuple(map(statement, holding)) for page, holding in found.items()}

    def _schedule_missing(self, scheduler: Scheduler, page_inputs: list[PageInput], pages_above: int) -> None:
        missing = []
        for page_input in page_inputs:
            record = scheduler.finished(page_input)
            if record and len(self._holding(page_input, record)) == len(record.sentences):
                self.results[page_input.page] = record
            else:
                missing.append(page_input)
        if self._dry_run:
            self.due |= {
                page_input.page: cost for page_input in missing if (cost := scheduler.cost(page_input)).calls
            }
        else:
            self.results |= scheduler.write(missing, pages_above, self._facts)

    def _holding(self, page_input: PageInput, record: ProseRecord | None) -> list[Passed]:
        """A sentence holds while all that it cites reads the same, and all that it names is still there."""
        holding, relabelled = [], None
        for one in record.sentences if record else ():
            sources = [self._sources.get(digest) or self._passed_over.get(digest) for digest in one.sources]
            # A sentence on a decision's standing rests on the label itself.
            if record and not all(sources) and one.topic != "standing":
                relabelled = self._relabelled.of(page_input, record) if relabelled is None else relabelled
                sources = [
                    now or relabelled.get(digest) for now, digest in zip(sources, one.sources, strict=True)
                ]
            cited = tuple(filter(None, sources))
            names = self._names[page_input.page].union(*(source.known for source in cited))
            if len(cited) == len(sources) and names.issuperset(one.names):
                holding.append(Passed(one.text, one.topic, cited, one.names, one.quotes, one.section))
        return holding

    @cached_property
    def _passed_over(self) -> dict[str, PromptSource]:
        """By digest. A kept sentence may cite a text that is unchanged, though prompts now prefer others."""
        return _by_digest(in_full(from_evidence(item)) for item in self._evidence)


def _kind(page: str) -> str:
    return page.partition(":")[0]


def _by_digest(sources: Iterable[PromptSource]) -> dict[str, PromptSource]:
    """With their excerpts, since earlier releases gave a model only those, and its sentences cite them."""
    whole = (original for source in sources for original in source.originals)
    return {one.digest: one for source in whole for one in (source.excerpt, source) if one}


def _offer(entry: PageResult) -> list[PromptSource]:
    """The sources that a page gives to summary pages: its sentences, or else its first evidence."""
    page_input = entry.page_input
    if page_input.kind == "decision":
        return []
    about = f"about the {page_input.kind} {page_input.subject}"
    ordered = sorted(entry.holding, key=lambda one: one.topic != "summary")
    offered = [
        from_sentence(one.text, about, one.sources, page_input.names.union(one.names)) for one in ordered
    ]
    return offered or list(page_input.sources[:2])
