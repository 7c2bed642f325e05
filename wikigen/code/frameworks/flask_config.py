"""Flask's `app.config`: the classes and modules that fill it, and the code that reads it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wikigen.code.application.codebase import Codebase, is_module
from wikigen.code.application.environment import VARIABLE, default_of, variable_read_in
from wikigen.code.application.findings import Findings
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity
from wikigen.model import grouped
from wikigen.model.application import Location
from wikigen.model.ids import part_id


class ConfigEntry(NamedTuple):
    value: Term
    location: Location

    @property
    def variable(self) -> str:
        """The environment variable that it is taken from, which is then the setting."""
        line = self.value.unit.text.split("\n")[self.location.start - 1].partition("#")[0]
        # One line of a call may give several entries, so only an assignment is read whole.
        is_assignment = re.match(r"\s*[A-Z]\w*\s*[:=]", line) and not line.rstrip().endswith(",")
        return variable_read_in(f"{self.value.source}\n{line if is_assignment else ''}")


class FlaskConfig:
    def __init__(self, code: Codebase) -> None:
        self._code = code

    def text_of(self, term: Term) -> str:
        """Its text, where a key of the configuration stands for its default if it has only one."""
        origins = term.origins(from_callers=False)
        key = _key_of(origins[0]) if len(origins) == 1 else ""
        if any(each.expr.want == "store" for each in self._uses.get(key, ())):
            return HOLE
        if key not in self._entries:
            return self._code.path_of(term)
        texts = {each.value.text if each.value else HOLE for each in self._entries[key]}
        return texts.pop() if len(texts) == 1 else HOLE

    def read(self, found: Findings) -> None:
        for key, entries in self._entries.items():
            variables = sorted({each.variable for each in entries} - {""})
            for value, location in entries if not variables else ():
                # A tuple or a dictionary may hold a password under a name that tells nothing.
                is_plain = all(each.op == "literal" for each in value.origins(from_callers=False))
                found.setting(
                    key,
                    location,
                    None,
                    default_of(value) if is_plain and not self._is_reset(key, value) else "",
                )
            for use in self._uses.get(key, ()):
                for name in variables or [key] if use.expr.want != "store" else ():
                    found.access(use.scope, "READS", part_id("Setting", name), use.expr.line)

    def _is_reset(self, key: str, value: Term) -> bool:
        """Whether the code gives the key another value later, so that the first is not its default."""
        if any(each.expr.want == "store" for each in self._uses.get(key, ())):
            return True
        text = value.unit.text if value else ""
        blocks = re.split(r"(?m)^class ", text)
        return any(len(re.findall(rf"(?m)^\s*{key} *[-+*/|]?=(?!=)", block)) > 1 for block in blocks)

    @cached_property
    def _entries(self) -> dict[str, list[ConfigEntry]]:
        calls = self._code.calls("from_object", "from_mapping")
        pairs = (pair for call in calls if call.receiver.name == "config" for pair in self._loaded_by(call))
        return grouped(pair for pair in dict.fromkeys(pairs) if VARIABLE.fullmatch(pair[0]))

    @cached_property
    def _uses(self) -> dict[str, list[Term]]:
        units = dict.fromkeys(each.unit for each in self._code.mentions("config"))
        terms = (each for unit in units for each in self._code.terms(unit, "index", "call"))
        return grouped((key, each) for each in terms if (key := _key_of(each)))

    def _loaded_by(self, call: Term) -> Iterator[tuple[str, ConfigEntry]]:
        if call.name == "from_mapping":
            for key, value in (call.argument(0).fields | call.options).items():
                yield key, ConfigEntry(value, (value or call).location)
            return
        for holder in (each for given in call.argument(0).origins() for each in self._holders(given)):
            seen: set[str] = set()
            for owner in self._code.ancestors(holder) if holder.kind == "class" else [holder]:
                for key, binding in self._code.fields(owner):
                    place = Location(owner.unit.path, binding.line, binding.line)
                    if key not in seen:
                        seen.add(key)
                        yield key, ConfigEntry(self._code.term(owner.unit, binding.value), place)

    def _holders(self, given: Term) -> list[Entity]:
        """The classes or modules that a value may be: itself, an instance, a table's row or a dotted name."""
        rows = given.receiver.fields.values() if given.op == "index" or given.name == "get" else ()
        found: list[Entity] = []
        for term in rows or [given]:
            found += self._named(term.word) if term.word else []
            for value in term.values:
                if value.kind in ("type", "instance") and value.entity:
                    found.append(value.entity)
                elif value.space and value.space.unit:
                    found.append(value.space.unit.top)
        return [each for each in found if each.unit in self._code.units]

    def _named(self, import_name: str) -> list[Entity]:
        dotted = import_name.replace(":", ".")
        module, _, name = dotted.rpartition(".")
        found: list[Entity | None] = []
        for unit in self._code.units:
            if is_module(unit.path, dotted):
                found.append(unit.top)
            elif is_module(unit.path, module):
                found.append(self._code.inner(unit.top, name))
        known = [each for each in found if each]
        return known if len(known) == 1 else []


def _key_of(term: Term) -> str:
    """The `X` of `app.config["X"]` and of `app.config.get("X")`."""
    is_lookup = term.op == "index" or (term.op == "call" and term.name == "get")
    return term.part(1).word if is_lookup and term.receiver.name == "config" else ""
