"""What a form is lowered to: a plan whose columns have fixed roles.

Every form denotes a set of *values*. Beside the value, a row may have

- a *key*: the item that the value came from. `population_1(X)` keys each number by its member of X, so
  that `sum` counts each member once and `largest_one` can return the member and not the number;
- a *scope*: the item that `it` stands for. A form that mentions `it` is computed for all such items
  at once, and its aggregates group by this column (in `per_pair`, by two);
- an *order*: the columns that the answer is sorted by.
"""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.core import Join, Members, Plan, Project, Value, Values
from scanner.funql.tree import IT, Form
from scanner.schema.schema import Kind

VALUE, KEY, SCOPE, ORDER = "value", "key", "scope", "order"
OTHER, RESULT = "other", "result"
"""Columns that an operator uses while it works."""


class Rows(Struct, frozen=True):
    plan: Plan
    kind: Kind
    key_kind: Kind | None = None
    scope: Plan | None = None
    """All the items that `it` stands for, if the rows depend on it."""
    sorting: tuple[bool, ...] = ()
    """For each column of the order, whether it descends."""
    candidates: Callable[[], Rows] | None = None
    """What the values could have been: `tally` counts these, so that some can count zero."""
    about: Form | None = None
    """The form whose values are the keys. Two arguments about the same form are paired key by key."""
    measured: Callable[[], Rows] | None = None
    """What the keys could have been: a sort puts last those that have no value."""
    everything: bool = False
    """Whether this is `all`, which a join with entities can leave out."""
    items: Rows | None = None
    """Where each value is its own scope, as with `it`: the values alone, which are simpler to join."""
    unsorted: Plan | None = None
    """After a second sort key: these values and perhaps more, for `it`, which need not repeat the keys."""

    @property
    def groups(self) -> tuple[str, ...]:
        """The columns of the scope."""
        if self.scope is None:
            return ()
        return tuple(dict(self.scope.columns)) if type(self.scope) is Project else (SCOPE,)

    @property
    def key(self) -> dict[str, str]:
        """The argument of `select` that keeps the key."""
        return {} if self.key_kind is None else {KEY: KEY}

    @property
    def order(self) -> dict[str, str]:
        """The argument of `select` that keeps the order."""
        return {column: column for column, _ in order_of(self.sorting)} if self.sorting else {}

    def values(self, name: str = VALUE) -> Plan:
        """The scope, and the values as the column `name`."""
        if self.scope is not None:
            return self.select(**{name: VALUE})
        if name == VALUE and self.key_kind is None and not self.sorting:
            return self.plan
        return one_column(self.plan, name, VALUE)

    def pairs(self) -> Plan:
        """The scope, the keys if there are any, and the values."""
        return self.select(value=VALUE, **self.key) if self.sorting else self.plan

    def select(self, **columns: str) -> Plan:
        """The scope and these columns, each given as new name = old name."""
        count = 1 + (self.key_kind is not None) + len(self.sorting)
        if len(columns) == count and all(new == old for new, old in columns.items()):
            return self.plan
        return project(self.plan, self.groups, **columns)

    def within(self, scope: Plan | None) -> Rows:
        """The same rows for each item of `scope`, unless they depend on it already."""
        if scope is None or self.scope is not None:
            return self
        return replace(self, plan=Join(scope, self.plan), scope=scope, everything=False)


class Table(Struct, frozen=True):
    """An answer with several columns. No operator but `answer` takes one."""

    plan: Plan
    outputs: tuple[str, ...]
    kinds: tuple[Kind, ...]
    sorting: tuple[bool, ...] = ()


def order_column(earlier: int) -> str:
    return f"{ORDER}{earlier + 1}" if earlier else ORDER


def order_of(sorting: tuple[bool, ...]) -> tuple[tuple[str, bool], ...]:
    return tuple((order_column(earlier), descending) for earlier, descending in enumerate(sorting))


def one_column(plan: Plan, new: str, old: str) -> Plan:
    if type(plan) is Values:
        return Values(plan.kind, plan.items, new)
    if type(plan) is Members:
        return Members(plan.classes, new)
    if type(plan) is Project:
        return Project(plan.source, ((new, dict(plan.columns)[old]),))
    return Project(plan, ((new, old),))


def project(plan: Plan, kept: tuple[str, ...], **renamed: str) -> Plan:
    columns = {name: name for name in kept} | renamed
    if isinstance(plan, Project):
        inner = dict(plan.columns)
        return Project(plan.source, tuple((new, inner[old]) for new, old in columns.items()))
    return Project(plan, tuple(columns.items()))


def constant(kind: Kind, *items: Value) -> Rows:
    return Rows(Values(kind, items, VALUE), kind)


def paired(first: Rows, second: Rows) -> bool:
    """Whether both measure the same things. Where `it` is one item, the scope pairs them already."""
    if first.about is None or first.about != second.about:
        return False
    return first.about != IT or len(first.groups) > 1


def shared_scope(first: Rows, second: Rows) -> Plan | None:
    return second.scope if first.scope is None else first.scope
