"""How to run, test or configure the project: its commands and its settings."""

import re
from collections.abc import Iterator

from wikigen.answer import format
from wikigen.answer.question import Query
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line
from wikigen.model.evidence import Citation, Evidence
from wikigen.storage.catalog import Catalog
from wikigen.text.tokens import terms

_Instruction = tuple[float, str, Citation]  # how well it fits, what to say, and its source

_TASKS = {
    "test": set(terms("test suite unit")),
    "install": set(
        terms("install set setup dependency environment dev going started prerequisite build source")
    ),
    "run": set(terms("run start launch serve server app application dev development")),
}
_RECIPE_FILE = re.compile(
    r"(^|/)(Makefile|[Jj]ustfile|package\.json|tox\.ini|pyproject\.toml|Taskfile\.ya?ml|deno\.jsonc?|composer\.json)$"
)
# By the kind of file: how a recipe begins, and what runs it.
_RECIPES = (
    ("Makefile", re.compile(r"^([a-z][\w-]*) *:(?!=)"), "make"),
    ("ustfile", re.compile(r"^@?([a-z][\w-]*)(?: [^:\n]*)?:(?!=)"), "just"),
    ("package.json", re.compile(r'^\s+"([\w:-]+)": *"[^^~\d]'), "npm run"),
    ("tox.ini", re.compile(r"^\[testenv:([\w-]+)\]"), "tox -e"),
    ("pyproject.toml", re.compile(r"^\[tool\.tox\.env\.([\w-]+)\]"), "tox -e"),
)
_CODE = re.compile(r"```|::\n|^ {4}\S|`[^`\n]+ [^`\n]+`|^\s*\$ ", re.MULTILINE)
_FOR_DEVELOPERS = re.compile(r"(?i)contribut|develop|readme|hacking|install|setup|testing")
_CONFIGURING = re.compile(
    r"(?i)config|setting|variable|\benv\b|turn|enable|disable|switch|point|\bset\b(?! up)"
)
_LEAST_FIT = 0.5
_WORTH_CITING = 0.75
_RECIPE_LINES = 8
_SECTIONS = 15


def answer_run(found: Retrieval, limit: int) -> Answer:
    every = [*_usual(found), *_recipes(found), *_settings(found), *_guides(found)]
    best = sorted(every, key=lambda each: -each[0])
    chosen = list(
        {
            (c.ref, c.lines): (words, c)
            for fit, words, c in best
            if fit >= max(_LEAST_FIT, _WORTH_CITING * best[0][0])
        }.values()
    )[: min(limit, 4)]
    if not chosen:
        leads = [citation for _, _, citation in best[:3]]
        return format.not_recorded(found.catalog, "No command or setting for this was found.", leads, limit)
    lines = [Line.of(words, " ", number) for number, (words, _) in enumerate(chosen[:3], 1)]
    return Answer(
        "answered", lines, tuple(citation for _, citation in chosen), confidence=min(0.9, 0.75 * best[0][0])
    )


def names_only_a_task(query: Query) -> bool:
    return set(query.terms) <= set().union(
        *_TASKS.values(), terms("lint format check type docs debug deploy configure")
    )


def _usual(found: Retrieval) -> Iterator[_Instruction]:
    """The home page's commands, for a question that names no more than their task."""
    home, asked = found.catalog.pages.get("overview"), set(found.query.terms)
    task = next(
        (
            task
            for task, words in _TASKS.items()
            if asked & (words - _TASKS["run"] if task != "run" else words)
        ),
        "run",
    )
    beyond = asked - _TASKS[task] - _TASKS["run"]
    for position, citation in enumerate(home.answers.get(task, ()) if home else ()):
        covered = (
            sum(term in Terms.of(f"{citation.title} {citation.quote}") for term in beyond) / len(beyond)
            if beyond
            else 1.0
        )
        is_derived = (
            citation.kind == "code" and " " in citation.title and not citation.title.startswith("as CI")
        )
        command = (
            citation.title
            if is_derived
            else "`, then `".join(
                line.strip().lstrip("$ ")
                for line in citation.quote.split("\n")
                if line.strip() and not line.lstrip().startswith("#")
            )
        )
        yield (
            (1.3 - 0.1 * position) * max(covered, 0.3),
            f"To {task} it: `{command}` ({citation.ref})",
            citation,
        )


