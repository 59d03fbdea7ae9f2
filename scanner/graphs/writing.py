"""Writing a graph so that nothing is lost unawares.

MRP JSON and PGN hold every graph. What is written as PENMAN or CoNLL-U is read back, and must say all that
the graph did; only the numbers of its nodes may change.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from scanner.errors import DataError
from scanner.graphs import conllu, mrp, penman, pgn_text
from scanner.graphs.graph import Edge, Graph
from scanner.graphs.pgn import Layout

WRITABLE = ("mrp", "conllu", "penman", "pgn")
DROPPABLE = ("properties", "attributes", "anchors", "extras")
_LAYOUT = ("variables", "requoted")
"""Extras whose order follows that of the text."""
_CHECKED: dict[str, tuple[str, Any]] = {"conllu": ("CoNLL-U", conllu), "penman": ("PENMAN", penman)}


def write(graph: Graph, format: str, layout: Layout | None = None, labels_in_ids: bool = True) -> str:
    """A graph's text, with its line ends. The last two arguments are PGN's options."""
    if format not in WRITABLE:
        raise DataError(f"cannot write {format!r}: choose from {', '.join(WRITABLE)}")
    if format == "mrp":
        return mrp.write(graph)
    if format == "pgn":
        return pgn_text.write(graph, layout or Layout(), labels_in_ids)
    title, module = _CHECKED[format]
    text = module.write(graph)
    try:
        read_back = list(module.read(text.replace("\r", "\n").split("\n")))
    except DataError as problem:
        raise DataError(f"it would not be valid {title}: {str(problem).partition(': ')[2]}") from None
    if len(read_back) != 1:
        raise DataError(f"it has a line break or bracket where {title} allows none")
    said = _statements(read_back[0], module.names(read_back[0]))
    for kind, *rest in _statements(graph, module.names(graph)) - said:
        raise DataError(f"{title} cannot hold its {kind}, such as {' '.join(rest)[:120]}")
    return text


def without(graph: Graph, parts: Collection[str]) -> Graph:
    """A graph less some of the `DROPPABLE` parts."""
    if unknown := set(parts) - set(DROPPABLE):
        raise DataError(f"cannot drop {min(unknown)!r}: choose from {', '.join(DROPPABLE)}")
    of_nodes = {part: () for part in ("properties", "anchors") if part in parts}
    return replace(
        graph,
        nodes=tuple(replace(node, **of_nodes) for node in graph.nodes),
        edges=tuple(replace(edge, attributes=()) if "attributes" in parts else edge for edge in graph.edges),
        extras={} if "extras" in parts else graph.extras,
    )


def _statements(graph: Graph, names: dict[int, str]) -> Counter[tuple[str, ...]]:
    """All that a graph says, each item as its kind and its description."""
    said: list[tuple[str, ...]] = [("tops", names[top]) for top in graph.tops]
    for node in graph.nodes:
        of = f"of node {names[node.id]}"
        said += [("labels", repr(node.label), of)]
        said += [("properties", f"{name}={value!r}", of) for name, value in node.properties]
        said += [("anchors", f"{start}:{end}", of) for start, end in node.anchors]
    for edge in map(_forward, graph.edges):
        ends = f"from node {names[edge.source]} to {names[edge.target]}"
        said += [("edges", repr(edge.label), ends)]
        said += [
            ("attributes", f"{name}={value!r}", f"of {edge.label}", ends) for name, value in edge.attributes
        ]
    said += [("extras", f"{key}={value!r}") for key, value in mrp.header(graph).items() if key not in _LAYOUT]
    return Counter(said)


def _forward(edge: Edge) -> Edge:
    edge = edge.normalised()
    while (normal := penman.normal_of(edge.label or "")) is not None:
        edge = Edge(edge.target, edge.source, normal or None, edge.attributes)
    return edge
