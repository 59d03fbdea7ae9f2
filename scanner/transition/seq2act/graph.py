"""The semantic graph, the same for every notation.

"Which states border Texas?" has a variable with the type `state`, and an edge `next_to` from it to an
entity. The graph keeps its elements in the order in which they were added, so that a form comes back
with its conditions in their order. An edge leads to the element that follows it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

VARIABLE, ENTITY, TYPE, EDGE, OPERATION, ARGUMENT = (
    "variable",
    "entity",
    "type",
    "edge",
    "operation",
    "argument",
)
CONDITIONS = (TYPE, EDGE)
NONE = -1
"""The scope outside every operation, and the place of no element."""
IDENTITY = "="
"""The edge from a variable to the entity or operation that it stands for."""


class GraphError(Exception):
    """A form that has no graph, or a graph that is no form."""


class Element(NamedTuple):
    kind: str
    label: str = ""
    scope: int = NONE
    """The operation that it is directly inside."""
    node: int = NONE
    """The variable that a type, edge or operation is about, or that an argument refers to."""
    constant: str = ""
    """An entity's text. Its label is then its type."""


class Graph:
    """Elements are known by their places. The first is the node that is returned."""

    def __init__(self, elements: Sequence[Element] = ()) -> None:
        self.elements = list(elements)
        self._scope = NONE

    def __getitem__(self, place: int) -> Element:
        return self.elements[place]

    def add(self, kind: str, label: str = "", node: int = NONE, constant: str = "") -> int:
        self.elements.append(Element(kind, label, self._scope, node, constant))
        return len(self.elements) - 1

    @contextmanager
    def operation(self, label: str, node: int = NONE) -> Iterator[None]:
        """What is added meanwhile lies inside a new operation."""
        outer, self._scope = self._scope, self.add(OPERATION, label, node)
        yield
        self._scope = outer

    def inside(self, scope: int) -> list[int]:
        """The elements directly in a scope, but for those that an edge leads to."""
        elements = self.elements
        return [
            place
            for place in range(scope + 1, len(elements))
            if elements[place].scope == scope and not is_target(elements, place)
        ]

    def about(self, variable: int) -> list[int]:
        """The types, edges and operations that are about a variable, in its own scope."""
        places = self.inside(self[variable].scope)
        return [place for place in places if self[place].node == variable and self[place].kind != ARGUMENT]


def is_target(elements: Sequence[Element], place: int) -> bool:
    """Whether an edge leads to this place."""
    return place > 0 and elements[place - 1].kind == EDGE
