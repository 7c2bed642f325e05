"""The words that may name a topic, weighed by how many independent places of the project use them."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wikigen.model import grouped
from wikigen.model.application import ApplicationPart, Route
from wikigen.model.changes import LoggedChange
from wikigen.model.topics import Family
from wikigen.topics.manual import ManualSection
from wikigen.topics.product import MENTION, ProductCode
from wikigen.topics.vocabulary import (
    Spellings,
    TopicKey,
    all_terms,
    is_doubtful,
    is_generic,
    is_standing_concern,
    key_of,
    name_terms,
    name_words,
    prose_words,
    term_of,
    unabbreviated,
)

_MOST_COMMITS = 4000
_LEAST_SUPPORT = 4.0
_LEAST_WEAK_SUPPORT = 3.0  # A library has no routes or tables to speak for a word.
_FEWEST_MEMBERS = 3
_FEWEST_LINES = 30
_LARGEST_SHARE = 0.55  # of the product's lines; a word that covers more names the whole
_LEAST_ACTION_WORK = 5.0
_FEWEST_ACTION_MENTIONS = 4


@dataclass
class TopicCandidate:
    key: TopicKey
    support: dict[str, float] = field(default_factory=dict)  # by the kind of place that names it
    forms: list[str] = field(default_factory=list)  # as the code spells it
    headings: list[str] = field(default_factory=list)
    verb: str = ""  # of an action, such as the refresh of a feed
    members: dict[str, float] = field(default_factory=dict)
    name: str = ""
    score: float = 0.0
    is_weak: bool = False  # It is a topic only where few others are.
    seeds: list[str] = field(default_factory=list)  # functions that its flow should start with
    family: Family | None = None

    @property
    def named(self) -> set[str]:
        """Its members, but for those that only mention it."""
        return {node for node, share in self.members.items() if share > MENTION}

    @property
    def is_declared(self) -> bool:
        """Whether a heading, a table, or a file for a standing concern sets it apart."""
        return (
            self.support.get("heading", 0) > 1 or "Table" in self.support or bool(self.support.get("concern"))
        )


class ChangeLog:
    """The recent commits that change something, by the words of their subjects."""

    def __init__(self, product: ProductCode) -> None:
        self._product = product
        changes = [one for one in product.corpus.changes.values() if one.consequence != "routine"]
        self.changes = changes[::-1][:_MOST_COMMITS]
        self._by_term = grouped(
            (term, change) for change in self.changes for term in all_terms(change.subject[:200])
        )

    def behind(self, nodes: Iterable[str]) -> list[LoggedChange]:
        """Those that today's lines of these symbols go back to."""
        lineage = self._product.corpus.history.lineage
        commits = {
            commit
            for symbol in map(self._product.symbols.__getitem__, nodes)
            for run in lineage.get(symbol.path, ())
            if run.start <= symbol.end and run.end >= symbol.start
            for commit in run.commits
        }
        return [change for change in self.changes if change.commit in commits]

    def naming(self, key: TopicKey, paths: set[str]) -> list[LoggedChange]:
        return [
            change
            for change in self._by_term.get(key[0], ())
            if not paths.isdisjoint(change.paths) and key[-1] in all_terms(change.subject[:200])
        ]


def find_candidates(
    product: ProductCode, manual: list[ManualSection], log: ChangeLog
) -> list[TopicCandidate]:
    """The best first. One kind of place alone is never enough."""
    spellings = Spellings([*(one.subject[:200] for one in log.changes), *(one.heading for one in manual)])
    found: dict[TopicKey, TopicCandidate] = {}
    for key, kind, weight, form in _mentions(product, manual, spellings):
        candidate = found.setdefault(key, TopicCandidate(key))
        candidate.support[kind] = max(weight, candidate.support.get(kind, 0))
        (candidate.headings if kind == "heading" else candidate.forms).append(form)
        if kind == "action":
            candidate.verb = candidate.verb or term_of(form.partition(" ")[0])
    own_name, whole = all_terms(product.title), product.total_lines
    headings = grouped(
        (term, section) for section in manual if not section.is_local for term in section.terms
    )
    kept = []
    for key, candidate in found.items():
        is_own_name = any(
            term_of(form.replace(" ", "")) in own_name for form in candidate.forms + candidate.headings
        )
        if is_own_name or all(term in own_name or is_generic(term) for term in key):
            continue
        sections = sum(key[-1] in one.terms for one in headings.get(key[0], ()))
        candidate.support["sections"] = min(1.5, 0.5 * sections)
        if all(map(is_doubtful, key)) and not _is_proven(product, candidate):
            continue
        members = candidate.members = _members(product, candidate)
        size = product.lines_in(members)
        if len(members) < _FEWEST_MEMBERS or not _FEWEST_LINES <= size <= _LARGEST_SHARE * whole:
            continue
        paths = {product.symbols[node].path for node in members}
        tests = {test for node in members for test in product.tested_by.get(node, ())}
        candidate.support |= {
            "commits": min(2.0, 1.2 * math.log10(1 + len(log.naming(key, paths)))),
            "tests": min(1.0, 0.2 * sum(all_terms(test).issuperset(key) for test in tests)),
            "spread": min(1.0, 0.25 * (len(paths) - 1)),
            "concern": 1.5 * (is_standing_concern(key) and bool(product.at_home(key, members))),
        }
        support = math.fsum(candidate.support.values())
        candidate.is_weak = support < _LEAST_SUPPORT
        if support >= (_LEAST_SUPPORT if product.is_application else _LEAST_WEAK_SUPPORT):
            candidate.score = support * math.log(size) * (1.4 if candidate.verb else 1)
            candidate.score *= 0.5 + max(product.importance.get(path, 0) for path in paths)
            candidate.name = _name(candidate, spellings)
            kept.append(candidate)
    return sorted(kept, key=lambda one: (one.is_weak, -round(one.score, 6), one.key))


def _members(product: ProductCode, candidate: TopicCandidate) -> dict[str, float]:
    key, members = candidate.key, product.members(candidate.key)
    if product.is_application:
        return members
    if all(map(is_doubtful, key)):
        return product.in_one_sense(key, members)
    is_thin = sum(map(product.is_function, members)) < _FEWEST_MEMBERS
    return (
        product.mentioning(key) | members
        if is_thin and candidate.support.keys() & {"heading", "test file"}
        else members
    )


def _is_proven(product: ProductCode, candidate: TopicCandidate) -> bool:
    """An application stores and serves the thing; a library has a file or a section for it, and more."""
    kinds = candidate.support.keys()
    if is_standing_concern(candidate.key) and kinds & {"file", "folder"}:
        return True
    if product.is_application:
        return kinds >= {"Table", "Route"}
    is_documented = candidate.support["sections"] > 1
    return (
        bool(kinds & {"file", "heading"})
        and len(kinds & {"file", "heading", "test file"}) + is_documented > 1
    )


def _subjects_of(part: ApplicationPart) -> list[list[str]]:
    """The words of each thing that a route, a table or a job is named for."""
    if isinstance(part, Route):
        return [name_words(each) for each in part.pattern.split("/") if each and not set(each) & set("{.*")]
    return [name_words(part.name.rpartition(".")[2])]


def _mentions(
    product: ProductCode, manual: list[ManualSection], spellings: Spellings
) -> Iterator[tuple[TopicKey, str, float, str]]:
    """Each key with a kind of place that is named for it, the weight of that, and its spelling there."""
    for section in manual:
        for key, phrase in section.subjects.items():
            weight = 2.5 if section.is_title else 2.0
            yield key, "heading", weight * (0.4 if section.is_local else 1), phrase
    routes: Counter[TopicKey] = Counter()
    tables = product.corpus.code.application.tables
    referred = Counter(column.references for table in tables for column in table.columns)
    folders = {name for one in product.symbols.values() for name in one.path.split("/")[:-1]}
    for part in product.parts:
        for words in _subjects_of(part) if part.label in ("Route", "Table", "Job") else ():
            # Django starts the name of a table with that of its folder.
            words = words[1:] if part.label == "Table" and words[1:] and words[0] in folders else words
            if key := key_of(words):
                routes[key] += part.label == "Route"
                # What many tables refer to is at the heart of the application.
                weight = 2.0 + min(2.0, 0.25 * referred[part.name])
                weight = min(2.5, 0.8 * math.log2(1 + routes[key])) if part.label == "Route" else weight
                yield key, part.label, weight, " ".join(words)
    places: dict[str, set[str]] = defaultdict(set)
    for symbol in product.symbols.values():
        folder, file = posixpath.split(symbol.path)
        places["file"].add(file.partition(".")[0])
        places["folder"].add(posixpath.basename(folder))
    # A library's tests are named for what it offers, and an application's for its files.
    for path in () if product.is_application else product.corpus.code.by_path:
        if product.corpus.snapshot.files[path].role == "test":
            places["test file"].update(name_words(posixpath.basename(path)))
    for kind, names in places.items():
        for name in sorted(names):
            if key := key_of(name_words(name)) or key_of([name]):
                yield key, kind, 1.0 if kind == "folder" else 1.5, " ".join(name_words(name))
    yield from _actions(product, spellings)


def _actions(product: ProductCode, spellings: Spellings) -> Iterator[tuple[TopicKey, str, float, str]]:
    """Functions such as `RefreshFeed`, which do much, and whose words people write together."""
    for node, symbol in product.symbols.items():
        terms = name_terms(symbol.name)
        if symbol.label != "Function" or len(set(terms)) != 2 or any(map(is_doubtful, terms)):
            continue
        key = key_of(name_words(symbol.name))
        if spellings.times(key) >= _FEWEST_ACTION_MENTIONS and product.work(node) >= _LEAST_ACTION_WORK:
            callers = len(product.callers.get(node, ()))
            yield key, "action", min(4.0, 1.0 + 0.6 * callers), " ".join(name_words(symbol.name))


def _name(candidate: TopicCandidate, spellings: Spellings) -> str:
    if candidate.support.get("heading", 0) > 1:
        # A heading's word is the project's choice, but its capitals are only the style of headings.
        heading = max(candidate.headings, key=lambda one: (candidate.headings.count(one), len(one), one))
        first, *rest = heading.split(" ")
        name = " ".join([first, *(word.lower() if word.istitle() else word for word in rest)])
    else:
        name = spellings.best(candidate.key, candidate.forms or candidate.headings, candidate.verb)
        # Only the names in the code may show that `webauthn` is written WebAuthn.
        cased = Counter(
            found
            for node in candidate.members
            for found in re.findall(f"(?=[A-Z])(?i:{re.escape(name)})(?![a-z])", node.rpartition(":")[2])
            if not re.search(r"[a-z][A-Z]$", found)  # That capital starts the next word, as in `BadgeSVG`.
        )
        name = max(cased, key=lambda one: (cased[one], one)) if cased and name.islower() else name
    name = " ".join(name_words(name)) if re.fullmatch(r"[a-z]+[A-Z][a-z]+", name) else name
    name = " ".join(map(unabbreviated, name.split(" ")))
    return name[0].upper() + name[1:] if prose_words(name)[0].islower() else name
