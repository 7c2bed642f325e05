"""A build's marks and decisions as a model judges them; or, without one, by the kept verdicts that apply."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec.structs import replace as with_fields

from wikigen.config import Settings
from wikigen.decisions.knowledge_graph import decision_node
from wikigen.llm.reply_store import NAME, ReplyStore
from wikigen.llm.verdicts.doubts import most_important, standing_doubt, tie_key
from wikigen.model import Staged
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Knowledge
from wikigen.reasons.file_lines import FileLines
from wikigen.reasons.gutter import judged_files, marks_of
from wikigen.reasons.line_reasons import LineReason, with_verdicts
from wikigen.storage.kept import KeptFolder

if TYPE_CHECKING:
    from wikigen.llm.verdicts.referee import Referee


def judge_doubts(
    corpus: Corpus, settings: Settings, kept: KeptFolder, dry_run: bool, progress: Callable[[str], None]
) -> Staged[tuple[Corpus, "Referee | None"]]:
    if not settings.llm and not kept.exists(NAME):
        return (corpus, None), []
    from wikigen.llm.verdicts.referee import Referee

    with ReplyStore(kept) as store:
        if not settings.llm and not store.verdicts():
            return (corpus, None), []
        files = list(judged_files(corpus.snapshot, corpus.code, corpus.history, corpus.knowledge))
        referee = Referee(settings, store, progress) if settings.llm else None
        if referee:
            ties = ((file, one) for file, reasons in files for one in reasons if _is_open(file, one))
            (referee.foresee if dry_run else referee.judge)(most_important(corpus, ties))
        verdicts = {key: word == "yes" for key, (_, word) in store.verdicts().items() if word != "unsure"}
    if verdicts:
        before, corpus = corpus.knowledge, replace(corpus, knowledge=_with_standings(corpus, verdicts))
        if corpus.knowledge.evidence != before.evidence:
            files = list(judged_files(corpus.snapshot, corpus.code, corpus.history, corpus.knowledge))
        corpus = _with_ties(corpus, files, verdicts)
    return (corpus, referee), referee.warnings() if referee else []


def _is_open(file: FileLines, reason: LineReason) -> bool:
    """No verdict brings back what was reverted or turned down. A document has no code to judge by,
    and a team's note is not the model's to judge."""
    return reason.evidence.standing == "holds" and reason.evidence.kind != "note" and file.file.role != "doc"


def _with_ties(
    corpus: Corpus, files: list[tuple[FileLines, list[LineReason]]], verdicts: dict[str, bool]
) -> Corpus:
    """A kept verdict also counts for a tie that is no longer in doubt, or no longer among the first."""
    marks, by_path = {}, {}
    for file, reasons in files:
        keys = {one.id: tie_key(file, one) for one in reasons if _is_open(file, one)}
        if own := {tie: verdicts[key] for tie, key in keys.items() if key in verdicts}:
            by_path[file.file.path] = own
        if found := marks_of(file, with_verdicts(reasons, own)):
            marks[file.file.path] = found
    return replace(corpus, marks=marks, tie_verdicts=by_path)


def _with_standings(corpus: Corpus, verdicts: dict[str, bool]) -> Knowledge:
    """A "no" cites nothing that undid the decision, so it makes it `unknown` and not `deprecated`."""
    knowledge = corpus.knowledge
    judged = {
        one.id: replace(
            one,
            status="accepted" if verdicts[doubt.key] else "unknown",
            is_contradicted=not verdicts[doubt.key],
        )
        for one in knowledge.decisions
        if (doubt := standing_doubt(corpus, one)) and doubt.key in verdicts
    }
    members = (
        knowledge.evidence[key] for one in judged.values() if one.status == "unknown" for key in one.evidence
    )
    denied = {item.id: with_fields(item, is_contradicted=True) for item in members if item.tells_of_a_change}
    return replace(
        knowledge,
        evidence=knowledge.evidence | denied,
        decisions=[judged.get(one.id, one) for one in knowledge.decisions],
        nodes=[decision_node(judged[node.id]) if node.id in judged else node for node in knowledge.nodes],
    )
