import math
import os
import re

from wikigen.workers import WorkerLost, map_in_workers


def misbehave(how):
    if how == "crash":
        os.abort()
    if how == "hang":
        re.fullmatch("(a+)+b", "a" * 64)  # loops in C and holds the GIL, as a parser can
    return how


def test_results_come_in_order_and_a_failure_costs_one_item():
    first, failed, last = map_in_workers(math.sqrt, [4, -1, 9])
    assert (first, last) == (2, 3) and isinstance(failed, ValueError)


def test_a_crash_or_a_hang_costs_one_item():
    results = list(map_in_workers(misbehave, ["first", "crash", "hang", "last"], timeout=2))
    assert [result if isinstance(result, str) else type(result) for result in results] == [
        "first",
        WorkerLost,
        WorkerLost,
        "last",
    ]
