"""A topic's page: what it is for, how it runs, what it is made of, why, and how to change it."""

from dataclasses import replace

from wikigen.model import distinct, grouped
from wikigen.model.addresses import page_address
from wikigen.model.application import ApplicationPart, BackgroundJob, DatabaseTable, Route, Setting
from wikigen.model.pages import Item, Link, Page, Row, Text
from wikigen.model.topics import Topic, first_fork
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import code, joined, lines, listed, say, sentence, words_of
from wikigen.pages.topic_definitions import constant_rows, declarations, repeated_types
from wikigen.pages.topic_families import family_section
from wikigen.pages.topic_history import (
    companion_items,
    decision_items,
    dropped_items,
    precedent_items,
    test_items,
)
from wikigen.pages.topic_walk import (
    functions,
    further_steps,
    sequence_diagram,
    symbol_link,
    walk_steps,
    way_in,
)
from wikigen.pages.topic_words import documented, purpose_of, use_of
from wikigen.topics.vocabulary import is_generic, name_terms

_MOST_ROWS = 12
_MOST_FILES = 5
_MOST_COLUMNS = 8
_MOST_RELATED = 5
_PART_TABLES = {
    "Route": ("Routes", "Route", "Handler"),
    "Job": ("Jobs", "Job", "Runs"),
    "Table": ("Tables", "Table", "Columns"),
    "Setting": ("Settings", "Setting", "Default and meaning"),
}

# A title, the headings of its columns, its rows, and a line on those that are left out.
TopicTable = tuple[str, tuple[str, str], list[Row], str]


def topic_page(context: PageContext, topic: Topic) -> Page:
    purpose, use = purpose_of(context, topic), use_of(context, topic)
    quote = context.quoter.if_any(purpose)
    quoted = {said(quote)}
    files = [context.linker.file(path, short=True) for path in topic.paths]
    changing = [
        ("A precedent", precedent_items(context, topic)),
        ("Files that go together", companion_items(context, topic)),
        ("Tests to run", test_items(context, topic)),
        ("Whom to ask", context.people(topic.paths[:_MOST_FILES])),
    ]
    page_id = f"topic:{topic.slug}"
    passages, reading = documented(context, topic, quoted)
    steps, further = walk_steps(context, topic, quoted), further_steps(context, topic, quoted)
    listings, fields = declarations(context, topic.declared, quoted)
    kin = {member for family in topic.families if family.base for member in family.members}
    kin |= repeated_types(context, topic)
    tables = [
        *(
            (f"The fields of {symbol_link(context, node).text}", ("Field", "Meaning"), rows, "")
            for node, rows in fields
        ),
        _types(context, topic, {*topic.declared, *kin}.difference(dict(fields))),
        _functions(context, topic),
        ("Constants", ("Constant", "Value and meaning"), constant_rows(context, topic), ""),
        *_part_tables(context, topic),
    ]
    content = {
        "trail": list(filter(None, [context.main_page("start-here", "Topics")])),
        "facts": lines(say("in ", listed(files, _MOST_FILES))),
        "purpose": quote or _course(context, topic),
        "reading": sentence("In the documentation:", listed(reading)),
        "passages": passages,
        "further": further,
        "declared": listings,
        "families": [family_section(context, family) for family in topic.families],
        "way_in": way_in(context, topic),
        "diagram": sequence_diagram(context, topic),
        "steps": steps,
        "tables": [table for table in tables if table[2]],
        "use": context.quoter.if_any(use, "verbatim"),
        "decisions": decision_items(context, topic, quoted),
        "dropped": dropped_items(context, topic, quoted),
        "changing": [(title, items) for title, items in changing if items],
        "related": sentence("Related topics:", listed(_related(context, topic))),
        **context.prose(page_id, quote),
    }
    summary = "\n".join(filter(None, [said(quote), words_of(_course(context, topic))]))
    page = context.page(page_id, topic.name, summary, content, topic.symbols[:1])
    return replace(page, paths=topic.paths)


def topic_item(context: PageContext, topic: Topic) -> Item:
    """Its entry in a list of topics. Without words on the whole, those on its main function do."""
    purpose = context.quoter.if_any(purpose_of(context, topic), "brief")
    if purpose or not topic.core:
        return Item(say(_link(topic)), quote=purpose)
    core = symbol_link(context, topic.core)
    return Item(say(_link(topic)), lines(core), context.quoter.brief_doc(topic.core))


def _link(topic: Topic) -> Link:
    return Link(topic.name, page_address(f"topic:{topic.slug}"))


