"""What a notation tells the graph's actions and constraints."""

from collections.abc import Sequence
from typing import Any

from scanner.transition.seq2act.graph import ENTITY, NONE, OPERATION, Element, Graph, GraphError, is_target
from scanner.transition.sequences.system import CONSTANT, Action
from scanner.transition.sequences.trees import Trees

BACKWARD = "!"
"""Begins the label of an edge that leads from a relation's object to its subject."""


class Converter:
    """`to_form` need only undo `to_graph`: the system checks that it has left nothing out."""

    conditions: frozenset[str] = frozenset()
    """The operations that restrict the variable in focus, and are no operand of the one around them."""
    optional: frozenset[str] = frozenset()
    """The operations whose conditions need not all hold."""
    transparent: frozenset[str] = frozenset()
    """The operations whose operands have the type of their result."""

    def __init__(self, trees: Trees) -> None:
        self._trees = trees

    def to_graph(self, form: Any) -> Graph:
        raise NotImplementedError

    def to_form(self, graph: Graph) -> Any:
        raise NotImplementedError

    def arity(self, operation: str) -> range:
        """How many nodes an operation takes."""
        raise NotImplementedError

    def relation(self, edge: str) -> tuple[str, bool]:
        """The relation that an edge's label names, and whether it is followed backwards."""
        return edge.removeprefix(BACKWARD), edge.startswith(BACKWARD)

    def class_of(self, label: str) -> str | None:
        """The ontology's type that a type node stands for, if its label says so."""
        return None

    def accepts(self, operation: str, sort: str, by_edge: bool) -> bool:
        """Whether an operand of an operation, or the far end of an edge in it, may have this type."""
        return True

    def is_condition(self, elements: Sequence[Element], place: int) -> bool:
        element = elements[place]
        restricts = element.kind == OPERATION and element.label in self.conditions
        return restricts and element.node != NONE and not is_target(elements, place)

    def _add_constant(self, graph: Graph, form: Any) -> bool:
        """Add an entity node if the form is an entity, number or date."""
        action = self._trees.leaf_action(form)
        if action is None or action.kind != CONSTANT:
            return False
        graph.add(ENTITY, action.name, constant=action.constant)
        return True

    def _constant(self, element: Element) -> Any:
        if element.kind != ENTITY or not element.constant:
            raise GraphError
        return self._trees.leaf(Action(CONSTANT, element.label, element.constant))
