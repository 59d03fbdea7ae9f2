"""Plain Graph Notation (Morio et al. 2021) as typed tokens, which a parser generates.

    graph := node* END
    node  := NODE TOP? (PROPERTY VALUE | EDGE (node | REFERENCE))* CLOSE

A depth-first walk opens each node once, and refers back to it afterwards. `pgn_text` spells the tokens.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.graphs.graph import Edge, Graph, Node, Pairs, Span, Value


class Kind(IntEnum):
    NODE = 0
    TOP = 1
    PROPERTY = 2
    VALUE = 3
    EDGE = 4
    REFERENCE = 5
    CLOSE = 6
    END = 7


class Token(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    value: Value = None
    """A label, a property's name or value, or for a REFERENCE the number of NODEs before the one it means."""
    anchors: tuple[Span, ...] = ()
    id: int | None = None
    """A NODE's id. Without one, nodes are numbered in order."""
    inverted: bool = False
    """Whether an EDGE points from the node that follows to the open one."""
    normal: str | None = None
    attributes: Pairs = ()


class Layout(Struct, frozen=True):
    """How a graph is walked."""

    direction: Literal["either", "forward", "backward"] = "either"
    """`forward` nests a target in its source, and `backward` a source in its target. `either` goes
    backward only to nodes that it cannot reach forward, so that a connected graph is one bracket."""
    order: Literal["given", "text", "label"] = "given"
    """The order of a node's edges: as listed, by the place of their other end in the text, or by label."""
    disjoint: bool = True
    """Whether to keep the parts that are not connected to a top."""


_BODY = frozenset({Kind.PROPERTY, Kind.EDGE, Kind.CLOSE})
_OUTSIDE = frozenset({Kind.NODE, Kind.END})
_FOLLOWERS: dict[Kind | None, frozenset[Kind]] = {
    Kind.NODE: _BODY | {Kind.TOP},
    Kind.PROPERTY: frozenset({Kind.VALUE}),
    Kind.EDGE: frozenset({Kind.NODE, Kind.REFERENCE}),
    Kind.END: frozenset(),
}


def next_kinds(previous: Kind | None, depth: int) -> frozenset[Kind]:
    """What the grammar allows after a token, when `depth` nodes are open."""
    return _FOLLOWERS.get(previous, _BODY if depth else _OUTSIDE)


def linearise(graph: Graph, layout: Layout = Layout()) -> list[Token]:  # noqa: B008
    return _Walk(graph if layout.disjoint else connected_to_tops(graph), layout).tokens()


def build(tokens: Sequence[Token], input: str = "") -> Graph:
    """The graph of any sequence that follows `next_kinds` to END, and refers only to its own nodes."""
    heads = [token for token in tokens if token.kind == Kind.NODE]
    ids = [place if head.id is None else head.id for place, head in enumerate(heads)]
    properties: dict[int, list[tuple[str, Value]]] = defaultdict(list)
    edges, tops, opened = [], [], 0
    stack: list[int] = []
    last = None
    for token in tokens:
        if token.kind not in next_kinds(last.kind if last else None, len(stack)):
            raise DataError(
                f"{token.kind.name} cannot {f'follow {last.kind.name}' if last else 'come first'}"
            )
        if last and last.kind == Kind.EDGE:
            place = token.value if token.kind == Kind.REFERENCE else opened
            if not isinstance(place, int) or not 0 <= place < len(ids):
                raise DataError(f"the reference {place} is to no node")
            source, target = (ids[place], stack[-1]) if last.inverted else (stack[-1], ids[place])
            edges.append(Edge(source, target, _text(last), last.attributes, last.normal))
        if token.kind == Kind.NODE:
            stack.append(ids[opened])
            opened += 1
        elif token.kind == Kind.TOP:
            tops.append(stack[-1])
        elif token.kind == Kind.CLOSE:
            stack.pop()
        elif last and token.kind == Kind.VALUE:
            properties[stack[-1]].append((str(last.value), token.value))
        last = token
    if last is None or last.kind != Kind.END:
        raise DataError("the sequence stops before END")
    nodes = (Node(id, _text(t), tuple(properties[id]), t.anchors) for id, t in zip(ids, heads, strict=True))
    return Graph(tuple(sorted(nodes, key=lambda node: node.id)), tuple(edges), tuple(tops), input)


