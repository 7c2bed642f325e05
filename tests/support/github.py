"""A GitHub on loopback. It validates each query against GitHub's published schema, and executes it there.

    with GitHub("acme/shop") as github:
        github.issue(18, "Payments hang", "They hang.", comments=[comment("It is because ...", "mia")])
        github.pull(31, "Tweak", "Resolves #18", merge=commit_id, closes=[18])
        monkeypatch.setenv("GITHUB_TOKEN", github.token)    # or cli(..., env=github.environment)
        repo.build(**github.settings)                       # or cli("build", *github.flags)

The records are plain dictionaries in GitHub's field names: change one, then call `touch`.
"""

import json
import time
from datetime import UTC, datetime, timedelta
from itertools import count

from graphql import GraphQLError, execute_sync, get_named_type, parse, validate

from tests.support.github_schema import MAX_NODES, cost_of, github_schema
from tests.support.loopback import Answer, LoopbackForge

LONGEST_COMMENT = 65_536
_LISTS = {"pullRequests": "PullRequest", "issues": "Issue", "discussions": "Discussion"}
_SINGLES = {"pullRequest": "PullRequest", "issue": "Issue", "discussion": "Discussion"}
_PATHS = {"PullRequest": "pull", "Issue": "issues", "Discussion": "discussions"}
_FRAGMENTS = {
    "IssueComment": "issuecomment-",
    "PullRequestReview": "pullrequestreview-",
    "PullRequestReviewComment": "discussion_r",
    "DiscussionComment": "discussioncomment-",
}


def comment(body, author="visitor", maintainer=False, **fields):
    """An author of None is a deleted account, and one that ends in [bot] is an app."""
    actor = author and {
        "__typename": "Bot" if author.endswith("[bot]") else "User",
        "login": author.removesuffix("[bot]"),
    }
    association = "MEMBER" if maintainer else "NONE"
    return {"body": body, "author": actor, "authorAssociation": association, "isMinimized": False} | fields


def inline(path, line, hunk, *comments, commit=None, start=None, side="RIGHT"):
    """A review thread. `hunk` is the diff down to the line that it is about."""
    shared = {"diffHunk": hunk, "originalCommit": commit and {"oid": commit}, "state": "SUBMITTED"}
    return {
        "path": path,
        "originalLine": line,
        "originalStartLine": start,
        "diffSide": side,
        "subjectType": "LINE" if line else "FILE",
        "comments": [shared | item for item in comments],
    }


def exhausted(seconds):
    """GitHub says that the hour's points are spent under HTTP 200."""
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time() + seconds))}
    return Answer(200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, headers)


def secondary_limit(**headers):
    """Under HTTP 200 too, and no `type` is promised."""
    return Answer(200, {"errors": [{"message": "You have exceeded a secondary rate limit."}]}, headers)


