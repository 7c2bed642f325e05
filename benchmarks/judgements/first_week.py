"""Learns the order of places and of commits, and whether a repository has a question's subject."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import wikigen
from benchmarks import learning
from benchmarks.first_week import is_at
from benchmarks.learning import Choice, Example, Labelled, share
from benchmarks.questions import Json
from wikigen.answer.areas import area_of
from wikigen.answer.place_ranking import place_features, subject_features
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.when import commit_features, event_of
from wikigen.api import WikiReader

_Case = tuple[str, Json, Retrieval]  # the repository, the label, and what the indexes hold for it

_FREEDOM = 3.0


def train_on(tuning: list[Labelled]) -> None:
    stores = []
    for one in (one for one in tuning if one.labels("first-week")):
        wikigen.build(one.checkout, one.wiki, rev=one.commit)
        stores.append((one, WikiReader(one.wiki).store()))
    train_from(stores)


def train_from(stores: Sequence[tuple[Labelled, PublishedBuild]]) -> None:
    for means in ("words", "vectors"):
        asked = [case for one, store in stores for case in cases(one, store, means == "vectors")]
        train_order(f"place_by_{means}", list(place_choices(asked)))
        train_order(f"commit_by_{means}", list(commit_choices(asked)))
        learning.train(f"subject_by_{means}", list(subject_examples(asked)), _FREEDOM)


def cases(repository: Labelled, store: PublishedBuild, by_meaning: bool) -> Iterator[_Case]:
    for row in repository.labels("first-week"):
        query = read_question(row["question"], store.catalog.name)
        if row["kind"] == "when":
            query = replace(query, intent="when")
        if query.terms:
            yield repository.name, row, Retrieval(store, query, None, by_meaning)


def place_choices(asked: Sequence[_Case]) -> Iterator[tuple[str, Choice]]:
    for name, row, found in (case for case in asked if case[1]["kind"] in ("where", "how")):
        options = place_features(found)
        # The head of a long class or file would be cited, and not the labelled lines.
        wanted = [
            place.path in row["files"]
            if row["kind"] == "how"
            else is_at(row, place.path, (place.start, min(place.end, place.start + 120)))
            for place, _ in options
        ]
        yield name, ([features for _, features in options], wanted)


def commit_choices(asked: Sequence[_Case]) -> Iterator[tuple[str, Choice]]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "when"):
        options = commit_features(found, area_of(found, None), event_of(found.query.text))
        yield (
            name,
            ([features for _, features in options], [commit.id in row["commits"] for commit, _ in options]),
        )


def subject_examples(asked: Sequence[_Case]) -> Iterator[Example]:
    for name, row, found in (case for case in asked if case[1]["kind"] != "changed"):
        yield Example(subject_features(found), row["kind"] != "off", name)


def train_order(name: str, choices: Sequence[tuple[str, Choice]]) -> None:
    hits = []
    for left_out in learning.folds(repository for repository, _ in choices):
        model = learning.fit_order([choice for repository, choice in choices if repository not in left_out])
        for options, wanted in (choice for repository, choice in choices if repository in left_out):
            hits.append(
                bool(options) and wanted[max(range(len(options)), key=lambda at: model.logit(options[at]))]
            )
    among = sum(any(wanted) for _, (_, wanted) in choices)
    print(f"{name}: cross-validated, first {share(sum(hits), len(hits))}, among the options {among}")
    learning.save(name, learning.fit_order([choice for _, choice in choices]).weights)
