"""How to run, test or configure the project: its commands and its settings."""

import re
from collections.abc import Iterator

from wikigen.answer import format
from wikigen.answer.code_search import cite_place
from wikigen.answer.offers import CandidateAnswer, rank_offers
from wikigen.answer.place_ranking import rank_places
from wikigen.answer.question import Query
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections, section_name
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line, Piece
from wikigen.model.evidence import Citation, Evidence
from wikigen.sources.markup import plain
from wikigen.storage.catalog import Catalog
from wikigen.text.recipes import is_ci_file, is_recipe_file, read_ci_commands, read_recipes
from wikigen.text.synonyms import synonyms
from wikigen.text.tokens import terms

_TASKS = {
    "test": set(terms("test suite unit")),
    "install": set(terms("install set setup dependency environment dev going started prerequisite")),
    "run": set(terms("run start launch serve server app application dev development")),
}
# What people call a task, and the tools that do it.
_TOOLS = [
    set(terms(words))
    for words in (
        "lint linter style ruff flake8 eslint golangci clippy rubocop phpcs checkstyle vet",
        "format formatter formatting fmt gofmt rustfmt prettier black",
        "typecheck typing mypy pyright tsc phpstan",
        "docs documentation sphinx mkdocs rdoc javadoc",
        "build compile binary package",
        "coverage cov",
        "benchmark bench",
        "test pytest phpunit vitest jest mocha rspec",
    )
]
_CODE = re.compile(r"```|::\n|^ {4}\S|`[^`\n]+ [^`\n]+`|^\s*\$ ", re.MULTILINE)
_FOR_DEVELOPERS = re.compile(r"(?i)contribut|develop|readme|hacking|install|setup|testing")
_CONFIGURING = re.compile(
    r"(?i)config|setting|variable|\benv\b|change|turn|enable|disable|switch|point|\bset\b(?! up)"
)
_ONLY_TO_USE = "To use it without working on it:"
_LEAST_FIT = 0.15
_LEAST_ODDS = 0.15
_WORTH_CITING = 0.5
_SECTIONS = 15
_PLACES = 3
_USUAL_FIT = 1.3
_SURE = 0.85


def answer_run(found: Retrieval, limit: int) -> Answer:
    offers = instructions(found)
    if "test" in found.query.terms and names_only_a_task(found.query):
        # Every command shares "run" with the question, so a project without tests would be given another.
        offers = [each for each in offers if "test" in _with_tools(f"{each.words} {each.citation.quote}")]
    ranked = rank_offers(found, "instruction", offers)
    # A question that names no more than a task or a setting gets the home page's command, or that setting.
    certain = [
        (each, _SURE)
        for each, _ in ranked
        if each.sort in ("usual command", "named setting") and each.fit >= _USUAL_FIT
    ]
    once: dict[object, tuple[CandidateAnswer, float]] = {}
    for offer, odds in (*certain, *ranked):
        once.setdefault(tuple(re.findall("`(.*?)`", offer.words)) or offer.words, (offer, odds))
    ranked = list(once.values())
    if not ranked or ranked[0][1] < _LEAST_ODDS:
        leads = [each.citation for each, _ in ranked[:3]]
        return format.not_recorded(found.catalog, "No command or setting for this was found.", leads, limit)
    if ranked[0][0].sort == "usual command":
        return _procedure(found, ranked[0][0], ranked[0][1], limit)
    chosen = [each for each, odds in ranked[: min(limit, 3)] if odds >= _WORTH_CITING * ranked[0][1]]
    lines = [Line.of(each.words, " ", number) for number, each in enumerate(chosen, 1)]
    return Answer("answered", lines, tuple(each.citation for each in chosen), confidence=ranked[0][1])


