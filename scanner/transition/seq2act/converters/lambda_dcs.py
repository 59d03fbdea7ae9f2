"""Lambda-DCS. A set and the filters around it describe one variable, from the innermost outwards.

filter=(all:T, p, V)         a variable of type `all:T`, with an edge `p` to V
get(E, p)                    a variable whose first edge, `!p`, leads to E
filter<(E, p, V)             the operation `filter<` around that edge
argmax(E, p), countmax(E, p) the operation around an edge to a variable; with `_in`, to that set
count=(E, p, n)              the same, with n as the operation's operand
"""

from scanner.notations import Tree, children
from scanner.notations.lambda_dcs import ALL, SIGNATURES, VALUES, sort_of
from scanner.transition.seq2act.converters.converter import BACKWARD, Converter
from scanner.transition.seq2act.graph import (
    EDGE,
    ENTITY,
    IDENTITY,
    OPERATION,
    TYPE,
    VARIABLE,
    Graph,
    GraphError,
)

DOMAIN = "domain:"
"""Begins the type of all that have a property."""
_WITHIN = "_in"
_FUNCTIONS = frozenset(name for name, sorts in SIGNATURES.items() if "property" not in sorts)
_PLAIN = frozenset(["get", "domain", "filter", "filter="])
_ORDERING = frozenset(["filter<", "filter<=", "filter>", "filter>=", "argmax", "argmin", "sum", "avg"])


class DCSConverter(Converter):
    conditions = frozenset(name for name in SIGNATURES if not name.endswith(_WITHIN)) - _FUNCTIONS - _PLAIN
    transparent = frozenset(["concat"])

    def to_graph(self, form: Tree) -> Graph:
        graph = Graph()
        self._add(graph, form)
        return graph

    def to_form(self, graph: Graph) -> Tree:
        return self._tree(graph, 0)

    def arity(self, operation: str) -> range:
        sorts = SIGNATURES.get(operation, ())
        count = len(sorts) if operation in _FUNCTIONS else int(_counts(operation) and len(sorts) > 2)
        return range(count, count + 1)

    def class_of(self, label: str) -> str | None:
        return label.removeprefix(ALL) if label.startswith((ALL, DOMAIN)) else None

    def accepts(self, operation: str, sort: str, by_edge: bool) -> bool:
        if _counts(operation):
            return by_edge or sort == "number"
        return operation not in _ORDERING or sort.partition(":")[0] in VALUES

    def _add(self, graph: Graph, tree: Tree) -> None:
        if tree.name in _FUNCTIONS:
            with graph.operation(tree.name):
                for operand in children(tree):
                    self._add(graph, operand)
        elif not self._add_constant(graph, tree):
            self._describe(graph, graph.add(VARIABLE), tree)

    def _describe(self, graph: Graph, variable: int, tree: Tree) -> None:
        name, args = tree.name, children(tree)
        if name.startswith(ALL) or name == "domain":
            graph.add(TYPE, DOMAIN + args[0].name if args else name, variable)
        elif name == "get":
            graph.add(EDGE, _reversed(args[1].name), variable)
            self._add(graph, args[0])
        elif not args or name in _FUNCTIONS:
            if sort_of(tree) != "set":
                raise GraphError
            graph.add(EDGE, IDENTITY, variable)
            self._add(graph, tree)
        else:
            self._describe(graph, variable, args[0])
            self._restrict(graph, variable, name, args[1].name, list(args[2:]))

    def _restrict(self, graph: Graph, variable: int, name: str, relation: str, sets: list[Tree]) -> None:
        if name in _PLAIN:
            graph.add(EDGE if sets else TYPE, relation, variable)
            for value in sets:
                self._add(graph, value)
            return
        name = name.removesuffix(_WITHIN)
        with graph.operation(name, variable):
            if self.arity(name).start:
                self._add(graph, sets.pop(0))
            graph.add(EDGE, relation, variable)
            if sets:
                self._add(graph, sets[0])
            else:
                graph.add(VARIABLE)

    def _tree(self, graph: Graph, place: int) -> Tree:
        element = graph[place]
        if element.kind == OPERATION and element.label in _FUNCTIONS:
            nodes = (at for at in graph.inside(place) if self._is_node(graph, at))
            return _checked(element.label, *(self._tree(graph, at) for at in nodes))
        if element.kind != VARIABLE:
            constant: Tree = self._constant(element)
            return constant
        conditions = self._conditions(graph, place)
        if not conditions or graph[conditions[0]].kind == OPERATION:
            raise GraphError
        tree = self._base(graph, conditions[0])
        for at in conditions[1:]:
            tree = self._restricted(graph, tree, at)
        return tree

    def _base(self, graph: Graph, place: int) -> Tree:
        label = graph[place].label
        if graph[place].kind == EDGE:
            source = self._tree(graph, place + 1)
            return source if label == IDENTITY else Tree("get", (source, Tree(_reversed(label))))
        if label.startswith(DOMAIN):
            return Tree("domain", (Tree(label.removeprefix(DOMAIN)),))
        return Tree(label)

    def _restricted(self, graph: Graph, tree: Tree, place: int) -> Tree:
        kind, label = graph[place][:2]
        if kind == TYPE:
            return _checked("filter", tree, Tree(label))
        if kind == EDGE:
            return _checked("filter=", tree, Tree(label), self._tree(graph, place + 1))
        inside = graph.inside(place)
        edge = next(
            (at for at in inside if graph[at].kind == EDGE and graph[at].node == graph[place].node), None
        )
        if edge is None:
            raise GraphError
        sets = [self._tree(graph, at) for at in inside if at < edge and self._is_node(graph, at)]
        if graph[edge + 1].kind != VARIABLE or self._conditions(graph, edge + 1):
            sets.append(self._tree(graph, edge + 1))
            label += _WITHIN * _counts(label)
        return _checked(label, tree, Tree(graph[edge].label), *sets)

    def _is_node(self, graph: Graph, place: int) -> bool:
        return graph[place].kind in (VARIABLE, ENTITY) or graph[place].label in _FUNCTIONS

    def _conditions(self, graph: Graph, variable: int) -> list[int]:
        return [
            at for at in graph.about(variable) if graph[at].kind != OPERATION or not self._is_node(graph, at)
        ]


def _counts(operation: str) -> bool:
    return operation + _WITHIN in SIGNATURES


def _reversed(relation: str) -> str:
    return relation.removeprefix(BACKWARD) if relation.startswith(BACKWARD) else BACKWARD + relation


def _checked(name: str, *args: Tree) -> Tree:
    if tuple(map(sort_of, args)) != SIGNATURES.get(name):
        raise GraphError
    return Tree(name, args)
