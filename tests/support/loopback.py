"""The HTTP server under the scripted forges, and the faults that they play."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count


@dataclass
class Answer:
    """A forge's answer, or what a fault sends in its place."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0


def playing(answers):
    """A fault that plays each answer at the request of that number, counted from 0."""
    numbers = count()

    def fault(request):
        answer = answers.get(next(numbers))
        if answer is ConnectionError:
            raise ConnectionError
        return answer

    return fault


class LoopbackForge:
    """A subclass has `respond(address, headers, body)`, which gives an `Answer`."""

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.forge = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            answer = self.server.forge.respond(self.path, self.headers, request)
            threading.Event().wait(answer.delay)
            body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
            self.send_response(answer.status)
            headers = {"Content-Type": "application/json; charset=utf-8", "Content-Length": len(body)}
            for name, value in (headers | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
