"""A page's values as HTML and as Markdown. Mined text is escaped here."""

import re
import textwrap
from html import escape

from wikigen.model.addresses import twin_address
from wikigen.model.pages import HiddenMarkup, Link, Quote, Text

# These have no Markdown twin.
_VIEWS = ("source/", "commits/", "threads/", "files.html")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ITEM = re.compile(r"\s*(?:[-*+•]\s|\d{1,3}[.)]\s|\$ |>)")
_MARKDOWN_SIGN = re.compile(r"[\\`*\[\]{}|]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#(?!\d)|!$")
_MARKDOWN_LINE_START = re.compile(r"^(\s*)([#!=+~:?]|-(?! ))", re.MULTILINE)
_CODE_INDENT = 4


def visible(text: str) -> str:
    """Terminal escapes and marks that reverse the text's direction, made harmless."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def href(address: str, root: str) -> str:
    return escape(address if _is_web(address) else root + address)


def html_of(value: object, root: str) -> str:
    """`root` leads from the page that will hold the value to the site's root."""
    match value:
        case Link():
            text = escape(visible(value.text))
            if value.code:
                text = f"<code>{text.replace(' ', '&nbsp;') if text.isspace() else text}</code>"
            outside = ' rel="nofollow noreferrer"' if _is_web(value.address) else ""
            return f'<a href="{href(value.address, root)}"{outside}>{text}</a>' if value.address else text
        case HiddenMarkup():
            return f"<span hidden>{escape(visible(value.markup))}</span>"
        case Text():
            return "".join(html_of(part, root) for part in _unwrapped(value))
        case Quote():
            return _quote_html(value, root)
        case list() | tuple():
            return ", ".join(html_of(item, root) for item in value)
    return "" if value is None else escape(visible(str(value)))


def markdown_of(value: object, root: str) -> str:
    """On one line, but for a full quotation."""
    match value:
        case Quote():
            return _quote_markdown(value, root)
        case list() | tuple():
            return ", ".join(markdown_of(item, root) for item in value)
        case Text():
            return _line_safe(re.sub(r"\s+", " ", _text_markdown(value, root)))
        case Link():
            return _link_markdown(value, root)
    return "" if value is None else _line_safe(re.sub(r"\s+", " ", _escaped(str(value))))


def markdown_target(address: str, root: str) -> str:
    if _is_web(address):
        return re.sub(r"[()\\|{}\[\]]", lambda sign: f"%{ord(sign[0]):02X}", address)
    if address.startswith(_VIEWS):
        return root + address
    page, sign, anchor = address.partition("#")
    # Only the twin of a team's page has the headings that such anchors name.
    return root + twin_address(page.partition("?")[0]) + (sign + anchor if page.startswith("team/") else "")


def _is_web(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def _quote_html(quote: Quote, root: str) -> str:
    origin = f'data-kind="{quote.kind}" data-ref="{escape(quote.ref)}"'
    origin += f' data-target="{escape(quote.target)}"' if quote.target else ""
    if quote.form == "brief":
        return f'<blockquote class="wg-brief" {origin}>{html_of(quote.text, root).strip()}</blockquote>'
    if quote.form == "full":
        style, text = "wg-full", html_of(quote.text, root)
    else:
        style, text = "wg-verbatim", f"<pre><code>{html_of(_dedented(quote.text), root)}</code></pre>"
    text = text if quote.form == "derived" else f"<blockquote {origin}>{text}</blockquote>"
    return f'<figure class="{style}">{text}<figcaption>{html_of(quote.source, root)}</figcaption></figure>'


def _quote_markdown(quote: Quote, root: str) -> str:
    if quote.form == "brief":
        return f"“{markdown_of(quote.text, root).strip()}”"
    if quote.form != "full":
        lines = [f"    {line}" for line in visible(_dedented(quote.text)).split("\n")]
    else:
        lines = [
            " ".join(line.split())
            for line in _line_safe(_text_markdown(quote.text, root)).strip().split("\n")
        ]
    return "\n".join(f"> {line}".rstrip() for line in [*lines, "", f"— {markdown_of(quote.source, root)}"])


def _dedented(text: Text) -> str:
    return textwrap.dedent("".join(map(_shown, text.parts)))


def _text_markdown(text: Text, root: str) -> str:
    return "".join(
        _link_markdown(part, root) if isinstance(part, Link) else _escaped(_shown(part))
        for part in _unwrapped(text)
    )


def _link_markdown(link: Link, root: str) -> str:
    text = " ".join(visible(link.text).split()) or " " * len(link.text[:1])
    # Markdown readers disagree about where such a code span ends, so these are written as words.
    text = f"`{text}`" if link.code and text and not re.search(r"[`|\\<]|\{[{%]", text) else _escaped(text)
    return f"[{text}]({markdown_target(link.address, root)})" if link.address else text


def _escaped(text: str) -> str:
    text = re.sub(r"&(?=#?\w+;)", "&amp;", visible(text)).replace("<", "&lt;").replace(">", "&gt;")
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text)


def _line_safe(markdown: str) -> str:
    return _MARKDOWN_LINE_START.sub(lambda start: f"{start[1]}&#{ord(start[2])};", markdown)


def _shown(part: str | Link | HiddenMarkup) -> str:
    return part if isinstance(part, str) else part.text if isinstance(part, Link) else ""


def _unwrapped(text: Text) -> list[str | Link | HiddenMarkup]:
    """Line ends that only wrap a paragraph become spaces; those around items and code stay."""
    if not any(isinstance(part, str) and "\n" in part for part in text.parts):
        return list(text.parts)
    lines = "".join(part if isinstance(part, str) else _shown(part)[:1].strip() for part in text.parts)
    ends = iter(_line_ends(lines.split("\n")))
    return [
        re.sub("\n", lambda _: next(ends), part) if isinstance(part, str) else part for part in text.parts
    ]


def _line_ends(lines: list[str]) -> list[str]:
    indents = [len(line) - len(line.lstrip()) for line in lines]
    margin = min(
        (indent for line, indent in zip(lines[1:], indents[1:], strict=True) if line.strip()), default=0
    )
    ends, in_item = [], bool(_ITEM.match(lines[0]))
    for line, following, indent in zip(lines, lines[1:], indents[1:], strict=False):
        starts_item = bool(_ITEM.match(following))
        in_item = starts_item or (in_item and bool(following.strip()))
        is_code = indent >= margin + _CODE_INDENT and not in_item
        ends.append("\n" if starts_item or is_code or not line.strip() or not following.strip() else " ")
    return ends
