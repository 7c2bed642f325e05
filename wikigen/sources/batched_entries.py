"""Leads the entries that changie has batched back to the commits that wrote their fragments.

A release deletes the fragments and writes all entries anew, so the lines' own past ends at the release.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.git.forge import Forge
from wikigen.git.repository import Repository
from wikigen.git.roles import is_yaml_note
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.model.files import SourceFile
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.files import FileEvidence, read_file
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode

_OPENING = 4  # words. A shorter fragment, such as "Update dependencies", could be any entry.
_MOST_FRAGMENTS = 3  # A commit that added more moved them, or caught up on the work of others.


def with_fragment_commits(
    files: Mapping[str, FileEvidence],
    repo: RepoIndex,
    repository: Repository,
    content_filter: ContentFilter,
    cache: Cache,
) -> Mapping[str, FileEvidence]:
    written = _fragments(repo, repository, content_filter, cache)
    by_opening = grouped((" ".join(words[:_OPENING]), (words, commit)) for words, commit in written)

    def traced(item: Evidence) -> Evidence:
        words = _words(item.text) if item.kind == "changelog" and not is_yaml_note(item.ref) else ()
        commits = {
            commit
            for at in range(len(words))
            for body, commit in by_opening.get(" ".join(words[at : at + _OPENING]), ())
            if words[at : at + len(body)] == body
        }
        if len(commits) != 1:
            return item
        references = with_fields(item.references, commits=(*commits, *item.references.commits))
        return with_fields(item, references=references)

    if not by_opening:
        return files
    return {path: replace(file, evidence=tuple(map(traced, file.evidence))) for path, file in files.items()}


def _fragments(
    repo: RepoIndex, repository: Repository, content_filter: ContentFilter, cache: Cache
) -> Iterator[tuple[tuple[str, ...], str]]:
    """The words of each fragment that is gone, and the commit or merge whose change it tells of."""
    keys: dict[tuple[str, str, str], str] = {}
    for commit in repo.history.commits.values():
        added = [one for one in commit.changes if one.status == "A" and is_yaml_note(one.path)]
        work = commit.id if added and repo.code_changes(commit) else commit.merged_by
        if work and len(added) <= _MOST_FRAGMENTS:
            keys |= {(work, commit.id, one.path): f"{commit.id}:{one.path}" for one in added if not one.today}

    def read(wanted: list[tuple[str, str, str]]) -> Iterator[tuple[tuple[str, str, str], list[str]]]:
        wanted = [key for key in wanted if key[2].isprintable()]  # Git takes one name a line.
        for key, data in zip(wanted, repository.blobs(keys[key] for key in wanted), strict=True):
            if data is not None:
                file = SourceFile(key[2], "", content_filter.clean(decode(data) or "", key[2]), "doc")
                yield key, [item.text for item in read_file(file, None, False, Forge()).evidence]

    bodies = cache.memoize("fragments", list[str], keys, read, settings=content_filter.version)
    for (work, _, _), texts in bodies.items():
        yield from ((words, work) for words in map(_words, texts) if len(words) >= _OPENING)


def _words(text: str) -> tuple[str, ...]:
    # Without quotation marks, which YAML escapes.
    return tuple(re.findall(r"\w+", re.sub(r"\\n", " ", text).replace("'", "")))
