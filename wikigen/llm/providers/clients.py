"""One request to OpenAI, Anthropic or Ollama, through LlamaIndex. Retries and cost are not its concern."""

import json
import os
import re
import threading
from functools import cache
from importlib.util import find_spec
from typing import Any, ClassVar

from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.llm.providers.messages import Prompt, Reply

# Prompts are kept small for cost's sake, so a larger window would change little.
DEFAULT_WINDOW = 8192


class Provider:
    """Safe to share between threads."""

    home: ClassVar[str]
    url_variable: ClassVar[str]
    key_variable: ClassVar[str]
    needs_key: ClassVar[bool] = True  # at `home`; another server may do without
    extra: ClassVar[str | None] = None
    sets_window: ClassVar[bool] = False  # whether the request decides how large the window is
    # What a server may turn down, and the words by which it says so.
    optional: ClassVar[dict[str, str]] = {}

    def __init__(self, settings: Settings) -> None:
        self.name = settings.llm or ""
        self.model = self.name.partition(":")[2]
        self.url = settings.llm_url or os.environ.get(self.url_variable) or self.home
        self.key = os.environ.get(self.key_variable, "").strip() or None
        self.window = settings.llm_window or DEFAULT_WINDOW
        self.is_window_known = bool(settings.llm_window) or self.sets_window
        self._timeout = settings.llm_timeout
        self._turned_down: set[str] = set()
        self._lock = threading.Lock()
        self._clients: dict[int, Any] = {}

    def require_setup(self) -> None:
        # Each extra brings the provider's SDK and LlamaIndex's adapter for it, and either may be missing.
        if self.extra and not (find_spec(self.extra) and find_spec(f"llama_index.llms.{self.extra}")):
            raise UsageError(
                f"--llm {self.name} needs wikigen's extra `{self.extra}`; install wikigen again from its "
                f"clone or URL with that extra, as in `pip install '.[{self.extra}]'`."
            )
        if self.needs_key and not self.key and self.url == self.home:
            raise UsageError(
                f"--llm {self.name} needs a key; set {self.key_variable}, or name a server with --llm-url."
            )

    def send(self, prompt: Prompt, most_tokens: int) -> Reply:
        from llama_index.core.llms import ChatMessage

        with self._lock:
            if most_tokens not in self._clients:
                self._clients[most_tokens] = self._client(most_tokens)
        messages = [
            ChatMessage(role="system", content=prompt.system),
            ChatMessage(role="user", content=prompt.user),
        ]
        return self._reply(self._clients[most_tokens].chat(messages, **self._options(prompt, most_tokens)))

    def adapt(self, complaint: str) -> bool:
        """Stop sending the options that the server's error names. False if it names no new one."""
        named = {option for option, words in self.optional.items() if re.search(words, complaint, re.I)}
        new = named - self._turned_down
        self._turned_down |= new
        return bool(new)

    def _client(self, most_tokens: int) -> Any:
        raise NotImplementedError

    def _options(self, prompt: Prompt, most_tokens: int) -> dict[str, Any]:
        raise NotImplementedError

    def _reply(self, response: Any) -> Reply:
        raise NotImplementedError


class OpenAI(Provider):
    home = "https://api.openai.com/v1"
    url_variable, key_variable = "OPENAI_BASE_URL", "OPENAI_API_KEY"
    optional: ClassVar = {
        "schema": r"response.format|json.schema|text\.format",
        "temperature": "temperature",
        "max_tokens": "max_completion_tokens",
        "chat": r"v1/responses|not a chat model|not accessible via the /chat/completions",
    }

    def send(self, prompt: Prompt, most_tokens: int) -> Reply:
        if "chat" in self._turned_down:
            return self._send_to_responses(prompt, most_tokens)
        return super().send(prompt, most_tokens)

    def _send_to_responses(self, prompt: Prompt, most_tokens: int) -> Reply:
        """For models that only the Responses API serves. They all reason, and so take no temperature."""
        import openai

        form: Any = {"type": "json_schema", "name": prompt.purpose, "strict": True, "schema": prompt.schema}
        with openai.OpenAI(
            base_url=self.url, api_key=self.key or "none", timeout=self._timeout, max_retries=0
        ) as client:
            response = client.responses.create(
                model=self.model,
                instructions=prompt.system,
                input=prompt.user,
                max_output_tokens=most_tokens,
                text=openai.omit if "schema" in self._turned_down else {"format": form},
                store=False,  # Unlike a chat completion, a response is stored by default.
            )
        reason = response.incomplete_details.reason if response.incomplete_details else None
        parts = [part.type for item in response.output if item.type == "message" for part in item.content]
        return Reply(
            response.output_text,
            reason == "max_output_tokens",
            "refusal" in parts or reason == "content_filter",
            *_counts(response.usage, "input_tokens", "output_tokens"),
        )

    def _client(self, most_tokens: int) -> Any:
        from llama_index.llms.openai_like import OpenAILike

        return OpenAILike(
            model=self.model,
            api_base=self.url,
            api_key=self.key or "none",
            is_chat_model=True,
            context_window=self.window,
            timeout=self._timeout,
            max_retries=0,
        )

    def _options(self, prompt: Prompt, most_tokens: int) -> dict[str, Any]:
        from openai import omit

        schema = {"name": prompt.purpose, "strict": True, "schema": prompt.schema}
        form = {"type": "json_schema", "json_schema": schema}
        return {
            "max_completion_tokens" if "max_tokens" in self._turned_down else "max_tokens": most_tokens,
            "temperature": omit if "temperature" in self._turned_down else 0,
            "response_format": omit if "schema" in self._turned_down else form,
        }

    def _reply(self, response: Any) -> Reply:
        choice, usage = response.raw.choices[0], response.raw.usage
        return Reply(
            response.message.content or "",
            choice.finish_reason == "length",
            bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            *_counts(usage, "prompt_tokens", "completion_tokens"),
        )


