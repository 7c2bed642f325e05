"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

DEFAULT_WIKI = Path(".wikigen")


def wiki_around(wiki: Path, *places: Path) -> Path:
    """Where the default is not in the current folder, that of the checkout around one of the places."""
    if wiki != DEFAULT_WIKI or wiki.exists():
        return wiki
    from wikigen.storage.wiki_folder import nearest_wiki

    return next(filter(None, (nearest_wiki(wiki, place) for place in places)), wiki)


def _wiki_option(callback: Callable[[Path], Path] | None = None) -> Any:
    return typer.Option(
        "--wiki",
        metavar="DIR",
        envvar="WIKIGEN_WIKI",
        show_envvar=False,
        help="The wiki's folder.",
        callback=callback,
    )


WikiOption = Annotated[Path, _wiki_option()]
# For the commands that only read. One that writes must not change a wiki that the user did not name.
BuiltWikiOption = Annotated[Path, _wiki_option(lambda wiki: wiki_around(Path(wiki), Path()))]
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
