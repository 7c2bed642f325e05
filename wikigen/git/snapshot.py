"""The text files of the commit, decoded and passed through the content filter."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wikigen.errors import UsageError
from wikigen.git.generated import records_schema
from wikigen.git.layout import doubtful_folders, own_folders, roles_of, without
from wikigen.git.repository import Repository, path_text
from wikigen.git.roles import MAX_FILE_BYTES, skipped_for_content, skipped_for_name
from wikigen.model import Staged
from wikigen.model.files import Snapshot, SourceFile
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode_file, is_binary
from wikigen.text.notebooks import is_notebook

_WITHHELD = "withheld"
_LOCK_ENDINGS = (".lock", ".lockb", "-lock.json", "-lock.yaml")
_NOT_FILES = {"120000": "symbolic link", "160000": "submodule"}
# A user would not expect these skips, so each gets a warning that names the file.
_WARNINGS = {
    "too large": f"it is over {MAX_FILE_BYTES // 1_000_000} MB",
    "undecodable": "it is not text in any known encoding",
    "broken notebook": "it is not valid JSON",
    "missing": "this clone lacks its content; clone without --filter, or check the file out",
}


@dataclass(frozen=True, slots=True)
class _TreeEntry:
    path: str
    mode: str
    blob: str
    size: int | None  # None when the clone lacks the object


@dataclass(frozen=True, slots=True)
class _Content:
    text: str = ""
    skipped: str | None = None
    secrets: int = 0


def read_snapshot(repository: Repository, content_filter: ContentFilter, cache: Cache) -> Staged[Snapshot]:
    entries = list(_tree(repository))
    if content_filter.folder and not any(
        entry.path.startswith(content_filter.folder + "/") for entry in entries
    ):
        raise UsageError(
            f"--path {content_filter.folder} is no folder of this commit; "
            "give one from the repository's root."
        )
    allowed = [entry for entry in entries if content_filter.allows(entry.path)]
    declared = _declared_skips(repository, allowed) if _has_attributes(entries) else {}
    # Only its text tells whether a folder called `vendor` is the project's own, so those in doubt are read.
    doubtful = doubtful_folders([entry.path for entry in entries])
    reasons = {entry.path: _skipped_unread(entry, declared, doubtful, content_filter) for entry in allowed}
    contents = _contents(
        repository, [entry for entry in allowed if not reasons[entry.path]], declared, content_filter, cache
    )
    reasons |= {path: content.skipped for path, content in contents.items()}
    texts = {path: content.text for path, content in contents.items() if not content.skipped}
    if copied := tuple(f"{folder}/" for folder in doubtful - own_folders(doubtful, texts)):
        reasons |= {path: "vendored" for path in reasons if path.startswith(copied) and path not in declared}
    roles = roles_of({path: text for path, text in texts.items() if not reasons[path]}, content_filter.folder)

    files, withheld, warnings = {}, [], []
    skipped = Counter({"excluded": len(entries) - len(allowed)})
    for entry in allowed:
        path, reason = entry.path, reasons[entry.path]
        if reason is None:
            files[path] = SourceFile(path, entry.blob, texts[path], roles[path], contents[path].secrets)
            continue
        skipped[reason] += 1
        if reason == _WITHHELD:
            withheld.append(path)
        if reason in _WARNINGS:
            warnings.append(f"{path} was skipped: {_WARNINGS[reason]}.")
    counts = dict(sorted((+skipped).items()))
    folders = _skipped_folders(reasons)
    locks = tuple(path for path in reasons if path.endswith(_LOCK_ENDINGS))
    snapshot = Snapshot(
        repository.commit,
        repository.name,
        files,
        counts,
        tuple(withheld),
        folders,
        locks,
        content_filter.narrows,
    )
    return snapshot, warnings


def _skipped_folders(reasons: dict[str, str | None]) -> dict[str, str]:
    """The topmost folders in which every file is vendored, or every file is generated."""
    inside: dict[str, set[str | None]] = {}
    for path, reason in reasons.items():
        folder = path
        while reason not in _NOT_FILES.values() and (folder := folder.rpartition("/")[0]):
            inside.setdefault(folder, set()).add(reason)
    whole = {folder: why for why in ("vendored", "generated") for folder in inside if inside[folder] == {why}}
    return {folder: whole[folder] for folder in sorted(whole) if folder.rpartition("/")[0] not in whole}


def _tree(repository: Repository) -> Iterator[_TreeEntry]:
    rows = [row.split(b"\t", 1) for row in repository.run("ls-tree", "-r", "-z", "HEAD").split(b"\0") if row]
    listed = sorted((path_text(path), *details.decode().split()) for details, path in rows)
    request = "".join(f"{blob}\n" for *_, blob in listed).encode()
    sizes = repository.run("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin=request).splitlines()
    for (path, mode, _, blob), size in zip(listed, sizes, strict=True):
        yield _TreeEntry(path, mode, blob, int(size) if size.isdigit() else None)


def _has_attributes(entries: list[_TreeEntry]) -> bool:
    return any(entry.path.rpartition("/")[2] == ".gitattributes" for entry in entries)


def _declared_skips(repository: Repository, entries: list[_TreeEntry]) -> dict[str, str | None]:
    """What `.gitattributes` calls vendored or generated; None where it says that a file is not."""
    # A bare repository reads the committed attributes only from an index. Left in place, that index
    # would let `-diff` and diff drivers change the history stream.
    repository.run("-c", "core.protectNTFS=false", "-c", "core.protectHFS=false", "read-tree", "HEAD")
    request = b"".join(entry.path.encode() + b"\0" for entry in entries)
    names = ("linguist-vendored", "linguist-generated")
    fields = repository.run("check-attr", "--cached", "-z", "--stdin", *names, stdin=request).split(b"\0")
    (repository.git_dir / "index").unlink()
    declared: dict[str, str | None] = {}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        if value in (b"set", b"true"):
            declared[path_text(path)] = name.decode().removeprefix("linguist-")
        elif value in (b"unset", b"false"):
            declared.setdefault(path_text(path), None)
    # Rails marks its schema as generated in every new project. sqlc's queries need the types beside them.
    queries = {path.rpartition("/")[0] for path in declared if path.endswith(".sql.go")}
    return {
        path: reason
        for path, reason in declared.items()
        if reason != "generated" or not (records_schema(path) or path.rpartition("/")[0] in queries)
    }


def _skipped_unread(
    entry: _TreeEntry, declared: dict[str, str | None], doubtful: set[str], content_filter: ContentFilter
) -> str | None:
    by_name = skipped_for_name(without(doubtful, entry.path))
    if reason := _NOT_FILES.get(entry.mode) or declared.get(entry.path, by_name):
        return reason
    if content_filter.withholds(entry.path):
        return _WITHHELD
    if entry.size is None:
        return "missing"
    return "too large" if entry.size > MAX_FILE_BYTES else None


def _contents(
    repository: Repository,
    entries: list[_TreeEntry],
    declared: dict[str, str | None],
    content_filter: ContentFilter,
    cache: Cache,
) -> dict[str, _Content]:
    def read(unread: list[_TreeEntry]) -> Iterator[tuple[_TreeEntry, _Content]]:
        for entry, data in zip(unread, repository.blobs(entry.blob for entry in unread), strict=True):
            yield entry, _content(entry.path, data, entry.path in declared, content_filter)

    keys = {entry: f"{entry.blob}:{entry.path in declared}:{entry.path}" for entry in entries}
    contents = cache.memoize("files", _Content, keys, read, settings=content_filter.version)
    return {entry.path: content for entry, content in contents.items()}


def _content(path: str, data: bytes | None, is_handwritten: bool, content_filter: ContentFilter) -> _Content:
    if data is None:
        return _Content(skipped="missing")
    if is_binary(data):
        return _Content(skipped="binary")
    text = decode_file(path, data)
    if text is None:
        return _Content(skipped="broken notebook" if is_notebook(path) else "undecodable")
    if content_filter.withholds(path, text):
        return _Content(skipped=_WITHHELD)
    if reason := skipped_for_content(path, text, is_handwritten):
        return _Content(skipped=reason)
    text, secrets = content_filter.clean_and_count(text, path)
    return _Content(text, secrets=secrets)
