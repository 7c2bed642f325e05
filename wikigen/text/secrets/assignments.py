"""Values that stand under a secret's name.

In configuration the name decides. In code only a string literal can be a secret, and in prose, where a colon
or an equals sign may mean anything, the look of the value counts too.
"""

import csv
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, takewhile

from wikigen.text.secrets import Range, forms
from wikigen.text.secrets.blocks import indented_lines
from wikigen.text.secrets.files import Syntax, syntax_of_fence
from wikigen.text.secrets.names import NAME_PARTS, Secrecy, is_password, secrecy_of, words_of
from wikigen.text.secrets.values import (
    is_expression,
    is_placeholder,
    is_sentence,
    is_words,
    looks_like_credential,
    looks_random,
)

_NAME_PART = re.compile(NAME_PARTS)
_NAME_START = re.compile(r"[\w.-]{0,80}")  # matched against reversed text
_NAME_END = re.compile(r"[\w-]{0,60}(?:\.[\w-]{1,40}){0,5}")
_FENCE = re.compile(r"^ *```+ *(\w*)", re.MULTILINE)
_INSERT = re.compile(r"(?i)insert into \S+\s*\(([^()]{1,2000})\)\s*values((?:'[^']*+'|[^;']){1,50000})")
# A row of parameters that ends a program's string, and the rest of its paragraph, which may give the values.
_PARAMETERS = re.compile(r"""\s*\([?%:$@\w, ]*[?%:$@][\w, ]*\)["`]((?:[^\n]|\n(?![ \t]*\n))*)""")
_JOINED_PASSWORD = re.compile(r"""://[\w.-]{1,100}:["'] *[+.] *["']([^"'\n]{1,200})["'] *[+.] *["']@""")
_SQL_VALUE = re.compile(r"'((?:''|[^'])*+)'[^,)]*|[^\s,()']+(?:\([^()]*\))?")
_LONGEST_PREFIX = 300
_CONFIGURATION = ("settings", "shell", "data")


@dataclass(frozen=True, slots=True)
class _Name:
    text: str
    start: int
    end: int
    secrecy: Secrecy
    prefix: str  # what stands before it on its line
    syntax: Syntax


def assigned_secrets(text: str, syntax: Syntax) -> Iterator[Range]:
    if syntax == "table":
        yield from _secret_columns(text)
    if "://" in text:
        yield from (found.span(1) for found in _JOINED_PASSWORD.finditer(text))
    if "INSERT" in text or "insert into" in text:
        yield from _inserted_secrets(text)
    yield from _Scanner(text, "prose" if syntax == "table" else syntax).secrets()


