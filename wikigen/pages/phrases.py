"""Sentences put together from words and links."""

from collections.abc import Sequence

from wikigen.model.pages import HiddenMarkup, Item, Link, Text

Piece = str | Link | Text


def say(*pieces: Piece) -> Text:
    parts: list[str | Link | HiddenMarkup] = []
    for piece in pieces:
        if isinstance(piece, Text):
            parts += piece.parts
        elif piece:
            parts.append(piece)
    return Text(tuple(parts))


def lines(*pieces: Piece | None) -> tuple[Text, ...]:
    """Each piece that is not empty, as a text of its own."""
    return tuple(piece if isinstance(piece, Text) else Text((piece,)) for piece in pieces if piece)


def joined(pieces: Sequence[Piece | None], between: str) -> Text:
    return say(*[part for piece in pieces if piece for part in (between, piece)][1:])


def listed(pieces: Sequence[Piece], most: int | None = None, total: int = 0) -> Text:
    """As in "a, b and 7 more". `total` counts those too that the caller has left out."""
    shown = list(pieces[:most])
    if more := max(total, len(pieces)) - len(shown):
        shown.append(f"{more:,} more")
    return joined([joined(shown[:-1], ", "), *shown[-1:]], " and ")


def sentence(opening: Piece, content: Text) -> Text:
    """Empty where there is no content."""
    return say(opening, " ", content, ".") if content else Text()


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def code(text: str) -> Link:
    return Link(text, "", code=True)


def words_of(text: Text) -> str:
    """As a reader sees it, on one line."""
    shown = (
        part if isinstance(part, str) else part.text
        for part in text.parts
        if not isinstance(part, HiddenMarkup)
    )
    return " ".join("".join(shown).split())


def first_items(items: list[Item], most: int, noun: str) -> list[Item]:
    more = len(items) - most
    return with_rest(items[:most], more, count(more, f"more {noun}"))


def with_rest(items: list[Item], more: int, rest: str) -> list[Item]:
    """A list that was cut ends by saying how much was left out."""
    return [*items, Item(Text(), lines(f"and {rest}"))] if more > 0 else items
