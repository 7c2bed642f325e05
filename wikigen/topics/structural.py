"""Topics that show in the shape of the code, whether or not a word of the project names them."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from wikigen.model.topics import Family
from wikigen.topics.candidates import TopicCandidate
from wikigen.topics.families import code_of
from wikigen.topics.product import ProductCode
from wikigen.topics.vocabulary import key_of, name_words, term_of, unabbreviated

_MOST_MODULES = 10
_SMALLEST_MODULE = 30  # lines in its classes and functions
_LARGE_MODULE = 150  # A common word may name it.
_SMALLEST_FAMILY = 60
_SMALLEST_RECORD = 80
_TIMED = re.compile(
    r"time\.(Tick|NewTicker)\(|\bsetInterval\(|\bscheduleAtFixedRate\(|time::interval\("
    r"|^\s*(for \{|loop \{|while \(?[Tt]rue\b)[\s\S]{0,2000}?(\b[Ss]leep\(|time\.After\()",
    re.MULTILINE,
)
_SPAWNING = re.compile(r"^\s*go [\w.]+\(|\bThread\(|\bspawn\(")
_LOOP = re.compile(r"(?m)^\s*(for|while|loop)\b")
# The name of such a file says where it stands, and not what it does.
_NAMELESS = frozenset(map(term_of, "index init main mod lib base core common type constant compat".split()))
_UTILITY = frozenset(map(term_of, ("util", "utility", "helper")))
_LAYERS = frozenset(map(term_of, "model view form handler service controller route schema".split()))


def background_work(product: ProductCode) -> TopicCandidate | None:
    """Jobs, timers, and the loops that are started beside the main one."""
    if not product.is_application:
        return None
    jobs = [
        product.owner(job.handler) for job in product.corpus.code.application.jobs if job.kind != "command"
    ]
    timed = [
        node for node in product.symbols if product.is_function(node) and _TIMED.search(product.text(node))
    ]
    spawned = [
        call.symbol
        for caller, calls in product.calls.items()
        if caller not in product.handled
        for call in calls
        if _SPAWNING.search(product.lines(product.symbols[caller].path)[(call.line or 1) - 1])
        and _LOOP.search(product.text(call.symbol))
    ]
    seeds = [n for n in (*jobs, *timed, *spawned) if n in product.symbols and product.is_in_main_language(n)]
    members = {
        call.symbol: 0.5
        for node in (*jobs, *timed)
        for call in product.calls.get(node, ())
        if _is_its_own(product, call.symbol)
    }
    members |= dict.fromkeys(seeds, 1.0)
    return TopicCandidate((), members=members, name="Background work", seeds=seeds) if seeds else None


def middleware(product: ProductCode) -> TopicCandidate | None:
    """What stands before the handlers of an application's routes."""
    key = (term_of("middleware"),)
    named = product.members(key) if product.is_application else {}
    members = named | dict.fromkeys(product.guarded, 1.0)
    if not members:
        return None
    name = "Middleware" if named else "Route guards"
    return TopicCandidate(key if named else (), members=members, name=name, seeds=list(product.guarded))


def of_family(product: ProductCode, family: Family) -> TopicCandidate | None:
    nodes = code_of(product, family)
    if product.lines_in(nodes) < _SMALLEST_FAMILY:
        return None
    words = name_words(posixpath.basename(family.folder) or product.symbols[family.base].name)
    words = [word for word in words if word not in ("base", "abstract", "i", "interface")] or words
    members = dict.fromkeys(nodes, 0.6)
    members |= {node: 1.0 for node in (family.base, *dict(family.hubs)) if node in product.symbols}
    if family.folder:
        beside = (
            path
            for path in product.by_folder[f"{family.folder}/"]
            if posixpath.dirname(path) == family.folder
        )
        members |= {node: 1.0 for path in beside for node in product.by_path[path]}
        name = _title(words)
        return TopicCandidate(key_of(words), members=members, name=name, family=family)
    # What calls the interface shows when its implementations run.
    users = (user for method in product.methods.get(family.base, ()) for user in product.users(method))
    seeds = [user for user in users if user in product.symbols and user not in members]
    name = f"Kinds of {product.symbols[family.base].name}"
    return TopicCandidate(
        key_of(words), members=members | dict.fromkeys(seeds, 0.8), name=name, seeds=seeds, family=family
    )


def of_records(product: ProductCode) -> Iterator[TopicCandidate]:
    """The stored classes with much behaviour. Their names, as `Post` or `Item`, may be no use as words."""
    sizes = {node: product.lines_in(product.methods.get(node, ())) for node in product.models}
    for node in sorted(sizes, key=lambda node: (-sizes[node], node)):
        if product.is_application and sizes[node] >= _SMALLEST_RECORD:
            name = product.symbols[node].name
            members = dict.fromkeys([node, *product.methods[node]], 1.0)
            yield TopicCandidate(key_of(name_words(name)), members=members, name=f"The {name} model")


def of_modules(product: ProductCode) -> Iterator[TopicCandidate]:
    """The weightiest modules, each named for its file, or for its main class where that says nothing."""
    paths = [path for path, nodes in product.by_path.items() if product.lines_in(nodes) >= _SMALLEST_MODULE]
    for path in sorted(paths, key=lambda path: (-product.importance.get(path, 0), path))[:_MOST_MODULES]:
        nodes = product.by_path[path]
        folder, file = posixpath.split(path)
        words = name_words(file.partition(".")[0])
        terms = set(map(term_of, words))
        if terms <= _NAMELESS or terms & _UTILITY or not product.is_in_main_language(nodes[0]):
            continue
        main = max(nodes, key=lambda node: (product.lines_in(product.methods.get(node, ())), node))
        methods = product.methods.get(main, [])
        if terms <= _LAYERS and sum(posixpath.basename(other) == file for other in product.by_path) > 1:
            name = _title([*name_words(posixpath.basename(folder)), *words])
        elif not product.is_function(main) and product.lines_in(methods) > 0.6 * product.lines_in(nodes):
            if product.lines_in(methods) < _SMALLEST_RECORD and product.is_application:
                continue
            nodes = [main, *methods]
            name = f"The {product.symbols[main].name} {product.symbols[main].kind or 'class'}"
        elif key_of(words) or not product.is_application or product.lines_in(nodes) >= _LARGE_MODULE:
            name = _title(words)
        else:
            continue
        yield TopicCandidate(key_of(words), members=dict.fromkeys(nodes, 0.8), name=name)


def _is_its_own(product: ProductCode, node: str) -> bool:
    return len(product.callers[node]) <= 2


def _title(words: Sequence[str]) -> str:
    return " ".join(map(unabbreviated, words)).capitalize()
