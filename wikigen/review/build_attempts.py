"""The part of a build that notes what was reverted, dropped and turned down, for later reviews."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from wikigen.git.repository import Repository
from wikigen.model import distinct, grouped
from wikigen.model.attempts import Attempts, RefusedProposal, RevertedCode, RevertedFile
from wikigen.model.evidence import Evidence
from wikigen.model.files import SourceFile
from wikigen.model.history import Commit, FileChange
from wikigen.model.ids import NodeId
from wikigen.reasons.remains import compound_names
from wikigen.reasons.reversals import says_revert
from wikigen.review.checkout import TouchedFile
from wikigen.review.diff import EditedFile, read_edit
from wikigen.review.fingerprints import edit_prints
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.dependencies import dependencies_in, is_manifest
from wikigen.text.redaction import REDACTED
from wikigen.text.tokens import topic_terms, words

MOST_REVERTS = 1000  # the latest; every review reads them all
_MOST_FILES = 40  # of one commit
_MOST_LINES = 200  # of one file
_MOST_NAMES = 40
_CONTEXT = 2  # The name of a secret may stand this many lines from its value.
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_ASKED_FOR = re.compile(r"""["']([^"'<>=~]*)[<>=~]""")

BlobReader = Callable[[str], bytes | None]


def find_attempts(
    repository: Repository,
    commits: Mapping[str, Commit],
    evidence: Mapping[str, Evidence],
    files: Mapping[str, SourceFile],
    content_filter: ContentFilter,
    cache: Cache,
) -> Attempts:
    """A commit that has no evidence is a bot's or is hidden, and cannot be cited."""
    cited = [one for one in commits.values() if one.id in evidence and len(one.parents) == 1]
    with repository.blob_reader() as read_blob:
        reader = _CommitReader(read_blob, content_filter, cache, repository)
        reverted = tuple(_reverted(cited, evidence, reader))
        dropped = _dropped(cited, files, reader)
    return Attempts(reverted, dropped, tuple(_refused(evidence, files)))


class _CommitReader:
    def __init__(
        self, read_blob: BlobReader, content_filter: ContentFilter, cache: Cache, repository: Repository
    ) -> None:
        self._read_blob, self._filter, self._cache = read_blob, content_filter, cache
        # What a clone lacks it may have later, under the same keys.
        self._settings = f"{content_filter.version} {repository.partial} {sorted(repository.boundary)}"

    def prints(self, commits: list[Commit]) -> dict[Commit, list[RevertedFile]]:
        """What each commit added and removed, under the names that its files had then."""
        return self._cache.memoize(
            "edit_prints",
            list[RevertedFile],
            {commit: commit.id for commit in commits},
            lambda unread: ((commit, list(self._prints(commit))) for commit in unread),
            settings=self._settings,
        )

    def dropped(self, commits: list[Commit]) -> dict[Commit, list[str]]:
        return self._cache.memoize(
            "dropped_dependencies",
            list[str],
            {commit: commit.id for commit in commits},
            lambda unread: ((commit, self._dropped(commit)) for commit in unread),
            settings=self._settings,
        )

    def _prints(self, commit: Commit) -> Iterator[RevertedFile]:
        for edit in self._edits(commit, commit.changes[:_MOST_FILES]):
            path = edit.file.path
            added, removed = edit_prints(edit.old_lines, edit.new_lines, path)
            yield RevertedFile(
                path,
                path,
                self._public(added, edit.new_lines, path),
                self._public(removed, edit.old_lines, path),
            )

    def _public(self, prints: Mapping[int, int], lines: list[bytes], path: str) -> tuple[int, ...]:
        """A fingerprint would let a weak secret be guessed, so a line that is redacted has none."""
        chosen = sorted(prints)[:_MOST_LINES]
        near = {prints[one] + step for one in chosen for step in range(-_CONTEXT, _CONTEXT + 1)}
        numbers = [number for number in sorted(near) if 0 < number <= len(lines)]
        cleaned = self._filter.clean(b"\n".join(lines[number - 1] for number in numbers).decode(), path)
        secret = {
            number for number, line in zip(numbers, cleaned.split("\n"), strict=False) if REDACTED in line
        }
        return tuple(one for one in chosen if prints[one] not in secret)

    def _dropped(self, commit: Commit) -> list[str]:
        before, after = set[str](), set[str]()
        for edit in self._edits(commit, tuple(one for one in commit.changes if is_manifest(one.path))):
            old, new = (dependencies_in(edit.file.path, text) for text in (edit.old, edit.new))
            # Whoever clears a whole manifest drops a part of the project, or changes its packaging.
            if old is not None and new is not None:
                before |= old if new or (len(old) == 1 and edit.file.new_blob) else set()
                after |= new
        return sorted(name for name in before - after if self._filter.clean(name) == name)

    def _edits(self, commit: Commit, changes: tuple[FileChange, ...]) -> Iterator[EditedFile]:
        for change in changes:
            if change.status != "R" and (change.added or change.removed) and "\n" not in change.path:
                old = "" if change.status == "A" else f"{commit.parents[0]}:{change.path}"
                new = "" if change.status == "D" else f"{commit.id}:{change.path}"
                edit = read_edit(TouchedFile(change.path, change.path, old, new), self._read_blob)
                if edit and not any(
                    self._filter.withholds(change.path, text) for text in (edit.old, edit.new)
                ):
                    yield edit


def _reverted(
    commits: list[Commit], evidence: Mapping[str, Evidence], reader: _CommitReader
) -> Iterator[RevertedCode]:
    """All that a stated revert took out, and of any other reversal only what the undone commits wrote."""
    undone = grouped((evidence[one.id].outdated_by, one) for one in commits)
    reversals = [
        one
        for one in reversed(commits)
        if says_revert(one) or (one.id in undone and not evidence[one.id].outdated_by)
    ][:MOST_REVERTS]
    earlier = {one.id: undone[one.id] for one in reversals if not says_revert(one)}
    prints = reader.prints([*reversals, *(one for group in earlier.values() for one in group)])
    for commit in reversals:
        today = {change.path: change.today or change.path for change in commit.changes}
        files = [RevertedFile(today[one.path], one.path, one.removed, one.added) for one in prints[commit]]
        if commit.id in earlier:
            work = [file for one in earlier[commit.id] for file in prints[one]]
            added, removed = {n for one in work for n in one.added}, {n for one in work for n in one.removed}
            files = [
                replace(one, added=_among(one.added, added), removed=_among(one.removed, removed))
                for one in files
            ]
        if kept := tuple(file for file in files if file.added or file.removed):
            yield RevertedCode(commit.id, kept)


def _among(prints: tuple[int, ...], wanted: set[int]) -> tuple[int, ...]:
    return tuple(one for one in prints if one in wanted)


def _dropped(commits: list[Commit], files: Mapping[str, SourceFile], reader: _CommitReader) -> dict[str, str]:
    edited = set(filter(is_manifest, {each.path for one in commits for each in one.changes}))
    removing = [one for one in commits if any(each.removed and each.path in edited for each in one.changes)]
    # A manifest that is a program may ask for a package in ways that are not read.
    manifests = "\n".join(file.text for file in files.values() if is_manifest(file.path))
    needed = {name for file in files.values() for name in dependencies_in(file.path, file.text) or ()}
    dropped = {name: commit.id for commit, names in reader.dropped(removing).items() for name in names}
    asked = set(_ASKED_FOR.findall(manifests))
    return {
        name: commit
        for name, commit in dropped.items()
        if name not in needed and name.partition(":")[2] not in asked
    }


def _refused(evidence: Mapping[str, Evidence], files: Mapping[str, SourceFile]) -> Iterator[RefusedProposal]:
    """Pull requests, issues and decision records. One that was closed without a word stops nobody."""
    proposals = grouped((item.ref, item) for item in evidence.values() if item.rejected)
    texts = (file.text for file in files.values() if file.role in ("product", "support")) if proposals else ()
    in_code = {word for text in texts for word in words(text)}
    for items in proposals.values():
        if verdict := max((one for one in items if one.reason), key=lambda one: one.strength, default=None):
            title = items[0].title
            # Blocks of code are mostly logs and the proposer's own program.
            names = compound_names(f"{title}\n{_CODE_BLOCK.sub('', items[0].text)}") - in_code
            yield RefusedProposal(
                verdict.id,
                distinct(NodeId.parse(node).path for item in items for node in item.about),
                tuple(sorted(topic_terms(title))),
                tuple(sorted(names)[:_MOST_NAMES]),
            )
