"""Pages for commits and threads, so that every citation has a place in the site."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from wikigen.git.forge import Forge
from wikigen.model import grouped
from wikigen.model.addresses import COMMIT_SHARD_DIGITS, commits_page, source_address, thread_address
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence
from wikigen.model.history import COMMIT_ID, Commit
from wikigen.model.pages import Link, Outline, Text
from wikigen.pages.linker import Linker, message_anchor
from wikigen.pages.quotes import web_link
from wikigen.render.views.output import ViewWriter
from wikigen.storage.cache import content_key
from wikigen.tracking import track

_COMMITS_ON_A_PAGE = 200  # at most, on average
_MOST_LISTED = 12
_LONGEST_SUBJECT = 200
_LONGEST_MESSAGE = 20_000
_MAY_HOLD_MARKUP = re.compile(r"[\d`*]|://")  # most messages do not, and linking takes time


@dataclass(frozen=True, slots=True)
class _CommitRow:
    """A commit, and what the rest of the build says of it."""

    id: str
    author: str
    date: str | None
    message: str
    reason: str
    files: list[tuple[str, str | None, int, int]]  # its path, today's, and the lines added and removed
    more_files: int
    merged_by: str | None
    decision: Link | None
    threads: list[tuple[str, str]]  # ref and title
    notes: list[Evidence]


def write_records(output: ViewWriter, corpus: Corpus, linker: Linker, forge: Forge) -> None:
    records = _RecordPages(output, corpus, linker, forge)
    digits = COMMIT_SHARD_DIGITS
    while len(corpus.history.commits) > _COMMITS_ON_A_PAGE * 16**digits:
        digits += 1
    shards = grouped((commit.id[:digits], commit) for commit in corpus.history.commits.values())
    for prefix, commits in track(shards.items(), "pages of commits"):
        records.write_commits(prefix, sorted(commits, key=lambda commit: (-commit.time, commit.id)))
    if digits > COMMIT_SHARD_DIGITS:
        for prefix, longer in grouped((each[:COMMIT_SHARD_DIGITS], each) for each in sorted(shards)).items():
            records.write_forwarding(prefix, longer)
    for ref, messages in track(records.threads.items(), "pages of threads"):
        records.write_thread(ref, messages)


class _RecordPages:
    def __init__(self, output: ViewWriter, corpus: Corpus, linker: Linker, forge: Forge) -> None:
        self._output, self._corpus, self._linker, self._forge = output, corpus, linker, forge
        self.threads = corpus.knowledge.threads
        # Old messages are linked only to the web, commits and threads. Today's names may mean something
        # else, and every page here would have to be made again whenever a definition moves.
        bare = replace(
            corpus,
            snapshot=replace(corpus.snapshot, files={}),
            code=CodeGraph(),
            knowledge=replace(corpus.knowledge, decisions=[]),
        )
        self._lasting = Linker(bare, Outline(), forge)
        self._surroundings = content_key(forge, sorted(self.threads))

    def write_commits(self, prefix: str, commits: list[Commit]) -> None:
        address, title = commits_page(prefix), _title(prefix)
        entries = [self._entry(commit) for commit in commits]
        notes = [note.text for entry in entries for note in entry.notes]
        inputs = (entries, self._links_in([commit.message for commit in commits] + notes))
        html = self._output.cached(address, inputs, partial(self._commits_html, address, title, entries))
        self._output.write_page(address, title, html)

    def write_forwarding(self, prefix: str, longer: list[str]) -> None:
        address, title = commits_page(prefix), _title(prefix)
        pages = [Link(each, commits_page(each)) for each in longer]
        html = self._output.render("commit_pages", address, title=title, pages=pages)
        self._output.write_page(address, title, html)

    def write_thread(self, ref: str, messages: list[Evidence]) -> None:
        linker, knowledge = self._linker, self._corpus.knowledge
        address, title = thread_address(ref), messages[0].title or ref
        commits = dict.fromkeys(commit for item in messages for commit in item.explains)
        nodes = dict.fromkeys(node for item in messages for node in item.about)
        decided = [knowledge.decision_of[item.id].id for item in messages if item.id in knowledge.decision_of]
        values: dict[str, Any] = {
            "title": title,
            "kind": messages[0].traits.label,
            "messages": messages,
            "decisions": [linker.decision(decision) for decision in dict.fromkeys(decided)],
            "commits": _known([linker.commit(commit) for commit in commits]),
            "code": _known([linker.node(node) for node in nodes]),
        }
        helpers = {"anchor": message_anchor, "web_link": web_link, "passages": self._passages}
        inputs = (values, self._links_in([item.text for item in messages]))
        render = partial(self._output.render, "thread", address, **helpers, **values)
        self._output.write_page(address, title, self._output.cached(address, inputs, render))

    def _entry(self, commit: Commit) -> _CommitRow:
        knowledge, files = self._corpus.knowledge, self._corpus.snapshot.files
        own, decision = knowledge.evidence.get(commit.id), knowledge.decision_of.get(commit.id)
        speakers = knowledge.by_commit.get(commit.id, ())
        return _CommitRow(
            commit.id,
            commit.author,
            commit.date,
            commit.message,
            own.reason if own else "",
            [
                (change.path, change.today if change.today in files else None, change.added, change.removed)
                for change in commit.changes[:_MOST_LISTED]
            ],
            max(0, len(commit.changes) - _MOST_LISTED),
            commit.merged_by if commit.merged_by in self._corpus.history.commits else None,
            self._linker.decision(decision.id) if decision else None,
            list({item.ref: item.title for item in speakers if item.traits.is_thread}.items()),
            [item for item in speakers if item.kind == "git_note" and item.ref == commit.id],
        )

    def _links_in(self, texts: list[str]) -> object:
        """All that the links in these texts depend on."""
        named = COMMIT_ID.findall("\n".join(texts))
        return self._surroundings, [self._lasting.address_of(prefix) for prefix in named]

    def _commits_html(self, address: str, title: str, entries: list[_CommitRow]) -> str:
        commits = [self._shown(entry) for entry in entries]
        return self._output.render("commits", address, title=title, commits=commits)

    def _shown(self, entry: _CommitRow) -> dict[str, Any]:
        subject, _, body = entry.message.partition("\n")
        if len(subject) > _LONGEST_SUBJECT:
            subject, body = subject[:_LONGEST_SUBJECT] + "…", entry.message
        return {
            "entry": entry,
            "subject": self._text(subject),
            "passages": self._passages(body, entry.reason.removeprefix(subject).strip()),
            "notes": [(note, self._passages(note.text, note.reason)) for note in entry.notes],
            "original": web_link(self._forge.commit_url(entry.id)),
            "merged_by": entry.merged_by and self._linker.commit(entry.merged_by),
            "threads": [Link(f"{title} ({ref})", thread_address(ref)) for ref, title in entry.threads],
            "files": [
                (Link(path, source_address(today) if today else ""), added, removed)
                for path, today, added, removed in entry.files
            ],
        }

    def _passages(self, text: str, reason: str) -> list[Text]:
        """The text before the reason, the reason, and the rest. None for an empty text."""
        text = text.strip("\n").rstrip()
        before, reason, after = text.partition(reason) if reason else (text, "", "")
        if len(before) > _LONGEST_MESSAGE:
            before = f"{before[:_LONGEST_MESSAGE]} […] "
        if len(after) > _LONGEST_MESSAGE:
            after = f"{after[:_LONGEST_MESSAGE]} […]"
        return [self._text(part) for part in (before, reason, after)] if text else []

    def _text(self, text: str) -> Text:
        return self._lasting.text(text) if _MAY_HOLD_MARKUP.search(text) else Text((text,) if text else ())


def _title(prefix: str) -> str:
    return f"Commits starting with {prefix}"


def _known(links: list[Link]) -> list[Link]:
    return [link for link in links if link.address][:_MOST_LISTED]
