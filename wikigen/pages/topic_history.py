"""What a topic's past teaches: its decisions, what was dropped, and how changes to it are made."""

import re
from collections import Counter
from dataclasses import replace

from wikigen.model.changes import LoggedChange
from wikigen.model.evidence import Decision
from wikigen.model.pages import Item
from wikigen.model.topics import Topic
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import count, lines, listed, say, sentence, with_rest
from wikigen.pages.subsystems import is_tool, stem_of
from wikigen.text.commit_subject import change_kind, is_revert, is_vague, rearranges, removes

_MOST_DECISIONS = 6
_MOST_DROPPED = 5
_MOST_ROWS = 6
_MOST_PRECEDENTS = 2
_LARGEST_PRECEDENT = 24  # files
_FEWEST_TOGETHER = 3
_HALF_LIFE = 3 * 365 * 86400  # seconds


def decision_items(context: PageContext, topic: Topic, quoted: set[str]) -> list[Item]:
    holding = [one for one in _decisions(context, topic) if one.standing == "holds"]
    return [_once(context.decision_item(one), quoted) for one in holding[:_MOST_DECISIONS]]


def dropped_items(context: PageContext, topic: Topic, quoted: set[str]) -> list[Item]:
    """Decisions that no longer hold, options that were turned down, and reverts."""
    decisions, linker = _decisions(context, topic), context.linker
    # That the lines of a decision are gone does not show that what they did was given up.
    gone = [
        one for one in decisions if one.reversal or one.standing not in ("holds", "proposed", "code gone")
    ]
    items = [_once(context.decision_item(one), quoted) for one in gone]
    items += [
        _once(
            Item(
                say("Turned down in ", linker.decision(one.id)),
                quote=context.quoter.citation(one.rejected_options[0], "brief"),
            ),
            quoted,
        )
        for one in decisions
        if one.standing == "holds" and one.rejected_options
    ]
    told = {one.reversal.ref for one in gone if one.reversal}
    for change in _changes(context, topic):
        if is_revert(change.subject) and change.commit not in told and not _came_back(context, change):
            stated = (
                one
                for one in context.corpus.knowledge.by_commit.get(change.commit, ())
                if one.id in context.marked
            )
            reason = next((one.cite(context.marked[one.id]) for one in stated), None)
            quote = context.quoter.citation(reason, "brief") if reason else None
            items.append(_once(replace(change_item(context, change), quote=quote), quoted))
    return items[:_MOST_DROPPED]


def _came_back(context: PageContext, revert: LoggedChange) -> bool:
    """Whether a later commit has the subject of the one that was reverted, or reverts the revert."""
    if revert.subject.lower().count("revert") > 1:
        return True
    named = re.search(r'"(.+)"', revert.subject)
    subject = re.sub(r"\s*\(#\d+\)", "", named[1]).lower() if named else ""
    return bool(subject) and any(
        subject in later.subject.lower() and later.subject.lower().count("revert") != 1
        for later in context.corpus.changes.values()
        if later.time > revert.time
    )


def precedent_items(context: PageContext, topic: Topic) -> list[Item]:
    """Recent commits of a size to copy from, best with a test."""
    files, own = context.corpus.snapshot.files, set(topic.paths)
    changes = _changes(context, topic)
    now = max((change.time for change in changes), default=0)
    knowledge = context.corpus.knowledge

    def merit(change: LoggedChange) -> float:
        roles = {files[path].role for path in change.paths if path in files}
        return float(
            (1 + ("test" in roles) + 0.5 * bool(change.parts) + 0.5 * (len(change.paths) > 1))
            * (0.5 + len(own.intersection(change.paths)) / max(len(change.paths), 1))
            * (0.5 if change_kind(change.subject) == "repair" else 1)
            * (2.5 if " add " in f" {change.subject.lower()}" else 1)
            * 0.5 ** ((now - change.time) / _HALF_LIFE)
        )

    fitting = {
        change.commit: merit(change)
        for change in changes
        if len(change.paths) <= _LARGEST_PRECEDENT
        and change_kind(change.subject) in ("change", "choice", "repair")
        and not any(test(change.subject) for test in (is_revert, is_vague, rearranges, removes))
        and not any(one.no_longer_holds for one in knowledge.by_commit.get(change.commit, ()))
    }
    items = []
    for key in ranked(fitting)[:_MOST_PRECEDENTS]:
        change = context.corpus.changes[key]
        paths = sorted((path for path in change.paths if path in files), key=lambda path: path not in own)
        changed = sentence("It changed", listed([context.linker.file(path, short=True) for path in paths], 8))
        items.append(replace(change_item(context, change), notes=lines(changed)))
    return items


