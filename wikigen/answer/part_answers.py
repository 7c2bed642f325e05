"""Questions about routes, tables and settings, answered from the graph."""

import re

from inflection import pluralize, singularize

from wikigen.answer.graph_answers import CONFIDENCE, AnswerBuilder, name_of, product_first
from wikigen.answer.graph_questions import code_named
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.targets import parts_named
from wikigen.code.application.route_names import route_shape
from wikigen.graph.impact import dependents, members
from wikigen.graph.reach import touched
from wikigen.model.answers import Answer, Line, Question
from wikigen.model.graph import PART_LABELS, Edge
from wikigen.model.ids import PartId
from wikigen.text.resolver import looks_like_code

_WRITING = re.compile(
    r"(?i)\b(?:writ(?:e|es|ers?|ing|ten)|insert|updat|delet|modif|chang|sav(?:e|ing)|stor(?:e|ing)|populat)"
)
_READING = re.compile(r"(?i)\b(?:read(?:s|ers?|ing)?\b|quer(?:y|ie)|select|load)")
_USING = re.compile(r"(?i)\b(?:us(?:e|es|ed|ing)\b|touch|access)")
_WHO_DOES = re.compile(
    r"(?i)\bwho (?:writes|reads|uses|updates|queries|inserts|deletes|calls|handles|serves)\b"
)
_NEGATION = re.compile(r"(?i)\b(?:not|never|without|no)\b|n['’]t\b")
_TABLE = re.compile(
    r"(?i)[`'\"]?(\w+)[`'\"]? table\b|\btable[: ][`'\"]?(\w+)|\b(?:to|into|from) [`'\"]?(\w+)\W*$"
)
_ROUTE = re.compile(r"(?:\b(GET|POST|PUT|PATCH|DELETE|ANY) +|(?<![\w/.]))(/[\w{}<>:./*-]*)", re.IGNORECASE)
_DATABASE = re.compile(r"(?i)\b(?:database|db|tables?)\b")
_CALLERS = re.compile(r"(?i)\b(?:call|calls|calling|callers of|invokes?) [`'\"]?([\w.:/]*\w)")
_ENTRIES = re.compile(r"(?i)\b(?:which|what) (?:\w+ )?(routes?|endpoints?|jobs?)\b")
_WORD = re.compile(r"[\w.:/]*\w")
_CAVEAT = "Routes and queries that cannot be told from the source are not in the graph."
_NO_NEGATIVES = "The graph cannot show that code does not do something; ask for the code that does."


def answer_about_parts(store: PublishedBuild, question: Question, limit: int) -> Answer | None:
    """None when the question is of another kind."""
    text = " ".join(question.text.split())
    if not store.catalog.part_ids(*PART_LABELS) or not _asks_for_code(text, store.catalog.name):
        return None
    reply = AnswerBuilder(store, limit)
    for answer in (_writing_callers, _entries, _about_route, _about_table, _about_setting, _tables_of_code):
        if answer(reply, text, question):
            if _NEGATION.search(text):
                return Answer("not_recorded", [Line.of(_NO_NEGATIVES)])
            if reply.citations:
                return Answer("answered", reply.lines, tuple(reply.citations), confidence=CONFIDENCE)
            return Answer("not_recorded", [*reply.lines, Line.of(_CAVEAT)])
    return None


def _asks_for_code(text: str, project: str) -> bool:
    """ "Who writes the users table?" does, and "Who changed the users table?" does not."""
    intent = read_question(text, project).intent
    if re.search(r"(?i)\b(?:why|reason|when)\b", text):
        return False
    return (
        bool(_WHO_DOES.search(text)) if intent == "who" else intent not in ("why", "when", "changed", "add")
    )


def _table_in(reply: AnswerBuilder, text: str) -> str:
    words = [word for found in _TABLE.findall(text) for word in found if word]
    names = [f"table:{each}" for word in words for each in (word, pluralize(word), singularize(word))]
    return next((found[0] for name in names if (found := parts_named(reply.store.catalog, name))), "")


