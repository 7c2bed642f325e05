"""The sentences of a text that are somebody's prose: no code, trailers, tables, templates or quoted mail."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Prose past this point is a pasted log or a generated list far more often than an argument.
MAX_CHARACTERS = 40_000
_MAX_LINE_CHECKED = 400

# What begins a line of a comment or a quoted reply, and is left out where the text is quoted.
LINE_MARKER = re.compile(r"^[ \t]*(?://[/!]?|#+|/?\*+/?|--|>|%+)(?=\s|$)", re.MULTILINE)
_COMMENT_MARKER = re.compile(r"^[ \t]*(?://[/!]?|#+[:']?|/\*[*!]?|\*(?![*/])|--|;+|%+ )", re.MULTILINE)
_DELIMITER = re.compile(r"""\A\s*[rRuU]?(?:\"\"\"|''')|(?:\"\"\"|'''|\*/)[ \t\n]{0,20}\Z""")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"```|~~~(?!~*$)")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)]|#\.)\s+")
_UNDERLINE = re.compile(r"([-=~^*#+_`\"'.])\1{2,}$")
_CODE_FOLLOWS = re.compile(
    r"\.\. (?:code|code-block|sourcecode|literalinclude|toctree|raw|math|testcode)::|(?!\.\. ).*::$"
)
_NOT_PROSE = re.compile(
    r"""(?x)
      \#{1,6}[ ] | ={1,6}[ ] | > | \| | \+[-=]{3} | \$[ ]
      | \.\.[ ](?!(?:note|warning|caution|important)::[ ]\S)
    | </?[a-zA-Z][^>]*>$ | !\[ | \[!\[ | \[[^\]]{1,60}\](?::|[ ]-|[ ]http) | [-*+][ ]\[[ xX]\] | \{[%{] | :::
    | :[\w-]+(?:[ ][\w*.]+){0,2}:(?:[ ]|$) | \[…\]$ | --HG-- | branch[ ]:[ ]
    | @[\w.]+(?:\(|$) | @(?:param|returns?|throws|type|typedef|template|see|example|since|author|link|ts-)
    | https?://\S+$ | \[source | \[\[ | r\?[ ]
    | (?i: [a-z]+(?:-[a-z]+)*-(?:by|on|id|to):
         | (?:cc|refs?|see|see[ ]also|link|changelog|conflicts|bug|issue|related|pr-url):[ ]?\S*(?:[ ]\S+)?$
         | (?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|cc|see):?[ ](?:issue[ ])?(?:[\w/.-]*\#\d+[,. ]*
         |https?://\S+)+$
         | fixes:[ ][0-9a-f]{7} | \(cherry[ ]picked | this[ ]reverts[ ]commit[ ]\w+[.,]?$
         | merge[ ](?:pull[ ]request|branch|remote-tracking|tag|commit|\#) | see[ ]merge[ ]request
         | changes[ ]made[ ]to[ ]\w+\.$ | \W*generated[ ]with[ ] )
    | Traceback[ ]\( | File[ ]" | at[ ]\S+\(.*\)$ | [\w.]*(?:Error|Exception|Warning):[ ] | E[ ]{3} | error\[
    """
)
_CODE_LINE = re.compile(
    r"""(?x) [{}]$ | [)\]];$ | ^[)\]}]+[,;]?$ | ^[\w.\[\]]+[ ](?:[-+|:]?=)[ ]\S
    | ^[\w.]+\((?![^()]*\)!?:[ ]).*\)[,;]?$
    | ^(?:def|class|fn|func|function|pub[ ]fn|async[ ]def)[ ]\w+[(<:]
    | ^(?:let|const|var)[ ](?:mut[ ])?\w+[ ]?[=:]
    | ^import[ ][\w.]+;?$ | ^from[ ][\w.]+[ ]import[ ] | ^(?:return|use)[ ]\S+;$
    """
)
_END = re.compile(r"""[.!?][)"'*_”’]{0,3}(?=\s+[^\sa-z]|\s\s|\n)|[。！？][”』」）]?""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.?g|i\.?e|vs|cf|approx|resp|Mr|Dr|[A-Z])|\.\.)\Z")
_MARGIN = re.compile(r"""[ \t]*(?P<marker>//[/!]?|#+:?|/?\*+(?= )|--|[rRuU]?(?:\"\"\"|'''))?[ \t]*""")
_MOST_WRAPPED = 6  # lines
_FEWEST_WRAPPED_WORDS = 4
_LABEL = re.compile(r"\.\. \w+:: ")


class Sentence(NamedTuple):
    start: int
    end: int
    paragraph: int  # a list item is a paragraph of its own
    words: str  # in lower case, on one line, without comment markers


def sentences(text: str) -> list[Sentence]:
    """In order; `text[start:end]` is each one as it was written."""
    plain = blank_markers(text[:MAX_CHARACTERS])
    if "<!--" in plain:
        plain = _HIDDEN.sub(_blanked, plain)
    found = []
    for paragraph, (start, end) in enumerate(_paragraphs(plain)):
        for stop in _sentence_ends(plain, start, end):
            written = plain[start:stop]
            if words := " ".join(written.lower().split()):
                found.append(Sentence(stop - len(written.lstrip()), stop, paragraph, words))
            start = stop
    return found


def sentence_start(text: str, start: int) -> int:
    """Where the sentence begins that goes on at `start`.

    A line that is full of names, or opens as a log does, is not taken for prose. What is wrapped onto
    the next line then seems to be a sentence by itself.
    """
    for _ in range(_MOST_WRAPPED):
        line = text.rfind("\n", 0, start) + 1
        own = _MARGIN.fullmatch(text, line, start)
        if not (line and own) or text[start : start + 1].isupper():
            break
        if own["marker"] == "*" and not _is_in_starred_comment(text, line):
            break  # It is an item of a list.
        above = _MARGIN.match(text, text.rfind("\n", 0, line - 1) + 1)
        assert above
        words = text[above.end() : line].rstrip()
        breaks_off = words[-1:].isalnum() or words.endswith(",")
        is_prose = len(words.split()) >= _FEWEST_WRAPPED_WORDS and not _CODE_LINE.search(words)
        if not (breaks_off and is_prose and _goes_on(above["marker"] or "", own["marker"] or "")):
            break
        *earlier, _end = _sentence_ends(text, above.end(), above.end() + len(words))
        if earlier:
            return line - len(text[earlier[-1] : line].lstrip())
        start = above.end() + (bullet.end() if (bullet := _BULLET.match(words)) else 0)
    return start


def _is_in_starred_comment(text: str, line: int) -> bool:
    """Whether the lines with a star, of which one starts at `line`, go back to the opening of a comment."""
    while line:
        end, line = line, text.rfind("\n", 0, line - 1) + 1
        if not (above := text[line:end].lstrip()).startswith("*"):
            return above.startswith("/*")
    return False


def _goes_on(above: str, below: str) -> bool:
    """Whether lines with these markers belong to one comment or paragraph."""
    if above.startswith("/*"):
        return below in ("*", "")
    return not below if above.endswith(('"', "'")) else above == below


def blank_markers(text: str) -> str:
    """A comment or docstring with spaces for its markers, so that offsets hold. Other text is unchanged."""
    if '"""' in text or "'''" in text or "*/" in text:
        text = _DELIMITER.sub(_blanked, text)
    first, _, rest = text.partition("\n")
    lines = [line for line in (rest or first).split("\n") if line.strip()]
    if not lines or not all(map(_COMMENT_MARKER.match, lines)):
        return text
    # Stars at the margin are a list, and a lone blank line before "#" or "--" is not a comment's.
    if lines[0][0] == "*" or (rest.startswith("\n") and not _COMMENT_MARKER.match(first)):
        return text
    return _COMMENT_MARKER.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in found[0].split("\n"))


def _paragraphs(plain: str) -> Iterator[tuple[int, int]]:
    start = end = -1
    for offset, line, is_prose in _lines(plain):
        words = line.strip()
        opener = _BULLET.match(words) or _LABEL.match(words)
        if start >= 0 and (opener or not is_prose):
            is_heading = _UNDERLINE.match(words) and "\n" not in plain[start:end] and len(words) > 3
            if not (is_heading and len(words) >= end - start):
                yield start, end
            start = -1
        if is_prose:
            if start < 0:
                start = offset + len(line) - len(line.lstrip()) + (opener.end() if opener else 0)
            end = offset + len(line.rstrip())
    if start >= 0:
        yield start, end


def _lines(plain: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its offset, and whether it is prose."""
    offset, fenced, in_paragraph, prose_indent = 0, False, False, 0
    code_beyond: int | None = None  # lines that are indented further belong to a literal block
    for line in plain.split("\n"):
        words = line.strip()[:_MAX_LINE_CHECKED]
        indent = len(line) - len(line.lstrip())
        is_prose = False
        if _FENCE.match(words) and words.count("```") < 2:
            fenced = not fenced
        elif words and not fenced and (code_beyond is None or indent <= code_beyond):
            code_beyond = indent if _CODE_FOLLOWS.match(words) else None
            is_prose = _is_prose(
                words, in_paragraph, indented=not in_paragraph and indent >= prose_indent + 2
            )
            prose_indent = indent if is_prose else prose_indent
        yield offset, line, is_prose
        in_paragraph = is_prose
        offset += len(line) + 1


def _is_prose(line: str, in_paragraph: bool, indented: bool) -> bool:
    if _UNDERLINE.match(line):
        return False
    if _NOT_PROSE.match(line):
        # A wrapped sentence may happen to go on with a decorator's name or a link.
        return in_paragraph and line.startswith(("@", "http"))
    if _CODE_LINE.search(line):
        return in_paragraph and not line.endswith(("{", "}", ";"))
    if indented:
        return sum(character.isalpha() or character in " ,.`'" for character in line) > 0.9 * len(line)
    return True


def _sentence_ends(plain: str, start: int, end: int) -> Iterator[int]:
    for found in _END.finditer(plain, start, end):
        if not _ABBREVIATION.search(plain, max(start, found.start() - 7), found.start()):
            yield found.end()
    yield end
