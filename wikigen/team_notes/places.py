"""From a TARGET as of some commit to where its code is today."""

import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from wikigen.answer.targets import lines_in, resolve_target, target_of
from wikigen.code.build_graph import read_code
from wikigen.errors import UsageError
from wikigen.git.forge import Forge
from wikigen.git.repository import GitFailed, Repository, path_text
from wikigen.git.roles import role_of, skipped_for_name
from wikigen.history.following import Followed, Follower
from wikigen.history.line_keys import HAS_WORD
from wikigen.model.answers import Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.code import CodeGraph, Symbol, innermost
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Knowledge
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import History
from wikigen.model.ids import NodeId, PartId, is_numbered
from wikigen.reasons.repo_index import RepoIndex
from wikigen.storage.cache import Cache, content_key
from wikigen.storage.catalog import Catalog, write_catalog
from wikigen.team_notes.values import values_in
from wikigen.text.content_filter import ContentFilter

_PART = re.compile(r"[A-Z]+ /")
_CLOSING = re.compile(r"\s*[)\]}][)\]},;:\s]*")
_MOST_LINES_FOLLOWED = 400


class NoteTargetLost(Exception):
    """Its message says what became of the target."""


class _Then(NamedTuple):
    """What a TARGET named at an earlier commit."""

    target: Target | None
    label: str = ""  # of a symbol
    error: str = ""


