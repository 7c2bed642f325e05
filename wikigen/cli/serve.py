"""`serve`."""

import os
from typing import Annotated

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption, LlmOption, LlmUrlOption
from wikigen.cli.output import tell

app = typer.Typer()

HostOption = Annotated[str, typer.Option("--host", metavar="HOST", help="The address to listen on.")]
PortOption = Annotated[
    int | None,
    typer.Option("--port", metavar="PORT", min=0, max=65535, help="Default: the first free one from 8000."),
]


@app.command()
def serve(
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that the server goes by. Repeatable."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A site whose ask panel may call it. Repeatable.")
    ] = None,
    rate_limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="Questions a minute from one address. Default: 60, none on loopback."
        ),
    ] = None,
    llm: LlmOption = None,
    llm_url: LlmUrlOption = None,
) -> None:
    """Serve the site and its answers. With WIKIGEN_TOKEN set, readers must give that token."""
    from urllib.parse import urlsplit

    from wikigen.api import WikiReader
    from wikigen.server import listener
    from wikigen.server.guard import Access

    # An origin has no path, but people paste the site's whole address.
    origins = tuple(
        urlsplit(url)._replace(path="", query="", fragment="").geturl() or url for url in allow_origin or ()
    )
    access = Access(
        host, tuple(allow_host or ()), origins, os.environ.get("WIKIGEN_TOKEN") or None, rate_limit
    )
    reader = WikiReader(wiki, llm, llm_url)
    if access.warning:
        tell(f"Warning: {access.warning}")
    listener.serve(reader, access, port, lambda url: tell(f"Serving the wiki at {url} (Ctrl+C stops it)"))
