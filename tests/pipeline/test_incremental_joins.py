"""Topics, the application map, notes, open questions and attempts come out the same in a rebuild.

Most changes here reach a file without touching it, which is where a cache with too short a key goes wrong.
"""

import sqlite3
from contextlib import closing

import wikigen
from tests.support.fetcher import REDIRECTS, fetcher
from tests.support.repos import Repo
from tests.support.sample import differences, published, shop
from tests.support.webshop import webshop
from wikigen.model.addresses import source_address
from wikigen.reasons import open_questions
from wikigen.reasons.line_reasons import LineJudge
from wikigen.storage.wiki_folder import WikiFolder

QUESTIONS = "site/knowledge-at-risk.md"
NOTE = '[[notes]]\ntarget = "{}"\ntext = "{}"\n'


def everything(wiki):
    """The site, and each record of the catalog."""
    with closing(sqlite3.connect(WikiFolder(wiki).published().folder / "catalog.sqlite")) as catalog:
        rows = catalog.execute("SELECT kind, key, body FROM records").fetchall()
    return published(wiki) | {f"{kind}:{key}": body for kind, key, body in rows}


def rebuilt(project):
    """What a rebuild has changed, once it is known to equal a cold build."""
    before, cold = everything(project.wiki), project.path.parent / f"cold-{project.clock:%j}"
    project.build()
    wikigen.build(project.path, cold, embedder="none")
    after = everything(project.wiki)
    assert differences(after, everything(cold)) == []
    return differences(before, after)


def test_the_map_notes_and_open_questions_of_an_application(tmp_path):
    project = webshop(tmp_path / "webshop")
    project.build()
    project.commit(
        "Add coupons",
        {
            "migrations/4_coupons.sql": "CREATE TABLE coupons (\n  id int PRIMARY KEY\n);\n",
            "shop/limits.py": "MAX_RETRIES = 7\n",
        },
    )
    assert {"part:table:coupons", "site/data-model.md", QUESTIONS} <= set(rebuilt(project))
    assert b"MAX_RETRIES" in (project.wiki / QUESTIONS).read_bytes()

    project.commit("Explain", {"wikigen.toml": NOTE.format("shop/limits.py:1", "The bank allows eight.")})
    assert {"reason_count:shop/limits.py", QUESTIONS} <= set(rebuilt(project))
    assert b"MAX_RETRIES" not in (project.wiki / QUESTIONS).read_bytes()


def test_the_topics_and_attempts_of_a_library(tmp_path):
    project = fetcher(Repo(tmp_path / "fetcher"))
    remembering = REDIRECTS.replace("del item.password\n", "del item.password\n    remember_hosts(item)\n")
    project.commit(
        "Remember the hosts of redirects\n\nWe remember them because a loop would otherwise never end.",
        {"fetcher/redirects.py": remembering + "LIMIT = 30\n"},
    )
    project.build()
    project.git("revert", "--no-edit", "HEAD")
    assert {"about:attempts", "site/topics/redirects.md"} <= set(rebuilt(project))


def test_the_lines_chosen_of_a_long_function_follow_its_text(tmp_path):
    project = fetcher(Repo(tmp_path / "fetcher"))
    project.build()
    lines, page = REDIRECTS.split("\n"), project.wiki / "site/topics/redirects.md"
    assert "…" in page.read_text()
    lines[90] = "    await_redirects = redirects"
    project.commit("Go on", {"fetcher/redirects.py": "\n".join(lines)})
    rebuilt(project)
    assert "await_redirects" in page.read_text()


def test_marks_follow_what_is_said_elsewhere(tmp_path):
    project = shop(tmp_path / "shop")
    project.build()
    view = project.wiki / "site" / source_address("shop/retry.py")
    said = "We pause this long between retries because the provider bans a client that is any quicker."
    project.git("notes", "add", "-m", said, project.pause)
    project.commit("Go on")
    rebuilt(project)
    assert said in view.read_text()

    retraction = f'[[notes]]\ntarget = "shop/retry.py"\nretracts = ["{project.pause[:10]}"]\n'
    project.commit("Take it back", {"wikigen.toml": retraction})
    assert "reason_count:shop/retry.py" in rebuilt(project)


def test_what_is_kept_of_an_old_commit_follows_what_happens_later(tmp_path):
    project = shop(tmp_path / "shop")
    tax = "def tax_rate(basket_total):\n    return basket_total * 0.2\n"
    said = "We round `tax_rate` for the basket because the invoice would otherwise be off by a cent."
    commit = project.commit(f"Use one tax rate instead of many\n\n{said}", {"shop/tax.py": tax})
    project.build()

    entry = f"# Changelog\n\n## 2.0\n\n- Breaking change: there is one tax rate ({commit[:10]}).\n"
    project.commit("Announce", {"CHANGELOG.md": entry})
    assert f"change:{commit}" in rebuilt(project)

    project.commit("Go on", {"shop/tax.py": tax.replace("tax_rate", "levy")})
    assert f"evidence:{commit}" in rebuilt(project)

    project.git("mv", "shop/tax.py", "shop/test_tax.py")
    project.commit("Keep it as a test")
    assert f"change:{commit}" in rebuilt(project)


def test_only_the_files_that_a_commit_reaches_are_judged_again(tmp_path, monkeypatch):
    project = shop(tmp_path / "shop")
    project.commit("Explain", {"shop/tax.py": "# It is fixed because the law says so.\nRATE = 20\n"})
    project.build()
    judged, reasons = [], LineJudge.reasons

    def watched(judge, file, *rest):
        judged.append(file.file.path)
        return reasons(judge, file, *rest)

    monkeypatch.setattr(LineJudge, "reasons", watched)
    project.commit("Count", {"shop/count.py": "COUNT = 1\n"})
    project.build()
    assert judged == ["shop/count.py"]


def test_only_changed_files_are_searched_for_open_questions(tmp_path, monkeypatch):
    project = shop(tmp_path / "shop")
    project.commit("Limit", {"shop/limits.py": "MAX_RETRIES = 7\n"})
    project.build()
    searched, search = [], open_questions._questions_in
    monkeypatch.setattr(
        open_questions, "_questions_in", lambda one: searched.append(one.file.path) or search(one)
    )
    project.commit("Wait", {"shop/wait.py": "TIMEOUT = 45\n"})
    project.build()
    assert searched == ["shop/wait.py"]
    assert all(name in (project.wiki / QUESTIONS).read_text() for name in ("MAX_RETRIES", "TIMEOUT"))
