"""The chat threads that are tied to code or to a decision. No other is published."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from wikigen.model import LIMIT_MET, Staged, distinct
from wikigen.model.evidence import References, Span
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.threads.digest_store import DigestStore, Place
from wikigen.sources.threads.digests import Digest
from wikigen.sources.threads.ticket_links import TicketLinks

MAX_THREADS = 5000  # each is a page, and is held in memory through the build
_FEW_LINKS = 3  # a thread that links more changes is a release note or a stand-up


@dataclass(frozen=True, slots=True)
class ThreadTie:
    """What a thread has to do with the repository."""

    commits: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    rejected: bool = False


@dataclass(frozen=True, slots=True)
class Chat:
    place: Place
    item: Digest
    tie: ThreadTie
    citers: Sequence[str]  # the tickets and commits that link to it


def joined_chats(
    reader: DigestStore, links: TicketLinks, repo: RepoIndex, ties: Mapping[str, ThreadTie]
) -> Staged[list[Chat]]:
    """`ties` are those of the tickets that are published."""
    citers = _citers(reader, links, ties)
    places = {
        place for place, references in reader.chat_outlines() if _tie(references, (), links, repo, ties)
    }
    count = 0

    def chats() -> Iterator[Chat]:
        nonlocal count
        for place, item in reader.chats(sorted(places | citers.keys())):
            tie = _tie(item.references, citers.get(place, ()), links, repo, ties)
            if tie and item.remarks:
                count += 1
                yield Chat(place, item, tie, citers.get(place, ()))

    best = heapq.nlargest(MAX_THREADS, chats(), key=_merit)
    warning = (
        f"{LIMIT_MET}{count:,} chat threads refer to the code; the {MAX_THREADS:,} that explain most are "
        "published. Use `wikigen imports remove` on the channels that matter least."
    )
    return sorted(best, key=lambda chat: chat.place), [warning] if count > MAX_THREADS else []


def _merit(chat: Chat) -> tuple[float, float]:
    return max(remark.strength for remark in chat.item.remarks), chat.item.time


def _citers(reader: DigestStore, links: TicketLinks, ties: Mapping[str, ThreadTie]) -> dict[Place, list[str]]:
    by_address = defaultdict(list, {address: list(commits) for address, commits in links.linking.items()})
    for name in ties:
        for address in links.tickets[name].references.addresses:
            by_address[address].append(name)
    citers: dict[Place, list[str]] = {}
    for address, place in sorted(reader.chats_at(by_address).items()):
        citers.setdefault(place, []).extend(by_address[address])
    return citers


def _tie(
    references: References,
    citers: Sequence[str],
    links: TicketLinks,
    repo: RepoIndex,
    ties: Mapping[str, ThreadTie],
) -> ThreadTie | None:
    names = distinct(links.referred_to(references), (citer for citer in citers if citer in ties))
    commits = distinct(repo.commits_named(references.commits), (c for c in citers if c not in ties))
    changes = dict.fromkeys(
        [*((commit,) for commit in commits), *filter(None, map(links.explained_by, names))]
    )
    refused = [ties[name].about for name in names if name in ties and ties[name].rejected]
    named = repo.named_by(references)
    explained = distinct(*changes) if len(changes) <= _FEW_LINKS else ()
    if not (named or explained or refused):
        return None
    return ThreadTie(explained, repo.about(explained, distinct(named, *refused)))
