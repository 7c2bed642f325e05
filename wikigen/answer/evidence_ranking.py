"""The passages that may answer a question, in the order that a learned model gives them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from wikigen.answer.evidence_search import EvidenceHit
from wikigen.answer.format import Finding
from wikigen.answer.question import speaks_of_absence
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features, Model, logit
from wikigen.model.evidence import Evidence, Passage
from wikigen.reasons.passages import genre_of, paragraphs_in, passages_of
from wikigen.text.commit_subject import is_revert, removes

_PASSAGES_OF_A_TEXT = 4
_SHORT, _FULL = 4, 30  # terms


@dataclass(frozen=True, slots=True)
class AnswerCandidate:
    evidence: Evidence
    passage: Passage
    features: Features
    rows: tuple[Terms, Terms]  # the evidence's text, and its context
    tells_of_removal: bool  # and the question is about one
    score: float = 0.0

    @property
    def quote(self) -> str:
        return self.evidence.quote(self.passage)

    @property
    def finding(self) -> Finding:
        return Finding(self.evidence, self.quote, self.tells_of_removal)


def candidates(found: Retrieval, matches: Iterable[EvidenceHit]) -> list[AnswerCandidate]:
    pairs = _pairs(found.query.text)
    return [candidate for match in matches for candidate in _of_match(found, match, pairs)]


def ranked(unordered: Iterable[AnswerCandidate], model: Model) -> list[AnswerCandidate]:
    """The best first."""
    scored = (replace(one, score=round(model.logit(one.features), 3)) for one in unordered)
    return sorted(scored, key=lambda one: (-one.score, one.evidence.id, one.passage.start))


def _of_match(found: Retrieval, match: EvidenceHit, pairs: list[str]) -> Iterator[AnswerCandidate]:
    item, said, query = match.evidence, found.said, found.query
    heading = match.rows[0].heading
    passages = {passage: Terms.of(item.quote(passage)) for passage in _passages(item)}
    shares = {passage: said.coverage(own) for passage, own in passages.items()}
    # The question's words are often in one paragraph, and the reason for them in the next.
    before = dict(zip(list(passages)[1:], passages.values(), strict=False))
    # A removal that was reverted does not tell why something is gone.
    may_tell = query.misses and not _is_reverted(found, item)
    kept = sorted(passages, key=lambda passage: -shares[passage] - passage.gives_reason / 3)
    for passage in kept[:_PASSAGES_OF_A_TEXT]:
        own = passages[passage]
        is_subject = item.kind == "commit" and passage.start == 0
        tells_of_absence = may_tell and speaks_of_absence(f"{item.title} {item.quote(passage)}")
        features = {
            "words in passage": said.score(own),
            "share in passage": shares[passage],
            "share in passage or title": said.coverage(own, heading),
            "share up to passage": said.coverage(own, heading, before.get(passage, own)),
            "behind best passage": max(shares.values()) - shares[passage],
            "pairs": sum(pair in own.body or pair in heading.title for pair in pairs) / max(len(pairs), 1),
            "names in passage": found.names_in(own, heading),
            "gives reason": passage.gives_reason,
            "gives reason, logit": logit(passage.gives_reason) / 5,
            "passage length": math.log(min(max(own.length, _SHORT), 2 * _FULL) / _SHORT) / 2,
            "passages": math.log(len(passages)) / 3,
            "subject line": is_subject,
            "subject above a body": is_subject and len(passages) > 1,
            "opening": passage in list(passages)[: 1 + (item.kind == "commit")],
            "names gone": 0.0 if query.misses else passage.gone,
            # A refusal is to a proposal what a removal is to a thing that is missed.
            "tells of the absence": tells_of_absence or (query.proposes and item.rejected),
            "past": item.standing != "holds" and not (tells_of_absence or query.proposes),
        }
        yield AnswerCandidate(item, passage, {**match.features, **features}, match.rows, tells_of_absence)


def _is_reverted(found: Retrieval, item: Evidence) -> bool:
    """A deprecation that a later commit completed by removing the thing is outdated too, but not undone."""
    later = found.catalog.evidence.get(item.outdated_by) if item.outdated_by else None
    if later is None:
        return False
    return is_revert(later.title) or (later.kind == "commit" and not removes(later.title))


def _passages(item: Evidence) -> list[Passage]:
    """All paragraphs, since one may answer a question without sounding like a reason."""
    judged = passages_of(item)
    others = (
        Passage(one.start, one.end, 0.0)
        for one in paragraphs_in(item.text, genre_of(item))
        if all(one.end <= passage.start or passage.end <= one.start for passage in judged)
    )
    return sorted([*judged, *others], key=lambda passage: passage.start)


def _pairs(question: str) -> list[str]:
    """Neighbouring terms, as they stand in a row of the index."""
    own = Terms.of(question).body.split()
    return [f" {one} {other} " for one, other in pairwise(own)]
