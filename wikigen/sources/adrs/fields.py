"""An ADR's fields, wherever its style puts them: front matter, bullets, tables, headers or sections."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wikigen.model.files import SourceFile
from wikigen.sources.adrs.vocabulary import FIELDS, PARTS, STATUSES, Field
from wikigen.sources.markup import plain
from wikigen.sources.sections import Section, front_matter, syntax_of, unfenced

_MAX_LINE = 600
_MAX_VALUE = 3000
_MAX_HEADER = 80  # lines
_MAX_FRONT_MATTER = 20_000
_LABELLED = re.compile(
    r"[\s>]*(?:[-*+] +)?[^\w\s|]{0,3} ?[*_`:]{0,3}(?P<label>[^\W\d_][\w -]{0,30}?)"
    r"[*_`]{0,2} ?[:：]{1,2}[*_`]{0,2}(?P<value>.*)"
    r"|[\s>]*(?:[-*+] +)?\*\*(?P<bold>[^*]{2,30})\*\*[ –—-]*(?P<rest>.*)"
)
# "**Status:** Accepted · **Date:** 2024-05-01"
_BETWEEN_FIELDS = re.compile(r"(?: [|·•—–] |<br ?/?>|[,;.]? (?=\*\*))(?= ?\**\w[\w ]{0,20}\**[:：])")
_HTML_ROW = re.compile(r"<t[dh][^>]*>(.{1,60}?)</t[dh]>\s*<td[^>]*>(.{0,300}?)</td>", re.IGNORECASE)
_LIST_TABLE_ROW = re.compile(r"^ *\* - (.{1,40})\n *- (.*)", re.MULTILINE)
_BARE_DATE = re.compile(r"^(?:[-*] )?(Date) +(\d.*)", re.MULTILINE)
_BADGE = re.compile(r"/badge/status-(\w+)-", re.IGNORECASE)
_REVISION = re.compile(r"v?\d[\w.]*, (.+)")
_ATTRIBUTE_USE = re.compile(r"\{[\w-]+\}")


@dataclass
class Fields:
    """Each field's values as they were written, the most authoritative first."""

    values: dict[Field, list[str]] = field(default_factory=dict)
    problem: str = ""  # what is wrong with the front matter

    def add(self, label: str, value: str) -> None:
        name, value = _field_named(label), value.strip()[:_MAX_VALUE]
        if name and value and not _ATTRIBUTE_USE.fullmatch(value):
            self.values.setdefault(name, []).append(value)

    def __getitem__(self, name: Field) -> list[str]:
        return self.values.get(name, [])


def prose_lines(path: str, text: str) -> list[str]:
    """With blank lines in place of fenced code and comments, where a status is only an example."""
    lines = re.sub(r"<!--.{0,400}?-->", "", text).split("\n")
    kept = set(unfenced(lines, syntax_of(path)))
    return [
        line[:_MAX_LINE].replace("\xa0", " ") if index in kept else "" for index, line in enumerate(lines)
    ]


def read_fields(file: SourceFile, sections: Sequence[Section]) -> Fields:
    fields = Fields()
    _read_front_matter(file.text, fields)
    lines = prose_lines(file.path, file.text)
    start = front_matter(file.text).count("\n")
    end = min(
        [section.start - 1 for section in sections[1:] if PARTS.of(section.title)] + [start + _MAX_HEADER]
    )
    for label, value in _pairs(lines[start:end]):
        fields.add(label, value)
    for section in sections:
        label, _, value = section.title.replace("：", ":").partition(":")
        if not any(PARTS.of(title) == "rejected" for title in section.trail[1:]):
            body = "\n".join(lines[section.start - 1 : section.end]) if section.body else ""
            if value or label.lower() not in ("data", "state") or len(body) < 40:
                fields.add(label, value or body)
            if _field_named(label) == "status" or label.lower() in ("metadata", "meta", "information"):
                for pair in _pairs(body.split("\n")):
                    fields.add(*pair)
    if not fields["status"]:
        fields.add("status", _status_far_down(lines, sections))
    if syntax_of(file.path) == "asciidoc":
        for found in filter(None, map(_REVISION.fullmatch, lines[:6])):
            fields.add("revdate", found[1])
    return fields


