"""Whether a reason on changed lines is worth stopping for: the change must take away what it explains."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from wikigen.answer.why_evidence import TargetReason
from wikigen.git.roles import role_of
from wikigen.model.code import Symbol
from wikigen.model.history import Commit
from wikigen.reasons.line_features import commit_size
from wikigen.review.diff import EditedFile
from wikigen.review.wiki_lines import KnownFile
from wikigen.text.commit_subject import change_kind, has_upkeep_type, rearranges
from wikigen.text.tokens import code_terms, words

_TOKEN = re.compile(r"\d+(?:\.\d+)*|\w+|[<>]=?(?= )")
_IS_VALUE = re.compile(r"[\d.]+|(?i:true|false)|[<>]=?").fullmatch
# Rewording a comment or a message, or restyling an element, takes nothing away.
_WORDING = re.compile(r"""(?:^|\s)(?:#|//)\s.*|\bclass(?:Name)?="[^"]*"|"[A-Z]?[a-z']+(?: [^\s"]+){3,} ?\"""")
# Such a reason is about how the code reads, so nothing breaks when the code goes.
_TASTE = re.compile(
    r"(?i)\b(?:readab|clarity|clearer|cleaner|simplif|simpler|idiomatic|for consistency|duplicated code"
    r"|(?:eas(?:y|ier)|hard(?:er)?) to (?:read|understand|follow|reason|maintain|test)|no need (?:to|for)"
    r"|code duplication|indirection|boilerplate|lint|mypy|type (?:check|hint|annotat))"
)
# Why a version was taken up is no argument against the next one. Why it was held back is.
_HOLDS_BACK = re.compile(
    r"(?i)\b(?:pin|cap\b|downgrad|stay|until|for now|fail|break|broke|crash|regress"
    r"|incompatib)"
)
_VERSION = re.compile(r"\d\.\d+\.\d")
_RENAMED = 3  # A name that this many edited lines lose is being renamed or replaced throughout.
# Sizes in lines. The less a reason explains, the more surely an edit to those lines is one to its subject.
_TINY, _SMALL = 3, 12
_SMALL_FUNCTION, _SMALL_FILE, _PAGES = 20, 30, 150
# The share of what a reason explains that must go if the reason names what goes, and if it does not.
_SOME, _HALF = 0.12, 0.5


class Stakes:
    def __init__(self, edits: Sequence[EditedFile]) -> None:
        self._edits = {edit.file.old_path: edit for edit in edits}
        code = "\n".join(one.written_text for one in edits if role_of(one.file.path) not in ("test", "doc"))
        # What the change writes somewhere else has only moved.
        self._written, self._written_terms = _tokens(code), code_terms(code)
        losses = Counter(token for edit in edits for line in edit.edited for token in _lost(edit, line))
        self._renamed = {token for token, times in losses.items() if times >= _RENAMED}

    def on_lines(
        self, reason: TargetReason, commit: Commit | None, file: KnownFile, lines: Collection[int]
    ) -> bool:
        """`commit` is the one by which the reason reaches the lines, which are numbered as in the base."""
        item = reason.evidence
        if commit and (_TASTE.search(reason.quote) or (item.kind == "changelog" and file.role != "product")):
            return False
        if _is_a_detail(reason, file):
            return False
        text = reason.quote if item.traits.is_comment else f"{item.title} {reason.quote}"
        size, said = max(int(commit_size(commit)), 1) if commit else reason.lines, code_terms(text)
        values = {line: own for line in lines if (own := _values_changed(file.edit, line))}
        changed = " ".join(value for own in values.values() for value in own)
        # Versions and configuration are kept up to date all the time. A setting's value is another matter.
        is_upkeep = (file.role == "support" and (not values or "." in changed)) or _VERSION.search(changed)
        if is_upkeep and not _HOLDS_BACK.search(text):
            return False
        about = code_terms(file.edit.old_text(set(values)) if size <= _SMALL else changed)
        if values and (size <= (_TINY if commit else _SMALL) or said & about):
            return True
        return not (commit and _is_tidying(commit)) and self._takes_away(reason, said, size, file, lines)

    def _takes_away(
        self, reason: TargetReason, said: frozenset[str], size: float, file: KnownFile, lines: Collection[int]
    ) -> bool:
        edit = file.edit
        taken = {line: names for line in lines if (names := self._taken(edit, line))}
        explained = {line for start, end in reason.ranges for line in file.lines.code(start, end)}
        left = code_terms(file.lines.text_of(sorted(explained - file.disturbed.keys())))
        named = code_terms(" ".join(set[str]().union(*taken.values()))) & said - self._written_terms - left
        gone = sum(_is_gone(edit, line, names, size) for line, names in taken.items())
        # One word in common may be chance, unless the reason is for little else or whole lines go with it.
        has_lines = size <= _TINY or gone >= min(_TINY, size / _TINY) or (gone > 0 and len(taken) > _TINY)
        if len(taken) >= _SOME * size and len(named) >= (1 if has_lines else 2):
            return True
        if not gone or reason.evidence.kind == "docstring":
            return False
        if reason.evidence.kind == "comment" and self._is_deleted(reason, edit):
            return True
        return gone >= _HALF * min(size, len(explained) * _TINY)

    def stops_calling(self, callee: Symbol) -> bool:
        """Where the function itself is renamed or removed, its own lines give its reasons."""
        own = self._edits.get(callee.path)
        is_gone = own is not None and callee.name not in words(own.new)
        return callee.name not in self._written and not is_gone

    def of_call(self, reason: TargetReason, commit: Commit | None, callee: Symbol) -> bool:
        """It must be what the function is for, and not a detail of how it works."""
        length = callee.end - callee.start + 1
        if commit and (_is_tidying(commit) or _TASTE.search(reason.quote)):
            return False
        if 2 * reason.lines >= length > _SMALL_FUNCTION or not reason.ranges:  # It is about the whole.
            return True
        is_named = callee.name in words(f"{reason.quote} {commit.subject if commit else ''}")
        if commit and commit_size(commit) > 2 * _SMALL_FUNCTION and not is_named:
            return False
        return length <= _SMALL_FUNCTION and (is_named or _TINY * (reason.lines + 1) >= length)

    def _taken(self, edit: EditedFile, line: int) -> set[str]:
        lost = _lost(edit, line) if line in edit.edited else _tokens(edit.old_text({line}))
        return lost - self._written - self._renamed

    def _is_deleted(self, comment: TargetReason, edit: EditedFile) -> bool:
        """Whether the comment goes with its code, and is not said again in other words."""
        said = code_terms(comment.quote)
        is_there = any(line.strip() in edit.new for line in comment.quote.split("\n") if len(words(line)) > 2)
        return not is_there and len(said & self._written_terms) < _HALF * len(said)


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(_WORDING.sub("", text)))


