"""Where a README says what its project is, among the logos, badges and links."""

import re
from collections.abc import Iterator

from wikigen.sources.sections import split_sections, without_code

PARAGRAPH = re.compile(r"(?m)^(?:[ \t]*+\S.*\n?)++")
_FIRST_SECTIONS = 5
_FEWEST_LETTERS = 12
_FEWEST_IN_TAGLINE = 6  # words
_OTHER_SUBJECT = re.compile(
    r"install|licen[sc]e|sponsor|contribut|contents|getting started|quick ?start|requirements|support", re.I
)
_DECORATION = re.compile(
    r"(?is)<(?:picture|svg|script|style|table|details|sub|sup)\b.{0,3000}?</(?:picture|svg|script|style|table"
    r"|details|sub|sup)>|<!--.{0,3000}?-->|</?(?:p|div|center|h[1-6]|hr|img|source|blockquote)\b[^<>]*>"
    r"|\[?!\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])(?:\](?:\([^)\n]*\)|\[[^\]\n]*\]))?"
)
_INLINE_TAG = re.compile(r"(</?(?:a|b|i|em|strong|span|br|code|small|u|kbd)\b[^<>]*>)", re.IGNORECASE)
_LINK = re.compile(r"(?s)<a\b.*?</a>|\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])|https?://\S+")
_NO_DESCRIPTION = re.compile(
    r"sponsor|badge|shields\.io|table of contents|^\W*(note|warning)\b|\A\s*[-*+] "
    r"|\A[^.]{0,80}\b(can be found|(is|are) available) (at|in|on|here)\b"
    r"|\A\W*(please )?(see|read|visit|check out|join|for more)\b"
    r"|\A\W*(this readme|show your|support (the|this|us|our)|special thanks)\b|\b(donat(e|ion)|t-shirts)\b"
)
_TAGLINE = re.compile(r"<h[2-6]\b[^<>]*>([^<>\n]+)</h[2-6]>")
# A link around a picture is a banner, and its words speak of where it leads.
_BANNER = re.compile(
    r"(?is)<a\s[^<>]*href(?:[^<>]*sponsor|(?:(?!</a>).){0,1000}?<(?:img|picture|div)\b).{0,2000}?</a>"
)
# Most block quotes are notices. One line that says what the thing is, is its description.
_MOTTO = re.compile(r"> (?=(?:(?!This\b)\S+ (?:\S+ )?is an? |An? ).*\n?\Z)")
_THANKS = re.compile(
    r"(?i)\b(sponsor(s|ed|ship)?|backers|special thanks)\b"
    r"|\b(supported|backed|funded) by(?= (the|our) (community|users)|(<[^<>]*>|[^\w<])*$)"
)


def without_sponsors(path: str, text: str) -> str:
    """Banners and the sections on sponsors are left blank, and all other lines keep their numbers."""
    lines = _BANNER.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    for section in split_sections(path, text):
        if any(map(_THANKS.search, (*section.trail[1:], section.title))):
            lines[section.start - 1 : section.end] = [""] * len(lines[section.start - 1 : section.end])
    return "\n".join("" if "<" in line and _THANKS.search(line) else line for line in lines)


def describing_paragraphs(path: str, text: str) -> Iterator[tuple[int, int]]:
    """Where each paragraph starts and ends that may describe the project, the likeliest first."""
    offsets = [0, *(found.end() for found in re.finditer("\n", text))]
    for found in _TAGLINE.finditer(_blanked(_BANNER, text[:5000])[:3000]):
        if len(found[1].split()) >= _FEWEST_IN_TAGLINE and not _NO_DESCRIPTION.search(found[1].lower()):
            yield found.span(1)
    for section in split_sections(path, text)[:_FIRST_SECTIONS]:
        if any(map(_OTHER_SUBJECT.search, (*section.trail[1:], section.title))):
            continue
        body, offset = without_code(section.body), offsets[section.start - 1]
        plain = _blanked(_DECORATION, _blanked(_BANNER, body))
        for paragraph in PARAGRAPH.finditer(plain):
            words = _INLINE_TAG.sub("", _LINK.sub("", paragraph[0]))
            is_in_html = body[: paragraph.start()].rstrip().endswith(">")
            is_code = not is_in_html and paragraph[0].startswith(("    ", "\t"))
            is_prose = len(re.sub(r"&\w+;|\W", "", words)) >= _FEWEST_LETTERS
            if is_prose and not is_code and not _NO_DESCRIPTION.search(paragraph[0].lower()):
                start, end = _inside_tags(paragraph[0])
                start = motto.end() if (motto := _MOTTO.match(paragraph[0])) else start
                yield offset + paragraph.start() + start, offset + paragraph.start() + end


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Line ends take the place of what is left out, so that offsets hold and it parts paragraphs."""
    return pattern.sub(lambda found: "\n" * len(found[0]), text)


def split_at_tags(text: str) -> list[str]:
    """Words and inline HTML tags in turn. A tag that is quoted as code counts as words."""
    return [text] if "`<" in text else _INLINE_TAG.split(text)


def _inside_tags(paragraph: str) -> tuple[int, int]:
    """A line that ends in a tag would not be taken for prose."""
    blanked = _INLINE_TAG.sub(lambda tag: " " * len(tag[0]), paragraph)
    return len(blanked) - len(blanked.lstrip()), len(blanked.rstrip())
