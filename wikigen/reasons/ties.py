"""Ties each piece of evidence to the code that it concerns and to the commits that it speaks for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from wikigen.git.forge import Forge
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.commits import Message
from wikigen.sources.files import FileEvidence
from wikigen.sources.notes import Note

MAX_ABOUT = 40  # of symbols, and of files: a change that touches more is about none of them in particular
_MAX_BRANCH = 50  # a longer one is a release or a synchronisation, whose message explains no single commit
_MAX_COMMITS_OF_TICKET = 8
_FOCUSED_LINES = 80  # a comment or a paragraph speaks for the commit that wrote it only if that is small
_MAX_ENTRIES_OF_COMMIT = 3  # more, and the commit made a release or tidied the changelog
_FOCUSED_BRANCH = 6


class Ties:
    def __init__(self, repo: RepoIndex, messages: Mapping[str, Message], forge: Forge) -> None:
        self._repo, self._messages, self._forge = repo, messages, forge
        self._commits = repo.history.commits
        self._settling: dict[str, list[str]] = {}
        self._mentioning: dict[str, list[str]] = {}
        for commit, message in messages.items():
            for ticket in message.pointers.tickets:
                index = self._settling if ticket in message.pointers.settles else self._mentioning
                index.setdefault(ticket, []).append(commit)

    def commit_notes(self) -> Iterator[Note]:
        for commit_id, message in self._messages.items():
            commit, branch = self._commits[commit_id], self._branch(commit_id)
            # The merge of a bot's branch repeats the release notes of whatever the bot updated.
            is_human = not branch or not all(self._commits[member].bot for member in branch)
            explains = (commit_id, *branch)
            named = self._repo.names.resolve(message.pointers.names) if message.reason else ()
            evidence = Evidence(
                commit_id,
                "commit",
                commit_id,
                message.title,
                commit.message,
                message.reason if is_human else "",
                message.strength if is_human else 0.0,
                commit=commit_id,
                author=commit.author,
                date=commit.date,
                url=self._forge.commit_url(commit_id),
                about=_distinct(self.changed_by(explains), self._with_files(named)),
                explains=explains,
            )
            yield Note(evidence, message.pointers, relevance=message.relevance)

    def file_notes(self, path: str, reading: FileEvidence) -> Iterator[Note]:
        entries = Counter(
            commit
            for note in reading.notes
            if note.evidence.kind == "changelog"
            for commit in self._writers(note.evidence)
        )
        explained = [self._explained(note, entries) for note in reading.notes]
        named = [self._repo.names.resolve(note.pointers.names, path) for note in reading.notes]
        for note, commits, names in zip(reading.notes, explained, named, strict=True):
            evidence = note.evidence
            if evidence.kind in ("adr", "postmortem") and note.part:
                # One section names the code and another gives the reason; they are about the same thing.
                names, commits = _distinct(names, *named), _distinct(commits, *explained)
            if evidence.kind == "comment":
                about = evidence.about
            else:
                code = self.changed_by(commits) if evidence.kind != "doc" else ()
                about = _distinct(self._with_files(names[:MAX_ABOUT]), code, (path,))
            yield replace(note, evidence=self._placed(evidence, about, commits))

    def changed_by(self, commits: Iterable[str]) -> tuple[str, ...]:
        """Today's symbols and then files."""
        symbols: list[str] = []
        files: list[str] = []
        changed, todays = self._repo.symbols_changed, self._repo.snapshot.files
        for commit in commits:
            symbols += changed.get(commit, ())[:MAX_ABOUT]
            changes = sorted(self._commits[commit].changes, key=lambda change: -change.added - change.removed)
            files += [change.today for change in changes if change.today in todays]
        return _distinct(symbols)[:MAX_ABOUT] + _distinct(files)[:MAX_ABOUT]

    def commits_of(self, ticket: str) -> list[str]:
        """Those that merged or closed it, or failing that those that mention it; none if they are many."""
        commits = self._settling.get(ticket) or self._mentioning.get(ticket, [])
        return commits if len(commits) <= _MAX_COMMITS_OF_TICKET else []

    def _placed(self, evidence: Evidence, about: tuple[str, ...], explains: tuple[str, ...]) -> Evidence:
        head = self._repo.snapshot.commit
        # Who wrote a docstring that only describes is of no interest, and finding out takes time.
        writers = self._writers(evidence) if evidence.reason or evidence.kind != "comment" else ()
        written = self._commits[writers[0]] if writers else None
        return replace(
            evidence,
            commit=head,
            author=written.author if written else None,
            date=evidence.date or (written.date if written else None),
            url=self._forge.file_url(head, evidence.ref, evidence.lines),
            about=about,
            explains=explains,
        )

    def _explained(self, note: Note, entries: Counter[str]) -> tuple[str, ...]:
        evidence = note.evidence
        if evidence.kind in ("comment", "doc"):
            writers = self._writers(evidence)[:1] if evidence.reason else ()
            return tuple(commit for commit in writers if self._is_focused(self._commits[commit]))
        named = list(filter(None, map(self._repo.history.commit_named, note.pointers.commits)))
        if evidence.kind == "postmortem":
            return tuple(named) if note.part == "choice" else ()
        if evidence.kind == "adr":
            return ()
        named += [commit for ticket in note.pointers.tickets for commit in self.commits_of(ticket)]
        origin = [one for one in self._writers(evidence)[:1] if entries[one] <= _MAX_ENTRIES_OF_COMMIT]
        # A release commit changes code too, so the writer counts only where no ticket leads anywhere.
        written = self._work_around(origin[0]) if origin and not named else ()
        return _distinct(written, named, *map(self._branch, named))

    def _work_around(self, commit_id: str) -> tuple[str, ...]:
        """The commit if it changed code; else those of its branch that did, if that is short."""
        commit = self._commits[commit_id]
        branch = self._repo.branches.get(commit.merged_by or "", [])
        if self._repo.code_changes(commit):
            return (commit_id,)
        others = branch if len(branch) <= _FOCUSED_BRANCH else []
        return tuple(other for other in others if self._repo.code_changes(self._commits[other]))

    def _is_focused(self, commit: Commit) -> bool:
        changes = self._repo.code_changes(commit)
        return bool(changes) and sum(change.added for change in changes) <= _FOCUSED_LINES

    def _writers(self, evidence: Evidence) -> tuple[str, ...]:
        """The commits behind the line on which its reason, or else its text, starts."""
        above = evidence.text.count("\n", 0, evidence.text.find(evidence.reason))
        return self._repo.writers(evidence.ref, evidence.lines[0] + above) if evidence.lines else ()

    def _branch(self, merge: str) -> list[str]:
        branch = self._repo.branches.get(merge, [])
        return branch if len(branch) <= _MAX_BRANCH else []

    def _with_files(self, nodes: tuple[str, ...]) -> tuple[str, ...]:
        symbols = self._repo.code.symbols
        return nodes + tuple(symbols[node].path for node in nodes if node in symbols)


def _distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain(*groups)))
