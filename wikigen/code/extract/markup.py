"""Reads a Vue, Svelte or Astro file into one script, in which a tag is a call and a loop is a loop."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikigen.code.extract.component_script import ComponentScript

DASH = "$"  # stands for the dash in a tag's name, so that the name keeps its length

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*)")
_ATTRIBUTE = re.compile(r"""\s*(?:(?P<end>/?>|\Z)|(?=\{)|(?P<name>[^\s=>/{]+|.)(?P<equals>\s*=\s*)?)""")
_VALUE = re.compile(r""""([^"]*)"|'([^']*)'|`([^`]*)`|([^\s>]*)""")
_BRACE = re.compile(r"[{}]")
_BRACE_OUTSIDE_STRINGS = re.compile(
    r"""[{}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|/\*.*?\*/|(?<=\s)//[^\n]*""",
    re.DOTALL,
)
_STYLE_COMMENT = re.compile(r"""(/\*.*?\*/|(?<=\s)//.*?(?=\n(?![ \t]*//)))|"[^"\n]*"|'[^'\n]*'""", re.DOTALL)
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript", "text/typescript")
_SCRIPT_LANGUAGES = ("", "js", "jsx", "ts", "tsx", "javascript", "typescript")
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
# Vue takes any other name for a component, so `<pagination>` is one and `<button>` is not.
_ELEMENTS = _VOID | frozenset(
    """a abbr address article aside audio b blockquote body button canvas caption circle cite code colgroup
    component data datalist dd defs del details dialog div dl dt ellipse em fieldset figcaption figure filter
    footer form g h1 h2 h3 h4 h5 h6 head header html i iframe image ins kbd label legend li line main map mark
    marker mask menu meter nav object ol optgroup option output p path pattern picture polygon polyline pre
    progress q rect s section select slot small span stop strong sub summary sup svg switch symbol table tbody
    td template text textarea tfoot th thead time title tr u ul use video view""".split()
)


class _Attribute(NamedTuple):
    name: str
    at: int
    start: int  # of its value, without quotes or braces
    end: int
    is_code: bool  # the value stood in braces


def read_markup(text: str, kind: str, grammar: str) -> ComponentScript:
    reader = {"vue": _VueReader, "svelte": _SvelteReader, "astro": _AstroReader}[kind](text, grammar)
    reader.read()
    return reader.script


