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
from wikigen.sources.references import ADVISORY
from wikigen.text.commit_subject import change_kind, has_upkeep_type, removes

_MARKED_BREAKING = re.compile(
    r"\A\w+(\([^)\n]*\))?!:|^BREAKING[ -]CHANGES?\b|(?i:\A.*[\[(]breaking\b)"
    r"|(?i:^(?:[-*] +)?[\[(]breaking(?: change)?[\])])",
    re.MULTILINE,
)
_DENIED_BREAK = re.compile(
    r"(?i)(?:\b(?:no|non|not|never|without|avoid\w*|prevent\w*|revert\w*|undo\w*)|n't)[ -](?:\w+ ){0,2}"
    r"(?:breaking|backwards?[ -]incompatib|drop|remov)\w*|\bbreaking[ -]changes?:\s*(?:none|no|n/a)\W*$",
    re.MULTILINE,
)
_BREAKING = re.compile(r"(?i)\bbreaking change|\bbackwards?[ -]incompatib")
_ENDS_SUPPORT = re.compile(
    r"(?i)\b(?:drop|remove)\w* (?:[\w.]+ ){0,2}"
    r"(?:support(?: (?:for|of|and)\b|[,;]|\W*(?:#\d+\W*)?$)|deprecated\b)"
)
_SECURITY = re.compile(
    r"""(?ix) ^security\b | [(\[]security[)\]] | \bsecurity[ ](?:fix|issue|bug|hole|flaw|patch|hardening)
    | \bvulnerab | \bReDoS\b
    | \b(?:fix|improv|harden|strengthen|tighten|enhanc|increas)\w*[ ].*\bsecurity\b
        (?![ ._-](?:md|polic|doc|scan|workflow|test|group|context|page|tab|section|setting))
    | \b(?:fix|prevent|avoid|mitigat|block|protect|guard|harden)\w*\b.*\b
        (?:XSS|CSRF|SSRF|XXE|(?:path|directory)[ ]traversal|open[ ]redirect|timing[ ]attack|smuggling
        |prototype[ ]pollution|auth\w*[ ]bypass|denial[ ]of[ ]service|injection[ ]attack
        |(?:\w*SQL|command|shell|code|script|header|CRLF|HTML|CSS|XML|CSV|LDAP|log|template|argument)
            [ -]injection)"""
)
_BUILD_TYPE = re.compile(r"(?i)(?:build|chore)\b")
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
    subject, is_routine = commit.subject, commit.bot or commit.cosmetic
    only_describes = all(
        (file := corpus.snapshot.files.get(change.today or "")) and file.role in ("doc", "test", "example")
        for change in commit.changes
    )
    is_upkeep = only_describes or has_upkeep_type(subject)
    if not is_routine and _MARKED_BREAKING.search(_DENIED_BREAK.sub("", commit.message)):
        return "breaking"
    claims = [_DENIED_BREAK.sub("", text) for text in (subject, *entries)]
    if not (is_routine or is_upkeep) and any(map(_BREAKING.search, claims)):
        return "breaking"
    # Projects file the end of a platform's support, or the fix of an advisory, under `build:` or `chore:`.
    may_matter = not is_upkeep or (not only_describes and _BUILD_TYPE.match(subject))
    if may_matter and not is_routine and any(map(_ENDS_SUPPORT.search, claims)):
        return "breaking"
    if may_matter and _fixes_a_weakness(commit, entries, only_by_subject=is_routine or is_upkeep):
        return "security"
    if is_routine:
        return "routine"
    new_files = (change.today for change in commit.changes if change.status == "A")
    if migrates or any(_is_product(corpus, path) and is_migration(path or "") for path in new_files):
        return "migration"
    if adds and not removes(commit.subject):
        return "addition"
    return "routine" if change_kind(commit.subject) == "chore" else "other"


def _fixes_a_weakness(commit: Commit, entries: list[str], only_by_subject: bool) -> bool:
    """The body of a version bump quotes release notes, whose advisories may be long past."""
    texts = [commit.subject] if only_by_subject else [commit.message, *entries]
    is_about_wording = re.search(r"(?i)\b(?:typos?|spelling|wording)\b", commit.subject)
    return not is_about_wording and bool(_SECURITY.search(commit.subject) or any(map(ADVISORY.search, texts)))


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
