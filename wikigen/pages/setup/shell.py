"""What a line of shell is for, and whether the project has the script or target that it names."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wikigen.git.project_name import package_names
from wikigen.model.files import Snapshot, SourceFile
from wikigen.text.recipes import Recipe, is_recipe_file, lists_all_recipes, read_recipes

# "use" gets the published package, "prepare" is a lesser step of a set-up, and "aside" is a chore.
Purpose = Literal["use", "clone", "git", "aside", "test", "run", "install", "prepare", "unknown"]

_NODE = r"(?:npm|pnpm|yarn|bun|deno)"
_RUNNER = r"(?:make|just|task|rake|gulp|mise run|\./gradlew|gradle|\./mvnw|mvn|dotnet|mix|cargo xtask)"
_SCRIPTED = rf"(?:(?:{_NODE}|composer)(?: run| task)? |{_RUNNER} (?:clean )?|(?:\./)?(?:scripts?|bin)/)"
_DJANGO = r"(?:python3? )?(?:\./)?manage(?:\.py)?"
_REST = r"(?:[-_:.][\w:.-]+)?"
_FLAGS = r"(?: -\S+)*"
_WRAPPERS = re.compile(
    r"(?:\w+=\S* +){0,8}(?:(?:sudo |(?:uv|poetry|pipenv|pdm|hatch) run (?:--\S+ )*|py(?:thon3?)? -m "
    r"|npx |uvx |bundle exec |(?:\./)?(?:vendor|\.?venv)/bin/)){0,2}"
)
_FORMS: dict[Purpose, str] = {
    "use": rf"(?:go install|go get){_FLAGS} (?!\.)\S+|{_NODE} (?:create|init)"
    "|docker pull|helm|uv add|cargo add",
    "clone": "git clone|gh repo (?:clone|fork)|cd",
    "git": "git(?! submodule| lfs)",
    "aside": rf"(?:{_SCRIPTED}|(?:tox|nox) (?:run )?-[es] )(?:[\w-]*[-_:])?"
    rf"(?:docs?|lint|fmt|format|style|typing|mypy|release|publish|deploy|bench\w*|clean$){_REST}"
    r"|tox (?:r |run )?-e ?(?!py|test|unit|\d)\S+"
    "|mkdocs|sphinx-\\w+|ruff|mypy|black|cargo (?:fmt|clippy|bench|doc)|pre-commit run",
    "test": "py[.]?test|tox|nox|unittest|jest|vitest|mocha|rspec|phpunit|ctest|coverage run"
    "|(?:php )?artisan test|pest"
    rf"|(?:go|cargo|swift|bazel|rails) (?:test|nextest)|{_DJANGO} test"
    rf"|{_SCRIPTED}(?:(?:unit[-_]?)?tests?{_REST}|verify)|{_RUNNER} check",
    "run": rf"{_SCRIPTED}(?:start|dev|serve|server|watch|up)(?:[-_:](?:dev|server|local|all))?"
    rf"|{_RUNNER} run{_REST}|{_DJANGO} runserver|(?:go|cargo|flask) run|uvicorn|gunicorn"
    rf"|docker[- ]compose up{_FLAGS}$|(?:bin/)?rails s(?:erver)?"
    "|php artisan serve|foreman start",
    "install": rf"{_NODE} (?:install|ci|i){_FLAGS}$|yarn$|bundle$|(?:uv|pdm) sync|go mod download"
    r"|(?:pip3?|uv pip) install(?: \S+)*? (?:-[er]|--editable|--group|['\"]?\.)\S*"
    r"|(?:poetry|pipenv|pdm|bundle|composer) install|conda env create|mix deps\.get|dotnet restore"
    r"|cmake --build|make$|(?:cargo|go|dotnet|swift) build"
    rf"|{_SCRIPTED}(?:install|setup|bootstrap|deps|dev-?env|dev[-_]setup){_REST}",
    "prepare": rf"{_SCRIPTED}(?:build|migrate|db){_REST}|{_DJANGO} migrate|venv|virtualenv|uv venv|createdb"
    r"|(?:source|\.) \S*activate|cp \S*env\S*|git submodule|pre-commit install|cmake|\./configure",
}
_PURPOSES = {purpose: re.compile(rf"(?:{forms})(?![\w.=:-])") for purpose, forms in _FORMS.items()}
_GETS_PACKAGE = re.compile(
    rf"(?:pip3?|pipx|uv pip|uv tool|poetry|conda|gem|bundle|cargo|composer|brew|apt|apt-get|{_NODE}) "
    r"(?:install|add|i|require) (.*)"
)
_NAMES_RECIPE = re.compile(
    r"(?P<file>make|just) (?P<target>[A-Za-z][\w-]*)(?!\S)"
    # With Yarn, Bun and Deno, `run` also takes the program of a dependency, or a file.
    r"|p?npm run (?P<script>\w[\w:-]*)(?!\S)"
    r"|(?:npm(?= start| test)|pnpm|(?:yarn|bun) run|yarn) (?P<usual>start|test|dev|build)(?!\S)"
)
_LOOKS_ELSEWHERE = re.compile(
    r" (?:-[CfFrw]\b|-ws\b|--(?:prefix|filter|workspace|cwd|recursive|dir|(?:make|just)?file|if-present))"
)
PROMPT = re.compile(r"[ \t]*(?:\([\w.-]+\) ?)?(?:[\w@:~/.-]*\$(?: +|$)|[>%] +)")
_TOOL = re.compile(
    rf"(?:{_NODE}|{_RUNNER}|{_DJANGO}|go|cargo|pip3?|uv|poetry|pipenv|bundle|rails|composer|php|flask|docker"
    r"|cp|mkdir|export) \S"
)


class Command(NamedTuple):
    line: int  # within its block, from 0
    words: str  # without its prompt, its variables and whatever runs it in an environment
    purpose: Purpose

    @property
    def is_recognised(self) -> bool:
        """Whether it is surely a command, and not a name or a value that stands in backticks."""
        return self.purpose != "unknown" or bool(_TOOL.match(self.words))


class Shell:
    def __init__(self, snapshot: Snapshot, root: str) -> None:
        self.files, self._root = snapshot.files, root
        self.paths = {*snapshot.files, *snapshot.lock_files}
        self.recipes: dict[str, list[Recipe]] = {
            path: read_recipes(file, self.paths)
            for path, file in snapshot.files.items()
            if posixpath.dirname(path) == root and is_recipe_file(path)
        }
        self.names = {name.lower() for name in (snapshot.name, *package_names(snapshot.files, root))}
        self._folders = {path.removeprefix(root).lstrip("/").partition("/")[0] for path in self.files}

    def file(self, name: str) -> SourceFile | None:
        return self.files.get(posixpath.join(self._root, name))

    def has(self, name: str) -> bool:
        return posixpath.join(self._root, name) in self.paths

    def commands(self, block: str) -> Iterator[Command]:
        """Where some lines have a prompt, the others are output."""
        lines = block.split("\n")
        has_prompts = any(map(PROMPT.match, lines))
        for number, line in enumerate(lines):
            prompt = PROMPT.match(line)
            if (has_prompts and not prompt) or (number and lines[number - 1].endswith("\\")):
                continue
            typed = re.split(r"(?:^|\s)#", line[prompt.end() if prompt else 0 :][:400])[0]
            for piece in filter(None, map(str.strip, typed.split("&&"))):
                words = piece[found.end() :] if (found := _WRAPPERS.match(piece)) else piece
                yield Command(number, words, self._purpose(words))

    def enters_folder(self, command: Command) -> bool:
        """After such a command, recipes are those of another file."""
        folder = command.words.removeprefix("cd ").removeprefix("./")
        is_clone = folder.strip("/").lower() in self.names
        return command.words.startswith("cd ") and not is_clone and folder.partition("/")[0] in self._folders

    def lacks(self, command: Command) -> bool:
        """Whether the command is sure to fail, for naming a script or target that is not defined."""
        found = _NAMES_RECIPE.match(command.words)
        if not found or _LOOKS_ELSEWHERE.search(command.words):
            return False
        name = found["target"] or found["script"] or found["usual"]
        ending = f"{found['file']}file" if found["file"] else "package.json"
        paths = [path for path in self.recipes if path.lower().endswith(ending)]
        if not paths:
            # A Makefile may be generated, and a guide may speak of one in another folder.
            generators = ("cmakelists.txt", "configure", "configure.ac") if ending == "makefile" else ()
            return not any(path.lower().endswith((ending, *generators)) for path in self.files)
        is_implied = name == "start" and ending == "package.json" and self.has("server.js")
        return not is_implied and all(
            lists_all_recipes(self.files[path]) and all(one.name != name for one in self.recipes[path])
            for path in paths
        )

    def _purpose(self, words: str) -> Purpose:
        if found := _GETS_PACKAGE.match(words):
            asked = (re.split(r"(?<=.)[@\[=<>~]", word.strip("'\""))[0] for word in found[1].lower().split())
            if any(name.rpartition(":")[2] in self.names for name in asked):
                return "use"
        matching = (purpose for purpose, form in _PURPOSES.items() if form.match(words))
        purpose: Purpose = next(matching, "unknown")
        # `go install` and its like also fetch the tools that a contributor needs.
        is_other = purpose == "use" and not any(name in words.lower() for name in self.names)
        return "unknown" if is_other else purpose
