"""Claims that one thing calls, imports or inherits from another, tested against the graph.

The graph misses what is only known at run time. So a claim is refuted only if the code of its subject
does not even mention its object.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from wikigen.graph.reach import onwards
from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.graph import Graph
from wikigen.model.ids import NodeId, is_inside
from wikigen.text.resolver import Resolver

_MOST_MEANINGS = 12  # A name that has more says too little to be tested.
_STEPS = {"CALLS": 2, "IMPORTS": 1, "INHERITS_FROM": 6}  # A call through one helper is fairly called a call.
_VERBS = {"CALLS": "call", "IMPORTS": "import", "INHERITS_FROM": "inherit from"}
_ACTIVE = {
    "CALLS": r"calls?|invokes?|delegates? (?:(?:its|the) (?:\w+ ){1,3})?to",
    "IMPORTS": r"imports?",
    "INHERITS_FROM": r"inherits? from|derives? from|subclasses|is a subclass of",
}
_PASSIVE = {"CALLS": r"called|invoked", "IMPORTS": r"imported", "INHERITS_FROM": r"subclassed|inherited"}

_NAME = r"`[^`]+`"
_NOUN = r"(?: (?:function|method|module|class|file|helper))?"
_NAMES = rf"(?:the )?{_NAME}{_NOUN}(?:(?:,| and|, and| or) (?:the )?{_NAME}{_NOUN}(?=[,.;]|$| and| or))*"
_ADVERB = r"(?:(?:then|first|also|only|always|itself|finally|directly|simply|in turn) )?"
_DENIAL = r"(?P<denial>(?:does )?(?:not|never) )?"
_SUBJECT = re.compile(
    rf"(?:^|[,;:] (?:and |but |while |whereas |so )?| (?:and|while|whereas|because) )(?:[Tt]he )?"
    rf"({_NAME}){_NOUN}(?= {_ADVERB}(?:never )?(?!as |its |this )[a-z]+s\b)"
)
_OTHER_SUBJECT = re.compile(
    r"\b(?:which|that|who|whose|when|if|so|where|while)\b|[,;] (?:and )?(?:the|an?|each) "
)
_MEANS = re.compile(rf" (?:uses|using|relies on|via|through|by calling) (?:the )?({_NAME})")
_LEAVES_SUBJECT = re.compile(
    r"[,;:]|\w+ed\b|\b(?:is|are|was|not|never|which|that|when|if|so|for|to|without)\b"
)


@dataclass(frozen=True, slots=True)
class Relation:
    subject: str
    edge: str
    target: str
    is_denied: bool = False
    is_loose: bool = False  # Its verb means a call only if the target is a function.


@dataclass(frozen=True)
class CodeFacts:
    """Today's code, in a build or in a published wiki."""

    graph: Graph
    resolver: Resolver
    file: Callable[[str], SourceFile | None]

    @classmethod
    def of(cls, snapshot: Snapshot, code: CodeGraph, graph: Graph) -> "CodeFacts":
        return cls(graph, Resolver.of(snapshot, code, {}), snapshot.files.get)

    def bodies(self, name: str) -> list[str]:
        """The code of each function that the name may mean."""
        return [self._text(symbol) for symbol in self._functions(name)]

    def refutation(self, sentence: str) -> str | None:
        for one in relations_in(sentence):
            if self._is_refuted(one):
                verb = f"does {_VERBS[one.edge]}" if one.is_denied else f"does not {_VERBS[one.edge]}"
                return f"in today's code, {one.subject} {verb} {one.target}"
        return None

    def _is_refuted(self, relation: Relation) -> bool:
        subjects = self._subjects(relation)
        targets = [one.id for one in self.resolver.symbols(relation.target)] + self.resolver.paths(
            relation.target
        )
        if not subjects or (relation.is_loose and not self._is_called(relation.target, subjects)):
            return False
        if relation.is_denied:
            # Only what is stated without a condition is refuted by one edge.
            return all(self._reaches(node, relation.edge, targets, 1) for node in subjects)
        names = re.findall(r"[\w$]+", relation.target)
        word = names[-2 if self.resolver.paths(relation.target) and names[1:] else -1] if names else ""
        mention = re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")
        return not any(
            mention.search(text) or self._reaches(node, relation.edge, targets, _STEPS[relation.edge])
            for node, text in subjects.items()
        )

    def _subjects(self, relation: Relation) -> dict[str, str]:
        """The nodes that the subject may mean, each with its code."""
        name = relation.subject
        if paths := self.resolver.paths(name):
            files = filter(None, map(self.file, paths[:_MOST_MEANINGS]))
            return {file.path: file.text for file in files} if len(paths) <= _MOST_MEANINGS else {}
        if relation.edge == "CALLS":
            return {symbol.id: self._text(symbol) for symbol in self._functions(name)}
        classes = [one for one in self.resolver.symbols(name) if one.label == "Class"]
        is_testable = relation.edge == "INHERITS_FROM" and len(classes) <= _MOST_MEANINGS
        return {symbol.id: self._text(symbol) for symbol in classes} if is_testable else {}

    def _functions(self, name: str) -> list[Symbol]:
        """Nothing if the name may mean a type, whose methods need not be written inside it."""
        symbols = self.resolver.symbols(name)
        is_clear = len(symbols) <= _MOST_MEANINGS and all(one.label == "Function" for one in symbols)
        return symbols if is_clear else []

    def _is_called(self, name: str, near: Iterable[str]) -> bool:
        """Whether it is a function of the project, or one that the files of these nodes call."""
        files = filter(None, (self.file(NodeId.parse(node).path) for node in near))
        call = re.compile(rf"(?<![\w.]){re.escape(name)}\(")
        is_foreign = not self.resolver.symbols(name) and any(call.search(file.text) for file in files)
        return is_foreign or bool(self._functions(name))

    def _reaches(self, node: str, edge: str, targets: list[str], steps: int) -> bool:
        types = [edge, "OVERRIDDEN_BY"] if edge == "CALLS" and steps > 1 else [edge]
        reached = (one for level in islice(onwards(self.graph, [node], types), steps) for one in level)
        return any(one == target or is_inside(one, target) for one in reached for target in targets)

    def _text(self, symbol: Symbol) -> str:
        """Without the head of its definition, where its own name would pass for a call."""
        file = self.file(NodeId.parse(symbol.id).path)
        text = "\n".join(file.text.split("\n")[symbol.start - 1 : symbol.end]) if file else ""
        return re.sub(rf"\b{re.escape(symbol.name)}\b", "", text, count=1)


