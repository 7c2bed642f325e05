"""The page for a model's prose whose own page is gone."""

from wikigen.decisions.members import by_decision_id
from wikigen.model.addresses import page_address
from wikigen.model.pages import ModelSentence, Page, Text, page_showing
from wikigen.pages.context import PageContext
from wikigen.pages.model_prose import paragraphs
from wikigen.pages.phrases import code, say

_TITLE = "Earlier prose"
_SUMMARY = "What a model wrote for pages that are gone."
_OFFER = (
    "A model wrote these for pages that this wiki no longer has, such as changes that no longer count among "
    "its main decisions. Their sources still read the same."
)


def earlier_prose_page(context: PageContext) -> Page:
    founders = by_decision_id(context.corpus.knowledge.evidence.values())
    entries: list[tuple[Text, bool, list[list[ModelSentence]]]] = []
    for page, prose_id in context.former_prose.items():
        kind, _, name = page_showing(page).partition(":")
        item = founders[name] if kind == "decision" else None
        title = context.linker.text(item.title) if item else say(f"The {kind} ", code(name or "."))
        groups = context.claims(prose_id).values()
        blocks = [paragraph for claims in groups for paragraph in paragraphs(claims)]
        entries.append((title, bool(item and item.no_longer_holds), blocks))
    aliases = [page_address(page) for page in context.former_prose if page.startswith("decision:")]
    content = {"offer": _OFFER, "entries": entries}
    return context.page("earlier-prose", _TITLE, _SUMMARY, content, aliases=aliases)
