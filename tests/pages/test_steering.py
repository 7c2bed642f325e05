"""Settings, the team's Markdown and template overrides."""

import re

import pytest

from tests.pages.support import Written, function, ledger
from wikigen.config import user_settings
from wikigen.errors import UsageError
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress


def test_title_subsystems_and_reading_path(rewrite):
    pages = rewrite(
        title="The Ledger",
        subsystems={"Money & storage": ["money.py", "ledger/storage/"]},
        reading_path=["README.md", "FileStore.save", "ledger/books/money.py::parse_amount"],
    )
    assert pages.warnings == []
    assert pages.text("overview").startswith("# The Ledger\n")
    assert next(iter(pages.parts().items())) == (
        "Money & storage",
        ["ledger/books/money.py", "ledger/storage/stores.py"],
    )
    steps = re.findall(r"^\d\. `(.*?)`", pages.text("start-here"), re.MULTILINE)
    assert steps == ["README.md", "ledger/storage/stores.py", "ledger/books/money.py"]


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ({"reading_path": ["ledger/books/mony.py"]}, "did you mean `ledger/books/money.py`?"),
        ({"reading_path": ["parse_amont"]}, "did you mean `ledger/books/money.py::parse_amount`?"),
        ({"reading_path": ["save"]}, "`save`, which is ambiguous; did you mean `ledger/storage/stores.py::"),
        ({"subsystems": {"Disk": ["ledger/storag/"]}}, "did you mean `ledger/storage/`?"),
        ({"subsystems": {"All": ["*.py"], "Late": ["money.py"]}}, "`subsystems.Late` is left out"),
        ({"team_pages": "docs/adrs"}, "did you mean `docs/adr`?"),
    ],
)
def test_an_entry_that_names_nothing_is_a_warning_with_the_nearest_match(rewrite, setting, warning):
    pages = rewrite(**setting)
    assert [warning in given for given in pages.warnings] == [True]
    assert pages.pages["start-here"].content["steps"]


def test_hidden_pages_are_gone_and_nothing_links_to_them(rewrite):
    hidden = ["architecture", "decisions", "knowledge-at-risk"]
    pages = rewrite(hidden_pages=hidden)
    assert pages.pages.keys().isdisjoint(hidden)
    for page in pages.pages:
        assert not re.search(rf"\b({'|'.join(hidden)})\.html", pages.html(page)), page


def test_team_markdown_keeps_its_structure_links_its_names_and_runs_nothing(repo):
    guide = """
        ---
        owner: payments
        ---
        # On call

        ## First steps

        1. Look at `retry_later` in **billing/retry.py**.
        2. Read [the other page](other.md), not [this](javascript:alert(1)).

        | when | do |
        |---|---|
        | night | call retry_later |

        ### Details

        <script>alert(1)</script> {{ 7 * 7 }} ![plan](https://elsewhere.example/plan.png)
        {: onclick="alert(1)"}

        --8<-- "/etc/passwd"

        ```sh
        echo "<b>"
        ```
        """
    files = {"billing/retry.py": function("retry_later"), "team/guide.md": guide, "team/other.md": "Plain.\n"}
    repo.commit("Start", files)
    pages = Written(repo, team_pages="team")
    html, markdown = pages.html("team:team/guide.md"), pages.markdown("team:team/guide.md")
    assert [pages.pages[f"team:team/{name}.md"].title for name in ("guide", "other")] == ["On call", "other"]
    assert html.count('<a href="../../source/billing/retry.py.html#L1"><code>retry_later</code></a>') == 2
    assert '<strong><a href="../../modules/billing/retry.py.html">' in html
    assert '<a href="../../team/team/other.md.html">the other page</a>' in html
    assert all(
        tag in html for tag in ("<ol>", "<table>", "<h3 ", "&lt;script&gt;", "{{ 7 * 7 }}", "--8&lt;--")
    )
    assert not re.search(r'<script|<img|<b>|href="javascript|<[^<>]*onclick|payments', html)
    assert "## First steps\n\n1.  Look at [`retry_later`]" in markdown
    assert not re.search(r"<script|\{\{|!\[|(?<!\\)\]\(javascript|^--8<", markdown, re.MULTILINE)
    assert "[On call](team/team/guide.md.md)" in pages.markdown("overview")


