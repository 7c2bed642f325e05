"""Comments and docstrings, each with the code that it speaks of."""

import inspect
import re
from dataclasses import dataclass

from tree_sitter import Node

from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, children, first_line, last_line
from wikigen.code.facts import ABSENT, FileFacts, RawComment
from wikigen.code.languages import Language

_STRING = re.compile(r"""[a-zA-Z]{0,2}("{3}|'{3}|"|')(.*)\1""", re.DOTALL)
_LINE_MARKER = re.compile(r"^[ \t]*(?://[/!]?(?:<(?= ))?|#+:?|=begin|=end)", re.MULTILINE)
_STAR_MARGIN = re.compile(r"^[ \t]*\*(?!\*)", re.MULTILINE)
_LICENCE = re.compile(r"copyright|licen[cs]e|SPDX-|\(c\) \d", re.IGNORECASE)
_DIRECTIVE = re.compile(
    r"^\s*(?:!/|-\*-|go:\w|\+build|nolint|eslint|@ts-|prettier-|biome-|frozen_string_literal|rubocop:|<reference"
    r"|@flow|@jsx|typed:|(?:en)?coding:|:nodoc:|clang-format|NOLINT).*\n?",
    re.MULTILINE,
)
_XML_TAG = re.compile(
    r"</?(?:summary|remarks|returns|(?:type)?param|para|value|example|exception|c|code)\b[^<>]*>"
)
_XML_NAME = re.compile(r'<(?:see|seealso|paramref|typeparamref) \w+="([^"<>]*)" ?/>')
_XML_PARAMETER = re.compile(r'<(?:type)?param name="(\w+)">')
_STANDS_ALONE = re.compile(
    r"@(?:file|fileoverview|overview|module|packageDocumentation|typedef|callback|import)\b"
)
_FUNCTION_TAG = re.compile(r"@(?:param|returns?|constructor)\b")
_CODE = re.compile(rb"\S")
# Nodes that only hold a run of statements or members.
_RUNS = ("block", "body", "_list", "body_statement", "statements", "then", "ERROR")
_MAX_CLIMB = 40


@dataclass(slots=True)
class _Block:
    first: Node
    last: Node
    is_string: bool
    is_trailing: bool


