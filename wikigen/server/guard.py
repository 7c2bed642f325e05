"""Who may ask the server what: Host and Origin, the access token, size and rate."""

import base64
import hmac
import ipaddress
import math
import time
from collections import OrderedDict
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 128 * 1024
DEFAULT_RATE = 60  # questions a minute from one address, beyond loopback
_MOST_CLIENTS_TRACKED = 10_000
_HEALTH = "/api/health"
_SAFE_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # that the server listens on
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    token: str | None = None
    rate_limit: int | None = None  # 0 is none

    @property
    def on_loopback(self) -> bool:
        address = _address(self.host)
        return address.is_loopback if address else self.host == "localhost"

    @property
    def rate(self) -> int:
        default = 0 if self.on_loopback else DEFAULT_RATE
        return default if self.rate_limit is None else self.rate_limit

    @property
    def warning(self) -> str | None:
        if self.token and self.allowed_origins:
            return (
                "the token guards only this server. The site at "
                f"{', '.join(self.allowed_origins)} holds the code and its history, and is open to all who "
                "can reach it; put it behind a sign-in too."
            )
        if self.on_loopback or self.token:
            return None
        return f"anyone who can reach {self.host} can read this code; set WIKIGEN_TOKEN to require a token."


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": message}, status, headers)


class Guard:
    """Keeps out requests that come by another name, from another site, or without the token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._hosts = {"localhost", access.host.lower(), *filter(None, map(_host_name, access.allowed_hosts))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_safe_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFE_HEADERS)
            await send(message)

        refused = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send_with_safe_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        """The ask panel tells these from a proxy's by the words `--allow-` and "its access token"."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_our_name(_host_name(host)):
            return refusal(400, "This server does not go by that host name; start it with --allow-host NAME.")
        if origin and path.startswith("/api/") and not self._is_allowed(origin, host):
            return refusal(403, "That origin is not allowed; start the server with --allow-origin URL.")
        if self._access.token and path != _HEALTH and not self._has_token(headers.get("authorization", "")):
            # A browser asks for the token on a page, and then sends it along to the API by itself.
            challenge = "Bearer" if path.startswith("/api/") else 'Basic realm="wikigen", charset="UTF-8"'
            return refusal(401, "This wiki needs its access token.", {"WWW-Authenticate": challenge})
        return None

    def _is_our_name(self, name: str) -> bool:
        # DNS rebinding needs a name, so a server that is open to the network may go by any address.
        address = _address(name)
        return name in self._hosts or bool(address and (address.is_loopback or not self._access.on_loopback))

    def _is_allowed(self, origin: str, host: str) -> bool:
        allowed, named = self._access.allowed_origins, self._access.allowed_hosts
        place = origin.partition("://")[2].lower()
        behind_proxy = _host_name(place) in map(_host_name, named) and ":" not in place
        return place == host.lower() or behind_proxy or origin in allowed or "*" in allowed

    def _has_token(self, authorization: str) -> bool:
        scheme, _, credentials = authorization.partition(" ")
        given = credentials.strip().encode("latin-1")
        if scheme.lower() == "basic":
            try:
                given = base64.b64decode(given).partition(b":")[2]
            except ValueError:
                return False
        return hmac.compare_digest(given, (self._access.token or "").encode())


class RateLimit:
    """A token bucket for each client. It is used from the event loop alone, so it needs no lock."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def seconds_to_wait(self, client: str) -> int:
        """0 when the client may ask now, which is then counted."""
        if not self._per_minute:
            return 0
        now, per_second = time.monotonic(), self._per_minute / 60
        left, then = self._buckets.pop(client, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._buckets[client] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_CLIENTS_TRACKED:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else math.ceil((1 - left) / per_second)


def _host_name(authority: str) -> str:
    try:
        return "" if "@" in authority else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
