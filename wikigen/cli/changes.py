"""`changes`."""

from typing import Annotated, Any

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption, JsonOption
from wikigen.cli.output import print_json, say
from wikigen.model.cards import SHORT_COMMIT
from wikigen.pages.phrases import count

app = typer.Typer()

_MOST_OTHERS = 20  # The graver groups are listed whole.


@app.command()
def changes(
    since: Annotated[
        str | None,
        typer.Option(metavar="REV|DATE", help="A tag, a commit id, HEAD~5, or a date such as 2024-05-01."),
    ] = None,
    path: Annotated[
        str | None, typer.Option("--path", metavar="PATH", help="Only changes to this file or folder.")
    ] = None,
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """List what changed, grouped by consequence, the gravest first. Without --since, the last 25 commits."""
    from wikigen.api import Wiki

    report = Wiki(wiki).changes(since, path)
    if as_json:
        return print_json(report)
    where = f" in {path}" if path else ""
    routine = f", {report['routine']:,} of them routine and left out" if report["routine"] else ""
    total = count(report["commits"], "commit") if report["commits"] else "No commits"
    say(f"{total}{where} {report['period']}{routine}.")
    for group in report["groups"]:
        members = group["changes"]
        shown = members[:_MOST_OTHERS] if group["consequence"] == "other" else members
        say(f"\n{group['title']} ({len(members):,})", "bold")
        for change in shown:
            _print_change(change)
        if more := len(members) - len(shown):
            say(f"  and {count(more, 'smaller change')}; --json lists all", "dim")
    return None


def _print_change(change: dict[str, Any]) -> None:
    say(f"  {change['subject'] or '(no message)'}")
    facts = (
        change["commit"][:SHORT_COMMIT],
        change["date"],
        change["author"],
        change["release"],
        *change["parts"],
    )
    say("    " + " · ".join(filter(None, facts)), "dim")
