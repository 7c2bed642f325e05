"""The source view of every file."""

import posixpath
from dataclasses import dataclass
from functools import cache, partial

from markupsafe import Markup

from wikigen.git.forge import Forge
from wikigen.model.addresses import root_from, source_address
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus, reason_count
from wikigen.model.files import SourceFile
from wikigen.model.pages import Link
from wikigen.pages.linker import Linker, folder_address
from wikigen.pages.quotes import web_link
from wikigen.render.views.cards import GutterCard, card_of
from wikigen.render.views.highlighting import highlight, unpack
from wikigen.render.views.output import ViewWriter
from wikigen.render.views.source_lines import NameLink, Origin, Run, lines_of, listing, origin_list
from wikigen.storage.cache import Cache
from wikigen.text.lexers import LARGEST_FILE
from wikigen.text.notebooks import is_notebook
from wikigen.text.rest_roles import without_roles
from wikigen.tracking import track

_CARDS_ON_A_MARK = 3
_OUTLINE_DEPTH = 3
_COMMENT_IN_SIGHT = 12  # lines between a comment and the run that it explains


@dataclass(frozen=True, slots=True)
class _OutlineEntry:
    name: str
    label: str
    start: int
    end: int
    depth: int


@dataclass(frozen=True, slots=True)
class _View:
    """All that the cached part of a page is made from."""

    file: SourceFile
    line_count: int
    stretches: bytes | None
    links: list[NameLink]
    runs: list[Run]
    cards: list[GutterCard]
    reason_count: int
    origins: list[Origin]
    headings: list[_OutlineEntry]


def write_sources(
    output: ViewWriter, corpus: Corpus, linker: Linker, forge: Forge, cache: Cache
) -> list[str]:
    stretches, warnings = highlight(corpus.snapshot.files.values(), cache)
    views = _Views(corpus, linker)
    for path, file in track(corpus.snapshot.files.items(), "source views"):
        address, view = source_address(path), views.of(file, stretches.get(path))
        page = linker.page_of(path)
        html = output.render(
            "source",
            address,
            path=path,
            commit=corpus.snapshot.commit[:SHORT_COMMIT],
            folders=_folder_links(path),
            name=posixpath.basename(path),
            line_count=view.line_count if file.text else 0,
            too_large=len(file.text) > LARGEST_FILE,
            page=Link(_page_label(page), page) if page else None,
            original=web_link(forge.file_url(corpus.snapshot.commit, path)),
            body=Markup(output.cached(address, view, partial(_body, output, address, view))),
        )
        output.write_page(address, path, html)
    return warnings


def _body(output: ViewWriter, address: str, view: _View) -> str:
    stretches = unpack(view.stretches) if view.stretches else []
    code = listing(view.file.text, stretches, view.links, view.runs, is_notebook(view.file.path))
    origins = origin_list(view.origins, root_from(address))
    name = posixpath.basename(view.file.path)
    return output.render("listing", address, view=view, name=name, code=Markup(code), origins=Markup(origins))


def _page_label(address: str) -> str:
    return f"Read about this {address.partition('/')[0].removesuffix('s')}"


def _folder_links(path: str) -> list[Link]:
    names = path.split("/")[:-1]
    return [Link(name, folder_address("/".join(names[: at + 1]))) for at, name in enumerate(names)]


class _Views:
    def __init__(self, corpus: Corpus, linker: Linker) -> None:
        self._corpus = corpus
        knowledge = corpus.knowledge
        self._card = cache(lambda key, quote: card_of(knowledge.evidence[key], quote, knowledge, linker))

    def of(self, file: SourceFile, stretches: bytes | None) -> _View:
        line_count = len(lines_of(file.text))
        runs, cards = self._runs(file.path, line_count)
        links, headings = self._links(file.path), self._headings(file.path, line_count)
        reasons, origins = reason_count(self._corpus.marks.get(file.path, ())), self._origins(file.path)
        return _View(file, line_count, stretches, links, runs, cards, reasons, origins, headings)

    def _origins(self, path: str) -> list[Origin]:
        """For each line, the commit that first wrote it and the last that changed its meaning."""
        history = self._corpus.history
        lines: dict[str, list[tuple[int, int]]] = {}
        for run in history.lineage.get(path, ()):
            for commit in {*run.commits[:1], *run.commits[-1:]}:
                lines.setdefault(commit, []).append((run.start, run.end))
        commits = [history.commits[commit] for commit in lines if commit in history.commits]
        return [
            (commit.id, without_roles(commit.subject), commit.author, commit.date, lines[commit.id])
            for commit in sorted(commits, key=lambda commit: (commit.time, commit.id))
        ]

    def _links(self, path: str) -> list[NameLink]:
        code, root = self._corpus.code, root_from(source_address(path))

        @cache
        def href(target: str) -> str:
            symbol = code.with_constants.get(target)
            if not symbol:
                return ""
            anchor = "" if symbol.is_file else f"#L{symbol.start}"
            return anchor if symbol.path == path else root + source_address(symbol.path) + anchor

        names = code.references.get(path, ())
        return [(name.line, name.column, name.length, to) for name in names if (to := href(name.target))]

    def _runs(self, path: str, line_count: int) -> tuple[list[Run], list[GutterCard]]:
        evidence = self._corpus.knowledge.evidence
        positions: dict[tuple[str, str], int] = {}
        runs = []
        for mark in self._corpus.marks.get(path, ()):
            shown = mark.reasons[:_CARDS_ON_A_MARK]
            if mark.start > line_count:
                continue
            best = evidence[shown[0][0]]
            first, last = best.lines if best.ref == path and best.lines else (0, -_COMMENT_IN_SIGHT)
            in_sight = first <= mark.end and last + _COMMENT_IN_SIGHT >= mark.start
            cards = tuple(positions.setdefault(key, len(positions)) for key in shown)
            runs.append(Run(mark.start, min(mark.end, line_count), cards, in_sight))
        return runs, [self._card(*key) for key in positions]

    def _headings(self, path: str, line_count: int) -> list[_OutlineEntry]:
        symbols = self._corpus.code.by_path.get(path, [])
        return [
            _OutlineEntry(symbol.name, symbol.label, symbol.start, min(symbol.end, line_count), depth)
            for symbol in symbols
            if symbol.is_definition and (depth := self._depth(symbol)) < _OUTLINE_DEPTH
        ]

    def _depth(self, symbol: Symbol) -> int:
        """How many definitions of its own file it belongs to."""
        depth, symbols = 0, self._corpus.code.symbols
        while depth < _OUTLINE_DEPTH and (parent := symbols.get(symbol.parent or "")):
            if not parent.is_definition or parent.path != symbol.path:
                break
            depth, symbol = depth + 1, parent
        return depth
