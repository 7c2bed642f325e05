"""A real server, asked over loopback."""

import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.testclient import TestClient

from tests.support.sample import PAUSE_LINE, shop
from tests.support.server import serving
from wikigen.api import WikiReader
from wikigen.errors import WikigenError
from wikigen.server.guard import Access
from wikigen.server.http import make_app

QUESTION = {"question": "Why do we wait between retries?"}
PANEL = "https://wiki.example.com"


@pytest.fixture(scope="module")
def client(built_shop):
    flags = ("--allow-origin", f"{PANEL}/shop/", "--allow-host", "ask.example.com")
    with serving(built_shop.wiki, *flags) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def test_the_site_and_the_three_routes_share_a_port(client, built_shop):
    assert "Shop takes orders" in client.get("/").text
    assert client.get("/api/health").json()["commit"] == built_shop.pause
    assert client.get("/api/why", params={"target": PAUSE_LINE}).json() == built_shop.opened.why(PAUSE_LINE)
    best = client.post("/api/ask", json=QUESTION).json()["citations"][0]
    assert best["ref"] == built_shop.pause
    assert client.get("/" + best["page"]).status_code == 200


def test_an_answer_can_be_streamed(client):
    reply = client.post("/api/ask", json=QUESTION, headers={"Accept": "text/event-stream"})
    name, data = reply.text.strip().split("\n")[-2:]
    assert name == "event: answer"
    assert json.loads(data.removeprefix("data: ")) == client.post("/api/ask", json=QUESTION).json()


@pytest.mark.parametrize(
    ("body", "status", "saying"),
    [
        ('{"question": "  "}', 400, "empty"),
        (json.dumps({"question": "x" * 2001}), 400, "2,000"),
        ('{"question": 7}', 400, "not understood"),
        ("why?", 400, "not understood"),
        (json.dumps({"question": "x" * 200_000}), 413, "128 KB"),
    ],
    ids=["empty", "long", "number", "text", "huge"],
)
def test_a_bad_question_gets_a_message(client, body, status, saying):
    reply = client.post("/api/ask", content=body)
    assert reply.status_code == status and saying in reply.json()["error"]


def test_a_follow_up_stays_on_the_target_of_its_turn(client, built_shop):
    history = [{"question": "Why is this so?", "answer": "", "target": PAUSE_LINE}]
    asked = {"question": "And why?", "target": "page:index.html", "history": history}
    assert client.post("/api/ask", json=asked).json()["citations"][0]["ref"] == built_shop.pause


@pytest.mark.parametrize(
    "place",
    [
        {"target": PAUSE_LINE, "at": "0123abcd"},
        {"target": "shop/gone.py"},
        {"target": "page:decisions/gone.html"},
        {"target": "page:commits/00.html#0000000"},
    ],
)
def test_a_place_that_is_gone_matters_only_to_a_question_about_it(client, built_shop, place):
    told = client.post("/api/ask", json={"question": "Why is this so?", **place}).json()
    assert (told["status"], told["leads"]) == ("not_recorded", []) and "Reload the page" in told["answer"]
    assert client.post("/api/ask", json=QUESTION | place).json()["citations"][0]["ref"] == built_shop.pause


def test_a_store_that_fails_is_named_in_the_log_and_not_to_readers(built_shop, monkeypatch, caplog):
    def fail(*_, **__):
        raise WikigenError("Neo4j at bolt://graph.internal:7687 cannot be reached.")

    reader = WikiReader(built_shop.wiki)
    monkeypatch.setattr(reader, "answer", fail)
    client = TestClient(make_app(reader, Access()), base_url="http://localhost")
    for accepted, status in [("application/json", 503), ("text/event-stream", 200)]:
        reply = client.post("/api/ask", json=QUESTION, headers={"Accept": accepted})
        assert reply.status_code == status and "its log" in reply.text and "internal" not in reply.text
    assert "graph.internal" in caplog.text


def test_an_ambiguous_target_gets_its_candidates(client):
    reply = client.get("/api/why", params={"target": "post"})
    assert reply.status_code == 400 and len(reply.json()["candidates"]) == 2


@pytest.mark.parametrize(
    "path", ["/../manifest.json", "/%2e%2e/manifest.json", "/..%2fcatalog.sqlite", "/%00"]
)
def test_only_the_site_is_given_out(client, path):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)  # it leaves the path as it is
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


def test_the_host_header_is_checked(client):
    statuses = {
        host: client.get("/", headers={"Host": host}).status_code
        for host in ("localhost:1", "ask.example.com", "other.example.com")
    }
    assert statuses == {"localhost:1": 200, "ask.example.com": 200, "other.example.com": 400}


def test_only_the_named_origins_may_ask(client):
    allowed = client.post("/api/ask", json=QUESTION, headers={"Origin": PANEL})
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, PANEL)
    other = client.post("/api/ask", json=QUESTION, headers={"Origin": "https://other.example.com"})
    assert other.status_code == 403 and "access-control-allow-origin" not in other.headers


def test_a_token_and_a_rate_limit(built_shop):
    with (
        serving(built_shop.wiki, "--rate-limit", "1", WIKIGEN_TOKEN="open sesame") as url,
        httpx.Client(base_url=url, timeout=60) as client,
    ):
        assert client.get("/api/health").status_code == 200
        assert client.get("/").status_code == client.get("/", auth=("anyone", "wrong")).status_code == 401
        assert client.get("/", auth=("anyone", "open sesame")).status_code == 200
        assert client.post("/api/ask", json=QUESTION).status_code == 401
        client.headers["Authorization"] = "Bearer open sesame"
        first, second = (client.post("/api/ask", json=QUESTION) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 429) and int(second.headers["retry-after"]) > 0


def test_beyond_loopback_there_is_a_rate_limit_and_a_warning_without_a_token():
    assert (Access().rate, Access().warning) == (0, None)
    assert Access("0.0.0.0").rate == 60 and "WIKIGEN_TOKEN" in Access("0.0.0.0").warning
    assert Access("0.0.0.0", token="open sesame").warning is None


def test_a_token_does_not_guard_a_site_on_another_host():
    access = Access(token="open sesame", allowed_origins=("https://example.github.io",))
    assert "https://example.github.io holds the code" in access.warning


def test_twenty_clients_see_no_failure_while_new_builds_arrive(tmp_path):
    project = shop(tmp_path / "shop")
    project.build(embedder=None)
    enough = threading.Event()

    def read_on(url):
        statuses = set()
        # The server closes an idle connection after some seconds, which a slow client might not notice.
        with httpx.Client(base_url=url, timeout=None, headers={"Connection": "close"}) as client:
            while not statuses or not enough.wait(0.5):
                statuses |= {client.post("/api/ask", json=QUESTION).status_code, client.get("/").status_code}
        return statuses

    with serving(project.wiki) as url, ThreadPoolExecutor(20) as threads:
        readers = [threads.submit(read_on, url) for _ in range(20)]
        try:
            for number in range(2):
                commit = project.commit("Add a module", {f"shop/new{number}.py": "A = 1\n"})
                project.build(embedder=None)
                assert httpx.get(f"{url}/api/health", timeout=None).json()["commit"] == commit
        finally:
            enough.set()
        assert [reader.result() for reader in readers] == [{200}] * 20
