"""The side bar. It lists the topics and the main pages, and opens only the part that the reader is in."""

from collections.abc import Sequence
from functools import cache
from typing import get_args

from wikigen.config import MainPage
from wikigen.model.addresses import page_address
from wikigen.model.pages import Page
from wikigen.render.markup import href, html_of

_MOST_CHILDREN = 60
_MOST_TOPICS = 10
_SHORTCUTS = ("start-here", "architecture", "decisions")


class Navigation:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._main = [page for page in pages if page.id in get_args(MainPage)]
        self._subsystems = [page for page in pages if page.kind == "subsystem"][:_MOST_CHILDREN]
        self._topics = [page for page in pages if page.kind == "topic"][:_MOST_CHILDREN]
        self._team = [page for page in pages if page.kind == "team"][:_MOST_CHILDREN]
        self.side_bar, self.shortcuts = cache(self._side_bar), cache(self._shortcuts)

    def _shortcuts(self, root: str) -> str:
        """For the header, where there is no room for the side bar."""
        links = [(page.title, page.address) for page in self._main if page.id in _SHORTCUTS]
        links.append(("Files", page_address("files")))
        return "".join(
            f'<a href="{href(address, root)}">{html_of(title, root)}</a>' for title, address in links
        )

    def _side_bar(self, section: str, root: str) -> str:
        def item(title: str, address: str, style: str = "") -> str:
            active = ' md-nav__link--active" aria-current="true' if address == section else ""
            link = f'<a href="{href(address, root)}" class="md-nav__link{active}">{html_of(title, root)}</a>'
            return f'<li class="md-nav__item{style}">{link}</li>'

        items = [item("Home", page_address("overview"))]
        leading = [page for page in self._main if page.id == "start-here"]
        items += [item(page.title, page.address) for page in leading]
        if self._topics:
            items.append('<li class="md-nav__item wg-nav-label">Topics</li>')
            # Elsewhere a long list would push the main pages out of sight.
            is_folded = leading and self._topics[_MOST_TOPICS + 1 :] and not section.startswith("topics/")
            shown = self._topics[:_MOST_TOPICS] if is_folded else self._topics
            items += [item(page.title, page.address) for page in shown]
            if is_folded:
                items.append(item(f"All {len(self._topics)} topics", f"{leading[0].address}#topics"))
            items.append('<li class="md-nav__item wg-nav-label">Reference</li>')
        for page in (page for page in self._main if page.id != "start-here"):
            items.append(item(page.title, page.address))
            if page.id == "architecture" and section in [
                page.address,
                *(part.address for part in self._subsystems),
            ]:
                items += [item(part.title, part.address, " wg-nav-child") for part in self._subsystems]
        items.append(item("Files", page_address("files")))
        if self._team:
            items.append('<li class="md-nav__item wg-nav-label">From the team</li>')
            items += [item(page.title, page.address) for page in self._team]
        return "".join(items)
