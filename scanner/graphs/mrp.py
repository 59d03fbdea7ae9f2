"""MRP JSON, one graph a line."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct, field

from scanner.errors import DataError
from scanner.graphs.blocks import begins_document, records
from scanner.graphs.graph import Edge, Graph, Node, Pairs, Value, located

_STRUCTURE = ("tops", "nodes", "edges")


class _Anchor(Struct, forbid_unknown_fields=True):
    start: int = field(name="from")
    end: int = field(name="to")


class _Node(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: int
    label: str | None = None
    properties: list[str] | None = None
    values: list[Value] | None = None
    anchors: list[_Anchor] | None = None


class _Edge(Struct, forbid_unknown_fields=True, omit_defaults=True):
    source: int
    target: int
    label: str | None = None
    normal: str | None = None
    attributes: list[str] | None = None
    values: list[Value] | None = None
    id: int | None = None
    """MRP 1.1 numbers edges. Nothing refers to the number."""
    properties: list[str] | None = None
    """MRP 0.9's name for attributes."""


class _Graph(Struct):
    id: str | int | None = None
    framework: str | None = None
    input: str | None = None
    tops: list[int] | None = None
    nodes: list[_Node] | None = None
    edges: list[_Edge] | None = None


def from_mrp(record: Mapping[str, Any]) -> Graph:
    try:
        graph = msgspec.convert(record, _Graph)
    except msgspec.ValidationError as problem:
        raise DataError(f"not an MRP graph: {problem}") from None
    nodes = tuple(
        Node(n.id, n.label, _pairs(n.properties, n.values), tuple((a.start, a.end) for a in n.anchors or ()))
        for n in graph.nodes or ()
    )
    edges = tuple(
        Edge(e.source, e.target, e.label, _pairs(e.attributes or e.properties, e.values), e.normal)
        for e in graph.edges or ()
    )
    extras = {key: value for key, value in record.items() if key not in _Graph.__struct_fields__}
    return Graph(nodes, edges, tuple(graph.tops or ()), graph.input or "", graph.id, graph.framework, extras)


def to_mrp(graph: Graph) -> dict[str, Any]:
    nodes = [
        _Node(n.id, n.label, *_columns(n.properties), [_Anchor(*span) for span in n.anchors] or None)
        for n in graph.nodes
    ]
    edges = [_Edge(e.source, e.target, e.label, e.normal, *_columns(e.attributes)) for e in graph.edges]
    return header(graph) | msgspec.to_builtins({"tops": list(graph.tops), "nodes": nodes, "edges": edges})


def header(graph: Graph) -> dict[str, Any]:
    """The fields of a graph's record that are not its structure. Other formats keep them in a comment."""
    named = {"id": graph.id, "framework": graph.framework, "input": graph.input or None}
    return {key: value for key, value in named.items() if value is not None} | graph.extras


def with_header(graph: Graph, fields: Mapping[str, Any]) -> Graph:
    """A graph's structure under the given `header`."""
    if any(key in fields for key in _STRUCTURE):
        raise DataError(f"a graph's header cannot hold {', '.join(_STRUCTURE)}")
    head = from_mrp(fields)
    return Graph(graph.nodes, graph.edges, graph.tops, head.input, head.id, head.framework, head.extras)


def json_object(text: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError as problem:
        raise DataError(f"not a JSON object: {problem}") from None


def json_text(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def read(lines: Iterable[str]) -> Iterator[Graph]:
    """JSON Lines are read a line at a time, and an array or indented objects all at once."""
    lines = iter(lines)
    for number, line in enumerate(lines, 1):
        if begins_document(line):
            for first, record in records("".join(["\n" * (number - 1), line, *lines])):
                with located(f"line {first}"):
                    yield _graph_of(record)
        elif line.strip():
            with located(f"line {number}"):
                yield _graph_of(json_object(line))


def write(graph: Graph) -> str:
    return json_text(to_mrp(graph)) + "\n"


def _graph_of(record: dict[str, Any]) -> Graph:
    if "status" in record and isinstance(record.get("graph"), dict):  # From `scanner parse --json`.
        record = record["graph"]
    if not record.keys() & {"nodes", "input"}:
        raise DataError('not an MRP graph: it has neither "nodes" nor "input"')
    return from_mrp(record)


def _pairs(names: list[str] | None, values: list[Value] | None) -> Pairs:
    if len(names or ()) != len(values or ()):
        raise DataError(
            f"{len(names or ())} names of properties or attributes have {len(values or ())} values"
        )
    return tuple(zip(names or (), values or (), strict=True))


def _columns(pairs: Pairs) -> tuple[list[str] | None, list[Value] | None]:
    return [name for name, _ in pairs] or None, [value for _, value in pairs] or None
