"""The evaluator's fast path: small plans of one or two columns, on Python's own sets.

An array operation costs a microsecond however little it does, and most questions touch a few dozen
facts. Whatever is large, or of another shape, raises `Unsuited` and is left to the arrays.
"""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from collections.abc import Set as AnySet
from itertools import chain
from typing import Any, Protocol

import numpy as np
from msgspec import Struct

from scanner.funql import core
from scanner.kb import tables
from scanner.kb.store import Cells, Index
from scanner.schema.schema import Kind

SMALL = 10_000
"""A property or class with at most this many facts is copied into a dict or a set when first used."""
MAX_CELLS = 1_000
MAX_LOOKUPS = 24
"""How many cells are worth looking up one by one in a larger property."""

CellSet = AnySet[float]
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Unsuited(Exception):
    """The plan is better left to the arrays."""


class Links:
    """An index as the fast path reads it."""

    def __init__(self, index: Index, whole_targets: bool) -> None:
        self.index, self.dtype = index, np.intp if whole_targets else np.float64
        self.targets: dict[float, list[float]] | None = None

    def each(self, cells: CellSet) -> Iterable[Iterable[float]]:
        """The targets of each cell that has any."""
        if len(self.index.sources) > SMALL:
            return self._searched(cells)
        if len(cells) > MAX_CELLS:
            raise Unsuited
        return filter(None, map((self.targets or self._copied()).get, cells))

    def image(self, cells: CellSet) -> set[float]:
        return set(chain.from_iterable(self.each(cells)))

    def _copied(self) -> dict[float, list[float]]:
        targets: dict[float, list[float]] = {}
        pairs = zip(self.index.sources.tolist(), self.index.targets.astype(self.dtype).tolist(), strict=True)
        for source, target in pairs:
            targets.setdefault(source, []).append(target)
        self.targets = targets
        return targets

    def _searched(self, cells: CellSet) -> Iterable[Iterable[float]]:
        if len(cells) > MAX_LOOKUPS:
            raise Unsuited
        sources, targets = self.index.sources.data, self.index.targets.data
        found = [
            targets[bisect_left(sources, cell) : bisect_right(sources, cell)] for cell in map(float, cells)
        ]
        if sum(map(len, found)) > MAX_CELLS:
            raise Unsuited
        return found


class Source(Protocol):
    """Where the fast path finds its facts."""

    def position(self, kind: Kind, value: core.Value) -> float | None: ...

    def member_set(self, classes: tuple[str, ...]) -> CellSet | Cells: ...

    def links(self, facts: core.Facts) -> tuple[Links, Links]: ...


class Single(Struct):
    column: str
    cells: CellSet


class Pairs(Struct):
    """The pairs of a property that start from one of `cells` and, if given, end at one of `ends`."""

    column: str
    cells: CellSet
    end_column: str
    forward: Links
    backward: Links
    ends: CellSet | None = None

    def last(self) -> CellSet:
        return self.forward.image(self.cells) if self.ends is None else self.ends

    def first(self) -> CellSet:
        return self.backward.image(self.last()) & self.cells

    def ending(self, ends: CellSet) -> Pairs:
        """`ends` are some of `last()`."""
        return Pairs(self.column, self.cells, self.end_column, self.forward, self.backward, ends)


def evaluate(plan: core.Plan, column: str, source: Source) -> CellSet:
    """The distinct cells in one column of a plan."""
    return _Run(source).column(plan, column)


