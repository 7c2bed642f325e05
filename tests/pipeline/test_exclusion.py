"""`exclude` fails closed."""

import pytest

from tests.support.sample import files_of
from wikigen.text.content_filter import ContentFilter
from wikigen.text.exclusion import Exclusion

FILES = {"private/plan.py": "def wombat():\n    return 1\n", "hr/pay.py": "NUMBAT = 1\n", "app.py": "A = 1\n"}


def published_files(repo, **settings):
    return [path for path in repo.corpus(**settings).snapshot.files if path.endswith(".py")]


def test_the_lists_add_up_and_none_undoes_another(repo, tmp_path, monkeypatch):
    names = ["a", "b", "c", "d", "e", "f", "open"]
    settings = {
        "part/wikigen.toml": 'exclude = ["a.py", "!b.py", "!d.py"]',
        "wikigen.toml": 'exclude = ["e.py"]',
        "pyproject.toml": '[tool.wikigen]\nexclude = ["f.py"]',
    }
    repo.commit("Start", {f"part/{name}.py": "A = 1\n" for name in names} | settings)
    (tmp_path / "company.toml").write_text('exclude = ["b.py", "!a.py"]')
    monkeypatch.setenv("WIKIGEN_EXCLUDE", "c.py")
    wiki = repo.build(config=tmp_path / "company.toml", exclude=["d.py"], path="part")
    assert [node["id"] for node in wiki.export()["nodes"] if node["label"] == "Module"] == ["part/open.py"]
    assert repo.report["warnings"] == []


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ('exclude = ["./private/", "./hr"]', None),
        ('exclude = ["Private/", "hr/"]', "`Private/` matches none of today's files"),
        ('exclude = ["private/, hr/"]', "read as `private` and `hr`"),
        ('exclude = ["{private,hr}/"]', "read as `private` and `hr`"),
        ("exclude = ['private\\plan.py', 'hr/']", "read as `private/plan.py`"),
        ('exclude = ["private/", "hr/", "legal/"]', "`legal/` matches no file"),
        ('[subsystems]\nApp = ["app.py"]\nexclude = ["private/", "hr/"]', "stands under [subsystems]"),
    ],
)
def test_a_pattern_that_is_nearly_right_excludes_and_warns(repo, setting, warning):
    repo.commit("Start", FILES | {"wikigen.toml": setting})
    assert published_files(repo) == ["app.py"]
    assert [warning in line for line in repo.warnings] == ([True] if warning else [])


def test_a_pattern_for_a_file_that_is_gone_is_no_mistake(repo):
    repo.commit("Start", FILES)
    repo.commit("Remove", {"hr/pay.py": None})
    assert published_files(repo, exclude=["hr/", "private/"]) == ["app.py"]
    assert repo.warnings == []


def test_a_build_that_newly_excludes_something_leaves_no_earlier_generation(repo):
    repo.commit("Start", FILES | {"CODEOWNERS": "* @all\n/private/ @wombat-deal\n"})
    repo.commit("Tune\n\nIt is two because plan.py needs it.", {"app.py": "A = 2\n"})
    wiki = repo.build()
    repo.commit("Go on", {"app.py": "A = 2\nB = 3\n"})
    repo.build()
    assert len(list((repo.wiki / "generations").iterdir())) == 2
    repo.commit("Hide it", {"wikigen.toml": 'exclude = ["private/"]'})
    repo.build()
    stored = files_of(repo.wiki).items()
    assert [path for path, data in stored if b"wombat" in data or b"plan.py" in data] == []
    assert "because [redacted] needs it" in wiki.why("app.py:1")["citations"][0]["quote"]


FILTER = ContentFilter(
    exclusion=Exclusion((("private/", "*.log", "/build/"),)),
    paths=["private/plan.md", "private/README.md", "private/Q3 layoffs.md", "README.md", "src/build/run.py"],
    earlier_paths=["private/deals/old_offer.txt", "private/裁员.md", "private/run_report"],
)


@pytest.mark.parametrize(
    "mention",
    [
        "private/plan.md",
        "private/unknown.md",
        "private/",
        "../private/plan.md",
        "plan.md",
        "old_offer.txt",
        "deals/old_offer.txt",
        "Q3 layoffs.md",
        "裁员.md",
        "/home/ci/shop/private/README.md",
        "/home/ci/shop/private",
        "plan.md.bak",
        "C:\\shop\\private\\plan.md",
        "https://github.com/acme/shop/blob/main/private/README.md",
        "https://gitlab.com/acme/shop/-/tree/main/private",
        "https://raw.githubusercontent.com/acme/shop/main/private%2Fplan.md",
    ],
)
@pytest.mark.parametrize("around", ["See {}.", "见{}的说明", "[it]({})"])
def test_a_mention_of_an_excluded_name_goes(mention, around):
    cleaned = FILTER.clean(around.format(mention))
    assert cleaned == around.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "README.md and a private plan",
        "run_report_daily and run_report()",
        "console.log(src/a.py)",
        "/ci/src/build/run.py",
        "GET /api/private/users",
    ],
)
def test_other_names_stay(text):
    assert FILTER.clean(text) == text


def test_rules_for_excluded_paths_go_with_their_owners():
    rules = "* @all\nprivate @deals\n/private/** @deals\n/src/ @devs"
    assert FILTER.clean(rules, ".github/CODEOWNERS") == "* @all\n[redacted]\n[redacted]\n/src/ @devs"


def test_the_gate_allows_by_folder_include_and_exclude():
    content_filter = ContentFilter(["*.py"], Exclusion((("private/", "!private/open.py"),)), "app")
    paths = ["app/a.py", "app/a.md", "lib/a.py", "app/private/b.py"]
    assert [path for path in paths if content_filter.allows(path)] == ["app/a.py"]
