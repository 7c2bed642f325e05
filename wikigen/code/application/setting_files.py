"""Settings that files other than code name: `.env.example`, and `${NAME}` in configuration."""

import re
from collections.abc import Iterator

from wikigen.code.application.findings import Findings, FoundSetting
from wikigen.model.application import Location
from wikigen.model.files import Snapshot, SourceFile
from wikigen.text.secrets.files import is_env_file

_ASSIGNMENT = re.compile(r"(#+ ?)?(?:export )?([A-Z][A-Z0-9_]+) ?= ?(.*)")
_CONFIGURATION = re.compile(r"\.(ya?ml|properties|toml|ini|conf|cfg|prisma)(\.(erb|example|sample|dist))?$")
# Pipelines and tools have variables of their own, which the application never sees.
_OF_TOOLS = re.compile(
    r"(^|/)(\.(?!/)|azure-pipelines|cloudbuild|bitbucket-pipelines|buildspec|Taskfile|tox\.ini|pyproject|mkdocs"
    r"|pnpm-|locales?/|i18n/|charts?/|helm/)"
)
_REFERENCE = re.compile(
    r"(?<!\$)\$\{(?P<name>[A-Z][A-Z0-9_]+)(?::?-(?P<default>[^{}]*)|:?\?[^{}]*|:(?P<spring>[^{}]*))?\}"
    r"""|(?:\bENV(?:\[|\.fetch\(? ?)|\benv\()["']?(?P<called>[A-Z][A-Z0-9_]+)"""
    r"""(?:["'](?:\) *\{|,|\] *\|\|) *(?P<ruby>\d+|"[^"#]*"|'[^']*'))?"""
)
_MAX_TITLE = 40
_RULER = re.compile(r"^[\s#=*-]*$")


def read_setting_files(snapshot: Snapshot, found: Findings) -> None:
    for path, file in snapshot.files.items():
        if file.role in ("test", "example", "doc"):
            continue
        if is_env_file(path):
            found.settings += _listed(file)
        elif _CONFIGURATION.search(path) and not _OF_TOOLS.search(path):
            found.settings += _referenced(file)


def _listed(file: SourceFile) -> Iterator[FoundSetting]:
    comment: list[str] = []
    for number, line in enumerate(map(str.strip, file.text.split("\n")), 1):
        if assigned := _ASSIGNMENT.fullmatch(line):
            after = assigned[3].partition(" # ")[2]
            location = Location(file.path, number, number)
            # The value there is an example, which need not be the default.
            yield FoundSetting(assigned[2], location, "", after or _prose(comment), is_listing=True)
            comment = []
        elif line == "#" or (line.startswith("#") and not _RULER.match(line)):
            comment.append(line.lstrip("# "))
        else:
            comment = []


def _prose(lines: list[str]) -> str:
    """A first line may be a title. One that ends in a colon introduces a group, and says nothing of one."""
    if lines[1:] and lines[0][-1:].isalnum() and lines[1][:1].isupper() and len(lines[0]) < _MAX_TITLE:
        lines = [lines[0] + ".", *lines[1:]]
    return "" if len(lines) == 1 and lines[0].endswith(":") else " ".join(lines)


def _referenced(file: SourceFile) -> Iterator[FoundSetting]:
    for number, line in enumerate(file.text.split("\n"), 1):
        for each in () if line.lstrip().startswith(("#", "//")) else _REFERENCE.finditer(line):
            is_compose = "compose" in file.path
            default = each["default"] or each["spring"] or (each["ruby"] or "").strip("\"'")
            location = Location(file.path, number, number)
            yield FoundSetting(each["name"] or each["called"], location, default, is_listing=is_compose)
