"""The files or lines that a question about people or history is about."""

import contextlib
import math
import posixpath
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise

from wikigen.answer.code_search import Place, place_of
from wikigen.answer.conversation import label_of
from wikigen.answer.place_ranking import does_the_work, rank_places
from wikigen.answer.question import Query
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.targets import lines_in, parts_named, resolve_target, target_of
from wikigen.errors import UsageError
from wikigen.index.keywords import Terms
from wikigen.model.answers import Target
from wikigen.storage.catalog import Catalog
from wikigen.text.recipes import CI_FILE
from wikigen.text.resolver import looks_like_code
from wikigen.text.tokens import terms

_PATH = re.compile(r"([\w.@/-]*[\w/])((?::|#L)\d{1,9}(?:-L?\d{1,9})?)?")
_LINES = re.compile(r"(?i)\blines? (\d{1,9})(?:(?:-| to )(\d{1,9}))?\b")
# Such a file is named after what its folder is: "the Helm chart" is more than Chart.yaml.
_MANIFEST = re.compile(
    r"(?i)(?<=/)(?:chart|package|project|plugin|theme|extension|action|module|app)\.(?:json|ya?ml|toml|xml)$"
)
_CI = re.compile(r"\bCI\b|(?i:\bcontinuous integration\b|\bgithub actions\b)")
# By role: the label of the area, and the words that questions use for it.
_ROLE_WORDS = {
    "example": ("the examples", "example sample demo"),
    "doc": ("the documentation", "documentation docs manual guide"),
    "test": ("the tests", "test testing spec"),
}
_ANY_WORDS = "app application program suite setup page"
_LEAST_COVERED = 0.45  # of the question, by the path of a folder or file that it names in plain words
_ROLE_BONUS = {"product": 0.15, "support": 0.05, "doc": 0.0, "example": 0.0, "test": 0.0}
_RIVAL = 0.5  # A file with this share of the best file's odds is part of the area too.
_MOST_FILES = 3
_MOST_READ = 60  # files
_MAIN_FUNCTIONS = 6
_SLIGHT = 0.01


@dataclass(frozen=True)
class Area:
    label: str
    paths: tuple[str, ...]
    target: Target | None = None  # where it is one file, one symbol or some lines
    is_named: bool = True  # as against found by searching
    is_gone: bool = False  # Its files have been deleted.
    is_by_purpose: bool = False  # It was chosen by what its files are for, as "the tests" are.

    @property
    def is_whole(self) -> bool:
        """Whether it is whole files, and no part of one."""
        return self.target is None or self.target.form == "file"


def area_of(found: Retrieval, pointed_at: Target | None) -> Area | None:
    """None where the question is about the whole repository, or about nothing in it."""
    if pointed_at:
        return area_of_target(found.catalog, pointed_at)
    if named := named_area(found):
        return named
    plain, purposed = _in_plain_words(found), area_by_purpose(found)
    # "The sample apps" are not `app/`, but "the docs" are better told by `docs/`.
    if plain and not (purposed and set(plain.paths).isdisjoint(purposed.paths)):
        return plain
    return purposed or _searched(found)


def area_of_target(catalog: Catalog, target: Target) -> Area | None:
    label = label_of(catalog, target)
    if target.form != "page":
        return Area(label, (target.path,), target)
    kind, _, name = target.node.partition(":")
    page, change, decision = (
        catalog.pages.get(target.node),
        catalog.changes.get(name),
        catalog.decisions.get(name),
    )
    paths = [path for path in catalog.roles if posixpath.dirname(path) == name] if kind == "package" else []
    paths += [*(page.paths if page else ()), *(change.paths if change else ())]
    paths += [node.partition("::")[0] for node in decision.affects] if decision else []
    known = tuple(dict.fromkeys(path for path in (*paths, target.path) if path in catalog.roles))
    return Area(label, known) if known else None


def main_places(found: Retrieval, target: Target) -> list[Place]:
    """The main functions of a file, folder or class, by calls, visibility and length. For lines, those."""
    catalog, area = found.catalog, area_of_target(found.catalog, target)
    own = [place_of(catalog, target)] if target.path else []
    symbol = catalog.symbols.get(target.node)
    if not area or target.form == "lines" or (symbol and symbol.label in ("Function", "Constant")):
        return own
    start, end = target.lines or (1, math.inf)
    members = (each for path in area.paths[:_MOST_READ] for each in catalog.symbols_in.get(path))
    working = {each.id: each for each in members if does_the_work(found, each) and start <= each.start <= end}
    calls = Counter(
        source for source, _ in {(e.source, e.target) for e in found.graph.edges_from(working, ["CALLS"])}
    )
    merits = {
        key: (1 + calls[key]) * (1 + each.public) * math.log(3 + each.end - each.start)
        for key, each in working.items()
    }
    best = sorted(merits, key=lambda key: (-merits[key], key))[:_MAIN_FUNCTIONS]
    total = sum(merits[key] for key in best)
    return [
        Place((one := working[key]).path, one.start, one.end, one, merits[key] / total) for key in best
    ] or own


