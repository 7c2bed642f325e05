"""The evidence for an article: the long text, in sections, of a page that explains a part of the system.

Any page can have one. Add its `PageInput` to `plan_articles`, and show `context.prose(id)`.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from wikigen.code.languages import dialect_of
from wikigen.llm.call_chains import CallChains
from wikigen.llm.code_sources import declaration, definition, top_level
from wikigen.llm.page_inputs import PageInput, readme_of
from wikigen.llm.prompt_sources import PromptSource, distinct_sources, from_evidence, in_full, names_of
from wikigen.llm.written_sources import docs_on, is_past, record_of
from wikigen.model import distinct, grouped
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Decision
from wikigen.model.graph import Graph
from wikigen.model.ids import NodeId
from wikigen.model.pages import Outline, Subsystem, article_id
from wikigen.model.topics import Topic
from wikigen.storage.cache import content_key
from wikigen.topics.product import decorator_names, guard_name
from wikigen.topics.vocabulary import name_terms

_LEAST_MATERIAL = 8000  # bytes; less does not carry 400 words
_MOST_MODULES = 24
_MOST_TOP_LEVELS = 3
_MOST_DEFINITIONS = 21
_MOST_DOCS = 4
_MOST_DECISIONS = 4
_MOST_PARTS = 6
_MOST_CONSTRUCTORS = 2
_MOST_GUARDS = 3
_PARTS_IN_TURN = ("Setting", "Job", "Table", "Route")


def plan_articles(corpus: Corpus, graph: Graph, outline: Outline) -> list[PageInput]:
    """From the top down: the overview's, then those of the topics and of the subsystems in their order."""
    planner = _ArticlePlanner(corpus, graph, outline)
    topics = {topic: article for topic in outline.topics if (article := planner.topic(topic))}
    # The only subsystem is the whole project, and its article would repeat the overview's.
    parts = outline.subsystems if len(outline.subsystems) > 1 else ()
    # So would that of a subsystem repeat the article of a topic of its name.
    told = {name_terms(topic.name) for topic in topics}
    subsystems = (planner.subsystem(part, topics) for part in parts if name_terms(part.name) not in told)
    return list(filter(None, [planner.overview(), *topics.values(), *subsystems]))


