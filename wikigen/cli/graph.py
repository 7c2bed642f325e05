"""`impact`, `path`, `unused`, `cypher` and `export`."""

import json
from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption, JsonOption, TargetArgument
from wikigen.cli.output import print_json, say, tell
from wikigen.pages.phrases import count

app = typer.Typer()

_MOST_LISTED = 25


class Format(StrEnum):
    json = "json"
    csv = "csv"


@app.command()
def impact(target: TargetArgument, wiki: BuiltWikiOption = DEFAULT_WIKI, as_json: JsonOption = False) -> None:
    """List what a change would affect: callers, subclasses, importers, routes, jobs, tests and decisions."""
    from wikigen.api import Wiki

    opened = Wiki(wiki)
    report = opened.impact(target)
    if as_json:
        return print_json(report)
    tests = {node["id"] for node in report["tests"]}
    entries = [node for node in report["affected"] if node["label"] in ("Route", "Job")]
    others = [node for node in report["affected"] if node["id"] not in tests and node not in entries]
    _section("Routes and jobs that reach it", (node["id"] for node in entries))
    for distance, nodes in groupby(others, key=lambda node: node["distance"]):
        _section("Directly" if distance == 1 else f"At distance {distance}", map(_place, nodes))
    _section("Tests that reach it", map(_place, report["tests"]))
    titles = {decision["id"]: decision["title"] for decision in opened.decisions()}
    _section("Decisions to read first", (f"{titles[key]}  ({key})" for key in report["decisions"]))
    if not report["affected"]:
        say("Nothing in the graph depends on it.")
    return say("Calls that cannot be resolved are not in the graph.", "dim")


@app.command()
def path(
    start: Annotated[str, typer.Argument(metavar="FROM", help="A module, a function, a route or a job.")],
    goal: Annotated[str, typer.Argument(metavar="TO", help="Another, or a table, a setting or a service.")],
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """Show the chain of imports or calls from one module, function or route to another, or to a table."""
    from wikigen.api import Wiki

    report = Wiki(wiki).path(start, goal)
    if as_json:
        return print_json(report)
    say(report["nodes"][0]["id"] if report["nodes"] else f"The graph has no chain from {start} to {goal}.")
    for edge in report["edges"]:
        line = f"  (at line {edge['line']})" if edge["line"] else ""
        say(f"  {edge['type'].lower().replace('_', ' ')} {edge['target']}{line}")
    return None


@app.command()
def unused(wiki: BuiltWikiOption = DEFAULT_WIKI, as_json: JsonOption = False) -> None:
    """List classes and functions that nothing seems to use."""
    from wikigen.api import Wiki

    nodes = Wiki(wiki).unused()
    caveat = f"{count(len(nodes), 'candidate')}. Reflection and other repositories can use code unseen."
    if as_json:
        tell(caveat)
        return print_json(nodes)
    for node in nodes:
        say(_place(node))
    return say(caveat, "bold")


@app.command()
def cypher(
    query: Annotated[str, typer.Argument(help="A Cypher query that only reads.")],
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """Query the graph of a wiki that was built with --neo4j."""
    from wikigen.api import Wiki

    rows = Wiki(wiki).cypher(query)
    if as_json:
        return print_json(rows)
    if rows:
        say("\t".join(rows[0]), "bold")
    for row in rows:
        say(
            "\t".join(
                cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
                for cell in row.values()
            )
        )
    return tell(count(len(rows), "row"))


@app.command()
def export(
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    format: Annotated[
        Format, typer.Option(metavar="FORMAT", help="`json` goes to standard output, `csv` to two files.")
    ] = Format.json,
    output: Annotated[Path, typer.Option(metavar="FOLDER", help="For nodes.csv and edges.csv.")] = Path(
        "wikigen-export"
    ),
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Export the whole graph, code and knowledge."""
    from wikigen.api import Wiki

    exported = Wiki(wiki).export(format.value, output)
    if format is Format.json or as_json:
        return print_json(exported)
    return say(f"Wrote {' and '.join(exported['files'])}.")


def _place(node: dict[str, Any]) -> str:
    return f"{node['id']}  (line {node['lines'][0]})" if node["label"] != "Module" else str(node["id"])


def _section(heading: str, entries: Iterable[str]) -> None:
    lines = list(entries)
    if lines:
        say(f"{heading} ({len(lines):,})", "bold")
    for line in lines[:_MOST_LISTED]:
        say(f"  {line}")
    if len(lines) > _MOST_LISTED:
        say(f"  and {len(lines) - _MOST_LISTED:,} more; --json lists them all", "dim")