def companion_items(context: PageContext, topic: Topic) -> list[Item]:
    """The files that its commits change most. Failing those, what changes with its main file."""
    changes = [change for change in _changes(context, topic) if len(change.paths) <= 2 * _LARGEST_PRECEDENT]
    times = Counter(
        path for change in changes for path in change.paths if path in context.corpus.snapshot.files
    )
    often = [path for path in ranked(times) if times[path] >= max(_FEWEST_TOGETHER, len(changes) / 10)]
    if often[1:]:
        total = count(len(changes), "commit")
        return [
            Item(say(context.linker.file(path)), lines(f"in {times[path]} of {total} on this topic"))
            for path in often[:_MOST_ROWS]
        ]
    main = context.linker.file(topic.paths[0], short=True)
    return [
        Item(say(context.linker.file(path)), lines(say("with ", main, f" in {count(together, 'commit')}")))
        for path, together in context.corpus.history.changes_with.get(topic.paths[0], ())[:_MOST_ROWS]
    ]


def test_items(context: PageContext, topic: Topic) -> list[Item]:
    """The files with tests that use its code, or that are named for it."""
    structure = context.structure
    tests = {test for node in topic.symbols for test in structure.tested_by.get(node, ())}
    named = {
        test for test, terms in structure.test_terms.items() if topic.terms and terms.issuperset(topic.terms)
    }
    # In an application one word has many meanings, so a name alone is not enough.
    tests |= set() if context.application.exists else named
    by_file: dict[str, list[str]] = {}
    for test in sorted(tests, key=lambda test: (test not in named, test)):
        by_file.setdefault(context.symbols[test].path, []).append(test)
    stems = {stem_of(path) for path in topic.paths[:3]}
    files = ranked(
        {
            path: len(found) + 3 * len(named.intersection(found)) + 10 * (stem_of(path) in stems)
            for path, found in by_file.items()
            if not is_tool(path, context.root)
        }
    )

    def tests_in(path: str) -> list[str]:
        """Where some are called tests, the others are fixtures and helpers."""
        found = [test for test in by_file[path] if test != path]
        return [test for test in found if context.symbols[test].name.lower().startswith("test")] or found

    items = [
        Item(say(context.linker.source(path)), lines(context.names(tests_in(path), 2)))
        for path in files[:_MOST_ROWS]
    ]
    more = len(files) - _MOST_ROWS
    return with_rest(items, more, count(more, "more file"))


def _decisions(context: PageContext, topic: Topic) -> list[Decision]:
    return [context.decisions[key] for key in topic.decisions if key in context.decisions]


def _changes(context: PageContext, topic: Topic) -> list[LoggedChange]:
    shown = (key for key in topic.commits if key not in context.corpus.knowledge.hidden_commits)
    return [context.corpus.changes[key] for key in shown]


def change_item(context: PageContext, change: LoggedChange) -> Item:
    facts = lines(context.linker.commit(change.commit), change.author, change.date)
    return Item(context.linker.text(change.subject[:200]), facts)


def _once(item: Item, quoted: set[str]) -> Item:
    words = said(item.quote)
    is_repeat = any(words in earlier for earlier in quoted)
    quoted.add(words)
    return replace(item, quote=None) if is_repeat else item
