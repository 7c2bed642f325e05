"""JavaScript and TypeScript: relative paths, `tsconfig.json`, aliases, and the packages of a workspace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from wikigen.code.facts import EXPORT_SCOPE, FILE_SCOPE, Expr, Scope
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import CLASS_LIKE, Entity, Space, Unit, Values
from wikigen.code.link.values import module, outside, union
from wikigen.code.rules.aliases import aliases_by_folder
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import entities_of, joined, strings, table, upwards

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
_COMPONENT_ENDINGS = (".vue", ".svelte", ".astro")
_ENDING = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(?:dist|build|lib|out|esm|cjs)/(?:(?:esm|cjs|types|es|src)/)?")
_NODE = frozenset(
    [
        "assert",
        "async_hooks",
        "buffer",
        "child_process",
        "cluster",
        "console",
        "crypto",
        "dgram",
        "dns",
        "events",
        "fs",
        "http",
        "http2",
        "https",
        "module",
        "net",
        "os",
        "path",
        "perf_hooks",
        "process",
        "querystring",
        "readline",
        "stream",
        "string_decoder",
        "timers",
        "tls",
        "tty",
        "url",
        "util",
        "v8",
        "vm",
        "worker_threads",
        "zlib",
    ]
)
_SPECIAL = re.compile(
    r"toString|toJSON|valueOf|then|handleEvent|\[.*|((dis)?connected|adopted|attributeChanged)Callback"
)


@dataclass
class _TsPaths:
    """What a `tsconfig.json` says about imports. Folders are from the repository's root."""

    base: str | None = None
    patterns: dict[str, Any] = field(default_factory=dict)
    folder: str = ""  # of the file that gave the patterns
    home: str = ""  # what `${configDir}` stands for in them


