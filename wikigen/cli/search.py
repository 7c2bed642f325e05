"""`search`."""

import textwrap
from typing import Annotated, Any

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption, JsonOption
from wikigen.cli.output import print_json, say
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.kinds import traits_of

app = typer.Typer()

_MARKS = {"full": "", "message": "gives this message", "partial": "partial match"}


@app.command()
def search(
    text: Annotated[str, typer.Argument(help="An error, a name, a commit's subject or id, or a ticket.")],
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """Find a text in the files, the commit messages and the discussions."""
    from wikigen.answer.lookup import DEFAULT_HITS
    from wikigen.api import Wiki

    hits = Wiki(wiki).search(text)
    if as_json:
        return print_json(hits)
    if not hits:
        say("Nothing found.")
    elif all(hit["match"] == "partial" for hit in hits):
        say("Nothing has this very text. These have part of it:\n")
    for hit in hits:
        _print_hit(hit)
    if len(hits) == DEFAULT_HITS:
        say(f"\nThese are the best {DEFAULT_HITS}; there may be more.", "dim")
    return None


def _print_hit(hit: dict[str, Any]) -> None:
    if hit["lines"]:
        place = f"{hit['ref']}:{hit['lines'][0]}"
    else:
        ref = hit["ref"][:SHORT_COMMIT] if hit["kind"] == "commit" else hit["ref"]
        place = f"{traits_of(hit['kind'], hit['url']).label} {ref}"
    title = "" if hit["title"] in (hit["ref"], hit["quote"]) else hit["title"]
    facts = (place, title, hit["author"], hit["date"], _MARKS[hit["match"]])
    say(" · ".join(filter(None, facts)), "bold")
    say(textwrap.indent(textwrap.dedent(hit["quote"]), "    "))
