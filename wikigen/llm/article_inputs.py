"""The evidence for an article: the long text, in sections, of a page that explains a part of the system.

Any page can have one. Give `article_input` the page's id and its files, and show `context.prose(id)`.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from wikigen.llm.call_chains import CallChains
from wikigen.llm.code_sources import definition, top_level
from wikigen.llm.page_inputs import PageInput, readme_of
from wikigen.llm.prompt_sources import PromptSource, distinct_sources, names_of
from wikigen.llm.written_sources import docs_on, is_past, record_of
from wikigen.model import distinct
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph
from wikigen.model.ids import NodeId
from wikigen.model.pages import Outline, article_id
from wikigen.storage.cache import content_key

_LEAST_MATERIAL = 8000  # bytes; less does not carry 400 words
_MOST_MODULES = 24
_MOST_TOP_LEVELS = 6
_MOST_DEFINITIONS = 32
_MOST_DOCS = 4
_MOST_DECISIONS = 4


def plan_articles(corpus: Corpus, graph: Graph, outline: Outline) -> list[PageInput]:
    """The overview's, then those of the subsystems in their order."""
    everything = [path for part in outline.subsystems for path in part.modules] or list(outline.modules)
    subjects = [("overview", outline.title or corpus.snapshot.name, everything, readme_of(corpus))]
    # The only subsystem is the whole project, and its article would repeat the overview's.
    for part in outline.subsystems if len(outline.subsystems) > 1 else ():
        subjects.append((f"subsystem:{part.slug}", part.name, list(part.modules), ()))
    found = (
        article_input(corpus, graph, outline.importance, page, subject, paths, opening)
        for page, subject, paths, opening in subjects
    )
    return list(filter(None, found))


def article_input(
    corpus: Corpus,
    graph: Graph,
    importance: Mapping[str, float],
    page: str,
    subject: str,
    paths: Iterable[str],
    opening: Sequence[PromptSource] = (),
    starts: Sequence[str] = (),
) -> PageInput | None:
    """`opening` is evidence to put first, and `starts` the functions at which the main flows begin.

    None if there is too little to write about.
    """
    by_path = corpus.code.by_path
    ranked = sorted(set(paths) & by_path.keys(), key=lambda path: (-importance.get(path, 0.0), path))
    modules = ranked[:_MOST_MODULES]
    symbols = [one for path in modules for one in by_path[path] if one.is_definition and one.kind != "test"]
    symbols.sort(key=lambda symbol: (-importance.get(symbol.id, 0.0), symbol.id))
    chains = CallChains(corpus, graph, importance)
    flows = [node for start in starts or chains.starts_among(symbols) for node in chains.beneath(start)]
    nodes = distinct([*flows, *(symbol.id for symbol in symbols if not symbol.is_repeat)])[:_MOST_DEFINITIONS]
    code = [definition(corpus, graph, corpus.code.symbols[node]) for node in nodes]
    tops = [top_level(corpus, graph, path) for path in modules[:_MOST_TOP_LEVELS]]
    # The kinds take turns, so that a small window, which sees only the first sources, sees some of each.
    kinds = [
        code[0::3],
        code[1::3],
        code[2::3],
        docs_on(corpus, modules, _MOST_DOCS),
        _decisions(corpus, modules),
        tops,
    ]
    sources = distinct_sources(
        [*opening, *(source for turn in zip_longest(*kinds) for source in turn if source)]
    )
    if sum(source.size for source in sources) < _LEAST_MATERIAL:
        return None
    names = names_of([corpus.snapshot.name, *subject.split()])
    # The sources shift with most commits, so only another set of modules calls for a new outline.
    occasion = content_key(subject, sorted(modules))
    return PageInput(article_id(page), "article", subject, sources, names, occasion=occasion)


def _decisions(corpus: Corpus, paths: Sequence[str]) -> list[PromptSource]:
    """Of each of the most important decisions that still hold here, the source that gives its reason."""
    found = []
    for decision in corpus.knowledge.decisions:
        is_here = any(NodeId.parse(node).path in paths for node in decision.affects[:3])
        if is_here and (reason := decision.reason) and not is_past(decision):
            found += [source for source in record_of(corpus, decision) if reason.quote in source.text][:1]
        if len(found) == _MOST_DECISIONS:
            break
    return found
