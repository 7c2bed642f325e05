"""A comment is the reason for a change only where it speaks of that change."""

import pytest

from tests.pages.support import Written, function

DETAIL = "Imported here, because a circular dependency would otherwise break the start."
ON_IT = "Forums get default groups, because guests could not read them otherwise."


@pytest.mark.parametrize(
    ("lines", "comment", "is_reason"), [(60, DETAIL, False), (60, ON_IT, True), (3, DETAIL, True)]
)
def test_a_detail_of_a_large_change_is_not_its_reason(repo, lines, comment, is_reason):
    repo.commit("Start", {"forum/board.py": function("board")})
    code = function("save", lines=lines).replace("    save_1 =", f"    # {comment}\n    save_1 =")
    repo.commit("Replace per-user rights with default groups for forums", {"forum/rights.py": code})
    pages = Written(repo)
    # Answers and `wikigen decisions` read the same record as the page.
    [decision] = pages.corpus.knowledge.decisions
    assert (decision.reason and decision.reason.quote) == (comment if is_reason else None)
    assert (decision.citations[0].quote == comment) == is_reason
    assert comment in pages.text(f"decision:{decision.id}")
