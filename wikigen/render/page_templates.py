"""A page through its template.

What a template prints never reaches a Markdown parser: it leaves a placeholder, and is put in afterwards
as HTML for the site and as Markdown for the twin. So mined text cannot become markup, and pages that
differ only in their values have the same shape, which MkDocs builds once.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jinja2
from markupsafe import Markup

from wikigen.config import Settings
from wikigen.model.addresses import anchor_of, root_from
from wikigen.model.pages import Diagram, Element, Link, Page
from wikigen.model.walkthrough import SequenceDiagram
from wikigen.pages.phrases import count
from wikigen.render.jinja import blaming_overrides, template_environment
from wikigen.render.markup import html_of, markdown_of
from wikigen.render.sequence_diagram import sequence_html, sequence_markdown
from wikigen.render.team_markdown import element_html, element_markdown

_PLACEHOLDER = re.compile(r"WIKIGEN(\d+)X")
# Wrappers and classes are for the site's style sheet; they would only be noise in the Markdown.
_STYLING = re.compile(r"^[ \t]*(?:</?(?:div|details)\b[^\n]*>|\{: [^\n]*\})[ \t]*$\n?", re.MULTILINE)
_SUMMARY = re.compile(r"^<summary>(.*)</summary>$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Draft:
    shape: str  # Markdown, with a numbered placeholder for each value
    values: list[str]  # as HTML
    anchors: dict[int, str]  # of the values in headings
    markdown: str


@dataclass(frozen=True, slots=True)
class _Rendered:
    html: str
    markdown: str


class Drafter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = ""
        self._print: Callable[[object], str] = str

        @jinja2.pass_context  # keeps Jinja from printing constants once, when it compiles
        def finalize(_: object, value: object) -> Markup:
            if isinstance(value, jinja2.Undefined):
                return Markup(str(value))
            return value if isinstance(value, Markup) else Markup(self._print(value))

        self._environment = template_environment(settings, finalize)
        self._environment.globals |= {"part": self._part, "link_to": _link_to, "count": count}

    def draft(self, page: Page) -> Draft:
        values: list[object] = []

        def placeholder(value: object) -> str:
            values.append(value)
            return f"WIKIGEN{len(values) - 1}X"

        self._root = root_from(page.address)
        shape = self._render(f"pages/{page.kind}.md.j2", placeholder, {"title": page.title, **page.content})
        shape = re.sub(r"\n{3,}", "\n\n", shape).strip() + "\n"
        plain = re.sub(r"\n{3,}", "\n\n", _SUMMARY.sub(r"**\1**", _STYLING.sub("", shape))).strip() + "\n"
        markdown = _PLACEHOLDER.sub(lambda found: self._markdown(values[int(found[1])]), plain)
        return Draft(shape, [self._html(value) for value in values], _anchors(shape, values), markdown)

    def _render(self, name: str, printer: Callable[[object], str], content: dict[str, Any]) -> str:
        outer, self._print = self._print, printer
        try:
            with blaming_overrides(self._settings):
                return self._environment.get_template(name).render(content)
        finally:
            self._print = outer

    def _part(self, name: str, **content: Any) -> _Rendered:
        """A piece that Markdown cannot express. It has one template for the site and one for the twin."""
        return _Rendered(
            self._render(f"parts/{name}.html.j2", self._html, content).strip(),
            self._render(f"parts/{name}.md.j2", self._markdown, content).strip(),
        )

    def _html(self, value: object) -> str:
        if isinstance(value, Diagram):
            from wikigen.render.diagrams import diagram_html

            return diagram_html(value, self._root)
        if isinstance(value, SequenceDiagram):
            return sequence_html(value, self._root)
        if isinstance(value, Element):
            return element_html(value, self._root)
        return value.html if isinstance(value, _Rendered) else html_of(value, self._root)

    def _markdown(self, value: object) -> str:
        if isinstance(value, Diagram):
            from wikigen.render.diagrams import diagram_markdown

            return diagram_markdown(value, self._root)
        if isinstance(value, SequenceDiagram):
            return sequence_markdown(value, self._root)
        if isinstance(value, Element):
            return element_markdown(value, self._root)
        return value.markdown if isinstance(value, _Rendered) else markdown_of(value, self._root)


def _anchors(shape: str, values: list[object]) -> dict[int, str]:
    anchors: dict[int, str] = {}
    taken: set[str] = set()
    for heading in re.findall(r"^#+ .*", shape, re.MULTILINE):
        for number in map(int, _PLACEHOLDER.findall(heading)):
            value = values[number]
            anchor = anchor_of(value.text if isinstance(value, Link) else str(value))
            anchors[number] = f"{anchor}-{number}" if anchor in taken else anchor
            taken.add(anchor)
    return anchors


def _link_to(text: object, address: str) -> Link:
    return Link(str(text), address)
