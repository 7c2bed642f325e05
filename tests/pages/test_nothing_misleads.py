"""True words in the wrong place make a false page."""

import pytest

from tests.pages.support import Written, function
from tests.support.fetcher import fetcher
from wikigen.decisions.alternatives import _named_options
from wikigen.llm.page_inputs import readme_of
from wikigen.model.evidence import Evidence
from wikigen.pages.quotes import cut
from wikigen.pages.topic_listings import listing_of
from wikigen.text.rest_roles import without_roles

APP = "from flask import Flask\n\napp = Flask(__name__)\n\n\n@app.get('/')\ndef index():\n    return 'up'\n"
FILLER = "".join(function(f"other_{n}", lines=3) for n in range(15))
README = """
    <div align="center">
    <a href="https://ads.example.com">
    <div><img src="logo.png"></div>
    <b>Make the best of all your meetings.</b>
    </a>
    </div>

    > Tram is a small timetable for trams.

    ## Sponsors

    Acme sells the finest anvils in town.

    ## Timetables backed by Redis

    Ask it for the next departure.
    """


def test_sponsors_reach_neither_the_home_page_nor_a_prompt(repo):
    repo.commit("Start", {"README.md": README, "tram.py": function("go")})
    pages = Written(repo)
    (source,) = readme_of(pages.corpus)
    for text in (pages.text("overview"), source.text):
        assert "small timetable" in text
        assert "meetings" not in text
        assert "anvils" not in text
    assert "next departure" in source.text


def test_a_guide_in_myst_reads_as_words_and_its_server_is_no_step_of_installing(repo):
    guide = (
        "# Contributing\n\n## Set up a development environment\n\n"
        "With the {ref}`requirements<needs>` in place:\n\n    pip install -e .\n\n"
        "And then run the application:\n\n    cd tram\n    python run.py\n"
    )
    repo.commit("Start", {"CONTRIBUTING.md": guide, "tram/run.py": function("go")})
    install, run = Written(repo).text("overview", "Install, run and test").split("### Run")
    assert "With the requirements in place" in install
    assert "python run.py" in run
    assert "python run.py" not in install
    assert without_roles("{doc}`Set-up<setup>`, {class}`Box<T>`") == "Set-up, `Box<T>`"


@pytest.mark.parametrize(("call", "is_mail"), [("noop()", False), ("sendmail('a', 'b', 'c')", True)])
def test_a_probe_of_a_mail_server_is_no_mail_service(repo, call, is_mail):
    probe = f"import smtplib\n\n\ndef reach(host):\n    smtplib.SMTP(host).{call}\n"
    repo.commit("Start", {"web.py": APP, "reach.py": probe})
    assert [one.name for one in repo.corpus().code.application.services] == ["SMTP"] * is_mail


def test_a_decorator_does_not_call_the_handlers_that_it_guards(repo):
    views = "".join(
        f"@app.get('/{name}')\n@staff_only\n{function(name, lines=12)}"
        for name in ("stock", "orders", "staff")
    )
    guard = (
        "def staff_only(view):\n    def check():\n        if not app.debug:\n            return 'no'\n"
        "        return view()\n\n    return check\n\n\n"
    )
    repo.commit("Start", {"web.py": f"{APP}\n\n{guard}{views}", "other.py": FILLER})
    pages = Written(repo)
    text = pages.text("topic:route-guards")
    assert "def staff_only(view):" in text
    assert "called by step" not in text


def test_an_older_description_of_a_setting_gives_way_to_that_of_today(repo):
    settings = "import os\n\nGATE_WORD = os.environ.get('GATE_WORD')\n"
    repo.commit("Start", {"web.py": APP})
    repo.commit(
        "Add a gate\n\nAn empty GATE_WORD lets everyone in, because a new site has no word to ask for yet.",
        {"settings.py": settings},
    )
    assert "lets everyone in" in Written(repo).text("settings")
    repo.commit("Describe it", {".env.example": "# If it is empty, the gate stays shut.\nGATE_WORD=\n"})
    text = Written(repo).text("settings")
    assert "the gate stays shut" in text
    assert "lets everyone in" not in text


