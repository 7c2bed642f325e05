"""A comment is the reason for a change only where it speaks of that change."""

from dataclasses import replace

import pytest

from tests.pages.support import function
from wikigen.model.evidence import Citation, Decision
from wikigen.pages.decisions import with_paged_decisions


@pytest.mark.parametrize(
    ("lines", "comment", "is_reason"),
    [
        (60, "Imported here because of a circular dependency.", False),
        (60, "Forums get default groups so that guests can read them.", True),
        (3, "Imported here because of a circular dependency.", True),
    ],
)
def test_a_detail_of_a_large_change_is_not_its_reason(repo, lines, comment, is_reason):
    title = "Give forums default groups"
    commit = repo.commit(title, {"forum.py": function("save", lines=lines)})
    corpus, reason = repo.corpus(), Citation("comment", "forum.py", "save", comment)
    decision = Decision("d", "commit", title, None, "accepted", evidence=(commit,), reason=reason)
    corpus = replace(corpus, knowledge=replace(corpus.knowledge, decisions=[decision]))
    assert (with_paged_decisions(corpus).knowledge.decisions[0].reason == reason) == is_reason
