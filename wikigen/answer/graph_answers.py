"""Questions about structure, answered from the graph and citing the lines."""

from wikigen.answer.graph_questions import Form, StructureQuestion, read_structure_question
from wikigen.answer.published_build import PublishedBuild
from wikigen.graph.impact import DEPENDS, HOLDS, dependents, is_test, members
from wikigen.graph.paths import chain
from wikigen.graph.reach import can_run
from wikigen.model.answers import Answer, Line, Piece, Question, Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Citation
from wikigen.model.graph import Edge
from wikigen.model.ids import NodeId, PartId
from wikigen.model.walk import backwards
from wikigen.text.tokens import terms

_MOST_NAMED = 12
_MOST_RANKED = 60
_MOST_MEANINGS = 8
_LONGEST_QUOTE = 300
_SHARE_OF_BEST = 0.75  # a caller is on the topic when it is nearly as close to it as the closest

_INCOMING: dict[Form, tuple[tuple[str, ...], str]] = {
    "callers": (("CALLS",), "is called by"),
    "users": (DEPENDS, "is used by"),
    "importers": (("IMPORTS",), "is imported by"),
    "subclasses": (("INHERITS_FROM",), "is extended or implemented by"),
}
_OUTGOING: dict[Form, tuple[tuple[str, ...], str]] = {
    "callees": (("CALLS",), "calls"),
    "imports": (DEPENDS, "depends on"),
    "bases": (("INHERITS_FROM",), "inherits from"),
}
_VERBS = {"CALLS": "calls", "IMPORTS": "imports", "USES": "uses", "INHERITS_FROM": "inherits from"}
_VERBS |= {"OVERRIDDEN_BY": "is overridden by", "HANDLED_BY": "is handled by", "REFERENCES": "refers to"}
_VERBS |= {"READS": "reads", "WRITES": "writes", "REQUESTS": "requests"}
CONFIDENCE = 0.95  # The answer is read off the graph, in which a few links are wrong.
_CAVEAT = "Calls that cannot be resolved from the source are not in the graph."


def answer_structure(store: PublishedBuild, question: Question, limit: int) -> Answer | None:
    """None when the question is of another kind."""
    asked = read_structure_question(store.catalog, question)
    if asked is None:
        return None
    reply = AnswerBuilder(store, limit)
    if asked.form == "chain":
        return _chain(reply, asked)
    if len(asked.subjects) > 1:
        reply.say(f"{len(asked.subjects)} definitions have that name.")
    for subject in asked.subjects[:_MOST_MEANINGS]:
        (_impact if asked.form in ("impact", "tests") else _neighbours)(reply, subject, asked)
    # A call that could mean either of two overloads has no edge, so their callers are often incomplete.
    symbols = store.catalog.symbols.many(one.node for one in asked.subjects).values()
    if not reply.citations or any(len(store.catalog.resolver.definitions_of(one)) > 1 for one in symbols):
        reply.say(_CAVEAT)
    if not reply.citations:
        reply.citations += [reply.definition(subject) for subject in asked.subjects[:limit]]
    return Answer("answered", reply.lines, tuple(reply.citations), confidence=CONFIDENCE)


class AnswerBuilder:
    def __init__(self, store: PublishedBuild, limit: int) -> None:
        self.store, self._limit = store, limit
        self.lines: list[Line] = []
        self.citations: list[Citation] = []

    def say(self, *pieces: Piece) -> None:
        self.lines.append(Line.of(*pieces))

    def listing(
        self, entries: list[tuple[str, Edge]], cites: bool = True, at_target: bool = False
    ) -> list[Piece]:
        """The nodes by name, each with a citation of its edge for as long as there is room."""
        named = [
            [name_of(node), *(self.cite(edge, at_target) if cites else ())]
            for node, edge in entries[:_MOST_NAMED]
        ]
        if len(entries) > _MOST_NAMED:
            named.append([f"{len(entries) - _MOST_NAMED:,} more"])
        joints = ["", *[", "] * (len(named) - 2), " and "]
        return [piece for joint, pieces in zip(joints, named, strict=False) for piece in (joint, *pieces)]

    def cite(self, edge: Edge, at_target: bool = False) -> list[Piece]:
        """The line that the edge comes from, or with `at_target` the line that it leads to."""
        is_full = edge.type not in _VERBS or len(self.citations) >= self._limit
        for node in () if is_full else self.store.graph.nodes([edge.target if at_target else edge.source]):
            if node.path and node.lines:
                title = f"{_short(edge.source)} {_VERBS[edge.type]} {_short(edge.target)}"
                self.citations.append(
                    self.line(node.path, (not at_target and edge.line) or node.lines[0], title)
                )
                return [" ", len(self.citations)]
        return []

    def definition(self, subject: Target) -> Citation:
        return self.line(subject.path, subject.lines[0] if subject.lines else 1, _short(subject.node))

    def source_of(self, symbol: Symbol) -> list[str]:
        return self.store.catalog.lines_of(symbol.path)[symbol.start - 1 : symbol.end]

    def line(self, path: str, line: int, title: str) -> Citation:
        catalog = self.store.catalog
        quote = "".join(self.store.catalog.lines_of(path)[line - 1 : line]).strip()[:_LONGEST_QUOTE]
        url = catalog.forge.file_url(catalog.commit, path, (line, line))
        return Citation("code", path, title, quote, (line, line), catalog.commit, url=url)


