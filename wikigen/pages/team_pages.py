"""The team's own Markdown as pages. Its structure is kept; its HTML stays text, and it loads nothing.

MkDocs' parser cannot be told to leave HTML alone, so the text is read as CommonMark, into elements.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from wikigen.config import Settings
from wikigen.model import Staged
from wikigen.model.addresses import anchor_of, page_address
from wikigen.model.files import Snapshot
from wikigen.model.pages import Element, HiddenMarkup, Link, Page
from wikigen.pages.context import PageContext
from wikigen.reasons.passages import opening
from wikigen.sources.sections import front_matter, markdown_blocks, split_sections
from wikigen.text.hints import did_you_mean

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

Child = Element | Link | str

_MARKDOWN = (".md", ".markdown", ".mdx")
_COMMENT = re.compile(r"(?ms)^<!--(?:(?!<!--).)*?-->[ \t]*$")
_TITLE = re.compile(r"""(?m)^title *[:=] *(["']?)([^|>\s].{0,200}?)\1[ \t]*$""")
_LINES = re.compile(r"L(\d{1,7})(?:-L?\d+)?")
_TAGS = {
    "p",
    "ul",
    "ol",
    "li",
    "blockquote",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
    "em",
    "strong",
    "s",
    "hr",
    "br",
}


def find_team_pages(snapshot: Snapshot, settings: Settings) -> Staged[tuple[str, ...]]:
    if not settings.team_pages:
        return (), []
    documents = [path for path in snapshot.files if path.lower().endswith(_MARKDOWN)]
    if found := tuple(path for path in documents if path.startswith(f"{settings.team_pages}/")):
        return found, []
    folders = sorted({posixpath.dirname(path) for path in documents} - {""})
    hint = did_you_mean(settings.team_pages, folders)
    return (), [f"`team_pages` names `{settings.team_pages}`, which holds no Markdown{hint}"]


def team_page(context: PageContext, path: str) -> Page:
    document = _parse(path, context.corpus.snapshot.files[path].text)
    reader = _MarkdownReader(context, path, document)
    # The top headings go through the template, so that the theme lists them beside the page.
    sections: list[tuple[str, str, list[Child]]] = [("", "", [])]
    for block in document.blocks:
        if _is_top_heading(block):
            anchor = document.anchors[block]
            sections.append((_words(block), "" if anchor == anchor_of(_words(block)) else anchor, []))
        else:
            sections[-1][2].extend(reader.read(block))
    content = {
        "source": context.linker.source(path),
        "sections": [
            (heading, Element("div", tuple(children), anchor) if children or anchor else None)
            for heading, anchor, children in sections
        ],
    }
    return context.page(f"team:{path}", document.title, " ".join(opening(document.text).split()), content)


class _TeamDocument(NamedTuple):
    title: str
    text: str  # without front matter and comments
    blocks: "list[SyntaxTreeNode]"  # without the title
    anchors: "dict[SyntaxTreeNode, str]"  # of its headings, in the site
    fragments: dict[str, str]  # the same, by the name that a forge gives each


@lru_cache(64)
def _parse(path: str, whole: str) -> _TeamDocument:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    text = _without_comments(whole[len(front_matter(whole)) :])
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    blocks = list(SyntaxTreeNode(parser.parse(text)).children)
    headings = [node for block in blocks for node in block.walk() if node.type == "heading"]
    found = _TITLE.search(front_matter(whole))
    title = (found[2] if found else "").strip()
    first = blocks[0] if blocks and blocks[0].tag == "h1" else None
    if first and title in ("", _words(first)):
        title = _words(blocks.pop(0))
    else:
        first = None
    title = title or posixpath.splitext(posixpath.basename(path))[0]
    # The template names the title and the top headings first, so any other of the same name is numbered.
    top = [block for block in blocks if _is_top_heading(block)]
    anchors, seen = {}, Counter([anchor_of(title)])
    for node in dict.fromkeys(node for node in (*top, *headings) if node is not first):
        name = anchor_of(_words(node))
        anchors[node] = f"{name}--{seen[name]}" if seen[name] else name
        seen[name] += 1
    fragments, repeats = {}, Counter[str]()
    for node in headings:
        name = anchor_of(_words(node))
        fragments[f"{name}-{repeats[name]}" if repeats[name] else name] = anchors.get(node, "")
        repeats[name] += 1
    return _TeamDocument(title, text, blocks, anchors, fragments)


def _is_top_heading(block: "SyntaxTreeNode") -> bool:
    return block.tag in ("h1", "h2") and bool(_words(block))


def _without_comments(text: str) -> str:
    """A comment in a block of code is part of the code."""
    fences = [block for block in markdown_blocks(text) if block.type == "fence"]

    def kept(comment: re.Match[str]) -> str:
        line = text.count("\n", 0, comment.start())
        return comment[0] if any(fence.first < line < fence.after for fence in fences) else ""

    return _COMMENT.sub(kept, text)


class _MarkdownReader:
    def __init__(self, context: PageContext, path: str, document: _TeamDocument) -> None:
        self._context, self._linker, self._path, self._document = context, context.linker, path, document

    def _target(self, target: str) -> str:
        """A link to a section leads to its heading: on a team page, or else in the document's source."""
        name, _, fragment = target.partition("#")
        folder = posixpath.dirname(self._path)
        path = (
            posixpath.normpath(posixpath.join("/", folder, unquote(name))).lstrip("/") if name else self._path
        )
        file = self._context.corpus.snapshot.files.get(path)
        if not fragment or not file:
            return self._linker.target_of(target, self._path)
        wanted = anchor_of(unquote(fragment))
        if path in self._context.outline.team_pages:
            anchor = _parse(path, file.text).fragments.get(wanted)
            return page_address(f"team:{path}") + (f"#{anchor}" if anchor else "")
        if found := _LINES.fullmatch(fragment):
            starts = [int(found[1])] if 0 < int(found[1]) <= file.text.count("\n") else []
        else:
            sections = split_sections(path, file.text) if file.role == "doc" else []
            starts = [one.start for one in sections if anchor_of(one.title) == wanted]
        if starts:
            return self._linker.source(path, (starts[0], starts[0])).address
        return self._linker.target_of(target, self._path)

    def read(self, node: "SyntaxTreeNode") -> Iterator[Child]:
        if node.type == "text":
            parts = self._linker.text(node.content, self._path).parts
            yield from (part.markup if isinstance(part, HiddenMarkup) else part for part in parts)
        elif node.type == "softbreak":
            yield " "
        elif node.type == "code_inline":
            yield Link(node.content, self._linker.address_of(node.content, self._path), code=True)
        elif node.type in ("link", "image"):
            target = str(node.attrs.get("href") or node.attrs.get("src") or "")
            words = _words(node) or target
            yield Link(
                f"Image: {words}" if node.type == "image" else words,
                self._target(target),
            )
        elif node.type in ("fence", "code_block"):
            yield Element("pre", (node.content.rstrip("\n"),))
        else:
            children = tuple(child for inner in node.children for child in self.read(inner))
            if node.type == "heading":
                yield Element(f"h{max(3, int(node.tag[1]))}", children, self._document.anchors[node])
            elif node.tag in _TAGS:
                yield Element(node.tag, children, start=int(node.attrs.get("start", 1)))
            else:
                yield from children


def _words(node: "SyntaxTreeNode") -> str:
    leaves = (leaf for leaf in node.walk() if leaf.type in ("text", "code_inline", "softbreak"))
    return "".join(leaf.content or " " for leaf in leaves).strip()
