"""The command line. Commands import what they need when they run, so that each starts quickly."""

import os
import signal
import sys

import typer

from wikigen.cli import answers, build, changes, graph, imports, lsp, mcp, prose, review, search, serve
from wikigen.cli.output import print_error
from wikigen.errors import UsageError, WikigenError
from wikigen.runtime import tune_own_process

app = typer.Typer(
    help="Turn a git repository into a wiki that explains why the code is the way it is.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (build, serve, answers, review, search, changes, graph, imports, prose, mcp, lsp):
    app.add_typer(group.app)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        # Under a strict C locale, an argument that is not ASCII would match no name in the wiki.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    # Cancelled jobs and stopped containers get this signal; their scratch folders should go with them.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    tune_own_process()
    try:
        app(prog_name="wikigen")
    except WikigenError as error:
        print_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
