"""Whether a candidate is a design choice, and how much follows from it. Both judgements are learned."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from wikigen.decisions.candidates import DecisionCandidate
from wikigen.git.roles import is_readme
from wikigen.learned import Features
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.references import ADVISORY
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import dropped_terms, is_revert, is_vague, rearranges, withdraws
from wikigen.text.tokens import stem, terms, topic_terms, words

_WIDE_REACH = 60.0
_COUNTED_NODES = 8
_MIGRATION = re.compile(r"(?i)migrat(?:ions?|e)[/.]|\.sql$|(?:^|/)schema\.")
_MODEL = re.compile(r"(?i)(?:^|/)(?:models?|entit(?:y|ies))[/.]")
# Plain search is many times faster than a pattern here, and every candidate's diff is read.
_SCHEMA = (
    "create table", "alter table", "drop table", "createmodel", "deletemodel", "create_table", "drop_table",
)  # fmt: skip
_NEW_TABLE = re.compile(r"CREATE TABLE|create[ _]table|CreateModel|\(models\.Model\)|__tablename__")
_MANIFEST = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|requirements[\w.-]*\.(?:in|txt)|(?:package|composer)\.json"
    r"|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|[\w.-]+\.(?:gemspec|csproj))$"
)
# The same few paths are asked about for commit after commit.
_is_migration, _is_model, _is_manifest = (
    lru_cache(1 << 15)(pattern.search) for pattern in (_MIGRATION, _MODEL, _MANIFEST)
)
_SECURITY = re.compile(
    rf"(?i){ADVISORY.pattern}"
    r"|\b(?:secur\w+|vulnerab\w+|attack\w*|xss|csrf|ssrf|csp|tls|ssl|untrusted|trusted|saniti[sz]\w+"
    r"|credentials?|authenticat\w+|authori[sz]\w+|permissions?|denial of service|privacy)\b"
)
_BREAKING = re.compile(r"(?i)\bbreaking\b|\bincompatib|^\w+(?:\([^)]*\))?!:")
_MAJOR_RELEASE = re.compile(r"v?\d+\.0(?:\.0)?(?![.\d])")
_CONTRAST = re.compile(
    r"(?i)\b(?:instead|rather than|in favou?r of|no longer|by default|deliberate\w*|intentional\w*|on purpose"
    r"|by design|decid\w+|decision|trade-?offs?|alternativ\w+)\b|改用|改为|决定|而不是|权衡"
)
_READER = re.compile(r"(?i)\byour?\b")


class Reach:
    """How much of the product depends on the code that a decision affects."""

    def __init__(self, repo: RepoIndex) -> None:
        self._repo, self._weights = repo, dict[str, float]()
        symbols, files = repo.code.symbols, repo.snapshot.files
        self._users = Counter(
            edge.target
            for edge in repo.code.edges
            if edge.type not in ("CONTAINS", "HAS_METHOD")
            and files[symbols[edge.source].path].role == "product"
        )

    def of(self, nodes: Iterable[str]) -> float:
        """From 0 to 1. Only the top few nodes count, or a sweeping change would outrank every design."""
        known = self._weights
        found = [
            known[node] if node in known else known.setdefault(node, self._weight(node)) for node in nodes
        ]
        weights = sorted(found, reverse=True)[:_COUNTED_NODES]
        return min(1.0, math.log1p(sum(weights)) / math.log1p(_WIDE_REACH))

    def _weight(self, node: str) -> float:
        symbol = self._repo.code.symbols.get(node)
        file = self._repo.snapshot.files.get(symbol.path if symbol else node)
        if not file or file.role != "product":
            return 0.0
        offered = 2.0 if symbol and (symbol.api or symbol.entry_point) else 0.0
        return 1.0 + offered + math.log2(1 + self._users[node])


class _Wording(NamedTuple):
    """All that a candidate says, apart from today's code, so that its features can be kept."""

    title: str
    kind: str
    has_work: bool
    has_reasons: bool
    titled: tuple[str, str]  # the title and the text of the member that it is named after
    best: tuple[str, str, float]  # the text, the reason and the strength of the one that explains it best
    entries: list[tuple[str, str, bool]]  # of changelogs: the title, the text, and whether it is minor


