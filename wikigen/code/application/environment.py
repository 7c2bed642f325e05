"""Settings that the code reads: from the environment, directly or through a small wrapper."""

import re
from collections.abc import Iterator

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Unit
from wikigen.model.application import Location
from wikigen.text.secrets.names import Secrecy

VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)*")
_KEY = re.compile(r"[\w.:-]+")
_FUNCTIONS = re.compile(
    r"os\.(getenv|Getenv|LookupEnv)|syscall\.Getenv|getenv|env|std\.env\.var(_os)?|dotenvy?\.var"
    r"|(.*\.)?(System\.getenv|Environment\.GetEnvironmentVariable|Env\.get)|Deno\.env\.get|decouple\.config"
)
_FUNCTION_NAMES = "getenv Getenv LookupEnv env var var_os GetEnvironmentVariable get config".split()
_MAPPINGS = re.compile(
    r"os\.environ|(node:)?(process|Bun|bun|import\.meta)(\.default)?\.env|ENV|\$_ENV|\$env/dynamic/\w+\.env"
)
_READ_IN_PYTHON = re.compile(r"""\b(?:environ|getenv|env|config)(?:\.\w+)?[(\[]\s*["']([A-Z]\w*)["']""")
_READERS = (
    "environ.Env",
    "environ.FileAwareEnv",
    "environs.Env",
    "starlette.config.Config",
    "decouple.Config",
)
_TYPED = "str bool int float list tuple dict json url path db db_url cache cache_url email email_url".split()
_TYPED += "search_url log_level timedelta decimal dj_db_url dj_email_url dj_cache_url get_value".split()
_GETTERS = ("get", "pop", "fetch", "key?", "has_key?", "include?", "getOrThrow")
_CONVERTING = ("parseInt", "parseFloat", "Number", "int", "float", "Integer", "to_i")
_ASSIGNED_TO = re.compile(rb"""(\w+)["']?\]?(?:: ?[\w\[\]| ]+)? ?(?:=>|:=|=|:)\s*(?:\w+\()?$""")
_ASSIGNMENT = re.compile(rb"\s*=(?![=~>])")
# The shell and the interpreter set these for every program, so nobody configures the project by them.
_OF_THE_SHELL = re.compile(
    r"USER|LOGNAME|HOME|USERPROFILE|PATH|PATHEXT|(OLD)?PWD|SHELL|SHLVL|COMSPEC|TERM|VIRTUAL_ENV"
    r"|PYTHON(STARTUP|PATH|HOME)"
)
_MAX_DEFAULT = 80
_MIN_KEYS = 4  # of a table of options


def read(code: Codebase, found: Findings) -> None:
    for call in code.calls(*_FUNCTION_NAMES):
        if (
            _FUNCTIONS.fullmatch(call.outside)
            and call.arguments
            and (call.name != "env" or code.family == "php")
        ):
            read_setting(code, found, call, call.argument(0), call.argument(1, "default"))
    mappings = [each for each in code.mentions("environ", "env", "ENV", "$_ENV") if _is_environment(each)]
    for unit in dict.fromkeys(each.unit for each in mappings):
        _read_mapping(code, found, unit)
    if code.imports(*(each.rpartition(".")[0] for each in _READERS)):
        _read_through_library(code, found)
    for name, imports in code.imported.items():
        if name.startswith("$env/static/") and "." in name:
            for each in imports:
                found.setting(each.name, each.location, each.scope)
    whole = [each for each in code.calls("Environ") if each.outside == "os.Environ"]
    for folder in dict.fromkeys(each.unit.folder for each in whole):
        _read_option_tables(code, found, [unit for unit in code.units if unit.folder == folder])


def read_setting(
    code: Codebase, found: Findings, at: Term, key: Term, default: Term, prefix: str = ""
) -> None:
    """Where the key is a wrapper's parameter, each call of the wrapper is a reading."""
    for within in code.in_contexts(key):
        call = within.context[0][1] if within.context else at
        given = default.within(within)
        given = given or (call.argument(1, "default") if within.context else given) or _fallback(code, call)
        looped = (
            [each.word for each in within.origins()] if within.text == HOLE and not within.context else []
        )
        for name in looped if looped and all(looped) else [within.text]:
            if (HOLE in name or _KEY.fullmatch(name)) and not _OF_THE_SHELL.fullmatch(prefix + name):
                found.setting(
                    prefix + name,
                    call.location,
                    call.scope,
                    default_of(given),
                    assigned_to=_assigned_to(call),
                )


def variable_read_in(python: str) -> str:
    """By its spelling alone, for a reading so deep in an expression that no term leads to it."""
    found = _READ_IN_PYTHON.search(python)
    return found[1] if found else ""


def default_of(term: Term) -> str:
    """A default as a reader would type it, or else the short expression that makes it."""
    origins = term.origins(from_callers=False)
    if not origins or origins[0].op == "argument" or origins[0].expr.text == "null":
        return ""
    if (term.secrecy >= Secrecy.LIKELY and not term.word.isdigit()) or term.secrecy == Secrecy.CERTAIN:
        return ""
    written = term.word or (origins[0].source if origins[0].op != "literal" else "")
    is_plain = (
        len(written) <= _MAX_DEFAULT and "\n" not in written and written not in ("undefined", "null", "nil")
    )
    return written if is_plain and origins[0].op != "definition" else ""