def _subject_in(reply: AnswerBuilder, text: str, question: Question) -> tuple[str, ...]:
    """The one function, class or file that the question names or points at, and then its namesakes."""
    names = [
        word
        for word in _WORD.findall(text)[1:]
        if looks_like_code(word) or word[0].isupper() or f"`{word}" in text
    ]
    names += [*re.findall(r"(\w+)\(\)", text), *re.findall(r"\b(this|it)\b", text), *_WORD.findall(text)[-1:]]
    found = next(filter(None, (code_named(reply.store.catalog, name, question) for name in names)), [])
    return found[0].nodes if len(found) == 1 else ()


def _kinds(text: str) -> list[str]:
    stated = [kind for kind, words in (("WRITES", _WRITING), ("READS", _READING)) if words.search(text)]
    return stated or (["WRITES", "READS"] if _USING.search(text) else [])


def _writing_callers(reply: AnswerBuilder, text: str, question: Question) -> bool:
    """ "Which functions call this and end up writing to the database?" """
    called = _CALLERS.search(text)
    subjects = code_named(reply.store.catalog, called[1], question) if called else []
    rest = text[called.end() :] if called else ""
    if len(subjects) != 1 or not (_WRITING.search(rest) and _DATABASE.search(rest)):
        return False
    graph, table, subject = reply.store.code_graph, _table_in(reply, rest), subjects[0].node
    inside = members(graph, *subjects[0].nodes)
    calls = {edge.source: edge for edge in reversed(graph.edges_to(inside, ["CALLS"]))}
    writing = 0
    for caller, call in product_first(reply.store, calls):
        writes = {
            e.target: e
            for e in reversed(touched(graph, [caller]))
            if e.type == "WRITES" and table in ("", e.target)
        }
        if writes and reply.store.catalog.roles[caller.partition("::")[0]] != "test":
            writing += 1
            tables = reply.listing(list(reversed(writes.items())), cites=False)
            reply.say(f"{name_of(caller)} calls it", *reply.cite(call), " and ends up writing ", *tables, ".")
    callers = f"{len(calls):,} caller{'' if len(calls) == 1 else 's'} of {name_of(subject)}"
    reply.lines.insert(0, Line.of(f"Of the {callers}, {writing or 'none'} can lead to a write."))
    return True


def _entries(reply: AnswerBuilder, text: str, question: Question) -> bool:
    """ "Which routes reach `charge`?" and "Which jobs write the orders table?" """
    asked = _ENTRIES.search(text)
    if not asked:
        return False
    table = _table_in(reply, text)
    if not (nodes := (table,) if table else _subject_in(reply, text[asked.end() - 1 :], question)):
        return False
    subject = nodes[0]
    graph, label = reply.store.code_graph, "Job" if asked[1].lower().startswith("job") else "Route"
    kinds = (_kinds(text) or ["WRITES", "READS"]) if PartId.parse(subject) else []
    starts = [edge.source for edge in graph.edges_to([subject], kinds)] or members(graph, *nodes)
    found = [
        (node, each.edge)
        for node, each in dependents(graph, starts, runs_only=True).items()
        if node.startswith(f"{label.lower()}:")
    ]
    verb = " or ".join(kind.lower().removesuffix("s") for kind in kinds) or "reach"
    reply.say(
        f"The {label.lower()}s that {verb} {name_of(subject)}: ",
        *(reply.listing(found) or ["none in the graph"]),
        ".",
    )
    return True


def _about_route(reply: AnswerBuilder, text: str, question: Question) -> bool:
    asked = _ROUTE.search(text)
    if not asked or not (asked[1] or asked[2].strip("/.")):
        return False
    method, path = (asked[1] or "").upper(), asked[2].rstrip(".")
    routes = _routes_serving(reply, method, path)
    if method and not routes:
        reply.say(f"No route in the graph serves `{method} {path}`.")
        if others := _routes_serving(reply, "", path):
            reply.say(f"That path has {', '.join(map(name_of, others))}.")
        return True
    for route in routes[:4]:
        graph = reply.store.code_graph
        handlers = [(edge.target, edge) for edge in graph.edges_from([route], ["HANDLED_BY"])]
        reply.say(
            f"{name_of(route)} is handled by ",
            *(reply.listing(handlers, at_target=True) or ["no code in the graph"]),
            ".",
        )
        _say_tables(reply, "It", touched(graph, [route]))
    return bool(routes)


