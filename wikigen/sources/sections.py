"""A document's sections, in Markdown, reStructuredText, AsciiDoc or plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from wikigen.sources.markup import plain

Syntax = Literal["markdown", "rst", "asciidoc", "text"]

_SYNTAXES: dict[str, Syntax] = {
    "md": "markdown", "mdx": "markdown", "markdown": "markdown", "mdown": "markdown", "qmd": "markdown",
    "rmd": "markdown", "rst": "rst", "rest": "rst", "adoc": "asciidoc", "asciidoc": "asciidoc",
    "asc": "asciidoc",
}  # fmt: skip
_MAX_HEADING = 300
_HASHES = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[^\x00-\x7f]|\d+\. ))(\S.*)")
_EQUALS = re.compile(r"(={1,6}|#{1,6})\s+(\S.*)")
_HTML_HEADING = re.compile(r"\s*<h([1-6])\b[^>]*>(.+)</h\1>\s*$", re.IGNORECASE)
_RULE = re.compile(r"([=\-~^\"'`#*+_.:])\1{2,}\s*$")
_ASCIIDOC_BLOCK = re.compile(r"(?ms)^(-{4,}$|\.{4,}$|/{4,}$|`{3}).*?(?:^\s*\1[^\n]*|\Z)")
_HTML_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_HIDDEN_BLOCKS = {"asciidoc": _ASCIIDOC_BLOCK, "markdown": _HTML_COMMENT}
_LABEL = re.compile(
    r"(?:[-*] )?(?:\*\*|__)(?:Q[:.] )?([^*\n]{2,160}?)(?:\*\*|__)(?:[:：]|(?<=[:：?]..)|\s*$)"
    r"|Q[:.] (.{2,200})$|([^\W\d][\w -]{1,40})[:：](?!:|//)"
)
_FRONT_MATTER = re.compile(r"\s{0,10}(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w\"' -]{1,40}[:=])")


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and what follows it up to the next heading of any level."""

    title: str  # without markup; "" for what stands before the first heading
    level: int  # from 1; 0 before the first heading
    start: int  # the line on which `body` starts
    end: int
    body: str  # as in the file, without the heading and without blank lines around it
    trail: tuple[str, ...]  # the titles of the sections that it is part of, the outermost first


class MarkdownBlock(NamedTuple):
    type: str  # as markdown-it calls it
    first: int  # line indexes, from 0
    after: int
    content: str
    info: str  # a fence's language, or else the HTML tag


class _Heading(NamedTuple):
    first: int  # line indexes, from 0
    last: int
    level: int
    title: str


def syntax_of(path: str) -> Syntax:
    return _SYNTAXES.get(path.rpartition(".")[2].lower(), "text")


def split_sections(path: str, text: str) -> list[Section]:
    """In order. Front matter is left out, and so is an empty start; a heading without a body is kept."""
    lines = text.split("\n")
    skipped = front_matter(text).count("\n")
    headings = [_Heading(skipped, skipped - 1, 0, ""), *_headings(lines, skipped, syntax_of(path))]
    stops = [heading.first for heading in headings[1:]] + [len(lines)]
    sections: list[Section] = []
    around: list[_Heading] = []
    for heading, stop in zip(headings, stops, strict=True):
        around = [outer for outer in around if 0 < outer.level < heading.level]
        written = [index for index in range(heading.last + 1, stop) if lines[index].strip()]
        if written or heading.level:
            first, last = (written[0], written[-1]) if written else (heading.last, heading.last)
            body = "\n".join(lines[first : last + 1]) if written else ""
            trail = tuple(outer.title for outer in around)
            sections.append(Section(heading.title, heading.level, first + 1, last + 1, body, trail))
        around.append(heading)
    return sections


def split_at_labels(sections: Iterable[Section], labels: re.Pattern[str]) -> Iterator[Section]:
    """Treats `**Label:**`, `Label:` and `Q: Label` as headings, where they open a line and match `labels`."""
    for section in sections:
        lines = section.body.split("\n")
        title, first, level, trail = section.title, 0, section.level, section.trail
        for index in [*unfenced(lines, "markdown"), len(lines)]:
            found = _LABEL.match(lines[index]) if index < len(lines) else None
            label = plain(found[found.lastindex or 0]).rstrip(":：") if found else ""
            if index < len(lines) and not (label and labels.match(label)):
                continue
            text = "\n".join(lines[first:index])
            body = text.lstrip("\n")
            start = section.start + first + len(text) - len(body)
            yield Section(title, level, start, start + body.rstrip().count("\n"), body.rstrip(), trail)
            if found:
                lines[index] = lines[index][found.end() :].lstrip()
                title, first, level, trail = label, index, section.level + 1, (*section.trail, section.title)


