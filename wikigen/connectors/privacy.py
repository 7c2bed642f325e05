"""What is kept and yet not published: conversations that an export has since shown to be private."""

import hashlib
import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from wikigen.connectors.archive import Archive, KeptSource
from wikigen.connectors.threads import Thread

PRIVATE_CHANNEL = "#private-channel"
_CHANNEL_MENTION = re.compile(r"#([\w.-]*\w)")


def channel_name(written: str) -> str:
    return written.strip().removeprefix("#").casefold()


def name_digest(channel: str) -> str:
    """A private channel's name is itself private, so only this is stored."""
    return hashlib.sha256(channel_name(channel).encode(errors="replace")).hexdigest()[:24]


class PublicArchive(Archive):
    """The archive as a wiki may show it. `private_channels` are those that the user lets in all the same."""

    def __init__(self, archive: Archive, private_channels: Collection[str]) -> None:
        super().__init__(archive.database)
        allowed = set(map(channel_name, private_channels))
        opened = {
            source.id
            for source in archive.sources()
            if not allowed.isdisjoint(
                channel_name(name.partition(":")[2]) for name in (source.id, source.name)
            )
        }
        self._withheld = {(source, key) for source, key in archive.withheld() if source not in opened}
        self._private_names = archive.private_names() - set(map(name_digest, allowed))

    @property
    def scope(self) -> list[object]:
        """Changes when something that was published may no longer be."""
        return [[source.id for source in self.sources()], sorted(self._withheld), sorted(self._private_names)]

    def private_names(self) -> set[str]:
        return self._private_names

    def sources(self) -> list[KeptSource]:
        return [source for source in super().sources() if (source.id, "") not in self._withheld]

    def get(self, source: str, key: str) -> Thread | None:
        thread = super().get(source, key) if self._is_public(source, key) else None
        if not (thread and self._private_names):
            return thread
        messages = tuple(
            replace(item, text=self._without_private_names(item.text)) for item in thread.messages
        )
        return replace(thread, title=self._without_private_names(thread.title), messages=messages)

    def rows(self, source: str) -> Iterator[tuple[str, bytes]]:
        return ((key, row) for key, row in super().rows(source) if self._is_public(source, key))

    def addresses(self, source: str) -> Iterator[tuple[str, str]]:
        return ((key, url) for key, url in super().addresses(source) if self._is_public(source, key))

    def _is_public(self, source: str, key: str) -> bool:
        return (source, "") not in self._withheld and (source, key) not in self._withheld

    def _without_private_names(self, text: str) -> str:
        def hidden(mention: re.Match[str]) -> str:
            return PRIVATE_CHANNEL if name_digest(mention[1]) in self._private_names else mention[0]

        return _CHANNEL_MENTION.sub(hidden, text)
