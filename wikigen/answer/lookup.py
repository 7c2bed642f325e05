"""Search for what people remember: an error, a name, a commit's subject or id, a ticket.

It reads the catalog's texts through, so it needs no index and misses nothing that the wiki shows.
"""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from wikigen.answer.json_output import Json, citation_json
from wikigen.answer.published_build import PublishedBuild
from wikigen.errors import UsageError
from wikigen.index.phrases import MANY_WORDS, Fit, Match, Phrase, plain_words, word_pairs
from wikigen.index.texts import PLACES, SearchedText, searched_texts, ticket_pattern, tickets_in
from wikigen.model.answers import MAX_QUESTION_LENGTH
from wikigen.model.evidence import Citation
from wikigen.model.graph import PART_LABELS
from wikigen.model.history import COMMIT_ID
from wikigen.model.ids import part_id
from wikigen.storage.catalog import Catalog

DEFAULT_HITS = 20
_HITS_IN_A_FILE = 5
_MOST_DECORATOR_LINES = 40  # A definition starts with them, and the line with its name is the hit.
_LONGEST_QUOTE = 400
_TEXTS_BY_WORDS = 400  # Of the texts with the rarest words, those with the most pairs are read closely.
_TEXTS_READ_CLOSELY = 40
_PLACE_DISCOUNT = 0.04  # what a near match loses for each step down `PLACES`


@dataclass(frozen=True, slots=True)
class Hit:
    citation: Citation
    fit: Fit  # "message" is a line of a file that gives the text once its values are filled in
    is_named: bool = False  # The text is its very name, id, number or subject.

    @property
    def is_partial(self) -> bool:
        return self.fit == "partial"


@dataclass(frozen=True, slots=True)
class _Found:
    text: SearchedText
    match: Match
    is_named: bool = False
    is_ticket: bool = False

    @property
    def line(self) -> int:
        return self.text.line + self.text.body.count("\n", 0, self.match.start) if self.text.is_file else 0


def lookup(build: PublishedBuild, text: str, limit: int = DEFAULT_HITS, folder: str = "") -> list[Hit]:
    """The best first. Partial hits come only where nothing is full. With a folder, only its files count."""
    _check(text)
    catalog, phrase = build.catalog, Phrase(text.encode(errors="replace").decode())
    folder = posixpath.normpath(folder.strip()).removesuffix(".")
    texts = _texts(catalog, folder)
    lowered = [each.body.lower() for each in texts]
    longest = max(phrase.all_words, key=len, default="")
    likely = [each for each, body in zip(texts, lowered, strict=True) if longest in body]
    full = [
        *(each for each in _definitions(catalog, phrase.text) if _is_in(each.text.key, folder)),
        *_identified(catalog, phrase, texts),
        *_full(phrase, likely),
    ] or list(_full(phrase, likely, inside_words=True))
    is_settled = any(each.is_named or each.is_ticket for each in full)
    near = [] if is_settled else list(_near(phrase, texts, lowered))
    chosen = islice(_distinct(_ranked(full, near)), limit)
    return [Hit(_citation(catalog, each), each.match.fit, each.is_named) for each in chosen]


def hit_json(hit: Hit) -> Json:
    return citation_json(hit.citation) | {"match": hit.fit}


def _check(text: str) -> None:
    if not text.strip():
        raise UsageError("The text to search for is empty; give a name or some words.")
    if len(text) > MAX_QUESTION_LENGTH:
        raise UsageError(f"The text has {len(text):,} characters; shorten it to {MAX_QUESTION_LENGTH:,}.")


