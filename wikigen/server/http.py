"""The routes: the site, and `/api/ask`, `/api/why` and `/api/health`."""

import json
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from fastapi import Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from wikigen.answer.json_output import Json, answer_json, panel_json
from wikigen.answer.targets import resolve_target
from wikigen.api import WikiReader, check_question
from wikigen.errors import UsageError, WikigenError
from wikigen.model.answers import MAX_QUESTION_LENGTH, Answer, Question, Turn
from wikigen.server.guard import MAX_BODY_BYTES, Access, Guard, RateLimit, refusal

_TURNS_REMEMBERED = 6


class _Asked(msgspec.Struct):
    question: str
    target: str | None = None
    history: list[Turn] | None = None


def make_app(reader: WikiReader, access: Access) -> ASGIApp:
    app = FastAPI(openapi_url=None, exception_handlers={HTTPException: _refuse, WikigenError: _refuse})
    rate_limit = RateLimit(access.rate)

    async def within_rate(request: Request) -> None:
        if wait := rate_limit.seconds_to_wait(request.client.host if request.client else ""):
            raise HTTPException(
                429, f"Too many questions; ask again in {wait} s.", {"Retry-After": str(wait)}
            )

    @app.get("/api/health")
    def health() -> Response:
        return JSONResponse({"status": "ok", "commit": reader.store().manifest.commit})

    @app.get("/api/why", dependencies=[Depends(within_rate)])
    def why(request: Request, target: str = "") -> Response:
        return JSONResponse(_json_form(request)(reader.explain(target)))

    @app.post("/api/ask", dependencies=[Depends(within_rate)])
    async def ask(request: Request) -> Response:
        question = await run_in_threadpool(_question, reader, await _body(request))
        if "text/event-stream" in request.headers.get("accept", ""):
            unbuffered = {"X-Accel-Buffering": "no"}  # or nginx holds the steps back
            return StreamingResponse(
                _events(reader, question, _json_form(request)),
                media_type="text/event-stream",
                headers=unbuffered,
            )
        return JSONResponse(_json_form(request)(await run_in_threadpool(reader.answer, question)))

    @app.api_route("/{address:path}", methods=["GET", "HEAD"])
    async def site(request: Request, address: str) -> Response:
        if address == "api/ask":
            raise HTTPException(405, 'Send the question by POST, as {"question": "..."}.', {"Allow": "POST"})
        files = StaticFiles(directory=reader.store().generation.site, html=True, check_dir=False)
        return await files.get_response(files.get_path(request.scope), request.scope)

    return CORSMiddleware(
        Guard(app, access),
        allow_origins=access.allowed_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Content-Type"],
    )


def _json_form(request: Request) -> Callable[[Answer], Json]:
    return panel_json if "panel" in request.query_params else answer_json


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, UsageError):
        return JSONResponse({"error": str(error), "candidates": error.candidates}, 400)
    return refusal(503, str(error))


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(
                413, f"The request is over {MAX_BODY_BYTES // 1024} KB; ask a shorter question."
            )
    return body


def _question(reader: WikiReader, body: bytes) -> Question:
    try:
        asked = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=_Asked)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(
            f'The request is not understood ({error}); send JSON such as {{"question": "..."}}.'
        ) from None
    check_question(asked.question)
    earlier = tuple(
        Turn(turn.question[:MAX_QUESTION_LENGTH], turn.answer[:MAX_QUESTION_LENGTH])
        for turn in (asked.history or [])[-_TURNS_REMEMBERED:]
    )
    try:
        focus = resolve_target(reader.store().catalog, asked.target) if asked.target else None
    except UsageError:
        focus = None  # the reader's page may be from an older build; the question still stands
    return Question(asked.question, earlier, focus)


def _events(reader: WikiReader, question: Question, as_json: Callable[[Answer], Json]) -> Iterator[str]:
    events: queue.SimpleQueue[tuple[str, dict[str, Any]]] = queue.SimpleQueue()

    def work() -> None:
        try:
            answer = reader.answer(question, on_step=lambda text: events.put(("step", {"text": text})))
            events.put(("answer", as_json(answer)))
        except WikigenError as error:
            events.put(("error", {"error": str(error)}))
        except Exception:
            logging.getLogger("wikigen").exception("A question could not be answered")
            events.put(("error", {"error": "The server failed on this question; its log has the cause."}))

    threading.Thread(target=work, daemon=True).start()
    name = "step"
    while name == "step":
        name, data = events.get()
        yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