class _MarkupReader:
    """What the three share: tags, attributes, scripts, styles and comments."""

    _opener = re.compile(r"[<{]")

    def __init__(self, text: str, grammar: str) -> None:
        self._text, self.script = text, ComponentScript(text, grammar)
        self._open: list[tuple[str, str]] = []  # each element or block, with the code that ends it

    def read(self, position: int = 0) -> None:
        text = self._text
        while found := self._opener.search(text, position):
            position = found.start()
            if found[0] != "<":
                position = self._interpolation(position)
            elif text.startswith("<!--", position):
                end = self._find("-->", position) + len("-->")
                self.script.comments.append((position, end))
                position = end
            elif tag := _TAG.match(text, position):
                position = self._close(tag[2], tag.end()) if tag[1] else self._element(tag)
            else:
                position += 1
        while self._open:
            self._close(self._open[-1][0], len(text))

    def _interpolation(self, start: int) -> int:
        """Reads what opens with a brace, and returns where to go on."""
        raise NotImplementedError

    def _attribute(self, attribute: _Attribute) -> str:
        """Returns the code that ends any block which it opens."""
        if attribute.is_code:
            self._expression(attribute.start, attribute.end)
        return ""

    def _component(self, tag: str) -> str:
        """The name that a tag calls, if any."""
        return tag if re.fullmatch(r"[A-Z]\w*|[A-Za-z]\w*(\.[A-Za-z]\w*)+", tag) else ""

    def _is_opaque(self, tag: str, values: dict[str, str]) -> bool:
        """Whether what the element holds is no markup."""
        return tag in ("script", "style") or "is:raw" in values

    def _element(self, tag: re.Match[str]) -> int:
        name = tag[2]
        attributes, position, is_closed = self._attributes(tag.end())
        values = {each.name: self._text[each.start : each.end] for each in attributes}
        if not is_closed and self._is_opaque(name, values):
            end = self._find(f"</{name}", position)
            self._opaque(name, values, position, end)
            return self._find(">", end)
        if component := self._component(name):
            self.script.add_markup("", tag.start(2), component, "();")
        self._open.append((name, "".join(map(self._attribute, attributes))))
        return self._close(name, position) if is_closed or name in _VOID else position

    def _opaque(self, tag: str, values: dict[str, str], start: int, end: int) -> None:
        if tag == "style":
            comments = _STYLE_COMMENT.finditer(self._text, start, end)
            self.script.comments += [found.span() for found in comments if found[1]]
        is_script = values.get("type", "") in _SCRIPT_TYPES and values.get("lang", "") in _SCRIPT_LANGUAGES
        if tag == "script" and is_script and not any(closer for _, closer in self._open):
            self.script.add_script(start, end)

    def _attributes(self, position: int) -> tuple[list[_Attribute], int, bool]:
        """Also gives where the tag ends, and whether it closes itself."""
        attributes, text = [], self._text
        while (found := _ATTRIBUTE.match(text, position)) and found["end"] is None:
            name, position = found["name"] or "", found.end()
            if name and not found["equals"]:
                attributes.append(_Attribute(name, found.start("name"), position, position, False))
            elif text.startswith("{", position):
                end = self._closing(position)
                attributes.append(_Attribute(name, found.start("name"), position + 1, end, True))
                position = min(end + 1, len(text))
            else:
                start, end, position = self._value(position)
                attributes.append(_Attribute(name, found.start("name"), start, end, False))
        assert found
        return attributes, found.end(), found["end"] == "/>"

    def _value(self, position: int) -> tuple[int, int, int]:
        """Where a value starts and ends, and where to go on."""
        value = _VALUE.match(self._text, position)
        assert value and value.lastindex
        return *value.span(value.lastindex), value.end()

    def _close(self, name: str, position: int) -> int:
        """Elements whose end tag was left out end with the one around them."""
        if any(opened == name for opened, _ in reversed(self._open)):
            opened = None
            while opened != name:
                opened, closer = self._open.pop()
                if closer:
                    self.script.add_markup(closer, position, "", "")
        return position

    def _find(self, what: str, start: int) -> int:
        found = self._text.find(what, start)
        return len(self._text) if found < 0 else found

    def _closing(self, start: int) -> int:
        return next(self._closings(start), len(self._text))

    def _closings(self, start: int) -> Iterator[int]:
        """Where a brace may close. An apostrophe in prose looks like a string, so there is a second guess."""
        for pattern in (_BRACE_OUTSIDE_STRINGS, _BRACE):
            depth = 0
            for token in pattern.finditer(self._text, start):
                depth += (token[0] == "{") - (token[0] == "}")
                if not depth:
                    yield token.start()
                    break

    def _expression(self, start: int, end: int) -> None:
        self._statement("[", start, end, "];")  # A list may also hold a spread, or only a comment.

    def _statement(self, before: str, start: int, end: int, after: str, closer: str = "") -> str:
        """Each is tried alone, so that a broken one costs no other. Returns `closer` if it was added."""
        code = self._text[start:end]
        if not self.script.parses(before + code + after + closer):
            self.script.note_error(start)
            return ""
        self.script.add_markup(before, start, code, after)
        return closer

    def _declare(self, pattern: str, position: int) -> str:
        """Opens a block in which the pattern's names hide those of the script."""
        return self._statement(f"{{let [{pattern}] = [];", position, position, "", "}")

    def _loop(self, patterns: str, start: int, end: int) -> str:
        """The first pattern takes each element, and the others its key or its position."""
        first, _, others = patterns.partition(",")
        if not self.script.parses(f"let {first} = 0"):  # The comma is one of the first pattern's own.
            first, others = "{}", patterns
        return self._statement(f"for (const {first} of (", start, end, f")) {{let [{others}] = [];", "}")


