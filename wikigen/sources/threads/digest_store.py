"""The kept threads, digested. A build digests only those that changed, and holds no whole channel at once."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from msgspec.structs import replace as with_fields

from wikigen.connectors.archive import CHAT_FORMATS, Archive, decoded
from wikigen.connectors.threads import POST, Thread, merged
from wikigen.git.forge import Forge
from wikigen.model import batches
from wikigen.model.evidence import References
from wikigen.model.files import Snapshot
from wikigen.sources.threads.digests import Digest, chat_references, digest
from wikigen.sources.threads.noise import is_template, long_lines
from wikigen.storage.cache import Cache, content_key
from wikigen.text.content_filter import ContentFilter

Place = tuple[str, str]  # in the archive: a source's id and a thread's key

_CHAT_BLOCK = 1000  # threads that are cached together; chat grows at its end, so earlier blocks stay valid
# A line in the opening posts of this many threads, by this many authors, is taken to come from a template.
_TEMPLATE_THREADS, _TEMPLATE_AUTHORS = 5, 3
_REGULAR = 10
_TRACKER_KEY = re.compile(r"([A-Z][A-Z0-9_]{0,19})-\d+")
_SLACK_LINK = re.compile(
    r"https://(?:[\w.-]+\.)?slack\.com/archives/(\w+)/p(\d+)(\d{6})(?:.*thread_ts=([\d.]+))?"
)


@dataclass
class _Copies:
    """Of one pull request or issue, which may have been both fetched and imported."""

    place: str
    found: list[Place] = field(default_factory=list)
    hashes: list[bytes] = field(default_factory=list)
    lines: set[str] = field(default_factory=set)  # of its opening post
    names: set[str] = field(default_factory=set)  # of the repository, as each copy spells it
    author: str = ""
    is_merged: bool = False
    on_gitlab: bool = False


class DigestStore:
    def __init__(
        self, archive: Archive, snapshot: Snapshot, forge: Forge, content_filter: ContentFilter, cache: Cache
    ) -> None:
        self.maintainers: set[str] = set()
        self._archive, self._snapshot, self._content_filter = archive, snapshot, content_filter
        self._cache = cache
        self.other_names = archive.other_names()
        self._all_names = archive.all_names()
        self._hidden = content_key(content_filter.version, sorted(archive.private_names()))
        sources = [source.id for source in archive.sources()]
        self._channels = [source for source in sources if source.startswith(CHAT_FORMATS)]
        self._tickets: dict[str, _Copies] = {}
        self._refs: dict[str, str] = {}
        for source in sources:
            if source not in self._channels:
                self._scan(source, forge)
        # Whoever has had this many changes merged knows the code, whatever GitHub calls them.
        merges = Counter(
            copies.author for copies in self._tickets.values() if copies.is_merged and copies.author
        )
        self.maintainers.update(author for author, count in merges.items() if count >= _REGULAR)
        # Keys such as PAY-12 need no setting once their tickets have been imported.
        keys = {found[1] for ref in self._refs.values() if (found := _TRACKER_KEY.fullmatch(ref))}
        self.forge = replace(forge, tracker_keys=tuple(sorted(keys | set(forge.tracker_keys))))

    def tickets(self) -> dict[str, Digest]:
        """Pull requests, issues and discussions, by ref."""
        boilerplate = self._boilerplate()
        keys = {
            name: content_key(copies.hashes, copies.place, sorted(copies.lines & boilerplate), self.forge)
            for name, copies in sorted(self._tickets.items())
        }

        def digested(names: list[str]) -> Iterator[tuple[str, Digest]]:
            for name in names:
                copies = self._tickets[name]
                thread = with_fields(self._whole(copies.found), place=copies.place)
                yield name, digest(thread, self._forge_of(copies), self._content_filter, boilerplate)

        digests = self._cache.memoize("threads", Digest, keys, digested, settings=self._hidden)
        return {self._refs[name]: item for name, item in digests.items()}

    def shares_number(self, ref: str) -> bool:
        """The decision of an imported merge request keeps its released id unless an issue has that too."""
        copies = self._tickets.get(ref.lower()) if "!" in ref else None
        return bool(copies and (copies.on_gitlab or ref.lower().replace("!", "#") in self._tickets))

    def other_refs(self, ref: str, place: str) -> tuple[str, ...]:
        """The thread's ref under the other names that its repository or channel has gone by."""
        if not place or not ref.lower().startswith(place.lower()):
            return ()
        copies = self._tickets.get(ref.lower())
        names = (*self._all_names.get(place.lower(), ()), *(copies.names if copies else ()))
        return tuple(sorted({name + ref[len(place) :] for name in names if name} - {ref}))

    def chat_outlines(self) -> Iterator[tuple[Place, References]]:
        """Each chat thread that refers to anything."""
        for source in self._channels:
            for block in batches(self._archive.rows(source), _CHAT_BLOCK):
                key, outline = content_key(block, self.forge), partial(self._outline, block)
                outlines = self._cache.memoize_one("chat", list[tuple[str, References]], key, outline)
                yield from (((source, name), references) for name, references in outlines)

    def chats_at(self, addresses: Iterable[str]) -> dict[str, Place]:
        """The chat threads that these addresses lead to."""
        wanted, places = set(addresses), dict[str, Place]()
        for address in wanted:
            if link := _SLACK_LINK.match(address):
                place = f"slack:{link[1]}", link[4] or f"{link[2]}.{link[3]}"
                places |= {address: place} if self._archive.get(*place) else {}
        for source in self._channels if wanted else ():
            if source.startswith("chat:"):
                urls = ((key, url.rstrip("/")) for key, url in self._archive.addresses(source))
                places |= {url: (source, key) for key, url in urls if url in wanted}
        return places

    def chats(self, places: Iterable[Place]) -> Iterator[tuple[Place, Digest]]:
        def digested(new: list[Place]) -> Iterator[tuple[Place, Digest]]:
            return ((place, digest(self._whole([place]), self.forge, self._content_filter)) for place in new)

        for block in batches(places, _CHAT_BLOCK):
            keys = {place: content_key(self._whole([place]), self.forge) for place in block}
            yield from self._cache.memoize("threads", Digest, keys, digested, settings=self._hidden).items()

    def _outline(self, rows: list[tuple[str, bytes]]) -> list[tuple[str, References]]:
        found = ((name, chat_references(decoded(row), self.forge)) for name, row in rows)
        return [(name, references) for name, references in found if references != References()]

    def _scan(self, source: str, forge: Forge) -> None:
        for key, row in self._archive.rows(source):
            thread = decoded(row)
            name = thread.place
            if place := self.other_names.get(name.lower()):  # It was imported under that name.
                thread = with_fields(thread, place=place)
            ref = _ref_of(thread, source, forge)
            self._refs[ref.lower()] = ref
            copies = self._tickets.setdefault(ref.lower(), _Copies(thread.place))
            copies.names.add(name)
            copies.found.append((source, key))
            copies.hashes.append(hashlib.blake2b(row, digest_size=16).digest())
            copies.on_gitlab |= source.startswith("gitlab:")
            copies.is_merged |= thread.state == "merged"
            for message in thread.messages:
                if message.maintainer and message.author:
                    self.maintainers.add(message.author)
                if message.id == POST:
                    copies.lines |= long_lines(message.text)
                    copies.author = message.author

    def _boilerplate(self) -> set[str]:
        counts = Counter(line for copies in self._tickets.values() for line in copies.lines)
        authors: dict[str, set[str]] = {line: set() for line, n in counts.items() if n >= _TEMPLATE_THREADS}
        for copies in self._tickets.values():
            for line in copies.lines & authors.keys():
                authors[line].add(copies.author)
        templates = (file.text for path, file in self._snapshot.files.items() if is_template(path))
        common = {line for line, people in authors.items() if len(people) >= _TEMPLATE_AUTHORS}
        return common.union(*map(long_lines, templates))

    def _whole(self, found: list[Place]) -> Thread:
        return merged([thread for place in found if (thread := self._archive.get(*place))])

    def _forge_of(self, copies: _Copies) -> Forge:
        place, forge = copies.place, self.forge
        if "/" in place and place.lower() != forge.project.lower():
            forge = Forge(None, "github", place, None, forge.tracker_keys)
        # The remote may not show that its server is a GitLab, where `!12` is a merge request.
        return replace(forge, kind="gitlab") if copies.on_gitlab else forge


def _ref_of(thread: Thread, source: str, forge: Forge) -> str:
    """The thread's ref, in the form that a mention of it in a commit message is parsed to."""
    if source.startswith(("github:", "gitlab:", "gh:")):
        sign = "#" if thread.key.isdecimal() else ""  # The key of a merge request has its own.
        return f"{thread.place or forge.project}{sign}{thread.key}"
    if not thread.key.isdecimal():
        return (
            thread.key if _TRACKER_KEY.fullmatch(thread.key) else f"{thread.place or 'ticket'}#{thread.key}"
        )
    return forge.ref_of(
        thread.key, thread.kind == "pull_request", thread.place if "/" in thread.place else None
    )
