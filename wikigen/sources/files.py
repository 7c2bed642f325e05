"""Reads the evidence in each file, by the format that recognises it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec.structs import replace as with_fields

from wikigen.git.forge import Forge
from wikigen.git.roles import is_yaml_note
from wikigen.model import Staged
from wikigen.model.code import CodeGraph, Comment
from wikigen.model.evidence import Evidence
from wikigen.model.files import Snapshot, SourceFile
from wikigen.sources.adrs.parser import AdrRecord, read_adr
from wikigen.sources.adrs.recognition import declared_folders
from wikigen.sources.changelog_yaml import InvalidYaml, read_yaml_note
from wikigen.sources.changelogs import (
    is_batch,
    is_changelog,
    is_fragment,
    read_changelog,
    read_changelog_tables,
    read_fragment,
)
from wikigen.sources.comments import has_hash_comments, hash_comments, read_comments
from wikigen.sources.documents import document_title, is_document, read_document
from wikigen.sources.evidence_ids import with_unique_ids
from wikigen.sources.lexed_comments import lexed_comments
from wikigen.sources.notebook_cells import notebook_sections, read_notebook
from wikigen.sources.postmortems import is_postmortem, read_postmortem
from wikigen.sources.references import references_in
from wikigen.sources.sections import split_sections
from wikigen.storage.cache import Cache, content_key
from wikigen.text.content_filter import ContentFilter
from wikigen.text.notebooks import is_notebook
from wikigen.text.sentences import MAX_CHARACTERS

# The first format that recognises a document reads it.
_FORMATS = ((is_changelog, read_changelog), (is_postmortem, read_postmortem))


@dataclass(frozen=True, slots=True)
class FileEvidence:
    """What one file says."""

    evidence: tuple[Evidence, ...] = ()
    title: str = ""
    warnings: tuple[str, ...] = ()
    record: AdrRecord | None = None  # if the file is an ADR


def read_files(
    snapshot: Snapshot, code: CodeGraph, forge: Forge, content_filter: ContentFilter, cache: Cache
) -> Staged[dict[str, FileEvidence]]:
    adr_folders = declared_folders(snapshot.files)
    unparsed = (file for path, file in snapshot.files.items() if path not in code.by_path)
    lexed, warnings = lexed_comments(filter(_needs_lexer, unparsed), cache)

    def inputs(path: str) -> tuple[SourceFile, Sequence[Comment] | None, bool]:
        comments = code.comments_by_path.get(path, []) if path in code.by_path else lexed.get(path)
        return snapshot.files[path], comments, path.startswith(adr_folders)

    def read(paths: list[str]) -> Iterator[tuple[str, FileEvidence]]:
        return ((path, read_file(*inputs(path), forge)) for path in paths)

    keys = {
        path: content_key(path, file.blob, file.role, inputs(path)[1:])
        for path, file in snapshot.files.items()
    }
    files = cache.memoize("sources", FileEvidence, keys, read, settings=content_filter.version + repr(forge))
    warnings += [warning for file in files.values() for warning in file.warnings]
    return _without_repeats(files), warnings


def _needs_lexer(file: SourceFile) -> bool:
    is_read = has_hash_comments(file.path) or is_notebook(file.path) or is_fragment(file.path)
    return not (is_read or is_document(file))


def _without_repeats(files: dict[str, FileEvidence]) -> dict[str, FileEvidence]:
    """Changie copies its batches into the changelog. An entry that stands in both counts once."""
    batches = {path: file for path, file in files.items() if is_batch(path)}
    others = (
        item for path, file in files.items() if batches and path not in batches for item in file.evidence
    )
    merged = {(item.title, item.text) for item in others if item.kind == "changelog"}
    return files | {
        path: replace(
            file, evidence=tuple(one for one in file.evidence if (one.title, one.text) not in merged)
        )
        for path, file in batches.items()
    }


def read_file(
    file: SourceFile, comments: Sequence[Comment] | None, among_adrs: bool, forge: Forge
) -> FileEvidence:
    try:
        reading = _read(file, comments, among_adrs)
    except InvalidYaml as place:
        return FileEvidence(warnings=(f"{file.path}: it is not read, because {place} is not valid YAML.",))
    except Exception as error:  # no one file may end a build
        return FileEvidence(warnings=(f"{file.path}: its reasons could not be read ({error!r:.100}).",))
    return replace(
        reading, evidence=tuple(_with_references(item, forge) for item in with_unique_ids(reading.evidence))
    )


def _read(file: SourceFile, comments: Sequence[Comment] | None, among_adrs: bool) -> FileEvidence:
    if is_notebook(file.path):
        cells = notebook_sections(file)
        evidence = (*read_notebook(file, cells), *read_comments(file, comments or ()))
        return FileEvidence(evidence, document_title(file, cells))
    if comments is not None:
        return FileEvidence(tuple(read_comments(file, comments)))
    if is_fragment(file.path):
        return FileEvidence(tuple(read_fragment(file)))
    if not (is_document(file) or is_yaml_note(file.path)):
        return FileEvidence(tuple(read_comments(file, hash_comments(file))))
    if "\r" in file.text.strip() and "\n" not in file.text.strip():
        return FileEvidence(warnings=(f"{file.path}: its lines end in a bare CR; save it with LF or CRLF.",))
    if is_yaml_note(file.path):
        return FileEvidence(tuple(read_yaml_note(file)))
    sections = split_sections(file.path, file.text)
    if adr := read_adr(file, sections, among_adrs):
        return FileEvidence(adr.evidence, adr.record.title if adr.record else "", adr.warnings, adr.record)
    read = next((read for recognises, read in _FORMATS if recognises(file, sections)), read_document)
    entries = read_changelog_tables(file, sections) if read is read_document else ()
    return FileEvidence((*read(file, sections), *entries), document_title(file, sections))


def _with_references(item: Evidence, forge: Forge) -> Evidence:
    text = " ".join((*item.references.tickets, *item.references.commits, item.title, item.text))
    return with_fields(item, references=references_in(text[:MAX_CHARACTERS], forge))
