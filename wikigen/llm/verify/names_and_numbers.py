"""Every file, symbol, number and person that a sentence names must be in its source."""

import re
from collections.abc import Collection, Iterator
from http import HTTPStatus
from keyword import iskeyword

from wikigen.llm.verify import lexicon
from wikigen.llm.verify.clauses import ParsedText, Word
from wikigen.model.history import COMMIT_ID
from wikigen.text.tokens import stem

_COMMON = frozenset(lexicon.COMMON_ACRONYMS.split())
_NUMBER = re.compile(r"\d+(?:[,_]\d{3})*(?:\.\d+)*")
_SEPARATOR = re.compile(r"[^\w]+")
_COMMIT_ID = re.compile(rf"(?=.*\d)(?=.*[a-f]){COMMIT_ID.pattern}")
# A value that is made up to show a form, as in "patterns like `GET /users`". An identifier is no such value.
_EXAMPLE = re.compile(r"""\b(?:such as|like|for example,?) `[^`]*[ '"][^`]*`""")
_ACTS = frozenset(lexicon.ACTS.split())


def without_examples(claim: ParsedText) -> ParsedText:
    return ParsedText(_EXAMPLE.sub("", claim.text))


def unknown_name(claim: ParsedText, source: ParsedText, known: Collection[str], english: bool) -> str | None:
    """`known` holds, in lower case, the names that the graph ties to the source."""
    found = _pieces(source.text)
    for word in _names(claim, english):
        if not _is_found(word, source, found, known):
            return word.text
    return None


def unknown_number(claim: ParsedText, source: ParsedText, english: bool) -> str | None:
    given = {number for word in source.words for number in _numbers(word, plural=True)}
    given |= {number.rpartition(".")[0] for number in given}  # "3.5" says less than "3.5.1"
    given |= _statuses_named(source.text)
    for word in claim.words:
        spelt = english and word.lower in lexicon.NUMBER_WORDS and word.lower != "two"  # as in "the two"
        is_number = word.text[0].isdigit() and not _COMMIT_ID.fullmatch(word.lower)
        if (is_number or spelt) and not given.issuperset(_numbers(word)):
            return word.text
    return None


def names_from_graph(sentence: str, source: str, known: Collection[str]) -> tuple[str, ...]:
    """Those of the `known` names in the sentence that its source does not have."""
    said = {word.lower for word in ParsedText(sentence).words if word.is_name}
    said |= {part for name in said for part in _pieces(name)}
    return tuple(sorted(name for name in said if name in known and name not in source.lower()))


def _pieces(text: str) -> set[str]:
    """`src/app.py::App.run` has the parts src, app, py and run."""
    return set(_SEPARATOR.split(text.lower()))


def _statuses_named(text: str) -> set[str]:
    """`http.StatusUnauthorized` and `HttpStatus.UNAUTHORIZED` say 401."""
    squeezed = re.sub(r"[\W_]+", "", text).upper()
    return {str(each.value) for each in HTTPStatus if f"STATUS{each.name.replace('_', '')}" in squeezed}


def _names(claim: ParsedText, english: bool) -> Iterator[Word]:
    for word, following in zip(claim.words, [*claim.words[1:], None], strict=False):
        if word.text[0].isdigit() and not _COMMIT_ID.fullmatch(word.lower):
            continue
        # German capitalises every noun, so outside English a capital alone makes no name.
        if not english and word.text.istitle() and word.text.isalpha() and f"`{word.text}" not in claim.text:
            continue
        acts = english and following and following.lower in _ACTS and word.text.istitle() and word.claims
        if word.is_name or (acts and not word.lower.endswith("s")):
            yield word


def _is_found(word: Word, source: ParsedText, found: set[str], known: Collection[str]) -> bool:
    name = word.lower
    if name in known or name.removesuffix("s") in _COMMON or iskeyword(name):
        return True
    if _COMMIT_ID.fullmatch(name):
        return any(part.startswith(name) for part in found)
    if "/" in name and "." in name:  # a path is not made true by its folders being mentioned
        return name in source.text.lower()
    parts = _SEPARATOR.split(name)
    if len(parts) > 1:
        return name in source.text.lower() or all(part in found or part in known for part in parts)
    if name in found or name.removesuffix("s") in found or f"{name}s" in found:
        return True
    if any(name in part.split("_") for part in found):  # as `utf8` is in `to_utf8_bytes`
        return True
    # "Active Help" is a fair way to write ACTIVE_HELP.
    is_plain = word.text.isalpha() and len(word.stems) == 1
    return stem(name) in source.vocabulary and (is_plain or "_" not in name)


def _numbers(word: Word, plural: bool = False) -> list[str]:
    spelt = word.lower.removesuffix("s") if plural else word.lower
    if spelt in lexicon.NUMBER_WORDS:
        return [lexicon.NUMBER_WORDS[spelt]]
    if plural and word.lower == "one":
        return ["1"]
    plain = [re.sub("[,_]", "", number) for number in _NUMBER.findall(word.text)]
    return [
        (number.lstrip("0") or "0") if number.isdigit() else number.removesuffix(".0") for number in plain
    ]
