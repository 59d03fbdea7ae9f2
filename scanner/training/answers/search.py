"""Finds the forms that give an answer.

Forms grow from the question's mentions, cheapest first. Those with the same denotation, type and
mentions share a *cell*, which is extended once, so the cells are a forest that packs very many forms.
The cheapest forms are then read out of the cells that hold the answer.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from itertools import count
from typing import Any

from scanner.funql import types
from scanner.funql.tree import ALL, Form, call
from scanner.grounding.reach import Paths
from scanner.grounding.utterance import Utterance
from scanner.training.answers.cues import Prices
from scanner.training.answers.denotations import Denotation, Denotations, Target
from scanner.training.answers.forest import Cell, Edge, cheapest
from scanner.training.answers.moves import Move, Moves

_MAX_EDGES = 12
_PAIRED = 40
"""This many cells, the cheapest, are combined with each other even if one has no mention."""
_MAX_WORK = 100
"""The values that a search may go through, for each step that it may take."""
_MIN_F1 = 0.1
_SET_OPERATORS: dict[str, Callable[[frozenset[Any], frozenset[Any]], frozenset[Any]]] = {
    "intersection": frozenset.intersection,
    "exclude": frozenset.difference,
    "union": frozenset.union,
}


class Search:
    """One question's search. With `paths`, an open domain's, it only follows and intersects those."""

    def __init__(
        self,
        denotations: Denotations,
        moves: Moves,
        utterance: Utterance,
        target: Target,
        prices: Prices,
        paths: Paths | None,
        hops: int,
    ) -> None:
        self._denotations, self._moves, self._target = denotations, moves, target
        self._prices, self._costs = prices, prices.cost
        self._paths, self._hops = paths, hops
        self._referents = [(1 << at, r) for at, word in enumerate(utterance.words) for r in word.referents]
        self._cells: dict[tuple[Denotation, int, int, int], Cell] = {}
        self._by_mentions: dict[int, list[Cell]] = {}
        self._first: list[Cell] = []
        self._agenda: list[tuple[float, int, Callable[..., None], tuple[Any, ...]]] = []
        self._order = count()
        self._priced: dict[int, list[tuple[float, Move, int]]] = {}
        self._followed: set[tuple[Cell, str]] = set()
        self._work = 0

    def forms(self, steps: int, needed: int) -> list[Form]:
        """The cheapest forms that give the answer, and use the words whose bits are `needed`.

        In an open domain, if none gives it exactly, those that come nearest.
        """
        language = self._moves.language
        for mention, leaf in [
            *((bit, r.form) for bit, r in self._referents),
            *[(0, ALL)] * (not self._paths),
        ]:
            sorts, edge = language.type_of(leaf).values, Edge(0, 0, leaf, (), ())
            self._add(self._denotations.of_leaf(leaf), sorts, mention, 0, edge)
        for _ in range(steps):
            if not self._agenda or self._work > steps * _MAX_WORK:
                break
            _, _, action, arguments = heapq.heappop(self._agenda)
            action(*arguments)
        scored = [
            (self._target.f1(c.denotation), c) for c in self._cells.values() if not needed & ~c.mentions
        ]
        scored = [(f1, cell) for f1, cell in scored if f1 and any(edge.parts for edge in cell.edges)]
        best = max([_MIN_F1, *(f1 for f1, _ in scored)]) if self._paths else 1
        return list(cheapest([cell for f1, cell in scored if f1 == best], self._prices))

    def _add(self, denotation: Denotation, sorts: int, mentions: int, hops: int, edge: Edge) -> None:
        key = (denotation, sorts, mentions, hops)
        cell = self._cells.get(key)
        if is_new := cell is None:
            cell = self._cells[key] = Cell(*key, edge.least)
        assert cell is not None
        if len(cell.edges) < _MAX_EDGES:
            cell.edges.append(edge)
        if self._paths:
            self._follow(cell, edge, self._paths)
        elif is_new and (sorts & types.ENTITY or not edge.parts) and (moves := self._moves_from(sorts)):
            self._later(cell.cost + moves[0][0], self._next_move, cell, moves, 0)
        if is_new and edge.parts and sorts & types.ENTITY and denotation.values:
            self._pair(cell)

    def _later(self, cost: float, action: Callable[..., None], *arguments: Any) -> None:
        heapq.heappush(self._agenda, (cost, next(self._order), action, arguments))

    def _moves_from(self, sorts: int) -> list[tuple[float, Move, int]]:
        """Each with its cost and the mention that it uses, cheapest first."""
        if sorts not in self._priced:
            moves = [(move, 0) for move in self._moves.plain(sorts)]
            moves += [(move, bit) for bit, r in self._referents for move in self._moves.comparing(sorts, r)]
            useful = types.ENTITY | (types.NUMBER if self._target.is_numeric else types.DATE) | types.TEXT
            useful |= 0 if self._target.items else types.NUMBER
            priced = [(sum(map(self._costs, m.symbols)), m, bit) for m, bit in moves if m.sorts & useful]
            self._priced[sorts] = sorted(priced, key=lambda entry: entry[0])
        return self._priced[sorts]

    def _next_move(self, cell: Cell, moves: list[tuple[float, Move, int]], at: int) -> None:
        cost, move, mention = moves[at]
        if at + 1 < len(moves):
            self._later(cell.cost + moves[at + 1][0], self._next_move, cell, moves, at + 1)
        cued, size = self._prices.askers(move.symbols[0]), len(cell.denotation.values)
        if not (cell.mentions & mention or (size < 2 and move.reduces) or (not size and not cued)):
            self._apply(cell, move, cost, mention, 0)

    def _follow(self, cell: Cell, edge: Edge, paths: Paths) -> None:
        """Queue the steps that lead on from an edge's result."""
        if not edge.parts:
            sources: list[str | Form] = [edge.form]
        else:
            inner = [e for part in edge.parts for e in part.edges] if len(edge.parts) > 1 else [edge]
            sources = [name for e in inner for name in e.symbols[:1]]
        for step in (step for source in sources for step in paths.onward.get(source, ())):
            if cell.hops < self._hops and cell.denotation.values and (cell, step) not in self._followed:
                self._followed.add((cell, step))
                if move := self._moves.step(step, cell.sorts):
                    cost = self._costs(step)
                    # A step that gives both mediators and things may end the path or not.
                    hops = cell.hops + (step not in paths.passes or bool(edge.parts and not cell.hops))
                    self._later(cell.cost + cost, self._apply, cell, move, cost, 0, hops)

    def _apply(self, cell: Cell, move: Move, cost: float, mention: int, hops: int) -> None:
        source = cell.denotation
        if move not in source.results:
            source.results[move] = self._denotations.applied(move.template, source)
        if (result := source.results[move]) is None:
            return
        self._work += len(result.values)
        if result is source and not self._paths and not self._prices.askers(move.symbols[0]):
            return  # It changes nothing, and no word asks for it.
        if result.values or not self._target.items or self._target.items == {0}:
            edge = Edge(cell.cost + cost, cost, move.template, move.symbols, (cell,))
            self._add(result, move.sorts, cell.mentions | mention, hops, edge)

    def _pair(self, cell: Cell) -> None:
        values, others = cell.denotation.values, []
        for mentions, cells in self._by_mentions.items():
            if mentions and cell.mentions and not mentions & cell.mentions:
                others += [other for other in cells if not values.isdisjoint(other.denotation.values)]
        pairs = [("intersection", other, cell) for other in others]
        if len(self._first) < _PAIRED and not self._paths:
            for other in self._first:
                if other.sorts & cell.sorts and not other.mentions & cell.mentions:
                    pairs += [("exclude", other, cell), ("exclude", cell, other)]
                    pairs.append(
                        ("union" if other.mentions and cell.mentions else "intersection", other, cell)
                    )
            self._first.append(cell)
        self._by_mentions.setdefault(cell.mentions, []).append(cell)
        for name, first, second in pairs:
            if name != "exclude" and first.mentions > second.mentions:
                first, second = second, first
            self._later(first.cost + second.cost + self._costs(name), self._combine, name, first, second)

    def _combine(self, name: str, first: Cell, second: Cell) -> None:
        left, right, cost = first.denotation, second.denotation, self._costs(name)
        values = _SET_OPERATORS[name](left.values, right.values)
        self._work += len(values)
        idle = values in (left.values, right.values) and not (first.mentions and second.mentions)
        sorts = {"intersection": first.sorts & second.sorts, "exclude": first.sorts}.get(name)
        if values and not idle and sorts != 0:
            result = self._denotations.shared("entity", values, call(name, left.form, right.form))
            edge = Edge(first.cost + second.cost + cost, cost, call(name), (name,), (first, second))
            mentions, hops = first.mentions | second.mentions, max(first.hops, second.hops)
            self._add(result, sorts or first.sorts | second.sorts, mentions, hops, edge)