def _is_in(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _texts(catalog: Catalog, folder: str) -> list[SearchedText]:
    if folder:
        files = catalog.files.many(path for path in catalog.roles if _is_in(path, folder))
        return list(searched_texts(files.values(), (), ()))
    commits = catalog.commits.all()
    refs = set(catalog.evidence_from.ids.keys()).difference(catalog.roles, (each.id for each in commits))
    threads = ([each for each in catalog.evidence_from.get(ref) if each.traits.is_thread] for ref in refs)
    return list(searched_texts(catalog.files.all(), commits, filter(None, threads), catalog.notes))


def _definitions(catalog: Catalog, name: str) -> Iterator[_Found]:
    parts = catalog.parts.many(part_id(label, name) for label in PART_LABELS)
    places = [(found[0].path, found[0].start) for found in parts.values() if found]
    if not re.search(r"\s", name):
        symbols = [*catalog.resolver.symbols(name), *catalog.resolver.constants(name)]
        places = [(symbol.path, symbol.start) for symbol in symbols[: 10 * DEFAULT_HITS]] + places
    if name in catalog.roles or re.search(r"\w[./]\w", name):
        places += [(path, 1) for path in catalog.resolver.paths(name)]
    files = catalog.files.many(path for path, _ in places)
    own_name = re.split(r"\.|::", name)[-1]
    for path, start in places:
        lines = files[path].text.split("\n")[start - 1 : start + _MOST_DECORATOR_LINES] or [""]
        sought = r"\w" if path.endswith(name) else re.escape(own_name)
        below = next((at for at, line in enumerate(lines) if re.search(sought, line)), 0)
        match = Match(0, len(lines[below]), "full")
        yield _Found(SearchedText(files[path].role, path, lines[below], start + below), match, is_named=True)


def _identified(catalog: Catalog, phrase: Phrase, texts: list[SearchedText]) -> Iterator[_Found]:
    """The commit or the thread of this id, and all that names this ticket in whatever spelling."""
    forge, asked = catalog.forge, phrase.text.lower()
    ticket = re.match(ticket_pattern(forge), phrase.text, re.IGNORECASE)
    number = ticket[1] if ticket else None
    is_commit = COMMIT_ID.fullmatch(asked)
    for text in texts:
        if (is_commit and text.place == "commit" and text.key.startswith(asked)) or text.ref.lower() == asked:
            yield _Found(text, Match(0, 0, "full"), is_named=True)
        elif (
            number
            and number.lstrip("!") in text.ref + text.body
            and (at := tickets_in(text, forge).get(number))
        ):
            yield _Found(text, Match(at[0], at[1], "full"), is_named=at[2], is_ticket=True)


def _full(phrase: Phrase, texts: list[SearchedText], inside_words: bool = False) -> Iterator[_Found]:
    for text in texts:
        for match in islice(phrase.full_matches(text.body, inside_words), 4 * _HITS_IN_A_FILE):
            is_subject = (
                not (text.is_file or match.start)
                and " " in phrase.text
                and plain_words(text.body.partition("\n")[0]) == phrase.all_words
            )
            yield _Found(text, match, is_named=is_subject)


def _near(phrase: Phrase, texts: list[SearchedText], lowered: list[str]) -> Iterator[_Found]:
    scores: Counter[int] = Counter()
    for word in dict.fromkeys(phrase.words):
        holding = [at for at, body in enumerate(lowered) if word in body]
        scores.update(dict.fromkeys(holding, round(10 * math.log(1 + len(texts) / (len(holding) + 1)))))
    pairs = [f" {pair} " for pair in word_pairs(phrase.words)]

    def promise(at: int) -> tuple[int, int, int]:
        words = f" {' '.join(plain_words(texts[at].body))} "
        return -sum(pair in words for pair in pairs), -scores[at], at

    by_words = sorted(scores, key=lambda at: (-scores[at], at))[:_TEXTS_BY_WORDS]
    # A short message may have a value between every two of its words, and so no pair.
    close = {*sorted(by_words, key=promise)[:_TEXTS_READ_CLOSELY], *by_words[:_TEXTS_READ_CLOSELY]}
    for text in (texts[at] for at in sorted(close)):
        yield from (_Found(text, match) for match in phrase.near_matches(text.body, text.is_file))


def _ranked(full: list[_Found], near: list[_Found]) -> list[_Found]:
    """Must agree with `ranked` in site/assets/search-texts.js."""
    best = 1.0 if full else max((each.match.share for each in near), default=0.0)
    near = [each for each in near if each.match.share >= best / 2 or each.match.words >= MANY_WORDS]
    messages = [each for each in near if each.match.fit == "message"]
    if full:
        return sorted([*full, *messages], key=_order)
    to_beat = max((each.match.share for each in messages), default=0.0)
    partial = [each for each in near if each.match.fit == "partial" and each.match.share > to_beat]
    return sorted([*messages, *partial], key=_near_order)


def _near_order(found: _Found) -> tuple[float, bool]:
    return -found.match.share * (1 - _PLACE_DISCOUNT * PLACES.index(found.text.place)), found.match.is_loose


def _order(found: _Found) -> tuple[bool, bool, bool, int, float]:
    place = PLACES.index(found.text.place)
    # A ticket is told of by its thread and its commits, and only mentioned in files.
    place = -place if found.is_ticket else place
    return not found.is_named, not found.is_ticket, found.match.is_loose, place, -found.match.share


def _distinct(ranked: Iterable[_Found]) -> Iterator[_Found]:
    shown: dict[str, list[range]] = {}
    for found in ranked:
        earlier, line = shown.setdefault(found.text.key, []), found.line
        if len(earlier) < _HITS_IN_A_FILE and not any(line in lines for lines in earlier):
            earlier.append(
                range(line, line + found.text.body.count("\n", found.match.start, found.match.end) + 1)
            )
            yield found


def _citation(catalog: Catalog, found: _Found) -> Citation:
    text, quote = found.text, _quote(found.text.body, found.match)
    if text.place == "note":
        return next(one for one in catalog.notes if (one.ref, one.text) == (text.key, text.body)).cite(
            text.body
        )
    if text.is_file:
        lines = (found.line, found.line + quote.count("\n"))
        around = [each for each in catalog.symbols_in.get(text.key) if each.start <= lines[0] <= each.end]
        inner = min(around, key=lambda each: (each.is_file, each.end - each.start), default=None)
        title = inner.qualified_name if inner and not inner.is_file else text.key
        url = catalog.forge.file_url(catalog.commit, text.key, lines)
        return Citation(
            "doc" if text.place == "doc" else "code", text.key, title, quote, lines, catalog.commit, url=url
        )
    if item := catalog.evidence.get(text.key):
        return replace(item.cite(quote), lines=None)
    commit = catalog.commits.many([text.key])[text.key]
    url = catalog.forge.commit_url(commit.id)
    return Citation(
        "commit", commit.id, commit.subject, quote, None, commit.id, commit.author, commit.date, url
    )


def _quote(body: str, match: Match) -> str:
    """The lines of the match, or of very long ones the part around it."""
    room = max(_LONGEST_QUOTE - (match.end - match.start), 0) // 2
    start = max(body.rfind("\n", 0, match.start) + 1, match.start - room)
    line_end = body.find("\n", match.end)
    end = min(line_end if line_end >= 0 else len(body), match.end + room, start + MAX_QUESTION_LENGTH)
    return body[start:end].rstrip()
