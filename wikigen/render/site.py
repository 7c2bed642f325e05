"""Pages to files: the Markdown, the site, and what leads into it."""

from collections.abc import Sequence
from dataclasses import replace

from wikigen.config import BuildSettings
from wikigen.git.forge import Forge
from wikigen.model.addresses import root_from, twin_address
from wikigen.model.corpus import Corpus
from wikigen.model.pages import Link, Outline, Page
from wikigen.render.drafts import Drafts
from wikigen.render.files import FolderWriter
from wikigen.render.jinja import blaming_overrides, check_overrides
from wikigen.render.markup import href, html_of, markdown_of
from wikigen.render.navigation import Navigation
from wikigen.render.theme import Theme
from wikigen.render.views.build_views import render_views
from wikigen.storage.cache import Cache
from wikigen.storage.wiki_folder import Generation
from wikigen.tracking import track

_FRAME = "---\nwide: true\n---\n\nWIKIGENBODYX\n"
_SUMMARY_LENGTH = 160
# The sections of llms.txt. By its convention, "Optional" is what a reader in a hurry may skip.
_LISTED_UNDER = {
    "topic": "Topics",
    "subsystem": "Subsystems",
    "team": "From the team",
    "package": "Packages",
    "module": "Modules",
    "decision": "Optional",
}


def render_site(
    generation: Generation,
    corpus: Corpus,
    outline: Outline,
    pages: list[Page],
    forge: Forge,
    settings: BuildSettings,
    cache: Cache,
    drafts: Drafts,
    last: Generation | None = None,
) -> list[str]:
    """Fill `generation.markdown` and `generation.site`, and give the warnings."""
    warnings = check_overrides(settings)
    theme = Theme({_FRAME, *map(drafts.shape, track(pages, "pages drafted"))}, cache, settings.site_builder)
    navigation = Navigation(pages)
    site = FolderWriter(generation.site, last.site if last else None)
    markdown = FolderWriter(generation.markdown, last.markdown if last else None)
    notes_file = next(iter(settings.files), settings.possible_files[0])
    for_notes = {
        "wikigen-notes-file": notes_file,
        "wikigen-notes-new": "" if settings.files else "true",
        "wikigen-notes-url": forge.edit_url(notes_file, exists=bool(settings.files)),
    }

    def surroundings(address: str, title: str, section: str = "", target: str = "") -> dict[str, str]:
        root = root_from(address)
        meta = {"wikigen-endpoint": settings.endpoint, "wikigen-target": target} | for_notes
        return {
            "ROOT": root or "./",
            "SITE": html_of(outline.title, root),
            "TAB": html_of(title if title == outline.title else f"{title} - {outline.title}", root),
            "HEAD": "".join(
                f'<meta name="{key}" content="{html_of(text, root)}">' for key, text in meta.items() if text
            ),
            "NAVIGATION": navigation.side_bar(section, root),
            "SHORTCUTS": navigation.shortcuts(root),
            "TWIN": href(twin_address(address), root),
        }

    def frame(address: str, title: str, body: str) -> str:
        return theme.fill(_FRAME, surroundings(address, title) | {"BODY": body}, {})

    for page in track(pages, "pages"):
        draft = drafts.pop(page)
        target = page.id.removeprefix("module:") if page.kind == "module" else ""
        values = surroundings(page.address, page.title, page.section or page.address, target)
        values |= {str(number): value for number, value in enumerate(draft.values)}
        if page.leads_to:
            site.write(page.address, _redirect(page.address, replace(page, address=page.leads_to)))
        else:
            site.write(page.address, theme.fill(draft.shape, values, draft.anchors))
        site.write(twin_address(page.address), draft.markdown)
        markdown.write(twin_address(page.address), draft.markdown)
        for alias in page.aliases:
            site.write(alias, _redirect(alias, page))
    site.write("llms.txt", _llms_txt(outline, pages))
    site.write(".nojekyll", "")  # GitHub Pages would drop `__init__.py.html` and convert the twins
    theme.write_assets(site)
    with blaming_overrides(settings):
        return warnings + render_views(site, frame, corpus, outline, pages, forge, settings, cache)


def _redirect(alias: str, page: Page) -> str:
    root = root_from(alias)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{html_of(page.title, root)}</title>'
        f'<meta http-equiv="refresh" content="0; url={href(page.address, root)}">'
        f"<p>This is part of {html_of(Link(page.title, page.address), root)}.</p></html>\n"
    )


def _llms_txt(outline: Outline, pages: Sequence[Page]) -> str:
    sections: dict[str, list[str]] = {name: [] for name in ["Main pages", *_LISTED_UNDER.values()]}
    for page in pages:
        summary = page.summary.partition("\n")[0]
        if len(summary) > _SUMMARY_LENGTH:
            summary = summary[:_SUMMARY_LENGTH].rpartition(" ")[0] + " …"
        entry = markdown_of(Link(page.title, page.address), "") + (
            f": {markdown_of(summary, '')}" if summary else ""
        )
        sections[_LISTED_UNDER.get(page.kind, "Main pages")].append(f"- {entry}\n")
    head = (
        f"# {markdown_of(outline.title, '')}\n\n"
        "> Why this code is the way it is, in the words of its commits, documents and discussions. "
        "Each quotation leads to its source.\n"
    )
    return head + "".join(
        f"\n## {name}\n\n{''.join(entries)}" for name, entries in sections.items() if entries
    )
