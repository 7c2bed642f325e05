"""Where things are in the site. Addresses are relative to its root and need no further quoting.

Every address names an `.html` file, so the site works from a sub-path or a plain folder. Two names never
share a file, not even where the file system ignores case.
"""

import hashlib
import re
from functools import lru_cache

from wikigen.model.evidence import Citation

COMMIT_SHARD_DIGITS = 2

_FOLDERS = {
    "topic": "topics",
    "subsystem": "subsystems",
    "package": "packages",
    "module": "modules",
    "decision": "decisions",
    "team": "team",
    "table": "tables",
}
PART_PAGES = {
    "table": "data-model",
    "route": "routes",
    "setting": "settings",
    "job": "jobs",
    "service": "jobs",
}
_LONGEST_NAME = 110  # leaves room for the wiki's own folder within Windows' 260 characters
_UNSAFE = re.compile(r"[^A-Za-z0-9_.-]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def page_address(page_id: str) -> str:
    """`overview` is the home page; `module:PATH` and the like are as in `Outline`; else a `MainPage`."""
    kind, colon, name = page_id.partition(":")
    if colon:
        return f"{_FOLDERS[kind]}/{_file_name(name)}.html"
    return "index.html" if page_id == "overview" else f"{page_id}.html"


def source_address(path: str, lines: tuple[int, int] | None = None) -> str:
    address = f"source/{_file_name(path)}.html"
    if not lines:
        return address
    first, last = lines
    return f"{address}#L{first}" if last <= first else f"{address}#L{first}-L{last}"


def commit_address(commit: str) -> str:
    """Commits share pages by the start of their id, so that a long history makes few files.

    The address never changes. Where the history is very long, its page forwards to one for a longer start.
    """
    return f"{commits_page(commit[:COMMIT_SHARD_DIGITS])}#{commit}"


def commits_page(prefix: str) -> str:
    return f"commits/{prefix}.html"


def thread_address(ref: str) -> str:
    return f"threads/{_file_name(ref)}.html"


def citation_address(citation: Citation) -> str:
    if citation.kind == "commit":
        return commit_address(citation.ref)
    if citation.traits.is_thread:
        return thread_address(citation.ref)
    return source_address(citation.ref, citation.lines)


def part_address(part: str) -> str:
    """A table has a page, and any other part of an application a place in a list."""
    label = part.partition(":")[0]
    return (
        page_address(part) if label == "table" else f"{page_address(PART_PAGES[label])}#{part_anchor(part)}"
    )


def part_anchor(part: str) -> str:
    """The digest tells apart names that differ only in case or in signs."""
    digest = hashlib.sha256(part.encode(errors="replace")).hexdigest()[:6]
    return f"{anchor_of(re.sub('[/:]', ' ', part))}-{digest}"


def twin_address(address: str) -> str:
    """Where the Markdown of a written page is."""
    return address.removesuffix(".html") + ".md"


def anchor_of(heading: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", heading[:80].lower())).strip("-") or "section"


def root_from(address: str) -> str:
    """What to put before an address to link to it from this one: "", "../", "../../" and so on."""
    return "../" * address.count("/")


@lru_cache(maxsize=1 << 16)
def _file_name(name: str) -> str:
    """The name itself where it is safe everywhere; otherwise a likeness of it, `~` and its digest."""
    *folders, file = name.split("/")
    likeness = "/".join([*(_folder_part(folder) for folder in folders), _part(file)])
    if len(likeness) > _LONGEST_NAME:
        likeness = _part(file[-_LONGEST_NAME:])
    if likeness == name and name == name.lower():
        return name
    return f"{likeness}~{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:10]}"


def _folder_part(folder: str) -> str:
    # A folder `a.html` would take the place of the page of a file `a`.
    return re.sub(r"\.(html|md)$", r"-\1", _part(folder).lower())


def _part(part: str) -> str:
    # Web servers hide names that start with a dot, and Windows drops one at the end.
    safe = _UNSAFE.sub("-", part).strip(".-") or "_"
    return f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe
