"""The forms that a search found, packed: those with one denotation, type and set of mentions share a cell."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from scanner.funql.tree import PARAMETER, Call, Form, call, substitute
from scanner.training.answers.cues import Prices
from scanner.training.answers.denotations import Denotation

MAX_FORMS = 60
_MAX_STEPS = 800
_ANSWERED, _REPEATED = 1.5, 1.5


class Edge(NamedTuple):
    """One way to make a cell: a leaf, a template over one cell, or a set operator over two."""

    least: float
    """The cost of the cheapest form that is made this way."""
    cost: float
    form: Form
    symbols: tuple[str, ...]
    parts: tuple[Cell, ...]


class Cell:
    __slots__ = ("cost", "denotation", "edges", "hops", "mentions", "sorts")

    def __init__(self, denotation: Denotation, sorts: int, mentions: int, hops: int, cost: float) -> None:
        self.denotation, self.sorts, self.hops, self.cost = denotation, sorts, hops, cost
        self.mentions = mentions
        """A bit for each word that its forms use."""
        self.edges: list[Edge] = []


def cheapest(goals: list[Cell], prices: Prices) -> Iterator[Form]:
    """Forms of these cells, best first from the root down.

    A symbol gains by answering to a word, and loses if all the words that ask for it are answered.
    """
    order, found = count(), 0
    agenda: list[tuple[float, int, tuple[Cell, ...], tuple[Edge, ...], int]]
    agenda = sorted((cell.cost, next(order), (cell,), (), 0) for cell in goals)
    for _ in range(_MAX_STEPS):
        if not agenda or found == MAX_FORMS:
            return
        cost, _, pending, edges, answered = heapq.heappop(agenda)
        if not pending:
            if len(edges) > 1:
                found += 1
                yield call("answer", _built(iter(edges)))
            continue
        for edge in pending[0].edges:
            if edges and edges[-1] is edge:
                continue
            total, taken = cost + edge.least - pending[0].cost, answered
            for askers in filter(None, map(prices.askers, edge.symbols)):
                free = askers & ~taken
                total += -_ANSWERED if free else _REPEATED
                taken |= free & -free
            heapq.heappush(agenda, (total, next(order), edge.parts + pending[1:], (*edges, edge), taken))


def _built(edges: Iterator[Edge]) -> Form:
    edge = next(edges)
    if len(edge.parts) == 2:
        return Call(edge.symbols[0], (_built(edges), _built(edges)))
    return substitute(edge.form, PARAMETER, _built(edges)) if edge.parts else edge.form
