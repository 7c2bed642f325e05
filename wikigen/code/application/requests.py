"""Calls of HTTP clients: to a route of this repository, or to an outside host."""

import re
from collections.abc import Iterable

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.route_names import METHODS
from wikigen.code.application.terms import Term, name_of
from wikigen.code.facts import HOLE
from wikigen.model import grouped
from wikigen.model.ids import part_id
from wikigen.text.secrets.names import words_of

_VERBS = {spelling: method for method in METHODS for spelling in (method.lower(), method.title())}
_VERBS |= {
    f"{method.title()}{end}": method
    for method in METHODS
    for end in ("Async", "AsJsonAsync", "FromJsonAsync")
}
_VERBS |= {"del": "DELETE", "postJson": "POST", "getJson": "GET", "putJson": "PUT", "getForObject": "GET"}
_VERBS |= {"postForObject": "POST", "post_form": "POST", "PostForm": "POST"}
# These take their method from an option or an argument.
_GENERAL = frozenset(
    "fetch $fetch ofetch useFetch useLazyFetch useSWR axios ky got ajax request urlopen Request NewRequest "
    "NewRequestWithContext EventSource sendBeacon".split()
)
_URL = re.compile(r"https?://((?:[a-z0-9-]+\.)+[a-z]{2,})(?:[:/?\0]|$)")
_ADDRESS = re.compile(r"(?i)endpoint$|api_?(base_?)?(ur[il]|base|host|root)$")
_LOCAL = re.compile(r"(^|\.)(example\.\w+|localhost|local|test|invalid|internal)$")
_BASE = re.compile(rf"^(?:https?://(?:localhost|127\.0\.0\.1|{HOLE})[^/]*|{HOLE}+)")
_API_PREFIX = re.compile(r"api|v\d+")
_ADDRESS_NAME = re.compile(r"(?i)(ur[il]|endpoint)$")
_BASE_OPTIONS = ("baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl", "url")
# A base address whose name has any other word, as `BILLING_URL` has, is taken for another system's.
_OWN_WORDS = frozenset(
    "api app application backend server site web base root url uri path prefix host hostname origin endpoint "
    "address instance domain port get build make to with full resolve create default internal local public "
    "next nextauth nuxt vite react vue expo env config settings route v".split()
)

_Path = tuple[str, ...]


