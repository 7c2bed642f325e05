"""All that the indexes hold for one question."""

import re
from functools import cached_property

from wikigen.answer.bm25 import Bm25
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import Query
from wikigen.index.documents import Group
from wikigen.index.keywords import FIELDS, Terms
from wikigen.index.reader import Nearest
from wikigen.model.answers import Target
from wikigen.model.graph import Graph
from wikigen.text.tokens import terms, terms_of_word, words

# Prose is nearer to any question than code is, so a question about code has to look further.
_NEIGHBOURS, _NEIGHBOURS_OF_CODE = 300, 800
_MOST_NAMESAKES = 8
_RARE_ROWS = 20
_PAGES = 5
_THROUGH_A_PAGE = 0.85
_SOURCES_OF_A_PAGE = 6
_BELOW_THE_LAST = 0.8
_WORDS_FOR_MEANING = 0.7


class Retrieval:
    def __init__(
        self, store: PublishedBuild, query: Query, focus: Target | None, by_meaning: bool = True
    ) -> None:
        self.catalog, self.search, self.query, self.focus = store.catalog, store.search, query, focus
        self.said, self.context, self.code = (Bm25(self.search.keywords, field, query) for field in FIELDS)
        self._store = store
        # The wording of a question about people or dates would draw it towards texts on those.
        meant = query.text if query.intent in ("why", "where", "how", "run") else query.subject or query.text
        most = _NEIGHBOURS if query.intent == "why" else _NEIGHBOURS_OF_CODE
        self._nearest = self.search.nearest(meant, most) if by_meaning else None
        self.has_vectors = self._nearest is not None
        # How near an entry is taken to be that is not among the nearest, or has no vector.
        self.far = _BELOW_THE_LAST * self._nearest.floor if self._nearest else 0.0
        self.called = {name: found for name in query.names if (found := self._called(name))}
        # A name that many symbols share says less about each.
        self.named = {
            key: len(keys) ** -0.5 for keys in self.called.values() for key in keys[:_MOST_NAMESAKES]
        }

    @property
    def graph(self) -> Graph:
        return self._store.graph

    @property
    def model_variant(self) -> str:
        """Which of two learned models fits: that for vectors, or that for words alone."""
        return "vectors" if self.has_vectors else "words"

    def near(self, group: Group) -> dict[str, float]:
        """Nearness in meaning, by key. The sources of a page inherit most of that page's nearness."""
        found = dict(self._nearest.of(group)) if self._nearest else {}
        for key, nearness in self._beneath_pages.items():
            found[key] = max(found.get(key, 0.0), nearness)
        return found

    def meaning(self, nearness: float | None, covered: float) -> float:
        """Without vectors, shared words stand in for meaning, so that scores keep their scale."""
        if self._nearest is None:
            return _WORDS_FOR_MEANING * covered
        return self.far if nearness is None else nearness

    @cached_property
    def near_without_names(self) -> dict[str, float]:
        """Nearness to the question without its symbol names, which all evidence about them would match."""
        rest = self.query.without([name for name in self.called if len(terms(name)) > 1])
        nearest = self.search.nearest(rest) if self.has_vectors and rest != self.query.text else self._nearest
        return (nearest or Nearest()).of("evidence")

    @cached_property
    def jargon(self) -> list[str]:
        """The terms of the question's words that are no ordinary English."""
        spellings = map(terms_of_word, self.search.jargon(words(self.query.text)) if self.has_vectors else ())
        return [found[0] for found in spellings if found and found[0] in self.query.terms]

    @cached_property
    def products(self) -> list[str]:
        """The question's proper names, without those of code and of authors."""
        names = (name for name in self.query.proper_names if name not in self.called)
        return [name for name in names if not self._is_author(name)]

    def _is_author(self, name: str) -> bool:
        """Only where the question has the name act, because Ruby and Django are people too."""
        if not re.search(rf"\b(?:did|has|by) {re.escape(name)}\b", self.query.text):
            return False
        parts = name.lower().split()
        namesakes = self.catalog.authors.get(parts[0]) or ()
        return any(set(parts) <= set(author.lower().split()) for author in namesakes)

    def names_in(self, *rows: Terms) -> float:
        """The share of the question's names that the rows hold. A name has no synonym."""
        return sum(any(name in row for row in rows) for name in self.rare_names) / max(
            len(self.rare_names), 1
        )

    @cached_property
    def rare_names(self) -> set[str]:
        last_words = (terms_of_word(word) for name in self.query.names for word in words(name)[-1:])
        rare = (term for term in self.jargon if self.said.frequencies[term] <= _RARE_ROWS)
        return {term for term in (*(found[0] for found in last_words if found), *rare) if self.is_known(term)}

    def is_known(self, term: str) -> bool:
        return any(matcher.frequencies.get(term) for matcher in (self.said, self.context, self.code))

    @cached_property
    def _beneath_pages(self) -> dict[str, float]:
        near = self._nearest.of("page") if self._nearest else {}
        pages = self.catalog.pages.many(sorted(near, key=lambda key: (-near[key], key))[:_PAGES])
        return {
            source: _THROUGH_A_PAGE * near[key]
            for key, page in reversed(pages.items())
            for source in page.sources[:_SOURCES_OF_A_PAGE]
        }

    def _called(self, name: str) -> list[str]:
        keys = [symbol.id for symbol in self.catalog.resolver.symbols(name)]
        return keys or (self.catalog.resolver.paths(name) if "." in name else [])