class Anthropic(Provider):
    home = "https://api.anthropic.com"
    url_variable, key_variable = "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
    extra = "anthropic"
    optional: ClassVar = {"schema": r"output.(config|format)|structured output"}

    def _client(self, most_tokens: int) -> Any:
        return _anthropic_class()(
            model=self.model,
            base_url=self.url.removesuffix("/v1"),
            api_key=self.key or "none",
            max_tokens=most_tokens,
            timeout=self._timeout,
            max_retries=0,
        )

    def _options(self, prompt: Prompt, most_tokens: int) -> dict[str, Any]:
        form = {"type": "json_schema", "schema": _unbounded(prompt.schema)}
        return {} if "schema" in self._turned_down else {"output_config": {"format": form}}

    def _reply(self, response: Any) -> Reply:
        raw = response.raw
        # Some gateways meet a schema by having the model call a tool.
        called = [json.dumps(block.input) for block in raw["content"] if block.type == "tool_use"]
        return Reply(
            called[0] if called else response.message.content or "",
            raw.get("stop_reason") in ("max_tokens", "model_context_window_exceeded"),
            raw.get("stop_reason") == "refusal",
            *_counts(raw.get("usage"), "input_tokens", "output_tokens"),
        )


class Ollama(Provider):
    home = "http://localhost:11434"
    url_variable, key_variable = "OLLAMA_HOST", "OLLAMA_API_KEY"
    needs_key = False
    extra = "ollama"
    sets_window = True

    def _client(self, most_tokens: int) -> Any:
        from llama_index.llms.ollama import Ollama as Client

        return Client(
            model=self.model,
            base_url=self.url.removesuffix("/v1"),
            temperature=0,
            context_window=self.window,
            request_timeout=self._timeout,
            additional_kwargs={"num_predict": most_tokens},
        )

    def _options(self, prompt: Prompt, most_tokens: int) -> dict[str, Any]:
        return {"format": prompt.schema}

    def _reply(self, response: Any) -> Reply:
        raw = response.raw
        counts = (raw.get("prompt_eval_count") or 0, raw.get("eval_count") or 0)
        return Reply(response.message.content or "", raw.get("done_reason") == "length", False, *counts)


_PROVIDERS: dict[str, type[Provider]] = {"openai": OpenAI, "anthropic": Anthropic, "ollama": Ollama}


def provider_for(settings: Settings) -> Provider:
    """Imports no client, and sends nothing."""
    return _PROVIDERS[(settings.llm or "").partition(":")[0]](settings)


def _unbounded(schema: Any) -> Any:
    """Anthropic turns down a schema that limits a list's length."""
    if not isinstance(schema, dict):
        return schema
    return {key: _unbounded(value) for key, value in schema.items() if key != "maxItems"}


def _counts(usage: object, sent: str, received: str) -> tuple[int, int]:
    first, second = (getattr(usage, name, 0) for name in (sent, received))
    if not isinstance(first, int) or not isinstance(second, int):
        return 0, 0
    # Some servers count thinking in the total alone, and charge for it all the same.
    total = getattr(usage, "total_tokens", 0)
    return first, max(second, total - first) if first and isinstance(total, int) else second


@cache
def _anthropic_class() -> Any:
    from llama_index.core.llms import LLMMetadata
    from llama_index.llms.anthropic import Anthropic as Client

    class AnyModel(Client):
        """LlamaIndex refuses models that are newer than itself, and sends a temperature, which
        Anthropic's client no longer takes.
        """

        @property
        def metadata(self) -> LLMMetadata:
            return LLMMetadata(model_name=self.model, num_output=self.max_tokens, is_chat_model=True)

        @property
        def _model_kwargs(self) -> dict[str, Any]:
            return {"model": self.model, "max_tokens": self.max_tokens}

    return AnyModel
