"""The questions that do not ask why, with the real model and with keywords alone."""

import sqlite3
from contextlib import closing

import pytest

from tests.answer.support import ask
from tests.support.repos import Repo
from wikigen.answer.question import read_question
from wikigen.api import WikiReader
from wikigen.errors import WikigenError

README = """
# Ferry

Ferry sells tickets for crossings.

## Sailing

A sailing is one departure of one boat, with its own seats and fares.

## Running the tests

    make check
"""
MAKEFILE = "check:\n\tpytest\n\nstyle:\n\truff check .\n"
BOOKING = '''
from ferry.fares import fare_of
from ferry.mail import send_confirmation
from ferry.seats import hold_seat


def book_ticket(sailing, passenger):
    """Book a ticket for a passenger."""
    seat = hold_seat(sailing)
    fare = fare_of(sailing, passenger)
    send_confirmation(passenger, seat, fare)
'''
SEATS = '''
import os

HOLD_MINUTES = {}
MAP_URL = os.getenv("SEAT_MAP_URL", "/maps")


class Manifest:
    """The list of everybody on board, which the harbour master must have."""


def hold_seat(sailing):
    """Keep the first free seat for a while."""
    for seat in sailing.seats:
        if seat.is_free:
            seat.until = HOLD_MINUTES
            return seat
    sailing.close()
    raise LookupError("every seat of this sailing is taken")
'''
FARES = '''
def fare_of(sailing, passenger):
    """The price, less any discount."""
    price = sailing.price
    for discount in DISCOUNTS:
        price = discount(price, passenger)
    if price < 0:
        price = 0
    return price


DISCOUNTS = [{}]
'''
MAIL = '''
def send_confirmation(passenger, seat, fare):
    """Mail the confirmation."""
    lines = ["Welcome aboard"]
    lines.append(seat)
    lines.append(fare)
    if passenger.address:
        passenger.address.send(lines)
    return lines
'''


@pytest.fixture(scope="module")
def ferry(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("first-week") / "ferry")
    repo.commits = {}

    def commit(name, message, files, author="Ada Stone"):
        repo.commits[name] = repo.commit(message, files, author=author)

    start = {"README.md": README, "Makefile": MAKEFILE, ".github/CODEOWNERS": "ferry/mail.py @harbour/post\n"}
    code = {
        "ferry/booking.py": BOOKING,
        "ferry/seats.py": SEATS.format(10),
        "ferry/fares.py": FARES.format(""),
    }
    commit("start", "Start", start | code | {"ferry/telex.py": "def send_telex(text):\n    return text\n"})
    repo.git("tag", "v1.0.0")
    commit("mail", "Add confirmation mails", {"ferry/mail.py": MAIL}, author="Bo Lake")
    student = "def student(price, passenger):\n    return price / 2\n"
    files = {"ferry/discounts/student.py": student, "ferry/fares.py": FARES.format("student")}
    commit("student", "Add a discount for students", files)
    commit("telex", "feat!: remove the telex gateway", {"ferry/telex.py": None})
    repo.git("tag", "v1.1.0")
    commit("hold", "Hold seats for longer", {"ferry/seats.py": SEATS.format(15)})
    commit("xss", "Fix XSS in the confirmation", {"ferry/mail.py": MAIL.replace("(seat)", "(escape(seat))")})
    return repo


@pytest.fixture(scope="module", params=[None, "none"], ids=["vectors", "keywords"])
def reader(ferry, request):
    ferry.wiki = ferry.path.parent / f"wiki-{request.param}"
    ferry.build(embedder=request.param)
    return WikiReader(ferry.wiki)


def answered(reader, text, *earlier, at=None):
    answer = ask(reader, text, *earlier, at=at)
    assert answer.status == "answered", answer.answer
    return answer


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("any idea who I could bother about the seat maps?", "who"),
        ("Since which release do we send confirmations?", "when"),
        ("I was away for two weeks, what did I miss?", "changed"),
        ("People keep saying manifest. What's that?", "what"),
        ("Which file has the discounts?", "where"),
        ("Walk me through a booking", "how"),
        ("I need a new kind of discount, where do I start?", "add"),
        ("What's the command for the linter?", "run"),
        ("How come seats are held?", "why"),
    ],
)
def test_the_kind_is_told_from_more_than_the_opening(question, kind):
    assert read_question(question, "ferry").intent == kind


