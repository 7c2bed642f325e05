"""The numbered evidence of a prompt, and how it is cut to fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from msgspec.structs import replace as with_fields

from wikigen.llm.verify.comments import with_short_comments
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import CODE_HAS_CHANGED, Citation, Evidence
from wikigen.model.files import SourceFile
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.model.kinds import Kind
from wikigen.storage.cache import content_key

# Kept prose is found by the digest of a text, so a change to these lengths would take it off its pages.
LONGEST_SOURCE = 1500  # characters of an excerpt
LONGEST_CODE = 16_000
_LONGEST_PROSE = 6000
_LONGEST_LABEL = 300


@dataclass(frozen=True)
class PromptSource:
    """Neither its label nor its text has a line number, so both stay the same when code moves."""

    label: str
    text: str
    evidence: Evidence | None = None  # what is quoted when it is cited
    names: frozenset[str] = frozenset()  # that the graph ties to it, in lower case
    beneath: tuple["PromptSource", ...] = ()  # for a checked sentence of the model's: what that rests on
    outdated: bool = False
    whole_length: int = 0  # of the text before it was cut
    excerpt: "PromptSource | None" = None  # the shorter source that it extends
    calls: tuple[str, ...] = ()  # the ids of what it calls, in order
    is_diff: bool = False

    @cached_property
    def digest(self) -> str:
        return content_key(self.label, self.text.split(), [source.digest for source in self.beneath])

    @property
    def originals(self) -> tuple["PromptSource", ...]:
        return self.beneath or (self,)

    @property
    def is_code(self) -> bool:
        return self.evidence is not None and self.evidence.kind == "code"

    @property
    def size(self) -> int:
        return self.overhead + len(self.text.encode())

    @property
    def overhead(self) -> int:
        return len(self.heading.encode())

    @property
    def is_cut(self) -> bool:
        return len(self.text) < self.whole_length

    @property
    def heading(self) -> str:
        """The label, with what a prompt says beside it. That is no part of the digest."""
        own = NodeId.parse(self.evidence.id).path if self.evidence else ""
        called = [node.short if (node := NodeId.parse(one)).path == own else one for one in self.calls]
        heading = f"{self.label}, which calls {', '.join(called)}" if called else self.label
        if self.is_cut:
            heading += f" (cut: only {max(100 * len(self.text) // self.whole_length, 1)}% of it is shown)"
        return heading

    @property
    def known(self) -> frozenset[str]:
        """The names that a sentence on it may use."""
        return self.names | names_of(self.calls)

    def extended(self, text: str) -> "PromptSource":
        """With more of its text. Sentences that were kept for the shorter text still find that."""
        return self if text == self.text else replace(self, text=text, excerpt=self)


def from_evidence(item: Evidence, note: str = "", quote: str = "", outdated: bool = False) -> PromptSource:
    """A long text is cut down to the part around `quote`, or around its reason."""
    # A label is part of the digest by which kept prose is found, so neither its wording nor the
    # length of a commit's id may change.
    kind = item.traits.cited_as
    where = (
        f"commit {item.ref[:SHORT_COMMIT]}" if kind == "commit" else f"{kind.replace('_', ' ')} {item.ref}"
    )
    # Who last touched a file, and when, says nothing of one passage in it.
    credit = (
        [item.author and f"by {item.author}", item.date]
        if item.traits.cited_as not in ("comment", "doc")
        else []
    )
    title = item.title.partition(": ")[0] if item.kind == "changelog" else item.title  # only the release
    title = "" if title in item.text else title
    if item.kind == "note" and item.target:  # Its title has a line number.
        where, title = f"the team's own note on {item.target.node}, which overrules other sources", ""
    fate = item.fate or (CODE_HAS_CHANGED if item.is_overtaken(quote or item.reason) else "")
    label = _label([where, title[:120], *credit, fate, note])
    text = _around(item.text, quote or item.reason)
    is_past, length = outdated or bool(item.fate), len(item.text.strip())
    return PromptSource(label, text, item, names_of(item.about), outdated=is_past, whole_length=length)


def from_passage(item: Evidence, quote: str) -> PromptSource:
    """One passage alone, under the subject that gives it its meaning."""
    source = from_evidence(item)
    title = "" if item.title in quote or item.title[:120] in source.label else item.title[:120]
    return replace(
        source, label=_label([source.label, title]), text=_around(quote, ""), whole_length=len(quote.strip())
    )


def from_lines(
    file: SourceFile, lines: tuple[int, int], commit: str, node: str, label: str, kind: Kind = "code"
) -> PromptSource:
    passage = "\n".join(file.text.split("\n")[lines[0] - 1 : lines[1]])
    item = Evidence(node, kind, file.path, NodeId.parse(node).short, passage, lines=lines, commit=commit)
    text = passage[:LONGEST_SOURCE] if kind != "code" else dense(passage.split("\n"))
    length = len(passage if kind != "code" else dense(passage.split("\n"), None))
    return PromptSource(_label([label]), text, item, names_of([node]), whole_length=length)


def from_diff(commit: Commit) -> PromptSource:
    item = Evidence(commit.id, "commit", commit.id, commit.subject, commit.message, commit=commit.id)
    paths = [change.today for change in commit.changes if change.today]
    label = f"diff of commit {commit.id[:SHORT_COMMIT]}, its first changed lines without their indentation"
    item = with_fields(item, author=commit.author, date=commit.date)
    return PromptSource(label, commit.diff_text, item, names_of(paths), is_diff=True)


def from_sentence(
    text: str, about: str, cited: Iterable[PromptSource], names: frozenset[str]
) -> PromptSource:
    """A sentence that passed the check, as evidence for a summary of summaries."""
    beneath = originals_of(cited)
    return PromptSource(
        _label([about]), text, None, names, beneath, any(source.outdated for source in beneath)
    )


def as_evidence(cited: Citation) -> Evidence:
    """For a quotation whose source is not among the build's evidence."""
    return Evidence(
        cited.ref, cited.kind, cited.ref, cited.title, cited.quote,
        lines=cited.lines, commit=cited.commit, author=cited.author, date=cited.date, url=cited.url,
    )  # fmt: skip


