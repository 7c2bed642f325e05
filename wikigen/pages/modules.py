"""The page of each module: purpose and reasons first, then what a change would touch."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.learned import STATED_FOR_LINES
from wikigen.model import distinct
from wikigen.model.addresses import page_address, source_address
from wikigen.model.code import Symbol, innermost
from wikigen.model.corpus import reason_count
from wikigen.model.evidence import Decision, Evidence
from wikigen.model.ids import is_inside
from wikigen.model.pages import Item, Link, Page, Text
from wikigen.model.targets import Target
from wikigen.pages.code_usage import MOST_REACHED, ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.diagrams import hierarchies
from wikigen.pages.offers import offer_of
from wikigen.pages.part_lists import part_notes
from wikigen.pages.phrases import (
    code,
    count,
    joined,
    lines,
    listed,
    say,
    sentence,
    with_rest,
    words_of,
)
from wikigen.pages.subsystems import stem_of
from wikigen.reasons.line_reasons import NAMED
from wikigen.text.tokens import topic_terms

_MOST_REASONS = 5
_MOST_DECISIONS = 6
_MOST_SYMBOLS = 26
LEAST_CONCERN = 0.2  # a mined decision is listed if this share of what it affects is in the page's files
_MOST_NAMED = 60
_MOST_CONSTANTS = 12
_MOST_ROWS = 8
_LONGEST_SIGNATURE = 160


def module_page(context: PageContext, path: str) -> Page:
    structure, linker = context.structure, context.linker
    purpose = context.purpose(path)
    quote = context.quoter.if_any(purpose)
    room = min(_MOST_SYMBOLS, 10 + structure.size(path) // 100)
    main = sorted(context.main_symbols(path, room), key=lambda symbol: symbol.start)
    described = {symbol.id for symbol in main}
    others = [
        symbol.id
        for symbol in structure.definitions(path)
        if symbol.id not in described and symbol.public and "__" not in symbol.name
    ]
    prose = context.prose(f"module:{path}", quote)
    beside = {said(claim.quote) for claim in prose["model_reasons"]}
    reasons = _reasons(context, path, beside | {said(quote)})
    quoted = {
        context.corpus.knowledge.decision_of[e.id].id
        for e, _ in reasons
        if e.id in context.corpus.knowledge.decision_of
    }
    decisions = [
        decision
        for decision in context.decisions_about([path], LEAST_CONCERN)
        if decision.id not in quoted and said(context.decision_item(decision).quote) not in beside - {""}
    ]
    marks = reason_count(context.corpus.marks.get(path, ()))
    stated = {mark.reasons[0][0] for mark in context.corpus.marks.get(path, ())}
    unshown = marks - sum(item.id in stated for item, _ in reasons) if len(reasons) >= _MOST_REASONS else 0
    subsystem = context.subsystem_of[path]
    users = ranked(structure.used_by[path])
    content = {
        "trail": trail_of(context, [path], linker.package(posixpath.dirname(path))),
        "source": Link(
            "Read the source" + (f", with {count(marks, 'reason')}" if marks else ""), source_address(path)
        ),
        "facts": lines(count(structure.size(path), "line"), count(len(structure.commits[path]), "commit")),
        "purpose": quote or offer_of(context, [path]),
        "reasons": with_rest([item for _, item in reasons], unshown, f"{unshown:,} more beside the source"),
        "decisions": [
            replace(item, quote=None) if len(reasons) > 2 else item
            for item in decision_items(context, decisions)
        ],
        "parts": [Item(Text(), notes=(note,)) for note in part_notes(context, path)],
        "symbols": [symbol_item(context, symbol) for symbol in main],
        "other_symbols": sentence("Also defined here:", context.names(others, _MOST_NAMED)),
        "constants": sentence("Constants:", context.names(context.constants(path), _MOST_CONSTANTS)),
        "hierarchies": hierarchies(context, [path], 1),
        "impact": joined([_impact(context, path, users), _implementing(context, path)], " "),
        "users": [_crossing(context, user, path, user) for user in users[:_MOST_ROWS]],
        "other_users": sentence("Also used by", context.names(users[_MOST_ROWS:], _MOST_NAMED)),
        "uses": sentence("It uses", context.names(ranked(structure.uses[path]), 20)),
        "externals": sentence("From outside, it uses", externals_of(context, [path])),
        "tests": tests_of(context, [path]),
        "companions": _companions(context, path),
        "people": context.people([path]),
        "commits": _shaping_commits(context, path),
        **prose,
    }
    defines = words_of(sentence("Defines", context.names([symbol.id for symbol in main], 6)))
    summary = "\n".join([said(quote) or defines, *(said(item.quote) for _, item in reasons[:2])])
    sources = [path, *(evidence.id for evidence, _ in reasons[:2])]
    section = page_address(f"subsystem:{subsystem.slug}")
    return context.page(f"module:{path}", path, summary, content, sources, section)


def symbol_item(context: PageContext, symbol: Symbol) -> Item:
    """A symbol's entry, with what a change to it would reach: its users, their users, and its tests."""
    structure = context.structure
    own = [one.id for one in context.linker.resolver.definitions_of(symbol) if one.is_definition] or [
        symbol.id
    ]
    users = [user for user in distinct(*map(structure.users, own)) if user not in own]
    outside = context.by_importance(distinct(*map(structure.outside_users, own)))
    inside = context.by_importance(set(users) - set(outside))
    further = {other for user in users for other in structure.users(user)} - {*own, *users}
    tests = distinct(*(structure.tested_by.get(node, ()) for node in own))
    implementers = structure.implementers(symbol.id)
    reach = [
        sentence("Used elsewhere by", context.names(outside, 4)),
        sentence("Used here by", context.names(inside, 3)),
        sentence("Implemented in", context.names(distinct(context.symbols[n].path for n in implementers), 3)),
        sentence("Tested by", context.names(tests, 2)),
    ]
    folded = lines(
        sentence("Directly:", context.names([*outside, *inside], 30))
        if len(outside) > 4 or len(inside) > 3
        else None,
        sentence("Through its users:", context.names(context.by_importance(further), 20)),
        sentence("Tests that name it:", context.names(tests, 10)) if len(tests) > 2 else None,
    )
    places = len({*users, *further, *implementers})
    counts = [count(places, "place") + (" within two steps" if further else "")] if places else []
    # More tests may run it through a fixture, a setting or an import by a string.
    if tests:
        counts.append(f"at least {count(len(tests), 'place')} in the tests")
    reached = ", and ".join(counts)
    signature = " ".join(symbol.signature.split())
    signature = signature if len(signature) <= _LONGEST_SIGNATURE else signature[:_LONGEST_SIGNATURE] + "…"
    return Item(
        say(context.linker.node(symbol.id)),
        lines(code(signature) if signature else symbol.kind),
        context.quoter.brief_doc(symbol.id),
        lines(joined(reach, " ")),
        folded=(say(f"A change reaches {reached}"), *folded) if folded else (),
    )


