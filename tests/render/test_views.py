"""Source, commit and thread views: what they show, and that their cache changes nothing."""

import html
import re
import shutil

import pytest

from tests.support.repos import Repo
from tests.support.shop import LEDGER, make_shop, pull_request_file
from wikigen import workers
from wikigen.model.addresses import commit_address, source_address
from wikigen.render.views import source_view
from wikigen.text.lexers import language_of
from wikigen.workers import WorkerLost

AWKWARD = {
    "lib.py": "def größe(x):\n\treturn x < 1 & 2\n",
    "user.py": "from lib import größe\n\nprint('😀 é <b>', größe(1))\n'''never closed\n\n",
    "windows.js": b"\xef\xbb\xbfconst a = `one\r\ntwo`;\r\n// no end of line",
    "feed.c": b"/* a\n\x0c\n b */\nint x;\n",
    "long.js": "let a = 1;\n" + "x+" * 5000 + "1;\nlet b = 2;\n",
    "empty.py": "",
    "guide.md": "# Title\n\n```python\nif x:\n    pass\n```\n",
    "docs/a b#c[1]?.txt": "plain\n",
    ".hidden/Makefile": "all:\n\techo hi\n",
    "CON.py": "x = 1\n",
    "con.py": "x = 2\n",
}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("views") / "project")
    repo.git("config", "core.ignorecase", "false")
    repo.commit("Start", {**AWKWARD, "long.js": "let a = 1;\n" * 400 + AWKWARD["long.js"]})
    repo.silent = repo.commit("", {f"many/{number}.txt": "x\n" for number in range(20)})
    repo.huge = repo.commit("Say much " * 100 + "\n\n" + "word " * 50_000, {"many/0.txt": None})
    repo.opened = repo.build()
    return repo


def page(repo, address):
    return (repo.wiki / "site" / address.partition("#")[0]).read_text()


def rows(repo, path):
    return re.findall(r'<span id="L\d+">(.*?)\n</span>', page(repo, source_address(path)))


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.mark.parametrize("path", sorted(AWKWARD.keys() - {"long.js"}))
def test_a_view_has_every_character_on_its_own_line(awkward, path):
    text = (
        (awkward.path / path).read_bytes().decode("utf-8-sig").replace("\r\n", "\n").replace("\f", "\ufffd")
    )
    assert [text_of(row) for row in rows(awkward, path)] == text.removesuffix("\n").split("\n")


def test_colours_and_links_fall_on_the_right_characters(awkward):
    call = rows(awkward, "user.py")[2]
    assert "<i class=s>'😀 é &lt;b&gt;'</i>" in call
    assert re.findall(r'<a href="([^"]*)">(.*?)</a>', call) == [("../source/lib.py.html#L1", "größe")]
    assert rows(awkward, "windows.js")[1].startswith("<i class=s>two`</i>")


def test_a_very_long_line_is_cut_and_costs_the_others_nothing(awkward):
    *_, long, last = rows(awkward, "long.js")
    assert text_of(long).endswith("… 8,002 more characters")
    assert last.startswith("<i class=k>let</i>")


def test_empty_and_huge_messages(awkward):
    silent = page(awkward, commit_address(awkward.silent))
    assert "(no message)" in silent and "and 8 more" in silent
    assert len(page(awkward, commit_address(awkward.huge))) < 50_000
    assert awkward.opened.check()["broken"] == []


def test_languages_by_name():
    names = ["a/b.tsx", "Makefile", "Dockerfile", "x.H", "notes.txt", "LICENSE", "CMakeLists.txt", "a.rs"]
    assert [language_of(name) for name in names] == [
        "TSX",
        "Makefile",
        "Docker",
        "C",
        "",
        "",
        "CMake",
        "Rust",
    ]


def test_a_lexer_that_is_lost_costs_a_file_its_colours_only(repo, monkeypatch):
    lost = WorkerLost("a worker process crashed")
    monkeypatch.setattr(workers, "map_in_workers", lambda _, jobs, __: [lost] * len(jobs))
    repo.commit("Start", {"a.py": "import os\n"})
    repo.build()
    assert "a.py is shown without colours: a worker process crashed." in repo.report["warnings"]
    assert rows(repo, "a.py") == ["import os"]


def files_of(site):
    return {file.relative_to(site): file.read_bytes() for file in site.rglob("*") if file.is_file()}


def test_a_rebuild_makes_only_what_changed_and_equals_a_cold_build(repo, tmp_path, monkeypatch):
    commits = make_shop(repo)
    repo.build()
    made, listing = [], source_view.listing
    monkeypatch.setattr(source_view, "listing", lambda text, *rest: made.append(text) or listing(text, *rest))

    repo.commit("Tidy", {"storage/ledger.py": LEDGER + "# end\n"})
    repo.build()
    assert made == [(repo.path / "storage/ledger.py").read_text()]

    # Each of these changes the view of something that was not itself edited.
    prices = (repo.path / "shop/prices.py").read_text()
    repo.commit(
        "Move the definitions down", {"shop/prices.py": prices.replace("\n\n", "\n\nimport os\n\n", 1)}
    )
    repo.commit("Name the authors", {".mailmap": "Author Renamed <author.one@example.com>\n"})
    repo.git("mv", "storage/ledger.py", "storage/book.py")
    repo.commit("Rename the ledger")
    settings = {"imports": [pull_request_file(tmp_path, commits["rounding"])], "title": "Till"}
    repo.build(**settings)
    warm = files_of(repo.wiki / "site")

    shutil.rmtree(repo.wiki)
    repo.build(**settings)
    cold = files_of(repo.wiki / "site")
    assert [name for name in warm.keys() | cold.keys() if warm.get(name) != cold.get(name)] == []
