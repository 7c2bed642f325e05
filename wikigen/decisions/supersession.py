"""Which ADR replaces which. Either of the two may say so, by file, by number or by title."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from wikigen.model import Staged, grouped
from wikigen.sources.adrs.parser import AdrRecord
from wikigen.sources.adrs.recognition import record_name
from wikigen.sources.adrs.status import AdrLink
from wikigen.text.resolver import AdrNumbers

_SHORTEST_TITLE = 12


class AdrRegister:
    """Finds the ADR that another one links to, by its file, its number or its title."""

    def __init__(self, records: Mapping[str, AdrRecord], numbers: AdrNumbers) -> None:
        self.records, self._numbers = records, numbers
        self._by_name = grouped((record_name(path).lower(), path) for path in records)

    def linked(self, link: AdrLink, source: str) -> list[str]:
        by_file = [self._filed(file, source) for file in link.files]
        found = (
            by_file if any(by_file) else [self._numbers.numbered(number, source) for number in link.numbers]
        )
        if not any(found):
            words = link.words.lower()
            found = [
                path
                for path, record in self.records.items()
                if record.title.lower() == words.strip("\"'“”")
                or (len(record.title) >= _SHORTEST_TITLE and record.title.lower() in words)
            ]
        return [path for path in dict.fromkeys(found) if path]

    def _filed(self, file: str, source: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source), file))
        if path in self.records:
            return path
        return self._numbers.nearest(self._by_name.get(record_name(file.rstrip("/")).lower(), []), source)


def find_successors(register: AdrRegister) -> Staged[dict[str, str]]:
    """The ADR that superseded each one. No chain leads in a circle."""
    successors: dict[str, str] = {}
    warnings: list[str] = []

    def followed(path: str, links: Iterable[AdrLink], verb: str) -> Iterator[str]:
        for link in links:
            found = register.linked(link, path)
            is_elsewhere = re.search(r"https?://", " ".join((link.words, *link.files)))
            if link.binding and not found and not is_elsewhere:
                warnings.append(f'{path}: it {verb} "{link.words}", which is no one ADR of this repository.')
            yield from found

    for path, record in register.records.items():
        for later in followed(path, record.superseded_by, "is superseded by"):
            successors.setdefault(path, later)
    for path, record in register.records.items():
        for earlier in followed(path, record.supersedes, "supersedes"):
            if record.status not in ("proposed", "rejected"):  # only a decision that was taken can supersede
                successors.setdefault(earlier, path)
    for circle in _circles(successors):
        # Break the cycle at the newest ADR, which is the likeliest to still hold.
        del successors[max(circle, key=lambda path: (register.records[path].dates[:1], path))]
        warnings.append(f"These ADRs supersede each other in a circle: {' → '.join([*circle, circle[0]])}.")
    return successors, list(dict.fromkeys(warnings))


def _circles(successors: Mapping[str, str]) -> list[list[str]]:
    circles, seen = [], set[str]()
    for start in successors:
        chain, path = [], start
        while path in successors and path not in seen:
            seen.add(path)
            chain.append(path)
            path = successors[path]
        if path in chain:
            circles.append(chain[chain.index(path) :])
    return circles
