"""The Markdown cells of a notebook, read as the sections of a document."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from msgspec.structs import replace as with_fields

from wikigen.model.evidence import Evidence, Span
from wikigen.model.files import SourceFile
from wikigen.sources.documents import read_document
from wikigen.sources.sections import Section, split_sections
from wikigen.text.notebooks import Cell, cells_of
from wikigen.text.tokens import code_terms


def notebook_sections(file: SourceFile) -> list[Section]:
    """A cell without a heading stands under the last one."""
    sections: list[Section] = []
    for cell in cells_of(file.text):
        for section in split_sections("cell.md", cell.text) if cell.language == "markdown" else ():
            heading = sections[-1] if sections and not section.level else section
            start, end = section.start + cell.start - 1, section.end + cell.start - 1
            sections.append(replace(heading, start=start, end=end, body=section.body))
    return sections


def read_notebook(file: SourceFile, sections: list[Section]) -> Iterator[Evidence]:
    below = {cell.end: following for cell, following in pairwise(cells_of(file.text)) if following.is_code}
    for item in read_document(file, sections):
        cell = below.get(item.lines[1]) if item.lines else None
        if cell and _introduces(item, cell):
            item = with_fields(item, spans=(Span(file.path, cell.start, cell.end),))
        yield item


def _introduces(item: Evidence, cell: Cell) -> bool:
    """Text between two cells is as often about the output above it as about the code below."""
    return item.text.endswith(":") or bool(code_terms(item.reason) & code_terms(cell.text))
