"""Ties each passage to the part of its commits that it is about, and looks for its names in the code."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from wikigen.model import grouped
from wikigen.model.evidence import Evidence, Passage, Span
from wikigen.model.history import LineRun
from wikigen.reasons.file_lines import FileLines, LineRange, Lines
from wikigen.reasons.gutter import inputs_of_lines, lines_of
from wikigen.reasons.line_features import match, names_in
from wikigen.reasons.passages import passages_of
from wikigen.reasons.remains import prefixes
from wikigen.reasons.repo_index import RepoIndex
from wikigen.storage.cache import Cache, content_key
from wikigen.text.tokens import code_terms, words
from wikigen.tracking import track

_MOST_RUNS = 40
_SHORT_FUNCTION = 12  # lines
_WORTH_TYING = 0.3  # the probability of a reason below which no passage is ever stated

_Left = dict[str, list[tuple[str, LineRun]]]  # by commit: what is left of it in today's files
_Comparison = tuple[list[str], list[LineRange]]  # the passages of one text, and its runs in one file


def tie_passages(repo: RepoIndex, evidence: Mapping[str, Evidence], cache: Cache) -> Iterator[Evidence]:
    """The evidence that is changed by it."""
    worthy = []
    for item in evidence.values():
        if item.explains and not item.spans:
            if any(one.gives_reason >= _WORTH_TYING for one in passages_of(item)):
                worthy.append(item)
        elif item.traits.is_thread and item.reason and not item.spans:
            yield replace(item, spans=_named_lines(repo, item))
    left = _what_is_left(repo, {commit for item in worthy for commit in item.explains})
    worthy = [item for item in worthy if not left.keys().isdisjoint(item.explains)]
    matches = _best_matches(repo, worthy, left, cache)
    for item in track(worthy, "texts tied"):
        commits = [commit for commit in item.explains if commit in left]
        passages = (
            Passage(one.start, one.end, one.gives_reason, _gone(repo, item.quote(one), commits), best)
            for one, best in zip(passages_of(item), matches[item.id], strict=True)
        )
        yield replace(item, passages=tuple(passages))


def _named_lines(repo: RepoIndex, item: Evidence) -> tuple[Span, ...]:
    """A thread that names only a short function is about its lines."""
    named = [one for node in item.about if (one := repo.code.symbols.get(node)) and one.is_definition]
    is_short = len(named) == 1 and named[0].end - named[0].start < _SHORT_FUNCTION
    return (Span(named[0].path, named[0].start, named[0].end),) if is_short else ()


def _what_is_left(repo: RepoIndex, commits: set[str]) -> _Left:
    files, lineage = repo.snapshot.files, repo.history.lineage
    paths = [path for path in lineage if path in files and files[path].role != "doc"]
    return grouped(
        (commit, (path, run))
        for path in paths
        for run in lineage[path]
        for commit in run.commits
        if commit in commits
    )


def _gone(repo: RepoIndex, quote: str, commits: Sequence[str]) -> float:
    """Of the names that it says and that the commits wrote, the share that is in no code today."""
    names = {name for name in names_in(quote) if len(name) > 2} | prefixes(quote)
    if names <= repo.words_in_code:
        return 0.0
    diff = "\n".join(repo.history.commits[commit].diff_text for commit in commits)
    brought = names.intersection(words(" ".join([line for line in diff.split("\n") if line[:1] == "+"])))
    return len(brought - repo.words_in_code) / len(brought) if brought else 0.0


def _best_matches(
    repo: RepoIndex, items: Sequence[Evidence], left: _Left, cache: Cache
) -> dict[str, list[float]]:
    """For each passage of each text. It goes file by file, so that only one is taken apart at a time."""
    asked: dict[str, dict[str, _Comparison]] = {}  # by path and by the id of the text
    for item in items:
        runs = list(chain.from_iterable(left.get(commit, ()) for commit in item.explains))
        # Tests say again what the product says.
        product = (one for one in runs if repo.snapshot.files[one[0]].role == "product")
        quotes = list(map(item.quote, passages_of(item)))
        for path, own in grouped(list(islice(product, _MOST_RUNS)) or runs[:_MOST_RUNS]).items():
            asked.setdefault(path, {})[item.id] = quotes, [(run.start, run.end) for run in own]

    def compare(paths: list[str]) -> Iterator[tuple[str, list[list[float]]]]:
        for path in paths:
            yield path, _matches(lines_of(repo.snapshot, repo.code, path), list(asked[path].values()))

    keys = {
        path: content_key(inputs_of_lines(repo.snapshot, repo.code, path), list(own.values()))
        for path, own in asked.items()
    }
    best: dict[str, list[float]] = {}
    for path, found in cache.memoize("files-matched", list[list[float]], keys, compare).items():
        for key, matches in zip(asked[path], found, strict=True):
            best[key] = list(map(max, best[key], matches)) if key in best else matches
    return best


def _matches(file: FileLines, comparisons: Sequence[_Comparison]) -> list[list[float]]:
    ranges = {one for _, runs in comparisons for one in runs}
    described = {one: Lines(file, numbers) for one in ranges if (numbers := file.code(*one))}
    return [
        [
            max((match(terms, described[one]) for one in runs if one in described), default=0.0)
            for terms in map(code_terms, quotes)
        ]
        for quotes, runs in comparisons
    ]
