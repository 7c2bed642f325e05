"""Imports and exports. Each becomes a binding of a name to a member of a module."""

import re

from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, QueryMatch
from wikigen.code.facts import ABSENT, ALWAYS, END, EXPORT_SCOPE, FILE_SCOPE, Binding, FileFacts, Op

_TREE_TOKEN = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)|r#\w+|\w+|=>|[{},*=\\\n]", re.DOTALL)
_STARS = ("*", "_", "given")


class Imports:
    def __init__(
        self, syntax: ParsedFile, scopes: Scopes, expressions: Expressions, facts: FileFacts
    ) -> None:
        self._syntax, self._scopes, self._expressions, self._facts = syntax, scopes, expressions, facts

    def read(self) -> None:
        for match in self._syntax.matches("import"):
            self._import(match)
        for match in self._syntax.matches("import.tree"):
            self._tree(match)
        for match in self._syntax.matches("export"):
            self._export(match)
        for match in self._syntax.group("expr").values():
            if match.head == "expr.module":
                self._facts.imports.append(self._expressions.of(match.node))

    def _import(self, match: QueryMatch) -> None:
        text, add = self._syntax.text, self._expressions.add
        source, member = match.one("source") or match.node, match.one("name")
        spec = match.setting("prefix") + (text(source).strip("\"'`") if "source" in match.parts else "")
        value = add("module", source, spec, want="import")
        if name := text(member).strip("\"'") or match.setting("member"):
            value = add("member", member or match.node, name, (value,), "import")
            if not member:  # A default import stands at its local name.
                self._expressions.all[value].spelling = text(match.node)
        self._facts.imports.append(value)
        alias = text(match.one("alias")) or name
        if "first_segment" in match.settings and not alias:
            alias = spec.partition(".")[0]
            value = add("module", source, alias, want="declared")
        self._bind(match, "*" if "star" in match.settings else alias, value)

    def _bind(self, match: QueryMatch, name: str, value: int) -> None:
        scope = EXPORT_SCOPE if "exports" in match.settings else self._scopes.around(match.node)
        if name == "*":
            self._scopes.all[scope].stars.append(value)
        elif "ordered" in match.settings:
            until = self._scopes.branch_end(match.node)
            self._scopes.bind(scope, name, Binding("import", match.node.end_byte, until, value=value))
        else:
            self._scopes.bind(scope, name, Binding("import", ALWAYS, END, value=value))
        if "reexports" in match.settings:
            self._facts.listed = [*(self._facts.listed or []), name]

    def _tree(self, match: QueryMatch) -> None:
        """Paths with braces, as Rust, Scala and PHP have them: `a::{b, c::*, d as e}`."""
        node, expressions = match.node, self._expressions
        prefixes, current, alias, renaming = [ABSENT], ABSENT, "", False
        lines, line_start = 0, 0
        for token in _TREE_TOKEN.finditer(self._syntax.text(node) + ","):
            word = token[0]
            if word == "\n":
                lines, line_start = lines + 1, token.end()
            elif word in (",", "}"):
                self._leaf(match, current, alias)
                prefixes = prefixes[:-1] if word == "}" and len(prefixes) > 1 else prefixes
                current, alias, renaming = ABSENT, "", False
            elif word == "{":
                prefixes.append(prefixes[-1] if current == ABSENT else current)
                current = ABSENT
            elif word in ("as", "=>"):
                renaming = True
            elif renaming:
                alias = word
            elif word in _STARS or (word == "self" and current == ABSENT and len(prefixes) > 1):
                current = prefixes[-1] if current == ABSENT else current
                alias = "*" if word in _STARS else ""
            elif word[0] not in "/\\=" and word not in match.setting("keywords").split():
                before = prefixes[-1] if current == ABSENT else current
                op: Op = "module" if before == ABSENT else "member"
                current = expressions.add(op, node, word, () if before == ABSENT else (before,), "import")
                added = expressions.all[current]
                added.line += lines
                added.column = token.start() - line_start + (0 if lines else added.column)

    def _leaf(self, match: QueryMatch, value: int, alias: str) -> None:
        if value != ABSENT:
            if "quiet" not in match.settings:
                self._facts.imports.append(value)
            alias = alias or self._syntax.text(match.one("alias"))
            name = alias or ("*" if "star" in match.settings else self._expressions.all[value].text)
            self._bind(match, name, value)

    def _export(self, match: QueryMatch) -> None:
        if self._scopes.all[self._scopes.around(match.node)].kind == "namespace":
            return
        local, value = match.one("local"), self._expressions.of(match.one("value"))
        name = self._syntax.text(match.one("alias") or local) or "default"
        if local:
            value = self._expressions.add("name", local, self._syntax.text(local), want="import")
            self._expressions.all[value].scope, self._expressions.all[value].at = FILE_SCOPE, END - 1
        elif value != ABSENT and self._expressions.all[value].op == "name":
            self._expressions.all[value].want = "import"
        self._scopes.bind(EXPORT_SCOPE, match.setting("as") or name, Binding("import", value=value))
        if "star" in match.settings:
            self._scopes.all[EXPORT_SCOPE].stars.append(value)