class Requests:
    def __init__(self, found: Findings) -> None:
        self._found = found
        self._declaring = {(each.location.path, each.location.start) for each in found.routes}
        self._declaring |= {
            (place.path, place.start) for label, place in found.unresolved if label == "Route"
        }
        names = sorted({each.name for each in found.routes})
        whole = [(name, tuple(filter(None, name.partition(" ")[2].split("/")))) for name in names]
        # A client's base address often holds the prefix, so `/users` may mean `/api/v1/users`.
        short = [
            [
                (name, path[n:])
                for name, path in whole
                if all(map(_API_PREFIX.fullmatch, path[:n])) and path[n:]
            ]
            for n in (1, 2)
        ]
        self._tables = [grouped((len(path), (name, path)) for name, path in each) for each in (whole, *short)]

    def read(self, code: Codebase) -> None:
        for call in [*code.calls(*_VERBS, *_GENERAL), *(self._in_tests(code) if self._found.routes else ())]:
            if (call.unit.path, call.expr.line) not in self._declaring and call.op != "annotation":
                self._request(code, call)

    def read_addresses(self, code: Codebase) -> None:
        """An API's address is often in a constant, and reaches its client by ways that are not followed."""
        for unit in (each for each in code.units if "https://" in each.text):
            scopes = (entity.scope.bindings.items() for entity in unit.entities)
            named = {
                each.value
                for items in scopes
                for name, group in items
                if _ADDRESS.search(name)
                for each in group
            }
            for string in code.terms(unit, "literal"):
                host = _URL.match(string.expr.spelling)
                if (
                    host
                    and not _LOCAL.search(host[1])
                    and (string.index in named or host[1].startswith("api."))
                ):
                    self._found.service(host[1], "host", string.location, string.scope)

    def _in_tests(self, code: Codebase) -> Iterable[Term]:
        """A test's client leads from a route to the tests that cover it."""
        for unit in code.evaluator.rules.units:
            for index, expr in enumerate(unit.expressions) if unit.role == "test" else ():
                if expr.op == "call" and expr.parts[1:] and name_of(unit, expr) in _VERBS:
                    yield code.term(unit, index)

    def _request(self, code: Codebase, call: Term) -> None:
        given = call.arguments[:3] if call.name in _GENERAL else call.arguments[:1]
        given = [each for each in (*given, call.option("url")) if each]
        texts = [each.text for each in given]
        written = next((each for each, text in zip(given, texts, strict=True) if "/" in text), call.nothing)
        address, is_test = written.text, call.unit.role == "test"
        if address.startswith("http") and not _BASE.match(address):
            self._host(written, call)
        elif address and (base := _base_of(call)):
            self._host(base, call)
        elif not code.decorated_by(call):
            stated = call.option("method") or (call.option("type") if call.name == "ajax" else call.nothing)
            named = next((text for text in texts if text in METHODS), "GET")
            method = _VERBS.get(call.name) or (stated.text.upper() if stated else named)
            addresses = [address] if address and (is_test or _has_own_base(written)) else []
            addresses += filter(None, map(_given_to_helper, given[:1]))
            if route := next(filter(None, (self._route(method, each) for each in addresses)), ""):
                self._found.access(call.scope, "REQUESTS", part_id("Route", route), call.expr.line)
        # A wrapper is given its address by its callers.
        for passed in (each for each in given if not address and _ADDRESS_NAME.search(each.name)):
            for origin in passed.origins():
                self._host(origin, origin)

    def _host(self, address: Term, at: Term) -> None:
        if (host := _URL.match(address.text)) and not _LOCAL.search(host[1]) and at.unit.role != "test":
            self._found.service(host[1], "host", at.location, at.scope)

    def _route(self, method: str, address: str) -> str:
        path = _BASE.sub("", re.split("[?#]", address)[0])
        # A hole at the end of a word is most often a query string.
        segments = tuple(re.sub(rf"(?<=\w){HOLE}$", "", each) for each in path.split("/") if each)
        if all(HOLE in each for each in segments):
            return ""
        for table in self._tables:
            scored = [
                (score, name)
                for name, pattern in table.get(len(segments), ())
                if (name.partition(" ")[0] in (method, "ANY") or method == HOLE)
                and (score := _fit(segments, pattern))
            ]
            best = [name for score, name in scored if score == max(scored)[0]]
            if best:
                return best[0] if len(best) == 1 else ""
        return ""


def _base_of(call: Term) -> Term | None:
    """The outside address that the client was made with."""
    for made in call.receiver.origins(from_callers=False):
        base = made.option(*_BASE_OPTIONS) or made.argument(0)
        if (host := _URL.match(base.text)) and not _LOCAL.search(host[1]):
            return base
    return None


def _has_own_base(address: Term) -> bool:
    """Whether an address that begins with an unknown part can be taken to lead to this application."""
    if not re.match(rf"(https?://)?{HOLE}", address.text):
        return True
    # A server has no need to call itself, whereas a front end does little else.
    if address.unit.language.family != "ecmascript":
        return False
    first = next((each for each in address.origins(False) if each.op == "literal"), address)
    while first.op == "literal" and first.parts:
        first = next((each for each in first.parts if HOLE in each.text), first.nothing)
    return _OWN_WORDS.issuperset(words_of(first.name))


def _given_to_helper(address: Term) -> str:
    """The path in `fetch(apiPath("users"))`."""
    for each, _ in address.trail(from_callers=False):
        words = words_of(each.name) if each.op == "call" and len(each.arguments) == 1 else []
        if words and _OWN_WORDS.issuperset(words) and {"api", "path", "url"}.intersection(words):
            return each.argument(0).text
    return ""


def _fit(segments: _Path, pattern: _Path) -> int:
    """0 where they do not fit. A pattern of parameters alone would fit anything, and counts as no fit."""
    same = 0
    for given, wanted in zip(segments, pattern, strict=True):
        if given == wanted:
            same += 1
        elif "{" not in wanted:
            return 0
    return same
