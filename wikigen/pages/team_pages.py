"""The team's own Markdown as pages. Its structure is kept; its HTML stays text, and it loads nothing.

MkDocs' parser cannot be told to leave HTML alone, so the text is read as CommonMark, into elements.
"""

import difflib
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikigen.config import Settings
from wikigen.model import Staged
from wikigen.model.addresses import anchor_of
from wikigen.model.files import Snapshot
from wikigen.model.pages import Element, HiddenMarkup, Link, Page
from wikigen.pages.context import PageContext
from wikigen.reasons.passages import opening
from wikigen.sources.sections import front_matter

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

Child = Element | Link | str

_MARKDOWN = (".md", ".markdown", ".mdx")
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
    nearest = difflib.get_close_matches(settings.team_pages, folders, n=1, cutoff=0)
    hint = f"; did you mean `{nearest[0]}`?" if nearest else "."
    return (), [f"`team_pages` names `{settings.team_pages}`, which holds no Markdown{hint}"]


def team_page(context: PageContext, path: str) -> Page:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    text = context.corpus.snapshot.files[path].text
    text = re.sub(r"(?ms)^<!--(?:(?!<!--).)*?-->[ \t]*$", "", text[len(front_matter(text)) :])
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    blocks = SyntaxTreeNode(parser.parse(text)).children
    title = posixpath.splitext(posixpath.basename(path))[0]
    if blocks and blocks[0].tag == "h1":
        title = _words(blocks.pop(0)) or title
    reader = _MarkdownReader(context, path)
    # The top headings go through the template, so that the theme lists them beside the page.
    sections: list[tuple[str, list[Child]]] = [("", [])]
    for block in blocks:
        if block.tag in ("h1", "h2") and _words(block):
            sections.append((_words(block), []))
        else:
            sections[-1][1].extend(reader.read(block))
    content = {
        "source": context.linker.source(path),
        "sections": [
            (heading, Element("div", tuple(children)) if children else None) for heading, children in sections
        ],
    }
    return context.page(f"team:{path}", title, " ".join(opening(text).split()), content)


class _MarkdownReader:
    def __init__(self, context: PageContext, path: str) -> None:
        self._linker, self._path = context.linker, path
        self._anchors: Counter[str] = Counter()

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
                self._linker.target_of(target, self._path),
            )
        elif node.type in ("fence", "code_block"):
            yield Element("pre", (node.content.rstrip("\n"),))
        else:
            children = tuple(child for inner in node.children for child in self.read(inner))
            if node.type == "heading":
                anchor = f"{anchor_of(_words(node))}-"
                self._anchors[anchor] += 1
                yield Element(f"h{max(3, int(node.tag[1]))}", children, f"{anchor}-{self._anchors[anchor]}")
            elif node.tag in _TAGS:
                yield Element(node.tag, children, start=int(node.attrs.get("start", 1)))
            else:
                yield from children


def _words(node: "SyntaxTreeNode") -> str:
    leaves = (leaf for leaf in node.walk() if leaf.type in ("text", "code_inline", "softbreak"))
    return "".join(leaf.content or " " for leaf in leaves).strip()
