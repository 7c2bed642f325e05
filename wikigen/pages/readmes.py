"""Where a README says what its project is, among the logos, badges and links."""

import re
from collections.abc import Iterator

from wikigen.sources.sections import split_sections, without_code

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


def describing_paragraphs(path: str, text: str) -> Iterator[tuple[int, int]]:
    """Where each paragraph starts and ends that may describe the project, the likeliest first."""
    offsets = [0, *(found.end() for found in re.finditer("\n", text))]
    for found in _TAGLINE.finditer(text[:3000]):
        if len(found[1].split()) >= _FEWEST_IN_TAGLINE and not _NO_DESCRIPTION.search(found[1].lower()):
            yield found.span(1)
    for section in split_sections(path, text)[:_FIRST_SECTIONS]:
        if any(map(_OTHER_SUBJECT.search, (*section.trail[1:], section.title))):
            continue
        body, offset = without_code(section.body), offsets[section.start - 1]
        # Line ends take the place of what is left out, so that offsets hold and it parts paragraphs.
        plain = _DECORATION.sub(lambda found: "\n" * len(found[0]), body)
        for paragraph in re.finditer(r"(?m)^(?:[ \t]*+\S.*\n?)++", plain):
            words = _INLINE_TAG.sub("", _LINK.sub("", paragraph[0]))
            is_in_html = body[: paragraph.start()].rstrip().endswith(">")
            is_code = not is_in_html and paragraph[0].startswith(("    ", "\t"))
            is_prose = len(re.sub(r"&\w+;|\W", "", words)) >= _FEWEST_LETTERS
            if is_prose and not is_code and not _NO_DESCRIPTION.search(paragraph[0].lower()):
                start, end = _inside_tags(paragraph[0])
                yield offset + paragraph.start() + start, offset + paragraph.start() + end


def split_at_tags(text: str) -> list[str]:
    """Words and inline HTML tags in turn. A tag that is quoted as code counts as words."""
    return [text] if "`<" in text else _INLINE_TAG.split(text)


def _inside_tags(paragraph: str) -> tuple[int, int]:
    """A line that ends in a tag would not be taken for prose."""
    blanked = _INLINE_TAG.sub(lambda tag: " " * len(tag[0]), paragraph)
    return len(blanked) - len(blanked.lstrip()), len(blanked.rstrip())
