import gc
import sys
from unittest.mock import patch

from threadpoolctl import threadpool_info, threadpool_limits

from wikigen.index.verifier import open_verifier


def test_a_library_call_leaves_the_interpreter_as_it_found_it(repo):
    def state():
        return sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()

    repo.commit("Start", {"a.py": "def one():\n    return two()\n\n\ndef two(): ...\n"})
    limit, threshold = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(1234)
    gc.set_threshold(801, 11, 12)
    try:
        before = state()
        wiki = repo.build()
        assert wiki.impact("two")["affected"] and wiki.ask("Where is two?")
        assert state() == before
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*threshold)


def test_blas_has_one_thread_only_while_passages_are_read():
    def counts():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    verifier, seen = open_verifier(), set()
    with threadpool_limits(2, "blas"), patch.object(verifier, "_score", lambda *_: seen.update(counts())):
        verifier.scores("Why wait?", ["The provider bans quick retries."])
        assert 1 in seen and counts() == {2}
