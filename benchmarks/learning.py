"""What training and scoring share: the labels, fitting a model, and the table of its calibration."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import wikigen
from wikigen import learned
from wikigen.answer.published_build import PublishedBuild
from wikigen.api import WikiReader
from wikigen.config import user_settings
from wikigen.git.forge import forge_of
from wikigen.learned import Features, Model
from wikigen.model.corpus import Corpus
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.pipeline.stages import BuildHooks, read_corpus
from wikigen.storage.cache import Cache

LABELS = Path(__file__).parent / "labels"
_FOLDS = 5
_BANDS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1.01)

Choice = tuple[Sequence[Features], Sequence[bool]]  # the options of one question, and which are wanted


@dataclass(frozen=True)
class Labelled:
    """A repository that has labels."""

    name: str  # OWNER+NAME
    commit: str
    checkout: Path
    wiki: Path

    def labels(self, kind: str) -> list[dict[str, Any]]:
        file = LABELS / kind / f"{self.name}.jsonl"
        return [json.loads(line) for line in file.read_text("utf-8").splitlines()] if file.exists() else []

    def build(self) -> PublishedBuild:
        wikigen.build(self.checkout, self.wiki, rev=self.commit)
        return WikiReader(self.wiki).store()

    def corpus(self) -> Corpus:
        with (
            open_job(str(self.checkout), self.wiki, self.commit, user_settings({}), Progress()) as job,
            Cache(job.folder.cache) as cache,
        ):
            return read_corpus(job, forge_of(job.repository.remote, job.settings), cache, BuildHooks())


class Example(NamedTuple):
    features: Features
    label: bool
    repository: str


def repositories(checkouts: Path, wikis: Path, split: str, folder: Path = LABELS) -> list[Labelled]:
    """Those of the split, "tuning" or "blind". Each checkout's folder is called OWNER+NAME."""
    listed = json.loads((folder / "repositories.json").read_bytes())
    found = [
        Labelled(name := key.replace("/", "+"), row["commit"], checkouts / name, wikis / name)
        for key, row in listed.items()
        if row.get("split", "blind") == split
    ]
    if missing := [one.name for one in found if not one.checkout.is_dir()]:
        raise SystemExit(f"{checkouts} has no checkout of {', '.join(missing)}.")
    return found


def fit(examples: Sequence[Example], freedom: float = 1.0, fewest_repositories: int = 3) -> Model:
    """`freedom` is the inverse of the penalty. A feature of few repositories is dropped as jargon."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    seen = {(name, one.repository) for one in examples for name, value in one.features.items() if value}
    common = {
        name for name, count in Counter(name for name, _ in seen).items() if count >= fewest_repositories
    }
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {name: float(value) for name, value in one.features.items() if name in common} for one in examples
    )
    fitted = LogisticRegression(C=freedom, max_iter=2000).fit(rows, [one.label for one in examples])
    pairs = zip(vectorizer.feature_names_, fitted.coef_[0], strict=True)
    weights = {name: round(float(weight), 3) for name, weight in pairs if abs(weight) >= 0.01}
    return Model({learned.BIAS: round(float(fitted.intercept_[0]), 3)} | weights)


def fit_order(choices: Sequence[Choice], only: Sequence[str] = (), penalty: float = 0.5) -> Model:
    """A softmax over each question's options, fitted so that the wanted ones together are most likely."""
    from scipy.optimize import minimize

    choices = [choice for choice in choices if any(choice[1])]
    names = only or sorted({name for options, _ in choices for one in options for name in one})
    rows = np.array(
        [[one.get(name, 0.0) for name in names] for options, _ in choices for one in options], float
    )
    wanted = np.concatenate([labels for _, labels in choices])
    owner = np.repeat(np.arange(len(choices)), [len(labels) for _, labels in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(rows @ weights)
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * wanted)
        slope = rows.T @ (odds / total[owner] - odds * wanted / right[owner])
        return np.log(total / right).sum() + penalty * weights @ weights / 2, slope + penalty * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return Model(
        {learned.BIAS: 0.0} | {name: round(float(one), 3) for name, one in zip(names, fitted, strict=True)}
    )


def save(name: str, weights: Mapping[str, Any]) -> None:
    (learned.FOLDER / f"{name}.json").write_text(
        json.dumps(weights, indent=0, ensure_ascii=False) + "\n", "utf-8"
    )
    learned.model.cache_clear()
    learned.choice.cache_clear()


def folds(names: Iterable[str]) -> Iterator[set[str]]:
    """The repositories to leave out, in turn."""
    ordered = sorted(set(names))
    return (set(ordered[first::_FOLDS]) for first in range(_FOLDS))


def cross_validated(examples: Sequence[Example], freedom: float = 1.0) -> list[float]:
    """Each example's probability, under a model that never saw its repository."""
    models: dict[str, Model] = {}
    for left_out in folds(one.repository for one in examples):
        models |= dict.fromkeys(
            left_out, fit([one for one in examples if one.repository not in left_out], freedom)
        )
    return [models[one.repository].probability(one.features) for one in examples]


def train(name: str, examples: Sequence[Example], freedom: float = 1.0) -> list[float]:
    """Writes the model's file, prints how good it is, and returns the cross-validated probabilities."""
    from sklearn.metrics import roc_auc_score

    probabilities, labels = cross_validated(examples, freedom), [one.label for one in examples]
    area = roc_auc_score(labels, probabilities)
    print(f"{name}: {sum(labels)} of {len(labels)} are true; cross-validated AUC {area:.3f}")
    save(name, fit(examples, freedom).weights)
    return probabilities


def share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})" if total else "0 of 0"


def calibration(judged: Sequence[tuple[float, bool]]) -> str:
    """A table of confidence against the share that is right."""
    rows = ["| confidence | right |", "|---|---|"]
    for low, high in pairwise(_BANDS):
        if band := [is_right for confidence, is_right in judged if low <= confidence < high]:
            rows.append(f"| {low:.1f} to {min(high, 1):.1f} | {share(sum(band), len(band))} |")
    return "\n".join(rows)
