"""From the change's base to the commit that the wiki describes, so that a review needs no rebuild."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from wikigen.errors import UsageError
from wikigen.git.identity import IdentityCheck, identity_of
from wikigen.git.repository import path_text
from wikigen.history.line_mapping import LineMapping
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.files import Role, SourceFile
from wikigen.model.history import Commit, FileChange
from wikigen.reasons.file_lines import FileLines
from wikigen.review.checkout import Checkout, files_between
from wikigen.review.diff import EditedFile
from wikigen.storage.catalog import Catalog
from wikigen.text.bots import is_bot

FAR_APART = 50  # commits


class KnownFile:
    """A changed file that the wiki has too."""

    def __init__(self, catalog: Catalog, edit: EditedFile, source: SourceFile) -> None:
        self.edit, self.source, self.path = edit, source, source.path
        self.symbols = catalog.symbols_in.get(self.path)
        self.lines = FileLines(source, self.symbols, catalog.comment_lines.get(self.path) or ())

    @property
    def role(self) -> Role:
        return self.source.role

    def in_wiki(self, numbers: Iterable[int], even_edited: bool = False) -> dict[int, int]:
        """The base's lines by their numbers in the wiki. One edited since may have lost its reason."""
        if self.source.blob == self.edit.file.old_blob:
            return {number: number for number in numbers}
        mapped = ((self._mapping.to_old(number), number) for number in numbers)
        return {to.line: number for to, number in mapped if to and (even_edited or to.change != "edited")}

    @cached_property
    def disturbed(self) -> dict[int, int]:
        """The lines of code that the change edits or removes: in the wiki, and in the base."""
        lines = self.in_wiki(self.edit.disturbed)
        return {line: lines[line] for line in sorted(lines) if self.lines.code(line, line)}

    @cached_property
    def _mapping(self) -> LineMapping:
        return LineMapping(self.source.text, self.edit.old, self.path)


class WikiBase:
    def __init__(self, catalog: Catalog, checkout: Checkout) -> None:
        """Refuses a repository that is not the wiki's."""
        self._catalog, self._checkout, self._repository = catalog, checkout, checkout.repository
        self._has_commit = all(self._repository.blobs([catalog.commit]))
        if not (self._has_commit or self._shares_history()):
            raise UsageError(
                f"This is not the repository that the wiki of {catalog.title} describes; "
                "name that one with --repo, or this one's wiki with --wiki."
            )

    def path_of(self, path: str | None) -> str | None:
        """What the wiki calls a file of the base."""
        if path is None or path in self._catalog.roles:
            return path
        return renamed if (renamed := self._renames.get(path)) in self._catalog.roles else None

    def known(self, edits: Iterable[EditedFile]) -> Iterator[KnownFile]:
        for edit in edits:
            if edit.has_substance and (
                source := self._catalog.files.get(self.path_of(edit.file.old_path) or "")
            ):
                yield KnownFile(self._catalog, edit, source)

    def is_in_base(self, path: str) -> bool:
        base = self._checkout.base
        if base is None or base == self._catalog.commit:
            return base is not None
        request = f"{base}:{path}\n".encode()
        return not self._repository.run("cat-file", "--batch-check", stdin=request).endswith(b"missing\n")

    def newer_commits(self, path: str, most: int) -> list[Commit]:
        """The last that changed the file between the wiki and the base. Only their files are known."""
        if not (self._has_commit and self._checkout.base):
            return []
        options = (
            f"-{most}",
            "--reverse",
            "--no-merges",
            "--no-renames",
            "--full-diff",
            "--name-status",
            "-z",
        )
        between = f"{self._catalog.commit}..{self._checkout.base}"
        log = self._repository.run(
            "--literal-pathspecs", "log", *options, "--format=%x01%H %aN", between, "--", path
        )
        commits = []
        for record in log.split(b"\x01")[1:]:
            header, *fields = map(path_text, record.split(b"\0"))
            key, _, author = header.partition(" ")
            pairs = zip(fields[::2], fields[1::2], strict=False)
            changes = tuple(FileChange(name, name, status.strip(), 0, 0) for status, name in pairs)
            commits.append(Commit(key, (), author, None, 0, "", changes, bot=is_bot(author)))
        return commits

    def warnings(self) -> Iterator[str]:
        wiki, base, head = self._catalog.commit, self._checkout.base, self._checkout.head
        if base is None or base == wiki:
            return
        if not self._has_commit:
            yield (
                f"This clone lacks {wiki[:SHORT_COMMIT]}, the commit of the wiki, so it may be far from the "
                "change; fetch it, or run `wikigen build` again."
            )
            return
        counts = self._repository.run("rev-list", "--count", "--left-right", f"{wiki}...{base}")
        ahead, behind = map(int, counts.split())
        if head and ahead and not self._repository.run("rev-list", "-1", head, f"^{wiki}"):
            yield (
                "The wiki was built after this change, so it lacks the lines that the change removes; "
                f"build one with --rev {base[:12]}."
            )
        elif ahead + behind >= FAR_APART:
            remedy = "run `wikigen build` again" if behind >= ahead else "bring the branch up to date"
            yield (
                f"The wiki ({wiki[:SHORT_COMMIT]}) and the change's base ({base[:SHORT_COMMIT]}) are "
                f"{ahead + behind:,} commits apart, so the reasons for lines that differ between them are "
                f"missing; {remedy}."
            )

    def _shares_history(self) -> bool:
        """The wiki may be newer than the clone, or the clone too shallow to show any commit of it."""
        recent = self._repository.run("rev-list", "-2000", "HEAD").decode().split()
        if self._catalog.commits.many(recent):
            return True
        blobs = {file.path: file.blob for file in self._catalog.files.all()}
        return IdentityCheck(self._repository).is_same(identity_of((self._catalog.commit,), blobs))

    @cached_property
    def _renames(self) -> dict[str | None, str | None]:
        base = self._checkout.base
        files = (
            files_between(self._repository, self._catalog.commit, base) if base and self._has_commit else ()
        )
        return {file.new_path: file.old_path for file in files}
