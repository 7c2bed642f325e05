"""A sequence diagram as inline SVG. A phone and the Markdown twin get the same calls as a nested list."""

import re
import textwrap

from wikigen.model.pages import Link
from wikigen.model.walkthrough import SequenceCall, SequenceDiagram
from wikigen.render.markup import href, html_of, markdown_of

_COLUMN_WIDTH = 720
_WIDEST_LANE = 190
_NARROWEST_LANE = 96
_CHARACTER_WIDTH = 6.7  # of the style sheet's 11-pixel monospace font
_LINE_HEIGHT = 13
_ROW_HEIGHT = 30
_LONGEST_LABEL = 44
_SMALLEST_SCALE = 0.8
_CAPTION = "The main calls, in the order in which they are written. Some may be made only on a condition."


def sequence_html(diagram: SequenceDiagram, root: str) -> str:
    lane = max(_NARROWEST_LANE, min(_WIDEST_LANE, _COLUMN_WIDTH // len(diagram.lanes)))
    names = [_wrapped(link.text, int((lane - 14) / _CHARACTER_WIDTH)) for link in diagram.lanes]
    top = max(map(len, names)) * _LINE_HEIGHT + 12
    height = top + _ROW_HEIGHT * len(diagram.calls) + 16
    shapes, width = [], float(lane * len(diagram.lanes))
    for number, (link, lines) in enumerate(zip(diagram.lanes, names, strict=True)):
        middle = lane * number + lane // 2
        first = top / 2 - _LINE_HEIGHT * (len(lines) - 1) / 2
        label = "".join(
            f'<text x="{middle}" y="{first + _LINE_HEIGHT * at:.0f}">{html_of(line, root)}</text>'
            for at, line in enumerate(lines)
        )
        box = f'<rect x="{lane * number + 3}" y="1" width="{lane - 6}" height="{top - 1}" rx="4"/>'
        shapes.append(f'<path class="wg-lifeline" d="M{middle} {top}V{height}"/>')
        shapes.append(
            f'<g class="wg-lane">{_linked(link.address and href(link.address, root), box + label)}</g>'
        )
    for number, call in enumerate(diagram.calls, 1):
        shape, right = _call(diagram, call, number, lane, top + _ROW_HEIGHT * number, root)
        shapes.append(shape)
        width = max(width, right)
    is_dashed = any(call.is_handed_on for call in diagram.calls)
    legend = " <span>A dashed arrow hands a function on, to be called later.</span>" if is_dashed else ""
    items = "".join(
        f'<li style="--depth:{call.depth}"><a href="#step-{number}"><b>{number}</b> '
        f"{html_of(Link(call.link.text, '', code=True), root)}</a></li>"
        for number, call in enumerate(diagram.calls, 1)
    )
    return (
        f'<figure class="wg-sequence"><ol>{items}</ol><div>'
        f'<svg role="group" aria-label="Sequence diagram" width="{width:.0f}" '
        f'viewBox="0 0 {width:.0f} {height}" '
        f'style="min-width:{width * _SMALLEST_SCALE:.0f}px">{"".join(shapes)}</svg></div>'
        f"<figcaption>{_CAPTION}{legend}</figcaption></figure>"
    )


def sequence_markdown(diagram: SequenceDiagram, root: str) -> str:
    # Markdown takes four spaces for code, and `check` with it, so two make a level.
    lines = [
        f"{'  ' * call.depth}- {markdown_of(call.link, root)} (step {number})"
        for number, call in enumerate(diagram.calls, 1)
    ]
    return "\n".join([_CAPTION, "", *lines])


def _call(
    diagram: SequenceDiagram, call: SequenceCall, number: int, lane: int, y: int, root: str
) -> tuple[str, float]:
    """Its arrow and its label, which leads to its step; and how far to the right they reach."""
    end = lane * call.target + lane // 2
    start = end - lane // 2 + 6 if call.source is None else lane * call.source + lane // 2
    name = call.link.text.removeprefix(f"{diagram.lanes[call.target].text}.")
    name = name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
    if start == end:
        line, towards, left, baseline = f"M{start} {y - 10}h16v10h-14", -1, start + 22, y - 5
    else:
        line, towards, left, baseline = (
            f"M{start} {y}H{end}",
            1 if end > start else -1,
            min(start, end) + 7,
            y - 9,
        )
    head = f"{end},{y} {end - 7 * towards},{y - 3} {end - 7 * towards},{y + 3}"
    label = f'<text x="{left}" y="{baseline}"><tspan>{number}</tspan> {html_of(name, root)}</text>'
    dashes = ' stroke-dasharray="4 3"' if call.is_handed_on else ""
    shape = f'<path d="{line}"{dashes}/><polygon points="{head}"/>{_linked(f"#step-{number}", label)}'
    return shape, left + (len(name) + 4) * _CHARACTER_WIDTH


def _linked(target: str, shape: str) -> str:
    return f'<a href="{target}">{shape}</a>' if target else shape


def _wrapped(name: str, width: int) -> list[str]:
    # A long name breaks between its words, and after its dots and slashes.
    pieces = re.sub(r"(?<=[./_])(?=.)|(?<=[a-z])(?=[A-Z])", "\0", name).split("\0")
    lines = [""]
    for piece in (part for each in pieces for part in textwrap.wrap(each, width)):
        if len(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return lines if len(lines) <= 3 else [*lines[:2], lines[2][: width - 1] + "…"]
