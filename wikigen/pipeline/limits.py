"""Warnings about what is too large to be read whole, or to be hosted."""

import os
from pathlib import Path

from wikigen.model import LIMIT_MET
from wikigen.model.corpus import Corpus
from wikigen.reasons.reversals import says_revert
from wikigen.review.build_attempts import MOST_REVERTS
from wikigen.text.lexers import LARGEST_FILE
from wikigen.text.sentences import MAX_CHARACTERS

_PAGES_BYTES = 1_000_000_000


def reading_warnings(corpus: Corpus) -> list[str]:
    files = [
        path
        for path, file in corpus.snapshot.files.items()
        if len(file.text) > LARGEST_FILE and file.role in ("product", "doc")
    ]
    texts = [key for key, item in corpus.knowledge.evidence.items() if len(item.text) > MAX_CHARACTERS]
    warnings = []
    if files:
        warnings.append(
            f"The site's search covers only the first {LARGEST_FILE:,} characters of {_some(files)}; "
            "if that is data, add it to `exclude`."
        )
    if texts:
        warnings.append(
            f"Reasons were looked for only in the first {MAX_CHARACTERS:,} characters of {_some(texts)}."
        )
    reverts = sum(
        says_revert(commit) for commit in corpus.history.commits.values() if len(commit.parents) == 1
    )
    if reverts > MOST_REVERTS:
        warnings.append(f"Of {reverts:,} reverts, `wikigen review` knows only the latest {MOST_REVERTS:,}.")
    return [LIMIT_MET + warning for warning in warnings]


def site_size_warnings(site: Path) -> list[str]:
    size = sum(
        os.path.getsize(os.path.join(folder, name)) for folder, _, files in os.walk(site) for name in files
    )
    warning = (
        f"The site takes {size / 1e9:.1f} GB, and GitHub Pages takes at most 1 GB; "
        "host it elsewhere, or narrow it with `exclude` or --path."
    )
    return [LIMIT_MET + warning] if size > _PAGES_BYTES else []


def _some(names: list[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if names[1:] else "")
