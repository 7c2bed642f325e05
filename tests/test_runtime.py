import gc
import sys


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
