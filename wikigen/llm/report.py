"""What a build says about its prose: figures, notes, warnings, and an account of each page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from wikigen.llm.cost import Cost
from wikigen.llm.page_results import PageResult, PageResults
from wikigen.llm.records import ProseRecord, SentenceVerdict
from wikigen.llm.reply_store import ReplyStore
from wikigen.llm.scheduler import Scheduler
from wikigen.llm.verdicts.referee import Referee
from wikigen.model.pages import page_showing

Report = tuple[dict[str, Any], list[str]]  # figures and notes

_PAGES_NAMED = 5


def forecast(page_results: PageResults, scheduler: Scheduler, referee: Referee | None) -> Report:
    judging = referee.foreseen if referee else Cost()
    total, cap = sum(page_results.due.values(), judging), scheduler.caller.budget.cap
    figures = {"model": scheduler.provider.name, **asdict(total), "pages": _pages(page_results.due)}
    notes = [
        f"{scheduler.provider.name} would write {_pages(page_results.due):,} of "
        f"{_pages(page_results.entries):,} pages, in about {total.calls:,} calls and {total.tokens:,} tokens."
    ]
    if rewritten := {
        page: cost for page, cost in page_results.due.items() if page_results.entries[page].holding
    }:
        again = sum(rewritten.values(), Cost())
        figures["rewrite"] = {"pages": _pages(rewritten), **asdict(again)}
        notes.append(
            f"Of those pages, {_pages(rewritten):,} have prose from earlier builds, which stays until it is "
            f"rewritten. Rewriting it takes about {again.calls:,} calls and {again.tokens:,} tokens."
        )
    if judging.calls:
        notes.append(f"Of those calls, {judging.calls:,} would judge doubtful reasons and decisions.")
    if total.calls:
        notes.append("Sentences that fail the check are tried once more, which can double that.")
    if cap is not None and cap < total.tokens:
        notes.append(f"The budget stops it at {cap:,} tokens, spent on the most important pages first.")
    return figures, notes


def outcome(page_results: PageResults, scheduler: Scheduler | None, referee: Referee | None) -> Report:
    """The figures on kept sentences cover all of this wiki's prose; calls and tokens, only this build."""
    pages = _pages(page for page, entry in page_results.entries.items() if entry.holding)
    if not scheduler:
        entries = page_results.entries.values()
        stale = sum(len(entry.record.sentences) - len(entry.holding) for entry in entries if entry.record)
        left_out = f"; sentences left out because their sources changed: {stale:,}" if stale else ""
        note = f"Pages with a model's prose from earlier builds: {pages:,}{left_out}."
        return {}, [note] if pages or stale else []
    records = list(page_results.results.values())
    verdicts = _verdicts(records)
    rejected = Counter(verdict.layer for verdict in verdicts if verdict.layer)
    kept, caller = len(verdicts) - rejected.total(), scheduler.caller
    layers = list(dict.fromkeys(layer for record in records for layer in record.layers))
    figures = {
        "model": scheduler.provider.name,
        "calls": caller.calls,
        "tokens": caller.budget.spent,
        "pages": pages,
        "sentences": len(verdicts),
        "kept": kept,
        "rejected": dict(sorted(rejected.items())),
        "layers": layers,
    }
    notes = [
        f"Prose by {scheduler.provider.name} on {pages:,} of {_pages(page_results.entries):,} pages; "
        f"this build made {caller.calls:,} calls for {caller.budget.spent:,} tokens."
    ]
    if verdicts:
        share = f"{kept:,} of {len(verdicts):,} sentences ({kept / len(verdicts):.0%})"
        notes.append(f"The check kept {share}. Its layers: {', '.join(layers)}.")
    if referee:
        figures["verdicts"] = referee.tally
        notes += _on_verdicts(referee)
    return figures, notes


def _on_verdicts(referee: Referee) -> list[str]:
    """These are no warnings, because a doubt without a verdict is shown as it is without a model."""
    tally = ", ".join(f"{word} {count:,}" for word, count in referee.tally.items() if count)
    notes = [f"Verdicts on doubtful reasons and decisions: {tally}."] if tally else []
    if referee.tally["unreadable"]:
        notes.append("Set WIKIGEN_LLM_RETRY=1 to ask again for those that were unreadable.")
    if referee.is_over_budget:
        notes.append("Their share of the budget ran out; the next build goes on from there.")
    return notes


def warnings(page_results: PageResults, scheduler: Scheduler) -> list[str]:
    """One for each cause."""
    by_cause: dict[tuple[str, str], list[str]] = {}
    for page in page_results.entries:
        if failure := scheduler.failures.get(page):
            cause = f"was not finished, because {failure}; the next build goes on from there"
            by_cause.setdefault(("The prose", cause), []).append(page)
        for problem in page_results.results[page].problems if page in page_results.results else ():
            cause = f"could not be used in full: {problem}; set WIKIGEN_LLM_RETRY=1 to ask again"
            by_cause.setdefault(("The model's work", cause), []).append(page)
    found = [f"{what} for {_listed(pages)} {cause}." for (what, cause), pages in by_cause.items()]
    return scheduler.warnings + found


def accounts(page_results: PageResults, kept: ReplyStore) -> list[dict[str, Any]]:
    return [
        _account(page_results.results.get(entry.page_input.page), entry, kept)
        for entry in page_results.entries.values()
    ]


def _account(result: ProseRecord | None, entry: PageResult, kept: ReplyStore) -> dict[str, Any]:
    record = result or entry.record
    # An older prompt may quote what has since been excluded or redacted.
    current = record if record and record.evidence == entry.page_input.evidence else None
    verdicts = _verdicts([current] if current else [])
    return {
        "page": entry.page_input.page,
        "model": record and record.model,
        "layers": list(record.layers) if record else [],
        "published": [passed.text for passed in entry.holding],
        "rejected": sum(bool(verdict.layer) for verdict in verdicts),
        "sources_changed": bool(record and not current),
        "calls": [
            {
                "purpose": exchange.purpose,
                "prompt": kept.prompt(exchange.call),
                "reply": (reply := kept.reply(exchange.call)) and reply.text,
                "problem": exchange.problem or None,
                "verdicts": [_verdict_json(verdict) for verdict in exchange.verdicts],
            }
            for exchange in (current.exchanges if current else ())
        ],
    }


def _verdict_json(verdict: SentenceVerdict) -> dict[str, Any]:
    return {
        "text": verdict.text,
        "evidence": list(verdict.evidence),
        "kept": not verdict.layer,
        "layer": verdict.layer or None,
        "objection": verdict.objection or None,
    }


def _verdicts(records: Iterable[ProseRecord]) -> list[SentenceVerdict]:
    return [verdict for record in records for exchange in record.exchanges for verdict in exchange.verdicts]


def _pages(prose_ids: Iterable[str]) -> int:
    """An article and the summary above it are on one page."""
    return len(set(map(page_showing, prose_ids)))


def _listed(pages: list[str]) -> str:
    more = len(pages) - _PAGES_NAMED
    return ", ".join(pages[:_PAGES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
