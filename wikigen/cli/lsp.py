"""`lsp`."""

from importlib.util import find_spec

import typer

from wikigen.cli.options import DEFAULT_WIKI, WikiOption
from wikigen.errors import UsageError

app = typer.Typer()


@app.command()
def lsp(wiki: WikiOption = DEFAULT_WIKI) -> None:
    """Show a line's reason on hover, over the Language Server Protocol on standard input and output."""
    if not find_spec("pygls"):
        raise UsageError(
            "`wikigen lsp` needs wikigen's extra `lsp`; install wikigen again from its clone or URL "
            "with that extra, as in `pip install '.[lsp]'`."
        )
    from wikigen.server.lsp import make_server

    make_server(wiki).start_io()
