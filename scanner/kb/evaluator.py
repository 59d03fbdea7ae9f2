"""Runs queries of the relational core on a store."""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray

from scanner.errors import LimitError
from scanner.funql import core
from scanner.funql.lowering import TOO_DEEP
from scanner.funql.reader import parse
from scanner.funql.rows import KEY, VALUE
from scanner.funql.tree import Literal, subforms
from scanner.kb import sets, tables
from scanner.kb.catalog import Catalog, Indexes
from scanner.kb.denotation import Column, Entity
from scanner.kb.store import Cells, Index, Store
from scanner.kb.tables import Table
from scanner.schema.schema import Kind

MAX_EXTRA_ANSWERS = 500_000
"""How many more rows an answer may have than the largest property has facts."""

_NUMERIC: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "year": lambda seconds: _truncated(seconds, "Y").astype(int) + 1970,
    "days": lambda seconds: _truncated(seconds, "D").astype(int),
    "weekday": lambda seconds: (seconds // 86400 + 3) % 7,
    "coalesce": lambda cells, default: np.where(np.isnan(cells), default, cells),
}
_TEXTUAL: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
_PERIODS = {"quarter": "M", "month": "M", "day": "D"}
"""The unit of time that tells each."""


class Evaluator:
    def __init__(self, store: Store) -> None:
        self.catalog = Catalog(store, self._view)

    def run(self, query: core.Query) -> list[Column]:
        """The query's outputs, a list for each column."""
        try:
            if not query.order and len(query.outputs) == 1:
                try:
                    cells = sets.evaluate(query.plan, query.outputs[0], self.catalog)
                    return [self.catalog.decode(query.kinds[0], sorted(cells))]
                except sets.Unsuited:
                    pass
            return self.on_arrays(query)
        except RecursionError:
            raise LimitError(TOO_DEEP) from None

    def on_arrays(self, query: core.Query) -> list[Column]:
        """What `run` gives, without its fast path."""
        run = _Run(self.catalog, query.plan)
        table = run.table(query.plan)
        outputs = [table[name] for name in query.outputs]
        if query.order:
            keys = [-table[column] if descending else table[column] for column, descending in query.order]
            order = np.lexsort([*keys, *outputs][::-1])
            outputs = [cells[order] for cells in outputs]
        if len(table) > len(outputs) and len(outputs[0]) > 1:
            # A missing cell is NaN, which is not equal to itself.
            rows = tables.codes([np.fmin(cells, np.inf) for cells in outputs])
            order = rows.argsort(kind="stable")
            first = np.sort(order[tables.run_starts(rows[order])])
            outputs = [cells[first] for cells in outputs]
        self._check_size(len(outputs[0]))
        return [run.decode(kind, cells) for kind, cells in zip(query.kinds, outputs, strict=True)]

    def _check_size(self, rows: int) -> None:
        """An answer's rows become Python objects, which cost far more than cells of an array."""
        stored = (len(forward.sources) for forward, _ in self.catalog.store.indexes.values())
        if rows > MAX_EXTRA_ANSWERS and rows > MAX_EXTRA_ANSWERS + max(stored):
            raise LimitError(f"the answer pairs values into {rows:,} rows; ask for fewer things or columns")

    def _view(self, plan: core.Plan) -> Indexes | None:
        run = _Run(self.catalog, plan)
        table = run.table(plan)
        subjects, objects = table[KEY], table[VALUE]
        if run.outsiders and np.isin(objects, list(run.outsiders)).any():
            return None
        return Index.of(subjects, objects), Index.of(objects, subjects)


