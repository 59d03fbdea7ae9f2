"""Sets of values, and what an operator makes of each. All questions share them, so nothing runs twice."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from scanner.errors import LimitError
from scanner.evaluation.metrics import comparable
from scanner.funql.core import Query, Values
from scanner.funql.lowering import Bound, Lowering, lower
from scanner.funql.rows import VALUE, Rows
from scanner.funql.tree import PARAMETER, Form, substitute
from scanner.kb.backend import LocalBackend
from scanner.kb.denotation import Entity
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Kind
from scanner.text.numbers import write_date

MAX_VALUES = 1_000_000
"""When the sets that are remembered hold more values than this, they are forgotten."""
_MAX_LISTED = 100
"""A set up to this size is handed to the evaluator as a list; a larger one as the form that gave it."""


class Denotation:
    def __init__(self, kind: Kind, values: frozenset[Any], form: Form) -> None:
        self.kind, self.values, self.form = kind, values, form
        self.results: dict[object, Denotation | None] = {}

    @cached_property
    def items(self) -> frozenset[str | float]:
        """The values as an answer would give them."""
        if self.kind == "entity":
            return frozenset([comparable(entity.label) for entity in self.values])
        return frozenset(
            map(comparable, map(write_date, self.values) if self.kind == "date" else self.values)
        )


class Denotations:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self._sets: dict[tuple[Kind, frozenset[Any]], Denotation] = {}
        self._leaves: dict[Form, Denotation] = {}
        self._size = 0

    def tidy(self) -> None:
        """Call between searches."""
        if self._size > MAX_VALUES:
            self._sets, self._leaves, self._size = {}, {}, 0

    def of_leaf(self, form: Form) -> Denotation:
        if form not in self._leaves:
            self._leaves[form] = self._run(lower(form, self.kb.language), form)
        return self._leaves[form]

    def applied(self, template: Form, argument: Denotation) -> Denotation | None:
        """What a form gives with `argument` for its `X`; None if that is past the evaluator's limits."""
        form, kb = substitute(template, PARAMETER, argument.form), self.kb
        try:
            # A server's blank nodes cannot be named in another query.
            if len(argument.values) > _MAX_LISTED or not isinstance(kb.backend, LocalBackend):
                return self._run(lower(form, kb.language), form)
            items = tuple([value.id if type(value) is Entity else value for value in argument.values])
            listed = Rows(Values(argument.kind, items, VALUE), argument.kind)
            rows = Lowering(kb.language).rows(template, Bound(None, listed, PARAMETER))
            return self._run(Query(rows.plan, (VALUE,), (rows.kind,)), form)
        except LimitError:
            return None

    def shared(self, kind: Kind, values: frozenset[Any], form: Form) -> Denotation:
        """The one object for these values, which `form` gives."""
        if (found := self._sets.get((kind, values))) is None:
            found = self._sets[kind, values] = Denotation(kind, values, form)
            self._size += len(values) + 10
        return found

    def _run(self, query: Query, form: Form) -> Denotation:
        return self.shared(query.kinds[0], frozenset(self.kb.backend.run(query)[0]) - {None}, form)


class Target:
    """The answer that a form should give."""

    def __init__(self, answer: Sequence[Any]) -> None:
        rows = [item if isinstance(item, list | tuple) else [item] for item in answer]
        self.is_table = any(len(row) != 1 for row in rows)
        self.items = frozenset(comparable(cell) for row in rows for cell in row if cell is not None)
        self.is_numeric = bool(self.items) and not any(isinstance(item, str) for item in self.items)
        self._decimals = max(map(_decimals, self.items), default=0) if self.is_numeric else 0

    def f1(self, denotation: Denotation) -> float:
        """A fraction matches if it rounds to the answer's decimals."""
        if not (self.items and denotation.values):
            return float(not (self.items or denotation.values))
        items = denotation.items
        if self._decimals and denotation.kind == "number":
            items = frozenset(round(value, self._decimals) for value in denotation.values)
            return _f1(items, frozenset(round(float(item), self._decimals) for item in self.items))
        return _f1(items, self.items)


def _f1(found: frozenset[Any], wanted: frozenset[Any]) -> float:
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def _decimals(number: str | float) -> int:
    if not isinstance(number, float):
        return 0
    return len(np.format_float_positional(number, precision=12, fractional=False).partition(".")[2])
