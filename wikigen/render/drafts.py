"""The drafts of a site's pages, cached, and held packed until the site is rendered."""

import sys
import zlib
from dataclasses import replace
from typing import NamedTuple

import msgspec

from wikigen.config import Settings
from wikigen.model.pages import Page
from wikigen.render.jinja import overrides_version
from wikigen.render.page_templates import Draft, Drafter
from wikigen.storage.cache import FASTEST_COMPRESSION, Cache, content_key


class _Packed(NamedTuple):
    shape: str
    compressed: bytes  # the whole draft


def without_content(page: Page) -> Page:
    return replace(page, content={})


class Drafts:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._drafter, self._overrides, self._cache = Drafter(settings), overrides_version(settings), cache
        self._by_id: dict[str, _Packed] = {}

    def take(self, page: Page) -> Page:
        """Draft it now, and give it back without its content, which takes far more memory."""
        self._packed(page)
        return without_content(page)

    def shape(self, page: Page) -> str:
        return self._packed(page).shape

    def pop(self, page: Page) -> Draft:
        compressed = self._packed(page).compressed
        del self._by_id[page.id]
        return msgspec.msgpack.decode(zlib.decompress(compressed), type=Draft)

    def _packed(self, page: Page) -> _Packed:
        def draft() -> _Packed:
            made = self._drafter.draft(page)
            return _Packed(made.shape, zlib.compress(msgspec.msgpack.encode(made), FASTEST_COMPRESSION))

        if page.id not in self._by_id:
            key = content_key(page.kind, page.title, page.address, page.content, self._overrides)
            shape, compressed = self._cache.memoize_one("page-drafts", _Packed, key, draft)
            self._by_id[page.id] = _Packed(sys.intern(shape), compressed)
        return self._by_id[page.id]
