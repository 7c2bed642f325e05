"""The prose stage on a real repository, without the site."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.models import ScriptedModel
from wikigen.config import user_settings
from wikigen.graph.memory import MemoryGraph
from wikigen.llm.build_prose import write_prose
from wikigen.pages.build_pages import plan_outline
from wikigen.pipeline.stages import whole_graph
from wikigen.storage.cache import Cache
from wikigen.storage.kept import KeptFolder

RETRY_PAGE = "module:shop/retry.py"
PARAPHRASE = (
    "Retries pause for longer, because clients that retry within two seconds are banned by the provider."
)
INVENTION = "Retries pause for longer, because an audit found that the database was overloaded."


class Project:
    """A repository's last commit, read once."""

    def __init__(self, repo, **settings):
        self.corpus = corpus = repo.corpus(**settings)
        self.graph = MemoryGraph(*whole_graph(corpus))
        with TemporaryDirectory() as scratch, Cache(Path(scratch)) as cache:
            self.outline, _ = plan_outline(corpus, self.graph, user_settings(settings), cache)

    def write(self, kept, script=None, provider="openai", dry_run=False, **settings):
        with ScriptedModel(script) as model:
            return self.write_with(kept, model, dry_run, **model.settings(provider) | settings)

    def write_with(self, kept, model=None, dry_run=False, **settings):
        written, warnings = write_prose(
            self.corpus,
            self.graph,
            self.outline,
            user_settings(settings),
            KeptFolder(kept),
            dry_run,
            lambda _: None,
        )
        return Run(written, warnings, model.calls if model else [])


@dataclass
class Run:
    written: object
    warnings: list
    calls: list

    def said(self, page):
        return [statement.text for statement in self.written.prose.get(page, ())]

    def drafts(self, subject):
        return [call for call in self.calls if call.writes(subject)]

    def verdicts(self, page):
        [account] = [account for account in self.written.accounts if account["page"] == page]
        return {
            verdict["text"]: verdict["layer"] for call in account["calls"] for verdict in call["verdicts"]
        }


def on_retry_page(reply):
    """A script that leaves all other pages to the default. `reply` may be a function of the call."""
    return lambda call: (reply(call) if callable(reply) else reply) if call.writes("shop/retry.py") else None
