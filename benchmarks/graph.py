"""The time of `impact` on a loaded wiki, and of loading that wiki's graph into Neo4j.

python -m benchmarks.graph WIKI [--neo4j bolt://localhost:7687]
"""

import argparse
import random
import secrets
import time
from collections import Counter
from pathlib import Path

import wikigen
from benchmarks.measuring import percentile
from wikigen.api import WikiReader
from wikigen.graph.stores import graph_draft
from wikigen.model.graph import CODE_EDGES, CODE_LABELS, KNOWLEDGE_EDGES, KNOWLEDGE_LABELS, Edge, Graph, Node
from wikigen.storage.wiki_folder import Generation


def time_impact(folder: Path, graph: Graph) -> None:
    functions = [node.id for node in graph.nodes_labelled(["Function"]) if node.details["role"] == "product"]
    callers = Counter(edge.target for edge in graph.edges_typed(["CALLS"]))
    samples = {
        "200 functions at random": random.Random(1).sample(functions, min(200, len(functions))),
        "the 20 most called": [node for node, _ in callers.most_common(20)],
    }
    wiki = wikigen.Wiki(folder)
    started = time.perf_counter()
    wiki.impact(functions[0])
    print(f"The first `impact` took {1000 * (time.perf_counter() - started):.0f} ms.\n")
    print("| `impact` of | median | 95th percentile | slowest | most affected |\n|---|---|---|---|---|")
    for label, targets in samples.items():
        times, sizes = [], []
        for target in targets:
            started = time.perf_counter()
            sizes.append(len(wiki.impact(target)["affected"]))
            times.append(1000 * (time.perf_counter() - started))
        cells = " | ".join(f"{percentile(times, share):.0f} ms" for share in (0.5, 0.95, 1))
        print(f"| {label} | {cells} | {max(sizes):,} |")


def time_loading(url: str, nodes: list[Node], edges: list[Edge]) -> None:
    place = {"url": url, "wiki": f"benchmark-{secrets.token_hex(4)}"}
    print(f"\n{len(nodes):,} nodes and {len(edges):,} edges into Neo4j:")
    steps = {"loading": (nodes, edges), "again, unchanged": (nodes, edges), "removing": ([], [])}
    for label, graph in steps.items():
        started = time.perf_counter()
        with graph_draft(Generation(secrets.token_hex(8), Path()), place) as draft:
            draft.write("benchmark", *graph)
            draft.commit()
        print(f"  {label}: {time.perf_counter() - started:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki", type=Path)
    parser.add_argument("--neo4j", metavar="URL")
    options = parser.parse_args()
    graph = WikiReader(options.wiki).store().graph
    time_impact(options.wiki, graph)
    if options.neo4j:
        nodes = graph.nodes_labelled(CODE_LABELS + KNOWLEDGE_LABELS)
        time_loading(options.neo4j, nodes, graph.edges_typed(CODE_EDGES + KNOWLEDGE_EDGES))


if __name__ == "__main__":
    main()
