"""Decisions: which are design choices, how much follows from them, and whether they still hold.

A line of `labels/decisions` names a member of a decision by its id. `choice` says whether it is a design
choice, `consequence` runs from 0 to 3, and `holds` says whether it is true of today's code, or is null if
that is unclear. `drawn` says how it came to be labelled.
A line of `labels/reversals` says whether the `later` commit took back what the `earlier` one did.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from benchmarks.learning import Example, Labelled, calibration, share, train
from wikigen.decisions.candidates import DecisionCandidate, find_candidates
from wikigen.decisions.grouping import group_evidence
from wikigen.decisions.importance import Reach, Signals
from wikigen.decisions.standing import StandingCheck
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence
from wikigen.reasons.remains import Remains
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.reversals import (
    explained_commits,
    find_reversals,
    mark_outdated,
    suspects,
    withdrawn_entries,
)
from wikigen.storage.cache import Cache
from wikigen.text.resolver import AdrNumbers

Label = dict[str, Any]

_FIRST, _FIRST_FOR_KEYS = 15, 20
_BACKGROUND = 4  # one candidate in so many
_FREEDOM = {"reversal": 1.0, "decision": 0.5, "consequence": 0.5, "standing": 2.0}


def train_on(tuning: list[Labelled]) -> None:
    examples: dict[str, list[Example]] = {"decision": [], "consequence": [], "standing": []}
    with TemporaryDirectory() as scratch, Cache(Path(scratch)) as cache:
        # The other judgements use the reversals, so those are learned first.
        _train("reversal", [example for one in tuning for example in _reversal_examples(one, cache)])
        for one in tuning:
            for name, example in _examples(one, one.corpus(), cache):
                examples[name].append(example)
    for name, found in examples.items():
        _train(name, found)


def score(repositories: list[Labelled]) -> str:
    counts: Counter[str] = Counter()
    for one in repositories:
        knowledge, labels = one.corpus().knowledge, _by_evidence(one)
        # An ADR is a decision by its authors' word, and keeps its own status.
        for place, decision in enumerate(knowledge.decisions):
            label = _label(decision.evidence, labels)
            if place < _FIRST:
                is_choice = decision.origin == "adr" or (label and label["choice"])
                counts["unlabelled" if is_choice is None else "choice" if is_choice else "no choice"] += 1
            if decision.status == "accepted" and decision.origin != "adr" and label:
                counts[{True: "holds", False: "gone", None: "unclear"}[label["holds"]]] += 1
        first = [
            knowledge.evidence[key]
            for found in knowledge.decisions[:_FIRST_FOR_KEYS]
            for key in found.evidence
        ]
        for key in one.labels("key-decisions"):
            counts["found" if tells_of(first, key) else "missed"] += 1

    def row(title: str, right: str, wrong: str) -> str:
        return f"| {title} | {share(counts[right], counts[right] + counts[wrong])} |"

    return "\n".join(
        [
            "| decisions | |",
            "|---|---|",
            row(f"the first {_FIRST} that are design choices", "choice", "no choice"),
            f"| of the first {_FIRST}, without a label | {counts['unlabelled']} |",
            row(f"key decisions in the first {_FIRST_FOR_KEYS}", "found", "missed"),
            row("labelled and `accepted` that are true of today's code", "holds", "gone"),
            f"| labelled and `accepted`, but unclear to the labeller | {counts['unclear']} |",
        ]
    )


def remains_of(corpus: Corpus) -> Remains:
    evidence = corpus.knowledge.evidence
    messages = {key: evidence[key] for key in corpus.history.commits if key in evidence}
    return Remains(
        RepoIndex(corpus.snapshot, corpus.code, corpus.history, messages, AdrNumbers({}), frozenset())
    )


def candidates_of(corpus: Corpus, cache: Cache) -> tuple[list[DecisionCandidate], Signals, StandingCheck]:
    """With the reversals judged again, since the corpus may have been made with other weights."""
    remains, found = remains_of(corpus), corpus.knowledge.evidence.values()
    repo, reversals = remains.repo, find_reversals(remains, explained_commits(found), cache)
    undone = reversals.undone | withdrawn_entries(repo, found)
    evidence = {item.id: mark_outdated(replace(item, outdated_by=None), undone, repo) for item in found}
    candidates = find_candidates(repo, group_evidence(repo, evidence, reversals), cache)
    return candidates, Signals(repo, evidence, Reach(repo), cache), StandingCheck(remains, evidence)


def tells_of(members: Iterable[Evidence], key: Label) -> bool:
    """Whether one of them is among the sources that were listed for the key decision."""
    return any(_is_source(item, source) for item in members for source in key["gold"])


def _is_source(item: Evidence, source: Label) -> bool:
    if source["type"] == "commit":
        return item.kind == "commit" and item.id.startswith(source["ref"])
    if item.ref != source["ref"] or not item.lines:
        return False
    first, last = source.get("lines") or item.lines
    return bool(item.lines[0] <= last and first <= item.lines[1])


def _train(name: str, examples: Sequence[Example]) -> None:
    probabilities = train(name, examples, _FREEDOM[name])
    print(calibration([(chance, one.label) for chance, one in zip(probabilities, examples, strict=True)]))


def _reversal_examples(one: Labelled, cache: Cache) -> Iterator[Example]:
    remains = remains_of(one.corpus())
    labels = {(label["earlier"], label["later"]): label["undoes"] for label in one.labels("reversals")}
    for earlier, later, features in suspects(remains, {earlier for earlier, _ in labels}, cache):
        if (earlier, later) in labels:
            yield Example(features, labels[earlier, later], one.name)


def _examples(one: Labelled, corpus: Corpus, cache: Cache) -> Iterator[tuple[str, Example]]:
    candidates, signals, standing = candidates_of(corpus, cache)
    labels, keys = _by_evidence(one), one.labels("key-decisions")
    for candidate, (features, wording) in zip(candidates, signals.of(candidates), strict=True):
        label = _label([candidate.titled.id, *(item.id for item in candidate.group)], labels)
        is_key = any(tells_of(candidate.group, key) for key in keys) and (not label or label["choice"])
        # The labels lean to the top of the list. A sample of the rest stands for those that matter little.
        is_background = zlib.crc32(candidate.titled.id.encode()) % _BACKGROUND == 0
        if not (label or is_key or is_background):
            continue
        consequence = 3 if is_key else label["consequence"] if label else 0
        # One example for each step of the scale, so that the model learns their order.
        for least in (2, 3):
            yield "consequence", Example(features, consequence >= least, one.name)
        if label:
            yield "decision", Example({**features, **wording}, label["choice"], one.name)
            if label["holds"] is not None and not standing.reversal(candidate):
                yield "standing", Example(standing.features(candidate), label["holds"], one.name)


def _by_evidence(one: Labelled) -> dict[str, Label]:
    return {label["evidence"]: label for label in one.labels("decisions")}


def _label(members: Iterable[str], labels: Mapping[str, Label]) -> Label | None:
    return next((labels[member] for member in members if member in labels), None)
