"""The words of a review that its text and its Markdown share. None of them is escaped here."""

from collections import Counter
from collections.abc import Sequence

from wikigen.model.cards import Card
from wikigen.model.evidence import Citation
from wikigen.model.graph import Node
from wikigen.model.ids import NodeId
from wikigen.review.report import DisturbedReason, FileSummary, ForgottenFile, RepeatedAttempt

MOST_ITEMS = 8  # under one heading
MOST_NAMES = 5  # in one list
MOST_FILES = 20


def place_of(item: DisturbedReason | RepeatedAttempt) -> str:
    return f"{item.path}:" + "-".join(dict.fromkeys(map(str, item.lines)))


def effect_of(reason: DisturbedReason) -> str:
    if reason.call:
        return f"Stops calling {NodeId.parse(reason.call).qualified_name}"
    return "Removed" if reason.effect == "removes" else "Changed"


def outcome_of(attempt: RepeatedAttempt) -> str:
    if attempt.outcome == "dropped":
        return f"The dependency {attempt.dependency} was dropped"
    return "This was reverted" if attempt.outcome == "reverted" else "A proposal like this was turned down"


def source_of(citation: Citation) -> str:
    card = Card.of(citation)
    return " · ".join(filter(None, [f"{card.label} {card.place}", card.title, *card.facts]))


def habit_of(file: ForgottenFile) -> str:
    verb = "got a new file" if file.path.endswith("/") else "changed"
    return f"{verb} in {file.together} of the last {file.of} commits to {file.changed}"


def size_of(file: FileSummary) -> str:
    reasons = f", {file.reasons} recorded reason{'s' if file.reasons > 1 else ''}" if file.reasons else ""
    return f"+{file.added} -{file.removed}{reasons}"


def part_names(parts: Sequence[Node]) -> list[str]:
    return [one.name if one.label == "Route" else f"{one.label.lower()} {one.name}" for one in parts]


def names_of_tests(tests: Sequence[Node]) -> list[str]:
    """A file stands for its tests where several of them are to be run."""
    counts = Counter(test.path for test in tests)
    return list(
        dict.fromkeys(test.path if test.path and counts[test.path] > 1 else test.id for test in tests)
    )


def and_more(count: int, shown: int) -> str:
    return f"and {count - shown:,} more" if count > shown else ""
