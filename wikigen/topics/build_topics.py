"""Which topics there are, in the order in which to read them."""

import math
from collections import Counter
from collections.abc import Mapping

from wikigen.config import Settings
from wikigen.model import Staged, distinct
from wikigen.model.topics import Topic, Topics, first_fork
from wikigen.text.resolver import Resolver
from wikigen.topics.candidates import ChangeLog, TopicCandidate, find_candidates
from wikigen.topics.entry_flow import entry_flow
from wikigen.topics.flows import MainFlow, follow, ranked_cores, woven
from wikigen.topics.manual import read_manual, sections_about
from wikigen.topics.product import ProductCode
from wikigen.topics.related import decisions_of, parts_of
from wikigen.topics.steering import AddedTopic, added_topics, renamed_and_hidden, slug_of
from wikigen.topics.vocabulary import TopicKey, key_of, prose_words

_MOST_TOPICS = 25
_LEAST_ROOM = 5
_FEWEST_FUNCTIONS = 15  # A smaller product is read sooner than its topics would be.
_MOST_OVERLAP = 0.6  # of a topic's lines, with one that is there already
_MOST_FLOWS_TRIED = 3
_FEWEST_WALKED = 15  # lines of its own code
_FEWEST_UNDECLARED = 5  # members, where neither a heading nor a table names it
_MOST_DOCS = 6
_MOST_COMMITS = 200


def find_topics(product: ProductCode, resolver: Resolver, settings: Settings) -> Staged[Topics]:
    finder = _TopicFinder(product)
    added, warnings = added_topics(product, resolver, settings)
    # What the team adds takes the place of a topic of that name, and changes no other.
    topics = {topic.slug: topic for topic in map(finder.added, added)}
    for topic in finder.found():
        topics.setdefault(topic.slug, topic)
    steered, more = renamed_and_hidden(list(topics.values()), settings)
    return steered, warnings + more


class _TopicFinder:
    def __init__(self, product: ProductCode) -> None:
        self._product = product
        self._manual = read_manual(product.corpus, {symbol.path for symbol in product.symbols.values()})
        self._log = ChangeLog(product)

    def found(self) -> list[Topic]:
        product = self._product
        if sum(map(product.is_function, product.symbols)) < _FEWEST_FUNCTIONS:
            return []
        room = min(_MOST_TOPICS, _LEAST_ROOM + math.isqrt(product.lines_in(product.symbols)) // 7)
        entry = entry_flow(product)
        topics = [self.topic(entry[0], (), _members_of(entry[1]), entry[1])] if entry else []
        start = topics[0].core if topics and not product.is_application else ""
        chosen: list[TopicCandidate] = []
        # The functions that the whole first flow runs through are no other topic's own.
        first = topics[0].steps if topics else ()
        taken = {step.symbol for step in first[: first_fork(first) + 1]}
        candidates = find_candidates(product, self._manual, self._log)[: 3 * _MOST_TOPICS]
        # An action keeps its own code, which the wider topic of its noun would otherwise walk through.
        actions = {node for one in candidates[:room] if one.verb for node in one.members}
        for candidate in candidates:
            # An application whose code is mostly declarations has few lines, but a topic for each table.
            is_stored = "Table" in candidate.support
            if len(topics) >= (_MOST_TOPICS if is_stored else room):
                continue
            is_whole = start and 2 * len(candidate.members.keys() & topics[0].symbols) > len(
                topics[0].symbols
            )
            if is_whole or any(self._repeats(candidate, earlier) for earlier in chosen):
                continue
            flow = self._found_flow(candidate, taken if candidate.verb else taken | actions, start)
            walked = product.lines_in(step.symbol for step in flow.steps if step.symbol in candidate.members)
            is_declared = candidate.support.get("heading", 0) > 1 or is_stored
            is_foreign = flow.core and not product.is_in_main_language(flow.core) and not is_stored
            is_aside = is_foreign or (not is_declared and len(candidate.members) < _FEWEST_UNDECLARED)
            if len(flow.steps) < 2 or is_aside or walked < _FEWEST_WALKED * (1 if is_declared else 2):
                flow = MainFlow()
            # A word with neither a flow nor a table behind it explains nothing.
            if flow.steps or is_stored:
                topics.append(self.topic(candidate.name, candidate.key, candidate.members, flow))
                chosen.append(candidate)
                taken.add(flow.core)
        return topics

    def added(self, added: AddedTopic) -> Topic:
        product, key = self._product, key_of(prose_words(added.name))
        core = added.start or next(iter(ranked_cores(product, key, added.members)), "")
        flow = follow(product, core, added.members, from_core=bool(added.start)) if core else MainFlow()
        return self.topic(
            added.name, key, _members_of(flow) | added.members if added.start else added.members, flow
        )

    def _found_flow(self, candidate: TopicCandidate, taken: set[str], entry: str) -> MainFlow:
        product, members = self._product, candidate.members
        cores = [node for node in ranked_cores(product, candidate.key, members) if node not in taken]
        if candidate.verb:
            cores.sort(key=lambda node: -len(product.callers.get(node, ())))
        if cores and entry and (flow := woven(product, entry, cores[0], members)):
            return flow
        flows = [follow(product, core, members) for core in cores[:_MOST_FLOWS_TRIED]]
        return max(flows, key=lambda flow: min(len(flow.steps), 3), default=MainFlow())

    def topic(self, name: str, key: TopicKey, members: Mapping[str, float], flow: MainFlow) -> Topic:
        product = self._product
        walked = {step.symbol for step in flow.steps}
        weights = {
            node: share * math.log1p(product.size(node)) * (2 if node in walked else 1)
            for node, share in members.items()
        }
        symbols = sorted(weights, key=lambda node: (node != flow.core, -weights[node], node))
        sizes: Counter[str] = Counter()
        for node in symbols:
            sizes[product.symbols[node].path] += product.lines_in([node]) * (3 if node in walked else 1)
        paths = distinct([product.symbols[symbols[0]].path], (path for path, _ in sizes.most_common()))
        docs = sections_about(self._manual, key)[:_MOST_DOCS] if key else []
        commits = (self._log.naming(key, set(paths)) if key else []) or self._log.behind(symbols)
        return Topic(
            slug_of(name),
            name,
            key,
            tuple(symbols),
            paths,
            flow.steps,
            flow.core,
            flow.approach,
            parts_of(product, key, members, flow.steps),
            tuple(section.evidence.id for section in docs),
            decisions_of(product, key, members),
            tuple(change.commit for change in commits[:_MOST_COMMITS]),
        )

    def _repeats(self, candidate: TopicCandidate, earlier: TopicCandidate) -> bool:
        product = self._product
        shared = product.lines_in(candidate.members.keys() & earlier.members.keys())
        own, other = product.lines_in(candidate.members), product.lines_in(earlier.members)
        # An action is a topic beside the much wider one of its noun.
        if candidate.verb and 3 * own < other:
            return False
        return shared > _MOST_OVERLAP * own or (shared > _MOST_OVERLAP * other and own < 2 * other)


def _members_of(flow: MainFlow) -> dict[str, float]:
    return dict.fromkeys((step.symbol for step in flow.steps), 0.8)
