"""The product's parts: its folders where they divide it, and else the modules that belong together."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pathspec import GitIgnoreSpec

from wikigen.code.application.schema import in_migrations_folder
from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.model import Staged, distinct, grouped
from wikigen.model.addresses import anchor_of
from wikigen.model.corpus import Corpus
from wikigen.model.pages import Subsystem
from wikigen.pages.code_usage import CodeUsage, ranked
from wikigen.text.hints import did_you_mean
from wikigen.text.resolver import INDEX_FILES

MANIFESTS = ("pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "pom.xml", "build.gradle")

# Folders that hold the parts, and are none themselves.
_CONTAINERS = {
    "src",
    "source",
    "lib",
    "libs",
    "pkg",
    "packages",
    "crates",
    "internal",
    "apps",
    "main",
    "java",
}
_UTILITIES = {"util", "utils", "helpers", "common", "types", "typing", "compat", "constants", "stdx"}
_VAGUE = {*INDEX_FILES, *_UTILITIES, "__main__", "base"}
_TOOL = re.compile(r"(scripts?|tools?|xtask|build|hack|ci|bench\w*|perf[\w-]*|fuzz\w*)/")
# `com/examples/` is only the start of a package's name.
_EXAMPLES = re.compile(r"(?<!com)(?<!org)/examples/")
_LARGEST_SHARE = 0.36  # of the product's lines; a folder that holds more is divided
_SMALLEST_SHARE = 0.012
_SMALLEST_LEADER = 0.02
_MOST_LEADERS = 14
_MOST_SMALL_FOLDERS = 3
_DEEPEST = 30  # folders
_FEWEST_TO_DIVIDE = 8  # modules
_LONGEST_COUNTED = 1000  # lines of one module
_MOSTLY = 0.5  # of a module's commits
_CLEAR_LEAD = 2  # times as many shared commits as with any other leader

Ties = dict[str, dict[str, float]]


@dataclass(frozen=True)
class _Group:
    modules: list[str]
    folder: str = ""
    whole: bool = False  # it is all the code of the folder
    name: str = ""
    assorted_as: str = ""  # what readers see instead of `name`, where its modules share only their folder


def is_tool(path: str, root: str) -> bool:
    """Whether it serves those who work on the product, and is not part of it."""
    return bool(_TOOL.match(path.removeprefix(root).lstrip("/")))


def is_example(path: str, root: str) -> bool:
    """Whether it shows how to use the product. A Java package of examples ships with it, and has its role."""
    return bool(_EXAMPLES.search(path.removeprefix(root)))


def is_utility(path: str) -> bool:
    return any(part.partition(".")[0].strip("_") in _UTILITIES for part in path.split("/"))


def stem_of(path: str) -> str:
    """What a module goes by: its file's name, or its folder's if it is that folder's index."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in INDEX_FILES and folder else stem


def find_subsystems(
    corpus: Corpus, structure: CodeUsage, importance: Mapping[str, float], settings: Settings, title: str
) -> Staged[tuple[Subsystem, ...]]:
    """The subsystems that the settings name, in their order; then the others, the most important first."""
    named, warnings = _named(list(structure.product), settings)
    taken = {path for group in named for path in group.modules}
    rest = [path for path in structure.product if path not in taken]
    tools = [path for path in rest if is_tool(path, settings.path or "")]
    rest, tools = (sorted(set(rest) - set(tools)), tools) if len(tools) < len(rest) else (rest, [])
    found = list(_Finder(corpus, structure, importance).groups(rest, settings.path or "")) if rest else []
    found.sort(key=lambda group: (-_weight(group, importance), group.modules[0]))

    # An empty `__init__.py` above the parts is no part itself.
    for bare in [group for group in found[1:] if all(map(structure.is_bare, group.modules))]:
        found.remove(bare)
        found[0].modules.extend(bare.modules)
    if tools:
        found.append(_Group(tools, name="tooling"))

    subsystems: list[Subsystem] = []
    slugs: Counter[str] = Counter()
    groups, root = named + found, settings.path or ""
    # An address does not follow the manifest's or the README's title, so that editing those breaks no link.
    fixed = _names(groups, root, settings.title or posixpath.basename(root) or corpus.snapshot.name)
    shown = _names([replace(group, name=group.assorted_as or group.name) for group in groups], root, title)
    shown[len(named) :] = (
        _as_path(group, name) if shown.count(name) > 1 else name
        for group, name in zip(found, shown[len(named) :], strict=True)
    )
    for group, name, in_address in zip(groups, shown, fixed, strict=True):
        slug = anchor_of(in_address.replace("/", " ").replace(".", " "))
        slugs[slug] += 1
        is_whole = group.whole and not any(path.startswith(group.folder + "/") for path in taken)
        modules = tuple(ranked({path: importance[path] for path in group.modules}))
        number = f"--{slugs[slug]}" if slugs[slug] > 1 else ""
        folder = group.folder if is_whole else None
        subsystems.append(Subsystem(slug + number, name, modules, folder, bool(group.assorted_as)))
    return tuple(subsystems), warnings


