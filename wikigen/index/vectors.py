"""Vectors in Chroma, embedded or on a server. Only a page's record holds text."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from wikigen.errors import WikigenError

if TYPE_CHECKING:
    from wikigen.index.embedders import Vector

FOLDER = "chroma"
_BATCH = 2000
_GREETING_SECONDS = 5
_REQUEST_SECONDS = 20
_IMPORTING = threading.Lock()
_INDEX = {
    "space": "cosine",
    # Wide enough to be all but exact, so that an answer does not depend on the order of past builds.
    "ef_search": 800,
    # What has not been written to the index file is indexed again by every process that opens it.
    "sync_threshold": 2,
}


@dataclass(frozen=True, slots=True)
class VectorEntry:
    id: str
    kind: str
    address: str
    document: str | None


def greet(url: str) -> None:
    """Fail soon if no Chroma server answers. Chroma's own client would wait for ever."""
    import http.client
    import urllib.request

    try:
        with urllib.request.urlopen(f"{url}/api/v2/heartbeat", timeout=_GREETING_SECONDS) as reply:
            if b"heartbeat" not in reply.read(200):
                raise ValueError("something else answers there")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise _server_failed(url, getattr(error, "reason", error)) from error


class Vectors:
    """One collection. `place` is a folder, or the address of a server."""

    def __init__(self, place: Path | str, name: str, *, create: bool = False) -> None:
        self._place = place
        with self._failures():
            self._client = _embedded(place) if isinstance(place, Path) else _remote(place)
            if create:
                self._collection = self._client.get_or_create_collection(
                    name, configuration={"hnsw": _INDEX}, embedding_function=None
                )
            else:
                self._collection = self._client.get_collection(name, embedding_function=None)

    def ids(self) -> set[str]:
        with self._failures():
            starts = range(0, self._collection.count(), 10 * _BATCH)
            batches = [self._collection.get(include=[], offset=start, limit=10 * _BATCH) for start in starts]
        return {key for batch in batches for key in batch["ids"]}

    def add(self, records: Sequence[VectorEntry], vectors: Sequence["Vector"], generation: str) -> None:
        """A record belongs to the generation that added it and to each later one, until it is removed."""
        for start in range(0, len(records), _BATCH):
            batch = records[start : start + _BATCH]
            with self._failures():
                self._collection.upsert(
                    ids=[record.id for record in batch],
                    embeddings=list(vectors[start : start + _BATCH]),
                    documents=[record.document for record in batch],
                    metadatas=[
                        {"kind": record.kind, "address": record.address, "since_generation": generation}
                        for record in batch
                    ],
                )

    def remove(self, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), _BATCH):
            with self._failures():
                self._collection.delete(ids=list(ids[start : start + _BATCH]))

    def nearest(self, vector: "Vector", limit: int) -> dict[str, float]:
        """Cosines, by record id."""
        with self._failures():
            found = self._collection.query(query_embeddings=[vector], n_results=limit, include=["distances"])
        return {key: 1 - far for key, far in zip(found["ids"][0], found["distances"][0], strict=True)}

    def drop_collection(self, name: str) -> None:
        from chromadb.errors import NotFoundError

        with self._failures(), contextlib.suppress(NotFoundError):
            self._client.delete_collection(name)

    def close(self) -> None:
        self._client.close()

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except WikigenError:
            raise
        except Exception as error:  # Chroma raises plain `Exception` too
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            if isinstance(self._place, str):
                raise _server_failed(self._place, cause) from error
            raise WikigenError(
                f"The embedded Chroma failed ({cause}); check the free disk space and run `wikigen build`."
            ) from error


def _server_failed(url: str, cause: object) -> WikigenError:
    return WikigenError(
        f"The Chroma server at {url} failed ({cause}); check that it is running and holds this wiki, "
        "or build again without --chroma."
    )


def _embedded(folder: Path) -> Any:
    chromadb, settings = _library()
    return chromadb.PersistentClient(folder, settings)


def _remote(url: str) -> Any:
    greet(url)
    chromadb, settings = _library()
    address = urlsplit(url)
    secure = address.scheme == "https"
    client = chromadb.HttpClient(url, address.port or (443 if secure else 80), secure, settings=settings)
    client._server._session.timeout = _REQUEST_SECONDS  # Chroma 1.5 has no setting for it
    return client


def _library() -> tuple[Any, Any]:
    """Chroma, and settings for it that come from nowhere else.

    It reads `.env` in the current folder, even on import, and fails on one that is not UTF-8. That folder
    may be a stranger's repository, and Chroma's settings name servers to call and classes to import.
    """
    from pydantic_settings import DotEnvSettingsSource

    source: Any = DotEnvSettingsSource
    with _IMPORTING:
        read_files, source._read_env_files = source._read_env_files, lambda _: {}
        try:
            import chromadb
        finally:
            source._read_env_files = read_files
    return chromadb, chromadb.config.Settings.model_construct(anonymized_telemetry=False)
