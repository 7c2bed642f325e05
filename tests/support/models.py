"""A scripted language model on loopback, which speaks OpenAI's, Anthropic's and Ollama's wire formats.

    with ScriptedModel() as model:
        repo.build(**model.settings())

By default it repeats sentences of its evidence, approves of every sentence, quotes for those
that it finds word for word, and is unsure of all else. A `script` is given each `Call`, and returns an object
to send as JSON, a string, a `Stop`, a `Failure`, or None for the default.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ROUTES = {
    "/v1/chat/completions": "openai",
    "/v1/responses": "responses",
    "/v1/messages": "anthropic",
    "/api/chat": "ollama",
}
_EVIDENCE = re.compile(r"^\[(\d+)\] (.*)\n((?:(?:  .*)?\n)*)", re.M)
_SENTENCE = re.compile(r"[A-Z][a-z]+ [\w `,'()-]{15,200}\.(?=\s|\"|$)")


@dataclass
class Call:
    provider: str
    headers: dict
    body: dict
    tokens: int = 0  # that it was charged

    @property
    def prompt(self):
        return self.body.get("input") or _text(self.body["messages"][-1]["content"])

    @property
    def limit(self):
        """The most tokens that the reply may have."""
        given = self.body | self.body.get("options", {})
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
        return next(given[name] for name in names if name in given)

    @property
    def everything(self):
        if self.provider == "responses":
            return f"{self.body['instructions']}\n{self.prompt}"
        messages = [self.body.get("system", ""), *(message["content"] for message in self.body["messages"])]
        return "\n".join(map(_text, messages))

    @property
    def schema(self):
        """Wherever its provider carries it."""
        if self.provider == "responses":
            return self.body.get("text", {}).get("format", {}).get("schema")
        openai = self.body.get("response_format", {}).get("json_schema", {}).get("schema")
        anthropic = self.body.get("output_config", {}).get("format", {}).get("schema")
        return {"openai": openai, "anthropic": anthropic, "ollama": self.body.get("format")}[self.provider]

    @property
    def is_second_look(self):
        return 'Format: {"verdicts"' in self.prompt

    @property
    def is_outline(self):
        return 'Format: {"sections"' in self.prompt

    @property
    def is_pick(self):
        return 'Format: {"pick"' in self.prompt

    @property
    def is_doubt(self):
        """Whether it asks for a verdict on a doubtful tie or standing."""
        return 'Format: {"verdict":' in self.prompt

    @property
    def is_retry(self):
        return "were rejected" in self.prompt or "could not be used" in self.prompt

    @property
    def evidence(self):
        """The label and the text of each source, by number."""
        return {int(n): (label, " ".join(text.split())) for n, label, text in _EVIDENCE.findall(self.prompt)}

    def writes(self, subject):
        """Whether it asks for the page of that module, package, project or decision."""
        asked = rf'^(Describe the \w+|Explain the decision|Introduce the project) "?{re.escape(subject)}'
        return bool(re.search(asked, self.prompt, re.M))

    def number_of(self, words):
        return next(number for number, source in self.evidence.items() if words in " ".join(source))


@dataclass
class Stop:
    """A reply that ends for another reason than being complete: `length` or `refusal`."""

    reason: str
    text: str = ""
    thinking: int = 0  # tokens that are charged and not shown


@dataclass
class Failure:
    """Status 0 never answers, and -1 drops the connection."""

    status: int
    message: str = "It failed."
    headers: dict = field(default_factory=dict)
    body: str | None = None


def sentences(*said, topic="summary"):
    """`said` are pairs of a sentence and the number of its evidence."""
    return {"sentences": [{"text": text, "evidence": [number], "topic": topic} for text, number in said]}


def reviews(*quotes, supported=True):
    """A second look that says the same of every sentence."""
    return {
        "verdicts": [{"sentence": n, "quotes": list(quotes), "supported": supported} for n in range(1, 13)]
    }


def faithful(call):
    if call.is_doubt:
        return {"verdict": "unsure"}
    if call.is_outline:
        numbers = list(call.evidence)
        headings = ("Purpose", "Main flow", "Mechanisms", "Design")
        return {"sections": [{"heading": one, "evidence": numbers[at::4]} for at, one in enumerate(headings)]}
    if call.is_pick:
        return {"pick": "unsure"}
    if call.is_second_look:
        shown = " ".join(text for _, text in call.evidence.values())
        said = re.findall(r"^Sentence (\d+) \(.*?\): (.*)", call.prompt, re.M)
        quotes = {int(number): [text] if text in shown else [] for number, text in said}
        return {
            "verdicts": [{"sentence": n, "quotes": found, "supported": True} for n, found in quotes.items()]
        }
    found = [(one[0], n) for n, (_, text) in call.evidence.items() if (one := _SENTENCE.search(text))]
    return sentences(*([] if call.is_retry else found[:4]))


def thinking(tokens):
    """A script whose hidden thinking shares the limit with its text, as Gemini's does."""

    def script(call):
        text = json.dumps(faithful(call))
        room = max(call.limit - tokens, 0) * 4
        return Stop("length" if len(text) > room else "", text[:room], min(tokens, call.limit))

    return script


