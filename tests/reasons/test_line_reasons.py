"""Which passage is stated for which lines, and that every view says the same."""

from tests.history.support import edit
from wikigen.model.addresses import page_address

SHOP = {
    "mail.py": "def send_mail(relay, letter):\n    pause = 1\n    return relay.post(letter, pause)\n",
    "cart.py": "def total(cart):\n    cents = sum(cart.prices)\n    return cents\n",
    "names.py": "def label(user):\n    return user.name\n",
}
SQUASH = """
Improve the shop (#12)

* Pause longer in send_mail, because the relay drops bursts of letters

* Rename a helper

* Round the cart total once, because rounding each of the prices loses cents

* Drop the flaky fixture to avoid errors on Windows
"""


def quoted(repo):
    """The stated passage by file and line."""
    marks = repo.corpus().marks
    return {(path, mark.start): mark.reasons[0][1] for path in marks for mark in marks[path]}


def squashed(repo):
    repo.commit("Start", SHOP)
    changed = {
        "mail.py": SHOP["mail.py"].replace("pause = 1", "pause = relay.burst_seconds"),
        "cart.py": SHOP["cart.py"].replace("sum(cart.prices)", "round(sum(cart.prices))"),
        "names.py": SHOP["names.py"].replace("user.name", "user.display_name"),
    }
    return repo.commit(SQUASH, changed)


def test_a_bullet_of_a_squash_is_never_stated_for_other_lines(repo):
    squashed(repo)
    wiki = repo.build()
    for line, words in (("mail.py:2", "drops bursts"), ("cart.py:2", "loses cents")):
        answer = wiki.why(line)
        assert words in [*answer["citations"], *answer["leads"]][0]["quote"]
        assert not any("Windows" in citation["quote"] for citation in answer["citations"][:1])
    assert wiki.why("names.py:2")["status"] == "not_recorded"


def test_an_aside_in_a_sweeping_commit_is_not_every_files_reason(repo):
    files = {f"models/m{number}.py": f"class Model{number}:\n    size = {number}\n" for number in range(18)}
    repo.commit("Start", files)
    message = (
        "Describe each model\n\nAdds a title to every model.\n\nAdds the titles to the admin pages.\n\n"
        "Note that `fields_to_scrub` stays a list, because the exporter cannot read a set."
    )
    repo.commit(message, {path: f"{text}    title = 'Model'\n" for path, text in files.items()})
    assert quoted(repo) == {}


def test_a_deletion_explains_nothing_about_its_neighbours(repo):
    repo.commit("Start", SHOP)
    edit(repo, "Do not pause\n\nBecause the relay has been replaced.", "mail.py", "    pause = 1\n", "")
    wiki = repo.build()
    assert [wiki.why(f"mail.py:{line}")["status"] for line in (1, 2)] == ["not_recorded"] * 2


def test_a_promise_is_no_reason(repo):
    repo.commit("Start", SHOP)
    edit(repo, "Change the pause\n\nI will look into the rest tomorrow.", "mail.py", "= 1", "= 2")
    answer = repo.build().why("mail.py:2")
    assert (answer["status"], answer["citations"]) == ("not_recorded", [])
    assert "found no reason" in answer["answer"] and answer["confidence"] < 0.5


def test_the_gutter_why_and_the_page_agree_on_every_line(repo):
    squashed(repo)
    reason = "The label is trimmed because the printer wraps any name of more than 20 letters."
    edit(repo, f"Trim the label\n\n{reason}", "names.py", "display_name", "display_name[:20]")
    marks, wiki = repo.corpus().marks, repo.build()
    for path, text in SHOP.items():
        for line in range(1, text.count("\n") + 1):
            marked = [mark.reasons[0][1] for mark in marks.get(path, ()) if mark.start <= line <= mark.end]
            assert [citation["quote"] for citation in wiki.why(f"{path}:{line}")["citations"][:1]] == marked
    answer = wiki.why("names.py:2")
    assert (answer["citations"][0]["quote"], answer["citations"][0]["standing"]) == (reason, "holds")
    assert answer["confidence"] >= 0.65
    assert reason in (repo.wiki / "site/modules/names.py.md").read_text()


