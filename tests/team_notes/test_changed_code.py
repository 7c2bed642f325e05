"""Notes and team pages whose code is wrapped, changed or removed, and questions in other words."""

import asyncio

import pytest
from mcp import Client, StdioServerParameters

from tests.support.repos import Repo, cli, command, environment
from tests.team_notes.test_notes import LOCK, PAY, WAKE, cited, note, noted
from wikigen.model.evidence import CODE_HAS_CHANGED
from wikigen.server.hover import BufferReasons
from wikigen.team_notes.values import values_in

WRAPPED = PAY.replace("time.sleep(2)", "time.sleep(\n        2,\n    )")
WORKER = """
import errno
import time

WORKER_TTL = 420
ATTEMPTS = 4


def check(worker, burst):
    while worker.is_suspended():
        if burst:
            raise SystemExit
        time.sleep(2)


def monitor(child):
    try:
        child.wait()
    except OSError as error:
        # Ignore it and go round again, because a signal interrupted the wait.
        if error.errno != errno.EINTR:
            raise
"""
POLLING, SOLARIS, BALANCER = "Faster overloaded Redis.", "Kept for Solaris.", "The balancer drops idle ones."
FOURTH = "The gateway bans a fourth one."


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ("LIMIT = 1000  # since 2019", "MOST: int = 1_000", True),
        ("log('a b', 3)", 'log(\n  "a "\n  "b",\n  3,\n)', True),
        ("share = total // 100", "share = total // 10", False),
        ("if size < most:", "if size <= most:", False),
        ("verify = True", "verify = False", False),
        ("LIMIT = 1", "LIMIT = -1", False),
        ("sleep(.5)", "sleep(.9)", False),
        ("last = len(rows)-1", "last = len(rows) - 1", True),
        ("at = (1, 80)", "at = (18, 0)", False),
    ],
)
def test_values_differ_and_layout_does_not(before, after, is_same):
    assert (values_in(before, "a.py") == values_in(after, "a.py")) == is_same


def test_a_wrapped_line_keeps_its_note_and_its_retraction(repo):
    repo.commit("Add payments", {"shop/pay.py": PAY.replace("    time.sleep(2)\n", "")})
    wrong = repo.commit(f"Wait for the ledger lock\n\n{LOCK}", {"shop/pay.py": PAY})
    repo.commit("Note", {"wikigen.toml": note("shop/pay.py:8", retracts=[wrong])})
    repo.commit("Wrap", {"shop/pay.py": WRAPPED})
    wiki = repo.build()
    assert repo.report["warnings"] == []
    for line in (8, 9, 10):
        assert wrong not in [one["ref"] for one in cited(wiki.why(f"shop/pay.py:{line}"))]
    assert noted(repo) == {WAKE: "shop/pay.py:8-10"}
    repo.commit("Unwrap", {"shop/pay.py": PAY})
    assert noted(repo) == {WAKE: "shop/pay.py:8"}


@pytest.mark.parametrize("comment", ["// {}", "/* {} */"])
def test_a_note_stays_with_the_code_when_its_comment_moves_above_it(repo, comment):
    comment = comment.format("The reader of the old terminals is slow to wake up after a pause")
    code = "void charge(void) {{\n    open_reader();\n    {}\n    send_amount();\n}}\n"
    repo.commit("Add", {"pay.c": code.format(f"sleep(2); {comment}"), "wikigen.toml": note("pay.c:3")})
    repo.commit("Move the comment", {"pay.c": code.format(f"{comment}\n    sleep(2);")})
    assert noted(repo) == {WAKE: "pay.c:4"}


def test_a_changed_value_is_a_warning_until_the_note_is_edited(repo):
    notes = note("shop/pay.py:8") + note("RETRIES", FOURTH) + note("charge", "Cards only.")
    repo.commit("Add payments", {"shop/pay.py": PAY, "wikigen.toml": notes})
    repo.commit("Tune", {"shop/pay.py": PAY.replace("(2)", "(9)").replace("= 3", "= 5")})
    assert len(noted(repo)) == 3
    assert [one.partition(" has changed")[0] for one in repo.warnings] == [
        "wikigen.toml:1: `shop/pay.py:8`",
        "wikigen.toml:4: `shop/pay.py::RETRIES`",
    ]
    repo.git("checkout", "-qb", "side")
    repo.commit("Tune again", {"shop/pay.py": PAY.replace("(2)", "(7)")})
    repo.commit("Correct the note", {"wikigen.toml": notes.replace("two", "seven")})
    repo.git("checkout", "-q", "main")
    repo.merge("side", "Merge")
    assert (len(noted(repo)), repo.warnings) == (3, [])
    repo.commit("Go back", {"shop/pay.py": PAY})
    assert (len(noted(repo)), len(repo.warnings)) == (3, 1)


