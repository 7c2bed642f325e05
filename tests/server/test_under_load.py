"""A server with many, slow and vanishing clients."""

import asyncio
import gc
import json
import mimetypes
import shutil
import socket
import threading
import weakref
from contextlib import contextmanager

import httpx
import pytest
from starlette.testclient import TestClient

from tests.support.sample import PAUSE_LINE
from wikigen.answer.site_targets import locate
from wikigen.api import WikiReader
from wikigen.server import http, stalls
from wikigen.server.guard import Access
from wikigen.server.listener import make_server

QUESTION = {"question": "Why do we wait between retries?"}
HALF_A_QUESTION = b'POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 90\r\n\r\n{"que'
HUNG = 120  # seconds, after which a test gives up


@contextmanager
def running(wiki):
    server = make_server(WikiReader(wiki), Access())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
def test_pages_and_health_do_not_wait_behind_fifty_questions(built_shop, monkeypatch, accept):
    reader, may_answer, arrived = WikiReader(built_shop.wiki), threading.Event(), asyncio.Semaphore(0)
    answer, read = reader.explain(PAUSE_LINE), http.read_request
    monkeypatch.setattr(http, "read_request", lambda body: arrived.release() or read(body))
    monkeypatch.setattr(http, "answer_request", lambda *_: may_answer.wait() and answer)

    async def visit():
        transport = httpx.ASGITransport(http.make_app(reader, Access()))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            asks = (client.post("/api/ask", json=QUESTION, headers={"Accept": accept}) for _ in range(50))
            questions = asyncio.gather(*asks)
            try:
                async with asyncio.timeout(HUNG):
                    for _ in range(50):
                        await arrived.acquire()
                    for address in ("/api/health", "/", f"/api/why?target={PAUSE_LINE}"):
                        assert (await client.get(address)).status_code == 200
            finally:
                may_answer.set()
            assert all(built_shop.pause in reply.text for reply in await questions)

    asyncio.run(visit())


@pytest.mark.parametrize(
    ("sent", "reply"), [(b"", b""), (b"GET / HTTP/1.1\r\nHo", b""), (HALF_A_QUESTION, b"HTTP/1.1 408")]
)
def test_a_stalled_request_is_ended(built_shop, monkeypatch, sent, reply):
    monkeypatch.setattr(stalls, "STALL_SECONDS", 0.3)
    with socket.socket() as client, running(built_shop.wiki) as address:
        client.settimeout(HUNG)
        client.connect(address)
        client.sendall(sent)
        assert client.makefile("rb").read()[:12] == reply


def test_a_slow_answer_is_no_stall(built_shop, monkeypatch):
    checked, answer_request = threading.Event(), http.answer_request
    check = stalls.ImpatientProtocol._close_unless_answering
    monkeypatch.setattr(stalls, "STALL_SECONDS", 1)
    monkeypatch.setattr(
        stalls.ImpatientProtocol, "_close_unless_answering", lambda self: check(self) or checked.set()
    )
    monkeypatch.setattr(http, "answer_request", lambda *asked: checked.wait(HUNG) and answer_request(*asked))
    body = json.dumps(QUESTION).encode()
    head = b"POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
    with running(built_shop.wiki) as address, socket.create_connection(address, HUNG) as client:
        client.sendall(head + body)
        assert client.recv(12) == b"HTTP/1.1 200"


def test_a_client_that_leaves_is_no_error(built_shop, capfd):
    with running(built_shop.wiki) as address, socket.create_connection(address, HUNG) as client:
        client.sendall(HALF_A_QUESTION.replace(b"\r\n\r\n", b"\r\nExpect: 100-continue\r\n\r\n")[:-5])
        assert client.recv(12) == b"HTTP/1.1 100"  # The server is reading the body.
    assert capfd.readouterr().err == ""


def test_scripts_have_their_type_whatever_the_system_says(built_shop):
    mimetypes.add_type("text/plain", ".js")
    client = TestClient(http.make_app(WikiReader(built_shop.wiki), Access()), base_url="http://localhost")
    script = next((built_shop.wiki / "site").rglob("*.js")).relative_to(built_shop.wiki / "site")
    assert client.get(f"/{script}").headers["content-type"].startswith("text/javascript")


def test_a_replaced_build_lasts_as_long_as_its_request_and_no_longer(built_shop, tmp_path):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki")
    reader = WikiReader(wiki)
    held = reader.store()
    for name in ("second", "third"):
        shutil.copytree(held.generation.folder, wiki / "generations" / name)
        (wiki / "current").write_text(name)
        assert reader.store().generation.id == name
    assert locate(held.catalog, "page:index.html", None).target
    catalog = weakref.ref(held.catalog)
    del held
    gc.collect()
    assert catalog() is None