def _weight(group: _Group, importance: Mapping[str, float]) -> float:
    first, *others = sorted((importance[path] ** 4 for path in group.modules), reverse=True)[:8]
    return first + sum(others) / 3


def _named(modules: list[str], settings: Settings) -> Staged[list[_Group]]:
    groups, warnings, left = [], [], dict.fromkeys(modules)
    for name, patterns in settings.subsystems.items():
        try:
            members = list(GitIgnoreSpec.from_lines(patterns).match_files(left))
        except (ValueError, re.error) as error:
            raise UsageError(
                f"Wrong setting `subsystems.{name}`: {error}; use gitignore patterns."
            ) from error
        idle = [
            pattern
            for pattern in patterns
            if not pattern.startswith("!")
            and not any(GitIgnoreSpec.from_lines([pattern]).match_files(modules))
        ]
        for pattern in idle:
            places = sorted({*modules, *(posixpath.dirname(path) + "/" for path in modules if "/" in path)})
            hint = did_you_mean(pattern, places)
            warnings.append(
                f"`subsystems.{name}` names `{pattern}`, which is none of the product's code{hint}"
            )
        if members:
            groups.append(_Group(members, name=name.strip() or stem_of(members[0])))
            for path in members:
                del left[path]
        elif not idle:
            warnings.append(
                f"`subsystems.{name}` is left out: it has no members that an earlier one has not taken."
            )
    return groups, warnings


def _names(groups: Sequence[_Group], root: str, title: str) -> list[str]:
    """A folder's own name; with those above it, where two have the same."""

    def name(group: _Group, depth: int) -> str:
        parts = group.folder.removeprefix(root).strip("/").split("/")
        distinctive = [part for part in parts if part and part not in _CONTAINERS]
        place = "/".join((distinctive if depth < 3 else parts)[-depth:])
        if group.name:
            return group.name if depth == 1 or not group.folder else f"{group.name} ({place or group.folder})"
        if group.whole:
            return place or (title if len(groups) == 1 else parts[-1] or title)
        return f"{place} core" if place else "core" if parts[-1] else "top level"

    names = [name(group, 1) for group in groups]
    for depth in (2, 3, 99):
        repeats = Counter(names)
        names = [name(g, depth) if repeats[old] > 1 else old for g, old in zip(groups, names, strict=True)]
    return names


def _as_path(group: _Group, name: str) -> str:
    """Tells a folder from a module of the same name beside it."""
    if group.whole and not group.name:
        return f"{name}/"
    return posixpath.basename(group.modules[0]) if len(group.modules) == 1 else f"{name} (top level)"


