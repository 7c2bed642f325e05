"""Follows a file, or some of its lines, from an earlier commit to the one that is described."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import msgspec

from wikigen.git.repository import GitFailed, Repository, path_text
from wikigen.git.roles import MAX_FILE_BYTES
from wikigen.history.line_mapping import LineMapping
from wikigen.model import grouped
from wikigen.model.history import History
from wikigen.model.walk import walk
from wikigen.storage.cache import Cache, content_key
from wikigen.text.code_lines import COMMENT_LINE
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode_file, is_binary

_MOST_CHANGED = 500  # files of one commit that are searched for lines that left their own
_MOST_TRIED = 4
_REMEMBERED = 256
_MOST_BETWEEN = 3  # new lines that may stand between two parts of a line that was split
_AROUND = 2  # lines; they tell where a line went that is too short or too changed to be found alone
# It stands between two files that are compared as one, so that no change runs on from one into the other.
_DIVIDER = "".join(f"\0{number}\n" for number in range(12))


class Followed(msgspec.Struct, array_like=True, frozen=True):
    path: str
    # One for each line that was asked for, 0 where it is gone. The further parts of split lines come last.
    lines: tuple[int, ...] = ()


class Follower:
    def __init__(
        self, repository: Repository, history: History, content_filter: ContentFilter, cache: Cache
    ) -> None:
        self._repository, self._history, self._filter, self._cache = (
            repository,
            history,
            content_filter,
            cache,
        )
        self._routes: dict[str, list[str]] = {}
        # The notes on one file pass through the same commits.
        self.text, self._changed = (
            lru_cache(_REMEMBERED)(self._text),
            lru_cache(_REMEMBERED)(self._read_changed),
        )
        self._descendants = lru_cache(_REMEMBERED)(self._read_descendants)
        self._mapping = lru_cache(_REMEMBERED)(LineMapping)

    def follow(self, commit: str, path: str, lines: Sequence[int] = ()) -> Followed | None:
        """None if the file is gone, or all of the lines. Lines that part ways go where most of them go."""
        return self.trace(commit, path, lines, self._repository.commit)[1]

    def trace(self, commit: str, path: str, lines: Sequence[int], until: str) -> tuple[str, Followed | None]:
        """Up to the first commit on the way that has `until`. Gives it, or the one that removed them."""
        start, route, later = Followed(path, tuple(lines)), self._route(commit), self._descendants(until)
        route = route[: next((at for at, key in enumerate(route, 1) if key in later), len(route))]
        end, found = self._along(route, start)
        # What one commit removed, a later one may have brought back.
        if not found and (found := self._along([commit, route[-1]], start, unedited=True)[1]):
            end = route[-1]
        return end, found

    def _text(self, commit: str, path: str) -> str:
        """Not redacted. It is empty for what is no text file, or may not be read."""
        [text] = self.texts(commit, [path])
        return text

    def texts(self, commit: str, paths: Sequence[str]) -> Iterator[str]:
        for path, data in zip(paths, self._repository.blobs(f"{commit}:{p}" for p in paths), strict=True):
            is_read = (
                data and len(data) <= MAX_FILE_BYTES and self._filter.allows(path) and not is_binary(data)
            )
            yield (decode_file(path, data) or "") if data and is_read else ""

    def _along(
        self, route: list[str], place: Followed, unedited: bool = False
    ) -> tuple[str, Followed | None]:
        """One commit at a time, since many small edits leave a line unlike the one that it was."""
        names = "".join(f"{commit}:{place.path}\n" for commit in route).encode()
        answers = self._repository.run("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=names)
        blobs = [None if line.endswith(b" missing") else line for line in answers.splitlines()]
        for at in range(1, len(route)):
            if blobs[at] is None or (place.lines and blobs[at] != blobs[at - 1]):
                moved = self._cached_step(route[at - 1], route[at], place, unedited)
                if not moved.path:
                    return route[at], None
                if moved.path != place.path:
                    return self._along(route[at:], moved, unedited)
                place = moved
        return route[-1], place

    def _cached_step(self, old: str, new: str, place: Followed, unedited: bool) -> Followed:
        if self._repository.partial:  # The next fetch may bring what is missing.
            return self._step(old, new, place, unedited)
        key = content_key(old, new, place.path, place.lines, unedited, self._filter.version)
        return self._cache.memoize_one(
            "followed", Followed, key, lambda: self._step(old, new, place, unedited)
        )

    def _step(self, old: str, new: str, place: Followed, unedited: bool) -> Followed:
        changed = self._changed(old, new)
        path = next((now for now, was in changed.items() if was == place.path), place.path)
        before, after = self.text(old, place.path), self.text(new, path)
        if not place.lines:
            return Followed(path if after else "")
        options = [(path, self._mapped(before, after, place, 0, unedited))]
        if options[0][1][0] < 2 * sum(map(bool, place.lines)):
            others = [other for other in changed if other != path][:_MOST_CHANGED]
            for other, was, now in self._receivers(old, new, others, changed, _near(before, place.lines)):
                lead = _ended(after) + _DIVIDER
                both = self._mapped(
                    _ended(before) + _DIVIDER + was, lead + now, place, lead.count("\n"), unedited
                )
                options.append((other, both))
        path, (merit, lines) = max(options, key=lambda option: option[1][0])
        return Followed(path if merit else "", lines)

    def _mapped(
        self, before: str, after: str, place: Followed, skipped: int, unedited: bool
    ) -> tuple[int, tuple[int, ...]]:
        """The lines after the first `skipped`, and their merit: 2 for each that is unchanged, 1 if edited."""
        mapping, merit, lines = self._mapping(before, after, place.path), 0, []
        news, further = after.split("\n"), list[int]()
        for line in place.lines:
            found = mapping.to_new(line)
            if not found or found.line <= skipped or (unedited and found.change == "edited"):
                lines.append(0)
                continue
            merit += 1 if found.change == "edited" else 2
            # Where a comment went from the end of the line to above it, the code is what is followed.
            below = mapping.to_old(found.line + 1)
            is_split = (
                below is not None and below.line == line and bool(COMMENT_LINE.match(news[found.line - 1]))
            )
            lines.append(found.line + is_split - skipped)
            further += (part - skipped for part in _further_parts(mapping, line, found.line + is_split))
        return merit, (*lines, *sorted(set(further).difference(lines)))

    def _receivers(
        self, old: str, new: str, paths: list[str], changed: dict[str, str], sought: set[str]
    ) -> list[tuple[str, str, str]]:
        """The files that gained most of these lines, each with its text before and after."""
        found = []
        olds = list(self.texts(old, [changed[path] for path in paths]))
        for path, was, now in zip(paths, olds, list(self.texts(new, paths)), strict=True):
            if gained := sum(len(line) for line in sought if now.count(line) > was.count(line)):
                found.append((-gained, path, was, now))
        return [each[1:] for each in sorted(found)[:_MOST_TRIED]]

    def _read_changed(self, old: str, new: str) -> dict[str, str]:
        """Each file that was added, edited or renamed, with its earlier path."""
        try:
            listed = self._repository.run("diff-tree", "-r", "-M", "-z", "--name-status", old, new)
        except GitFailed:  # The history stage warns of what a clone lacks.
            return {}
        fields, changed = iter(map(path_text, listed.split(b"\0")[:-1])), {}
        for status in fields:
            was = next(fields)
            now = next(fields) if status.startswith("R") else was
            if status != "D" and "\n" not in was + now:
                changed[now] = was
        return changed

    def _route(self, start: str) -> list[str]:
        """From the commit to the one that is described, on the main line as far as that descends from it."""
        if start not in self._routes:
            descendants, route = self._descendants(start), [self._repository.commit]
            while route[-1] != start:
                route.append(
                    next((each for each in self._parents.get(route[-1], ()) if each in descendants), start)
                )
            self._routes[start] = route[::-1]
        return self._routes[start]

    def _read_descendants(self, start: str) -> set[str]:
        steps = walk(
            [start], lambda level: ((child, key) for key in level for child in self._children.get(key, ()))
        )
        return {start}.union(*steps)

    @cached_property
    def _parents(self) -> dict[str, tuple[str, ...]]:
        return {key: commit.parents for key, commit in self._history.commits.items()} | self._history.left_out

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return grouped((parent, child) for child, parents in self._parents.items() for parent in parents)


def _further_parts(mapping: LineMapping, old: int, first: int) -> Iterator[int]:
    """The new lines after `first` that continue the same old line, as when a call is wrapped."""
    last = line = first
    while (line := line + 1) <= last + 1 + _MOST_BETWEEN:
        if source := mapping.to_old(line):
            if source.line != old:
                return
            yield (last := line)


def _near(text: str, numbers: Sequence[int]) -> set[str]:
    lines = text.split("\n")
    near = (line for at in numbers if at for line in lines[max(at - 1 - _AROUND, 0) : at + _AROUND])
    return {line.strip() for line in near if any(map(str.isalnum, line))}


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"
