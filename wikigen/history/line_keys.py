"""What is left of a line when its layout and its type annotations are taken away."""

import re
from functools import lru_cache

MAX_LINE = 400  # longer lines are data, and are compared only as wholes

_QUOTES = bytes.maketrans(b'"`', b"''")
# What formatters add and take away.
_LAYOUT = b" \t\r\f(){},;\\"
_COMMENT_MARKS = b"#/*"
_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[\xc0-\xff][\x80-\xbf]*")
_COMMON_WORDS = frozenset(
    b"self this if else for in is not and or return let mut const var def fn func pub the a an of to".split()
)
HAS_WORD = re.compile(rb"[\w\x80-\xff]").search
PROSE = (".md", ".mdx", ".qmd", ".rst", ".txt", ".adoc", ".po")
IMPORT = re.compile(
    rb"\s*(import\b|from \S+ import\b|(pub(\(\w+\))? )?(use|mod) |using |#include|package |export .* from "
    rb"|if (\w+\.)?TYPE_CHECKING:)"
)

_BRACKETS = rb"\[(?:[^\[\]]++|\[(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\])*+\]"
_PYTHON_NAME = rb"""(?:"[^"]*+"|'[^']*+'|[A-Za-z_][\w.]*+(?:%s)?)""" % _BRACKETS
_PYTHON_TYPE = rb"%s(?: ?\| ?%s)*+" % (_PYTHON_NAME, _PYTHON_NAME)
_PYTHON_DECLARATION = re.compile(
    rb"\s*+(?:(?:async )?def |\) ->|(?:self, |cls, )?(?:\*, )?"
    rb"\*{0,2}(?!(?:else|try|finally|except):)[\w.]++: )"
)
_PYTHON_ANNOTATION = re.compile(
    rb"(?<=\w): %s(?=\s*+(?:[,)=#]|$))| ?-> ?%s(?=:)" % (_PYTHON_TYPE, _PYTHON_TYPE)
)
_PYTHON_PRAGMA = re.compile(rb"# ?(?:type:|noqa|pyright:|pylint:|pragma:|fmt:).*")
_SCRIPT_NAME = (
    rb"(?:string|number|boolean|void|any|unknown|never|[A-Z](?:[a-z][\w.]*+|\b))(?:<[^=()]*>)?(?:\[\])*+"
)
_SCRIPT_ANNOTATION = re.compile(
    rb"(?<=[\w)])\??: %s(?: \| (?:%s|null|undefined))*+(?=\s*+[,)={;]|$)" % (_SCRIPT_NAME, _SCRIPT_NAME)
)
_SCRIPT_DECLARATION = re.compile(rb"\b(?:function|const|let|var)\b|=>|\)(?:: .*)? \{\s*$")
_SCRIPTS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".vue", ".svelte", ".astro")


def keys_of(lines: list[bytes], path: str) -> list[bytes]:
    """Lines that differ only in layout, quotes or annotations have the same key."""
    if not lines:
        return []
    if path.endswith((".py", ".pyi")):
        lines = [
            _bare_python(line) if b": " in line or b"->" in line or b"#" in line else line for line in lines
        ]
    elif path.endswith(_SCRIPTS):
        lines = [_bare_script(line) if b": " in line else line for line in lines]
    packed = b"\n".join(lines).translate(_QUOTES, _LAYOUT)
    return [key.lstrip(_COMMENT_MARKS) for key in packed.split(b"\n")]


@lru_cache(1 << 12)  # many lines that are removed were added a few commits before
def words_of(line: bytes) -> frozenset[bytes]:
    """The words in a line's names, without common ones. `retryCount` and `RETRY_COUNT` give the same."""
    return frozenset(b" ".join(_WORD.findall(line, 0, MAX_LINE)).lower().split()) - _COMMON_WORDS


def _bare_python(line: bytes) -> bytes:
    if len(line) > MAX_LINE:
        return line
    if b"#" in line:
        line = _PYTHON_PRAGMA.sub(b"", line)
    return _PYTHON_ANNOTATION.sub(b"", line) if _PYTHON_DECLARATION.match(line) else line


def _bare_script(line: bytes) -> bytes:
    if len(line) > MAX_LINE or not _SCRIPT_DECLARATION.search(line):
        return line
    return _SCRIPT_ANNOTATION.sub(b"", line)
