"""The prompts and verdicts behind a build's pages. They lie in its generation, and outside its site."""

import difflib
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from wikigen.errors import UsageError
from wikigen.model.addresses import page_address
from wikigen.model.pages import page_showing
from wikigen.storage.database import ReadOnlyDatabase, new_database

_FILE = "prose.sqlite"
_SCHEMA = "CREATE TABLE accounts (page TEXT PRIMARY KEY, summary BLOB, calls BLOB)"


def write_accounts(folder: Path, accounts: list[dict[str, Any]]) -> None:
    if accounts:
        with new_database(folder / _FILE, _SCHEMA) as database:
            for account in accounts:
                summary = {key: value for key, value in account.items() if key != "calls"}
                row = (account["page"], msgspec.json.encode(summary), msgspec.json.encode(account["calls"]))
                database.execute("INSERT INTO accounts VALUES (?, ?, ?)", row)


def read_summaries(folder: Path) -> list[dict[str, Any]]:
    return [
        msgspec.json.decode(row) for (row,) in _rows(folder, "SELECT summary FROM accounts ORDER BY rowid")
    ]


def read_account(folder: Path, name: str) -> dict[str, Any]:
    """`name` is a page's id, with or without its kind, or its address in the site."""
    pages = {summary["page"]: summary for summary in read_summaries(folder)}
    if not pages:
        raise UsageError("No model has written for this wiki; build it with --llm.")
    named = [
        page
        for page in pages
        if page == page_showing(page) and name in (page.partition(":")[2], page_address(page))
    ]
    named = [name] if name in pages else named
    if len(named) != 1:
        nearest = named or difflib.get_close_matches(name[:200], pages, n=5, cutoff=0)
        raise UsageError(f"`{name}` names no single page with prose; did you mean one of these?", nearest)
    [(calls,)] = _rows(folder, "SELECT calls FROM accounts WHERE page = ?", named[0])
    return pages[named[0]] | {"calls": msgspec.json.decode(calls)}


def _rows(folder: Path, query: str, *parameters: str) -> list[Any]:
    if not (folder / _FILE).exists():
        return []
    with closing(ReadOnlyDatabase(folder / _FILE)) as database:
        return database.rows(query, parameters)
