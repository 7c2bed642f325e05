"""`mcp`."""

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption

app = typer.Typer()


@app.command()
def mcp(wiki: BuiltWikiOption = DEFAULT_WIKI) -> None:
    """Offer the wiki to an editor's agent, over the Model Context Protocol on standard input and output."""
    from wikigen.api import WikiReader

    reader = WikiReader(wiki)

    from wikigen.server.mcp import make_server

    make_server(reader).run()
