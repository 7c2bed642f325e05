"""Which stretches of a file are keywords, strings, comments and so on."""

import fnmatch
import posixpath
from collections.abc import Collection
from functools import cache, partial

import msgspec
from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType

from wikigen.model import Staged
from wikigen.model.files import SourceFile
from wikigen.storage.cache import Cache, content_key
from wikigen.workers import in_workers

LONGEST_LINE = 2000
LARGEST_FILE = 1_000_000  # characters
_SECONDS_FOR_A_FILE = 60

# Start and end in the text, and the style's CSS class. In order, and never across a line end.
Stretch = tuple[int, int, str]

# Names and punctuation get no style, which keeps pages at half the size.
_STYLES = {
    Keyword: "k", Keyword.Type: "t", Keyword.Constant: "n", Operator.Word: "k",
    String: "s", String.Doc: "c", Comment: "c", Comment.Preproc: "t", Number: "n",
    Name.Function: "f", Name.Class: "f", Name.Decorator: "t", Name.Builtin: "t", Name.Builtin.Pseudo: "",
    Name.Exception: "t", Name.Tag: "k", Name.Attribute: "t",
    Generic.Heading: "f", Generic.Subheading: "f", Generic.Inserted: "s", Generic.Deleted: "k",
}  # fmt: skip
# The lexer to use for suffixes that several lexers match, or that none does.
_PREFERRED = {
    ".h": "C", ".html": "HTML", ".inc": "", ".js": "JavaScript", ".m": "Objective-C", ".pl": "Perl",
    ".sql": "SQL", ".txt": "", ".xml": "XML", ".jsonc": "JSON", ".mts": "TypeScript", ".cts": "TypeScript",
    ".mdx": "Markdown",
}  # fmt: skip


def highlight(files: Collection[SourceFile], cache: Cache) -> Staged[dict[str, bytes]]:
    """Each file's stretches by path, packed: see `unpack`. Files that stay plain are left out."""
    jobs = {
        file.path: (language, file.text)
        for file in files
        if len(file.text) <= LARGEST_FILE and (language := language_of(file.path))
    }
    keys = {path: content_key(job) for path, job in jobs.items()}
    failures: dict[str, Exception] = {}
    # This runs in other processes, because a lexer's regular expressions may never finish.
    compute = partial(in_workers, _packed_stretches, jobs, _SECONDS_FOR_A_FILE, failures)
    found = cache.memoize("highlights", bytes, keys, compute)
    return found, [f"{path} is shown without colours: {error}." for path, error in failures.items()]


def unpack(packed: bytes) -> list[Stretch]:
    return msgspec.msgpack.decode(packed, type=list[Stretch])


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


def _packed_stretches(job: tuple[str, str]) -> bytes:
    language, text = job
    lines = text.split("\n")
    if any(len(line) > LONGEST_LINE for line in lines):
        text = "\n".join(" " * len(line) if len(line) > LONGEST_LINE else line for line in lines)
    return msgspec.msgpack.encode(_stretches(_lexer(language), text))


def _stretches(lexer: Lexer, text: str) -> list[Stretch]:
    stretches: list[Stretch] = []
    position, whole = 0, text + "\n"
    # Lexers that hand parts to other lexers give wrong offsets, so these are counted here.
    for _, token, value in lexer.get_tokens_unprocessed(whole):
        if not whole.startswith(value, position):
            break
        if style := _style(token):
            start = position
            for part in value.split("\n"):
                _extend(stretches, start + len(part) - len(part.lstrip()), start + len(part), style)
                start += len(part) + 1
        position += len(value)
    return stretches


def _extend(stretches: list[Stretch], start: int, end: int, style: str) -> None:
    if stretches and stretches[-1][1:] == (start, style):
        stretches[-1] = (stretches[-1][0], end, style)
    elif start < end:
        stretches.append((start, end, style))


@cache
def _lexer(language: str) -> Lexer:
    lexer_class = lexers.find_lexer_class(language)
    assert lexer_class
    return lexer_class(handlecodeblocks=False)


@cache
def _style(token: _TokenType) -> str:
    return _STYLES[token] if token in _STYLES else _style(token.parent) if token.parent else ""
