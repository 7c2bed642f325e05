"""`prose`."""

import textwrap
from contextlib import closing
from typing import Annotated, Any

import typer

from wikigen.cli.options import DEFAULT_WIKI, JsonOption, WikiOption
from wikigen.cli.output import print_json, say

app = typer.Typer()


@app.command()
def prose(
    page: Annotated[
        str | None, typer.Argument(help="A module's path, a decision's id, or a page from the list.")
    ] = None,
    wiki: WikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """Show the prompts and verdicts behind a page's model prose, or list the pages."""
    from wikigen.answer.published_build import open_newest
    from wikigen.llm.transcripts import read_account, read_summaries
    from wikigen.storage.wiki_folder import WikiFolder

    with closing(open_newest(WikiFolder(wiki))) as build:
        folder = build.generation.folder
        if page is None:
            (print_json if as_json else _print_list)(read_summaries(folder))
        else:
            (print_json if as_json else _print_account)(read_account(folder, page))


def _print_list(summaries: list[dict[str, Any]]) -> None:
    if not summaries:
        return say("No model has written for this wiki; build it with --llm.")
    say("published  rejected  page", "bold")
    for summary in summaries:
        say(f"{len(summary['published']):9}  {summary['rejected']:8}  {summary['page']}")
    return None


def _print_account(account: dict[str, Any]) -> None:
    say(account["page"], "bold")
    if not account["model"]:
        return say("No model has written this page yet.")
    say(f"Written by {account['model']}. Layers of the check: {', '.join(account['layers'])}.", "dim")
    if account["sources_changed"]:
        say("Its sources have changed since, so the prompts are not shown.")
    for number, call in enumerate(account["calls"], 1):
        say(f"\nPrompt {number}, for {call['purpose']}", "bold")
        say(textwrap.indent(call["prompt"], "    "))
        say(f"Reply {number}" + (f" ({call['problem']})" if call["problem"] else ""), "bold")
        say(textwrap.indent(call["reply"] or "", "    "))
        for verdict in call["verdicts"]:
            say(f"{'kept    ' if verdict['kept'] else 'rejected'}  {verdict['text']} {verdict['evidence']}")
            if not verdict["kept"]:
                say(f"          {verdict['layer']}: {verdict['objection']}", "dim")
    say("\nPublished", "bold")
    for sentence in account["published"] or ["Nothing: the page has the quoting writer's text."]:
        say(f"    {sentence}")
    return None
