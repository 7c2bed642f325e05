"""What the team's notes do to an answer: a note comes first, and what one retracts is left out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from wikigen.answer import format, premises
from wikigen.answer.code_search import Place, find_places, line_scores, place_of
from wikigen.answer.note_context import own_code, surroundings
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Target
from wikigen.model.evidence import Citation, Evidence, Span
from wikigen.storage.catalog import Catalog

_RIVAL = 0.8  # of the best place's score; a question may be about any place that comes this near
_MOST_PLACES = 4
_LEAST_PLACE = 0.2
_MATCHING_LINE = 0.5  # of the best line's share of the question
# How much of the question a note and its code must hold. Less will do on the code that is asked about.
_COVERED, _COVERED_ON_SUBJECT = 0.7, 0.4
_FAINT = 0.15  # of the question; about one of its rarer words


class NotedQuestion:
    """The code that a question is about, as far as notes need to know it."""

    def __init__(self, found: Retrieval, pointed_at: Target | None = None) -> None:
        self._found, self._catalog, self._pointed_at = found, found.catalog, pointed_at

    def is_retracted(self, item: Evidence) -> bool:
        """Where it cannot be told what the question is about, a retracted reason is not risked."""
        if not item.retracted_on:
            return False
        if not (item.about and self._subject):
            return True
        return any(span.overlaps(line) for span in item.retracted_on for line in self._subject)

    def note(self, rival: Evidence | None) -> Evidence | None:
        """The note that answers the question. `rival` is what would be stated without one."""
        found = self._found
        notes = {
            one.id: one for one in self._catalog.notes if one.strength == 1 and not self.is_retracted(one)
        }
        if not notes or premises.unknown_names(found):
            return None
        contexts, fits = found.context.rows(notes), []
        for key, text in found.said.rows(notes).items():
            note = notes[key]
            is_on_subject = any(span.overlaps(line) for span in note.spans for line in self._subject)
            covered = found.said.coverage(text, contexts.get(key, Terms()), *self._code_of(note))
            # A note on a whole function is no answer to every question about a detail of it.
            is_narrow = bool(note.target and note.target.form == "lines")
            if not (is_narrow or found.said.coverage(Terms.of(note.text))):
                continue
            takes_over = rival is not None and (rival.id == key or is_on_subject)
            is_likeliest = is_on_subject and _stands_in(note, self._best[:1])
            if takes_over or covered >= (_COVERED_ON_SUBJECT if is_likeliest else _COVERED):
                fits.append((covered + found.said.coverage(text), is_on_subject, key))
        return notes[max(fits)[2]] if fits else None

    def _code_of(self, note: Evidence) -> list[Terms]:
        """Much code looks alike, so it counts only where the place or the note's own words fit too."""
        coverage, said = self._found.said.coverage, Terms.of(note.text)
        is_in_place = _stands_in(note, self._best)
        if not is_in_place and coverage(said) < _FAINT:
            return []
        own = own_code(self._catalog, note)
        # The blocks around its lines hold other lines too, which the question may be about.
        if is_in_place and coverage(said, own) >= _FAINT:
            return [own, surroundings(self._catalog, note)]
        return [own]

    def target(self, stated: Evidence | None) -> str:
        """What a note on the answer would be on: the best place, or of those the best that is explained."""
        if stated and stated.target:
            return stated.target.name
        explained = [one for one in self._best if stated and one.symbol and one.symbol.id in stated.about]
        for place in explained or self._best:
            return place.symbol.id if place.symbol else place.path
        return stated.about[0] if stated and stated.about else ""

    @cached_property
    def places(self) -> list[Place]:
        if self._pointed_at and self._pointed_at.path:
            return [place_of(self._catalog, self._pointed_at)]
        return find_places(self._found)

    @cached_property
    def _subject(self) -> list[Span]:
        """The lines that match the question, in the places that match it best."""
        spans = []
        for place in self._best:
            scores = line_scores(self._catalog, place, self._found.code)
            least = _MATCHING_LINE * max(scores.values(), default=0.0)
            spans += [Span(place.path, line, line) for line, score in scores.items() if score >= least]
        return spans

    @cached_property
    def _best(self) -> list[Place]:
        places = [one for one in self.places if not one.path.endswith("wikigen.toml")][:_MOST_PLACES]
        return [one for one in places if one.score >= max(_RIVAL * places[0].score, _LEAST_PLACE)]

    def cleared(self, answer: Answer) -> Answer:
        """A retracted commit is still when and by whom code was written, so it is cited by its subject."""
        if not self._catalog.retracted:
            return answer
        citations = tuple(
            replace(one, quote=one.title) if one.kind == "commit" and self._cites_retracted(one) else one
            for one in answer.citations
        )
        leads = tuple(one for one in answer.leads if not self._cites_retracted(one))
        return replace(answer, citations=citations, leads=leads)

    def _cites_retracted(self, citation: Citation) -> bool:
        return any(map(self.is_retracted, _sources(self._catalog.retracted, citation)))


def folder_with_note(catalog: Catalog, text: str) -> Target | None:
    """Only a note can say why a folder is there, so only a folder that has one is a target of `why`."""
    name = text.strip().removeprefix("./").rstrip("/") + "/"
    return next((one.target for one in catalog.notes if one.target and one.target.name == name), None)


def answer_from_notes(catalog: Catalog, notes: Sequence[Evidence], limit: int) -> Answer:
    answer = format.answered(catalog, (format.Finding(note, note.text) for note in notes), limit)
    return replace(answer, confidence=1.0)


def _stands_in(note: Evidence, places: Sequence[Place]) -> bool:
    return any(span.overlaps(Span(one.path, one.start, one.end)) for span in note.spans for one in places)


def _sources(items: Iterable[Evidence], citation: Citation) -> list[Evidence]:
    return [
        one
        for one in items
        if one.ref == citation.ref and citation.quote in one.text and citation.kind != "code"
    ]
