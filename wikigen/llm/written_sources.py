"""Decisions and documentation as the sources of a prompt."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from wikigen.git.roles import is_readme
from wikigen.llm.code_sources import definition
from wikigen.llm.prompt_sources import (
    PromptSource,
    as_evidence,
    distinct_sources,
    from_diff,
    from_evidence,
    in_full,
)
from wikigen.model import distinct
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Citation, Decision, Evidence
from wikigen.model.graph import Graph
from wikigen.pages.readmes import without_sponsors

_MOST_EVIDENCE = 8
_MOST_DIFFS = 1
_MOST_DEFINITIONS = 1


def is_past(decision: Decision) -> bool:
    return decision.standing not in ("holds", "proposed")


def record_of(corpus: Corpus, decision: Decision) -> tuple[PromptSource, ...]:
    """What people wrote about the decision."""
    evidence = corpus.knowledge.evidence
    items = [evidence[key] for key in decision.evidence if key in evidence]
    parts = [decision.reason, decision.choice, decision.context, decision.consequences]
    quoted = [part for part in (*parts, *decision.rejected_options) if part]
    quotes = {item.id: next((part.quote for part in quoted if _is_from(part, item)), "") for item in items}
    by_merit = sorted(items, key=lambda item: (not quotes[item.id], -item.strength))
    chosen = {item.id for item in by_merit[:_MOST_EVIDENCE]}
    # Every label includes the status, so that a change of status invalidates the sentences written before.
    note, outdated = _standing(corpus, decision), is_past(decision)
    sources = [
        in_full(from_evidence(item, note, quotes[item.id], outdated), quotes[item.id])
        for item in items
        if item.id in chosen
    ]
    if (reversal := decision.reversal) and not any(_is_from(reversal, item) for item in items):
        cause = evidence.get(reversal.ref) or as_evidence(reversal)
        sources.append(
            in_full(from_evidence(cause, "it reversed this decision", reversal.quote), reversal.quote)
        )
    return distinct_sources(sources)


def diffs_of(corpus: Corpus, decision: Decision) -> list[PromptSource]:
    evidence, commits = corpus.knowledge.evidence, corpus.history.commits
    keys = distinct(one for key in decision.evidence if key in evidence for one in evidence[key].explains)
    changed = [commits[key] for key in keys if key in commits and commits[key].diff_text]
    return [replace(from_diff(commit), outdated=is_past(decision)) for commit in changed[:_MOST_DIFFS]]


def code_of(corpus: Corpus, graph: Graph, decision: Decision) -> list[PromptSource]:
    """Today's state of the definitions that it affects most."""
    symbols = (corpus.code.symbols.get(node) for node in decision.affects)
    files = corpus.snapshot.files
    affected = [one for one in symbols if one and one.is_definition and files[one.path].role != "test"]
    return [definition(corpus, graph, symbol) for symbol in affected[:_MOST_DEFINITIONS]]


def docs_on(
    corpus: Corpus, paths: Iterable[str], most: int, without: Collection[str] = ()
) -> list[PromptSource]:
    """The sections of the documentation that name the most of these files and their symbols."""
    nodes = (symbol.id for path in paths for symbol in corpus.code.by_path.get(path, ()))
    items = (item for node in nodes for item in corpus.knowledge.by_node.get(node, ()))
    counts = Counter(item.id for item in items if item.traits.is_document and item.standing == "holds")
    sections = corpus.knowledge.evidence
    best = sorted(
        (key for key in counts.keys() - set(without) if not _advertises(sections[key])),
        key=lambda key: (-counts[key], key),
    )[:most]
    return [in_full(from_evidence(corpus.knowledge.evidence[key])) for key in best]


def _advertises(section: Evidence) -> bool:
    """The README is given by itself, without its sponsors."""
    return is_readme(section.ref) and without_sponsors(section.ref, section.text) != section.text


def _standing(corpus: Corpus, decision: Decision) -> str:
    if decision.superseded_by:
        titles = (other.title for other in corpus.knowledge.decisions if other.id == decision.superseded_by)
        return f'status: superseded by "{next(titles, decision.superseded_by)[:80]}"'
    notes = [f"status: {decision.status}"] if decision.status != "unknown" else []
    return ", ".join([*notes, "its code has been removed"] if decision.code_gone else notes)


def _is_from(citation: Citation, item: Evidence) -> bool:
    return citation.ref == item.ref and citation.quote in item.text