def test_a_revert_that_was_undone_is_not_listed_as_dropped(repo):
    fetcher(repo)
    path = next(one for one in Written(repo).outline.topics if one.slug == "redirects").paths[0]
    text = (repo.path / path).read_text()
    for subject, ending in (("Count redirects", "\nHOPS = 1\n"), ('Revert "Count redirects"', "")):
        repo.commit(subject, {path: text + ending})
    assert 'Revert "Count redirects"' in Written(repo).text("topic:redirects")
    repo.commit("Count redirects (#9)", {path: text + "\nHOPS = 2\n"})
    assert 'Revert "Count redirects"' not in Written(repo).text("topic:redirects")


def test_a_topic_folds_most_code_and_links_to_what_another_explains(repo):
    pages = Written(fetcher(repo))
    first = "topic:a-call-of-fetcher-get"
    html = pages.html(first)
    assert 0 < html.count('<details class="wg-code">') < html.count('<figure class="wg-listing">')
    assert "Its code is explained in Redirects, step" in pages.text(first)


def test_an_excerpt_leaves_no_branch_dangling(repo, monkeypatch):
    filler = "".join(f"    tally_{n} = {n}\n" for n in range(50))
    inner = "".join(f"        late_{n} = {n}\n" for n in range(8))
    body = f"def route(stop):\n{filler}    if stop.is_shut:\n{inner}    else:\n        depart(stop)\n{filler}"
    repo.commit("Start", {"tram.py": body})
    contexts = []
    monkeypatch.setattr("wikigen.pages.build_pages.plan_topics", lambda one: contexts.append(one) or ((), []))
    Written(repo)
    listing = listing_of(contexts[0], contexts[0].symbols["tram.py::route"], {62: [2]}, (), False)
    assert {52, 53, 61, 62} <= {line.number for run in listing.runs for line in run}


def test_a_sentence_that_runs_a_little_over_is_quoted_whole():
    first = "Trams wait at the last stop until the driver has walked to the other end."
    assert cut(f"{first} Then they leave again for the depot.", 60) == first


@pytest.mark.parametrize(
    ("words", "is_option"),
    [
        ("Alternatively, you can return `stop` to do the same.", False),
        ("Alternatively, the hook returns `stop`.", False),
        ("Alternatively, we could poll for it.", True),
    ],
)
def test_another_way_that_works_is_no_option_that_was_turned_down(words, is_option):
    assert bool(list(_named_options(Evidence("c1", "commit", "c1", "Add a hook", words)))) == is_option


def test_types_of_one_name_are_told_apart_and_none_stands_for_a_family(repo):
    work = "".join(f"        line_{n} = {n}\n" for n in range(20))
    member = (
        "from watch.senders.base import Sender\n\n\nclass Config:\n"
        "    host: str\n    port: int\n    key: str\n"
        f"\n\nclass Client(Sender):\n    def deliver(self, text, config: Config):\n{work}"
    )
    files = {f"watch/senders/{name}/client.py": member for name in ("fax", "pager", "radio", "telex")}
    files["watch/senders/base.py"] = "class Sender:\n    def deliver(self, text):\n        pass\n"
    repo.commit("Start", {**files, "watch/web.py": APP, "watch/other.py": FILLER})
    text = Written(repo).text("topic:senders")
    assert "`fax.Client`, `pager.Client`" in text
    assert "class Config" not in text


def test_a_fixture_is_not_among_the_tests_to_run(repo):
    code = "def charge(card):\n    return card.pay()\n"
    tests = (
        "from pay import charge\n\n\ndef a_paid_card():\n    return charge(1)\n\n\n"
        "def test_twice():\n    assert charge(2)\n"
    )
    repo.commit("Start", {"pay.py": code, "tests/test_pay.py": tests})
    listed = Written(repo, topics={"Paying": ["charge"]}).text("topic:paying").partition("Tests to run")[2]
    assert "test_twice" in listed and "a_paid_card" not in listed
