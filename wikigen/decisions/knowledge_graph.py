"""The knowledge nodes and edges: commits, documents, decisions and people."""

from collections.abc import Iterator, Mapping, Sequence

from wikigen.git.forge import Forge
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import Decision, Discussions, Evidence
from wikigen.model.graph import Edge, Node
from wikigen.model.ids import person_id
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.files import FileEvidence
from wikigen.sources.markup import shortened


def knowledge_graph(
    repo: RepoIndex,
    files: Mapping[str, FileEvidence],
    evidence: Mapping[str, Evidence],
    decisions: Sequence[Decision],
    discussions: Discussions,
    forge: Forge,
) -> tuple[list[Node], list[Edge]]:
    """Each node once, and each edge once and with both its ends."""
    nodes = {node.id: node for node in (*discussions.nodes, *_commits_and_people(repo, forge))}
    for path, file in files.items():
        if path not in repo.code.symbols:
            details = _details(title=file.title, role=repo.snapshot.files[path].role)
            nodes[path] = Node(path, "Document", path.rpartition("/")[2], path, details=details)
    nodes |= {decision.id: decision_node(decision) for decision in decisions}

    edges = {(edge.type, edge.source, edge.target): edge for edge in discussions.edges}
    for links in (_changes(repo), _mentions(repo, evidence), _supports(decisions, evidence)):
        for link in links:
            if link not in edges and link[1] != link[2]:
                edges[link] = Edge(*link)
    known = nodes.keys() | repo.code.symbols.keys()
    return list(nodes.values()), [
        edge for edge in edges.values() if edge.source in known and edge.target in known
    ]


def _commits_and_people(repo: RepoIndex, forge: Forge) -> Iterator[Node]:
    commits = repo.history.commits.values()
    for commit in commits:
        details = _details(date=commit.date, author=commit.author, url=forge.commit_url(commit.id))
        yield Node(
            commit.id, "Commit", shortened(commit.subject) or commit.id[:SHORT_COMMIT], details=details
        )
    for author in dict.fromkeys(commit.author for commit in commits if commit.by_person):
        yield Node(person_id(author), "Person", author)


def decision_node(decision: Decision) -> Node:
    details = _details(
        date=decision.date,
        status=decision.status,
        origin=decision.origin,
        reason=" ".join(decision.reason.quote.split()) if decision.reason else None,
    )
    return Node(
        decision.id,
        "Decision",
        decision.title,
        decision.id if decision.origin == "adr" else None,
        details=details,
    )


def _details(**values: str | None) -> dict[str, str]:
    return {key: value for key, value in values.items() if value}


def _changes(repo: RepoIndex) -> Iterator[tuple[str, str, str]]:
    for commit in repo.history.commits.values():
        yield "AUTHORED", person_id(commit.author), commit.id
        yield from (("CHANGED", commit.id, change.today) for change in commit.changes if change.today)
        yield from (("CHANGED", commit.id, symbol) for symbol in repo.symbols_changed.get(commit.id, ()))


def _mentions(repo: RepoIndex, evidence: Mapping[str, Evidence]) -> Iterator[tuple[str, str, str]]:
    for item in evidence.values():
        source, references = item.ref, item.references
        if not (item.traits.is_comment or item.traits.is_thread):
            beside = source if item.lines else ""
            tickets = (ticket for ticket in references.tickets if beside or ticket not in references.settles)
            commits = repo.commits_named(references.commits)
            for target in (*repo.resolver.resolve(references.names, beside), *commits, *tickets):
                yield "MENTIONS", source, target


def _supports(
    decisions: Sequence[Decision], evidence: Mapping[str, Evidence]
) -> Iterator[tuple[str, str, str]]:
    for decision in decisions:
        yield from (("AFFECTS", decision.id, node) for node in decision.affects)
        yield from (("SUPPORTED_BY", decision.id, evidence[member].ref) for member in decision.evidence)
        yield from (("SUPERSEDES", decision.id, earlier) for earlier in decision.supersedes)
