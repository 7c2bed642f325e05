"""Which commits change how the code looks and not what it means."""

import re
from collections.abc import Iterable

from wikigen.git.repository import Repository
from wikigen.history.patches import Patch
from wikigen.model import Staged
from wikigen.model.history import commits_starting
from wikigen.text.commit_subject import says_formatting
from wikigen.text.decoding import decode

IGNORE_REVS = ".git-blame-ignore-revs"
_SHORTEST_ID = 4
_FEW_LINES = 24
_SLIPS = 0.25  # the share of a formatter's lines that may look like real changes


def is_cosmetic(patch: Patch, message: str) -> bool:
    lines = sum(file.added + file.removed for file in patch.files.values())
    subject = message[:200].partition("\n")[0]
    if patch.substance:
        return patch.substance <= _SLIPS * lines / 2 and says_formatting(subject, loosely=False)
    # Swapping two lines or indenting one can be a whole fix, so a small commit counts as formatting only
    # if its subject says so.
    between_files = sum(1 for file in patch.files.values() if not file.added or not file.removed) > 1
    if not lines or lines > _FEW_LINES or between_files:
        return True
    return says_formatting(subject, loosely=True)


def ignored_commits(repository: Repository, commits: Iterable[str]) -> Staged[set[str]]:
    """Those listed in `.git-blame-ignore-revs`. Ids of commits that were rebased away are common there."""
    lines = (decode(repository.file(IGNORE_REVS) or b"") or "").lower().splitlines()
    entries = {
        number: entry for number, line in enumerate(lines, 1) if (entry := line.partition("#")[0].strip())
    }
    ids = {entry for entry in entries.values() if re.fullmatch(rf"[0-9a-f]{{{_SHORTEST_ID},64}}", entry)}
    warnings = [
        f"{IGNORE_REVS}:{number} was passed over: it is not a commit id."
        for number, entry in entries.items()
        if entry not in ids
    ]
    known = sorted(commits)
    meant = {entry: commits_starting(known, entry) for entry in sorted(ids)}
    warnings += [
        f"{IGNORE_REVS}: {entry} was passed over: it could mean {len(found)} commits."
        for entry, found in meant.items()
        if len(found) > 1
    ]
    return {found[0] for found in meant.values() if len(found) == 1}, warnings