def _field_named(label: str) -> Field | None:
    words = re.sub(r"^[\W\d]+|\W+$", "", plain(label))
    return FIELDS.of(re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", words))


def _read_front_matter(text: str, fields: Fields) -> None:
    block = front_matter(text)[:_MAX_FRONT_MATTER].strip()
    if not block:
        if re.match(r"\s*---[ \t]*\n[\w-]+:", text):
            fields.problem = "its front matter is never closed"
        return
    inside = block.split("\n")[1:-1]
    loaded = _loaded("\n".join(inside), is_toml=block.startswith("+++"))
    if not isinstance(loaded, dict):
        fields.problem = "its front matter is broken"
        rows = (re.match(r"([\w-]+) *[:=](.*)", line) for line in inside)
        loaded = {row[1]: row[2].strip(" \"'[]") for row in rows if row}
    for key, value in loaded.items():
        items = value if isinstance(value, list) else [value]
        fields.add(str(key), ", ".join(str(item) for item in items if not isinstance(item, dict | list)))


def _loaded(text: str, is_toml: bool) -> object:
    import yaml

    try:
        # The base loader keeps every value as text, so an impossible date does not spoil the rest.
        return tomllib.loads(text) if is_toml else yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        return None


def _pairs(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    text = "\n".join(lines)
    yield from _HTML_ROW.findall(text)
    yield from _LIST_TABLE_ROW.findall(text)
    yield from _table_pairs(lines)
    yield from _BARE_DATE.findall(text)
    for index, line in enumerate(lines):
        for found in filter(None, map(_LABELLED.match, _BETWEEN_FIELDS.split(line))):
            value = (found["value"] or found["rest"] or "").strip()
            yield found["label"] or found["bold"], value or _value_below(lines[index + 1 : index + 12])
    yield from (("status", word) for word in _BADGE.findall(text))


def _value_below(lines: Sequence[str]) -> str:
    """What stands under a label that has its line to itself, unless that is the next label."""
    paragraph = "\n".join(lines).strip("\n").partition("\n\n")[0].split("\n")
    is_other = _LABELLED.match(paragraph[0]) or paragraph[0].startswith(("#", "="))
    return "" if is_other else "\n".join(line for line in paragraph if not _LABELLED.match(line))


def _table_pairs(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Names stand in the first column, or in the first row."""
    cut = (
        [cell.strip() for cell in line.strip().removeprefix("|").split("|")] for line in lines if "|" in line
    )
    rows = [row for row in cut if len(row) > 1 and not re.fullmatch(r"[-:=+ ]*", "".join(row))]
    for index, row in enumerate(rows):
        names = [_field_named(cell) for cell in row]
        if "status" in names[1:] or (
            names[0] == "status" and any(names[1:]) and not STATUSES.of(plain(row[1]))
        ):
            yield from zip(row, rows[index + 1] if index + 1 < len(rows) else (), strict=False)
        elif names[0] and not any(row[2:]):
            yield row[0], row[1]
        elif names[0] == "status" and index + 1 < len(rows):
            yield row[0], row[1] if STATUSES.of(plain(row[1])) else rows[index + 1][0]


def _status_far_down(lines: Sequence[str], sections: Sequence[Section]) -> str:
    """A "Status:" line below the header. It may belong to an option, so it counts only if there is one."""
    found = [
        value
        for section in sections
        if not any(PARTS.of(title) == "rejected" for title in (*section.trail[1:], section.title))
        for line in lines[section.start - 1 : section.end]
        if (row := _LABELLED.match(line)) and not line[0].isspace()
        if _field_named(row["label"] or row["bold"]) == "status"
        if STATUSES.of(plain(value := row["value"] or row["rest"] or ""))
    ]
    return found[0] if len(found) == 1 else ""
