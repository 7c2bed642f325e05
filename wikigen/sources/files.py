"""Reads every source of a repository, and remembers what each blob and each message gave."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wikigen.git.forge import Forge
from wikigen.model import Staged
from wikigen.model.code import CodeGraph, Comment
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import History
from wikigen.resources import code_version
from wikigen.sources.adrs.parser import AdrRecord, read_adr
from wikigen.sources.adrs.recognition import declared_folders
from wikigen.sources.changelogs import is_changelog, is_fragment, read_changelog, read_fragment
from wikigen.sources.comments import hash_comments, read_comments
from wikigen.sources.commits import Message, read_message
from wikigen.sources.documents import document_title, is_document, read_document
from wikigen.sources.notes import Note, pointers_in, with_unique_ids
from wikigen.sources.postmortems import is_postmortem, read_postmortem
from wikigen.sources.sections import split_sections
from wikigen.storage.cache import Cache, content_key
from wikigen.text.content_filter import ContentFilter

# The first format that recognises a document reads it.
_FORMATS = ((is_changelog, read_changelog), (is_postmortem, read_postmortem))


@dataclass(frozen=True, slots=True)
class FileEvidence:
    """What one file says."""

    notes: tuple[Note, ...] = ()
    title: str = ""
    warnings: tuple[str, ...] = ()
    record: AdrRecord | None = None  # if the file is an ADR


def read_files(
    snapshot: Snapshot, code: CodeGraph, forge: Forge, content_filter: ContentFilter, cache: Cache
) -> Staged[dict[str, FileEvidence]]:
    comments: dict[str, list[Comment]] = {path: [] for path in code.by_path}
    for comment in code.comments:
        comments.setdefault(comment.path, []).append(comment)
    shelf = cache.shelf("sources", _version(forge, content_filter), FileEvidence)
    adr_folders = declared_folders(snapshot.files)
    keys = {
        path: content_key(path, file.blob, file.role, comments.get(path), path.startswith(adr_folders))
        for path, file in snapshot.files.items()
    }
    known = shelf.get_many(keys.values())
    fresh = {
        key: read_file(snapshot.files[path], comments.get(path), path.startswith(adr_folders), forge)
        for path, key in keys.items()
        if key not in known
    }
    shelf.put_many(fresh)
    readings = {path: known.get(key) or fresh[key] for path, key in keys.items()}
    return readings, [warning for reading in readings.values() for warning in reading.warnings]


def read_messages(
    history: History, forge: Forge, content_filter: ContentFilter, cache: Cache
) -> dict[str, Message]:
    """By commit id. A bot's message counts only on a merge, where it passes on a person's words."""
    commits = [commit for commit in history.commits.values() if not commit.bot or len(commit.parents) > 1]
    shelf = cache.shelf("explanations", _version(forge, content_filter) + code_version("history"), Message)
    known = shelf.get_many(commit.id for commit in commits)
    fresh = {commit.id: read_message(commit.message, forge) for commit in commits if commit.id not in known}
    shelf.put_many(fresh)
    return {commit.id: known.get(commit.id) or fresh[commit.id] for commit in commits}


def _version(forge: Forge, content_filter: ContentFilter) -> str:
    return (
        code_version("sources", "text", "forge.py", "model/evidence.py")
        + content_filter.version
        + repr(forge)
    )


def read_file(
    file: SourceFile, comments: Sequence[Comment] | None, among_adrs: bool, forge: Forge
) -> FileEvidence:
    try:
        reading = _read(file, comments, among_adrs)
    except Exception as error:  # no one file may end a build
        return FileEvidence(
            warnings=(f"{file.path}: its reasons could not be read ({type(error).__name__}).",)
        )
    return replace(reading, notes=tuple(_with_pointers(with_unique_ids(reading.notes), forge)))


def _read(file: SourceFile, comments: Sequence[Comment] | None, among_adrs: bool) -> FileEvidence:
    if comments is not None:
        return FileEvidence(tuple(read_comments(file, comments)))
    if is_fragment(file.path):
        return FileEvidence(tuple(read_fragment(file)))
    if not is_document(file):
        return FileEvidence(tuple(read_comments(file, hash_comments(file))))
    if "\r" in file.text.strip() and "\n" not in file.text.strip():
        return FileEvidence(warnings=(f"{file.path}: its lines end in a bare CR; save it with LF or CRLF.",))
    sections = split_sections(file.path, file.text)
    if adr := read_adr(file, sections, among_adrs):
        return FileEvidence(adr.notes, adr.record.title if adr.record else "", adr.warnings, adr.record)
    read = next((read for recognises, read in _FORMATS if recognises(file, sections)), read_document)
    return FileEvidence(tuple(read(file, sections)), document_title(file, sections))


def _with_pointers(notes: Iterable[Note], forge: Forge) -> Iterable[Note]:
    for note in notes:
        text = " ".join((*note.pointers.tickets, note.evidence.title, note.evidence.text))
        yield replace(note, pointers=pointers_in(text, forge))
