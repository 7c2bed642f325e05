"""The ties and standings that a model may judge: what it is shown of each, and which matter most."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from wikigen.learned import STATED_FOR_LINES
from wikigen.llm.prompt_sources import PromptSource, from_lines, from_passage
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Decision
from wikigen.model.ids import is_inside
from wikigen.reasons.file_lines import FileLines
from wikigen.reasons.line_reasons import LineReason
from wikigen.storage.cache import content_key

# Between these probabilities the learned judgement is in doubt. Each band holds the threshold for stating.
DOUBTFUL_TIES, DOUBTFUL_STANDINGS = (0.5, 0.8), (0.5, 0.97)
MOST_TIES, MOST_STANDINGS = 200, 50  # A large repository has tens of thousands of doubts.
_AROUND = 6  # lines
_EXCERPTS, _EXCERPT_LINES = 3, 30


@dataclass(frozen=True)
class DoubtfulJudgement:
    key: str  # a digest of the passage and the code, under which its verdict is kept
    template: str
    sources: Sequence[PromptSource]


def most_important(corpus: Corpus, ties: Iterable[tuple[FileLines, LineReason]]) -> list[DoubtfulJudgement]:
    """Ties and standings take turns. Verdicts play no part in the choice, so every build makes the same."""
    users = _users(corpus.code)

    def rank(tie: tuple[FileLines, LineReason]) -> tuple[bool, float]:
        file, distance = tie[0].file, abs(tie[1].confidence - STATED_FOR_LINES)
        return file.role != "product", round((distance + 0.05) / math.log(2 + users[file.path]), 6)

    of_lines: dict[str, DoubtfulJudgement] = {}
    low, high = DOUBTFUL_TIES
    for file, reason in sorted((tie for tie in ties if low <= tie[1].confidence < high), key=rank):
        if len(of_lines) < MOST_TIES and (key := tie_key(file, reason)) not in of_lines:
            of_lines[key] = DoubtfulJudgement(key, "tie", _tie_sources(file, reason))
    low, high = DOUBTFUL_STANDINGS
    doubtful = (one for one in corpus.knowledge.decisions if low <= (one.chance or 0) < high)
    standings = [doubt for one in doubtful if (doubt := standing_doubt(corpus, one))][:MOST_STANDINGS]
    turns = (doubt for pair in zip_longest(standings, of_lines.values()) for doubt in pair if doubt)
    return list({doubt.key: doubt for doubt in turns}.values())


def tie_key(file: FileLines, reason: LineReason) -> str:
    """It has no line number, so a verdict follows code that moves within its file."""
    start, end = _tied_lines(file, reason)
    code = " ".join(file.lines[start - 1 : end]).split()
    return content_key("tie", reason.quote.split(), _place(file, start), code)


def standing_doubt(corpus: Corpus, decision: Decision) -> DoubtfulJudgement | None:
    """None if a record or a rule settles its status, or if there is no code to judge it by."""
    if decision.chance is None or not decision.affects:
        return None
    words = dict.fromkeys([decision.title, *(one.quote for one in (decision.choice, decision.reason) if one)])
    sources = [PromptSource("the decision", "\n".join(words))]
    # A file would repeat its symbols, and change with much that the decision is not about.
    nodes = (node for node in decision.affects if not any(is_inside(one, node) for one in decision.affects))
    sources += [_excerpt(corpus, decision, node) for node in islice(nodes, _EXCERPTS)]
    return DoubtfulJudgement(
        content_key("standing", [source.digest for source in sources]), "standing", sources
    )


def _tied_lines(file: FileLines, reason: LineReason) -> tuple[int, int]:
    """The comment on a long definition is tied to its own lines, and is about those that follow."""
    return reason.start, reason.end + (0 if file.code(reason.start, reason.end) else _AROUND)


def _tie_sources(file: FileLines, reason: LineReason) -> list[PromptSource]:
    start, end = _tied_lines(file, reason)
    shown = {
        f"the lines, in {_place(file, start)}": (start, end),
        "the lines before them": (max(start - _AROUND, 1), start - 1),
        "the lines after them": (end + 1, end + _AROUND),
    }
    code = (from_lines(file.file, lines, "", file.file.path, label) for label, lines in shown.items())
    return [from_passage(reason.evidence, reason.quote), *(source for source in code if source.text)]


def _place(file: FileLines, line: int) -> str:
    symbol = file.symbol_at(line)
    return f"{symbol.qualified_name} in {file.file.path}" if symbol else file.file.path


def _excerpt(corpus: Corpus, decision: Decision, node: str) -> PromptSource:
    """Of a long file or symbol, the part where the decision's own lines begin."""
    symbol = corpus.code.symbols.get(node)
    file = corpus.snapshot.files[symbol.path if symbol else node]
    start, end = (symbol.start, symbol.end) if symbol else (1, file.text.count("\n") + 1)
    if end - start >= _EXCERPT_LINES:
        evidence = corpus.knowledge.evidence
        commits = {commit for member in decision.evidence for commit in evidence[member].explains}
        runs = (run for run in corpus.history.lineage.get(file.path, ()) if commits.intersection(run.commits))
        first = next((run.start for run in runs if run.end >= start and run.start <= end), start)
        start = max(start, first - _AROUND)
    return from_lines(file, (start, min(end, start + _EXCERPT_LINES - 1)), "", node, f"today's {node}")


def _users(code: CodeGraph) -> Counter[str]:
    """How many files call or import each file."""
    paths = {key: symbol.path for key, symbol in code.symbols.items()}
    links = {(paths.get(edge.source), paths.get(edge.target)) for edge in code.edges}
    return Counter(target for source, target in links if target and source != target)
