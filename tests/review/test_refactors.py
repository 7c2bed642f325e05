"""Changes that leave what a reason is about as it was, each beside one that does not."""

import pytest

from tests.support.repos import Repo

COMMENT = "    # We drain the queue first, because the printer crashes when it is closed with work left.\n"
LOOP = "    while device.pending():\n        device.advance(1)\n"
PRINTER = f"def stop(device):\n{COMMENT}{LOOP}\n    device.close()\n"
STEPS = "def steps(order):\n" + "".join(f"    order.step_{n}()\n" for n in range(12))
PAY = "def charge(card):\n{}    send(card)\n"
WAKE = "    wake_reader(card)\n    beep(card, LOUD)\n"
RECEIPT = "\n\ndef receipt(order):\n" + "".join(f"    line_{n} = order.read_{n}()\n" for n in range(22))
WORKFLOW = "on: push\njobs:\n  links:\n    steps:\n      - run: lychee {}docs\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("refactors") / "shop")
    repo.workflow = ".github/workflows/links.yml"
    repo.commit(
        "Start",
        {
            "printer.py": PRINTER,
            "steps.py": STEPS,
            "pay.py": PAY.format(""),
            repo.workflow: WORKFLOW.format(""),
        },
    )
    repo.commit(
        "Support the older stores\n\nWe wake the reader because its firmware sleeps through a charge.",
        {"pay.py": PAY.format(WAKE) + RECEIPT},
    )
    repo.commit(
        "Check links offline\n\nWe check offline because other sites fail at random.",
        {repo.workflow: WORKFLOW.format("--offline ")},
    )
    repo.opened = repo.build()
    return repo


@pytest.fixture
def reported(shop):
    def paths(files, in_a_larger_change=True):
        shop.write(files | ({"steps.py": "def steps(order):\n    pass\n"} if in_a_larger_change else {}))
        return [one["path"] for one in shop.opened.review(repo=shop.path)["reasons"]]

    yield paths
    shop.git("checkout", "-q", ".")
    shop.git("clean", "-qfd")


def test_code_that_is_rewritten_under_its_comment_is_reported_only_if_the_comment_goes(reported):
    rewritten = PRINTER.replace(LOOP, "    run_until_idle(spooler)\n")
    assert reported({"printer.py": rewritten}) == []
    assert reported({"printer.py": rewritten.replace(COMMENT, "")}) == ["printer.py"]


def test_code_that_is_deleted_from_under_its_comment_is_reported(reported):
    assert reported({"printer.py": PRINTER.replace(LOOP, "")}) == ["printer.py"]


def test_a_comment_that_goes_along_to_another_file_still_holds(reported):
    caller = {"printer.py": PRINTER.replace(COMMENT + LOOP, "    finish(spooler)\n")}
    helper = "def finish(spooler):\n{}    spooler.run_until_idle()\n"
    assert (
        reported(caller | {"spool.py": helper.format(COMMENT.replace(" because", "\n    # because"))}) == []
    )
    assert reported(caller | {"spool.py": helper.format("")}) == ["printer.py"]


def test_in_a_larger_change_the_reason_of_a_mixed_commit_must_name_what_is_lost(reported):
    silent = {"pay.py": PAY.format("    wake_reader(card)\n") + RECEIPT}
    assert reported(silent, in_a_larger_change=False) == ["pay.py"]
    assert reported(silent) == []
    assert reported({"pay.py": PAY.format("    beep(card, LOUD)\n") + RECEIPT}) == ["pay.py"]


@pytest.mark.parametrize(
    ("flags", "is_reported"),
    [("--offline --verbose ", False), ("--offline false ", True), ("--verbose ", True), ("", True)],
)
def test_one_more_flag_in_a_configuration_leaves_the_others_their_reason(shop, reported, flags, is_reported):
    paths = reported({shop.workflow: WORKFLOW.format(flags)}, in_a_larger_change=False)
    assert paths == ([shop.workflow] if is_reported else [])
