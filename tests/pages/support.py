"""The page stages on a real repository and a real graph store, without the rest of a build."""

import re
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

from wikigen.config import BuildSettings
from wikigen.git.forge import forge_of
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.stores import whole_graph
from wikigen.pages.build_pages import plan_outline, write_pages
from wikigen.render.drafts import Drafts
from wikigen.render.page_templates import Drafter
from wikigen.render.site import render_site
from wikigen.storage.cache import Cache


class Written:
    def __init__(self, repo, corpus=None, prose=None, edges=lambda edge: True, **settings):
        self.corpus, self.settings = corpus or repo.corpus(**settings), BuildSettings(**settings)
        self.folder = Path(mkdtemp(dir=repo.path.parent))
        self.forge = forge_of(None, self.settings)
        nodes, all_edges = whole_graph(self.corpus)
        graph = MemoryGraph(nodes, filter(edges, all_edges))
        with Cache(self.folder / "cache") as cache:
            self.outline, planning = plan_outline(self.corpus, graph, self.settings, cache)
            pages, writing = write_pages(
                self.corpus, graph, self.outline, prose or {}, self.forge, self.settings, cache
            )
        self.pages, self.warnings = {page.id: page for page in pages}, planning + writing

    @cached_property
    def drafter(self):
        return Drafter(self.settings)

    def markdown(self, page_id):
        return self.drafter.draft(self.pages[page_id]).markdown

    def text(self, page_id, heading=None):
        """The page, or one section of it, with links as their words."""
        text = re.sub(r"\[((?:\\.|[^\[\]\\])*)\]\([^)]*\)", r"\1", self.markdown(page_id))
        text = re.sub(r"\\(.)", r"\1", text)
        return text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text

    def html(self, page_id):
        return "\n".join(self.drafter.draft(self.pages[page_id]).values)

    def parts(self):
        return {part.name: sorted(part.modules) for part in self.outline.subsystems}

    def render(self, cache_folder):
        """Every file of the site, by its address."""
        generation = SimpleNamespace(site=self.folder / "site", markdown=self.folder / "markdown")
        with Cache(cache_folder) as cache:
            pages, drafts = list(self.pages.values()), Drafts(self.settings, cache)
            render_site(
                generation, self.corpus, self.outline, pages, self.forge, self.settings, cache, drafts
            )
        files = (file for file in generation.site.rglob("*") if file.is_file())
        return {file.relative_to(generation.site).as_posix(): file.read_bytes() for file in files}


def function(name, *calls, doc="", lines=1):
    body = [f'"""{doc}"""'] * bool(doc) + [f"{call}()" for call in calls]
    body += [f"{name}_{number} = {number}" for number in range(lines)]
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in body) + "\n\n"


def ledger(repo):
    """A small service with three parts, two authors of whom one has left, a release and two ADRs."""
    repo.commit("Start the ledger", _FIRST, author="Founder")
    repo.git("tag", "v1.0")
    repo.clock = repo.clock.replace(year=2026)
    repo.commit(
        """
        Keep amounts in whole cents

        Floats drift when they are summed, so totals were off by a cent. Integers avoid that.
        """,
        {
            "ledger/books/money.py": _FIRST["ledger/books/money.py"].replace(
                "float(text)", "round(float(text) * 100)"
            )
        },
    )
    repo.commit("Move to SQLite", _SECOND)
    repo.commit("Fix typo", {"README.md": _FIRST["README.md"].replace("acounts", "accounts")})
    return repo


_FIRST = {
    "README.md": """
        # Ledger

        [![build](https://ci.example.com/badge.svg)](https://ci.example.com)

        Ledger keeps the acounts of small shops, on [SQLite].

        ## Install

        ```sh
        pip install ledger
        ```

        ## Glossary

        - **Posting**: one line of a transaction, in one account.

        [SQLite]: https://sqlite.org
        """,
    "Makefile": "test:\n\tpytest\n",
    "ledger/__init__.py": "",
    "ledger/web/__init__.py": '"""The HTTP side of the ledger."""\n',
    "ledger/web/app.py": """
        from ledger.books.journal import post
        from ledger.books.money import parse_amount


        def application(environ, start_response):
            return post(parse_amount(environ["amount"]))
        """,
    "ledger/books/money.py": '''
        """Amounts of money."""


        def parse_amount(text):
            """Read an amount as a person typed it."""
            return float(text)
        ''',
    "ledger/books/journal.py": '''
        from ledger.storage.stores import FileStore


        def post(amount):
            """Write one amount into the journal."""
            store = FileStore()
            entry = {"amount": amount}
            entry["side"] = "debit" if amount > 0 else "credit"
            entry["sequence"] = 1
            entry["void"] = False
            store.save(entry)
            return entry
        ''',
    "ledger/storage/stores.py": '''
        class Store:
            """A place where entries outlive the process."""

            def save(self, entry):
                raise NotImplementedError


        class FileStore(Store):
            def save(self, entry):
                print(entry, flush=True)


        class MemoryStore(Store):
            pass
        ''',
    "tests/test_money.py": """
        from ledger.books.money import parse_amount


        def test_parse():
            assert parse_amount("1")
        """,
    "docs/adr/0001-files.md": """
        # 1. Keep entries in files

        Date: 2024-01-01

        ## Status

        Accepted

        ## Context

        Shops have no administrator, so nothing may need looking after.

        ## Decision

        `FileStore` appends each entry to a file.
        """,
}
_SECOND = {
    "docs/adr/0001-files.md": _FIRST["docs/adr/0001-files.md"].replace(
        "Accepted", "Superseded by [2](0002-sqlite.md)"
    ),
    "docs/adr/0002-sqlite.md": """
        # 2. Keep entries in SQLite

        Date: 2026-01-03

        ## Status

        Accepted

        ## Context

        Two tills now share one ledger.

        ## Decision

        Each `Store` writes to SQLite, because two tills that append to one file tear its lines.

        ## Consequences

        Backups must copy the database while it is locked.
        """,
}
