"""Whom each commit is credited to.

Addresses tell which names are one person. They are read anew by each build and never leave this module, so
nothing here is cached.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from wikigen.git.repository import Repository
from wikigen.history.streams import log_fields
from wikigen.model import grouped
from wikigen.text.bots import is_bot, is_ci_account, is_coding_agent
from wikigen.text.content_filter import ContentFilter

_MAX_NAME_LENGTH = 100
_MOST_SPELLINGS = 8  # An address with more names is a machine's or a team's.
_ALIKE = 4  # letters that two names share by more than chance
_ADDRESS = re.compile(r"\S*@\S+")
_CO_AUTHOR = re.compile(r"^[ \t]*co-authored-by:([^<>\n]{1,200})<([^<>\n]{0,200})>", re.I | re.MULTILINE)
_AIDED = re.compile(r" \(aider\)$")  # aider adds this to the name of the person who runs it
_NOBODY = (
    r"root|admin(?:istrator)?|none|nobody|unknown|anonymous|user(?:name)?|you|your[-_. ]?(?:e?mail|name)"
    r"|ubuntu|vagrant|pi|ec2-user|git(?:hub|lab)?|test|dev(?:eloper)?s?|team|ci|build|\[redacted\]"
)
_PLACEHOLDER_NAME = re.compile(_NOBODY, re.IGNORECASE)
_SHARED_ADDRESS = re.compile(
    rf"[^@]*|@.*|.*@(?:localhost(?:\.\w+)?|.*\(none\)|none|unknown)?|(?:.*[-+.])?(?:no|do-?not)[-_.]?reply@.*"
    rf"|(?:{_NOBODY}|devnull|support|engineering|opensource)@.*|(?:e?mail|name|me)@(?:example|email)\.\w+"
)


class Author(NamedTuple):
    name: str
    bot: bool = False
    agent: bool = False


class _Identity(NamedTuple):
    name: str
    address: str


def read_authors(
    repository: Repository, commits: Iterable[str], content_filter: ContentFilter
) -> dict[str, Author]:
    @cache
    def identity(name: str, address: str) -> _Identity:
        cleaned = content_filter.clean(_without_address(unicodedata.normalize("NFC", name)))[
            :_MAX_NAME_LENGTH
        ]
        return _Identity(_AIDED.sub("", cleaned), address.strip().lower())

    signed: dict[str, _Identity] = {}
    mapped: set[str] = set()
    for commit, name, address, written in log_fields(repository, commits, ("%H", "%aN", "%aE", "%an")):
        signed[commit] = identity(name, address)
        if name != written:
            mapped.add(signed[commit].name)

    helpers = {one for one in set(signed.values()) if is_coding_agent(*one) or is_ci_account(*one)}
    helped = [commit for commit, one in signed.items() if one in helpers]
    for commit, co_authors in _co_authors(repository, helped):
        people = filter(_is_person, (identity(*one) for one in co_authors))
        signed[commit] = next(people, signed[commit])

    commits_of = Counter(signed.values())
    names = _one_name_each(Counter({one: n for one, n in commits_of.items() if _is_person(one)}), mapped)
    authors = {one: Author(names[one]) if one in names else _machine(one) for one in commits_of}
    return {commit: authors[one] for commit, one in signed.items()}


def _without_address(name: str) -> str:
    """Some people give their address as their name. Its first half still tells them apart."""
    return " ".join(_ADDRESS.sub("", name[:1000]).split()) or name.partition("@")[0].strip() or "Unknown"


def _is_bot(one: _Identity) -> bool:
    return is_bot(one.name) or "[bot]" in one.address


def _is_person(one: _Identity) -> bool:
    return not (_is_bot(one) or is_coding_agent(*one) or is_ci_account(*one))


def _machine(one: _Identity) -> Author:
    """A coding agent explains its change as a person would, even from a bot's account."""
    bot = _is_bot(one) and not is_coding_agent(*one)
    return Author(one.name, bot=bot, agent=not bot)


