"""Learns the order of the passages that may answer a question, and how likely the first is right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from benchmarks import learning, questions
from benchmarks.learning import Example, Labelled, share
from benchmarks.questions import Json, is_gold
from wikigen.answer.abstention import may_come_first
from wikigen.answer.code_search import find_places
from wikigen.answer.evidence_ranking import AnswerCandidate, candidates, ranked
from wikigen.answer.evidence_search import find_evidence
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.verification import VERIFIED_FEATURES, confidence_features, finalists, verified
from wikigen.text.tokens import terms

_FREEDOM = 3.0


@dataclass(frozen=True)
class Case:
    repository: str
    row: Json
    found: Retrieval
    options: list[AnswerCandidate]

    def is_right(self, candidate: AnswerCandidate) -> bool:
        item = candidate.evidence
        return is_gold(self.row, item.ref, item.cite(candidate.quote).lines)

    def wanted(self) -> list[bool]:
        """A label names a whole commit. Its passages that share most with the labelled answer are meant."""
        answer = set(terms(self.row.get("answer", "")))
        shared = [
            len(answer.intersection(terms(one.quote))) if self.is_right(one) else -1 for one in self.options
        ]
        most: dict[str, int] = {}
        for one, count in zip(self.options, shared, strict=True):
            most[one.evidence.id] = max(most.get(one.evidence.id, 0), count)
        return [count >= 0.6 * most[one.evidence.id] for one, count in zip(self.options, shared, strict=True)]


def train_on(tuning: list[Labelled]) -> None:
    train_from([(one, one.build()) for one in tuning])


def train_from(stores: Sequence[tuple[Labelled, PublishedBuild]]) -> None:
    by_words = [case for one, store in stores for case in cases(one, store, by_meaning=False)]
    _train_confidence("answer_by_words", _train_order("order_by_words", by_words))
    ordered = _train_order("order_by_vectors", [case for one, store in stores for case in cases(one, store)])
    _train_confidence("answer_by_vectors", ordered)
    few = []
    for case in ordered:
        if (read := verified(case.found, finalists(case.options))) is None:
            raise SystemExit("Training needs the verifier.")
        few.append(replace(case, options=read))
    _train_confidence("answer_by_verifier", _train_order("order_by_verifier", few, VERIFIED_FEATURES))


def score(repositories: list[Labelled]) -> str:
    return questions.table([outcome for one in repositories for outcome in questions.outcomes(one)])


def cases(repository: Labelled, store: PublishedBuild, by_meaning: bool = True) -> Iterator[Case]:
    for row in repository.labels("questions"):
        if row["kind"] in ("why", "unanswerable"):
            query = read_question(row["question"], store.catalog.name)
            found = Retrieval(store, query, None, by_meaning)
            if options := candidates(found, find_evidence(found, find_places(found))):
                yield Case(repository.name, row, found, options)


def _train_order(name: str, asked: Sequence[Case], only: Sequence[str] = ()) -> list[Case]:
    """Writes the model, and returns each case as ordered by a model that never saw its repository."""
    choices = [(case.repository, ([one.features for one in case.options], case.wanted())) for case in asked]
    ordered = []
    for left_out in learning.folds(case.repository for case in asked):
        model = learning.fit_order(
            [choice for repository, choice in choices if repository not in left_out], only
        )
        ordered += [
            replace(case, options=ranked(case.options, model))
            for case in asked
            if case.repository in left_out
        ]
    hits = [[case.is_right(one) for one in case.options[:5]] for case in ordered if case.row["gold"]]
    first, among = sum(hit[0] for hit in hits), sum(map(any, hits))
    print(f"{name}: cross-validated, first {share(first, len(hits))}, among five {share(among, len(hits))}")
    learning.save(name, learning.fit_order([choice for _, choice in choices], only).weights)
    return ordered


def _train_confidence(name: str, ordered: Sequence[Case]) -> None:
    examples = [
        Example(
            confidence_features(case.found, finalists(case.options)),
            case.is_right(case.options[0]),
            case.repository,
        )
        for case in ordered
    ]
    probabilities = learning.train(name, examples, _FREEDOM)
    # As in an answer, a passage that may not come first is never stated.
    probabilities = [
        one * may_come_first(case.found, case.options[0])
        for one, case in zip(probabilities, ordered, strict=True)
    ]
    answerable = sum(bool(case.row["gold"]) for case in ordered)
    for threshold in (0.4, 0.45, 0.5, 0.55, 0.6, 0.7):
        stated = [place for place, probability in enumerate(probabilities) if probability >= threshold]
        right = sum(examples[place].label for place in stated)
        silent = len(ordered) - answerable - sum(not ordered[place].row["gold"] for place in stated)
        print(
            f"  from {threshold:.2f}: stated and right {share(right, len(stated))}, right first "
            f"{share(right, answerable)}, no answer {share(silent, len(ordered) - answerable)}"
        )
