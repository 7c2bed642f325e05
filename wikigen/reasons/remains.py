"""What is left, in today's code, of what a commit wrote: its files, its lines and its names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from wikigen.learned import Features
from wikigen.model.history import Commit
from wikigen.reasons.repo_index import RepoIndex
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import dropped_terms
from wikigen.text.tokens import code_terms, code_terms_of_word, topic_terms, unbroken_words, words

_NAME = re.compile(r"_*[A-Za-z][A-Za-z0-9]*?(?:_[A-Za-z0-9]|[a-z][A-Z]|[A-Z]{2}[a-z]{2})")
_STATEMENT = re.compile(r"(?![-#/*:`\"']).*(?:\w\(|[={;])")  # as against a line of prose
_PREFIX = re.compile(r"\b([A-Za-z]\w{2,}_)\*")
_MOST_FILES = 10
_DISTINCTIVE_LINE = 8  # characters; shorter lines, such as `else:`, are everywhere


def compound_names(text: str) -> set[str]:
    """The words that can only be names in code, such as `max_age` and `maxAge`."""
    return set(filter(_NAME.match, set(unbroken_words(text))))


def prefixes(text: str) -> set[str]:
    """Those by which it speaks of a family of names, such as `SHOP_` in `SHOP_*`."""
    return set(_PREFIX.findall(text)) if "_*" in text else set()


def distinctive_lines(diff: str, sign: str) -> list[str]:
    """Those that it added, for the sign "+", or removed."""
    lines = [line[1:].strip() for line in diff.split("\n") if line[:1] == sign]
    return [line for line in lines if len(line) >= _DISTINCTIVE_LINE]


class EditedNames(NamedTuple):
    """The names that are on one side of a diff only."""

    brought: frozenset[str]
    dropped: frozenset[str]


@lru_cache(maxsize=1 << 10)
def _edited_names(diff: str) -> EditedNames:
    lines = diff.split("\n")
    plus, minus, same = (
        set(unbroken_words(" ".join([line for line in lines if line[:1] == sign]))) for sign in "+- "
    )
    brought, dropped = (
        frozenset([name for name in filter(_NAME.match, own - other - same) if "test" not in name.lower()])
        for own, other in ((plus, minus), (minus, plus))
    )
    return EditedNames(brought, dropped)


class Work(NamedTuple):
    """Some commits, and the words that say what they did."""

    commits: Sequence[Commit]
    title: str
    text: str


class _Traces(NamedTuple):
    """What to look for in today's code. It follows from the diffs and the words alone."""

    subject: frozenset[str]  # terms
    given_up: frozenset[str]
    wrote: list[str]  # lines
    took: list[str]
    telling: dict[str, frozenset[str]]  # the statements that have terms of the subject, with those terms
    brought: frozenset[str]  # names
    said: frozenset[str]  # those of them that the text has; without any diff, all that it has
    in_title: frozenset[str]


def _traces(written: tuple[list[str], str, str]) -> _Traces:
    diffs, title, text = written
    given_up = dropped_terms(title)
    subject = topic_terms(title) - given_up
    wrote, took = ([line for diff in diffs for line in distinctive_lines(diff, sign)] for sign in "+-")
    statements = list(filter(_STATEMENT.match, wrote))
    used = set(words(" ".join(statements)))
    on_subject = {word for word in used if not subject.isdisjoint(code_terms_of_word(word))}
    telling = {
        line: subject & code_terms(line)
        for line in statements
        if on_subject and not on_subject.isdisjoint(words(line))
    }
    brought = frozenset(name for diff in diffs for name in _edited_names(diff).brought)
    said = frozenset(compound_names(text))
    said = said & brought if diffs else said
    return _Traces(subject, given_up, wrote, took, telling, brought, said, brought & compound_names(title))


def _written(work: Work) -> tuple[list[str], str, str]:
    return [commit.diff_text for commit in work.commits], work.title, work.text


class _LineSet:
    """The lines of some texts. It holds their hashes, which take a twentieth of the room."""

    def __init__(self, texts: Iterable[str]) -> None:
        import numpy

        lines = chain.from_iterable(text.split("\n") for text in texts)
        self._hashes = numpy.fromiter(map(hash, map(str.strip, lines)), numpy.int64)
        self._hashes.sort()

    def among(self, lines: Sequence[str]) -> set[str]:
        if not (lines and self._hashes.size):
            return set()
        wanted = list(map(hash, lines))
        nearest = self._hashes.take(self._hashes.searchsorted(wanted), mode="clip").tolist()
        return {line for line, own, found in zip(lines, wanted, nearest, strict=True) if own == found}


