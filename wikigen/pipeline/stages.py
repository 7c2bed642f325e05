"""The stages of a build, in order."""

from dataclasses import dataclass, replace
from typing import Any

from wikigen.cancellation import BuildThreads
from wikigen.code.build_graph import read_code
from wikigen.connectors.collect import published_scope
from wikigen.decisions.build_knowledge import find_decisions, index_repository, tie_evidence
from wikigen.decisions.changed_methods import with_methods
from wikigen.decisions.consequences import log_changes
from wikigen.decisions.knowledge_graph import knowledge_graph
from wikigen.errors import WikigenError
from wikigen.git.forge import Forge, forge_of
from wikigen.git.snapshot import read_snapshot
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.stores import graph_draft, neo4j_place, whole_graph, with_history
from wikigen.history.build_history import read_history
from wikigen.index.indexer import Indexer
from wikigen.llm.build_prose import write_prose
from wikigen.llm.transcripts import write_accounts
from wikigen.llm.verdicts.build_verdicts import judge_doubts
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Knowledge
from wikigen.model.files import Snapshot
from wikigen.pages.build_pages import plan_outline, write_pages
from wikigen.pages.decisions import with_paged_decisions
from wikigen.pipeline.filtering import kept_out
from wikigen.pipeline.job import Job, fail_if_strict
from wikigen.pipeline.limits import reading_warnings, site_size_warnings
from wikigen.reasons.gutter import mark_reasons
from wikigen.render.drafts import Drafts, without_content
from wikigen.render.site import render_site
from wikigen.render.views.highlighting import highlight
from wikigen.review.build_attempts import find_attempts
from wikigen.sources.batched_entries import with_fragment_commits
from wikigen.sources.commits import read_messages
from wikigen.sources.files import read_files
from wikigen.sources.threads.evidence import read_threads
from wikigen.storage.cache import Cache, content_key
from wikigen.storage.catalog import write_catalog
from wikigen.storage.checksums import write_checksums
from wikigen.storage.wiki_folder import Generation, Manifest
from wikigen.team_notes.build_notes import read_team_notes
from wikigen.team_notes.retracted import without_retracted


def run_stages(job: Job) -> dict[str, Any]:
    settings, folder, progress = job.settings, job.folder, job.progress
    if job.dry_run:  # it sends nothing, to any server
        settings = settings.model_copy(update={"neo4j": None, "chroma": None, "embedder": "none"})
    forge = forge_of(job.repository.remote, settings, job.repository.branch)
    neo4j = neo4j_place(job.repository, settings)
    earlier_warnings, last = len(job.warnings), folder.current()
    scope = content_key(job.content_filter.version, job.kept.name, published_scope(job.kept, settings))
    with (
        Cache(folder.cache) as cache,
        folder.draft() as generation,
        graph_draft(generation, neo4j) as graph_store,
        Indexer(generation, last, settings, folder.cache, scope) as indexer,
        BuildThreads(1) as beside,  # for work that mostly needs no GIL: SQLite's, or a worker's
    ):
        corpus = read_corpus(job, forge, cache, _EarlyIndexing(indexer, cache, beside))
        corpus, referee = job.collect_warnings(
            judge_doubts(corpus, settings, job.kept, job.dry_run, progress.detail)
        )

        commits, evidence, files = corpus.history.commits, corpus.knowledge.evidence, corpus.snapshot.files
        attempts = find_attempts(job.repository, commits, evidence, files, job.content_filter, cache)
        corpus = replace(corpus, changes=log_changes(corpus, cache), attempts=attempts)

        progress.stage("Storing the graph")
        nodes, edges = whole_graph(corpus)
        stored = with_history(nodes, edges, corpus, forge)
        storing_graph = beside.submit(graph_store.write, corpus.snapshot.commit, *stored)
        graph = MemoryGraph(nodes, edges)
        del nodes, edges, stored
        outline = job.collect_warnings(plan_outline(corpus, graph, settings, cache))
        storing_graph.result()  # A store that fails must do so before a model is paid.

        progress.stage("Writing pages")
        shown = with_paged_decisions(corpus)
        written = job.collect_warnings(
            write_prose(shown, graph, outline, settings, job.kept, job.dry_run, progress.detail, referee)
        )
        for note in written.notes:
            progress.note(note)
        drafts = Drafts(settings, cache)
        shrink = without_content if job.dry_run else drafts.take
        pages = job.collect_warnings(
            write_pages(shown, graph, outline, written.prose, forge, settings, cache, shrink)
        )
        del graph  # Rendering, which takes the most memory, does not need it.
        report = _report(corpus, len(pages))
        spent = {"llm": written.figures} if written.figures else {}
        if job.dry_run:
            return report | spent | {"warnings": job.warnings, "changed": False}
        indexer.add_pages(pages)
        storing_catalog = beside.submit(write_catalog, generation.folder, corpus, pages, forge)
        write_accounts(generation.folder, written.accounts)

        progress.stage("Rendering the site")
        job.warnings += render_site(generation, shown, outline, pages, forge, settings, cache, drafts, last)
        job.warnings += reading_warnings(corpus) + site_size_warnings(generation.site)
        progress.stage("Indexing")
        storing_catalog.result()
        job.warnings += indexer.finish()
        for note in indexer.notes:
            progress.note(note)

        progress.stage("Publishing")
        cache.sweep()
        cache.drop_unused_tables(keep="vectors")  # The indexer's process has that one.
        warnings = list(dict.fromkeys(job.warnings + cache.warnings))
        fail_if_strict(job, warnings)
        # A build that is skipped repeats the warnings about the repository, not those about this run.
        lasting = report | {"warnings": list(dict.fromkeys(job.warnings[earlier_warnings:]))}
        inputs = job.inputs() if indexer.complete else ""
        manifest = Manifest(corpus.snapshot.commit, lasting, inputs, neo4j, scope=scope, kept=job.kept.name)
        may_hold_more = _may_hold_more(last, manifest, corpus)
        write_checksums(generation)
        folder.seal(generation, manifest)
        graph_store.commit()
        folder.publish()
    if may_hold_more:
        folder.clear_earlier()
    elif last:
        folder.clear_unread(last)
    return report | spent | {"warnings": warnings, "changed": True}