def tests_of(context: PageContext, paths: Sequence[str]) -> list[Item]:
    """The test files that use these modules, those named after one first."""
    weights: dict[str, float] = defaultdict(float)
    covered: dict[str, Counter[str]] = defaultdict(Counter)
    for path in paths:
        for file, uses in context.structure.test_files.get(path, {}).items():
            is_own = file == path or stem_of(path).lower().strip("_") in posixpath.basename(file).lower()
            weights[file] += math.log1p(uses) + 5 * is_own
        for symbol in context.corpus.code.by_path[path][1:]:
            for test in context.structure.tested_by.get(symbol.id, ()):
                covered[context.symbols[test].path][symbol.id] += 1
    files = ranked(weights)
    items = [
        Item(
            say(context.linker.source(file)),
            lines(
                "in the same file" if file in paths else None,
                say("uses ", context.names(ranked(covered[file]), 3)) if covered[file] else "imports it",
            ),
        )
        for file in files[:_MOST_ROWS]
    ]
    more = len(files) - _MOST_ROWS
    return with_rest(items, more, count(more, "more file"))


def externals_of(context: PageContext, paths: Sequence[str]) -> Text:
    names = Counter(name for path in paths for name in context.structure.externals(path))
    return listed([code(name) for name in ranked(names) if not name.startswith(("_", "typing_"))], 12)


def trail_of(context: PageContext, modules: Sequence[str], *further: Link) -> list[Link]:
    parts = list({context.subsystem_of[path].slug: context.subsystem_of[path] for path in modules}.values())
    above = [context.subsystem(part) for part in parts if len(parts) == 1 and not context.only_module(part)]
    return [*filter(None, [context.main_page("architecture")]), *above, *further]


def decision_items(context: PageContext, decisions: Sequence[Decision]) -> list[Item]:
    more = len(decisions) - _MOST_DECISIONS
    return with_rest(
        list(map(context.decision_item, decisions[:_MOST_DECISIONS])), more, count(more, "more decision")
    )


