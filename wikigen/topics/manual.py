"""The sections of the project's own documentation, by what their headings name."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence
from wikigen.topics.vocabulary import TopicKey, key_of, name_words, prose_words, term_of

_LONGEST_HEADING = 7  # words
# These tell how the project is run, and not what it does.
_ABOUT_THE_PROJECT = re.compile(
    r"(?i)(^|/)(\.\w+|tests?|community|examples?|bench\w*)/"
    r"|(?<![a-z])(contribut|conduct|security\.|licen[sc]e|change|release|history|install|authors|sponsor"
    r"|govern|roadmap|agents\.|claude\.|upgrad|migrat|deploy)"
)
_LEAD = re.compile(
    r"(?i)^(?:\d+\. *)?"
    r"(?:(?:and|using|working with|about|how to|the|an?|your|custom|configuring|adding|enabling) )*"
)
# These use the product to build something else, so their headings are about that.
_WORKED_EXAMPLE = re.compile(r"(?i)tutorial|pattern|recipe|cookbook|how-?to|blog")
_BETWEEN = re.compile(r"(?i)\s+(?:and|or|&|vs\.?)\s+|\s*[,/]\s*")


@dataclass(frozen=True, slots=True)
class ManualSection:
    evidence: Evidence
    heading: str
    subjects: dict[TopicKey, str]  # what the heading is wholly about, each as it is written there
    terms: frozenset[str]  # of the heading
    page_terms: frozenset[str]  # of the document's title
    is_title: bool  # It opens its document.
    is_local: bool  # It stands beside code, and so names the details of its own folder.


def read_manual(corpus: Corpus, code_paths: Iterable[str]) -> list[ManualSection]:
    code_folders = set(map(posixpath.dirname, code_paths)) - {""}
    found = []
    for item in corpus.knowledge.evidence.values():
        if not item.traits.is_document or not item.lines or _ABOUT_THE_PROJECT.search(item.ref):
            continue
        page, _, heading = item.title.rpartition(": ")
        words = prose_words(heading)
        if not 0 < len(words) <= _LONGEST_HEADING:
            continue
        # A reference heads its sections with names in the code, such as `retry` or `extend(options)`.
        plain = re.sub(r"`|\(.*\)|^[\w`]+\.(?=\w)", "", heading)
        phrases = [_LEAD.sub("", phrase).strip() for phrase in _BETWEEN.split(plain)]
        subjects = {
            key: phrase
            for phrase in phrases
            if re.fullmatch(r"[^\W_]+([ -][^\W_]+)?", phrase) and (key := key_of(_heading_words(phrase)))
        }
        words = [part for word in words for part in _heading_words(word)]
        terms, page_terms = (frozenset(map(term_of, each)) for each in (words, prose_words(page)))
        is_local = posixpath.dirname(item.ref) in code_folders
        found.append(ManualSection(item, heading, subjects, terms, page_terms, not page, is_local))
    return found


def _heading_words(phrase: str) -> list[str]:
    return name_words(phrase) if re.fullmatch(r"[a-z]+[A-Z][a-z]+", phrase) else prose_words(phrase)


def sections_about(manual: list[ManualSection], key: TopicKey) -> list[ManualSection]:
    """The best first: a document on it, then a section on it alone, then one that names it."""

    def merit(section: ManualSection) -> float:
        is_named = section.terms.issuperset(key)
        return (
            3 * (key in section.subjects)
            + 2 * is_named * len(key) / len(section.terms)
            + 5 * (section.is_title and is_document_on(section.evidence.ref, key))
            + 0.5 * section.page_terms.issuperset(key)
            - 5 * is_worked_example(section.evidence.ref)
            + min(len(section.evidence.text), 1000) / 2000
        )

    about = [
        one
        for one in manual
        if is_document_on(one.evidence.ref, key) or (one.terms.issuperset(key) and not one.is_local)
    ]
    return sorted(about, key=lambda one: (-merit(one), one.evidence.id))


def is_worked_example(path: str) -> bool:
    return bool(_WORKED_EXAMPLE.search(path))


def is_document_on(path: str, key: TopicKey) -> bool:
    return key in _document_keys(path)


@lru_cache(maxsize=1 << 12)
def _document_keys(path: str) -> tuple[TopicKey, TopicKey]:
    """By the name of the file, or of the folder whose index it is."""
    folder, file = posixpath.split(path)
    name = file.partition(".")[0]
    name = posixpath.basename(folder) if name.strip("_").lower() in ("index", "readme") else name
    return key_of(name_words(name)), (term_of("".join(name_words(name))),)
