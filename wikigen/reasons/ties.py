"""Ties the evidence of commits and files to the code and the commits that it concerns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from wikigen.git.forge import Forge
from wikigen.git.roles import is_yaml_note
from wikigen.model import distinct
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.reasons.credit import credit_for
from wikigen.reasons.repo_index import MAX_ABOUT, MAX_BRANCH, RepoIndex
from wikigen.reasons.ticket_uses import seconds_of
from wikigen.text.commit_subject import says_documentation

_MAX_COMMITS_OF_TICKET = 8
_FOCUSED_LINES = (
    80  # A comment or a paragraph speaks for the commit that wrote it only if that is this small.
)
_MAX_ENTRIES_OF_COMMIT = 3  # A commit that wrote more made a release or tidied the changelog.
_FOCUSED_BRANCH = 6


def tie_commits(repo: RepoIndex, forge: Forge) -> Iterator[Evidence]:
    commits = repo.history.commits
    for key, message in repo.messages.items():
        commit, branch = commits[key], _branch(repo, key)
        if not commit.speaks:
            continue
        named = repo.resolver.resolve(message.references.names) if message.reason else ()
        changed = repo.about([key, *branch])
        # The merge of a bot's branch repeats the release notes of whatever the bot updated.
        if branch and all(commits[member].bot for member in branch):
            message = replace(message, reason="", strength=0.0)
        yield replace(
            message,
            text=commit.message,
            author=commit.author,
            date=commit.date,
            url=forge.commit_url(key),
            about=distinct(changed, repo.about((), named)) if named else changed,
            explains=(key, *branch),
        )


def tie_file(repo: RepoIndex, path: str, items: Sequence[Evidence], forge: Forge) -> Iterator[Evidence]:
    entries = Counter(commit for item in items if item.kind == "changelog" for commit in _writers(repo, item))
    explained = [_explained(repo, item, entries) for item in items]
    named = [repo.resolver.resolve(item.references.names, path) for item in items]
    head = repo.snapshot.commit
    for item, commits, names in zip(items, explained, named, strict=True):
        if item.traits.is_record and item.part:
            # One section names the code and another gives the reason, and they are about the same thing.
            names, commits = distinct(names, *named), distinct(commits, *explained)
        changed = () if item.traits.is_document or item.traits.is_comment else repo.about(commits)
        # Who wrote a docstring that only describes is of no interest, and finding out takes time.
        writers = _writers(repo, item) if item.reason or not item.traits.is_comment else ()
        writer = repo.history.commits[writers[0]] if writers else None
        yield replace(
            item,
            commit=head,
            author=_author(repo, item, writer) if writer else None,
            date=item.date or (writer.date if writer else None),
            url=forge.file_url(head, item.ref, item.lines),
            about=item.about
            if item.traits.is_comment
            else distinct(repo.about((), names[:MAX_ABOUT]), changed, [path]),
            explains=commits,
        )


def commits_of_ticket(repo: RepoIndex, ticket: str, time: int) -> list[str]:
    """Those that merged or closed it, or failing that those that mention it. None count if they are many.

    `time` is when it was named, since the number may have been used more than once.
    """
    meant = repo.ticket_uses.meant_at(ticket, time)
    naming = [item for item in meant if repo.history.commits[item.id].speaks]
    chosen = [item for item in naming if ticket in item.references.settles] or naming
    return [item.id for item in chosen] if len(chosen) <= _MAX_COMMITS_OF_TICKET else []


def _explained(repo: RepoIndex, item: Evidence, entries: Counter[str]) -> tuple[str, ...]:
    if item.traits.is_comment or item.traits.is_document:
        return tuple(one.id for one in focused_writers(repo, item) if not _only_publishes(repo, one, item))
    named = repo.commits_named(item.references.commits)
    if item.traits.is_record:
        return named if item.kind == "postmortem" and item.part == "choice" else ()
    writers = _writers(repo, item)[:1]
    time = seconds_of(item.date) or (repo.history.commits[writers[0]].time if writers else 0)
    named = distinct(named, *(commits_of_ticket(repo, ticket, time) for ticket in item.references.tickets))
    is_one_change = is_yaml_note(item.ref)  # however many entries it has
    origin = [one for one in writers if is_one_change or entries[one] <= _MAX_ENTRIES_OF_COMMIT]
    # A release commit changes code too, so the writer counts only where no ticket leads anywhere.
    written = _code_commits_near(repo, origin[0]) if origin and not named else ()
    return distinct(written, named, *(_branch(repo, commit) for commit in named))


def _code_commits_near(repo: RepoIndex, commit: str) -> tuple[str, ...]:
    """The commit if it changed code, or else those of its branch that did, if that is short."""
    commits = repo.history.commits
    if repo.code_changes(commits[commit]):
        return (commit,)
    branch = repo.branches.get(commits[commit].merged_by or "", [])
    return tuple(one for one in branch if len(branch) <= _FOCUSED_BRANCH and repo.code_changes(commits[one]))


def focused_writers(repo: RepoIndex, item: Evidence) -> list[Commit]:
    """The commit that first wrote the reason in a comment or a document, if it changed only a little code."""
    writers = (repo.history.commits[key] for key in _writers(repo, item)[:1]) if item.reason else ()
    return [commit for commit in writers if _is_focused(repo, commit)]


def _only_publishes(repo: RepoIndex, commit: Commit, item: Evidence) -> bool:
    """A new page of a manual does not explain the configuration that was changed to publish it."""
    return item.traits.is_document and says_documentation(commit.subject) and not repo.product_lines(commit)


def _is_focused(repo: RepoIndex, commit: Commit) -> bool:
    changes = repo.code_changes(commit)
    return bool(changes) and sum(change.added for change in changes) <= _FOCUSED_LINES


def _author(repo: RepoIndex, item: Evidence, writer: Commit) -> str | None:
    """Any passage of a comment or a document may be quoted, so one that several people wrote has no author.

    That of a record or a changelog entry is part of the label by which kept prose is found, and stays.
    """
    if item.lines and item.traits.cited_as in ("comment", "doc"):
        return credit_for(repo.history, item.ref, item.lines[0], item.text).author
    return writer.author


def _writers(repo: RepoIndex, item: Evidence) -> tuple[str, ...]:
    """The commits behind the line on which its reason, or else its text, starts."""
    above = item.text.count("\n", 0, item.text.find(item.reason))
    return repo.writers(item.ref, item.lines[0] + above) if item.lines else ()


def _branch(repo: RepoIndex, merge: str) -> list[str]:
    branch = repo.branches.get(merge, [])
    return branch if len(branch) <= MAX_BRANCH else []