def _reasons(context: PageContext, path: str, shown: set[str]) -> list[tuple[Evidence, Item]]:
    """The reasons that explain most of what matters in the file, each with the code that it is about."""
    knowledge, symbols = context.corpus.knowledge, context.corpus.code.by_path[path]
    spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
    # Of a text with several passages for this file, the surest is shown.
    marks = sorted(context.corpus.marks.get(path, ()), key=lambda mark: mark.confidence)
    surest = {mark.reasons[0][0]: mark for mark in marks}
    for mark in context.corpus.marks.get(path, ()):
        if mark.reasons[0] == surest[key := mark.reasons[0][0]].reasons[0]:
            spans[key].append((mark.start, mark.end))
    # A design record or a chat thread is about the module, and about no line of it.
    for item in (item for symbol in symbols for item in knowledge.by_node.get(symbol.id, ())):
        is_stated = item.has_current_reason and item.strength * NAMED >= STATED_FOR_LINES
        if is_stated and item.traits.is_part_of_whole and not item.spans and len(item.about) <= 4:
            spans.setdefault(item.id, [])

    notes = [note for note in knowledge.by_node.get(path, ()) if note.kind == "note" and note.strength == 1]
    spans |= {
        note.id: [(one.start, one.end) for one in note.spans if note.target and note.target.lines]
        for note in notes
    }

    def merit(key: str) -> float:
        item, extent = knowledge.evidence[key], sum(end - start + 1 for start, end in spans[key])
        # A docstring mostly says how to use a thing, and is at hand in the source anyway.
        worth = 0.5 if item.kind == "docstring" else 1.3 if key in knowledge.decision_of else 1
        return (
            (surest[key].confidence if key in surest else item.strength) ** 2
            * (3 + math.log1p(extent))
            * worth
        )

    chosen: list[tuple[Evidence, Item]] = []
    for key in distinct([note.id for note in notes], ranked({key: merit(key) for key in spans})):
        if len(chosen) >= max(_MOST_REASONS, len(notes)):
            break
        evidence, decision = knowledge.evidence[key], knowledge.decision_of.get(key)
        if key in surest:
            evidence = with_fields(evidence, reason=surest[key].reasons[0][1])
        longest = max(spans[key], key=lambda span: span[1] - span[0], default=None)
        around = innermost(symbols, longest[0]) if longest else None
        named = [node for node in evidence.about if is_inside(node, path) and node in context.symbols]
        node = context.structure.outermost(around.id) if around else next(iter(named), path)
        quote = context.quoter.reason(evidence)
        quote = replace(quote, target=Target(node, path, longest, "lines").name if longest else node)
        topics = {said(quote), decision.id if decision else evidence.id}
        if topics & shown or node in context.structure.tests:
            continue
        shown |= topics
        place = Link(f"line {longest[0]}", source_address(path, longest)) if longest else None
        head, *facts = lines(context.linker.node(node) if node != path else None, place) or lines(
            "The whole module"
        )
        if decision:
            note = say("Decision: ", context.linker.decision(decision.id))
        elif (
            evidence.traits.cited_as not in ("comment", "changelog", "note")
            and len(topic_terms(evidence.title) - topic_terms(evidence.reason)) > 2
        ):
            note = say("From: ", context.linker.text(evidence.title, path))
        else:
            note = Text()
        chosen.append((evidence, Item(head, tuple(facts), quote, lines(note))))
    return chosen


def _impact(context: PageContext, path: str, users: Sequence[str]) -> Text:
    if not users:
        return Text()
    words = f"{count(len(users), 'module')} {'uses' if len(users) == 1 else 'use'} it directly"
    reached = context.structure.dependents(path)
    if reached is None:
        words += f", and over {MOST_REACHED} depend on it in all"
    elif reached > len(users):
        words += f", and {reached - len(users):,} more through {'that one' if len(users) == 1 else 'those'}"
    parts = (context.subsystem_of[user] for user in users)
    others = dict.fromkeys(
        context.subsystem(part) for part in parts if part is not context.subsystem_of[path]
    )
    return joined(
        [f"{words}.", sentence("Beyond its own subsystem, a change touches", listed(list(others), 8))], " "
    )


def _implementing(context: PageContext, path: str) -> Text:
    structure = context.structure
    types = (node for one in structure.definitions(path) for node in structure.implementers(one.id))
    paths = distinct(context.symbols[node].path for node in types)
    return sentence("Its interfaces are implemented in", context.names(paths, _MOST_ROWS))


def _crossing(context: PageContext, source: str, target: str, shown: str) -> Item:
    used = Counter(edge.target for edge in context.structure.crossings.get((source, target), ()))
    return Item(
        say(context.linker.file(shown, short=True)),
        lines(say("uses ", context.names(ranked(used), 3)) if used else "imports it"),
    )


def _companions(context: PageContext, path: str) -> list[Item]:
    linked = {*context.structure.ties_from[path], *context.structure.ties_to[path]}
    return [
        Item(
            say(context.linker.file(other)),
            lines(
                f"in {count(times, 'commit')}",
                "though neither uses the other"
                if other in context.structure.product and other not in linked
                else None,
            ),
        )
        for other, times in context.corpus.history.changes_with.get(path, ())[:5]
    ]


def _shaping_commits(context: PageContext, path: str) -> list[Item]:
    """Those to which most of today's lines go back, in order of time."""
    commits = context.corpus.history.commits
    owed: Counter[str] = Counter()
    for run in context.corpus.history.lineage.get(path, ()):
        for key in run.commits:
            owed[key] += run.end - run.start + 1
    shown = (key for key in ranked(owed) if key not in context.corpus.knowledge.hidden_commits)
    chosen = [commits[key] for key in shown if key in commits and not commits[key].cosmetic][:5]
    return [
        Item(
            context.linker.text(commit.subject[:200], path) or say("(no message)"),
            lines(
                context.linker.commit(commit.id),
                commit.author,
                commit.date,
                f"behind {count(owed[commit.id], 'line')}",
            ),
        )
        for commit in sorted(chosen, key=lambda commit: (commit.time, commit.id))
    ]
