"""Which documents are ADRs, as against the indexes, templates, guides and fixtures that live among them."""

import posixpath
import re
from collections.abc import Collection, Mapping

from wikigen.model.evidence import Part
from wikigen.model.files import SourceFile
from wikigen.text.dates import date_in

_HOME = re.compile(
    r"(?:^|/)[._]?(?:[\w-]+[-_])?(?:m?adrs?|decisions|decision[-_ ]?(?:records?|logs?)|rfcs?|决策(?:记录)?)/",
    re.IGNORECASE,
)
_NEIGHBOURHOOD = re.compile(r"(?:^|/)(?:architecture|designs?|proposals|[a-z]eps)/", re.IGNORECASE)
_NAMED = re.compile(r"(?<![a-z])(?:adr|rfc)[-_ ]?(?:[a-z]+-)?(?:\d|x+\b)", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:[A-Za-z]+[-_ ]?){0,3}?(\d{1,5})(?![\d.]\d)(?:[-_. ]|$)")
_FRONT_PAGES = ("readme", "index", "_index")
_NOT_A_RECORD = re.compile(
    r"(?:summary|toc|contents|overview|about|log|glossary|contributing|process|changelog|agents|claude"
    r"|0+-(?:index|readme))$"
    r"|(?:.*[-_])?(?:guide(?:lines?)?|how-?to)(?:[-_].*)?$"
)
_TEMPLATE_NAME = re.compile(r"(?<![a-z])(?:templates?|skeleton|boilerplate|plantilla|vorlage)(?![a-z])|模板")
_FILLER = re.compile(r"[\W\d_]+|(?<![a-z])(?:m?adr|rfc|architecture|decisions?|records?|x+|n+)(?![a-z])")
_TEMPLATE_TITLE = re.compile(
    r"\W*(?:\{.*\}|<.*>|\[.*\]|(?:number\W+)?(?:short )?title(?: of .*| goes here| here)?"
    r"|(?:adr |rfc )?template)\W*$",
    re.IGNORECASE,
)


def declared_folders(files: Mapping[str, SourceFile]) -> tuple[str, ...]:
    """Those that an `.adr-dir` names, each with a final slash."""
    return tuple(
        posixpath.normpath(posixpath.join(posixpath.dirname(path), file.text.strip())) + "/"
        for path, file in files.items()
        if posixpath.basename(path) == ".adr-dir" and file.text.strip()
    )


def record_name(path: str) -> str:
    """The file's name without its ending; of `0007-queue/README.md`, the folder's."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name.lower() in _FRONT_PAGES else name


def number_in(name: str) -> int | None:
    found = None if date_in(name) else _NUMBERED.match(name)
    return int(found[1]) if found else None


def is_template(path: str, title: str) -> bool:
    """ "0014-project-templates" is a decision about templates."""
    name = record_name(path).lower()
    if _TEMPLATE_NAME.search(name) and not date_in(name):
        return not number_in(name) or not _FILLER.sub("", _TEMPLATE_NAME.sub("", name))
    return bool(_TEMPLATE_TITLE.match(title) or re.search(r"(?:^|/)[._]?templates?/", path))


def is_among_records(path: str, is_declared: bool) -> bool:
    return is_declared or bool(_HOME.search(path) or _NAMED.match(record_name(path)))


def is_record(
    file: SourceFile, is_declared: bool, title: str, parts: Collection[Part], has_status: bool
) -> bool:
    """Whether the document is an ADR. The less its path suggests so, the more ADR structure it needs."""
    name = record_name(file.path)
    is_numbered = number_in(name) is not None
    is_front_page = name != posixpath.splitext(posixpath.basename(file.path))[0]
    argues = "choice" in parts and len(parts) > 1
    if (file.role in ("test", "example") and not is_declared) or (
        is_front_page and not (parts or has_status)
    ):
        return False
    if is_front_page and not (is_numbered or date_in(name)):
        return has_status and argues and file.path.count("/") > 1  # a folder for each record
    if parts and re.match(r"\W?ADR[ -]?\d", title):
        return True
    if is_among_records(file.path, is_declared):
        if is_numbered or date_in(name) or _NAMED.search(name):
            return not re.fullmatch(r"0+-(?:index|readme)", name.lower())
        if _NOT_A_RECORD.match(name.lower()):
            return has_status and argues
        return has_status or argues or bool(re.match(r"(?:\w+ )?(?:decisions?|adr|rfc)\b.*:", title, re.I))
    if _NEIGHBOURHOOD.search(file.path):
        return has_status and (is_numbered or argues)
    is_instruction = "/." in f"/{file.path}"  # for a tool, on how to write one
    return has_status and not is_instruction and bool(parts if is_numbered else argues and len(parts) >= 3)
