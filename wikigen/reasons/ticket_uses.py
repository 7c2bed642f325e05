"""Which uses of one number mean the same ticket. A fork, or a move to another forge, counts from 1 again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import pairwise

from wikigen.model import grouped
from wikigen.model.evidence import Discussions, Evidence
from wikigen.model.history import Commit
from wikigen.text.tokens import topic_terms

_DAY = 24 * 3600
_YEAR = 365 * _DAY
# How long one change may take to land. Some teams end the subject of each of its commits with `(#12)`.
_LONGEST_MERGE = 60 * _DAY
_FEWEST_REUSED = 3  # Fewer numbers that were merged twice may have been mistyped.
_LEAST_REUSED = 0.05  # of the merges of their time; fewer are slips, or came with another project's history

Spell = list[Evidence]  # the messages that mean one ticket by its number, in order of time


def seconds_of(day: str | None) -> int:
    """0 if the day is not known."""
    return (date.fromisoformat(day) - date(1970, 1, 1)).days * _DAY if day else 0


def predates(written: int, opened: int) -> bool:
    """Whether a text is too old to mean a ticket. An import may date a ticket later than it was opened."""
    return 0 < written < opened - _YEAR


def threads_named(item: Evidence, opened: Mapping[str, int]) -> Iterator[str]:
    """The refs in it, but for those of threads that it is too old to mean. A document may be edited later."""
    written = seconds_of(item.date) if item.tells_of_a_change and item.references.tickets else 0
    return (ref for ref in item.references.tickets if not predates(written, opened.get(ref, 0)))


def opening_times(discussions: Discussions) -> dict[str, int]:
    """By the ref of each thread."""
    return {node.id: seconds_of(node.details.get("date")) for node in discussions.nodes}


class TicketUses:
    def __init__(self, messages: Mapping[str, Evidence], commits: Mapping[str, Commit]) -> None:
        self._commits = commits
        self.naming = grouped((ref, item) for item in messages.values() for ref in item.references.tickets)
        self._spells: dict[str, list[Spell]] = {}

    def spells(self, ticket: str) -> list[Spell]:
        """One for each ticket that has had this ref, the oldest first."""
        naming = self.naming.get(ticket, [])
        if len(naming) < 2:
            return [naming] if naming else []
        if ticket not in self._spells:
            self._spells[ticket] = list(self._split(ticket, sorted(naming, key=self._time)))
        return self._spells[ticket]

    def meant_at(self, ticket: str, time: int) -> Spell:
        """The messages on the ticket that a commit or a changelog entry of that time means. 0 is today."""
        spells = self.spells(ticket)
        if not (time and spells):
            return spells[-1] if spells else []
        begun = [one for one in spells if self._time(one[0]) <= time + _LONGEST_MERGE]
        spell = begun[-1] if begun else spells[0]
        first, last = self._time(spell[0]), self._time(spell[-1])
        is_later = predates(time, first) and (_merge(spell, ticket) or self._spans_restart(time, first))
        return [] if is_later or self._spans_restart(last, time) else spell

    def settled_before(self, ticket: str, commit: Commit) -> int:
        """When the ticket was last merged or closed, whoever mentioned it since; else the commit's time."""
        others = (item for item in self.naming.get(ticket, ()) if item.id != commit.id)
        times = (self._time(item) for item in others if ticket in item.references.settles)
        last = max((time for time in times if time <= commit.time), default=commit.time)
        return commit.time if self._spans_restart(last, commit.time) else last

    def earlier_namesakes(self, ticket: str, time: int) -> list[Evidence]:
        """The messages from before that time that mean another ticket by the same ref."""
        meant = {item.id for item in self.meant_at(ticket, time)}
        return [item for item in self.naming[ticket] if item.id not in meant and self._time(item) < time]

    def of_thread(self, ticket: str, opened: int, closed: int) -> Spell:
        """The messages that mean the thread of this ref. If `opened` is 0, the thread is the latest one."""
        tickets: list[Spell] = []
        for spell in self.spells(ticket):
            # An issue may be opened again, and any thread may be recalled, years after it was settled.
            is_recalled = tickets and not _merge(spell, ticket)
            # It may also stay open for years after its first mention.
            is_open = opened and not predates(closed, self._time(spell[0]))
            is_waiting = tickets and is_open and not _settles(tickets[-1], ticket)
            is_same = is_recalled or is_waiting
            if is_same and not self._spans_restart(self._time(tickets[-1][-1]), self._time(spell[0])):
                tickets[-1] += spell
            else:
                tickets.append([*spell])
        for found in tickets if opened else tickets[-1:]:
            margin = _LONGEST_MERGE if _merge(found, ticket) else _YEAR
            if own := [item for item in found if self._time(item) >= opened - margin]:
                return own
        return []

    def _split(self, ticket: str, naming: Sequence[Evidence]) -> Iterator[Spell]:
        spell: Spell = []
        settler: Evidence | None = None
        for item in naming:
            if spell and self._is_another(ticket, item, spell[-1], settler):
                yield spell
                spell, settler = [], None
            spell.append(item)
            if ticket in item.references.settles:
                settler = item
        yield spell

    def _is_another(self, ticket: str, item: Evidence, last: Evidence, settler: Evidence | None) -> bool:
        """A pull request is merged once, and nobody works on a ticket a year after it was settled."""
        time, before = self._time(item), self._time(last)
        if time - before <= _LONGEST_MERGE or _is_backport(item, settler or last):
            return False
        if ticket in item.references.merges:
            return time - before > _YEAR or bool(settler and ticket in settler.references.merges)
        is_over = settler and time - before > _YEAR and "revert" not in self._commits[item.id].message.lower()
        return bool(is_over) or self._spans_restart(before, time)

    def _spans_restart(self, earlier: int, later: int) -> bool:
        if not earlier or later - earlier <= _YEAR or not self._restart:
            return False
        return later > self._restart[0] and earlier < self._restart[1]

    @cached_property
    def _restart(self) -> tuple[int, int] | None:
        """The times between which the numbers began again, as told by those that were merged twice."""
        twice = [
            (self._time(old), self._time(new))
            for ticket, naming in self.naming.items()
            if len(naming) > 1
            for old, new in pairwise(
                sorted((one for one in naming if ticket in one.references.merges), key=self._time)
            )
            if self._time(new) - self._time(old) > _YEAR and not _is_backport(new, old)
        ]
        if len(twice) < _FEWEST_REUSED:
            return None
        # The later ones are left out, since a new count soon passes the old one and a slip may come any time.
        again = sorted(new for _, new in twice)[: max(_FEWEST_REUSED, len(twice) // 2)]
        merges = (
            one for ticket, naming in self.naming.items() for one in naming if ticket in one.references.merges
        )
        if len(again) < _LEAST_REUSED * sum(again[0] <= self._time(one) <= again[-1] for one in merges):
            return None
        return max(old for old, _ in twice), min(new for _, new in twice)

    def _time(self, message: Evidence) -> int:
        return self._commits[message.id].time


def _merge(spell: Spell, ticket: str) -> bool:
    return any(ticket in item.references.merges for item in spell)


def _settles(spell: Spell, ticket: str) -> bool:
    return any(ticket in item.references.settles for item in spell)


def _is_backport(later: Evidence, earlier: Evidence) -> bool:
    """Whether it repeats the earlier one, to judge by their titles."""
    ours, theirs = topic_terms(later.title), topic_terms(earlier.title)
    return not earlier.title.startswith("Merge ") and 3 * len(ours & theirs) > 2 * len(ours | theirs)
