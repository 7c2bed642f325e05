"""Which topics there are, in the order in which to read them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.config import Settings
from wikigen.model import Staged, distinct
from wikigen.model.topics import Family, Topic, Topics, first_fork
from wikigen.text.resolver import Resolver
from wikigen.topics.candidates import ChangeLog, TopicCandidate, find_candidates
from wikigen.topics.entry_flow import entry_flow
from wikigen.topics.families import find_families
from wikigen.topics.flows import MainFlow, follow, ranked_cores, woven
from wikigen.topics.further_code import with_further_code
from wikigen.topics.manual import read_manual, sections_about
from wikigen.topics.product import MENTION, ProductCode
from wikigen.topics.related import decisions_of, parts_of
from wikigen.topics.steering import AddedTopic, added_topics, renamed_and_hidden, slug_of
from wikigen.topics.structural import background_work, middleware, of_family, of_modules, of_records
from wikigen.topics.vocabulary import TopicKey, key_of, prose_words

_MOST_TOPICS = 25
_LEAST_ROOM = 8
_KEPT_FOR_MODULES = 3  # of the topics, so that no weighty module is left without one
_WIDEST = 150  # members
_MOST_FAMILIES = 4
_MOST_COVERED = 0.7  # of a module's lines; with more in other topics it needs none of its own
_FEWEST_FUNCTIONS = 15  # A smaller product is read sooner than its topics would be.
_MOST_OVERLAP = 0.6  # of a topic's lines, with one that is there already
_LEAST_ADDED = 0.1  # of the product's lines
_MOST_FLOWS_TRIED = 3
_FEWEST_WALKED = 15  # lines of its own code
_FEWEST_UNDECLARED = 5  # members, where neither a heading nor a table names it
_MOST_DOCS = 6
_MOST_COMMITS = 200


def find_topics(product: ProductCode, resolver: Resolver, settings: Settings) -> Staged[Topics]:
    finder = _TopicFinder(product)
    added, warnings = added_topics(product, resolver, settings)
    found = finder.found()
    # What the team adds takes the place of a topic of that name.
    topics = {topic.slug: topic for topic in map(finder.added, added)}
    topics |= {topic.slug: topic for topic in found if topic.slug not in topics}
    steered, more = renamed_and_hidden(list(topics.values()), settings)
    return tuple(with_further_code(product, steered, finder.members)), warnings + more


class _TopicFinder:
    def __init__(self, product: ProductCode) -> None:
        self._product = product
        self._manual = read_manual(product.corpus, {symbol.path for symbol in product.symbols.values()})
        self._log = ChangeLog(product)
        self.members: dict[str, Mapping[str, float]] = {}  # by slug
        self._topics: list[Topic] = []
        self._taken: set[str] = set()  # functions that do the work of a topic
        self._start = ""  # of a library's main flow

    def found(self) -> list[Topic]:
        product = self._product
        if sum(map(product.is_function, product.symbols)) < _FEWEST_FUNCTIONS:
            return []
        if entry := entry_flow(product):
            first = self.topic(entry[0], (), _members_of(entry[1]), entry[1])
            self._topics.append(replace(first, is_entry_flow=True))
            self._start = "" if product.is_application else first.core
            # The functions that the whole first flow runs through are no other topic's own.
            self._taken = {step.symbol for step in first.steps[: first_fork(first.steps) + 1]}
        families = find_families(product)
        shaped = list(filter(None, [background_work(product), middleware(product)]))
        of_folders = [of_family(product, family) for family in families if family.folder]
        shaped += list(filter(None, of_folders))[:_MOST_FAMILIES]
        self._add_words(shaped, min(_MOST_TOPICS - _KEPT_FOR_MODULES, self._room()) - len(shaped))
        for candidate in shaped:
            self._add_shaped(candidate)
        for candidate in of_records(product):
            if not self._is_named_already(candidate):
                self._add_shaped(candidate)
        for family in [one for one in families if not one.folder][: 2 * _MOST_FAMILIES]:
            self._place(family)
        for candidate in of_modules(product):
            if not self._is_covered(candidate.members) and not self._is_named_already(candidate):
                self._add_shaped(candidate)
        if product.is_application:
            return self._topics
        # A library is learnt from its core outwards.
        rest = self._topics[bool(entry) :]
        rest.sort(key=lambda one: -max(product.importance.get(path, 0) for path in one.paths[:2]))
        return [*self._topics[: bool(entry)], *rest]

    def _room(self) -> int:
        return _LEAST_ROOM + math.isqrt(self._product.total_lines) // 6

    def _add_words(self, shaped: Sequence[TopicCandidate], room: int) -> None:
        product, topics = self._product, self._topics
        chosen = [one for one in shaped if one.family]
        candidates = find_candidates(product, self._manual, self._log)[: 3 * _MOST_TOPICS]
        # An action keeps its own code, which the wider topic of its noun would otherwise walk through.
        actions = {node for one in candidates[:room] if one.verb for node in one.members}
        for candidate in candidates:
            # An application whose code is mostly declarations has few lines, but a topic for each table.
            is_stored = "Table" in candidate.support
            if len(topics) >= (_MOST_TOPICS - _KEPT_FOR_MODULES - len(shaped) if is_stored else room):
                continue
            if candidate.is_weak and len(topics) >= _LEAST_ROOM:
                break
            is_told = any(one.key == candidate.key for one in shaped)
            is_repeat = is_told or any(self._repeats(candidate, earlier) for earlier in chosen)
            if is_repeat or self._is_main_flow(candidate) or self._is_plumbing(candidate):
                continue
            parts = (one.named for one in candidates[:room] if self._stands_out(one, candidate))
            others = set() if candidate.verb else actions.union(*parts)
            flow = self._found_flow(candidate, self._taken | others)
            walked = product.lines_in(step.symbol for step in flow.steps if step.symbol in candidate.members)
            # A library's tests are named for what it offers, which is enough where little else is found.
            is_tested = "test file" in candidate.support and len(topics) < _LEAST_ROOM
            is_declared = candidate.is_declared or is_tested
            is_foreign = flow.core and not product.is_in_main_language(flow.core) and not is_stored
            is_aside = is_foreign or (not is_declared and len(candidate.members) < _FEWEST_UNDECLARED)
            if len(flow.steps) < 2 or is_aside or walked < _FEWEST_WALKED * (1 if is_declared else 2):
                flow = MainFlow()
            # A word with no flow behind it explains nothing, unless the project itself sets it apart.
            if flow.steps or (is_declared and not is_foreign):
                self._add(candidate, flow)
                chosen.append(candidate)

    def _stands_out(self, part: TopicCandidate, whole: TopicCandidate) -> bool:
        """One page cannot show all of a very wide topic, so a part with a file and more gets its own."""
        is_set_apart = "file" in part.support and (part.is_declared or "test file" in part.support)
        lines_in = self._product.lines_in
        return (
            is_set_apart and len(whole.members) > _WIDEST and 4 * lines_in(part.named) < lines_in(whole.named)
        )

    def _is_main_flow(self, candidate: TopicCandidate) -> bool:
        first = self._topics[0].symbols if self._start else ()
        shared, lines_in = candidate.named.intersection(first), self._product.lines_in
        is_within = lines_in(shared) > _MOST_OVERLAP * lines_in(candidate.named) and not candidate.headings
        return is_within or 2 * len(shared) > len(first)

    def _is_plumbing(self, candidate: TopicCandidate) -> bool:
        """Once there are a few topics, a word of the utilities needs more than its code to speak for it."""
        product, named = self._product, candidate.named
        if candidate.is_declared or len(self._topics) < _LEAST_ROOM // 2:
            return False
        plumbing = (node for node in named if product.symbols[node].path in product.utilities)
        return 2 * product.lines_in(plumbing) > product.lines_in(named)

    def _add_shaped(self, candidate: TopicCandidate) -> None:
        if len(self._topics) < _MOST_TOPICS:
            flow = self._found_flow(candidate, self._taken)
            own = self._product.lines_in(
                step.symbol for step in flow.steps if step.symbol in candidate.members
            )
            self._add(candidate, flow if flow.steps[1:] and 3 * own >= _FEWEST_WALKED else MainFlow())

    def _add(self, candidate: TopicCandidate, flow: MainFlow) -> None:
        if any(topic.slug == slug_of(candidate.name) for topic in self._topics):
            return
        topic = self.topic(candidate.name, candidate.key, candidate.members, flow)
        self._topics.append(replace(topic, families=(candidate.family,)) if candidate.family else topic)
        self._taken.add(flow.core)

    def _place(self, family: Family) -> None:
        """It goes to the narrowest topic that has most of it, or else is a topic of its own."""
        own = {family.base, *family.members}
        holders = [one for one in self._topics if 2 * len(own.intersection(one.symbols)) > len(own)]
        if holder := min(holders, key=lambda topic: len(topic.symbols), default=None):
            self._topics[self._topics.index(holder)] = replace(holder, families=(*holder.families, family))
        elif len(self._topics) < _MOST_TOPICS - 2 and (candidate := of_family(self._product, family)):
            self._add_shaped(candidate)

    def _is_named_already(self, candidate: TopicCandidate) -> bool:
        return bool(candidate.key) and any(topic.terms == candidate.key for topic in self._topics)

    def _is_covered(self, nodes: Mapping[str, float]) -> bool:
        named = {
            node
            for topic in self._topics
            if len(topic.symbols) <= _WIDEST
            or topic.paths[0] == self._product.symbols[next(iter(nodes))].path
            for node in topic.symbols
            if node in nodes and self.members[topic.slug][node] > MENTION
        }
        return self._product.lines_in(named) > _MOST_COVERED * self._product.lines_in(nodes)

    def added(self, added: AddedTopic) -> Topic:
        product, key = self._product, key_of(prose_words(added.name))
        core = added.start or next(iter(ranked_cores(product, key, added.members)), "")
        flow = follow(product, core, added.members, from_core=bool(added.start)) if core else MainFlow()
        return self.topic(
            added.name, key, _members_of(flow) | added.members if added.start else added.members, flow
        )

    def _found_flow(self, candidate: TopicCandidate, taken: set[str]) -> MainFlow:
        product, members, entry = self._product, candidate.members, self._start
        cores = [node for node in ranked_cores(product, candidate.key, members) if node not in taken]
        if candidate.verb:
            cores.sort(key=lambda node: -len(product.callers.get(node, ())))
        cores = [node for node in cores if node in candidate.seeds] or cores
        if cores and entry and (flow := woven(product, entry, cores[0], members)):
            return flow
        flows = [follow(product, core, members) for core in cores[:_MOST_FLOWS_TRIED]]
        # A walk that is part of an earlier one is repeated only for a topic that the manual has.
        earlier = [] if candidate.headings else self._topics
        told = [{step.symbol for step in topic.steps} for topic in earlier]
        flows = [one for one in flows if not any(all(s.symbol in each for s in one.steps) for each in told)]
        return max(flows, key=lambda flow: min(len(flow.steps), 3), default=MainFlow())

    def topic(self, name: str, key: TopicKey, members: Mapping[str, float], flow: MainFlow) -> Topic:
        product = self._product
        self.members[slug_of(name)] = members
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
        sets = (candidate.named & earlier.named, candidate.named, earlier.named)
        shared, own, other = map(self._product.lines_in, sets)
        # An action is a topic beside the much wider one of its noun.
        if (candidate.verb and 3 * own < other) or self._stands_out(candidate, earlier):
            return False
        # A wider word stays for the code that it adds, however the narrower topic grows.
        adds_little = own < 2 * other and own - shared < _LEAST_ADDED * self._product.total_lines
        return shared > _MOST_OVERLAP * own or (shared > _MOST_OVERLAP * other and adds_little)


def _members_of(flow: MainFlow) -> dict[str, float]:
    return dict.fromkeys((step.symbol for step in flow.steps), 0.8)