class _Scanner:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self._text, self._syntax = text, syntax

    def secrets(self) -> Iterator[Range]:
        for name in self._names():
            yield from self._literals(name)
            yield from self._unquoted(name)
            yield from self._paired(name)
        for found in forms.positional_passwords(self._text):
            value = self._text[slice(*found)]
            if not (is_placeholder(value) or is_sentence(value) or value.lower() in ("pass", "password")):
                yield found

    def _names(self) -> Iterator[_Name]:
        text, end = self._text, 0
        for part in _NAME_PART.finditer(text.lower()):
            at = part.start()
            if at < end:
                continue
            start = at - forms.length(_NAME_START, text[max(at - 80, 0) : at][::-1])
            end = at + forms.length(_NAME_END, text, at)
            # A name may follow an escaped line break, or the dashes of a flag.
            if text[start - 1 : start + 1] in ("\\n", "\\t"):
                start += 1
            name = text[start:end].lstrip("-.")
            start = end - len(name)
            if self._syntax == "code" and "." in name and text[start - 1 : start] not in "\"'":
                name = self._member(name, start)
                end = start + len(name)
            secrecy = secrecy_of(name)
            if name.lower() == "key" and re.search(r"(?i)jwt\W+\Z", text[max(start - 40, 0) : start]):
                secrecy = Secrecy.CERTAIN
            if self._syntax == "translation":
                secrecy = min(secrecy, Secrecy.LIKELY)
            if secrecy and not (len(name) > 20 and looks_random(name)):
                earliest = max(start - _LONGEST_PREFIX, 0)
                prefix = text[earliest:start].rpartition("\n")[2]
                yield _Name(name, start, end, secrecy, prefix, self._syntax_at(start, prefix))

    def _member(self, name: str, start: int) -> str:
        """In `password.equals("x")` the name is the receiver, and in `token.split(".")` there is none."""
        receiver, _, method = name.rpartition(".")
        is_call = self._text.startswith("(", start + len(name))
        return receiver if is_call and not _NAME_PART.search(method.lower()) else name

    def _syntax_at(self, position: int, prefix: str) -> Syntax:
        """Comments and strings are prose in any file, and a code block in prose has its own syntax."""
        if self._syntax == "prose":
            starts, syntaxes = self._fences
            return syntaxes[bisect(starts, position)]
        if self._syntax == "code" and bisect(self._triple_quotes, position) % 2:
            return "prose"
        return "prose" if forms.COMMENT.search(prefix) and self._syntax != "translation" else self._syntax

    @cached_property
    def _fences(self) -> tuple[list[int], list[Syntax]]:
        fences = list(_FENCE.finditer(self._text))
        syntaxes: list[Syntax] = ["prose", *(syntax_of_fence(fence[1].lower()) for fence in fences)]
        return [fence.start() for fence in fences], syntaxes

    @cached_property
    def _triple_quotes(self) -> list[int]:
        return [found.start() for found in re.finditer('"""', self._text)]

    def _literals(self, name: _Name) -> Iterator[Range]:
        for literals, cap in forms.literals_after(self._text, name.start, name.end, name.prefix):
            values = [self._text[start:end] for start, end in literals]
            if _is_secret("".join(values), name, min(name.secrecy, cap) if cap < Secrecy.CERTAIN else None):
                yield from literals

    def _unquoted(self, name: _Name) -> Iterator[Range]:
        text = self._text
        if fallback := forms.variable_fallback(text, name.end, name.prefix):
            if _is_secret(text[slice(*fallback)], name):
                yield fallback
            return
        sign = forms.SIGN.match(text, name.end)
        if not sign or (sign["verb"] == "|" and "| " not in name.prefix[-3:]):
            return
        starts_line = bool(forms.LINE_START.fullmatch(name.prefix))
        if starts_line and sign["mark"] and name.syntax in ("settings", "prose", "data"):
            yield from self._nested(name, sign.end())
        if forms.LITERAL.match(text, sign.end()):
            return
        if starts_line and self._takes_line(name, sign):
            value = forms.rest_of_line(text, sign.end(), name.prefix, name.syntax)
            if _is_secret(text[slice(*value)], name):
                yield from (value, *forms.continuation_lines(text, value[1]))
                if sign["mark"] == ":":  # YAML lets a value go on in lines that are indented further.
                    lines = indented_lines(text, value[1], len(name.prefix) + 1)
                    yield from takewhile(lambda line: ": " not in text[slice(*line)], lines)
            return
        value = forms.word_at(text, sign.end(), name.prefix)
        if self._is_secret_word(name, sign, value, starts_line):
            yield value

    def _takes_line(self, name: _Name, sign: re.Match[str]) -> bool:
        """Whether this is an entry of a configuration file, as against a command or a sentence in one."""
        if name.syntax == "shell":
            return sign["mark"] != ":" and bool(
                sign["mark"] or re.match(r"\s*(ENV|setx?|setenv) ", name.prefix)
            )
        if name.syntax != "settings" or sign["verb"] or name.prefix.endswith("--"):
            return False
        # Without a sign, as in `requirepass x`, only a single word is taken for a value.
        return bool(sign["mark"] or forms.LAST_WORD.match(self._text, sign.end()))

    def _is_secret_word(self, name: _Name, sign: re.Match[str], found: Range, starts_line: bool) -> bool:
        """Whether a word without quotes is a secret, where it might as well be a variable or prose."""
        value = self._text[slice(*found)]
        is_literal = name.syntax in ("settings", "shell") and bool(re.fullmatch(r"[\w-]+", value))
        if not value or is_placeholder(value) or (is_expression(value) and not is_literal):
            return False
        if name.syntax == "settings" and sign["mark"] and re.search(r"\{(?:.*, )?[ \"']*\Z", name.prefix):
            return _is_secret(value, name)
        is_tight = sign[0] == "="
        if name.syntax in ("code", "data", "translation") and not forms.is_in_string(name.prefix + sign[0]):
            is_env_line = is_tight and not name.prefix and name.text.isupper()
            is_number = name.syntax == "data" and value.isdigit() and bool(sign["mark"])
            if is_env_line or is_number:
                return _is_secret(value, name) and (is_number or looks_like_credential(value))
            return bool(sign["mark"]) and name.secrecy > Secrecy.POSSIBLE and _is_long_and_random(value)
        is_flag = name.prefix.endswith("-") and not sign["verb"]
        ends_line = bool(forms.LINE_END.match(self._text, found[1]))
        is_entry = starts_line and ends_line and sign["mark"] == ":"
        in_command = name.syntax in _CONFIGURATION or not is_words(value) or ends_line
        if is_tight or (is_flag and in_command and not value.startswith("-") and not value.isupper()):
            return _is_secret(value, name)
        if is_entry and (is_password(name.text) or len(words_of(name.text)) > 1):
            return _is_secret(value, name)
        if sign["mark"] or sign["verb"]:
            return _is_secret(value, name, min(name.secrecy, Secrecy.LIKELY))
        return name.secrecy > Secrecy.POSSIBLE and name.text.lower() != "pass" and _is_plain_credential(value)

    def _nested(self, name: _Name, position: int) -> Iterator[Range]:
        """What YAML indents under the name: a block of text, a list, or a mapping with a value or default."""
        text = self._text
        opening = forms.BLOCK_OPENING.match(text, position)
        if not opening:
            return
        lines = list(indented_lines(text, position, len(name.prefix.rstrip("\"'"))))
        if opening["style"]:
            if _is_secret("".join(text[start:end] for start, end in lines), name):
                yield from lines
            return
        for start, end in lines:
            entry = forms.NESTED_ENTRY.match(text, start, end)
            if not entry:
                continue
            key, value = (entry["key"] or "").lower(), entry["value"]
            holds_values = name.syntax == "settings" and (not key or name.text.lower().endswith("passwords"))
            if key in ("value", "default") or holds_values:
                is_secret = _is_secret(value, name)
            else:
                is_secret = not key.endswith(("name", "id", "user", "key", "file")) and looks_random(value)
            if is_secret and not is_placeholder(value):
                yield entry.span("value")

    def _paired(self, name: _Name) -> Iterator[Range]:
        for start, end in forms.paired_values(self._text, name.start, name.end, name.prefix, name.syntax):
            value = self._text[start:end]
            is_quoted = self._text[start - 1] in "\"'>"
            if (is_quoted or name.syntax != "code") and _is_secret(value, name):
                yield start, end


