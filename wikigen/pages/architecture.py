"""The Architecture page, and the page of each subsystem."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote_plus

from wikigen.model.addresses import page_address
from wikigen.model.pages import Item, Link, Page, Subsystem
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.diagrams import call_flow, hierarchies, subsystem_diagram, system_diagram
from wikigen.pages.entry_points import EntryPoint, entry_item, entry_items
from wikigen.pages.linker import folder_address
from wikigen.pages.modules import externals_of, tests_of
from wikigen.pages.offers import offer_of
from wikigen.pages.packages import ROLE_NAMES
from wikigen.pages.phrases import count, lines, listed, say, sentence, words_of
from wikigen.pages.quotes import BRIEF, FileExcerpt, opening_of
from wikigen.pages.subsystems import is_tool, stem_of
from wikigen.sources.sections import split_sections
from wikigen.text.resolver import INDEX_FILES
from wikigen.topics.product import folders_above

_MOST_FLOWS = 2
_MOST_OFFERED = 8
_MOST_DECISIONS = 5
_MOST_MODULES = 20
_DESIGN_DOCUMENT = re.compile(
    r"(^|/)(architecture|design|internals|overview|hacking)\.(md|rst|adoc)$", re.IGNORECASE
)


def design_documents(context: PageContext) -> list[str]:
    found = filter(_DESIGN_DOCUMENT.search, context.corpus.snapshot.files)
    return [path for path in found if context.corpus.snapshot.files[path].role == "doc"][:4]


class Purposes:
    """What the project says each subsystem is for."""

    def __init__(self, context: PageContext) -> None:
        self._context = context
        self._beneath = Counter(
            folder for path in context.structure.product for folder in folders_above(path)
        )
        # A code map has a heading for each folder.
        self._mapped = {
            name.strip("/"): (path, section)
            for path in design_documents(context)
            for section in split_sections(path, context.corpus.snapshot.files[path].text)
            for name in section.title.split(", ")
        }

    def of(self, subsystem: Subsystem, brief: bool = False) -> FileExcerpt | None:
        context, folder = self._context, subsystem.folder or self._whole_folder(subsystem)
        if folder and (own := context.folder_purpose(folder, brief)):
            return own
        if found := self._mapped.get(folder or subsystem.name):
            path, section = found
            if span := opening_of(section.body, BRIEF if brief else 2 * BRIEF):
                line = section.start + section.body.count("\n", 0, span[0])
                return FileExcerpt("doc", path, line, section.body[span[0] : span[1]], path)
        if subsystem.is_assorted:
            return None
        # A module describes the subsystem only if it has the same name or holds most of the code.
        total = sum(map(context.structure.size, subsystem.modules))
        leading = [path for path in subsystem.modules if stem_of(path) == subsystem.name]
        leading += [path for path in subsystem.modules[:1] if context.structure.size(path) > total / 2]
        purposes = filter(None, (context.purpose(path, brief) for path in leading))
        return next((found for found in purposes if context.symbols[found.source].label != "Function"), None)

    def _whole_folder(self, subsystem: Subsystem) -> str | None:
        """A subsystem that the settings name may be all the code of one folder too."""
        folder = posixpath.commonpath([posixpath.dirname(path) for path in subsystem.modules])
        return folder if self._beneath[f"{folder}/"] == len(subsystem.modules) else None

    def item(self, subsystem: Subsystem) -> Item:
        context, purpose = self._context, self.of(subsystem, brief=True)
        offer = None if purpose else offer_of(context, subsystem.modules, by_part=True)
        # The members of a lone module are its symbols, which the offer has named.
        members = (
            None if offer and context.only_module(subsystem) else listed(_members(context, subsystem), 4)
        )
        return Item(
            say(context.subsystem(subsystem)),
            lines(count(len(subsystem.modules), "file")),
            context.quoter.if_any(purpose, "brief"),
            lines(offer, members),
        )


def architecture_page(context: PageContext, entries: Sequence[EntryPoint], parts: Sequence[Item]) -> Page:
    product = [path for path in context.structure.product if not is_tool(path, context.root)]
    flows = filter(None, (call_flow(context, entry.node) for entry in entries))
    content = {
        "documents": sentence(
            "The project describes its own design in",
            listed([context.linker.source(path) for path in design_documents(context)]),
        ),
        "offer": f"{count(len(parts), 'part')}, and the entry points." if parts else "No code was found.",
        "unread": context.unread_code(),
        "diagram": system_diagram(context),
        "parts": parts,
        "entries": entry_items(context, entries),
        "flows": list(flows)[:_MOST_FLOWS],
        "externals": sentence("From outside, the product uses", externals_of(context, product)),
        "apart": _apart(context),
    }
    names = listed([part.name for part in context.outline.subsystems], 15)
    return context.page(
        "architecture", "Architecture", words_of(sentence("The main parts are", names)), content
    )


def subsystem_page(
    context: PageContext, subsystem: Subsystem, purposes: Purposes, entries: Sequence[EntryPoint]
) -> Page:
    modules, inside = subsystem.modules, set(subsystem.modules)
    purpose = purposes.of(subsystem)
    quote = context.quoter.if_any(purpose)
    surface = _surface(context, modules)
    own_entries = [entry for entry in entries if context.symbols[entry.node].path in inside]
    decisions = context.decisions_about(modules)
    shown = [decision for decision in decisions if decision.standing == "holds"][
        :_MOST_DECISIONS
    ] or decisions[:_MOST_DECISIONS]
    query = f"?subsystem={quote_plus(subsystem.slug)}"
    in_timeline = context.timeline_counts[subsystem.slug]
    folders = dict.fromkeys(posixpath.dirname(path) for path in modules)
    content = {
        "trail": list(filter(None, [context.main_page("architecture")])),
        "facts": lines(
            count(len(modules), "file"),
            count(sum(map(context.structure.size, modules)), "line"),
            say("in ", listed([context.linker.package(folder) for folder in sorted(folders)], 2)),
        ),
        "purpose": quote or offer_of(context, modules, by_part=True),
        "diagram": subsystem_diagram(context, subsystem),
        "modules": [context.module_item(path) for path in modules[:_MOST_MODULES]],
        "other_modules": sentence("Also", context.names(sorted(modules[_MOST_MODULES:]), 400)),
        "surface": [_offered_item(context, node, inside) for node in surface[:_MOST_OFFERED]],
        "entries": [entry_item(context, entry) for entry in own_entries],
        "flow": next(
            filter(None, (call_flow(context, node) for node in _starts(context, own_entries, surface))), None
        ),
        "hierarchies": hierarchies(context, modules),
        "uses": _neighbours(context, subsystem, outward=True),
        "users": _neighbours(context, subsystem, outward=False),
        "externals": sentence("From outside, it uses", externals_of(context, modules)),
        "decisions": [context.decision_item(decision) for decision in shown],
        "all_decisions": in_timeline > len(shown)
        and context.main_page("decisions", f"All {in_timeline} in the timeline", query),
        "only_module": None,
        "tests": tests_of(context, modules),
        "people": context.people(modules),
        **context.prose(f"subsystem:{subsystem.slug}", quote),
    }
    summary = "\n".join(filter(None, [said(quote), words_of(sentence("Made of", context.names(modules, 6)))]))
    page = context.page(f"subsystem:{subsystem.slug}", subsystem.name, summary, content, modules[:3])
    if only := context.only_module(subsystem):
        page = replace(
            page,
            content=content | {"only_module": context.linker.file(only)},
            leads_to=context.subsystem(subsystem).address,
        )
    return replace(page, paths=tuple(modules))


def _members(context: PageContext, subsystem: Subsystem) -> list[Link]:
    """Links to the subsystem's modules and subfolders or, if there is only one, to its symbols."""
    home = subsystem.folder or posixpath.commonpath([posixpath.dirname(path) for path in subsystem.modules])
    members: dict[str, Link] = {}
    for path in (path for path in subsystem.modules if not context.structure.is_bare(path)):
        name, slash, _ = path.removeprefix(home).lstrip("/").removeprefix("src/").partition("/")
        if slash or posixpath.splitext(name)[0] not in INDEX_FILES:
            name = name if slash else posixpath.splitext(name)[0]
            members.setdefault(name, Link(name, context.linker.file(path).address, code=True))
    if len(members) > 1:
        return list(members.values())
    return [context.linker.node(node) for node in context.top_symbols(subsystem.modules[0])]


