"""Whether a question asks of an addition, a change or a removal, and whether a commit can have made it."""

import re
from typing import Literal

from wikigen.answer.question import Query, speaks_of_absence
from wikigen.model.history import Commit
from wikigen.text.commit_subject import dropped_terms, removes
from wikigen.text.tokens import terms

Event = Literal["added", "changed", "removed"]

# These are the question's main verb, whatever its subject has: "When was the option to delete added?"
_ARRIVAL = re.compile(
    r"(?i)\b(?:added|introduced|implemented|created)(?=\W*$|\W+(?:to|in|for)\b)|\bfirst\b(?![_-])"
    r"|\b(?:who|we|they|you) (?:add(?:ed)?|introduced?|implement(?:ed)?|wrote|built|contributed)\b"
    r"|\bwhen (?:can|could)\b|\b(?:been able|become possible)\b"
)
_DEPARTURE = re.compile(r"(?i)\b(?:go|went) away|disappear|\b(?:took|take|taken|rip\w*) (?:\S+ ){0,4}out\b")
_CHANGE = re.compile(
    r"(?i)\b(?:chang|switch|mov|migrat|renam|replac|updat|modif|touch|edit|becom|became|bump|rais|lower|fix)"
    r"|\b(?:repair|rewr[io]te)|\bagain\b"
)
_ONLY_DEPRECATES = re.compile(r"(?i)(?:\S+: )?deprecate(?!.*\b(?:remov|drop|delet))")
_FEW = 0.1  # of the lines that a commit adds


def event_of(query: Query) -> Event:
    """A follow-up with no verb of its own, such as "And when?", asks of the event before it."""
    for text in (query.own_words, query.text):
        for name in query.names:
            text = text.replace(name, "it") if not name.isalpha() else text
        if _ARRIVAL.search(text):
            return "added"
        if speaks_of_absence(text) or _DEPARTURE.search(text):
            return "removed"
        if _CHANGE.search(text):
            return "changed"
    return "added"


def may_have_done(commit: Commit, event: Event, asked: set[str]) -> bool:
    """False where the diff, or else the subject, shows that the commit did something else."""
    added = sum(each.added for each in commit.changes)
    removed = sum(each.removed for each in commit.changes)
    statuses = {each.status for each in commit.changes}
    if event == "added":
        gives_it_up = removes(commit.subject) and bool(asked) and asked <= dropped_terms(commit.subject)
        return bool(added or statuses & {"A", "R"}) and not gives_it_up
    if event == "removed" and _ONLY_DEPRECATES.match(commit.subject) and asked.isdisjoint(terms("deprecate")):
        return False
    if event == "changed" or "D" in statuses or speaks_of_absence(commit.message):
        return True
    if commit.diff_text:
        lines = commit.diff_text.split("\n")
        new, old = (set(terms(" ".join(line for line in lines if line[:1] == sign))) for sign in "+-")
        if asked & new and not asked & old:
            return False
    return removed > _FEW * added
