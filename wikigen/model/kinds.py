"""The kinds of evidence and of nodes. Code asks for a trait, so that a new kind is one row here."""

from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal[
    "commit", "code", "comment", "docstring", "doc", "design", "adr", "changelog", "postmortem",
    "pull_request", "issue", "chat", "git_note", "note",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class EvidenceKind:
    cited_as: Kind  # the kind that a citation of it has, which is part of the JSON contract
    label: str  # on a card
    phrase: str  # in a sentence, with {ref}, {file} and {commit} filled in
    collection: str  # in "found in the ..."
    place: Literal["commit", "thread", "file"] = "file"  # what its ref names
    node_label: str = ""  # of a thread's node in the graph
    is_comment: bool = False  # It stands in the code that it is about.
    is_document: bool = False  # It is a section of a manual or of a design document.
    is_record: bool = False  # It is a section of a file that records one decision or incident.
    only_describes: bool = False  # Unless it gives a reason, it tells what is so and not how that came to be.

    @property
    def is_thread(self) -> bool:
        return self.place == "thread"

    @property
    def in_file(self) -> bool:
        return self.place == "file"

    @property
    def is_part_of_whole(self) -> bool:
        """Whether all evidence with one ref is one argument, as the messages of a thread are."""
        return self.is_thread or self.is_record


KINDS: dict[str, EvidenceKind] = {
    "commit": EvidenceKind("commit", "commit", "commit {commit}", "commit history", "commit"),
    "git_note": EvidenceKind(
        "commit", "git note", "a git note on commit {commit}", "commit history", "commit"
    ),
    "code": EvidenceKind("code", "code", "{ref}", "code"),
    "comment": EvidenceKind("comment", "comment", "a comment in {ref}", "comments", is_comment=True),
    "docstring": EvidenceKind(
        "comment", "comment", "a comment in {ref}", "comments", is_comment=True, only_describes=True
    ),
    "doc": EvidenceKind("doc", "docs", "{ref}", "documentation", is_document=True, only_describes=True),
    "design": EvidenceKind("doc", "docs", "{ref}", "documentation", is_document=True, only_describes=True),
    "adr": EvidenceKind("adr", "ADR", "the decision record {file}", "decision records", is_record=True),
    "changelog": EvidenceKind("changelog", "changelog", "the changelog", "changelog", only_describes=True),
    "postmortem": EvidenceKind(
        "postmortem", "postmortem", "the postmortem {file}", "postmortems", is_record=True
    ),
    "pull_request": EvidenceKind(
        "pull_request", "pull request", "pull request {ref}", "pull requests", "thread", "PullRequest"
    ),
    "issue": EvidenceKind("issue", "issue", "issue {ref}", "issues", "thread", "Issue"),
    "chat": EvidenceKind("chat", "chat", "a chat thread", "chat", "thread", "Thread"),
    "note": EvidenceKind("note", "note", "a note in {file}", "team's notes"),
}
_MERGE_REQUEST = replace(
    KINDS["pull_request"], label="merge request", phrase="merge request {ref}", collection="merge requests"
)


def traits_of(kind: str, url: str | None) -> EvidenceKind:
    """In the words of the forge that the address is on."""
    return _MERGE_REQUEST if kind == "pull_request" and "/merge_requests/" in (url or "") else KINDS[kind]


# A "file", a "definition" and a "constant" are code, and a "part" is what an application makes of it.
# A "record" tells how the code came to be.
NODE_KINDS: dict[str, Literal["file", "definition", "constant", "part", "record"]] = {
    "Module": "file",
    "Class": "definition",
    "Function": "definition",
    "Constant": "constant",
    **dict.fromkeys(("Route", "Table", "Setting", "Job", "Service"), "part"),
    **dict.fromkeys(("Commit", "PullRequest", "Issue", "Thread", "Document", "Decision", "Person"), "record"),
}
