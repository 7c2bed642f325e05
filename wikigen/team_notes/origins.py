"""The commits that added each note, found by reading every version of the settings files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from wikigen.config import notes_in
from wikigen.git.repository import GitFailed, Repository
from wikigen.history.commit_graph import cut_off
from wikigen.text.decoding import decode
from wikigen.text.note_tables import WrittenNote

_SAME_WORDS = 0.7  # Above this likeness a note was only corrected, and keeps its author.


@dataclass(frozen=True, slots=True)
class NoteOrigin:
    note: WrittenNote
    # The commit that gave it its target, and then any that wrote it anew. If its code at the first is gone,
    # the writer of a later one meant the code that stood there by then.
    anchors: tuple[str, ...]
    written_in: str  # the commit of its words
    edited_in: str  # the last commit that changed its words or its target at all
    retracted_in: dict[str, str]  # the commit that added each of its refs
    is_cut_off: bool = False  # It was there before the first of `anchors`, in history that the clone lacks.


def trace_notes(
    repository: Repository, files: Sequence[str], notes: Sequence[WrittenNote]
) -> list[NoteOrigin]:
    """One origin for each note. Moving a note from one of the files to another changes nothing."""
    head = repository.commit
    if not _has_all_versions(repository, files):
        return [
            NoteOrigin(one, (head,), head, head, dict.fromkeys(one.retracts, head), True) for one in notes
        ]
    cut = cut_off(repository, dict.fromkeys(repository.boundary, ()))
    return [replace(one, is_cut_off=one.anchors[0] in cut) for one in _traced(repository, files, notes)]


def _has_all_versions(repository: Repository, files: Sequence[str]) -> bool:
    try:
        options = ("--raw", "--no-abbrev", "--no-renames", "--format=", repository.commit)
        changes = repository.run("--literal-pathspecs", "log", *options, "--", *files)
    except GitFailed:
        return False
    blobs = (line.split()[3].decode() for line in changes.splitlines() if line.startswith(b":"))
    return None not in list(repository.blobs(blob for blob in blobs if blob.strip("0")))


def _traced(repository: Repository, files: Sequence[str], notes: Sequence[WrittenNote]) -> list[NoteOrigin]:
    options = ("--parents", "--topo-order", "--reverse", repository.commit)
    listed = repository.run("--literal-pathspecs", "rev-list", *options, "--", *files)
    rows = [line.split() for line in listed.decode().splitlines()]
    at: dict[str, list[NoteOrigin]] = {}
    ever: dict[tuple[str, str], NoteOrigin] = {}
    with repository.blob_reader() as read:
        for commit, *parents in rows:
            texts = {file: decode(read(f"{commit}:{file}") or b"") or "" for file in files}
            written = [
                note for file, text in texts.items() if "note" in text for note in notes_in(file, text)
            ]
            before = [origin for parent in parents for origin in at.get(parent, ())]
            at[commit] = _continued(commit, [note for note in written if not note.fault], before, ever)
            ever |= {_words(origin.note): origin for origin in at[commit]}
            if any(note.fault for note in written):  # The commit that mends a note does not add it.
                at[commit] += [origin for origin in before if origin not in at[commit]]
    return _continued(repository.commit, notes, at[rows[-1][0]] if rows else [], ever)


def _continued(
    commit: str,
    notes: Sequence[WrittenNote],
    before: list[NoteOrigin],
    ever: dict[tuple[str, str], NoteOrigin],
) -> list[NoteOrigin]:
    unchanged = {_words(origin.note): origin for origin in reversed(before)}
    present = set(map(_words, notes))
    free = [origin for words, origin in unchanged.items() if words not in present]
    origins: dict[int, NoteOrigin] = {}
    for place, note in enumerate(notes):
        if same := unchanged.get(_words(note)):
            origins[place] = same
        elif restored := ever.get(_words(note)):
            origins[place] = replace(restored, anchors=(*restored.anchors, commit), edited_in=commit)
    changed = [place for place in range(len(notes)) if place not in origins]
    pairs = sorted(
        (old.note.target != notes[place].target, -_likeness(old.note, notes[place]), place, number)
        for place in changed
        for number, old in enumerate(free)
        if old.note.target == notes[place].target or (old.note.text and old.note.text == notes[place].text)
    )
    taken = set()
    for is_retargeted, unlikeness, place, number in pairs:
        if place not in origins and number not in taken:
            taken.add(number)
            old = replace(free[number], edited_in=commit)
            if is_retargeted:
                old = replace(old, anchors=(commit,))
            elif -unlikeness < _SAME_WORDS:
                old = replace(old, anchors=(*old.anchors, commit), written_in=commit)
            origins[place] = old
    found = []
    for place, note in enumerate(notes):
        origin = origins.get(place) or NoteOrigin(note, (commit,), commit, commit, {})
        retracted_in = {ref: origin.retracted_in.get(ref, commit) for ref in note.retracts}
        found.append(replace(origin, note=note, retracted_in=retracted_in))
    return found


def _words(note: WrittenNote) -> tuple[str, str]:
    """Two notes with no text are told apart by what they retract."""
    return note.target, " ".join(note.text.split() or note.retracts)


def _likeness(one: WrittenNote, other: WrittenNote) -> float:
    return SequenceMatcher(None, one.text.split(), other.text.split(), autojunk=False).ratio()
