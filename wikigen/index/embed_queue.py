"""Embedding in the background of a build, through the cache."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from wikigen.index import embedders
from wikigen.index.embedders import Embedder
from wikigen.resources import digest_of
from wikigen.storage.cache import Cache

Vectors = list[NDArray[np.float32]]

_UNRELATED = (
    "Why is the invoice total rounded up?",
    "Close the socket when the handshake times out",
    "The tutorial now has a chapter on fonts.",
    "def rotate(matrix, angle): turn an image",
)


class EmbeddingQueue:
    """One thread works while the build has other uses for the cores, and all of them after `hurry`."""

    def __init__(self, embedder: Embedder, cache: Cache) -> None:
        self._embedder = embedder
        # Vectors are slow to make and depend only on the embedder, so they outlast other changes of wikigen.
        self._table = cache.table("vectors", bytes, embedder.identity + digest_of(Path(embedders.__file__)))
        self._waiting: deque[tuple[Sequence[str], Future[Vectors]]] = deque()
        self._lock = threading.Lock()
        self._threads, self._allowed = 0, 1

    def submit(self, texts: Sequence[str]) -> Future[Vectors]:
        future: Future[Vectors] = Future()
        with self._lock:
            self._waiting.append((texts, future))
            self._start_threads()
        return future

    def hurry(self, cores: int) -> None:
        with self._lock:
            self._allowed = cores
            self._start_threads()

    def baseline(self) -> float:
        """Some models put all texts close together. Nearness is measured from here."""
        return round(fmean(float(one @ other) for one, other in combinations(self._embed(_UNRELATED), 2)), 3)

    def _start_threads(self) -> None:
        for _ in range(min(self._allowed - self._threads, len(self._waiting))):
            self._threads += 1
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._threads -= 1
                    return
                texts, future = self._waiting.popleft()
            try:
                future.set_result(self._embed(texts))
            except Exception as error:
                future.set_exception(error)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        known = self._table.get_many(texts)
        # Half precision halves the cache. New vectors are rounded too, so that they equal cached ones.
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        new = {text: self._embedder.embed(text).astype("<f2").tobytes() for text in missing}
        if new:
            self._table.put_many(new)
        known |= new
        return [np.frombuffer(known[text], "<f2").astype(np.float32) for text in texts]
