"""Many things of one kind: the implementations of an interface, or folders that stand side by side."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wikigen.model import grouped
from wikigen.model.topics import Family
from wikigen.model.walk import walk
from wikigen.topics.product import ProductCode
from wikigen.topics.vocabulary import is_generic, name_terms

_FEWEST_HEIRS = 3
_FEWEST_FOLDERS = 4
_MOST_ENTANGLED = 0.3  # the share of a family's folders that use another of them
_LARGEST_SHARE = 0.7  # of the product's lines; a folder with more is the product itself
_MOST_HUBS = 3
_SMALLEST_MEMBER = 8  # lines, on average


def find_families(product: ProductCode) -> list[Family]:
    """The largest first. Where folders hold the implementations of one type, they are one family."""
    of_types = list(_by_type(product))
    found = []
    for family in _by_folder(product):
        inside = [one for one in of_types if _share_inside(product, one, family.folder) > 0.7]
        whole = max(inside, key=lambda one: (len(one.members), one.base), default=None)
        if whole and 2 * len(whole.members) >= len(family.members):
            of_types.remove(whole)
            family = replace(whole, folder=family.folder)
        found.append(family)
    found = [replace(one, hubs=_hubs(product, one)) for one in [*found, *of_types]]
    return sorted(found, key=lambda one: (-product.lines_in(code_of(product, one)), one.base, one.folder))


def code_of(product: ProductCode, family: Family) -> list[str]:
    return [node for member in family.members for node in _code_of_member(product, family, member)]


def _code_of_member(product: ProductCode, family: Family, member: str) -> list[str]:
    if family.base:
        return [member, *product.methods.get(member, ())]
    home = family.home_of(product.symbols[member].path)
    return [node for path in product.by_folder.get(home, [home]) for node in product.by_path[path]]


def _by_type(product: ProductCode) -> Iterator[Family]:
    code, symbols = product.corpus.code, product.symbols
    pairs = {(edge.target, edge.source) for edge in code.edges if edge.type == "INHERITS_FROM"}
    # In Go no type names its interfaces, so only the methods show them.
    overridden = {
        (code.symbols[edge.source].parent or "", code.symbols[edge.target].parent or "")
        for edge in code.overrides
    }
    heirs = grouped(pair for pair in sorted(pairs | overridden) if all(one in symbols for one in pair))
    contracts = {base for base, _ in overridden}
    below = {
        base: [
            heir
            for level in walk([base], lambda level: ((h, h) for one in level for h in heirs.get(one, ())))
            for heir in level
        ]
        for base in heirs
    }
    # A base whose methods nothing overrides only shares code. Errors are a family by what catches them.
    bases = [one for one in heirs if one in contracts or "error" in name_terms(symbols[one].name)]
    # What the stored records share is plumbing, and each record has its own topic.
    bases = [one for one in bases if product.models.isdisjoint(below[one])]
    told: list[set[str]] = []
    for base in sorted(bases, key=lambda one: (-len(below[one]), one)):
        members = below[base]
        if len(members) >= _FEWEST_HEIRS and not any(earlier.issuperset(members) for earlier in told):
            told.append(set(members))
            yield Family(base, "", _by_weight(product, members))


def _by_folder(product: ProductCode) -> Iterator[Family]:
    children: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in product.by_path:
        names = path.split("/")
        for depth in range(1, len(names) - 1):
            children["/".join(names[:depth])][names[depth]].append(path)
    for folder, inner in children.items():
        terms = name_terms(posixpath.basename(folder))
        is_vague = all(map(is_generic, terms)) and not {"provid", "helper", "store"}.intersection(terms)
        if len(inner) < _FEWEST_FOLDERS or is_vague or _is_whole(product, folder):
            continue
        owners = {path: name for name, paths in inner.items() for path in paths}
        entangled = {
            name
            for path, name in owners.items()
            if any(owners.get(used, name) != name for used in product.uses.get(path, ()))
        }
        heads = [_head(product, name, set(paths)) for name, paths in inner.items()]
        family = Family("", folder, _by_weight(product, heads))
        is_ample = product.lines_in(code_of(product, family)) >= _SMALLEST_MEMBER * len(heads)
        if len(entangled) <= _MOST_ENTANGLED * len(inner) and is_ample:
            yield family


def _is_whole(product: ProductCode, folder: str) -> bool:
    """Its loose files count, since a family's topic takes them in and displaces the topics within."""
    if name_terms(posixpath.basename(folder)) == name_terms(product.title):
        return True
    nodes = (node for path in product.by_folder[f"{folder}/"] for node in product.by_path[path])
    return product.lines_in(nodes) > _LARGEST_SHARE * product.total_lines


def _head(product: ProductCode, name: str, paths: set[str]) -> str:
    """The symbol that stands for a folder: a function of its name, or else the one that does most."""

    def merit(node: str) -> tuple[bool, bool, bool, int, str]:
        symbol = product.symbols[node]
        is_namesake = name_terms(symbol.name) == name_terms(name)
        is_used = any(product.symbols[one].path not in paths for one in product.callers.get(node, ()))
        return product.is_function(node), is_namesake, is_used or symbol.api, product.size(node), node

    return max((node for path in paths for node in product.by_path[path]), key=merit)


def _by_weight(product: ProductCode, nodes: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(nodes, key=lambda node: (-product.importance.get(node, 0), node)))


def _share_inside(product: ProductCode, family: Family, folder: str) -> float:
    paths = [product.symbols[node].path for node in family.members]
    return sum(path.startswith(f"{folder}/") for path in paths) / len(paths)


def _hubs(product: ProductCode, family: Family) -> tuple[tuple[str, int], ...]:
    owners: Mapping[str, str] = {
        node: member for member in family.members for node in _code_of_member(product, family, member)
    }
    named = {
        (user, member)
        for node, member in owners.items()
        for user in product.users(node)
        if user not in owners and user != family.base
    }
    times = Counter(user for user, _ in named)
    hubs = [(user, count) for user, count in times.items() if count >= max(2, len(family.members) / 4)]
    return tuple(sorted(hubs, key=lambda hub: (-hub[1], hub[0]))[:_MOST_HUBS])