def _course(context: PageContext, topic: Topic) -> Text:
    """The flow in one sentence: the first step that has several calls, and those."""
    calls = grouped((step.caller, step.symbol) for step in topic.steps if step.caller is not None)
    if not calls:
        return sentence("Made of", context.names(topic.symbols, 3))
    if len(calls) == len(topic.steps) - 1 > 1:
        return say(joined([symbol_link(context, step.symbol) for step in topic.steps], " → "), ".")
    at = first_fork(topic.steps)
    first, fork = (symbol_link(context, topic.steps[position].symbol) for position in (0, at))
    verbs = {"hands on" if step.is_handed_on else "calls" for step in topic.steps if step.caller == at}
    verb = " or ".join(sorted(verbs))
    opening = say(first, " leads to ", fork, f", which {verb}") if at else say(first, f" {verb}")
    return sentence(opening, functions(context, calls[at], 4))


def _related(context: PageContext, topic: Topic) -> list[Link]:
    """Those whose work this flow passes through, and those whose flow passes through its work."""
    walked = {step.symbol for step in topic.steps}
    return [
        _link(other)
        for other in context.outline.topics
        if other is not topic and (other.core in walked or any(s.symbol == topic.core for s in other.steps))
    ][:_MOST_RELATED]


def _types(context: PageContext, topic: Topic, shown: set[str]) -> TopicTable:
    """Its own classes, and those whose methods its flow runs, but for those that are shown elsewhere."""
    owners = (
        context.symbols[step.symbol].parent or "" for step in topic.steps if step.symbol in topic.symbols
    )
    classes = [
        node
        for node in distinct(context.by_importance(topic.symbols), owners)
        if node in context.symbols and context.symbols[node].label == "Class" and node not in shown
    ]
    rows = []
    for node in classes[:_MOST_ROWS]:
        users = context.by_importance(context.structure.outside_users(node))
        about = context.quoter.brief_doc(node)
        methods = [one for one in topic.symbols if context.symbols[one].parent == node]
        computed = sentence("Used by", context.names(users, 2)) or sentence("Has", context.names(methods, 3))
        cell = about.text if about else computed
        place = say(context.linker.file(context.symbols[node].path, short=True))
        if cell:
            rows.append(Row((say(symbol_link(context, node)), cell), note=place))
    rest = f"{len(rows)} of {len(classes):,}." if len(classes) > _MOST_ROWS else ""
    return "Types", ("Type", "What it is"), rows, rest


def _functions(context: PageContext, topic: Topic) -> TopicTable:
    """Those without an excerpt, where their documentation says what they do."""
    shown = {*(step.symbol for step in topic.steps), *topic.further}
    shown.update(member for family in topic.families for member in family.members)
    left = [node for node in topic.symbols if node not in shown and context.symbols[node].label == "Function"]
    docs = [(node, doc) for node in context.by_importance(left) if (doc := context.quoter.brief_doc(node))]
    docs = [(node, doc) for node, doc in docs if _says_more(said(doc), context.symbols[node].qualified_name)]
    # One of the implementations of a method stands for the others.
    docs = [
        same[0] for same in grouped((context.symbols[one[0]].qualified_name, one) for one in docs).values()
    ]
    rows = [Row((say(symbol_link(context, node)), doc.text)) for node, doc in docs[:_MOST_ROWS]]
    return "Other functions", ("Function", "What it does"), rows, _rest(len(docs))


def _says_more(doc: str, name: str) -> bool:
    """Of `RemoveFeed`, "removes the given feed" does not."""
    return sum(not is_generic(term) for term in set(name_terms(doc)).difference(name_terms(name))) > 1


def _part_tables(context: PageContext, topic: Topic) -> list[TopicTable]:
    parts = [context.application.parts.by_id[key] for key in topic.parts]
    tables = []
    for label, (title, name, detail) in _PART_TABLES.items():
        own = [part for part in parts if part.label == label]
        rows = [Row((say(context.linker.part(part.id)), _detail(context, part))) for part in own[:_MOST_ROWS]]
        tables.append((title, (name, detail), rows, _rest(len(own))))
    return tables


def _detail(context: PageContext, part: ApplicationPart) -> Text:
    match part:
        case Route():
            return listed([context.linker.handler(node) for node in part.handlers], 2)
        case BackgroundJob():
            handler = context.linker.handler(part.handler) if part.handler else None
            return joined([handler, code(part.schedule) if part.schedule else None], " · ")
        case DatabaseTable():
            return listed([code(column.name) for column in part.columns], _MOST_COLUMNS)
        case Setting():
            default = code(part.default) if part.default else None
            return joined([default, context.linker.text(part.description)], " · ")
    return Text()


def _rest(total: int) -> str:
    return f"The first {_MOST_ROWS} of {total:,}." if total > _MOST_ROWS else ""
