"""Which of Pygments' lexers reads a file, and the tokens that it finds."""

import fnmatch
import posixpath
from collections.abc import Iterator
from functools import cache

from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import _TokenType

LONGEST_LINE = 2000
LARGEST_FILE = 1_000_000  # characters
SECONDS_FOR_A_FILE = 60

# The lexer to use for suffixes that several lexers match, or that none does.
_PREFERRED = {
    ".h": "C", ".html": "HTML", ".inc": "", ".js": "JavaScript", ".m": "Objective-C", ".pl": "Perl",
    ".sql": "SQL", ".txt": "", ".xml": "XML", ".jsonc": "JSON", ".mts": "TypeScript", ".cts": "TypeScript",
    ".mdx": "Markdown", ".qmd": "Markdown", ".ipynb": "Python", ".svelte": "HTML", ".astro": "HTML",
}  # fmt: skip


def language_of(path: str) -> str:
    """The name of the file's lexer; empty for plain text."""
    name = posixpath.basename(path)
    plain, patterns = _claims()
    suffix = name[name.rfind(".") :].lower() if "." in name else ""
    if name in plain or suffix in plain:
        return plain.get(name) or plain[suffix]
    return next((language for pattern, language in patterns if fnmatch.fnmatchcase(name, pattern)), "")


@cache
def _claims() -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Lexers by file name or suffix, and by other patterns. Pygments' own search reads every installed
    package's entry points for each file.
    """
    plain: dict[str, str] = {}
    patterns = []
    for language, _, claimed, _ in sorted(lexers.get_all_lexers(plugins=False), key=lambda row: row[0]):
        for pattern in claimed:
            name = pattern[1:] if pattern.startswith("*.") else pattern
            if any(sign in name for sign in "*?["):
                patterns.append((pattern, language))
            else:
                plain.setdefault(name, language)
    return plain | _PREFERRED, patterns


def tokens_of(language: str, text: str) -> Iterator[tuple[int, _TokenType, str]]:
    """Each with its offset. Very long lines are read as blank."""
    lines = text.split("\n")
    if any(len(line) > LONGEST_LINE for line in lines):
        text = "\n".join(" " * len(line) if len(line) > LONGEST_LINE else line for line in lines)
    position, whole = 0, text + "\n"
    # Lexers that hand parts to other lexers give wrong offsets, so these are counted here.
    for _, token, value in _lexer(language).get_tokens_unprocessed(whole):
        if not whole.startswith(value, position):
            break
        yield position, token, value
        position += len(value)


@cache
def _lexer(language: str) -> Lexer:
    lexer_class = lexers.find_lexer_class(language)
    assert lexer_class
    return lexer_class(handlecodeblocks=False)
