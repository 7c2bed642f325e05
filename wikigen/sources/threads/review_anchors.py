"""Carries the lines of an inline review comment to where they are today.

The commit that was reviewed is often gone, squashed or rebased away. So the lines are found by what they say
and by what stood above them, and the lineage tells which of today's lines the pull request wrote.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from wikigen.connectors.threads import Anchor
from wikigen.git.repository import Repository
from wikigen.model import distinct
from wikigen.model.code import innermost
from wikigen.model.evidence import Span
from wikigen.model.history import COMMIT_ID
from wikigen.reasons.repo_index import RepoIndex
from wikigen.text.decoding import decode_file
from wikigen.text.notebooks import cell_line, is_notebook

_CONTEXT = 6  # how many preceding lines are compared, to tell similar lines apart
_DISTINCTIVE = 12  # characters; a shorter line is never taken on its wording alone
_SIMILAR, _SIMILAR_IN_PLACE = 0.8, 0.6  # a line may have changed more where those above it agree
_IN_PLACE = 3
_MAX_COMPARED = 200


@dataclass(frozen=True, slots=True)
class Placed:
    about: tuple[str, ...] = ()  # nothing when its code is gone
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class _Reviewed:
    """Lines without their white space, and none that is blank or a lone bracket."""

    lines: list[str]
    above: list[str]


class _FileLines:
    def __init__(self, text: str) -> None:
        self.lines = ["", *map(_squeezed, text.split("\n"))]
        self.numbers: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines):
            self.numbers[line].append(number)

    def agreement(self, number: int, above: Sequence[str]) -> int:
        """How many of the lines that stood above still do; the nearest counts twice."""
        before = [line for line in self.lines[max(1, number - 3 * _CONTEXT) : number] if line]
        return len(set(above[-_CONTEXT:]) & set(before[-_CONTEXT - 2 :])) + (
            bool(above) and above[-1:] == before[-1:]
        )


class Anchors:
    def __init__(
        self, repo: RepoIndex, repository: Repository, anchors: Iterable[tuple[Anchor, Sequence[str]]]
    ) -> None:
        """Each anchor comes with the commits of its pull request, the last one first."""
        self._repo = repo
        self._files: dict[str, _FileLines] = {}
        # A fetched comment comes with its code. That of an imported one may have to be read from git.
        names = distinct(*(self._versions(anchor, commits) for anchor, commits in anchors))
        blobs = repository.blobs(names) if names else []
        self._old = {name: decode_file(name, blob) for blob, name in zip(blobs, names, strict=True) if blob}

    def place(self, anchor: Anchor, commits: Sequence[str]) -> Placed:
        path = self._repo.today(anchor.path, commits)
        reviewed = self._reviewed(anchor, commits)
        if reviewed is None:
            return Placed((path,) if path else ())
        written: dict[str, set[int]] = defaultdict(set)
        for span in (span for commit in commits for span in self._written.get(commit, ())):
            written[span.path].update(range(span.start, span.end + 1))
        # Code that was moved to another file keeps its lineage.
        paths = [path] if path else []
        paths += [other for other in written if other != path]
        for find in () if anchor.removed else (self._same, self._similar):
            for candidate in paths:
                if found := find(self._file(candidate), reviewed, written[candidate], candidate == path):
                    return Placed(self._around(candidate, found[0]), Span(candidate, *found))
        return Placed(self._holder(path, reviewed) if path else ())

    def _reviewed(self, anchor: Anchor, commits: Sequence[str]) -> _Reviewed | None:
        old = anchor.code or next(filter(None, map(self._old.get, self._versions(anchor, commits))), "")
        lines = old.split("\n") if anchor.code else old.split("\n")[: anchor.end]
        if anchor.code and is_notebook(anchor.path):
            lines = list(map(cell_line, lines))
        if not (old and anchor.end):
            return None
        count = anchor.end - anchor.start + 1
        own, above = (list(filter(None, map(_squeezed, part))) for part in (lines[-count:], lines[:-count]))
        # A comment on a blank line or a closing bracket is about what it follows.
        return _Reviewed(own, above) if own else _Reviewed(above[-1:], above[:-1])

    def _versions(self, anchor: Anchor, commits: Sequence[str]) -> list[str]:
        """The blobs that may show what was reviewed, the likeliest first."""
        if anchor.code or anchor.removed or not (anchor.end and anchor.path.isprintable()):
            return []
        known = [commit for commit in (anchor.commit, *commits[:1]) if COMMIT_ID.fullmatch(commit)]
        return [f"{commit}:{anchor.path}" for commit in known or [self._repo.snapshot.commit]]

    def _same(
        self, file: _FileLines, reviewed: _Reviewed, written: set[int], is_own: bool
    ) -> tuple[int, int] | None:
        best: tuple[int, int, int] | None = None
        for index, line in enumerate(reviewed.lines):
            numbers = file.numbers.get(line, [])
            is_plain = len(numbers) == 1 and len(line) >= _DISTINCTIVE
            for number in sorted(numbers, key=lambda number: number not in written)[:_MAX_COMPARED]:
                agreement = file.agreement(number, reviewed.above + reviewed.lines[:index])
                score = agreement + 2 * (number in written) + 2 * is_plain
                if (
                    score >= (2 if is_own else 4)
                    and (is_own or number in written)
                    and (not best or score > best[0])
                ):
                    best = score, number, index
        if best is None:
            return None
        _, number, index = best
        reach = 2 * len(reviewed.lines)
        before = (n for n in range(max(1, number - reach), number) if file.lines[n] in reviewed.lines[:index])
        after = range(number + 1, min(number + reach, len(file.lines)))
        return min(before, default=number), max(
            (n for n in after if file.lines[n] in reviewed.lines[index + 1 :]), default=number
        )

    def _similar(
        self, file: _FileLines, reviewed: _Reviewed, written: set[int], is_own: bool
    ) -> tuple[int, int] | None:
        """A line that was edited, often because of the comment."""
        if not (reviewed.lines and is_own):
            return None
        followers = {
            n + step for line in reviewed.above[-1:] for n in file.numbers.get(line, ()) for step in (1, 2)
        }
        candidates = [n for n in (*sorted(followers), *sorted(written)) if n < len(file.lines)]
        matcher = SequenceMatcher(b=max(reviewed.lines, key=len)[:200], autojunk=False)
        known, scores = set(reviewed.above), []
        for number in candidates[:_MAX_COMPARED]:
            matcher.set_seq1(file.lines[number][:200])
            if file.lines[number] not in known and matcher.quick_ratio() >= _SIMILAR_IN_PLACE:
                agreement = file.agreement(number, reviewed.above)
                if matcher.ratio() >= (_SIMILAR_IN_PLACE if agreement >= _IN_PLACE else _SIMILAR):
                    scores.append((matcher.ratio() + 0.1 * agreement, -number))
        return (-max(scores)[1],) * 2 if scores else None

    def _holder(self, path: str, reviewed: _Reviewed) -> tuple[str, ...]:
        """The function or class that held the reviewed lines, for when they are gone but it still exists."""
        file, symbols = self._file(path), self._repo.code.by_path.get(path, [])
        for line in reversed(reviewed.above):
            numbers = file.numbers.get(line, [])
            if len(numbers) == 1 and len(line) >= _DISTINCTIVE:
                symbol = innermost(symbols, numbers[0])
                return (symbol.id, path) if symbol and symbol.id != path else ()
        return ()

    def _around(self, path: str, line: int) -> tuple[str, ...]:
        symbol = innermost(self._repo.code.by_path.get(path, []), line)
        return (symbol.id, path) if symbol and symbol.id != path else (path,)

    def _file(self, path: str) -> _FileLines:
        if path not in self._files:
            self._files[path] = _FileLines(self._repo.snapshot.files[path].text)
        return self._files[path]

    @cached_property
    def _written(self) -> dict[str, list[Span]]:
        spans = defaultdict(list)
        for commit, span in self._lineage():
            spans[commit].append(span)
        return spans

    def _lineage(self) -> Iterator[tuple[str, Span]]:
        for path, runs in self._repo.history.lineage.items():
            for run in runs if path in self._repo.snapshot.files else ():
                yield from ((commit, Span(path, run.start, run.end)) for commit in run.commits)


def _squeezed(line: str) -> str:
    """The line without what a formatter may change: white space, quote style and trailing punctuation."""
    squeezed = "".join(line.split()).replace("'", '"').rstrip(",;")
    return squeezed if squeezed.strip("()[]{}") else ""
