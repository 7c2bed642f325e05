"""A model's prose for each page; or, without a model, the kept prose that still holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wikigen.config import Settings
from wikigen.model import Staged
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph
from wikigen.model.pages import Outline, Prose
from wikigen.storage.kept import KeptFolder

if TYPE_CHECKING:
    from wikigen.llm.verdicts.referee import Referee


@dataclass(frozen=True)
class ProseOutcome:
    prose: Prose = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)  # `llm` in `build --json`, if any
    notes: list[str] = field(default_factory=list)  # lines to tell the user
    accounts: list[dict[str, Any]] = field(default_factory=list)  # what `wikigen prose` shows of each page


def write_prose(
    corpus: Corpus,
    graph: Graph,
    outline: Outline,
    settings: Settings,
    kept: KeptFolder,
    dry_run: bool,
    progress: Callable[[str], None],
    referee: "Referee | None" = None,
) -> Staged[ProseOutcome]:
    """`referee` has judged this build's doubts, out of the same budget."""
    if not settings.llm and not kept.exists("prose"):
        return ProseOutcome(), []
    from wikigen.llm import report
    from wikigen.llm.article_inputs import plan_articles
    from wikigen.llm.former_pages import former_pages
    from wikigen.llm.page_inputs import plan_inputs
    from wikigen.llm.page_results import PageResults
    from wikigen.llm.reply_store import ReplyStore
    from wikigen.llm.scheduler import Scheduler
    from wikigen.llm.verify.relations import CodeFacts

    # Articles rest on the repository alone, so they can come first, and a budget goes to the top pages.
    tiers = [plan_articles(corpus, graph, outline), *plan_inputs(corpus, graph, outline)]
    with ReplyStore(kept) as kept_prose:
        caller = referee.caller if referee else None
        scheduler = Scheduler(settings, kept_prose, progress, caller) if settings.llm else None
        if scheduler and not dry_run:
            scheduler.provider.require_setup()
        facts = CodeFacts.of(corpus.snapshot, corpus.code, graph)
        page_results = PageResults(kept_prose, scheduler, dry_run, corpus, facts)
        page_results.settle(tiers)
        gone = [page for page in kept_prose.pages() if page not in page_results.entries]
        page_results.place(former_pages(gone, corpus, graph, settings))
        if scheduler and dry_run:
            return ProseOutcome(page_results.prose(), *report.forecast(page_results, scheduler, referee)), []
        figures, notes = report.outcome(page_results, scheduler, referee)
        written = ProseOutcome(
            page_results.prose(), figures, notes, report.accounts(page_results, kept_prose)
        )
        return written, report.warnings(page_results, scheduler) if scheduler else []
