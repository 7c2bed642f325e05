"""A published build's indexes, opened for questions. Safe to share between threads."""

import logging
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from wikigen.index import vectors
from wikigen.index.documents import Group
from wikigen.index.embedders import (
    DEFAULT_MODEL,
    Embedder,
    EmbedderUnavailable,
    open_embedder,
    require_vector_libraries,
)
from wikigen.index.keywords import Keywords
from wikigen.index.manifest import VectorManifest, damaged, read_manifest
from wikigen.storage.checksums import checksum
from wikigen.storage.wiki_folder import Generation
from wikigen.text.tokens import is_unspaced, terms

_NEIGHBOURS = 300
_LETTERS_OF_A_PIECE = 4
# Each build of a wiki takes over the loaded model of the last, as memory freed with one is seldom given back.
_embedders: weakref.WeakValueDictionary[str, Embedder] = weakref.WeakValueDictionary()


@dataclass(frozen=True)
class Nearest:
    """Nearness to a question, from 0 for nothing in common to 1, by the key of each group's entries."""

    found: dict[Group, dict[str, float]] = field(default_factory=dict)
    floor: float = 0.0  # all other entries are no nearer than this

    def of(self, group: Group) -> dict[str, float]:
        return self.found.get(group, {})


class IndexReader:
    def __init__(self, generation: Generation) -> None:
        self._folder = generation.folder
        self._record = read_manifest(self._folder)
        self.keywords = Keywords(self._folder, self._record.sizes)
        self._opening = threading.Lock()
        self._wanted = self._record.vectors
        # Whoever brings a model of their own may have no network, or texts that are not in English.
        self._verifies = bool(self._wanted and self._wanted.embedder == DEFAULT_MODEL)
        self._meaning: tuple[Embedder, vectors.Vectors, float] | None = None

    def warm_up(self) -> None:
        """Load now what the first question would wait for."""
        terms("warming")
        self.nearest("warming")
        self.verified("warming", ["warming"])

    def nearest(self, question: str, limit: int = _NEIGHBOURS) -> Nearest | None:
        """None where there are no vectors, or the model cannot read the question."""
        # The default model knows English only, and puts any two Chinese texts side by side.
        is_foreign = is_unspaced(question) and self._wanted and self._wanted.embedder == DEFAULT_MODEL
        if is_foreign or not (meaning := self._opened()):
            return None
        embedder, store, baseline = meaning
        cosines = store.nearest(embedder.embed(question), limit)
        found: dict[Group, dict[str, float]] = {}
        # A server may also hold the records of a build that is under way, or that failed.
        for card, (group, key) in self.keywords.owners(cosines).items():
            scores = found.setdefault(group, {})
            scores[key] = max(scores.get(key, 0.0), _nearness(cosines[card], baseline))
        full = len(cosines) == limit
        return Nearest(found, _nearness(min(cosines.values()), baseline) if full else 0.0)

    def jargon(self, words: Iterable[str]) -> list[str]:
        """The words that mean nothing to the model, such as `tcsh`: only their spelling can find them."""
        if not (meaning := self._opened()):
            return []
        plain = (word for word in words if word.isascii() and word.isalpha())
        return [word for word in plain if _LETTERS_OF_A_PIECE * (meaning[0].pieces(word) - 1) >= len(word)]

    def relevance(self, question: str, texts: list[str]) -> list[float]:
        """How near each text is to the question, 0 to 1: by meaning, or by words without a model."""
        if meaning := self._opened():
            embedder, _, baseline = meaning
            asked = embedder.embed(question)
            return [_nearness(float(asked @ embedder.embed(text)), baseline) for text in texts]
        wanted = set(terms(question))
        return [len(wanted.intersection(terms(text))) / max(len(wanted), 1) for text in texts]

    def verified(self, question: str, passages: list[str]) -> list[float] | None:
        """How well each passage answers, by the cross-encoder. None where that is not to be had."""
        if not self._opened():
            return None
        from wikigen.index.verifier import open_verifier

        with self._opening:
            try:
                verifier = open_verifier() if self._verifies else None
            except EmbedderUnavailable as error:
                logging.getLogger("wikigen").warning("Answering more cautiously, because %s.", error)
                verifier, self._verifies = None, False
        return verifier.scores(question, passages) if verifier else None

    def close(self) -> None:
        self.keywords.close()
        if self._meaning:
            self._release()

    def _opened(self) -> tuple[Embedder, vectors.Vectors, float] | None:
        with self._opening:
            if self._wanted and not self._meaning:
                try:
                    self._meaning = self._open(self._wanted)
                except EmbedderUnavailable as error:
                    logging.getLogger("wikigen").warning("Answering from keywords alone, because %s.", error)
                    self._wanted = None
            return self._meaning

    def _open(self, record: VectorManifest) -> tuple[Embedder, vectors.Vectors, float]:
        import numpy  # noqa: F401  (both threads need it, and two must not import it at once)

        require_vector_libraries()
        with ThreadPoolExecutor(1) as beside:
            loading = beside.submit(self._embedder, record)
            copy = None if record.server else self._private_copy()
            try:
                store = vectors.Vectors(copy or record.server or "", record.collection)
            except BaseException:
                _discard(None, copy)
                raise
            # A server moves on to the next build without closing this one, which requests may still hold.
            self._release = weakref.finalize(self, _discard, store, copy)
            return loading.result(), store, record.baseline

    def _embedder(self, record: VectorManifest) -> Embedder:
        packed = record.embedder.startswith("./")
        embedder = open_embedder(str(self._folder / record.embedder) if packed else record.embedder)
        if embedder.identity != record.identity:
            raise EmbedderUnavailable(
                f"the model {record.embedder} is not the one that this wiki was built with; build it again"
            )
        embedder = _embedders.setdefault(embedder.identity, embedder)
        embedder.embed("")  # loads it
        return embedder

    def _private_copy(self) -> Path:
        """Chroma writes to its files even to read them, and a generation is shared and may be read-only."""
        source = self._folder / vectors.FOLDER
        if checksum(source) != self._record.checksums.get(vectors.FOLDER):
            raise damaged(self._folder)
        copy = None
        try:
            copy = Path(tempfile.mkdtemp(prefix="wikigen-chroma-"))
            for file in source.rglob("*"):
                if file.is_file():
                    target = copy / file.relative_to(source)
                    target.parent.mkdir(exist_ok=True)
                    shutil.copyfile(file, target)
        except OSError as error:
            _discard(None, copy)
            raise EmbedderUnavailable(
                f"the vectors cannot be copied to a temporary folder ({error.strerror}); "
                "set TMPDIR to a writable one with room"
            ) from error
        return copy


def _discard(store: vectors.Vectors | None, copy: Path | None) -> None:
    if store:
        store.close()
    if copy:
        shutil.rmtree(copy, ignore_errors=True)


def _nearness(cosine: float, baseline: float) -> float:
    return round(min(max((cosine - baseline) / max(1 - baseline, 0.01), 0.0), 1.0), 4)
