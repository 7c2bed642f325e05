"""What the pages about an application share: whether there is one, and who uses each of its parts."""

from wikigen.graph.reach import touched
from wikigen.model import distinct, grouped
from wikigen.model.application import Location
from wikigen.model.corpus import Corpus, Mark
from wikigen.model.graph import Edge, Graph
from wikigen.model.ids import NodeId


class ApplicationUsage:
    def __init__(self, corpus: Corpus, graph: Graph) -> None:
        self.parts, self._graph = corpus.code.application, graph
        files, symbols = corpus.snapshot.files, corpus.code.symbols
        product = [each for each in symbols.values() if files[each.path].role == "product"]
        # A library reads variables and calls hosts too. A program offers nothing to import.
        is_program = any(each.entry_point for each in product) and not any(each.api for each in product)
        self.exists = bool(self.parts.routes or self.parts.tables or self.parts.jobs or is_program)
        edges = [
            e
            for e in self.parts.edges
            if e.source not in symbols or files[symbols[e.source].path].role != "test"
        ]
        self._to = grouped(((edge.target, edge.type), edge) for edge in edges)
        self._from_file = grouped((NodeId.parse(edge.source).path, edge) for edge in edges)
        self._handled_in = grouped(
            (NodeId.parse(e.target).path, e.source) for e in edges if e.type == "HANDLED_BY"
        )
        self._touched: dict[str, list[Edge]] = {}

    @property
    def pages(self) -> list[str]:
        parts = self.parts
        offered = {
            "routes": parts.routes,
            "data-model": parts.tables,
            "settings": parts.settings,
            "jobs": parts.jobs or parts.services,
        }
        return [page for page, shown in offered.items() if shown and self.exists]

    def edges_to(self, part: str, edge_type: str) -> list[Edge]:
        return self._to.get((part, edge_type), [])

    def used_in(self, path: str, edge_type: str, prefix: str = "") -> tuple[str, ...]:
        """What the code of a file itself reads, writes, requests or renders."""
        edges = self._from_file.get(path, ())
        return distinct(
            edge.target for edge in edges if edge.type == edge_type and edge.target.startswith(prefix)
        )

    def handled_in(self, path: str) -> tuple[str, ...]:
        return distinct(self._handled_in.get(path, ()))

    def tables_of(self, entry: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those that a route or a job may write, and those that it only reads. The nearest come first."""
        if entry not in self._touched:
            found = touched(self._graph, [entry]) if self.parts.tables else []
            self._touched[entry] = [edge for edge in found if edge.target.startswith("table:")]
        written = distinct(edge.target for edge in self._touched[entry] if edge.type == "WRITES")
        return written, distinct(edge.target for edge in self._touched[entry] if edge.target not in written)


def marks_on(place: Location, corpus: Corpus) -> list[Mark]:
    """The gutter's marks on these lines, the surest first."""
    marks = (
        mark
        for mark in corpus.marks.get(place.path, ())
        if mark.start <= place.end and mark.end >= place.start
    )
    return sorted(marks, key=lambda mark: -mark.confidence)
