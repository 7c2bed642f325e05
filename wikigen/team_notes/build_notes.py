"""The team's notes as evidence on today's code, and what they retract."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from msgspec.structs import replace as with_fields

from wikigen.answer.targets import lines_in
from wikigen.config import BuildSettings
from wikigen.git.forge import Forge
from wikigen.git.repository import GitFailed, Repository
from wikigen.history.messages import read_messages
from wikigen.history.people import read_authors
from wikigen.model import Staged, distinct, grouped
from wikigen.model.answers import Target
from wikigen.model.evidence import Evidence, Passage, Span
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.ids import NodeId
from wikigen.reasons.line_reasons import LONGEST_SPAN, UNPLACED
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.evidence_ids import fingerprint, with_unique_ids
from wikigen.storage.cache import Cache, content_key
from wikigen.team_notes.named_lines import named_lines
from wikigen.team_notes.origins import NoteOrigin, trace_notes
from wikigen.team_notes.places import NoteTargetLost, Places
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode
from wikigen.text.note_tables import WrittenNote

# What a card or a sentence puts before a ref, and a reader may copy along with it.
_LABEL = re.compile(
    r"(?i)(?:commit|git note|comment|docs?|adr|changelog|(?:pull|merge) request|issue|chat|note) +"
)
_COMMIT = re.compile(r"(?:https?://\S+/commits?/)?([0-9a-f]{7,64})")


@dataclass(frozen=True)
class TeamNotes:
    snapshot: Snapshot  # with the files that the notes stand in
    evidence: dict[str, Evidence] = field(default_factory=dict)
    retractions: dict[str, list[Span]] = field(default_factory=dict)  # by the id of the evidence

    def added_to(self, mined: Mapping[str, Evidence]) -> dict[str, Evidence]:
        every = {**mined, **self.evidence}
        retracted = (key for key in self.retractions if key in every)
        return every | {
            key: with_fields(every[key], retracted_on=distinct(self.retractions[key])) for key in retracted
        }


def read_team_notes(
    repo: RepoIndex,
    mined: Mapping[str, Evidence],
    repository: Repository,
    settings: BuildSettings,
    forge: Forge,
    content_filter: ContentFilter,
    cache: Cache,
) -> Staged[TeamNotes]:
    warnings = [
        f"{note.place}: this note is left out, because {note.fault}." for note in settings.notes if note.fault
    ]
    written = [note for note in settings.notes if not note.fault]
    if any(content_filter.excludes(note.file) for note in written):
        warnings.append("The notes of a settings file that `exclude` matches are left out.")
        written = [note for note in written if not content_filter.excludes(note.file)]
    with ExitStack() as stack:
        places = Places(repo, repository, content_filter, cache, stack)
        reader = _NoteReader(repo, repository, forge, content_filter, cache, places)
        placed = list(
            reader.placed(trace_notes(repository, settings.possible_files, written) if written else ())
        )
        notes = with_unique_ids(
            reader.evidence(origin, target) for origin, target in placed if origin.note.text
        )
        paragraphs, page_warnings = named_lines(repo, mined, settings.team_pages, places)
        added = {item.id: item for item in (*notes, *paragraphs)}
        retractions = grouped(reader.retractions(placed, {**mined, **added}))
    snapshot = _with_files_of(
        repo.snapshot, [origin.note for origin, _ in placed], repository, content_filter
    )
    return TeamNotes(snapshot, added, retractions), [
        content_filter.clean(one) for one in warnings + reader.warnings + page_warnings
    ]


@dataclass
class _NoteReader:
    repo: RepoIndex
    repository: Repository
    forge: Forge
    content_filter: ContentFilter
    cache: Cache
    places: Places
    warnings: list[str] = field(default_factory=list)
    overtaken: set[WrittenNote] = field(default_factory=set)  # those whose code has other values by now

    def placed(self, origins: Sequence[NoteOrigin]) -> Iterator[tuple[NoteOrigin, Target]]:
        for origin in origins:
            note, losses = origin.note, []
            for anchor in origin.anchors:
                try:
                    target = self.places.today(note.target, anchor)
                    if target and note.text:
                        self._check_values(origin, anchor, target)
                except NoteTargetLost as loss:
                    losses.append(loss)
                    continue
                except GitFailed as error:
                    losses.append(NoteTargetLost(f"cannot be traced in this clone ({error})."))
                    continue
                if target and self._is_unplaced(origin, target):
                    self.warnings.append(
                        f"{note.place}: this clone lacks the commit that added the note on "
                        f"`{note.target}`, so its lines may have moved and it is only a lead; "
                        "run `git fetch --unshallow`, or clone without --filter."
                    )
                yield from [(origin, target)] if target else []
                break
            else:
                self.warnings.append(
                    f"{note.place}: this note is left out, because `{note.target}` {losses[0]}"
                )

    def _check_values(self, origin: NoteOrigin, anchor: str, target: Target) -> None:
        note = origin.note
        if self.places.has_other_values(note.target, anchor, origin.edited_in, target):
            self.overtaken.add(note)
            self.warnings.append(
                f"{note.place}: `{target.name}` has changed since this note; "
                "edit the note's text to correct or confirm it, or remove it."
            )

    def evidence(self, origin: NoteOrigin, target: Target) -> Evidence:
        note, head, commit = origin.note, self.repository.commit, origin.written_in
        text = self.content_filter.clean(note.text)
        strength = UNPLACED if self._is_unplaced(origin, target) else 1.0
        author, date = (
            (None, None) if origin.is_cut_off and commit == origin.anchors[0] else self._credit(commit)
        )
        lines = (note.text_line, min(note.text_line + text.count("\n"), note.lines[1]))
        return Evidence(
            f"{note.file}#note-{fingerprint(f'{note.target} {text}')}",
            "note",
            note.file,
            f"Note on {NodeId.parse(target.name).short}",
            text,
            text,
            strength,
            lines,
            head,
            author,
            date,
            self.forge.file_url(head, note.file, lines),
            about=distinct(filter(None, [target.node, target.path])),
            spans=self._marked(target),
            passages=(Passage(0, len(text), strength),),
            target=target,
            code_has_changed=note in self.overtaken,
        )

    def retractions(
        self, placed: Sequence[tuple[NoteOrigin, Target]], evidence: Mapping[str, Evidence]
    ) -> Iterator[tuple[str, Span]]:
        if not any(origin.note.retracts for origin, _ in placed):
            return
        by_ref = grouped((ref, item) for item in evidence.values() for ref in item.other_refs)
        by_ref |= grouped((item.ref, item) for item in evidence.values())
        by_words = grouped((fingerprint(item.reason), item) for item in evidence.values() if item.reason)
        for origin, target in placed:
            note = origin.note
            for ref, commit in origin.retracted_in.items():
                named = [
                    item
                    for item in self._named(ref, commit, by_ref)
                    if not (item.ref == note.file and item.lines and item.lines[0] == note.text_line)
                ]
                if not named:
                    self.warnings.append(
                        f"{note.place}: this note retracts `{ref}`, which is no source in the wiki; "
                        "give the commit, the number or the file that the citation shows."
                    )
                # A merge, a pull request or a changelog that repeats the words would take their place.
                repeats = (one for item in named if item.reason for one in by_words[fingerprint(item.reason)])
                yield from ((item.id, span) for item in (*named, *repeats) for span in self._covered(target))

    def _named(self, written: str, commit: str, by_ref: Mapping[str, list[Evidence]]) -> list[Evidence]:
        """`commit` added the ref, so a file and its lines are meant as of then."""
        ref = written if written in by_ref else _LABEL.sub("", written, count=1).strip("` ")
        if found := _COMMIT.fullmatch(ref.lower()):
            return by_ref.get(self.repo.history.commit_named(found[1]) or ref, [])
        tickets = [one.ref for one in self.forge.mentions(ref) if one.ref in by_ref]
        if tickets and ref not in by_ref:
            return by_ref[tickets[0]]
        path, lines = lines_in(ref) or (ref, None)
        if ref in by_ref or not lines:
            paths = [ref] if ref in by_ref else self.repo.resolver.paths(path)
            return by_ref.get(paths[0], []) if len(paths) == 1 else []
        with suppress(NoteTargetLost, GitFailed):
            if (now := self.places.today(ref, commit)) and now.lines:
                first, last = now.lines
                items = by_ref.get(now.path, [])
                return [one for one in items if one.lines and one.lines[0] <= last and first <= one.lines[1]]
        return []

    def _covered(self, target: Target) -> list[Span]:
        files = self.repo.snapshot.files
        if target.lines:
            part = self.repo.code.application.by_id.get(target.node)
            others = [Span(place.path, place.start, place.end) for place in part.places] if part else []
            return [Span(target.path, *target.lines), *others]
        paths = [target.path] if target.path else [path for path in files if path.startswith(target.name)]
        return [Span(path, 1, files[path].text.count("\n") + 1) for path in paths]

    def _marked(self, target: Target) -> tuple[Span, ...]:
        """The note on a file or a long definition is marked at its head, and leaves its lines their own."""
        if not target.path:
            return ()
        start, end = target.lines or (1, 1)
        if target.form == "symbol" and end - start >= LONGEST_SPAN:
            symbol = self.repo.code.with_constants.get(target.node)
            lines = self.repo.snapshot.files[target.path].text.split("\n")[start - 1 : end]
            end = next((at for at, line in enumerate(lines, start) if symbol and symbol.name in line), start)
        return (Span(target.path, start, end),)

    def _is_unplaced(self, origin: NoteOrigin, target: Target) -> bool:
        return target.form == "lines" and origin.is_cut_off

    def _credit(self, key: str) -> tuple[str, str | None]:
        """The history leaves out a commit that changed nothing in the part of the repository that is read."""
        if commit := self.repo.history.commits.get(key):
            return commit.author, commit.date
        message = read_messages(self.repository, [key], (), self.content_filter, self.cache)[key]
        return read_authors(self.repository, [key], self.content_filter)[key].name, message.date


def _with_files_of(
    snapshot: Snapshot, notes: Sequence[WrittenNote], repository: Repository, content_filter: ContentFilter
) -> Snapshot:
    """Where `include` or `--path` leaves a note's file out, its citation leads to the notes' lines alone."""
    files = {}
    for path, own in grouped((note.file, note) for note in notes if note.file not in snapshot.files).items():
        shown = {line for note in own for line in range(note.lines[0], note.lines[1] + 1)}
        lines = (decode(repository.file(path) or b"") or "").split("\n")[: max(shown)]
        kept = "".join(f"{line if number in shown else ''}\n" for number, line in enumerate(lines, 1))
        files[path] = SourceFile(path, content_key(kept), content_filter.clean(kept, path), "support")
    return replace(snapshot, files=dict(sorted((snapshot.files | files).items()))) if files else snapshot
