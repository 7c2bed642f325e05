"""The one spelling of a route, from each framework's own."""

import re

from wikigen.code.facts import HOLE

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
UNKNOWN_PATH = f"/?{HOLE}"  # A hole at the very start would pass for a base path.
_PARAMETER = re.compile(
    r"\{\*{0,2}(\w+)(?:[^{}]|\{[^{}]*\})*\}"  # {id}, {id:[0-9]{2}}, {*rest}, {rest...}
    r"|<(?:[^<>:]+:)?(\w+)>"  # <int:id>
    r"|(?<![\w:]):([A-Za-z_]\w*)(?:\{(?:[^{}]|\{[^{}]*\})*\}|\((?![/.])[^()]*\))?[?*+]?"  # :id, :id(\d+)
    r"|\*+(\w*)"
)
_GROUP = re.compile(
    r"\((?:\?P?<(\w+)>|(?!\?))(?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\\[]|\((?:\\.|[^()\\])*\))*\)[?*+]?"
)
_REGEX_SYNTAX = re.compile(r"\\Z$|\(\?:|\)\??|[\^$?]|\\(?=\W)")


def route_name(method: str, path: str) -> str:
    """`GET /users/{id}`. A base path that a setting gives is left out."""
    path = re.sub(r"/{2,}", "/", "/" + re.sub(rf"^/?{HOLE}+(?=/|$)", "", path).replace("{$}", ""))
    spelt = _PARAMETER.sub(lambda found: "{" + (found[found.lastindex or 0] or "path") + "}", path)
    return f"{method.upper()} {spelt}"


def joined_path(prefix: str, path: str, keeps_slash: bool = False) -> str:
    if not path or (path == "/" and not keeps_slash):
        return prefix.rstrip("/") if path else prefix
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix else path


def lies_under(path: str, prefix: str) -> bool:
    """`/api/users` lies under `/api` and `/api/*`, and `/apidocs` does not."""
    given, wanted = (
        [part for part in route_shape(route_name("", each)).split("/") if part]
        for each in (path, re.sub(r"/?\*+$", "", prefix))
    )
    pairs = zip(given, wanted, strict=False)
    return len(given) >= len(wanted) and all(other in (one, "{}") for one, other in pairs)


def path_of_regex(pattern: str) -> str:
    """Django's `re_path`."""
    named = _GROUP.sub(lambda group: "{" + (group[1] or "arg") + "}", pattern)
    return _REGEX_SYNTAX.sub("", re.sub(r"\.[*+]", "{path}", re.sub(r"\[[^\]]+\][*+]", "{arg}", named)))


def route_shape(name: str) -> str:
    """A route's path without what may be spelt either way: the names of parameters, and a last slash."""
    return re.sub(r"\{[^{}]*\}", "{}", name.partition(" ")[2]).rstrip("/")