class Comments:
    def __init__(
        self, syntax: ParsedFile, scopes: Scopes, facts: FileFacts, starting_at: dict[int, int]
    ) -> None:
        self._syntax, self._scopes, self._facts, self._starting_at = syntax, scopes, facts, starting_at
        self._first_code = next(iter(children(syntax.root)), None)
        self._ends = {match.node.start_byte: match.node.end_byte for match in syntax.matches("comment")}

    def read(self, language: Language) -> None:
        for block in self._blocks():
            text = self._syntax.between(block.first.start_byte, block.last.end_byte).rstrip()
            lines = first_line(block.first), last_line(block.last)
            remark = RawComment(*lines, text, ABSENT, False, lines)
            if block.is_string:
                self._place_string(remark, block.first)
            elif block.is_trailing:
                remark.covers = self._lines_from(block.first.start_byte - block.first.start_point[1], lines)
            else:
                self._place_comment(remark, block, language)
            if remark.is_doc:
                self._document(remark)
            self._facts.remarks.append(remark)

    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        for match in self._syntax.matches("comment"):
            node, previous = match.node, blocks[-1] if blocks else None
            before = self._syntax.source[node.start_byte - min(node.start_point[1], 200) : node.start_byte]
            block = _Block(node, node, "string" in match.settings, bool(before.strip()))
            if previous and self._continues(previous, block):
                previous.last = node
            else:
                blocks.append(block)
        return blocks

    def _continues(self, previous: _Block, block: _Block) -> bool:
        if previous.is_string or block.is_string or block.is_trailing:
            return False
        if previous.is_trailing and previous.first.start_point[1] != block.first.start_point[1]:
            return False
        markers = [self._syntax.source[b.last.start_byte : b.last.start_byte + 3] for b in (previous, block)]
        if any(marker.startswith(b"/*") for marker in markers) or markers.count(b"//!") == 1:
            return False
        return first_line(block.first) == last_line(previous.last) + 1

    def _place_string(self, remark: RawComment, node: Node) -> None:
        scope = self._scopes.all[self._scopes.around(node)]
        body = (
            self._scopes.matches[self._scopes.around(node)].one("body")
            if scope.definition != ABSENT
            else None
        )
        if body and node.start_byte == self._next_code(body.start_byte, node.start_byte):
            remark.definition, remark.is_doc = scope.definition, True
        elif node == self._first_code:
            remark.is_doc = True
        elif documented := node.prev_named_sibling:
            remark.covers = first_line(documented), last_line(documented)

    def _place_comment(self, remark: RawComment, block: _Block, language: Language) -> None:
        has_docstrings = language.has_docstrings
        following = self._next_code(block.last.end_byte)
        remark.covers = self._lines_from(following, remark.covers)
        is_inner = remark.text.startswith(("//!", "/*! "))
        definition = self._starting_at.get(following, ABSENT)
        gap = self._syntax.source.count(b"\n", block.last.end_byte - 1, following)
        is_header = self._first_code is None or block.first.start_byte < self._first_code.start_byte
        is_prose = not (is_header and is_licence(remark.text)) and bool(plain(remark.text))
        reach = 2 if language.family == "ecmascript" and _is_jsdoc(remark.text, is_header) else 1
        if definition != ABSENT and not is_inner and (gap <= reach or remark.text.startswith("///")):
            target = self._facts.definitions[definition]
            remark.definition, remark.covers = definition, (target.start, target.end)
            remark.is_doc = is_prose and not has_docstrings
        elif is_header and is_prose and not has_docstrings and not self._facts.doc:
            opens_file = self._syntax.source.startswith((b"package", b"import", b"#include"), following)
            remark.is_doc = is_inner or gap > 1 or opens_file

    def _document(self, remark: RawComment) -> None:
        if remark.definition == ABSENT:
            self._facts.doc = plain(remark.text)
            remark.covers = 1, last_line(self._syntax.root)
        else:
            target = self._facts.definitions[remark.definition]
            target.doc = "\n".join(filter(None, [target.doc, plain(remark.text)]))
            remark.covers = target.start, target.end

    def _next_code(self, offset: int, stop: int = -1) -> int:
        passed = []
        while (found := _CODE.search(self._syntax.source, offset)) and found.start() != stop:
            if found.start() not in self._ends:
                break
            passed.append(found.start())
            offset = self._ends[found.start()]
        if stop < 0:
            self._ends.update(dict.fromkeys(passed, offset))  # a long run of comments is crossed once
        return found.start() if found else len(self._syntax.source)

    def _lines_from(self, offset: int, otherwise: tuple[int, int]) -> tuple[int, int]:
        """The lines of the statement that starts at the first code from `offset`."""
        found = _CODE.search(self._syntax.source, offset)
        if not found or found[0] in b")]}":
            return otherwise
        node = self._syntax.root.descendant_for_byte_range(found.start(), found.end())
        if node is None or node.start_byte != found.start():
            return otherwise
        for _ in range(_MAX_CLIMB):
            parent: Node | None = node.parent
            if not parent or parent.start_byte != node.start_byte or parent == self._syntax.root:
                break
            if parent.type.endswith(_RUNS) and node.is_named and parent.type != "expression_list":
                break
            node = parent
        return first_line(node), last_line(node)


def is_licence(text: str) -> bool:
    return bool(_LICENCE.search(text))


def _is_jsdoc(text: str, is_header: bool) -> bool:
    """Whether it is written for what follows it. A file's first block needs a function's tags for that."""
    if not text.startswith("/**") or text.startswith("/***") or _STANDS_ALONE.search(text):
        return False
    return not is_header or bool(_FUNCTION_TAG.search(text))


def plain(text: str) -> str:
    """A comment or docstring without its markers."""
    if string := _STRING.fullmatch(text):
        return inspect.cleandoc(string[2]).strip()
    if text.startswith("/*"):
        text = _STAR_MARGIN.sub("", text[2:].removesuffix("*/").strip("*!"))
    else:
        text = "\n" + _LINE_MARKER.sub("", text)
    if "</summary>" in text:  # C#
        text = _XML_TAG.sub("", _XML_NAME.sub(r"`\1`", _XML_PARAMETER.sub(r"\1: ", text)))
    return inspect.cleandoc(_DIRECTIVE.sub("", text)).strip()
