"""The routes: the site, and `/api/ask`, `/api/why` and `/api/health`."""

import json
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from typing import Any

from fastapi import Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from wikigen.answer.json_output import Json, answer_json
from wikigen.api import WikiReader
from wikigen.errors import UsageError, WikigenError
from wikigen.model.answers import Answer
from wikigen.server.guard import MAX_BODY_BYTES, Access, Guard, RateLimit, refusal
from wikigen.server.questions import Asked, answer_request, explain_request, for_panel, read_request

_UNAVAILABLE = "The server cannot answer just now; its log has the cause."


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
    def why(request: Request, target: str = "", at: str | None = None) -> Response:
        return JSONResponse(_json_form(request, reader)(explain_request(reader, target, at)))

    @app.post("/api/ask", dependencies=[Depends(within_rate)])
    async def ask(request: Request) -> Response:
        asked, as_json = read_request(await _body(request)), _json_form(request, reader)
        if "text/event-stream" in request.headers.get("accept", ""):
            unbuffered = {"X-Accel-Buffering": "no"}  # or nginx holds the steps back
            return StreamingResponse(
                _events(reader, asked, as_json), media_type="text/event-stream", headers=unbuffered
            )
        return JSONResponse(await run_in_threadpool(lambda: as_json(answer_request(reader, asked))))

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


def _json_form(request: Request, reader: WikiReader) -> Callable[[Answer], Json]:
    if "panel" in request.query_params:
        return lambda answer: for_panel(reader.store().catalog, answer)
    return answer_json


def _for_readers(error: Exception) -> str:
    """Any but the asker's own mistake may name the server's folders, or the addresses of its stores."""
    if isinstance(error, UsageError):
        return str(error)
    logging.getLogger("wikigen").error("A request failed. %s", error)
    return _UNAVAILABLE


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, UsageError):
        return JSONResponse({"error": str(error), "candidates": error.candidates}, 400)
    return refusal(503, _for_readers(error))


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(
                413, f"The request is over {MAX_BODY_BYTES // 1024} KB; ask a shorter question."
            )
    return body


def _events(reader: WikiReader, asked: Asked, as_json: Callable[[Answer], Json]) -> Iterator[str]:
    events: queue.SimpleQueue[tuple[str, dict[str, Any]]] = queue.SimpleQueue()

    def work() -> None:
        try:
            answer = answer_request(reader, asked, lambda text: events.put(("step", {"text": text})))
            events.put(("answer", as_json(answer)))
        except WikigenError as error:
            events.put(("error", {"error": _for_readers(error)}))
        except Exception:
            logging.getLogger("wikigen").exception("A question could not be answered")
            events.put(("error", {"error": "The server failed on this question; its log has the cause."}))

    threading.Thread(target=work, daemon=True).start()
    name = "step"
    while name == "step":
        name, data = events.get()
        yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