def _assigned_to(reading: Term) -> str:
    """The `password` of `password = getenv("LOGIN")`."""
    start = reading.expr.start
    found = _ASSIGNED_TO.search(reading.tracer.source_bytes(reading.unit)[max(0, start - 80) : start])
    return found[1].decode() if found else ""


def _is_environment(term: Term) -> bool:
    return term.op in ("name", "member") and bool(_MAPPINGS.fullmatch(term.outside))


def _read_mapping(code: Codebase, found: Findings, unit: Unit) -> None:
    called = {each.part(0).index for each in code.terms(unit, "call")}
    for term in code.terms(unit, "member", "index", "call"):
        if term.expr.want == "store" or term.index in called or not _is_environment(term.receiver):
            continue
        if term.op == "index":
            # Ruby's facts do not tell the target of an assignment from a value.
            if not _ASSIGNMENT.match(code.source_bytes(unit), term.expr.end):
                read_setting(code, found, term, term.part(1), term.nothing)
        elif term.op == "call" and term.name in _GETTERS:
            # Ruby may give the default in a block, as in `ENV.fetch("PORT") { 3000 }`.
            block = (
                re.search(r"""\{\s*(?:(\d+)|["']([^"'#]*)["'])\s*\}$""", term.source)
                if term.expr.text == "trailing"
                else None
            )
            if block:
                found.setting(
                    term.argument(0).text,
                    term.location,
                    term.scope,
                    block[1] or block[2],
                    assigned_to=_assigned_to(term),
                )
            else:
                read_setting(code, found, term, term.argument(0), term.argument(1, "default"))
        elif term.op == "member" and code.family == "ecmascript" and not _OF_THE_SHELL.fullmatch(term.name):
            found.setting(
                term.name,
                term.location,
                term.scope,
                default_of(_fallback(code, term)),
                assigned_to=_assigned_to(term),
            )


def _fallback(code: Codebase, reading: Term) -> Term:
    """The `b` of `a || b`, of `int(a) || b`, and of `a ? int(a) : b`."""
    for choice in code.terms(reading.unit, "either"):
        first, other = choice.part(0), choice.part(1)
        value = first.argument(0) or first.receiver if first.name in _CONVERTING else first
        if value.index == reading.index and other.op == "literal":
            condition, mark, _ = choice.source.replace("??", "").partition("?")
            if not mark or condition.strip() == reading.source:
                return other
    return reading.nothing


def _read_through_library(code: Codebase, found: Findings) -> None:
    """`env.int("PORT")` and `config("PORT")`, where a library made `env` or `config`."""
    makers = [
        each for each in code.calls("Env", "FileAwareEnv", "Config") if each.outside.startswith(_READERS)
    ]
    names = {
        name
        for each in makers
        for name, group in each.scope.scope.bindings.items()
        if group[0].value == each.index
    }
    sites = {each.site for each in makers}
    for call in code.calls(*names, *_TYPED, "get"):
        reader = call.callee if call.name in names else call.receiver
        if reader.name in names and any(each.site in sites for each in reader.origins()):
            is_second = call.name not in names or not call.argument(1).outside
            default = call.option("default") or (call.argument(1) if is_second else call.nothing)
            read_setting(code, found, call, call.argument(0, "name", "var"), default)
    for maker in makers:
        for name, scheme in maker.options.items():
            if VARIABLE.fullmatch(name):
                found.setting(
                    name, scheme.location if scheme else maker.location, None, default_of(scheme.part(1))
                )


def _read_option_tables(code: Codebase, found: Findings, package: list[Unit]) -> None:
    """A package that takes the whole environment looks its variables up in a table or a switch."""
    for unit in package:
        options = dict(_keys(code, unit))
        if len(options) < _MIN_KEYS:
            continue
        for name, (location, default) in options.items():
            found.setting(name, location, None, default)
        for string in (each for other in package for each in code.terms(other, "literal")):
            if (
                string.expr.spelling in options
                and string.location.start != options[string.expr.spelling][0].start
            ):
                found.setting(string.expr.spelling, string.location, string.scope)


def _keys(code: Codebase, unit: Unit) -> Iterator[tuple[str, tuple[Location, str]]]:
    for pair in code.terms(unit, "pair"):
        if pair.part(0).source.startswith('"') and VARIABLE.fullmatch(name := pair.part(0).word):
            fields = pair.part(1).fields
            stated = [each for key, each in fields.items() if re.search("(?i)default|^(raw)?value$", key)]
            yield (
                name,
                (
                    pair.location,
                    default_of(stated[0] if stated else pair.nothing if fields else pair.part(1)),
                ),
            )
    for number, line in enumerate(unit.text.split("\n"), 1):
        if line.lstrip().startswith('case "'):
            yield from (
                (name, (Location(unit.path, number, number), ""))
                for name in VARIABLE.findall(line)
                if f'"{name}"' in line
            )
