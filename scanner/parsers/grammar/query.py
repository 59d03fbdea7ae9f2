"""A query as a tree: a node for each thing that the question speaks of, and marks for what it says of them.

"Which Asian country has the most cities?" is

    continent <- country -> city
    test 'Asia'  ask        rank by count, owned by the country
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from scanner.parsers.grammar.joins import Graph, Step
from scanner.parsers.grammar.phrases import Rank, Test

Role = Literal["ask", "test", "rank", "order", "each", "rival", "guess"]


class Node(Struct, frozen=True, cache_hash=True):
    """Entities of some `sorts`, or the values of an `attribute`."""

    parent: int
    step: Step | None
    """From the parent to here. With none, a `joint` node stands for the same things as its parent."""
    sorts: int
    attribute: Step | None = None
    joint: str = ""
    """ "not" or "or", if the node opens such a branch."""
    said: Literal["", "noun", "guess", "having", "verb"] = ""
    """How a word names it, if one does."""
    name: str = ""
    """The class that it is said to be of."""
    stated: bool = False
    """Whether a word names the step to it."""


class Mark(Struct, frozen=True, cache_hash=True):
    role: Role
    node: int
    owner: int = -1
    """The node for each of whose things an aggregate or a rank is worked out."""
    aggregate: str = ""
    outer: str = ""
    tests: tuple[Test, ...] = ()
    every: bool = False
    rank: Rank | None = None
    rival: int = -1
    """The root of the separate tree that a test compares with."""

    @property
    def is_name(self) -> bool:
        return self.role == "test" and self.tests[0].operator in ("is", "equal") and not self.aggregate


Nodes = tuple[Node, ...]
Route = list[tuple[Step | None, int]]


def neighbours(nodes: Nodes, at: int) -> Iterator[tuple[Step | None, int]]:
    node = nodes[at]
    if node.parent >= 0:
        yield node.step and node.step.back, node.parent
    yield from ((child.step, number) for number, child in enumerate(nodes) if child.parent == at)


def ancestry(nodes: Nodes, at: int) -> list[int]:
    line = [at]
    while nodes[line[-1]].parent >= 0:
        line.append(nodes[line[-1]].parent)
    return line


def route(nodes: Nodes, start: int, end: int) -> Route | None:
    """The steps from one node to another, each with where it arrives; None if they are in separate trees."""
    up, down = ancestry(nodes, start), ancestry(nodes, end)
    if up[-1] != down[-1]:
        return None
    meeting = next(at for at in up if at in down)
    rising: Route = [
        (step.back if (step := nodes[at].step) else None, nodes[at].parent) for at in up[: up.index(meeting)]
    ]
    return rising + [(nodes[at].step, at) for at in reversed(down[: down.index(meeting)])]


def is_single(graph: Graph, steps: Sequence[tuple[Step | None, int]] | None) -> bool:
    """Whether a route leads from each thing to one at most."""
    return steps is not None and all(step is None or graph.is_single(step) for step, _ in steps)


def rival_measure(nodes: Nodes, marks: Sequence[Mark], test: Mark) -> int | None:
    """The other attribute that a comparison is with, as in "ends before the start of the lunch"."""
    own, marked = nodes[test.node].attribute, {mark.node for mark in marks if mark.role != "guess"}
    for at, node in enumerate(nodes):
        is_alike = own is not None and node.attribute is not None and node.attribute.kind == own.kind
        if is_alike and node.said and at not in marked and ancestry(nodes, at)[-1] == test.rival:
            return at
    return None


def holder(nodes: Nodes, at: int) -> int:
    """The node of the things that have an attribute; any other node is its own."""
    node = nodes[at]
    return node.parent if node.attribute and node.step else at
