"""The packages that a manifest asks for by name. What those need in their turn is left out."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from wikigen.model.files import SourceFile
from wikigen.text.manifests import parse_manifest, value_at

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@#\\])")
_SETUP_LIST = re.compile(r"""\b\w*(?:requires?|requirements)\s*=\s*\[((?:[^\]"']|"[^"\n]*"|'[^'\n]*')*+)\]""")
_SETUP_BLOCK = re.compile(r"^install_requires\s*=(.*(?:\n[ \t].*)*)", re.MULTILINE)
_PUB_BLOCK = re.compile(r"^(?:dev_)?dependencies:.*((?:\n(?:[ \t#].*)?)*)", re.MULTILINE)
_CARGO_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")

Reader = Callable[[SourceFile], Iterable[str]]


@lru_cache(1 << 15)
def is_manifest(path: str) -> bool:
    return any(pattern.search(path) for pattern, _, _ in _FORMATS)


def dependencies_in(path: str, text: str) -> frozenset[str] | None:
    """Each as `ecosystem:name`. None if the file is no manifest or does not parse."""
    for pattern, ecosystem, read in _FORMATS:
        if pattern.search(path):
            try:
                names = list(read(SourceFile(path, "", text, "support")))
            except ValueError:
                return None
            return frozenset(f"{ecosystem}:{_plain(name) if ecosystem == 'pypi' else name}" for name in names)
    return None


def line_naming(dependency: str, text: str) -> int:
    """The first line of a manifest that has the dependency's name."""
    name = re.escape(_plain(dependency.rpartition(":")[2]))
    lines = enumerate(map(_plain, text.split("\n")), 1)
    return next((number for number, line in lines if re.search(rf"(?<![\w/-]){name}(?![\w-])", line)), 1)


def _plain(name: str) -> str:
    return re.sub(r"[._]", "-", name.lower())


def _members(value: Any) -> list[Any]:
    """The keys of a table, or the items of a list."""
    return list(value) if isinstance(value, dict | list) else []


def _values(table: Any) -> list[Any]:
    return list(table.values()) if isinstance(table, dict) else []


def _required(lines: Iterable[Any]) -> Iterator[str]:
    return (found[1] for line in lines if isinstance(line, str) and (found := _REQUIREMENT.match(line)))


def _tables(*names: str) -> Reader:
    def read(file: SourceFile) -> Iterator[str]:
        manifest = parse_manifest(file)
        return (str(name) for table in names for name in _members(manifest.get(table)))

    return read


def _matches(pattern: str) -> Reader:
    return lambda file: (":".join(found.groups()) for found in re.finditer(pattern, file.text, re.MULTILINE))


def _requirements(file: SourceFile) -> Iterable[str]:
    """One that pip-compile wrote is a lock file."""
    return () if re.search(r"#\s+via\b", file.text) else _required(file.text.split("\n"))


def _pyproject(file: SourceFile) -> Iterator[str]:
    manifest = parse_manifest(file)
    poetry = value_at(manifest, "tool", "poetry")
    lists = [
        value_at(manifest, "project", "dependencies"),
        *_values(value_at(manifest, "project", "optional-dependencies")),
        *_values(manifest.get("dependency-groups")),
        value_at(poetry, "dev-dependencies"),
        *(value_at(group, "dependencies") for group in [poetry, *_values(value_at(poetry, "group"))]),
    ]
    return (name for each in lists for name in _required(_members(each)) if name != "python")


def _setup(file: SourceFile) -> Iterator[str]:
    quoted = re.findall(r"""["']([^"'\n]+)["']""", "\n".join(_SETUP_LIST.findall(file.text)))
    return _required([*quoted, *"\n".join(_SETUP_BLOCK.findall(file.text)).split("\n")])


def _pipfile(file: SourceFile) -> Iterable[str]:
    return _tables("packages", "dev-packages")(SourceFile("Pipfile.toml", "", file.text, file.role))


def _cargo(file: SourceFile) -> Iterator[str]:
    manifest = parse_manifest(file)
    for part in [manifest, manifest.get("workspace"), *_values(manifest.get("target"))]:
        yield from (str(name) for table in _CARGO_TABLES for name in _members(value_at(part, table)))


def _pubspec(file: SourceFile) -> Iterable[str]:
    return re.findall(r"^  (\w+):", "".join(_PUB_BLOCK.findall(file.text)), re.MULTILINE)


_FORMATS: list[tuple[re.Pattern[str], str, Reader]] = [
    (re.compile(f"(?:^|/)(?:{name})$"), ecosystem, read)
    for name, ecosystem, read in (
        (r"package\.json", "npm", _tables("dependencies", "devDependencies", "optionalDependencies")),
        (r"composer\.json", "composer", _tables("require", "require-dev")),
        (r"[\w.-]*requirements(?:/?[\w.-]+)?\.(?:txt|in)", "pypi", _requirements),
        (r"pyproject\.toml", "pypi", _pyproject),
        (r"setup\.(?:py|cfg)", "pypi", _setup),
        (r"Pipfile", "pypi", _pipfile),
        (r"Cargo\.toml", "cargo", _cargo),
        (r"pubspec\.yaml", "pub", _pubspec),
        (r"go\.mod", "go", _matches(r"^(?:require)?[ \t]+(\S+\.\S+) v\d(?!.*(?:// indirect|=>))")),
        (
            r"Gemfile|[\w.-]+\.gemspec",
            "gem",
            _matches(r"""^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)"""),
        ),
        (r"pom\.xml", "maven", _matches(r"<dependency>\s*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<")),
        (r"build\.gradle(?:\.kts)?", "maven", _matches(r"""^[ \t]*\w+[ (]+["']([\w.-]+):([\w.-]+)[:"']""")),
        (
            r"[\w.-]+\.(?:[cf]sproj|props)",
            "nuget",
            _matches(r'<Package(?:Reference|Version) +Include="([\w.-]+)"'),
        ),
    )
]
