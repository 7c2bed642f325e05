"""What the models see of a passage and some lines, to judge whether it is about them and still holds."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wikigen.git.roles import role_of
from wikigen.model.evidence import Evidence, Passage
from wikigen.model.history import Commit, LineRun
from wikigen.reasons.file_lines import FileLines, Lines
from wikigen.reasons.passages import genre_of, paragraphs_in, passages_of
from wikigen.reasons.relevance import (
    divided_subjects,
    is_aside,
    is_housekeeping,
    matters,
    paragraph_relevance,
    side_steps,
)
from wikigen.text.commit_subject import change_kind, is_revert, rearranges, removes
from wikigen.text.resolver import possible_names
from wikigen.text.tokens import code_terms, words

_SIDE_ROLES = ("test", "doc", "example")
_SIDE_FILE = 0.15  # Tests and documents that come with a change hardly make it a larger one.
_LARGE_COMMIT, _MANY_TESTS, _TESTS_TO_A_LINE = 150, 100, 4  # lines written
_FEW_PARAGRAPHS = 3  # with the subject
_LEAST_SHARED = 2  # terms; among many lines, some share one by chance
_WHOLE_CHANGE = re.compile(r"this (?:commit|patch|change|pr|cl|fixes|allows|makes|is|was)\b")


@dataclass(frozen=True, slots=True)
class PassageProfile:
    """A passage, with all that can be known of it without any lines."""

    evidence: Evidence
    passage: Passage
    terms: frozenset[str]
    topic: frozenset[str]  # the terms of its title, or of its commit's subject in a squash
    names: frozenset[str]  # the words that it sets or spells as code
    title_names: frozenset[str]
    features: dict[str, float]
    is_of_a_step: bool = False  # It is from a commit of a squash, beside the change that the title names.
    matters: tuple[frozenset[str], ...] = ()  # the terms of each, if its sentences tell of several
    is_of_a_removal: bool = False  # Its step took something out, of which the squash may have no trace.
    # Where the title names several things and each has its step: the terms of its own, and of the others'.
    subjects: tuple[frozenset[str], frozenset[str]] | None = None


def names_in(text: str) -> frozenset[str]:
    return frozenset(parts[-1] for name in possible_names(text) if (parts := words(name)))


def claims_of(item: Evidence, least: float) -> Iterator[PassageProfile]:
    """For each passage that is at least so likely to give a reason."""
    passages = [passage for passage in passages_of(item) if passage.gives_reason >= least]
    found = paragraphs_in(item.text, genre_of(item)) if passages and not item.spans else []
    relevance = paragraph_relevance(found) if found else []
    steps = side_steps(found) if found else set()
    # Whoever writes more paragraphs gives each matter its own.
    is_packed = (
        item.kind == "commit" and len({one.sentences[0].paragraph for one in found}) <= _FEW_PARAGRAPHS
    )
    for passage in passages:
        quote, title = item.quote(passage), "" if item.traits.is_comment else item.title
        features = {"length": math.log(len(quote) / 100)}
        index = next((at for at, one in enumerate(found) if one.end > passage.start), None)
        is_of_a_step, several, subjects = False, [], None
        if index is not None:
            own, said = found[index], " ".join(quote.lower().split())
            is_of_a_step, several = own.part in steps, matters(own) if is_packed else []
            if own.part:
                title = next(one for one in found if one.part == own.part).sentences[0].words
                subjects = divided_subjects(found, own.part)
            features |= {
                "relevance": relevance[index],
                "subject": index == 0 and item.kind == "commit",
                "first of the body": index == 1 and item.kind == "commit",
                "place": math.log1p(index),
                "paragraphs": math.log(len(found)),
                "item": own.is_item,
                "items": math.log1p(sum(one.is_item for one in found)) if own.is_item else 0.0,
                "squashed": math.log(found[-1].part) if own.part else 0.0,
                "aside": is_aside(said),
                "housekeeping": is_housekeeping(said),
                "of the whole change": bool(_WHOLE_CHANGE.match(said)),
                "on the title's topic": bool(code_terms(quote) & code_terms(item.title)),
                f"title is a {change_kind(title)}": True,
            }
        yield PassageProfile(
            item,
            passage,
            code_terms(quote),
            code_terms(title),
            names_in(quote),
            names_in(title),
            features,
            is_of_a_step,
            tuple(map(code_terms, several)) if len(several) > 1 else (),
            is_of_a_step and (removes(title) or is_revert(title)),
            subjects,
        )


def match(terms: frozenset[str], lines: Lines) -> float:
    """How much a passage shares with the lines, and with the name of what holds them."""
    return len(terms & lines.terms) + 0.5 * len(terms & (lines.symbol_terms - lines.terms))


class CommitProfile:
    """A commit, with all that can be known of it without any lines."""

    def __init__(self, commit: Commit, entries: int) -> None:
        self.commit, self.size, self.features = commit, commit_size(commit), _commit_features(commit, entries)
        self.files = {one.today: one for one in reversed(commit.changes)}

    @cached_property
    def is_squash(self) -> bool:
        message = self.commit.message
        return "\n* " in message and any(one.part for one in paragraphs_in(message, "commit"))


def _commit_features(commit: Commit, entries: int) -> dict[str, float]:
    """`entries` is the number of its entries in changelogs."""
    main = [one for one in commit.changes if role_of(one.today or one.path) not in _SIDE_ROLES]
    added, removed = sum(one.added for one in main), sum(one.removed for one in main)
    return {
        "size": math.log1p(commit_size(commit)),
        "files": math.log1p(len(main) or len(commit.changes)),
        "mostly adds": added > 4 * removed,
        "mostly removes": removed > 2 * added,
        "rewrites": math.log1p(min(added, removed)),
        "rearranges": rearranges(commit.subject),
        "removes": removes(commit.subject),
        "reverts": is_revert(commit.subject),
        "entries": math.log(max(entries, 1)),
        f"commit is a {change_kind(commit.subject)}": True,
    }


def commit_size(commit: Commit) -> float:
    """In lines written."""
    main = sum(one.added for one in commit.changes if role_of(one.today or one.path) not in _SIDE_ROLES)
    every = sum(one.added for one in commit.changes)
    return main + _SIDE_FILE * (every - main) if main else every


def through_commit(
    claim: PassageProfile, whole: CommitProfile, run: LineRun, file: FileLines, lines: Lines
) -> dict[str, float]:
    """For a passage that reaches the lines by a commit that wrote or edited them."""
    item, commit, change = claim.evidence, whole.commit, whole.files.get(file.file.path)
    added = change.added if change else 0
    later = len(run.commits) - 1 - run.commits.index(commit.id)
    shared, best = match(claim.terms, lines), claim.passage.best_match
    is_side = file.file.role in _SIDE_ROLES
    return (
        whole.features
        | _shared(claim, file, lines)
        | {
            "second hand": item.id != commit.id,
            "changelog": item.kind == "changelog",
            "document": item.traits.is_document,
            "commits explained": math.log(max(len(item.explains), 1)),
            "share of the commit": min(1.0, lines.count / max(whole.size, 1)) ** 0.5,
            "share of the file's change": min(1.0, lines.count / max(added, 1)) ** 0.5,
            "file's share": min(1.0, added / max(whole.size, 1)) if not is_side else 0.0,
            "new file": bool(change and change.status == "A"),
            "moved here since": change is None,
            "origin": commit.id == run.commits[0],
            "edited since": later > 0,
            "edits since": math.log1p(later),
            "edited since, and shares nothing": later > 0 and not shared,
            "behind the best match": math.log1p(max(best - shared, 0.0)),
            "of the best match": min(1.0, shared / best) if best else 0.0,
            "matches nothing anywhere": not best,
            "may be of another matter": _may_be_of_another_matter(claim, whole, run, file, lines),
            "gone": claim.passage.gone,
            "outdated": item.standing == "outdated",
            "housekeeping of a side file": is_side and claim.features.get("housekeeping", 0.0),
        }
    )


def _may_be_of_another_matter(
    claim: PassageProfile, whole: CommitProfile, run: LineRun, file: FileLines, lines: Lines
) -> bool:
    """Whether the commit did several things, and too few words tie the passage to these lines of it."""
    if claim.matters and whole.size >= _LARGE_COMMIT:
        near = lines.terms | lines.symbol_terms
        if all(len(matter & near) < _LEAST_SHARED for matter in claim.matters):
            return True
    if claim.is_of_a_removal or (claim.is_of_a_step and not (claim.terms | claim.topic) & lines.terms):
        return True
    # A line that it only edited, and that went on to another test file, has left the test that it was for.
    is_carried_off = file.file.role in _SIDE_ROLES and file.file.path not in whole.files
    if (
        is_carried_off
        and run.commits[0] != whole.commit.id
        and len(claim.terms & lines.terms) < _LEAST_SHARED
    ):
        return True
    # Beside a small fix, one step of a squash may write all the tests that a module never had.
    change = whole.files.get(file.file.path) if file.file.role in _SIDE_ROLES else None
    is_bulk = change and change.added > max(_MANY_TESTS, _TESTS_TO_A_LINE * whole.size)
    return bool(is_bulk and len(claim.terms & lines.terms) < _LEAST_SHARED and whole.is_squash)


def by_place(claim: PassageProfile, file: FileLines, lines: Lines) -> dict[str, float]:
    """For a comment, in the code or in a review, and the lines that it stands beside."""
    shared = _shared(claim, file, lines)
    return {"placed": 1.0, "docstring": claim.evidence.kind == "docstring"} | {
        f"placed: {name}": shared[name] for name in ("shared", "length", "lines", "names other code")
    }


def _shared(claim: PassageProfile, file: FileLines, lines: Lines) -> dict[str, float]:
    shared, topic = claim.terms & lines.terms, claim.topic - claim.terms
    named = claim.names & lines.words
    return claim.features | {
        "lines": math.log(lines.count),
        "defines": lines.defines,
        f"role {file.file.role}": True,
        "shared": math.log1p(len(shared)),
        "shares any": bool(shared),
        "share of the lines' terms": len(shared) / max(len(lines.terms), 1),
        "share of the passage's terms": len(shared) / max(len(claim.terms), 1),
        "shared number": any(term.isdigit() for term in shared),
        "shared around": math.log1p(len(claim.terms & lines.around - shared)),
        "shared with the symbol": math.log1p(len(claim.terms & lines.symbol_terms)),
        "shared with the path": bool(claim.terms & file.path_terms),
        "title shared": math.log1p(len(topic & lines.terms)),
        "title shared around": math.log1p(len(topic & lines.around)),
        "title shared with the symbol": math.log1p(len(topic & lines.symbol_terms)),
        "title shared with the path": bool(topic & file.path_terms),
        "names the lines": bool(named),
        "names the symbol": lines.symbol in claim.names | claim.title_names,
        "title names the lines": bool(claim.title_names & lines.words),
        "names other code": bool(claim.names) and not named and lines.symbol not in claim.names,
    }
