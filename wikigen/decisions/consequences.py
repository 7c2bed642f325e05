"""What each commit means for those who run or use the code: a break, a security fix, a migration."""

import math
import re
from collections.abc import Iterator

from wikigen.code.application.schema import is_migration
from wikigen.model import distinct, grouped
from wikigen.model.application import ApplicationPart, Location
from wikigen.model.changes import Consequence, LoggedChange
from wikigen.model.corpus import Corpus
from wikigen.model.history import Commit
from wikigen.text.commit_subject import change_kind, has_upkeep_type, removes

_MARKED_BREAKING = re.compile(
    r"\A\w+(\([^)\n]*\))?!:|^BREAKING[ -]CHANGES?\b|(?i:\A.*[\[(]breaking\b)", re.MULTILINE
)
_BREAKING = re.compile(
    r"(?i)(?<!non-)(?<!not a )(?<!no )\bbreaking change|\bbackwards?[ -]incompatib"
    r"|\b(?:drop|remove)\w* (?:\w+ ){0,2}(?:support (?:for|of)\b|support\W*$|deprecated\b)"
)
_ADVISORY = re.compile(r"\b(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})")
_SECURITY = re.compile(
    r"(?i)^security\b|\(security\)|\bsecurity (?:fix|issue|bug|hole|flaw)|\bvulnerab|\bReDoS\b"
    r"|\b(?:fix|prevent|avoid|mitigat|block|protect)\w* .*\b(?:XSS|CSRF|SSRF|injection"
    r"|(?:path|directory) traversal"
    r"|open redirect|timing attack|prototype pollution|auth\w* bypass|smuggling)"
)
_MOST_ADDED = 8  # A commit that seems to add more parts, and removes much, has moved them.
_LONGEST_SUBJECT = 200


def log_changes(corpus: Corpus) -> dict[str, LoggedChange]:
    history, knowledge = corpus.history, corpus.knowledge
    migrated = grouped(_migrations(corpus))
    added = grouped(_additions(corpus))
    found = {}
    for commit in history.commits.values():
        if commit.changes:
            new = added.get(commit.id, [])
            is_move = len(new) > _MOST_ADDED and sum(2 * c.removed - c.added for c in commit.changes) > 0
            tables, new = distinct(migrated.get(commit.id, ())), [] if is_move else new
            evidence = knowledge.by_commit.get(commit.id, ())
            strength = max((item.strength for item in evidence), default=0)
            is_logged = any(item.kind == "changelog" and not item.is_minor for item in evidence)
            size = sum(c.added + c.removed for c in commit.changes if _is_product(corpus, c.today))
            found[commit.id] = LoggedChange(
                commit.id,
                commit.subject[:_LONGEST_SUBJECT],
                commit.author,
                commit.date,
                commit.time,
                tuple(change.today or change.path for change in commit.changes),
                history.first_releases.get(commit.id),
                _consequence(corpus, commit, bool(tables), bool(new)),
                round(
                    math.log1p(size) + 2 * strength + is_logged + 3 * (commit.id in knowledge.decision_of), 3
                ),
                (*tables, *new),
            )
    return found


def _consequence(corpus: Corpus, commit: Commit, migrates: bool, adds: bool) -> Consequence:
    entries = [
        each.text
        for each in corpus.knowledge.by_commit.get(commit.id, ())
        if each.kind == "changelog" and len(each.explains) <= 3
    ]
    if commit.bot or commit.cosmetic:
        return "routine"
    if _MARKED_BREAKING.search(commit.message):
        return "breaking"
    is_upkeep = has_upkeep_type(commit.subject) or all(
        (file := corpus.snapshot.files.get(change.today or "")) and file.role in ("doc", "test", "example")
        for change in commit.changes
    )
    if not is_upkeep:
        if any(map(_BREAKING.search, [commit.subject, *entries])):
            return "breaking"
        if _SECURITY.search(commit.subject) or any(map(_ADVISORY.search, [commit.message, *entries])):
            return "security"
    new_files = (change.today for change in commit.changes if change.status == "A")
    if migrates or any(_is_product(corpus, path) and is_migration(path or "") for path in new_files):
        return "migration"
    if adds and not removes(commit.subject):
        return "addition"
    return "routine" if change_kind(commit.subject) == "chore" else "other"


def _migrations(corpus: Corpus) -> Iterator[tuple[str, str]]:
    for table in corpus.code.application.tables:
        yield from (
            (origin, table.id) for each in table.changes if (origin := _origin(corpus, each.location))
        )


def _additions(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """A part is new in the first commit that wrote any place which names it."""
    application = corpus.code.application
    for part in (
        (*application.routes, *application.settings) if application.routes or application.settings else ()
    ):
        origins = [corpus.history.commits[key] for place in part.places if (key := _origin(corpus, place))]
        first = min(origins, key=lambda commit: commit.time, default=None)
        if first and not _was_there(first, part):
            yield first.id, part.id


def _was_there(commit: Commit, part: ApplicationPart) -> bool:
    """Whether the commit only wrote anew a line that already named the part."""
    name = part.name.rpartition(" ")[2].partition("{")[0].rstrip("/").rpartition("/")[2]
    return bool(name) and any(line[:1] == "-" and name in line for line in commit.diff_text.split("\n"))


def _origin(corpus: Corpus, place: Location) -> str | None:
    runs = corpus.history.lineage.get(place.path, ())
    run = next((each for each in runs if each.start <= place.start <= each.end), None)
    return (
        run.commits[0]
        if run and run.commits and not run.older and run.commits[0] in corpus.history.commits
        else None
    )


def _is_product(corpus: Corpus, path: str | None) -> bool:
    file = corpus.snapshot.files.get(path or "")
    return file is not None and file.role == "product"
