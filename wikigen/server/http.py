"""The routes: the site, and `/api/ask`, `/api/why` and `/api/health`."""

import asyncio
import json
import logging
import mimetypes
from collections.abc import AsyncIterator, Callable

from fastapi import Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from wikigen.answer.json_output import Json, answer_json
from wikigen.api import WikiReader
from wikigen.errors import UsageError, WikigenError
from wikigen.model.answers import Answer
from wikigen.server import stalls
from wikigen.server.guard import MAX_BODY_BYTES, Access, Guard, RateLimit, refusal
from wikigen.server.questions import Asked, answer_request, explain_request, for_panel, read_request

_UNAVAILABLE = "The server cannot answer just now; its log has the cause."
# Threads that compute take turns with the one that serves pages, so more of them would only slow that one.
_AT_ONCE = 2
_AT_ONCE_WITH_MODEL = 24  # These mostly wait. Starlette has 40 threads, and pages need some.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".md": "text/markdown",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_unfinished: set[asyncio.Task[None]] = set()  # The event loop does not keep its tasks alive.


def make_app(reader: WikiReader, access: Access) -> ASGIApp:
    # Windows takes these from its registry, where `.js` is often plain text, which browsers will not run.
    for ending, media_type in _TYPES.items():
        mimetypes.add_type(media_type, ending)
    app = FastAPI(
        openapi_url=None,
        exception_handlers={HTTPException: _refuse, WikigenError: _refuse, ClientDisconnect: _refuse},
    )
    asking = asyncio.Semaphore(_AT_ONCE_WITH_MODEL if reader.has_model else _AT_ONCE)
    explaining = asyncio.Semaphore(_AT_ONCE)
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
    async def why(request: Request, target: str = "", at: str | None = None) -> Response:
        as_json = _json_form(request, reader)
        return await _in_turn(explaining, request, lambda: as_json(explain_request(reader, target, at)))

    @app.post("/api/ask", dependencies=[Depends(within_rate)])
    async def ask(request: Request) -> Response:
        asked, as_json = read_request(await _body(request)), _json_form(request, reader)
        if "text/event-stream" in request.headers.get("accept", ""):
            unbuffered = {"X-Accel-Buffering": "no"}  # or nginx holds the steps back
            return StreamingResponse(
                _events(asking, reader, asked, as_json), media_type="text/event-stream", headers=unbuffered
            )
        return await _in_turn(asking, request, lambda: as_json(answer_request(reader, asked)))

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


async def _in_turn(turns: asyncio.Semaphore, request: Request, work: Callable[[], Json]) -> Response:
    """A question that waits holds no thread, and one whose asker has left is not answered."""
    async with turns:
        if await request.is_disconnected():
            raise ClientDisconnect
        return JSONResponse(await run_in_threadpool(work))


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
    if isinstance(error, ClientDisconnect):
        return Response(status_code=400)  # Nobody is there to read it.
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, UsageError):
        return JSONResponse({"error": str(error), "candidates": error.candidates}, 400)
    return refusal(503, _for_readers(error))


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async with asyncio.timeout(stalls.STALL_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise HTTPException(
                        413, f"The request is over {MAX_BODY_BYTES // 1024} KB; ask a shorter question."
                    )
    except TimeoutError:
        raise HTTPException(
            408, "The request did not arrive whole; send it again.", {"Connection": "close"}
        ) from None
    return body


async def _events(
    turns: asyncio.Semaphore, reader: WikiReader, asked: Asked, as_json: Callable[[Answer], Json]
) -> AsyncIterator[str]:
    events: asyncio.Queue[tuple[str, Json]] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def work() -> tuple[str, Json]:
        try:
            return "answer", as_json(answer_request(reader, asked, on_step))
        except WikigenError as error:
            return "error", {"error": _for_readers(error)}
        except Exception:
            logging.getLogger("wikigen").exception("A question could not be answered")
            return "error", {"error": "The server failed on this question; its log has the cause."}

    def on_step(text: str) -> None:
        loop.call_soon_threadsafe(events.put_nowait, ("step", {"text": text}))

    async def answer() -> None:
        try:
            events.put_nowait(await run_in_threadpool(work))
        finally:
            turns.release()

    # An asker who leaves ends this wait. Once the work has begun, it keeps its turn until it is done.
    await turns.acquire()
    task = asyncio.create_task(answer())
    _unfinished.add(task)
    task.add_done_callback(_unfinished.discard)
    name = "step"
    while name == "step":
        name, data = await events.get()
        yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
