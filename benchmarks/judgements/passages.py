"""Whether a passage gives a reason."""

from collections.abc import Iterator
from typing import Any

from benchmarks.learning import Example, Labelled, train
from wikigen.model.corpus import Corpus
from wikigen.reasons.passage_features import Genre, features_of_any_language, word_features
from wikigen.reasons.passages import genre_of, paragraphs_in
from wikigen.sources.comments import comment_id
from wikigen.text.paragraphs import Paragraph

FREEDOM = 0.25


def train_on(tuning: list[Labelled]) -> None:
    found = [
        example for one in tuning for _, example in examples(one.name, one.labels("pairs"), one.corpus())
    ]
    train("passage", found, FREEDOM)
    without = ({name: value for name, value in one.features.items() if name[0] != "="} for one in found)
    train(
        "passage_without_words",
        [one._replace(features=rest) for one, rest in zip(found, without, strict=True)],
    )


def examples(name: str, rows: list[dict[str, Any]], corpus: Corpus) -> Iterator[tuple[Any, Example]]:
    """Each with its address."""
    for key, paragraph, genre, label in labelled(rows, corpus):
        features = features_of_any_language(paragraph, genre) | word_features(paragraph)
        del features["is foreign"]
        yield (name, key, paragraph.start), Example(features, label, name)


def labelled(rows: list[dict[str, Any]], corpus: Corpus) -> Iterator[tuple[str, Paragraph, Genre, bool]]:
    """Each passage once. Comments are read from the code, since only some of them become evidence."""
    texts: dict[str, tuple[str, Genre]] = {
        comment_id(one): (one.text, "docstring" if one.is_doc else "comment") for one in corpus.code.comments
    }
    texts |= {key: (item.text, genre_of(item)) for key, item in corpus.knowledge.evidence.items()}
    for (key, *span), label in {(row["evidence"], *row["span"]): row["reason"] for row in rows}.items():
        if key in texts:
            text, genre = texts[key]
            yield from ((key, one, genre, label) for one in paragraphs_in(text, genre) if is_at(one, span))


def is_at(passage: Any, span: list[int]) -> bool:
    """Whether the label is of this passage. A text may since have been split a little differently."""
    shared = min(span[1], passage.end) - max(span[0], passage.start)
    return bool(shared >= 0.8 * max(span[1] - span[0], passage.end - passage.start))
