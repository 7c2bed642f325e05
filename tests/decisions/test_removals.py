"""A decision did away only with what it removed, and names only what somebody named."""

import pytest

from tests.pages.support import function

MESSAGE = "Replace the queue with a table\n\nA table commits with the order, so that no job is lost."
# The history keeps only the first lines of a diff, and these fill it.
LONG = function("enqueue", lines=150)
FAX = "def send_fax(order):\n    line = modem.dial(order.number)\n    return line.transmit(order.pages)\n\n\n"
KEPT = function("kept", lines=200)


@pytest.mark.parametrize(
    ("after", "replaced"),
    [
        ({"app/store.py": KEPT + LONG}, ("send_fax",)),
        ({"app/store.py": KEPT, "app/util.py": LONG + FAX}, ()),
        ({"app/store.py": FAX.replace("send_fax", "deliver") + KEPT + LONG}, ()),
        ({"app/store.py": KEPT, "app/util.py": LONG + FAX.replace("send_fax", "deliver")}, ()),
        ({"app/store.py": function("send_faxes") + KEPT + LONG}, ()),
        ({"app/store.py": FAX + KEPT + LONG, "tests/test_store.py": ""}, ()),
        ({"app/store.py": FAX + KEPT + LONG, "app/pager.py": None}, ("app/pager.py", "page")),
        ({"app/store.py": FAX + KEPT + LONG + function("page", lines=5), "app/pager.py": None}, ()),
        ({"app/store.py": None, "app/shelf.py": KEPT}, ("send_fax",)),
    ],
    ids=[
        "removed",
        "moved",
        "renamed",
        "moved and renamed",
        "respelled",
        "a test",
        "a file",
        "a merged file",
        "removed from a renamed file",
    ],
)
def test_what_was_only_moved_or_renamed_was_not_done_away_with(repo, after, replaced):
    before = {"app/store.py": FAX + KEPT, "app/pager.py": function("page", lines=5)}
    repo.commit("Start", before | {"tests/test_store.py": "class TestFax:\n    paper = roll\n"})
    change = repo.commit(MESSAGE, after)
    repo.commit("Tidy", {"app/store.py": KEPT + LONG, "app/util.py": LONG, "tests/test_store.py": ""})
    assert repo.corpus().knowledge.decision_of[change].replaced == replaced


def test_a_closure_has_no_name_to_list(repo):
    repo.commit("Start", {"store.go": "package store\n\nfunc Watch() {\n\tpoll()\n}\n"})
    watch = "package store\n\nfunc Watch() {\n\tgo func() {\n\t\tlisten()\n\t}()\n}\n"
    change = repo.commit(MESSAGE, {"store.go": watch})
    assert repo.corpus().knowledge.decision_of[change].changed_methods == ("Watch",)