class _VueReader(_MarkupReader):
    _opener = re.compile(r"<|\{\{")
    _LOOP = re.compile(r"\s*\(?(.*?)\)?\s+(?:in|of)\s+", re.DOTALL)

    def _interpolation(self, start: int) -> int:
        end = self._text.find("}}", start)
        if end < 0:
            return start + 2
        self._expression(start + 2, end)
        return end + 2

    def _attribute(self, attribute: _Attribute) -> str:
        name, _, start, end, _ = attribute
        if start == end:
            return ""
        if name == "v-for" and (loop := self._LOOP.match(self._text, start, end)):
            return self._loop(loop[1], loop.end(), end)
        if name.startswith(("#", "v-slot", "slot-scope")):
            pattern = self._text[start:end]
            return self._statement(f"(({pattern}) => {{", start, start, "", "});")
        if name.startswith(("@", "v-on:")) and not self.script.parses(f"[{self._text[start:end]}]"):
            self._statement("{", start, end, "}")
        elif name.startswith(("@", ":", "v-")):
            self._expression(start, end)
        return ""

    def _component(self, tag: str) -> str:
        if tag in _ELEMENTS:
            return ""
        if re.fullmatch(r"[A-Za-z]\w*(-\w+)*", tag):
            return DASH.join(word[0].upper() + word[1:] for word in tag.split("-"))
        return super()._component(tag)

    def _is_opaque(self, tag: str, values: dict[str, str]) -> bool:
        """Beside the template stand blocks such as `<i18n>`, and a template may be in Pug."""
        if self._open:
            return tag in ("script", "style") or "v-pre" in values
        return tag != "template" or values.get("lang", "html") != "html"


class _SvelteReader(_MarkupReader):
    _KEYWORD = re.compile(r"\s*([#:@]|/(?=\w))(else if|\w+)\s*")
    _EACH = re.compile(r"\s+as\s+(?!const\b)([^()]*?)\s*(?:\((.*)\)\s*)?\Z", re.DOTALL)
    _OUTCOME = re.compile(r"\s+(?:then|catch)\b(.*)\Z", re.DOTALL)
    _DIRECTIVE = re.compile(r"(?:use|transition|in|out|animate):([A-Za-z_]\w*)")

    def _interpolation(self, start: int) -> int:
        end = self._closing(start)
        keyword = self._KEYWORD.match(self._text, start + 1, end)
        if keyword is None:
            self._expression(start + 1, end)
        elif keyword[0].split() == ["@const"]:
            self._statement("var ", keyword.end(), end, ";")
        elif keyword[1] == "@":
            self._expression(keyword.end(), end)
        else:
            if keyword[1] != "#":
                self._close("#", start)
            if keyword[1] != "/":
                self._open.append(("#", self._block(keyword[2], keyword.end(), end)))
        return end + 1

    def _block(self, keyword: str, start: int, end: int) -> str:
        if keyword == "each" and (each := self._EACH.search(self._text, start, end)):
            closer = self._loop(each[1], start, each.start())
            if each[2]:
                self._expression(*each.span(2))
            return closer
        if keyword == "snippet":
            return self._statement("function ", start, end, "{", "}")
        if keyword in ("then", "catch"):
            return self._declare(self._text[start:end], start)
        if keyword == "await" and (outcome := self._OUTCOME.search(self._text, start, end)):
            self._expression(start, outcome.start())
            return self._declare(outcome[1], outcome.start())
        return self._statement("{[", start, end, "];", "}")

    def _value(self, position: int) -> tuple[int, int, int]:
        """Braces in a quoted value hold code, which may have quotes of its own."""
        quote, end = self._text[position : position + 1], position + 1
        if quote not in ('"', "'"):
            return super()._value(position)
        while end < len(self._text) and self._text[end] != quote:
            end = self._closing(end) + 1 if self._text[end] == "{" else end + 1
        return position + 1, min(end, len(self._text)), min(end + 1, len(self._text))

    def _attribute(self, attribute: _Attribute) -> str:
        name, at, start, end, is_code = attribute
        if name.startswith("let:"):
            return self._declare(self._text[start:end] if is_code else name[4:].replace("-", "_"), start)
        if directive := self._DIRECTIVE.match(name):
            self._statement("", at + directive.start(1), at + directive.end(1), "();")
        position = start - is_code
        while (position := self._text.find("{", position, end)) >= 0:
            position = self._interpolation(position)
        return ""


class _AstroReader(_MarkupReader):
    _FRONT_MATTER = re.compile(r"\s*---(.*?\n)---", re.DOTALL)

    def read(self, position: int = 0) -> None:
        if found := self._FRONT_MATTER.match(self._text):
            self.script.add_script(*found.span(1))
        super().read(found.end() if found else position)

    def _interpolation(self, start: int) -> int:
        for end in self._closings(start):
            if self.script.parses(f"[{self._text[start + 1 : end]}]"):
                self.script.add_markup("[", start + 1, self._text[start + 1 : end], "];")
                return end + 1
        # Astro allows HTML where JSX does not, such as two roots. The tags in it are still read.
        return start + 1
