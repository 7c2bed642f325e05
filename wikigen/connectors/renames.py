"""Moves what was fetched under a repository's former name to its present one."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from msgspec.structs import replace

from wikigen.connectors.archive import Archive, KeptSource
from wikigen.connectors.forge_client import RequestRefused
from wikigen.connectors.threads import POST, Thread

_COMPARED = 10
_FEWEST_AGREEING = 2  # A bot may open its first thread in many repositories in one second.


def follow_renames(
    archive: Archive, source: KeptSource, creation_times: Callable[[Sequence[Thread]], dict[str, float]]
) -> list[str]:
    """Returns a line for the user about each.

    Two names are one repository if threads of the same numbers were opened in the same second. That holds for
    what was kept without the repository's id, and when another repository has taken the former name.
    """
    notes = []
    for other in archive.sources():
        is_same_server = other.origin == source.origin and other.format == source.format
        if other.id == source.id or not is_same_server:
            continue
        sample = list(islice(filter(_opened, archive.threads(other.id)), _COMPARED))
        try:
            times = creation_times(sample) if sample else {}
        except RequestRefused:
            continue  # The listing that follows reports it.
        agree = [times[thread.key] == _opened(thread) for thread in sample if thread.key in times]
        if agree and all(agree) and len(agree) >= min(_FEWEST_AGREEING, len(sample)):
            with archive.database:
                archive.move(other, source)
                for key in archive.keys(source.id):
                    if (thread := archive.get(source.id, key)) and thread.place != source.project:
                        archive.add_other_name(source, thread.place)
                        archive.put(source.id, _renamed(thread, source.project))
            notes.append(f"What was fetched as {other.project} is now kept as {source.project}.")
    return notes


def _opened(thread: Thread) -> float:
    return next((message.time for message in thread.messages if message.id == POST), 0)


def _renamed(thread: Thread, project: str) -> Thread:
    former = re.escape(thread.place)
    in_address = re.compile(rf"(?i)/{former}/(?=-/|pull/|issues/|discussions/|merge_requests/)")

    def moved(url: str) -> str:
        return in_address.sub(f"/{project}/", url, count=1)

    return replace(
        thread,
        place=project,
        url=moved(thread.url),
        closes=thread.closes
        and tuple(re.sub(rf"(?i)^{former}#", f"{project}#", ref) for ref in thread.closes),
        messages=tuple(replace(message, url=moved(message.url)) for message in thread.messages),
    )
