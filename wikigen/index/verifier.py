"""A cross-encoder, which reads a question and a passage together and says how well one answers the other.

Its makers' weights are run in NumPy, so that the plain install needs no torch.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikigen.index.embedders import EmbedderUnavailable, default_model, hub_file, read_tokenizer
from wikigen.runtime import one_blas_thread
from wikigen.workers import core_count

Matrix = NDArray[np.float32]

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
_REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
_LAYERS, _HEADS = 6, 12
_WORDS = "bert.embeddings.word_embeddings.weight"
# The time of an answer grows with the tokens that are read.
_QUESTION_TOKENS, _PAIR_TOKENS = 40, 128


def weights_file() -> Path:
    try:
        return hub_file(MODEL, "model.safetensors", _REVISION)
    except Exception as error:  # Its errors have changed class with each of its HTTP libraries.
        raise EmbedderUnavailable(
            f"the model {MODEL} could not be downloaded from Hugging Face ({type(error).__name__}); "
            "run again with a network"
        ) from error


@cache
def open_verifier() -> "Verifier":
    from safetensors import safe_open

    # Both models have the vocabulary of BERT.
    file, vocabulary = weights_file(), default_model()
    try:
        return Verifier(safe_open(file, "numpy"), read_tokenizer(vocabulary))
    except Exception as error:  # Neither library has a base class for its errors.
        raise EmbedderUnavailable(
            f"the model in {file.parent} cannot be read ({type(error).__name__}); download it again"
        ) from error


class Verifier:
    """Safe to share between threads."""

    def __init__(self, file: Any, tokenizer: Any) -> None:
        # The words' vectors are half of the model, and a question needs few, so they stay in the file.
        self._words = file.get_slice(_WORDS)
        self._weights: dict[str, Matrix] = {
            name.removeprefix("bert."): file.get_tensor(name) for name in set(file.keys()) - {_WORDS}
        }
        self._tokenizer = tokenizer

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """From about -11 for a passage on something else to about 10 for one that answers."""
        asked = self._tokens(question, _QUESTION_TOKENS)
        room = _PAIR_TOKENS - len(asked) + 1
        read = [self._tokens(passage, room)[1:] for passage in passages]
        with one_blas_thread(), ThreadPoolExecutor(core_count()) as threads:  # NumPy works without the GIL.
            return list(threads.map(partial(self._score, asked), read))

    def _tokens(self, text: str, most: int) -> list[int]:
        ids = list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)
        return ids if len(ids) <= most else [*ids[: most - 1], ids[-1]]

    def _score(self, asked: list[int], passage: list[int]) -> float:
        weights, tokens = self._weights, asked + passage
        states = (
            np.concatenate([self._words[token : token + 1] for token in tokens])
            + weights["embeddings.position_embeddings.weight"][: len(tokens)]
            + weights["embeddings.token_type_embeddings.weight"][[0] * len(asked) + [1] * len(passage)]
        )
        states = self._normalised("embeddings.LayerNorm", states)
        for layer in range(_LAYERS):
            # Only the first token of the last layer is read.
            states = self._layer(f"encoder.layer.{layer}", states, 1 if layer == _LAYERS - 1 else len(tokens))
        pooled = np.tanh(self._dense("pooler.dense", states))
        return round(float(self._dense("classifier", pooled)[0, 0]), 2)

    def _layer(self, name: str, states: Matrix, wanted: int) -> Matrix:
        def heads(part: str, rows: Matrix) -> Matrix:
            return (
                self._dense(f"{name}.attention.self.{part}", rows)
                .reshape(len(rows), _HEADS, -1)
                .swapaxes(0, 1)
            )

        own = states[:wanted]
        queries, keys, values = heads("query", own), heads("key", states), heads("value", states)
        attention = queries / math.sqrt(queries.shape[-1]) @ keys.swapaxes(1, 2)
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        mixed = (attention @ values / attention.sum(axis=-1, keepdims=True)).swapaxes(0, 1).reshape(own.shape)
        own = own + self._dense(f"{name}.attention.output.dense", mixed)
        own = self._normalised(f"{name}.attention.output.LayerNorm", own)
        inner = _gelu(self._dense(f"{name}.intermediate.dense", own))
        return self._normalised(f"{name}.output.LayerNorm", own + self._dense(f"{name}.output.dense", inner))

    def _dense(self, name: str, rows: Matrix) -> Matrix:
        product: Matrix = rows @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _normalised(self, name: str, rows: Matrix) -> Matrix:
        centred = rows - rows.mean(axis=-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
        scaled: Matrix = centred / spread * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return scaled


def _gelu(rows: Matrix) -> Matrix:
    """The usual approximation, as NumPy has no error function. It works in place, which halves its time."""
    gate = rows * rows
    gate *= 0.0356774
    gate += 0.7978846
    gate *= rows
    np.tanh(gate, out=gate)
    gate += 1
    gate *= rows
    gate *= 0.5
    return gate