def _routes_serving(reply: AnswerBuilder, method: str, path: str) -> list[str]:
    """The path may be a route's own, or one that a client would send, such as `/users/5`."""
    catalog = reply.store.catalog
    if named := parts_named(catalog, f"route:{method} {path}"):
        return named
    shapes = {
        key: route_shape(key)
        for key in catalog.part_ids("Route")
        if not method or key.startswith((f"route:{method} ", "route:ANY "))
    }
    patterns = {key: "[^/]+".join(map(re.escape, shape.split("{}"))) for key, shape in shapes.items()}
    fitting = [key for key, pattern in patterns.items() if re.fullmatch(pattern, path.rstrip("/"))]
    fewest = min((shapes[key].count("{}") for key in fitting), default=0)
    return [key for key in fitting if shapes[key].count("{}") == fewest]


def _about_table(reply: AnswerBuilder, text: str, question: Question) -> bool:
    table, kinds = _table_in(reply, text), _kinds(text)
    # "What is stored in the users table?" and "What changed in it?" ask for no code.
    if re.search(r"(?i)^\W*what (?:is|are|was|has|changed)\b|\bcolumns?\b", text):
        return False
    for kind in kinds if table else ():
        entries = product_first(
            reply.store, {e.source: e for e in reply.store.graph.edges_to([table], [kind])}
        )
        verb = "written" if kind == "WRITES" else "read"
        reply.say(
            f"{name_of(table)} is {verb} by ", *(reply.listing(entries) or ["nothing in the graph"]), "."
        )
    return bool(table and kinds)


def _about_setting(reply: AnswerBuilder, text: str, question: Question) -> bool:
    names = [word for word in _WORD.findall(text) if word.isupper() or looks_like_code(word)]
    setting = next(
        (found[0] for name in names if (found := reply.store.graph.nodes([f"setting:{name}"]))), None
    )
    is_asked = _kinds(text) or re.search(r"(?i)\bwhere\b|\bdefault", text)
    if not (setting and setting.path and setting.lines and is_asked):
        return False
    default = setting.details.get("default")
    told = f"has the default `{default}`" if default else "has no default that can be shown"
    reply.citations.append(reply.line(setting.path, setting.lines[0], setting.name))
    reply.say(f"`{setting.name}` is declared in {setting.path} and {told} ", 1, ".")
    readers = product_first(
        reply.store, {e.source: e for e in reply.store.graph.edges_to([setting.id], ["READS"])}
    )
    if readers:
        reply.say("It is read by ", *reply.listing(readers), ".")
    return True


def _tables_of_code(reply: AnswerBuilder, text: str, question: Question) -> bool:
    """ "Which tables does `checkout` write?" """
    asked = re.search(r"(?i)\b(?:which|what) (?:\w+ )?tables?\b", text)
    nodes = _subject_in(reply, text[asked.end() - 1 :], question) if asked else ()
    if nodes:
        graph = reply.store.code_graph
        if not _say_tables(reply, name_of(nodes[0]), touched(graph, members(graph, *nodes))):
            reply.say(f"{name_of(nodes[0])} touches no table in the graph.")
    return bool(nodes)


def _say_tables(reply: AnswerBuilder, subject: str, edges: list[Edge]) -> bool:
    said = False
    for kind in ("WRITES", "READS"):
        tables = {e.target: e for e in reversed(edges) if e.type == kind and e.target.startswith("table:")}
        if tables:
            reply.say(
                f"{'It' if said else subject} can {kind.lower()[:-1]} ",
                *reply.listing(list(reversed(tables.items()))),
                ".",
            )
            said = True
    return said
