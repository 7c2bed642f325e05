"""The whole graph of a build, and the store that it goes into."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import Protocol

from wikigen.config import Settings
from wikigen.git.forge import Forge
from wikigen.git.identity import remote_name
from wikigen.git.repository import Repository
from wikigen.graph.sqlite import SqliteDraft
from wikigen.model import distinct
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Edge, Node, node_details
from wikigen.model.ids import person_id
from wikigen.sources.markup import shortened
from wikigen.storage.wiki_folder import Generation


class GraphDraft(Protocol):
    """A graph that only this build can see, until `commit` and the switch of generations."""

    def write(self, commit: str, nodes: Iterable[Node], edges: Iterable[Edge]) -> None: ...

    def commit(self) -> None: ...


def neo4j_place(repository: Repository, settings: Settings) -> dict[str, str]:
    """Where in Neo4j the graph goes; empty for SQLite. It is the same on every machine."""
    if not settings.neo4j:
        return {}
    if repository.remote:
        name = remote_name(repository.remote)
    else:
        root = repository.run("rev-list", "--first-parent", "--max-parents=0", "HEAD").decode()
        name = f"{repository.name}@{root[:12]}"
    place = {
        "url": settings.neo4j,
        "wiki": settings.neo4j_wiki or "/".join(filter(None, [name, settings.path])),
    }
    return place | ({"database": settings.neo4j_database} if settings.neo4j_database else {})


@contextmanager
def graph_draft(generation: Generation, neo4j: dict[str, str]) -> Iterator[GraphDraft]:
    """Connects at once, so that a server that is down fails the build before any work is done."""
    if not neo4j:
        yield SqliteDraft(generation.folder)
        return
    from wikigen.graph.neo4j.connection import Connection
    from wikigen.graph.neo4j.writer import Neo4jDraft

    with closing(Connection(neo4j["url"], neo4j.get("database"))) as connection:
        yield Neo4jDraft(connection, neo4j["wiki"], generation.id)


def whole_graph(corpus: Corpus) -> tuple[list[Node], list[Edge]]:
    """One node for each id, and one edge for each type and pair of nodes. `with_history` adds the commits."""
    nodes = {node.id: node for node in corpus.knowledge.nodes}
    for symbol in corpus.code.with_constants.values():
        role, lines = corpus.snapshot.files[symbol.path].role, (symbol.start, symbol.end)
        details = node_details(
            kind=symbol.kind, language=symbol.language, signature=symbol.signature, role=role
        )
        nodes[symbol.id] = Node(symbol.id, symbol.label, symbol.name, symbol.path, lines, details)
    code = corpus.code
    nodes |= {part.id: part.node() for part in code.application}
    every = [
        *code.edges,
        *code.constant_edges,
        *code.overrides,
        *code.application.edges,
        *corpus.knowledge.edges,
    ]
    commits = corpus.history.commits
    edges = {
        (edge.source, edge.type, edge.target): edge
        for edge in reversed(every)
        if (edge.source in nodes or edge.source in commits)
        and (edge.target in nodes or edge.target in commits)
    }
    return list(nodes.values()), list(edges.values())


def with_history(
    nodes: list[Node], edges: list[Edge], corpus: Corpus, forge: Forge
) -> tuple[Iterator[Node], Iterator[Edge]]:
    """With each commit, its author and what it changed. They may be millions, so they are made as needed."""
    ids = {node.id for node in nodes}
    return chain(nodes, _commit_nodes(corpus, ids, forge)), chain(edges, _commit_edges(corpus, ids))


def _commit_nodes(corpus: Corpus, taken: set[str], forge: Forge) -> Iterator[Node]:
    for commit in corpus.history.commits.values():
        if commit.id not in taken:  # A file may be named after a commit.
            details = node_details(date=commit.date, author=commit.author, url=forge.commit_url(commit.id))
            name = shortened(commit.subject) or commit.id[:SHORT_COMMIT]
            yield Node(commit.id, "Commit", name, details=details)


def _commit_edges(corpus: Corpus, ids: set[str]) -> Iterator[Edge]:
    for commit in corpus.history.commits.values():
        if (author := person_id(commit.author)) in ids:
            yield Edge("AUTHORED", author, commit.id)
        files = [change.today for change in commit.changes if change.today]
        for target in distinct(files, corpus.knowledge.symbols_changed.get(commit.id, ())):
            if target in ids and target != commit.id:
                yield Edge("CHANGED", commit.id, target)
