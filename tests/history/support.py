"""The history stage alone, on a real repository."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from wikigen.config import user_settings
from wikigen.git.clone import open_repository, resolve
from wikigen.git.snapshot import read_snapshot
from wikigen.history.build_history import read_history
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.pipeline.filtering import open_filter
from wikigen.storage.cache import Cache


@dataclass
class Read:
    snapshot: Snapshot
    history: History
    warnings: list[str]

    def run(self, path, fragment):
        [line] = [
            n for n, text in enumerate(self.snapshot.files[path].text.split("\n"), 1) if fragment in text
        ]
        return next((run for run in self.history.lineage.get(path, ()) if run.start <= line <= run.end), None)

    def past(self, path, fragment):
        """The subjects of the commits behind the one line that holds the fragment, the origin first."""
        run = self.run(path, fragment)
        return [self.history.commits[commit].subject for commit in (run.commits if run else ())]

    @property
    def subjects(self):
        return [commit.subject for commit in self.history.commits.values()]


def read(place, cache=None, include=(), exclude=(), folder=None):
    """Cold, unless given the folder of a cache."""
    place = getattr(place, "path", place)
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_repository(place, resolve(place, None, str(place))) as repository,
        Cache(cache or Path(scratch)) as shelves,
    ):
        settings = user_settings({"include": include, "exclude": exclude, "path": folder})
        content_filter, _ = open_filter(repository, settings)
        snapshot, _ = read_snapshot(repository, content_filter, shelves)
        history, warnings = read_history(repository, snapshot, content_filter, shelves)
        shelves.sweep()
        return Read(snapshot, history, warnings)


def edit(repo, message, path, old, new, **who):
    text = (repo.path / path).read_text()
    assert old in text
    return repo.commit(message, {path: text.replace(old, new).encode()}, **who)


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    target = repo.path.parent / "clone"
    repo.git("clone", "-q", *options, repo.path.as_uri(), str(target))
    return target
