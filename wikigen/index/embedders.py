"""Models that turn text into vectors: ONNX in the plain install, sentence-transformers as an extra."""

import hashlib
import importlib.util
import json
import logging
import os
import shutil
import threading
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from wikigen.errors import WikigenError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vector = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_ONNX_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 128


class EmbedderUnavailable(WikigenError):
    """Its message says how to get the model."""


class Embedder(Protocol):
    identity: str  # the same for two embedders only if their vectors can be compared

    def embed(self, text: str) -> "Vector":
        """A vector of length one. Texts go one at a time, because their neighbours in a batch shift them."""

    def pieces(self, word: str) -> int:
        """Into how many tokens the model cuts a word. One that it knows well stays whole."""

    def pack(self, generation: Path) -> str:
        """Put into a generation what its readers cannot fetch, and return the name that they should open."""


def require_vector_libraries() -> None:
    if not (importlib.util.find_spec("chromadb") and importlib.util.find_spec("onnxruntime")):
        raise EmbedderUnavailable(
            "Chroma and ONNX Runtime, which has no wheels for some platforms, are not both installed; "
            "install wikigen with Python 3.13, or build with `--embedder none`"
        )


def open_embedder(name: str | None) -> Embedder:
    require_vector_libraries()
    if name is None or name == DEFAULT_MODEL:
        return OnnxEmbedder(default_model(), DEFAULT_MODEL)
    folder = Path(name).expanduser()
    if not folder.is_dir() and (folder.is_absolute() or name.startswith(".")):
        raise EmbedderUnavailable(f"{name} is not a folder; give --embedder a model's folder or its name")
    has_torch = importlib.util.find_spec("sentence_transformers") is not None
    if _onnx_file(folder) and not (has_torch and (folder / "modules.json").is_file()):
        return OnnxEmbedder(folder, None)
    if not has_torch:
        raise EmbedderUnavailable(
            f"the model {name} needs wikigen's extra `sentence-transformers`; install that, or give "
            f"--embedder a folder that holds {_TOKENIZER} and model.onnx"
        )
    return TorchEmbedder(str(folder.absolute()) if folder.is_dir() else name)


class OnnxEmbedder:
    """Safe to share between threads. The model is loaded when the first text needs it."""

    def __init__(self, folder: Path, hub_name: str | None) -> None:
        self._folder, self._hub_name = folder, hub_name
        self._files = [_onnx_file(folder), _TOKENIZER, *([_POOLING] if (folder / _POOLING).is_file() else [])]
        self._loading = threading.Lock()
        try:
            self.identity = _digest([folder / name for name in self._files])
        except OSError as error:
            raise self._unreadable(error) from error

    def embed(self, text: str) -> "Vector":
        import numpy as np

        with self._loading:
            tokenizer, session, by_first_token = self._model
        ids = tokenizer.encode(text.encode(errors="replace").decode()).ids
        tokens = np.array(
            [ids if len(ids) <= _MOST_TOKENS else [*ids[: _MOST_TOKENS - 1], ids[-1]]], np.int64
        )
        inputs = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
        [states] = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
        pooled = states if states.ndim == 1 else states[0] if by_first_token else states.mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)

    def pieces(self, word: str) -> int:
        with self._loading:
            tokenizer = self._model[0]
        return len(tokenizer.encode(word).ids) - len(tokenizer.encode("").ids)

    def pack(self, generation: Path) -> str:
        if self._hub_name:
            return self._hub_name
        for name in self._files:
            (generation / "embedder" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._folder / name, generation / "embedder" / name)
        return "./embedder"

    @cached_property
    def _model(self) -> tuple[Any, Any, bool]:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # callers bring their own threads
        options.log_severity_level = 4
        try:
            model = str(self._folder / self._files[0])
            session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            pooling = json.loads((self._folder / _POOLING).read_bytes()) if _POOLING in self._files else {}
            return read_tokenizer(self._folder), session, bool(pooling.get("pooling_mode_cls_token"))
        except Exception as error:  # neither library has a base class for its errors
            raise self._unreadable(error) from error

    def _unreadable(self, error: Exception) -> EmbedderUnavailable:
        return EmbedderUnavailable(
            f"the model in {self._folder} cannot be read ({type(error).__name__}); download it again"
        )


class TorchEmbedder:
    def __init__(self, name: str) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        from sentence_transformers import SentenceTransformer

        self._name = name
        self._lock = threading.Lock()  # its tokenizer is not safe to share
        try:
            try:
                self._model = SentenceTransformer(name, local_files_only=True)
            except (OSError, ValueError):
                self._model = SentenceTransformer(name)
        except Exception as error:  # the hub, torch and each architecture raise their own
            raise EmbedderUnavailable(
                f"the model {name} cannot be loaded ({type(error).__name__}); check its name and the "
                "network, or give --embedder a folder that holds it"
            ) from error
        digest = hashlib.sha256()
        for key, weights in self._model.state_dict().items():
            digest.update(f"{key} {weights.flatten()[:64].tolist()}".encode())
        self.identity = digest.hexdigest()[:16]

    def embed(self, text: str) -> "Vector":
        import numpy as np

        readable = text.encode(errors="replace").decode()
        with self._lock:
            vector = self._model.encode(readable, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vector, np.float32)

    def pieces(self, word: str) -> int:
        with self._lock:
            return len(self._model.tokenizer.tokenize(word))

    def pack(self, generation: Path) -> str:
        return self._name


def _onnx_file(folder: Path) -> str:
    found = [name for name in _ONNX_FILES if (folder / name).is_file()]
    return found[0] if found and (folder / _TOKENIZER).is_file() else ""


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


def read_tokenizer(folder: Path) -> Any:
    return _tokenizer((folder / _TOKENIZER).read_bytes())


@lru_cache(1)  # The embedder and the verifier have the same one.
def _tokenizer(file: bytes) -> Any:
    from tokenizers import Tokenizer

    # sentence-transformers still needs tokenizers 0.x. That turns padding off in another way than 1.x does,
    # but reads the same file.
    description = json.loads(file) | {"padding": None, "truncation": None}
    tokenizer: Any = Tokenizer.from_str(json.dumps(description))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def hub_file(model: str, name: str, revision: str) -> Path:
    """From the hub's cache if it is there, so that only the first build needs the network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # With a revision that is a commit, the library asks no server for a file that it has.
    return Path(hf_hub_download(model, name, revision=revision))


def default_model() -> Path:
    try:
        hub_file(DEFAULT_MODEL, _ONNX_FILES[0], _DEFAULT_REVISION)
        return hub_file(DEFAULT_MODEL, _TOKENIZER, _DEFAULT_REVISION).parent
    except Exception as error:  # Its errors have changed class with each of its HTTP libraries.
        raise EmbedderUnavailable(
            f"the model {DEFAULT_MODEL} could not be downloaded from Hugging Face ({type(error).__name__}); "
            f"run again with a network, or put its {_TOKENIZER} and {_ONNX_FILES[0]} in a folder and build "
            "with --embedder FOLDER"
        ) from error
