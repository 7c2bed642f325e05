"""Knowledge at risk: important code with no recorded reason and no active author. It names nobody."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass

from wikigen.model.code import Symbol
from wikigen.model.pages import Item, Page
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import count, lines, say, sentence, words_of

_MOST_PLACES = 25
_MOST_OF_ONE_MODULE = 3
_FEWEST_LINES = 8
_LEAST_DEPARTED = 0.6  # of the lines
_IMPORTANT_SHARE = 0.34  # only this top share of the functions, by importance, is checked for risk


@dataclass(frozen=True, slots=True)
class _Risk:
    departed: float
    last_change: str


def risk_page(context: PageContext) -> Page:
    structure = context.structure
    functions = [
        s.id for path in structure.product for s in structure.definitions(path) if s.label == "Function"
    ]
    important = context.by_importance(functions)[: max(10, int(len(functions) * _IMPORTANT_SHARE))]
    risks = {node: risk for node in important if (risk := _risk(context, context.symbols[node]))}
    nodes, taken = [], Counter[str]()
    for node in ranked(
        {node: context.outline.importance[node] * risk.departed for node, risk in risks.items()}
    ):
        taken[context.symbols[node].path] += 1
        if taken[context.symbols[node].path] <= _MOST_OF_ONE_MODULE:
            nodes.append(node)
    places = [_item(context, node, risks[node]) for node in nodes[:_MOST_PLACES]]
    offer = (
        f"{count(len(risks), 'function')} whose reasons may have left with their authors."
        if risks
        else "None was found."
    )
    content = {
        "offer": offer,
        "places": places,
        "total": len(places),
        "found": len(risks),
        "since": context.active_since,
    }
    summary = words_of(
        sentence("No reason is recorded, and the main authors have left, for", context.names(nodes, 8))
    )
    return context.page("knowledge-at-risk", "Knowledge at risk", summary, content)


def _risk(context: PageContext, symbol: Symbol) -> _Risk | None:
    history, knowledge = context.corpus.history, context.corpus.knowledge
    marks = context.corpus.marks.get(symbol.path, ())
    if (
        context.structure.size(symbol.id) < _FEWEST_LINES
        or any(mark.start <= symbol.end and mark.end >= symbol.start for mark in marks)
        or any(
            item.has_current_reason and len(item.about) <= 6 for item in knowledge.by_node.get(symbol.id, ())
        )
    ):
        return None
    departed = known = 0
    dates = []
    runs = history.lineage.get(symbol.path, ())
    first = bisect_left(runs, symbol.start, key=lambda run: run.end)
    for run in runs[first : bisect_right(runs, symbol.end, key=lambda run: run.start)]:
        length = min(run.end, symbol.end) - max(run.start, symbol.start) + 1
        if commits := [history.commits[key] for key in run.commits if key in history.commits]:
            known += length
            departed += length * (not any(context.is_active(commit.author) for commit in commits))
            dates += [commit.date for commit in commits if commit.date]
    return _Risk(departed / known, max(dates)) if dates and departed >= _LEAST_DEPARTED * known else None


def _item(context: PageContext, node: str, risk: _Risk) -> Item:
    path, users = context.symbols[node].path, context.by_importance(context.structure.users(node))
    facts = lines(
        say("in ", context.linker.file(path, short=True)),
        count(context.structure.size(node), "line"),
        f"{risk.departed:.0%} by inactive authors",
        f"last changed {risk.last_change[:7]}",
    )
    return Item(
        say(context.linker.node(node)),
        facts,
        context.quoter.brief_doc(node),
        lines(sentence("Used by", context.names(users, 3))),
    )