def relations_in(sentence: str) -> Iterator[Relation]:
    """Those that the sentence states in the present tense, between names in backticks."""
    is_qualified = bool(
        re.search(r"\b(?:if|when|unless|until|for|on|with|without|before|after)\b", sentence, re.I)
    )
    for edge, verbs in _ACTIVE.items():
        for found in re.finditer(rf" {_DENIAL}{_ADVERB}(?:{verbs}) (?P<names>{_NAMES})", sentence):
            subject = _subject_of_verb(sentence, found.start())
            if subject and not (found["denial"] and is_qualified):
                yield from (
                    Relation(subject, edge, one, bool(found["denial"])) for one in _names(found["names"])
                )
    for found in _MEANS.finditer(sentence):
        subjects = [one for one in _SUBJECT.finditer(sentence) if one.end() <= found.start()]
        between = sentence[subjects[-1].end() : found.start()] if subjects else ","
        if not _LEAVES_SUBJECT.search(between):
            yield Relation(_bare(subjects[-1][1]), "CALLS", _bare(found[1]), is_loose=True)
    for edge, verbs in _PASSIVE.items():
        pattern = rf"(?P<target>{_NAME}){_NOUN} is {_ADVERB}(?:{verbs}) (?:by|from) (?P<names>{_NAMES})"
        for found in re.finditer(pattern, sentence):
            # "Is imported from" names where a thing is defined, not who imports it.
            if edge == "CALLS" or " from " not in found[0]:
                yield from (Relation(one, edge, _bare(found["target"])) for one in _names(found["names"]))


def subject_before(sentence: str, position: int) -> str:
    """The name that the clause at `position` is about; empty where that is in doubt."""
    subjects = [found for found in _SUBJECT.finditer(sentence) if found.end() <= position]
    return _bare(subjects[-1][1]) if subjects else ""


def _subject_of_verb(sentence: str, position: int) -> str:
    before = sentence[:position]
    if relative := re.search(rf"({_NAME}), which$", before):
        return _bare(relative[1])
    subjects = [found for found in _SUBJECT.finditer(sentence) if found.end() <= position]
    between = before[subjects[-1].end() :] if subjects else "."
    # A later verb shares the subject only if it is joined to the first, and nothing else came between.
    is_shared = between.endswith((",", " and")) and not _OTHER_SUBJECT.search(between)
    return _bare(subjects[-1][1]) if not between or is_shared else ""


def _names(text: str) -> list[str]:
    return [_bare(name) for name in re.findall(_NAME, text)]


def _bare(name: str) -> str:
    return name.strip("`").partition("(")[0]
