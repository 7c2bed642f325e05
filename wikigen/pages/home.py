"""The home page: what the project is, how to get it going, and the ways into the wiki."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wikigen.model.addresses import page_address
from wikigen.model.pages import Item, Link, Page
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.diagrams import MOST_BOXES, system_diagram
from wikigen.pages.entry_points import EntryPoint, entry_items
from wikigen.pages.phrases import count, lines, listed, say, sentence
from wikigen.pages.setup_commands import Setup

_MOST_PARTS = 12


def home_page(
    context: PageContext, entries: Sequence[EntryPoint], parts: Sequence[Item], others: Sequence[Page]
) -> Page:
    """`others` are the main pages and the team's."""
    corpus = context.corpus
    purpose = context.quoter.readme(context.root) or context.quoter.description(context.root)
    quote = context.quoter.if_any(purpose)
    head = corpus.history.commits.get(corpus.snapshot.commit)
    rest = [context.subsystem(part) for part in context.outline.subsystems[_MOST_PARTS:]]
    languages = _languages(context)
    setup = Setup(context, languages)
    content = {
        "facts": lines(
            say(
                "At commit ",
                context.linker.commit(corpus.snapshot.commit),
                f" of {head.date}" if head and head.date else "",
            ),
            listed(languages),
            Link(count(len(corpus.snapshot.files), "file"), page_address("files")),
            count(corpus.history.read, "commit"),
        ),
        "purpose": quote,
        "ways": [_way(page) for page in others if page.kind != "team"],
        "team": [Item(say(Link(page.title, page.address))) for page in others if page.kind == "team"],
        "commands": setup.items(),
        "other_commands": setup.left_out(),
        "unread": context.unread_code(),
        "diagram": system_diagram(context),
        "parts": parts[:_MOST_PARTS],
        "other_parts": sentence("Also", listed(rest, 4 * MOST_BOXES)),
        "entries": entry_items(context, entries[:3])[:4],
        **context.prose("overview", quote),
    }
    page = context.page("overview", context.outline.title, said(quote), content)
    return replace(page, answers=setup.citations())


def _languages(context: PageContext) -> list[str]:
    written: Counter[str] = Counter()
    for path in context.structure.product:
        language = context.symbols[path].language
        written[language] += context.structure.size(path)
    return [name for name in ranked(written) if name and written[name] >= written.total() / 20]


def _way(page: Page) -> Item:
    return Item(say(Link(page.title, page.address)), notes=lines(page.content["offer"]))
