"""`why` for files as they are on disk, which may have been edited since the wiki's commit."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wikigen.answer.format import not_recorded
from wikigen.answer.part_reasons import explain_target
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import check_lines, lines_in, resolve_target
from wikigen.errors import UsageError, WikigenError
from wikigen.history.line_keys import HAS_WORD
from wikigen.history.line_mapping import LineMapping
from wikigen.model import distinct
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import Citation
from wikigen.model.ids import NodeId
from wikigen.review.working_tree import WorkingTree
from wikigen.storage.catalog import Catalog

_MOST_RUNS = 20  # of a range that edits have cut into pieces, the longest are explained

_Lines = tuple[int, int]


def explain_on_disk(store: PublishedBuild, places: Sequence[Path], text: str, limit: int) -> Answer:
    """`places` are the folders in which to look for the checkout. A path may start from the first."""
    catalog = store.catalog
    if not (tree := WorkingTree.around(catalog, *places)):
        raise UsageError(
            f"{places[0].absolute()} is not in a checkout of {catalog.title}; run this in one, "
            "or without --worktree for the lines of the wiki's commit."
        )
    name, lines, symbol = _parts(text.strip())
    if not (path := _on_disk(tree, places[0], name)):
        if lines:
            path = resolve_target(catalog, name).path
            raise UsageError(f"{path} is not on disk; leave out --worktree to ask about the wiki's version.")
        return _whole(store, tree, resolve_target(catalog, text), None, limit)
    if not (known := tree.wiki_path(path)):
        return _unknown_file(tree, path, limit)
    if lines:
        return _some_lines(store, tree, path, known, lines, limit)
    return _whole(store, tree, resolve_target(catalog, str(NodeId(known, symbol))), path, limit)


def difference_warning(catalog: Catalog, places: Sequence[Path], text: str) -> str:
    """Empty unless the target's file is in a checkout of the wiki's repository, and differs there."""
    name, lines, _ = _parts(text.strip())
    # An answer needs neither a repository nor git, so a failure here must not cost it.
    with suppress(WikigenError, OSError):
        path = resolve_target(catalog, name if lines else text).path
        tree, file = WorkingTree.around(catalog, *places), catalog.files.get(path)
        if tree and file and file.text != (now := tree.text(path)):
            of_wiki = f"commit {catalog.commit[:SHORT_COMMIT]}"
            if now is None:
                return f"{path} is not on disk; this is about the file of {of_wiki}."
            if not LineMapping(file.text, now, path).is_unchanged:
                return (
                    f"{path} on disk differs from the wiki's; these are the lines of {of_wiki}. "
                    "For those on disk, ask with --worktree."
                )
    return ""


def _parts(text: str) -> tuple[str, _Lines | None, str]:
    """What may be a file's name, and the lines or the symbol in it."""
    if found := lines_in(text):
        return *found, ""
    name, symbol = NodeId.parse(text)
    return name, None, symbol


def _on_disk(tree: WorkingTree, here: Path, name: str) -> str | None:
    """A path from the top, from `here`, or the end of one that the wiki has."""
    endings = tree.catalog.resolver.paths(name)
    files = [tree.top / name, here / name, *(tree.top / each for each in endings if len(endings) == 1)]
    return next(filter(None, (tree.path_of(file) for file in files if os.path.isfile(file))), None)


def _unknown_file(tree: WorkingTree, path: str, limit: int) -> Answer:
    """It is not read: it may be one that the wiki must keep out."""
    commit = tree.catalog.commit[:SHORT_COMMIT]
    if not tree.is_new(path):
        raise UsageError(
            f"The wiki of commit {commit} does not have {path}; "
            "files that are excluded, withheld, vendored, generated or binary are left out of it."
        )
    statement = f"wikigen found no reason for {path}: the file is new since the wiki's commit, {commit}."
    return not_recorded(tree.catalog, statement, (), limit)


def _whole(store: PublishedBuild, tree: WorkingTree, target: Target, path: str | None, limit: int) -> Answer:
    """A file or a symbol, which a name finds wherever its lines have gone."""
    answer, path = explain_target(store, target, limit), path or target.path
    then = store.catalog.files.many([target.path])[target.path].text
    mapping = LineMapping(then, tree.text(path) or "", path)
    first, last = target.lines or (1, mapping.old_length)
    now = [mapping.to_new(line) for line in range(first, last + 1)]
    kept = [each.line for each in now if each and each.change == "same"]
    is_whole = len(kept) == len(now) == max(kept, default=0) - min(kept, default=1) + 1
    if path == target.path and (is_whole if target.lines else mapping.is_unchanged):
        return answer
    commit = store.catalog.commit[:SHORT_COMMIT]
    remark = f"This is about {target.node} as of commit {commit}; it has changed since."
    return replace(answer, lines=[Line.of(remark), *answer.lines])


