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


def ranked_groups(lexicon: Lexicon, state: State, marks: list[Mark]) -> Iterator[tuple[list[Mark], Features]]:
    """A measure of many rows ranks what they share by its sum or mean: "the top clients by amount"."""
    nodes = state.nodes
    asked = [mark for mark in marks if mark.role == "ask"]
    rank = next((m for m in marks if m.role in ("rank", "order") and not m.aggregate), None)
    step = nodes[rank.node].attribute if rank else None
    is_grouped = any(mark.role == "each" and rank and mark.node != rank.node for mark in marks)
    if not (asked and rank and step and step.kind == "number") or is_grouped:
        yield marks, ()
        return
    group = subject_of(lexicon.graph, nodes, asked[0].node)
    if rank.owner not in (-1, holder(nodes, rank.node)):
        group = group if holder(nodes, group) == rank.owner else rank.owner
    stated = next((name for name in ("avg", "sum") if name in state.cues), "")
    if is_quantity(nodes[group]) or is_single(lexicon.graph, route(nodes, group, rank.node)):
        yield marks, ()
        return
    function = stated or "sum"
    grouped = [
        replace(mark, aggregate=function, owner=group)
        if mark is rank
        else replace(mark, aggregate=function)
        if mark in asked and mark.node == rank.node and mark.aggregate in ("", "amount")
        else mark
        for mark in marks
    ]
    if stated and not any(is_quantity(nodes[m.node]) and m.node != rank.node for m in asked):
        yield grouped, ()
        return
    yield marks, ()
    if lexicon.is_additive(step) and not nodes[holder(nodes, rank.node)].name:
        yield grouped, ("ranked_sum",)