def _lost(edit: EditedFile, line: int) -> set[str]:
    return _tokens(edit.old_text({line})) - _tokens(edit.edited[line])


def _values_changed(edit: EditedFile, line: int) -> set[str]:
    """The numbers, truth values and comparisons that the line loses, if it is otherwise much the same."""
    lost = _lost(edit, line) if line in edit.edited else set()
    values = set(filter(_IS_VALUE, lost))
    gained = _tokens(edit.edited[line]) - _tokens(edit.old_text({line})) if values else set()
    return values if len(lost - values) <= 1 and len(gained) <= len(lost) else set()


def _is_gone(edit: EditedFile, line: int, taken: set[str], size: float) -> bool:
    """A line that is only put in other words keeps most of its names."""
    whole = _tokens(edit.old_text({line}))
    if line not in edit.edited:
        return 2 * len(taken) > len(whole) or not edit.written
    only_loses = _tokens(edit.edited[line]) < whole
    return (only_loses and size <= 2 * _TINY) or (size <= _TINY and 2 * len(taken) >= len(whole))


def _is_a_detail(reason: TargetReason, file: KnownFile) -> bool:
    """Whoever deletes a file, or pages of one, wants to know why that was there and not how it worked."""
    removed = len(file.edit.removed)
    return removed > (_PAGES if file.edit.file.new_path else _SMALL_FILE) and _TINY * reason.lines < removed


def _is_tidying(commit: Commit) -> bool:
    subject = commit.subject
    return change_kind(subject) == "chore" or has_upkeep_type(subject) or rearranges(subject)