class _Run:
    """The evaluation of one plan on arrays. A part that stands in it twice is evaluated once."""

    def __init__(self, catalog: Catalog, whole: core.Plan) -> None:
        self.catalog, self.whole = catalog, whole
        self.budget = tables.Budget()
        self.outsiders: dict[float, str] = {}
        """The plan's texts and identifiers that the store lacks, by the cells made up for them."""
        self._outside_cells: dict[tuple[Kind, core.Value], float] = {}
        self._done: dict[int, Table] = {}

    def table(self, plan: core.Plan) -> Table:
        if (table := self._done.get(id(plan))) is not None:
            return table
        match plan:
            case core.Project():
                source = self.table(plan.source)
                table = {new: source[old] for new, old in plan.columns}
                if len({old for _, old in plan.columns}) < len(source):
                    table = tables.distinct(table)
            case core.Join():
                table = self._join(self.table(plan.left), plan.right)
            case core.Values():
                table = {plan.column: np.array([self._cell(plan.kind, item) for item in plan.items], float)}
            case core.Members():
                table = {plan.column: self.catalog.members(plan.classes)}
            case core.Facts():
                subjects, objects = self._facts(plan)
                table = {plan.subject: subjects, plan.object: objects}
            case core.Group():
                table = tables.group(
                    self.table(plan.source), plan.keys, plan.function, plan.over, plan.column
                )
            case core.Top():
                table = tables.top(self.table(plan.source), plan.keys, plan.by, plan.descending, plan.limit)
            case core.Filter():
                source = self.table(plan.source)
                table = tables.take(source, self._expression(plan.condition, source))
            case core.Minus():
                table = tables.semijoin(self.table(plan.left), self.table(plan.right), keep=False)
            case core.OptionalJoin():
                table = tables.optional_join(self.table(plan.left), self.table(plan.right), self.budget)
            case core.Union():
                left, right = self.table(plan.left), self.table(plan.right)
                table = tables.distinct({name: np.concatenate([left[name], right[name]]) for name in left})
            case core.Bind():
                source = self.table(plan.source)
                with np.errstate(all="ignore"):
                    cells = np.asarray(self._expression(plan.expression, source), float)
                table = tables.take(source | {plan.column: cells}, np.isfinite(cells))
            case _:
                assert_never(plan)
        self._done[id(plan)] = table
        return table

    def decode(self, kind: Kind, cells: Cells) -> Column:
        if not (self.outsiders or np.isnan(cells).any()):
            return self.catalog.decode(kind, cells.tolist())
        return [self._value(kind, cell) if cell == cell else None for cell in cells.tolist()]

    def _join(self, left: Table, right: core.Plan) -> Table:
        """Stored facts and classes are already sorted, so joining with them is a look-up."""
        if type(right) is core.Facts and (right.subject in left) != (right.object in left):
            backward = right.object in left
            known, new = (right.object, right.subject) if backward else (right.subject, right.object)
            if indexes := self.catalog.indexes(right):
                rows, partners = tables.matches(left[known], indexes[backward].sources, self.budget)
                return tables.take(left, rows) | {new: indexes[backward].targets[partners]}
        if type(right) is core.Members and right.column in left:
            return tables.take(
                left, tables.contained(left[right.column], self.catalog.members(right.classes))
            )
        return tables.join(left, self.table(right), self.budget)

    def _facts(self, facts: core.Facts) -> tuple[Cells, Cells]:
        if indexes := self.catalog.indexes(facts):
            return indexes[0]
        assert facts.view is not None
        table = self.table(facts.view)
        return table[KEY], table[VALUE]

    def _expression(self, expression: core.Expression, table: Table) -> Any:
        if isinstance(expression, str):
            return table[expression]
        if isinstance(expression, core.Constant):
            return self._cell(expression.kind, expression.value)
        if expression.function in _PERIODS:
            names, rows = _periods(expression.function, self._expression(expression.args[0], table))
            return np.array([self._cell("text", name) for name in names], float)[rows]
        if expression.function not in _TEXTUAL:
            return _NUMERIC[expression.function](*[self._expression(arg, table) for arg in expression.args])
        whole, part = (self._lowercase(argument, table) for argument in expression.args)
        return np.fromiter(map(_TEXTUAL[expression.function], whole, part), bool, tables.size(table))

    def _lowercase(self, expression: core.Expression, table: Table) -> Iterator[str]:
        if isinstance(expression, core.Constant):
            return repeat(str(expression.value).lower())
        cells, rows = np.unique(self._expression(expression, table), return_inverse=True)
        texts = [str(text).lower() for text in self.decode("text", cells)]
        return map(texts.__getitem__, rows.tolist())

    def _cell(self, kind: Kind, value: core.Value) -> float:
        if (position := self.catalog.position(kind, value)) is not None:
            return position
        if not self.outsiders:
            self._place_outsiders()
        return self._outside_cells[kind, value]

    def _place_outsiders(self) -> None:
        """Each gets a cell between those of its neighbours, so that cells still compare as text does."""
        store = self.catalog.store
        plans = core.nodes(self.whole)
        items = {*_constants(plans), *self._period_names(plans)}
        lacking = {item for item in items if self.catalog.position(*item) is None}
        for number, (kind, value) in enumerate(sorted(lacking), start=1):
            rank = (store.ids if kind == "entity" else store.texts).rank(str(value))
            self._outside_cells[kind, value] = cell = rank - 1 + number / (len(lacking) + 1)
            self.outsiders[cell] = str(value)

    def _period_names(self, plans: list[core.Plan]) -> Iterator[tuple[Kind, core.Value]]:
        """All that the plan could compute, since every date in it is a stored one or a constant."""
        periods = {plan.expression.function for plan in plans if isinstance(plan, core.Bind)} & {*_PERIODS}
        for plan in plans if periods else ():
            if isinstance(plan, core.Values) and plan.kind == "date":
                dates = np.array(plan.items, float)
            elif isinstance(plan, core.Facts) and plan.kind == "date" and plan.view is None:
                dates = self._facts(plan)[1]
            else:
                continue
            yield from (("text", name) for period in periods for name in _periods(period, dates)[0])

    def _value(self, kind: Kind, cell: float) -> Entity | str | float | bool | None:
        if kind not in ("entity", "text") or cell not in self.outsiders:
            return self.catalog.decode(kind, [cell])[0]
        text = self.outsiders[cell]
        if kind == "text":
            return text
        return Entity(next(str(p.value) for p in subforms(parse(text)) if isinstance(p, Literal)), text)


def _truncated(seconds: Cells, unit: str) -> NDArray[np.datetime64]:
    return np.floor(seconds).astype("datetime64[s]").astype(f"datetime64[{unit}]")


def _periods(period: str, seconds: Cells) -> tuple[list[str], tables.Positions]:
    """The names of the periods that these dates fall in, and for each date the position of its own."""
    starts, rows = np.unique(_truncated(seconds, _PERIODS[period]), return_inverse=True)
    names: list[str] = starts.astype(str).tolist()
    if period == "quarter":
        names = [f"{month[:-2]}Q{(int(month[-2:]) + 2) // 3}" for month in names]
    return names, rows


def _constants(plans: list[core.Plan]) -> Iterator[tuple[Kind, core.Value]]:
    for plan in plans:
        if isinstance(plan, core.Values):
            yield from ((plan.kind, item) for item in plan.items)
        elif isinstance(plan, core.Filter | core.Bind):
            args = (plan.condition if isinstance(plan, core.Filter) else plan.expression).args
            yield from ((arg.kind, arg.value) for arg in args if isinstance(arg, core.Constant))
