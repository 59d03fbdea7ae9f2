"""C2 where there is an ontology but no KB: a node's types must agree, and an edge must join what it selects.

As in `funql/types.py`, a set of sorts is a bit mask.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from scanner.notations.ontology import Ontology
from scanner.transition.seq2act.converters.converter import Converter
from scanner.transition.seq2act.graph import (
    ARGUMENT,
    EDGE,
    ENTITY,
    NONE,
    OPERATION,
    TYPE,
    Element,
    Graph,
    is_target,
)

_ANY = -1


def widened(ontology: Ontology, graphs: Iterable[Graph], converter: Converter) -> Ontology:
    """An ontology that also lets a relation lead to every type of entity that it leads to in these graphs."""
    signatures = {name: dict.fromkeys(listed) for name, listed in ontology.signatures.items()}
    for graph in graphs:
        for edge, target in zip(graph.elements, graph.elements[1:], strict=False):
            if edge.kind == EDGE and target.kind == ENTITY:
                relation, backward = converter.relation(edge.label)
                pairs = [pair for pair in signatures.get(relation, ()) if len(pair) == 2]
                if all(pair[not backward] != target.label for pair in pairs):
                    for subject, other in pairs:
                        signatures[relation][
                            (target.label, other) if backward else (subject, target.label)
                        ] = None
    return Ontology(ontology.labels, {name: list(listed) for name, listed in signatures.items()})


class Selection:
    """An ontology's signatures as masks, for the labels of a graph."""

    def __init__(self, ontology: Ontology, converter: Converter) -> None:
        self._signatures, self.converter = ontology.signatures, converter
        names = dict.fromkeys(
            sort for listed in self._signatures.values() for sorts in listed for sort in sorts
        )
        self._bits = {name: 2 << number for number, name in enumerate(names)}
        self.members, self.links, self.accepted = (
            cache(self._members),
            cache(self._links),
            cache(self._accepted),
        )

    def sort(self, name: str) -> int:
        """The types that no signature names share the lowest bit."""
        return self._bits.get(name, 1)

    def _members(self, label: str) -> int:
        if name := self.converter.class_of(label):
            return self.sort(name)
        listed = (self.sort(sorts[0]) for sorts in self._signatures.get(label, ()) if len(sorts) == 1)
        return reduce(or_, listed, 0) or _ANY

    def _links(self, label: str) -> list[tuple[int, ...]]:
        relation, backward = self.converter.relation(label)
        pairs = (pair[::-1] if backward else pair for pair in self._signatures.get(relation, ()))
        return [tuple(map(self.sort, pair)) for pair in pairs if len(pair) == 2] or [(_ANY, _ANY)]

    def _accepted(self, operation: str, by_edge: bool) -> int:
        refused = (
            bit for name, bit in self._bits.items() if not self.converter.accepts(operation, name, by_edge)
        )
        return ~reduce(or_, refused, 0)


class Sorts(NamedTuple):
    """The sorts that each element of a graph may still have; for an edge, those of its far end."""

    selection: Selection
    sorts: tuple[int, ...] = ()

    def after(self, elements: Sequence[Element]) -> Sorts | None:
        selection, sorts = self.selection, list(self.sorts)
        kind, label, scope, node, _ = elements[-1]
        around = "" if scope == NONE else elements[scope].label
        if kind == TYPE:
            own = narrowed = sorts[node] & selection.members(label)
        elif kind == EDGE:
            wanted = selection.accepted(around, True) if node < scope else _ANY
            links = [link for link in selection.links(label) if link[0] & sorts[node] and link[1] & wanted]
            narrowed = sorts[node] & reduce(or_, (near for near, _ in links), 0)
            own = wanted & reduce(or_, (far for _, far in links), 0)
        else:
            own = narrowed = self._wanted(elements, around) & (
                selection.sort(label) if kind == ENTITY else sorts[node] if kind == ARGUMENT else _ANY
            )
            if (
                kind == ENTITY
                and around in selection.converter.transparent
                and not is_target(elements, len(sorts))
            ):
                sorts[scope] = own
        if kind != OPERATION and node != NONE and around not in selection.converter.optional:
            sorts[node] = narrowed
        return Sorts(selection, (*sorts, own)) if own else None

    def closed(self) -> Sorts:
        return self

    def _wanted(self, elements: Sequence[Element], around: str) -> int:
        if is_target(elements, len(self.sorts)):
            return self.sorts[-1]
        if around in self.selection.converter.transparent:
            return self.sorts[elements[-1].scope]
        return self.selection.accepted(around, False)
