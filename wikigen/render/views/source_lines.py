"""A file's lines as HTML: coloured, with names linked and a mark on each run that has a reason."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from wikigen.model.addresses import commit_address
from wikigen.model.pages import Link
from wikigen.render.markup import html_of, visible
from wikigen.render.views.highlighting import Stretch
from wikigen.text.lexers import LONGEST_LINE

# Line, column, length and where it leads.
NameLink = tuple[int, int, int, str]
# A commit's id, subject, author and date, and the runs of lines that it wrote.
Origin = tuple[str, str, str, str | None, list[tuple[int, int]]]

_LONGEST_SUBJECT = 100


@dataclass(frozen=True, slots=True)
class Run:
    start: int
    end: int
    cards: tuple[int, ...]  # positions among the page's cards
    in_sight: bool  # its best reason is a comment right there


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def listing(
    text: str, stretches: list[Stretch], links: Sequence[NameLink], runs: Sequence[Run], folds: bool = False
) -> str:
    """With `folds`, several blank lines are shown as one, as where a notebook had its output."""
    lines = lines_of(visible(text))
    starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
    colours: dict[int, list[Stretch]] = {}
    for start, end, style in stretches:
        index = bisect.bisect_right(starts, start) - 1
        colours.setdefault(index + 1, []).append((start - starts[index], end - starts[index], style))
    names: dict[int, list[Stretch]] = {}
    for number, column, length, address in sorted(links):
        names.setdefault(number, []).append((column, column + length, address))

    rows = [
        f'<span id="L{number}">{_line(line, colours.get(number, []), names.get(number, []))}\n</span>'
        for number, line in enumerate(lines, 1)
    ]
    for index, line in enumerate(lines if folds else ()):
        if not line and not (index and lines[index - 1]):
            rows[index] = f'<span id="L{index + 1}" class="wg-folded">\n</span>'
    for run in runs:
        rows[run.start - 1] = f'<span class="wg-run">{_mark(run)}{rows[run.start - 1]}'
        rows[run.end - 1] += "</span>"
    return "".join(rows)


def origin_list(origins: Sequence[Origin], root: str) -> str:
    items = []
    for commit, subject, author, date, runs in origins:
        shown = subject if len(subject) <= _LONGEST_SUBJECT else subject[:_LONGEST_SUBJECT] + "…"
        lines = " ".join(f"{start}-{end}" for start, end in runs)
        link = html_of(Link(shown.strip() or "(no message)", commit_address(commit)), root)
        byline = html_of(f"{author}, {date}" if date else author, root)
        items.append(f'<li data-lines="{lines}">{link}<small>{byline}</small></li>')
    return "".join(items)


def _mark(run: Run) -> str:
    lines = f"line {run.start}" if run.start == run.end else f"lines {run.start} to {run.end}"
    return (
        f'<button class="wg-mark" id="why-{run.start}" aria-label="Why {lines}" aria-expanded="false" '
        f'data-lines="{run.start}-{run.end}" data-reasons="{" ".join(map(str, run.cards))}"'
        f"{' data-in-sight' if run.in_sight else ''}></button>"
    )


def _line(line: str, colours: list[Stretch], names: list[Stretch]) -> str:
    if len(line) > LONGEST_LINE:
        return f"{escape(line[:LONGEST_LINE], False)}<em>… {len(line) - LONGEST_LINE:,} more characters</em>"
    parts, position = [], 0
    for start, end, address in names:
        if position <= start < end <= len(line):
            parts.append(_coloured(line, position, start, colours))
            parts.append(f'<a href="{address}">{_coloured(line, start, end, colours)}</a>')
            position = end
    parts.append(_coloured(line, position, len(line), colours))
    return "".join(parts)


def _coloured(line: str, position: int, stop: int, colours: list[Stretch]) -> str:
    html = ""
    for start, end, style in colours:
        if end > position and start < stop and position < stop:
            start, end = max(start, position), min(end, stop)
            html += (
                f"{escape(line[position:start], False)}<i class={style}>{escape(line[start:end], False)}</i>"
            )
            position = end
    return html + escape(line[position:stop], False)
