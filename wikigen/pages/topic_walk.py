"""A topic's flow, as steps to read and as a sequence diagram."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.model import distinct, grouped
from wikigen.model.addresses import page_address, source_address
from wikigen.model.application import Location
from wikigen.model.code import Symbol
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Evidence
from wikigen.model.pages import Item, Link, Quote, Text
from wikigen.model.topics import FlowStep, Topic, first_fork
from wikigen.model.walkthrough import CodeListing, SequenceCall, SequenceDiagram, WalkStep
from wikigen.pages.application import marks_on
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import joined, lines, listed, say, sentence
from wikigen.pages.subsystems import stem_of
from wikigen.pages.topic_listings import listing_of
from wikigen.topics.vocabulary import is_doubtful, name_terms

_MOST_REASONS = 2
_MOST_UNFOLDED = 2
_LARGEST_FOCUSED = 3  # files of a commit
_MOST_NAMED = 5
_MOST_LANES = 7
_FEWEST_CALLS = 3


def walk_steps(context: PageContext, topic: Topic, quoted: set[str]) -> list[WalkStep]:
    """`quoted` has the passages that the page shows already, and gains those of the steps."""
    steps, unfolded = [], _unfolded(context, topic)
    for position, step in enumerate(topic.steps):
        symbol = context.symbols[step.symbol]
        calls, listing = _calls_of(topic, position), _step_listing(context, topic, position)
        doc = context.quoter.doc(symbol.id) or (context.quoter.doc(step.through) if step.through else None)
        quote = context.quoter.if_any(doc, "brief")
        item = Item(
            say(symbol_link(context, symbol.id)),
            lines(_how_reached(context, topic, step)),
            None if said(quote) in quoted else quote,
            anchor=f"step-{position + 1}",
        )
        quoted.add(said(quote))
        shown, notes = _numbers(listing), _notes(context, topic, position)
        if not _is_main(topic, position) and (elsewhere := _shown_elsewhere(context, topic, symbol, shown)):
            # The lines that lead to the next steps stay, since they show on what conditions those run.
            steps.append(WalkStep(item, listing if calls else None, (), (elsewhere,), is_folded=True))
            continue
        # Of a function that only leads to the topic, the reasons for its other work would distract.
        is_on_the_way = calls and step.symbol not in topic.symbols
        reasons = _reasons(context, symbol, shown, set(calls) if is_on_the_way else shown, quoted)
        steps.append(WalkStep(item, listing, reasons, notes, position not in unfolded))
    return steps


def _is_main(topic: Topic, position: int) -> bool:
    return topic.steps[position].symbol == topic.core if topic.terms else position == first_fork(topic.steps)


def _calls_of(topic: Topic, position: int) -> dict[int, list[int]]:
    """By line, the numbers of the steps that a step leads to."""
    numbered = enumerate(topic.steps, 1)
    return grouped((one.line, number) for number, one in numbered if one.caller == position and one.line)


def _step_listing(context: PageContext, topic: Topic, position: int) -> CodeListing:
    symbol = context.symbols[topic.steps[position].symbol]
    return listing_of(context, symbol, _calls_of(topic, position), topic.terms, _is_main(topic, position))


def _numbers(listing: CodeListing) -> set[int]:
    return {line.number for run in listing.runs for line in run}


def _unfolded(context: PageContext, topic: Topic) -> list[int]:
    """The steps whose code is in sight at first: the main one, and the largest of the topic's own."""

    def rank(position: int) -> tuple[bool, bool, int]:
        node = topic.steps[position].symbol
        return not _is_main(topic, position), node not in topic.symbols, -context.structure.size(node)

    return sorted(range(len(topic.steps)), key=rank)[:_MOST_UNFOLDED]


def _shown_elsewhere(context: PageContext, topic: Topic, symbol: Symbol, shown: set[int]) -> Text:
    """A link to the step of the topic with the best claim to the function, if it has all these lines."""
    walks = [
        (other, position)
        for other in context.outline.topics
        if f"topic:{other.slug}" not in context.settings.hidden_pages
        for position, step in enumerate(other.steps)
        if step.symbol == symbol.id
    ]
    if not walks:
        return Text()
    home, position = min(
        walks, key=lambda one: (not _is_main(*one), symbol.id not in one[0].symbols, not one[0].terms)
    )
    # The flow from the entry point only passes through what is a topic's own.
    is_own = home.slug == topic.slug or (not home.terms and bool(topic.terms) and symbol.id in topic.symbols)
    if is_own or not shown <= _numbers(_step_listing(context, home, position)):
        return Text()
    address = f"{page_address(f'topic:{home.slug}')}#step-{position + 1}"
    return sentence("Its code is explained in", say(Link(f"{home.name}, step {position + 1}", address)))


