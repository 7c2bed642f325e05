"""A topic's flow, as steps to read and as a sequence diagram."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from wikigen.model import distinct, grouped
from wikigen.model.addresses import source_address
from wikigen.model.application import Location
from wikigen.model.code import Symbol
from wikigen.model.pages import Item, Link, Quote, Text
from wikigen.model.topics import FlowStep, Topic, first_fork
from wikigen.model.walkthrough import SequenceCall, SequenceDiagram, WalkStep
from wikigen.pages.application import marks_on
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import joined, lines, listed, say, sentence
from wikigen.pages.quotes import FileExcerpt
from wikigen.pages.subsystems import stem_of
from wikigen.pages.topic_listings import listing_of

_MOST_REASONS = 2
_MOST_NAMED = 5
_MOST_LANES = 7
_FEWEST_CALLS = 3


def walk_steps(context: PageContext, topic: Topic, quoted: set[str]) -> list[WalkStep]:
    """`quoted` has the passages that the page shows already, and gains those of the steps."""
    steps, fork = [], first_fork(topic.steps)
    for position, step in enumerate(topic.steps):
        symbol = context.symbols[step.symbol]
        calls = grouped(
            (one.line, number)
            for number, one in enumerate(topic.steps, 1)
            if one.caller == position and one.line
        )
        is_main = step.symbol == topic.core if topic.terms else position == fork
        listing = listing_of(context, symbol, calls, topic.terms, is_main)
        doc = _doc_of(context, symbol) or (context.quoter.doc(step.through) if step.through else None)
        quote = context.quoter.if_any(doc, "brief")
        item = Item(
            say(function_link(context, symbol.id)),
            lines(_how_reached(context, topic, step)),
            None if said(quote) in quoted else quote,
            anchor=f"step-{position + 1}",
        )
        quoted.add(said(quote))
        shown = {line.number for run in listing.runs for line in run}
        # Of a function that only leads to the topic, the reasons for its other work would distract.
        is_on_the_way = calls and step.symbol not in topic.symbols
        reasons = _reasons(context, symbol, shown, set(calls) if is_on_the_way else shown, quoted)
        steps.append(WalkStep(item, listing, reasons, _notes(context, topic, position)))
    return steps


def further_steps(context: PageContext, topic: Topic, quoted: set[str]) -> list[WalkStep]:
    """The functions that the walk does not pass, each with what sets it going."""
    steps = []
    for node in topic.further:
        symbol = context.symbols[node]
        listing = listing_of(context, symbol, {}, topic.terms, is_core=False)
        quote = context.quoter.if_any(_doc_of(context, symbol), "brief")
        users = context.by_importance(
            one for one in context.structure.users(node) if not context.symbols[one].is_file
        )
        facts = lines(
            say("handles ", listed(parts, 2)) if (parts := _handled(context, [node])) else None,
            say("used by ", functions(context, users, 2)) if users and not parts else None,
        )
        item = Item(say(function_link(context, node)), facts, None if said(quote) in quoted else quote)
        quoted.add(said(quote))
        shown = {line.number for run in listing.runs for line in run}
        steps.append(WalkStep(item, listing, _reasons(context, symbol, shown, shown, quoted)))
    return steps


def _doc_of(context: PageContext, symbol: Symbol) -> FileExcerpt | None:
    """TypeScript documents a function at the first of its overloads, which have no body."""
    first = context.symbols.get(f"{symbol.path}::{symbol.qualified_name}", symbol)
    is_declaration = first.start == first.end
    return context.quoter.doc(symbol.id) or (context.quoter.doc(first.id) if is_declaration else None)


def _handled(context: PageContext, nodes: Sequence[str | None]) -> list[Link]:
    edges = context.corpus.code.application.edges if context.application.exists else ()
    return [context.linker.part(e.source) for e in edges if e.type == "HANDLED_BY" and e.target in nodes]


def function_link(context: PageContext, node: str) -> Link:
    """Where several functions have one name, each gets that of its package or module too."""
    symbol, link = context.symbols[node], context.linker.node(node)
    namesakes = context.corpus.code.by_name.get(symbol.name.lower(), ())
    is_shared = any(
        other.qualified_name == symbol.name
        and other.path != symbol.path
        and context.structure.is_product(other.id)
        for other in namesakes
    )
    if symbol.qualified_name != symbol.name or not is_shared:
        return link
    folder = posixpath.basename(posixpath.dirname(symbol.path))
    # Go calls a function by its package, but nothing can call these two.
    outer = (
        folder if symbol.language == "Go" and symbol.name not in ("main", "init") else stem_of(symbol.path)
    )
    return replace(link, text=f"{outer}.{link.text}") if outer else link


def functions(context: PageContext, nodes: Sequence[str], most: int) -> Text:
    shown = nodes if len(nodes) == most + 1 else nodes[:most]
    return listed([function_link(context, node) for node in shown], total=len(nodes))


def way_in(context: PageContext, topic: Topic) -> Text:
    """A sentence on what sets the flow going."""
    if not topic.steps:
        return Text()
    chain = [*topic.approach, topic.steps[0].symbol]
    starts = _handled(context, (chain[0], context.symbols[chain[0]].parent))
    way = joined([function_link(context, node) for node in chain], " → ") if topic.approach else Text()
    walked = {step.symbol for step in topic.steps}
    users = context.by_importance(node for node in context.structure.users(topic.core) if node not in walked)
    sentences = [
        sentence("This walk starts with", listed(starts, 3)),
        sentence("One way to its first step is", way),
        sentence(
            say(function_link(context, topic.core), " is also used by"),
            functions(context, users, _MOST_NAMED),
        ),
    ]
    return joined(sentences, " ")


def sequence_diagram(context: PageContext, topic: Topic) -> SequenceDiagram | None:
    """Its lanes are classes, or else files, or else folders: the finest of which there are few enough."""
    if len(topic.steps) < _FEWEST_CALLS:
        return None
    linker = context.linker

    def of_file(symbol: Symbol) -> Link:
        return linker.file(symbol.path, short=True)

    def of_class(symbol: Symbol) -> Link:
        outer = context.symbols.get(symbol.parent or "")
        return linker.node(outer.id) if outer and outer.label == "Class" else of_file(symbol)

    def of_folder(symbol: Symbol) -> Link:
        folder = posixpath.dirname(symbol.path)
        return replace(linker.package(folder), text=f"{posixpath.basename(folder) or '.'}/")

    symbols = [context.symbols[step.symbol] for step in topic.steps]
    ways: list[Callable[[Symbol], Link]] = [of_class, of_file, of_folder]
    choices = [list(map(way, symbols)) for way in ways]
    places = next(
        (one for one in choices if 1 < len(set(one)) <= _MOST_LANES),
        min(choices, key=lambda one: (len(set(one)) == 1, len(set(one)))),
    )
    lanes = distinct(places)
    calls: list[SequenceCall] = []
    for step, symbol, place in zip(topic.steps, symbols, places, strict=True):
        caller = None if step.caller is None else calls[step.caller]
        calls.append(
            SequenceCall(
                function_link(context, symbol.id),
                caller.target if caller else None,
                lanes.index(place),
                caller.depth + 1 if caller else 0,
                step.is_handed_on,
            )
        )
    return SequenceDiagram(lanes, tuple(calls))


def _how_reached(context: PageContext, topic: Topic, step: FlowStep) -> Text:
    if step.caller is None or step.line is None:
        return Text()
    caller = context.symbols[topic.steps[step.caller].symbol]
    place = Link(f"line {step.line}", source_address(caller.path, (step.line, step.line)))
    return say(
        f"{'handed on' if step.is_handed_on else 'called'} by step {step.caller + 1} at ",
        place,
        say(", as an implementation of ", context.linker.node(step.through)) if step.through else "",
    )


def _reasons(
    context: PageContext, symbol: Symbol, shown: set[int], asked: set[int], quoted: set[str]
) -> tuple[Quote, ...]:
    """What the gutter states for the lines that are asked about, but for the comments that are shown."""
    found: list[Quote] = []
    for mark in marks_on(Location(symbol.path, min(shown), max(shown)), context.corpus):
        key, passage = mark.reasons[0]
        evidence = context.corpus.knowledge.evidence[key]
        citation = evidence.cite(passage)
        is_in_sight = citation.ref == symbol.path and citation.lines and citation.lines[0] in shown
        if is_in_sight or evidence.kind == "docstring" or asked.isdisjoint(range(mark.start, mark.end + 1)):
            continue
        quote = context.quoter.citation(citation)
        if said(quote) not in quoted and len(found) < _MOST_REASONS:
            quoted.add(said(quote))
            first = min(asked.intersection(range(mark.start, mark.end + 1)))
            place = Link(f"line {first}", source_address(symbol.path, (first, first)))
            found.append(replace(quote, source=say("the reason for ", place, " · ", quote.source)))
    return tuple(found)


def _notes(context: PageContext, topic: Topic, position: int) -> tuple[Text, ...]:
    structure, link, step = context.structure, context.linker.part, topic.steps[position]
    below = {node for one in topic.steps if one.caller == position for node in (one.symbol, one.through)}
    edges = [
        edge
        for edge in structure.calls.get(step.symbol, ())
        if edge.type == "CALLS"
        and edge.target not in below
        and not context.symbols[edge.target].name.startswith("__")
    ]
    main = ranked({edge.target: structure.size(edge.target) for edge in edges})[:_MOST_NAMED]
    others = distinct(
        e.target for e in sorted(edges, key=lambda e: (e.target not in main, e.line or 0, e.target))
    )
    known = context.application.parts.by_id
    parts = context.corpus.code.application.edges if context.application.exists else ()
    used = grouped(
        (edge.type, link(edge.target))
        for edge in parts
        if edge.source == step.symbol and edge.target in known
    )
    effects = [
        sentence(opening, listed(used.get(kind, []), _MOST_NAMED))
        for kind, opening in (("READS", "Reads"), ("WRITES", "Writes"), ("REQUESTS", "Talks to"))
    ]
    return lines(joined([*effects, sentence("Also calls", functions(context, others, _MOST_NAMED))], " "))
