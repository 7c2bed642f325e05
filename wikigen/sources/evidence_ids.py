"""Ids for evidence that stay the same when its lines move."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from wikigen.model.evidence import Evidence


def fingerprint(text: str) -> str:
    """Names a passage by its words, so that its id outlives moves and new line breaks."""
    return hashlib.sha256("".join(re.findall(r"\w+", text)).encode(errors="replace")).hexdigest()[:10]


def with_unique_ids(items: Iterable[Evidence]) -> list[Evidence]:
    seen: Counter[str] = Counter()
    unique = []
    for item in items:
        seen[item.id] += 1
        unique.append(replace(item, id=f"{item.id}~{seen[item.id]}") if seen[item.id] > 1 else item)
    return unique