def _neighbours(reply: AnswerBuilder, subject: Target, asked: StructureQuestion) -> None:
    graph, incoming = reply.store.graph, asked.form in _INCOMING
    types, verb = (_INCOMING | _OUTGOING)[asked.form]
    inside, is_file = members(graph, *subject.nodes), subject.node == subject.path
    if asked.form == "importers" and not is_file:
        types, verb = _INCOMING["users"]
    if asked.form == "imports" and is_file:
        types = ("IMPORTS",)
    meant = set(inside)
    if asked.form == "callers":  # A call through a base class may run the override.
        inside += [node for level in backwards(graph, inside, ["OVERRIDDEN_BY"]) for node in level]
        types = (*types, "HANDLED_BY")
    edges = graph.edges_to(inside, types) if incoming else graph.edges_from(inside, types)
    own = set(inside)
    far_ends = [
        (edge.source if incoming else edge.target, edge)
        for edge in edges
        if not incoming or can_run(edge, meant)
    ]
    found = dict(reversed([(node, edge) for node, edge in far_ends if node not in own]))
    entries = product_first(reply.store, found)
    if entries and asked.topic:
        verb = f"{verb} {len(entries):,} in all. Nearest to “{asked.topic}”:"
        entries = _on_topic(reply, entries, asked.topic)
    nothing = "nothing in the graph"
    if any(node in subject.nodes and edge.source != edge.target for node, edge in far_ends):
        nothing += " but another definition of that name"
    listed = reply.listing(entries) if entries else [nothing]
    reply.say(f"{_name_asked(subject)} {verb} ", *listed, ".")


def _on_topic(reply: AnswerBuilder, entries: list[tuple[str, Edge]], topic: str) -> list[tuple[str, Edge]]:
    symbols = reply.store.catalog.symbols.many(node for node, _ in entries)
    texts = {
        node: "\n".join([symbol.name, symbol.doc, *reply.source_of(symbol)])
        for node, symbol in symbols.items()
    }
    # Embedding is slow, so of very many only those that share the most word stems with the topic are tried.
    wanted = set(terms(topic))
    tried = sorted(texts, key=lambda node: -len(wanted.intersection(terms(texts[node]))))[:_MOST_RANKED]
    scores = dict(
        zip(tried, reply.store.search.relevance(topic, [texts[node] for node in tried]), strict=True)
    )
    floor = _SHARE_OF_BEST * max(scores.values(), default=0)
    near = [entry for entry in entries if scores.get(entry[0], 0) >= floor and scores.get(entry[0], 0) > 0]
    return sorted(near, key=lambda entry: -scores[entry[0]])


def _impact(reply: AnswerBuilder, subject: Target, asked: StructureQuestion) -> None:
    graph, name = reply.store.graph, _name_asked(subject)
    reached = dependents(graph, members(graph, *subject.nodes))
    tests = {node.id for node in graph.nodes(reached) if is_test(node)}
    code = [(node, found.edge) for node, found in reached.items() if node not in tests]
    direct = [entry for entry in code if reached[entry[0]].distance == 1]
    if asked.form == "impact":
        listed = reply.listing(direct) if direct else ["no other code in the graph"]
        reply.say(f"A change to {name} directly affects ", *listed, ".")
        if further := code[len(direct) :]:
            reply.say("Through those it reaches ", *reply.listing(further), ".")
    covering = [(node, found.edge) for node, found in reached.items() if node in tests]
    if covering:
        reply.say(f"Tests that reach {name}: ", *reply.listing(covering), ".")
    else:
        reply.say(f"No test reaches {name} in the graph.")


def _chain(reply: AnswerBuilder, asked: StructureQuestion) -> Answer:
    starts, goals = asked.subjects[:_MOST_MEANINGS], asked.goals[:_MOST_MEANINGS]
    chains = [chain(reply.store.graph, start.nodes, goal.nodes) for start in starts for goal in goals]
    steps = min(
        ([edge for edge in found if edge.type not in HOLDS] for found in chains if found), key=len, default=[]
    )
    if not steps:
        text = f"The graph has no chain from {_name_asked(starts[0])} to {_name_asked(goals[0])}. {_CAVEAT}"
        return Answer(
            "not_recorded", [Line.of(text)], leads=(reply.definition(starts[0]), reply.definition(goals[0]))
        )
    pieces: list[Piece] = [name_of(steps[0].source)]
    for edge in steps:
        pieces += [
            " " if edge is steps[0] else ", which ",
            f"{_VERBS[edge.type]} {name_of(edge.target)}",
            *reply.cite(edge),
        ]
    return Answer("answered", [Line.of(*pieces, ".")], tuple(reply.citations), confidence=CONFIDENCE)


def product_first(store: PublishedBuild, found: dict[str, Edge]) -> list[tuple[str, Edge]]:
    nodes = sorted(
        store.graph.nodes(found), key=lambda node: (is_test(node), node.details.get("role") != "product")
    )
    return [(node.id, found[node.id]) for node in nodes]


def _short(node: str) -> str:
    return part.name if (part := PartId.parse(node)) else NodeId.parse(node).short


def _name_asked(subject: Target) -> str:
    """What is said of all the definitions of a name is not put down to one of them."""
    plain = NodeId(subject.path, NodeId.parse(subject.node).qualified_name)
    return name_of(str(plain) if subject.other_definitions else subject.node)


def name_of(node: str) -> str:
    if part := PartId.parse(node):
        return f"`{part.name}`"
    path, name = NodeId.parse(node)
    return f"`{name}` ({path})" if name else f"`{path}`"
