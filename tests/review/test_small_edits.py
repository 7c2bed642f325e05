"""Everyday edits in a young project, to lines whose reasons share no word with them."""

import json

import pytest

from tests.support.repos import Repo, cli

START = "def charge(card, amount):\n    return send(card, amount)\n"
FILLER = "".join(f"    part_{n} = order.read_{n}()\n" for n in range(18))
REASON = "The terminals in the older stores lock up otherwise, because their firmware cannot take it."
BODIES = {
    "number": "    time.sleep(2)\n",
    "condition": "    if amount > limit and card.is_chip:\n        confirm(card)\n",
    "comparison": "    while tries <= 3:\n        tries = poll(card)\n",
    "argument": "    connect(card, SLOW_MODE)\n",
    "divisor": "    amount = amount // 100\n",
    "string": '    card.encode("latin-1")\n',
    "address": '    listen("127.0.0.1")\n',
    "order": "    flush(card)\n    close(card)\n",
    "guard": "    if not amount:\n        return None\n",
}


def code(name):
    return START.replace("    return", f"{BODIES[name]}    return") + f"\n\ndef receipt(order):\n{FILLER}"


@pytest.fixture(scope="module")
def young(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("young") / "till")
    repo.root = repo.commit("Start", {f"{name}.py": START for name in BODIES}, author="Author Two")
    repo.reasons = {
        name: repo.commit(
            f"Support the older stores\n\n{REASON}",
            {f"{name}.py": code(name).replace("part_", name).replace("read_", name)},
        )
        for name in BODIES
    }
    repo.opened = repo.build()
    return repo


@pytest.fixture
def review(young):
    def of(name, old, new):
        text = (young.path / f"{name}.py").read_text()
        assert old in text
        young.write({f"{name}.py": text.replace(old, new)})
        return young.opened.review(repo=young.path)

    yield of
    young.git("checkout", "-q", ".")


@pytest.mark.parametrize(
    ("name", "old", "new", "effect"),
    [
        ("number", "(2)", "(0.5)", "changes"),
        ("number", "time.sleep(2)", "# time.sleep(2)", "changes"),
        ("condition", " and card.is_chip", "", "changes"),
        ("condition", "if amount", "if not is_trusted and amount", "changes"),
        ("comparison", "<=", "<", "changes"),
        ("argument", "SLOW_MODE", "FAST_MODE", "changes"),
        ("argument", "    connect(card, SLOW_MODE)", "    # Is it\n" * 4 + "    connect(card)", "changes"),
        ("divisor", "// 100", "// 10", "changes"),
        ("string", "latin-1", "utf-8", "changes"),
        ("address", "127.0.0.1", "0.0.0.0", "changes"),
        ("order", BODIES["order"], "    close(card)\n    flush(card)\n", "changes"),
        ("guard", BODIES["guard"], "", "removes"),
    ],
)
def test_an_edit_to_a_marked_line_is_given_its_reason(young, review, name, old, new, effect):
    assert young.opened.why(f"{name}.py:2")["status"] == "answered"
    reasons = review(name, old, new)["reasons"]
    assert [(one["effect"], one["citation"]["ref"]) for one in reasons] == [(effect, young.reasons[name])]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("string", '"latin-1"', "'latin-1'"),
        ("number", "sleep(2)", "sleep(2)  # seconds"),
        ("order", "card", "payment_card"),
        ("order", "    flush", "    log(amount)\n    flush"),
    ],
)
def test_a_line_that_means_the_same_is_given_none(review, name, old, new):
    assert review(name, old, new)["reasons"] == []


def test_functions_that_change_places_disturb_nothing(young, review):
    text = (young.path / "order.py").read_text()
    assert review("order", text, "\n\n\n".join(reversed(text.rstrip().split("\n\n\n"))))["reasons"] == []


def test_a_call_that_moves_to_another_function_disturbs_nothing(young, review):
    text = (young.path / "order.py").read_text()
    assert review("order", text, text.replace("    close(card)\n", "") + "    close(card)\n")["reasons"] == []


def test_people_and_tests_alone_are_only_in_the_json(young, review):
    assert "Author Two" in review("guard", "send(card, amount)", "send(card, amount, 1)")["reviewers"]
    for form in ([], ["--markdown"]):
        assert cli("review", "--wiki", young.wiki, *form, cwd=young.path).stdout == ""


def test_a_root_commit_and_a_submodule_are_read(young, review):
    assert young.opened.review(young.root, repo=young.path)["reasons"] == []
    young.git("update-index", "--add", "--cacheinfo", f"160000,{young.root},library")
    review("number", "(2)", "(1)")
    young.git("add", "number.py")
    reports = [young.opened.review(staged=staged, repo=young.path) for staged in (False, True)]
    young.git("reset", "-q")
    assert [len(one["reasons"]) for one in reports] == [1, 1]


def test_a_short_history_is_enough_for_habits_reverts_and_a_dropped_dependency(repo):
    def manifest(*names):
        return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "1.0.0")}, indent=1)}

    repo.commit("Start", {"schema.py": "FIELDS = 0\n", "pool.py": "N = 4\n"} | manifest("left-pad"))
    for number in range(1, 10):
        manual = {"FIELDS.md": f"There are {number}.\n"} if number != 5 else {}
        repo.commit("Add a field", {"schema.py": f"FIELDS = {number}\n"} | manual)
    more = repo.commit("Use more workers", {"pool.py": "N = 8\n"})
    revert = repo.commit(
        f"Revert\n\nThis reverts commit {more}.\n\nIt ran out of memory.", {"pool.py": "N = 4\n"}
    )
    drop = repo.commit("Drop left-pad\n\nWe drop it because its author deleted it twice.", manifest())
    wiki = repo.build()
    repo.write({"schema.py": "FIELDS = 10\n", "pool.py": "N = 8\n"} | manifest("left-pad"))
    report = wiki.review(repo=repo.path)
    assert report["forgotten"] == [{"path": "FIELDS.md", "with": "schema.py", "together": 8, "of": 9}]
    assert [one["citation"]["ref"] for one in report["tried_before"]] == [revert, drop]


def test_a_busy_file_is_no_companion_for_having_come_along_a_few_times(repo):
    repo.commit("Start", {"schema.py": "FIELDS = 0\n", "NEWS.md": "0\n", "fields.json": "[0]\n"})
    for number in range(1, 16):
        schema = {"schema.py": f"FIELDS = {number}\n", "fields.json": f"[{number}]\n"}
        repo.commit(f"Change {number}", {"NEWS.md": f"{number}\n"} | (schema if number % 3 == 0 else {}))
    wiki = repo.build()
    repo.write({"schema.py": "FIELDS = 16\n"})
    assert [one["path"] for one in wiki.review(repo=repo.path)["forgotten"]] == ["fields.json"]