def front_matter(text: str) -> str:
    """The start of the text up to the end of its YAML or TOML block; "" if it has none that is closed."""
    opening = _FRONT_MATTER.match(text)
    if not opening:
        return ""
    closing = re.compile(rf"^(?:{re.escape(opening[1])}|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
    found = closing.search(text, opening.end())
    return text[: found.end()] if found else ""


def unfenced(lines: Sequence[str], syntax: Syntax, start: int = 0) -> Iterator[int]:
    """The indexes of the lines that are neither in a fenced block nor in an HTML comment."""
    hidden: set[int] = set()
    if syntax == "markdown":
        for block in markdown_blocks("\n".join(lines[start:])):
            if block.type == "fence":
                hidden.update(range(start + block.first, start + block.after))
    if pattern := _HIDDEN_BLOCKS.get(syntax):
        text = "\n".join("" if index in hidden else line for index, line in enumerate(lines))
        first, counted = 0, 0
        for found in pattern.finditer(text):
            first, counted = first + text.count("\n", counted, found.start()), found.start()
            hidden.update(range(first, first + found[0].count("\n") + 1))
    return (index for index in range(start, len(lines)) if index not in hidden)


def without_code(text: str) -> str:
    """Markdown with spaces for its fenced blocks and comments, so that offsets hold."""
    lines = text.split("\n")
    kept = set(unfenced(lines, "markdown"))
    return "\n".join(line if index in kept else " " * len(line) for index, line in enumerate(lines))


@lru_cache(8)
def markdown_blocks(text: str) -> list[MarkdownBlock]:
    """Its headings and fenced code. Only "\\n" ends a line here, so a bare CR is read as a space."""
    from markdown_it import MarkdownIt

    # People mean a fence as one however it is indented, in a list, under `!!! note` or in an HTML element.
    parser = MarkdownIt("commonmark").disable(["inline", "code", "list", "html_block"])
    tokens = parser.parse(text.replace("\r", " "))
    return [
        MarkdownBlock(
            token.type,
            token.map[0],
            token.map[1],
            following.content if token.nesting else token.content,
            token.info or token.tag,
        )
        for token, following in zip(tokens, [*tokens[1:], *tokens[:1]], strict=True)
        if token.map and (token.type == "fence" or (token.type == "heading_open" and not token.level))
    ]


def _headings(lines: Sequence[str], start: int, syntax: Syntax) -> Iterator[_Heading]:
    if syntax == "markdown":
        yield from _markdown_headings(lines, start)
        return
    styles: list[str] = []  # A style of underline gets its level from the order in which styles appear.
    taken = start - 1
    for index in unfenced(lines, syntax, start):
        line = lines[index]
        if index <= taken or not line.strip() or len(line) > _MAX_HEADING:
            continue
        if syntax != "rst" and (marked := (_EQUALS if syntax == "asciidoc" else _HASHES).match(line)):
            taken = index
            yield _Heading(index, index, len(marked[1]), plain(re.sub(r" [#=]+$", "", marked[2].rstrip())))
        elif syntax != "asciidoc" and (style := _underline(lines, index, taken)):
            styles += [] if style in styles else [style]
            taken = index + 1
            yield _Heading(index - len(style) + 1, taken, styles.index(style) + 1, plain(line))


def _markdown_headings(lines: Sequence[str], start: int) -> Iterator[_Heading]:
    found, shown = {}, set(unfenced(lines, "markdown", start))
    for block in markdown_blocks("\n".join(lines[start:])):
        first, last = start + block.first, start + block.after - 1
        # A rule under a whole paragraph or a list is meant as a rule.
        is_rule = last - first > 1 or (last > first and block.content.startswith(("- ", "* ", "+ ")))
        if first in shown and not is_rule and 0 < len(block.content) <= _MAX_HEADING:
            found[first] = _Heading(first, last, int(block.info[1]), plain(block.content))
    # People mean these as headings too, though CommonMark does not.
    for index in shown:
        if len(lines[index]) <= _MAX_HEADING and index not in found:
            if tagged := _HTML_HEADING.match(lines[index]):
                found[index] = _Heading(index, index, int(tagged[1]), plain(tagged[2]))
            elif marked := _HASHES.match(lines[index]):
                found[index] = _Heading(index, index, len(marked[1]), plain(marked[2]))
    return iter(sorted(found.values()))


def _underline(lines: Sequence[str], index: int, taken: int) -> str:
    """The character that makes the line a heading, twice if it is overlined too, or "" if it is none."""
    rule = _RULE.match(lines[index + 1]) if index + 1 < len(lines) else None
    if not rule or _RULE.match(lines[index]):
        return ""
    above = lines[index - 1].strip() if index - 1 > taken else ""
    if above == rule[0].strip():
        return rule[1] * 2
    return "" if (above and not above.startswith(".. ")) or lines[index][0] in " \t" else rule[1]
