"""Kept prose whose page is gone, because a later release or commit draws decisions and parts otherwise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wikigen.config import Settings
from wikigen.decisions.members import by_decision_id
from wikigen.llm.page_inputs import PageInput, module_input
from wikigen.llm.prompt_sources import from_diff, names_of
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph


@dataclass(frozen=True)
class FormerPage:
    page_input: PageInput  # No model writes from it. It only tells which sentences hold.
    successor: str = ""  # the id of the page that is about the same decision today


def former_pages(
    pages: Iterable[str], corpus: Corpus, graph: Graph, settings: Settings
) -> Iterator[FormerPage]:
    """Those of the pages whose subject is still there, and is neither excluded nor hidden."""
    knowledge, commits = corpus.knowledge, corpus.history.commits
    founders = by_decision_id(knowledge.evidence.values())
    by_alias = {alias: decision for decision in knowledge.decisions for alias in decision.aliases}
    # A topic that is hidden leaves no trace in the outline, so it cannot be told from one that is gone.
    hides_topics = any(choice is False for choice in settings.topics.values())
    for page in pages:
        kind, _, name = page.partition(":")
        if kind == "decision":
            if name in settings.hidden_decisions or not (item := founders.get(name)):
                continue
            diffs = tuple(from_diff(commits[key]) for key in item.explains if key in commits)
            today = by_alias.get(name) or knowledge.decision_of.get(item.id)
            page_input = PageInput(page, "former", name, diffs, names_of(item.about))
            yield FormerPage(page_input, f"decision:{today.id}" if today else "")
        elif kind == "module":
            if name in corpus.code.by_path:
                yield FormerPage(module_input(corpus, graph, name))
        elif not (hides_topics and name.startswith("topic:")):
            yield FormerPage(PageInput(page, "former", name, (), frozenset()))