def _surface(context: PageContext, modules: Sequence[str]) -> list[str]:
    """What other subsystems use, and what the library offers its users."""
    inside, weights = set(modules), {}
    for symbol in (symbol for path in modules for symbol in context.structure.definitions(path)):
        users = {context.symbols[user].path for user in context.structure.users(symbol.id)} - inside
        is_top = symbol.parent in (symbol.path, None)
        if users or (symbol.api and is_top):
            demand = 0.5 + math.log1p(len(users)) + symbol.api
            weights[symbol.id] = demand * context.outline.importance[symbol.id] * (1 if is_top else 0.5)
    return ranked(weights)


def _offered_item(context: PageContext, node: str, inside: set[str]) -> Item:
    paths = (context.symbols[user].path for user in context.structure.users(node))
    users = Counter(context.subsystem_of[path].slug for path in paths if path not in inside)
    parts = {part.slug: part for part in context.outline.subsystems}
    used = listed([context.subsystem(parts[slug]) for slug in ranked(users)], 3)
    facts = lines(
        say("in ", context.linker.file(context.symbols[node].path, short=True)),
        used and say("used by ", used),
    )
    return Item(say(context.linker.node(node)), facts, context.quoter.brief_doc(node))


def _starts(context: PageContext, entries: Sequence[EntryPoint], surface: Sequence[str]) -> list[str]:
    """Where the main flow may begin: the entry points, then the public functions that reach most code."""
    is_setup = ("__init__", "constructor", "new")
    functions = [
        n for n in surface if n in context.structure.calls and context.symbols[n].name not in is_setup
    ][:30]
    merits = {
        node: math.log1p(context.structure.reach(node)) * context.outline.importance[node]
        for node in functions
    }
    return [*(entry.node for entry in entries), *ranked(merits)[:3]]