def _procedure(found: Retrieval, best: CandidateAnswer, odds: float, limit: int) -> Answer:
    """All the home page's steps for the task, in order. Those beyond the limit go without a citation."""
    home, task = found.catalog.pages.get("overview"), _task(found)
    steps = home.answers if home else {}
    # Somebody who asks how to run it has seldom set it up yet.
    further = {"run": ("install", "Before that, install it:"), "install": ("use", _ONLY_TO_USE)}.get(task)
    cited, lines = [best.citation], []
    for key, opening in filter(None, [(task, f"To {task} it:"), further]):
        pieces: list[Piece] = []
        for step in steps.get(key, ()):
            if step not in cited and len(cited) < limit:
                cited.append(step)
            pieces += [", then " if pieces else " ", _step(step)]
            pieces += [" ", cited.index(step) + 1] if step in cited else []
        if pieces:
            lines.append(Line.of(opening, *pieces, "."))
    return Answer("answered", lines, tuple(cited), confidence=odds)


def _step(step: Citation) -> str:
    if step.title == step.ref:
        return f"“{' '.join(plain(step.quote).split())}”"
    return f"set `{step.title}`" if re.fullmatch(r"\w+=\S*", step.title) else f"`{step.title}`"


def instructions(found: Retrieval) -> list[CandidateAnswer]:
    return [
        *_usual(found),
        *_recipes(found),
        *_ci_steps(found),
        *_settings(found),
        *_guides(found),
        *_code(found),
    ]


def names_only_a_task(query: Query) -> bool:
    return set(query.terms) <= set().union(
        *_TASKS.values(), *_TOOLS, terms("check type debug deploy configure source")
    )


def _usual(found: Retrieval) -> Iterator[CandidateAnswer]:
    """The home page's commands, for a question that names no more than their task."""
    task = _task(found)
    beyond = set(found.query.terms) - _TASKS[task] - _TASKS["run"] - set(terms(found.catalog.name))
    return _of_task(found, task, beyond)


def _task(found: Retrieval) -> str:
    asked = set(found.query.terms)
    return next(
        (
            task
            for task, words in _TASKS.items()
            if asked & (words - _TASKS["run"] if task != "run" else words)
        ),
        "run",
    )


def _of_task(found: Retrieval, task: str, beyond: set[str]) -> Iterator[CandidateAnswer]:
    """`beyond` are the question's other words, which a command must have to fit."""
    home = found.catalog.pages.get("overview")
    steps = (
        [step for step in home.answers.get(task, ()) if step.title != step.ref]
        if home and len(beyond) < 2
        else []
    )
    # The step that does the task is cited first, rather than one that prepares it.
    steps.sort(key=lambda step: _TASKS[task].isdisjoint(terms(step.title)))
    for position, citation in enumerate(steps):
        covered = (
            sum(term in Terms.of(f"{citation.title} {citation.quote}") for term in beyond) / len(beyond)
            if beyond
            else 1.0
        )
        yield CandidateAnswer(
            (_USUAL_FIT - 0.1 * position) * covered,
            "usual command",
            f"To {task} it: `{citation.title}` ({citation.ref})",
            citation,
        )


def _recipes(found: Retrieval) -> Iterator[CandidateAnswer]:
    catalog = found.catalog
    paths = [path for path, role in catalog.roles.items() if role == "support" and path.count("/") < 2]
    known = {*catalog.roles, *catalog.about("lock_files", list[str])}
    for path, file in catalog.files.many(filter(is_recipe_file, paths)).items():
        for recipe in read_recipes(file, known):
            own = set(terms(recipe.name))
            fit = 0.55 * _covered(found, recipe.name) + 0.45 * _covered(
                found, f"{recipe.comment} {recipe.text}"
            )
            fit += 0.2 * len(own & found.query.terms.keys()) / max(len(own), 1) - 0.1 * path.count("/")
            citation = _cited(catalog, path, recipe.line, recipe.text, recipe.name)
            yield CandidateAnswer(fit, "recipe", f"Run `{recipe.command}` ({path})", citation)


