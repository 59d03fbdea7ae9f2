"""Runs queries of the relational core on a store."""

import zlib
from collections.abc import Callable
from itertools import repeat
from typing import Any, assert_never

import numpy as np

from scanner.funql import core
from scanner.funql.reader import parse
from scanner.funql.rows import KEY, VALUE
from scanner.funql.tree import Literal, subforms
from scanner.kb import tables
from scanner.kb.denotation import Column, Entity
from scanner.kb.store import Cells, Index, Store
from scanner.kb.tables import Table
from scanner.schema.schema import Kind

_NUMERIC: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "year": lambda seconds: (
        np.floor(seconds).astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    ),
    "coalesce": lambda cells, default: np.where(np.isnan(cells), default, cells),
}
_TEXTUAL: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}


class Evaluator:
    """Keeps the computed properties, each worked out when it is first used."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._views: dict[str, tuple[Index, Index, dict[float, str]]] = {}

    def run(self, query: core.Query) -> list[Column]:
        """The query's outputs, a list for each column."""
        run = _Run(self)
        table = run.table(query.plan)
        outputs = [table[name] for name in query.outputs]
        if query.order is not None:
            order = (-table[query.order] if query.descending else table[query.order]).argsort(kind="stable")
            outputs = [cells[order] for cells in outputs]
        if len(table) > len(outputs) and len(outputs[0]) > 1:
            rows = tables.codes([np.where(np.isnan(cells), np.inf, cells) for cells in outputs])
            first = np.sort(np.unique(rows, return_index=True)[1])
            outputs = [cells[first] for cells in outputs]
        return [run.decode(kind, cells) for kind, cells in zip(query.kinds, outputs, strict=True)]

    def view(self, name: str, plan: core.Plan) -> tuple[Index, Index, dict[float, str]]:
        if name not in self._views:
            run = _Run(self)
            table = run.table(plan)
            subjects, objects = table[KEY], table[VALUE]
            self._views[name] = (Index.of(subjects, objects), Index.of(objects, subjects), run.new_texts)
        return self._views[name]


class _Run:
    """The evaluation of one query. A plan that stands in it twice is evaluated once."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.store = evaluator, evaluator.store
        self.new_texts: dict[float, str] = {}
        self._done: dict[int, Table] = {}

    def table(self, plan: core.Plan) -> Table:
        if id(plan) not in self._done:
            self._done[id(plan)] = self._compute(plan)
        return self._done[id(plan)]

    def _compute(self, plan: core.Plan) -> Table:
        match plan:
            case core.Project():
                source = self.table(plan.source)
                table = {new: source[old] for new, old in plan.columns}
                return (
                    table if len({old for _, old in plan.columns}) == len(source) else tables.distinct(table)
                )
            case core.Join():
                return self._join(self.table(plan.left), plan.right)
            case core.Values():
                return {
                    plan.column: np.array([self._cell(plan.kind, item) for item in plan.items], np.float64)
                }
            case core.Members():
                members = [self.store.members[name] for name in plan.classes]
                if len(members) == 1:
                    return {plan.column: members[0]}
                return tables.distinct({plan.column: np.concatenate([np.empty(0), *members])})
            case core.Facts():
                subjects, objects = self._indexes(plan)[0]
                return {plan.subject: subjects, plan.object: objects}
            case core.Top():
                return tables.top(self.table(plan.source), plan.keys, plan.by, plan.descending, plan.limit)
            case core.Group():
                return tables.group(self.table(plan.source), plan.keys, plan.function, plan.over, plan.column)
            case core.Filter():
                source = self.table(plan.source)
                return tables.take(source, self._expression(plan.condition, source))
            case core.Minus():
                return tables.semijoin(self.table(plan.left), self.table(plan.right), keep=False)
            case core.OptionalJoin():
                return tables.optional_join(self.table(plan.left), self.table(plan.right))
            case core.Union():
                left, right = self.table(plan.left), self.table(plan.right)
                return tables.distinct({name: np.concatenate([left[name], right[name]]) for name in left})
            case core.Bind():
                source = self.table(plan.source)
                with np.errstate(all="ignore"):
                    cells = np.asarray(self._expression(plan.expression, source), np.float64)
                return tables.take(source | {plan.column: cells}, np.isfinite(cells))
            case _:
                assert_never(plan)

    def _join(self, left: Table, right: core.Plan) -> Table:
        """Stored facts and classes are already sorted, so joining with them is a look-up."""
        if isinstance(right, core.Facts) and (right.subject in left) != (right.object in left):
            backward = right.object in left
            known, new = (right.object, right.subject) if backward else (right.subject, right.object)
            index = self._indexes(right)[backward]
            rows, partners = tables.matches(left[known], index.sources)
            return tables.take(left, rows) | {new: index.targets[partners]}
        if isinstance(right, core.Members) and right.column in left:
            return tables.take(left, tables.contained(left[right.column], self.table(right)[right.column]))
        return tables.join(left, self.table(right))

    def _indexes(self, facts: core.Facts) -> tuple[Index, Index]:
        if facts.view is None:
            return self.store.indexes[facts.property]
        forward, backward, new_texts = self.evaluator.view(facts.property, facts.view)
        self.new_texts |= new_texts
        return forward, backward

    def _expression(self, expression: core.Expression, table: Table) -> Any:
        if isinstance(expression, str):
            return table[expression]
        if isinstance(expression, core.Constant):
            return self._cell(expression.kind, expression.value)
        args = [self._expression(argument, table) for argument in expression.args]
        if expression.function not in _TEXTUAL:
            return _NUMERIC[expression.function](*args)
        whole, part = ([self._text(cell).lower() for cell in np.atleast_1d(cells).tolist()] for cells in args)
        parts = part if isinstance(expression.args[1], str) else repeat(part[0])
        return np.fromiter(map(_TEXTUAL[expression.function], whole, parts), bool)

    def _cell(self, kind: Kind, value: core.Value) -> float:
        if not isinstance(value, str):
            return value
        strings = self.store.ids if kind == "entity" else self.store.texts
        if (position := strings.find(value)) is not None:
            return position
        # What the store lacks lies between its neighbours, at a place that its content decides.
        cell = (
            strings.rank(value) - 1 + (1 + zlib.crc32(value.encode(errors="surrogatepass")) % 2**20) / 2**21
        )
        self.new_texts[cell] = value
        return cell

    def _text(self, cell: float) -> str:
        return self.new_texts[cell] if cell in self.new_texts else self.store.texts[int(cell)]

    def _entity(self, cell: float) -> Entity:
        if cell.is_integer():
            return self.store.entity(int(cell))
        constant = self.new_texts[cell]
        return Entity(
            next(str(part.value) for part in subforms(parse(constant)) if isinstance(part, Literal)), constant
        )

    def decode(self, kind: Kind, cells: Cells) -> Column:
        if kind == "entity":
            return [self._entity(cell) if cell == cell else None for cell in cells.tolist()]
        decoder = self._text if kind == "text" else bool if kind == "boolean" else float
        return [decoder(cell) if cell == cell else None for cell in cells.tolist()]