class EcmascriptRules(Rules):
    family = "ecmascript"
    passes_imports_on = True

    def arrange(self) -> None:
        for unit in self.units:
            unit.space.parts = [unit.entities[EXPORT_SCOPE]]
        self._manifests: dict[str, dict[str, Any]] = {}
        for folder, file in self.named("deno.json", "deno.jsonc", "package.json"):
            self._manifests.setdefault(folder, {}).update(self.manifest(file))
        self._aliases = aliases_by_folder(self.files, self.manifest)
        self._packages: dict[str, str] = {}
        for folder in sorted(self._manifests, key=lambda folder: folder.count("/")):
            if isinstance(name := self._manifests[folder].get("name"), str):
                self._packages.setdefault(name, folder)
        self._configs = {
            folder: self._paths(file.path) for folder, file in self.named("jsconfig.json", "tsconfig.json")
        }
        self._objects: dict[tuple[Unit, str], Entity] = {}
        self._exported: dict[Unit, set[Entity]] = {}

    def _paths(self, path: str) -> _TsPaths:
        found, pending, seen = _TsPaths(), [(path, "")], set()
        while pending:
            path, heir = pending.pop()
            if path in seen or path not in self.files:
                continue
            seen.add(path)
            config, folder = self.manifest(self.files[path]), path.rpartition("/")[0]
            options = table(config, "compilerOptions")
            # `${configDir}` is the folder of the file that extends all the others.
            heir = heir or path
            home = heir.rpartition("/")[0]
            if found.base is None and isinstance(options.get("baseUrl"), str):
                found.base = _from_config(folder, home, options["baseUrl"])
            if not found.patterns:
                found.patterns, found.folder, found.home = table(options, "paths"), folder, home
            # Vite and others leave the options to the files that the main one refers to.
            others = [(other, "") for other in strings(config.get("references"))]
            others += [(other, heir) for other in strings(config.get("extends"))]
            for other, its_heir in others:
                package, rest = _split(other)
                start = (
                    joined(self._packages[package], rest)
                    if package in self._packages
                    else joined(folder, other)
                )
                pending += [(start + ".json", its_heir), (start, its_heir)]
        return found

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        spec, folder = expr.text.partition("?")[0], where.unit.folder
        if spec.startswith("."):
            found = self._file(joined(folder, spec))
        else:
            found = self._aliased(folder, spec) or self._in_workspace(spec)
        if found:
            return module(found.space)
        is_ours = (
            spec.startswith((".", "/", "#", "@/", "@@/", "~", "$lib/")) or _split(spec)[0] in self._packages
        )
        return () if is_ours else outside(spec)

    def _file(self, path: str) -> Unit | None:
        stem = _ENDING.sub("", path)
        names = [path, *(stem + ending for ending in _ENDINGS)]
        names += [path + ending for ending in _COMPONENT_ENDINGS]
        names += [joined(path, "index" + ending) for ending in (*_ENDINGS, *_COMPONENT_ENDINGS)]
        return next((self.by_path[name] for name in names if name in self.by_path), None)

    def _source(self, folder: str, target: str) -> Unit | None:
        """A manifest names what is built, and the repository holds what that is built from."""
        target = joined(target)
        bare = _BUILT.sub("", target)
        paths = (joined(folder, target), joined(folder, "src", bare), joined(folder, bare))
        return next(filter(None, map(self._file, paths)), None)

    def _aliased(self, folder: str, spec: str) -> Unit | None:
        if spec.startswith("#"):
            home = next((each for each in upwards(folder) if each in self._manifests), "")
            targets = _mapped(table(self._manifests.get(home), "imports"), spec)
            if found := next(filter(None, (self._source(home, target) for target in targets)), None):
                return found
        return next(filter(None, map(self._file, self._alias_targets(folder, spec))), None)

    def _alias_targets(self, folder: str, spec: str) -> Iterator[str]:
        """Where the import may lead, by the nearest configuration first. Only one `tsconfig.json` applies."""
        nearest = next((each for each in upwards(folder) if each in self._configs), None)
        for each in upwards(folder):
            if each == nearest:
                config = self._configs[each]
                base = config.folder if config.base is None else config.base
                targets = _mapped(config.patterns, spec) + ([] if config.base is None else [spec])
                yield from (_from_config(base, config.home, target) for target in targets)
            if targets := _mapped(self._aliases.get(each, {}), spec):
                yield from map(joined, targets)
                return

    def _in_workspace(self, spec: str) -> Unit | None:
        package, rest = _split(spec)
        if package not in self._packages:
            return None
        folder = self._packages[package]
        manifest = self._manifests[folder]
        targets = [*_mapped(table(manifest, "exports"), f"./{rest}"), rest] if rest else _main_files(manifest)
        return next(filter(None, (self._source(folder, target) for target in targets)), None)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        while expr.op == "member":
            expr = unit.expressions[expr.parts[0]]
        package = _split(expr.text)[0]
        return "" if package in _NODE or ":" in package else package

    def star_takes(self, space: Space, name: str) -> bool:
        return name != "default"

    def missing(self, space: Space, name: str) -> Values:
        return module(space) if name == "default" else ()  # a CommonJS module is its own default export

    def unknown_owner(self, function: Entity, written: Values) -> Entity | None:
        """`app.use = function () {...}` shares its `this` with the other functions that are put on `app`."""
        unit = function.unit
        key = (unit, unit.expressions[function.scope.owner].text)
        return self._objects.setdefault(key, Entity(unit, Scope("object", FILE_SCOPE), unit.top))

    def has_own_this(self, function: Entity) -> bool:
        is_member = function.owner or (function.parent and function.parent.kind in CLASS_LIKE)
        return not is_member and function.definition.kind != "arrow function"

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        if not any(each.space for each in written):
            return written
        # `require` gives whatever `module.exports` was set to.
        return union(
            evaluator.names.offered(v.space, "default", "call") or () if v.space else (v,) for v in written
        )

    def class_of(self, evaluator: Evaluation, space: Space) -> Values:
        """`class A extends require("./base")`."""
        return tuple(
            each for each in evaluator.names.offered(space, "default", "value") or () if each.kind == "type"
        )

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        if entity.kind == "file":
            return True
        if entity.home:
            return not (entity.has("private") or entity.name.startswith("#"))
        if entity.unit not in self._exported:
            self._exported[entity.unit] = set(_exports(evaluator, entity.unit))
        return entity.has("export") or entity in self._exported[entity.unit]

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        for folder in ["", *self._manifests]:
            manifest = self._manifests.get(folder, {})
            targets = [*_main_files(manifest), *strings(manifest.get("exports"))]
            for target in dict.fromkeys(targets):
                for unit in self._sources(folder, target):
                    yield unit.top
                    yield from _exports(evaluator, unit)

    def _sources(self, folder: str, target: str) -> list[Unit]:
        if "*" not in target:
            return [found] if (found := self._source(folder, target)) else []
        start = joined(target).partition("*")[0]
        prefixes = tuple(joined(folder, each + "*")[:-1] for each in (start, "src/" + _BUILT.sub("", start)))
        return [unit for unit in self.units if unit.path.startswith(prefixes)]

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        yield from self.run_as_program(evaluator)
        for folder, manifest in self._manifests.items():
            yield from (
                unit.top for target in strings(manifest.get("bin")) for unit in self._sources(folder, target)
            )

    def is_stub(self, entity: Entity) -> bool:
        return entity.kind == "function" and not entity.definition.has_body

    def is_special(self, function: Entity) -> bool:
        if function.unit.path.endswith(".d.ts"):  # it describes code that is elsewhere, or adds to its types
            return True
        if function.definition.kind == "component":  # A router or an automatic import may load it unnamed.
            return True
        if function.home:
            return bool(_SPECIAL.fullmatch(function.name))
        # `is_public` has by now found what the file exports.
        is_exported = function.has("export") or function in self._exported.get(function.unit, ())
        return is_exported and (is_conventional(function) or self._is_screen(function.unit))

    def _is_screen(self, unit: Unit) -> bool:
        """Expo's router loads every file below an `app` folder that has a layout."""
        homes = (each for each in upwards(unit.folder) if each.rpartition("/")[2] == "app")
        return any(self._file(f"{home}/_layout") for home in homes)


