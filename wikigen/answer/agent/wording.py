"""From a model's checked sentences to an answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from wikigen.learned import ANSWER_LEAD, ANSWERED
from wikigen.llm.citing import statement
from wikigen.llm.prompt_sources import PromptSource
from wikigen.llm.replies import Claim
from wikigen.llm.verify.judge import Judgement, Passed
from wikigen.model import distinct
from wikigen.model.answers import Answer, Line, Piece
from wikigen.model.evidence import Citation
from wikigen.reasons.passages import find_reason

_ON_THE_PREMISE = "On what the question assumes: "
_INFERENCE = "Inference, not on record. The code suggests this: "


def worded(found: Judgement, retrieved: Answer, asks_why: bool, limit: int) -> Answer | None:
    """None if nothing that passed the check answers the question."""
    passed = {claim: one for claim, one in found.outcomes.items() if one}
    inferred = [one for claim, one in passed.items() if claim.is_inference]
    stated = [one for claim, one in passed.items() if not claim.is_inference]
    corrects = any(claim.topic == "correction" for claim in passed)
    # However true, a description of the code does not say why it is so.
    if stated and (corrects or not asks_why or any(map(_has_reason, stated))):
        answer = _stated(stated, inferred, _ON_THE_PREMISE if corrects else "", limit)
        return replace(
            answer,
            confidence=_confidence(answer, retrieved),
            subject=retrieved.subject,
            note_target=retrieved.note_target,
        )
    if not inferred:
        return None
    cited = distinct(citation for one in inferred for citation in statement(one).citations)
    lines = [
        Line.of(f"wikigen found no {'reason' if asks_why else 'answer'} on record."),
        Line.of(_INFERENCE, " ".join(one.text for one in inferred)),
    ]
    return replace(_with_leads(retrieved, lines, cited, limit), by_model=True)


def not_recorded(retrieved: Answer, limit: int) -> Answer:
    if retrieved.status == "not_recorded":
        return retrieved
    text = "The model found no recorded answer to this in the nearest sources."
    return _with_leads(retrieved, [Line.of(text)], (), limit)


def quoted_instead(
    claims: Iterable[Claim], given: Mapping[int, PromptSource], retrieved: Answer, limit: int
) -> Answer:
    """For when no sentence is left. A quotation that the model read and passed over is only a lead."""
    used = [
        Passed(claim.text, "summary", given[number].originals)
        for claim in claims
        for number in claim.evidence
        if number in given
    ]
    items = [source.evidence for one in used for source in one.sources if source.evidence]
    if not items or any(
        _is_in(first, item.cite(item.text)) for first in retrieved.citations[:1] for item in items
    ):
        return retrieved
    cited = distinct(statement(one).citations[0] for one in used)
    text = "The model found no answer that passed the check. The passages that it relied on come first."
    return _with_leads(retrieved, [Line.of(text)], cited, limit)


def _is_in(passage: Citation, source: Citation) -> bool:
    if passage.ref != source.ref or not (passage.lines and source.lines):
        return passage.ref == source.ref
    return passage.lines[0] <= source.lines[1] and source.lines[0] <= passage.lines[1]


def _with_leads(retrieved: Answer, lines: list[Line], first: Sequence[Citation], limit: int) -> Answer:
    leads = distinct(
        replace(one, standing="unknown") if one.standing == "holds" else one
        for one in (*first, *retrieved.citations, *retrieved.leads)
    )
    return Answer(
        "not_recorded",
        lines,
        leads=leads[:limit],
        confidence=ANSWER_LEAD,
        subject=retrieved.subject,
        note_target=retrieved.note_target,
    )


def _stated(stated: Sequence[Passed], inferred: Sequence[Passed], opening: str, limit: int) -> Answer:
    """Every sentence has its first citation, even past `limit`, and its others while there is room."""
    own = {one.text: statement(one).citations for one in (*stated, *inferred)}
    firsts = distinct(citations[0] for citations in own.values())
    every = distinct(citation for citations in own.values() for citation in citations)
    allowed = distinct([*firsts, *every])[: max(limit, len(firsts))]
    cited = tuple(citation for citation in every if citation in allowed)

    def pieces(sentences: Sequence[Passed]) -> Iterable[Piece]:
        for one in sentences:
            past = " (This no longer holds.)" if all(source.outdated for source in one.sources) else ""
            yield f"{one.text}{past} "
            yield from (cited.index(citation) + 1 for citation in own[one.text] if citation in cited)
            yield " "

    lines = [Line.of(opening, *pieces(stated))]
    if inferred:
        lines.append(Line.of(_INFERENCE, *pieces(inferred)))
    return Answer("answered", lines, cited, by_model=True)


def _has_reason(passed: Passed) -> bool:
    return any(
        item.traits.cited_as not in ("code", "doc") or item.reason or find_reason(source.text)[0]
        for source in passed.sources
        if (item := source.evidence)
    )


def _confidence(answer: Answer, retrieved: Answer) -> float:
    """A checked answer is taken to be just sure enough to state, unless retrieval is surer of its source."""
    agrees = [one.ref for one in answer.citations[:1]] == [one.ref for one in retrieved.citations[:1]]
    return max(ANSWERED, retrieved.confidence if agrees else 0.0)
