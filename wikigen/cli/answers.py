"""`ask`, `why` and `decisions`."""

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from wikigen.cli.options import (
    DEFAULT_WIKI,
    BuiltWikiOption,
    JsonOption,
    LlmOption,
    LlmUrlOption,
    TargetArgument,
)
from wikigen.cli.output import print_json, say, tell, wrapped
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.kinds import traits_of
from wikigen.runtime import tune_own_process
from wikigen.text.rest_roles import without_roles

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[str, typer.Argument(help="In your own words.")],
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    llm: LlmOption = None,
    llm_url: LlmUrlOption = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show the model's steps.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Answer a question with quotations, or say that no reason is recorded."""
    tune_own_process(short_lived=not llm)
    from wikigen.answer.json_output import answer_json
    from wikigen.api import WikiReader
    from wikigen.model.answers import Question

    answer = WikiReader(wiki, llm, llm_url).answer(
        Question(question), on_step=tell if steps else lambda _: None
    )
    (print_json if as_json else _print_answer)(answer_json(answer))


@app.command()
def why(
    target: TargetArgument,
    worktree: Annotated[
        bool, typer.Option("--worktree", help="The lines are those of the file on disk.")
    ] = False,
    wiki: BuiltWikiOption = DEFAULT_WIKI,
    as_json: JsonOption = False,
) -> None:
    """Give the recorded reasons behind a file, some lines or a symbol."""
    from wikigen.answer.json_output import answer_json
    from wikigen.api import WikiReader

    reader = WikiReader(wiki)
    # The warning comes first, because it also explains why the wiki's file may have no such line.
    if not worktree and (warning := reader.difference_warning(target, Path())):
        tell(f"Warning: {warning}")
    answer = reader.explain_on_disk(target, Path()) if worktree else reader.explain(target)
    (print_json if as_json else _print_answer)(answer_json(answer))


@app.command()
def decisions(wiki: BuiltWikiOption = DEFAULT_WIKI, as_json: JsonOption = False) -> None:
    """List the design decisions, the most important first."""
    from wikigen.api import Wiki

    found = Wiki(wiki).decisions()
    if as_json:
        return print_json(found)
    for decision in found:
        say(decision["title"], "bold")
        facts = (decision["date"], decision["status"], decision["origin"], decision["id"])
        say("    " + " · ".join(fact for fact in facts if fact), "dim")
    if not found:
        say("No decisions are recorded in this repository.")
    return None


def _print_answer(answer: dict[str, Any]) -> None:
    for paragraph in answer["answer"].split("\n"):
        say(wrapped(without_roles(paragraph), ""))
    if answer.get("by_model"):
        say("Worded by a model, and checked against the sources below.", "dim")
    for number, citation in enumerate(answer["citations"], 1):
        _print_citation(f"[{number}]", citation)
    if answer["leads"]:
        say("\nWorth reading:", "bold")
    for lead in answer["leads"]:
        _print_citation(" - ", lead)


def _print_citation(bullet: str, citation: dict[str, Any]) -> None:
    place = citation["ref"][:SHORT_COMMIT] if citation["kind"] == "commit" else citation["ref"]
    if citation["lines"]:
        place += ":" + "-".join(dict.fromkeys(map(str, citation["lines"])))
    say(f"\n{bullet} {without_roles(citation['title'])}", "bold")
    facts = (
        f"{traits_of(citation['kind'], citation['url']).label} {place}",
        citation["author"],
        citation["date"],
    )
    say("    " + " · ".join(fact for fact in facts if fact), "dim")
    if citation["kind"] == "code":
        say(textwrap.indent(textwrap.dedent(citation["quote"]), "    > "))
    elif citation["quote"]:
        say(wrapped(without_roles(" ".join(citation["quote"].split())), "    > "))
    if citation["url"]:
        say(f"    {citation['url']}", "dim")
