"""What was weighed against a decision: proposals that were turned down, and options that its authors name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wikigen.decisions.members import quoted
from wikigen.model.evidence import Citation, Decision, Discussions, Evidence
from wikigen.reasons.passages import MAX_PASSAGE
from wikigen.reasons.ticket_uses import opening_times, threads_named
from wikigen.text.sentences import sentences

_MAX_OPTIONS = 4
_NAMES_OPTION = re.compile(
    r"\b(?:(?:i|we) (?:\w+ )?(?:considered|tried|thought about|looked at|could have|decided against"
    r"|ruled out)"
    r"|(?:an|another|one|the (?:only|other|obvious)) (?:alternative|option|approach) (?:\w+ ){0,3}(?:was|is"
    r"|would)"
    r"|alternatively|alternatives? considered|(?:was|were) (?:also )?(?:considered|rejected|ruled out))\b"
    r"|考虑过|尝试过|试过|另一[种个]方案"
)
# Such words offer the reader another way that works, and so tell of nothing that was given up.
_OFFERS = re.compile(
    r"\b(?:you|your|users? (?:can|may))\b|^\W*alternatively\b(?!.*\b(?:could|would|might)\b)"
)
_LOOKS_BACK = re.compile(r"\b(?:considered|tried|thought|looked|could have|decided|ruled out|rejected)\b|过")
_HINTS = re.compile(
    r"consider|tried|thought|looked|could have|against|ruled|alternat|option|approach|rejected|过|方案"
)


def with_alternatives(
    decisions: Sequence[Decision],
    evidence: Mapping[str, Evidence],
    discussions: Discussions,
) -> list[Decision]:
    proposals = _Proposals(discussions)

    def completed(decision: Decision) -> Decision:
        group = [evidence[member] for member in decision.evidence]
        reason = decision.reason.quote if decision.reason else ""
        named = {words: item for item in group for words in _named_options(item) if words not in reason}
        options = [] if decision.status == "rejected" else proposals.against(group)
        options += [item.cite(words) for words, item in named.items()]
        return replace(decision, rejected_options=(*decision.rejected_options, *options[:_MAX_OPTIONS]))

    return list(map(completed, decisions))


class _Proposals:
    """The pull requests and issues that were turned down, by the threads that they are linked with."""

    def __init__(self, discussions: Discussions) -> None:
        self._verdicts: dict[str, Evidence] = {}  # by thread: the words that turned it down
        for item in sorted(discussions.evidence, key=lambda item: item.strength):
            if item.rejected and item.reason:
                self._verdicts[item.ref] = item
        self._opened = opening_times(discussions)
        self._linked: dict[str, list[str]] = {}
        for edge in discussions.edges:
            for one, other in ((edge.source, edge.target), (edge.target, edge.source)):
                if edge.type in ("MENTIONS", "CLOSES") and other in self._verdicts:
                    self._linked.setdefault(one, []).append(other)

    def against(self, group: Sequence[Evidence]) -> list[Citation]:
        own = {item.ref for item in group}
        refs = dict.fromkeys(ref for item in group for ref in self._near(item) if ref not in own)
        return [quoted(self._verdicts[ref]) for ref in refs]

    def _near(self, item: Evidence) -> Iterator[str]:
        if item.traits.is_thread:
            yield from self._linked.get(item.ref, ())
        elif not item.traits.is_document:
            yield from (ticket for ticket in threads_named(item, self._opened) if ticket in self._verdicts)


def _named_options(item: Evidence) -> Iterator[str]:
    """Each sentence that names an alternative, with the next one, which is usually the objection."""
    if item.traits.cited_as in ("adr", "doc", "changelog", "issue") or not _HINTS.search(item.text.lower()):
        return
    found = sentences(item.text)
    for sentence, following in zip(found, [*found[1:], None], strict=False):
        is_offer = item.kind == "docstring" or _OFFERS.search(sentence.words)
        if _NAMES_OPTION.search(sentence.words) and (not is_offer or _LOOKS_BACK.search(sentence.words)):
            end = sentence.end
            if following and following.paragraph == sentence.paragraph:
                end = end if _NAMES_OPTION.search(following.words) else following.end
            yield item.text[sentence.start : end if end - sentence.start <= MAX_PASSAGE else sentence.end]
