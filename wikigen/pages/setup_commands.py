"""How a contributor installs, runs and tests the project, as its guides, manifests and CI say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wikigen.model.evidence import Citation
from wikigen.model.pages import Item, Link, Text
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import code, count, joined, lines, listed, say, sentence
from wikigen.pages.setup.environment import with_environment
from wikigen.pages.setup.guides import Guides
from wikigen.pages.setup.implied import Implied
from wikigen.pages.setup.shell import Shell
from wikigen.pages.setup.steps import SetupStep, Task

_MOST_LINES = 60
_MOST_SECTIONS = 12
_NEEDS_ENVIRONMENT = re.compile(r"(?m)^\W*(?:py[.]?test|tox|nox|python)")


class Setup:
    def __init__(self, context: PageContext, languages: Sequence[str]) -> None:
        self._context = context
        snapshot = context.corpus.snapshot
        shell = Shell(snapshot, context.root)
        guides, implied = Guides(snapshot, context.root, shell), Implied(snapshot, shell, languages)
        self._procedure = guides.procedure()
        given = self._procedure.steps
        shown = {step.passage for steps in given.values() for step in steps}
        installs = {one.words for step in given.get("install", ()) for one in step.commands}
        # A guide that installs with one tool is not followed by the command of another.
        is_plain = bool(installs) and not any(re.match("uv|poetry|pipenv", words) for words in installs)
        self._steps: dict[Task, list[SetupStep]] = {"install": given.get("install", [])}
        for task in ("run", "test", "use"):
            steps = given.get(task, [])
            if all(_is_void(step) or step.is_prose for step in steps):
                found = [
                    step
                    for step in guides.steps(task)
                    if step.does(task)
                    or not (step.passage in shown or installs & {one.words for one in step.commands})
                ]
                steps = [*steps, *(found or ([] if task == "use" else implied.steps(task, is_plain)))]
            self._steps[task] = steps
        if not self._steps["install"]:
            later = (step.passage.text for step in (*self._steps["run"], *self._steps["test"]))
            self._steps["install"] = implied.steps("install", any(map(_NEEDS_ENVIRONMENT.search, later)))
        if "cd build" in installs:  # The guide has left the reader in the folder where CMake builds.
            self._steps["test"] = [
                replace(step, derived=step.derived.removesuffix(" --test-dir build"))
                for step in self._steps["test"]
            ]
        later_steps = [*self._steps["run"], *self._steps["test"]]
        self._steps["install"] = with_environment(shell, self._steps["install"], later_steps)
        self._steps = {task: steps for task, steps in self._steps.items() if steps}

    def items(self) -> dict[str, list[Item]]:
        """By task, in the order in which they are done."""
        found: dict[str, list[Item]] = {}
        if needs := self._procedure.needs:
            found["needs"] = [Item(Text(), quote=self._context.quoter.passage(needs))]
        found |= {task: [self._item(step) for step in steps] for task, steps in self._steps.items()}
        if "use" in found:
            found["use"] = [replace(found["use"][0], head=say("To use it without working on it:"))]
        return found

    def left_out(self) -> Text:
        """The sections beside the procedure that are not shown, so that nothing is cut in silence."""
        shown = {step.passage for steps in self._steps.values() for step in steps}
        rest = [
            one
            for one in self._procedure.left_out
            if not any(step.passage in shown and not step.is_inline for step in one.steps)
        ]
        rest = [*self._procedure.in_part, *rest]
        source = self._context.linker.source
        links = [
            Link(
                one.section.title or one.file.path,
                source(one.file.path, (one.section.start, one.section.end)).address,
            )
            for one in rest
        ]
        return sentence("The guide says more under", listed(links, _MOST_SECTIONS))

    def citations(self) -> dict[str, tuple[Citation, ...]]:
        """For `ask`, in order. A title is what to type, or the guide's path where that gives no command."""
        return {
            task: tuple(
                self._context.cite(
                    step.whole or step.passage, step.typed.replace("\n", " && ") or step.passage.path
                )
                for step in steps
                if not _is_void(step)
            )
            for task, steps in self._steps.items()
        }

    def _item(self, step: SetupStep) -> Item:
        context, passage = self._context, step.passage
        if step.is_prose:
            return Item(Text(), quote=context.quoter.passage(passage))
        written = passage.text.split("\n")
        last = passage.line + len(written) - 1 + step.omitted
        place = context.linker.source(passage.path, (passage.line, last))
        missing = listed([code(words) for words in step.missing])
        if _is_void(step):
            return Item(Text(), notes=lines(say(place, " gives ", missing, ", which is not defined.")))
        quote = context.quoter.passage(replace(passage, text="\n".join(written[:_MOST_LINES])), "verbatim")
        quote = replace(quote, source=joined([quote.source, step.title], " · "))
        more = max(len(written) - _MOST_LINES, 0) + step.omitted
        return Item(
            say("“", context.linker.text(step.lead, passage.path), "”") if step.lead else Text(),
            quote=replace(quote, text=say(step.derived), form="derived") if step.derived else quote,
            notes=lines(
                say("The project does not define ", missing, ".") if missing else None,
                say(f"It goes on for {count(more, 'line')} in ", place, ".") if more > 0 else None,
            ),
        )


def _is_void(step: SetupStep) -> bool:
    """Whether all that the step says to type is sure to fail."""
    return bool(step.missing) and len(step.missing) == len(step.commands)
