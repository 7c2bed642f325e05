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
_RAW_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d*\0([^\0]*)|\w+)\0([^\0]*)\0")
_DEFINITION = re.compile(
    r"^([-+])\s*(?:(?:export|default|pub(?:\(\w+\))?|public|private|abstract|async|static)\s+)*"
    r"(?:def|class|fn|func(?: \([^)]*\))?|function|fun|struct|trait|interface|enum)\s+(\w+) ?[(:<{]",
    re.MULTILINE,
)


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

    def completed(decision: Decision) -> Decision:
        commits = work[decision.id]
        parsed = methods.get(commits[0].id, Methods()) if commits else Methods()
        signed = [found for commit in commits for found in _DEFINITION.findall(commit.diff_text)]
        # What has gone from one place and is defined in another was moved.
        moved = {name for sign, name in signed if sign == "+"}
        removed = (*parsed.removed, *(name for sign, name in signed if sign == "-"))
        gone = {name.rpartition(".")[2]: name for name in reversed(removed) if not name.startswith("test")}
        replaced = (*decision.replaced, *sorted(gone[last] for last in set(gone) - alive - moved))
        return replace(decision, changed_methods=parsed.changed[:MAX_ABOUT], replaced=replaced[:MAX_ABOUT])

    return list(map(completed, decisions)), warnings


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
            changed += sorted({method.name for method in file.changed_methods})
            removed += sorted({method.name for method in file.methods_before} - after)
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


def _named(names: Iterable[str]) -> list[str]:
    return [name.replace("::", ".") for name in dict.fromkeys(names) if name and "(anonymous)" not in name]
