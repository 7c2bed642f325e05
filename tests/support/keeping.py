"""The two stages of discussions by themselves, and a look at what is kept."""

from wikigen.code.build_graph import read_code
from wikigen.config import user_settings
from wikigen.connectors.archive import NAME, open_archive
from wikigen.connectors.collect import collect_discussions
from wikigen.decisions.build_knowledge import index_repository
from wikigen.git.forge import forge_of
from wikigen.git.snapshot import read_snapshot
from wikigen.history.build_history import read_history
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.sources.commits import read_messages
from wikigen.sources.files import read_files
from wikigen.sources.threads.evidence import read_threads
from wikigen.storage.cache import Cache
from wikigen.storage.kept import KeptFolder
from wikigen.storage.wiki_folder import WikiFolder


class Keeper:
    def __init__(self, repo):
        self.repo = repo
        self.folder = WikiFolder(repo.wiki).kept

    def collect(self, *imports, **settings):
        """Returns the warnings. The other lines that the user is told are in `self.notes`."""
        chosen = user_settings({"imports": imports, **settings})
        with open_job(str(self.repo.path), self.repo.wiki, None, chosen, Progress()) as job:
            self.notes, warnings = collect_discussions(
                job.repository, job.settings, job.content_filter, job.kept
            )
        return warnings

    def threads(self):
        """By key."""
        if not KeptFolder(self.folder).exists(NAME):
            return {}
        with open_archive(KeptFolder(self.folder)) as archive:
            return {item.key: item for source in archive.sources() for item in archive.threads(source.id)}

    def texts(self, key=None):
        threads = self.threads().values() if key is None else [self.threads()[str(key)]]
        return [message.text for thread in threads for message in thread.messages if message.text]

    def content(self):
        return b"".join(file.read_bytes() for file in sorted(self.folder.glob("*")))

    def joined(self, *imports, **settings):
        """What the kept threads come to. The stage's warnings are in `self.warnings`."""
        assert self.collect(*imports, **settings) == []
        with (
            open_job(str(self.repo.path), self.repo.wiki, None, user_settings(settings), Progress()) as job,
            Cache(job.folder.cache) as cache,
        ):
            repository, chosen = job.repository, job.settings
            content_filter, forge = job.content_filter, forge_of(repository.remote, chosen)
            snapshot, _ = read_snapshot(repository, content_filter, cache)
            code, history = (
                read_code(snapshot, cache)[0],
                read_history(repository, snapshot, content_filter, cache)[0],
            )
            files, _ = read_files(snapshot, code, forge, content_filter, cache)
            messages = read_messages(history, forge, content_filter, cache)
            index = index_repository(snapshot, code, history, files, messages)
            joined, self.warnings = read_threads(
                index, repository, job.kept, forge, content_filter, chosen, cache
            )
        return joined
