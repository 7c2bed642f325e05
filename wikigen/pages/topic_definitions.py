"""The data of a topic as its code declares it: the fields of its main types, and its constants."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wikigen.model import distinct, grouped
from wikigen.model.code import Comment, Symbol
from wikigen.model.pages import Item, Quote, Row, Text
from wikigen.model.topics import Topic, Topics
from wikigen.model.walkthrough import WalkStep
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import code, joined, lines, say
from wikigen.pages.quotes import BRIEF, FileExcerpt, opening_of, without_lone_marker
from wikigen.pages.topic_listings import declaration_of, declared_lines
from wikigen.pages.topic_walk import symbol_link
from wikigen.topics.vocabulary import all_terms

_MOST_DECLARED = 4
_MOST_TRIED = 25
_MANY_NAMESAKES = 3
_MAIN_FILES = 3
_FEWEST_FIELDS = 3
_MOST_FIELDS = 40
_LEAST_COMMENTED = 25  # lines; with so many comments the fields read better as a table
_LONGEST_CELL = 240  # characters
_MOST_CONSTANTS = 10
_DEFAULT = re.compile(r"@default(?:Value)?[ \t]+(\S.*?)\s*(?:\*/)?$", re.MULTILINE)
_SETTINGS_TYPE = re.compile(r"(?i)(options?|opts|config(uration)?|settings)$")

# A type, and the rows of its documented fields.
FieldTable = tuple[str, list[Row]]


def with_declared_types(context: PageContext, topics: Topics) -> Topics:
    """Each type is shown once, by the narrowest topic that has it. A library's options go to its first."""
    documented = _documented_types(context) if topics and not context.application.exists else []
    options = [node for node in documented if _is_options_of_library(context, node)][:2]
    shown, declared = set(options), {}
    for topic in sorted(topics, key=lambda topic: (topic is topics[0], len(topic.symbols), topic.slug)):
        declared[topic.slug] = _declared_types(context, topic, shown)
        shown.update(declared[topic.slug])
    if documented:
        rest = [node for node in documented if node not in shown][:2]
        declared[topics[0].slug] = distinct(options, declared[topics[0].slug], rest)
    return tuple(replace(topic, declared=declared[topic.slug]) for topic in topics)


def _declared_types(context: PageContext, topic: Topic, shown: set[str]) -> tuple[str, ...]:
    """The types whose fields a reader needs: interfaces, stored records, and the options that it takes."""
    code_graph = context.corpus.code
    bases = [family.base for family in topic.families if family.base]
    kin = {member for family in topic.families for member in family.members}
    kin |= repeated_types(context, topic)
    models = {model for table in code_graph.application.tables for model in table.models}
    own = set(topic.symbols)
    walked = [code_graph.symbols[step.symbol] for step in topic.steps]
    # A signature names the type of an options object, which is often declared far from its use.
    taken = {
        one.id
        for symbol in walked
        if symbol.id in own
        for word in filter(_SETTINGS_TYPE.search, re.findall(r"\b[A-Z]\w+", symbol.signature))
        for one in code_graph.by_name.get(word.lower(), ())
        if symbol.id in context.structure.users(one.id)
    }
    classes = [node for node in {*own, *taken} - kin - shown if context.symbols[node].label == "Class"]
    merits = {
        node: context.outline.importance.get(node, 0)
        + (node in models)
        + 0.5 * (node in taken or bool(_SETTINGS_TYPE.search(context.symbols[node].name)))
        + 0.4 * (bool(topic.terms) and all_terms(context.symbols[node].name).issuperset(topic.terms))
        for node in classes
    }
    tried = ranked(merits)[:_MOST_TRIED]
    # A name such as `Config` says nothing of whose it is, so its place must show that it is the topic's.
    tried = [node for node in tried if node in taken or _is_unmistakable(context, topic, node)]
    with_fields = [node for node in tried if len(_field_lines(context, node)) >= _FEWEST_FIELDS]
    # A client of the product often declares its types again.
    firsts = {context.symbols[node].name: node for node in reversed(with_fields)}.values()
    return distinct(bases, (node for node in with_fields if node in firsts))[
        : max(_MOST_DECLARED, len(bases))
    ]


def _is_unmistakable(context: PageContext, topic: Topic, node: str) -> bool:
    symbol = context.symbols[node]
    namesakes = context.corpus.code.by_name.get(symbol.name.lower(), ())
    times = sum(one.label == "Class" and context.structure.is_product(one.id) for one in namesakes)
    return times < _MANY_NAMESAKES or symbol.path in topic.paths[:_MAIN_FILES]


def repeated_types(context: PageContext, topic: Topic) -> set[str]:
    """Where each member of a family has its own `Config`, none of them is the topic's."""
    homes = tuple(
        family.home_of(context.symbols[member].path) for family in topic.families for member in family.members
    )
    paths = [path for path in context.structure.product if path.startswith(homes)]
    symbols = (one for path in paths for one in context.structure.definitions(path))
    inside = grouped((one.name, one.id) for one in symbols if one.label == "Class")
    return {node for nodes in inside.values() if nodes[1:] for node in nodes}


