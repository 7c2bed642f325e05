"""A review, from start to end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wikigen.answer.published_build import PublishedBuild
from wikigen.git.roles import skipped_for_name
from wikigen.review.checkout import Checkout, TouchedFile, open_change
from wikigen.review.diff import EditedFile, match_lines, read_edits
from wikigen.review.disturbed_reasons import find_disturbances, standing_decisions
from wikigen.review.forgotten_files import forgotten_files
from wikigen.review.reach import people_to_ask, reached, touched_nodes
from wikigen.review.report import FileSummary, RepeatedAttempt, Review
from wikigen.review.tried_before import dependencies_again, proposals_again, reverted_again
from wikigen.review.wiki_lines import WikiBase
from wikigen.storage.catalog import Catalog
from wikigen.text.secrets.files import is_secret_path

# A change with more files, or with more lines added and removed, is summarised by file.
MOST_FILES, MOST_LINES = 200, 5000


def review_change(store: PublishedBuild, place: Path, revisions: str | None, staged: bool) -> Review:
    with open_change(place, revisions, staged) as checkout:
        base = WikiBase(store.catalog, checkout)
        shown = dict(_shown_files(store.catalog, base, checkout.files))
        edits = {shown[edit.file]: edit for edit in read_edits(checkout.repository, list(shown))}
        if len(edits) > MOST_FILES or sum(sum(edit.size) for edit in edits.values()) > MOST_LINES:
            review = _by_file(store.catalog, edits)
        else:
            review = _by_line(store, base, checkout, edits)
        warnings = list(base.warnings()) if checkout.files else []
        if checkout.is_merging:
            warnings.append("A merge is in progress, so the change includes all that it brings.")
        return replace(review, warnings=(*warnings, *review.warnings))


def _shown_files(
    catalog: Catalog, base: WikiBase, files: Sequence[TouchedFile]
) -> Iterator[tuple[TouchedFile, str]]:
    """The files that may be read and named, each with the path by which the wiki knows it.

    A wiki does not record what it was told to leave out, since that would name it. So if it left anything
    out, a file is shown only if the wiki has had one of its name.
    """

    def is_allowed(path: str) -> bool:
        if path in catalog.roles:
            return True
        is_public = not catalog.is_narrowed or bool(catalog.changes_in.ids.get(path))
        return is_public and not skipped_for_name(path) and not is_secret_path(path)

    for file in files:
        if file.old_path and file.new_path and not is_allowed(file.old_path):
            file = replace(file, old_path=None, old_blob="")
        if is_allowed(file.path):
            yield file, base.path_of(file.old_path) or file.path
        elif file.old_path in catalog.roles:  # It was renamed, and keeps the name that may be shown.
            yield replace(file, new_path=file.old_path), file.old_path


def _by_line(
    store: PublishedBuild, base: WikiBase, checkout: Checkout, edits: Mapping[str, EditedFile]
) -> Review:
    catalog = store.catalog
    match_lines(list(edits.values()))
    known = list(base.known(edits.values()))
    disturbances = find_disturbances(store, known, list(edits.values()))
    changed = touched_nodes(store, known)
    parts, tests = reached(store, changed)
    return Review(
        reasons=tuple(one.reported() for one in disturbances),
        tried_before=_tried_before(catalog, edits),
        forgotten=tuple(forgotten_files(catalog, base, known, checkout.files)),
        decisions=standing_decisions(store, disturbances, known),
        affected=tuple(parts),
        tests=tuple(tests),
        reviewers=people_to_ask(catalog, known, checkout.authors),
    )


def _tried_before(catalog: Catalog, edits: Mapping[str, EditedFile]) -> tuple[RepeatedAttempt, ...]:
    """A commit that dropped a dependency along with its code is given once, for the dependency."""
    found = [*dependencies_again(catalog, edits)]
    cited = {one.citation.ref for one in found}
    reverted = [one for one in reverted_again(catalog, edits) if one.citation.ref not in cited]
    return (*reverted, *found, *proposals_again(catalog, edits))


def _by_file(catalog: Catalog, edits: Mapping[str, EditedFile]) -> Review:
    reasons = catalog.reason_counts.many(edits)
    files = [FileSummary(edit.file.path, *edit.size, reasons.get(path, 0)) for path, edit in edits.items()]
    files.sort(key=lambda one: (not (one.reasons and one.removed), -one.reasons, -one.removed, one.path))
    reverted = {file.path for revert in catalog.attempts.reverted for file in revert.files}
    again = reverted_again(catalog, {path: edit for path, edit in edits.items() if path in reverted})
    warning = (
        f"The change has over {MOST_FILES} files or {MOST_LINES:,} changed lines, so it is summarised "
        "by file; review its commits one by one for their reasons."
    )
    return Review(
        tried_before=(*again, *dependencies_again(catalog, edits)), files=tuple(files), warnings=(warning,)
    )
