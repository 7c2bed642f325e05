"""What the writers of all pages have at hand, and the entries that several kinds of page share."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from wikigen.config import Settings
from wikigen.git.forge import Forge
from wikigen.git.roles import is_readme
from wikigen.history.ownership import without_translations
from wikigen.model.addresses import page_address
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus, reason_count
from wikigen.model.evidence import Citation, Decision, Evidence
from wikigen.model.graph import Graph
from wikigen.model.history import active_since
from wikigen.model.kinds import KINDS
from wikigen.model.pages import (
    FORMER,
    Item,
    Link,
    ModelSentence,
    Outline,
    Page,
    Prose,
    Quote,
    Subsystem,
    Text,
    article_id,
)
from wikigen.pages.application import ApplicationUsage
from wikigen.pages.code_usage import CodeUsage, ranked
from wikigen.pages.doc_mentions import find_mentions
from wikigen.pages.footprints import Footprints
from wikigen.pages.linker import Linker
from wikigen.pages.model_prose import paragraphs, quoted_once
from wikigen.pages.offers import offer_of
from wikigen.pages.phrases import code, count, joined, lines, listed, say, sentence, words_of
from wikigen.pages.quotes import BRIEF, FileExcerpt, Quoter
from wikigen.pages.shared_headers import shared_headers
from wikigen.pages.subsystems import stem_of
from wikigen.storage.cache import Cache
from wikigen.text.resolver import INDEX_FILES

MAIN_PAGES = {
    "start-here": "Start here",
    "architecture": "Architecture",
    "routes": "Routes",
    "data-model": "Data model",
    "settings": "Settings",
    "jobs": "Jobs and services",
    "decisions": "Decisions",
    "glossary": "Glossary",
    "recent-changes": "Recent changes",
    "knowledge-at-risk": "Knowledge at risk",
}
_LEADING_SHARE = 0.4  # a symbol with this share of a module's lines may describe the module with its doc
_LEAST_OWNED = 0.03
_PROGRAM_ENDINGS = re.findall(
    r"\S+",
    """.c .cc .cpp .cxx .h .hpp .cs .fs .java .kt .scala .groovy .clj .rs .swift .m .mm .rb .php .pl .lua
    .r .jl .dart .ex .exs .erl .hs .ml .elm .zig .nim .vue .svelte .sh .ps1 .sol .tf""",
)


class PageContext:
    def __init__(
        self,
        corpus: Corpus,
        graph: Graph,
        outline: Outline,
        prose: Prose,
        forge: Forge,
        settings: Settings,
        cache: Cache,
        structure: CodeUsage | None = None,
    ) -> None:
        self.corpus, self.outline, self.settings, self._prose = corpus, outline, settings, prose
        self._forge, self.cache = forge, cache
        self.symbols = corpus.code.symbols
        self.structure = structure or CodeUsage(corpus, graph)
        self.application = ApplicationUsage(corpus, graph)
        self.part_pages = [page for page in self.application.pages if page not in settings.hidden_pages]
        self.linker = Linker(corpus, outline, forge, self.part_pages)
        self.quoter = Quoter(corpus, self.linker)
        self.root = settings.path or ""
        self.subsystem_of = {path: part for part in outline.subsystems for path in part.modules}
        self.last_active = corpus.history.last_active
        self.active_since = active_since(corpus.history.today(corpus.snapshot.commit))
        self.warnings: list[str] = []
        self._decision_items: dict[str, Item] = {}

    @cached_property
    def marked(self) -> dict[str, str]:
        """The surest passage that the gutter states of each piece of evidence, by its id."""
        marks = sorted(
            (one for found in self.corpus.marks.values() for one in found), key=lambda one: one.confidence
        )
        return dict(reason for mark in marks for reason in mark.reasons)

    def page(
        self,
        page_id: str,
        title: str,
        summary: str,
        content: dict[str, Any],
        sources: Iterable[str] = (),
        section: str = "",
        aliases: Iterable[str] = (),
    ) -> Page:
        """Make a page. The model's sentences for it, if any, are added to its summary and its sources."""
        statements = self._prose.get(page_id, ())
        summary = "\n".join(filter(None, [summary, *(statement.text for statement in statements)]))
        beneath = dict.fromkeys([*sources, *(key for statement in statements for key in statement.evidence)])
        kind = page_id.partition(":")[0]
        return Page(
            page_id,
            kind,
            title,
            page_address(page_id),
            summary,
            tuple(beneath),
            content,
            section,
            tuple(aliases),
        )

    @cached_property
    def former_prose(self) -> dict[str, str]:
        """By the id of each page that is gone, the id of the prose that is left of it."""
        return {key.removeprefix(FORMER): key for key in self._prose if key.startswith(FORMER)}

    def claims(self, page_id: str, shown: Sequence[Quote | None] = ()) -> dict[str, list[ModelSentence]]:
        """A model's sentences, by topic or by section. `shown` are quotations that the page has anyway."""
        statements = self._prose.get(page_id, ())
        claims = [self.quoter.claim(one, page_id.removeprefix("module:")) for one in statements]
        return quoted_once(statements, claims, shown)

    def prose(self, page_id: str, shown: Quote | None = None) -> dict[str, Any]:
        """For a page about code: what a model says of it, the reasons that it has worded, and its article."""
        claims = self.claims(page_id, [shown])
        summary = claims.pop("summary", [])
        reasons = [claim for topic in claims.values() for claim in topic]
        sections = self.claims(article_id(page_id), [shown, *(claim.quote for claim in reasons)])
        article = {heading: paragraphs(found) for heading, found in sections.items()}
        return {"model_summary": summary, "model_reasons": reasons, "model_article": article}

    def cite(self, excerpt: FileExcerpt, title: str) -> Citation:
        lines, commit = (excerpt.line, excerpt.line + excerpt.text.count("\n")), self.corpus.snapshot.commit
        url = self._forge.file_url(commit, excerpt.path, lines)
        return Citation(
            KINDS[excerpt.kind].cited_as, excerpt.path, title, excerpt.text, lines, commit, url=url
        )

    def main_page(self, page_id: str, text: str = "", query: str = "") -> Link | None:
        hidden = page_id in self.settings.hidden_pages
        return None if hidden else Link(text or MAIN_PAGES[page_id], page_address(page_id) + query)

    def subsystem(self, subsystem: Subsystem) -> Link:
        only = self.only_module(subsystem)
        return Link(subsystem.name, page_address(f"module:{only}" if only else f"subsystem:{subsystem.slug}"))

    def only_module(self, subsystem: Subsystem) -> str | None:
        """The module whose page stands for the subsystem, where a page of its own would only repeat it."""
        paths = [path for path in subsystem.modules[:2] if not self.structure.is_bare(path)]
        is_alone = len(paths) == 1 and len(subsystem.modules) <= 2 and paths[0] in self.linker.modules
        page_id = f"subsystem:{subsystem.slug}"
        has_prose = self._prose.get(page_id) or self._prose.get(article_id(page_id))
        return paths[0] if is_alone and not has_prose else None

    def by_importance(self, nodes: Iterable[str]) -> list[str]:
        return ranked({node: self.outline.importance.get(node, 0.0) for node in nodes})

    def names(self, nodes: Sequence[str], most: int) -> Text:
        return listed([self.linker.node(node) for node in nodes[:most]], total=len(nodes))

    def main_symbols(self, path: str, most: int) -> list[Symbol]:
        nodes = self.by_importance(symbol.id for symbol in self.structure.definitions(path))
        return [self.symbols[node] for node in nodes[:most]]

    def constants(self, path: str) -> list[str]:
        """The most used come first."""
        found = self.corpus.code.constants_by_path.get(path, [])
        own = (one for one in found if not one.is_repeat and one.id not in self.structure.tests)
        return [one.id for one in sorted(own, key=lambda one: -self._constant_uses[one.id])]

    @cached_property
    def _constant_uses(self) -> Counter[str]:
        return Counter(edge.target for edge in self.corpus.code.constant_edges if edge.type == "USES")

    def top_symbols(self, path: str) -> list[str]:
        """Without methods, the most important first."""
        definitions = self.structure.definitions(path)
        return self.by_importance(symbol.id for symbol in definitions if symbol.parent in (path, None))

    def purpose(self, path: str, brief: bool = False) -> FileExcerpt | None:
        """The module's doc, the documents' sentence on it, or the doc of a symbol that stands for it."""
        doc = None if path in self._shared_headers else self._doc(path, brief)
        if own := doc or self._mentions.get(path):
            return own
        candidates = []
        for symbol in self.main_symbols(path, 4):
            is_namesake = symbol.name.lower().replace("_", "") == stem_of(path).lower().replace(
                "_", ""
            ).replace("-", "")
            is_bulk = self.structure.size(symbol.id) >= _LEADING_SHARE * self.structure.size(path)
            if symbol.parent in (path, None) and (is_namesake or is_bulk):
                candidates.append(symbol.id)
        docs = (self.quoter.doc(node, BRIEF) if brief else self.quoter.doc(node) for node in candidates)
        return next(filter(None, docs), None)

    def folder_purpose(self, folder: str, brief: bool = False) -> FileExcerpt | None:
        """From its index module, README or manifest. Those at the root speak of the whole."""
        inside = posixpath.join(folder, "")
        for inner in (folder, f"{inside}src"):
            for path in self.outline.packages.get(inner, ()):
                stem = posixpath.basename(path).partition(".")[0]
                is_index = stem in (*INDEX_FILES, "doc", "main", "package-info", posixpath.basename(folder))
                is_own = all(other.startswith(inside) for other in self._shared_headers.get(path, ()))
                if (
                    is_index
                    and is_own
                    and path not in self.structure.tests
                    and (doc := self._doc(path, brief))
                ):
                    return doc
        if f"{folder}.rs" in self.symbols and (doc := self._doc(f"{folder}.rs", brief)):
            return doc
        if folder == self.root:
            return None
        readme = self.quoter.readme(folder, BRIEF * 2 // 3) if brief else self.quoter.readme(folder)
        return readme or self.quoter.description(folder) or self._mentions.get(folder)

    @cached_property
    def readme_sections(self) -> list[Evidence]:
        """Those of the README at the root."""
        return [
            one
            for one in self.corpus.knowledge.evidence.values()
            if one.lines and "/" not in one.ref.removeprefix(f"{self.root}/")
            if is_readme(one.ref) and one.traits.is_document
        ]

    @cached_property
    def _shared_headers(self) -> dict[str, list[str]]:
        return shared_headers(filter(None, map(self.quoter.doc, self.structure.product)))

    @cached_property
    def _mentions(self) -> dict[str, FileExcerpt]:
        return find_mentions(self.corpus)

    def module_item(self, path: str, head: Link | None = None) -> Item:
        purpose = self.purpose(path, brief=True)
        marks = reason_count(self.corpus.marks.get(path, ()))

        return Item(
            say(head or self.linker.file(path, short=True)),
            lines(count(self.structure.size(path), "line"), count(marks, "reason") if marks else None),
            self.quoter.if_any(purpose, "brief"),
            () if purpose else lines(offer_of(self, [path])),
        )

    def decision_item(self, decision: Decision) -> Item:
        if decision.id not in self._decision_items:
            reason = decision.reason or decision.choice
            quote = self.quoter.citation(reason, "brief") if reason else None
            is_repeat = (
                quote and words_of(quote.text).rstrip(".").lower() == decision.title.rstrip(".").lower()
            )
            successor = (
                say(self.linker.decision(decision.superseded_by)) if decision.superseded_by else Text()
            )
            self._decision_items[decision.id] = Item(
                say(self.linker.decision(decision.id)),
                lines(decision.date, decision.origin_traits.label),
                None if is_repeat else quote,
                lines(sentence("Superseded by", successor)),
                status=standing_of(decision),
            )
        return self._decision_items[decision.id]

    def decisions_about(self, paths: Iterable[str], least_share: float = 0.0) -> list[Decision]:
        """Those that still hold first; then by importance, and by how much of each is about these files."""
        weights = {
            key: share * (0.01 + self.decisions[key].importance)
            for key, share in self._footprints.shares(paths).items()
            if share >= least_share or self.decisions[key].origin == "adr"
        }
        return sorted((self.decisions[key] for key in ranked(weights)), key=lambda d: d.standing != "holds")

    def paths_of(self, decision: Decision) -> list[str]:
        return [self.symbols[node].path if node in self.symbols else node for node in decision.affects]

    def subsystems_of(self, decision: Decision) -> list[Subsystem]:
        parts = (self.subsystem_of.get(path) for path in self.paths_of(decision))
        return list({part.slug: part for part in parts if part}.values())

    @cached_property
    def timeline_counts(self) -> Counter[str]:
        """How many decisions the timeline's filter shows for each subsystem, by its slug."""
        return Counter(part.slug for one in self.decisions.values() for part in self.subsystems_of(one))

    def people(self, paths: Sequence[str]) -> list[Item]:
        """Whom to ask: those who wrote most of today's lines, and always some who are still here."""
        written: dict[str, float] = defaultdict(float)
        code = without_translations(paths)
        total = sum(map(self.structure.size, code))
        for path in code:
            for owner in self.corpus.history.owners.get(path, ()):
                written[owner.name] += owner.share * self.structure.size(path) / total
        known = [name for name in ranked(written) if written[name] >= _LEAST_OWNED or self.is_active(name)]
        chosen = {*known[:3], *[name for name in known if self.is_active(name)][:2]}
        items = [
            Item(
                say(name),
                lines(
                    f"wrote {written[name]:.0%} of today's lines"
                    if written[name] >= 0.01
                    else "wrote a few lines",
                    self.last_active.get(name) and f"last commit {self.last_active[name][:7]}",
                ),
                status="active" if self.is_active(name) else "",
            )
            for name in sorted(
                (name for name in known if name in chosen), key=lambda name: not self.is_active(name)
            )
        ]
        owners = Counter(name for path in paths for name in self.corpus.history.code_owners.get(path, ()))
        named = Item(joined(ranked(owners)[:5], ", "), lines("named in CODEOWNERS"))
        return [named, *items] if owners else items

    def unread_code(self) -> Text:
        """A warning if so much of the product is in unparsed languages that the subsystems would mislead."""
        files, sizes = Counter[str](), Counter[str]()
        for path, file in self.corpus.snapshot.files.items():
            ending = posixpath.splitext(path)[1]
            if file.role == "product" and path not in self.symbols and ending in _PROGRAM_ENDINGS:
                files[ending] += 1
                sizes[ending] += file.text.count("\n")
        if 3 * sizes.total() <= sum(map(self.structure.size, self.structure.product)):
            return Text()
        return say(
            f"The structure of {count(files.total(), 'file')} (",
            listed([code(ending) for ending in ranked(sizes)], 4),
            ") was not read, so they are in none of the parts. Their reasons are in the ",
            Link("source views", page_address("files")),
            ".",
        )

    def is_active(self, author: str) -> bool:
        return self.last_active.get(author, "") >= self.active_since

    @cached_property
    def decisions(self) -> dict[str, Decision]:
        return {decision.id: decision for decision in self.corpus.knowledge.decisions}

    @cached_property
    def _footprints(self) -> Footprints:
        return Footprints(self.corpus)

    def _doc(self, path: str, brief: bool) -> FileExcerpt | None:
        return self.quoter.doc(path, BRIEF) if brief else self.quoter.doc(path)


def standing_of(decision: Decision) -> str:
    """What a reader must know before trusting the decision; nothing, if it simply holds."""
    return "" if decision.standing == "holds" else decision.standing


def said(quote: Quote | None) -> str:
    return words_of(quote.text) if quote else ""
