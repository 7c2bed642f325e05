"""Which part of a record, and which passage of a text, answers a question."""

from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.model.evidence import Evidence
from wikigen.reasons.passages import MAX_PASSAGE, best_passage, find_reason
from wikigen.text.sentences import sentences

_SHORT_PASSAGE = 240  # characters; a shorter one is read together with what stands around it
_ROOM = 420
_MAIN_REASON = 0.2  # another passage of a record must hold this much more of the question to be quoted
_MOST_PARTS = 30


def quote_reason(found: Retrieval, item: Evidence) -> tuple[Evidence, str]:
    """The passage, and the evidence that holds it: another part of the same record may say it better."""
    if item.traits.is_record:
        return _from_record(found, item)
    return item, _passage(found, item)


def _from_record(found: Retrieval, item: Evidence) -> tuple[Evidence, str]:
    """A record is found by any of its sections, its date or its title. Its reason is in few of them."""
    decision = next(iter(found.catalog.decision_of.get(item.id)), None)
    main = decision.reason.quote if decision and decision.reason else None
    options = []
    for part in found.catalog.evidence_from.get(item.ref)[:_MOST_PARTS]:
        if main and main in part.text:
            options.append((_held(found, main) + _MAIN_REASON + 0.1, part, _with_surroundings(part, main)))
        if part.reason:
            passage = _passage(found, part)
            options.append((_held(found, passage) + 0.1 * part.strength, part, passage))
    _, part, passage = max(options, key=lambda option: option[0], default=(0.0, item, _passage(found, item)))
    return part, passage


def _passage(found: Retrieval, item: Evidence) -> str:
    """Of several reasons in one text, the one that stands beside the question's words."""
    passage = best_passage(item.text, found.query.terms)
    if item.reason and (passage in item.reason or not find_reason(passage)[0]):
        passage = item.reason
    return _with_surroundings(item, passage)


def _with_surroundings(item: Evidence, passage: str) -> str:
    """A remedy means little without its problem, and a subject line without its body."""
    start = item.text.find(passage)
    end = start + len(passage)
    if len(passage) >= _SHORT_PASSAGE or start < 0:
        return passage
    around = sentences(item.text)
    # A commit's subject is shown beside the quotation as its title.
    earlier = [one for one in around if one.end <= start and (item.kind != "commit" or one.start > 0)]
    for sentence in reversed(earlier):
        if end - sentence.start > MAX_PASSAGE or _is_apart(item, sentence.end, start):
            break
        start = sentence.start
    for sentence in [one for one in around if one.start >= end]:
        if sentence.end - start > _ROOM or _is_apart(item, end, sentence.start):
            break
        end = sentence.end
    return item.text[start:end]


def _is_apart(item: Evidence, end: int, start: int) -> bool:
    """Whether more than a line break and comment markers separate two sentences.

    A blank line separates them too, except in a commit message.
    """
    between = item.text[end:start]
    return bool(between.strip(" \t\n#/*:")) or (item.kind != "commit" and "\n\n" in between)


def _held(found: Retrieval, passage: str) -> float:
    return found.said.coverage(Terms.of(passage))
