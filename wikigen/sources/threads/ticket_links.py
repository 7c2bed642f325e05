"""Which commits each pull request brought in, and which commits settled each issue."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from wikigen.connectors.threads import Thread
from wikigen.git.forge import Forge
from wikigen.model import distinct, grouped
from wikigen.model.code import Comment
from wikigen.model.evidence import References
from wikigen.reasons.repo_index import MAX_BRANCH, RepoIndex
from wikigen.reasons.ticket_uses import predates
from wikigen.sources.references import references_in
from wikigen.sources.threads.digests import Digest
from wikigen.text.sentences import MAX_CHARACTERS

_MAX_MENTIONS = 8  # a ticket that more changes mention is a tracking issue, and explains none of them
_FEW_TICKETS = 2  # a change that mentions more names them in passing
_SPECIFIC_SUBJECT = 15
_REFUSING_LABELS = {
    "wontfix", "won't fix", "wont-fix", "wont fix", "won't do", "wont do", "not planned", "rejected",
    "declined",
}  # fmt: skip


class TicketLinks:
    """Tickets go by their refs in lower case. Commits may refer to some that are not kept."""

    def __init__(
        self,
        repo: RepoIndex,
        tickets: Mapping[str, Digest],
        forge: Forge,
        allows: Callable[[str], bool],
        other_names: Mapping[str, str],
    ) -> None:
        self._allows, self._other_names = allows, other_names
        self._repo, self._commits, self._forge = repo, repo.history.commits, forge
        self.tickets = {ref.lower(): digest for ref, digest in tickets.items()}
        self._home = self._home_project()
        self._by_address = {
            digest.thread.url.rstrip("/"): name for name, digest in self.tickets.items() if digest.thread.url
        }
        # For each ticket, the commits whose messages merge, close or only mention it.
        self.merging: dict[str, list[str]] = defaultdict(list)
        self.closing: dict[str, list[str]] = defaultdict(list)
        self.mentioning: dict[str, list[str]] = defaultdict(list)
        self.commented: dict[str, list[Comment]] = defaultdict(list)  # the code comments that point to it
        self.linking: dict[str, list[str]] = defaultdict(list)  # by address: the commits that give it
        self._in_passing: set[str] = set()
        self._read_repository()
        pulls = {name: item for name, item in self.tickets.items() if item.thread.kind == "pull_request"}
        self.merged = {name: self._merged_by(name, item) for name, item in pulls.items()}
        self._owner = {
            commit: name
            for name in sorted(self.merged, key=lambda name: -len(self.merged[name]))
            for commit in self.merged[name]
        }
        # For each issue, the merged pull requests that close or only mention it.
        self.closers: dict[str, list[str]] = defaultdict(list)
        self._citers: dict[str, list[str]] = defaultdict(list)
        for name, item in pulls.items():
            if self.merged[name] or item.thread.state == "merged":
                for issue in distinct(map(self.name_of, item.closes)):
                    self.closers[issue].append(name)
                cited = self.referred_to(item.opening)
                for issue in cited if len(cited) <= _FEW_TICKETS else ():
                    self._citers[issue].append(name)

    def name_of(self, ref: str) -> str:
        """One name for a ticket however it is referred to, such as through a fork or an old project name."""
        name, ours = ref.lower(), self._forge.project.lower()
        for sign in "#!":
            project, found, number = name.partition(sign)
            if found and project in self._other_names:
                return self._other_names[project].lower() + sign + number
            if name not in self.tickets and name.startswith(ours + sign):
                return self._home + name[len(ours) :]
            # Without a remote, the folder's name is all that tells which repository this is.
            if not self._home and project.endswith("/" + self._repo.snapshot.name.lower()):
                return sign + number
        return name

    def referred_to(self, references: References) -> tuple[str, ...]:
        linked = (self._by_address.get(address) for address in references.addresses)
        return distinct(map(self.name_of, references.tickets), filter(None, linked))

    def is_rejected(self, name: str) -> bool:
        thread = self.tickets[name].thread
        if thread.state not in ("closed", "rejected") or thread.state_reason == "duplicate":
            return False
        if thread.kind == "pull_request":
            return not self.merged[name]
        if thread.state == "rejected" or thread.state_reason == "not_planned":
            return True
        # GitHub calls every issue completed that was closed before it asked why.
        labels = {label.lower().rpartition("::")[2] for label in thread.labels or ()}  # GitLab has scopes
        return bool(labels & _REFUSING_LABELS) and not (self.closing.get(name) or self.closers.get(name))

    def explained_by(self, name: str) -> tuple[str, ...]:
        """The commits that the ticket explains."""
        if name in self.merged:
            own = tuple(commit for commit in self.merged[name] if self._owner[commit] == name)
            return own if len(own) <= MAX_BRANCH else ()
        if name in self.tickets and self.is_rejected(name):
            return ()
        fixers = self.tickets[name].references.fixed_by if name in self.tickets else ()
        pulls = [
            *self.closers.get(name, ()),
            *(ref for ref in map(self.name_of, fixers) if ref in self.merged),
        ]
        commits = [
            *self.merging.get(name, ()),
            *self.closing.get(name, ()),
            *self._repo.commits_named(fixers),
        ]
        if not (pulls or commits):
            pulls = self._citers.get(name, [])
            commits = [commit for commit in self.mentioning.get(name, ()) if commit not in self._in_passing]
            if len(pulls) + len(commits) > _MAX_MENTIONS:
                return ()
        found = distinct(*map(self._with_branch, commits), *map(self.explained_by, pulls))
        return found if len(found) <= MAX_BRANCH else ()

    def _home_project(self) -> str:
        """The repository that a commit's #12 is in. The remote may be a fork, an old name, or missing."""
        ours = self._forge.project.lower()
        threads = [item.thread for item in self.tickets.values() if "/" in item.thread.place]
        merges = Counter(thread.place.lower() for thread in threads if thread.merge_commit in self._commits)
        places = Counter(thread.place.lower() for thread in threads)
        if ours in places:
            return ours
        namesakes = Counter(
            {place: 1 for place in places if place.rpartition("/")[2] == ours.rpartition("/")[2]}
        )
        return next((place for place, _ in (merges or (namesakes if ours else places)).most_common(1)), ours)

    def _read_repository(self) -> None:
        namesakes = set(self._namesakes())
        for commit, message in self._repo.messages.items():
            found = message.references
            if self._forge.tracker_keys and self._commits[commit].speaks:
                # Imported tickets add their tracker's keys, which were not known when the message was read.
                found = references_in(self._commits[commit].message[:MAX_CHARACTERS], self._forge)
            names = {ref: self.name_of(ref) for ref in found.tickets}
            for ref, name in names.items():
                if (ref, commit) in namesakes:
                    continue
                index = (
                    self.merging
                    if ref in found.merges
                    else self.closing
                    if ref in found.closes
                    else self.mentioning
                )
                index[name].append(commit)
            for address in found.addresses:
                self.linking[address].append(commit)
                if address in self._by_address and self._by_address[address] not in names.values():
                    self.mentioning[self._by_address[address]].append(commit)
            if len(set(names.values())) > _FEW_TICKETS + 1:
                self._in_passing.add(commit)
        for comment in self._repo.code.comments:
            # "#1" may be the comment's own marker.
            refs = (item.ref for item in self._forge.mentions(comment.text) if item.start)
            for name in distinct(map(self.name_of, refs)):
                if name not in self.tickets or not predates(self._written(comment), self._opened(name)):
                    self.commented[name].append(comment)

    def _namesakes(self) -> Iterator[tuple[str, str]]:
        """Each ref, with the commits that have it from before or after the numbers began again."""
        uses = self._repo.ticket_uses
        for ref, naming in uses.naming.items():
            name = self.name_of(ref)
            closed = int(self.tickets[name].thread.closed) if name in self.tickets else 0
            own = {item.id for item in uses.of_thread(ref, self._opened(name), closed)}
            yield from ((ref, item.id) for item in naming if item.id not in own)

    def _opened(self, name: str) -> int:
        return int(self.tickets[name].time) if name in self.tickets else 0

    def _written(self, comment: Comment) -> int:
        """When any of its lines was last edited."""
        lines = range(comment.start, comment.end + 1)
        writers = {commit for line in lines for commit in self._repo.writers(comment.path, line)}
        return max((self._commits[commit].time for commit in writers), default=0)

    def _merged_by(self, name: str, item: Digest) -> tuple[str, ...]:
        thread = item.thread
        proposed = self._repo.commits_named(commit.id for commit in thread.commits or ())
        if thread.state in ("open", "rejected"):
            return ()
        if thread.state == "closed":  # a maintainer may have pushed it by hand
            last = self._repo.commits_named(commit.id for commit in (thread.commits or ())[-1:])
            said = self._repo.commits_named(item.references.fixed_by) if not self.closing.get(name) else ()
            by_hand = [c for c in (*self.closing.get(name, ()), *said) if self._has_subject_of(c, thread)]
            return distinct(
                *map(self._with_branch, self.merging.get(name, ())), proposed if last else (), by_hand
            )
        merge = self._repo.history.commit_named(thread.merge_commit)
        tips = distinct([merge] if merge else [], self.merging.get(name, ()))
        rebased = self._rebased(merge, thread) if thread.commits else self._rebased_by_files(merge, thread)
        found = distinct(*map(self._with_branch, tips), rebased, proposed)
        return found or distinct(self.closing.get(name, ()), self._by_subject(thread))

    def _with_branch(self, commit: str) -> tuple[str, ...]:
        return commit, *self._repo.branches.get(commit, ())

    def _rebased(self, tip: str | None, thread: Thread) -> Iterator[str]:
        """GitHub names the last commit of a rebase. Those before it have new ids, and their old subjects."""
        subjects = [commit.subject for commit in thread.commits or ()]
        while tip in self._commits and len(self._commits[tip].parents) < 2:
            commit = self._commits[tip]
            subject = next((subject for subject in subjects if _is_headline(subject, commit.subject)), None)
            if subject is None:
                return
            subjects.remove(subject)
            yield commit.id
            tip = commit.parents[0] if commit.parents else None

    def _rebased_by_files(self, tip: str | None, thread: Thread) -> list[str]:
        """Find a rebased pull request's commits by walking back from `tip` until all its files are covered.

        This is needed because `gh` cannot list commits in bulk.
        """
        files = set(filter(self._allows, thread.files or ()))
        found, missing = list[str](), set(files)
        while missing and tip in self._commits and len(found) < MAX_BRANCH:
            commit = self._commits[tip]
            paths = {change.path for change in commit.changes}
            if not paths or not paths <= files or (found and tip in self._merge_commits):
                break
            found.append(commit.id)
            missing -= paths
            tip = commit.parents[0] if commit.parents else None
        return [] if missing else found

    def _by_subject(self, thread: Thread) -> list[str]:
        """For a merged pull request whose merge commit is not known: subjects that only one commit has."""
        if thread.merge_commit or thread.state != "merged":
            return []
        subjects = (item.subject for item in thread.commits or () if len(item.subject) >= _SPECIFIC_SUBJECT)
        return [found[0] for subject in subjects if len(found := self._subjects.get(subject, [])) == 1]

    def _has_subject_of(self, commit: str, thread: Thread) -> bool:
        """Whether the commit is the proposal itself, and not what was done instead."""
        subjects = [thread.title, *(item.subject for item in thread.commits or ())]
        return any(_is_headline(subject, self._commits[commit].subject) for subject in subjects)

    @cached_property
    def _merge_commits(self) -> set[str]:
        merging = (commit for commits in self.merging.values() for commit in commits)
        return {*merging, *(item.thread.merge_commit for item in self.tickets.values())}

    @cached_property
    def _subjects(self) -> dict[str, list[str]]:
        return grouped((commit.subject, commit.id) for commit in self._commits.values())


def _is_headline(headline: str, subject: str) -> bool:
    """GitHub cuts a long subject short."""
    is_cut = headline.endswith("…") and subject.startswith(headline[:-1])
    return bool(headline) and (is_cut or headline.strip() == subject.strip())
