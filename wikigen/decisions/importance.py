"""Whether a candidate is a design choice, and how much follows from it. Both judgements are learned."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from wikigen.decisions.candidates import DecisionCandidate
from wikigen.git.roles import is_readme
from wikigen.learned import Features
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.references import ADVISORY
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
        self._repo = repo
        symbols, files = repo.code.symbols, repo.snapshot.files
        self._users = Counter(
            edge.target
            for edge in repo.code.edges
            if edge.type not in ("CONTAINS", "HAS_METHOD")
            and files[symbols[edge.source].path].role == "product"
        )

    def of(self, nodes: Iterable[str]) -> float:
        """From 0 to 1. Only the top few nodes count, or a sweeping change would outrank every design."""
        weights = sorted(map(self._weight, nodes), reverse=True)[:_COUNTED_NODES]
        return min(1.0, math.log1p(sum(weights)) / math.log1p(_WIDE_REACH))

    def _weight(self, node: str) -> float:
        symbol = self._repo.code.symbols.get(node)
        file = self._repo.snapshot.files.get(symbol.path if symbol else node)
        if not file or file.role != "product":
            return 0.0
        offered = 2.0 if symbol and (symbol.api or symbol.entry_point) else 0.0
        return 1.0 + offered + math.log2(1 + self._users[node])


class Signals:
    """The features of the two judgements."""

    def __init__(self, repo: RepoIndex, evidence: Mapping[str, Evidence], reach: Reach) -> None:
        self._repo, self._evidence, self._reach = repo, evidence, reach
        self._own_name = re.compile(rf"(?i)(?<![\w`])(?:we|{re.escape(repo.snapshot.name)})(?:'s)? ")

    def of_consequence(self, candidate: DecisionCandidate) -> Features:
        """What it touched, and what rests on it. How well its message is written does not count."""
        titled, topic = candidate.titled, topic_terms(candidate.title)
        entries = [item for item in candidate.group if item.kind == "changelog"]
        announced = " ".join(entry.text for entry in entries)
        headings, readme = self._documented
        named = (one for term in topic for one in headings.get(term, ()) if one <= topic)
        return {
            **(self._of_work(candidate) if candidate.work else self._of_text(titled)),
            "announced": bool(entries),
            "announced as minor": bool(entries) and all(entry.is_minor for entry in entries),
            "announced in a major release": any(_MAJOR_RELEASE.match(entry.title) for entry in entries),
            "announced as withdrawn": withdraws(announced),
            "breaking": any(_BREAKING.search(item.text) for item in (*entries, titled)),
            "security": bool(_SECURITY.search(f"{titled.title} {announced} {candidate.best.reason}")),
            "has a design section": any(item.kind == "design" for item in candidate.group),
            "topic in headings": len(topic & headings.keys()) / (len(topic) + 1),
            "a heading is about it": min(2, max(map(len, named), default=0)) / 2,
            "topic recurs": _scaled(min((self._mentions[term] for term in topic), default=0)),
            "kinds of source": len({item.traits.cited_as for item in candidate.group}) / 2,
            "topic in the readme": len(topic & readme) / (len(topic) + 1),
            "rearranges": rearranges(candidate.title),
        }

    def of_wording(self, candidate: DecisionCandidate) -> Features:
        """What its words say: they tell a choice from a repair, a chore or advice."""
        title, best = candidate.title, candidate.best
        place = "change" if candidate.work else "text"
        opening = words(title.rpartition(": ")[2].lower())[:1]
        return {
            **{f"{place} says {term}": 0.6 for term in terms(title)},
            **{f"verb {stem(word)}": 1.0 for word in opening if candidate.work},
            f"kind {candidate.kind}": bool(candidate.work),
            "gives a reason": bool(candidate.reasons),
            "title contrasts": bool(_CONTRAST.search(title)),
            f"{place} contrasts": math.log1p(len(_CONTRAST.findall(best.text)[:3])),
            f"{place} explains": best.strength,
            "drops": bool(dropped_terms(title)),
            "reverts": is_revert(title),
            "vague": is_vague(title),
        }

    def _of_work(self, candidate: DecisionCandidate) -> Features:
        repo, work = self._repo, candidate.work
        changes = [change for commit in work for change in commit.changes]
        roles = [(repo.role(change), change) for change in changes]
        product = [change for role, change in roles if role == "product"]
        manual = [one for role, one in roles if role == "doc" and one.today not in self._changelogs]
        founded = [repo.code.symbols[node] for commit in work for node in self._founded.get(commit.id, ())]
        surviving = sum(repo.surviving[commit.id] for commit in work)
        has_manifest = any(_MANIFEST.search(change.path) for change in changes)
        changed = {node for commit in work for node in repo.symbols_changed.get(commit.id, ())}
        return {
            "no product code": not product,
            "lines added": _scaled(sum(change.added for change in product)),
            "lines removed": _scaled(sum(change.removed for change in product)),
            "files": _scaled(len({change.path for change in product})),
            "surviving lines": _scaled(surviving),
            "surviving share": math.sqrt(min(1.0, 10 * surviving / self._product_lines)),
            "new files": _scaled(sum(one.status == "A" and bool(one.today) for one in product)),
            "deleted files": _scaled(sum(change.status == "D" for change in product)),
            "new classes": _scaled(sum(symbol.label == "Class" for symbol in founded)),
            "new api": _scaled(sum(symbol.api for symbol in founded)),
            "reach of what it founded": self._reach.of(symbol.id for symbol in founded),
            "reach": self._reach.of(changed),
            "migration": any(_MIGRATION.search(change.path) for change in product),
            "data model": any(_MODEL.search(change.path) for change in product),
            "tables": any(one.id in self._tables_made or _changes_tables(one.diff_text) for one in work),
            "new table": any(commit.id in self._tables_made for commit in work),
            "title's share": (
                1 + sum(repo.product_lines(one) for one in work if one.id in candidate.titled.explains)
            )
            / (1 + sum(map(repo.product_lines, work))),
            "dependencies": has_manifest and bool(product),
            "dependency given up": has_manifest and bool(dropped_terms(candidate.title)),
            "docs changed": _scaled(sum(change.added + change.removed for change in manual)),
            "readme changed": any(is_readme(change.path) for change in manual),
            "tests changed": _scaled(sum(one.added + one.removed for role, one in roles if role == "test")),
            "tests removed": _scaled(sum(one.removed for role, one in roles if role == "test")),
            "only adds": sum(change.added for change in product) > 5 * sum(one.removed for one in product),
            "one of a series": _scaled(
                max(
                    (
                        self._siblings[_folder(one.today)]
                        for one in product
                        if one.status == "A" and one.today
                    ),
                    default=0,
                )
            ),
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


def _changes_tables(diff: str) -> bool:
    return any(map(diff.lower().__contains__, _SCHEMA))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _scaled(count: int) -> float:
    return math.log1p(min(count, 2000)) / 4
