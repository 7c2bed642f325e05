"""What any decision takes from its evidence, whether an ADR records it or not."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from wikigen.model.evidence import Citation, Evidence
from wikigen.model.history import Commit
from wikigen.reasons.passages import opening
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.sources.evidence_ids import fingerprint

MAX_CITATIONS = 5


def decision_id(evidence: Evidence) -> str:
    """The id of the decision whose earliest evidence this is. A thread's messages share one."""
    if evidence.kind == "commit":
        return f"decision-{evidence.id[:12]}"
    if evidence.shares_number:
        return f"decision-{fingerprint(f'{evidence.kind} {evidence.ref}')}"
    is_one_of_many = evidence.traits.is_thread or evidence.kind == "postmortem"
    return f"decision-{fingerprint(evidence.ref if is_one_of_many else evidence.id)}"


def founder(group: Sequence[Evidence]) -> Evidence:
    """The member that gives the id. A comment is dated by its line, which may be older than the decision."""
    return next((item for item in group if not item.traits.in_file), group[0])


def decision_ids(*members: Evidence) -> set[str]:
    """Those that each would give, today or before its repository or channel was renamed."""
    former = (replace(item, ref=ref) for item in members for ref in item.other_refs)
    return set(map(decision_id, (*members, *former)))


def by_decision_id(evidence: Iterable[Evidence]) -> dict[str, Evidence]:
    """For each id that a decision could have, the first evidence that would give it."""
    return {name: item for item in reversed(list(evidence)) for name in decision_ids(item)}


def quoted(evidence: Evidence) -> Citation:
    """A citation of the evidence's reason or, if it has none, of its opening."""
    if evidence.kind == "commit" and not evidence.reason:
        return evidence.cite(subject_of(evidence))
    return evidence.cite(evidence.reason or opening(evidence.text) or evidence.text.strip()[:300])


def subject_of(commit: Evidence) -> str:
    title = commit.title.removesuffix("…")
    return title if title in commit.text else commit.text.strip().partition("\n")[0]


def citations_of(candidates: Iterable[Citation]) -> tuple[Citation, ...]:
    """A squash, its pull request and its backport often say the same words; they are quoted once."""
    kept: list[tuple[str, Citation]] = []
    for citation in candidates:
        words = "".join(filter(str.isalnum, citation.quote))
        if words and not any(words in other for other, _ in kept):
            kept.append((words, citation))
        if len(kept) == MAX_CITATIONS:
            break
    return tuple(citation for _, citation in kept)


def affected(repo: RepoIndex, members: Sequence[Evidence]) -> tuple[str, ...]:
    """The code that the most members are about. Tests count only where nothing else is touched."""
    symbols, files = repo.code.symbols, repo.snapshot.files
    votes = Counter(node for item in members for node in item.about if node in symbols or node in files)
    roles = {node: files[symbols[node].path if node in symbols else node].role for node in votes}
    wanted = ("product", "support") if {"product", "support"} & set(roles.values()) else ("test", "example")
    nodes = [node for node, _ in votes.most_common() if roles[node] in wanted]
    return tuple(sorted(nodes, key=lambda node: roles[node] != "product"))[:MAX_ABOUT]


def is_gone(repo: RepoIndex, work: Sequence[Commit]) -> bool:
    """Whether these commits wrote code and none of it is left. Commits that mostly delete do not count."""
    changes = [change for commit in work for change in repo.code_changes(commit)]
    wrote = 2 * sum(change.added for change in changes) > sum(change.removed for change in changes)
    return wrote and not any(repo.surviving[commit.id] for commit in work)
