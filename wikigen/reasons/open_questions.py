"""The lines that call for a reason: numbers that somebody chose, and workarounds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikigen.model import grouped
from wikigen.model.application import Setting
from wikigen.model.code import CodeGraph, Comment, Symbol, comment_lines
from wikigen.model.files import Snapshot, SourceFile
from wikigen.reasons.file_lines import FileLines
from wikigen.storage.cache import Cache, content_key
from wikigen.text.code_lines import STRING
from wikigen.text.tokens import code_terms, words

_LONGEST_LINE = 200
_MOST_MEMBERS = 200  # lines above a name that are searched for the head of its enumeration
_COMMENT_REACH = 3  # lines below a comment that it may be explaining
_EXPLAINING_WORDS = 7  # A comment of this length may explain in a way that the learned judgement misses.

_QUOTED_KEY = re.compile(r"""^["'](\w+)["'](?=:)""")
_DIGIT = re.compile(r"\d")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)")
_NUMBER = r"\d[\d_]*(?:\.\d+)?[lLfFuU]{0,2}"
_UNIT = r"(?:time\.\w+|\w*[KMG]i?B|seconds?|minutes?|hours?|days?)"
_AMOUNT = rf"(?P<value>{_NUMBER}(?: ?(?:\*\*?|<<|\.) ?(?:{_NUMBER}|{_UNIT}))*)(?![\w.])"
_ASSIGNED = re.compile(
    rf"(?P<name>[A-Za-z_]\w*)(?:: [\w.| ]+?(?= =))? ?(?P<sign>:=|=|:|\() ?{_AMOUNT}(?= ?(?:[,;)}}]|$))"
)
_VALUE = re.compile(rf"[= ] ?{_AMOUNT};?$")
_COMPARED = re.compile(rf"(?P<name>[\w.]+(?:\([\w.]*\))?) (?:[<>]=?) {_AMOUNT}")
_PAUSE = re.compile(rf"(?i)\b(?P<call>(?:\w+\.)?(?:sleep|usleep|delay))\( ?{_AMOUNT}(?= ?[,)])")
_MARGIN = re.compile(r"[\w)] (?P<sign>[+-]) (?P<value>[1-9]\d{1,5})(?= ?(?:[,;:)\]}]|$))")
_MEMBER = re.compile(r"\s*\w+ = (\d+)[,;]?\s*(?:(?:#|//).*)?")
_ENUMERATION = re.compile(r"\benum\b|\((?:\w+\.)?(?:Int)?(?:Enum|Flag)\):")
_DURATION = re.compile(rf"\btimedelta\((?P<unit>\w+) ?= ?{_AMOUNT}")
_OF_TIME = code_terms("timeout ttl interval delay expire expiry expires lifetime duration deadline")
# What a number is for when it could as well have been another.
_TUNED = code_terms(
    "timeout ttl interval delay retry retries attempts max maximum min minimum limit threshold size batch "
    "workers pool backoff expiry expires lifetime age depth capacity rate ratio factor cost iterations "
    "rounds frequency duration period concurrency buffer chunk deadline quota days hours minutes seconds"
)
_NOT_CHOSEN = re.compile(
    r"(?i)status|code|version|major|minor|port\b|errno|stacklevel|index|idx|maxsplit|indent|width|height"
    r"|s_(?:per|in)_|colou?r|^(?:max|min)$"
)
_CHOSEN_LIST = re.compile(
    r"(?i)allow|block(?:ed|list)|deny|(?:white|black)_?list|ignore|skip|exclude|unsafe|forbid|trusted"
)
_SWALLOWED = re.compile(
    r"except(?: (?P<python>[^:]+?))?(?: as \w+)?:\s*\n\s*(?P<then>pass|continue|return\b.*|[\w.]+ = .*)$"
    r"|(?:\} ?)?catch ?(?:\([^)]*\))? ?\{\s*\}|rescue(?: (?P<ruby>[\w:]+))?\s*\n\s*(?:nil\s+)?end\b",
    re.MULTILINE,
)
# Catching one of these is the ordinary way to test for something.
_EXPECTED_ERRORS = re.compile(
    r"(?:Import|Key|Index|Lookup|Attribute|Value|Exists)Error|NotFound|StopIteration|Interrupt|Cancelled|Empty"
)
_BROAD_ERRORS = re.compile(r"(?:Base)?Exception|StandardError|")
_OLD_ENCODING = re.compile(r"""(?i)code\(["'](?P<value>latin-?1|iso-8859-1|cp1252|windows-1252)["']""")
_PLATFORM = re.compile(
    r"""\b(?:if|elif|unless)\b.*(?:sys\.platform|os\.name|runtime\.GOOS|process\.platform|platform\.system\(\)"""
    r"""|[uU]ser_?[aA]gent)\b.{0,20}?["'/](?P<value>[\w ]{2,20})["'/]"""
)
_HOST = re.compile(
    r"""\b(?:if|elif|unless)\b.*?["']\.?(?P<value>(?:[a-z0-9-]+\.)+(?:com|org|net|io))/?["']"""
)
_UNCHECKED = re.compile(
    r"\b(?:verify ?= ?False|InsecureSkipVerify: +true|rejectUnauthorized: false|VERIFY_NONE|csrf_exempt$)"
)
_ADMITTED = re.compile(
    r"(?i)\b(?:hack(?:y|ish)?|work-?around|kludge|for some reason|do not remove|don't remove)\b"
)


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    path: str
    start: int
    end: int
    wording: str  # with code in backticks
    weight: float  # 0 to 1: how much a reader would want it answered, wherever it stands
    constant: Symbol | None = None


