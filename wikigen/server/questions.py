"""A request's question, with what it points at in the newest build, and its answer as the panel needs it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import msgspec

from wikigen.answer.conversation import in_conversation, label_of
from wikigen.answer.json_output import Json, panel_json
from wikigen.answer.moved_lines import Fingerprints
from wikigen.answer.part_reasons import explain_target
from wikigen.answer.site_targets import locate
from wikigen.api import WikiReader, check_question
from wikigen.errors import UsageError
from wikigen.model.answers import (
    DEFAULT_CITATIONS,
    MAX_QUESTION_LENGTH,
    Answer,
    Line,
    Piece,
    Question,
    Target,
    Turn,
)
from wikigen.model.cards import SHORT_COMMIT
from wikigen.storage.catalog import Catalog
from wikigen.text.rest_roles import without_roles

_TURNS_REMEMBERED = 24


class _Earlier(msgspec.Struct):
    question: str
    answer: str
    target: str | None = None
    at: str | None = None


class Asked(msgspec.Struct):
    question: str
    target: str | None = None
    at: str | None = None
    history: list[_Earlier] | None = None


def read_request(body: bytes) -> Asked:
    try:
        asked = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=Asked)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(
            f'The request is not understood ({error}); send JSON such as {{"question": "..."}}.'
        ) from None
    check_question(asked.question)
    return asked


def answer_request(
    reader: WikiReader, asked: Asked, on_step: Callable[[str], None] = lambda _: None
) -> Answer:
    catalog = reader.store().catalog
    remarks: dict[Target, str] = {}
    gone: set[Target] = set()

    @cache
    def focus_of(text: str | None, at: str | None) -> Target | None:
        if not text:
            return None
        found = locate(catalog, text, at)
        # What is gone keeps its place in the conversation, or an older subject would be taken for it.
        target = found.target or Target(text, "", None, "page")
        remarks[target] = found.remark
        if not found.target:
            gone.add(target)
        return target

    earlier = tuple(
        Turn(
            turn.question[:MAX_QUESTION_LENGTH],
            turn.answer[:MAX_QUESTION_LENGTH],
            turn.target,
            focus_of(turn.target, turn.at),
        )
        for turn in (asked.history or [])[-_TURNS_REMEMBERED:]
    )
    question = Question(asked.question, earlier, focus_of(asked.target, asked.at))
    pointed_at = in_conversation(question, catalog.name)[1] if any(remarks.values()) else None
    if pointed_at in gone:
        return Answer("not_recorded", [Line.of(remarks[pointed_at])])
    if question.focus in gone:
        question = replace(question, focus=None)
    answer = reader.answer(question, on_step=on_step, needs_model=False)
    return _with_remark(answer, remarks[pointed_at]) if pointed_at else answer


def explain_request(reader: WikiReader, text: str, at: str | None) -> Answer:
    if not at:
        return reader.explain(text)
    store = reader.store()
    found = locate(store.catalog, text, at)
    if found.target is None:
        return Answer("not_recorded", [Line.of(found.remark)])
    answer = explain_target(store, found.target, DEFAULT_CITATIONS)
    return _with_remark(replace(answer, subject=label_of(store.catalog, found.target)), found.remark)


def for_panel(catalog: Catalog, answer: Answer) -> Json:
    """A tab keeps an answer through rebuilds, so each link to lines says how to find them again."""
    shown = panel_json(answer)
    fingerprints = cache(lambda path: (file := catalog.files.get(path)) and Fingerprints(file.text))
    for fields, citation in zip(
        shown["citations"] + shown["leads"], answer.citations + answer.leads, strict=True
    ):
        fields["card"]["quote"] = citation.quote if citation.kind == "code" else without_roles(citation.quote)
        fields["card"]["title"] = without_roles(fields["card"]["title"])
        if citation.lines and (of_file := fingerprints(citation.ref)):
            fields["at"] = of_file.stamp(catalog.commit, citation.lines)
    return shown | {"lines": _panel_lines(answer), "commit": catalog.commit[:SHORT_COMMIT]}


def _panel_lines(answer: Answer) -> list[list[Piece]]:
    """A line that only quotes is left to its cards. Words that lead up to it get their numbers instead."""
    lines: list[list[Piece]] = []
    for line in answer.lines:
        pieces = [without_roles(piece) if isinstance(piece, str) else piece for piece in line.pieces]
        if pieces and not line.only_quotes:
            lines.append(pieces)
        elif pieces and lines and str(lines[-1][-1]).endswith(":"):
            lines[-1] += [" ", *(piece for piece in pieces if isinstance(piece, int))]
    return lines


def _with_remark(answer: Answer, remark: str) -> Answer:
    return replace(answer, lines=[Line.of(remark), *answer.lines]) if remark else answer
