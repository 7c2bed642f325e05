"""Release notes that are YAML files, one for each change: reno's and changie's."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from wikigen.model.evidence import Evidence, References
from wikigen.model.files import SourceFile
from wikigen.sources.changelogs import changelog_entry, is_minor_kind, tickets_in
from wikigen.text.redaction import REDACTED

if TYPE_CHECKING:
    from yaml import Node

_VERSION_FOLDER = re.compile(r"v?\d+\.\d+[\w.+-]*")
_TICKET_FIELD = re.compile(r"issues?|prs?|pull.?requests?|tickets?")
_TEMPLATE = re.compile(
    r"Replace this text with content|(?:List|Add) [\w ]+ here, or remove this\s+section", re.IGNORECASE
)
_BEFORE_TEXT = re.compile(r"(?:[&!]\S*\s+)*")  # an anchor or a tag


class InvalidYaml(ValueError):
    """Its message says where the fault is."""


def read_yaml_note(file: SourceFile) -> Iterator[Evidence]:
    folder = posixpath.basename(posixpath.dirname(file.path))
    version = folder if _VERSION_FOLDER.fullmatch(folder) else ""
    for fields in map(_fields, _documents(file.text)):
        if "body" in fields:
            yield from _changie(file, fields, version or "Unreleased")
        elif not re.search(r"(?:^|/)\.?changes/", file.path):
            # A reno note stays where it is after its release, so it may be of any version.
            yield from _reno(file, fields, version or "Release note")


def _reno(file: SourceFile, sections: dict[str, "Node"], version: str) -> Iterator[Evidence]:
    for name, section in sections.items():
        for node in _scalars(section):
            if not _TEMPLATE.match(node.value) and (entry := _entry(file, node, version)):
                yield replace(entry, is_minor=name == "issues" or is_minor_kind(name))


def _changie(file: SourceFile, fields: dict[str, "Node"], version: str) -> Iterator[Evidence]:
    custom = _fields(fields.get("custom"))
    named = (one for key in custom if _TICKET_FIELD.fullmatch(key) for one in _scalars(custom[key]))
    references = References(tickets=tickets_in(" ".join(one.value for one in named)))
    is_minor = any(is_minor_kind(kind.value) for kind in _scalars(fields.get("kind")))
    for node in _scalars(fields["body"]):
        if entry := _entry(file, node, version):
            yield replace(entry, references=references, is_minor=is_minor)


def _entry(file: SourceFile, node: "Node", version: str) -> Evidence | None:
    """Its text is cut from the file, not taken from the parser, so that a quotation is found there."""
    start, end, style = node.start_mark.index, node.end_mark.index, getattr(node, "style", None)
    if before := _BEFORE_TEXT.match(file.text, start, end):
        start = before.end()
    if style in ("|", ">"):
        start += len(file.text[start:end].partition("\n")[0])
    elif style:
        start, end = start + 1, end - 1
    written = file.text[start:end]
    if len(node.value.split()) < 2 and node.value.isascii():  # such as "null" or "true"
        return None
    first = file.text.count("\n", 0, end - len(written.lstrip())) + 1
    worded = node.value if style in ("'", '"') and REDACTED not in written else ""
    return changelog_entry(file.path, first, written.strip(), version, None, worded)


def _documents(text: str) -> list["Node"]:
    import yaml

    # The brackets of a redaction would open a list.
    text = text.replace(REDACTED, "x" * len(REDACTED))
    try:
        return list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InvalidYaml(f"line {mark.line + 1}" if mark else "one of its characters") from error


def _fields(node: "Node | None") -> dict[str, "Node"]:
    pairs = node.value if node and node.tag.endswith(":map") else ()
    return {key.value.lower(): value for key, value in pairs if isinstance(key.value, str)}


def _scalars(node: "Node | None") -> list["Node"]:
    """The node, or the items of a list. An alias repeats a node, which counts once."""
    nodes = node.value if node and node.tag.endswith(":seq") else [node] if node else []
    return [one for one in dict.fromkeys(nodes) if isinstance(one.value, str)]
