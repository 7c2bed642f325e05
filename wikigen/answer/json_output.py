"""The JSON that programs rely on. Fields may be added here, and never renamed or taken away."""

from dataclasses import asdict
from typing import Any

from wikigen.model.addresses import citation_address
from wikigen.model.answers import Answer
from wikigen.model.cards import Card
from wikigen.model.evidence import Citation, Decision
from wikigen.model.graph import (
    ALL_LABELS,
    CODE_EDGES,
    KNOWLEDGE_EDGES,
    Edge,
    Graph,
    Node,
)

Json = dict[str, Any]


def citation_json(citation: Citation) -> Json:
    return {
        "kind": citation.kind,
        "ref": citation.ref,
        "title": citation.title,
        "quote": citation.quote,
        "lines": citation.lines and list(citation.lines),
        "commit": citation.commit,
        "author": citation.author,
        "date": citation.date,
        "url": citation.url,
        "page": citation_address(citation),
        "standing": citation.standing,
    }


def answer_json(answer: Answer) -> Json:
    return {
        "status": answer.status,
        "answer": answer.answer,
        "confidence": round(answer.confidence, 2),
        "citations": [citation_json(citation) for citation in answer.citations],
        "leads": [citation_json(lead) for lead in answer.leads],
    } | ({"by_model": True} if answer.by_model else {})


def panel_json(answer: Answer) -> Json:
    """With what the site's ask panel needs to show the answer. These fields are no part of the contract."""
    shown = answer_json(answer)
    for key, citations in (("citations", answer.citations), ("leads", answer.leads)):
        for fields, citation in zip(shown[key], citations, strict=True):
            fields["card"] = asdict(Card.of(citation))
    lines = [line.pieces for line in answer.lines if line.pieces and not line.only_quotes]
    return shown | {"lines": lines, "subject": answer.subject, "note_target": answer.note_target}


def decision_json(decision: Decision) -> Json:
    return {
        "id": decision.id,
        "origin": decision.origin,
        "title": decision.title,
        "date": decision.date,
        "status": decision.status,
        "superseded_by": decision.superseded_by,
        "affects": list(decision.affects),
        "citations": [citation_json(citation) for citation in decision.citations],
    }


def node_json(node: Node) -> Json:
    lines = node.lines and list(node.lines)
    return {"id": node.id, "label": node.label, "name": node.name, "path": node.path, "lines": lines}


def edge_json(edge: Edge) -> Json:
    return {"type": edge.type, "source": edge.source, "target": edge.target, "line": edge.line}


def graph_json(graph: Graph) -> Json:
    nodes = graph.nodes_labelled(ALL_LABELS)
    return {
        "nodes": [node_json(node) | dict(sorted(node.details.items())) for node in nodes],
        "edges": [edge_json(edge) for edge in graph.edges_typed(CODE_EDGES + KNOWLEDGE_EDGES)],
    }
