"""The ungrounded and the grounded tree, side by side in SVG.

    answer               answer
    └ capital - - - - -  └ capital_1
      └ Peru  - - - - -    └ countryid('Peru')

The trees have one shape, and each node has a row of its own, so the lines from words to symbols never cross.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol
from xml.etree.ElementTree import Element, SubElement, tostring

from scanner.export.svg import COLOURS, FAINT, GENERAL, LINE, add, canvas, finished, shortened, width_of
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import WILDCARD, Call, Form, Literal

_ROW, _BOX, _INDENT, _PADDING, _GAP, _MARGIN, _HEADING = 34, 24, 20, 9, 56, 12, 30
_MOST_ROWS = 20


class Linked(Protocol):
    @property
    def word(self) -> str: ...
    @property
    def node(self) -> int: ...
    @property
    def span(self) -> tuple[int, int] | None: ...


class _Node(NamedTuple):
    label: str
    depth: int
    parent: int | None


def draw_trees(funql: str, links: Sequence[Linked] = ()) -> str:
    """The SVG of a form. With `links`, the ungrounded tree is drawn too."""
    grounded: list[_Node] = []
    _list_nodes(parse(funql), 0, None, grounded)
    linked = {link.node: link for link in links if link.node < len(grounded)}
    spans = sorted({link.span for link in linked.values() if link.span})
    colours = {
        row: COLOURS[spans.index(link.span) % len(COLOURS)] for row, link in linked.items() if link.span
    }
    trees = {"Grounded": grounded}
    if linked:
        ungrounded = [
            node._replace(label=shortened(linked[row].word)) if row in linked else node
            for row, node in enumerate(grounded)
        ]
        trees = {"Ungrounded": ungrounded} | trees

    svg = canvas(f"The tree of {funql}")
    rows = [add(svg, "g", data_node=row, font_size=13) for row in range(len(grounded))]
    left, ends = float(_MARGIN), list[float]()
    for title, nodes in trees.items():
        heading = add(svg, "text", x=left, y=_MARGIN + 12, fill=FAINT, font_size=12)
        heading.text = title
        for row, (ink, _) in colours.items() if ends else ():
            path = f"M{ends[row] + 5:.1f} {_middle(row)}H{left + nodes[row].depth * _INDENT - 14:.1f}"
            add(rows[row], "path", d=path, stroke=ink, stroke_dasharray="2 4", data_link=row)
        ends = [_draw(rows[row], nodes, row, left, colours.get(row, GENERAL)) for row in range(len(nodes))]
        left = max(*ends, left + width_of(title)) + _GAP
    width, height = round(left - _GAP + _MARGIN), _middle(len(grounded) - 1) + _BOX // 2 + _MARGIN
    return finished(svg, width, height)


def answer_html(caption: str, columns: Sequence[str], answer: Sequence[Any], svg: str | None) -> str:
    """For a notebook: the first rows of an answer, above its trees."""
    block = Element("div")
    more = f" (the first {_MOST_ROWS} of {len(answer):,})" if len(answer) > _MOST_ROWS else ""
    SubElement(block, "p").text = caption + more
    table = SubElement(block, "table")
    rows = [("th", columns), *(("td", item if columns else [item]) for item in answer[:_MOST_ROWS])]
    for tag, cells in rows[not columns :]:
        row = SubElement(table, "tr")
        for cell in cells:
            SubElement(row, tag).text = "" if cell is None else str(cell)
    return tostring(block, encoding="unicode", method="html") + (svg or "")


def _list_nodes(form: Form, depth: int, parent: int | None, nodes: list[_Node]) -> None:
    """Parents first, and a constant as one, as links count them."""
    if isinstance(form, Literal) or _is_constant(form):
        nodes.append(_Node(shortened(str(form)), depth, parent))
        return
    row = len(nodes)
    nodes.append(_Node(shortened(form.name), depth, parent))
    for argument in form.args:
        _list_nodes(argument, depth + 1, row, nodes)


def _is_constant(form: Call) -> bool:
    """An answer is drawn without its schema, so a constructor is told by being nothing else."""
    is_operator = form.name in OPERATORS or form.name in DEFINITIONS or form.name.endswith(("_1", "_2"))
    literals = all(isinstance(argument, Literal) or argument == WILDCARD for argument in form.args)
    return not form.args or (literals and (not is_operator or form.name in ("date", "entity")))


def _draw(group: Element, nodes: Sequence[_Node], row: int, left: float, colour: tuple[str, str]) -> float:
    """Draw a node and the branch that leads to it, and say where the node ends."""
    node, (ink, fill), y = nodes[row], colour, _middle(row)
    x, width = left + node.depth * _INDENT, width_of(node.label) + 2 * _PADDING
    if node.parent is not None:
        branch = f"M{x - _INDENT / 2:.1f} {_middle(node.parent) + _BOX // 2}V{y - 5}q0 5 5 5H{x:.1f}"
        add(group, "path", d=branch, fill="none", stroke=LINE)
    add(group, "rect", x=x, y=y - _BOX // 2, width=width, height=_BOX, rx=6, fill=fill)
    add(group, "text", x=x + width / 2, y=y + 4.5, fill=ink, text_anchor="middle").text = node.label
    return x + width


def _middle(row: int) -> int:
    return _MARGIN + _HEADING + row * _ROW + _BOX // 2
