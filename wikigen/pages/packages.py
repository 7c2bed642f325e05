"""The page of each folder with code."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from wikigen.model.addresses import page_address
from wikigen.model.pages import Item, Link, Page, Text
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.modules import LEAST_CONCERN, decision_items, externals_of, trail_of
from wikigen.pages.offers import offer_of, tested_by
from wikigen.pages.phrases import (
    count,
    first_items,
    lines,
    listed,
    say,
    sentence,
    words_of,
)

_MOST_FILES = 200
ROLE_NAMES = {
    "test": "Tests",
    "example": "Examples",
    "doc": "Documentation",
    "support": "Build and configuration",
}


def package_page(context: PageContext, folder: str, inner: Sequence[str]) -> Page:
    """`inner` are the packages right beneath it."""
    modules = context.outline.packages[folder]
    product = context.by_importance(path for path in modules if path in context.structure.product)
    own = context.linker.modules
    rest = [path for path in modules if path not in context.structure.product]
    role = context.corpus.snapshot.files[rest[0]].role if rest else "test"
    purpose = context.folder_purpose(folder)
    quote = context.quoter.if_any(purpose)
    inside = set(modules)
    small = [
        context.module_item(path, _by_name(context, path)) for path in sorted(product) if path not in own
    ]
    content = {
        "trail": trail_of(context, product),
        "facts": lines(
            None if product else f"{ROLE_NAMES.get(role, 'Other code')}, apart from the product",
            count(len(modules), "file"),
            count(sum(map(context.structure.size, modules)), "line"),
        ),
        "purpose": quote or _folder_offer(context, folder),
        "notes": [
            context.quoter.reason(note)
            for note in context.corpus.knowledge.notes
            if note.target and not note.target.path and _page_of(context, note.target.name) == folder
        ],
        "decisions": decision_items(
            context,
            [one for one in context.decisions_about(modules, LEAST_CONCERN) if one.standing == "holds"],
        ),
        "modules": [context.module_item(path, _by_name(context, path)) for path in product if path in own],
        "small": first_items(small, _MOST_FILES, "file"),
        "packages": [package_item(context, child) for child in inner],
        "rest_title": "Tests" if all(path in context.structure.tests for path in rest) else "Other files",
        "rest": first_items([_aside_item(context, path) for path in rest], _MOST_FILES, "file"),
        "uses": sentence(
            "It uses", _packages(context, [context.structure.uses[path] for path in product], inside)
        ),
        "users": sentence(
            "It is used by", _packages(context, [context.structure.used_by[path] for path in product], inside)
        ),
        "externals": sentence("From outside, it uses", externals_of(context, product)),
        "people": context.people(product) if product else [],
        **context.prose(f"package:{folder}", quote),
    }
    summary = said(quote) or words_of(sentence("Holds", context.names(product or rest, 6)))
    section = page_address(
        f"subsystem:{context.subsystem_of[product[0]].slug}" if product else "architecture"
    )
    sources = [purpose.source] if purpose and purpose.source in context.symbols else product[:1]
    # A small file has a page only while it has a reason, and links to that page should outlast it.
    unpaged = [page_address(f"module:{path}") for path in product if path not in own]
    title = f"{folder or '.'}/"
    return context.page(f"package:{folder}", title, summary, content, sources, section, unpaged)


def _page_of(context: PageContext, folder: str) -> str | None:
    """A folder with no code of its own has no page, so its note stands on the first page beneath it."""
    beneath = (one for one in context.outline.packages if f"{one}/".startswith(folder))
    return min(beneath, key=lambda one: (one.count("/"), one), default=None)


def package_item(context: PageContext, folder: str) -> Item:
    purpose = context.folder_purpose(folder, brief=True)
    facts = lines(count(len(context.outline.packages[folder]), "file"))
    notes = () if purpose else lines(_folder_offer(context, folder))
    return Item(say(context.linker.package(folder)), facts, context.quoter.if_any(purpose, "brief"), notes)


def _folder_offer(context: PageContext, folder: str) -> Text:
    modules = context.outline.packages[folder]
    product = context.by_importance(path for path in modules if path in context.structure.product)
    return offer_of(context, product) if product else tested_by(context, modules)


def _by_name(context: PageContext, path: str) -> Link:
    return Link(posixpath.basename(path), context.linker.file(path).address, code=True)


def _aside_item(context: PageContext, path: str) -> Item:
    tested = context.structure.tested_modules[path]
    facts = lines(
        count(context.structure.size(path), "line"),
        say("uses ", context.names(ranked(tested), 3)) if tested else None,
    )
    return Item(say(_by_name(context, path)), facts, context.quoter.brief_doc(path))


def _packages(context: PageContext, ties: Sequence[dict[str, float]], inside: set[str]) -> Text:
    weights: dict[str, float] = defaultdict(float)
    for path, weight in (pair for found in ties for pair in found.items() if pair[0] not in inside):
        weights[posixpath.dirname(path)] += weight
    return listed([context.linker.package(folder) for folder in ranked(weights)], 12)