def named_area(found: Retrieval) -> Area | None:
    """What the question names as the code does."""
    catalog = found.catalog
    with contextlib.suppress(UsageError):
        if area := path_area(catalog, found.query):
            return area
    symbols = catalog.symbols.many(found.named)
    chosen = catalog.resolver.preferring_product({key: each.path for key, each in symbols.items()})
    # `Session` in "the Session cookie" names a class, but the question is about more.
    beyond = found.query.terms_beyond(list(found.query.names))
    # `HTML` in "the HTML sanitizer" is a word that happens to be a function's name too.
    if chosen and len(beyond) <= any(map(looks_like_code, found.called)):
        return area_of_target(
            catalog, target_of(symbols[max(chosen, key=lambda key: symbols[key].end - symbols[key].start)])
        )
    for name in found.query.names:
        parts = [
            key
            for label in ("setting", "table")
            for key in parts_named(catalog, f"{label}:{name}")
            if "_" in name
        ]
        constant = catalog.resolver.only_constant(name)
        if parts or constant:
            return area_of_target(catalog, resolve_target(catalog, parts[0] if parts else constant or ""))
    return None


def path_area(catalog: Catalog, query: Query) -> Area | None:
    """The first file, lines or folder that the question spells. Lines that the file lacks are an error."""
    for word, place in _PATH.findall(query.text):
        is_marked = "/" in word or "." in word.strip(".")
        if paths := catalog.resolver.paths(word) if is_marked or word in catalog.roles else []:
            path = catalog.resolver.preferring_product({path: path for path in paths})[0]
            if not place and (said := _LINES.search(query.text)):
                place = f":{said[1]}-{said[2] or said[1]}"
            return area_of_target(
                catalog, resolve_target(catalog, path + place if lines_in(path + place) else path)
            )
        if is_marked and (area := _folder_ending(catalog.roles, word) or _deleted(catalog, word)):
            return area
    return None


def unknown_path(catalog: Catalog, query: Query) -> str | None:
    """A word that can only be meant as a path, where `path_area` found none."""
    endings = {posixpath.splitext(path)[1] for path in catalog.roles} - {""}
    tops = {path.partition("/")[0] for path in catalog.roles if "/" in path}
    for word, place in _PATH.findall(query.text):
        top, slash, _ = word.removeprefix("./").partition("/")
        has_ending = posixpath.splitext(word)[1] in endings
        is_alone = not query.terms_beyond([word, place])
        if slash and _skipped_folder(catalog, word):
            return str(word)
        if slash and top and (has_ending or word.endswith("/")) and (is_alone or top in tops):
            return str(word)
        # `res.json` may be a method, `Vue.js` a library, and `client/server` two words.
        if is_alone and (top in tops if slash else has_ending and not word[0].isupper()):
            is_module = any(f"/{word.replace('.', '/')}" in f"/{path}" for path in catalog.roles)
            return None if is_module or catalog.resolver.symbols(word.rpartition(".")[2]) else str(word)
    return None


def area_at(catalog: Catalog, path: str) -> Area | None:
    """The file or folder with this path from the root, with all that it ever held."""
    ever = sorted({*catalog.roles, *catalog.changes_in.ids.keys()})
    paths = tuple(each for each in ever if each == path or each.startswith(f"{path}/"))
    return Area(path, paths) if paths else None


def absence_of(catalog: Catalog, path: str) -> str:
    """Why the wiki has no such path, as far as it knows."""
    if skipped := _skipped_folder(catalog, path):
        return f"`{skipped[0]}/` was skipped as {skipped[1]}, so the wiki has no history of `{path}`."
    return (
        f"The wiki has no file or folder `{path}`, today or deleted. "
        "If the repository has it, it is excluded by the settings or was skipped."
    )


