"""What the model is told for each page, put together the same way every time.

Sources are chosen and ordered by what they are, never by a score over the whole graph: such a score shifts
with every commit, and each shift would be paid for.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from msgspec.structs import replace as with_fields

from wikigen.git.roles import is_readme
from wikigen.llm.code_sources import callers, definition, importers, top_level
from wikigen.llm.prompt_sources import (
    PromptSource,
    distinct_sources,
    from_evidence,
    from_lines,
    in_full,
    names_of,
    shortened,
    with_short_docs,
)
from wikigen.llm.written_sources import code_of, diffs_of, docs_on, is_past, record_of
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Decision, Evidence
from wikigen.model.graph import Graph
from wikigen.model.pages import Outline
from wikigen.pages.readmes import describing_paragraphs, without_sponsors
from wikigen.reasons.passages import opening
from wikigen.storage.cache import content_key

PageKind = Literal["module", "decision", "package", "subsystem", "overview", "article", "section", "former"]

_MOST_SYMBOLS = 40
_MOST_REASONS = 6
_MOST_DOCS = 2
_MOST_FOLDED = 6
_MOST_MEMBERS = 24
_README_LINES = 40
_LARGE_MODULE = 16_000  # bytes of code; a summary of five sentences has no use for all the docstrings of that
_DECISION_BACKGROUND = 1000  # characters of its diff and of its code, which only set the scene for its reason


@dataclass(frozen=True)
class PageInput:
    page: str
    kind: PageKind
    subject: str
    sources: tuple[PromptSource, ...]
    names: frozenset[str]  # lower-case names that a sentence may use without a source that has them
    members: tuple[str, ...] = ()  # ids of the pages that it sums up
    occasion: str = ""  # a digest that changes when the page must be rewritten, if `evidence` does not
    is_past: bool = False  # It is a decision that no longer holds.
    most: int = 5  # sentences in one reply
    heading: str = ""  # of a section
    headings: tuple[str, ...] = ()  # of all the sections of its article

    @cached_property
    def evidence(self) -> str:
        return content_key(self.subject, [source.digest for source in self.sources])

    @property
    def is_one_story(self) -> bool:
        return self.kind in ("decision", "section")

    @property
    def inputs(self) -> str:
        return self.occasion or self.evidence


def plan_inputs(corpus: Corpus, graph: Graph, outline: Outline) -> list[list[PageInput]]:
    """Tiers from the bottom up, each with its most important page first.

    A page that sums up others has no sources yet but its own.
    """
    project = names_of([corpus.snapshot.name, *f"{corpus.snapshot.name} {outline.title}".split()])

    def ranked(paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=lambda path: (-outline.importance.get(path, 0.0), path))

    def members(paths: Iterable[str]) -> tuple[str, ...]:
        with_pages = ranked(path for path in paths if path in has_page)
        return tuple(f"module:{path}" for path in sorted(with_pages[:_MOST_MEMBERS]))

    has_page = set(outline.modules) & corpus.code.by_path.keys()
    modules = [module_input(corpus, graph, path) for path in ranked(has_page)]
    decisions = [_decision(corpus, graph, decision) for decision in corpus.knowledge.decisions]
    weight = {
        folder: sum(outline.importance.get(path, 0.0) for path in paths)
        for folder, paths in outline.packages.items()
    }
    packages = [
        PageInput(
            f"package:{folder}",
            "package",
            folder or ".",
            (
                *map(from_evidence, corpus.knowledge.by_node.get(f"package:{folder}", ())),
                *_front_matter(corpus, folder, [path for path in paths if path not in has_page]),
            ),
            names_of([folder]),
            members(paths),
        )
        for folder, paths in sorted(outline.packages.items(), key=lambda item: (-weight[item[0]], item[0]))
    ]
    subsystems = [
        PageInput(
            f"subsystem:{part.slug}",
            "subsystem",
            part.name,
            (),
            names_of([*part.name.split(), *part.slug.split("-")]),  # The slug may keep a former name.
            members(part.modules),
        )
        for part in outline.subsystems
    ]
    parts = tuple(sorted(page_input.page for page_input in (subsystems or modules)[:_MOST_MEMBERS]))
    overview = PageInput("overview", "overview", corpus.snapshot.name, readme_of(corpus), project, parts)
    tiers = [modules + decisions, packages + subsystems, [overview]]
    return [[replace(page_input, names=page_input.names | project) for page_input in tier] for tier in tiers]


def with_members(page_input: PageInput, said: Mapping[str, Sequence[PromptSource]]) -> PageInput:
    """Add the member pages' sentences to a summary page's sources. `said` has them by page, best first.

    Rewording a member does not change what the summary means, so the summary is rewritten only when members
    come, go or get their first prose, and when one of its own sentences no longer holds.
    """
    offers = {member: said[member] for member in page_input.members if said.get(member)}
    if not offers:
        return page_input
    each = 2 if len(page_input.members) <= _MOST_MEMBERS // 3 else 1
    offered = [source for offer in offers.values() for source in offer[:each]]
    occasion = content_key(
        page_input.evidence, {member: not offer[0].evidence for member, offer in offers.items()}
    )
    return replace(page_input, sources=distinct_sources([*page_input.sources, *offered]), occasion=occasion)


def module_input(corpus: Corpus, graph: Graph, path: str) -> PageInput:
    symbols = corpus.code.by_path[path]
    code = [top_level(corpus, graph, path)]
    code += [definition(corpus, graph, symbol) for symbol in _worth_showing(symbols)]
    if sum(source.size for source in code) > _LARGE_MODULE:
        code = list(map(with_short_docs, code))
    reasons = [in_full(from_evidence(item)) for item in _reasons(corpus, symbols)]
    sources = distinct_sources([*code, *importers(corpus, graph, path), *reasons])
    page_input = PageInput(f"module:{path}", "module", path, sources, names_of([path]))
    return _with_background(page_input, [*callers(corpus, graph, path), *docs_on(corpus, [path], _MOST_DOCS)])


def _with_background(page_input: PageInput, background: Iterable[PromptSource]) -> PageInput:
    """A change to the background has the page rewritten only if one of its sentences rests on that."""
    sources = distinct_sources([*page_input.sources, *background])
    return replace(page_input, sources=sources, occasion=page_input.inputs)


def _worth_showing(symbols: list[Symbol]) -> list[Symbol]:
    functions = {symbol.id: symbol for symbol in symbols if symbol.label == "Function"}
    local = {one.id for one in symbols if one.parent in functions and functions[one.parent].holds(one)}
    outer = [symbol for symbol in symbols[1:] if symbol.id not in local and symbol.kind != "test"]
    by_merit = sorted(outer, key=lambda symbol: (not symbol.public, symbol.label != "Class", not symbol.doc))
    chosen = {symbol.id for symbol in by_merit[:_MOST_SYMBOLS]}
    return [symbol for symbol in outer if symbol.id in chosen]


def _reasons(corpus: Corpus, symbols: list[Symbol]) -> list[Evidence]:
    knowledge = corpus.knowledge
    behind_lines = (mark.reasons[0] for mark in corpus.marks.get(symbols[0].path, ()))
    found = {key: with_fields(knowledge.evidence[key], reason=quote) for key, quote in behind_lines}
    for symbol in symbols:
        records = (
            item
            for item in knowledge.by_node.get(symbol.id, ())
            if item.traits.is_part_of_whole or item.kind == "note"
        )
        found = {item.id: item for item in records} | found
    standing = [item for item in found.values() if item.has_current_reason]
    best = sorted(standing, key=lambda item: (item.kind != "note", -item.strength, item.id))[:_MOST_REASONS]
    return sorted(best, key=lambda item: (item.kind != "note", item.id))


def _decision(corpus: Corpus, graph: Graph, decision: Decision) -> PageInput:
    subject, sources = " ".join(decision.title.split())[:200], record_of(corpus, decision)
    page_input = PageInput(
        f"decision:{decision.id}", "decision", subject, sources, names_of(decision.affects)
    )
    page_input = replace(page_input, is_past=is_past(decision), most=7)
    background = [*diffs_of(corpus, decision), *code_of(corpus, graph, decision)]
    return _with_background(page_input, (shortened(source, _DECISION_BACKGROUND) for source in background))


def _front_matter(corpus: Corpus, folder: str, folded: Sequence[str]) -> tuple[PromptSource, ...]:
    """A folder's README, and the documentation of its files that have no page."""
    names = [f"{folder}/{name}" for name in ("README.md", "README.rst")]
    sources = list(_readme(corpus, [name for name in names if name in corpus.snapshot.files]))
    modules = [corpus.code.symbols[path] for path in sorted(folded) if path in corpus.code.symbols]
    for module in [module for module in modules if module.doc][:_MOST_FOLDED]:
        file = corpus.snapshot.files[module.path]
        lines = (1, file.text.count("\n") + 1)
        sources.append(from_lines(file, lines, corpus.snapshot.commit, module.id, f"file {module.id}"))
    return tuple(sources)


def readme_of(corpus: Corpus) -> tuple[PromptSource, ...]:
    """The project's own."""
    readmes = filter(is_readme, corpus.snapshot.files)
    return _readme(corpus, sorted(readmes, key=lambda path: (path.count("/"), path)))


def _readme(corpus: Corpus, paths: Sequence[str]) -> tuple[PromptSource, ...]:
    """The first of the READMEs, starting at its first paragraph of prose."""
    for path in paths[:1]:
        file = corpus.snapshot.files[path]
        file = replace(file, text=without_sponsors(path, file.text))
        if first := opening(file.text):
            # Words within HTML are mostly decoration, which the home page knows how to pass over.
            place = max(file.text.find(first), 0)
            described = next(describing_paragraphs(path, file.text), (place, 0))[0]
            is_in_html = first.lstrip().startswith("<") or file.text[:place].rstrip().endswith(">")
            place = described if is_in_html else min(place, described)
            start = file.text.count("\n", 0, place) + 1
            lines = (start, start + _README_LINES)
            return (in_full(from_lines(file, lines, corpus.snapshot.commit, path, f"doc {path}", "doc")),)
    return ()
