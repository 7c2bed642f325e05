"""The files that nearly always change with those of a change, and did not."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from wikigen.history.ownership import shows_companions
from wikigen.model.history import Commit
from wikigen.review.checkout import TouchedFile
from wikigen.review.report import ForgottenFile
from wikigen.review.wiki_lines import KnownFile, WikiBase
from wikigen.storage.catalog import Catalog

_RECENT = 20  # Habits change, so only this many of a file's last commits are counted.
_LEAST_TIMES = 4
_LEAST_CHANCE = 0.75
_PROVEN_TIMES = 8  # With fewer, a busy file such as a changelog may have come along by chance.
_MUTUAL = 0.5
_CHANCE_OF_FURTHER = 0.85  # Most changes that lack a file lack only one.


def forgotten_files(
    catalog: Catalog, base: WikiBase, edited: Sequence[KnownFile], touched: Sequence[TouchedFile]
) -> list[ForgottenFile]:
    """The surest first. `edited` are those of the `touched` files whose content changed in meaning."""
    done = {path for file in touched for path in (file.path, base.path_of(file.old_path))}
    done |= {_folder(file.path) for file in touched if not file.old_path}
    found: list[ForgottenFile] = []
    for file in (one for one in edited if one.edit.file.new_path):
        commits = _last_commits(catalog, file.path)
        # A manual or a changelog follows the code. All that follows it is its translation.
        missing = {
            habit.path
            for habit in _habits(file.path, commits)
            if habit.path not in done and (file.role != "doc" or catalog.roles.get(habit.path) == "doc")
        }
        if missing:  # Git is asked only now, whether the habit has outlasted the wiki.
            habits = _habits(file.path, [*commits, *base.newer_commits(file.path, _RECENT)])
            found += [habit for habit in habits if habit.path in missing and base.is_in_base(habit.path)]
    surest: dict[str, ForgottenFile] = {}
    for habit in sorted(found, key=lambda one: (-_chance(one), one.path, one.changed)):
        is_sure = not surest or habit.together == habit.of or _chance(habit) >= _CHANCE_OF_FURTHER
        if is_sure and (habit.together >= _PROVEN_TIMES or _is_mutual(catalog, habit)):
            surest.setdefault(habit.path, habit)
    return list(surest.values())


def _last_commits(catalog: Catalog, path: str) -> list[Commit]:
    keys = (catalog.changes_in.ids.get(path) or [])[-5 * _RECENT :]
    return list(catalog.commits.many(keys).values())


def _is_mutual(catalog: Catalog, habit: ForgottenFile) -> bool:
    """Whether the companion's own edits mostly come with the changed file. A folder has none to deny it."""
    edits = _recent_edits(habit.path, _last_commits(catalog, habit.path))
    return sum(habit.changed in _companions(one) for one in edits) >= _MUTUAL * len(edits)


def _recent_edits(path: str, commits: Iterable[Commit]) -> list[Commit]:
    return [one for one in commits if shows_companions(one) and _edits(one, path)][-_RECENT:]


def _habits(path: str, commits: Iterable[Commit]) -> Iterator[ForgottenFile]:
    edits = _recent_edits(path, commits)
    companions = Counter(other for one in edits for other in _companions(one))
    for other, times in companions.items():
        habit = ForgottenFile(other, path, times, len(edits))
        if times >= _LEAST_TIMES and _chance(habit) >= _LEAST_CHANCE:
            yield habit


def _edits(commit: Commit, path: str) -> bool:
    return any(change.today == path and change.status == "M" for change in commit.changes)


def _companions(commit: Commit) -> set[str]:
    """A migration or a changelog fragment is a new file each time, so its folder stands for it."""
    folders = [_folder(one.today or one.path) for one in commit.changes if one.status == "A"]
    return set(filter(None, [*folders, *(one.today for one in commit.changes)]))


def _folder(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), "")


def _chance(habit: ForgottenFile) -> float:
    """That it changes next time too. Four of four promise less than twenty of twenty."""
    return habit.together / (habit.of + 1)
