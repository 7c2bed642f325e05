"""`--import`: find out what each file is, read them all, and only then keep what they hold."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from wikigen.config import Settings
from wikigen.connectors.archive import NAME, open_archive
from wikigen.connectors.imports import feishu, gh, json_lines, slack
from wikigen.connectors.imports.batch import Batch
from wikigen.connectors.imports.files import ImportFile, files_of
from wikigen.connectors.imports.json_stream import looks_like_json, records_of
from wikigen.errors import UsageError
from wikigen.model import Staged
from wikigen.storage.kept import KeptFolder
from wikigen.text.content_filter import ContentFilter

Record = dict[str, Any]

# How to tell a record of each format, and how to read it.
_FORMATS: Sequence[tuple[Callable[[Record], bool], Callable[[Record, Batch], None]]] = (
    (feishu.is_message, feishu.read_message),
    (json_lines.is_thread, json_lines.read_thread),
    (gh.is_review_comment, gh.read_review_comment),
    (gh.is_listed, gh.read_listed),
)
_KNOWN = (
    "the JSON of `gh pr list` or `gh issue list`, a Slack export, Feishu messages, or threads as JSON Lines"
)
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson", ".zip")


def import_all(
    settings: Settings, project: str, content_filter: ContentFilter, kept: KeptFolder
) -> Staged[list[str]]:
    with closing(Batch(project, settings.private_channels, content_filter)) as batch:
        for path in settings.imports:
            batch.origin = path.resolve().name.encode(errors="replace").decode()
            with files_of(path.expanduser()) as files:
                _read_import(path, files, batch)
        changed = 0
        if not batch.is_empty() or kept.exists(NAME):
            with open_archive(kept) as archive:
                changed = batch.write_to(archive)
    notes = [f"Imported threads that are new or changed: {changed:,}."]
    if left_out := batch.count_left_out():
        notes.append(
            f"Private channels and direct messages left out: {left_out:,}. "
            "To import one, name it with --private-channel."
        )
    unseen = [f"No import has the private channel `{name}`." for name in sorted(batch.unseen_channels)]
    return notes, batch.warnings + unseen


def _read_import(given: Path, files: list[ImportFile], batch: Batch) -> None:
    roots = slack.export_roots(files)
    days, lists, others, passed_over = [], [], [], []
    for file in files:
        in_export = not roots.isdisjoint(file.path.parents)
        if slack.is_day(file) and (file.path.parent.parent in roots or _first(file, slack.is_message)):
            days.append(file)
        elif slack.is_list(file) and len(files) > 1:
            lists.append(file)
        elif in_export and len(files) > 1:
            # Slack adds canvases, logs and the like. People unpack it beside their other exports.
            if looks_like_json(file) and _first(file, _is_known):
                others.append(file)
        elif (
            (len(files) == 1 and given.is_file())
            or file.path.suffix.lower() in _JSON_ENDINGS
            or looks_like_json(file)
        ):
            others.append(file)
        else:
            passed_over.append(file)
    if not (days or others or roots):
        raise UsageError(f"{given} holds nothing that can be imported; give {_KNOWN}.")
    batch.warnings += [f"{file.shown} was not imported, because it is not JSON." for file in passed_over]
    slack.read_export(lists, days, batch)
    for file in others:
        if _first(file, feishu.is_message):
            for _, record in _records(file):
                with suppress(ValueError):  # it is reported when it is read
                    feishu.learn_names(record, batch)
    for file in others:
        if _first(file, feishu.is_message):
            batch.is_lark = feishu.is_lark(file.path.name, (record for _, record in _records(file)))
        _read_file(file, batch)


def _records(file: ImportFile) -> Iterator[tuple[int, Any]]:
    for line, record in records_of(file):
        if isinstance(record, dict) and (refusal := feishu.refusal_in(record)):
            raise UsageError(f"{file.shown} holds an error at line {line} ({refusal}); save that page again.")
        items = feishu.items_of(record) if isinstance(record, dict) else None
        yield from ((line, item) for item in ([record] if items is None else items))


def _first(file: ImportFile, test: Callable[[Any], bool]) -> bool:
    return next((test(record) for _, record in _records(file)), False)


def _reader_of(record: Any) -> Callable[[Record, Batch], None] | None:
    return next((read for fits, read in _FORMATS if isinstance(record, dict) and fits(record)), None)


def _is_known(record: Any) -> bool:
    return _reader_of(record) is not None


def _read_file(file: ImportFile, batch: Batch) -> None:
    """One bad record is a warning. A file with nothing but bad ones is not what the user meant to give."""
    first_problem, any_read, any_known = None, False, False
    for line, record in _records(file):
        try:
            read = _reader_of(record)
            if read is None:
                raise ValueError("it is in no known format")
            any_known = True
            read(record, batch)
            any_read = True
        except (ValueError, OverflowError) as error:
            first_problem = first_problem or f"line {line}: {error}"
            batch.skip(file.shown, line, error)
    if first_problem and not any_read:
        advice = "" if any_known else f"; give {_KNOWN}"
        raise UsageError(f"Cannot import {file.shown} ({first_problem}){advice}.")
