"""The methods that a decision's commits changed and did away with, as they were called then.

pydriller is handed each file's change and never opens the repository: GitPython, with which it would, reads
no SHA-256 ids and leaves git to find a bare repository. It runs in a worker, which can be ended if it hangs.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from wikigen.decisions.removals import DEFINITION, Suspects, confirmed_removals
from wikigen.git.repository import Repository, neutral_environment, path_text
from wikigen.model import Staged
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import Decision
from wikigen.model.history import Commit
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.storage.cache import Cache, content_key
from wikigen.text.content_filter import ContentFilter
from wikigen.workers import Worker

# Each file is parsed whole, before and after, which takes longer than all else in this stage. So only the
# leading decisions get their methods this way, and of each only the largest changes.
_MAX_DECISIONS = 15
_MAX_FILES = 2
_MAX_FILE_BYTES = 200_000
_SECONDS_A_COMMIT = 30
# To tell a removal from a move takes the whole diff. It is read only for decisions that may get a page.
_MAX_CHECKED = 300
_MAX_LINES_CHECKED = 10_000
_RAW_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d*\0([^\0]*)|\w+)\0([^\0]*)\0")


@dataclass(frozen=True, slots=True)
class Methods:
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


def with_methods(
    decisions: Sequence[Decision],
    repo: RepoIndex,
    repository: Repository,
    content_filter: ContentFilter,
    cache: Cache,
) -> Staged[list[Decision]]:
    work = {decision.id: _largest_first(decision, repo) for decision in decisions}
    leading = [commits[0] for commits in work.values() if commits][:_MAX_DECISIONS]
    methods, warnings = _read(
        {one.id: _main_files(one, repo) for one in leading}, repository, content_filter, cache
    )
    alive = {symbol.name for symbol in repo.code.symbols.values()}

    def parsed(decision: Decision) -> Methods:
        commits = work[decision.id]
        return methods.get(commits[0].id, Methods()) if commits else Methods()

    suspects = {
        decision.id: found
        for decision in decisions[:_MAX_CHECKED]
        if (found := _suspects(decision, work[decision.id], parsed(decision), alive, repo))
    }
    removed = confirmed_removals(suspects, repository, cache)
    return [
        replace(
            one, changed_methods=parsed(one).changed[:MAX_ABOUT], replaced=removed.get(one.id, ())[:MAX_ABOUT]
        )
        for one in decisions
    ], warnings


def _suspects(
    decision: Decision, commits: Sequence[Commit], parsed: Methods, alive: set[str], repo: RepoIndex
) -> Suspects | None:
    """The files and definitions that the commits took out and that exist nowhere today."""
    signed = [found for commit in commits for found in DEFINITION.findall(commit.diff_text)]
    moved = {name for sign, name in signed if sign == "+"}
    removed = (*parsed.removed, *(name for sign, name in signed if sign == "-"))
    gone = {name.rpartition(".")[2]: name for name in reversed(removed) if not name.startswith("test")}
    names = tuple(sorted(gone[last] for last in set(gone) - alive - moved))
    files = tuple(path for path in decision.replaced if path not in repo.snapshot.files)
    if not (names or files):
        return None
    # A commit that only moves code is among these, since it may be where the code went.
    every = [one for key in decision.evidence if (one := repo.history.commits.get(key)) and one.changes]
    if sum(change.added + change.removed for one in every for change in one.changes) > _MAX_LINES_CHECKED:
        return None
    paths = {change.path for one in every for change in repo.code_changes(one)}
    return Suspects(tuple(one.id for one in every), tuple(sorted(paths)), files, names)


def _largest_first(decision: Decision, repo: RepoIndex) -> list[Commit]:
    """The decision's commits that changed product code, the largest first."""
    commits = filter(None, map(repo.history.commits.get, decision.evidence))
    sizes = [(repo.product_lines(commit), commit) for commit in commits if not commit.cosmetic]
    return [commit for size, commit in sorted(sizes, key=lambda pair: -pair[0]) if size]


def _main_files(commit: Commit, repo: RepoIndex) -> tuple[str, ...]:
    changes = sorted(repo.code_changes(commit), key=lambda change: -change.added - change.removed)
    return tuple(change.path for change in changes[:_MAX_FILES])


def _read(
    wanted: Mapping[str, tuple[str, ...]], repository: Repository, content_filter: ContentFilter, cache: Cache
) -> Staged[dict[str, Methods]]:
    failures = []

    def read(commits: list[str]) -> Iterator[tuple[str, Methods]]:
        with Worker(neutral_environment()) as worker:
            for commit in commits:
                arguments = (repository, commit, wanted[commit])
                try:
                    names = worker.call(_methods_of, *arguments, timeout=_SECONDS_A_COMMIT)
                except Exception as error:  # A blob may be missing, and pydriller's parser may hang.
                    cause = content_filter.clean(str(error))[:80] or type(error).__name__
                    failures.append(f"{commit[:SHORT_COMMIT]} ({cause})")
                else:
                    yield commit, Methods(*(tuple(map(content_filter.clean, part)) for part in names))

    # The parents of a shallow clone's oldest commits are missing, and there is nothing to compare with.
    keys = {one: content_key(one, paths) for one, paths in wanted.items() if one not in repository.boundary}
    methods = cache.memoize("methods", Methods, keys, read, settings=content_filter.version)
    warning = f"The changed methods of {len(failures)} commits could not be read: {', '.join(failures[:5])}."
    return methods, [warning] if failures else []


def _methods_of(repository: Repository, commit: str, paths: Sequence[str]) -> tuple[list[str], list[str]]:
    from pydriller import ModifiedFile

    changed, removed = [], []
    listed = repository.run("diff-tree", "-r", "-M", "--root", "--no-commit-id", "-z", commit)
    for old, new, old_path, path in _RAW_CHANGE.findall(listed):
        if path_text(path) not in paths:
            continue
        file = ModifiedFile(_change(repository, old.decode(), new.decode(), old_path or path, path))
        if file.language_supported and len(file.content or file.content_before or b"") < _MAX_FILE_BYTES:
            after = {method.name for method in file.methods}
            source = f"{file.source_code_before}\n{file.source_code}"
            changed += _written({method.name for method in file.changed_methods}, source)
            removed += _written({method.name for method in file.methods_before} - after, source)
    return _named(changed), _named(removed)


def _change(repository: Repository, old: str, new: str, old_path: bytes, path: bytes) -> Any:
    """What pydriller reads of GitPython's `Diff`. The id of a side that does not exist is all zeros."""
    before, after = (repository.run("cat-file", "blob", one) if one.strip("0") else b"" for one in (old, new))
    if before and after:
        patch = b"".join(repository.run("diff", old, new).partition(b"\n@@")[1:]).lstrip()
    else:
        patch = b"@@ -1 +1 @@\n" + b"-\n" * len(before.splitlines()) + b"+\n" * len(after.splitlines())
    return SimpleNamespace(
        a_path=path_text(old_path),
        b_path=path_text(path),
        a_blob=_Blob(before),
        b_blob=_Blob(after),
        diff=patch,
    )


@dataclass(frozen=True, slots=True)
class _Blob:
    content: bytes

    @property
    def data_stream(self) -> io.BytesIO:
        return io.BytesIO(self.content)


def _written(names: Iterable[str], source: str) -> list[str]:
    """The parser makes up a label for a closure, in another way for each language. No file has that."""
    return sorted(name for name in names if all(part in source for part in re.split(r"::|\.", name)))


def _named(names: Iterable[str]) -> list[str]:
    return [name.replace("::", ".") for name in dict.fromkeys(names) if name and "(anonymous)" not in name]
