"""Links to where the repository is hosted, and to its tracker. Only http(s) addresses come out of here."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote, urlsplit

if TYPE_CHECKING:
    from wikigen.config import Settings

# "other" is a host that does not tell what it runs; it gets the paths that GitHub and GitLab both answer.
ForgeKind = Literal["github", "gitlab", "bitbucket", "bitbucket-server", "azure", "gitea", "other"]
GITHUB = "https://github.com"
GITLAB = "https://gitlab.com"


@dataclass(frozen=True, slots=True)
class _UrlTemplates:
    commit: str
    file: str
    lines: str
    issue: str | None
    pull: str
    pull_sign: str = "#"  # "!" where pull requests and issues are numbered apart


_GITHUB_PATHS = _UrlTemplates("/commit/{}", "/blob/{commit}/{path}", "#L{}-L{}", "/issues/{}", "/pull/{}")
_PATHS: dict[ForgeKind, _UrlTemplates] = {
    "github": _GITHUB_PATHS,
    "other": _GITHUB_PATHS,
    "gitea": _UrlTemplates(
        "/commit/{}", "/src/commit/{commit}/{path}", "#L{}-L{}", "/issues/{}", "/pulls/{}"
    ),
    "gitlab": _UrlTemplates(
        "/-/commit/{}", "/-/blob/{commit}/{path}", "#L{}-{}", "/-/issues/{}", "/-/merge_requests/{}", "!"
    ),
    "bitbucket": _UrlTemplates(
        "/commits/{}", "/src/{commit}/{path}", "#lines-{}:{}", "/issues/{}", "/pull-requests/{}", "!"
    ),
    "bitbucket-server": _UrlTemplates(
        "/commits/{}", "/browse/{path}?at={commit}", "#{}-{}", None, "/pull-requests/{}", "!"
    ),
    "azure": _UrlTemplates(
        "/commit/{}", "?path=/{path}&version=GC{commit}", "&line={}&lineEnd={}", None, "/pullrequest/{}", "!"
    ),
}
# Where to edit a file and where to create one. A forge with no such address shows the file or the tree.
_GITHUB_EDITING = ("/edit/{branch}/{path}", "/new/{branch}?filename={path}")
_EDITING: dict[ForgeKind, tuple[str, str]] = {
    "github": _GITHUB_EDITING,
    "other": _GITHUB_EDITING,
    "gitea": ("/_edit/{branch}/{path}", "/_new/{branch}?filename={path}"),
    "gitlab": ("/-/edit/{branch}/{path}", "/-/new/{branch}?file_name={path}"),
    "bitbucket": ("/src/{branch}/{path}?mode=edit&spa=0&at={branch}", "/src/{branch}/"),
    "bitbucket-server": ("/browse/{path}?at={branch}", "/browse?at={branch}"),
    "azure": ("?path=/{path}&version=GB{branch}", "?version=GB{branch}"),
}

_HOST = r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}"
_REMOTE = re.compile(
    rf"(?P<scheme>https?|ssh|git)://(?:[^/\s]*@)?(?P<host>{_HOST})(?P<port>:\d+)?/(?P<path>[\w.%~/-]+)"
    rf"|[\w.-]+@(?P<short_host>{_HOST}):(?P<short_path>[\w.%~-][\w.%~/-]*)",
    re.ASCII,
)
_PUBLIC_HOSTS = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}

_NUMBER = r"[1-9][0-9]{0,8}(?![0-9A-Za-z_])"
_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_REFERENCE = re.compile(
    r"(?P<url>https?://[^\s<>\"'`|()\[\]{}\\\u3000-\u9fff\uff00-\uffef]{1,500})"
    r"|[:{](?P<role>issue|issues|gh|bug|ticket|pr|pull)[:}]`(?P<listed>[^`\n]{1,80})`"
    rf"|(?<![A-Za-z0-9_./-])(?P<project>{_NAME}(?:/{_NAME}){{1,8}})(?P<sign>[#!])(?P<theirs>{_NUMBER})"
    rf"|(?:(?<![A-Za-z0-9_&#\\])#|(?<![A-Za-z0-9_/-])(?i:gh-|(?:gh|pr|issue|AB)#))(?P<ours>{_NUMBER})"
    rf"|(?:(?<![^\s(\[])(?P<bang>!)|(?<=Merged )PR )(?P<request>{_NUMBER})"
    rf"|(?<![A-Za-z0-9])(?P<key>[A-Z][A-Z0-9_]{{0,19}})-{_NUMBER}"
)
_TICKET_URL = re.compile(
    rf"https?://{_HOST}(?::\d+)?/(?P<project>{_NAME}(?:/{_NAME}){{1,8}}?)(?:/-)?"
    r"/(?P<what>issues|work_items|discussions|pulls?|merge_requests|pull-requests|pullrequest)"
    rf"/(?P<number>{_NUMBER})"
)
_GERRIT_URL = re.compile(rf"https?://(?P<host>{_HOST})(?::\d+)?/(?:\S*/)?(?P<number>{_NUMBER})/?")
_LISTED = re.compile(rf"(?:({_NAME}/{_NAME})#)?({_NUMBER})")
_MERGES = re.compile(
    r"(?:^(?:Merge pull request|Merge PR|Merged|(?:Auto|Rollup) merge of|Pull request|See merge request"
    r"|Merge(?: #\d+)*|Reviewed-on:|PR-URL:|Pull[- ]Request(?: resolved)?:)|\(pull request) \Z",
    re.MULTILINE | re.IGNORECASE,
)
_CLOSES = re.compile(
    r"\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)):?\s+(?:issue )?\Z", re.I
)
_PULL_WORD = re.compile(r"\b(?:PR|pull request) \Z", re.IGNORECASE)
_SQUASHED = re.compile(r"\)\.?[ \t\r]*(?:\n|\Z)")
_DIGIT = re.compile("[1-9]")
_LOOK_BACK = 200


@dataclass(frozen=True, slots=True)
class Mention:
    """A reference to a pull request or ticket, and where in the text it stands."""

    start: int
    end: int
    ref: str  # owner/name#123, group/name!123, a tracker's key, or #123 when the repository has no name
    url: str | None
    pull: bool = False  # the wording shows that it is a pull request; a bare #123 may be one too
    merges: bool = False  # read as a commit message, the text says that the commit merged it
    closes: bool = False  # it follows a closing keyword


@dataclass(frozen=True)
class Forge:
    web: str | None = None  # the repository's home page
    kind: ForgeKind = "other"
    project: str = ""  # owner/name
    tracker: str | None = None
    tracker_keys: tuple[str, ...] = ()
    branch: str = field(default="main", repr=False)  # Caches are keyed by the rest, and do not depend on it.

    def commit_url(self, commit: str) -> str | None:
        return self.web and self.web + _PATHS[self.kind].commit.format(quote(commit))

    def file_url(self, commit: str, path: str, lines: tuple[int, int] | None = None) -> str | None:
        paths = _PATHS[self.kind]
        file = paths.file.format(commit=quote(commit), path=quote(path, errors="replace"))
        return self.web and self.web + file + (paths.lines.format(*lines) if lines else "")

    def edit_url(self, path: str, exists: bool) -> str | None:
        edit, create = _EDITING[self.kind]
        names = {"branch": quote(self.branch, errors="replace"), "path": quote(path, errors="replace")}
        return self.web and self.web + (edit if exists else create).format(**names)

    def mentions(self, text: str) -> list[Mention]:
        """In order and without overlaps. One that is written as an address spans the whole address."""
        if not _DIGIT.search(text):  # far quicker to find, and every reference has one
            return []
        return [mention for found in _REFERENCE.finditer(text) for mention in self._read(text, found)]

    def ref_of(self, number: str, pull: bool, project: str | None = None) -> str:
        """What `mentions` gives for the pull request or ticket of that number."""
        return (self._numbered(number, pull, project) if pull or project else self._ticket(number))[0]

    def _read(self, text: str, found: re.Match[str]) -> list[Mention]:
        if found["role"]:
            return self._listed(found)
        start, end = found.span()
        # On GitLab, a subject that ends in `(#12)` names an issue.
        may_be_squash = self.kind != "gitlab" or "#" not in found[0]
        merges = _follows(_MERGES, text, start) or (may_be_squash and _ends_subject(text, start, end))
        pull = merges
        if found["url"]:
            url = found["url"].rstrip(".,;:!?*_")
            ref, pull = self._ref_of_url(url, merges)
            end, target = start + len(url), (ref, url) if ref else None
        elif found["project"]:
            pull = pull or found["sign"] == "!"
            target = self._numbered(found["theirs"], pull, found["project"], found["sign"])
        elif found["ours"]:
            pull = pull or found[0].upper().startswith("PR") or _follows(_PULL_WORD, text, start)
            on_forge = pull or found[0].upper().startswith("GH")
            target = self._numbered(found["ours"], pull) if on_forge else self._ticket(found["ours"])
        elif found["request"]:
            pull, in_use = True, not found["bang"] or merges or _PATHS[self.kind].pull_sign == "!"
            target = self._numbered(found["request"], True, sign=found["bang"]) if in_use else None
        else:
            # UTF-8 and SHA-256 look like keys too, so only those that the settings name count.
            target = (found[0], self._tracker_url(found[0])) if found["key"] in self.tracker_keys else None
        if target is None:
            return []
        return [Mention(start, end, *target, pull, merges and pull, _follows(_CLOSES, text, start))]

    def _listed(self, found: re.Match[str]) -> list[Mention]:
        """A role of reStructuredText or MyST, which may list several numbers."""
        pull = found["role"] in ("pr", "pull")
        mentions = []
        items = list(_LISTED.finditer(found.string, *found.span("listed")))
        for item in items:
            on_forge = pull or item[1] or found["role"] == "gh"
            target = self._numbered(item[2], pull, item[1]) if on_forge else self._ticket(item[2])
            start, end = found.span() if len(items) == 1 else item.span()
            mentions.append(Mention(start, end, *target, pull))
        return mentions

    def _ticket(self, number: str) -> tuple[str, str | None]:
        if self.tracker and not self.tracker_keys:
            return f"ticket-{number}", self._tracker_url(number)
        return self._numbered(number, pull=False)

    def _tracker_url(self, key: str) -> str | None:
        return self.tracker and self.tracker.replace("{id}", key)

    def _numbered(
        self, number: str, pull: bool, project: str | None = None, sign: str | None = None
    ) -> tuple[str, str | None]:
        paths = _PATHS["gitlab" if sign == "!" and self.kind == "other" else self.kind]
        ref = f"{project or self.project}{'!' if sign == '!' or (pull and paths.pull_sign == '!') else '#'}"
        web = self.web
        if web and project and project != self.project:
            web = web.removesuffix(self.project) + project if web.endswith(self.project) else None
        if web and not pull and self.kind == "azure":
            return ref + number, f"{web.partition('/_git/')[0]}/_workitems/edit/{number}"
        path = paths.pull if pull else paths.issue
        return ref + number, web and path and web + path.format(number)

    def _ref_of_url(self, url: str, merges: bool) -> tuple[str | None, bool]:
        before, _, after = (self.tracker or "").partition("{id}")
        if before and url.startswith(before):
            key = re.match(rf"(?:[A-Z][A-Z0-9_]*-)?{_NUMBER}", url[len(before) :])
            if key and url.startswith(after.rstrip("/"), len(before) + key.end()):
                return (f"ticket-{key[0]}" if key[0].isdigit() else key[0]), False
        if ticket := _TICKET_URL.match(url):
            ours = self.web and url.lower().startswith(self.web.lower() + "/")
            is_pull = ticket["what"] not in ("issues", "work_items", "discussions")
            sign = "!" if is_pull and ticket["what"] not in ("pull", "pulls") else "#"
            project = self.project if ours else ticket["project"]
            return f"{project}{sign}{ticket['number']}", is_pull
        if merges and (change := _GERRIT_URL.fullmatch(url)):
            return f"{change['host']}!{change['number']}", True
        return None, False


def _follows(words: re.Pattern[str], text: str, start: int) -> bool:
    return bool(words.search(text, max(0, start - _LOOK_BACK), start))


def _ends_subject(text: str, start: int, end: int) -> bool:
    """Whether the reference is the `(#123)` that ends the subject of a squash merge."""
    return (
        text[start - 1 : start] == "(" and bool(_SQUASHED.match(text, end)) and text.find("\n", 0, start) < 0
    )


def github_root(github_url: str | None) -> str:
    """The home page of the server that the user named, whether they gave that or its API's address."""
    root = re.sub(r"/(api(/v3|/graphql)?|graphql)$", "", github_url or GITHUB)
    return re.sub(r"^https://api\.(?=github\.com$|[\w-]+\.ghe\.com$)", "https://", root)