def _ci_steps(found: Retrieval) -> Iterator[CandidateAnswer]:
    catalog = found.catalog
    for path, file in catalog.files.many(filter(is_ci_file, catalog.roles)).items():
        for command in read_ci_commands(file):
            if (fit := 0.8 * _covered(found, f"{command.step} {command.text}")) >= _LEAST_FIT:
                citation = _cited(catalog, path, command.line, command.text, command.step or path)
                yield CandidateAnswer(
                    fit, "CI step", f"CI runs `{' '.join(command.text.split())}` ({path})", citation
                )


def _covered(found: Retrieval, text: str) -> float:
    return found.code.coverage(_with_tools(text))


def _with_tools(text: str) -> Terms:
    """`eslint` stands for "the linter" too."""
    own = Terms.of(text)
    meant = [word for group in _TOOLS if any(each in own for each in group) for word in sorted(group)]
    return Terms(body=f"{own.body}{' '.join(meant)} ")


def _settings(found: Retrieval) -> Iterator[CandidateAnswer]:
    weight = 1.1 if _CONFIGURING.search(found.query.text) else 0.6
    for node in found.graph.nodes_labelled(["Setting"]):
        described, default = node.details.get("description", ""), node.details.get("default")
        fit = 0.5 * found.code.coverage(Terms.of(node.name)) + 0.5 * found.code.coverage(
            Terms.of(f"{node.name} {described}")
        )
        if fit >= _LEAST_FIT and node.path and node.lines:
            text = found.catalog.lines_of(node.path)[node.lines[0] - 1]
            words = (
                f"Set `{node.name}`"
                + (f" (default `{default}`)" if default else "")
                + (f": “{described}”" if described else ".")
            )
            is_named = node.name in found.query.names or (weight > 1 and _is_all_of(found, node.name))
            # Of several settings with these words, the shortest name has least besides.
            yield CandidateAnswer(
                _USUAL_FIT + 1 / len(node.name) if is_named else weight * fit,
                "named setting" if is_named else "setting",
                words,
                _cited(found.catalog, node.path, node.lines[0], text, node.name),
            )


def _is_all_of(found: Retrieval, name: str) -> bool:
    asked = set(found.query.terms) - set(terms("set configure config setting"))
    return bool(asked) and all(any(each in Terms.of(name) for each in synonyms(term)) for term in asked)


def _code(found: Retrieval) -> Iterator[CandidateAnswer]:
    """An option that is no setting is still read somewhere, in the code or in a build file."""
    for place in rank_places(found)[:_PLACES] if not names_only_a_task(found.query) else ():
        citation = cite_place(found.catalog, place, found.code)
        where = f"`{citation.title}` in {place.path}" if citation.title != place.path else place.path
        sort = "place in the product" if found.catalog.roles[place.path] == "product" else "place"
        yield CandidateAnswer(
            0.8 * found.code.coverage(Terms.of(citation.quote)), sort, f"See {where}.", citation
        )


def _guides(found: Retrieval) -> Iterator[CandidateAnswer]:
    for _, section in find_sections(found)[:_SECTIONS]:
        fit = 0.6 * coverage_of(found, section) + 0.35 * found.said.coverage(
            Terms.of(f"{section.ref} {section.title}")
        )
        fit *= (1.0 if _CODE.search(section.text) else 0.6) * (
            1.1 if _FOR_DEVELOPERS.search(section.ref) else 0.9
        )
        sort = "section with commands" if _CODE.search(section.text) else "section"
        citation = _paragraph(found, section)
        # One line of a longer block would be half an instruction.
        block = [
            line.strip().removeprefix("$ ") for line in _block(section.text) if line.strip() in citation.quote
        ]
        gives = f", which gives `{block[0]}`" if len(block) == 1 and re.match(r"[\w.]", block[0]) else ""
        yield CandidateAnswer(fit, sort, f"See {section_name(section)}{gives}.", citation)


def _block(text: str) -> list[str]:
    fenced = "\n".join(re.findall(r"(?s)```[^\n]*\n(.*?)```", text)).split("\n")
    return list(filter(str.strip, fenced)) or re.findall(r"(?m)^ {4}\S.*", text)


def _paragraph(found: Retrieval, section: Evidence) -> Citation:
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
