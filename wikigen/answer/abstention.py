"""Whether what was found is a reason for what was asked. Ranking always has a first; this can say none."""

import math
import re
from dataclasses import dataclass, replace

from wikigen.answer.evidence_ranking import Candidate, varied
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import FIELDS
from wikigen.text.tokens import is_unspaced, terms, terms_of_word, words

_SUFFIX = re.compile(r"(?<=[a-z]{4})(?:SQL|DB|JS|MQ)\b")
_CONSIDERED = 20
_NEAREST = 8
# Among many texts some are near any question by chance, so more is asked of them: (few texts, many).
_LEAST_SCORE = (5.8, 7.6)
_LEAST_MATCH = (0.25, 0.33)  # nearness in meaning, plus half the share of words
_FEW_TEXTS, _MANY_TEXTS = 30, 1000
_BARE_LEAD = 2.0  # a bare account comes before the best reason only if it scores this much more
_SURE_MATCH = 0.8
_CLOSE_TIE = 0.65
_FAR_BEHIND = 6.0  # of the best score; such a citation only pads the answer
_EVERYDAY_ROWS = 10  # a name that so many texts have goes without saying
# People ask in their own words, so some words of any question are new to the repository.
_USUAL_NOVELTY = 0.2
_NOVELTY_COST = 25.0
_STRANGE_WORD = 1.5  # the cost of a word that neither the repository nor the model knows


@dataclass(frozen=True)
class CitationChoice:
    cited: list[Candidate]  # none when no reason is recorded
    remark: str = ""  # a computed fact about the question's premise


def judge(found: Retrieval, ranked: list[Candidate]) -> CitationChoice:
    query = found.query
    strangers = unknown_names(found)
    if premises := [name for name in strangers if name not in query.alternative]:
        return CitationChoice([], never_mentioned(premises))
    remark = never_mentioned(strangers) if strangers else ""

    fitting = [one for one in ranked if _could_explain(one) and _is_on_topic(found, one)][:_CONSIDERED]
    if query.value:
        # Much is said about a setting without a word on its value.
        fitting = [
            one for one in fitting if query.value in terms(f"{one.evidence.title} {one.evidence.reason}")
        ]
    reason = next((one for one in fitting if one.evidence.reason), None)
    if reason is None or (strangers and reason.signals.sibling_match < _SURE_MATCH):
        return CitationChoice([], remark)
    if unmentioned := [name for name in _rare_names(found) if not _is_mentioned(name, fitting[:_NEAREST])]:
        return CitationChoice([], f"None of the reasons on this subject mentions {_listed(unmentioned)}.")
    least = _for_size(found, _LEAST_SCORE)
    is_supported = fitting[0].score - _doubt(found) >= least and reason.score >= least - _BARE_LEAD / 2
    if not is_supported and not _is_tied_across_scripts(found, reason):
        return CitationChoice([], remark)
    if fitting[0].score < reason.score + _BARE_LEAD:
        fitting = [replace(reason, score=fitting[0].score), *(one for one in fitting if one is not reason)]
    worthy = [one for one in fitting if one is reason or one.score >= fitting[0].score - _FAR_BEHIND]
    return CitationChoice(varied(worthy), remark)


def unknown_names(found: Retrieval) -> list[str]:
    """The names in the question that no message, diff or file has."""
    keywords = found.search.keywords

    def is_known(name: str) -> bool:
        wanted = _whole_terms(name)
        if len(wanted) > 1:
            return any(keywords.has_phrase(field, terms(name)) for field in FIELDS)
        # "PostgreSQL" is asked where "Postgres" was written, and "Mac" where it was "macOS".
        return not wanted or any(keywords.has_prefix(field, wanted[0]) for field in FIELDS)

    return [name for name in found.query.proper_names if name not in found.called and not is_known(name)]


def never_mentioned(names: list[str]) -> str:
    return f"Nothing in the files or the history that were read mentions {_listed(names)}."


def _for_size(found: Retrieval, ends: tuple[float, float]) -> float:
    texts = min(max(found.search.keywords.sizes["said"], _FEW_TEXTS), _MANY_TEXTS)
    return ends[0] + (ends[1] - ends[0]) * math.log(texts / _FEW_TEXTS) / math.log(_MANY_TEXTS / _FEW_TEXTS)


def _doubt(found: Retrieval) -> float:
    """From the words that the repository never uses. A small one lacks everyday words too."""
    weights = {term: weight for term, weight in found.said.weights.items() if not is_unspaced(term)}
    new = [term for term in weights if not found.is_known(term)]
    maturity = min(1.0, found.search.keywords.sizes["said"] / _MANY_TEXTS)
    novelty = maturity * sum(weights[term] for term in new) / (sum(weights.values()) or 1.0)
    is_strange = any(term in found.jargon for term in new)
    return _NOVELTY_COST * max(0.0, novelty - _USUAL_NOVELTY) + _STRANGE_WORD * is_strange


def _could_explain(candidate: Candidate) -> bool:
    """The account of a change may explain without a word of cause. A manual or a docstring only describes."""
    signals = candidate.signals
    return bool(candidate.evidence.reason) or candidate.evidence.kind == "commit" or signals.kind >= 0


def _is_on_topic(found: Retrieval, candidate: Candidate) -> bool:
    return candidate.signals.sibling_match >= _for_size(found, _LEAST_MATCH) or _is_tied_across_scripts(
        found, candidate
    )


def _is_tied_across_scripts(found: Retrieval, candidate: Candidate) -> bool:
    """A reason in Chinese shares no word with a question in English: only the code joins them."""
    signals = candidate.signals
    is_tied = max(signals.about_named, signals.about, signals.lineage) >= _CLOSE_TIE
    return is_tied and is_unspaced(candidate.evidence.reason) != is_unspaced(found.query.text)


def _rare_names(found: Retrieval) -> list[str]:
    query, counts = found.query, found.said.frequencies
    return [
        name
        for name in query.proper_names
        if name not in found.called
        and name not in query.alternative
        and any(counts.get(term, 0) < _EVERYDAY_ROWS for term in _whole_terms(name))
    ]


def _is_mentioned(name: str, candidates: list[Candidate]) -> bool:
    openings = [f" {term}" for term in _whole_terms(name)]
    texts = ("".join(row.title + row.body for row in candidate.rows) for candidate in candidates)
    return any(all(opening in text for opening in openings) for text in texts)


def _whole_terms(name: str) -> list[str]:
    return [spellings[0] for spellings in map(terms_of_word, words(_SUFFIX.sub("", name))) if spellings]


def _listed(names: list[str]) -> str:
    return " or ".join(names)
