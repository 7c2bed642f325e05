"""What the model is told for each page, put together the same way every time.

Sources are chosen and ordered by what they are, never by a score over the whole graph: such a score shifts
with every commit, and each shift would be paid for.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from wikigen.git.roles import is_readme
from wikigen.llm.prompt_sources import PromptSource, as_evidence, dense, from_evidence, from_lines, names_of
from wikigen.model.code import Comment, Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Citation, Decision, Evidence
from wikigen.model.graph import Graph
from wikigen.model.pages import Outline
from wikigen.reasons.passages import opening
from wikigen.storage.cache import content_key

PageKind = Literal["module", "decision", "package", "subsystem", "overview"]

_MOST_SYMBOLS = 40
_MOST_REASONS = 6
_MOST_IMPORTS = 6
_MOST_IMPORTERS = 3
_MOST_EVIDENCE = 8
_MOST_MEMBERS = 24
_README_LINES = 40


@dataclass(frozen=True)
class PageInput:
    page: str
    kind: PageKind
    subject: str
    sources: tuple[PromptSource, ...]
    names: frozenset[str]  # lower-case names that a sentence may use without a source that has them
    members: tuple[str, ...] = ()  # ids of the pages that it sums up
    occasion: str = ""  # for a summary page, a digest that changes when the page must be rewritten

    @cached_property
    def evidence(self) -> str:
        return content_key(self.subject, [source.digest for source in self.sources])

    @property
    def inputs(self) -> str:
        return self.occasion or self.evidence


def plan_inputs(corpus: Corpus, graph: Graph, outline: Outline) -> list[list[PageInput]]:
    """Tiers from the bottom up, each with its most important page first.

    A page that sums up others has no sources yet but its own.
    """
    project = names_of([corpus.snapshot.name, *f"{corpus.snapshot.name} {outline.title}".split()])
    comments = corpus.code.comments_by_path

    def ranked(paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=lambda path: (-outline.importance.get(path, 0.0), path))

    def members(paths: Iterable[str]) -> tuple[str, ...]:
        with_pages = ranked(path for path in paths if path in has_page)
        return tuple(f"module:{path}" for path in sorted(with_pages[:_MOST_MEMBERS]))

    has_page = set(outline.modules) & corpus.code.by_path.keys()
    modules = [_module(corpus, graph, path, comments.get(path, [])) for path in ranked(has_page)]
    decisions = [_decision(corpus, decision) for decision in corpus.knowledge.decisions]
    weight = {
        folder: sum(outline.importance.get(path, 0.0) for path in paths)
        for folder, paths in outline.packages.items()
    }
    packages = [
        PageInput(
            f"package:{folder}",
            "package",
            folder or ".",
            _front_matter(corpus, folder, [path for path in paths if path not in has_page]),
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
            names_of(part.name.split()),
            members(part.modules),
        )
        for part in outline.subsystems
    ]
    parts = tuple(sorted(page_input.page for page_input in (subsystems or modules)[:_MOST_MEMBERS]))
    readmes = sorted(filter(is_readme, corpus.snapshot.files), key=lambda path: (path.count("/"), path))
    overview = PageInput(
        "overview", "overview", corpus.snapshot.name, _readme(corpus, readmes), project, parts
    )
    tiers = [_interleaved(modules, decisions), packages + subsystems, [overview]]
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
    return replace(page_input, sources=_distinct([*page_input.sources, *offered]), occasion=occasion)


def _interleaved(*lists: Sequence[PageInput]) -> list[PageInput]:
    """Modules and decisions have no common measure, so they take turns."""
    placed = [
        (rank, turn, page_input)
        for turn, page_inputs in enumerate(lists)
        for rank, page_input in enumerate(page_inputs)
    ]
    return [page_input for *_, page_input in sorted(placed, key=lambda entry: entry[:2])]


def _module(corpus: Corpus, graph: Graph, path: str, comments: Sequence[Comment]) -> PageInput:
    symbols = corpus.code.by_path[path]
    code = [_top_level(corpus, graph, symbols, comments)]
    code += [_symbol(corpus, symbol, symbols) for symbol in _worth_showing(symbols)]
    sources = [*code, *_importers(corpus, graph, path), *map(from_evidence, _reasons(corpus, symbols))]
    return PageInput(f"module:{path}", "module", path, _distinct(sources), names_of([path]))


def _top_level(
    corpus: Corpus, graph: Graph, symbols: list[Symbol], comments: Sequence[Comment]
) -> PromptSource:
    """The module's documentation, imports and constants, without its definitions and plain comments."""
    module, file = symbols[0], corpus.snapshot.files[symbols[0].path]
    lines = file.text.split("\n")
    whole = from_lines(file, (1, len(lines)), corpus.snapshot.commit, module.id, "")
    for symbol in symbols[1:]:
        lines[symbol.start - 1 : symbol.end] = [""] * len(lines[symbol.start - 1 : symbol.end])
    for comment in comments:
        if not comment.is_doc and comment.start <= len(lines):
            stands_alone = re.match(r"\s*(#|//|/\*)", lines[comment.start - 1])
            for number in range(comment.start - 1, min(comment.end, len(lines))) if stands_alone else ():
                lines[number] = ""
    imported = [edge.target for edge in graph.edges_from([module.id], ["IMPORTS"])][:_MOST_IMPORTS]
    label = f"top level of {module.id}" + (f", which imports {', '.join(imported)}" if imported else "")
    return replace(whole, label=" ".join(label.split()), text=dense(lines))


