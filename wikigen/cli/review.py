"""`review`."""

from pathlib import Path
from typing import Annotated

import typer

from wikigen.cli.options import DEFAULT_WIKI, JsonOption, WikiOption, wiki_around
from wikigen.cli.output import print_json, say, tell, wrapped
from wikigen.errors import UsageError
from wikigen.runtime import tune_own_process

app = typer.Typer()


@app.command()
def review(
    revisions: Annotated[
        str | None,
        typer.Argument(
            metavar="RANGE", help="A commit, or a range such as main..HEAD. Default: the working tree."
        ),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Read the index, not the working tree.")] = False,
    repo: Annotated[Path, typer.Option("--repo", metavar="PATH", help="The repository.")] = Path("."),
    wiki: WikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")] = False,
    with_chat: Annotated[
        bool, typer.Option("--with-chat", help="Let the Markdown quote imported chat.")
    ] = False,
) -> None:
    """Give the reasons that a change disturbs, what was tried before, and the files that it may forget."""
    if as_json and markdown:
        raise UsageError("--json and --markdown are two different forms; give one of them.")
    tune_own_process(short_lived=True)
    from wikigen.api import WikiReader
    from wikigen.review.as_json import review_json
    from wikigen.review.as_markdown import review_markdown
    from wikigen.review.as_text import review_text

    report = WikiReader(wiki_around(wiki, repo, Path())).review(revisions, staged, repo)
    for warning in report.warnings:
        tell(f"Warning: {warning}")
    if as_json:
        print_json(review_json(report))
    elif markdown:
        for text in review_markdown(report, with_chat).splitlines():
            say(text)
    else:
        for line in review_text(report):
            say(wrapped(line.text, line.indent), line.style)