def _may_hold_more(last: Generation | None, manifest: Manifest, corpus: Corpus) -> bool:
    """Whether the last build may show what this one keeps out, or history that has been rewritten."""
    try:
        earlier = last.manifest() if last else None
    except WikigenError:
        return True
    return earlier is not None and (
        earlier.scope != manifest.scope
        or earlier.report.get("withheld") != manifest.report["withheld"]
        or earlier.commit not in corpus.history.commits
    )


class BuildHooks:
    """Is told of each part of the corpus as it is read, so that slow work on it can use the idle core."""

    def on_code(self, snapshot: Snapshot, code: CodeGraph) -> None: ...

    def on_evidence(self, unfinished: Corpus) -> None: ...


@dataclass
class _EarlyIndexing(BuildHooks):
    indexer: Indexer
    cache: Cache
    beside: BuildThreads

    def on_code(self, snapshot: Snapshot, code: CodeGraph) -> None:
        self.indexer.add_code(snapshot, code)
        # It only fills the cache. What fails here is tried again, and reported, when the site is rendered.
        self.beside.submit(highlight, snapshot.files.values(), self.cache)

    def on_evidence(self, unfinished: Corpus) -> None:
        self.indexer.add_corpus(unfinished)


def read_corpus(job: Job, forge: Forge, cache: Cache, hooks: BuildHooks) -> Corpus:
    repository, settings, progress, content_filter = (
        job.repository,
        job.settings,
        job.progress,
        job.content_filter,
    )
    progress.stage("Reading files")
    snapshot = job.collect_warnings(read_snapshot(repository, content_filter, cache))

    progress.stage("Reading code and history")
    with BuildThreads(1) as beside:
        reading_history = beside.submit(read_history, repository, snapshot, content_filter, cache)
        code = job.collect_warnings(read_code(snapshot, cache))
        hooks.on_code(snapshot, code)
        history = job.collect_warnings(reading_history.result())

    progress.stage("Finding reasons")
    files = job.collect_warnings(read_files(snapshot, code, forge, content_filter, cache))
    repo = index_repository(
        snapshot, code, history, files, read_messages(history, forge, content_filter, cache)
    )
    threads = job.collect_warnings(
        read_threads(repo, repository, job.kept, forge, content_filter, settings, cache)
    )
    traced = with_fragment_commits(files, repo, repository, content_filter, cache)
    tied = tie_evidence(repo, traced, threads, forge, cache)
    notes = job.collect_warnings(
        read_team_notes(repo, tied.evidence, repository, settings, forge, content_filter, cache)
    )
    snapshot = notes.snapshot
    # Indexing starts early, unless it must wait to learn which evidence is hidden.
    if not settings.hidden_decisions:
        hooks.on_evidence(Corpus(snapshot, code, history, Knowledge(notes.added_to(tied.evidence)), {}))
    found = job.collect_warnings(find_decisions(repo, tied, threads, settings.hidden_decisions, cache))
    found = replace(found, evidence=notes.added_to(found.evidence))
    if settings.hidden_decisions:
        hooks.on_evidence(Corpus(snapshot, code, history, Knowledge(found.evidence), {}))
    marks = mark_reasons(snapshot, code, history, found, cache)
    found = without_retracted(found, code, marks)

    decisions = job.collect_warnings(with_methods(found.decisions, repo, repository, content_filter, cache))
    nodes, edges = knowledge_graph(repo, files, found.evidence, decisions, threads)
    knowledge = replace(
        found, decisions=decisions, nodes=nodes, edges=edges, symbols_changed=repo.symbols_changed
    )
    return Corpus(snapshot, code, history, knowledge, marks)


def _report(corpus: Corpus, pages: int) -> dict[str, Any]:
    application = corpus.code.application
    return {
        "commit": corpus.snapshot.commit,
        "files": len(corpus.snapshot.files),
        "symbols": sum(symbol.is_definition for symbol in corpus.code.symbols.values()),
        "commits": corpus.history.read,
        "decisions": len(corpus.knowledge.decisions),
        "pages": pages,
        "application": {
            **{
                name: len(getattr(application, name))
                for name in ("routes", "tables", "settings", "jobs", "services")
            },
            "unresolved": sum(map(len, application.unresolved.values())),
        },
        "skipped": corpus.snapshot.skipped,
        **kept_out(corpus),
    }
