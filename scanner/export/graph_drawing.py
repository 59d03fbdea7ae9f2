"""Any graph in SVG. One whose nodes are the text's words, as a dependency tree's are, is drawn with arcs."""

from itertools import pairwise
from xml.etree.ElementTree import Element

from scanner.errors import LimitError
from scanner.export.graph_layout import Link, Point, Size, in_layers, under_arcs
from scanner.export.svg import COLOURS, FAINT, GENERAL, add, canvas, finished, shortened, width_of
from scanner.graphs.graph import Edge, Graph, Node

MAX_NODES, MAX_EDGES = 1_000, 3_000
_MARGIN, _PADDING, _BOX, _LINE_HEIGHT, _SMALL, _MOST_LINES = 14, 9, 24, 14, 11, 8
_EDGE = "#7d8694"


def draw_graph(graph: Graph) -> str:
    """A top has a border, an anchored node a colour, and an edge with attributes a broken line."""
    if len(graph.nodes) > MAX_NODES or len(graph.edges) > MAX_EDGES:
        raise LimitError(
            f"a graph that is drawn may have at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges"
        )
    arcs = _is_words(graph)
    nodes = sorted(graph.nodes, key=lambda node: node.id if arcs else node.id not in graph.tops)
    if arcs and all(node.anchors for node in nodes):
        nodes.sort(key=lambda node: node.anchors)
    lines = {node.id: _lines(node, graph.input, brief=arcs) for node in nodes}
    sizes = {id: _size(texts) for id, texts in lines.items()}
    labels = [_edge_label(edge) for edge in graph.edges]
    links = [
        Link(edge.source, edge.target, width_of(label, _SMALL) + 4)
        for edge, label in zip(graph.edges, labels, strict=True)
    ]
    corners, routes = (under_arcs if arcs else in_layers)(sizes, links)

    boxes = [(*corners[id], *sizes[id]) for id in corners] + [
        (x - link.width / 2, y - 8, link.width, 16) for link, (_, (x, y)) in zip(links, routes, strict=True)
    ]
    left, top = (min((box[axis] for box in boxes), default=0) - _MARGIN for axis in (0, 1))
    right, bottom = (
        max((box[axis] + box[axis + 2] for box in boxes), default=0) + _MARGIN for axis in (0, 1)
    )
    svg = canvas(f"The graph of {graph.input}" if graph.input else "A graph")
    page = add(
        svg, "g", transform=f"translate({-left:.1f} {-top:.1f})", text_anchor="middle", font_size=_SMALL
    )
    for edge, route in zip(graph.edges, routes, strict=True):
        _draw_edge(page, route.points, arcs, broken=bool(edge.attributes))
    for label, link, (_, (x, y)) in zip(labels, links, routes, strict=True):
        if label:
            add(page, "rect", x=x - link.width / 2, y=y - 7, width=link.width, height=14, fill="#fff")
            add(page, "text", x=x, y=y + 3.5, fill=GENERAL[0], data_edge="").text = label
    for node in nodes:
        group = add(page, "g", data_id=node.id)
        _draw_node(group, node, lines[node.id], corners[node.id], node.id in graph.tops)
    return finished(svg, round(right - left), round(bottom - top))


def _is_words(graph: Graph) -> bool:
    if any(edge.source == edge.target for edge in graph.edges):
        return False
    return graph.framework == "ud" or graph.extras.get("flavor") == 0


def _lines(node: Node, text: str, brief: bool) -> list[str]:
    """Its label, the words that it rests on, and its properties. In a row of words, these are bare values."""
    words = " … ".join(text[start:end] for start, end in node.anchors)
    lines = [node.label or words or "•"]
    if words and words != lines[0]:
        lines.append(f"“{words if len(words) < 24 else words[:10] + '…' + words[-10:]}”")
    if brief:
        lines += [str(value) for name, value in node.properties if name in ("upos", "pos")]
    else:
        lines += [f"{name}: {value}" for name, value in node.properties]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"and {len(lines) - _MOST_LINES + 1} more"]
    return [shortened(line) for line in lines]


def _size(lines: list[str]) -> Size:
    width = max([width_of(lines[0]), *(width_of(line, _SMALL) for line in lines[1:])])
    return width + 2 * _PADDING, _BOX + _LINE_HEIGHT * (len(lines) - 1)


def _edge_label(edge: Edge) -> str:
    marks = [name if value is True else f"{name}={value}" for name, value in edge.attributes]
    return shortened(" ".join([edge.label or "", *(f"[{mark}]" for mark in marks)]).strip())


def _draw_node(group: Element, node: Node, lines: list[str], corner: Point, top: bool) -> None:
    (x, y), (width, height), (ink, fill) = corner, _size(lines), COLOURS[0] if node.anchors else GENERAL
    if node.properties:
        add(group, "title").text = "\n".join(shortened(f"{name}: {value}") for name, value in node.properties)
    border = ink if top else "none"
    add(group, "rect", x=x, y=y, width=width, height=height, rx=6, fill=fill, stroke=border, stroke_width=1.5)
    for row, line in enumerate(lines):
        size, colour = (_SMALL, FAINT) if row else (13, ink)
        add(
            group, "text", x=x + width / 2, y=y + 16.5 + row * _LINE_HEIGHT, fill=colour, font_size=size
        ).text = line


def _slope(before: Point, point: Point, after: Point) -> float:
    """How an edge leans at a bend: as the steeper of its two stretches, so that it never overshoots."""
    one, other = ((b[0] - a[0]) / (b[1] - a[1] or 1) for a, b in ((before, point), (point, after)))
    return min(one, other, key=abs) if one * other > 0 else 0.0


def _draw_edge(page: Element, points: list[Point], arc: bool, broken: bool) -> None:
    """Every edge meets its target upright, so its arrow points up or down."""
    (x, y), down = points[-1], 1 if points[-1][1] > points[-2][1] else -1
    points = [*points[:-1], (x, y - 6 * down)]
    path = "M{:.1f} {:.1f}".format(*points[0])
    if arc:
        start, height = points[1]
        turn = 8 if x > start else -8
        path += f"V{height + 8:.1f}q0 -8 {turn} -8H{x - turn:.1f}q{turn} 0 {turn} 8V{points[-1][1]:.1f}"
    else:
        slopes = [0.0, *map(_slope, points, points[1:], points[2:]), 0.0]
        for ((x0, y0), (x1, y1)), (out, into) in zip(pairwise(points), pairwise(slopes), strict=True):
            reach = (y1 - y0) * 0.4
            path += f"C{x0 + out * reach:.1f} {y0 + reach:.1f} {x1 - into * reach:.1f} {y1 - reach:.1f}"
            path += f" {x1:.1f} {y1:.1f}"
    add(page, "path", d=path, fill="none", stroke=_EDGE, stroke_dasharray="4 3" if broken else "none")
    add(page, "path", d=f"M{x:.1f} {y:.1f}l-3.5 {-7 * down}h7z", fill=_EDGE)
