"""The comments of languages that no parser reads, as the highlighter finds them: SQL, CSS, Lua and so on."""

from collections.abc import Iterable, Iterator
from functools import partial

from pygments import token

from wikigen.model import Staged
from wikigen.model.code import Comment
from wikigen.model.files import SourceFile
from wikigen.storage.cache import Cache, content_key
from wikigen.text.comment_brackets import without_brackets
from wikigen.text.lexers import LARGEST_FILE, SECONDS_FOR_A_FILE, language_of, tokens_of
from wikigen.workers import in_workers

# These are data, or what their lexers call a comment is not one.
_WITHOUT_REMARKS = ("JSON", "JSON-LD", "Gettext Catalog", "Diff", "Markdown", "reStructuredText", "Text only")
# Built documentation has hundreds of pages without any of these, and they are slow to lex.
_MARKS_IN_MARKUP = ("<!--", "/* ", "// ")
_DIRECTIVES = (token.Comment.Preproc, token.Comment.PreprocFile, token.Comment.Hashbang)
_LONGEST_SUBJECT = 60  # lines

_Block = tuple[int, int]  # offsets


def lexed_comments(files: Iterable[SourceFile], cache: Cache) -> Staged[dict[str, list[Comment]]]:
    jobs = {
        file.path: (language, file.text)
        for file in files
        if len(file.text) <= LARGEST_FILE
        and (language := language_of(file.path))
        and language not in _WITHOUT_REMARKS
        and (language not in ("HTML", "XML") or any(mark in file.text for mark in _MARKS_IN_MARKUP))
    }
    keys = {path: content_key(job) for path, job in jobs.items()}
    failures: dict[str, Exception] = {}
    # This runs in other processes, because a lexer's regular expressions may never finish.
    compute = partial(in_workers, _blocks, jobs, SECONDS_FOR_A_FILE, failures)
    blocks = cache.memoize("comments", list[_Block], keys, compute)
    comments = {path: list(_comments(path, jobs[path][1], found)) for path, found in blocks.items() if found}
    return comments, [
        f"{path}: its comments could not be read ({error})." for path, error in failures.items()
    ]


def _blocks(job: tuple[str, str]) -> list[_Block]:
    """Comments on consecutive lines are one, unless the first follows code or closes itself."""
    text = job[1]
    blocks: list[_Block] = []
    for start, kind, value in tokens_of(*job):
        if kind[:1] != token.Comment or kind in _DIRECTIVES or not value.strip():
            continue
        start, end = start + len(value) - len(value.lstrip()), start + len(value.rstrip())
        if blocks and _continues(text, blocks[-1], start):
            start = blocks.pop()[0]
        blocks.append((start, end))
    return blocks


def _continues(text: str, last: _Block, start: int) -> bool:
    gap, written = text[last[1] : start], text[max(last[0], last[1] - 3) : last[1]]
    if gap.strip() or written.endswith(("*/", "-->")):
        return False
    if text.startswith(("/*", "<!--"), last[0]) or "\n" not in gap:  # A lexer may give one in pieces.
        return True
    return gap.count("\n") == 1 and not _follows_code(text, last[0])


def _follows_code(text: str, offset: int) -> bool:
    return bool(text[text.rfind("\n", 0, offset) + 1 : offset].strip())


def _comments(path: str, text: str, blocks: list[_Block]) -> Iterator[Comment]:
    lines = text.split("\n")
    first, counted = 1, 0
    for start, end in blocks:
        first, counted = first + text.count("\n", counted, start), start
        last = first + text.count("\n", start, end)
        if _follows_code(text, start):
            covers = first, first
        else:
            covers = (last, last) if text[end : end + 80].partition("\n")[0].strip() else _below(lines, last)
        above, words = without_brackets(text[start:end])
        yield Comment(path, first + above, first + above + words.count("\n"), words, path, False, covers)


def _below(lines: list[str], last: int) -> tuple[int, int]:
    """The line under a comment with what is indented under that. After a blank line there is none."""
    if last >= len(lines) or not lines[last].strip():
        return last, last
    inner = lines[last + 1 : last + _LONGEST_SUBJECT]
    held = next((n for n, line in enumerate(inner) if _indent(line) <= _indent(lines[last])), len(inner))
    return last + 1, last + 1 + held


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
