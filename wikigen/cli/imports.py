"""`imports list` and `imports remove`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wikigen.cli.options import DEFAULT_WIKI, JsonOption, WikiOption
from wikigen.cli.output import print_json, say
from wikigen.pages.phrases import count

if TYPE_CHECKING:
    from wikigen.storage.kept import KeptFolder
    from wikigen.storage.wiki_folder import WikiFolder

app = typer.Typer()
_imports = typer.Typer(help="List or remove the discussions that are kept.", no_args_is_help=True)
app.add_typer(_imports, name="imports")

KeptOption = Annotated[
    Path | None,
    typer.Option("--kept", metavar="DIR", help="Where they are kept, if not in the wiki's folder."),
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="A TOML file of settings.")
]


@_imports.command("list")
def list_imports(
    wiki: WikiOption = DEFAULT_WIKI,
    kept: KeptOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List each channel and repository that was imported or fetched."""
    from wikigen.connectors.kept_sources import list_sources

    sources = list_sources(_places(wiki, kept, config)[1])
    if as_json:
        print_json(sources)
        return
    width = max((len(source["name"]) for source in sources), default=0)
    for source in sources:
        sizes = f"{count(source['threads'], 'thread')}, {count(source['messages'], 'message')}"
        say(f"{source['name']:{width}}  {sizes}, from {source['origin']}")
    if not sources:
        say("Nothing was imported or fetched.")


@_imports.command("remove")
def remove_imports(
    names: Annotated[
        list[str], typer.Argument(help="A name from the list, a format such as `slack`, or an imported file.")
    ],
    wiki: WikiOption = DEFAULT_WIKI,
    kept: KeptOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove what was imported or fetched. It leaves the site with the next build."""
    from wikigen.connectors.kept_sources import remove_sources

    folder, place = _places(wiki, kept, config)
    with folder.locked():
        for name in remove_sources(place, names):
            say(f"Removed {name}.")
    say("Run `wikigen build` to take it off the site.")


def _places(wiki: Path, kept: Path | None, config: Path | None) -> tuple["WikiFolder", "KeptFolder"]:
    from wikigen.config import user_settings
    from wikigen.errors import UsageError, WikigenError
    from wikigen.storage.kept import KeptFolder
    from wikigen.storage.wiki_folder import WikiFolder

    folder = WikiFolder(wiki)
    elsewhere = user_settings({"kept": kept}, config).kept
    if not (elsewhere or folder.path).is_dir():
        raise UsageError(f"{elsewhere or wiki} does not exist; name the folder with --wiki or --kept.")
    part = ""
    with suppress(WikigenError):
        part = folder.published().manifest().kept
    return folder, KeptFolder(elsewhere or folder.kept).part(part)
