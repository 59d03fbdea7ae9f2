"""Puts together what a question says of order in pieces: "the top 3 ... by area", "by age ... descending"."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.asking import is_quantity, subject_of
from scanner.parsers.grammar.forms import Unwritable
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Rank
from scanner.parsers.grammar.query import Mark, holder, is_single, route
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features


def with_ranking(state: State) -> list[Mark]:
    """The marks, with a direction for each key of a sort, and a rank for a sort that is cut short."""
    marks, cues = list(dict.fromkeys(state.marks)), state.cues
    keys: dict[int, Mark] = {}
    for mark in marks:
        if mark.role == "order" and (mark.rank or mark.node not in keys):
            keys[mark.node] = mark
    orders, marks = list(keys.values()), [mark for mark in marks if mark.role != "order"]
    has_rank = any(mark.role == "rank" for mark in marks)
    is_top = bool(cues & {"top by", "bottom by"}) or (
        not has_rank and (bool(state.limit) or bool(cues & {"top", "bottom"}))
    )
    if is_top and len(orders) != 1:
        raise Unwritable
    if not orders and cues & {"ascending", "descending", "sorted"}:
        asked = [mark for mark in marks if mark.role == "ask"]
        measured = [mark for mark in marks if mark.aggregate or mark.role == "rank"]
        orders = [
            Mark("order", m.node, -1, m.aggregate.replace("amount", "")) for m in (measured or asked)[:1]
        ]
    high = "descending" in cues or (is_top and cues.isdisjoint(("ascending", "bottom", "bottom by")))
    for number, order in enumerate(orders):
        rank = order.rank or Rank(high if len(orders) == 1 else number in state.descending)
        owner = order.owner if order.aggregate or order.owner < 0 else holder(state.nodes, order.owner)
        marks.append(replace(order, role="rank" if is_top else "order", owner=owner, rank=rank))
    return marks


def pooled(lexicon: Lexicon, state: State, marks: list[Mark]) -> Iterator[tuple[list[Mark], Features]]:
    """A measure of many rows may be summed or averaged for what they share: "the top clients by amount"."""
    nodes, graph = state.nodes, lexicon.graph
    measured = (m for m in marks if m.role in ("rank", "order") or _is_bound(m))
    measure = next((m for m in measured if not m.aggregate and is_quantity(nodes[m.node])), None)
    subject = next((m for m in marks if m.role == "ask" or (state.yes_no and m.is_name)), None)
    if not (measure and subject) or any(m.role == "each" and m.node != measure.node for m in marks):
        yield marks, ()
        return
    rows, step = holder(nodes, measure.node), nodes[measure.node].attribute
    group = subject_of(graph, nodes, subject.node)
    if measure.owner not in (-1, rows, holder(nodes, group)):
        group = measure.owner
    steps = route(nodes, group, measure.node)
    is_apart = steps is None or any(nodes[at].joint for _, at in steps) or any(t.peers for t in measure.tests)
    if step is None or is_apart or is_quantity(nodes[group]) or is_single(graph, steps):
        yield marks, ()
        return
    stated = next((name for name in ("avg", "sum") if name in state.cues), "")
    is_score = not lexicon.wording.lists["scores"].isdisjoint(lexicon.words_of(step)) and not measure.tests
    function = stated or ("sum" if lexicon.is_additive(step) else "avg" * is_score)
    tests = tuple(replace(t, rival=function) if t.rival == "" else t for t in measure.tests)
    shown = [m for m in marks if m.role == "ask" and m.node == measure.node and m.aggregate in ("", "amount")]
    grouped = [
        replace(mark, aggregate=function, owner=group, tests=tests, outer="pooled" * (tests != measure.tests))
        if mark is measure
        else replace(mark, aggregate=function)
        if mark in shown
        else mark
        for mark in marks
    ]
    if stated and not any(m.role == "ask" and is_quantity(nodes[m.node]) and m not in shown for m in marks):
        yield grouped, ()
        return
    yield marks, ()
    if function and not nodes[rows].name:
        # "Over 100 hours" is said of one row if any has so many, and the lack of an answer tells.
        yield grouped, ("pooled",) * 2 if tests != measure.tests else ("pooled_bound" if tests else "pooled",)


def _is_bound(mark: Mark) -> bool:
    return mark.role == "test" and not mark.is_name and mark.tests[0].operator != "missing"