def originals_of(cited: Iterable[PromptSource]) -> tuple[PromptSource, ...]:
    return tuple({original.digest: original for source in cited for original in source.originals}.values())


def in_full(source: PromptSource, quote: str = "") -> PromptSource:
    """The whole of an excerpt's text, up to a limit that is the same for every model."""
    item = source.evidence
    assert item is not None
    if source.is_code:
        return source.extended(dense(item.text.split("\n"), LONGEST_CODE))
    return source.extended(_around(item.text, quote or item.reason, _LONGEST_PROSE))


def shortened(source: PromptSource, length: int) -> PromptSource:
    """The source cut to `length`. Citations still record the whole source, which later builds look up."""
    if len(source.text) <= length:
        return source
    reason = source.evidence.reason if source.evidence else ""
    # A long docstring must not crowd out the statements beneath it.
    text = with_short_comments(source.text) if source.is_code else source.text
    whole_length = max(source.whole_length, len(source.text))
    return replace(
        source, text=_around(text, reason, length), beneath=source.originals, whole_length=whole_length
    )


def with_short_docs(source: PromptSource) -> PromptSource:
    """Code with all its statements, and only the opening of a long docstring."""
    return shortened(source, len(with_short_comments(source.text))) if source.is_code else source


def fitted(sources: Sequence[PromptSource], room: int, least: int) -> list[PromptSource]:
    """As many of the first sources as can have `least` bytes each, with the longest cut until all fit."""
    floors = accumulate(min(source.size, source.overhead + least) for source in sources)
    kept = [source for source, floor in zip(sources, floors, strict=True) if floor <= room] or list(
        sources[:1]
    )
    left, cut = room - sum(source.overhead for source in kept), {}
    for rank, source in enumerate(sorted(kept, key=lambda source: source.size - source.overhead)):
        share, size = max(left // (len(kept) - rank), least), max(len(source.text.encode()), 1)
        cut[source.digest] = shorter = shortened(source, share * len(source.text) // size)
        left -= len(shorter.text.encode())
    return [cut[source.digest] for source in kept]


def dense(lines: Iterable[str], longest: int | None = LONGEST_SOURCE) -> str:
    """Code without blank lines or common indentation, cut at a line's end."""
    filled = [line.rstrip() for line in lines if line.strip()]
    indent = min((len(line) - len(line.lstrip()) for line in filled), default=0)
    text = "\n".join(line[indent:] for line in filled)
    return text if longest is None or len(text) <= longest else _around(text, "", longest)


def distinct_sources(sources: Iterable[PromptSource]) -> tuple[PromptSource, ...]:
    return tuple({source.digest: source for source in sources if source.text}.values())


def names_of(nodes: Iterable[str]) -> frozenset[str]:
    """The ways to write each of `src/app.py::App.run`: whole, its path, file, folders and names."""
    names = set()
    for node in nodes:
        path, symbol = NodeId.parse(node.lower())
        *folders, file = path.split("/")
        names |= {node.lower(), path, file, file.partition(".")[0], *folders, symbol, *symbol.split(".")}
    return frozenset(names - {""})


def _label(parts: Iterable[str | None]) -> str:
    return " ".join(", ".join(filter(None, parts)).split())[:_LONGEST_LABEL]


def _around(text: str, focus: str, length: int = LONGEST_SOURCE) -> str:
    """An unbroken passage around `focus`. It begins at the text's start if `focus` still fits then."""
    if len(text) <= length:
        return text.strip()
    at = max(text.find(focus), 0)
    start = 0
    if at + len(focus) > length:
        earliest = max(at - max(length - len(focus), 0) // 2, 0)
        start = text.find("\n", earliest, at) + 1 or at
    passage = text[start : start + length]
    end = max(passage.rfind("\n"), passage.rfind(". ") + 1)
    return (passage[:end] if end > max(length // 2, at - start + len(focus)) else passage).strip()
