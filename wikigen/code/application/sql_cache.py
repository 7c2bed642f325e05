"""What statements of SQL mean. The parser is slow to load and to run, so each is parsed once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wikigen.code.application.schema import SchemaStep
from wikigen.storage.cache import Cache, content_key


@dataclass(frozen=True)
class SqlTexts:
    definitions: list[str] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)


class SqlCache:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.stored = SqlTexts()  # none that broke the parser, because `keep` would parse it again

    def steps(self, definitions: Iterable[str]) -> dict[str, list[SchemaStep] | None]:
        def parsed(texts: list[str]) -> Iterator[tuple[str, list[SchemaStep] | None]]:
            from wikigen.code.application.sql import steps_of

            return ((text, steps_of(text)) for text in texts)

        keys = {text: content_key(text) for text in definitions}
        found: dict[str, list[SchemaStep] | None] = {}
        if keys:
            found = self._cache.memoize("schema", list[SchemaStep] | None, keys, parsed)  # type: ignore[arg-type]
        self.stored.definitions.extend(found)
        return found

    def accesses(self, queries: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
        def parsed(texts: list[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
            from wikigen.code.application.sql import accesses_of

            return ((text, accesses_of(text)) for text in texts)

        keys = {text: content_key(text) for text in queries}
        found = self._cache.memoize("queries", list[tuple[str, str]], keys, parsed) if keys else {}
        self.stored.queries.extend(found)
        return found

    def keep(self, texts: SqlTexts) -> None:
        """Save from the sweep what another process, or an earlier build, stored on behalf of this one."""
        self.steps(texts.definitions)
        self.accesses(texts.queries)
