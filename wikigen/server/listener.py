"""Listening on a port."""

import contextlib
import os
import socket
import threading
from collections.abc import Callable

import uvicorn

from wikigen.api import WikiReader
from wikigen.errors import WikigenError
from wikigen.server.guard import Access
from wikigen.server.http import make_app
from wikigen.server.stalls import ImpatientProtocol

DEFAULT_PORT = 8000
_PORTS_TRIED = 20
_SECONDS_BETWEEN_LOOKS = 2


def serve(reader: WikiReader, access: Access, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. Without a port, the first free one from 8000 up is taken."""
    with _listen(access.host, port) as listener:
        stopped = threading.Event()
        threading.Thread(target=_keep_warm, args=(reader, stopped), daemon=True).start()
        host = f"[{access.host}]" if ":" in access.host else access.host
        announce(f"http://{host}:{listener.getsockname()[1]}/")
        try:
            with contextlib.suppress(KeyboardInterrupt):
                make_server(reader, access).run([listener])
        finally:
            stopped.set()


def make_server(reader: WikiReader, access: Access) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(reader, access),
        http=ImpatientProtocol,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=512)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        else:
            # Inherited by each connection. Without it a small reply can wait 40 ms for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise WikigenError(
        f"Cannot listen on {host}, port {candidate} ({cause}); choose another with --host or --port."
    )


def _keep_warm(reader: WikiReader, stopped: threading.Event) -> None:
    """Load each new build's indexes before somebody has to wait for them."""
    warmed = None
    while True:
        # Whatever fails here fails again for the next question, and is reported to whoever asked it.
        with contextlib.suppress(Exception):
            store = reader.store()
            if store is not warmed:
                warmed = store
                store.search.warm_up()
        if stopped.wait(_SECONDS_BETWEEN_LOOKS):
            return