def _exports(evaluator: Evaluation, unit: Unit) -> Iterator[Entity]:
    pending, seen = [unit.space], {unit.space}
    while pending:
        space = pending.pop()
        found = [
            each for name in space.declaring for each in evaluator.names.offered(space, name, "value") or ()
        ]
        found += [
            each
            for part in space.parts
            for star in part.scope.stars
            for each in evaluator.value(part.unit, star)
        ]
        for value in found:
            if value.space and value.space not in seen:
                seen.add(value.space)
                pending.append(value.space)
            elif value.entity and value.entity.kind == "object":
                yield value.entity
                for name in value.entity.scope.bindings:
                    yield from entities_of(evaluator.members.own(value.entity, name, "value"))
            elif value.entity:
                yield value.entity


def _from_config(folder: str, home: str, path: str) -> str:
    rest = path.removeprefix("${configDir}")
    return joined(folder, path) if rest == path else joined(home, rest.lstrip("/"))


def _split(spec: str) -> tuple[str, str]:
    """A package's name and the path inside it."""
    names = spec.split("/")
    length = 2 if spec.startswith("@") else 1
    return "/".join(names[:length]), "/".join(names[length:])


def _main_files(manifest: dict[str, Any]) -> list[str]:
    exports = manifest.get("exports")
    if any(key.startswith(".") for key in table(exports)):
        exports = table(exports).get(".")
    return [
        *strings([manifest.get("source"), exports, *map(manifest.get, ("module", "main", "types"))]),
        "index",
    ]


def _mapped(patterns: dict[str, Any], spec: str) -> list[str]:
    """The targets of the pattern that fits best. A pattern has at most one `*`."""
    if spec in patterns:
        return strings(patterns[spec])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and spec.startswith(before) and spec[len(before) :].endswith(after):
            middle = spec[len(before) : len(spec) - len(after)]
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []
