"""A review as Markdown, for a comment on a pull request."""

import re
from collections.abc import Sequence

from wikigen.answer.format import flowing
from wikigen.model.evidence import Citation
from wikigen.review import wording
from wikigen.review.report import Review


def review_markdown(review: Review) -> str:
    """Empty if there is nothing to say."""
    if review.is_empty:
        return ""
    reasons = [
        _item(f"{_code(wording.place_of(one))}: {_plain(wording.effect_of(one))}", one.citation)
        for one in review.reasons
    ]
    attempts = [
        _item(f"{_code(wording.place_of(one))}: {_plain(wording.outcome_of(one))}", one.citation)
        for one in review.tried_before
    ]
    decisions = [_item(_plain(one.title), *one.citations[:1]) for one in review.other_decisions]
    forgotten = [_item(f"{_code(one.path)} {_plain(wording.habit_of(one))}") for one in review.forgotten]
    files = [_item(f"{_code(one.path)}: {wording.size_of(one)}") for one in review.files]
    blocks = [
        _section("Tried before", attempts),
        _section("Reasons that this change disturbs", reasons),
        _section("Decisions about this code", decisions),
        _section("Perhaps forgotten", forgotten),
        _section("By file", files, wording.MOST_FILES),
        _names("Reaches", wording.part_names(review.affected)),
        _names("Tests to run", wording.names_of_tests(review.tests)),
        _names("People to ask", review.reviewers),
        *map(_plain, review.warnings),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _item(heading: str, *citations: Citation) -> str:
    quotes = (
        f"\n  > {_plain(flowing(one.quote))}\n\n  {_plain(wording.source_of(one))}" for one in citations
    )
    return f"- {heading}{''.join(quotes)}"


def _section(title: str, items: list[str], most: int = wording.MOST_ITEMS) -> str:
    more = wording.and_more(len(items), most)
    return "\n".join([f"### {title}\n", *items[:most], *([f"- {more}"] if more else [])]) if items else ""


def _names(title: str, names: Sequence[str]) -> str:
    shown = [*map(_code, names[: wording.MOST_NAMES]), wording.and_more(len(names), wording.MOST_NAMES)]
    return f"**{title}:** {', '.join(filter(None, shown))}" if names else ""


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#@|~!$])", r"\\\1", " ".join(text.split()))


def _code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