def test_a_list_that_is_cut_says_how_many_more_there_are(repo):
    limits = [f"# Capped, because vendor {n} rejects larger batches.\nLIMIT_{n} = {n}\n\n" for n in range(8)]
    repo.commit("Start", {"limits.py": "".join(limits)})
    answer = repo.build().why("limits.py")
    assert answer["answer"].startswith("For lines 1-2:")
    stated = sum(citation["kind"] == "comment" for citation in answer["citations"])
    assert f"{8 - stated} more reasons are marked" in answer["answer"]


def test_the_count_of_further_reasons_is_that_of_the_source_view(repo):
    repo.commit("Start", {"limits.py": "import os\n"})
    text = "import os\n"
    for n in range(8):  # Each line has two reasons, and the view counts one.
        text += f"\n\nLIMIT_{n} = {n}  # Capped, because vendor {n} rejects larger batches.\n"
        reason = f"LIMIT_{n} is set because the queue of depot {n} would otherwise overflow at night."
        repo.commit(f"Cap LIMIT_{n}\n\n{reason}", {"limits.py": text})
    marks, answer = repo.corpus().marks["limits.py"], repo.build().why("limits.py")
    assert sum(len(mark.reasons) for mark in marks) > len(marks) == 8
    assert "8 recorded reasons" in (repo.wiki / "site/source/limits.py.html").read_text()
    quotes = [citation["quote"] for citation in answer["citations"]]
    assert f"{sum(mark.reasons[0][1] not in quotes for mark in marks)} more reason" in answer["answer"]


def test_a_line_deleted_here_and_one_added_there_is_no_move(repo):
    before = "def save(order):\n    validate(order)\n    log_debug(order)\n\n\n"
    before += "def fetch(session):\n    return session.get()\n"
    after = before.replace("    log_debug(order)\n", "").replace(
        "    return", "    session.verify = True\n    return"
    )
    repo.commit("Start", {"a.py": before})
    repo.commit("Verify\n\nWe verify certificates because a proxy could read the orders.", {"a.py": after})
    assert list(quoted(repo)) == [("a.py", 6)]


def test_a_placeholder_under_why_is_no_reason(repo):
    repo.commit("Start", SHOP)
    edit(repo, "Pause longer\n\n## Motivation\n\nN/A\n\nWhy:\nTBD", "mail.py", "= 1", "= 2")
    assert quoted(repo) == {}


def test_a_reverted_copy_of_the_reason_is_not_said_to_hold(repo):
    repo.commit("Start", SHOP)
    message = "Pause longer\n\nWe pause because the relay drops bursts of letters."
    first = edit(repo, message, "mail.py", "= 1", "= 2")
    edit(repo, f'Revert "Pause longer"\n\nThis reverts commit {first}.', "mail.py", "= 2", "= 1")
    again = edit(repo, message, "mail.py", "= 1", "= 3")
    standing = {one["ref"]: one["standing"] for one in repo.build().why("mail.py:2")["citations"]}
    assert (standing[again], standing[first]) == ("holds", "outdated")


def test_a_page_says_how_many_reasons_it_leaves_out(repo):
    steps = (
        f"def wait_{name}(job):\n    # We wait here because the {name} drops any call that comes too early.\n"
        f"    return job.run({number})\n\n\n"
        for number, name in enumerate("modem kiosk relay printer scale gate till reader".split())
    )
    repo.commit("Start", {"waits.py": "".join(steps)})
    repo.build()
    assert "and 3 more beside the source" in (repo.wiki / "markdown/modules/waits.py.md").read_text()


def test_a_small_file_that_loses_its_reason_keeps_its_address(repo):
    why = "# It is 55 because the kiosk dials in by modem, which is slow.\n"
    repo.commit(
        "Start", {f"shop/{path}": text for path, text in SHOP.items()} | {"shop/wait.py": f"{why}WAIT = 55\n"}
    )
    repo.build()
    address = repo.wiki / "site" / page_address("module:shop/wait.py")
    assert "kiosk" in address.read_text()
    repo.commit("Tidy", {"shop/wait.py": "WAIT = 55\n"})
    repo.build()
    assert 'http-equiv="refresh"' in address.read_text()