def test_warnings_name_the_commit_that_removed_the_code_and_a_line_that_is_not_there(repo):
    notes = note("shop/pay.py:8") + note("old/", "Legacy.") + note("refund", "Which?")
    page = "# Ops\n\nWe cap it at shop/pay.py:900 because of memory. Try localhost:8000.\n"
    files = {"shop/pay.py": PAY, "old/back.py": "def refund():\n    pass\n", "wiki/ops.md": page}
    repo.commit("Add", files | {"wikigen.toml": f'team_pages = "wiki"\n{notes}'})
    removal = repo.commit(
        "Remove", {"shop/pay.py": PAY.replace("    time.sleep(2)\n", ""), "old/back.py": None}
    )
    repo.commit(
        "Add another", {"shop/back.py": "class Bank:\n    pass\n\n\ndef refund(x, y):\n    return x\n"}
    )
    assert noted(repo) == {}
    line, folder, ambiguous, beyond = repo.warnings
    assert f"gone since commit {removal[:8]}" in line and f"gone since commit {removal[:8]}" in folder
    assert "could mean 2 things" in ambiguous and "nothing" not in ambiguous
    assert beyond.startswith("wiki/ops.md:3: ") and "has no line 900" in beyond


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("fleet") / "fleet")
    repo.wiki = repo.path / ".wikigen"
    notes = [
        note("app/worker.py:12", POLLING),
        note("app/worker.py:20-21", SOLARIS, ["app/worker.py:19"]),
        note("app/worker.py:4", BALANCER),
        note("ATTEMPTS", FOURTH),
    ]
    page = "# Ops\n\nWe exit in burst mode at `app/worker.py:11` because the cron host bills by the minute.\n"
    files = {"app/worker.py": WORKER, "wiki/ops.md": page}
    repo.commit("Add", files | {"wikigen.toml": 'team_pages = "wiki"\n' + "".join(notes)})
    repo.commit("Tune", {"app/worker.py": WORKER.replace("= 4\n", "= 9\n")})
    repo.opened = repo.build()
    return repo


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Why sleep two seconds while suspended?", POLLING),
        ("Why does monitor ignore OSError due to EINTR?", SOLARIS),
        ("Why do workers time out after seven minutes?", BALANCER),
        ("Why does check exit in burst mode?", None),
        ("Why is the cache flushed every two seconds?", None),
    ],
)
def test_a_note_is_found_by_its_code(fleet, question, expected):
    notes = [one["quote"] for one in fleet.opened.ask(question)["citations"][:1] if one["kind"] == "note"]
    assert notes == ([expected] if expected else [])


def test_a_team_paragraph_is_cited_once(fleet):
    for answer in (fleet.opened.why("app/worker.py:11"), fleet.opened.ask("Why do we exit in burst mode?")):
        assert [one["ref"] for one in cited(answer)].count("wiki/ops.md") == 1


def test_a_changed_value_is_told_wherever_the_note_shows(fleet):
    answer = fleet.opened.why("ATTEMPTS")
    assert answer["answer"].startswith(CODE_HAS_CHANGED.capitalize())
    assert answer["citations"][0]["standing"] == "unknown"
    file = fleet.path / "app/worker.py"
    changed, current = (BufferReasons(fleet.wiki).at(file, file.read_text(), at).markdown() for at in (5, 12))
    assert FOURTH in changed and CODE_HAS_CHANGED in changed
    assert POLLING in current and CODE_HAS_CHANGED not in current
    for page in ("modules/app/worker.py.html", "source/app/worker.py.html"):
        assert CODE_HAS_CHANGED in (fleet.wiki / "site" / page).read_text()


def test_an_agent_in_a_subfolder_is_given_the_note(fleet):
    program, *arguments = command("mcp")
    server = StdioServerParameters(command=program, args=arguments, env=environment(), cwd=fleet.path / "app")

    async def reply():
        async with Client(server) as client:
            return await client.call_tool("why", {"target": "app/worker.py:12"})

    assert POLLING in str(asyncio.run(reply()))


def test_commands_find_the_wiki_from_a_subfolder(fleet, tmp_path):
    assert POLLING in cli("why", "--worktree", "worker.py:12", cwd=fleet.path / "app").stdout
    assert cli("review", "HEAD", cwd=fleet.path / "app").returncode == 0
    assert cli("review", "--repo", fleet.path, cwd=tmp_path).returncode == 0
    assert "no wiki" in cli("why", "ATTEMPTS", "--wiki", "other", cwd=fleet.path / "app").stderr
