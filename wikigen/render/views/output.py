"""Templates, the cache of what they made, and the files that it goes into."""

import zlib
from collections.abc import Callable
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from wikigen.config import Settings
from wikigen.model.addresses import root_from
from wikigen.render.files import FolderWriter
from wikigen.render.jinja import overrides_version, template_environment
from wikigen.render.markup import html_of, visible
from wikigen.storage.cache import FASTEST_COMPRESSION, Cache, content_key

# (address, title, the content's HTML) -> a whole page in the site's theme. It costs next to nothing.
Frame = Callable[[str, str, str], str]


class ViewWriter:
    def __init__(self, site: FolderWriter, frame: Frame, settings: Settings, cache: Cache) -> None:
        self.write, self._frame = site.write, frame
        self._templates = template_environment(settings, _as_html)
        self._cache, self._overrides = cache, overrides_version(settings)

    def render(self, template: str, address: str, **values: Any) -> str:
        return self._templates.get_template(f"views/{template}.html").render(values, root=root_from(address))

    def cached(self, address: str, inputs: object, make: Callable[[], str]) -> str:
        """What `make` gives. `inputs` must hold everything that it depends on."""
        key = content_key(address, inputs, self._overrides)
        packed = self._cache.memoize_one(
            "views", bytes, key, lambda: zlib.compress(make().encode(), FASTEST_COMPRESSION)
        )
        return zlib.decompress(packed).decode()

    def write_page(self, address: str, title: str, html: str) -> None:
        self.write(address, self._frame(address, title, html))


@pass_context
def _as_html(context: Context, value: object) -> object:
    if type(value) is str:  # most values are; Jinja escapes them, and faster
        return visible(value)
    return value if isinstance(value, Markup) else Markup(html_of(value, context["root"]))
