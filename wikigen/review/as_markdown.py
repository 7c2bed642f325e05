"""A review as Markdown, for a pull request. It notifies nobody, and leaves no trace elsewhere."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from wikigen.answer.format import flowing
from wikigen.git.forge import GITHUB
from wikigen.model.evidence import Citation
from wikigen.render.inert_markdown import inert_code, inert_link, inert_text
from wikigen.review import wording
from wikigen.review.report import Review

MOST_BYTES = 60_000  # GitHub takes 65,536 characters, and the action adds a few.
_LONGEST_QUOTE, _LONGEST_NAME = 700, 300
_WITHOUT_BACKLINK = "https://redirect.github.com"
# Bots read a comment's source, where a code span does not hide their name.
_MENTION = re.compile(r"(?<![^\W_]|/)@(?=\w)")


def review_markdown(review: Review, with_chat: bool = False) -> str:
    """Empty if there is nothing to say."""
    if review.is_empty:
        return ""
    shown = review if with_chat else _without_chat(review)
    # One item under each heading always fits, because every text in it is cut.
    texts = (_markdown(shown, most) for most in range(wording.MOST_FILES, 0, -1))
    return next(text for text in texts if len(text.encode()) <= MOST_BYTES)


def _without_chat(review: Review) -> Review:
    """More people may read a pull request than the chat. A decision is worded from its first citation."""
    shown = replace(
        review,
        reasons=tuple(one for one in review.reasons if not _is_chat(one.citation)),
        tried_before=tuple(one for one in review.tried_before if not _is_chat(one.citation)),
        decisions=tuple(one for one in review.other_decisions if not _is_chat(*one.citations[:1])),
    )
    if count := review.findings - shown.findings:
        note = f"Left out because the source is imported chat: {count}. A review run locally shows it all."
        return replace(shown, warnings=(note, *shown.warnings))
    return shown


def _is_chat(*citations: Citation) -> bool:
    return any(one.kind == "chat" for one in citations)


def _markdown(review: Review, most_files: int) -> str:
    most = min(most_files, wording.MOST_ITEMS)
    reasons = (
        _item(f"{_code(wording.place_of(one))}: {_plain(wording.effect_of(one))}", one.citation)
        for one in review.reasons
    )
    attempts = (
        _item(f"{_code(wording.place_of(one))}: {_plain(wording.outcome_of(one))}", one.citation)
        for one in review.tried_before
    )
    decisions = (_item(_plain(one.title), *one.citations[:1]) for one in review.other_decisions)
    forgotten = (_item(f"{_code(one.path)} {_plain(wording.habit_of(one))}") for one in review.forgotten)
    files = (_item(f"{_code(one.path)}: {wording.size_of(one)}") for one in review.files)
    blocks = [
        _section("Tried before", attempts, len(review.tried_before), most),
        _section("Reasons that this change disturbs", reasons, len(review.reasons), most),
        _section("Decisions about this code", decisions, len(review.other_decisions), most),
        _section("Perhaps forgotten", forgotten, len(review.forgotten), most),
        _section("By file", files, len(review.files), most_files),
        _names("Reaches", wording.part_names(review.affected)),
        _names("Tests to run", wording.names_of_tests(review.tests)),
        _names("People to ask", review.reviewers),
        *map(_plain, review.warnings[: wording.MOST_NAMES]),
    ]
    return _MENTION.sub("@\u200b", "\n\n".join(filter(None, blocks))) + "\n"


def _item(heading: str, *citations: Citation) -> str:
    quotes = (
        f"\n  > “{_plain(flowing(one.quote), _LONGEST_QUOTE)}”\n\n"
        f"  {inert_link(_cut(wording.source_of(one), _LONGEST_NAME), _quiet_url(one))}"
        for one in citations
    )
    return f"- {heading}{''.join(quotes)}"


def _quiet_url(citation: Citation) -> str | None:
    """A forge notes on a linked ticket that it was mentioned, and GitLab does so on a commit too."""
    url = citation.url or ""
    if not url.startswith(f"{GITHUB}/"):
        return url if citation.traits.in_file else None
    return _WITHOUT_BACKLINK + url.removeprefix(GITHUB) if citation.traits.is_thread else url


def _section(title: str, items: Iterable[str], count: int, most: int) -> str:
    more = wording.and_more(count, most)
    lines = [f"### {title}\n", *islice(items, most), *([f"- {more}"] if more else [])]
    return "\n".join(lines) if count else ""


def _names(title: str, names: Sequence[str]) -> str:
    shown = [*map(_code, names[: wording.MOST_NAMES]), wording.and_more(len(names), wording.MOST_NAMES)]
    return f"**{title}:** {', '.join(filter(None, shown))}" if names else ""


def _plain(text: str, longest: int = _LONGEST_NAME) -> str:
    return inert_text(_cut(text, longest))


def _code(text: str) -> str:
    return inert_code(_cut(text, _LONGEST_NAME))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