def _co_authors(repository: Repository, commits: list[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """The names and addresses in each commit's trailers, after `.mailmap`."""
    named = {
        commit: [f"{name.strip()} <{address}>" for name, address in _CO_AUTHOR.findall(message)]
        for commit, message in log_fields(repository, commits, ("%H", "%B"))
    }
    contacts = sorted({contact for contacts in named.values() for contact in contacts})
    if contacts:
        output = repository.run("check-mailmap", "--stdin", stdin="\n".join([*contacts, ""]).encode())
        proper = dict(zip(contacts, output.decode(errors="replace").split("\n"), strict=False))
        for commit, own in named.items():
            parts = (proper.get(contact, contact).removesuffix(">").rpartition("<") for contact in own)
            yield commit, [(name.strip(), address) for name, _, address in parts if name.strip()]


def _one_name_each(commits_of: Counter[_Identity], mapped: set[str]) -> dict[_Identity, str]:
    """A person goes by the name that `.mailmap` gives, or else by the full name that they use most."""
    names: dict[_Identity, str] = {}
    for person in _people(sorted(commits_of)):
        uses: Counter[str] = Counter()
        for one in person:
            uses[one.name] += commits_of[one]
        best = max(
            sorted(uses),
            key=lambda name: (name in mapped, not _is_placeholder(name), _is_full(name), uses[name]),
        )
        names |= dict.fromkeys(person, best)
    # A login that stands alone at another address is still that person's, if nobody else uses it.
    owners = grouped((one.name, name) for one, name in names.items() if name != one.name)
    for one, name in names.items():
        is_login = not (name.istitle() or _is_placeholder(name))
        if name == one.name and is_login and len(set(owners.get(name, ()))) == 1:
            names[one] = owners[name][0]
    return names


def _people(identities: Sequence[_Identity]) -> Iterable[list[_Identity]]:
    """Identities are joined by a personal address or a full name. "Alex" alone may be two people."""
    by_address = grouped((one.address, one) for one in identities)
    by_name = grouped((one.name, one) for one in identities if _is_full(one.name))
    personal = (alike for address, alike in by_address.items() if not _is_shared(address, alike))
    person_of = {one: [one] for one in identities}
    for first, *others in (*personal, *by_name.values()):
        for other in others:
            kept, joined = person_of[first], person_of[other]
            if kept is not joined:
                kept += joined
                person_of |= dict.fromkeys(joined, kept)
    return {id(person): person for person in person_of.values()}.values()


def _is_shared(address: str, users: Sequence[_Identity]) -> bool:
    if len(users) > _MOST_SPELLINGS:
        return True
    names = [one.name for one in users]
    # People with a domain of their own use addresses such as git@their-name.org.
    domain = address.partition("@")[2]
    full = [_words(name) for name in names if _is_full(name)]
    is_own = any(
        len(part) >= _ALIKE and part in domain for words in full for part in (words[-1], "".join(words))
    )
    if _SHARED_ADDRESS.fullmatch(address) and not is_own:
        return True
    return any(_are_two_people(*pair) for pair in combinations(names, 2))


def _are_two_people(first: str, second: str) -> bool:
    """Proper names of one form and script with no word alike. A login may be anything, so it never counts."""
    ours, theirs = "".join(_words(first)), "".join(_words(second))
    if not (first.istitle() and second.istitle()) or _is_placeholder(first) or _is_placeholder(second):
        return False
    if _is_full(first) != _is_full(second) or ours.isascii() != theirs.isascii():
        return False
    return not any(
        word[:_ALIKE] in other for name, other in ((first, theirs), (second, ours)) for word in _words(name)
    )


def _words(name: str) -> list[str]:
    """In lower case, without accents and initials."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))
    return re.findall(r"\w{2,}", letters) or [letters]


def _is_full(name: str) -> bool:
    return " " in name and not _is_placeholder(name)


def _is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER_NAME.fullmatch(name))
