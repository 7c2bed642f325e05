"""What a topic's page shows of its flow. As in `pages`, none of it is markup."""

from dataclasses import dataclass

from wikigen.model.pages import Item, Link, Quote, Text


@dataclass(frozen=True, slots=True)
class ListedLine:
    number: int
    text: Text
    is_comment: bool = False
    leads_to: tuple[int, ...] = ()  # the numbers of the steps that it calls


@dataclass(frozen=True, slots=True)
class CodeListing:
    path: str
    runs: tuple[tuple[ListedLine, ...], ...]  # each is unbroken in the file
    plain: Quote  # all runs as one text, with a line of dots for each gap
    source: Link


@dataclass(frozen=True, slots=True)
class WalkStep:
    item: Item  # its name, how it is reached, and its documentation
    listing: CodeListing | None  # None where another topic shows these lines
    reasons: tuple[Quote, ...] = ()
    notes: tuple[Text, ...] = ()
    is_folded: bool = False


@dataclass(frozen=True, slots=True)
class SequenceCall:
    link: Link
    source: int | None  # a position among the lanes; None for the call from outside
    target: int
    depth: int
    is_handed_on: bool = False


@dataclass(frozen=True, slots=True)
class SequenceDiagram:
    lanes: tuple[Link, ...]
    calls: tuple[SequenceCall, ...]  # one for each step, in order
