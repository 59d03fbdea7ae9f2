"""A semantic graph in the shape that every parser's graphs are given and drawn in.

Types and operations are nodes too. An operation has an edge `arg1`, `arg2`, ... to each operand, and an edge
`scope` to the far end of each condition that it places on a variable from outside.
"""

from collections.abc import Iterator

from scanner.graphs import graph as shared
from scanner.transition.seq2act.actions import variable_name
from scanner.transition.seq2act.converters.converter import Converter
from scanner.transition.seq2act.graph import (
    ARGUMENT,
    CONDITIONS,
    EDGE,
    NONE,
    OPERATION,
    TYPE,
    VARIABLE,
    Graph,
)

FRAMEWORK = "seq2act"


def shared_graph(graph: Graph, converter: Converter) -> shared.Graph:
    places = [place for place, element in enumerate(graph.elements) if element.kind not in (EDGE, ARGUMENT)]
    variables = [place for place in places if graph[place].kind == VARIABLE]
    ids = {place: number for number, place in enumerate(places)}
    ids |= {
        place: ids[element.node] for place, element in enumerate(graph.elements) if element.kind == ARGUMENT
    }
    nodes = []
    for place in places:
        kind, label, _, _, constant = graph[place]
        name = variable_name(variables.index(place)) if kind == VARIABLE else constant or label
        nodes.append(shared.Node(ids[place], name, (("kind", kind),)))
    edges = (
        shared.Edge(ids[source], ids[target], label) for source, target, label in _edges(graph, converter)
    )
    return shared.Graph(tuple(nodes), tuple(edges), (0,), framework=FRAMEWORK)


def _edges(graph: Graph, converter: Converter) -> Iterator[tuple[int, int, str]]:
    for scope in (
        NONE,
        *(place for place, element in enumerate(graph.elements) if element.kind == OPERATION),
    ):
        operands = 0
        for place in graph.inside(scope):
            kind, label, _, node, _ = graph[place]
            if kind == EDGE:
                relation, backward = converter.relation(label)
                yield (place + 1, node, relation) if backward else (node, place + 1, relation)
            elif kind == TYPE:
                yield node, place, TYPE
            if scope == NONE:
                continue
            if kind not in CONDITIONS and not converter.is_condition(graph.elements, place):
                operands += 1
                yield scope, place, f"arg{operands}"
            elif node < scope:
                yield scope, place + (kind == EDGE), "scope"
