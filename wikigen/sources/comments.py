"""Docstrings, and the comments that explain."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from wikigen.model import distinct
from wikigen.model.code import Comment
from wikigen.model.evidence import Evidence, Span
from wikigen.model.files import SourceFile
from wikigen.model.ids import NodeId
from wikigen.reasons.passages import opening, read_reason
from wikigen.sources.evidence_ids import fingerprint

_LICENCE = re.compile(
    r"SPDX-|\bcopyright (?:\(c\)|©|\d{4})|:copyright:|licen[sc]ed (?:under|to)|all rights reserved"
    r"|permission is hereby granted|governed by an? \S+ licen[sc]e|is free software",
    re.IGNORECASE,
)
_LONG_REMARK = 14  # words

_HASH_COMMENTED = re.compile(
    r"\.(?:ya?ml|toml|ini|cfg|conf|sh|bash|zsh|tf|mk|cmake|properties|nix|pl|r|ex|exs|in|service)$"
    r"|(?:^|/)(?:Makefile|[Jj]ustfile|Procfile|CMakeLists\.txt|[\w.-]*Dockerfile[\w.-]*"
    r"|[\w.-]*(?:requirements|constraints)[\w./-]*\.txt)$"
)
_HASH_BLOCK = re.compile(r"(?:^[ \t]*#(?!!).*\n?)+|(?<=\S)[ \t]{1,8}# .*", re.MULTILINE)


def read_comments(file: SourceFile, comments: Iterable[Comment]) -> Iterator[Evidence]:
    for comment in comments:
        if _LICENCE.search(comment.text) and not comment.is_doc:
            continue
        kind: Literal["docstring", "comment"] = "docstring" if comment.is_doc else "comment"
        reason, strength, _, passages = read_reason(comment.text, kind)
        # A long remark may explain in a way that the model misses, so search gets to see it.
        is_remark = file.role == "product" and len(comment.text.split()) >= _LONG_REMARK
        describes = (is_remark or (comment.is_doc and file.role != "test")) and opening(comment.text)
        if reason or (describes and not _LICENCE.search(describes)):
            name = NodeId.parse(comment.symbol).short
            covered = Span(
                file.path, min(comment.start, comment.covers[0]), max(comment.end, comment.covers[1])
            )
            yield Evidence(
                comment_id(comment),
                kind,
                file.path,
                name if comment.is_doc else f"Comment in {name}",
                comment.text,
                reason,
                strength,
                lines=(comment.start, comment.end),
                about=distinct([comment.symbol, file.path]),
                spans=(covered,),
                relevance=_relevance(file, comment),
                passages=passages,
            )


def comment_id(comment: Comment) -> str:
    return f"{comment.symbol}#{'doc' if comment.is_doc else fingerprint(comment.text)}"


def has_hash_comments(path: str) -> bool:
    return bool(_HASH_COMMENTED.search(path))


def hash_comments(file: SourceFile) -> Iterator[Comment]:
    """The comments of configuration and scripts, which no parser reads. They explain pins and limits."""
    if not has_hash_comments(file.path):
        return
    line, position, last_line = 1, 0, file.text.rstrip("\n").count("\n") + 1
    for block in _HASH_BLOCK.finditer(file.text):
        line, position = line + file.text.count("\n", position, block.start()), block.start()
        text = block[0].strip()
        end = line + text.count("\n")
        subject = min(end + 1, last_line) if block[0].endswith("\n") else end
        yield Comment(file.path, line, end, text, file.path, False, (subject, subject))


def _relevance(file: SourceFile, comment: Comment) -> float:
    """What documents an interface, or explains a test, is seldom the reason for the change that wrote it."""
    if file.role in ("test", "example"):
        return 0.3
    return 0.6 if comment.is_doc or comment.text.startswith(("#:", "///", "/**")) else 1.0
