"""What is sent to a model, and what comes back."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import msgspec

_loading = threading.Lock()


@dataclass(frozen=True)
class Prompt:
    purpose: str  # names the schema
    system: str
    user: str
    schema: dict[str, Any]
    reply_tokens: int = 0  # how long the reply may be, if that is longer than usual

    @cached_property
    def text(self) -> str:
        return f"{self.system}\n\n{self.user}"

    @cached_property
    def sent(self) -> str:
        """All that a server may charge for."""
        return self.text + msgspec.json.encode(self.schema).decode()

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.sent)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    cut_off: bool = False
    refused: bool = False
    tokens_in: int = 0  # as the server counted them; 0 if it did not
    tokens_out: int = 0


def count_tokens(text: str) -> int:
    """By the tokeniser that LlamaIndex bundles. A model's own count is near it."""
    with _loading:
        tokenizer = _bundled_tokenizer()
    return len(tokenizer(text))


@cache
def _bundled_tokenizer() -> Callable[[str], list[int]]:
    from llama_index.core.utils import get_tokenizer

    # With this variable set, LlamaIndex passes over its own copy and downloads another.
    users_cache = os.environ.pop("TIKTOKEN_CACHE_DIR", None)
    try:
        return get_tokenizer()
    finally:
        if users_cache is not None:
            os.environ["TIKTOKEN_CACHE_DIR"] = users_cache