def _skipped_folder(catalog: Catalog, path: str) -> tuple[str, str] | None:
    """The folder that holds the path and was not read, with the reason."""
    pieces = path.removeprefix("./").strip("/").split("/")
    above = ("/".join(pieces[:depth]) for depth in range(1, len(pieces) + 1))
    return next(iter(catalog.skipped_folders.many(above).items()), None)


def _folder_ending(paths: Collection[str], name: str) -> Area | None:
    """The folder that this path is, or ends."""
    ending = f"/{name.removeprefix('./').strip('/')}/"
    folders = {f"/{path}".partition(ending)[0] + ending for path in paths if ending in f"/{path}"}
    folder = min(folders, key=lambda each: (len(each), each), default="/")[1:]
    return Area(folder, tuple(path for path in paths if path.startswith(folder))) if folder else None


def _deleted(catalog: Catalog, name: str) -> Area | None:
    gone = [path for path in catalog.changes_in.ids.keys() if path not in catalog.roles]  # noqa: SIM118
    files = [path for path in gone if f"/{path}".endswith(f"/{name.removeprefix('./')}")]
    path = min(files, key=lambda each: (len(each), each), default="")
    area = Area(path, (path,)) if path else _folder_ending(gone, name)
    return replace(area, is_gone=True) if area else None


def _in_plain_words(found: Retrieval) -> Area | None:
    """A folder or file whose name the question says, as "the Google Reader API" does for `googlereader/`."""
    asked = set(found.query.terms)
    plain = found.query.subject.lower().split()
    joined = {
        term: set(terms(" ".join(pair))) for pair in pairwise(plain) for term in terms("".join(pair))[:1]
    }
    merits: dict[str, float] = {}
    for path, role in found.catalog.roles.items():
        pieces = path.split("/")
        for depth, piece in enumerate(pieces, 1):
            own = terms(piece.lstrip(".").partition(".")[0])
            if own and (own[0] in asked or own[0] in joined or set(own[len(own) > 2 :]) <= asked):
                name = "/".join(pieces[:depth]) + "/" * (depth < len(pieces))
                covered = found.code.coverage(
                    Terms.of(name), Terms(body=f" {' '.join(joined.get(own[0], ()))} ")
                )
                merit = covered + _ROLE_BONUS[role] + 0.02 * name.endswith("/") - 0.002 * depth
                merits[name] = max(merits.get(name, 0.0), merit if covered >= _LEAST_COVERED else 0.0)
    best = max(sorted(merits), key=merits.__getitem__, default="")
    if not merits.get(best):
        return None
    if (folder := _MANIFEST.sub("", best)) != best:
        paths = tuple(path for path in found.catalog.roles if path.startswith(folder))
        return Area(folder, paths, is_named=False, is_by_purpose=True)
    if not best.endswith("/"):
        return Area(best, (best,), Target(best, best, None, "file"), is_named=False)
    # Each application of a project may have its own `migrations/`.
    name = posixpath.basename(best[:-1])
    alike = [each for each in merits if each.endswith(f"/{name}/") and merits[each] >= merits[best] - _SLIGHT]
    folders = tuple(dict.fromkeys([best, *sorted(alike)]))
    paths = tuple(path for path in found.catalog.roles if path.startswith(folders))
    return Area(" and ".join(folders) if len(folders) <= _MOST_FILES else f"*/{name}/", paths, is_named=False)


def area_by_purpose(found: Retrieval) -> Area | None:
    """The files that the question names by what they are for, as "the sample apps" does."""
    roles, beyond = found.catalog.roles, found.query.terms_beyond([_ANY_WORDS])
    if _CI.search(found.query.text) and (paths := tuple(filter(CI_FILE.fullmatch, roles))):
        return Area("the CI setup", paths, is_named=False, is_by_purpose=True)
    for role, (label, words) in _ROLE_WORDS.items():
        is_meant = beyond and beyond <= set(terms(words))
        if is_meant and (paths := tuple(path for path in roles if roles[path] == role)):
            return Area(label, paths, is_named=False, is_by_purpose=True)
    return None


def _searched(found: Retrieval) -> Area | None:
    odds: dict[str, float] = {}
    for place in rank_places(found) if found.query.terms else ():
        if found.catalog.roles[place.path] != "doc":
            odds[place.path] = odds.get(place.path, 0.0) + place.score
    best = sorted(odds, key=lambda path: -odds[path])[:_MOST_FILES]
    paths = tuple(path for path in best if odds[path] >= _RIVAL * odds[best[0]])
    return Area(" and ".join(paths), paths, is_named=False) if paths else None
