"""From what a reader of the site is looking at, perhaps in an earlier build, to a target in this one."""

import posixpath
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from wikigen.answer.moved_lines import Fingerprints, Stamp
from wikigen.answer.targets import lines_in, resolve_target
from wikigen.errors import UsageError
from wikigen.model.addresses import part_anchor, source_address, thread_address
from wikigen.model.answers import Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.graph import PART_LABELS
from wikigen.model.history import commits_starting
from wikigen.model.ids import NodeId, PartId
from wikigen.storage.catalog import Catalog

_PAGE = "page:"
# Unlike `lru_cache`, it does not keep the catalogs of replaced builds in a server's memory.
_ADDRESSES: WeakKeyDictionary[Catalog, dict[str, dict[str, str]]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Focus:
    target: Target | None  # None if this build does not have it
    remark: str = ""  # what a reader must be told who asks about it


def locate(catalog: Catalog, text: str, at: str | None = None) -> Focus:
    """`text` is a TARGET, or `page:` and an address in the site. `at` says which build it is of."""
    stamp = Stamp.parse(at)
    try:
        if stamp and not catalog.commit.startswith(stamp.commit):
            return _followed(catalog, text, stamp)
        return Focus(_resolved(catalog, text))
    except UsageError:
        name = "this page" if text.startswith(_PAGE) else f"`{text[:200]}`"
        return Focus(None, f"The wiki no longer has {name}. Reload the page, or name what you mean.")


def _resolved(catalog: Catalog, text: str) -> Target:
    is_page = text.startswith(_PAGE) and text not in catalog.roles
    return _at_address(catalog, text.removeprefix(_PAGE)) if is_page else resolve_target(catalog, text)


def _followed(catalog: Catalog, text: str, stamp: Stamp) -> Focus:
    old_path, lines = lines_in(text) or (text, None)
    is_known = old_path in catalog.roles or old_path.startswith(_PAGE)
    path = old_path if is_known else catalog.renames.get(old_path) or old_path
    if lines is None:
        return Focus(_resolved(catalog, path), f"`{old_path}` is now `{path}`." * (path != old_path))
    file = catalog.files.get(path)
    now = Fingerprints(file.text).follow(stamp, lines) if file else None
    then = f"`{text}` of commit {stamp.commit[:SHORT_COMMIT]}"
    if now is None:
        return Focus(
            None,
            f"The wiki was rebuilt, and {then} is changed or gone at commit {catalog.commit[:SHORT_COMMIT]}. "
            "Reload the page and select the lines again.",
        )
    place = f"{path}:{now[0]}" + f"-{now[1]}" * (now[1] > now[0])
    has_moved = (path, now) != (old_path, lines)
    return Focus(resolve_target(catalog, place), f"{then} is now `{place}`." * has_moved)


def _at_address(catalog: Catalog, address: str) -> Target:
    """After `#` may come a commit's id, the anchor of a route or the like, or a name in a source file."""
    file, _, anchor = address.partition("#")
    if file.startswith("commits/") and anchor:
        if len(found := commits_starting(sorted(catalog.commits.keys()), anchor)) == 1:
            touched = (
                change.today or "" for each in catalog.commits.many(found).values() for change in each.changes
            )
            return _page(catalog, f"commit:{found[0]}", *touched)
        raise UsageError(f"The wiki has no commit {anchor}.")
    parts = catalog.part_ids(*PART_LABELS) if anchor else []
    if part := next((each for each in parts if part_anchor(each) == anchor), None):
        return resolve_target(catalog, part)
    if file == "files.html" or file.startswith("commits/"):
        return _page(catalog, file.removesuffix(".html").partition("/")[0])
    node = _known_addresses(catalog, file.partition("/")[0]).get(file)
    if node is None:
        raise UsageError(f"The wiki has no page {file}.")
    if file.startswith("source/"):
        return _in_file(catalog, node, anchor)
    return _of_page(catalog, node)


def _in_file(catalog: Catalog, path: str, name: str) -> Target:
    try:
        return resolve_target(catalog, str(NodeId(path, name)))
    except UsageError:
        return resolve_target(catalog, path)


def _of_page(catalog: Catalog, node: str) -> Target:
    kind, _, name = node.partition(":")
    if kind in ("module", "team") or PartId.parse(node):
        return resolve_target(catalog, name if kind in ("module", "team") else node)
    if kind == "thread":
        about = (each for item in catalog.evidence_from.get(name) for each in item.about)
        return _page(catalog, node, *(NodeId.parse(each).path for each in about))
    if kind == "decision" and (decision := catalog.decisions.get(name)):
        return _page(catalog, node, *(NodeId.parse(each).path for each in decision.affects))
    if kind == "package":
        inside = catalog.symbols_in.ids.many(
            path for path in catalog.roles if posixpath.dirname(path) == name
        )
        return _page(catalog, node, *sorted(inside, key=lambda path: -len(inside[path])))
    page = catalog.pages.get(node)
    return _page(catalog, node, *(page.paths if page else ()))


def _page(catalog: Catalog, node: str, *paths: str) -> Target:
    """Its main file is the first of `paths` that is product code, or else the first that is still there."""
    known = [path for path in paths if path in catalog.roles]
    return Target(
        node, min(known, key=lambda path: catalog.roles[path] != "product", default=""), None, "page"
    )


def _known_addresses(catalog: Catalog, folder: str) -> dict[str, str]:
    known = _ADDRESSES.setdefault(catalog, {})
    # An empty result is not kept, or made-up addresses would fill the memory.
    if folder not in known and (found := _addresses(catalog, folder)):
        known[folder] = found
    return known.get(folder, {})


def _addresses(catalog: Catalog, folder: str) -> dict[str, str]:
    """By address, the path of a source view, or the id of a thread or a written page."""
    if folder == "source":
        return {source_address(path): path for path in catalog.roles}
    if folder == "threads":
        refs = (ref for ref in catalog.evidence_from.ids.keys() if ref not in catalog.roles)  # noqa: SIM118
        return {thread_address(ref): f"thread:{ref}" for ref in refs}
    return {
        address: page.id
        for page in catalog.pages.all()
        for address in (*page.aliases, page.address)
        if address.partition("/")[0] == folder
    }
