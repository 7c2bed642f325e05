"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WIKI = Path(".wikigen")

WikiOption = Annotated[
    Path,
    typer.Option(
        "--wiki", metavar="DIR", envvar="WIKIGEN_WIKI", show_envvar=False, help="The wiki's folder."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
LlmOption = Annotated[
    str | None,
    typer.Option("--llm", metavar="PROVIDER:MODEL", help="Use this model: openai, anthropic or ollama."),
]
LlmUrlOption = Annotated[str | None, typer.Option("--llm-url", metavar="URL", help="The model's server.")]
TargetArgument = Annotated[
    str,
    typer.Argument(
        help="A path, path:line, path:start-end, path::Symbol, a symbol's name, "
        'table:NAME, setting:NAME, or "route:GET /path".'
    ),
]
