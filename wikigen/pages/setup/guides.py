"""The procedure that the project's guides give to a contributor, as against a user."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wikigen.git.roles import is_readme
from wikigen.model.files import Snapshot, SourceFile
from wikigen.pages.quotes import FileExcerpt
from wikigen.pages.setup.shell import Purpose, Shell
from wikigen.pages.setup.steps import SetupStep, Task, read_steps
from wikigen.sources.sections import Section, split_sections


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_GUIDE = _words(
    r"(contribut(e|ing|ors?[-_]guide)|dev(elop(ers?|ment|ing)?)?([-_](environment|setup|guide))?"
    r"|hacking|build(ing)?|install(ation|ing)?|(local[-_])?(set-?up|development)|testing|tests|quick-?start|getting[-_]started)"
    r"\.(mdx?|rst|adoc|txt)"
)
_FOR_CONTRIBUTORS = _words(r"contribut|develop|\bdev\b|hacking|from (the )?source|\blocal(ly)?\b|building")
_SAYS_FOR_CONTRIBUTORS = _words(r"\bset(?:ting)? ?up (?:\w+ ){0,2}development \w+")
_SETS_UP = _words(
    r"install|set(ting)?[ -]?up|quick ?start|getting started|\bbuild|environment|local|develop|steps"
)
_TITLES: dict[Task, re.Pattern[str]] = {
    "test": _words(r"\btest(s|ing)?\b"),
    "install": _SETS_UP,
    "run": _words(r"\b(run(ning)?|start(ing)?)\b"),
    "use": _words(r"install|quick ?start|getting started|usage"),
}
_ASIDE = _words(
    r"\b(docs?|documentation|examples?|benchmark\w*|releas\w*|deploy\w*|production|updat\w*|upgrad\w*"
    r"|translat\w*|troubleshoot\w*|pull requests?|prs?|backups?|windows|mac ?os"
    r"|front-?end|assets|debugging|faqs?|checks|lint\w*)\b"
)
_ALTERNATIVE = _words(r"docker|container|\bnix\b|vagrant|codespace|gitpod|kubernetes")
_NEXT_STEP = _words(
    r"\W*(?:(?:step )?\d+\W+)?(?:(?:configur|build|start|run|install|set(?:ting)? ?up|migrat|initiali|clon"
    r"|creat\w+ an? |get the|getting started|activat)"
    r"|(?:\w+ )?(?:database|postgres\w*|mysql|redis|environment|dependencies)"
    r"(?: set ?up| configuration| variables)?$)"
)
_REQUIREMENTS = _words(r"\W*(?:system )?(?:requirements|pre-?requisites)\W*$")
_LISTED_NEEDS = _words(r"(?m)^\W*(?:requirements|pre-?requisites)\W*\n+((?:[ \t]*[-*] .*\n?)+)")
_STARTS_SERVER = _words(r"\b(?:run|start|launch)\w* (?:\w+ ){0,3}(?:server|app|application)\b")
_LEAST_MERIT = 0.5
_LONGEST_USE = 6  # lines


class Chapter(NamedTuple):
    file: SourceFile
    section: Section
    steps: list[SetupStep]

    @property
    def titles(self) -> tuple[str, ...]:
        return (*self.section.trail, self.section.title)

    @property
    def is_for_contributors(self) -> bool:
        # A README's first heading is the project's name, which may hold any word.
        titles = self.titles[1:] if is_readme(self.file.path) and self.section.trail else self.titles
        is_named = _FOR_CONTRIBUTORS.search(" ".join([self.file.path, *titles]))
        return bool(is_named or _SAYS_FOR_CONTRIBUTORS.search(self.section.body[:500]))


@dataclass(frozen=True, slots=True)
class Procedure:
    steps: dict[Task, list[SetupStep]]
    needs: FileExcerpt | None = None  # the guide's list of requirements
    left_out: tuple[Chapter, ...] = ()  # the other sections on setting up
    in_part: tuple[Chapter, ...] = ()  # those that have more than is shown of them


class Guides:
    def __init__(self, snapshot: Snapshot, root: str, shell: Shell) -> None:
        self._root = root
        self._chapters = [
            Chapter(file, section, read_steps(shell, file, section))
            for path, file in snapshot.files.items()
            if file.role != "example" and _is_guide(path.removeprefix(f"{root}/") if root else path)
            for section in split_sections(path, file.text[:100_000])
        ]

    def procedure(self) -> Procedure:
        """The section that best tells how to install a checkout, with the sections that go on from it."""
        anchor = self._best("install")
        if not anchor:
            return Procedure({})
        around = list(self._around(anchor))
        chosen = [one for one in around if one is anchor or _goes_on(one, anchor)]
        # A build that is described after the program has started is one for a release.
        runs = (one.section.start for one in chosen if any(step.does("run") for step in one.steps))
        started = min(runs, default=chosen[-1].section.start)
        chosen = [
            one
            for one in chosen
            if one is anchor or one.section.start <= started or "build" not in one.section.title.lower()
        ]
        # Whatever stands between two steps is a step too.
        first, last = anchor.section.start, chosen[-1].section.start
        chosen = [
            one
            for one in around
            if any(one is other for other in chosen)
            or (first < one.section.start < last and not _is_apart(one))
        ]
        found: dict[Task, list[SetupStep]] = {}
        for chapter in chosen:
            for task, step in _by_task(_one_way(chapter.steps), "install"):
                is_for_tests = chapter is not anchor and _TITLES["test"].search(chapter.section.title)
                found.setdefault("test" if is_for_tests else task, []).append(step)
        rest = tuple(one for one in self._beside(anchor) if not any(one is other for other in chosen))
        shown = {(step.whole or step.passage) for steps in found.values() for step in steps}
        # Sentences say more than the commands in them.
        in_part = [
            one
            for one in chosen
            if any(s.is_inline or (s.whole or s.passage) not in shown for s in one.steps)
        ]
        needs = next(filter(None, map(_needs, [anchor, *around])), None)
        return Procedure(found, needs, rest, tuple(in_part))

    def steps(self, task: Task) -> list[SetupStep]:
        """The best command for a task, after the steps that its section puts before it."""
        chapter = self._best(task)
        if not chapter:
            return []
        at = next(index for index, step in enumerate(chapter.steps) if step.does(task))
        step, before = chapter.steps[at], _one_way(chapter.steps[:at])
        if task == "use":
            return [step]
        if not _TITLES[task].search(chapter.section.title):
            return [*(one for one in before[-1:] if task == "test" and one.does("install")), step]
        return [*(one for one in before if not one.does("aside", "clone", "use", "git")), step]

    def _best(self, task: Task) -> Chapter | None:
        merits = [(self._merit(chapter, task), chapter) for chapter in self._chapters]
        merit, best = max(merits, key=lambda pair: pair[0], default=(0.0, None))
        return best if merit >= _LEAST_MERIT else None

    def _merit(self, chapter: Chapter, task: Task) -> float:
        steps, path = chapter.steps, chapter.file.path
        own = [step for step in steps if step.does(task)]
        if task == "install":
            own = [step for step in own if not _is_chore(step)]
        if not own and task == "install" and any(step.does("run", "prepare") for step in steps):
            # Some projects go from the clone to the build, with nothing to install.
            own = [step for step in steps if "git clone" in step.passage.text]
        if not own:
            return 0.0
        is_titled = any(map(_TITLES[task].search, chapter.titles[-2:]))
        merit = (1 + is_titled) * (0.7 if own[0].is_inline else 1)
        if task == "use":
            is_short = own[0].passage.text.count("\n") < _LONGEST_USE
            return merit * (1 if is_readme(path) else 0.6) if is_short else 0.0
        has_clone = any(one.words.startswith("git clone") for step in steps for one in step.commands)
        is_of_checkout = has_clone or chapter.is_for_contributors
        # What follows the published package is done in the user's project, as is all in a manual.
        is_manual = posixpath.dirname(path) not in (self._root, posixpath.join(self._root, ".github"))
        is_titled_test = task == "test" and is_titled
        if not is_of_checkout and (is_manual or (not is_titled_test and self._follows_use(chapter, own[0]))):
            return 0.0
        merit *= (2 if chapter.is_for_contributors else 1) * (1.3 if has_clone else 1)
        merit *= (
            0.1 if any(map(_ASIDE.search, chapter.titles[1:] or chapter.titles)) and task != "test" else 1
        )
        merit *= 0.5 if _ALTERNATIVE.search(chapter.section.title) else 1
        merit *= 0.3 if "==== " in own[0].passage.text else 1  # It is a sample of a tool's output.
        merit *= 0.1 if own[0].lead.lower().startswith("for example") else 1
        if task == "install":
            merit *= 1.5 if any(step.does("run", "test") for step in steps) else 1
        return merit

    def _follows_use(self, chapter: Chapter, step: SetupStep) -> bool:
        """Whether the guide has had the reader install the package, and has cloned nothing since."""
        earlier = [
            one
            for other in self._chapters
            if other.file is chapter.file
            for one in other.steps
            if one.passage.line <= step.passage.line and one.does("use", "clone")
        ]
        last = (
            c for one in reversed(earlier) for c in one.commands if c.purpose == "use" or "clone" in c.words
        )
        return next((command.purpose == "use" for command in last), False)

    def _beside(self, anchor: Chapter) -> Iterator[Chapter]:
        """The sections that share a heading about setting up with the anchor."""
        titles, first = anchor.titles, 2 if is_readme(anchor.file.path) else 1
        above = [titles[:n] for n in range(first, len(titles)) if _SETS_UP.search(titles[n - 1])]
        for one in self._chapters:
            if one.file is anchor.file and any(one.section.trail[: len(each)] == each for each in above[-1:]):
                is_near = titles[: len(one.section.trail)] == one.section.trail
                has_steps = any(c.purpose != "git" for step in one.steps for c in step.commands)
                is_shown = _REQUIREMENTS.match(one.section.title)
                if is_near and not is_shown and (has_steps or "`" in one.section.body):
                    yield one

    def _around(self, anchor: Chapter) -> Iterator[Chapter]:
        """The anchor, its subsections and its siblings, if the heading above them is about setting up."""
        trail = anchor.section.trail
        above = trail[1:] if is_readme(anchor.file.path) else trail
        has_siblings = any(map(_SETS_UP.search, above[-2:])) or bool(_NEXT_STEP.match(anchor.section.title))
        above_steps = [anchor.titles, trail] if has_siblings else [anchor.titles]
        for one in self._chapters:
            if one is anchor or (one.file is anchor.file and one.section.trail in above_steps):
                yield one
                # A heading such as "Running locally" may have all its steps in subsections.
                if not one.steps and one.section.start > anchor.section.start and _goes_on(one, anchor):
                    above_steps.append(one.titles)


def _goes_on(chapter: Chapter, anchor: Chapter) -> bool:
    """Whether a section is a further step of the anchor's procedure, and no other way to do the same."""
    if not _NEXT_STEP.match(chapter.section.title) or _is_apart(chapter):
        return False
    if all(any(step.does("run") for step in one.steps) for one in (chapter, anchor)):
        return False
    done = {one.words for step in anchor.steps for one in step.commands if one.purpose != "unknown"}
    repeats = any(one.words in done for step in chapter.steps for one in step.commands)
    return not repeats


