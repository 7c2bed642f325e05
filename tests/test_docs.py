import re

from tests.support.references import references
from tests.support.repos import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_generated_references_are_current():
    assert [file.name for file, text in references().items() if file.read_text() != text] == [], (
        "run `make docs`"
    )


def test_links_between_the_docs_lead_somewhere():
    def targets(page):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        return re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    links = [(page, target) for page in PAGES for target in targets(page)]
    assert links
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_files_that_the_architecture_names_exist():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text())
    assert named
    assert [
        path for path in named if not (ROOT / "wikigen" / path).exists() and not (ROOT / path).exists()
    ] == []