class Places:
    """A folder is the target `package:FOLDER`. What it opens is closed with `stack`."""

    def __init__(
        self,
        repo: RepoIndex,
        repository: Repository,
        content_filter: ContentFilter,
        cache: Cache,
        stack: ExitStack,
    ) -> None:
        self._repo, self._repository, self._filter = repo, repository, content_filter
        self._cache, self._stack = cache, stack
        self.follower = Follower(repository, repo.history, content_filter, cache)
        self._trees: dict[str, list[str]] = {}
        self._catalogs: dict[str, Catalog] = {}

    def today(self, text: str, commit: str) -> Target | None:
        """None for code that the settings leave out of the wiki."""
        name = NodeId.parse((lines_in(text) or (text,))[0]).path.removeprefix("./").rstrip("/")
        if named := [path for path in self._tree(commit) if f"{path}/".startswith(f"{name}/")]:
            if not any(map(self._filter.allows, named)):
                return None
            if named != [name]:
                return self._folder(name, named, commit)
        is_part = bool(PartId.parse(text) or _PART.match(text))
        then = _Then(None) if is_part else self._then(text, commit, whole=False)
        if not then.target and not lines_in(text):
            # Only all the code tells of a route or a table, and today's has been read already.
            with suppress(UsageError):
                return resolve_target(self._catalog_of_today, text)
            then = then if named else self._then(text, commit, whole=True)
        if not then.target:
            raise NoteTargetLost(
                f"cannot be placed at commit {commit[:SHORT_COMMIT]}, which added it. {then.error}"
            )
        if not (found := self._followed(then.target, then.label, commit, is_numbered(text))):
            if self._repository.partial:
                raise NoteTargetLost("is gone, or cannot be traced in this clone; clone without --filter.")
            numbers = self._worth_following(then.target, commit)
            end, left = self.follower.trace(commit, then.target.path, numbers, self._repository.commit)
            raise _gone("" if left else end)
        return found

    def has_other_values(self, text: str, commit: str, confirmed_in: str, now: Target) -> bool:
        """Whether some lines or a constant have had a value changed since the commit `confirmed_in`."""
        constants = self._repo.code.constants_by_path.get(now.path, ())
        if not now.lines or (now.form != "lines" and all(one.id != now.node for one in constants)):
            return False
        if not ((then := self._then(text, commit, whole=False).target) and then.lines):
            return False
        numbers, values = self._worth_following(then, commit), set()
        for until in (confirmed_in, self._repository.commit):
            end, found = self.follower.trace(commit, then.path, numbers, until)
            if not found:
                return False
            first, last = _together([line for line in found.lines if line], len(numbers))
            lines = self.follower.text(end, found.path).split("\n")[first - 1 : last]
            values.add(values_in("\n".join(lines), found.path))
        return len(values) > 1

    def _worth_following(self, then: Target, commit: str) -> list[int]:
        """A blank line or a lone bracket is like any other, and would be followed to anywhere."""
        if not then.lines:
            return []
        text, span = (
            self.follower.text(commit, then.path).split("\n"),
            range(then.lines[0], then.lines[1] + 1),
        )
        numbers = [line for line in span if HAS_WORD(text[line - 1].encode(errors="replace"))] or list(span)
        return numbers[:_MOST_LINES_FOLLOWED] if then.form == "symbol" else numbers

    def _followed(self, then: Target, label: str, commit: str, was_numbered: bool) -> Target | None:
        files = self._repo.snapshot.files
        if not then.lines:
            found = self.follower.follow(commit, then.path)
            path = found.path if found else self._repo.today(then.path)
            return Target(path, path, None, "file") if path and path in files else None
        span, numbers = range(then.lines[0], then.lines[1] + 1), self._worth_following(then, commit)
        found = self.follower.follow(commit, then.path, numbers)
        found = found if found and found.path in files else None
        if part := PartId.parse(then.node):
            return self._part(part, found)
        if then.form == "symbol":
            symbol = self._symbol(NodeId.parse(then.node), label, found)
            # Stubs that were added since have taken its id, and may have taken its first line.
            if symbol and symbol.implementation and not was_numbered:
                symbol = self._repo.code.symbols[symbol.implementation]
            return target_of(symbol) if symbol else None
        if not found:
            return None
        first, last = _together([line for line in found.lines if line], len(span))
        if list(found.lines) == [line + first - numbers[0] for line in numbers]:  # It only shifted.
            first, last = max(first + span[0] - numbers[0], 1), last + span[-1] - numbers[-1]
            last = min(last, files[found.path].text.removesuffix("\n").count("\n") + 1)
        else:
            last = _with_closing_brackets(files[found.path].text.split("\n"), first, last)
        around = innermost(
            [one for one in self._repo.code.by_path.get(found.path, ()) if one.end >= last], first
        )
        return Target(around.id if around else found.path, found.path, (first, last), "lines")

    def _symbol(self, was: NodeId, label: str, found: Followed | None) -> Symbol | None:
        """Its name counts before its lines, which may have gone into a function that it now calls."""
        code, name = self._repo.code, was.qualified_name.rpartition(".")[2]
        holder, share = None, 0.0
        if found:
            alike = [*code.by_path.get(found.path, ()), *code.constants_by_path.get(found.path, ())]
            alike = [one for one in alike if one.label == label]
            holders = Counter(one for line in found.lines if line and (one := innermost(alike, line)))
            for holder, count in holders.most_common(1):  # noqa: B007
                share = count / len(found.lines)
        if holder and holder.name == name:
            return holder
        if same := code.with_constants.get(str(NodeId(self._repo.today(was.path) or was.path, was.name))):
            return same
        if holder and share >= 0.5:
            return holder
        namesakes = [one for one in code.by_name.get(name.lower(), ()) if one.node_id.name == was.name]
        role = role_of(was.path)
        return namesakes[0] if len(namesakes) == 1 and role_of(namesakes[0].path) == role else None

    def _part(self, was: PartId, found: Followed | None) -> Target | None:
        """The one that is now declared on its lines. Routes that share those are told apart by method."""
        parts = [
            part
            for part in self._repo.code.application
            if found and part.label == was.label and part.declared.path == found.path
            if any(part.declared.start <= line <= part.declared.end for line in found.lines)
        ]
        parts = [part for part in parts if part.name.split()[:1] == was.name.split()[:1]] or parts
        return resolve_target(self._catalog_of_today, parts[0].id) if len(parts) == 1 else None

    def _folder(self, name: str, paths: list[str], commit: str) -> Target:
        if not any(path.startswith(f"{name}/") for path in self._repo.snapshot.files):
            moves = ((path[len(name) :], self._repo.today(path) or "") for path in paths)
            folders = Counter(now.removesuffix(inner) for inner, now in moves if now.endswith(inner))
            if not folders:
                last = ("rev-list", "-1", self._repository.commit, "--", name)
                raise _gone(self._repository.run("--literal-pathspecs", *last).decode().strip())
            name = folders.most_common(1)[0][0]
        return Target(f"package:{name}", "", None, "page")

    def _then(self, text: str, commit: str, whole: bool) -> _Then:
        def resolve() -> bytes:
            paths = self._tree(commit) if whole else self._mentioning(text, commit)
            try:
                catalog = self._catalog_at(commit, paths, is_parsed=not lines_in(text))
                target = resolve_target(catalog, text)
            except UsageError as error:
                return msgspec.msgpack.encode(
                    _Then(None, error=" ".join([str(error), *error.candidates[:5]]))
                )
            symbol = catalog.symbols.get(target.node)
            return msgspec.msgpack.encode(_Then(target, symbol.label if symbol else ""))

        key = content_key(text, commit, whole, self._filter.version, self._read_despite_name)
        packed = (
            resolve()
            if self._repository.partial
            else self._cache.memoize_one("note-targets", bytes, key, resolve)
        )
        return msgspec.msgpack.decode(packed, type=_Then)

    def _mentioning(self, text: str, commit: str) -> list[str]:
        """The files that the target may name, and those that have its last word."""
        file = posixpath.basename(NodeId.parse((lines_in(text) or (text,))[0]).path.replace("\\", "/"))
        if named := [path for path in self._tree(commit) if posixpath.basename(path) == file]:
            return named
        with suppress(GitFailed):  # It fails where nothing matches.
            for word in [] if lines_in(text) else re.findall(r"\w+", text)[-1:]:
                listed = self._repository.run("grep", "-l", "-z", "-I", "-w", "-F", "-e", word, commit)
                return [path_text(row).partition(":")[2] for row in listed.split(b"\0") if row]
        return []

    def _tree(self, commit: str) -> list[str]:
        if commit not in self._trees:
            listed = self._repository.run("ls-tree", "-r", "-z", "--name-only", commit).split(b"\0")
            self._trees[commit] = [path_text(path) for path in listed if path and b"\n" not in path]
        return self._trees[commit]

    def _catalog_at(self, commit: str, paths: Iterable[str], is_parsed: bool) -> Catalog:
        today = self._repo.snapshot
        paths = sorted(path for path in paths if path in today.files or not skipped_for_name(path))
        if (key := content_key(commit, paths, is_parsed)) not in self._catalogs:
            files = {
                path: SourceFile(path, content_key(text), self._filter.clean(text, path), role_of(path))
                for path, text in zip(paths, list(self.follower.texts(commit, paths)), strict=True)
                if text and not self._filter.withholds(path, text)
            }
            snapshot = Snapshot(commit, today.name, files)
            code = read_code(snapshot, self._cache)[0] if is_parsed else CodeGraph()
            self._catalogs[key] = self._catalog(snapshot, code)
        return self._catalogs[key]

    @cached_property
    def _read_despite_name(self) -> list[str]:
        """Today's files decide which of an earlier commit's are read, so the cache must know of them."""
        return sorted(filter(skipped_for_name, self._repo.snapshot.files))

    @cached_property
    def _catalog_of_today(self) -> Catalog:
        return self._catalog(self._repo.snapshot, self._repo.code)

    def _catalog(self, snapshot: Snapshot, code: CodeGraph) -> Catalog:
        """A catalog of the code alone, so that a note's target is read by the rules of `wikigen why`."""
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="wikigen-")))
        write_catalog(folder, Corpus(snapshot, code, History(), Knowledge(), {}), (), Forge())
        catalog = Catalog(folder)
        self._stack.callback(catalog.close)
        return catalog


def _gone(removed_in: str) -> NoteTargetLost:
    since = f" since commit {removed_in[:SHORT_COMMIT]}, which removed it" if removed_in else ""
    return NoteTargetLost(f"is gone{since}; change its target or remove it.")


def _with_closing_brackets(lines: list[str], first: int, last: int) -> int:
    """The last line, counting those that only close what the lines opened, as after a call is wrapped."""
    while last < len(lines) and _CLOSING.fullmatch(lines[last]):
        text = "".join(lines[first - 1 : last])
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
        last += 1
    return last


def _together(lines: list[int], length: int) -> tuple[int, int]:
    """The ends of the largest group, since a line that went far off must not take in all between."""
    groups: list[list[int]] = []
    for line in sorted(lines):
        if groups and line - groups[-1][-1] <= length + 10:
            groups[-1].append(line)
        else:
            groups.append([line])
    largest = max(groups, key=len)
    return largest[0], largest[-1]