def _is_apart(chapter: Chapter) -> bool:
    title = chapter.section.title
    return bool(
        _ASIDE.search(title) or _ALTERNATIVE.search(title) or any(s.does("use") for s in chapter.steps)
    )


def _is_chore(step: SetupStep) -> bool:
    """Whether it installs only what the documentation or a release needs."""
    return step.does("aside") and not step.does("test", "run") and bool(_ASIDE.search(step.lead))


def _one_way(steps: list[SetupStep]) -> list[SetupStep]:
    """Without the other ways to do what an earlier step does, and what goes on from a chore."""
    kept: list[SetupStep] = []
    for before, step in zip([None, *steps], steps, strict=False):
        purposes = {one.purpose for one in step.commands}
        repeats = step.is_alternative and any(earlier.does(*purposes) for earlier in kept)
        if not repeats and not (step.is_prose and before and before.does("aside")):
            kept.append(step)
    return kept


def _by_task(steps: list[SetupStep], task: Task) -> Iterator[tuple[Task, SetupStep]]:
    """A step whose purpose is unknown belongs with the one before it."""
    for step in steps:
        purposes: set[Purpose] = {one.purpose for one in step.commands}
        if (purposes and purposes <= {"git", "aside", "use"}) or _is_chore(step):
            continue
        own = (one for one in step.commands if one.purpose in ("run", "test") and one.purpose != task)
        turn = next(own, None)
        if turn and any(
            one.line < turn.line and one.purpose in ("install", "prepare", "clone") for one in step.commands
        ):
            first, rest = step.split(turn.line)
            yield "install", first
            yield from _by_task([rest], "install")
            task = "test" if turn.purpose == "test" else "run"
            continue
        if turn:
            task = "test" if turn.purpose == "test" else "run"
        elif _starts_server(step):
            task = "run"
        elif purposes & {"install", "prepare"} and task not in purposes:
            task = "install"
        yield task, step


