"""Redacting the names of excluded files and folders where other text mentions them."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, partial
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from wikigen.text.exclusion import Exclusion
from wikigen.text.secrets import REDACTED
from wikigen.text.secrets.files import syntax_of

_PATH = r"(?<![\w.@~+%/\\-])(?:[a-z]+://|[A-Z]:(?=[/\\]))?[\w@~+%-]*+[./\\][\w.@~+%/\\-]*"
# In Chinese a path has no spaces around it, so text that is not ASCII is read in both ways.
_PATHS = (re.compile(_PATH, re.ASCII), re.compile(_PATH))
_PLAIN_NAME = re.compile(r"[\w.@~+/-]+", re.ASCII)
_FORGE_LINK = re.compile(r"://(raw\.|.*/(blob|tree|raw|blame|edit|commits|src|browse)/)")
_PATTERN_FILES = re.compile(r"(^|/)(CODEOWNERS|\.\w*ignore|\.gitattributes)$")
_SETTINGS_FILES = ("wikigen.toml", "pyproject.toml")


class ExcludedMentions:
    def __init__(self, exclusion: Exclusion, paths: Collection[str], earlier_paths: Collection[str]) -> None:
        self._exclusion = exclusion
        self._files = frozenset(filter(exclusion.matches, (*paths, *earlier_paths)))
        public = set(paths) - self._files
        public_folders = _folders(public)
        self._folders = _folders(self._files) - public_folders
        # A name that a published file has too, such as README.md, gives nothing away.
        endings = {ending for path in self._files for ending in _endings(path)}
        self._names = frozenset(endings.difference(*map(_endings, public)))
        self._public = public | public_folders
        self._verdicts: dict[str, bool] = {}

    @property
    def hidden(self) -> list[list[str]]:
        """Changes when a name is hidden that was not, or the other way round."""
        return [sorted(self._names), sorted(self._folders), sorted(self._files)]

    def redact(self, text: str, path: str) -> str:
        if _PATTERN_FILES.search(path):
            text = "\n".join(
                REDACTED if self._is_rule_for_excluded(line) else line for line in text.split("\n")
            )
        if path.endswith(_SETTINGS_FILES):
            for pattern in {pattern for patterns in self._exclusion.lists for pattern in patterns if pattern}:
                text = text.replace(f'"{pattern}"', f'"{REDACTED}"').replace(f"'{pattern}'", f"'{REDACTED}'")
        text = self._unusual_names.sub(REDACTED, text)
        for paths in _PATHS[: 1 if text.isascii() else 2]:
            text = paths.sub(partial(self._redacted, is_code=syntax_of(path) == "code"), text)
        return text

    def _redacted(self, found: re.Match[str], is_code: bool) -> str:
        mention = found[0].rstrip(".\\")
        is_call = is_code and found.string.startswith("(", found.end()) and "/" not in mention
        if mention not in self._verdicts:
            self._verdicts[mention] = self._is_excluded(mention)
        return REDACTED + found[0][len(mention) :] if self._verdicts[mention] and not is_call else found[0]

    def _is_excluded(self, mention: str) -> bool:
        path = re.sub(r"[/\\]+", "/", unquote(mention))
        is_link = "://" in mention
        relative = re.sub(r"^(\.\.?/)+", "", path)
        if relative.rstrip("/") in self._public:
            return False
        if "/" not in path:
            bare = {path, path.strip("._"), path.rpartition(".")[0]}
            return any("." in name and name in self._names for name in bare)
        is_absolute = is_link or bool(re.match(r"[/~]|[A-Z]:", path))
        if not is_absolute and self._exclusion.matches(relative):
            return True
        # Where the repository starts in a longer path is unknown, so each of its endings is tried.
        is_ours = not is_link or bool(_FORGE_LINK.search(mention))
        is_on_disk = bool(re.match(r"~|[A-Z]:|/(home|Users|root|srv|opt|var|tmp|mnt|builds|work\w*)/", path))
        is_file = "." in path.rpartition("/")[2]
        for ending in _endings(path.rstrip("/")) if is_ours else ():
            if ending in self._public and "/" in ending:
                return False
            is_folder = ending in self._folders and (
                is_link or is_on_disk or "/" in ending or path.endswith("/")
            )
            is_name = ending in self._names and ("/" in ending or is_file)
            if is_folder or is_name or (is_file and "/" in ending and self._exclusion.matches(ending)):
                return True
        return any("/" in ending and ending in self._files for ending in _endings(path))

    def _is_rule_for_excluded(self, line: str) -> bool:
        """Whether a line of CODEOWNERS or of an ignore file is about excluded paths alone."""
        pattern = re.split(r"(?<!\\)\s", line.strip())[0].replace("\\", "").strip("!/")
        folder = re.sub(r"(/\*+)+$", "", pattern).removeprefix("**/")
        if not folder or folder.startswith("#") or folder in self._public:
            return False
        return folder in self._folders or folder in self._names or self._exclusion.matches(pattern)

    @cached_property
    def _unusual_names(self) -> re.Pattern[str]:
        """Names that are no single path-like word: those with spaces or other scripts, or without a dot."""
        names = {name for name in self._names if not _PLAIN_NAME.fullmatch(name) and re.search("[./]", name)}
        names |= {f"{folder}/" for folder in self._folders if not _PLAIN_NAME.fullmatch(folder)}
        names |= {quote(name) for name in names}
        # A plain word, such as `notes`, is far more often a word than the name of that file.
        words = {name for name in self._names if re.fullmatch(r"[^\W_]+([_-][^\W_]+)+", name)}
        pattern = rf"(?<![\w-])(?:{_one_of(names)}[\w.%/-]*(?<!\.)|{_one_of(words)}(?![\w(-]))"
        return re.compile(pattern if names or words else r"\A(?!)", re.ASCII)


def _one_of(names: set[str]) -> str:
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return f"(?:{'|'.join(map(re.escape, longest_first))})" if names else "(?!)"


def _endings(path: str) -> Iterator[str]:
    """The path, and then the path without its first folder, and so on down to the bare name."""
    yield path
    yield from (path[slash.end() :] for slash in re.finditer("/", path))


def _folders(paths: Collection[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths} - {""}
    return parents | {str(folder) for parent in parents for folder in PurePosixPath(parent).parents[:-1]}