def _worth_showing(symbols: list[Symbol]) -> list[Symbol]:
    functions = {symbol.id: symbol for symbol in symbols if symbol.label == "Function"}
    local = {one.id for one in symbols if one.parent in functions and functions[one.parent].holds(one)}
    outer = [symbol for symbol in symbols[1:] if symbol.id not in local and symbol.kind != "test"]
    by_merit = sorted(outer, key=lambda symbol: (not symbol.public, symbol.label != "Class", not symbol.doc))
    chosen = {symbol.id for symbol in by_merit[:_MOST_SYMBOLS]}
    return [symbol for symbol in outer if symbol.id in chosen]


def _symbol(corpus: Corpus, symbol: Symbol, siblings: list[Symbol]) -> PromptSource:
    inner = [other.start for other in siblings if other.parent == symbol.id and other.start > symbol.start]
    end = min([symbol.end, *(start - 1 for start in inner)]) if symbol.label == "Class" else symbol.end
    label = f"{symbol.kind or symbol.label.lower()} {symbol.node_id.name} in {symbol.path}"
    file = corpus.snapshot.files[symbol.path]
    start = _with_doc_comment(file.text, symbol)
    return from_lines(file, (start, end), corpus.snapshot.commit, symbol.id, label)


def _with_doc_comment(text: str, symbol: Symbol) -> int:
    """The first line of the comment above the symbol, in languages that document it there."""
    start = symbol.start
    if symbol.doc and symbol.language != "python":
        lines = text.split("\n", start)
        while start > 1 and re.match(r"\s*(//|/?\*|#)", lines[start - 2]):
            start -= 1
    return start


def _importers(corpus: Corpus, graph: Graph, path: str) -> Iterator[PromptSource]:
    files = corpus.snapshot.files
    edges = [
        (files[edge.source], edge.line)
        for edge in graph.edges_to([path], ["IMPORTS"])
        if edge.line and edge.source in files and files[edge.source].role == "product"
    ]
    for file, line in edges[:_MOST_IMPORTERS]:
        label = f"{file.path} imports and uses {path}"
        yield from_lines(file, (line, line), corpus.snapshot.commit, file.path, label)