def _neighbours(context: PageContext, subsystem: Subsystem, outward: bool) -> list[Item]:
    ties = context.structure.uses if outward else context.structure.used_by
    weights: dict[str, float] = defaultdict(float)
    used: dict[str, Counter[str]] = defaultdict(Counter)
    links: dict[str, Link] = {}
    for path in subsystem.modules:
        for other, weight in ties[path].items():
            if (part := context.subsystem_of[other]) is not subsystem:
                links[part.slug] = context.subsystem(part)
                weights[part.slug] += weight
                edges = context.structure.crossings.get((path, other) if outward else (other, path), ())
                used[part.slug].update(edge.target for edge in edges)
    return [
        Item(
            say(links[slug]), lines(say("for ", context.names(ranked(used[slug]), 3)) if used[slug] else None)
        )
        for slug in ranked(weights)
    ]


def _apart(context: PageContext) -> list[Item]:
    """Tests, examples and the like, by the folders that hold most of them."""
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    for path, file in context.corpus.snapshot.files.items():
        if file.role in ROLE_NAMES and path not in context.structure.product:
            top, slash, _ = path.removeprefix(context.root).lstrip("/").partition("/")
            folders[file.role][posixpath.join(context.root, top) if slash else ""] += 1
    items = []
    for role, name in ROLE_NAMES.items():
        places = [
            Link(f"{folder}/", context.linker.package(folder).address or folder_address(folder), code=True)
            if folder
            else Link("the top folder", page_address("files"))
            for folder in ranked(folders[role])
        ]
        if places:
            facts = lines(count(folders[role].total(), "file"), say("in ", listed(places, 4)))
            items.append(Item(say(name), facts))
    return items
