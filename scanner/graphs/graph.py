"""The one graph type, shaped as in the Meaning Representation Parsing (MRP) shared tasks.

AMR, EDS, dependency trees and arithmetic differ only in which of its fields they use.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import DataError, LimitError

MAX_NODES = 10_000
MAX_EDGES = 50_000

Value = str | int | float | bool | None
Pairs = tuple[tuple[str, Value], ...]
"""Names and values. A name may come twice, as AMR's `:op1` and `:quant` sometimes do."""
Span = tuple[int, int]


class Node(Struct, frozen=True):
    id: int
    label: str | None = None
    properties: Pairs = ()
    anchors: tuple[Span, ...] = ()
    """The characters of the input that it stands for."""


class Edge(Struct, frozen=True):
    source: int
    target: int
    label: str | None = None
    attributes: Pairs = ()
    normal: str | None = None
    """If the edge is written backwards, as `ARG0-of` is: its label from target to source."""

    def normalised(self) -> "Edge":
        return self if self.normal is None else Edge(self.target, self.source, self.normal, self.attributes)


class Graph(Struct, frozen=True):
    """A directed multigraph, which may have cycles, several parts, and any number of tops."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    tops: tuple[int, ...] = ()
    input: str = ""
    id: str | int | None = None
    framework: str | None = None
    extras: dict[str, Any] = {}
    """Whatever else its file said of it, as JSON values."""

    def __post_init__(self) -> None:
        if len(self.nodes) > MAX_NODES or len(self.edges) > MAX_EDGES:
            raise LimitError(f"a graph may have at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges")
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise DataError("two nodes have the same id")
        if len(set(self.tops)) < len(self.tops):
            raise DataError("a top is listed twice")
        named = {end for edge in self.edges for end in (edge.source, edge.target)}.union(self.tops)
        if not named <= ids:
            raise DataError(f"an edge or top names node {min(named - ids)}, which the graph lacks")
        for node in self.nodes:
            for start, end in node.anchors:
                if not 0 <= start <= end or (self.input and end > len(self.input)):
                    raise DataError(f"the anchor {start}:{end} of node {node.id} is no span of the input")

    def sorted(self) -> "Graph":
        """The same graph with its lists in a fixed order, so that equal graphs compare equal."""
        return replace(
            self,
            nodes=tuple(sorted(self.nodes, key=lambda node: node.id)),
            edges=tuple(sorted(self.edges, key=repr)),
            tops=tuple(sorted(self.tops)),
        )


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of an error in reading or writing one graph."""
    try:
        yield
    except (DataError, LimitError) as problem:
        raise type(problem)(f"{place}: {problem}") from None
    except RecursionError:
        raise LimitError(f"{place}: it is nested too deeply") from None
