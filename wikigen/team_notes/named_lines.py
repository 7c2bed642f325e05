"""The paragraphs of team pages that name `path:line`, each as evidence on that line as it is today."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from wikigen.answer.targets import lines_in
from wikigen.git.repository import GitFailed
from wikigen.model import Staged
from wikigen.model.evidence import Evidence, Passage, Span
from wikigen.reasons.line_reasons import NAMED, UNPLACED
from wikigen.reasons.passage_features import gives_reason
from wikigen.reasons.passages import paragraphs_in
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.evidence_ids import fingerprint, with_unique_ids
from wikigen.team_notes.places import NoteTargetLost, Places

_PLACE = re.compile(r"(?<![\w/.:@-])(?:\.{0,2}/)*([\w@.+/-]{1,300}(?::|#L)\d{1,7}(?:-L?\d{1,7})?)(?![\w-])")
# Few who point at one line of code do so only to describe it, so a faint sign of a reason is enough.
_LEAST_REASON = 0.15


def named_lines(
    repo: RepoIndex, mined: Mapping[str, Evidence], folder: str | None, places: Places
) -> Staged[list[Evidence]]:
    sections = (
        item for item in mined.values() if folder and item.lines and item.ref.startswith(f"{folder}/")
    )
    warnings: list[str] = []
    naming = (item for item in sections if _PLACE.search(item.text))
    found = with_unique_ids(one for item in naming for one in _of_section(repo, item, places, warnings))
    return found, warnings


def _of_section(
    repo: RepoIndex, section: Evidence, places: Places, warnings: list[str]
) -> Iterator[Evidence]:
    for paragraph in paragraphs_in(section.text, "document"):
        text = section.text[paragraph.start : paragraph.end]
        lines = section.cite(text).lines or (1, 1)
        for place, offset in {found[1]: found.start() for found in _PLACE.finditer(text)}.items():
            line = lines[0] + text.count("\n", 0, offset)
            writers = repo.writers(section.ref, line)
            commit = _first_naming(repo, section.ref, place, writers, places)
            try:
                target = places.today(place, commit)
                if not target or not target.lines:
                    continue
                has_changed = places.has_other_values(
                    place, commit, _last_edit(repo, section.ref, lines), target
                )
            except (NoteTargetLost, GitFailed) as loss:
                # Much that looks like a place is none, such as `localhost:8000`.
                if repo.resolver.paths((lines_in(place) or (place,))[0]):
                    warnings.append(
                        f"{section.ref}:{line}: this counts for no line, because `{place}` {loss}"
                    )
                continue
            # Without the commit that wrote it, as in a shallow clone, the line's number cannot be trusted.
            is_sure = writers and gives_reason(paragraph, "document") >= _LEAST_REASON
            strength = NAMED if is_sure else UNPLACED
            writer = repo.history.commits[writers[0]] if writers else None
            yield replace(
                section,
                id=f"{section.ref}#line-{fingerprint(place + text)}",
                kind="doc",
                text=text,
                reason=text,
                strength=strength,
                lines=lines,
                author=writer.author if writer else None,
                date=writer.date if writer else None,
                about=(target.node,),
                spans=(Span(target.path, *target.lines),),
                explains=(),
                headline="",
                part=None,
                passages=(Passage(0, len(text), strength),),
                target=target,
                code_has_changed=has_changed,
            )


def _last_edit(repo: RepoIndex, page: str, lines: tuple[int, int]) -> str:
    writers = (key for line in range(lines[0], lines[1] + 1) for key in repo.writers(page, line)[-1:])
    return max(writers, key=lambda key: repo.history.commits[key].time, default=repo.snapshot.commit)


def _first_naming(repo: RepoIndex, page: str, place: str, writers: tuple[str, ...], places: Places) -> str:
    """The place is meant as of the first commit in which the page's line had it."""
    commits = repo.history.commits
    naming = (
        key
        for key in writers
        for change in commits[key].changes
        if change.today == page and place in _PLACE.findall(places.follower.text(key, change.path))
    )
    return next(naming, writers[-1] if writers else repo.snapshot.commit)
