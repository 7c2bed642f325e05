"""Which paths are excluded. A pattern that is nearly right excludes what it was meant to."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pathspec import GitIgnoreSpec

from wikigen.errors import UsageError
from wikigen.model import Staged

Patterns = tuple[str, ...]


@dataclass(frozen=True)
class Exclusion:
    """The lists add up: a `!` pattern brings back only what its own list excluded."""

    lists: tuple[Patterns, ...] = ()
    near_matches: Patterns = ()  # compared without regard to letter case

    def __bool__(self) -> bool:
        return any(self.lists)

    def matches(self, path: str) -> bool:
        if any(spec.match_file(path) for spec in self._specs):
            return True
        return bool(self.near_matches) and self._near_spec.match_file(_folded(path))

    @cached_property
    def _specs(self) -> list[GitIgnoreSpec]:
        return [compiled("exclude", patterns) for patterns in self.lists if patterns]

    @cached_property
    def _near_spec(self) -> GitIgnoreSpec:
        return compiled("exclude", self.near_matches)


def compiled(setting: str, patterns: Iterable[str]) -> GitIgnoreSpec:
    """`./private/` means `private/`."""
    try:
        return GitIgnoreSpec.from_lines(re.sub(r"^(!?)(\./+)+(?=.)", r"\1", pattern) for pattern in patterns)
    except (ValueError, re.error) as error:
        raise UsageError(f"Wrong setting `{setting}`: {error}; use gitignore patterns.") from error


def read_exclusion(
    lists: Sequence[Patterns], today: Collection[str], earlier: Collection[str], folder: str | None
) -> Staged[Exclusion]:
    """`today` and `earlier` are the repository's paths, and `folder` is the one that the wiki describes."""
    near_matches, warnings = [], []
    for pattern in dict.fromkeys(pattern for patterns in lists for pattern in patterns):
        is_matched = _matcher(pattern)
        if pattern.startswith("!") or not pattern.strip() or is_matched(today):
            continue
        paths = {_folded(path) for path in (today if is_matched(earlier) else (*today, *earlier))}
        readings = [reading for reading in _readings(pattern, folder) if _matcher(reading)(paths)]
        near_matches += readings
        if readings:
            shown = " and ".join(f"`{reading}`" for reading in readings)
            warnings.append(
                f"The `exclude` pattern `{pattern}` matches none of today's files as it is written, so it "
                f"was read as {shown}, in any letter case; give each pattern by itself, spelt as in git."
            )
        elif not is_matched(earlier):
            warnings.append(f"The `exclude` pattern `{pattern}` matches no file, now or in the history.")
    return Exclusion(tuple(lists), tuple(near_matches)), warnings


def _matcher(pattern: str) -> Callable[[Iterable[str]], bool]:
    spec = compiled("exclude", [pattern])
    return lambda paths: any(map(spec.match_file, paths))


def _readings(pattern: str, folder: str | None) -> list[str]:
    """What may have been meant by the pattern, as it is, or split at its commas."""
    readings = []
    for alternative in _without_braces(pattern):
        for part in re.split("[,;]", alternative):
            part = re.sub("/+", "/", part.strip(" \t\"'[]").replace("\\", "/")).lstrip("!")
            part = part.removeprefix("./").removesuffix("/") if part.strip("./") else ""
            readings += [part] if part else []
            if folder and "/" in part:
                readings.append(f"{folder}/{part.lstrip('/')}")
    return list(dict.fromkeys(map(_folded, readings)))


def _without_braces(pattern: str) -> Iterator[str]:
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if not braces:
        yield pattern
        return
    for choice in braces[1].split(","):
        yield from _without_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()