class Signals:
    """The features of the two judgements."""

    def __init__(self, repo: RepoIndex, evidence: Mapping[str, Evidence], reach: Reach, cache: Cache) -> None:
        self._repo, self._evidence, self._reach, self._cache = repo, evidence, reach, cache
        self._own_name = re.compile(rf"(?i)(?<![\w`])(?:we|{re.escape(repo.snapshot.name)})(?:'s)? ")

    def of(self, candidates: Sequence[DecisionCandidate]) -> Iterator[tuple[Features, Features]]:
        """For each, the features of its consequence, and those of its wording.

        The first are what it touched and what rests on it. How well its message is written does not count.
        """
        pair = tuple[dict[str, bool], dict[str, float | bool]]
        said = self._cache.map("wordings", pair, _of_words, map(_wording, candidates))
        for candidate, (announcement, wording) in zip(candidates, said, strict=True):
            touched = self._of_work(candidate) if candidate.work else self._of_text(candidate.titled)
            yield {**touched, **announcement, **self._of_topic(candidate)}, wording

    def _of_topic(self, candidate: DecisionCandidate) -> Features:
        topic = topic_terms(candidate.title)
        headings, readme = self._documented
        named = (one for term in topic for one in headings.get(term, ()) if one <= topic)
        return {
            "has a design section": any(item.kind == "design" for item in candidate.group),
            "topic in headings": len(topic & headings.keys()) / (len(topic) + 1),
            "a heading is about it": min(2, max(map(len, named), default=0)) / 2,
            "topic recurs": _scaled(min((self._mentions[term] for term in topic), default=0)),
            "kinds of source": len({item.traits.cited_as for item in candidate.group}) / 2,
            "topic in the readme": len(topic & readme) / (len(topic) + 1),
        }

    def _of_work(self, candidate: DecisionCandidate) -> Features:
        repo, work = self._repo, candidate.work
        changes = [change for commit in work for change in commit.changes]
        roles = grouped([(repo.role(change), change) for change in changes])
        product, tests = roles.get("product", []), roles.get("test", [])
        manual = [one for one in roles.get("doc", ()) if one.today not in self._changelogs]
        added, removed = sum([one.added for one in product]), sum([one.removed for one in product])
        paths = {change.path for change in product}
        new = [one.today for one in product if one.status == "A" and one.today]
        founded = [repo.code.symbols[node] for commit in work for node in self._founded.get(commit.id, ())]
        surviving = sum(repo.surviving[commit.id] for commit in work)
        has_manifest = any(_is_manifest(change.path) for change in changes)
        changed = {node for commit in work for node in repo.symbols_changed.get(commit.id, ())}
        heirs = {node for commit in work for node in repo.symbols.heirs.get(commit.id, ())}
        titled = sum(repo.product_lines(one) for one in work if one.id in candidate.titled.explains)
        return {
            "no product code": not product,
            "lines added": _scaled(added),
            "lines removed": _scaled(removed),
            "files": _scaled(len(paths)),
            "surviving lines": _scaled(surviving),
            "surviving share": math.sqrt(min(1.0, 10 * surviving / self._product_lines)),
            "new files": _scaled(len(new)),
            "deleted files": _scaled(sum([change.status == "D" for change in product])),
            "new classes": _scaled(sum(symbol.label == "Class" for symbol in founded)),
            "new api": _scaled(sum(symbol.api for symbol in founded)),
            "reach of what it founded": self._reach.of(symbol.id for symbol in founded),
            "reach": self._reach.of(changed | heirs),
            "migration": any(map(_is_migration, paths)),
            "data model": any(map(_is_model, paths)),
            "tables": any(one.id in self._tables_made or _changes_tables(one.diff_text) for one in work),
            "new table": any(commit.id in self._tables_made for commit in work),
            "title's share": (1 + titled) / (1 + added + removed),
            "dependencies": has_manifest and bool(product),
            "dependency given up": has_manifest and bool(dropped_terms(candidate.title)),
            "docs changed": _scaled(sum(change.added + change.removed for change in manual)),
            "readme changed": any(is_readme(change.path) for change in manual),
            "tests changed": _scaled(sum(one.added + one.removed for one in tests)),
            "tests removed": _scaled(sum(one.removed for one in tests)),
            "only adds": added > 5 * removed,
            "one of a series": _scaled(max((self._siblings[_folder(path)] for path in new), default=0)),
            "early": 1 - repo.order[work[0].id] / len(repo.order),
            "commits": _scaled(len(work) - 1),
        }

    def _of_text(self, item: Evidence) -> Features:
        found: dict[str, float] = {f"only {item.kind}": 1.0, "no commit": 1.0}
        if item.traits.is_comment:
            symbol = self._repo.code.symbols.get(item.about[0])
            return found | {
                "reach of the comment": self._reach.of(item.about[:1]),
                "comment on a whole": not symbol or symbol.label != "Function",
            }
        if not item.traits.is_document:
            return found
        length, own = len(item.text.split()) + 20, len(self._own_name.findall(item.text))
        return found | {
            "argues": bool(item.headline) and (item.relevance == 1 or own > 0),
            "in the readme": is_readme(item.ref) and "/" not in item.ref,
            "about the project": item.relevance,
            "speaks of the project": min(1.0, 40 * own / length),
            "speaks to the reader": min(1.0, 20 * len(_READER.findall(item.text)) / length),
            "shows code": "```" in item.text or "::\n" in item.text or ".. code" in item.text,
            **{f"file {term}": 1.0 for term in topic_terms(item.ref.rpartition("/")[2].partition(".")[0])},
        }

    @cached_property
    def _founded(self) -> dict[str, list[str]]:
        """The product's classes and functions, by the commit that first wrote them."""
        repo, founded = self._repo, dict[str, list[str]]()
        for symbol in repo.code.symbols.values():
            if symbol.is_definition and repo.snapshot.files[symbol.path].role == "product":
                for commit in repo.writers(symbol.path, symbol.start)[:1]:
                    founded.setdefault(commit, []).append(symbol.id)
        return founded

    @cached_property
    def _tables_made(self) -> set[str]:
        """The commits that declared today's tables. The text of a large diff is cut before it shows that."""
        files = (file for file in self._repo.snapshot.files.values() if file.role == "product")
        places = (
            (file.path, file.text.count("\n", 0, found.start()) + 1)
            for file in files
            for found in _NEW_TABLE.finditer(file.text)
        )
        return {commit for place in places for commit in self._repo.writers(*place)[:1]}

    @cached_property
    def _siblings(self) -> Counter[str]:
        """How many files each folder has. The twentieth handler or adapter decides less than the first."""
        return Counter(map(_folder, self._repo.snapshot.files))

    @cached_property
    def _product_lines(self) -> int:
        files = self._repo.snapshot.files.values()
        return 1000 + sum(file.text.count("\n") for file in files if file.role == "product")

    @cached_property
    def _changelogs(self) -> frozenset[str]:
        return frozenset(item.ref for item in self._evidence.values() if item.kind == "changelog")

    @cached_property
    def _mentions(self) -> Counter[str]:
        """How many commits have each term in their title."""
        titles = (item.title for item in self._evidence.values() if item.kind == "commit")
        return Counter(term for title in titles for term in topic_terms(title))

    @cached_property
    def _documented(self) -> tuple[dict[str, list[frozenset[str]]], frozenset[str]]:
        """The terms of each heading in the documents, by each of those terms; and the terms of the README."""
        sections = [item for item in self._evidence.values() if item.traits.is_document]
        readme = (item.text for item in sections if is_readme(item.ref) and "/" not in item.ref)
        headings = {topic_terms(item.title.rpartition(": ")[2]) for item in sections}
        return grouped((term, one) for one in headings for term in one), topic_terms(" ".join(readme))


