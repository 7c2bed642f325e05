"""Which of its sources a checked sentence cites, and which passage of each."""

from collections.abc import Sequence

from wikigen.llm.prompt_sources import LONGEST_SOURCE, PromptSource
from wikigen.llm.verify.clauses import ParsedText
from wikigen.llm.verify.judge import Passed
from wikigen.llm.verify.overlap import reason_in
from wikigen.llm.verify.quotations import is_quoted_from
from wikigen.model.evidence import Citation
from wikigen.model.ids import NodeId
from wikigen.model.pages import Statement
from wikigen.reasons.passages import best_passage
from wikigen.text.tokens import terms

_MOST_CITATIONS = 5
_QUOTED_LINES = 8
_LEAST_GAIN = 2  # terms of the sentence that a further source must add


def statement(passed: Passed) -> Statement:
    sources = _relevant(passed)
    if passed.topic == "reason":
        sources.sort(key=lambda source: not (source.evidence and source.evidence.reason))
    cited = {_citation(source, passed): source.evidence for source in sources[:_MOST_CITATIONS]}
    evidence = tuple(item.id for item in cited.values() if item)
    return Statement(passed.text, passed.topic, tuple(cited), evidence, passed.section)


def _relevant(passed: Passed) -> list[PromptSource]:
    """Those that it names or that were quoted for it, then those that have most of its other words.

    A summary inherits every source of the sentences that it sums up, and speaks of only a few.
    """
    names = [word.text for word in ParsedText(passed.text).words if word.is_name]
    chosen = [source for name in names for source in _named(name, passed.sources)]
    chosen += [source for source in passed.sources if _quotes_in(source, passed)]
    chosen = list({source.digest: source for source in chosen}.values())
    found = {source.digest: set(terms(f"{source.label} {source.text}")) for source in passed.sources}
    wanted = set(terms(passed.text)).difference(*(found[source.digest] for source in chosen))
    while True:
        best = max(passed.sources, key=lambda source: len(wanted & found[source.digest]))
        if chosen and len(wanted & found[best.digest]) < _LEAST_GAIN:
            return chosen
        chosen.append(best)
        wanted -= found[best.digest]


def _named(name: str, sources: Sequence[PromptSource]) -> list[PromptSource]:
    """The definition of a symbol, or the top level of a file."""

    def is_named(source: PromptSource) -> bool:
        node = NodeId.parse(source.evidence.id if source.evidence else "")
        return source.is_code and (
            f".{node.qualified_name}".endswith(f".{name}")
            if node.name
            else f"/{node.path}".endswith(f"/{name}")
        )

    return list(filter(is_named, sources))[:1]


def _quotes_in(source: PromptSource, passed: Passed) -> list[str]:
    return [quote for quote in passed.quotes if is_quoted_from(quote, source.text)]


def _citation(source: PromptSource, passed: Passed) -> Citation:
    """The passage that was quoted for the sentence, or is closest to it; for a reason, its own wording."""
    item = source.evidence
    assert item is not None
    wanted = set(terms(" ".join(_quotes_in(source, passed)) or passed.text))
    if item.kind == "code":
        reason = set(terms(reason_in(passed.text))) if passed.topic == "reason" else set()
        return item.cite(_closest_lines(item.text, wanted, reason))
    # A diff is redacted line by line and never published, so its commit's message stands for it.
    text = item.text[:LONGEST_SOURCE] if source.is_diff else source.text
    quote = best_passage(text, wanted) or text.strip()[:LONGEST_SOURCE]
    if passed.topic == "reason" and item.reason and _shared(item.reason, wanted) >= _shared(quote, wanted):
        quote = item.reason
    return item.cite(quote)


def _closest_lines(code: str, wanted: set[str], reason: set[str]) -> str:
    """A reason is shown beside these lines, so its terms count before the others."""
    lines = code.split("\n")
    found = [set(terms(line)) for line in lines]
    starts = [start for start, line in enumerate(lines) if line.strip()] or [0]

    def merit(start: int) -> tuple[int, int]:
        shown = set().union(*found[start : start + _QUOTED_LINES])
        return len(shown & reason), len(shown & wanted)

    best = max(starts, key=merit)
    return "\n".join(lines[best : best + _QUOTED_LINES]).rstrip()[:LONGEST_SOURCE]


def _shared(text: str, wanted: set[str]) -> int:
    return len(wanted.intersection(terms(text)))