class _Run:
    __slots__ = ("source", "steps")

    def __init__(self, source: Source) -> None:
        self.source = source
        self.steps = 0

    def table(self, plan: core.Plan) -> Single | Pairs:
        # Shared parts are computed again, so a plan that shares many is left to the arrays.
        self.steps += 1
        if self.steps > 200:
            raise Unsuited
        return _OPERATIONS.get(type(plan), _unsuited)(self, plan)

    def column(self, plan: core.Plan, name: str) -> CellSet:
        while type(plan) is core.Project:
            name = plan.columns[0][1] if len(plan.columns) == 1 else dict(plan.columns)[name]
            plan = plan.source
        table = self.table(plan)
        if type(table) is Pairs:
            return table.last() if name == table.end_column else table.first()
        return table.cells

    def project(self, plan: core.Project) -> Single:
        if len(plan.columns) > 1:
            raise Unsuited
        ((new, old),) = plan.columns
        return Single(new, self.column(plan.source, old))

    def values(self, plan: core.Values) -> Single:
        cells: set[Any] = {self.source.position(plan.kind, item) for item in plan.items}
        if None in cells:
            raise Unsuited
        return Single(plan.column, cells)

    def members(self, plan: core.Members) -> Single:
        members = self.source.member_set(plan.classes)
        if isinstance(members, np.ndarray):
            raise Unsuited
        return Single(plan.column, members)

    def join(self, plan: core.Join) -> Single | Pairs:
        left, right = self.table(plan.left), plan.right
        if type(right) is core.Facts:
            forward, backward = self.source.links(right)
            if type(left) is Single and left.column == right.subject:
                return Pairs(left.column, left.cells, right.object, forward, backward)
            if type(left) is Single and left.column == right.object:
                return Pairs(left.column, left.cells, right.subject, backward, forward)
            raise Unsuited
        if type(right) is not core.Members:
            return self._combined(left, right, operator.and_)
        cells, members = _last(left, right.column), self.source.member_set(right.classes)
        if isinstance(members, np.ndarray):
            array = np.fromiter(cells, np.float64, len(cells))
            return _narrowed(left, set(array[tables.contained(array, members)].tolist()))
        return _narrowed(left, cells & members)

    def minus(self, plan: core.Minus) -> Single | Pairs:
        return self._combined(self.table(plan.left), plan.right, operator.sub)

    def union(self, plan: core.Union) -> Single | Pairs:
        left = self.table(plan.left)
        if type(left) is not Single:
            raise Unsuited
        return self._combined(left, plan.right, operator.or_)

    def filter(self, plan: core.Filter) -> Single | Pairs:
        (column, bound), test = plan.condition.args, _COMPARISONS.get(plan.condition.function)
        if (
            test is None
            or type(column) is not str
            or type(bound) is not core.Constant
            or bound.kind == "text"
        ):
            raise Unsuited
        table, limit = self.table(plan.source), bound.value
        return _narrowed(table, {cell for cell in _last(table, column) if test(cell, limit)})

    def top(self, plan: core.Top) -> Single | Pairs:
        if plan.keys or plan.limit > 1:
            raise Unsuited
        table = self.table(plan.source)
        cells = _last(table, plan.by)
        return _narrowed(table, {(max if plan.descending else min)(cells)}) if cells else table

    def group(self, plan: core.Group) -> Single:
        if plan.keys or plan.function in ("sum", "avg"):
            raise Unsuited
        table = self.table(plan.source)
        if type(table) is not Single:
            raise Unsuited
        if plan.function == "count":
            return Single(plan.column, {float(len(table.cells))})
        return Single(plan.column, table.cells and {(max if plan.function == "max" else min)(table.cells)})

    def _combined(
        self, left: Single | Pairs, plan: core.Plan, combine: Callable[[CellSet, CellSet], CellSet]
    ) -> Single | Pairs:
        right = self.table(plan)
        if type(right) is not Single:
            raise Unsuited
        return _narrowed(left, combine(_last(left, right.column), right.cells))


def _last(table: Single | Pairs, column: str) -> CellSet:
    """The cells of `column`, which must be the table's last."""
    if type(table) is Pairs:
        if table.end_column == column:
            return table.last()
    elif table.column == column:
        return table.cells
    raise Unsuited


def _narrowed(table: Single | Pairs, cells: CellSet) -> Single | Pairs:
    return table.ending(cells) if type(table) is Pairs else Single(table.column, cells)


def _unsuited(run: _Run, plan: core.Plan) -> Single:
    raise Unsuited


_OPERATIONS: dict[type, Callable[[_Run, Any], Single | Pairs]] = {
    core.Project: _Run.project,
    core.Values: _Run.values,
    core.Members: _Run.members,
    core.Join: _Run.join,
    core.Minus: _Run.minus,
    core.Union: _Run.union,
    core.Filter: _Run.filter,
    core.Top: _Run.top,
    core.Group: _Run.group,
}