def test_team_pages_keep_their_title_their_links_to_sections_and_comments_in_code(repo):
    guide = """
        ---
        title: "On call: nights"
        ---
        <!-- A remark. -->
        [a](#steps) [b](#steps-1) [c](other.md#in-depth) [d](../README.md#usage) [e](#nowhere)

        ## Steps

        ```html
        <!-- Keep this. -->
        ```

        ## Steps
        """
    other = "# Other\n\n### In depth\n\nMore.\n"
    repo.commit("Start", {"team/a.md": guide, "team/other.md": other, "README.md": "# A\n## Usage\nSo.\n"})
    pages = Written(repo, team_pages="team")
    html = pages.html("team:team/a.md")
    assert pages.pages["team:team/a.md"].title == "On call: nights"
    assert "Keep this." in html and "A remark" not in html
    links = re.findall(r'href="[^"]*/([^"/]*)">[a-e]<', html)
    assert links[:3] == ["a.md.html#steps", "a.md.html#steps--1", "other.md.html#in-depth"]
    assert links[3].endswith("#L3") and links[4] == "a.md.html"
    site = pages.render(repo.wiki)
    assert all(
        site["team/team/a.md.html"].count(f'id="{name}"'.encode()) == 1 for name in ("steps", "steps--1")
    )
    assert b'id="in-depth"' in site["team/team/other.md.html"]


def test_a_hidden_decision_is_quoted_nowhere(repo, written):
    cents = next(one.id for one in written.corpus.knowledge.decisions if "cents" in one.title)
    wiki = ledger(repo).build(hidden_decisions=[cents, "docs/adr/0002-sqlite.md"])
    assert repo.report["warnings"] == []
    texts = {str(file): file.read_text() for file in (repo.wiki / "markdown").rglob("*.md")}
    texts |= {str(file): file.read_text() for file in (repo.wiki / "site/source/ledger").rglob("*.html")}
    texts["why"] = str(wiki.why("ledger/books/money.py:6"))
    for question in ("Why are amounts whole cents?", "Why SQLite?", "Why keep entries in files?"):
        texts[question] = str(wiki.ask(question))
    assert [name for name, text in texts.items() if re.search("Floats drift|tear its lines", text)] == []
    assert "whole cents" not in "".join(text for name, text in texts.items() if name.endswith(".md"))


def test_settings_that_are_not_committed_get_a_hint(repo):
    def notes(config=None):
        told, progress = [], Progress()
        progress.note = told.append
        with open_job(str(repo.path), repo.wiki, None, user_settings({}, config), progress):
            return told

    repo.commit("Start", {"one.py": function("only")})
    assert notes() == []
    for text in ("title = ", 'title = "Mine"'):
        repo.write({"wikigen.toml": text})
        assert ["commit wikigen.toml" in note for note in notes()] == [True]
    assert notes(repo.path / "wikigen.toml") == []
    repo.commit("Steer")
    assert notes() == []


def test_an_override_can_build_on_the_template_that_it_replaces(rewrite, tmp_path):
    (tmp_path / "pages").mkdir()
    template = (
        '\ufeff{% include "wikigen/pages/module.md.j2" %}\r\n\r\nAsk in the channel about {{ title }}.\r\n'
    )
    (tmp_path / "pages/module.md.j2").write_bytes(template.encode())
    page = rewrite(templates=tmp_path).text("module:ledger/books/money.py")
    assert page.startswith("Architecture")
    assert page.endswith("Ask in the channel about ledger/books/money.py.\n")


@pytest.mark.parametrize(
    ("template", "cause"), [("\n{% if %}", "Expected"), ("\n{{ titel }}", "'titel' is undefined")]
)
def test_a_broken_override_is_wrong_input_with_its_place(rewrite, tmp_path, template, cause):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/overview.md.j2").write_text(template)
    with pytest.raises(UsageError, match=rf"overview.md.j2, line 2 failed \({cause}"):
        rewrite(templates=tmp_path).text("overview")


def test_an_override_that_replaces_nothing_is_a_warning(repo, tmp_path):
    (tmp_path / "own/pages").mkdir(parents=True)
    (tmp_path / "own/pages/modul.md.j2").write_text("")
    repo.commit("Start", {"one.py": function("only")})
    repo.build(templates=tmp_path / "own")
    assert any("did you mean `pages/module.md.j2`?" in warning for warning in repo.report["warnings"])
