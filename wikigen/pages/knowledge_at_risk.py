"""Knowledge at risk: the numbers and workarounds in important code that nobody explained, as questions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wikigen.code.application.schema import in_migrations_folder
from wikigen.learned import STATED_FOR_LINES
from wikigen.model import grouped
from wikigen.model.code import innermost
from wikigen.model.evidence import Span
from wikigen.model.history import Commit
from wikigen.model.pages import Item, Link, Page, Text
from wikigen.model.targets import Target
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import code, count, joined, lines, listed, say, sentence
from wikigen.reasons.line_reasons import NAMED
from wikigen.reasons.open_questions import OpenQuestion, find_questions
from wikigen.text.resolver import possible_names

_MOST_QUESTIONS = 40
_LONGEST_CODE = 120
_AGAIN = 0.7  # lowers each further question about one file, so that the list is about the whole project
_UNTENDED = 1.25  # raises a question whose authors have all left


@dataclass(frozen=True, slots=True)
class _Unexplained:
    question: OpenQuestion
    holder: str  # the innermost symbol around it
    writers: tuple[Commit, ...]  # the origin first
    weight: float


def risk_page(context: PageContext) -> Page:
    paths = [path for path in context.structure.product if not in_migrations_folder(path)]
    questions = find_questions(context.corpus.snapshot, context.corpus.code, paths, context.cache)
    argued = _names_in_reasons(context)
    found = sorted(
        (one for path in paths for one in _unexplained(context, path, questions[path], argued)),
        key=lambda one: (-one.weight, one.question.path, one.question.start),
    )
    # Twenty clients with the same timeout are one question.
    alike = grouped((_sameness(one.question), one) for one in found).values()
    taken, weighed = Counter[str](), []
    for first, *others in alike:
        path = first.question.path
        weighed.append((first.weight * _AGAIN ** taken[path], first, others))
        taken[path] += 1
    shown = sorted(weighed, key=lambda each: -each[0])
    places = [_item(context, first, others) for _, first, others in shown[:_MOST_QUESTIONS]]
    offer = (
        f"{count(len(shown), 'open question')} about numbers and workarounds." if shown else "None was found."
    )
    content = {
        "offer": offer,
        "places": places,
        "total": len(places),
        "found": len(shown),
        "since": context.active_since,
    }
    return context.page("knowledge-at-risk", "Knowledge at risk", offer, content)


def _sameness(question: OpenQuestion) -> tuple[str, str]:
    """Wording that names no code fits any place, so it is the same question only within one file."""
    return question.wording, "" if "`" in question.wording else question.path


def _names_in_reasons(context: PageContext) -> set[str]:
    """A document or a thread that gives a reason and names a constant is what `why` answers with."""
    stated = (
        item
        for item in context.corpus.knowledge.evidence.values()
        if item.has_current_reason and item.strength * NAMED >= STATED_FOR_LINES
        if not (item.spans or item.explains or item.retracted_on)
    )
    return {name for item in stated for name in possible_names(item.reason)}


def _unexplained(
    context: PageContext, path: str, questions: list[OpenQuestion], argued: set[str]
) -> Iterator[_Unexplained]:
    corpus, importance = context.corpus, context.outline.importance
    marked = [Span(path, mark.start, mark.end) for mark in corpus.marks.get(path, ())]
    for question in questions:
        around = innermost(corpus.code.by_path[path], question.start)
        holder, place = around.id if around else path, Span(path, question.start, question.end)
        if holder in context.structure.tests or any(map(place.overlaps, marked)):
            continue
        if question.constant and question.constant.name in argued:
            continue
        runs = (run for run in corpus.history.lineage.get(path, ()) if run.start <= question.start <= run.end)
        commits = corpus.history.commits
        writers = tuple(commits[key] for run in runs for key in run.commits if key in commits)
        weight = question.weight * (0.5 + (importance.get(path, 0.0) + importance.get(holder, 0.0)) / 2)
        if writers and not any(context.is_active(commit.author) for commit in writers):
            weight *= _UNTENDED
        yield _Unexplained(question, holder, writers, round(weight, 4))


def _item(context: PageContext, one: _Unexplained, others: list[_Unexplained]) -> Item:
    question, linker = one.question, context.linker
    path, span = question.path, (question.start, question.end)
    wording = say(*(code(part) if at % 2 else part for at, part in enumerate(question.wording.split("`"))))
    text = context.corpus.snapshot.files[path].text.split("\n")[question.start - 1 : question.end]
    source = " ".join(" ".join(text).split())[:_LONGEST_CODE]
    again = listed([_place(context, other.question) for other in others], 3)
    return Item(
        wording,
        lines(_place(context, question), say("in ", linker.node(one.holder)) if one.holder != path else None),
        notes=lines(
            None if question.constant else code(source),
            _whom_to_ask(context, one),
            sentence("Likewise at", again),
        ),
        unexplained=question.constant.id if question.constant else Target(path, path, span, "lines").name,
    )


def _place(context: PageContext, question: OpenQuestion) -> Link:
    address = context.linker.source(question.path, (question.start, question.end)).address
    return Link(f"{context.linker.file(question.path, short=True).text}:{question.start}", address, code=True)


def _whom_to_ask(context: PageContext, one: _Unexplained) -> Text:
    """Only people who are still here are named."""
    active = [commit for commit in one.writers if commit.by_person and context.is_active(commit.author)]
    owners = context.corpus.history.owners.get(one.question.path, ())
    keeper = next((owner.name for owner in owners if context.is_active(owner.name)), None)
    origin = one.writers[0] if one.writers else None
    written = Text()
    if origin:
        written = say(
            "It goes back to ", context.linker.commit(origin.id), f" ({origin.date})." if origin.date else "."
        )
    if active:
        ask = f"Ask {active[0].author}, who {'wrote' if active[0] is origin else 'changed'} it."
    elif keeper:
        ask = f"Ask {keeper}, who knows this file."
    elif named := context.corpus.history.code_owners.get(one.question.path):
        ask = f"Ask {named[0]}, named in CODEOWNERS."
    else:
        ask = "Nobody who wrote this file is still active." if owners else ""
    return joined([ask, written], " ")
