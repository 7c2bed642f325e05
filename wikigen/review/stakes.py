"""Whether a reason on changed lines is worth stopping for.

A specific reason is given for an edit that is aimed at its lines. Lines that are caught up in a rewrite
must lose what the reason names. The thresholds were chosen on graded reasons, as `docs/review.md` tells.
"""

import re
from collections.abc import Collection, Sequence

from wikigen.answer.why_evidence import TargetReason
from wikigen.model.code import Symbol
from wikigen.model.history import Commit
from wikigen.reasons.cues import english_cues
from wikigen.reasons.line_features import commit_size
from wikigen.review.diff import EditedFile
from wikigen.review.line_edits import LineEdits, Replacement
from wikigen.review.wiki_lines import KnownFile
from wikigen.text.commit_subject import change_kind, has_upkeep_type, rearranges
from wikigen.text.dependencies import is_manifest
from wikigen.text.tokens import code_terms, words

# Such a reason is about how the code reads, so nothing breaks when the code goes.
_TASTE = re.compile(
    r"(?i)\b(?:readab|clarity|clearer|cleaner|simplif|simpler|idiomatic|for consistency|duplicated code"
    r"|(?:eas(?:y|ier)|hard(?:er)?) to (?:read|understand|follow|reason|maintain|test)|no need (?:to|for)"
    r"|code duplication|indirection|boilerplate|lint|mypy|type (?:check|hint|annotat))"
)
# Why a version was taken up is no argument against the next one. Why it was held back is.
_HOLDS_BACK = re.compile(
    r"(?i)\b(?:pin|cap\b|downgrad|stay|until|for now|fail|break|broke|crash|regress|incompatib|drop|remov)"
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)|@v\d|(?i:version|major).*\(\d+, \d")
_DEPENDENCY_VERSION = re.compile(r"\d\.\d|[\^~<>=]\d")
_SURE = 0.8  # the gutter's confidence
# Sizes in lines.
_BROAD = 35  # The reason of a larger commit is about its other lines too.
_SEVERAL_THINGS = 20  # A commit of this size seldom has one reason for all that it does.
_FEW, _SMALL_CHANGE = 4, 8
_SMALL_FUNCTION, _SMALL_FILE, _PAGES = 20, 30, 150


class Stakes:
    def __init__(self, edits: Sequence[EditedFile]) -> None:
        self._files = {edit.file.old_path: edit for edit in edits}
        self._edits = LineEdits(edits)
        self._disturbed = self._edits.disturbed

    def on_lines(
        self, reason: TargetReason, commit: Commit | None, file: KnownFile, lines: Collection[int]
    ) -> bool:
        """`commit` is the one by which the reason reaches the lines, which are numbered as in the base."""
        edit = file.edit
        changes = [one for line in lines for one in self._edits.of(edit, line)]
        if not changes or self._is_a_detail(reason, edit) or _is_an_upgrade(reason, file, lines):
            return False
        if commit and _is_a_matter_of_taste(reason):
            return False
        size, said = commit_size(commit) if commit else reason.lines, code_terms(reason.quote)
        is_specific = size <= _BROAD and not (commit and _is_tidying(commit, reason))
        if any(one.sets_value for one in changes):
            return is_specific or not said.isdisjoint(code_terms(edit.old_text(set(lines))))
        is_aimed, is_removed = self._is_aimed(edit, lines), not edit.removed.isdisjoint(lines)
        if is_aimed and is_specific:
            return True
        named = _named(reason, changes)
        if not commit:  # A comment was written for these very lines.
            return is_removed or named >= 2
        is_sure = is_removed and reason.confidence >= _SURE
        return is_sure and named >= 1 if is_specific else (is_sure or is_aimed) and named >= 3

    def leaves_standing(
        self, reason: TargetReason, commit: Commit | None, file: KnownFile, lines: Collection[int]
    ) -> bool:
        """Whether the new code shows that what the reason is about has outlived the edit of its lines."""
        edit = file.edit
        changes = [one for line in lines for one in self._edits.of(edit, line)]
        if any(one.sets_value for one in changes):
            return False
        named = _named(reason, changes)
        if file.role == "support" and not named and all(one.extends for one in changes):
            return True  # One more flag or list item in a configuration leaves the others their reason.
        if commit:
            is_mixed = commit_size(commit) >= _SEVERAL_THINGS and self._disturbed > _SMALL_CHANGE
            return is_mixed and code_terms(reason.quote).isdisjoint(self._edits.lost_terms(changes))
        if self._is_aimed(edit, lines):
            return False
        # Whoever takes a comment along, or keeps it while rewriting its code, means it to hold still.
        gains = self._edits.copies_gained(reason.quote)
        has_moved = gains.get(edit.file, 0) < 0 < max(gains.values())
        return has_moved or (gains.get(edit.file) == 0 and edit.deleted.isdisjoint(lines) and named < 2)

    def _is_aimed(self, edit: EditedFile, lines: Collection[int]) -> bool:
        """Whether the lines are simply deleted, or little else is changed in their file and beyond it."""
        size = self._edits.sizes[edit.file]
        if not edit.deleted.isdisjoint(lines):
            return (size.disturbed if edit.file.new_path else self._disturbed) <= _SMALL_CHANGE
        return max(size) < _FEW and self._disturbed <= _FEW

    def _is_a_detail(self, reason: TargetReason, edit: EditedFile) -> bool:
        """Whoever deletes a file, or pages of one, wants to know why that was there and not how it worked."""
        removed, is_deleted = len(edit.removed), not edit.file.new_path
        if is_deleted and self._disturbed > _PAGES:
            removed = self._disturbed
        return removed > max(_SMALL_FILE if is_deleted else _PAGES, 3 * reason.lines)

    def stops_calling(self, callee: Symbol) -> bool:
        """Where the function itself is renamed or removed, its own lines give its reasons."""
        own = self._files.get(callee.path)
        return callee.name not in self._edits.written and (own is None or callee.name in own.new_words)

    def of_call(self, reason: TargetReason, commit: Commit | None, callee: Symbol) -> bool:
        """It must be what the function is for, and not a detail of how it works."""
        length = callee.end - callee.start + 1
        if commit and (_is_tidying(commit, reason) or _is_a_matter_of_taste(reason)):
            return False
        if 2 * reason.lines >= length > _SMALL_FUNCTION or not reason.ranges:  # It is about the whole.
            return True
        is_named = callee.name in words(f"{reason.quote} {commit.subject if commit else ''}")
        if commit and commit_size(commit) > 2 * _SMALL_FUNCTION and not is_named:
            return False
        return length <= _SMALL_FUNCTION and (is_named or 3 * (reason.lines + 1) >= length)


def _named(reason: TargetReason, changes: Sequence[Replacement]) -> int:
    """How many of the terms that go or come are in the reason."""
    changed = code_terms(" ".join(token for one in changes for token in (*one.old, *one.new)))
    return len(code_terms(reason.quote) & changed)


def _is_an_upgrade(reason: TargetReason, file: KnownFile, lines: Collection[int]) -> bool:
    """Versions are kept up to date all the time."""
    if file.role == "support" and reason.evidence.kind == "changelog":  # It tells what a new version brought.
        return True
    version = _DEPENDENCY_VERSION if is_manifest(file.path) else _VERSION
    has_versions = all(version.search(file.edit.old_text({line})) for line in lines)
    return has_versions and not _HOLDS_BACK.search(f"{reason.evidence.title} {reason.quote}")


def _names_a_problem(reason: TargetReason) -> bool:
    return "problem" in english_cues(" ".join(reason.quote.lower().split()))


def _is_a_matter_of_taste(reason: TargetReason) -> bool:
    return bool(_TASTE.search(reason.quote)) and not _names_a_problem(reason)


def _is_tidying(commit: Commit, reason: TargetReason) -> bool:
    subject = commit.subject
    says_so = change_kind(subject) == "chore" or has_upkeep_type(subject) or rearranges(subject)
    return says_so and not _names_a_problem(reason)