def _starts_server(step: SetupStep) -> bool:
    """By the guide's words, where the commands do not tell. Entering a folder first changes nothing."""
    purposes = {one.purpose for one in step.commands if not one.words.startswith("cd ")}
    return purposes == {"unknown"} and bool(_STARTS_SERVER.search(f"{step.title}. {step.lead}"))


def _needs(chapter: Chapter) -> FileExcerpt | None:
    body = chapter.section.body
    is_titled = _REQUIREMENTS.match(chapter.section.title)
    found = re.search(r"(?m)((?:^[ \t]*[-*] .*\n?)+)", body) if is_titled else _LISTED_NEEDS.search(body)
    if not found:
        return None
    line = chapter.section.start + body.count("\n", 0, found.start(1))
    return FileExcerpt("doc", chapter.file.path, line, found[1].rstrip(), chapter.file.path)


def _is_guide(name: str) -> bool:
    folder, file = posixpath.split(name)
    if folder in ("", ".github", "docs", "doc"):
        return bool(_GUIDE.fullmatch(file)) or (is_readme(file) and folder in ("", ".github"))
    is_for_developers = re.search(r"(^|/)(contribut\w+|dev|develop\w+|community)/", name)
    is_named = _GUIDE.fullmatch(file) or is_readme(file) or file.startswith("index.")
    return bool(is_for_developers and name.startswith("doc") and is_named)
