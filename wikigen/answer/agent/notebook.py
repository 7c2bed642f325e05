"""What a model has been shown while it works on one question: numbered evidence, and notes it cannot cite."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.answer.agent import tools
from wikigen.answer.ask import answer_question
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import resolve_target
from wikigen.answer.why import explain
from wikigen.errors import UsageError
from wikigen.llm.prompt_sources import (
    PromptSource,
    as_evidence,
    fitted,
    from_evidence,
    from_lines,
    in_full,
    shortened,
)
from wikigen.model.answers import DEFAULT_CITATIONS, Answer, Question
from wikigen.model.code import innermost
from wikigen.model.evidence import Citation

_LONGEST_NOTE = 2000
_LONGEST_ARGUMENT = 600
_LEAST_SHARE = 400  # bytes of a source that are still worth showing
_MOST_PLACES = 4


class Notebook:
    def __init__(self, store: PublishedBuild, room: int) -> None:
        """`room` is how many bytes of evidence and notes a prompt can take."""
        self._store, self.room = store, room
        self.sources: dict[int, PromptSource] = {}
        self._notes: list[tuple[str, str]] = []
        self._latest: set[int] = set()

    def add_answer(self, answer: Answer) -> str:
        """Leads are only on the same topic, so they are mentioned and cannot be cited."""
        leads = "".join(f"\nNearby: {lead.kind} {lead.ref}, {lead.title}" for lead in answer.leads)
        return self._add(map(self._source, answer.citations)) if answer.citations else answer.answer + leads

    def note(self, step: str, text: str) -> None:
        self._notes.append((step, _cut(text, _LONGEST_NOTE)))

    def use(self, tool: str, target: str, query: str) -> None:
        target, query = (" ".join(text.split())[:_LONGEST_ARGUMENT] for text in (target, query))
        uses: dict[str, Callable[[], str]] = {
            "file_tree": lambda: "\n".join(tools.file_tree(self._store, target)),
            "file_outline": lambda: self._outline(target),
            "read_lines": lambda: self._read(target),
            "search": lambda: self._search(query, target),
            "graph": lambda: self._graph(target),
            "why": lambda: self._why(target),
            "ask": lambda: self._ask(query or target),
        }
        try:
            result = uses[tool]() if tool in uses else "There is no such tool."
        except UsageError as error:
            result = "\n".join([str(error), *error.candidates])
        self.note(" ".join(filter(None, [tool[:40], target, query])), result or "Nothing.")

    def shown(self) -> tuple[dict[int, PromptSource], list[tuple[str, str]]]:
        """As much as fits: the latest results first, then what was retrieved. Numbers never change."""
        notes, left = [], self.room // 3
        for step, text in reversed(self._notes):
            notes.append((step, _cut(text, max(left, 0))))
            left -= len(text.encode())
        room = self.room - sum(len(step.encode()) + len(text.encode()) for step, text in notes)
        # The latest results share two thirds of the room, so that one long place does not hide the others.
        latest = sorted(self._latest)
        shares = fitted([self.sources[number] for number in latest], 2 * room // 3, _LEAST_SHARE)
        given = dict(zip(latest, shares, strict=False))
        room -= sum(source.size for source in shares)
        for number in sorted(self.sources.keys() - given.keys()):
            source = shortened(self.sources[number], self.room // 3)
            if source.size <= room or not given:
                given[number] = source
                room -= source.size
        return dict(sorted(given.items())), notes[::-1]

    def _add(self, sources: Iterable[PromptSource]) -> str:
        numbers = {source.digest: number for number, source in self.sources.items()}
        self._latest = set()
        for source in sources:
            number = numbers.setdefault(source.digest, len(numbers) + 1)
            self.sources[number] = source
            self._latest.add(number)
        return f"See evidence {', '.join(map(str, sorted(self._latest)))}." if self._latest else ""

    def _source(self, cited: Citation) -> PromptSource:
        if cited.kind == "code" and cited.lines:
            return self._lines(cited.ref, cited.lines)
        written = self._store.catalog.evidence_from.get(cited.ref)
        item = next((item for item in written if cited.quote in item.text), None) or as_evidence(cited)
        return in_full(from_evidence(item, quote=cited.quote), cited.quote)

    def _lines(self, path: str, lines: tuple[int, int]) -> PromptSource:
        catalog = self._store.catalog
        symbol = innermost(catalog.symbols_in.get(path)[1:], lines[0])
        label = f"from {symbol.node_id.name} in {path}" if symbol else f"from {path}"
        file = catalog.files.many([path])[path]
        node, is_doc = symbol.id if symbol else path, file.role == "doc"
        source = from_lines(file, lines, catalog.commit, node, label, "doc" if is_doc else "code")
        assert source.evidence
        url = catalog.forge.file_url(catalog.commit, path, lines)
        return in_full(replace(source, evidence=with_fields(source.evidence, url=url)))

    def _read(self, targets: str) -> str:
        """A place that cannot be read does not cost the others."""
        places = [place for part in re.split("[,;]", targets) if (place := part.strip())]
        path = targets.partition(":")[0]
        if "," in path and path in self._store.catalog.roles:
            places = [targets]
        sources, notes = [], [f"Not read: {place}" for place in places[_MOST_PLACES:]]
        for place in places[:_MOST_PLACES]:
            try:
                span = tools.read_lines(self._store, place).span
            except UsageError as error:
                notes += [str(error), *error.candidates]
                continue
            sources.append(self._lines(span.path, (span.start, span.end)))
            if span.end - span.start + 1 >= tools.MOST_LINES:
                notes.append(f"The reading of {span.path} is cut after line {span.end}.")
        return "\n".join([self._add(source for source in sources if source.text), *notes]).strip()

    def _outline(self, path: str) -> str:
        symbols = tools.file_outline(self._store, path)[1:]
        return "\n".join(f"{s.start}-{s.end} {s.node_id.name}" for s in symbols)

    def _search(self, text: str, folder: str) -> str:
        matches = tools.search(self._store, text, folder)
        return "\n".join(f"{match.span.path}:{match.span.start}: {match.text[:120]}" for match in matches)

    def _graph(self, target: str) -> str:
        edges = tools.neighbours(self._store, target)
        return "\n".join(
            f"{edge.source} {edge.type} {edge.target}" + (f" (line {edge.line})" if edge.line else "")
            for edge in sorted(edges, key=lambda edge: edge.type in ("CHANGED", "CONTAINS", "MENTIONS"))
        )

    def _why(self, target: str) -> str:
        place = resolve_target(self._store.catalog, target)
        return self.add_answer(explain(self._store, place, DEFAULT_CITATIONS))

    def _ask(self, question: str) -> str:
        return question and self.add_answer(
            answer_question(self._store, Question(question), DEFAULT_CITATIONS)
        )


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]} (cut)"
