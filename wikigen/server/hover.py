"""What an editor shows for a line of a buffer: the reasons that the gutter marks on it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from wikigen.answer.format import Finding, citation_of, flowing
from wikigen.answer.targets import resolve_target
from wikigen.answer.why_evidence import TargetEvidence
from wikigen.api import WikiReader
from wikigen.errors import WikigenError
from wikigen.git import clone
from wikigen.history.line_mapping import LineMapping
from wikigen.model.addresses import source_address
from wikigen.model.evidence import Citation
from wikigen.render.inert_markdown import inert_link, inert_text
from wikigen.render.markup import visible
from wikigen.review.why_on_disk import is_rewritten
from wikigen.review.wording import source_of
from wikigen.review.working_tree import WorkingTree
from wikigen.storage.catalog import Catalog
from wikigen.storage.wiki_folder import nearest_wiki
from wikigen.text.notebooks import is_notebook

_LINE_END = re.compile(r"\r\n?|\n")  # as the protocol counts lines
_EDITED = "This line was edited after the wiki was built. Its reason before that, which may no longer hold:"

_mapping = lru_cache(maxsize=8)(LineMapping)


@dataclass(frozen=True, slots=True)
class LineReasons:
    citations: tuple[Citation, ...]
    is_edited: bool
    page: str  # the URL of the line in the site

    def markdown(self) -> str:
        blocks = [
            f"> “{inert_text(flowing(one.quote))}”\n\n{inert_link(source_of(one), one.url)}"
            for one in self.citations
        ]
        return "\n\n".join([*self._caution(), *blocks, f"[Open in the wiki]({self.page})"])

    def plain_text(self) -> str:
        blocks = [f"“{flowing(one.quote)}”\n{source_of(one)}" for one in self.citations]
        return visible("\n\n".join([*self._caution(), *blocks, self.page]))

    def _caution(self) -> list[str]:
        return [_EDITED] if self.is_edited else []


class BufferReasons:
    def __init__(self, wiki: Path) -> None:
        """A relative `wiki` is looked for from a file up to the top of its checkout, then from here."""
        self._wiki = wiki
        self._readers = {wiki: WikiReader(wiki)} if wiki.is_absolute() else {}
        self._paths: dict[Path, tuple[Catalog, str | None]] = {}
        self._tops: dict[Path, Path | None] = {}

    def forget(self, file: Path) -> None:
        """It may have been renamed since it was last looked up."""
        self._paths.pop(file, None)

    def at(self, file: Path, text: str, line: int) -> LineReasons | None:
        """`text` is the buffer's, and `line` counts from 1."""
        lines = _LINE_END.split(text)
        # The wiki has a notebook's cells, and a buffer has its JSON.
        if is_notebook(file.name) or not "".join(lines[line - 1 : line]).strip():
            return None
        if not (reader := self._reader_for(file)):
            return None
        catalog = reader.store().catalog
        if not (source := catalog.files.get(self._wiki_path(catalog, file) or "")):
            return None
        mapping = _mapping(source.text, "\n".join(lines), source.path)
        if not (old := mapping.to_old(line)):
            return None
        stated = TargetEvidence(catalog, resolve_target(catalog, f"{source.path}:{old.line}")).stated()
        cited = (citation_of(Finding(one.evidence, one.quote)) for one in stated)
        citations = tuple(one for one in cited if not is_rewritten(one, source.path, mapping))
        page = f"{(reader.folder.path / 'site').as_uri()}/{source_address(source.path, (old.line, old.line))}"
        return LineReasons(citations, old.change == "edited", page) if citations else None

    def _reader_for(self, file: Path) -> WikiReader | None:
        if file.parent not in self._tops:
            folder = next(each for each in file.parents if each.is_dir())
            self._tops[file.parent] = clone.working_tree(folder)
        if not (top := self._tops[file.parent]):
            return None
        found = (nearest_wiki(self._wiki, start) for start in (file.parent, Path()))
        wiki = next(filter(None, found), top / self._wiki)
        if wiki not in self._readers:
            self._readers[wiki] = WikiReader(wiki)
        return self._readers[wiki]

    def _wiki_path(self, catalog: Catalog, file: Path) -> str | None:
        if file not in self._paths or self._paths[file][0] is not catalog:
            top = self._tops[file.parent]
            if not (tree := top and WorkingTree.around(catalog, top)):
                raise WikigenError(f"{top} is not the repository that the wiki of {catalog.title} describes.")
            path = tree.path_of(file)
            self._paths[file] = catalog, path and tree.wiki_path(path)
        return self._paths[file][1]
