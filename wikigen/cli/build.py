"""`build` and `check`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from wikigen.cli.options import DEFAULT_WIKI, BuiltWikiOption, JsonOption, LlmOption, LlmUrlOption, WikiOption
from wikigen.cli.output import print_json, say, tell
from wikigen.cli.progress import StageDisplay
from wikigen.cli.serve import HostOption, PortOption
from wikigen.cli.serve import serve as run_server
from wikigen.model.cards import SHORT_COMMIT
from wikigen.pages.phrases import count
from wikigen.runtime import tune_own_process
from wikigen.tracking import reporting_to

app = typer.Typer()

_MOST_WARNINGS = 40
_PARTS = ("route", "table", "setting", "job", "service")
_MOST_PLACES = 5


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


@app.command()
def build(
    repo: Annotated[str, typer.Argument(help="A path or a git URL.")] = ".",
    wiki: WikiOption = DEFAULT_WIKI,
    rev: Annotated[str | None, _option("--rev", "REV", "The branch, tag or commit. Default: HEAD.")] = None,
    path: Annotated[str | None, _option("--path", "SUBDIR", "Describe only this folder.")] = None,
    config: Annotated[Path | None, _option("--config", "FILE", "A TOML file of settings.")] = None,
    imports: Annotated[
        list[Path] | None,
        _option("--import", "PATH", "Exported discussions: a file, folder or ZIP. Repeatable."),
    ] = None,
    private_channels: Annotated[
        list[str] | None, _option("--private-channel", "NAME", "Import this private channel too. Repeatable.")
    ] = None,
    allow_secret_files: Annotated[
        list[str] | None,
        _option("--allow-secret-file", "PATTERN", "Publish this withheld file, redacted. Repeatable."),
    ] = None,
    github: Annotated[str | None, _option("--github", "OWNER/NAME", "Default: from the remote.")] = None,
    github_url: Annotated[str | None, _option("--github-url", "URL", "A GitHub Enterprise Server.")] = None,
    gitlab: Annotated[str | None, _option("--gitlab", "GROUP/NAME", "Default: from the remote.")] = None,
    gitlab_url: Annotated[str | None, _option("--gitlab-url", "URL", "The GitLab to fetch from.")] = None,
    llm: LlmOption = None,
    llm_url: LlmUrlOption = None,
    llm_budget: Annotated[int | None, _option("--llm-budget", "TOKENS", "Spend no more than this.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count calls and tokens; send nothing.")] = False,
    neo4j: Annotated[str | None, _option("--neo4j", "URL", "Keep the graph in Neo4j.")] = None,
    chroma: Annotated[str | None, _option("--chroma", "URL", "Keep the vectors on a Chroma server.")] = None,
    embedder: Annotated[
        str | None,
        _option("--embedder", "MODEL", "A sentence-transformers model, a model's folder, or none."),
    ] = None,
    kept: Annotated[Path | None, _option("--kept", "DIR", "Keep discussions and prose here.")] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Fail, and publish nothing, on a warning, unless it tells of a repair or a limit.",
        ),
    ] = False,
    summary: Annotated[
        Path | None, _option("--summary", "FILE", "Append what changed to this file, as Markdown.")
    ] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Serve the wiki when it is built.")] = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    as_json: JsonOption = False,
) -> None:
    """Build the wiki of a repository, or bring it up to date."""
    tune_own_process(builds=True)
    from wikigen.cli.stopping import stopping_promptly
    from wikigen.config import user_settings
    from wikigen.pipeline.build import disk_errors, run_build

    flags = {
        "path": path, "imports": imports or None, "private_channels": private_channels or None,
        "github": github, "github_url": github_url, "llm": llm, "llm_url": llm_url, "llm_budget": llm_budget,
        "neo4j": neo4j, "chroma": chroma, "embedder": embedder, "kept": kept,
        "allow_secret_files": allow_secret_files or None, "gitlab": gitlab, "gitlab_url": gitlab_url,
    }  # fmt: skip
    settings = user_settings(flags, config)
    if summary:
        from wikigen.cli.job_summary import append_summary, contents_of

        before = contents_of(wiki)
    with (
        disk_errors(wiki),
        StageDisplay() as display,
        stopping_promptly(display.interrupted),
        reporting_to(display.detail),
    ):
        report = run_build(repo, wiki, rev, settings, display, strict=strict, dry_run=dry_run)
    for warning in report["warnings"][:_MOST_WARNINGS]:
        tell(f"Warning: {warning}")
    if unlisted := report["warnings"][_MOST_WARNINGS:]:
        tell(f"And {count(len(unlisted), 'more warning')}; --json lists them all.")
    if summary and not dry_run:
        append_summary(summary, before, contents_of(wiki, before), report["warnings"])
    if as_json:
        print_json(report)
    elif dry_run:
        say("This was a dry run: nothing was sent or published.")
    else:
        _print_outcome(report, wiki, suggest_next=not serve)
    if serve and not dry_run:
        sys.stdout.flush()
        run_server(wiki, host, port, llm=llm, llm_url=llm_url)


def _print_outcome(report: dict[str, Any], wiki: Path, suggest_next: bool) -> None:
    commit = report["commit"][:SHORT_COMMIT]
    say(
        f"Built the wiki of {commit}." if report["changed"] else f"The wiki of {commit} is up to date.",
        "bold",
    )
    read = ", ".join(count(report[f"{noun}s"], noun) for noun in ("file", "symbol", "commit"))
    say(f"  {count(report['pages'], 'page')} and {count(report['decisions'], 'decision')}, from {read}")
    mapped = report.get("application", {})
    if parts := [count(mapped[f"{noun}s"], noun) for noun in _PARTS if mapped.get(f"{noun}s")]:
        unresolved = (
            f"; {count(mapped['unresolved'], 'place')} could not be resolved" if mapped["unresolved"] else ""
        )
        say(f"  Mapped {', '.join(parts)}{unresolved}")
    if report["skipped"]:
        reasons = ", ".join(f"{reason} ({number:,})" for reason, number in report["skipped"].items())
        say(f"  Files skipped: {reasons}")
    for reason in ("vendored", "generated"):
        if folders := [f"{folder}/" for folder, why in report["skipped_folders"].items() if why == reason]:
            say(f"  Not read, as {reason}: {_some(sorted(folders, key=lambda folder: folder.count('/')))}")
    if report["withheld"]:
        say(f"  Withheld, because they hold secrets: {_some(report['withheld'])}")
    for noun in ("file", "commit", "thread"):
        if counts := report["redacted"][f"{noun}s"]:
            places = sorted(counts, key=lambda place: -counts[place])
            shown = _some([place[:SHORT_COMMIT] for place in places] if noun == "commit" else places)
            total = count(sum(counts.values()), "value")
            say(f"  Redacted {total} in {count(len(places), noun)}: {shown}")
    say(f"  The site is in {wiki / 'site'}")
    if suggest_next:
        where = "" if wiki == DEFAULT_WIKI else f" --wiki {shlex.quote(str(wiki))}"
        say(f'Next:\n  wikigen serve{where}\n  wikigen ask "Why ...?"{where}')


def _some(places: list[str]) -> str:
    more = len(places) - _MOST_PLACES
    return ", ".join(places[:_MOST_PLACES]) + (f" and {more:,} more (see --json)" if more > 0 else "")


@app.command()
def check(wiki: BuiltWikiOption = DEFAULT_WIKI, as_json: JsonOption = False) -> None:
    """Check the build's files, and every link and citation of its site. The status is 1 if any is broken."""
    from wikigen.api import Wiki

    report = Wiki(wiki).check()
    if as_json:
        print_json(report)
    else:
        for broken in report["broken"]:
            say(f"{broken['page']}: {broken['target']}")
        checked = f"{count(report['links'], 'link')} and {count(report['citations'], 'citation')}"
        say(f"Checked {checked}: {len(report['broken']) or 'none'} broken.")
        if damaged := report.get("damaged"):
            verb = "is" if len(damaged) == 1 else "are"
            say(f"{_some(damaged)} {verb} damaged; run `wikigen build` again to mend that.")
    raise typer.Exit(1 if report["broken"] else 0)