def quota_exceeded(seconds=None):
    """Gemini's 429: a list, with the delay in the body and no Retry-After."""
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}]
    error = {"code": 429, "message": "Quota exceeded.", "details": details if seconds else []}
    return Failure(429, body=json.dumps([{"error": error}]))


class ScriptedModel:
    def __init__(self, script=None, count=lambda text: len(text) // 4 + 1):
        self.script, self.count = script, count
        self.calls = []
        self._closing = threading.Event()
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                model._serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def settings(self, provider="openai", name="scripted"):
        return {"llm": f"{provider}:{name}", "llm_url": self.url + "/v1" * (provider == "openai")}

    def flags(self):
        return ["--llm", self.settings()["llm"], "--llm-url", self.settings()["llm_url"]]

    @property
    def tokens(self):
        return sum(call.tokens for call in self.calls)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, request):
        body = json.loads(request.rfile.read(int(request.headers["content-length"])))
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = Call(_ROUTES.get(request.path, ""), headers, body)
        self.calls.append(call)
        result = (self.script and self.script(call)) if call.provider else Failure(404, "Not found")
        result = faithful(call) if result is None else result
        if not isinstance(result, Failure):
            stop = result if isinstance(result, Stop) else Stop("", _as_text(result))
            used = self.count(call.everything + json.dumps(call.schema)), self.count(stop.text)
            call.tokens = sum(used) + stop.thinking
            _send(request, 200, json.dumps(_REPLIES[call.provider](body["model"], stop, *used)))
        elif result.status == 0:
            self._closing.wait(30)
        elif result.status > 0:
            error = (
                result.message if call.provider == "ollama" else {"type": "error", "message": result.message}
            )
            _send(request, result.status, result.body or json.dumps({"error": error}), result.headers)


def _send(request, status, text, headers=None):
    request.send_response(status)
    kind = "text/html" if text.startswith("<") else "application/json"
    for name, value in {
        "content-type": kind,
        "content-length": len(text.encode()),
        **(headers or {}),
    }.items():
        request.send_header(name, str(value))
    try:
        request.end_headers()
        request.wfile.write(text.encode())
    except ConnectionError:
        pass  # the build was killed


def _as_text(result):
    return result if isinstance(result, str) else json.dumps(result)


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def _openai(model, stop, sent, received):
    refusal = "I cannot help with that." if stop.reason == "refusal" else None
    message = {"role": "assistant", "content": None if refusal else stop.text, "refusal": refusal}
    reason = "length" if stop.reason == "length" else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": sent,
            "completion_tokens": received,
            "total_tokens": sent + received + stop.thinking,
        },
    }


def _responses(model, stop, sent, received):
    is_refusal, is_cut_off = stop.reason == "refusal", stop.reason == "length"
    part = {"type": "refusal", "refusal": "No."} if is_refusal else {"type": "output_text", "text": stop.text}
    return {
        "id": "resp_1",
        "object": "response",
        "model": model,
        "status": "incomplete" if is_cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if is_cut_off else None,
        "output": [{"type": "reasoning", "summary": []}, {"type": "message", "content": [part]}],
        "usage": {"input_tokens": sent, "output_tokens": received + stop.thinking},
    }


def _anthropic(model, stop, sent, received):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": stop.text}] if stop.text else [],
        "stop_reason": {"length": "max_tokens", "refusal": "refusal", "": "end_turn"}[stop.reason],
        "usage": {"input_tokens": sent, "output_tokens": received + stop.thinking},
    }


def _ollama(model, stop, sent, received):
    return {
        "model": model,
        "message": {"role": "assistant", "content": stop.text},
        "done": True,
        "done_reason": "length" if stop.reason == "length" else "stop",
        "prompt_eval_count": sent,
        "eval_count": received + stop.thinking,
    }


_REPLIES = {"openai": _openai, "responses": _responses, "anthropic": _anthropic, "ollama": _ollama}
