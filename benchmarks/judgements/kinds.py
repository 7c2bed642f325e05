"""Learns which kind of answer a question asks for."""

import csv
from collections import Counter
from collections.abc import Sequence

from benchmarks import learning
from benchmarks.learning import LABELS, Labelled, share
from wikigen import learned
from wikigen.answer.kinds import intent_features
from wikigen.learned import Model

_FREEDOM = 4.0
_LEAST_WEIGHT = 0.06
_FEWEST_QUESTIONS = 3

_Question = tuple[str, str, str]  # the words, the kind, and the group that is left out together


def train_on(tuning: list[Labelled]) -> None:
    with (LABELS / "question-kinds.tsv").open(encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        asked = [(text, kind, str(number % 5)) for number, (kind, text) in enumerate(rows)]
    for one in tuning:
        # The wording of a question about what a repository lacks is that of any other kind.
        asked += [
            (r["question"], r["kind"], one.name) for r in one.labels("first-week") if r["kind"] != "off"
        ]
        asked += [(r["question"], "why", one.name) for r in one.labels("questions") if r["kind"] == "why"]
    hits: dict[str, list[bool]] = {}
    for left_out in learning.folds(group for _, _, group in asked):
        models = _fit([each for each in asked if each[2] not in left_out])
        for text, kind, _ in (each for each in asked if each[2] in left_out):
            logits = {name: model.logit(intent_features(text)) for name, model in models.items()}
            hits.setdefault(kind, []).append(max(logits, key=logits.__getitem__) == kind)
    print("intent: cross-validated,", ", ".join(f"{k} {share(sum(v), len(v))}" for k, v in hits.items()))
    learning.save("intent", {kind: model.weights for kind, model in _fit(asked).items()})


def _fit(asked: Sequence[_Question]) -> dict[str, Model]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    features = [intent_features(text) for text, _, _ in asked]
    counts = Counter(name for each in features for name in each)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {name: value for name, value in each.items() if counts[name] >= _FEWEST_QUESTIONS}
        for each in features
    )
    fitted = LogisticRegression(C=_FREEDOM, max_iter=2000)
    fitted.fit(rows, [kind for _, kind, _ in asked])
    return {
        kind: Model(
            {learned.BIAS: round(float(bias), 2)}
            | {
                name: round(float(weight), 2)
                for name, weight in zip(vectorizer.feature_names_, weights, strict=True)
                if abs(weight) >= _LEAST_WEIGHT
            }
        )
        for kind, bias, weights in zip(fitted.classes_, fitted.intercept_, fitted.coef_, strict=True)
    }