def _reasons(corpus: Corpus, symbols: list[Symbol]) -> list[Evidence]:
    knowledge = corpus.knowledge
    behind_lines = (mark.reasons[0] for mark in corpus.marks.get(symbols[0].path, ()))
    found = {key: replace(knowledge.evidence[key], reason=quote) for key, quote in behind_lines}
    for symbol in symbols:
        records = (item for item in knowledge.by_node.get(symbol.id, ()) if item.traits.is_part_of_whole)
        found = {item.id: item for item in records} | found
    standing = [item for item in found.values() if item.has_current_reason]
    best = sorted(standing, key=lambda item: (-item.strength, item.id))[:_MOST_REASONS]
    return sorted(best, key=lambda item: item.id)


def _decision(corpus: Corpus, decision: Decision) -> PageInput:
    evidence = corpus.knowledge.evidence
    items = [evidence[key] for key in decision.evidence if key in evidence]
    parts = [decision.reason, decision.choice, decision.context, decision.consequences]
    quoted = [part for part in (*parts, *decision.rejected_options) if part]
    quotes = {item.id: next((part.quote for part in quoted if _is_from(part, item)), "") for item in items}
    by_merit = sorted(items, key=lambda item: (not quotes[item.id], -item.strength))
    chosen = {item.id for item in by_merit[:_MOST_EVIDENCE]}
    # Every label includes the status, so that a change of status invalidates the sentences written before.
    note, is_past = _standing(corpus, decision), decision.standing not in ("holds", "proposed")
    sources = [from_evidence(item, note, quotes[item.id], is_past) for item in items if item.id in chosen]
    if (reversal := decision.reversal) and not any(_is_from(reversal, item) for item in items):
        cause = evidence.get(reversal.ref) or as_evidence(reversal)
        sources.append(from_evidence(cause, "it reversed this decision", reversal.quote))
    subject = " ".join(decision.title.split())[:200]
    return PageInput(
        f"decision:{decision.id}", "decision", subject, _distinct(sources), names_of(decision.affects)
    )


def _standing(corpus: Corpus, decision: Decision) -> str:
    if decision.superseded_by:
        titles = (other.title for other in corpus.knowledge.decisions if other.id == decision.superseded_by)
        return f'status: superseded by "{next(titles, decision.superseded_by)[:80]}"'
    notes = [f"status: {decision.status}"] if decision.status != "unknown" else []
    return ", ".join([*notes, "its code has been removed"] if decision.code_gone else notes)


def _is_from(citation: Citation, item: Evidence) -> bool:
    return citation.ref == item.ref and citation.quote in item.text


def _front_matter(corpus: Corpus, folder: str, folded: Sequence[str]) -> tuple[PromptSource, ...]:
    """A folder's README, and the documentation of its files that have no page."""
    names = [f"{folder}/{name}" for name in ("README.md", "README.rst")]
    sources = list(_readme(corpus, [name for name in names if name in corpus.snapshot.files]))
    modules = [corpus.code.symbols[path] for path in sorted(folded) if path in corpus.code.symbols]
    for module in [module for module in modules if module.doc][:_MOST_IMPORTS]:
        file = corpus.snapshot.files[module.path]
        lines = (1, file.text.count("\n") + 1)
        sources.append(from_lines(file, lines, corpus.snapshot.commit, module.id, f"file {module.id}"))
    return tuple(sources)


def _readme(corpus: Corpus, paths: Sequence[str]) -> tuple[PromptSource, ...]:
    """The first of the READMEs, starting at its first paragraph of prose."""
    for path in paths[:1]:
        file = corpus.snapshot.files[path]
        if first := opening(file.text):
            start = file.text.count("\n", 0, max(file.text.find(first), 0)) + 1
            lines = (start, start + _README_LINES)
            return (from_lines(file, lines, corpus.snapshot.commit, path, f"doc {path}", "doc"),)
    return ()


def _distinct(sources: Iterable[PromptSource]) -> tuple[PromptSource, ...]:
    return tuple({source.digest: source for source in sources if source.text}.values())
