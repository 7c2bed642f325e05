"""Who knows each file, who is named as its owner, and what changes along with it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import TYPE_CHECKING

from wikigen.git.repository import Repository
from wikigen.model import grouped
from wikigen.model.files import Snapshot
from wikigen.model.history import Commit, LineRun, Owner
from wikigen.text.decoding import decode
from wikigen.text.secrets.files import TRANSLATION

if TYPE_CHECKING:  # It is slow to import, and a review needs none.
    from wikigen.text.content_filter import ContentFilter

_MOST_OWNERS = 10
_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_HANDLE = re.compile(r"@[\w./-]+")
_SECTION = re.compile(r"\^?\[[^\]]+\](\[\d+\])?")
_SWEEPING = 20  # a commit that changes more files than this does not show which of them belong together
_LEAST_TIMES = 3
_LEAST_SHARE = 0.2
_MOST_COMPANIONS = 8


def owners_of(
    lineage: Mapping[str, tuple[LineRun, ...]],
    commits: Mapping[str, Commit],
    last_active: Mapping[str, str],
) -> dict[str, tuple[Owner, ...]]:
    """Each file's main authors. A line is split equally among people's commits, except cosmetic ones.

    `last_active` has the date of each author's last commit anywhere in the repository.
    """
    people = {
        key: commit.author for key, commit in commits.items() if commit.by_person and not commit.cosmetic
    }
    owners = {}
    for path, runs in lineage.items():
        if lines := line_shares(runs, people):
            ranked = sorted(lines, key=lambda name: (-lines[name], name))[:_MOST_OWNERS]
            owners[path] = tuple(
                Owner(name, round(lines[name] / runs[-1].end, 4), last_active.get(name)) for name in ranked
            )
    return owners


def without_translations(paths: Sequence[str]) -> Sequence[str]:
    """Translators write many lines and do not know the code. Asked about translations, they are the ones."""
    return [path for path in paths if not TRANSLATION.search(path)] or paths


def line_shares(runs: Iterable[LineRun], credited: Mapping[str, str]) -> dict[str, float]:
    """How many of the lines each name has. `credited` gives the name for each commit that counts."""
    lines: dict[str, float] = {}
    for run in runs:
        names = [credited[commit] for commit in run.commits if commit in credited]
        for name in names:
            lines[name] = lines.get(name, 0) + (run.end - run.start + 1) / len(names)
    return lines


def code_owners_of(
    repository: Repository, snapshot: Snapshot, content_filter: "ContentFilter"
) -> dict[str, tuple[str, ...]]:
    """The handles that the last matching rule names. Owners given by email address are left out."""
    contents = list(repository.blobs(f"{repository.commit}:{path}" for path in _CODEOWNERS))
    found = [
        data
        for path, data in zip(_CODEOWNERS, contents, strict=True)
        if data and not content_filter.excludes(path)
    ]
    rules = _rules(decode(found[0]) or "") if found else []
    # A large project has thousands of rules, so they are indexed by a literal name that a path must contain.
    needing: dict[str, list[int]] = {}
    for number, (pattern, _) in enumerate(rules):
        names = [segment for segment in pattern if "*" not in segment and "?" not in segment]
        needing.setdefault(names[-1] if names else "", []).append(number)
    owners = {}
    for path in snapshot.files if rules else ():
        parts = path.split("/")
        numbers = sorted({number for name in ("", *parts) for number in needing.get(name, ())}, reverse=True)
        if handles := next((rules[n][1] for n in numbers if _matches(rules[n][0], parts)), ()):
            owners[path] = handles
    return owners


def _rules(text: str) -> list[tuple[list[str], tuple[str, ...]]]:
    rules: list[tuple[list[str], tuple[str, ...]]] = []
    default: tuple[str, ...] = ()
    for line in map(str.strip, text.splitlines()):
        words = re.split(r"(?<!\\)\s+", re.split(r"(?:^|\s)#", line)[0].strip())
        handles = tuple(word for word in words[1:] if _HANDLE.fullmatch(word))
        if (section := _SECTION.match(line)) and not line[section.end() : section.end() + 1].strip():
            default = handles  # GitLab's sections name the owners of rules that name none
        elif words[0]:
            rules.append((_segments(words[0].replace("\\", "")), handles if words[1:] else default))
    return rules


def _segments(pattern: str) -> list[str]:
    """Like gitignore, except that `docs/*` stops at one level and `!` and `[ ]` mean nothing."""
    segments = pattern.strip("/").split("/")
    if "/" not in pattern.rstrip("/"):
        segments.insert(0, "**")
    if pattern.endswith("/"):
        return [*segments, "*", "**"]
    return segments if segments[-1] == "*" else [*segments, "**"]


def _matches(segments: list[str], parts: list[str]) -> bool:
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            glob = segment.replace("[", "[[]")
            reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], glob)}
        if not reached:
            return False
    return len(parts) in reached


def shows_companions(commit: Commit) -> bool:
    """Whether the files that it changes can be taken to belong together."""
    return bool(commit.changes) and not (commit.bot or commit.cosmetic or len(commit.changes) > _SWEEPING)


def changes_with(commits: Mapping[str, Commit]) -> dict[str, tuple[tuple[str, int], ...]]:
    """For each file, the files that often change in the same commit, the most frequent first."""
    changed = (
        tuple({change.today for change in commit.changes if change.today})
        for commit in commits.values()
        if shows_companions(commit)
    )
    companions = {}
    # One file is counted at a time, because a large project has millions of pairs.
    for path, occasions in sorted(grouped((path, paths) for paths in changed for path in paths).items()):
        least = max(_LEAST_TIMES, _LEAST_SHARE * len(occasions))
        together = Counter(chain.from_iterable(occasions))
        if often := [(other, times) for other, times in together.items() if times >= least and other != path]:
            companions[path] = tuple(sorted(often, key=lambda pair: (-pair[1], pair[0]))[:_MOST_COMPANIONS])
    return companions