def test_the_reason_for_a_step_of_a_squash_is_not_the_decisions(repo):
    repo.commit("Start", SHOP)
    step = "The value is kept, because reading the registry is slow."
    message = f"Use a queue instead of direct mail (#4)\n\n* Use a queue for mail\n\n{{}}* {{}}\n\n{step}"
    queued = "".join(f"def queue_mail_{n}(queue):\n    queue.put({n})\n" for n in range(20))
    own = "We queue letters because the relay drops bursts."
    for subject, body, expected in (
        ("Cache the locale", "", None),
        ("Cache the locale of the mail queue's worker", "", None),
        ("Cache the locale", f"{own}\n\n", own),
    ):
        repo.git("switch", "-q", "--detach", "main")
        commit = repo.commit(message.format(body, subject), {"mail.py": queued})
        reason = repo.corpus().knowledge.decision_of[commit].reason
        assert (reason and reason.quote) == expected


def test_a_small_fix_does_not_explain_all_the_tests_that_its_squash_wrote(repo):
    repo.commit("Start", SHOP)
    tests = "".join(f"def test_label_{n}():\n    assert label(USERS[{n}])\n\n\n" for n in range(40))
    fixed = SHOP["mail.py"].replace("pause = 1", "pause = relay.burst_seconds")
    message = (
        "Pause longer (#4)\n\n* Pause longer\n\nWe pause because the relay drops bursts.\n\n* Cover the rest"
    )
    repo.commit(message, {"mail.py": fixed, "tests/test_shop.py": tests})
    assert list(quoted(repo)) == [("mail.py", 2)]


def test_a_paragraph_on_several_matters_marks_only_the_lines_that_it_speaks_of(repo):
    guard = "def check_host(request):\n    return request.header('Host') in LOOPBACK\n"
    rows = "".join(f"    page.column_{n} = {n}\n" for n in range(160))
    message = (
        "Serve the site\n\nThe Host header is checked because a stranger could otherwise read a "
        "loopback server. Each page is compressed so that phones load it sooner."
    )
    repo.commit("Start", SHOP)
    repo.commit(message, {"guard.py": guard, "table.py": f"def fill(page):\n{rows}"})
    assert list(quoted(repo)) == [("guard.py", 1)]
    answer = repo.build().why("table.py:5")
    assert answer["status"] == "not_recorded" and "compressed" in answer["leads"][0]["quote"]


def test_the_reason_for_removing_something_is_not_that_of_the_lines_that_are_left(repo):
    repo.commit("Start", SHOP)
    test = "def test_override():\n    headers = [('Server', 'other')]\n    assert get(headers)\n"
    why = "We do not care about the date header, so there is no need for this test of headers anymore."
    for step, expected in (("Skip the date in the test of headers", True), ("Remove the date test", False)):
        repo.git("switch", "-q", "--detach", "main")
        message = f"Allow other response headers (#3)\n\n* Allow other headers\n\n* {step}\n\n{why}"
        repo.commit(message, {"tests/test_headers.py": test})
        assert (why in quoted(repo).values()) == expected


def test_the_reason_for_one_of_two_options_is_a_lead_for_the_other(repo):
    repo.commit("Start", SHOP)
    options = "".join(f"option(\n    '--no-{one}-header',\n    flag=True,\n)\n" for one in ("server", "date"))
    message = (
        "Support disabling the Server and Date headers (#8)\n\n* Support disabling the Server header\n\n"
        "The Server header has a flag because it tells attackers our version.\n\n"
        "* Support disabling the Date header"
    )
    repo.commit(message, {"options.py": options})
    assert [(mark.start, mark.end) for mark in repo.corpus().marks["options.py"]] == [(1, 3)]
    answer = repo.build().why("options.py:6")
    assert answer["status"] == "not_recorded" and "attackers" in answer["leads"][0]["quote"]


def test_an_edited_line_that_moves_to_another_test_file_leaves_its_reason_behind(repo):
    line = "    server = {}(config=config, sockets=sockets)\n"
    test = "def test_run(config, sockets):\n{}    assert fetch(config.port)\n"
    repo.commit("Start", SHOP | {"tests/test_run.py": test.format(line.format("CustomServer"))})
    message = "Skip signal handlers in threads\n\nWe skip them because a server in a thread would crash."
    repo.commit(message, {"tests/test_run.py": test.format(line.format("Server"))})
    assert list(quoted(repo)) == [("tests/test_run.py", 2)]
    helper = f"async def run_server(config, sockets):\n{line.format('Server')}    await server.serve()\n"
    repo.commit("Test without threads", {"tests/test_run.py": test.format(""), "tests/utils.py": helper})
    assert quoted(repo) == {}
