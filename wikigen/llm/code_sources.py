"""Today's code as the sources of a prompt: whole definitions, with what they call and what calls them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikigen.llm.prompt_sources import LONGEST_CODE, PromptSource, dense, from_lines, in_full, names_of
from wikigen.model.application import ApplicationPart
from wikigen.model.code import Comment, Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph

_MOST_IMPORTS = 6
_MOST_IMPORTERS = 3
_MOST_CALLERS = 4
_MOST_CALLEES = 8


def top_level(corpus: Corpus, graph: Graph, path: str) -> PromptSource:
    """The module's documentation, imports and constants, without its definitions and plain comments."""
    file, (module, *symbols) = corpus.snapshot.files[path], corpus.code.by_path[path]
    lines = file.text.split("\n")
    whole = from_lines(file, (1, len(lines)), corpus.snapshot.commit, module.id, "")
    for symbol in symbols:
        lines[symbol.start - 1 : symbol.end] = [""] * len(lines[symbol.start - 1 : symbol.end])
    _blank_plain_comments(lines, corpus.code.comments_by_path.get(path, []))
    imported = [edge.target for edge in graph.edges_from([module.id], ["IMPORTS"])][:_MOST_IMPORTS]
    label = f"top level of {module.id}" + (f", which imports {', '.join(imported)}" if imported else "")
    text = dense(lines, None)
    opening = replace(whole, label=" ".join(label.split()), text=dense(lines), whole_length=len(text))
    # A long top level is mostly a table of data.
    return opening.extended(dense(lines, LONGEST_CODE // 4))


def definition(corpus: Corpus, graph: Graph, symbol: Symbol) -> PromptSource:
    """A function whole, or a class down to its first member."""
    siblings = corpus.code.by_path[symbol.path]
    inner = [other.start for other in siblings if other.parent == symbol.id and other.start > symbol.start]
    end = min([symbol.end, *(start - 1 for start in inner)]) if symbol.label == "Class" else symbol.end
    label = f"{symbol.kind or symbol.label.lower()} {symbol.node_id.name} in {symbol.path}"
    file = corpus.snapshot.files[symbol.path]
    start = _with_doc_comment(file.text, symbol)
    source = in_full(from_lines(file, (start, end), corpus.snapshot.commit, symbol.id, label))
    return replace(source, calls=tuple(callees(graph, symbol.id)[:_MOST_CALLEES]))


def declaration(corpus: Corpus, part: ApplicationPart) -> PromptSource | None:
    """The lines that declare a route, a table, a setting or a job, under what is known of it."""
    if not (file := corpus.snapshot.files.get(part.declared.path)):
        return None
    details = [f"{key}: {value}" for key, value in part.details().items() if value]
    label = "; ".join([f"{part.label.lower()} {part.name} in {file.path}", *details])
    lines = (part.declared.start, part.declared.end)
    source = from_lines(file, lines, corpus.snapshot.commit, part.id, label)
    return replace(source, names=names_of([file.path, part.name]))


def callees(graph: Graph, node: str) -> list[str]:
    """In the order in which they are first written."""
    edges = sorted(graph.edges_from([node], ["CALLS"]), key=lambda edge: edge.line or 0)
    return [edge.target for edge in edges if edge.target != node]


def importers(corpus: Corpus, graph: Graph, path: str) -> Iterator[PromptSource]:
    files = corpus.snapshot.files
    edges = [
        (files[edge.source], edge.line)
        for edge in graph.edges_to([path], ["IMPORTS"])
        if edge.line and edge.source in files and files[edge.source].role == "product"
    ]
    for file, line in edges[:_MOST_IMPORTERS]:
        label = f"{file.path} imports and uses {path}"
        yield from_lines(file, (line, line), corpus.snapshot.commit, file.path, label)


def callers(corpus: Corpus, graph: Graph, path: str) -> Iterator[PromptSource]:
    """The lines at which the rest of the product calls into the module, one for each thing that is called."""
    symbols, files = corpus.code.symbols, corpus.snapshot.files
    called: set[str] = set()
    for edge in graph.edges_to([symbol.id for symbol in corpus.code.by_path[path]], ["CALLS"]):
        caller = symbols.get(edge.source)
        is_outside = caller and caller.path != path and files[caller.path].role == "product"
        if caller and is_outside and edge.line and edge.target not in called and len(called) < _MOST_CALLERS:
            called.add(edge.target)
            label = f"from {caller.node_id.short} in {caller.path}"
            line = from_lines(
                files[caller.path], (edge.line, edge.line), corpus.snapshot.commit, caller.id, label
            )
            yield replace(line, calls=(edge.target,))


def _blank_plain_comments(lines: list[str], comments: Sequence[Comment]) -> None:
    for comment in comments:
        if not comment.is_doc and comment.start <= len(lines):
            stands_alone = re.match(r"\s*(#|//|/\*)", lines[comment.start - 1])
            for number in range(comment.start - 1, min(comment.end, len(lines))) if stands_alone else ():
                lines[number] = ""


def _with_doc_comment(text: str, symbol: Symbol) -> int:
    """The first line of the comment above a documented symbol."""
    start = symbol.start
    if symbol.doc:
        lines = text.split("\n", start)
        while start > 1 and re.match(r"\s*(//|/?\*|#)", lines[start - 2]):
            start -= 1
        # The inner lines of a block comment need not begin with a star.
        if start < symbol.start and lines[start - 1].lstrip().startswith("*"):
            start = next((n for n in range(start, 0, -1) if lines[n - 1].lstrip().startswith("/*")), start)
    return start
