"""The elements of the team's own Markdown, written out again as HTML and as harmless Markdown."""

import textwrap

from wikigen.model.pages import Element, Link, Text
from wikigen.render.markup import html_of, markdown_of, visible

_EMPHASIS = {"em": "*", "strong": "**", "s": "~~"}


def element_html(element: Element, root: str) -> str:
    tag = element.tag
    inner = "".join(
        element_html(child, root) if isinstance(child, Element) else html_of(child, root)
        for child in element.children
    )
    if tag in ("hr", "br"):
        return f"<{tag}>"
    if tag == "pre":
        return f'<pre tabindex="0"><code>{inner}</code></pre>'
    attributes = f' id="{html_of(element.anchor, root)}"' if element.anchor else ""
    attributes += f' start="{element.start}"' if element.start != 1 else ""
    attributes += ' class="wg-document"' if tag == "div" else ""
    return f"<{tag}{attributes}>{inner}</{tag}>"


def element_markdown(element: Element, root: str) -> str:
    inner = [child for child in element.children if isinstance(child, Element)]
    match element.tag:
        case "div" | "li":
            return "\n\n".join(element_markdown(child, root) for child in inner)
        case "blockquote":
            quoted = "\n\n".join(element_markdown(child, root) for child in inner)
            return textwrap.indent(quoted, "> ", lambda _: True)
        case "ul" | "ol":
            return "\n".join(
                f"{f'{number}.' if element.tag == 'ol' else '-':<3} "
                + textwrap.indent(element_markdown(item, root), "    ").lstrip()
                for number, item in enumerate(inner, element.start)
            )
        case "pre":
            # Indented, since no line can end such a block as it could a fenced one.
            return textwrap.indent(visible(str(element.children[0])), "    ")
        case "table":
            rows = [row for part in inner for row in part.children if isinstance(row, Element)]
            lines = [
                [_inline(cell, root) for cell in row.children if isinstance(cell, Element)] for row in rows
            ]
            lines.insert(1, ["---"] * len(lines[0]))
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        case "hr":
            return "* * *"
        case "h3" | "h4" | "h5" | "h6":
            return f"{'#' * int(element.tag[1])} {_inline(element, root)}"
    return _inline(element, root)


def _inline(element: Element, root: str) -> str:
    written: list[str] = []
    run: list[str | Link] = []
    for child in element.children:
        if isinstance(child, Element):
            sign = _EMPHASIS.get(child.tag, " ")
            written += [markdown_of(Text(tuple(run)), root), f"{sign}{_inline(child, root)}{sign}"]
            run = []
        else:
            run.append(child)
    return "".join(written) + markdown_of(Text(tuple(run)), root)
