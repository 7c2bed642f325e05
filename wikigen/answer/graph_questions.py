"""Recognising a question about structure, and the code that it names."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from wikigen.answer.targets import resolve_target, target_of, target_of_name
from wikigen.errors import UsageError
from wikigen.model.answers import Question, Target
from wikigen.storage.catalog import Catalog

Form = Literal[
    "callers", "users", "importers", "subclasses", "callees", "imports", "bases", "impact", "tests", "chain"
]

_KIND = r"(?:function|method|class|module|file|struct|type|interface|trait|constant)"
_THINGS = r"(?:code|(?:function|method|module|file|type|struct|place)s?|class(?:es)?)"
_ASKER = rf"(?:who|what|which)(?: (?:other )?{_THINGS})?"
_CHANGE = r"(?:chang|modif|edit|touch|renam|remov|delet|refactor)\w*"
_BREAK = r"(?:(?:will|would|could|might|is|gets) )?(?:be )?(?:breaks?|affected|impacted)"
_LIST = r"(?:(?:what|which|who)(?: are)? |list |show(?: me)? |find )?(?:all )?(?:of )?(?:the )?"
_TOPIC = r"(?: (?P<topic>.+))?"


def _name(group: str) -> str:
    return rf"(?:the )?(?:{_KIND} )?[`'\"]?(?P<{group}>[\w./:#$@-]*\w)(?:\(\))?[`'\"]?(?: {_KIND})?"


_X, _Y = _name("first"), _name("second")
_FORMS: tuple[tuple[Form, str], ...] = (
    ("tests", rf"(?:what|which) tests (?:cover|reach|exercise|call|test|use|touch) {_X}"),
    ("tests", rf"(?:where |how )?(?:is|are) {_X} (?:tested|covered by (?:any )?tests)"),
    ("tests", rf"(?:(?:are|is) there (?:any |a )?|where are the )tests? (?:for|of) {_X}"),
    ("callers", rf"{_ASKER} (?:calls?|invokes?|is calling) {_X}{_TOPIC}"),
    ("callers", rf"{_LIST}(?:callers|call sites) of {_X}{_TOPIC}"),
    ("callers", rf"(?:from )?where (?:is|does) {_X} (?:get |being )?(?:called|invoked)(?: from)?"),
    ("importers", rf"{_ASKER} imports? {_X}{_TOPIC}"),
    ("users", rf"{_ASKER} (?:uses?|depends? on|references?|relies on) {_X}{_TOPIC}"),
    ("users", rf"where is {_X} (?:used|referenced|imported)"),
    (
        "subclasses",
        rf"{_ASKER} (?:inherits? from|extends?|implements?|subclass(?:es)?|derives? from) {_X}{_TOPIC}",
    ),
    ("subclasses", rf"{_LIST}(?:subclasses|implementations) of {_X}{_TOPIC}"),
    ("callees", rf"{_ASKER} does {_X} (?:call|invoke)"),
    ("imports", rf"{_ASKER} does {_X} (?:import|use|depend on)"),
    ("bases", rf"{_ASKER} does {_X} (?:inherit from|extend|implement)"),
    ("impact", rf"{_ASKER} {_BREAK} (?:if|when) {_X} (?:is |was |were |gets )?{_CHANGE}"),
    ("impact", rf"{_ASKER} {_BREAK} (?:if|when|by) (?:i |we |you |a )?{_CHANGE} (?:to |in )?{_X}"),
    ("impact", rf"(?:what is |what's )?(?:the )?impact of (?:a )?(?:{_CHANGE} (?:to )?)?{_X}"),
    ("impact", rf"what (?:does|would|will) (?:a )?{_CHANGE} (?:to )?{_X} (?:affect|break)"),
    ("impact", rf"if (?:i|we|you) {_CHANGE} {_X},? {_ASKER} {_BREAK}"),
    (
        "chain",
        rf"(?:how )?(?:does|can) {_X} (?:reach|get to|lead to|end up (?:in|at|calling)|call|depend on) {_Y}",
    ),
    ("chain", rf"(?:what is |what's |show )?(?:the )?(?:call |import )?(?:path|chain) from {_X} to {_Y}"),
)
_THIS = ("it", "this", "that")


@dataclass(frozen=True)
class StructureQuestion:
    form: Form
    subjects: list[Target]  # several when a name is ambiguous
    goals: list[Target]
    topic: str  # as in "which callers of X deal with retries"


def read_structure_question(catalog: Catalog, question: Question) -> StructureQuestion | None:
    """None unless the question has a known form and names code that exists."""
    text = " ".join(question.text.split()).rstrip("?.! ")
    # Compiling the patterns takes a while, and most questions are of another kind.
    if text.lower().startswith("why"):
        return None
    for form, pattern in _FORMS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            parts = found.groupdict()
            subjects, goals = (code_named(catalog, parts.get(key), question) for key in ("first", "second"))
            topic = parts.get("topic") or ""
            # "What uses session cookies?" is not about a symbol called `session`.
            is_one_phrase = (
                topic and found["first"].isalpha() and found["first"].islower() and " " not in topic
            )
            if subjects and (goals or form != "chain") and not is_one_phrase:
                return StructureQuestion(form, subjects, goals, topic)
    return None


def code_named(catalog: Catalog, name: str | None, question: Question) -> list[Target]:
    if not name:
        return []
    if name.lower() in _THIS:
        return _whole(catalog, question.focus) if question.focus else []
    try:
        return _whole(catalog, resolve_target(catalog, name))
    except UsageError:
        namesakes = catalog.resolver.symbols(name) or catalog.resolver.constants(name)
        paths = {symbol.id: symbol.path for symbol in namesakes}
        preferred = catalog.symbols.many(catalog.resolver.preferring_product(paths))
        return [target_of_name(catalog, symbol) for symbol in preferred.values()]


def _whole(catalog: Catalog, target: Target) -> list[Target]:
    """The symbol or module that it is or lies in, if it is code."""
    symbol = catalog.symbols.get(target.node)
    return [replace(target_of(symbol), other_definitions=target.other_definitions)] if symbol else []
