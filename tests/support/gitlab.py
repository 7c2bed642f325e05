"""A GitLab on loopback, after its REST API's reference and, where that is silent, its source.

    with GitLab("acme/pay/shop") as gitlab:
        gitlab.issue(18, "Payments hang", discussions=[[note("It is because ...", "mia")]])
        gitlab.merge_request(31, "Tweak", "Closes #18", squash_commit_sha=commit_id, closes=[18])
        repo.build(**gitlab.settings)    # with gitlab.environment set

The records are plain dictionaries in GitLab's field names, and a discussion is a list of notes: change one,
then call `touch`. GitLab does not do that when a note is deleted.
"""

import re
import time
import zlib
from datetime import UTC, datetime, timedelta
from itertools import count
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from tests.support.loopback import Answer, LoopbackForge

_OWN = ("discussions", "commits", "diffs", "closes_issues")  # Each takes a request of its own.
_PAGING = {"page", "per_page"}
_FILTERS = {"state", "scope", "order_by", "sort", "updated_before", "iids[]"}
_NOT_FOUND = Answer(404, {"message": "404 Not found"})


def user(name):
    return {"id": zlib.crc32(name.encode()), "username": name, "name": name.title(), "state": "active"}


def note(body, author="visitor", **fields):
    plain = {"type": None, "system": False, "internal": False, "confidential": False}
    return plain | {"body": body, "author": user(author)} | fields


def on_lines(path, line, head, *notes, start=None, base="0" * 40, removed=False):
    """An inline discussion. Every note of it has the position, and none has the code."""
    side = "old_line" if removed else "new_line"
    empty = {"old_line": None, "new_line": None}
    position = empty | {
        "base_sha": base, "start_sha": base, "head_sha": head, "old_path": path, "new_path": path,
        "position_type": "text" if line else "file", side: line,
        "line_range": start and {"start": empty | {side: start}, "end": empty | {side: line}},
    }  # fmt: skip
    return [each | {"type": "DiffNote", "position": position} for each in notes]


def throttled(seconds):
    headers = {
        "Retry-After": seconds,
        "RateLimit-Remaining": 0,
        "RateLimit-Reset": int(time.time() + seconds),
    }
    return Answer(429, "Retry later\n", headers)


