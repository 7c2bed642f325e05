"""The numbered evidence of a prompt, and how a sentence comes to cite it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from wikigen.model.evidence import Citation, Evidence
from wikigen.model.files import SourceFile
from wikigen.model.ids import NodeId
from wikigen.model.kinds import Kind
from wikigen.reasons.passages import best_passage
from wikigen.storage.cache import content_key
from wikigen.text.tokens import terms

LONGEST_SOURCE = 1500  # characters
_QUOTED_LINES = 8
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
        return len(self.label.encode()) + len(self.text.encode())

    def cite(self, sentence: str, for_reason: bool) -> Citation:
        """The passage that is closest to the sentence; for a reason, the source's own wording of it."""
        item = self.evidence
        assert item is not None
        wanted = set(terms(sentence))
        if item.kind == "code":
            return item.cite(_closest_lines(item.text, wanted))
        quote = best_passage(self.text, wanted) or self.text.strip()
        if for_reason and item.reason and _shared(item.reason, wanted) >= _shared(quote, wanted):
            quote = item.reason
        return item.cite(quote)


def from_evidence(item: Evidence, note: str = "", quote: str = "", outdated: bool = False) -> PromptSource:
    """A long text is cut down to the part around `quote`, or around its reason."""
    # A label is part of the digest by which kept prose is found, so its wording must not change.
    kind = item.traits.cited_as
    where = f"commit {item.ref[:8]}" if kind == "commit" else f"{kind.replace('_', ' ')} {item.ref}"
    # Who last touched a file, and when, says nothing of one passage in it.
    credit = (
        [item.author and f"by {item.author}", item.date]
        if item.traits.cited_as not in ("comment", "doc")
        else []
    )
    title = item.title.partition(": ")[0] if item.kind == "changelog" else item.title  # only the release
    title = "" if title in item.text else title
    label = _label([where, title[:120], *credit, item.fate, note])
    text = _around(item.text, quote or item.reason)
    return PromptSource(label, text, item, names_of(item.about), outdated=outdated or bool(item.fate))


def from_passage(item: Evidence, quote: str) -> PromptSource:
    """One passage alone, under the subject that gives it its meaning."""
    source = from_evidence(item)
    title = "" if item.title in quote or item.title[:120] in source.label else item.title[:120]
    return replace(source, label=_label([source.label, title]), text=_around(quote, ""))


def from_lines(
    file: SourceFile, lines: tuple[int, int], commit: str, node: str, label: str, kind: Kind = "code"
) -> PromptSource:
    passage = "\n".join(file.text.split("\n")[lines[0] - 1 : lines[1]])
    item = Evidence(node, kind, file.path, NodeId.parse(node).short, passage, lines=lines, commit=commit)
    text = passage[:LONGEST_SOURCE] if kind != "code" else dense(passage.split("\n"))
    return PromptSource(_label([label]), text, item, names_of([node]))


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


def shortened(source: PromptSource, length: int) -> PromptSource:
    """The source cut to `length`. Citations still record the whole source, which later builds look up."""
    if len(source.text) <= length:
        return source
    reason = source.evidence.reason if source.evidence else ""
    return replace(source, text=_around(source.text, reason, length), beneath=source.originals)


def dense(lines: Iterable[str]) -> str:
    """Code without blank lines or common indentation, cut at a line's end."""
    filled = [line.rstrip() for line in lines if line.strip()]
    indent = min((len(line) - len(line.lstrip()) for line in filled), default=0)
    text = "\n".join(line[indent:] for line in filled)
    return text if len(text) <= LONGEST_SOURCE else _around(text, "")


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


def _closest_lines(code: str, wanted: set[str]) -> str:
    lines = code.split("\n")
    found = [wanted.intersection(terms(line)) for line in lines]
    starts = [start for start, line in enumerate(lines) if line.strip()] or [0]
    best = max(starts, key=lambda start: len(set().union(*found[start : start + _QUOTED_LINES])))
    return "\n".join(lines[best : best + _QUOTED_LINES]).rstrip()[:LONGEST_SOURCE]


def _shared(text: str, wanted: set[str]) -> int:
    return len(wanted.intersection(terms(text)))
