"""The evidence, nodes and edges of the threads that have to do with this repository."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.config import Settings
from wikigen.connectors.archive import NAME, open_archive
from wikigen.connectors.privacy import PublicArchive
from wikigen.connectors.threads import POST, Message, Thread, day_of
from wikigen.git.forge import Forge
from wikigen.git.repository import Repository
from wikigen.model import Staged, distinct
from wikigen.model.evidence import Discussions, Evidence, References, Span
from wikigen.model.graph import Edge, Node, node_details
from wikigen.model.ids import person_id
from wikigen.model.kinds import KINDS, Kind
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.sources.threads.chats import ThreadTie, joined_chats
from wikigen.sources.threads.digest_store import DigestStore
from wikigen.sources.threads.digests import Digest
from wikigen.sources.threads.remarks import Remark
from wikigen.sources.threads.review_anchors import Anchors
from wikigen.sources.threads.speaker_weights import SpeakerWeights
from wikigen.sources.threads.ticket_links import TicketLinks
from wikigen.storage.cache import Cache
from wikigen.storage.kept import KeptFolder
from wikigen.text.content_filter import ContentFilter

_CODE_GONE = 0.6


class ThreadEvidence:
    def __init__(
        self, reader: DigestStore, repo: RepoIndex, repository: Repository, content_filter: ContentFilter
    ) -> None:
        self._content_filter = content_filter
        self._reader, self._repo = reader, repo
        tickets = reader.tickets()
        self._refs = {ref.lower(): ref for ref in tickets}
        self._links = TicketLinks(repo, tickets, reader.forge, content_filter.allows, reader.other_names)
        self._voices = SpeakerWeights(self._is_insider, bool(reader.maintainers))
        anchors = (
            (remark.message.anchor, self._links.explained_by(name))
            for name, item in self._links.tickets.items()
            for remark in item.remarks
            if remark.message.anchor and not remark.message.anchor.code
        )
        self._anchors = Anchors(repo, repository, anchors)
        self._ties: dict[str, ThreadTie] = {}  # of the tickets that are published
        self._evidence: dict[str, Evidence] = {}
        self._nodes: dict[str, Node] = {}
        self._edges: dict[tuple[str, str, str], None] = {}

    def publish(self) -> Staged[Discussions]:
        for name, item in self._links.tickets.items():
            self._ticket(name, item)
        chats, warnings = joined_chats(self._reader, self._links, self._repo, self._ties)
        for chat in chats:
            ref = f"{chat.item.thread.place}/{chat.item.thread.key}"
            self._add(ref, chat.item, chat.tie, self._voices.weighted(chat.item, rejected=False, joined=True))
            self._link("MENTIONS", [self._refs.get(citer, citer) for citer in chat.citers], [ref])
        known = (
            self._nodes,
            self._repo.code.symbols,
            self._repo.snapshot.files,
            self._repo.history.commits,
        )
        edges = [
            Edge(*edge)
            for edge in self._edges
            if edge[1] != edge[2] and all(any(end in nodes for nodes in known) for end in edge[1:])
        ]
        return Discussions(list(self._evidence.values()), list(self._nodes.values()), edges), warnings

    def _ticket(self, name: str, item: Digest) -> None:
        links, ref, thread = self._links, self._refs[name], item.thread
        tie = self._tie_of_ticket(name, item)
        remarks = self._voices.weighted(item, tie.rejected, joined=bool(tie.commits or tie.spans))
        is_tied = bool(tie.commits or tie.about or links.merged.get(name))
        if self._is_out_of_scope(name, item, is_tied) or (item.by_bot and not remarks):
            return
        self._ties[name] = tie
        if not (tie.commits or tie.spans or tie.rejected or thread.state == "merged"):
            remarks = self._worth_keeping(remarks, bool(tie.about))
        self._add(ref, item, tie, remarks)
        self._link("MERGED_IN", links.merged.get(name, ()), [ref])
        if thread.kind != "pull_request":
            closers = [self._refs[pull] for pull in links.closers.get(name, ())]
            self._link("CLOSES", [*closers, *links.closing.get(name, ())], [ref])
            self._link("MENTIONS", links.merging.get(name, ()), [ref])
        self._link("MENTIONS", links.mentioning.get(name, ()), [ref])

    def _worth_keeping(self, remarks: list[Remark], names_code: bool) -> list[Remark]:
        """Filter a thread that led to no change, since most of those are users' questions and reports."""

        def counts(remark: Remark) -> bool:
            message = remark.message
            is_trusted = message.answer or self._is_insider(message) or not self._voices.knows_insiders
            return bool(remark.reason and (is_trusted or names_code or self._named_in(remark)))

        kept = list(filter(counts, remarks))
        # The opening post stays for its context, and not as a reason.
        post = [Remark(one.message) for one in remarks if one.message.id == POST and one not in kept]
        return [*post, *kept] if kept else []

    def _named_in(self, remark: Remark) -> tuple[str, ...]:
        return self._repo.named_by(References(remark.names)) if remark.names else ()

    def _tie_of_ticket(self, name: str, item: Digest) -> ThreadTie:
        repo, links, thread = self._repo, self._links, item.thread
        commits, rejected = links.explained_by(name), links.is_rejected(name)
        comments = links.commented.get(name, [])[:MAX_ABOUT]
        named = repo.named_by(item.opening)
        is_unmerged = thread.state == "open" or bool(links.merged.get(name))
        paths = () if is_unmerged or len(thread.files or ()) > MAX_ABOUT else thread.files or ()
        about = repo.about(commits, distinct(named, (comment.symbol for comment in comments)), paths)
        spans = () if commits else tuple(Span(comment.path, *comment.covers) for comment in comments)
        return ThreadTie(commits, about, spans, rejected)

    def _is_out_of_scope(self, name: str, item: Digest, is_tied: bool) -> bool:
        """Whether it is only about files that the wiki leaves out."""
        content_filter, links = self._content_filter, self._links
        if not content_filter.narrows:
            return False
        threads = [item.thread, *(links.tickets[pull].thread for pull in links.closers.get(name, ()))]
        if paths := [path for thread in threads for path in thread.files or ()]:
            return not any(map(content_filter.allows, paths))
        # The history has no commit that touched only such files.
        was_merged = any(thread.merge_commit for thread in threads)
        return not is_tied and bool(content_filter.include or content_filter.folder or was_merged)

    def _add(self, ref: str, item: Digest, tie: ThreadTie, remarks: Sequence[Remark]) -> None:
        if not item.thread.url and item.thread.kind != "chat":  # an export may leave the address out
            url = next((mention.url for mention in self._reader.forge.mentions(ref)), None)
            item = with_fields(item, thread=with_fields(item.thread, url=url or ""))
        thread = item.thread
        details = node_details(
            author="" if item.by_bot else item.author,
            date=day_of(item.time),
            status="rejected" if tie.rejected else thread.state,
            url=thread.url or (remarks[0].message.url if remarks else ""),
        )
        self._nodes[ref] = Node(ref, KINDS[_kind(thread)].node_label, thread.title or ref, details=details)
        if author := details.get("author"):
            self._nodes[person_id(author)] = Node(person_id(author), "Person", author)
            self._link("AUTHORED", [person_id(author)], [ref])
        closed = set(map(self._links.name_of, item.closes)) if not tie.rejected else set()
        others = (
            self._refs.get(name) for name in self._links.referred_to(item.references) if name not in closed
        )
        named = self._repo.named_by(item.references)[:MAX_ABOUT]
        self._link("MENTIONS", [ref], [*named, *self._repo.commits_named(item.references.commits)])
        self._link("MENTIONS", [ref], list(filter(None, others)))
        for index, remark in enumerate(remarks):
            is_first = remark.message.id == POST or (thread.kind == "chat" and index == 0)
            self._add_remark(ref if is_first else f"{ref}/{remark.message.id}", ref, item, tie, remark)

    def _add_remark(self, name: str, ref: str, item: Digest, tie: ThreadTie, remark: Remark) -> None:
        message, strength = remark.message, remark.strength
        if message.anchor:
            placed = self._anchors.place(message.anchor, tie.commits)
            spans = (placed.span,) if placed.span and not tie.rejected else ()
            # Without lines of its own, it would seem to explain every line of its commits.
            tie = ThreadTie(tie.commits if spans else (), placed.about, spans, tie.rejected)
            strength = strength if placed.about else round(strength * _CODE_GONE, 3)
            self._link("MENTIONS", [ref], placed.about[:1])
        elif item.thread.kind != "chat" and remark.reason and (named := self._named_in(remark)):
            # What one comment of a long thread names is that comment's subject, and not the others'.
            tie = replace(tie, about=distinct(self._repo.about((), named), tie.about))
        self._evidence[name] = Evidence(
            id=name,
            kind=_kind(item.thread),
            ref=ref,
            title=item.thread.title or ref,
            text=message.text,
            reason=remark.reason,
            strength=strength,
            author=message.author or None,
            date=day_of(message.time or item.time or item.thread.closed),
            url=message.url or item.thread.url or None,
            about=tie.about,
            spans=tie.spans,
            explains=tie.commits,
            rejected=tie.rejected,
            shares_number=self._reader.shares_number(ref),
            other_refs=self._reader.other_refs(ref, item.thread.place),
        )

    def _link(self, kind: str, sources: Iterable[str], targets: Sequence[str]) -> None:
        self._edges |= {(kind, source, target): None for source in sources for target in targets}

    def _is_insider(self, message: Message) -> bool:
        """Chat marks nobody as a maintainer, but it has people's names, and so has git."""
        author = message.author
        return message.maintainer or author in self._reader.maintainers or author in self._repo.committers


def _kind(thread: Thread) -> Kind:
    return "issue" if thread.kind == "discussion" else thread.kind


def read_threads(
    repo: RepoIndex,
    repository: Repository,
    kept: KeptFolder,
    forge: Forge,
    content_filter: ContentFilter,
    settings: Settings,
    cache: Cache,
) -> Staged[Discussions]:
    if not kept.exists(NAME):
        return Discussions(), []
    with open_archive(kept) as archive:
        public = PublicArchive(archive, settings.private_channels)
        store = DigestStore(public, repo.snapshot, forge, content_filter, cache)
        return ThreadEvidence(store, repo, repository, content_filter).publish()
