"""A small model's view on whether a source entails a sentence. It needs the sentence-transformers extra."""

import re
import threading
from importlib.util import find_spec
from typing import Any

from wikigen.llm.verify.clauses import ParsedText

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"  # The check's threshold holds for these weights.
_LONGEST_PREMISE = 1500  # characters; with the sentence, that stays within the model's 512 tokens

_NOISE = re.compile(
    r"(?im)^(?:signed-off-by|co-authored-by):.*$|^[ \t]*(?://+|#+:?|\*)[ \t]?|https?://[^\s)]+|`"
)
_OPEN_PARAGRAPH_END = re.compile(r"(?<=[\w)])[ \t]*\n[ \t]*\n")


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


class Entailment:
    """Safe to share between threads."""

    def __init__(self) -> None:
        import torch
        from sentence_transformers import CrossEncoder
        from transformers.utils import logging

        logging.disable_progress_bar()
        # The weights are stored in half precision, which most processors only emulate.
        options: dict[str, Any] = {"revision": _REVISION, "model_kwargs": {"dtype": torch.float32}}
        try:  # the hub is asked once, not on every build
            self._model = CrossEncoder(MODEL, local_files_only=True, **options)
        except (OSError, ValueError):
            self._model = CrossEncoder(MODEL, **options)
        self._label = self._model.model.config.label2id["entailment"]
        self._lock = threading.Lock()

    def probability(self, source: str, sentence: str) -> float:
        pair = (_premise(source, sentence), _plain(sentence))
        with self._lock:
            [scores] = self._model.predict([pair], apply_softmax=True, show_progress_bar=False)
        return float(scores[self._label])


def _premise(source: str, sentence: str) -> str:
    """The source, or as many as fit of its sentences that have most to do with the claim, in their order."""
    text = _plain(source)
    if len(text) <= _LONGEST_PREMISE:
        return text
    pieces = [ParsedText(piece[:_LONGEST_PREMISE]) for piece in re.split(r"(?<=[.!?]) ", text)]
    words = ParsedText(sentence).claiming
    chosen, room = set(), _LONGEST_PREMISE
    for piece in sorted(pieces, key=lambda piece: -sum(map(piece.has, words))):
        if len(piece.text) <= room:
            chosen.add(piece)
            room -= len(piece.text) + 1
    return " ".join(piece.text for piece in pieces if piece in chosen)


def _plain(text: str) -> str:
    return " ".join(_OPEN_PARAGRAPH_END.sub(". ", _NOISE.sub("", text)).split())
