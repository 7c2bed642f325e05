"""Classes and functions: their ids, lines, signatures, modifiers and bases."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter

from tree_sitter import Node

from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, QueryMatch, first_line, last_line
from wikigen.code.facts import ABSENT, ALWAYS, FILE_SCOPE, MAX_DEPTH, Binding, Definition, FileFacts

_MAX_SIGNATURE = 500
_WORD = re.compile(r"[\w#~$]+(?:\((?:crate|super|in [\w:]+)\))?")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")
_DECORATOR_NAME = re.compile(r"[^\W\d][\w.:\\]*")


class Definitions:
    def __init__(
        self, syntax: ParsedFile, scopes: Scopes, expressions: Expressions, facts: FileFacts
    ) -> None:
        self._syntax, self._scopes, self._expressions, self._facts = syntax, scopes, expressions, facts
        self._asides = syntax.matches("decorator", "comment")
        self._aside_starts = [match.node.start_byte for match in self._asides]
        self._sections = syntax.matches("section")
        self._section_starts = [match.node.start_byte for match in self._sections]
        self._prefixes: dict[int, tuple[str, ...]] = {FILE_SCOPE: ()}
        self._repeats: Counter[str] = Counter()
        self.starting_at: dict[int, int] = {}  # offset, decorators included, to definition

    def read(self) -> None:
        for match in self._syntax.matches("package"):
            scope = self._scopes.all[FILE_SCOPE]
            scope.name = f"{scope.name}.{self._syntax.text(match.one('name'))}".lstrip(".")
        for number, match in self._scopes.matches.items():
            self._open(number, match)
        for match in self._syntax.matches("inherit"):
            around = self._scopes.nearest(self._scopes.around(match.node), "class")
            bases = self._scopes.all[around].bases
            place = 0 if "first" in match.settings else len(bases)
            bases[place:place] = [self._expressions.of(node, "type") for node in match.all("base")]

    def _open(self, number: int, match: QueryMatch) -> None:
        scope, text = self._scopes.all[number], self._syntax.text
        prefix = self._prefixes[scope.parent]
        scope.owner = self._expressions.of(match.one("owner"), "type")
        if qualified := match.one("qualified"):
            scope.owner = self._expressions.qualifier_of(qualified)
        scope.bases = [self._expressions.of(node, "type") for node in match.all("base")]
        if within := match.one("within"):
            scope.name = text(within).strip(":").replace("::", ".")
            prefix = (*prefix, scope.name)
        if scope.owner != ABSENT:
            prefix = (*prefix, self._owner_name(scope.owner) or text(match.one("owner"))[:80])
        name = text(match.one("name")).strip("\"'`") or match.setting("name")
        if match.head in ("function", "class"):
            definition = self._define(number, match, name)
            if name and "hidden" not in match.settings:
                prefix = (*prefix, name)
                definition.id = self._id(prefix)
        elif match.head == "namespace":
            scope.name = re.sub(r"::|\\", ".", name)
            if "bound" in match.settings:
                prefix = (*prefix, name)
                value = self._expressions.of(match.node)
                self._scopes.bind(scope.parent, name, Binding("import", value=value))
        elif name:
            prefix = (*prefix, name)
        self._prefixes[number] = prefix[: MAX_DEPTH + 1]

    def id_in(self, scope: int, name: str) -> str:
        """A new id for a name in the scope. Classes and functions have taken theirs, and so keep them."""
        return self._id((*self._prefixes[scope], name))

    def _id(self, names: tuple[str, ...]) -> str:
        if len(names) > MAX_DEPTH:
            self._facts.too_deep = True
            return ""
        qualified = " ".join(".".join(names).split())
        self._repeats[qualified] += 1
        return qualified if self._repeats[qualified] == 1 else f"{qualified}#{self._repeats[qualified]}"

    def _owner_name(self, index: int) -> str:
        expr = self._expressions.all[index]
        while expr.op == "index":
            expr = self._expressions.all[expr.parts[0]]
        return expr.text if expr.op in ("name", "member") else ""

    def _define(self, number: int, match: QueryMatch, name: str) -> Definition:
        node, body, scope = match.node, match.one("body"), self._scopes.all[number]
        extent = min([node, *match.all("extent")], key=lambda each: (each.start_byte, -each.end_byte))
        definition = Definition(
            "Class" if match.head == "class" else "Function",
            match.setting("kind") or match.head,
            name,
            number,
            first_line(extent),
            last_line(extent),
            has_body=body is not None,
            type=self._expressions.of(match.one("type"), "type"),
            receiver=self._expressions.of(match.one("receiver"), "type"),
        )
        if result := match.one("result"):
            definition.returns.append(self._expressions.of(result))
        scope.definition = len(self._facts.definitions)
        self._facts.definitions.append(definition)
        if name:
            self._describe(definition, match, extent)
        if name and "unbound" not in match.settings and scope.owner == ABSENT:
            at = node.end_byte if "ordered" in match.settings else ALWAYS
            binding = Binding(
                "type" if match.head == "class" else "function", at, definition=scope.definition
            )
            binding.until = self._scopes.branch_end(node)
            around = self._scopes.all[scope.parent].parent if "outer" in match.settings else scope.parent
            self._scopes.bind(around, name, binding)
        return definition

    def _describe(self, definition: Definition, match: QueryMatch, extent: Node) -> None:
        name_start = (match.one("name") or match.node).start_byte
        body = match.one("body")
        start = self._take_decorators(definition, extent, name_start)
        self.starting_at.setdefault(start, len(self._facts.definitions) - 1)
        header_end = body.start_byte if body else match.node.end_byte
        header = " ".join(self._without_asides(extent.start_byte, header_end).split())
        header = _PADDING.sub("", header).removesuffix("=>").rstrip(" :{=;")
        definition.signature = header if len(header) <= _MAX_SIGNATURE else header[:_MAX_SIGNATURE] + "…"
        definition.modifiers = _WORD.findall(self._without_asides(extent.start_byte, name_start))
        definition.modifiers += match.setting("modifier").split()
        definition.modifiers += [self._syntax.text(node) for node in match.all("modifier")]
        if section := self._section_of(match.node):
            definition.modifiers.append(section)

    def _section_of(self, node: Node) -> str:
        """The last `private:` or the like that stands before the node in its class."""
        scope = self._scopes.around(node)
        last = bisect_left(self._section_starts, node.start_byte)
        for section in reversed(self._sections[max(0, last - 8) : last]):
            if self._scopes.around(section.node) == scope:
                return self._syntax.text(section.node)
        return ""

    def _take_decorators(self, definition: Definition, extent: Node, name_start: int) -> int:
        """Some grammars put decorators inside the definition and some before it. Returns their start."""
        start = reached = extent.start_byte
        for position in range(bisect_left(self._aside_starts, name_start) - 1, -1, -1):
            aside = self._asides[position]
            gap = self._syntax.source[aside.node.end_byte : min(reached, aside.node.end_byte + 200)]
            if gap.strip():
                break
            reached = min(reached, aside.node.start_byte)
            if aside.head == "decorator":
                start, definition.start = reached, min(definition.start, first_line(aside.node))
                if found := _DECORATOR_NAME.search(self._syntax.text(aside.node)):
                    definition.decorators.insert(0, found[0])
        return start

    def _without_asides(self, start: int, end: int) -> str:
        end = min(end, start + 8 * _MAX_SIGNATURE)
        pieces = []
        first, last = bisect_left(self._aside_starts, start), bisect_right(self._aside_starts, end - 1)
        for aside in self._asides[first:last]:
            pieces.append(self._syntax.between(start, aside.node.start_byte))
            start = max(start, aside.node.end_byte)
        return "".join([*pieces, self._syntax.between(start, end)])
