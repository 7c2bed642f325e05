"""A review for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from wikigen.answer.format import flowing
from wikigen.model.evidence import Citation
from wikigen.review import wording
from wikigen.review.report import Review


class TextLine(NamedTuple):
    text: str
    indent: str = ""
    style: Literal["bold", "dim"] | None = None


def review_text(review: Review) -> list[TextLine]:
    """No lines at all if there is nothing to say."""
    if review.is_empty:
        return []
    reasons = [
        _item(f"{wording.place_of(one)}: {wording.effect_of(one)}", one.citation) for one in review.reasons
    ]
    attempts = [
        _item(f"{wording.place_of(one)}: {wording.outcome_of(one)}", one.citation)
        for one in review.tried_before
    ]
    decisions = [_item(one.title, *one.citations[:1]) for one in review.other_decisions]
    forgotten = [[TextLine(f"{one.path} {wording.habit_of(one)}", "  ")] for one in review.forgotten]
    files = [[TextLine(f"{one.path}: {wording.size_of(one)}", "  ")] for one in review.files]
    lists = [
        *_names("Reaches", wording.part_names(review.affected)),
        *_names("Tests to run", wording.names_of_tests(review.tests)),
        *_names("People to ask", review.reviewers),
    ]
    sections = [
        _section("Tried before", attempts),
        _section("Reasons that this change disturbs", reasons),
        _section("Decisions about this code", decisions),
        _section("Perhaps forgotten", forgotten),
        _section("By file", files, wording.MOST_FILES),
        lists,
    ]
    return [line for section in sections if section for line in (TextLine(""), *section)][1:]


def _item(heading: str, *citations: Citation) -> list[TextLine]:
    lines = [TextLine(heading, "  ")]
    for citation in citations:
        lines.append(TextLine(flowing(citation.quote), "    > "))
        lines += [
            TextLine(text, "    ", "dim") for text in (wording.source_of(citation), citation.url) if text
        ]
    return lines


def _section(title: str, items: list[list[TextLine]], most: int = wording.MOST_ITEMS) -> list[TextLine]:
    lines = [line for item in items[:most] for line in item]
    if more := wording.and_more(len(items), most):
        lines.append(TextLine(f"{more}; --json lists all", "  ", "dim"))
    return [TextLine(title, style="bold"), *lines] if items else []


def _names(title: str, names: Sequence[str]) -> Iterator[TextLine]:
    shown = [*names[: wording.MOST_NAMES], wording.and_more(len(names), wording.MOST_NAMES)]
    if names:
        yield TextLine(f"{title}: {', '.join(filter(None, shown))}")
