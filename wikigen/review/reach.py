"""What a change reaches: routes, jobs, tables and tests; and who knows its code."""

from collections.abc import Collection, Iterator, Sequence

from wikigen.answer.graph_reports import changed_nodes
from wikigen.answer.published_build import PublishedBuild
from wikigen.graph.impact import affected, is_test
from wikigen.history.ownership import line_shares
from wikigen.model import distinct
from wikigen.model.answers import Target
from wikigen.model.code import innermost
from wikigen.model.graph import Node
from wikigen.model.history import LineRun, active_since
from wikigen.review.wiki_lines import KnownFile
from wikigen.storage.catalog import Catalog

_PARTS = ("Route", "Job", "Table")
_MOST_PEOPLE = 3
_LEAST_SHARE = 0.1  # Whoever wrote less of the changed lines and of their files is not worth asking.


def touched_nodes(store: PublishedBuild, files: Sequence[KnownFile]) -> tuple[str, ...]:
    """The functions, classes, constants and tables whose code is changed."""
    found: list[str] = []
    for file in files:
        targets = {target.node: target for target in _targets(store.catalog, file)}
        # Whatever imports a file would count as reached, so the file stands only for what it declares.
        found += [key for one in targets.values() for key in changed_nodes(store, one) if key != file.path]
    return distinct(found)


def _targets(catalog: Catalog, file: KnownFile) -> Iterator[Target]:
    symbols = [*file.symbols, *catalog.constants_in.get(file.path)]
    lines = file.in_wiki(file.edit.disturbed, even_edited=True)
    spans = [(line, line) for line in lines if file.lines.code(line, line)]
    spans += [(line, line + 1) for line in file.in_wiki(file.edit.inserted_after - {0}, even_edited=True)]
    for start, end in sorted(spans):
        # Lines that are put right after an indented function are its last, unless a blank line parts them.
        around = innermost(symbols, start)
        if around and end > around.end and not _continues(file, start):
            around = innermost([symbol for symbol in symbols if symbol.end >= end], start)
        yield Target(around.id if around else file.path, file.path, (start, start), "lines")


def _continues(file: KnownFile, line: int) -> bool:
    return bool(file.lines.code(line, line)) and file.lines.lines[line - 1][:1].isspace()


def reached(store: PublishedBuild, changed: Collection[str]) -> tuple[list[Node], list[Node]]:
    """The routes, jobs and tables, and the tests. The nearest come first."""
    graph = store.graph
    accessed = {edge.target for edge in graph.edges_from(changed, ["READS", "WRITES"])}
    nodes = [*graph.nodes(changed), *graph.nodes(accessed), *(node for node, _ in affected(graph, changed))]
    nodes = list({node.id: node for node in nodes}.values())
    tests = [node for node in nodes if is_test(node) and node.label in ("Function", "Module")]
    # A file of tests is listed only where none of its functions is, as when they have no names.
    with_functions = {node.path for node in tests if node.label == "Function"}
    tests = [node for node in tests if node.label == "Function" or node.path not in with_functions]
    return [node for node in nodes if node.label in _PARTS and not is_test(node)], tests


def people_to_ask(catalog: Catalog, files: Sequence[KnownFile], authors: Collection[str]) -> tuple[str, ...]:
    """Those who wrote the changed lines, or much of their files, and are still active."""
    runs = [
        LineRun(line, line, run.commits)
        for file in files
        for run in catalog.lineage.get(file.path) or ()
        for line in range(run.start, run.end + 1)
        if line in file.disturbed
    ]
    commits = catalog.commits.many(distinct(key for run in runs for key in run.commits))
    credited = {key: one.author for key, one in commits.items() if one.by_person and not one.cosmetic}
    scores: dict[str, float] = {
        name: lines / len(runs) for name, lines in line_shares(runs, credited).items()
    }
    for owners in catalog.owners.many(file.path for file in files).values():
        for owner in owners:
            scores[owner.name] = scores.get(owner.name, 0.0) + owner.share / len(files)
    since, own = active_since(catalog.today), {name.casefold() for name in authors}
    active = [name for name, date in catalog.last_active.many(scores).items() if date >= since]
    asked = (name for name in active if scores[name] >= _LEAST_SHARE and name.casefold() not in own)
    return tuple(sorted(asked, key=lambda name: (-scores[name], name)))[:_MOST_PEOPLE]
