"""Questions that set two things against each other, or one against all the others."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.forms import Unwritable
from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.phrases import Test
from scanner.parsers.grammar.query import Mark, Nodes, is_single, route
from scanner.parsers.grammar.state import State


def sides(state: State, marks: list[Mark]) -> Iterator[list[Mark]]:
    """The two questions in "the difference in budget between A and B" or "between the most and the least"."""
    asked = [mark for mark in marks if mark.role == "ask"]
    pair = _pair(marks)
    if len(asked) == 2 and pair is None:
        halves = [[mark for mark in marks if mark is not other] for other in reversed(asked)]
    elif len(asked) == 1 and pair is not None:
        halves = [
            [replace(mark, tests=(test,), every=False) if mark is pair else mark for mark in marks]
            for test in pair.tests
        ]
    else:
        raise Unwritable
    for half in reversed(halves) if "shortfall" in (*state.cues, *state.features) else halves:
        yield [_as_figure(state.nodes, mark) for mark in half]


def side_by_side(state: State, marks: list[Mark]) -> list[Mark]:
    """ "Sales of A versus B" asks for those of each."""
    pair = _pair(marks)
    if pair is None or any(test.operator not in ("is", "equal") for test in pair.tests):
        raise Unwritable
    if not state.nodes[pair.node].attribute and any(m.role == "ask" and m.node == pair.node for m in marks):
        return marks
    if (step := state.nodes[pair.node].attribute) and step.kind == "date":
        raise Unwritable
    either = (replace(mark, every=False) if mark is pair else _as_figure(state.nodes, mark) for mark in marks)
    return [*either, Mark("each", pair.node)]


def exclusive(graph: Graph, state: State, marks: list[Mark]) -> list[Mark]:
    """ "Only speaks Dutch" is to speak Dutch, and no language that is not Dutch."""
    subject = next((mark.node for mark in marks if mark.role == "ask"), 0)
    open_ = [m for m in marks if m.is_name and not is_single(graph, route(state.nodes, subject, m.node))]
    if not open_ or any(mark.role == "test" and mark.aggregate for mark in marks):  # "Only in one country".
        return marks
    name = open_[0]
    if len(open_) > 1 or len(name.tests) > 1 or name.rival >= 0:
        raise Unwritable
    others = Test("unequal", name.tests[0].operands, denied=True)
    return [replace(m, tests=(*name.tests, others), every=True) if m is name else m for m in marks]


def _pair(marks: list[Mark]) -> Mark | None:
    pairs = [mark for mark in marks if len(mark.tests) == 2 and not mark.tests[1].denied]
    return pairs[0] if len(pairs) == 1 else None


def _as_figure(nodes: Nodes, mark: Mark) -> Mark:
    """Things are compared by how many they are."""
    if mark.role != "ask" or mark.aggregate or nodes[mark.node].attribute:
        return mark
    return replace(mark, aggregate="count")
