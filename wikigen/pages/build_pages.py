"""Which pages there are, and what each of them says."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from wikigen.code.application.schema import in_migrations_folder
from wikigen.config import Settings
from wikigen.git.forge import Forge, forge_of
from wikigen.git.project_name import project_title
from wikigen.model import Staged
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph
from wikigen.model.pages import Outline, Page, Prose
from wikigen.pages.architecture import Purposes, architecture_page, subsystem_page
from wikigen.pages.code_usage import CodeUsage
from wikigen.pages.context import PageContext
from wikigen.pages.data_model import DataModel
from wikigen.pages.decisions import decision_page, timeline_page, with_paged_decisions
from wikigen.pages.earlier_prose import earlier_prose_page
from wikigen.pages.entry_points import find_entries
from wikigen.pages.glossary import glossary_page
from wikigen.pages.home import home_page
from wikigen.pages.knowledge_at_risk import risk_page
from wikigen.pages.modules import module_page
from wikigen.pages.packages import package_page
from wikigen.pages.part_lists import jobs_page, routes_page, settings_page
from wikigen.pages.recent_changes import changes_page
from wikigen.pages.start_here import start_page
from wikigen.pages.subsystems import find_subsystems
from wikigen.pages.team_pages import find_team_pages, team_page
from wikigen.pages.topic_plan import plan_topics
from wikigen.pages.topics import topic_page
from wikigen.storage.cache import Cache
from wikigen.tracking import track


def plan_outline(corpus: Corpus, graph: Graph, settings: Settings, cache: Cache) -> Staged[Outline]:
    structure = CodeUsage(corpus, graph)
    importance = structure.importance()
    title = settings.title or posixpath.basename(settings.path or "") or project_title(corpus.snapshot)
    packages = defaultdict(list)
    for path in corpus.code.by_path:
        packages[posixpath.dirname(path)].append(path)
    subsystems, warnings = find_subsystems(corpus, structure, importance, settings, title)
    team_pages, team_warnings = find_team_pages(corpus.snapshot, settings)
    outline = Outline(
        title,
        tuple(path for path in structure.product if not _is_trivial(corpus, structure, path)),
        {folder: tuple(paths) for folder, paths in sorted(packages.items())},
        subsystems,
        importance,
        team_pages,
        len(corpus.knowledge.decisions),
    )
    # No page is written with this context, so it needs neither prose nor the forge's addresses.
    context = PageContext(
        with_paged_decisions(corpus), graph, outline, {}, forge_of(None, settings), settings, cache, structure
    )
    topics, topic_warnings = plan_topics(context)
    return replace(outline, topics=topics), warnings + team_warnings + topic_warnings


def write_pages(
    corpus: Corpus,
    graph: Graph,
    outline: Outline,
    prose: Prose,
    forge: Forge,
    settings: Settings,
    cache: Cache,
    shrink: Callable[[Page], Page] = lambda page: page,
) -> Staged[list[Page]]:
    """The kinds of pages that there may be thousands of go through `shrink` as each is written."""
    context = PageContext(corpus, graph, outline, prose, forge, settings, cache)
    entries, purposes = find_entries(context), Purposes(context)
    parts = [purposes.item(subsystem) for subsystem in outline.subsystems]
    data_model = DataModel(context)
    of_parts: dict[str, Callable[[], Page]] = {
        "routes": lambda: routes_page(context),
        "data-model": data_model.overview,
        "settings": lambda: settings_page(context),
        "jobs": lambda: jobs_page(context),
    }
    tables = data_model.tables.values() if "data-model" in context.part_pages else ()
    writers: dict[str, Callable[[], Page]] = {
        "start-here": lambda: start_page(context, entries),
        "architecture": lambda: architecture_page(context, entries, parts),
        **{name: write for name, write in of_parts.items() if name in context.part_pages},
        "decisions": lambda: timeline_page(context),
        "glossary": lambda: glossary_page(context),
        "recent-changes": lambda: changes_page(context),
        "knowledge-at-risk": lambda: risk_page(context),
    }
    main = [write() for name, write in writers.items() if name not in settings.hidden_pages]
    main += [team_page(context, path) for path in outline.team_pages]
    if context.former_prose:
        main.append(earlier_prose_page(context))
    inner = _inner_packages(outline)
    numerous = chain(
        (package_page(context, folder, inner[folder]) for folder in outline.packages),
        (module_page(context, path) for path in outline.modules),
        (decision_page(context, decision) for decision in corpus.knowledge.decisions),
    )
    pages = [
        home_page(context, entries, parts, main),
        *main,
        *(topic_page(context, topic) for topic in outline.topics),
        *(subsystem_page(context, subsystem, purposes, entries) for subsystem in outline.subsystems),
        *map(data_model.page, tables),
        *map(shrink, track(numerous, "pages")),
    ]
    return pages, context.warnings


def _is_trivial(corpus: Corpus, structure: CodeUsage, path: str) -> bool:
    """Such a file is listed on its package's page, and has none of its own."""
    return not corpus.marks.get(path) and (structure.is_bare(path) or in_migrations_folder(path))


def _inner_packages(outline: Outline) -> dict[str, list[str]]:
    inner = defaultdict(list)
    for folder in filter(None, outline.packages):
        outer = posixpath.dirname(folder)
        while outer and outer not in outline.packages:
            outer = posixpath.dirname(outer)
        inner[outer].append(folder)
    return inner