def connected_to_tops(graph: Graph) -> Graph:
    """A graph less the parts that have no top. With no top at all, its first node stands for one."""
    pairs = [(edge.source, edge.target) for edge in graph.edges]
    kept = reachable(graph.tops or [node.id for node in graph.nodes[:1]], pairs, either_way=True)
    return replace(
        graph,
        nodes=tuple(node for node in graph.nodes if node.id in kept),
        edges=tuple(edge for edge in graph.edges if edge.source in kept),
    )


def _text(token: Token) -> str | None:
    return None if token.value is None else str(token.value)


def reachable(starts: Iterable[int], pairs: Iterable[tuple[int, int]], either_way: bool = False) -> set[int]:
    successors, reached = defaultdict[int, list[int]](list), set[int]()
    for source, target in pairs:
        successors[source].append(target)
        successors[target] += [source] * either_way
    _reach(starts, successors, reached)
    return reached


def _reach(starts: Iterable[int], successors: dict[int, list[int]], reached: set[int]) -> None:
    """Add to `reached` all that can be reached from `starts` without passing through it."""
    waiting = list(starts)
    while waiting:
        if (node := waiting.pop()) not in reached:
            reached.add(node)
            waiting += successors[node]


class _Step(NamedTuple):
    """One way along an edge."""

    edge: int
    to: int
    inverted: bool


class _Walk:
    def __init__(self, graph: Graph, layout: Layout) -> None:
        self.graph, self.layout = graph, layout
        self.nodes = {node.id: node for node in graph.nodes}
        self.tops = set(graph.tops)
        self.backward = layout.direction == "backward"
        self.steps: dict[int, list[_Step]] = defaultdict(list)
        self.successors: dict[int, list[int]] = defaultdict(list)
        for number, edge in enumerate(graph.edges):
            head, dependent = (edge.target, edge.source) if self.backward else (edge.source, edge.target)
            self.successors[head].append(dependent)
            self.steps[head].append(_Step(number, dependent, self.backward))
            if layout.direction == "either":
                self.steps[dependent].append(_Step(number, head, True))
        self.opened: dict[int, int] = {}
        self.written: set[int] = set()
        self.promised: set[int] = set()
        """The nodes that the walk has opened, or will reach with no further inversion."""

    def tokens(self) -> list[Token]:
        dependents = {node for nodes in self.successors.values() for node in nodes}
        tokens: list[Token] = []
        for root in [*self.graph.tops, *sorted(self.nodes, key=dependents.__contains__)]:
            stack = [] if root in self.opened else [self._node(root)]
            while stack:
                item = next(stack[-1], None)
                if item is None:
                    stack.pop()
                elif isinstance(item, Token):
                    tokens.append(item)
                else:
                    stack.append(self._node(item))
        return [*tokens, Token(Kind.END)]

    def _node(self, id: int) -> Iterator[Token | int]:
        """A node's tokens, with an id in place of each node nested in it, so that no depth is too great."""
        node = self.nodes[id]
        self.opened[id] = len(self.opened)
        _reach([id], self.successors, self.promised)
        yield Token(Kind.NODE, node.label, node.anchors, id)
        if id in self.tops:
            yield Token(Kind.TOP)
        for name, value in node.properties:
            yield Token(Kind.PROPERTY, name)
            yield Token(Kind.VALUE, value)
        for number, to, inverted in sorted(self.steps[id], key=self._rank):
            if number in self.written or (inverted != self.backward and to in self.promised):
                continue
            self.written.add(number)
            edge = self.graph.edges[number]
            yield Token(
                Kind.EDGE, edge.label, inverted=inverted, normal=edge.normal, attributes=edge.attributes
            )
            yield Token(Kind.REFERENCE, self.opened[to]) if to in self.opened else to
        yield Token(Kind.CLOSE)

    def _rank(self, step: _Step) -> tuple[object, ...]:
        if self.layout.order == "given":
            return ()
        other = self.nodes[step.to]
        label = (step.inverted, self.graph.edges[step.edge].label or "")
        place = (not other.anchors, other.anchors)
        return (place, label, other.label or "") if self.layout.order == "text" else (label, place)