def _is_secret(value: str, name: _Name, secrecy: Secrecy | None = None) -> bool:
    """`secrecy` stands in for the name's own where the form leaves doubt that the value belongs to it."""
    if is_placeholder(value):
        return False
    in_configuration = name.syntax in _CONFIGURATION
    if secrecy is None:
        secrecy = name.secrecy
        if in_configuration and words_of(name.text)[-1] in ("token", "salt") and secrecy == Secrecy.LIKELY:
            secrecy = Secrecy.CERTAIN
        elif in_configuration and secrecy == Secrecy.LIKELY and re.fullmatch(r"[^\W\d_]{8,}", value):
            return True
    if name.syntax == "translation" and ("?" in value or not re.search(r"\d", value)):
        return False
    if secrecy == Secrecy.POSSIBLE:
        return _is_long_and_random(re.sub(r"^(Bearer|Basic|[Tt]oken) ", "", value))
    if secrecy == Secrecy.LIKELY:
        is_name = re.search(r"[_.]", value) and is_expression(value)
        return looks_like_credential(value) and not is_name
    if value.isdigit():
        return is_password(name.text) or len(value) >= 8
    if in_configuration:
        return not (is_sentence(value) and set(words_of(value)) & set(words_of(name.text)))
    return not (is_sentence(value) or _repeats_name(value, name.text))


def _repeats_name(value: str, name: str) -> bool:
    """Whether the value names a field, header or variable, as in `API_KEY = "X-Api-Key"`."""
    if not re.fullmatch(r"[A-Za-z_.:-]+", value) or not secrecy_of(value):
        return False
    return value.isupper() or "." in value or set(words_of(value)) <= {"x", *words_of(name)}


def _is_long_and_random(value: str) -> bool:
    return len(value) >= 16 and bool(re.fullmatch(r"[\w+/=:.~-]+", value)) and looks_random(value)


def _is_plain_credential(value: str) -> bool:
    """For a word that merely follows the name, as in "log in with password Summer2023"."""
    return (
        len(value) >= 8
        and bool(re.fullmatch(r"(?=.*\d)[A-Za-z][\w!@#$%&*+-]+", value))
        and looks_like_credential(value)
    )


def _inserted_secrets(text: str) -> Iterator[Range]:
    for statement in _INSERT.finditer(text):
        columns = [secrecy_of(name.strip(' \n\t"`')) for name in statement[1].split(",")]
        # A statement inside a program has no semicolon, and would run on through the text that follows.
        parameters = _PARAMETERS.match(text, *statement.span(2))
        values = _SQL_VALUE.finditer(text, *(parameters.span(1) if parameters else statement.span(2)))
        for secrecy, value in zip(cycle(columns), values):
            if secrecy == Secrecy.CERTAIN and value[1] and not is_placeholder(value[1]):
                yield value.span(1)


def _secret_columns(text: str) -> Iterator[Range]:
    header, *rows = text.split("\n")
    delimiter = max(",;\t", key=header.count)

    def cells(line: str) -> list[str]:
        return next(csv.reader([line[: csv.field_size_limit()].replace("\r", " ")], delimiter=delimiter), [])

    columns = [index for index, title in enumerate(cells(header)) if secrecy_of(title) == Secrecy.CERTAIN]
    position = len(header) + 1
    for row in rows if columns else ():
        at = 0
        for index, cell in enumerate(cells(row)):
            written = cell.replace('"', '""') if cell not in row else cell
            at = max(row.find(written, at), at)
            if index in columns and not is_placeholder(cell):
                yield position + at, position + at + len(written)
            at += len(written)
        position += len(row) + 1
