"""Whether what was found is the answer, a lead, or nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from wikigen.answer import format, premises
from wikigen.answer.evidence_ranking import AnswerCandidate, ranked
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.verification import Signals, confidence_features, finalists, unverified_score, verified
from wikigen.learned import ANSWER_LEAD, ANSWERED, model
from wikigen.reasons.passages import MIN_STRENGTH
from wikigen.text.commit_subject import is_revert
from wikigen.text.tokens import is_unspaced

_CONSIDERED = 20
_FAR_BEHIND = 5.0  # the first's score, in log odds; such a citation only pads the answer
_LEAST_SHARE = 0.5
_LEAST_SHARE_UNSPACED = 0.35  # Many of a question's pairs of letters straddle two words, and match nothing.
_MOSTLY_GONE = 0.5  # of the names of code in a passage
_CLOSE_TIE = 0.65


@dataclass(frozen=True)
class Verdict:
    candidates: list[AnswerCandidate]  # to cite, or else to offer as leads
    confidence: float = 0.0
    remark: str = ""  # a computed fact about the question's premise
    lacks_its_subject: bool = False

    @property
    def is_stated(self) -> bool:
        return self.confidence >= ANSWERED


# Revises a verdict, given those of its candidates that may be stated as the answer.
Picker = Callable[[Verdict, list[AnswerCandidate]], Verdict]


def judge(found: Retrieval, unordered: list[AnswerCandidate], pick: Picker | None = None) -> Verdict:
    strangers = premises.unknown_names(found)
    remark = premises.never_mentioned(strangers) if strangers else ""
    lacks_subject = any(name not in found.query.alternative for name in strangers)
    if not unordered:
        return Verdict([], 0.0, remark, lacks_subject)
    judged, rest, signals = _ordered(found, unordered)
    # Where the best passages no longer hold, they still compete with the first one that does.
    first = next((one for one in judged if may_come_first(found, one)), None)
    ordered = [first, *(one for one in judged if one is not first)] if first else judged
    confidence = _confidence(found, ordered, signals)
    if first and _is_tied_across_scripts(found, first):
        confidence = max(confidence, ANSWERED)
    # What may not be stated can still be the best lead.
    lead_confidence = _confidence(found, judged, signals)
    is_worth_showing = max(confidence, lead_confidence) >= ANSWER_LEAD
    unmentioned = (
        [] if strangers else premises.unmentioned_names(found, (row for one in judged for row in one.rows))
    )
    if unmentioned:
        remark = premises.not_on_this_subject(unmentioned)
    is_false = bool(unmentioned) or lacks_subject
    if not first or is_false or premises.lacks_a_name(found, first.rows):
        confidence = min(confidence, ANSWER_LEAD)
    if confidence < ANSWERED <= lead_confidence and judged[0].finding.is_stale and not remark:
        remark = str(format.earlier_reason(judged[0].evidence))
    leads = sorted(judged, key=lambda one: _ignores_the_removal(found, one))
    shown = [*(ordered if confidence >= ANSWERED else leads), *rest] if is_worth_showing else []
    verdict = Verdict(shown, confidence, remark, lacks_subject)
    if not pick or is_false:
        return verdict
    fit = [one for one in shown if may_come_first(found, one) and not premises.lacks_a_name(found, one.rows)]
    return pick(verdict, fit) if fit else verdict


def _confidence(found: Retrieval, ordered: list[AnswerCandidate], signals: Signals) -> float:
    return model(f"answer_by_{signals}").probability(confidence_features(found, ordered))


def worth_citing(found: Retrieval, verdict: Verdict) -> list[AnswerCandidate]:
    """The answer, its near rivals, and what it took the place of. Anything else would only pad it."""
    first, *others = verdict.candidates

    def belongs(one: AnswerCandidate) -> bool:
        if one.finding.is_stale:
            latest = format.successor(found.catalog, one.evidence)
            return latest is not None and latest.ref == first.evidence.ref
        return unverified_score(one) >= unverified_score(first) - _FAR_BEHIND

    return [first, *filter(belongs, others)]


def _ordered(
    found: Retrieval, unordered: list[AnswerCandidate]
) -> tuple[list[AnswerCandidate], list[AnswerCandidate], Signals]:
    """The finalists, the next best, and what they were judged by."""
    signals: Signals = "vectors" if found.has_vectors else "words"
    ordered = ranked(unordered, model(f"order_by_{signals}"))[:_CONSIDERED]
    few = finalists(ordered)
    rest = [one for one in ordered if one not in few and one.score >= ordered[0].score - _FAR_BEHIND]
    if (read := verified(found, few)) is None:
        return few, rest, signals
    return ranked(read, model("order_by_verifier")), rest, "verifier"


def may_come_first(found: Retrieval, candidate: AnswerCandidate) -> bool:
    """It must give a reason. An outdated one needs a revert or a record to be cited before it."""
    item = candidate.evidence
    if candidate.passage.gives_reason < MIN_STRENGTH:
        return False
    if _ignores_the_removal(found, candidate):
        return False
    if candidate.passage.gone >= _MOSTLY_GONE and not candidate.tells_of_removal:
        return False
    # Without vectors only words tell of a fit, and a small repository has no rivals to show a poor one.
    is_one_script = is_unspaced(candidate.quote) == is_unspaced(found.query.text)
    least = _LEAST_SHARE_UNSPACED if is_unspaced(found.query.text) else _LEAST_SHARE
    fits = found.has_vectors or (is_one_script and candidate.features["share in text or code"] >= least)
    if not (fits or _is_tied_across_scripts(found, candidate)):
        return False
    if not candidate.finding.is_stale:
        return True
    latest = format.successor(found.catalog, item)
    return (
        latest is not None
        and latest.standing == "holds"
        and (latest.traits.is_record or is_revert(latest.title))
    )


def _ignores_the_removal(found: Retrieval, candidate: AnswerCandidate) -> bool:
    """Whether something is said to be gone, and the passage tells of no removal, or of another thing's."""
    if found.query.claims_removal and not candidate.tells_of_removal:
        return True
    features = candidate.features
    return bool(found.query.misses and features["names"] and not features["names in passage"])


def _is_tied_across_scripts(found: Retrieval, candidate: AnswerCandidate) -> bool:
    """A reason in Chinese shares no word with a question in English, and no model here reads both."""
    is_tied = (
        max(candidate.features[tie] for tie in ("about the named", "about the place", "wrote the lines"))
        >= _CLOSE_TIE
    )
    is_reason = candidate.quote in candidate.evidence.reason
    if not (is_tied and is_reason and is_unspaced(candidate.quote) != is_unspaced(found.query.text)):
        return False
    # The code alone ties the two, so it must have more of the question than its own name.
    code = found.code.rows(candidate.evidence.about).values()
    asked = found.query.terms_beyond(list(found.called))
    return sum(any(term in row for row in code) for term in asked) >= _LEAST_SHARE * len(asked)