class Remains:
    def __init__(self, repo: RepoIndex) -> None:
        self.repo = repo
        self._terms: dict[str, tuple[str, ...]] = {}

    def names_its_names(self, text: str, commit: Commit) -> bool:
        """Whether the text has a name that the commit brought."""
        names = {name for name in compound_names(text) - self._names_of_tests if name in commit.diff_text}
        return bool(names and names & _edited_names(commit.diff_text).brought)

    def names_taken_out(self, text: str, commits: Sequence[Commit]) -> set[str]:
        """The names in the text that these commits brought into code, and that no code or test has today."""
        families = prefixes(text)
        names = (compound_names(text) | families) - self.repo.words_in_code - self._names_of_tests
        found = set[str]()
        for commit in commits if names else ():
            # A diff does not tell code from documents, but those set a name in backticks.
            lines = distinctive_lines(commit.diff_text, "+")
            statements = (line for line in lines if "`" not in line and _STATEMENT.match(line))
            if written := names.intersection(unbroken_words(" ".join(statements))):
                found |= written & (_edited_names(commit.diff_text).brought | families)
        return {
            name
            for name in found
            if name not in families or not any(word.startswith(name) for word in self.repo.words_in_code)
        }

    def lost_names(self, commits: Iterable[Commit], cache: Cache) -> Iterator[EditedNames]:
        """Of the names that each commit brought and dropped, those that are in no code today."""
        known = self.repo.words_in_code | self._names_of_tests
        diffs = (commit.diff_text for commit in commits)
        for names in cache.map("edited-names", EditedNames, _edited_names, diffs):
            yield EditedNames(names.brought - known, names.dropped - known)

    def of(self, work: Work) -> Features:
        """The signs that the work is still there, or is gone."""
        return self._found(work.commits, _traces(_written(work)))

    def of_each(self, works: Sequence[Work], cache: Cache) -> Iterator[Features]:
        traces = cache.map("traces", _Traces, _traces, map(_written, works))
        return (self._found(work.commits, own) for work, own in zip(works, traces, strict=True))

    def _found(self, work: Sequence[Commit], traces: _Traces) -> Features:
        repo, wrote, took = self.repo, traces.wrote, traces.took
        changes = [change for commit in work for change in repo.code_changes(commit)]
        added, removed = sum(one.added for one in changes), sum(one.removed for one in changes)
        found = {
            "title's terms gone": _share([term not in self.terms_in_code for term in traces.subject]),
            "dropped terms gone": _share([term not in self.terms_in_code for term in traces.given_up]),
        }
        if not work:
            names = () if traces.given_up else traces.said
            return found | _both("names said", [name in repo.words_in_code for name in names])
        # A diff does not tell code from tests and documents, so what is found only in those is left out.
        in_code, elsewhere = self._lines_in_code.among(wrote + took), self._other_lines.among(wrote)
        lines = [line for line in wrote if line in in_code or line not in elsewhere]
        brought = traces.brought - self._names_of_tests
        telling = [line for line in lines if line in traces.telling]
        written = {term for line in telling for term in traces.telling[line]}
        homes = [change.today for change in changes[:_MOST_FILES] if change.today]
        said = brought & traces.said
        surviving = sum(repo.surviving[commit.id] for commit in work)
        found |= {
            "subject gone": any(term not in self.terms_in_code for term in written),
            "subject gone from its files": any(
                all(term not in self._terms_of(home) for home in homes) for term in written
            ),
            "title's names gone": not brought & traces.in_title <= repo.words_in_code,
            "files left": _share([change.today in repo.snapshot.files for change in changes]),
            "removed lines back": _share([line in in_code for line in took]),
            **_both("names said", [name in repo.words_in_code for name in said]),
        }
        if 2 * added <= removed:
            return found | {"deletes": 1.0}
        return found | {
            "no line left": not surviving,
            "lineage left": min(1.0, surviving / max(added, 1)) ** 0.5,
            "lines left": _share([line in in_code for line in lines]) ** 0.5,
            "all names gone": bool(brought) and brought.isdisjoint(repo.words_in_code),
            **_both("telling lines", [line in in_code for line in telling]),
            **_both("names", [name in repo.words_in_code for name in brought]),
        }

    def _terms_of(self, path: str) -> tuple[str, ...]:
        """No set, which would be several times as large, for thousands of files."""
        if path not in self._terms:
            file = self.repo.snapshot.files.get(path)
            self._terms[path] = tuple(code_terms(file.text if file else ""))
        return self._terms[path]

    @cached_property
    def _names_of_tests(self) -> set[str]:
        tests = (file.text for file in self.repo.snapshot.files.values() if file.role in ("test", "example"))
        return set(chain.from_iterable(map(words, tests))) - self.repo.words_in_code

    @cached_property
    def terms_in_code(self) -> frozenset[str]:
        files = self.repo.snapshot.files
        paths = " ".join(path for path, file in files.items() if file.role in ("product", "support"))
        return code_terms(" ".join(self.repo.words_in_code)) | code_terms(paths)

    @cached_property
    def _lines_in_code(self) -> _LineSet:
        """Today's lines of the product and its configuration."""
        files = self.repo.snapshot.files.values()
        return _LineSet(file.text for file in files if file.role in ("product", "support"))

    @cached_property
    def _other_lines(self) -> _LineSet:
        files = self.repo.snapshot.files.values()
        return _LineSet(file.text for file in files if file.role not in ("product", "support"))


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _both(what: str, are_left: Sequence[bool]) -> dict[str, float]:
    """Two features, so that having no names is neither good nor bad."""
    left = _share(are_left)
    return {f"{what} left": left, f"{what} gone": 1 - left} if are_left else {}
