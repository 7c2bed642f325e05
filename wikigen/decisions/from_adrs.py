"""ADRs as decisions: tied to the code that they govern, and to what carried them out or overturned them."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from wikigen.decisions.grouping import in_order_of_time
from wikigen.decisions.importance import Reach
from wikigen.decisions.members import affected, citations_of, decision_ids, is_gone, quoted
from wikigen.decisions.supersession import AdrRegister, find_successors
from wikigen.model import distinct
from wikigen.model.evidence import Citation, Decision, Evidence, Part, Status
from wikigen.model.history import Commit
from wikigen.reasons.passages import lead
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.sources.adrs.parser import AdrRecord
from wikigen.text.commit_subject import change_kind, chosen_terms, dropped_terms
from wikigen.text.resolver import adr_numbers
from wikigen.text.tokens import topic_terms

_MAX_BROUGHT = 2  # a commit that adds more ADRs than this imports or moves them, and implements none
_MAX_FILES = 30
_MAX_BRANCH = 8
_DATE_TOLERANCE = 45  # days between an ADR's date and the commit that brought it
_STANDING_WEIGHT: dict[Status, float] = {"accepted": 1.0, "unknown": 0.95, "proposed": 0.7, "rejected": 0.55}
_NOT_STANDING_WEIGHT = 0.45
_QUOTED_PARTS: tuple[Part, ...] = ("context", "choice", "consequences")
_ABOUT_ADRS = re.compile(r"\b(?:decision records?|architecture decisions|adrs?|madr)\b", re.IGNORECASE)
_OVERTURNS = re.compile(
    r"(?<!not )(?<!partially )(?<!partly )\b(?:revert|revers|overturn|abandon|undo|retir|supersed)(?:e?s|e"
    r"|ing)?"
    r" (?:the decision (?:of|in|from) )?ADR[ _#-]{0,2}(\d{1,5})\b",
    re.IGNORECASE,
)


@dataclass
class _AdrFacts:
    """All that bears on one ADR."""

    path: str
    record: AdrRecord
    sections: list[Evidence] = field(default_factory=list)
    brought_by: Commit | None = None
    work: list[str] = field(default_factory=list)  # the commits that carried it out
    citing: list[str] = field(default_factory=list)  # comments that name it
    overturned_by: str | None = None


class AdrDecisions:
    def __init__(
        self,
        repo: RepoIndex,
        records: Mapping[str, AdrRecord],
        evidence: Mapping[str, Evidence],
        undone: Mapping[str, str],
    ) -> None:
        self._repo, self._evidence = repo, evidence
        self._successors, self.warnings = find_successors(AdrRegister(records, repo.adrs))
        self._cases = {path: _AdrFacts(path, record) for path, record in records.items()}
        self._former_paths: dict[str, list[str]] = {}
        for former, path in repo.history.renames.items():
            if path in records and former not in repo.snapshot.files:
                self._former_paths.setdefault(path, []).append(former)
        if records:
            self._find_origins()
            self._find_mentions()
            self._find_overturns(undone)

    def tied(self) -> dict[str, Evidence]:
        """The ADRs' sections with their dates, code and commits, and marked where they no longer hold."""
        tied = {}
        for case in self._cases.values():
            cited_in = (node for member in case.citing for node in self._evidence[member].about)
            governed = (*self._repo.about(case.work), *cited_in)
            date, outdated_by = self._date(case), self._outdated_by(case)
            for item in case.sections:
                decides = item.part in ("choice", "reason", "context")
                tied[item.id] = replace(
                    item,
                    date=date or item.date,
                    about=distinct(item.about, governed if decides else ())[: 2 * MAX_ABOUT],
                    explains=tuple(case.work) if decides else (),
                    outdated_by=outdated_by,
                    rejected=item.rejected or case.record.status == "rejected",
                )
        return tied

    def decisions(
        self, evidence: Mapping[str, Evidence], groups: Sequence[Sequence[Evidence]], reach: Reach
    ) -> tuple[list[Decision], list[Sequence[Evidence]]]:
        """A decision for each ADR, and the remaining groups: those that neither implement nor discuss one."""
        owners = {commit: case.path for case in self._cases.values() for commit in case.work}
        taken: dict[str, list[Evidence]] = {path: [] for path in self._cases}
        left = []
        for group in groups:
            paths = [owners[item.id] for item in group if item.id in owners] or self._discussed(group)
            if path := next(iter(paths), None):
                taken[path] += group
            else:
                left.append(group)
        return [
            self._decision(case, evidence, taken[case.path], reach) for case in self._cases.values()
        ], left

    def _discussed(self, group: Sequence[Evidence]) -> list[str]:
        """The one ADR that a thread is about, unless the thread led to code of its own or was turned down."""
        commits = filter(None, (self._repo.history.commits.get(item.id) for item in group))
        talk = [item for item in group if item.traits.is_thread and not item.rejected]
        paths = list(dict.fromkeys(node for item in talk for node in item.about if node in self._cases))
        return paths if len(paths) == 1 and not any(map(self._repo.code_changes, commits)) else []

    def _decision(
        self, case: _AdrFacts, evidence: Mapping[str, Evidence], taken: Sequence[Evidence], reach: Reach
    ) -> Decision:
        own = [evidence[section.id] for section in case.sections]
        joined = [*taken, *(evidence[member] for member in (*case.work, *case.citing))]
        others = list({item.id: item for item in joined}.values())
        context, choice, consequences = (self._part(case, evidence, part) for part in _QUOTED_PARTS)
        reason = self._reason(case, evidence)
        status = self._status(case)
        affects = affected(self._repo, [*own, *others])
        work = [self._repo.history.commits[commit] for commit in case.work]
        weight = _STANDING_WEIGHT.get(status, _NOT_STANDING_WEIGHT)
        weight *= 0.4 if _ABOUT_ADRS.search(case.record.title) else 1.0
        firsts = (citation for citation in (reason, choice, context) if citation)
        return Decision(
            case.path,
            "adr",
            case.record.title,
            self._date(case, warn=True),
            status,
            superseded_by=self._successors.get(case.path),
            affects=affects,
            citations=citations_of([*firsts, *map(quoted, [*(own if not reason else ()), *others])])
            or self._whole_file(case),
            evidence=tuple(item.id for item in in_order_of_time([*own, *others], self._repo)),
            numbers=case.record.numbers,
            raw_status=case.record.raw_status,
            context=context,
            choice=choice,
            reason=reason,
            consequences=consequences,
            rejected_options=tuple(
                evidence[one.evidence].cite(one.quote) for one in case.record.rejected_options
            ),
            reversal=quoted(evidence[case.overturned_by]) if case.overturned_by else None,
            code_gone=is_gone(self._repo, work) and not self._names_code(case),
            # Somebody thought it worth a document, which puts it above nearly all that is mined.
            importance=round(weight * (0.8 + 0.2 * reach.of(affects)), 4),
            aliases=tuple(sorted({*decision_ids(*others), *self._former_paths.get(case.path, ())})),
        )

    def _status(self, case: _AdrFacts) -> Status:
        stated = case.record.status
        is_replaced = case.path in self._successors or any(link.binding for link in case.record.superseded_by)
        if is_replaced and stated != "rejected":
            return "superseded"
        return "deprecated" if case.overturned_by else stated

    def _outdated_by(self, case: _AdrFacts) -> str | None:
        """The id of the evidence that replaced or overturned the ADR, or else of its own first section."""
        if self._status(case) not in ("superseded", "deprecated"):
            return None
        successor = self._cases.get(self._successors.get(case.path) or self._named_in_status(case) or "")
        later = successor.sections if successor else []
        choices = [section for section in later if section.part == "choice"] or later
        fallback = next((section.id for section in (*choices, *case.sections)), None)
        return fallback if choices else case.overturned_by or fallback

    def _named_in_status(self, case: _AdrFacts) -> str | None:
        """The other ADR in "Deprecated (see ADR 29)"."""
        numbers = adr_numbers(case.record.raw_status or "") if case.record.status == "deprecated" else ()
        return self._repo.adrs.numbered(numbers[0], case.path) if numbers else None

    def _date(self, case: _AdrFacts, warn: bool = False) -> str | None:
        """Of two readings of 03/04/2024, the one that is near the commit that brought the file."""
        dates, written = case.record.dates, case.brought_by and case.brought_by.date
        if len(dates) > 1:
            if (
                written
                and _days_apart(near := min(dates, key=lambda date: _days_apart(date, written)), written)
                <= _DATE_TOLERANCE
            ):
                return near
            if warn:
                self.warnings.append(
                    f"{case.path}: its date may be {' or '.join(dates)}, and is taken as the first; "
                    "write the year first."
                )
        return dates[0] if dates else None

    def _part(self, case: _AdrFacts, evidence: Mapping[str, Evidence], part: Part) -> Citation | None:
        items = (evidence[section.id] for section in case.sections if section.part == part)
        return next((item.cite(words) for item in items if (words := lead(item.text))), None)

    def _reason(self, case: _AdrFacts, evidence: Mapping[str, Evidence]) -> Citation | None:
        """The ADR's best reason. The decision section is preferred; the context only sets the problem."""
        weights: dict[Part | None, float] = {"choice": 1.25, "reason": 1.1, "context": 0.9, None: 0.7}
        reasons = [section for section in case.sections if section.reason and not section.rejected]
        best = max(
            reasons, key=lambda section: weights.get(section.part, 0.6) * section.strength, default=None
        )
        if best and (best.passages or best.part != "context"):
            return quoted(evidence[best.id])
        # The context counts by its heading alone, so a passage of the decision that may explain comes first.
        chosen = [
            (one, section)
            for section in case.sections
            if section.part == "choice"
            for one in section.passages
        ]
        if chosen:
            passage, section = max(chosen, key=lambda pair: pair[0].gives_reason)
            return evidence[section.id].cite(section.quote(passage))
        return quoted(evidence[best.id]) if best else None

    def _whole_file(self, case: _AdrFacts) -> tuple[Citation, ...]:
        """An ADR that is no more than a title and a status is cited by its first line."""
        lines = self._repo.snapshot.files[case.path].text.split("\n")
        written = ((number, line.strip()) for number, line in enumerate(lines, 1) if re.search(r"\w", line))
        commit = self._repo.snapshot.commit
        return tuple(
            Citation("adr", case.path, case.record.title, line, (number, number), commit)
            for number, line in list(written)[:1]
        )

    def _names_code(self, case: _AdrFacts) -> bool:
        return any(node in self._repo.code.symbols for section in case.sections for node in section.about)

    def _find_origins(self) -> None:
        repo = self._repo
        for commit in repo.history.commits.values():
            added = [change.today for change in commit.changes if change.status == "A"]
            cases = [self._cases[path] for path in added if path and path in self._cases]
            for case in cases:
                case.brought_by = case.brought_by or commit
            if 0 < len(cases) <= _MAX_BROUGHT and commit.parents:
                branch = repo.branches.get(commit.merged_by or "", [])
                around = branch if 0 < len(branch) <= _MAX_BRANCH else [commit.id]
                for case in cases:
                    case.work += self._carrying_out(around)

    def _find_mentions(self) -> None:
        for item in self._evidence.values():
            if item.kind == "adr":
                self._cases[item.ref].sections.append(item)
            elif item.kind == "commit" or item.traits.is_comment:
                for case in self._cited(item):
                    if item.traits.is_comment:
                        case.citing.append(item.id)
                    elif self._overturns(case, item.text):
                        case.overturned_by = item.id
                    else:
                        branch = item.explains if len(item.explains) <= _MAX_BRANCH + 1 else ()
                        case.work += [one for one in self._carrying_out(branch) if one not in case.work]

    def _cited(self, section: Evidence) -> list[_AdrFacts]:
        beside = section.ref if section.lines else next(iter(section.about), "")
        numbered = (self._repo.adrs.numbered(number, beside) for number in section.references.adrs)
        files = [name for name in section.references.names if name.endswith((".md", ".rst", ".adoc"))]
        paths = dict.fromkeys((*numbered, *self._repo.resolver.resolve(files)))
        return [self._cases[path] for path in paths if path and path in self._cases]

    def _overturns(self, case: _AdrFacts, message: str) -> bool:
        return any(int(number) in case.record.numbers for number in _OVERTURNS.findall(message))

    def _carrying_out(self, commits: Iterable[str]) -> list[str]:
        known = (self._repo.history.commits[commit] for commit in commits if commit in self._evidence)
        return [
            commit.id
            for commit in known
            if 0 < len(self._repo.code_changes(commit)) <= _MAX_FILES
            and change_kind(commit.subject) != "chore"
        ]

    def _find_overturns(self, undone: Mapping[str, str]) -> None:
        """Mark an ADR as overturned if its commits were reverted, or what it chose was later removed."""
        repo = self._repo
        cases = [case for case in self._cases.values() if case.record.status in ("accepted", "unknown")]
        chosen = {case.path: chosen_terms(case.record.title) for case in cases}
        dropping = [
            (commit, dropped)
            for commit in (repo.history.commits.values() if any(chosen.values()) else ())
            if commit.id in self._evidence
            and (dropped := dropped_terms(commit.subject))
            and repo.code_changes(commit)
        ]
        for case in cases:
            since = repo.order[case.brought_by.id] if case.brought_by else len(repo.order)
            later = [
                commit
                for commit, dropped in dropping
                if chosen[case.path] and chosen[case.path] <= dropped and repo.order[commit.id] > since
                if commit.id not in undone
            ]
            if later and not self._still_in_code(chosen[case.path]):
                case.overturned_by = case.overturned_by or later[0].id
            elif case.work and all(commit in undone for commit in case.work):
                case.overturned_by = case.overturned_by or undone[case.work[-1]]
        for case in self._cases.values():
            case.work = [commit for commit in case.work if commit != case.overturned_by]
            if case.record.status not in ("accepted", "unknown"):
                case.overturned_by = None

    def _still_in_code(self, chosen: frozenset[str]) -> bool:
        return chosen <= topic_terms(" ".join(self._repo.words_in_code))


def _days_apart(first: str, second: str) -> int:
    return abs(datetime.date.fromisoformat(first) - datetime.date.fromisoformat(second)).days
