"""Why the code is as it is: evidence, and the decisions that it adds up to."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import msgspec

from wikigen.model import grouped
from wikigen.model.graph import Edge, Node
from wikigen.model.kinds import EvidenceKind, Kind, traits_of
from wikigen.model.targets import Target

Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded", "unknown"]
Part = Literal["context", "choice", "reason", "consequences", "rejected"]
# Whether something still holds. Evidence only ever has one of the first four values.
Standing = Literal[
    "holds", "outdated", "rejected", "code gone",
    "proposed", "deprecated", "superseded", "reversed", "contradicted",
]  # fmt: skip
CODE_HAS_CHANGED = "the code has changed since this was written"
_FATES = {
    "outdated": "later reversed",
    "rejected": "turned down",
    "code gone": "not borne out by today's code",
}


@dataclass(frozen=True, slots=True)
class Citation:
    kind: Kind
    ref: str
    title: str
    quote: str  # one unbroken passage of the source
    lines: tuple[int, int] | None = None
    commit: str | None = None
    author: str | None = None
    date: str | None = None
    url: str | None = None
    standing: Literal["holds", "outdated", "unknown"] = "unknown"  # as checked against today's code

    @property
    def traits(self) -> EvidenceKind:
        return traits_of(self.kind, self.url)

    @property
    def caution(self) -> str:
        """What its title warns of, for places that show no title."""
        return CODE_HAS_CHANGED if self.title.endswith(f" ({CODE_HAS_CHANGED})") else ""


class References(msgspec.Struct, frozen=True, gc=False):
    """What a text refers to. They follow from the text alone, so they are cached with it."""

    names: tuple[str, ...] = ()  # words that may name a file or a symbol
    tickets: tuple[str, ...] = ()  # refs of issues and pull requests
    merges: tuple[str, ...] = ()  # those of the tickets that it merges
    closes: tuple[str, ...] = ()  # those of the tickets that it closes
    commits: tuple[str, ...] = ()  # words that may be commit ids
    adrs: tuple[int, ...] = ()
    addresses: tuple[str, ...] = ()
    fixed_by: tuple[str, ...] = ()  # the tickets and commits that are said to have settled its thread

    @property
    def settles(self) -> tuple[str, ...]:
        return tuple(ticket for ticket in self.tickets if ticket in self.merges or ticket in self.closes)


@dataclass(frozen=True, slots=True)
class Span:
    """Lines of a file as it is today."""

    path: str
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.path == other.path and self.start <= other.end and other.start <= self.end


class Passage(msgspec.Struct, frozen=True, gc=False):
    """A paragraph or list item of some evidence: the unit that is judged and quoted."""

    start: int  # offsets in the evidence's text
    end: int
    gives_reason: float  # a probability
    gone: float = 0.0  # the share of the names in it that were code and are no longer in the repository
    best_match: float = 0.0  # how well it matches the lines of its commit that it matches best
    code_has_changed: bool = False  # It names something that its commits brought, and that has been replaced.


class Evidence(msgspec.Struct, frozen=True, gc=False):
    """One message, section, entry or comment that somebody wrote.

    Every build copies each several times, and a struct is copied much faster than a dataclass.
    """

    id: str  # unique, and the same after lines have moved; a commit message's is the commit's id
    kind: Kind
    ref: str
    title: str
    text: str  # verbatim but for redaction: whatever is quoted is a substring of it
    reason: str = ""  # the passage of `text` that gives the reason; empty when it gives none
    strength: float = 0.0  # 0 to 1: how much it explains
    lines: tuple[int, int] | None = None  # where `text` stands, if in a file: it starts on the first
    commit: str | None = None  # the commit itself, or the one at which the file was read
    author: str | None = None
    date: str | None = None
    url: str | None = None
    about: tuple[str, ...] = ()  # ids of the modules, symbols and documents that it concerns
    spans: tuple[Span, ...] = ()  # the very lines, where they are known
    explains: tuple[str, ...] = ()  # ids of the commits that it explains; a commit message explains its own
    outdated_by: str | None = None  # id of what reverted or superseded it, or of the ADR's own word for that
    rejected: bool = False  # it belongs to a proposal that was turned down
    references: References = References()
    headline: str = ""  # the title of the decision that it could be by itself; empty if it could be none
    part: Part | None = None  # its place in the argument of an ADR or a postmortem
    relevance: float = 1.0  # how likely it is that its reason is the reason for the change that it explains
    is_minor: bool = False  # its changelog files it under fixes, documentation or trivia
    passages: tuple[Passage, ...] = ()  # those that may give a reason, in order
    is_contradicted: bool = False  # nothing is known to have undone it, but today's code speaks against it
    target: Target | None = None  # the code that its author wrote it for, as in a note; where that is today
    retracted_on: tuple[Span, ...] = ()  # where a note says that it is not the reason
    shares_number: bool = False  # It is of a merge request, and an issue has or may get the same number.
    # A value in its `target` has changed since it was last edited, or a name in its title has been replaced.
    code_has_changed: bool = False
    other_refs: tuple[str, ...] = ()  # its `ref` before its repository or channel was renamed

    @property
    def traits(self) -> EvidenceKind:
        return traits_of(self.kind, self.url)

    @property
    def standing(self) -> Standing:
        if self.outdated_by:
            return "outdated"
        return "rejected" if self.rejected else "code gone" if self.is_contradicted else "holds"

    @property
    def no_longer_holds(self) -> bool:
        return self.standing in ("outdated", "code gone")

    @property
    def fate(self) -> str:
        """Its standing in words, empty if it holds. Kept prose is found by them, so they must not change."""
        return _FATES.get(self.standing, "")

    @property
    def has_current_reason(self) -> bool:
        return bool(self.reason) and self.standing == "holds"

    @property
    def tells_of_a_change(self) -> bool:
        """It tells of a change, so it may not be true today as a comment or a document is."""
        return self.kind == "changelog" or not self.traits.in_file

    def is_retracted_on(self, place: Span) -> bool:
        """Whether a note has taken it off all of these lines."""
        return any(
            span.path == place.path and span.start <= place.start and place.end <= span.end
            for span in self.retracted_on
        )

    def is_overtaken(self, quote: str) -> bool:
        """Whether these words of it are shown with the caution that the code has changed since."""
        overtaken = (self.quote(passage) for passage in self.passages if passage.code_has_changed)
        return self.code_has_changed or any(quote and (quote in one or one in quote) for one in overtaken)

    def cite(self, quote: str) -> Citation:
        """A citation of `quote`, a substring of `text`, with the lines narrowed to it."""
        lines, offset = self.lines, self.text.find(quote)
        if lines and offset >= 0 and self.kind != "note":  # TOML may spell a note's line ends as `\n`.
            first = lines[0] + self.text.count("\n", 0, offset)
            lines = (first, first + quote.count("\n"))
        kind = self.traits.cited_as
        title = f"{self.title} ({CODE_HAS_CHANGED})" if self.is_overtaken(quote) else self.title
        citation = Citation(
            kind, self.ref, title, quote, lines, self.commit, self.author, self.date, self.url
        )
        return replace(citation, standing="outdated") if self.outdated_by else citation

    def quote(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    origin: Kind
    title: str
    date: str | None
    status: Status
    superseded_by: str | None = None
    supersedes: tuple[str, ...] = ()
    affects: tuple[str, ...] = ()  # node ids, the most affected first
    citations: tuple[Citation, ...] = ()  # the best reason first
    evidence: tuple[str, ...] = ()  # ids, in order of time
    raw_status: str | None = None  # as an ADR words it
    context: Citation | None = None
    choice: Citation | None = None
    reason: Citation | None = None
    consequences: Citation | None = None
    rejected_options: tuple[Citation, ...] = ()
    reversal: Citation | None = None  # what reverted, removed or reversed it
    changed_methods: tuple[str, ...] = ()  # as they were called then
    replaced: tuple[str, ...] = ()  # names of the functions and files that it did away with
    code_gone: bool = False  # it had code, and none of it is left
    importance: float = 0.0
    aliases: tuple[str, ...] = ()  # the ids that its members would have alone
    numbers: tuple[int, ...] = ()  # that an ADR goes by
    chance: float | None = None  # the probability that it holds, where no record or rule settles its status
    is_contradicted: bool = False  # a language model found that today's code speaks against it
    lead: Citation | None = None  # where it has no reason: a section of a document that may give one

    @property
    def standing(self) -> Standing:
        if self.status != "accepted" and self.status != "unknown":
            return self.status
        if self.is_contradicted:
            return "contradicted"
        return "code gone" if self.code_gone else "reversed" if self.reversal else "holds"

    @property
    def origin_traits(self) -> EvidenceKind:
        return traits_of(
            self.origin, next((each.url for each in self.citations if each.kind == self.origin), None)
        )


@dataclass(frozen=True)
class Discussions:
    """Pull requests, issues and chat, tied to commits and code."""

    evidence: list[Evidence] = field(default_factory=list)  # one a message; a thread's share its `ref`
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)


@dataclass(frozen=True)
class Knowledge:
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by id
    decisions: list[Decision] = field(default_factory=list)  # most important first
    # Those with the knowledge labels and types, but for what `with_history` adds for each commit.
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    # The ids that explained changes would have as decisions. An earlier wiki may have had a page for any.
    explained_ids: list[str] = field(default_factory=list)
    hidden_commits: frozenset[str] = frozenset()  # those of the decisions that the settings hide
    symbols_changed: dict[str, tuple[str, ...]] = field(default_factory=dict)  # today's, by commit

    @cached_property
    def by_commit(self) -> dict[str, list[Evidence]]:
        return grouped((commit, item) for item in self.evidence.values() for commit in item.explains)

    @cached_property
    def by_node(self) -> dict[str, list[Evidence]]:
        return grouped((node, item) for item in self.evidence.values() for node in item.about)

    @cached_property
    def by_span_path(self) -> dict[str, list[Evidence]]:
        items = self.evidence.values()
        return grouped([(path, item) for item in items for path in {span.path for span in item.spans}])

    @cached_property
    def notes(self) -> list[Evidence]:
        return [item for item in self.evidence.values() if item.kind == "note"]

    @cached_property
    def threads(self) -> dict[str, list[Evidence]]:
        """The messages of each pull request, issue and chat thread, by its ref."""
        return grouped((item.ref, item) for item in self.evidence.values() if item.traits.is_thread)

    @cached_property
    def decision_of(self) -> dict[str, Decision]:
        """The most important decision that each piece of evidence belongs to."""
        return {member: decision for decision in reversed(self.decisions) for member in decision.evidence}