class GitHub(LoopbackForge):
    viewer = "github-actions[bot]"  # whose token it is
    token = "ghp_" + "Lo0pback" * 4 + "Test"

    def __init__(self, project="acme/shop"):
        self.project = project
        self.former_names = []  # GitHub goes on answering to them
        self.threads = {}  # by number
        self.most_threads = None  # in one query; more exceed the resource limits
        self.unseen_issues = set()  # numbers of closed issues that the token may not see
        self.queries = []  # every one that came, with whatever token
        self.invalid = []  # what the schema had against any of them
        self.points = 0  # spent so far
        self.budget = None  # points, after which it is exhausted for an hour
        self.page_size = 100  # lower it to need nested pages with little data
        self.fault = lambda query: None  # may return an Answer, or raise ConnectionError to hang up
        self.failing = lambda record, field: (
            False
        )  # whether that field is null, with an error beside the data
        self.may_write = True  # A fork's pull request gets a token that may not.
        self._nodes, self._ids = {}, count(1001)
        self._clock = datetime(2024, 1, 1, tzinfo=UTC)

    def issue(self, number, title, body="", author="visitor", state="CLOSED", **fields):
        reason = "COMPLETED" if state == "CLOSED" else None
        return self._add(
            "Issue", number, title, body, author, {"state": state, "stateReason": reason} | fields
        )

    def discussion(self, number, title, body="", author="visitor", **fields):
        return self._add("Discussion", number, title, body, author, {"closed": False} | fields)

    def pull(
        self, number, title, body="", author="visitor", merge=None, commits=(), files=(), closes=(), **fields
    ):
        """`commits` are pairs of an id and a subject. Without `merge` it was closed unmerged."""
        own = {
            "state": "MERGED" if merge else "CLOSED",
            "mergeCommit": merge and {"oid": merge},
            "commits": [{"commit": {"oid": oid, "messageHeadline": subject}} for oid, subject in commits],
            "files": [{"path": path} for path in files],
            "closingIssuesReferences": [{"number": n, "url": self._url("Issue", n)} for n in closes],
            "reviews": [],
            "reviewThreads": [],
        }
        return self._add("PullRequest", number, title, body, author, own | fields)

    def touch(self, number):
        """Give ids and times to whatever is new in a thread, and move its update time as GitHub would."""
        thread = self.threads[number]
        kind = "DiscussionComment" if thread["__typename"] == "Discussion" else "IssueComment"
        for item in thread["comments"]:
            for each in (item, *item.setdefault("replies", [])):
                self._register(each, kind, thread).setdefault("isAnswer", False)
        for item in thread.get("reviews", ()):
            self._register(item, "PullRequestReview", thread).setdefault("state", "COMMENTED")
        for item in thread.get("reviewThreads", ()):
            self._register(item, "PullRequestReviewThread", thread)
            for each in item["comments"]:
                self._register(each, "PullRequestReviewComment", thread)
        thread["updatedAt"] = self._tick()
        return thread

    def rename(self, project):
        """The update times of threads stay as they are."""
        for record in self._nodes.values():
            for item in (record, *record.get("closingIssuesReferences", ())):
                item["url"] = item["url"].replace(f"/{self.project}/", f"/{project}/")
        self.former_names.append(self.project)
        self.project = project

    @property
    def settings(self):
        return {"github": self.project, "github_url": self.url}

    @property
    def flags(self):
        return ["--github", self.project, "--github-url", self.url]

    @property
    def environment(self):
        return {"GITHUB_TOKEN": self.token}

    def __enter__(self):
        self._schema = github_schema()
        return super().__enter__()

    def __exit__(self, failure, *_):
        super().__exit__()
        assert failure or not self.invalid, f"GitHub would refuse a query: {self.invalid}"

    def respond(self, address, headers, body):
        return self.answer(address, headers.get("Authorization", ""), json.loads(body))

    def answer(self, path, authorization, request):
        query = request["query"]
        self.queries.append(query)
        if path != "/api/graphql":
            return Answer(404, {"message": "Not Found"})
        if authorization.partition(" ")[2] != self.token:
            return Answer(401, {"message": "Bad credentials"})
        if played := self.fault(query):
            return played
        document = parse(query, no_location=True)
        errors = [error.message for error in validate(self._schema, document)]
        points, nodes = (0, 0) if errors else cost_of(document)
        if errors := errors + [f"{nodes} nodes are past the limit"] * (nodes > MAX_NODES):
            self.invalid += errors
            return Answer(200, {"errors": [{"message": message} for message in errors]})
        if self.budget is not None and self.points + points > self.budget:
            return exhausted(3600)
        self.points += points
        result = execute_sync(
            self._schema, document, {}, variable_values=request.get("variables"), field_resolver=self._resolve
        )
        errors = [{"message": e.message, "path": e.path, **(e.extensions or {})} for e in result.errors or ()]
        self.invalid += [error["message"] for error in errors if "type" not in error]
        return Answer(200, {"data": result.data} | ({"errors": errors} if errors else {}))

    def _resolve(self, record, info, **arguments):
        name, parent = info.field_name, info.parent_type.name
        if self.failing(record, name):
            raise GraphQLError("Something went wrong", extensions={"type": "SERVICE_UNAVAILABLE"})
        if parent == "Mutation":
            return self._mutate(name, arguments["input"])
        if name == "viewerDidAuthor":
            return record["author"] == comment("", self.viewer)["author"]
        if parent == "Query" and name == "node":
            return self._nodes[arguments["id"]]
        if parent == "Query":
            names = [each.lower() for each in (self.project, *self.former_names)]
            is_ours = f"{arguments['owner']}/{arguments['name']}".lower() in names
            return {} if is_ours else _not_found("Repository")
        if name == "nameWithOwner":
            return self.project
        if "closingIssuesReferences" in info.path.as_list() and record.get("number") in self.unseen_issues:
            raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})
        if parent == "Repository" and name in _SINGLES:
            if self.most_threads and self.queries[-1].count("(number:") > self.most_threads:
                raise GraphQLError(
                    "Resource limits exceeded", extensions={"type": "RESOURCE_LIMITS_EXCEEDED"}
                )
            thread = self.threads.get(arguments["number"], {})
            return thread if thread.get("__typename") == _SINGLES[name] else _not_found(_SINGLES[name])
        if parent == "Repository":
            return self._listing(_LISTS[name], arguments)
        if "first" in arguments or get_named_type(info.return_type).name.endswith("Connection"):
            start = int(arguments.get("after") or 0)
            end = start + self._size(arguments)
            return _page(record[name][start:end], len(record[name]), end < len(record[name]), str(end))
        return record.get(name)

    def _mutate(self, name, given):
        """Whoever may write can change anybody's comment, as on GitHub."""
        if not self.may_write:
            raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})
        if len(given.get("body", "")) > LONGEST_COMMENT:
            raise GraphQLError("Body is too long", extensions={"type": "UNPROCESSABLE"})
        if name == "addComment":
            thread = self._nodes[given["subjectId"]]
            thread["comments"].append(comment(given["body"], self.viewer))
            return self.touch(thread["number"])
        for thread in self.threads.values():
            for item in (item for item in thread["comments"] if item["id"] == given["id"]):
                if name == "deleteIssueComment":
                    thread["comments"].remove(item)
                else:
                    item["body"] = given["body"]
                return self.touch(thread["number"])
        return _not_found("node")

    def _listing(self, kind, arguments):
        """The cursor is a position in time, as GitHub's is, so it holds while threads change."""
        assert arguments["orderBy"] == {"field": "UPDATED_AT", "direction": "DESC"}
        threads = [thread for thread in self.threads.values() if thread["__typename"] == kind]
        after = arguments.get("after") or "9"
        rest = sorted(
            (t for t in threads if t["updatedAt"] < after), key=lambda t: t["updatedAt"], reverse=True
        )
        page = rest[: self._size(arguments)]
        return _page(page, len(threads), len(rest) > len(page), page[-1]["updatedAt"] if page else None)

    def _size(self, arguments):
        assert 1 <= arguments.get("first", 0) <= 100, "a connection needs `first`, from 1 to 100"
        return min(arguments["first"], self.page_size)

    def _add(self, kind, number, title, body, author, fields):
        labels = [{"name": name} for name in fields.pop("labels", ())]
        thread = comment(
            body, author, fields.pop("maintainer", False), number=number, title=title, labels=labels
        )
        thread |= {"comments": [], "url": self._url(kind, number)} | fields
        self.threads[number] = self._register(thread, kind, thread)
        self.touch(number)
        if thread.get("state") in ("CLOSED", "MERGED"):
            thread.setdefault("closedAt", thread["updatedAt"])
        if thread.get("state") == "MERGED":
            thread.setdefault("mergedAt", thread["updatedAt"])
        return thread

    def _register(self, record, kind, thread):
        if "id" not in record:
            number = next(self._ids)
            record |= {"__typename": kind, "id": f"node{number}"}
            record.setdefault("url", f"{thread['url']}#{_FRAGMENTS.get(kind)}{number}")
            record.setdefault("createdAt", self._tick())
            self._nodes[record["id"]] = record
        return record

    def _url(self, kind, number):
        return f"https://github.com/{self.project}/{_PATHS[kind]}/{number}"

    def _tick(self):
        self._clock += timedelta(minutes=1)
        return self._clock.strftime("%Y-%m-%dT%H:%M:%SZ")


def _page(nodes, total, has_more, cursor):
    return {"nodes": nodes, "totalCount": total, "pageInfo": {"hasNextPage": has_more, "endCursor": cursor}}


def _not_found(kind):
    raise GraphQLError(f"Could not resolve to a {kind}.", extensions={"type": "NOT_FOUND"})