def _all_of(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _other_modules(folder: str) -> str:
    place = posixpath.basename(folder)
    return f"other {place} modules" if place and place not in _CONTAINERS else "other modules"


class _Finder:
    def __init__(self, corpus: Corpus, structure: CodeUsage, importance: Mapping[str, float]) -> None:
        self._corpus, self._structure, self._importance = corpus, structure, importance
        self._lines = {
            path: 1 if in_migrations_folder(path) else min(structure.size(path), _LONGEST_COUNTED)
            for path in structure.product
        }
        self._total = sum(self._lines.values())

    def groups(self, modules: list[str], folder: str) -> Iterator[_Group]:
        children: dict[str, list[str]] = defaultdict(list)
        for path in modules:
            name, slash, _ = path[len(folder) :].lstrip("/").partition("/")
            children[posixpath.join(folder, name) if slash else ""].append(path)
        loose = children.pop("", [])
        parts = {child: paths for child, paths in children.items() if self._stands_alone(child, paths)}
        for child, paths in parts.items():
            if self._is_divided(child, paths):
                yield from self.groups(paths, child)
            else:
                yield _Group(paths, child, whole=True)
        small = {child: paths for child, paths in children.items() if child not in parts}
        rest = sorted([*loose, *(path for paths in small.values() for path in paths)])
        if len(loose) >= _FEWEST_TO_DIVIDE and self._share(loose) > _LARGEST_SHARE:
            yield from self._clusters(rest, folder, whole=not parts)
        elif len(small) == 1 and not loose:
            yield _Group(rest, next(iter(small)), whole=True)
        elif parts and folder and 0 < len(rest) <= 3:
            yield self._few(rest, folder)
        elif parts and small and all(map(self._structure.is_bare, loose)):
            # Small folders that are left over are not the core of anything.
            names = [posixpath.basename(child) for child in small]
            is_few = 1 < len(names) <= _MOST_SMALL_FOLDERS
            yield _Group(rest, folder, assorted_as=_all_of(names) if is_few else _other_modules(folder))
        elif rest:
            yield _Group(rest, folder, whole=not parts)

    def _few(self, modules: list[str], folder: str) -> _Group:
        """They go by the largest if the others work with it, and else by all their names."""
        largest, *others = sorted(modules, key=lambda path: -self._lines[path])
        others = [path for path in others if not self._structure.is_bare(path)]
        stems = distinct(map(stem_of, [largest, *others]))
        is_one = len(stems) == 1 or all(self._are_linked([path], [largest]) for path in others)
        return _Group(modules, folder, name=stem_of(largest), assorted_as="" if is_one else _all_of(stems))

    def _are_linked(self, some: list[str], others: list[str]) -> bool:
        ties = self._structure.ties_from
        return any(other in ties[one] or one in ties[other] for one in some for other in others)

    def _share(self, modules: list[str]) -> float:
        return sum(self._lines[path] for path in modules) / self._total

    def _has_manifest(self, folder: str) -> bool:
        return any(f"{folder}/{name}" in self._corpus.snapshot.files for name in MANIFESTS)

    def _stands_alone(self, folder: str, modules: list[str]) -> bool:
        is_top = "/" not in folder and len(modules) > 1
        return is_top or self._has_manifest(folder) or self._share(modules) >= _SMALLEST_SHARE

    def _is_divided(self, folder: str, modules: list[str]) -> bool:
        if folder.count("/") >= _DEEPEST:
            return False
        if self._share(modules) > _LARGEST_SHARE:
            return True
        inner = {posixpath.join(folder, path[len(folder) + 1 :].partition("/")[0]) for path in modules}
        is_container = posixpath.basename(folder) in _CONTAINERS and not inner & set(modules)
        return is_container or sum(map(self._has_manifest, inner)) > 1

    def _clusters(self, modules: list[str], folder: str, whole: bool) -> Iterator[_Group]:
        """The most important modules lead, and each other one joins the closest that it works with.

        Unlike community detection, this gives each group a name, and one commit cannot reshuffle them all.
        """
        families = _families(modules)
        weights = {
            name: sum(self._importance[path] * math.sqrt(self._lines[path]) for path in paths)
            for name, paths in families.items()
            if self._share(paths) >= _SMALLEST_LEADER and (name not in _VAGUE or self._share(paths) > 0.05)
        }
        room = min(_MOST_LEADERS, round(2 * math.sqrt(len(families))))
        clusters = {name: list(families[name]) for name in ranked(weights)[:room]}
        if len(clusters) < 2:
            yield _Group(modules, folder, whole)
            return
        ties = self._ties(modules)
        degree = {name: 1 + sum(sum(ties[path].values()) for path in families[name]) for name in clusters}
        leaders = {name: families[name] for name in clusters}
        strays = []
        for name, paths in families.items():
            if name in leaders:
                continue
            pulls = {
                leader: sum(ties[path].get(other, 0) for path in paths for other in leaders[leader])
                / math.sqrt(degree[leader])
                for leader in self._related(paths, leaders)
            }
            if not pulls:
                strays.append(paths)
            elif name == posixpath.basename(folder):
                # The package's index module may be tied to every cluster, so it simply joins the first.
                clusters[next(iter(pulls))].extend(paths)
            else:
                clusters[max(pulls, key=pulls.__getitem__)].extend(paths)
        cluster_of = {path: name for name, cluster in clusters.items() for path in cluster}
        rest: list[str] = []
        for paths in strays:
            # A helper that only one cluster uses belongs to it.
            users = {user for path in paths for user in self._structure.ties_to[path]} - set(paths)
            homes = {cluster_of.get(user) for user in users}
            home = homes.pop() if len(homes) == 1 else None
            (clusters[home] if home else rest).extend(paths)
        for name, cluster in clusters.items():
            yield _Group(sorted(cluster), folder, name=name)
        for inner in self._whole_folders(rest, modules, folder):
            rest = [path for path in rest if path not in inner.modules]
            yield inner
        if len(rest) == 1:
            yield _Group(rest, folder, name=stem_of(rest[0]))
        elif rest:
            name = _other_modules(folder)
            yield _Group(sorted(rest), folder, name=name, assorted_as=name)

    def _whole_folders(self, strays: list[str], modules: list[str], folder: str) -> list[_Group]:
        """The largest few of the small folders whose code has joined no cluster. Each has a name."""
        start, left = len(folder) + bool(folder), set(strays)
        inner = grouped((path[: path.index("/", start)], path) for path in modules if "/" in path[start:])
        found = []
        for child, paths in inner.items():
            code = [path for path in paths if not self._structure.is_bare(path)]
            if len(code) > 1 and left.issuperset(code):
                own, whole = sorted(left.intersection(paths)), left.issuperset(paths)
                found.append(_Group(own, child, whole, "" if whole else posixpath.basename(child)))
        return sorted(found, key=lambda one: (-self._share(one.modules), one.folder))[:_MOST_SMALL_FOLDERS]

    def _related(self, paths: list[str], leaders: Mapping[str, list[str]]) -> list[str]:
        """Those that it uses or is used by, and one that it mostly changes with, far more than with others.

        Commits that go through a whole package make every module change with every other.
        """
        times = Counter[str]()
        for path in paths:
            times.update(dict(self._corpus.history.changes_with.get(path, ())))
        shared = {name: max(times[path] for path in members) for name, members in leaders.items()}
        changes = sum(len(self._structure.commits[path]) for path in paths)
        least = max(1, _MOSTLY * changes, _CLEAR_LEAD * sorted(shared.values())[-2])
        return [name for name in leaders if shared[name] >= least or self._are_linked(paths, leaders[name])]

    def _ties(self, modules: list[str]) -> Ties:
        """How strongly two modules belong together: by use, and by changing together."""
        ties: Ties = {path: defaultdict(float) for path in modules}
        for path in modules:
            changes = max(len(self._structure.commits[path]), 1)
            tied = self._structure.ties_from[path]
            weights = [(other, math.log1p(weight)) for other, weight in tied.items()]
            together = self._corpus.history.changes_with.get(path, ())
            for other, weight in weights + [
                (other, 2 * min(1, times / changes)) for other, times in together
            ]:
                if other in ties:
                    ties[path][other] += weight
                    ties[other][path] += weight
        return ties


def _families(modules: list[str]) -> dict[str, list[str]]:
    """Modules by their name, or by the word that they share: `completions` holds `zsh_completions` too."""
    words = {
        path: [word.lower() for word in re.findall(r"[A-Z]?[a-z]{4,}", stem_of(path))] for path in modules
    }
    shared = Counter(word for found in words.values() for word in set(found) if word not in _VAGUE)
    stems = set(map(stem_of, modules))
    families = defaultdict(list)
    for path in modules:
        common = {word: shared[word] for word in words[path] if shared[word] > (1 if word in stems else 2)}
        families[ranked(common)[0] if common else stem_of(path)].append(path)
    return families
