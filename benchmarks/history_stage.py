"""The history stage alone. It prints its commits, its CPU seconds with git's, and its process's peak memory.

python -m benchmarks.history_stage CHECKOUT CACHE_FOLDER [REF]
"""

import json
import os
import resource
import sys
from pathlib import Path

from wikigen.config import user_settings
from wikigen.git.clone import open_repository, resolve
from wikigen.git.snapshot import read_snapshot
from wikigen.history.build_history import read_history
from wikigen.pipeline.filtering import open_filter
from wikigen.runtime import tune_own_process
from wikigen.storage.cache import Cache


def main(checkout: str, cache_folder: str, ref: str | None = None) -> None:
    tune_own_process(builds=True)
    place = Path(checkout).resolve()
    with (
        open_repository(place, resolve(place, ref, checkout)) as repository,
        Cache(Path(cache_folder)) as cache,
    ):
        content_filter, _ = open_filter(repository, user_settings({}))
        snapshot, _ = read_snapshot(repository, content_filter, cache)
        started = sum(os.times()[:4])
        history, _ = read_history(repository, snapshot, content_filter, cache)
        cache.sweep()
        seconds = sum(os.times()[:4]) - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    sizes = {"commits": history.read, "files": len(snapshot.files)}
    print(json.dumps(sizes | {"seconds": seconds, "megabytes": peak / 1e6}))


if __name__ == "__main__":
    main(*sys.argv[1:])