def test_who_gives_shares_activity_and_owners(reader):
    text = answered(reader, "Who should I ask about ferry/mail.py?").answer
    assert text.index("Bo Lake: ") < text.index("Ada Stone: ") and "%" in text
    assert "active, last commit 2024-01-02" in text and "@harbour/post" in text


@pytest.mark.parametrize(
    ("question", "commit", "said"),
    [
        ("When was the student discount added?", "student", "first release that had it is v1.1.0"),
        ("When did we drop the telex gateway?", "telex", "2024-01-04"),
        ("When was HOLD_MINUTES last changed?", "hold", "No release has it yet"),
    ],
)
def test_when_gives_the_date_the_commit_and_the_release(ferry, reader, question, commit, said):
    answer = answered(reader, question)
    assert answer.citations[0].ref == ferry.commits[commit] and said in answer.answer


@pytest.mark.parametrize(
    ("question", "commits", "first"),
    [
        ("What changed in 1.1?", {"mail", "student", "telex"}, "Breaking changes"),
        ("What changed since v1.1.0?", {"hold", "xss"}, "Security fixes"),
        ("What is on main that isn't in 1.1.0?", {"hold", "xss"}, "Security fixes"),
        ("What changed in ferry/seats.py since 2024-01-03?", {"hold"}, "Hold seats"),
    ],
)
def test_what_changed_is_grouped_by_consequence(ferry, reader, question, commits, first):
    answer = answered(reader, question)
    assert {each.ref for each in answer.citations} == {ferry.commits[name] for name in commits}
    assert first in answer.answer.split("\n")[1]


def test_a_version_that_does_not_exist_is_named(reader):
    answer = ask(reader, "What changed in 4.2?")
    assert answer.status == "not_recorded" and "latest release is v1.1.0" in answer.answer


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What is a sailing?", "one departure of one boat"),
        ("What is a Manifest?", "everybody on board"),
        ("Where are discounts applied to the price?", "`fare_of` in ferry/fares.py"),
        ("What is the default number of minutes that a seat is held?", "HOLD_MINUTES = 15"),
        ('Where does "every seat of this sailing is taken" come from?', "ferry/seats.py:18"),
        ("How do I run the tests?", "make check"),
        ("How do I run the linter?", "make style"),
        ("How do I configure the address of the seat map?", "`SEAT_MAP_URL` (default `/maps`)"),
    ],
)
def test_the_first_line_is_the_answer(reader, question, said):
    assert said in answered(reader, question).answer.split("\n")[0]


def test_how_gives_the_steps_in_the_order_in_which_they_run(reader):
    lines = answered(reader, "How does booking a ticket work?").answer.split("\n")
    steps = ["1. `book_ticket`", "2. `hold_seat`", "3. `fare_of`", "4. `send_confirmation`"]
    assert [line.partition(" in ")[0] for line in lines[:4]] == steps
    assert "line 9 of step 1" in lines[2]


def test_how_to_add_gives_a_precedent_with_its_files(ferry, reader):
    answer = answered(reader, "How do I add a discount?")
    assert answer.citations[0].ref == ferry.commits["student"]
    assert "ferry/discounts/student.py" in answer.answer and "ferry/fares.py" in answer.answer


@pytest.mark.parametrize(
    "question",
    [
        "What is the weather today?",
        "Who won the world cup?",
        "When was the Kubernetes operator added?",
        "Who knows the GraphQL schema?",
        "What is a blueprint?",
        "How does video transcoding work?",
        "How do I add a chess opening?",
    ],
)
def test_every_kind_can_say_that_it_found_nothing(reader, question):
    answer = ask(reader, question)
    assert (answer.status, answer.citations) == ("not_recorded", ()), answer.answer