def further_steps(context: PageContext, topic: Topic, quoted: set[str]) -> list[WalkStep]:
    """The functions that the walk does not pass, each with what sets it going."""
    steps = []
    for node in topic.further:
        symbol = context.symbols[node]
        listing = listing_of(context, symbol, {}, topic.terms, is_core=False)
        quote = context.quoter.if_any(context.quoter.doc(symbol.id), "brief")
        users = context.by_importance(
            one for one in context.structure.users(node) if not context.symbols[one].is_file
        )
        facts = lines(
            say("handles ", listed(parts, 2)) if (parts := _handled(context, [node])) else None,
            say("used by ", functions(context, users, 2)) if users and not parts else None,
        )
        item = Item(say(symbol_link(context, node)), facts, None if said(quote) in quoted else quote)
        quoted.add(said(quote))
        shown = _numbers(listing)
        if elsewhere := _shown_elsewhere(context, topic, symbol, shown):
            steps.append(WalkStep(item, None, notes=(elsewhere,)))
            continue
        reasons = _reasons(context, symbol, shown, shown, quoted)
        steps.append(
            WalkStep(item, listing, reasons, is_folded=bool(topic.steps or steps[_MOST_UNFOLDED - 1 :]))
        )
    return steps


def _handled(context: PageContext, nodes: Sequence[str | None]) -> list[Link]:
    edges = context.corpus.code.application.edges if context.application.exists else ()
    return [context.linker.part(e.source) for e in edges if e.type == "HANDLED_BY" and e.target in nodes]


def symbol_link(context: PageContext, node: str) -> Link:
    """Where several functions or types have one name, each gets that of its package or module too."""
    symbol, link = context.symbols[node], context.linker.node(node)
    namesakes = context.corpus.code.by_name.get(symbol.name.lower(), ())
    stems = {
        stem_of(other.path)
        for other in namesakes
        if other.qualified_name == symbol.qualified_name
        and other.path != symbol.path
        and context.structure.is_product(other.id)
    }
    if not stems:
        return link
    folder = posixpath.basename(posixpath.dirname(symbol.path))
    # Go calls a function by its package, but nothing can call these two.
    is_of_package = symbol.language == "Go" and symbol.name not in ("main", "init")
    outer = folder if is_of_package or stem_of(symbol.path) in stems else stem_of(symbol.path)
    return with_fields(link, text=f"{outer}.{link.text}") if outer else link


def functions(context: PageContext, nodes: Sequence[str], most: int) -> Text:
    shown = nodes if len(nodes) == most + 1 else nodes[:most]
    return listed([symbol_link(context, node) for node in shown], total=len(nodes))


def way_in(context: PageContext, topic: Topic) -> Text:
    """A sentence on what sets the flow going."""
    if not topic.steps:
        return Text()
    chain = [*topic.approach, topic.steps[0].symbol]
    starts = _handled(context, (chain[0], context.symbols[chain[0]].parent))
    way = joined([symbol_link(context, node) for node in chain], " → ") if topic.approach else Text()
    walked = {step.symbol for step in topic.steps}
    users = context.by_importance(node for node in context.structure.users(topic.core) if node not in walked)
    sentences = [
        sentence("This walk starts with", listed(starts, 3)),
        sentence("One way to its first step is", way),
        sentence(
            say(symbol_link(context, topic.core), " is also used by"),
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
        return with_fields(linker.package(folder), text=f"{posixpath.basename(folder) or '.'}/")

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
                symbol_link(context, symbol.id),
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
        if _is_beside_the_point(context, symbol, mark, evidence, passage):
            continue
        quote = context.quoter.citation(citation)
        if said(quote) not in quoted and len(found) < _MOST_REASONS:
            quoted.add(said(quote))
            first = min(asked.intersection(range(mark.start, mark.end + 1)))
            place = Link(f"line {first}", source_address(symbol.path, (first, first)))
            found.append(replace(quote, source=say("the reason for ", place, " · ", quote.source)))
    return tuple(found)


def _is_beside_the_point(
    context: PageContext, symbol: Symbol, mark: Mark, evidence: Evidence, passage: str
) -> bool:
    """A test's comment speaks of the test. A wide commit speaks of these lines only if it has their words."""
    files = context.corpus.snapshot.files
    if evidence.traits.in_file and evidence.ref in files and files[evidence.ref].role == "test":
        return True
    change = context.corpus.changes.get(evidence.ref)
    if not change or len(change.paths) <= _LARGEST_FOCUSED:
        return False
    marked = files[symbol.path].text.split("\n", mark.end)[mark.start - 1 : mark.end]
    shared = set(name_terms(passage)).intersection(name_terms(" ".join([symbol.qualified_name, *marked])))
    return all(map(is_doubtful, shared))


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
