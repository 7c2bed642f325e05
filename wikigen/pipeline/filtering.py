"""Setting up what a build keeps out, and reporting what it did keep out."""

from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wikigen.config import BuildSettings
from wikigen.git.repository import GitFailed, Repository, path_text
from wikigen.model import Staged
from wikigen.text.content_filter import ContentFilter
from wikigen.text.exclusion import read_exclusion
from wikigen.text.secrets import REDACTED

if TYPE_CHECKING:
    from wikigen.model.corpus import Corpus


def open_filter(repository: Repository, settings: BuildSettings) -> Staged[ContentFilter]:
    today, earlier = _paths(repository) if settings.exclude else (set(), set())
    exclusion, warnings = read_exclusion(settings.exclude_lists, today, earlier, settings.path)
    content_filter = ContentFilter(
        settings.include, exclusion, settings.path, settings.allow_secret_files, today, earlier
    )
    return content_filter, warnings


def _paths(repository: Repository) -> tuple[set[str], set[str]]:
    """Today's paths, and those that only the history has."""
    today, ever = repository.run("ls-tree", "-r", "-z", "--name-only", "HEAD"), b""
    # A clone that lacks some trees gives the paths up to there. The history stage warns of the gap.
    options = ("--format=", "--name-only", "-z", "--no-renames", "--diff-filter=A", "-c")
    with suppress(GitFailed), repository.stream("log", *options) as output:
        ever = output.read()
    paths = [{path_text(path) for path in listing.split(b"\0") if path} for listing in (today, ever)]
    return paths[0], paths[1] - paths[0]


def kept_out(corpus: "Corpus") -> dict[str, Any]:
    """Where something was skipped, withheld or redacted, and how much. It never says what."""
    threads: Counter[str] = Counter()
    for evidence in corpus.knowledge.evidence.values():
        if evidence.traits.is_thread and REDACTED in evidence.text:
            threads[evidence.ref] += evidence.text.count(REDACTED)
    return {
        "skipped_folders": corpus.snapshot.skipped_folders,
        "withheld": list(corpus.snapshot.withheld),
        "redacted": {
            "files": {path: file.secrets for path, file in corpus.snapshot.files.items() if file.secrets},
            "commits": {
                key: commit.secrets for key, commit in corpus.history.commits.items() if commit.secrets
            },
            "threads": dict(sorted(threads.items())),
        },
    }