class _ArticlePlanner:
    """Each method gives None where there is too little to write about."""

    def __init__(self, corpus: Corpus, graph: Graph, outline: Outline) -> None:
        self._corpus, self._graph, self._outline = corpus, graph, outline
        self._chains = CallChains(corpus, graph, outline.importance)

    def overview(self) -> PageInput | None:
        corpus, outline = self._corpus, self._outline
        everything = [path for part in outline.subsystems for path in part.modules] or outline.modules
        modules = self._most_important(everything)
        symbols = self._definitions(modules)
        kinds = [
            *self._code([*self._flows(symbols), *(symbol.id for symbol in symbols)]),
            [*readme_of(corpus), *docs_on(corpus, modules, _MOST_DOCS)],
            self._reasons(self._decisions_on(modules)),
            self._top_levels(modules),
        ]
        return self._article("overview", outline.title or corpus.snapshot.name, kinds, modules)

    def topic(self, topic: Topic) -> PageInput | None:
        knowledge = self._corpus.knowledge
        decisions = {decision.id: decision for decision in knowledge.decisions}
        flow = [*topic.approach[-2:], *(step.symbol for step in topic.steps)]
        # A base, one member and what lists the members show how to add another.
        families = (
            node for one in topic.families for node in (one.base, *one.members[:1], *dict(one.hubs[:1]))
        )
        nodes = [
            *flow,
            *self._guards(topic),
            *topic.further,
            *families,
            *topic.declared,
            *self._constructors(topic),
        ]
        docs = [in_full(from_evidence(knowledge.evidence[key])) for key in topic.docs[:_MOST_DOCS]]
        kinds = [
            *self._code([*nodes, *topic.symbols]),
            docs,
            self._reasons(decisions[key] for key in topic.decisions if key in decisions),
            self._parts(topic.parts),
            self._top_levels(topic.paths[:2]),
        ]
        return self._article(f"topic:{topic.slug}", topic.name, kinds, [topic.core, *topic.paths[:1]])

    def subsystem(self, part: Subsystem, topics: Collection[Topic]) -> PageInput | None:
        """What the articles of `topics` explain is left to them, or it would be paid for and read twice."""
        modules = self._most_important(part.modules)
        told = {step.symbol for topic in topics for step in topic.steps if step.symbol in topic.symbols}
        told.update(node for topic in topics for node in topic.further)
        docs = {key for topic in topics for key in topic.docs[:_MOST_DOCS]}
        symbols = [symbol for symbol in self._definitions(modules) if symbol.id not in told]
        nodes = [*self._flows(symbols), *(symbol.id for symbol in symbols)]
        kinds = [
            *self._code(node for node in nodes if node not in told),
            docs_on(self._corpus, modules, _MOST_DOCS, docs),
            self._reasons(self._decisions_on(modules)),
            self._top_levels(modules),
        ]
        article = self._article(f"subsystem:{part.slug}", part.name, kinds, modules)
        # The slug may keep a former name, by which kept prose calls the part.
        return article and replace(article, names=article.names | names_of(part.slug.split("-")))

    def _article(
        self, page: str, subject: str, kinds: Sequence[Sequence[PromptSource]], basis: Iterable[str]
    ) -> PageInput | None:
        """The sources shift with most commits, so only another `basis` calls for a new outline."""
        # The kinds take turns, so that a small window, which sees only the first sources, sees some of each.
        sources = distinct_sources(source for turn in zip_longest(*kinds) for source in turn if source)
        if sum(source.size for source in sources) < _LEAST_MATERIAL:
            return None
        project = self._corpus.snapshot.name
        names = names_of([project, *self._outline.title.split(), *subject.split()])
        occasion = content_key(subject, sorted(basis))
        return PageInput(article_id(page), "article", subject, sources, names, occasion=occasion)

    def _most_important(self, paths: Iterable[str]) -> list[str]:
        return sorted(set(paths) & self._corpus.code.by_path.keys(), key=self._rank)[:_MOST_MODULES]

    def _definitions(self, modules: Iterable[str]) -> list[Symbol]:
        symbols = (symbol for path in modules for symbol in self._corpus.code.by_path[path])
        found = (one for one in symbols if one.is_definition and one.kind != "test" and not one.is_repeat)
        return sorted(found, key=lambda symbol: self._rank(symbol.id))

    def _rank(self, node: str) -> tuple[float, str]:
        return -self._outline.importance.get(node, 0.0), node

    def _flows(self, symbols: Sequence[Symbol]) -> list[str]:
        return [node for start in self._chains.starts_among(symbols) for node in self._chains.beneath(start)]

    def _guards(self, topic: Topic) -> list[str]:
        """The decorators of its steps and the guards of its routes, which decide whether those run."""
        code, files = self._corpus.code, self._corpus.snapshot.files
        walked = (code.symbols[step.symbol] for step in topic.steps)
        names = [name for one in walked for name in decorator_names(files[one.path].text.split("\n"), one)]
        routes = (route for route in code.application.routes if route.id in topic.parts)
        names += [guard_name(guard) for route in routes for guard in route.guards]
        namesakes = (
            [one.id for one in code.by_name.get(name.lower(), ()) if files[one.path].role == "product"]
            for name in distinct(names)
        )
        return [nodes[0] for nodes in namesakes if len(nodes) == 1][:_MOST_GUARDS]

    def _constructors(self, topic: Topic) -> list[str]:
        """Those of its main classes, since that is where defaults are set."""
        code, own = self._corpus.code, set(topic.symbols)
        nodes = [*(step.symbol for step in topic.steps if step.symbol in own), *topic.symbols]
        owners = {owner: at for at, owner in enumerate(distinct(code.symbols[node].parent for node in nodes))}
        members = (one for path in topic.paths for one in code.by_path.get(path, ()) if one.parent in owners)
        found = sorted(filter(self._is_constructor, members), key=lambda one: owners[one.parent])
        return [one.id for one in found[:_MOST_CONSTRUCTORS]]

    def _is_constructor(self, method: Symbol) -> bool:
        dialect = dialect_of(method.path, self._corpus.snapshot.files[method.path].text)
        owner = self._corpus.code.symbols[method.parent or method.id].name
        names = [name or owner for name in dialect.language.constructors] if dialect else []
        return method.name in names and not method.is_repeat

    def _code(self, nodes: Iterable[str]) -> list[list[PromptSource]]:
        """As three kinds, so that code has three places in each turn."""
        known = self._corpus.code.symbols
        symbols = [known[node] for node in distinct(nodes) if node in known and known[node].is_definition]
        code = [definition(self._corpus, self._graph, symbol) for symbol in symbols[:_MOST_DEFINITIONS]]
        return [code[at::3] for at in range(3)]

    def _top_levels(self, paths: Sequence[str]) -> list[PromptSource]:
        return [top_level(self._corpus, self._graph, path) for path in paths[:_MOST_TOP_LEVELS]]

    def _parts(self, keys: Iterable[str]) -> list[PromptSource]:
        known = self._corpus.code.application.by_id
        by_label = grouped((known[key].label, known[key]) for key in keys if key in known)
        turns = zip_longest(*(by_label.get(label, ()) for label in _PARTS_IN_TURN))
        parts = (part for turn in turns for part in turn if part)
        return list(islice(filter(None, (declaration(self._corpus, part) for part in parts)), _MOST_PARTS))

    def _decisions_on(self, paths: Sequence[str]) -> Iterable[Decision]:
        decisions = self._corpus.knowledge.decisions
        return (one for one in decisions if any(NodeId.parse(node).path in paths for node in one.affects[:3]))

    def _reasons(self, decisions: Iterable[Decision]) -> list[PromptSource]:
        """Of each of the first decisions that still hold, the source that gives its reason."""
        found = []
        for decision in decisions:
            if (reason := decision.reason) and not is_past(decision):
                found += [one for one in record_of(self._corpus, decision) if reason.quote in one.text][:1]
            if len(found) == _MOST_DECISIONS:
                break
        return found