class _Searched(NamedTuple):
    """All that the questions about one file depend on."""

    file: SourceFile
    symbols: Sequence[Symbol]
    constants: Sequence[Symbol]
    comments: Sequence[Comment]
    settings: Sequence[Setting]  # those that it declares


def find_questions(
    snapshot: Snapshot, code: CodeGraph, paths: Iterable[str], cache: Cache
) -> dict[str, list[OpenQuestion]]:
    """Whether or not a reason is marked on them. Lines under a comment of some length are left out."""
    settings = grouped((one.declared.path, one) for one in code.application.settings)
    searched = {
        path: _Searched(
            snapshot.files[path],
            code.by_path.get(path, ()),
            code.constants_by_path.get(path, ()),
            code.comments_by_path.get(path, ()),
            settings.get(path, ()),
        )
        for path in paths
    }
    return cache.memoize(
        "open-questions",
        list[OpenQuestion],
        {path: content_key(each) for path, each in searched.items()},
        lambda missing: ((path, list(_questions_in(searched[path]))) for path in missing),
    )


def _questions_in(searched: _Searched) -> Iterator[OpenQuestion]:
    path, comments = searched.file.path, searched.comments
    file = FileLines(searched.file, searched.symbols, comment_lines(comments))
    constants = {one.start: one for one in searched.constants}
    remarked = {line for one in comments if _may_explain(one) for line in _reach(one, constants)}
    for comment in comments:
        if not comment.is_doc and _ADMITTED.search(comment.text) and not _may_explain(comment):
            yield OpenQuestion(
                path, comment.start, max(comment.end, comment.covers[0]), "What does this work around?", 1.0
            )
    settings = {
        line: one.name
        for one in sorted(searched.settings, key=lambda one: one.declared.start)
        for line in range(one.declared.start, one.declared.end + 1)
    }
    for number in file.code(1, len(file.lines)):
        if len(file.lines[number - 1]) <= _LONGEST_LINE:
            found = _about(file, number, constants.get(number), settings.get(number, ""))
            if found and remarked.isdisjoint(range(found.start, found.end + 1)):
                yield found


def _may_explain(comment: Comment) -> bool:
    return len(words(comment.text)) >= _EXPLAINING_WORDS


def _reach(comment: Comment, constants: dict[int, Symbol]) -> range:
    if comment.is_doc and comment.end + 1 not in constants:
        return range(0)
    is_trailing = comment.covers[0] <= comment.start
    return range(comment.start, comment.end + 1 + (0 if is_trailing else _COMMENT_REACH))


def _about(file: FileLines, number: int, constant: Symbol | None, setting: str) -> OpenQuestion | None:
    path, line = file.file.path, file.lines[number - 1].strip()
    if line.startswith(("except", "catch", "} catch", "rescue")):
        return _about_a_handler(file, number)
    if found := _PLATFORM.search(line) or _HOST.search(line):
        # A function that is named for the host or the platform says why it asks for that.
        holder = file.symbol_at(number)
        if holder and found["value"].rsplit(".", 1)[0].rpartition(".")[2].lower() in holder.name.lower():
            return None
        return OpenQuestion(path, number, number, f"Why is `{found['value']}` a special case?", 0.6)
    if found := _OLD_ENCODING.search(line):
        return OpenQuestion(path, number, number, f"Why `{found['value']}`, and not UTF-8?", 0.6)
    bare = _TRAILING_COMMENT.split(STRING.sub('""', _QUOTED_KEY.sub(r"\1", line)))[0].strip()
    if _UNCHECKED.search(bare):
        return OpenQuestion(path, number, number, "Why is this check turned off?", 0.9)
    if constant and _CHOSEN_LIST.search(constant.name) and re.search(r"=.*[\[({]", bare):
        return OpenQuestion(path, number, number, f"How was `{constant.name}` chosen?", 0.6, constant)
    if not _DIGIT.search(bare) or _is_ordinal(file.lines, number):
        return None
    asked = _about_a_number(bare, constant, setting)
    return OpenQuestion(path, number, number, *asked, constant) if asked else None


