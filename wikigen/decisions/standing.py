"""Whether a change, or a decision that nobody recorded as such, is true of today's code."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from wikigen.decisions.candidates import DecisionCandidate
from wikigen.decisions.members import is_gone
from wikigen.learned import Features, model
from wikigen.model import grouped
from wikigen.model.evidence import Evidence, Status
from wikigen.model.history import Commit
from wikigen.reasons.remains import Remains, Work, distinctive_lines
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import dropped_terms, withdraws
from wikigen.text.sentences import sentences
from wikigen.text.tokens import topic_terms, unbroken_words

_YEAR = 365 * 24 * 3600
# The probability from which a decision is said to hold. Below it, more than one in twenty were wrong.
ACCEPTED = 0.94
_GONE = 0.4  # the probability below which a change that has no line left is taken to be gone


class StandingCheck:
    def __init__(self, remains: Remains, evidence: Mapping[str, Evidence]) -> None:
        self._remains, self._repo, self._evidence = remains, remains.repo, evidence
        head = self._repo.history.commits.get(self._repo.snapshot.commit)
        self._now = (
            head.time if head else max((one.time for one in self._repo.history.commits.values()), default=0)
        )

    def status(self, candidate: DecisionCandidate, features: Features) -> tuple[Status, float, bool]:
        """With the probability that it holds, and whether a language model may judge otherwise."""
        best = candidate.best
        if best.rejected and not candidate.work:
            return "rejected", 0.0, False
        if self.reversal(candidate):
            return "deprecated", 0.0, False
        chance = model("standing").probability(features)
        if features.get("subject gone") or features.get("title's names gone"):
            return "unknown", chance, False
        is_unchecked = is_gone(self._repo, candidate.work) or (best.kind == "chat" and not candidate.work)
        if is_unchecked:
            return "unknown", chance, False
        return "accepted" if chance >= ACCEPTED else "unknown", chance, best.standing == "holds"

    def checked(self, item: Evidence) -> Evidence:
        """A reason outlives a rewrite of its lines only if their names and subject do."""
        has_lost_names = any(passage.gone for passage in item.passages) and item.kind != "note"
        if not ((item.reason or has_lost_names) and item.standing == "holds" and item.tells_of_a_change):
            return item
        commits = (self._repo.history.commits.get(commit) for commit in item.explains)
        work = [commit for commit in commits if commit and commit.changes]
        if has_lost_names:
            item = self._with_replaced_names(item, work)
        if not (item.has_current_reason and is_gone(self._repo, work)):
            return item
        features = self.features(DecisionCandidate((item,), work, (item,), item, item.headline or item.title))
        return replace(item, is_contradicted=model("standing").probability(features) < _GONE)

    def _with_replaced_names(self, item: Evidence, work: Sequence[Commit]) -> Evidence:
        """A reason mostly outlives the renaming of what it speaks of, so it is stated, with a caution."""

        def names_replaced(text: str) -> bool:
            taken_out = self._remains.names_taken_out(text, work)
            replaced = {name for name in taken_out if name not in self._words_in_prose}
            if not replaced:
                return False
            # What only a few of the later sentences name is a detail.
            said = [text[one.start : one.end] for one in sentences(text)] or [text]
            naming = [any(name in sentence for name in replaced) for sentence in said]
            return naming[0] or 2 * sum(naming) >= len(naming)

        passages = tuple(
            replace(one, code_has_changed=True) if one.gone and names_replaced(item.quote(one)) else one
            for one in item.passages
        )
        return replace(item, passages=passages, code_has_changed=names_replaced(item.headline or item.title))

    @cached_property
    def _words_in_prose(self) -> frozenset[str]:
        """A name that a manual or a comment has may be a library's, or be put together at run time."""
        changelogs = {item.ref for item in self._evidence.values() if item.kind == "changelog"}
        files = self._repo.snapshot.files.values()
        texts = chain(
            (file.text for file in files if file.role == "doc" and file.path not in changelogs),
            (comment.text for comment in self._repo.code.comments),
        )
        return frozenset(chain.from_iterable(map(unbroken_words, texts)))

    def reversal(self, candidate: DecisionCandidate) -> Evidence | None:
        """What took it back. A comment that outlived the change does not keep the change in force."""
        is_remark = candidate.best.traits.is_comment
        later = (candidate.titled if is_remark else candidate.best).outdated_by
        return self._evidence[later] if later else None

    def features(self, candidate: DecisionCandidate) -> Features:
        work = self._own_work(candidate)
        return self._features(candidate, work.commits, self._remains.of(work))

    def features_of_each(self, candidates: Sequence[DecisionCandidate], cache: Cache) -> Iterator[Features]:
        works = list(map(self._own_work, candidates))
        remaining = self._remains.of_each(works, cache)
        for candidate, work, left in zip(candidates, works, remaining, strict=True):
            yield self._features(candidate, work.commits, left)

    def _own_work(self, candidate: DecisionCandidate) -> Work:
        titled, work = candidate.titled, candidate.work
        if not titled.tells_of_a_change:
            return Work((), "", titled.text)
        # The other commits of a branch may have outlived the one that the title is about.
        own = [one for one in work if one.id in titled.explains and self._repo.code_changes(one)] or [*work]
        own += _repeats(own, work)
        return Work(own, candidate.title, titled.text)

    def _features(self, candidate: DecisionCandidate, own: Sequence[Commit], left: Features) -> Features:
        if not candidate.titled.tells_of_a_change:
            return {"written today": 1.0, **left}
        years = (self._now - max((one.time for one in own), default=self._now)) / _YEAR
        return {
            **left,
            **self._tests(own),
            "no commit": not candidate.work,
            "age": math.log1p(max(years, 0)) / 3,
            "withdraws": withdraws(candidate.title),
            "deprecates": "deprecat" in candidate.title.lower(),
            "partly undone": any(item.outdated_by for item in candidate.group),
            "a comment remains": any(item.traits.is_comment for item in candidate.group),
            "dropped later": self._is_dropped_later(candidate),
        }

    def _tests(self, work: Sequence[Commit]) -> Features:
        """Behaviour often outlives its lines, and then the tests that came with it do too."""
        changes = (change for commit in work for change in commit.changes)
        added = sum(change.added for change in changes if self._repo.role(change) == "test")
        left = min(1.0, sum(self._repo.surviving_in_tests[one.id] for one in work) / max(added, 1)) ** 0.5
        return {"tests left": left, "tests gone": 1 - left} if added else {}

    def _is_dropped_later(self, candidate: DecisionCandidate) -> bool:
        """Whether a later commit or changelog entry gives up just what its title takes up."""
        chosen = topic_terms(candidate.title) - dropped_terms(candidate.title)
        since = max(item.date or "" for item in candidate.group)
        return any(
            dropped <= chosen and date > since
            for term in chosen
            for dropped, date in self._drops.get(term, ())
        )

    @cached_property
    def _drops(self) -> dict[str, list[tuple[frozenset[str], str]]]:
        """What commits and entries give up, with the last date of that, by the rarest of those terms."""
        last: dict[frozenset[str], str] = {}
        for item in self._evidence.values():
            if item.kind in ("commit", "changelog") and (terms := dropped_terms(item.headline or item.title)):
                last[terms] = max(last.get(terms, ""), item.date or "")
        counts = Counter(term for terms in last for term in terms)
        return grouped((min(terms, key=counts.__getitem__), (terms, date)) for terms, date in last.items())


def _repeats(own: Sequence[Commit], work: Sequence[Commit]) -> list[Commit]:
    """The other commits that are backports of these, or put one back after a revert."""

    def added(commit: Commit) -> tuple[str, ...]:
        return tuple(distinctive_lines(commit.diff_text, "+"))

    ids = {commit.id for commit in own}
    others = [commit for commit in work if commit.id not in ids]
    written = set(map(added, own)) - {()} if others else set()
    return [commit for commit in others if added(commit) in written]
