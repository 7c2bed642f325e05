"""How a quotation is headed, whether in the gutter, on a page, in the ask panel or in a terminal."""

import re
from dataclasses import dataclass

from wikigen.model.evidence import Citation

SHORT_COMMIT = 8


@dataclass(frozen=True, slots=True)
class Card:
    label: str  # the kind of source
    place: str
    title: str  # empty where it only repeats what is shown anyway
    facts: tuple[str, ...]  # the release, the author, the date and a caution, as far as there are any

    @classmethod
    def of(cls, citation: Citation, also_shown: str = "") -> "Card":
        release, title = "", citation.title
        if citation.kind == "changelog" and ": " in title:
            release, _, title = title.partition(": ")
        if citation.caution:
            title = title.removesuffix(f" ({citation.caution})")
        words, shown = (
            set(re.findall(r"\w+", text.lower())) for text in (title, f"{citation.quote} {also_shown}")
        )
        repeats = citation.traits.is_comment or len(words - shown) <= len(words) // 5
        facts = tuple(filter(None, (release, citation.author, citation.date, citation.caution)))
        return cls(citation.traits.label, _place(citation), "" if repeats else title, facts)


def _place(citation: Citation) -> str:
    if citation.kind == "commit":
        return citation.ref[:SHORT_COMMIT]
    return f"{citation.ref}:{citation.lines[0]}" if citation.lines else citation.ref
