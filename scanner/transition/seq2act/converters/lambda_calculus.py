"""Lambda forms. A predicate of one variable is a type, one of two is an edge, and the rest are operations.

    ( _< ( _fare $0 ) 100:_do )      the operation `_<` around an edge `_fare`
    ( _argmin $0 BODY ( _fare $0 ) ) the operation's last edge leads to a variable, the measure

The outermost lambda's variable is the one returned, and the `_and` under a binder is left unsaid.
"""

from collections.abc import Mapping

from scanner.notations import Tree, children
from scanner.notations.lambda_calculus import BINDERS, CONNECTIVES, is_variable
from scanner.transition.seq2act.converters.converter import BACKWARD, Converter
from scanner.transition.seq2act.graph import (
    ARGUMENT,
    EDGE,
    NONE,
    OPERATION,
    TYPE,
    VARIABLE,
    Graph,
    GraphError,
)

LAMBDA, AND = "_lambda", "_and"
LOGICAL = CONNECTIVES | {"_not"}
COMPARISONS = frozenset(["_=", "_<", "_>", "_equals"])
_MEASURED = frozenset(["_argmin", "_argmax", "_sum"])
_USUAL_TYPE = "e"
_MAX_OPERANDS = 3

Bound = Mapping[str, int]
"""For each variable's name, its place in the graph."""


class LambdaConverter(Converter):
    conditions = LOGICAL | COMPARISONS | {"_exists", LAMBDA}
    optional = LOGICAL - {AND}
    transparent = frozenset(["_the", "_min", "_max", "_argmin", "_argmax"])

    def to_graph(self, form: Tree) -> Graph:
        graph = Graph()
        if form.name == LAMBDA:
            self._add_bound(graph, form, {})
        else:
            self._add_term(graph, form, {})
        return graph

    def to_form(self, graph: Graph) -> Tree:
        return self._binder(graph, LAMBDA, NONE) if graph[0].kind == VARIABLE else self._tree(graph, 0)

    def arity(self, operation: str) -> range:
        if operation in LOGICAL:
            return range(1)
        if operation in BINDERS:
            return range(1, 3 if operation in _MEASURED else 2)
        return range(0 if operation in COMPARISONS else 1, _MAX_OPERANDS)

    def _add_term(self, graph: Graph, tree: Tree, bound: Bound) -> None:
        if is_variable(tree):
            graph.add(ARGUMENT, node=_place(tree, bound))
        elif not tree.args:
            if not self._add_constant(graph, tree):
                raise GraphError
        else:
            with graph.operation(tree.name):
                if tree.name in BINDERS:
                    self._add_bound(graph, tree, bound)
                else:
                    add = self._add_condition if tree.name in LOGICAL else self._add_term
                    for argument in children(tree):
                        add(graph, argument, bound)

    def _add_bound(self, graph: Graph, binder: Tree, bound: Bound) -> None:
        name, *rest = children(binder)
        sort = rest.pop(0).name if binder.name == LAMBDA and rest else _USUAL_TYPE
        if not rest or not is_variable(name):
            raise GraphError
        variable = graph.add(VARIABLE, "" if sort == _USUAL_TYPE else sort)
        bound = {**bound, name.name: variable}
        body, *measures = rest
        for condition in children(body) if body.name == AND and len(body.args) > 1 else (body,):
            self._add_condition(graph, condition, bound)
        for measure in measures:
            if measure.args == (name,):
                graph.add(EDGE, measure.name, variable)
                graph.add(VARIABLE)
            else:
                self._add_term(graph, measure, bound)

    def _add_condition(self, graph: Graph, tree: Tree, bound: Bound) -> None:
        match () if tree.name in BINDERS | LOGICAL else children(tree):
            case (subject,) if is_variable(subject):
                graph.add(TYPE, tree.name, _place(subject, bound))
            case (subject, other) if is_variable(subject):
                graph.add(EDGE, tree.name, _place(subject, bound))
                self._add_term(graph, other, bound)
            case (Tree(name, (Tree() as subject,)), other) if tree.name in COMPARISONS and is_variable(
                subject
            ):
                with graph.operation(tree.name, _place(subject, bound)):
                    graph.add(EDGE, name, _place(subject, bound))
                    self._add_term(graph, other, bound)
            case (other, subject) if is_variable(subject):
                graph.add(EDGE, BACKWARD + tree.name, _place(subject, bound))
                self._add_term(graph, other, bound)
            case _:
                self._add_term(graph, tree, bound)

    def _tree(self, graph: Graph, place: int) -> Tree:
        kind, label, _, node, _ = graph[place]
        if kind in (ARGUMENT, VARIABLE):
            return _variable(graph, node if kind == ARGUMENT else place)
        if kind == TYPE:
            return Tree(label, (_variable(graph, node),))
        if kind == EDGE:
            ends = (_variable(graph, node), self._tree(graph, place + 1))
            name, backward = self.relation(label)
            return Tree(name, ends[::-1] if backward else ends)
        if kind != OPERATION:
            constant: Tree = self._constant(graph[place])
            return constant
        if label in BINDERS:
            return self._binder(graph, label, place)
        inside = graph.inside(place)
        if label in COMPARISONS and [graph[inner].kind for inner in inside] == [EDGE]:
            return Tree(label, (_applied(graph, inside[0]), self._tree(graph, inside[0] + 1)))
        if not inside:
            raise GraphError
        return Tree(label, tuple(self._tree(graph, inner) for inner in inside))

    def _binder(self, graph: Graph, name: str, scope: int) -> Tree:
        inside = graph.inside(scope)
        if len(inside) < 2 + (name in _MEASURED) or graph[inside[0]].kind != VARIABLE:
            raise GraphError
        variable, *rest = inside
        sort = [Tree(graph[variable].label or _USUAL_TYPE)] if name == LAMBDA else []
        measure = []
        if name in _MEASURED:
            last = rest.pop()
            measure = [_applied(graph, last) if graph[last].kind == EDGE else self._tree(graph, last)]
        conditions = tuple(self._tree(graph, place) for place in rest)
        body = Tree(AND, conditions) if len(conditions) > 1 else conditions[0]
        return Tree(name, (_variable(graph, variable), *sort, body, *measure))


def _place(variable: Tree, bound: Bound) -> int:
    if variable.name not in bound:
        raise GraphError
    return bound[variable.name]


def _variable(graph: Graph, place: int) -> Tree:
    return Tree(f"${sum(element.kind == VARIABLE for element in graph.elements[:place])}")


def _applied(graph: Graph, edge: int) -> Tree:
    return Tree(graph[edge].label, (_variable(graph, graph[edge].node),))
