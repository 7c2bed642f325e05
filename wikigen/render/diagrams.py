"""Diagrams as inline SVG.

Graphviz only places boxes of sizes that are given to it. It never sees a label, so mined text cannot
become its markup, and the fonts of the building machine cannot change the result.
"""

import math
import textwrap
import unicodedata

import pygraphviz

from wikigen.model.pages import Box, Diagram, Link
from wikigen.render.markup import href, html_of, markdown_of

Point = tuple[float, float]

_POINTS_PER_INCH = 72
_CHARACTER_WIDTH = 7.4  # of the style sheet's 12-pixel monospace font
_LINE_HEIGHT = 15
_PADDING = 9
_MARGIN = 4
_LINE_LENGTH = 26
_MOST_LINES = 3
_ARROW_HALF_WIDTH = 3.2
_SMALLEST_SCALE = 0.75  # on a narrow screen the diagram scrolls rather than shrink beyond reading
_COLUMN_WIDTH = 760
_PHONE_WIDTH = 330


def diagram_html(diagram: Diagram, root: str) -> str:
    graph = _laid_out(diagram, diagram.direction)
    if _size(graph)[0] > _COLUMN_WIDTH:
        turned = _laid_out(diagram, {"TB": "LR", "BT": "RL", "LR": "TB"}[diagram.direction])
        graph = min(graph, turned, key=lambda candidate: _size(candidate)[0])
    width, height = _size(graph)
    arrows = "".join(_arrow(graph.get_edge(*arrow).attr["pos"], height) for arrow in diagram.arrows)
    boxes = "".join(
        _box(box, _point(graph.get_node(number).attr["pos"], height), root)
        for number, box in enumerate(diagram.boxes)
    )
    width, height = width + 2 * _MARGIN, height + 2 * _MARGIN
    title = html_of(diagram.title, root)
    # The arrows between tables cross, so no part of that diagram can be read alone on a phone.
    is_too_wide = width * _SMALLEST_SCALE > _PHONE_WIDTH and any(box.rows for box in diagram.boxes)
    return (
        f'<figure class="wg-diagram">{_arrow_list(diagram, root) if is_too_wide else ""}<div>'
        f'<svg role="group" aria-label="{title}" width="{width:.0f}" '
        f'viewBox="{-_MARGIN} {-_MARGIN} {width:.0f} {height:.0f}" '
        f'style="min-width:{width * _SMALLEST_SCALE:.0f}px">'
        f"{arrows}{boxes}</svg></div>"
        f'<p class="wg-scrolls" aria-hidden="true" style="--wg-width:{width * _SMALLEST_SCALE:.0f}px">'
        "Scroll sideways for the rest →</p>"
        f"<figcaption>{title}. An arrow reads “{diagram.verb}”.</figcaption></figure>"
    )


def diagram_markdown(diagram: Diagram, root: str) -> str:
    lines = [
        f"- {markdown_of(link, root)} {diagram.verb} {markdown_of(targets, root)}"
        for link, targets in _targets(diagram)
    ]
    return "\n".join([f"{markdown_of(diagram.title, root)}:", "", *lines])


def _targets(diagram: Diagram) -> list[tuple[Link, list[Link]]]:
    pairs = [
        (box.link, [diagram.boxes[end].link for start, end in diagram.arrows if start == number])
        for number, box in enumerate(diagram.boxes)
    ]
    return [(link, targets) for link, targets in pairs if targets]


def _arrow_list(diagram: Diagram, root: str) -> str:
    items = (
        f"<li>{html_of(link, root)} → {', '.join(html_of(each, root) for each in targets)}</li>"
        for link, targets in _targets(diagram)
    )
    return f"<ul>{''.join(items)}</ul>"


def _laid_out(diagram: Diagram, direction: str) -> pygraphviz.AGraph:
    graph = pygraphviz.AGraph(directed=True, strict=True, rankdir=direction, nodesep="0.2", ranksep="0.42")
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(arrowsize="0.7")
    for number, box in enumerate(diagram.boxes):
        width, height = _box_size(box)
        graph.add_node(
            number, width=f"{width / _POINTS_PER_INCH:.3f}", height=f"{height / _POINTS_PER_INCH:.3f}"
        )
    graph.add_edges_from(diagram.arrows)
    graph.layout("dot")
    return graph


def _size(graph: pygraphviz.AGraph) -> Point:
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return width, height


def _point(position: str, height: float) -> Point:
    x, y = position.split(",")[-2:]
    return float(x), height - float(y)


def _label(box: Box) -> list[str]:
    # A long name breaks after its dots and slashes.
    pieces = box.link.text.replace(".", ".\0 ").replace("/", "/\0 ")
    # A name is never cut, since its end may be all that tells it from another.
    most = None if box.link.code else _MOST_LINES
    lines = textwrap.wrap(pieces, _LINE_LENGTH + 2, max_lines=most, placeholder="…")
    return [line.replace("\0 ", "").replace("\0", "") for line in lines]


def _notes(box: Box) -> list[str]:
    rows = [row if len(row) <= _LINE_LENGTH else row[: _LINE_LENGTH - 1] + "…" for row in box.rows]
    return [box.note, *rows] if box.note else rows


def _box_size(box: Box) -> Point:
    lines = [*_label(box), *_notes(box)]
    columns = [sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in line) for line in lines]
    return max(columns, default=1) * _CHARACTER_WIDTH + 2 * _PADDING, len(
        lines
    ) * _LINE_HEIGHT + 1.5 * _PADDING


def _box(box: Box, centre: Point, root: str) -> str:
    (x, y), (width, height) = centre, _box_size(box)
    lines = [(line, "") for line in _label(box)]
    lines += [(note, ' class="wg-aside"') for note in _notes(box)]
    top = y - (len(lines) - 1) * _LINE_HEIGHT / 2
    texts = "".join(
        f'<text x="{x:.0f}" y="{top + row * _LINE_HEIGHT:.0f}"{style}>{html_of(line, root)}</text>'
        for row, (line, style) in enumerate(lines)
    )
    style = ' class="wg-emphasised"' if box.emphasised else ' class="wg-outside"' if box.is_outside else ""
    corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"'
    frame = f'<rect {corner} width="{width:.0f}" height="{height:.0f}" rx="5"/>'
    name = html_of(box.link.text, root)
    return f'<a href="{href(box.link.address, root)}" aria-label="{name}"{style}>{frame}{texts}</a>'


def _arrow(position: str, height: float) -> str:
    """Graphviz gives the arrow's tip, and then the points of a chain of Bézier curves."""
    tip, start, *rest = (_point(point, height) for point in position.replace("\\\n", "").split())
    (tip_x, tip_y), (x, y) = tip, rest[-1]
    scale = _ARROW_HALF_WIDTH / (math.hypot(tip_x - x, tip_y - y) or 1)
    across, down = (tip_y - y) * scale, (x - tip_x) * scale
    head = [tip, (x + across, y + down), (x - across, y - down)]
    return f'<path d="M{_listed([start])}C{_listed(rest)}"/><polygon points="{_listed(head)}"/>'


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
