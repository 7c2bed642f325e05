"""How to install, run and test the project, as its guides, manifests and CI say."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from wikigen.git.roles import is_readme
from wikigen.model.files import SourceFile
from wikigen.model.pages import Item, Text
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import joined, say
from wikigen.pages.quotes import FileExcerpt
from wikigen.sources.sections import Section, markdown_blocks, split_sections, syntax_of
from wikigen.text.manifests import read_manifest, value_at, yaml_strings

Task = Literal["install", "run", "test"]

_MOST_SHOWN = 2
_MOST_LINES = 8
_LONGEST_PLAIN_RUN = 6  # words
_GUIDE = re.compile(
    r"(contributing|develop(ers?|ment|ing)?|hacking|install(ation|ing)?|set-?up|building|testing|tests|quick-?start"
    r"|getting[-_]started)\.(md|rst|adoc|txt)|(contributing|dev|development)/(readme|index)\.\w+",
    re.IGNORECASE,
)
_NODE = r"(?:npm|pnpm|yarn|bun|deno)"
_RUNNER = r"(?:make|just|task|rake|mise run|\./gradlew|gradle|\./mvnw|mvn|dotnet|mix|cargo xtask)"
_SCRIPTED = rf"(?:{_NODE}(?: run| task)?|{_RUNNER})"
_DJANGO = r"(?:python3? )?(?:\./)?manage\.py"


def _command(*forms: str) -> re.Pattern[str]:
    """At the start of a line, or behind a prompt, variables and whatever runs it in an environment."""
    wrapper = r"sudo |(?:uv|poetry|pipenv|pdm|hatch) run (?:\S+ ){0,6}?|python3? -m |npx |bundle exec "
    before = rf"^[ \t]*(?:[$>%] +)?(?:\w+=\S* +){{0,4}}(?:{wrapper}){{0,2}}"
    return re.compile(rf"{before}(?:{'|'.join(forms)})(?![\w.=-])", re.MULTILINE)


_COMMANDS: dict[Task, re.Pattern[str]] = {
    "test": _command(
        "pytest|tox|nox|unittest|jest|vitest|rspec|ctest|coverage run",
        "(?:go|cargo|swift|bazel) (?:test|nextest)",
        f"{_SCRIPTED} (?:tests?|verify)|{_DJANGO} test",
    ),
    "install": _command(
        "(?:pip3?|pipx|uv pip|uv tool|poetry|conda|gem|bundle|cargo|go) (?:install|get|add)",
        f"{_NODE} (?:install|ci|i|add|create)|uv (?:sync|add)|cargo build",
        f"{_RUNNER} (?:install|setup|bootstrap|dev-?env|dev[-_]setup)",
    ),
    "run": _command(
        f"{_SCRIPTED} (?:start|dev|serve)|{_RUNNER} run|{_DJANGO} runserver",
        "(?:go|cargo|docker|flask) run|uvicorn|gunicorn|docker[- ]compose up|rails s(?:erver)?",
    ),
}
_HEADINGS: dict[Task, re.Pattern[str]] = {
    "test": re.compile(r"\btest(s|ing)?\b", re.IGNORECASE),
    "install": re.compile(r"install|set ?up|quick ?start|getting started|build", re.IGNORECASE),
    "run": re.compile(r"\brun(ning)?\b|usage|quick ?start|getting started|example", re.IGNORECASE),
}
_ASIDE = re.compile(r"\A.*\b(docs?|lint\w*|pre-commit|mypy|coverage=)|\A.{100}")
_TARGETS: dict[str, Task] = {
    "test": "test", "tests": "test", "install": "install", "setup": "install", "devenv": "install",
    "run": "run", "start": "run", "serve": "run", "dev": "run",
}  # fmt: skip
_ASCIIDOC_LISTING = re.compile(r"(?ms)^(?:-{4,}|```\w*)\n(.*?)\n(?:-{4,}|```)")
_INDENTED = re.compile(r"(?<=\n\n)(?:(?: {3,}|\t)\S[^\n]*(?:\n|\Z))+")
_INLINE = re.compile(r"`+([^`\n]{3,120})`")
_SHELLS = ("", "sh", "bash", "shell", "console", "zsh", "text", "txt")
_RECIPE = re.compile(rf"^@?({'|'.join(_TARGETS)})(?: [^\n]*?)?:(?!=)", re.MULTILINE)
_LINE = re.compile(r"[^\s\"'|>][^\n]*")
# What a manifest implies, where nothing says it: the file, the line that shows it, and the command.
_CUSTOMS = [
    ("pyproject.toml", r"^\[tool\.pytest.*", "pytest"),
    ("pytest.ini", r"^\[pytest\]", "pytest"),
    ("tox.ini", r"^\[tox\]", "tox"),
    ("go.mod", r"^module .*", "go test ./..."),
    ("Cargo.toml", r"^\[(?:workspace|package)\]", "cargo test"),
]
_LOCKS = {"bun.lock": "bun", "pnpm-workspace.yaml": "pnpm", ".yarnrc.yml": "yarn", "bunfig.toml": "bun"}


@dataclass(frozen=True, slots=True)
class SetupCommand:
    task: Task
    merit: float
    passage: FileExcerpt
    command: str = ""  # what to type, where the passage only defines it
    remark: str = ""


def find_commands(context: PageContext) -> dict[Task, list[SetupCommand]]:
    found: list[SetupCommand] = []
    for path, file in context.corpus.snapshot.files.items():
        name = path.removeprefix(f"{context.root}/") if context.root else path
        if _is_guide(name) and file.role != "example":
            found += _from_guide(file, 1.0 if "/" not in name else 0.8)
        elif name.lower() in ("makefile", "justfile"):
            found += _from_recipes(file, "make" if name.lower() == "makefile" else "just")
        elif name == "package.json":
            found += _from_scripts(context, file)
        elif re.fullmatch(
            r"\.github/workflows/.*\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|\.travis\.yml|\.ci/run",
            name,
        ):
            found += _from_ci(file)
    found += _by_custom(context)
    chosen: dict[Task, list[SetupCommand]] = {"install": [], "run": [], "test": []}
    found = [replace(one, merit=one.merit / 5) if _ASIDE.search(one.passage.text) else one for one in found]
    for one in sorted(found, key=lambda one: -one.merit):
        others = chosen[one.task]
        words = one.command or one.passage.text.lstrip("$ ")
        is_new = all(
            o.passage.path != one.passage.path and words not in (o.command or o.passage.text) for o in others
        )
        if is_new and len(others) < _MOST_SHOWN and (not others or one.merit >= others[0].merit / 2):
            others.append(one)
    return {task: ones for task, ones in chosen.items() if ones}


def command_item(context: PageContext, found: SetupCommand) -> Item:
    quote = context.quoter.passage(found.passage, "verbatim")
    quote = replace(quote, source=joined([quote.source, found.remark], " · "))
    return Item(
        Text(), quote=replace(quote, text=say(found.command), form="derived") if found.command else quote
    )


def _is_guide(name: str) -> bool:
    folder, file = posixpath.split(name)
    if folder in ("", ".github", "docs", "doc"):
        return bool(_GUIDE.fullmatch(file)) or (is_readme(file) and folder in ("", ".github"))
    is_for_developers = re.search(r"(^|/)(contributing|dev|development)/", name)
    return bool(is_for_developers and name.startswith("doc") and (_GUIDE.fullmatch(file) or is_readme(file)))


def _passage(file: SourceFile, first_line: int, text: str, start: int, end: int) -> FileExcerpt:
    words = "\n".join(text[start:end].rstrip().split("\n")[:_MOST_LINES])[:800]
    line = first_line + text.count("\n", 0, start)
    return FileExcerpt("doc" if file.role == "doc" else "code", file.path, line, words, file.path)


def _from_guide(file: SourceFile, weight: float) -> Iterator[SetupCommand]:
    # A library's "Testing" chapter is about its users' tests, and its quick start about their programs.
    is_for_users = re.search(r"docs?/(testing|quick-?start)", file.path.lower())
    for position, section in enumerate(split_sections(file.path, file.text[:100_000])):
        for language, start, end, is_block in _snippets(file.path, section):
            words = section.body[start:end]
            for task, pattern in _COMMANDS.items():
                is_titled = bool(_HEADINGS[task].search(section.title))
                known = pattern.search(words)
                is_shell = (
                    is_block
                    and language in _SHELLS
                    and (language in _SHELLS[1:6] or words.lstrip().startswith("$ "))
                )
                is_guess = (
                    is_titled
                    and is_shell
                    and is_readme(file.path)
                    and not any(p.search(words) for p in _COMMANDS.values())
                )
                if not (known or is_guess) or (is_for_users and task == "test") or language not in _SHELLS:
                    continue
                # A long command under an unrelated heading probably runs something other than the project.
                if task == "run" and not is_titled and len(words.split()) > _LONGEST_PLAIN_RUN:
                    continue
                # A long block is quoted from the line that matters.
                is_late = known and words.count("\n", 0, known.start()) >= _MOST_LINES - 2
                passage = _passage(
                    file,
                    section.start,
                    section.body,
                    start + (known.start() if known and is_late else 0),
                    end,
                )
                merit = (
                    weight
                    * (1 + is_titled)
                    * (1 if known else 0.4)
                    * (1 if is_block else 0.7)
                    / (1 + position / 60)
                )
                merit *= 0.3 if task == "test" and "==== " in words else 1  # a sample of a tool's output
                yield SetupCommand(task, merit * (0.4 if is_for_users else 1), passage, remark=section.title)


def _snippets(path: str, section: Section) -> Iterator[tuple[str, int, int, bool]]:
    """Each piece of code, with its language, its place and whether it is a block."""
    syntax, body = syntax_of(path), section.body
    starts = [0, *(found.end() for found in re.finditer("\n", body)), len(body) + 1]
    blocks = [
        (
            "".join(block.info.lower().split()[:1]).removesuffix("code"),
            starts[block.first + 1],
            starts[block.after - 1] - 1,
        )
        for block in (markdown_blocks(body) if syntax == "markdown" else ())
        if block.type == "fence" and block.content.strip()
    ]
    blocks += [("", *block.span(1)) for block in _ASCIIDOC_LISTING.finditer(body) if syntax == "asciidoc"]
    indented = (("", block.start() - 2, block.end() - 2) for block in _INDENTED.finditer("\n\n" + body))
    yield from ((language, start, end, True) for language, start, end in blocks or indented)
    yield from (("", *found.span(1), False) for found in _INLINE.finditer(section.body))


def _from_recipes(file: SourceFile, runner: str) -> Iterator[SetupCommand]:
    for found in _RECIPE.finditer(file.text):
        yield SetupCommand(
            _TARGETS[found[1]],
            0.9,
            _passage(file, 1, file.text, *found.span()),
            f"{runner} {found[1]}",
            "defined here",
        )


def _from_scripts(context: PageContext, file: SourceFile) -> Iterator[SetupCommand]:
    manifest, files = read_manifest(file), context.corpus.snapshot.files
    locked = (tool for name, tool in _LOCKS.items() if posixpath.join(context.root, name) in files)
    tool = str(manifest.get("packageManager") or "").partition("@")[0] or next(locked, "npm")
    for name in ("test", "start", "dev"):
        script = value_at(manifest, "scripts", name)
        line = re.compile(rf'"{name}": *"(?:[^"\\\n]|\\.)*"').search(file.text, file.text.find('"scripts"'))
        if isinstance(script, str) and line and "no test specified" not in script:
            passage = _passage(file, 1, file.text, *line.span())
            yield SetupCommand(_TARGETS[name], 0.8, passage, f"{tool} run {name}", "defined here")


def _by_custom(context: PageContext) -> Iterator[SetupCommand]:
    for name, sign, command in _CUSTOMS:
        file = context.corpus.snapshot.files.get(posixpath.join(context.root, name))
        if file and (found := re.search(sign, file.text, re.MULTILINE)):
            passage = _passage(file, 1, file.text, *found.span())
            yield SetupCommand("test", 0.35, passage, command, "the usual command, given this")


def _from_ci(file: SourceFile) -> Iterator[SetupCommand]:
    is_main = re.search(r"\b(ci|tests?|main|build)\b", posixpath.basename(file.path))
    text = file.text[:100_000]
    for start, end in yaml_strings(text) if file.path.endswith(("yml", "yaml")) else [(0, len(text))]:
        for line in _LINE.finditer(text, start, end):
            if _COMMANDS["test"].match(line[0]):
                passage = _passage(file, 1, text, *line.span())
                yield SetupCommand("test", 0.6 if is_main else 0.3, passage, remark="as CI runs them")
