"""A build says how far it has come, and which limits it has met."""

import wikigen
from tests.support.sample import shop
from wikigen.pipeline import limits
from wikigen.tracking import reporting_to


def test_a_build_reports_its_loops_and_the_limits_that_it_meets_even_under_strict(tmp_path, monkeypatch):
    project, lines = shop(tmp_path / "shop"), []
    project.commit("Add a table", {"shop/table.py": "RATE = 1\n" * 400})
    project.commit("Revert the table\n\n" + "It went because it was wrong. " * 4000, {"shop/a.py": "A = 1\n"})
    monkeypatch.setattr(limits, "LARGEST_FILE", 3000)
    monkeypatch.setattr(limits, "MOST_REVERTS", 0)
    monkeypatch.setattr(limits, "_PAGES_BYTES", 1000)
    with reporting_to(lines.append):
        report = wikigen.build(project.path, project.wiki, embedder="none", strict=True)
    assert wikigen.build(project.path, project.wiki, embedder="none", strict=True) == report | {
        "changed": False
    }
    warnings = "\n".join(report["warnings"])
    for words in (
        "3,000 characters of shop/table.py",
        "first 40,000 characters",
        "was cut",
        "reverts",
        "GitHub Pages",
    ):
        assert words in warnings
    for noun in ("files", "code", "patches", "commits read", "files judged", "pages", "source views"):
        assert any(f"{noun} 0 of " in line for line in lines), noun
    assert lines[-1] == ""
