"""What is left, in today's code, of what a commit wrote: its files, its lines and its names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from wikigen.learned import Features
from wikigen.model.history import Commit
from wikigen.reasons.repo_index import RepoIndex
from wikigen.text.commit_subject import dropped_terms
from wikigen.text.tokens import code_terms, topic_terms, words

_NAME = re.compile(r"\b_*[A-Za-z][A-Za-z0-9]*?(?:_[A-Za-z0-9]|[a-z][A-Z]|[A-Z]{2}[a-z]{2})\w*")
_STATEMENT = re.compile(r"(?![-#/*:`\"']).*(?:\w\(|[={;])")  # as against a line of prose
_MOST_FILES = 10
_DISTINCTIVE_LINE = 8  # characters; shorter lines, such as `else:`, are everywhere


def compound_names(text: str) -> set[str]:
    """The words that can only be names in code, such as `max_age` and `maxAge`."""
    return set(_NAME.findall(text))


@dataclass(frozen=True, slots=True)
class Edit:
    """The distinctive lines of a commit's diff, and the names that are on one side of it only."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    brought: frozenset[str]
    dropped: frozenset[str]


class Remains:
    def __init__(self, repo: RepoIndex) -> None:
        self.repo = repo
        self._edits: dict[str, Edit] = {}
        self._terms: dict[str, frozenset[str]] = {}

    def edit(self, commit: Commit) -> Edit:
        if commit.id not in self._edits:
            sides: dict[str, list[str]] = {"+": [], "-": [], " ": []}
            for line in commit.diff_text.split("\n"):
                sides.get(line[:1], []).append(line[1:].strip())
            plus, minus, same = (self._own(compound_names(" ".join(side))) for side in sides.values())
            added, removed = (
                tuple(line for line in sides[sign] if len(line) >= _DISTINCTIVE_LINE) for sign in "+-"
            )
            self._edits[commit.id] = Edit(
                added, removed, frozenset(plus - minus - same), frozenset(minus - plus - same)
            )
        return self._edits[commit.id]

    def of(self, work: Sequence[Commit], title: str, text: str) -> Features:
        """The signs that the work is still there, or is gone. `title` and `text` say what it was."""
        repo, edits = self.repo, [self.edit(commit) for commit in work]
        changes = [change for commit in work for change in repo.code_changes(commit)]
        added, removed = sum(one.added for one in changes), sum(one.removed for one in changes)
        given_up = dropped_terms(title)
        subject = topic_terms(title) - given_up
        found = {
            "title's terms gone": _share(term not in self.terms_in_code for term in subject),
            "dropped terms gone": _share(term not in self.terms_in_code for term in given_up),
        }
        if not work:
            names = () if given_up else compound_names(text)
            return found | _both("names said", [name in repo.words_in_code for name in names])
        # A diff does not tell code from tests and documents, so what is found only in those is left out.
        in_code, elsewhere = self._lines
        lines = [line for edit in edits for line in edit.added if line in in_code or line not in elsewhere]
        brought = {name for edit in edits for name in edit.brought}
        statements = [line for line in lines if _STATEMENT.match(line)]
        written = subject & code_terms(" ".join(statements))
        telling = [line for line in statements if written and written & code_terms(line)]
        homes = [self._terms_of(change.today) for change in changes[:_MOST_FILES] if change.today]
        said = brought & compound_names(text)
        surviving = sum(repo.surviving[commit.id] for commit in work)
        found |= {
            "subject gone": any(term not in self.terms_in_code for term in written),
            "subject gone from its files": any(all(term not in home for home in homes) for term in written),
            "title's names gone": not brought & compound_names(title) <= repo.words_in_code,
            "files left": _share(change.today in repo.snapshot.files for change in changes),
            "removed lines back": _share(line in in_code for edit in edits for line in edit.removed),
            **_both("names said", [name in repo.words_in_code for name in said]),
        }
        if 2 * added <= removed:
            return found | {"deletes": 1.0}
        return found | {
            "no line left": not surviving,
            "lineage left": min(1.0, surviving / max(added, 1)) ** 0.5,
            "lines left": _share(line in in_code for line in lines) ** 0.5,
            "all names gone": bool(brought) and brought.isdisjoint(repo.words_in_code),
            **_both("telling lines", [line in in_code for line in telling]),
            **_both("names", [name in repo.words_in_code for name in brought]),
        }

    def _terms_of(self, path: str) -> frozenset[str]:
        if path not in self._terms:
            file = self.repo.snapshot.files.get(path)
            self._terms[path] = code_terms(file.text if file else "")
        return self._terms[path]

    def _own(self, names: set[str]) -> set[str]:
        """A diff has the names of tests too, which say nothing about the product."""
        return {name for name in names - self._names_of_tests if "test" not in name.lower()}

    @cached_property
    def _names_of_tests(self) -> set[str]:
        tests = (file.text for file in self.repo.snapshot.files.values() if file.role in ("test", "example"))
        return set().union(*map(words, tests)) - self.repo.words_in_code

    @cached_property
    def terms_in_code(self) -> frozenset[str]:
        files = self.repo.snapshot.files
        paths = " ".join(path for path, file in files.items() if file.role in ("product", "support"))
        return code_terms(" ".join(self.repo.words_in_code)) | code_terms(paths)

    @cached_property
    def _lines(self) -> tuple[set[str], set[str]]:
        """Today's lines: those of the product and its configuration, and all others."""
        in_code, elsewhere = set[str](), set[str]()
        for file in self.repo.snapshot.files.values():
            lines = in_code if file.role in ("product", "support") else elsewhere
            lines.update(map(str.strip, file.text.split("\n")))
        return in_code, elsewhere


def _share(flags: Iterable[bool]) -> float:
    found = list(flags)
    return sum(found) / len(found) if found else 0.0


def _both(what: str, are_left: Sequence[bool]) -> dict[str, float]:
    """Two features, so that having no names is neither good nor bad."""
    left = _share(are_left)
    return {f"{what} left": left, f"{what} gone": 1 - left} if are_left else {}
