"""What a project calls itself."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from wikigen.git.roles import is_readme
from wikigen.model.files import Snapshot, SourceFile
from wikigen.text.manifests import read_manifest, value_at

# Mirrors, CI and containers give a checkout such names.
_SAYS_NOTHING = re.compile(
    r"repo(sitory)?|src|source|code|app|main|master|trunk|git|work(space|dir|tree)?|project|checkout|clone"
    r"|build|root|monorepo|v?\d+|readme|introduction|overview|about",
    re.IGNORECASE,
)
_NAMED_IN = (
    ("pyproject.toml", "project"),
    ("pyproject.toml", "tool", "poetry"),
    ("Cargo.toml", "package"),
    ("composer.json",),
    ("package.json",),
    ("deno.json",),
)
_GO_MODULE = re.compile(r"^module +(\S+?)(?:/v\d+)?\s*$", re.MULTILINE)
_HEADING = re.compile(r"^# +(.+)|<h1\b[^>]*>(.+?)</h1>|^(\w.*)\n[=*#]{3,}$", re.MULTILINE)
# Manifests that are not parsed but searched: a file's name, and what stands before the project's name in it.
_SEARCHED = (
    (r"setup\.py", r"""(?m)(?:^\s*|setup\()name *= *["']"""),
    (r"setup\.cfg", r"(?m)^\[metadata\][^\[]*?^name *= *"),
    (r"[^/]+\.gemspec", r"""(?:\.name *=|Specification\.new\(?) *["']"""),
    (r"settings\.gradle(\.kts)?", r"""rootProject\.name *= *["']"""),
)
_WHOLE_VALUE = r"""(\w[\w.-]*)(?=["']|\r?$)"""
_ONLY_A_LOGO = re.compile(r"""^\s*<img\b[^>]*\balt=["']([^"']*?)(?: logo)?["'][^>]*>\s*$""")
_NO_TITLE = re.compile(r"(?i)logo|banner|icon|image|warning|note|deprecated|wip")
_NAME = re.compile(r"\w[\w.+-]*(?:(?<!\.) [\w.+-]+){0,2}")
_LONGEST_NAME = 40


def project_title(snapshot: Snapshot) -> str:
    """The name of the remote or folder; where that says nothing, a manifest's or the README's."""
    declared = (
        re.sub(r"\.(app|io|com|org|dev)$", "", name.rpartition("/")[2])
        for name in package_names(snapshot.files)
    )
    names = (snapshot.name, *declared, *_searched_names(snapshot.files), *_readme_titles(snapshot.files))
    return next((name for name in names if name and not _SAYS_NOTHING.fullmatch(name)), snapshot.name)


def is_name(title: str) -> bool:
    """Whether it is a few plain words, among which no sentence ends."""
    return len(title) <= _LONGEST_NAME and bool(_NAME.fullmatch(title))


def package_names(files: Mapping[str, SourceFile], folder: str = "") -> Iterator[str]:
    """The names under which a folder's manifests publish it."""
    module = files.get(posixpath.join(folder, "go.mod"))
    if module and (found := _GO_MODULE.search(module.text)):
        yield found[1]
    for name, *keys in _NAMED_IN:
        file = files.get(posixpath.join(folder, name))
        if file and isinstance(declared := value_at(read_manifest(file), *keys, "name"), str) and declared:
            yield declared[:100]


def _searched_names(files: Mapping[str, SourceFile]) -> Iterator[str]:
    for path, file in files.items():
        for name, before in _SEARCHED if "/" not in path else ():
            if re.fullmatch(name, path) and (found := re.search(before + _WHOLE_VALUE, file.text)):
                yield found[1]


def _readme_titles(files: Mapping[str, SourceFile]) -> Iterator[str]:
    for path, file in files.items():
        if "/" not in path and is_readme(path) and (found := _HEADING.search(file.text[:2000])):
            heading = _ONLY_A_LOGO.sub(r"\1", found[found.lastindex or 0])
            # Badges, emoji and a motto after a colon are no part of the name.
            words = re.sub(r"<[^>]*>|\[?!\[.*|[*`]|:\w+:|: .*", "", heading).strip()
            if is_name(words) and not _NO_TITLE.fullmatch(words):
                yield words
