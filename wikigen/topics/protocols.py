"""The signatures by which servers and runtimes call in."""

import re

from wikigen.model.code import Symbol

_PROTOCOLS = [
    (re.compile(pattern, re.DOTALL), role)
    for pattern, role in (
        (
            r"(__call__|application|app)\(.*\benviron\b.*\bstart_response\b",
            "A WSGI server calls it for each request",
        ),
        (
            r"(__call__|application|app)\(.*\bscope\b.*\breceive\b.*\bsend\b",
            "An ASGI server calls it for each request",
        ),
        (r"\bServeHTTP\(", "An HTTP server calls it for each request"),
        (r"^(async |public )*fetch\b.{0,40}\b(request|req)\b", "The runtime calls it for each request"),
        (r"\b(lambda_)?handler\(event\b.*\bcontext\b", "The runtime calls it for each event"),
    )
]
_PROTOCOL_NAMES = ("__call__", "application", "app", "ServeHTTP", "fetch", "handler", "lambda_handler")


def protocol_role(symbol: Symbol) -> str:
    """Who calls it and when, as a sentence without its full stop. Empty if it follows no protocol."""
    known = _PROTOCOLS if symbol.name in _PROTOCOL_NAMES else ()
    return next((role for pattern, role in known if pattern.search(symbol.signature)), "")


def serves_requests(symbol: Symbol) -> bool:
    return protocol_role(symbol).endswith("request")
