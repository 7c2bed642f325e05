"""Whether a change brings back code that was reverted, a dropped dependency, or a refused proposal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wikigen.answer.format import Finding, citation_of, commit_lead
from wikigen.git.roles import role_of
from wikigen.model.attempts import RefusedProposal, RevertedCode, RevertedFile
from wikigen.model.evidence import Citation
from wikigen.review.diff import EditedFile
from wikigen.review.fingerprints import EditPrints, edit_prints
from wikigen.review.report import RepeatedAttempt
from wikigen.storage.catalog import Catalog
from wikigen.text.dependencies import dependencies_in, line_naming
from wikigen.text.tokens import topic_terms, words

# Code is back with this share of its lines, or with a smaller share if the lines are many.
_MOST, _A_PART, _MANY_LINES = 0.6, 0.3, 10
_NEARLY_ALL = 0.8

FileLine = tuple[str, int]
Place = tuple[str, tuple[int, int]]


def reverted_again(catalog: Catalog, edits: Mapping[str, EditedFile]) -> list[RepeatedAttempt]:
    """`edits` are by the paths that the wiki knows. Of reverts of the same lines, the fullest is given."""
    reverts = catalog.attempts.reverted
    prints = {path: edit_prints(one.old_lines, one.new_lines, path) for path, one in edits.items() if reverts}
    moved = {one for own in prints.values() for one in own.removed}
    added = {one: path for path, own in prints.items() for one in own.added if one not in moved}
    matches: dict[str, list[FileLine]] = {}
    for revert in reverts:
        # A branch that is older than the wiki may have a file under its former name.
        files = [
            one if one.path in prints else replace(one, path=one.former_path)
            for one in _main_files(catalog, revert)
        ]
        has_added = any(file.added for file in files)
        matches[revert.commit] = (
            _added_again(files, prints, added) if has_added else _removed_again(files, prints)
        )
    found, covered = [], set[FileLine]()
    for commit, lines in sorted(matches.items(), key=lambda pair: -len(pair[1])):
        if 2 * len(covered.intersection(lines)) < len(lines) and (citation := _reason_given(catalog, commit)):
            covered.update(lines)
            path, span = _main_place(lines)
            found.append(RepeatedAttempt(edits[path].file.path, span, "reverted", citation))
    return found


def _main_files(catalog: Catalog, revert: RevertedCode) -> Sequence[RevertedFile]:
    """A second attempt seldom has the tests and the changelog entry of the first."""
    product = [one for one in revert.files if (catalog.roles.get(one.path) or role_of(one.path)) == "product"]
    return product or revert.files


def _added_again(
    files: Sequence[RevertedFile], prints: Mapping[str, EditPrints], added: Mapping[int, str]
) -> list[FileLine]:
    wanted = {one for file in files for one in file.added}
    back = {one: added[one] for one in wanted if one in added}
    if len(back) < _MANY_LINES:  # A few lines may be boilerplate, unless they are back in their own file.
        own = (file for file in files if file.path in prints)
        back = {one: file.path for file in own for one in file.added if one in prints[file.path].added}
    if not back or len(back) < len(wanted) * (_A_PART if len(back) >= _MANY_LINES else _MOST):
        return []
    return [(path, prints[path].added[one]) for one, path in back.items()]


def _removed_again(files: Sequence[RevertedFile], prints: Mapping[str, EditPrints]) -> list[FileLine]:
    """Lines that go with much else, or that are rewritten, are not the same removal."""
    own = [(file, prints[file.path]) for file in files if file.path in prints]
    gone = [(file.path, now.removed[one]) for file, now in own for one in file.removed if one in now.removed]
    changed = sum(len(now.added) + len(now.removed) for _, now in own)
    is_same = (
        len(gone) >= _NEARLY_ALL * sum(len(file.removed) for file in files) and len(gone) >= _MOST * changed
    )
    return gone if is_same else []


def _main_place(lines: list[FileLine]) -> Place:
    paths = sorted(path for path, _ in lines)
    main = max(dict.fromkeys(paths), key=paths.count)
    numbers = [number for path, number in lines if path == main]
    return main, (min(numbers), max(numbers))


def _reason_given(catalog: Catalog, commit: str) -> Citation | None:
    """The commit itself, unless only its pull request or its issue says why."""
    message = catalog.evidence.get(commit)
    threads = [one for one in catalog.evidence_for_commit.get(commit) if one.traits.is_thread and one.reason]
    if threads and not (message and message.reason):
        best = max(threads, key=lambda one: one.strength)
        return citation_of(Finding(best, best.reason))
    return (
        citation_of(Finding(message, message.reason))
        if message and message.reason
        else commit_lead(catalog, commit)
    )


def dependencies_again(catalog: Catalog, edits: Mapping[str, EditedFile]) -> Iterator[RepeatedAttempt]:
    before = {name for one in edits.values() for name in dependencies_in(one.file.path, one.old) or ()}
    for edit in edits.values():
        needed = dependencies_in(edit.file.path, edit.new) or frozenset()
        for name in sorted(needed.intersection(catalog.attempts.dropped) - before):
            before.add(name)
            if citation := _reason_given(catalog, catalog.attempts.dropped[name]):
                line = line_naming(name, edit.new)
                yield RepeatedAttempt(
                    edit.file.path, (line, line), "dropped", citation, name.partition(":")[2]
                )


def proposals_again(catalog: Catalog, edits: Mapping[str, EditedFile]) -> Iterator[RepeatedAttempt]:
    """A proposal's diff is not kept, so it is known by its files, its title and the names that it coined."""
    if not catalog.attempts.refused:
        return
    code = [
        _NewWords(path, edit)
        for path, edit in edits.items()
        if edit.written and (catalog.roles.get(path) or role_of(path)) in ("product", "support")
    ]
    for proposal in catalog.attempts.refused:
        place = next(filter(None, (file.place_of(proposal) for file in code)), None)
        if place and (verdict := catalog.evidence.get(proposal.evidence)):
            yield RepeatedAttempt(*place, "refused", citation_of(Finding(verdict, verdict.reason)))


class _NewWords:
    """The words that a change writes in one file."""

    def __init__(self, path: str, edit: EditedFile) -> None:
        self._path, self._edit = path, edit
        self._names = set(words(edit.written_text)).difference(words(edit.old))
        self._terms = topic_terms(f"{path} {edit.written_text}")
        self._new_terms = topic_terms(edit.written_text) - topic_terms(edit.old)

    def place_of(self, proposal: RefusedProposal) -> Place | None:
        names, terms = self._names.intersection(proposal.names), self._terms.intersection(proposal.terms)
        new_terms, is_its_file = terms & self._new_terms, self._path in proposal.paths
        # Its name alone may be a library's, so the file or the title has to agree.
        by_name = names and new_terms and (is_its_file or 2 * len(terms) >= len(proposal.terms))
        # The more lines are written, the more of any title's words are among them by chance.
        least = _MOST if len(self._edit.written) <= _MANY_LINES * 3 else 1.0
        by_title = is_its_file and new_terms and len(terms) >= max(2, least * len(proposal.terms))
        if not (by_name or by_title):
            return None
        lines = {number: self._edit.new_lines[number - 1].decode() for number in self._edit.written}
        telling = [number for number, line in lines.items() if new_terms & topic_terms(line)]
        return self._edit.file.path, (min(telling), max(telling))
