"""The commands that a project defines in its build files, and those that its CI runs."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from wikigen.model.files import SourceFile
from wikigen.text.manifests import read_manifest, value_at, yaml_values

_LONGEST_READ = 200_000  # characters
_MAKE = re.compile(r"^(?P<names>[A-Za-z][\w./-]*(?: +[A-Za-z][\w./-]*)*) *::?(?![:=])", re.MULTILINE)
_JUST = re.compile(
    r"^(?:alias (?=\S+ *:=)|(?![^\n]*:=)@?)(?P<names>[A-Za-z_][\w-]*)(?: [^\n]*?)?:", re.MULTILINE
)
_TOX_INI = re.compile(r"^\[testenv:(?P<names>[\w.-]+)\]", re.MULTILINE)
_TOX_TOML = re.compile(r"^\[(?:tool\.tox\.)?env\.(?P<names>[\w-]+)\]", re.MULTILINE)
_TASKFILE = re.compile(r"^  (?P<names>[A-Za-z][\w:-]*):[ \t]*$", re.MULTILINE)
# By the file's name in lower case: what runs its recipes, and how each begins.
_TEXT_FILES = {
    "makefile": ("make", _MAKE), "gnumakefile": ("make", _MAKE),
    "justfile": ("just", _JUST), ".justfile": ("just", _JUST),
    "tox.ini": ("tox -e", _TOX_INI), "tox.toml": ("tox -e", _TOX_TOML),
    "pyproject.toml": ("tox -e", _TOX_TOML),
    "taskfile.yml": ("task", _TASKFILE), "taskfile.yaml": ("task", _TASKFILE),
}  # fmt: skip
# What runs the recipes, and the key that holds them.
_JSON_FILES = {
    "package.json": ("{} run", "scripts"),
    "composer.json": ("composer run", "scripts"),
    "deno.json": ("deno task", "tasks"),
    "deno.jsonc": ("deno task", "tasks"),
}
_NODE_SIGNS = {
    "bun.lock": "bun", "bun.lockb": "bun", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn",
    "package-lock.json": "npm", "pnpm-workspace.yaml": "pnpm", ".yarnrc.yml": "yarn", "bunfig.toml": "bun",
}  # fmt: skip
CI_FILE = re.compile(
    r"\.github/workflows/[^/]*\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|\.travis\.yml|\.ci/run"
)
_CI_KEYS = ("run", "command", "script", "before_script", "install")
_CI_LINE = re.compile(r"#[^\n]*|\S(?:[^\n]*\\\n)*[^\n]*")
_OPEN_ENDED = re.compile(r"^(?:-?s?include|import\??|mod\??) |^[^\s#:=]*[%$][^\n:=]*:(?!=)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Recipe:
    runner: str  # such as "make" or "pnpm run"
    name: str
    line: int
    text: str  # its definition, up to the first blank line
    comment: str = ""  # the line above it

    @property
    def command(self) -> str:
        return f"{self.runner} {self.name}"


@dataclass(frozen=True, slots=True)
class CiCommand:
    line: int
    text: str
    step: str  # the name of its step, if that has one


def is_recipe_file(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name in _TEXT_FILES or name in _JSON_FILES


def is_ci_file(path: str) -> bool:
    return bool(CI_FILE.fullmatch(path))


def node_tool(manifest: SourceFile, paths: Collection[str] = ()) -> str:
    """The package manager of a `package.json`. `paths` are the repository's, lock files included."""
    named = str(read_manifest(manifest).get("packageManager") or "").partition("@")[0]
    folder = posixpath.dirname(manifest.path)
    signs = (tool for name, tool in _NODE_SIGNS.items() if posixpath.join(folder, name) in paths)
    return named if named in _NODE_SIGNS.values() else next(signs, "npm")


def read_recipes(file: SourceFile, paths: Collection[str] = ()) -> list[Recipe]:
    """In the file's order. `paths` are as for `node_tool`."""
    name = posixpath.basename(file.path).lower()
    if name in _JSON_FILES:
        runner, key = _JSON_FILES[name]
        return list(_scripts(file, runner.format(node_tool(file, paths)), key))
    return list(_targets(file.text[:_LONGEST_READ], *_TEXT_FILES[name])) if name in _TEXT_FILES else []


def lists_all_recipes(file: SourceFile) -> bool:
    """Whether a name that `read_recipes` does not give is sure to be no recipe."""
    if posixpath.basename(file.path).lower() in _JSON_FILES:
        return bool(read_manifest(file))
    return len(file.text) <= _LONGEST_READ and not _OPEN_ENDED.search(file.text)


def read_ci_commands(file: SourceFile) -> Iterator[CiCommand]:
    text, step = file.text[:_LONGEST_READ], ""
    is_yaml = file.path.endswith(("yml", "yaml"))
    for key, start, end in yaml_values(text) if is_yaml else [("run", 0, len(text))]:
        if text[start : start + 1] in ("'", '"') and is_yaml:
            start, end = start + 1, end - 1
        elif text[start : start + 1] in ("|", ">") and is_yaml:
            start += len(text[start:end].partition("\n")[0])
        if key in _CI_KEYS:
            for found in _CI_LINE.finditer(text, start, end):
                if not found[0].startswith("#"):
                    yield CiCommand(text.count("\n", 0, found.start()) + 1, found[0].rstrip(), step)
        if key in ("name", "uses", *_CI_KEYS):
            step = text[start:end] if key == "name" else ""


def _targets(text: str, runner: str, opening: re.Pattern[str]) -> Iterator[Recipe]:
    lines = text.split("\n")
    starts = {text.count("\n", 0, found.start()): found["names"] for found in opening.finditer(text)}
    for first, names in starts.items():
        after = first + 1
        while after < len(lines) and lines[after].strip() and after not in starts:
            after += 1
        comment = lines[first - 1] if first and lines[first - 1].startswith("#") else ""
        for name in names.split():
            yield Recipe(runner, name, first + 1, "\n".join(lines[first:after]), comment)


def _scripts(file: SourceFile, runner: str, key: str) -> Iterator[Recipe]:
    scripts = value_at(read_manifest(file), key)
    start = max(file.text.find(f'"{key}"'), 0)
    for name in scripts if isinstance(scripts, dict) else ():
        written = re.compile(rf'"{re.escape(name)}"\s*:(?: *"(?:[^"\\\n]|\\.)*")?').search(file.text, start)
        if written:
            yield Recipe(runner, name, file.text.count("\n", 0, written.start()) + 1, written[0])