def _recipes(found: Retrieval) -> Iterator[_Instruction]:
    catalog = found.catalog
    paths = [
        path
        for path, role in catalog.roles.items()
        if _RECIPE_FILE.search(path) and path.count("/") < 2 and role == "support"
    ]
    for path, file in catalog.files.many(paths).items():
        lines = file.text.split("\n")
        _, pattern, runner = next((each for each in _RECIPES if path.endswith(each[0])), ("", None, ""))
        scripts = _scripts(lines) if runner == "npm run" else range(len(lines))
        for number in scripts if pattern else ():
            if pattern and (named := pattern.match(lines[number])):
                body = [lines[number]] if runner == "npm run" else _body(lines, number)
                comment = lines[number - 1] if lines[number - 1].startswith("#") else ""
                own = set(terms(named[1]))
                fit = 0.55 * found.code.coverage(Terms.of(named[1])) + 0.45 * found.code.coverage(
                    Terms.of("\n".join([comment, *body]))
                )
                fit += 0.2 * len(own & found.query.terms.keys()) / max(len(own), 1) - 0.1 * path.count("/")
                yield (
                    fit,
                    f"Run `{runner} {named[1]}` ({path})",
                    _cited(catalog, path, number + 1, "\n".join(body), named[1]),
                )


def _scripts(lines: list[str]) -> range:
    start = next((number for number, line in enumerate(lines) if '"scripts"' in line), len(lines))
    return range(
        start + 1,
        next((number for number in range(start, len(lines)) if lines[number].strip().startswith("}")), start),
    )


def _body(lines: list[str], first: int) -> list[str]:
    following = lines[first + 1 : first + _RECIPE_LINES]
    return lines[
        first : first
        + 1
        + next((count for count, line in enumerate(following) if not line.strip()), len(following))
    ]


def _settings(found: Retrieval) -> Iterator[_Instruction]:
    weight = 1.1 if _CONFIGURING.search(found.query.text) else 0.6
    for node in found.graph.nodes_labelled(["Setting"]):
        described, default = node.details.get("description", ""), node.details.get("default")
        fit = 0.5 * found.code.coverage(Terms.of(node.name)) + 0.5 * found.code.coverage(
            Terms.of(f"{node.name} {described}")
        )
        if fit >= _LEAST_FIT / 2 and node.path and node.lines:
            text = found.catalog.files.many([node.path])[node.path].text.split("\n")[node.lines[0] - 1]
            words = (
                f"Set `{node.name}`"
                + (f" (default `{default}`)" if default else "")
                + (f": “{described}”" if described else ".")
            )
            yield (
                weight * fit + (node.name in found.query.names),
                words,
                _cited(found.catalog, node.path, node.lines[0], text, node.name),
            )


def _guides(found: Retrieval) -> Iterator[_Instruction]:
    for _, section in find_sections(found)[:_SECTIONS]:
        fit = 0.6 * coverage_of(found, section) + 0.35 * found.said.coverage(Terms.of(section.title))
        fit *= (1.0 if _CODE.search(section.text) else 0.6) * (
            1.1 if _FOR_DEVELOPERS.search(section.ref) else 0.9
        )
        yield fit, f"See “{section.title}” in {section.ref}.", _instructions(found, section)


def _instructions(found: Retrieval, section: Evidence) -> Citation:
    """The paragraph that speaks of the question, with the block of commands that follows it."""
    pieces = list(re.finditer(r"(?:[^\n]+\n?)+", section.text))
    if len(section.text) <= 600 or not pieces:
        return cite_section(found, section)
    best = max(
        range(len(pieces)),
        key=lambda at: found.said.coverage(Terms.of(pieces[at][0])) + 0.1 * bool(_CODE.search(pieces[at][0])),
    )
    return section.cite(
        section.text[pieces[best].start() : pieces[min(best + 1, len(pieces) - 1)].end()][:900].strip()
    )


def _cited(catalog: Catalog, path: str, line: int, text: str, title: str) -> Citation:
    lines = (line, line + text.count("\n"))
    return Citation(
        "code",
        path,
        title,
        text.strip(),
        lines,
        catalog.commit,
        url=catalog.forge.file_url(catalog.commit, path, lines),
    )
