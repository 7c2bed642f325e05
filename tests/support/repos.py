"""Real git repositories, written inline, and the ways to run wikigen on them."""

import os
import subprocess
import sys
import textwrap
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from wikigen.config import user_settings
from wikigen.git.forge import forge_of
from wikigen.git.repository import neutral_environment
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.storage.cache import Cache

ROOT = Path(__file__).parents[2]


class Repo:
    """Commits are a day apart from 2024-01-01, so their ids are the same in every run."""

    def __init__(self, path: Path):
        self.path = path
        self.wiki = path.parent / f"{path.name}-wiki"
        self.clock = datetime(2024, 1, 1, 12, tzinfo=UTC)
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, author="Author One", date=None, stdin=None):
        identity = {"NAME": author, "EMAIL": f"{author.replace(' ', '.').lower()}@example.com"}
        identity["DATE"] = date or self.clock.isoformat()
        who = {
            f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.path,
            env=neutral_environment() | who,
            input=stdin,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace").strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            file.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)

    def commit(self, message, files=None, **who):
        """Commit everything, and return the commit's id."""
        self.write(files or {})
        self.git("add", "-A", "-f")
        text = textwrap.dedent(message).strip().encode() if isinstance(message, str) else message
        self.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-F", "-", stdin=text, **who)
        return self._tick()

    def merge(self, branch, message, **who):
        self.git("merge", "-q", "--no-ff", "--allow-unrelated-histories", "-m", message, branch, **who)
        return self._tick()

    def build(self, **settings):
        """A whole build, opened. Vectors are off unless `embedder=None` is given."""
        import wikigen

        self.report = wikigen.build(self.path, self.wiki, **{"embedder": "none", **settings})
        return wikigen.Wiki(self.wiki)

    def corpus(self, **settings):
        """The first half of a build: no stores, no site. Its warnings are in `self.warnings`."""
        corpus, self.warnings = corpus_of(self.path, self.wiki, **settings)
        return corpus

    def _tick(self):
        self.clock += timedelta(days=1)
        return self.git("rev-parse", "HEAD")


def corpus_of(source, wiki, **settings):
    from wikigen.decisions.consequences import log_changes
    from wikigen.pipeline.stages import BuildHooks, read_corpus

    with (
        open_job(str(source), Path(wiki), None, user_settings(settings), Progress()) as job,
        Cache(job.folder.cache) as cache,
    ):
        forge = forge_of(job.repository.remote, job.settings)
        corpus = read_corpus(job, forge, cache, BuildHooks())
        return replace(corpus, changes=log_changes(corpus, cache)), job.warnings


def command(*arguments):
    return [sys.executable, "-P", "-m", "wikigen", *map(str, arguments)]


def environment(**extra):
    return os.environ | {"PYTHONPATH": str(ROOT)} | extra


def cli(*arguments, env=None, **options):
    """Run the real command line in a process of its own."""
    return subprocess.run(
        command(*arguments), env=environment(**env or {}), capture_output=True, text=True, **options
    )
