"""The sentence in which the project's documents say what a file or a folder is for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from wikigen.model.corpus import Corpus
from wikigen.pages.quotes import BRIEF, FileExcerpt, opening_of
from wikigen.sources.sections import without_code

_FEWEST_WORDS = 3
# These tell of the past, or of the reader's own project, whose files may have the same names.
_NOT_OF_TODAY = re.compile(
    r"(?i)change(s|log)|history|news|releas|upgrad|migrat|tutorial|quick-?start|example|blog|pattern|adrs?/"
    r"|decisions/|rfcs?/|postmortem"
)
_NAME = r"(?:\*\*)?\[?(?::\w+:)?`{1,2}~?(?P<name>[\w./-]{2,200})`{1,2}(?:\]\([^)\s]*\))?(?:\*\*)?"
_VERB = (
    r"(?:contains?|holds?|handles?|provides?|implements?|defines?|houses?|manages?|wraps?|exposes?"
    r"|is (?:where|responsible|the|an?|for))\b"
)
_FORMS = (
    re.compile(rf"(?m)^[ \t]*[-*+] +{_NAME} *(?::|-+|–|—) +(?P<words>\S.*(?:\n +[^\s*+-].*)*)"),
    re.compile(rf"(?m)^\| *{_NAME} *\| *(?P<words>[^|\n]+)"),
    re.compile(
        rf"(?m)(?:^(?:[ \t]*[-*+] )?|(?<=\. ))(?P<words>(?:The )?{_NAME}"
        rf"(?: (?:module|package|directory|folder|file|app|crate))? {_VERB}(?:.+\n?){{1,4}})"
    ),
)


def find_mentions(corpus: Corpus) -> dict[str, FileExcerpt]:
    """By the path of a module or a folder of modules. Only a name that fits one place counts."""
    places: dict[str, set[str]] = defaultdict(set)
    for path in corpus.code.by_path:
        parts = path.split("/")
        for end in range(1, len(parts) + 1):
            for start in range(max(end - 4, 0), end):
                name, place = "/".join(parts[start:end]), "/".join(parts[:end])
                places[name if end == len(parts) else f"{name}/"].add(place)
                if end - start > 1 and path.endswith(".py"):
                    places[name.removesuffix(".py").replace("/", ".")].add(place)
    found: dict[str, FileExcerpt] = {}
    for path, file in corpus.snapshot.files.items():
        if file.role == "doc" and path not in corpus.code.by_path and not _NOT_OF_TODAY.search(path):
            for name, excerpt in _described(path, file.text[:100_000]):
                name = posixpath.normpath(name).lstrip("/") + ("/" if name.endswith("/") else "")
                # A bare word may be anything, so it names a folder only with a slash or the word "folder".
                is_folder = "/" in name or re.search(r"` (package|directory|folder|app|crate)", excerpt.text)
                fitting = places.get(name) or (places.get(f"{name}/") if is_folder else None)
                if fitting and len(fitting) == 1:
                    place = min(fitting)
                    is_module = place in corpus.code.by_path
                    found.setdefault(place, replace(excerpt, source=place) if is_module else excerpt)
    return found


def _described(path: str, text: str) -> Iterator[tuple[str, FileExcerpt]]:
    if "`" not in text:
        return
    prose = without_code(text)
    for found in (found for form in _FORMS for found in form.finditer(prose)):
        span = opening_of(found["words"], BRIEF, 1)
        start, end = (found.start("words") + at for at in span or (0, 0))
        if len(text[start:end].split()) >= _FEWEST_WORDS:
            line = text.count("\n", 0, start) + 1
            yield found["name"], FileExcerpt("doc", path, line, text[start:end], path)
