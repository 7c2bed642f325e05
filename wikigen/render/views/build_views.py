"""Render the views into a site whose written pages are already there."""

from wikigen.config import Settings
from wikigen.git.forge import Forge
from wikigen.model.corpus import Corpus
from wikigen.model.pages import Outline, Page
from wikigen.pages.linker import Linker
from wikigen.render.files import FolderWriter
from wikigen.render.views.commits_and_threads import write_records
from wikigen.render.views.file_list import write_file_list
from wikigen.render.views.output import Frame, ViewWriter
from wikigen.render.views.search_entries import search_entries
from wikigen.render.views.search_index import write_search_index
from wikigen.render.views.search_texts import text_index
from wikigen.render.views.source_view import write_sources
from wikigen.storage.cache import Cache


def render_views(
    site: FolderWriter,
    frame: Frame,
    corpus: Corpus,
    outline: Outline,
    pages: list[Page],
    forge: Forge,
    settings: Settings,
    cache: Cache,
) -> list[str]:
    output = ViewWriter(site, frame, settings, cache)
    linker = Linker(corpus, outline, forge)
    warnings = write_sources(output, corpus, linker, forge, cache)
    write_file_list(output, corpus)
    write_records(output, corpus, linker, forge)
    # `wikigen serve` answers at this address itself, so the ask panel finds the file only on a static host.
    output.write("api/health", b'{"status": "static"}\n')
    texts = text_index(corpus, forge, cache)
    write_search_index(output, search_entries(site.folder, corpus, outline, pages), texts, cache)
    return warnings