class GitLab(LoopbackForge):
    token = "glpat-" + "Lo0pback" * 2 + "Test"
    id = 81

    def __init__(self, project="acme/pay/shop", root=""):
        self.project, self.root = project, root  # the latter is a relative URL root, such as /gitlab
        self.former_names = []
        self.threads = {"merge_requests": {}, "issues": {}}  # each by number
        self.roles = {"mia": 40, "ben": 30, "guest": 10}
        self.files = {}  # by commit and path
        self.turned_off = set()  # of the keys of `threads`
        self.requests = []  # every one that came, with whatever token
        self.budget = None  # requests, after which it is throttled for an hour
        self.most_counted = 10_000
        self.page_size = 100  # of all but listings; lower it to need pages with little data
        self.external_url = None  # what its links and redirects begin with, if not its real address
        self.fault = lambda address: None  # may return an Answer, or raise ConnectionError to hang up
        self.clock = datetime(2024, 1, 1, microsecond=123_456, tzinfo=UTC)
        self.step = timedelta(minutes=2)
        self._ids = count(1001)

    def issue(self, number, title, description=None, author="visitor", state="closed", **fields):
        own = {"confidential": False, "moved_to_id": None, "_links": {"closed_as_duplicate_of": None}}
        return self._add("issues", number, title, description, author, state, own | fields)

    def merge_request(
        self, number, title, description=None, author="visitor", state="merged", commits=(), files=(),
        closes=(), **fields,
    ):  # fmt: skip
        """`commits` are pairs of an id and a subject, the oldest first."""
        own = {
            "sha": commits[-1][0] if commits else "f" * 40,
            "merge_commit_sha": None,
            "squash_commit_sha": None,
            "commits": [{"id": commit, "title": subject} for commit, subject in reversed(commits)],
            "diffs": [{"old_path": path, "new_path": path, "diff": ""} for path in files],
            "closes_issues": list(closes),
        }
        return self._add("merge_requests", number, title, description, author, state, own | fields)

    def touch(self, thread):
        for discussion in thread["discussions"]:
            for each in discussion:
                each.setdefault("id", next(self._ids))
                each.setdefault("created_at", _shown(self._tick()))
        thread["updated_at"] = self._tick()
        return thread

    def rename(self, project):
        self.former_names.append(self.project)
        self.project = project

    @property
    def address(self):
        return self.url + self.root

    @property
    def settings(self):
        return {"gitlab": self.project, "gitlab_url": self.address}

    @property
    def environment(self):
        return {"GITLAB_TOKEN": self.token}

    def respond(self, address, headers, body):
        self.requests.append(address)
        parts = urlsplit(address)
        found = re.fullmatch(rf"{self.root}/api/v4/projects/([^/]+)/?(.*)", parts.path)
        if not found:
            return Answer(404, "<html>Not Found</html>")
        if headers.get("PRIVATE-TOKEN") != self.token:
            return Answer(401, {"message": "401 Unauthorized"})
        if self.budget is not None and len(self.requests) > self.budget:
            return throttled(3600)
        if played := self.fault(address):
            return played
        name = unquote(found[1]).lower()
        if name in self.former_names:
            location = f"{self.external_url or self.address}/api/v4/projects/{self.id}"
            return Answer(
                301, f"This resource has been moved permanently to {location}", {"Location": location}
            )
        if name not in (self.project.lower(), str(self.id)):
            return Answer(404, {"message": "404 Project Not Found"})
        return self._route(found[2].split("/"), parse_qs(parts.query), parts.path)

    def _route(self, route, query, path):
        if route[0] in self.turned_off:
            return Answer(403, {"message": "403 Forbidden"})
        match route:
            case [""]:
                levels = {
                    f"{kind}_access_level": "disabled" if kind in self.turned_off else "enabled"
                    for kind in self.threads
                }
                return Answer(200, {"id": self.id, "path_with_namespace": self.project} | levels)
            case ["members", "all"]:
                members = [user(name) | {"access_level": level} for name, level in self.roles.items()]
                wanted = [each for each in members if str(each["id"]) in query["user_ids[]"]]
                return self._page(wanted, query, path, self.page_size)
            case ["repository", "files", file, "raw"]:
                text = self.files.get((query["ref"][0], unquote(file)))
                return _NOT_FOUND if text is None else Answer(200, text, {"Content-Type": "text/plain"})
            case ["merge_requests" | "issues" as kind]:
                return self._page(self._listing(kind, query), query, path, 100)
            case [kind, number, part] if part in self.threads.get(kind, {}).get(int(number), {}):
                items = self.threads[kind][int(number)][part]
                if part == "discussions":
                    items = [{"id": f"{notes[0]['id']:040}", "notes": notes} for notes in items]
                if part == "closes_issues":  # Those of another tracker have only an id and a title.
                    issues = self.threads["issues"]
                    items = [self._record("issues", issues[n]) if n in issues else {"id": n} for n in items]
                return self._page(items, query, path, self.page_size)
        return _NOT_FOUND

    def _listing(self, kind, query):
        assert query.keys() <= _FILTERS | _PAGING and query["state"] == ["all"], query
        threads = list(self.threads[kind].values())
        if "iids[]" in query:
            threads = [thread for thread in threads if str(thread["iid"]) in query["iids[]"]]
        if "updated_before" in query:
            bound = datetime.fromisoformat(query["updated_before"][0])
            threads = [thread for thread in threads if thread["updated_at"] <= bound]
        order = query.get("order_by", ["created_at"])[0]
        threads.sort(key=lambda thread: (thread[order], thread["id"]), reverse=query.get("sort") != ["asc"])
        return [self._record(kind, thread) for thread in threads]

    def _record(self, kind, thread):
        shown = {name: _shown(value) for name, value in thread.items() if name not in _OWN}
        notes = sum(not each["system"] for discussion in thread["discussions"] for each in discussion)
        web_url = f"{self.address}/{self.project}/-/{kind}/{thread['iid']}"
        return shown | {"user_notes_count": notes, "web_url": web_url, "project_id": self.id}

    def _page(self, items, query, path, most):
        page, size = int(query.get("page", [1])[0]), min(int(query.get("per_page", [20])[0]), most)
        has_more = page * size < len(items)
        headers = {"X-Page": page, "X-Per-Page": size, "X-Next-Page": page + 1 if has_more else ""}
        if has_more:
            following = urlencode(query | {"page": page + 1}, doseq=True)
            headers["Link"] = f'<{self.external_url or self.url}{path}?{following}>; rel="next"'
        if len(items) <= self.most_counted:
            headers["X-Total"] = len(items)
        return Answer(200, items[(page - 1) * size : page * size], headers)

    def _add(self, kind, number, title, description, author, state, fields):
        thread = {
            "id": next(self._ids), "iid": number, "title": title, "description": description, "state": state,
            "author": user(author), "labels": [], "discussions": [], "created_at": self._tick(),
        } | fields  # fmt: skip
        self.threads[kind][number] = self.touch(thread)
        thread["closed_at"] = thread["updated_at"] if state == "closed" else None
        thread["merged_at"] = thread["updated_at"] if state == "merged" else None
        return thread

    def _tick(self):
        self.clock += self.step
        return self.clock


def _shown(value):
    """GitLab stores microseconds, and shows milliseconds."""
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value
