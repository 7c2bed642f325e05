"""Git notes, each as evidence for the commit that it stands on."""

from collections.abc import Iterator

from wikigen.git.forge import Forge
from wikigen.model import distinct
from wikigen.model.evidence import Evidence
from wikigen.reasons.passages import read_reason
from wikigen.reasons.repo_index import MAX_BRANCH, RepoIndex
from wikigen.sources.evidence_ids import fingerprint, with_unique_ids
from wikigen.sources.references import references_in
from wikigen.text.sentences import MAX_CHARACTERS


def read_git_notes(repo: RepoIndex, forge: Forge) -> list[Evidence]:
    """They have no address at the forge, which does not show notes."""
    return with_unique_ids(_read(repo, forge))


def _read(repo: RepoIndex, forge: Forge) -> Iterator[Evidence]:
    for commit in repo.history.commits.values():
        for note in commit.notes:
            branch = repo.branches.get(commit.id, [])
            explained = (commit.id, *(branch if len(branch) <= MAX_BRANCH else ()))
            reason = read_reason(note.text, "commit")
            references = references_in(note.text[:MAX_CHARACTERS], forge)
            yield Evidence(
                f"{commit.id}#note-{fingerprint(note.text)}",
                "git_note",
                commit.id,
                f"Git note on “{repo.messages[commit.id].title}”",
                note.text,
                reason.passage,
                reason.strength,
                commit=commit.id,
                author=note.author,
                date=note.date,
                about=distinct(
                    repo.about(explained), repo.about((), repo.resolver.resolve(references.names))
                ),
                explains=explained,
                references=references,
                relevance=reason.relevance,
                passages=reason.passages,
            )
