"""Whether an ADR holds, and which others it replaces or is replaced by."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from wikigen.model.evidence import Status
from wikigen.sources.adrs.vocabulary import STATUSES, SUPERSEDED_BY, SUPERSEDES
from wikigen.sources.markup import plain, shortened
from wikigen.text.dates import date_in, without_dates

_LEGEND = 3  # this many statuses side by side are a template's list of possible values, not a status
_MAX_STATEMENTS = 40
_THIS = r"(?:this|the) (?:adr|decision(?: record)?|record|document|rfc|proposal|one)"
_PREAMBLE = re.compile(
    rf"[\W\d_]*(?:x\] *)?(?:status\W+)?(?:{_THIS} (?:is|was|has been) )?"
    r"(?:(?:now|currently|fully|partially|partly|mostly|conditionally|provisionally|tentatively) )?",
    re.IGNORECASE,
)
_IN_PART = re.compile(
    r"\b(?:partial(?:ly)?|partly|in part|parts? of|portions?|sections?)\b|部分", re.IGNORECASE
)
_NOTHING = re.compile(
    r"\W*(?:n/?a|none|nil|null|no|nothing|not applicable|tb[ad]|无|なし)?\W*$|\W*(?:n/a|none)\b"
    r"|[{<](?!http|a )|.*\b(?:x{3,}|n{3,})\b",
    re.IGNORECASE,
)
_STRUCK = re.compile(r"~~.*?~~|<(s|del|strike)>.*?</\1>")
_BECOMES = re.compile(r"→|-+>|=>|\bthen\b")


def _relation(words: str, chinese: str) -> re.Pattern[str]:
    """A pattern for `words` and their target, at the start of a statement or of a clause in it."""
    opening = rf"(?:^[\W\d_]*|[.,;:(—–-][ *_]*| and |\b(?:is|was|been|{_THIS}|it) )"
    pattern = rf"{opening}(?:{words})(?![a-z])[*_:\s]*(?P<target>.*)|{chinese}"
    return re.compile(re.sub(r"\n *", "", pattern), re.IGNORECASE)


_SUPERSEDED_BY = _relation(
    SUPERSEDED_BY + r"|super[sc]ee?ded(?:\W+see| (?:on|in) \S+ by|(?=\W*\(?(?:\[|adr|by)))",
    r"被 ?(?P<before>.{1,200}?) ?(?:取代|替代)",
)
_SUPERSEDES = _relation(SUPERSEDES, r"(?:^|[，。；（ ])(?:取代|替代)了?[:：]? ?(?P<before>(?:\[|ADR).+)")
_ABOUT_ITSELF = re.compile(
    rf"[\W_]*(?:(?:note|warning|update|important)\W+)?(?:{_THIS} (?:is |was |has been )?(?:now )?)?"
    r"(?:super[sc]ee?de[sd]|(?:replaced by|replaces)\W+(?:adr|\d|\[))",
    re.IGNORECASE,
)
_FILE = re.compile(
    r"\]\(<?([^)#>]+)|(?:xref|link):([^\[#]+)|:doc:`(?:[^`<]*<)?([^`>]+)|([\w./%-]+\.(?:mdx?|rst|adoc))\b"
    r"|(?<![\w/-])(\w*-?\d+-[a-z][\w-]+)"
)
_NUMBER = re.compile(
    r"(?:^|[,&] ?| and )[\W_]*(\d{1,5})\b(?![-/.]\d)"
    r"|(?<![A-Za-z])(?:(?i:adr|rfc)|[A-Z]{2,4})[ _#-]{0,2}(\d{1,5})\b"
)


@dataclass(frozen=True, slots=True)
class AdrLink:
    """How one ADR names others."""

    words: str
    files: tuple[str, ...]
    numbers: tuple[int, ...]
    binding: bool  # it stands in a field or the status, so it is meant to lead somewhere


def read_status(values: Iterable[str]) -> tuple[Status, str | None]:
    """The status, and the words that give it. None where nothing, or only a legend, was written."""
    unread = None
    for value in values:
        statements = _statements(value)
        stated = [(status, words) for words in statements if (status := _status_of(words))]
        # "Partly superseded" is taken as the status only if no other status is given.
        if whole := [entry for entry in stated if not _ends_in_part(*entry)] or stated:
            return _latest(whole)
        unread = unread or next((words for words in statements if not _is_aside(words)), None)
    return "unknown", unread and shortened(unread)


def status_of_place(path: str, title: str) -> Status | None:
    """Some projects tell the status by a folder such as `drafts/`, or by a mark in the title."""
    marks = re.findall(r"^[\[(](\w+)[\])]|[\[(](\w+)[\])]$", title)
    words = [*map("".join, marks), posixpath.basename(posixpath.dirname(path)).removesuffix("s")]
    places = (
        word for word in words if word.lower() not in ("rfc", "proposal") and STATUSES.pattern.fullmatch(word)
    )
    return next(map(STATUSES.of, places), None)


def successors(fields: Sequence[str], statuses: Sequence[str], lines: Sequence[str]) -> tuple[AdrLink, ...]:
    return tuple(_links(_SUPERSEDED_BY, fields, statuses, lines))


def predecessors(fields: Sequence[str], statuses: Sequence[str], lines: Sequence[str]) -> tuple[AdrLink, ...]:
    return tuple(_links(_SUPERSEDES, fields, statuses, lines))


def _statements(value: str) -> list[str]:
    value = re.sub(r"(\([^()\n]*)\n(?=.)", r"\1 ", _STRUCK.sub("", value))
    lines = [line for line in value.split("\n") if not re.match(r"\s*[-*] \[ \]", line)]
    statements = [words for line in lines[:_MAX_STATEMENTS] if (words := _chosen(line))]
    listed = [words for words in statements if re.match(r"[-*+|] ?", words) and not date_in(words)]
    is_legend = len({_status_of(words) for words in listed} - {None}) >= _LEGEND
    return [words.strip("-*+>| ") for words in statements if not (is_legend and words in listed)]


def _chosen(line: str) -> str:
    """The line without markup. From a list of all possible statuses, only the one that is singled out."""
    words = re.sub(r"^\* ", "- ", line.strip())
    if len(set(STATUSES.all_in(plain(words)))) < _LEGEND or _BECOMES.search(words) or date_in(words):
        return plain(words)
    bold = re.findall(r"\*\*([^*]+)\*\*", words)
    before_legend = re.match(r"([^(\[{|/,]+)[(\[{]", plain(words))
    return bold[0] if len(bold) == 1 else before_legend[1].strip() if before_legend else ""


def _status_of(words: str) -> Status | None:
    """Only the word that a statement leads with counts: "Refinement completed" is no status."""
    if re.match(r"\{|\w+ ?\| ?\w+$", words) and len(STATUSES.all_in(words)) > 1:
        return None
    statuses = []
    for step in _BECOMES.split(without_dates(words)):
        preamble = _PREAMBLE.match(step)
        statuses.append(STATUSES.of(step[preamble.end() if preamble else 0 :]))
    status = next(filter(None, reversed(statuses)), None)
    has_no_successor = (
        (found := _SUPERSEDED_BY.search(words)) and found["target"] and _NOTHING.match(found["target"])
    )
    return None if status == "superseded" and has_no_successor else status


def _ends_in_part(status: Status, words: str) -> bool:
    return status in ("superseded", "deprecated") and bool(_IN_PART.search(words[:40]))


def _latest(stated: Sequence[tuple[Status, str]]) -> tuple[Status, str]:
    """In a dated log the last entry wins; otherwise the first, unless a later line ends its life."""
    dated = [(date, index) for index, (_, words) in enumerate(stated) if (date := date_in(words))]
    status, words = stated[max(dated)[1] if len(dated) > 1 else 0]
    if status in ("proposed", "accepted"):
        undated = (entry for entry in stated if len(dated) < 2 or not date_in(entry[1]))
        status, words = next(
            (entry for entry in undated if entry[0] in ("superseded", "deprecated")), (status, words)
        )
    return status, shortened(words)


def _is_aside(words: str) -> bool:
    """Whether the words are a placeholder or a link to another ADR, and so need no warning."""
    return bool(_NOTHING.match(words) or _SUPERSEDES.search(words) or _SUPERSEDED_BY.search(words))


def _links(
    relation: re.Pattern[str], fields: Sequence[str], statuses: Sequence[str], lines: Sequence[str]
) -> Iterator[AdrLink]:
    targets = [(value, True) for value in fields if not _IN_PART.search(plain(value))]
    paragraphs = (
        part
        for value in statuses
        for part in re.split(r"\n\s*\n(?!\s*[-*] +\[)|\n(?=\W*[A-Z][a-z]+ )", value)
    )
    statements = [(" ".join(_STRUCK.sub("", paragraph).split()), True) for paragraph in paragraphs]
    statements += [(line, False) for line in lines if _ABOUT_ITSELF.match(line)]
    for statement, binding in statements:
        found = relation.search(statement)
        if found and not _IN_PART.search(plain(statement[: found.start() + 60])) and _chosen(statement):
            targets.append((found["target"] or found["before"] or "", binding))
    for target, binding in targets:
        target = re.split(r"(?<=[a-z)\]])[.;] +[A-Z]", target)[0]
        words = plain(target)
        if not _NOTHING.match(words):
            files = (unquote("".join(found)).strip() for found in _FILE.findall(target))
            numbers = (int("".join(found)) for found in _NUMBER.findall(words))
            yield AdrLink(shortened(words.rstrip(".")), tuple(files), tuple(dict.fromkeys(numbers)), binding)