def declarations(
    context: PageContext, nodes: Sequence[str], quoted: set[str]
) -> tuple[list[WalkStep], list[FieldTable]]:
    """Each type as a listing, or as a table where its fields have long comments."""
    listings: list[WalkStep] = []
    tables = []
    for node in nodes:
        symbol = context.symbols[node]
        comments = _field_comments(context, symbol)
        if _length_of(comments) >= _LEAST_COMMENTED:
            tables.append((node, [_field_row(context, one) for one in comments[:_MOST_FIELDS]]))
            continue
        quote = context.quoter.if_any(context.quoter.doc(node), "brief")
        item = Item(say(symbol_link(context, node)), lines(symbol.kind), _unless_quoted(quote, quoted))
        listings.append(WalkStep(item, declaration_of(context, symbol), is_folded=bool(listings)))
    return listings, tables


def constant_rows(context: PageContext, topic: Topic) -> list[Row]:
    """Those named for it, and those that its page's functions use, such as defaults and limits."""
    graph = context.corpus.code
    shown = {*(step.symbol for step in topic.steps), *topic.further}.intersection(topic.symbols)
    uses = Counter(
        edge.target
        for edge in graph.constant_edges
        if edge.type == "USES"
        and edge.target in graph.constants
        and edge.source in context.symbols
        and context.structure.outermost(edge.source) in shown
    )
    named = {
        one.id
        for one in (graph.constants.values() if topic.terms else ())
        if all_terms(one.name).issuperset(topic.terms)
        and one.path in context.structure.product
        and (one.path in topic.paths or not context.application.exists)
    }
    merits = {
        node: min(uses[node], 3)
        + 2 * (node in named)
        + bool(symbol.doc)
        + 3 * ("default" in all_terms(symbol.name))
        for node in {*uses, *named}
        if "=" in (symbol := graph.constants[node]).signature and not symbol.is_repeat
    }
    rows = []
    for node in ranked(merits)[:_MOST_CONSTANTS]:
        symbol = graph.constants[node]
        value = code(symbol.signature.partition("=")[2].strip())
        doc = (
            context.linker.text(" ".join(symbol.doc.partition("\n\n")[0].split()))
            if len(symbol.doc) <= BRIEF
            else None
        )
        rows.append(Row((say(context.linker.node(node)), joined([value, doc], " · "))))
    return rows


def _documented_types(context: PageContext) -> list[str]:
    """The types that a library offers, those with the most written about their fields first."""
    lengths = {
        symbol.id: _length_of(_field_comments(context, symbol))
        for path in context.structure.product
        for symbol in context.structure.definitions(path)
        if symbol.label == "Class" and (symbol.api or _SETTINGS_TYPE.search(symbol.name))
    }
    return [node for node in ranked(lengths) if lengths[node] >= _LEAST_COMMENTED]


def _is_options_of_library(context: PageContext, node: str) -> bool:
    name, found = _SETTINGS_TYPE.subn("", context.symbols[node].name)
    return bool(found) and all_terms(name) <= all_terms(context.outline.title)


def _length_of(comments: Sequence[Comment]) -> int:
    return sum(one.end - one.start + 1 for one in comments)


def _field_lines(context: PageContext, node: str) -> list[int]:
    symbol = context.symbols[node]
    text = context.corpus.snapshot.files[symbol.path].text.split("\n", symbol.end)
    numbers = declared_lines(context, symbol, with_comments=False)
    return [number for number in numbers[1:] if re.match(r"\s+[#\w]", text[number - 1])]


def _field_comments(context: PageContext, symbol: Symbol) -> list[Comment]:
    fields = set(_field_lines(context, symbol.id))
    return [
        one
        for one in context.corpus.code.comments_by_path.get(symbol.path, ())
        if one.start > symbol.start and one.covers[0] in fields and one.covers[0] > one.end
    ]


def _field_row(context: PageContext, comment: Comment) -> Row:
    line = context.corpus.snapshot.files[comment.path].text.split("\n", comment.covers[0])[
        comment.covers[0] - 1
    ]
    text = without_lone_marker(comment.text)
    span, about = opening_of(text, 2 * _LONGEST_CELL), Text()
    if span:
        excerpt = FileExcerpt("comment", comment.path, comment.start, text[span[0] : span[1]], comment.path)
        about = context.quoter.passage(excerpt, "brief").text
    default = _DEFAULT.search(comment.text)
    stated = say("default ", code(default[1].strip("`")[:_LONGEST_CELL])) if default else None
    return Row((say(code(line.strip().rstrip(";,{ ")[:_LONGEST_CELL])), joined([about, stated], " · ")))


def _unless_quoted(quote: Quote | None, quoted: set[str]) -> Quote | None:
    is_repeat = said(quote) in quoted
    quoted.add(said(quote))
    return None if is_repeat else quote
