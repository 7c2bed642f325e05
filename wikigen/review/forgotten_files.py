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


def forgotten_files(
    catalog: Catalog, base: WikiBase, edited: Sequence[KnownFile], touched: Sequence[TouchedFile]
) -> list[ForgottenFile]:
    """The surest first. `edited` are those of the `touched` files whose content changed in meaning."""
    done = {path for file in touched for path in (file.path, base.path_of(file.old_path))}
    done |= {_folder(file.path) for file in touched if not file.old_path}
    found: list[ForgottenFile] = []
    for file in (one for one in edited if one.edit.file.new_path):
        keys = (catalog.changes_in.ids.get(file.path) or [])[-5 * _RECENT :]
        commits = list(catalog.commits.many(keys).values())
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
        surest.setdefault(habit.path, habit)
    return list(surest.values())


def _habits(path: str, commits: Iterable[Commit]) -> Iterator[ForgottenFile]:
    edits = [one for one in commits if shows_companions(one) and _edits(one, path)][-_RECENT:]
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
