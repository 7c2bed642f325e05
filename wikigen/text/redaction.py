"""Secrets and email addresses become `[redacted]`. No line is added or removed."""

import re
from collections.abc import Iterable

from wikigen.text.email_addresses import email_addresses
from wikigen.text.secrets import REDACTED, Range
from wikigen.text.secrets.assignments import assigned_secrets
from wikigen.text.secrets.blocks import secret_blocks
from wikigen.text.secrets.files import syntax_of, syntax_of_text
from wikigen.text.secrets.shapes import chinese_passwords, shaped_secrets

__all__ = ["REDACTED", "redact", "redact_and_count", "secret_ranges"]

_PUNCTUATION = str.maketrans("“”‘’：，。–—\u00a0", "\"\"'':  -- ")
_LINE_CONTENT = re.compile(r"\S(?:.*\S)?")


def redact(text: str, path: str = "") -> str:
    """`path` is that of the file that the text is from, if any."""
    return redact_and_count(text, path)[0]


def redact_and_count(text: str, path: str = "") -> tuple[str, int]:
    """Also gives the number of secrets, counting each line of a block. Email addresses are not counted."""
    secrets = secret_ranges(text, path)
    addresses = email_addresses(text, syntax_of(path) == "code")
    parts, done = [], 0
    for start, end in _merged([*secrets, *addresses]):
        parts += [text[done:start], _LINE_CONTENT.sub(REDACTED, text[start:end])]
        done = end
    return "".join([*parts, text[done:]]), len(secrets)


def secret_ranges(text: str, path: str = "") -> list[Range]:
    # The rules are written for ASCII. In this copy, of the same length, a Chinese character ends a word.
    plain = text if text.isascii() else text.translate(_PUNCTUATION).encode("ascii", "replace").decode()
    found = [
        *secret_blocks(plain),
        *shaped_secrets(plain),
        *assigned_secrets(plain, syntax_of_text(path, text)),
    ]
    return _merged(found if text.isascii() else [*found, *chinese_passwords(text)])


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged
