"""What some modules offer, and to whom: the purpose that is computed where nobody wrote one down."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from wikigen.code.application.schema import in_migrations_folder
from wikigen.model import distinct, grouped
from wikigen.model.ids import NodeId
from wikigen.model.pages import Link, Text
from wikigen.pages.code_usage import ranked
from wikigen.pages.phrases import count, joined, listed, say, sentence

if TYPE_CHECKING:
    from wikigen.pages.context import PageContext

_MOST_NAMED = 3
_MOST_DEFINED = 4
_FOR_TESTS = re.compile(r"(?i)(?:^|[/_.-])(?:test|mock|fake)|test/")
_MIGRATION = re.compile(
    r"\(migrations\.Migration\)|\bdown_revision\b|(?:extends|:) Migration\b|\bMigrationInterface\b"
    r"|(?i:\b(?:create|alter|drop|add)[ _]?(?:table|column|index)\b)"
)


def offer_of(context: "PageContext", paths: Sequence[str], by_part: bool = False) -> Text:
    """A sentence or two. The users are named by their files or, with `by_part`, by their subsystems."""
    if _are_migrations(context, paths):
        return say("Migrates the database.")
    served = _served(context, paths)
    # What handles routes or jobs is offered only to the table that lists them.
    handles = context.application.exists and any(map(context.application.handled_in, paths))
    offered = Text() if handles else _offered(context, paths, by_part)
    return joined([*served, offered][:2], " ") or _contents(context, paths)


def tested_by(context: "PageContext", paths: Sequence[str]) -> Text:
    """For a folder of tests."""
    tested: Counter[str] = Counter()
    for path in paths:
        tested.update(context.structure.tested_modules.get(path, {}))
    return sentence("Tests", context.names(ranked(tested), _MOST_NAMED))


def _are_migrations(context: "PageContext", paths: Sequence[str]) -> bool:
    """A folder of that name may also hold the tool that runs them, or migrate something else."""
    if not all(map(in_migrations_folder, paths)):
        return False
    texts = [text for path in paths if (text := context.corpus.snapshot.files[path].text).strip()]
    return 2 * sum(bool(_MIGRATION.search(text)) for text in texts) > len(texts)


def _served(context: "PageContext", paths: Sequence[str]) -> list[Text]:
    """The routes, jobs and tables of an application say more than the names of its functions."""
    usage, inside = context.application, set(paths)
    if not usage.exists:
        return []
    handled = distinct(part for path in paths for part in usage.handled_in(path))
    own = (table.id for table in usage.parts.tables if table.declared.path in inside)
    tables = {table: len(usage.edges_to(table, "READS")) for table in own}
    kinds = (
        ("Handles", "route", [part for part in handled if part.startswith("route:")]),
        ("Runs", "job", [part for part in handled if part.startswith("job:")]),
        ("Declares", "table", ranked(tables)),
    )
    found = []
    for verb, noun, parts in sorted(kinds, key=lambda kind: -len(kind[2])):
        named = listed([context.linker.part(part) for part in parts[:2]])
        if len(parts) > 2:
            found.append(sentence(f"{verb} {count(len(parts), noun)}, such as", named))
        elif parts:
            found.append(sentence(f"{verb} the {noun}{'s' if parts[1:] else ''}", named))
    return found


def _offered(context: "PageContext", paths: Sequence[str], by_part: bool) -> Text:
    structure, inside = context.structure, set(paths)
    demand: Counter[str] = Counter()
    users: dict[str, float] = defaultdict(float)
    for path in paths:
        for user, weight in structure.used_by.get(path, {}).items():
            edges = () if user in inside else structure.crossings.get((user, path), ())
            demand.update({_owner(context, edge.target) for edge in edges} - {path})
            if edges:
                users[user] += weight
    definitions = [symbol for path in paths for symbol in structure.definitions(path)]
    public = [one.id for one in definitions if one.api and one.parent in (one.path, None)]
    links: dict[Link, None] = dict.fromkeys(
        context.subsystem(context.subsystem_of[user]) if by_part else context.linker.file(user, short=True)
        for user in ranked(users)
    )
    takers = listed(list(links), _MOST_NAMED)
    if public and not context.application.exists:
        names = context.names(context.by_importance(public), _MOST_NAMED)
        return joined([say("Offers ", names, " to the library's users."), sentence("Used by", takers)], " ")
    if demand:
        wanted = sorted(ranked(demand), key=lambda node: context.symbols[node].name.startswith("_"))
        return say("Offers ", context.names(_each_name_once(wanted), _MOST_NAMED), " to ", takers, ".")
    starts = [symbol.id for symbol in definitions if symbol.entry_point]
    return sentence("Starts a program, at", context.names(starts, _MOST_NAMED))


def _each_name_once(nodes: Iterable[str]) -> list[str]:
    """Several modules may each have an `add`."""
    by_name = grouped((NodeId.parse(node).qualified_name.rpartition(".")[2], node) for node in nodes)
    return [namesakes[0] for namesakes in by_name.values()]


def _helps_tests(context: "PageContext", path: str) -> bool:
    """Its name must say so too, since the product may load a module by a string."""
    structure = context.structure
    return bool(
        _FOR_TESTS.search(path) and structure.test_files.get(path) and not structure.used_by.get(path)
    )


def _owner(context: "PageContext", node: str) -> str:
    """A method is offered as part of its class, if that is in the same file."""
    symbol = context.symbols[node]
    parent = context.symbols.get(symbol.parent or "")
    return (
        _owner(context, parent.id) if parent and not parent.is_file and parent.path == symbol.path else node
    )


def _contents(context: "PageContext", paths: Sequence[str]) -> Text:
    """No other module is seen to use a name from these, so only their contents can speak."""
    structure, inside = context.structure, set(paths)
    # A helper of the tests says nothing of the modules that it lies among.
    described = [path for path in paths if not _helps_tests(context, path)]
    if not any(context.top_symbols(path) or context.constants(path) for path in described):
        described = list(paths)
    defined = context.by_importance(node for path in described for node in context.top_symbols(path))
    # Files for different builds may each set the same constant.
    constants = _each_name_once(node for path in described for node in context.constants(path))
    # Only those who import what is named count as its importers.
    named = distinct(NodeId.parse(node).path for node in (defined or constants)[:_MOST_DEFINED]) or paths
    users = distinct(user for path in named for user in ranked(structure.used_by.get(path, {})))
    used = distinct(other for path in paths for other in ranked(structure.uses.get(path, {})))
    importers = context.names([user for user in users if user not in inside], _MOST_NAMED)
    imported = context.names([other for other in used if other not in inside], _MOST_NAMED)
    if defined or constants:
        what = say("Defines " if defined else "Sets ", context.names(defined or constants, _MOST_DEFINED))
    elif imported:
        what = say("Has only top-level code, which uses ", imported)
    elif any(context.corpus.snapshot.files[path].text.strip() for path in paths):
        what = say("Has only top-level code")
    else:
        return say("Is empty.")
    if not importers and all(_helps_tests(context, path) for path in named):
        importers = say("tests")
    return say(what, say("; imported by ", importers) if importers else "", ".")
