"""Swift: the files of a target share their names, and a function is known by its arguments' labels."""

import re
from collections.abc import Iterator

from wikigen.code.facts import ABSENT, Expr, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.members import is_getter
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import module, outside
from wikigen.code.rules.extensions import ExtensionRules
from wikigen.code.rules.lookups import joined, upwards

_TARGET = re.compile(r"\.(?:target|testTarget|executableTarget|macro)\(\s*name:\s*\"([^\"]+)\"")
_PATH = re.compile(r"\bpath:\s*\"([^\"]+)\"")
_TARGET_FOLDER = re.compile(r"(?:Sources|Tests|Plugins)/([^/]+)/")
_APPLE = frozenset(
    """AVFoundation AppKit Combine CoreData CoreFoundation CoreGraphics CoreLocation CoreServices CryptoKit
    Cocoa Darwin Dispatch Foundation FoundationNetworking Glibc MapKit MobileCoreServices Musl Network OSLog
    ObjectiveC Observation PackageDescription QuartzCore Security StoreKit Swift SwiftData SwiftUI
    SystemConfiguration Testing UIKit UniformTypeIdentifiers UserNotifications WatchKit WebKit WidgetKit
    WinSDK XCTest os""".split()
)
_SPECIAL = ("init", "deinit", "subscript", "callAsFunction")


class SwiftRules(ExtensionRules):
    family = "swift"
    redeclares = True
    file_first = False
    converts_implicitly = True  # A literal takes any type that asks for it.

    def arrange(self) -> None:
        self._targets = {
            joined(folder, path): name
            for folder, file in self.named("Package.swift")
            for name, path in _targets_with_paths(file.text)
        }
        self._packages = {folder for folder, _ in self.named("Package.swift")}
        self._projects = {
            folder.rpartition("/")[0]: folder.rpartition("/")[2].removesuffix(".xcodeproj")
            for folder, _ in self.named("project.pbxproj")
        }
        self._modules: dict[tuple[str, str], Space] = {}
        for unit in self.units:
            folder, name = self._module_of(unit)
            space = self._modules.setdefault((folder, name), Space(re.sub(r"\W", "_", name)))
            space.parts.append(unit.top)
            unit.top.space, unit.top.surroundings = space, (space,)

    def _module_of(self, unit: Unit) -> tuple[str, str]:
        """Its folder and name. An Xcode project is taken as two modules: its code and its tests."""
        for folder in upwards(unit.folder):
            if folder in self._targets:
                return folder, self._targets[folder]
            inner = _TARGET_FOLDER.match(unit.path.removeprefix(folder).lstrip("/"))
            if inner and (folder in self._packages or not (folder or self._projects)):
                return folder, inner[1]
            if folder in self._projects and not unit.filename.startswith(("Package.", "Package@")):
                return folder, self._projects[folder] + ("Tests" if unit.role == "test" else "")
        return "", ""

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        named = [space for space in self._modules.values() if space.name == expr.text]
        # A package may have an Xcode project of the same name, for the few files that lie outside it.
        return module(max(named, key=lambda space: len(space.parts))) if named else outside(expr.text)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        return "" if name in _APPLE else name

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        if not values:
            return values
        return (
            tuple(v for v in values if v.kind == "instance" or not v.entity or self.sees(unit, v.entity))
            or None
        )

    def sees(self, unit: Unit, entity: Entity) -> bool:
        if entity.has("private") or entity.has("fileprivate"):
            return entity.unit is unit
        return entity.unit.role != "test" or unit.role == "test"

    def preferred(self, values: Values, want: Want) -> Values:
        """A property and a method may have one name."""
        properties = tuple(each for each in values if each.entity and is_getter(each.entity))
        return (tuple(v for v in values if v not in properties) if want == "call" else properties) or values

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        found: list[Value] = []
        for each in written:
            if each.kind == "type":
                built = evaluator.instances((each,))[:1]
                inits = [init for one in built for init in evaluator.members.find(one, "init", "call") or ()]
                found += [init for init in inits if self._accepts(unit, call, init)] or [each]
            elif each.kind != "function" or self._accepts(unit, call, each):
                found.append(each)
        return _without_defaults(evaluator, found)

    def _accepts(self, unit: Unit, call: Expr, callee: Value) -> bool:
        """Whether the arguments have the function's labels, in order. A trailing closure needs none."""
        function = callee.entity
        if not function or not function.id:
            return True
        given = [unit.expressions[part] if part != ABSENT else None for part in call.parts[1:]]
        closures = 0
        while call.text == "trailing" and given and given[-1] and given[-1].op == "definition":
            closures += bool(given.pop())
        labels = [each.text.strip("`") if each and each.op == "keyword" else "_" for each in given]
        missing = 0
        for parameter in function.definition.parameters:
            if labels[:1] == [parameter.name]:
                labels.pop(0)
                while parameter.rest and labels[:1] == ["_"]:
                    labels.pop(0)
            elif not parameter.optional:
                if labels:
                    return False
                missing += 1
        return not labels and missing <= closures and self.sees(unit, function)

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        if entity.kind == "file" or entity.has("public") or entity.has("open"):
            return True
        parent = entity.parent
        if parent is None or any(map(entity.has, ("private", "fileprivate", "internal"))):
            return False
        if parent.kind == "extension" and parent.scope.owner != ABSENT:
            line = entity.unit.expressions[parent.scope.owner].line
            return "public " in entity.unit.text.split("\n", line)[line - 1]
        return parent.definition.kind == "protocol" and self.is_public(evaluator, parent)

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        for unit in self.units:
            if unit.filename == "main.swift" or unit.facts.main:
                yield unit.top
        for entity in self.symbols():
            lines = entity.unit.facts.main
            if lines and (entity.definition.start, entity.definition.end) == lines:
                yield entity

    def is_special(self, function: Entity) -> bool:
        return function.name in _SPECIAL or not function.name.isidentifier()


def _targets_with_paths(manifest: str) -> Iterator[tuple[str, str]]:
    _, *parts = _TARGET.split(manifest)
    for name, rest in zip(parts[::2], parts[1::2], strict=True):
        if path := _PATH.search(rest):
            yield name, path[1]


def _without_defaults(evaluator: Evaluation, callees: list[Value]) -> Values:
    """A call through a protocol goes to what it requires, and not to the default in an extension."""
    signature = evaluator.members.signature
    required = [each.entity for each in callees if each.entity and each.kind == "function"]
    required = [each for each in required if each.id and not each.definition.has_body]
    return tuple(
        each
        for each in callees
        if not (
            (function := each.entity)
            and function.definition.has_body
            and any(one.home is function.home and signature(one) == signature(function) for one in required)
        )
    )
