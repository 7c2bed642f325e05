"""Learns the order of places and of commits, and whether a repository has a question's subject."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks import learning
from benchmarks.first_week import is_at
from benchmarks.learning import Choice, Example, Labelled, share
from benchmarks.questions import Json
from wikigen.answer.areas import area_of
from wikigen.answer.code_search import Place, cite_place
from wikigen.answer.commands import instructions
from wikigen.answer.events import event_of
from wikigen.answer.excerpt_ranking import closely_ranked, excerpt_features
from wikigen.answer.file_ranking import file_features
from wikigen.answer.offers import offer_features
from wikigen.answer.place_ranking import place_features, rank_places, subject_features
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.what import definitions
from wikigen.answer.when import commit_features

_Case = tuple[str, Json, Retrieval]  # the repository, the label, and what the indexes hold for it

_FREEDOM = 3.0


def train_on(tuning: list[Labelled]) -> None:
    train_from([(one, one.build()) for one in tuning if one.labels("first-week")])


def train_from(stores: Sequence[tuple[Labelled, PublishedBuild]]) -> None:
    for means in ("words", "vectors"):
        asked = [case for one, store in stores for case in cases(one, store, means == "vectors")]
        train_order(f"place_by_{means}", list(place_choices(asked)))
        train_order(f"excerpt_by_{means}", list(excerpt_choices(asked)))
        learning.train(f"file_by_{means}", list(file_examples(asked)), _FREEDOM)
        learning.train(f"definition_by_{means}", list(definition_examples(asked)), _FREEDOM)
        learning.train(f"instruction_by_{means}", list(instruction_examples(asked)), _FREEDOM)
        train_order(f"commit_by_{means}", list(commit_choices(asked)))
        learning.train(f"subject_by_{means}", list(subject_examples(asked)), _FREEDOM)


def cases(repository: Labelled, store: PublishedBuild, by_meaning: bool) -> Iterator[_Case]:
    for row in repository.labels("first-week"):
        query = read_question(row["question"], store.catalog.name)
        query = query if row["kind"] == "off" else replace(query, intent=row["kind"])
        if query.terms:
            yield repository.name, row, Retrieval(store, query, None, by_meaning)


def place_choices(asked: Sequence[_Case]) -> Iterator[tuple[str, Choice]]:
    for name, row, found in (case for case in asked if case[1]["kind"] in ("where", "how")):
        options = place_features(found)
        wanted = [
            place.path in row["files"] if row["kind"] == "how" else _is_cited_at(row, found, place)
            for place, _ in options
        ]
        yield name, ([features for _, features in options], wanted)


def excerpt_choices(asked: Sequence[_Case]) -> Iterator[tuple[str, Choice]]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "where"):
        options = excerpt_features(found, rank_places(found))
        wanted = [_is_cited_at(row, found, place) for place, _ in options]
        yield name, ([features for _, features in options], wanted)


def file_examples(asked: Sequence[_Case]) -> Iterator[Example]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "how"):
        for place, features in file_features(found, closely_ranked(found, rank_places(found))):
            yield Example(features, place.path in row["files"], name)


def definition_examples(asked: Sequence[_Case]) -> Iterator[Example]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "what"):
        for offer, features in offer_features(found, definitions(found)):
            yield Example(features, is_at(row, offer.citation.ref, offer.citation.lines), name)


def instruction_examples(asked: Sequence[_Case]) -> Iterator[Example]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "run"):
        for (_, _, words, cited), features in offer_features(found, instructions(found)):
            yield Example(
                features, is_at(row, cited.ref, cited.lines) or row["needle"] in words + cited.quote, name
            )


def _is_cited_at(row: Json, found: Retrieval, place: Place) -> bool:
    return is_at(row, place.path, (place.start, place.end)) and is_at(
        row, place.path, cite_place(found.catalog, place, found.code).lines
    )


def commit_choices(asked: Sequence[_Case]) -> Iterator[tuple[str, Choice]]:
    for name, row, found in (case for case in asked if case[1]["kind"] == "when"):
        options = commit_features(found, area_of(found, None), event_of(found.query))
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