def _is_ordinal(lines: Sequence[str], number: int) -> bool:
    """It stands in an enumeration, or in a run of three or more names whose values count up."""
    if not (own := _MEMBER.fullmatch(lines[number - 1])):
        return False
    indent = lines[number - 1].removesuffix(lines[number - 1].lstrip())
    before = lines[max(number - _MOST_MEMBERS, 0) : number - 1]
    above = (line for line in reversed(before) if line.strip() and not line.startswith(indent))
    if indent and _ENUMERATION.search(next(above, "")):
        return True
    counting = []
    for at in range(max(number - 3, 0), min(number + 2, len(lines))):
        found = _MEMBER.fullmatch(lines[at][:_LONGEST_LINE])
        counting.append(bool(found and int(found[1]) - int(own[1]) == at + 1 - number))
    return any(counting[at : at + 3] == [True] * 3 for at in range(3))


def _about_a_handler(file: FileLines, number: int) -> OpenQuestion | None:
    """To fall back on something else is suspect only where any error at all leads to that."""
    found = _SWALLOWED.match("\n".join(file.lines[number - 1 : number + 2]).lstrip())
    if not found:
        return None
    caught, path, end = found["python"] or found["ruby"] or "", file.file.path, number + found[0].count("\n")
    is_passed_on = " as " in file.lines[number - 1] or "raise" in "".join(file.lines[end : end + 2])
    if _BROAD_ERRORS.fullmatch(caught) and not is_passed_on:
        return OpenQuestion(path, number, end, "Why is every error ignored here?", 0.9)
    if found["then"] in (None, "pass") and caught and not _EXPECTED_ERRORS.search(caught):
        return OpenQuestion(path, number, end, f"Why is `{caught.strip('()')}` ignored here?", 0.5)
    return None


def _about_a_number(line: str, constant: Symbol | None, setting: str) -> tuple[str, float] | None:
    """`setting` is the one whose default may stand on this line."""
    if constant and (found := _VALUE.search(line)):
        name, value = constant.name, found["value"]
        # The members of an enumeration are small whole numbers, and nobody chose those.
        is_member = not _is_tuned(name, value) and re.fullmatch(r"\d\d?|[1-5]\d\d", value)
        if is_member or not _is_chosen(name, value):
            return None
        return f"Why is `{name}` set to `{value}`?", 1.0 if _is_tuned(name, value) else 0.3
    if (found := _PAUSE.search(line)) and found["value"] != "0":
        return f"Why does it pause with `{found['call']}({found['value']})`?", 1.0
    if found := _DURATION.search(line):
        unit = found["unit"].removesuffix("s") if found["value"] == "1" else found["unit"]
        amount, key = f"{found['value']} {unit}", re.match(r"([\w.]+) ?[:=]", line)
        return f"Why is `{key[1]}` {amount}?" if key else f"Why {amount}?", 0.9
    for found in _ASSIGNED.finditer(line):
        name, value = setting or found["name"], found["value"]
        if _is_chosen(name, value) and _is_tuned(name, value):
            if setting:
                return f"Why does `{name}` default to `{value}`?", 0.7
            is_call = found["sign"] == "("
            return f"Why `{name}({value})`?" if is_call else f"Why is `{name}` set to `{value}`?", 0.75
    if (found := _MARGIN.search(line)) and not _OF_TIME.isdisjoint(code_terms(line)):
        return f"Why the margin of `{found['sign']} {found['value']}`?", 0.9
    for found in _COMPARED.finditer(line):
        # These are the bounds of a byte, of a class of HTTP statuses, or of the clock and the calendar.
        is_given = re.fullmatch(
            r"\d|[1-5]00|12[678]|25[56]|1[26]|24|3[012]|60|36[05]|3600|1024|86400", found["value"]
        )
        if not is_given and len(found["name"]) > 2 and _is_chosen(found["name"], found["value"]):
            return f"Why is the limit on `{found['name']}` at `{found['value']}`?", 0.55
    return None


def _is_chosen(name: str, value: str) -> bool:
    return value not in ("0", "1", "0.0", "1.0") and not _NOT_CHOSEN.search(name)


def _is_tuned(name: str, value: str) -> bool:
    return "time." in value or not _TUNED.isdisjoint(code_terms(name))
