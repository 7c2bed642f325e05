"""Computed facts about what a question takes for granted."""

import re
from collections.abc import Iterable

from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import FIELDS, Terms
from wikigen.text.tokens import terms, terms_of_word, words

_SUFFIX = re.compile(r"(?<=[a-z]{4})(?:SQL|DB|JS|MQ)\b")
_EVERYDAY_ROWS = 10  # A name that so many texts have goes without saying.


def unknown_names(found: Retrieval) -> list[str]:
    """The names in the question that no message, diff or file has."""
    keywords = found.search.keywords

    def is_known(name: str) -> bool:
        wanted = _whole_terms(name)
        if len(wanted) > 1:
            return any(keywords.has_phrase(field, terms(name)) for field in FIELDS)
        # "PostgreSQL" is asked where "Postgres" was written, and "Mac" where it was "macOS".
        return not wanted or any(keywords.has_prefix(field, wanted[0]) for field in FIELDS)

    return [name for name in found.products if not is_known(name)]


def never_mentioned(names: list[str]) -> str:
    return f"Nothing in the files or the history that were read mentions {_listed(names)}."


def unmentioned_names(found: Retrieval, rows: Iterable[Terms]) -> list[str]:
    """The rare names of products and formats in the question that none of the rows has."""
    query, counts = found.query, found.said.frequencies
    text = "".join(row.title + row.body for row in rows)
    return [
        name
        for name in found.products
        if name not in query.alternative
        and any(counts.get(term, 0) < _EVERYDAY_ROWS for term in _whole_terms(name))
        and not all(f" {term}" in text for term in _whole_terms(name))
    ]


def lacks_a_name(found: Retrieval, rows: Iterable[Terms]) -> bool:
    """Whether the question names a product or format of which the rows have no word."""
    text, query = "".join(row.title + row.body for row in rows), found.query
    names = (name for name in found.products if name not in query.alternative)
    return any(own and not any(f" {term}" in text for term in own) for own in map(_whole_terms, names))


def not_on_this_subject(names: list[str]) -> str:
    return f"The nearest texts do not mention {_listed(names)}."


def _whole_terms(name: str) -> list[str]:
    return [spellings[0] for spellings in map(terms_of_word, words(_SUFFIX.sub("", name))) if spellings]


def _listed(names: list[str]) -> str:
    return " or ".join(names)
