"""A topic's many things of one kind: which there are, and how one is added."""

import posixpath
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as with_fields

from wikigen.model import distinct
from wikigen.model.pages import Item, Row, Text
from wikigen.model.topics import Family
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import code, count, joined, lines, listed, say, sentence, words_of
from wikigen.pages.topic_history import change_item
from wikigen.pages.topic_walk import symbol_link

_MOST_MEMBERS = 40
_LARGEST_ADDITION = 60  # files
_MOST_FILES = 12


class FamilySection(NamedTuple):
    title: str
    opening: Text
    rows: list[Row]
    adding: list[Item]


def family_section(context: PageContext, family: Family) -> FamilySection:
    linker, total = context.linker, len(family.members)
    if family.base:
        title = f"The kinds of {context.symbols[family.base].name}"
        opening = say(f"{count(total, 'type')} implement or extend ", linker.node(family.base), ".")
    else:
        title = f"What is in {posixpath.basename(family.folder)}/"
        opening = say(code(f"{family.folder}/"), f" has {count(total, 'folder')} of code, side by side.")
    hubs = [_hub(context, hub, times) for hub, times in family.hubs]
    rows = [_row(context, family, member) for member in family.members[:_MOST_MEMBERS]]
    rows.sort(key=lambda row: words_of(row.cells[0]).lower())
    # A table of mostly bare names reads better as a sentence.
    is_bare = 3 * sum(bool(row.cells[1]) for row in rows) < len(rows)
    names = [row.cells[0] for row in rows] if is_bare else []
    rest = f"{_MOST_MEMBERS} of them are listed." if total > _MOST_MEMBERS and not is_bare else ""
    opening = joined(
        [
            opening,
            sentence("Among them are" if total > _MOST_MEMBERS else "They are", listed(names)),
            *hubs,
            rest,
        ],
        " ",
    )
    return FamilySection(title, opening, [] if names else rows, _newest_addition(context, family))


def _hub(context: PageContext, node: str, times: int) -> Text:
    path = context.symbols[node].path
    place = context.linker.file(path, short=True)
    name = say(place) if node == path else say(context.linker.node(node), " in ", place)
    return say(name, f" uses {times} of them.")


def _row(context: PageContext, family: Family, member: str) -> Row:
    path = context.symbols[member].path
    if family.base:
        about = context.quoter.brief_doc(member)
        place = say(context.linker.file(path, short=True))
        return Row((say(symbol_link(context, member)), about.text if about else Text()), note=place)
    folder = family.home_of(path).rstrip("/")
    about = context.quoter.brief_doc(member) or context.quoter.if_any(
        context.folder_purpose(folder, True), "brief"
    )
    name = with_fields(context.linker.package(posixpath.dirname(path)), text=posixpath.basename(folder))
    head = context.linker.node(member)
    is_its_doc = about and about == context.quoter.brief_doc(member)
    is_named = about and words_of(about.text).startswith(head.text)
    cell = joined([head if is_its_doc and not is_named else None, about.text], ": ") if about else Text()
    return Row((say(name), cell))


def _newest_addition(context: PageContext, family: Family) -> list[Item]:
    """The latest commit that brought one member, and no other, shows every place that a new one needs."""
    corpus = context.corpus
    homes = {
        context.symbols[member].path: family.home_of(context.symbols[member].path)
        for member in family.members
    }
    for commit in context.structure.additions:
        added = {homes[one.today] for one in commit.changes if one.status == "A" and one.today in homes}
        change = corpus.changes.get(commit.id)
        if len(added) != 1 or not change or commit.id in corpus.knowledge.hidden_commits:
            continue
        home = added.pop()
        # A commit that changes what the member had already has only moved or split its code.
        is_new = all(one.status == "A" for one in commit.changes if (one.today or "").startswith(home))
        is_alone = not any(one.today in homes and homes[one.today] != home for one in commit.changes)
        if not is_new or not is_alone or len(commit.changes) > _LARGEST_ADDITION:
            continue
        files = [one for one in commit.changes if one.today in corpus.snapshot.files]
        # Code comes before the translations that such a commit may change by the dozen.
        files.sort(key=lambda one: one.today not in context.symbols)
        notes = [
            sentence(opening, listed([context.linker.file(path) for path in paths], _MOST_FILES))
            for opening, is_added in (("It added", True), ("It changed", False))
            for paths in [distinct(one.today or "" for one in files if (one.status == "A") == is_added)]
        ]
        return [replace(change_item(context, change), notes=lines(*notes))]
    return []
