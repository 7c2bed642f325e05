"""The knowledge nodes and edges: documents, decisions, people and what mentions what."""

from collections.abc import Iterator, Mapping, Sequence

from wikigen.model.evidence import Decision, Discussions, Evidence
from wikigen.model.graph import Edge, Node, node_details
from wikigen.model.ids import person_id
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.ticket_uses import opening_times, threads_named
from wikigen.sources.files import FileEvidence


def knowledge_graph(
    repo: RepoIndex,
    files: Mapping[str, FileEvidence],
    evidence: Mapping[str, Evidence],
    decisions: Sequence[Decision],
    discussions: Discussions,
) -> tuple[list[Node], list[Edge]]:
    """Each node once, and each edge once and with both its ends, which may be code or commits."""
    nodes = {node.id: node for node in (*discussions.nodes, *_people(repo))}
    for path, file in files.items():
        if path not in repo.code.symbols:
            details = node_details(title=file.title, role=repo.snapshot.files[path].role)
            nodes[path] = Node(path, "Document", path.rpartition("/")[2], path, details=details)
    nodes |= {decision.id: decision_node(decision) for decision in decisions}

    edges = {(edge.type, edge.source, edge.target): edge for edge in discussions.edges}
    for links in (_mentions(repo, evidence, opening_times(discussions)), _supports(decisions, evidence)):
        for link in links:
            if link not in edges and link[1] != link[2]:
                edges[link] = Edge(*link)

    def is_known(end: str) -> bool:
        return end in repo.history.commits or end in repo.code.symbols or end in nodes

    return list(nodes.values()), [
        one for one in edges.values() if is_known(one.source) and is_known(one.target)
    ]


def _people(repo: RepoIndex) -> Iterator[Node]:
    authors = dict.fromkeys(commit.author for commit in repo.history.commits.values() if commit.by_person)
    return (Node(person_id(author), "Person", author) for author in authors)


def decision_node(decision: Decision) -> Node:
    details = node_details(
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


def _mentions(
    repo: RepoIndex, evidence: Mapping[str, Evidence], opened: Mapping[str, int]
) -> Iterator[tuple[str, str, str]]:
    for item in evidence.values():
        source, references = item.ref, item.references
        is_silent = not (references.names or references.commits or references.tickets)
        if not (is_silent or item.traits.is_comment or item.traits.is_thread):
            beside = source if item.lines else ""
            named = threads_named(item, opened) if opened else references.tickets
            tickets = (ticket for ticket in named if beside or ticket not in references.settles)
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
