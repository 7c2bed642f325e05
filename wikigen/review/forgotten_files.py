"""The files that nearly always change with those of a change, and did not."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator

from wikigen.history.ownership import shows_companions
from wikigen.model.history import Commit
from wikigen.review.report import ForgottenFile
from wikigen.storage.catalog import Catalog

_RECENT = 20  # Habits change, so only this many of a file's last commits are counted.
_LEAST_TIMES = 4
_LEAST_SHARE = 0.7


def forgotten_files(
    catalog: Catalog, edited: Collection[str], touched: Collection[str], added: Collection[str]
) -> list[ForgottenFile]:
    """`edited` are the files whose content changed in meaning, and `touched` all, the `added` ones too."""
    done = {"", *touched, *(_folder(path) for path in added)}
    found = [one for path in edited for one in _habits(catalog, path) if one.path not in done]
    found.sort(key=lambda one: (-_chance(one), one.path, one.changed))
    return [one for at, one in enumerate(found) if all(one.path != other.path for other in found[:at])]


def _habits(catalog: Catalog, path: str) -> Iterator[ForgottenFile]:
    keys = (catalog.changes_in.ids.get(path) or [])[-5 * _RECENT :]
    commits = [one for one in catalog.commits.many(keys).values() if _is_an_edit(one, path)][-_RECENT:]
    for other, times in Counter(other for commit in commits for other in _companions(commit)).items():
        habit = ForgottenFile(other, path, times, len(commits))
        if times >= _LEAST_TIMES and _chance(habit) >= _LEAST_SHARE:
            yield habit


def _is_an_edit(commit: Commit, path: str) -> bool:
    return shows_companions(commit) and any(one.today == path and one.status == "M" for one in commit.changes)


def _companions(commit: Commit) -> set[str]:
    """A migration or a changelog fragment is a new file each time, so its folder stands for it."""
    edited = {one.today for one in commit.changes if one.today and one.status != "A"}
    return edited | {_folder(one.today or one.path) for one in commit.changes if one.status == "A"}


def _folder(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), "")


def _chance(habit: ForgottenFile) -> float:
    """That it changes next time, too. Three of three promise less than thirty of thirty."""
    return habit.together / (habit.of + 1)