def _some_lines(
    store: PublishedBuild, tree: WorkingTree, path: str, known: str, lines: _Lines, limit: int
) -> Answer:
    catalog, asked = store.catalog, _named(path, lines)
    if (now := tree.text(path)) is None:
        raise UsageError(f"{path} on disk cannot be read as text; leave out --worktree.")
    then = catalog.files.many([known])[known].text
    mapping = LineMapping(then, now, known)
    check_lines(path, lines, max(mapping.new_length, 1))
    found = [mapping.to_old(line) for line in range(lines[0], lines[1] + 1)]
    kept = _runs(then, [each.line for each in found if each and each.change != "edited"])
    edited = _runs(then, [each.line for each in found if each and each.change == "edited"])
    commit = f"commit {catalog.commit[:SHORT_COMMIT]}"
    if not (kept or edited):
        statement = f"wikigen found no reason for {asked}: it was written after {commit}, the wiki's."
        return not_recorded(catalog, statement, (), limit)

    def explained(runs: list[_Lines]) -> list[tuple[Answer, str]]:
        places = (_named(known, run) for run in runs)
        answers = [(explain_target(store, resolve_target(catalog, each), limit), each) for each in places]
        return sorted(answers, key=lambda each: (each[0].status != "answered", -each[0].confidence))

    answers = explained(kept)
    rewritten = [each for each in answers if _rests_on_rewritten(each[0], known, mapping)]
    answers = [each for each in answers if each not in rewritten]
    # What explained a line before its edit may not explain it now, so it is only a lead.
    before = [*rewritten, *explained(edited)]
    best = distinct(one for each, _ in answers for one in each.citations[:1])
    earlier = (one for each, _ in before for one in each.citations[:1] if one not in best)
    former = [replace(one, standing="unknown") for one in earlier]
    note = "The first lead gave the reason before the edit, and may no longer hold." if former else ""
    if not answers:
        what = "the comment on" if rewritten else "what was"
        statement = (
            f"wikigen found no reason for {asked} as it stands: "
            f"{what} {before[0][1]} of {commit} has been edited. {note}"
        )
        return not_recorded(catalog, statement, [*former, *before[0][0].leads], limit)
    answer, place = answers[0]
    if len(answers) > 1 or before or not all(found):
        remark = f"{asked} on disk differs from {commit}. This is about its part that was {place}. {note}"
    else:
        remark = f"{asked} on disk is {place} of {commit}." if place != asked else ""
    cited, leads = distinct(answer.citations, best[:limit]), distinct(former, answer.leads)
    return replace(answer, lines=[Line.of(remark), *answer.lines], citations=cited, leads=leads[:limit])


def is_rewritten(citation: Citation, path: str, mapping: LineMapping) -> bool:
    """Whether it quotes lines of this very file that have since been edited or removed."""
    if citation.ref != path or not citation.lines:
        return False
    lines = (
        line
        for line, text in enumerate(citation.quote.split("\n"), citation.lines[0])
        if HAS_WORD(text.encode())
    )
    return any(now is None or now.change == "edited" for now in map(mapping.to_new, lines))


def _rests_on_rewritten(answer: Answer, path: str, mapping: LineMapping) -> bool:
    return any(is_rewritten(first, path, mapping) for first in answer.citations[:1])


def _named(path: str, lines: _Lines) -> str:
    return Target(path, path, lines, "lines").name


def _runs(text: str, numbers: list[int]) -> list[_Lines]:
    """The lines as ranges, the longest first. A range holds no other line, unless that is blank."""
    lines = text.split("\n")
    runs: list[_Lines] = []
    for number in sorted(set(numbers)):
        if runs and not any(map(str.strip, lines[runs[-1][1] : number - 1])):
            runs[-1] = runs[-1][0], number
        else:
            runs.append((number, number))
    # Blank lines stay where code was edited around them, and must not speak for it.
    written = [run for run in runs if any(map(str.strip, lines[run[0] - 1 : run[1]]))]
    return sorted(written, key=lambda run: run[0] - run[1])[:_MOST_RUNS]