@pytest.mark.parametrize(
    ("question", "truth"),
    [
        ("Why is HOLD_MINUTES 30?", "`HOLD_MINUTES` is 15, not 30"),
        ("When was hold_seat removed?", "has not been removed: it is in ferry/seats.py"),
    ],
)
def test_a_false_premise_is_corrected(reader, question, truth):
    answer = ask(reader, question)
    assert answer.status == "not_recorded" and truth in answer.answer
    assert answer.leads[0].ref == "ferry/seats.py"


def test_a_follow_up_stays_on_the_subject_and_a_new_subject_leaves_it(reader):
    earlier = "Where is send_confirmation?"
    assert "Bo Lake" in answered(reader, "Who wrote it?", earlier, at="ferry/seats.py").answer
    assert "Bo Lake" not in answered(reader, "Who wrote this?", earlier, at="ferry/seats.py").answer
    assert "one departure" in answered(reader, "What is a sailing?", earlier).answer


def test_how_this_works_starts_from_the_function_that_does_most(reader):
    assert answered(reader, "How does this work?", at="ferry/booking.py").answer.startswith(
        "1. `book_ticket`"
    )


def test_a_short_form_finds_the_long_one(reader):
    assert answered(reader, "Where is the confirmation email sent?").citations[0].ref == "ferry/mail.py"


def test_a_command_is_given_once(reader):
    assert answered(reader, "How do I run the linter?").answer.count("make style") == 1


def test_a_commit_that_gives_something_up_did_not_add_it(repo):
    added = repo.commit(
        "Lock accounts after failed logins", {"lockout.py": "def account_lockout():\n    pass\n"}
    )
    files = {"lockout.py": "def account_lockout():\n    return captcha()\n"}
    repo.commit("Use a captcha instead of account lockout", files, author="Bo Lake")
    assert repo.build().ask("When was the account lockout added?")["citations"][0]["ref"] == added


def test_a_wiki_from_an_earlier_version_asks_for_a_build(repo):
    repo.commit("Start", {"a.py": "size = 1\n"})
    repo.build()
    [file] = repo.wiki.glob("generations/*/catalog.sqlite")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM records WHERE kind = 'about' AND key IN ('today', 'releases')")
    with pytest.raises(WikigenError, match="run `wikigen build` again"):
        ask(WikiReader(repo.wiki), "Who wrote a.py?")


def test_a_project_without_tests_is_given_no_other_command(repo):
    manifest = '{\n"scripts": {\n"dev": "node app.js",\n"start": "node app.js"\n}\n}\n'
    repo.commit("Start", {"package.json": manifest, "app.js": "function run() {}\n"})
    assert repo.build().ask("How do I run the tests?")["status"] == "not_recorded"


def test_how_to_run_it_gives_every_step_once_and_in_order(repo):
    steps = "1. Install: `npm ci`\n2. Create a [database](https://a.example).\n"
    steps += "3. Build: `npm run build`\n4. Start: `npm start`\n"
    manifest = '{"scripts": {"build": "tsc", "start": "node app.js"}}\n'
    files = {
        "CONTRIBUTING.md": f"# Setup\n\n{steps}",
        "package.json": manifest,
        "app.js": "function a() {}\n",
    }
    repo.commit("Start", files)
    assert repo.build().ask("How do I run it?")["answer"].split("\n") == [
        "To run it: `npm start` [1].",
        "Before that, install it: `npm ci` [2], then “Create a database.” [3], then `npm run build` [4].",
    ]


def test_translators_are_named_only_for_translations(repo):
    repo.commit("Start", {"shop/cart.py": "def total():\n    return 1\n"}, author="Coder")
    messages = "".join(f'msgid "a{number}"\nmsgstr "b{number}"\n' for number in range(50))
    repo.commit("Add German", {"shop/translations/de/messages.po": messages}, author="Translator")
    wiki = repo.build()
    assert "Coder: 100%" in wiki.ask("Who knows shop/?")["answer"]
    assert "Translator: 100%" in wiki.ask("Who knows shop/translations/?")["answer"]
