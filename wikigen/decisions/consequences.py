"""What each commit means for those who run or use the code: a break, a security fix, a migration."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wikigen.code.application.schema import is_migration
from wikigen.model import distinct, grouped
from wikigen.model.application import ApplicationPart, Location
from wikigen.model.changes import Consequence, LoggedChange
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence
from wikigen.model.files import Role
from wikigen.model.history import Commit
from wikigen.sources.references import ADVISORY
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import change_kind, has_upkeep_type, removes
from wikigen.tracking import track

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


class _Circumstances(NamedTuple):
    """All that the consequence of a commit follows from."""

    message: str
    entries: list[str]  # of changelogs
    is_routine: bool
    only_describes: bool
    migrates: bool
    adds: bool


def log_changes(corpus: Corpus, cache: Cache) -> dict[str, LoggedChange]:
    history, knowledge = corpus.history, corpus.knowledge
    commits = [commit for commit in history.commits.values() if commit.changes]
    roles: dict[str | None, Role] = {path: file.role for path, file in corpus.snapshot.files.items()}
    migrated = grouped(_migrations(corpus))
    added = {
        key: new for key, new in grouped(_additions(corpus)).items() if not _moves(history.commits[key], new)
    }
    circumstances = (
        _circumstances(one, knowledge.by_commit.get(one.id, ()), roles, one.id in migrated, one.id in added)
        for one in track(commits, "changes logged")
    )
    consequences = cache.map("consequences", Consequence, _consequence, circumstances)
    found = {}
    for commit, consequence in zip(commits, consequences, strict=True):
        evidence = knowledge.by_commit.get(commit.id, ())
        strength = max([item.strength for item in evidence], default=0)
        is_logged = any(item.kind == "changelog" and not item.is_minor for item in evidence)
        size = sum([one.added + one.removed for one in commit.changes if roles.get(one.today) == "product"])
        found[commit.id] = LoggedChange(
            commit.id,
            commit.subject[:_LONGEST_SUBJECT],
            commit.author,
            commit.date,
            commit.time,
            tuple([change.today or change.path for change in commit.changes]),
            history.first_releases.get(commit.id),
            consequence,
            round(math.log1p(size) + 2 * strength + is_logged + 3 * (commit.id in knowledge.decision_of), 3),
            (*distinct(migrated.get(commit.id, ())), *added.get(commit.id, ())),
        )
    return found


def _moves(commit: Commit, parts: Sequence[str]) -> bool:
    return len(parts) > _MOST_ADDED and sum(2 * one.removed - one.added for one in commit.changes) > 0


def _circumstances(
    commit: Commit, evidence: Sequence[Evidence], roles: Mapping[str | None, Role], migrates: bool, adds: bool
) -> _Circumstances:
    new_files = [change.today for change in commit.changes if change.status == "A" and change.today]
    return _Circumstances(
        commit.message,
        [each.text for each in evidence if each.kind == "changelog" and len(each.explains) <= 3],
        commit.bot or commit.cosmetic,
        all(roles.get(change.today) in ("doc", "test", "example") for change in commit.changes),
        migrates or any(roles.get(path) == "product" and is_migration(path) for path in new_files),
        adds,
    )


def _consequence(circumstances: _Circumstances) -> Consequence:
    message, entries, is_routine, only_describes, migrates, adds = circumstances
    subject = message.partition("\n")[0]
    is_upkeep = only_describes or has_upkeep_type(subject)
    if not is_routine and _MARKED_BREAKING.search(_DENIED_BREAK.sub("", message)):
        return "breaking"
    claims = [_DENIED_BREAK.sub("", text) for text in (subject, *entries)]
    if not (is_routine or is_upkeep) and any(map(_BREAKING.search, claims)):
        return "breaking"
    # Projects file the end of a platform's support, or the fix of an advisory, under `build:` or `chore:`.
    may_matter = not is_upkeep or (not only_describes and _BUILD_TYPE.match(subject))
    if may_matter and not is_routine and any(map(_ENDS_SUPPORT.search, claims)):
        return "breaking"
    # The body of a version bump quotes release notes, whose advisories may be long past.
    if may_matter and _fixes_a_weakness(
        subject, [subject] if is_routine or is_upkeep else [message, *entries]
    ):
        return "security"
    if is_routine:
        return "routine"
    if migrates:
        return "migration"
    if adds and not removes(subject):
        return "addition"
    return "routine" if change_kind(subject) == "chore" else "other"


def _fixes_a_weakness(subject: str, texts: list[str]) -> bool:
    is_about_wording = re.search(r"(?i)\b(?:typos?|spelling|wording)\b", subject)
    return not is_about_wording and bool(_SECURITY.search(subject) or any(map(ADVISORY.search, texts)))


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