def _wording(candidate: DecisionCandidate) -> _Wording:
    titled, best = candidate.titled, candidate.best
    return _Wording(
        candidate.title,
        candidate.kind,
        bool(candidate.work),
        bool(candidate.reasons),
        (titled.title, titled.text),
        (best.text, best.reason, best.strength),
        [(item.title, item.text, item.is_minor) for item in candidate.group if item.kind == "changelog"],
    )


def _of_words(said: _Wording) -> tuple[Features, Features]:
    """What it announces; and what tells a choice from a repair, a chore or advice."""
    title, (text, reason, strength) = said.title, said.best
    entries = [entry for _, entry, _ in said.entries]
    announced = " ".join(entries)
    place = "change" if said.has_work else "text"
    opening = words(title.rpartition(": ")[2].lower())[:1]
    return {
        "announced": bool(entries),
        "announced as minor": bool(entries) and all(is_minor for _, _, is_minor in said.entries),
        "announced in a major release": any(_MAJOR_RELEASE.match(release) for release, _, _ in said.entries),
        "announced as withdrawn": withdraws(announced),
        "breaking": any(map(_BREAKING.search, (*entries, said.titled[1]))),
        "security": bool(_SECURITY.search(f"{said.titled[0]} {announced} {reason}")),
        "rearranges": rearranges(title),
    }, {
        **{f"{place} says {term}": 0.6 for term in terms(title)},
        **{f"verb {stem(word)}": 1.0 for word in opening if said.has_work},
        f"kind {said.kind}": said.has_work,
        "gives a reason": said.has_reasons,
        "title contrasts": bool(_CONTRAST.search(title)),
        f"{place} contrasts": math.log1p(len(_CONTRAST.findall(text)[:3])),
        f"{place} explains": strength,
        "drops": bool(dropped_terms(title)),
        "reverts": is_revert(title),
        "vague": is_vague(title),
    }


def _changes_tables(diff: str) -> bool:
    return any(map(diff.lower().__contains__, _SCHEMA))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _scaled(count: int) -> float:
    return math.log1p(min(count, 2000)) / 4
