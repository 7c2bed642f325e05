"""Which topics are found, what their pages say, and how the team steers them."""

import re

import pytest

from tests.pages.support import Written
from tests.support.fetcher import REASON, REDIRECTS, fetcher
from tests.support.repos import Repo
from wikigen.answer.site_targets import locate
from wikigen.config import user_settings, with_repository_files
from wikigen.errors import UsageError

PAGE = "topic:redirects"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return fetcher(Repo(tmp_path_factory.mktemp("topics") / "fetcher"))


@pytest.fixture(scope="module")
def written(library):
    return Written(library)


def walks(written):
    return {
        topic.name: [step.symbol.partition("::")[2] for step in topic.steps]
        for topic in written.outline.topics
    }


def test_the_main_flow_comes_first_and_generic_words_are_no_topics(written):
    assert list(walks(written)) == ["A call of fetcher.get", "Redirects", "Cookies"]


def test_a_walk_is_in_the_order_of_execution(written):
    found = walks(written)
    assert found["Redirects"][-3:] == ["follow_redirects", "redirect_target", "strip_secrets"]
    assert found["Cookies"][-3:] == ["add_cookies", "live_cookies", "cookie_header"]


def test_a_walk_goes_through_an_abstract_method(written):
    text = written.text("topic:a-call-of-fetcher-get")
    assert re.search(r"`Socket.transmit`\n\n.*as an implementation of `Wire.transmit`", text)


def test_a_tiny_repository_has_no_topics(repo):
    repo.commit("Start", {"cookies.py": "def bake():\n    pass\n", "README.md": "# Cookies\n\nIt bakes.\n"})
    tiny = Written(repo)
    assert not tiny.outline.topics
    assert "Topics" not in tiny.text("start-here")


def test_the_page_explains_in_the_project_s_words(written):
    assert "> Every redirect is followed until a server gives an answer." in written.text(PAGE)
    assert "fetcher.get('http://old.example', redirects=True)" in written.text(PAGE, "In use")
    walk = written.text(PAGE, "How it runs")
    assert "“Follow each redirect to its end.”" in walk
    assert re.search(r"# A browser gives up.*\n.*while item:\n.*item = strip_secrets", walk)
    assert "part_99" not in walk
    assert REASON in walk
    assert written.text(PAGE).count(REASON) == 1


def test_the_page_says_what_was_dropped_and_how_to_change_it(written):
    assert "Cache permanent redirects" in written.text(PAGE, "Tried and dropped")
    changing = written.text(PAGE, "How to change it")
    assert "Cache permanent" not in changing
    for expected in ("Add a limit on redirects", "`tests/test_redirects.py`", "Author One"):
        assert expected in changing


def test_code_is_never_markup(written):
    assert "&lt;script&gt;hops" in written.html(PAGE)
    assert "<script>" not in written.html(PAGE)


def test_a_hidden_decision_is_not_on_the_page(library, written):
    [decision] = [one for one in written.corpus.knowledge.decisions if "password" in one.title]
    text = Written(library, hidden_decisions=(decision.id,)).text(PAGE)
    assert "leak it" not in text
    assert "Drop the password" not in text


def test_the_team_adds_renames_and_hides(library, written):
    topics = {"Transport": ("send", "fetcher/wire.py"), "redirects": "Moving on", "Cookies": False}
    steered = Written(library, written.corpus, topics=topics)
    assert list(walks(steered)) == ["Transport", "A call of fetcher.get", "Moving on"]
    assert walks(steered)["Transport"][0] == "send"
    assert steered.pages[PAGE].address == "topics/redirects.html"
    assert "Cookies" not in steered.text("start-here")
    assert not steered.warnings


@pytest.mark.parametrize(
    ("topics", "warning"),
    [
        ({"Cookie": False}, "names no topic; did you mean `Cookies`?"),
        ({"Wire": ("fetcher/wir.py",)}, "did you mean `fetcher/wire.py`?"),
        ({"Wire": ("transmit",)}, "is ambiguous"),
        ({"C++": ("send",), "C#": ("send",)}, "would have the address of `C++`"),
        ({"Wire": ()}, "set it to `false`"),
    ],
)
def test_an_entry_that_names_nothing_is_a_warning(library, written, topics, warning):
    [given] = Written(library, written.corpus, topics=topics).warnings
    assert warning in given


def test_an_exclusion_beneath_the_table_still_excludes():
    settings = with_repository_files(
        user_settings({}), {"wikigen.toml": '[topics]\nexclude = ["private/"]\n'}
    )
    assert (settings.exclude, settings.topics) == (("private/",), {})


def test_true_is_no_value_for_a_topic():
    with pytest.raises(UsageError, match="a list, a new name or false"):
        with_repository_files(user_settings({}), {"wikigen.toml": "[topics]\nCookies = true\n"})


def test_a_javadoc_without_stars_is_quoted(repo):
    repo.commit(
        "Start", {"Cleaner.java": "/**\n Removes what is unsafe.\n <p>More.\n*/\npublic class Cleaner {}\n"}
    )
    assert "> Removes what is unsafe.\n" in Written(repo).text("module:Cleaner.java")


def test_a_built_wiki_leads_with_its_topics_and_a_rebuild_equals_a_cold_one(repo):
    def site():
        files = (file for file in (repo.wiki / "site").rglob("*") if file.is_file())
        return {file.relative_to(repo.wiki / "site").as_posix(): file.read_bytes() for file in files}

    fetcher(repo).build()
    repo.commit("Name the limit", {"fetcher/redirects.py": '"""Hops."""\n\nLIMIT = 30\n\n\n' + REDIRECTS})
    wiki = repo.build()
    assert wiki.check()["broken"] == []
    warm = site()
    home = warm["index.html"].decode()
    side_bar = home[home.index("md-nav--primary") :]
    assert side_bar.index("topics/redirects.html") < side_bar.index("architecture.html")
    assert b"topics/redirects.md" in warm["start-here.md"]
    assert b'href="#step-2"' in warm["topics/redirects.html"]
    focus = locate(wiki._reader.store().catalog, "page:topics/redirects.html")
    assert focus.target.path == "fetcher/redirects.py"
    repo.wiki = repo.wiki.with_name("cold")
    repo.build()
    assert site() == warm


def test_an_application_s_topic_has_its_route_and_its_table(repo):
    body = "".join(f"    total_{n} = {n}\n" for n in range(20))
    repo.commit(
        "Add invoices",
        {
            "schema.sql": "CREATE TABLE invoices (id integer PRIMARY KEY, amount integer);\n",
            "shop/web.py": (
                "from flask import Flask\nfrom shop.invoices import issue_invoice\n\n"
                "app = Flask(__name__)\n\n\n"
                "@app.post('/invoices')\ndef create():\n    return issue_invoice(None)\n"
            ),
            "shop/invoices.py": (
                f"def issue_invoice(db):\n{body}    number()\n    return store(db)\n\n\n"
                f"def number():\n{body}\n\n"
                "def store(db):\n    db.execute('INSERT INTO invoices (amount) VALUES (1)')\n"
            ),
            "shop/other.py": "".join(f"def other_{n}():\n{body}\n\n" for n in range(15)),
        },
    )
    text = Written(repo).text("topic:invoices")
    assert "This walk starts with `POST /invoices`." in text
    assert "Writes `invoices`." in text
    assert "| `invoices` | `id` and `amount` |" in text