def gitlab_root(gitlab_url: str | None) -> str:
    return (gitlab_url or GITLAB).removesuffix("/api/v4")


def forge_of(remote: str | None, settings: "Settings", branch: str = "main") -> Forge:
    web, kind, project = _hosted_at(remote or "")
    if settings.github:
        web, kind, project = (
            f"{github_root(settings.github_url)}/{settings.github}",
            "github",
            settings.github,
        )
    elif settings.gitlab or (settings.gitlab_url and project and kind in ("gitlab", "other")):
        root = gitlab_root(settings.gitlab_url)
        if (remote or "").startswith("http"):  # Only such a remote has the server's relative URL root in it.
            project = project.removeprefix(urlsplit(root).path.lstrip("/") + "/")
        project = settings.gitlab or project
        web, kind = f"{root}/{project}", "gitlab"
    elif settings.github_url and project and kind == "other":
        web, kind = f"{github_root(settings.github_url)}/{project}", "github"
    return Forge(web, kind, project, settings.tracker, settings.tracker_keys, branch)


def _hosted_at(remote: str) -> tuple[str | None, ForgeKind, str]:
    found = _REMOTE.fullmatch(remote)
    if not found:
        return None, "other", ""
    host = _web_host((found["host"] or found["short_host"]).lower())
    parts = (found["path"] or found["short_path"]).strip("/").removesuffix(".git").split("/")
    over_http = (found["scheme"] or "").startswith("http")
    root = f"{found['scheme']}://{host}{found['port'] or ''}" if over_http else f"https://{host}"
    if len(parts) < 2 or not all(part.strip(".") for part in parts):
        return None, "other", ""
    if parts[0] == "v3" and len(parts) == 4 and host.endswith(("azure.com", "visualstudio.com")):
        root, parts = "https://dev.azure.com", [*parts[1:3], "_git", parts[3]]
    if "_git" in parts:
        return f"{root}/{'/'.join(parts)}", "azure", "/".join([part for part in parts if part != "_git"][-2:])
    project, kind = "/".join(parts), _kind_of(host)
    if (parts[0] == "scm" and len(parts) == 3) or (kind == "bitbucket" and host != "bitbucket.org"):
        return (
            f"{root}/projects/{parts[-2].upper()}/repos/{parts[-1]}",
            "bitbucket-server",
            "/".join(parts[-2:]),
        )
    # A plain ssh server or a host alias has no pages to link to.
    has_pages = over_http or ("." in host and (kind != "other" or found["short_host"] or len(parts) == 2))
    return (f"{root}/{project}" if has_pages else None), kind, project


def _web_host(host: str) -> str:
    """Sees through `ssh.github.com`, and through aliases of ssh's such as `github.com-work`."""
    for name, public in _PUBLIC_HOSTS.items():
        if re.fullmatch(rf"(?:(?:ssh|altssh|www)\.)?(?:{re.escape(public)}|{name})(?:-[\w-]+)?", host):
            return public
    return host


def _kind_of(host: str) -> ForgeKind:
    signs: dict[str, ForgeKind] = {
        "github": "github", ".ghe.com": "github", "gitlab": "gitlab", "bitbucket": "bitbucket",
        "gitea": "gitea", "forgejo": "gitea", "codeberg": "gitea",
    }  # fmt: skip
    return next((kind for sign, kind in signs.items() if sign in host), "other")
