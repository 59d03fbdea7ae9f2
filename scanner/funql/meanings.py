"""The meaning of each operator: a function from the rows of its arguments to its own rows.

Those that choose keys by their values are in `scanner.funql.selection`.
"""

from collections.abc import Callable
from functools import partial, reduce

from msgspec.structs import replace

from scanner.funql import core
from scanner.funql.core import Apply, Bind, Constant, Group, Join, Members, Minus, OptionalJoin, Plan, Values
from scanner.funql.kinds import ORDERED_KINDS, expect, expect_alike, expect_keys
from scanner.funql.rows import (
    KEY,
    OTHER,
    RESULT,
    SCOPE,
    VALUE,
    Rows,
    Table,
    constant,
    paired,
    project,
    shared_scope,
)
from scanner.funql.tree import Form
from scanner.schema.schema import Kind

Body = Callable[[Rows], Rows]
"""An argument in which `it` may stand: its rows, given those of `it`."""

_ZERO = Constant("number", 0.0)
_TRUE = constant("boolean", True)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def members(classes: tuple[str, ...], everything: bool = False) -> Rows:
    return Rows(Members(classes, VALUE), "entity", everything=everything)


def same(rows: Rows) -> Rows:
    return rows


def restrict(of_class: Rows, rows: Rows) -> Rows:
    """The values that are in a class."""
    if rows.everything:
        return of_class
    if rows.kind != "entity":
        expect(rows, "entity")
    return intersection(rows, of_class)


def step(
    facts: core.Facts, sources: tuple[str, ...], targets: tuple[str, ...], rows: Rows, about: Form | None
) -> Rows:
    """Follow `facts` from its key column to its value column. It links the classes `sources` to `targets`."""
    source: Kind
    target: Kind
    source, target = ("entity", facts.kind) if facts.subject == KEY else (facts.kind, "entity")
    if rows.kind != source:
        expect(rows, source)
    plan: Plan
    if rows.items is not None:
        plan = project(step(facts, (), (), rows.items, None).plan, (KEY, VALUE), scope=KEY)
    elif rows.sorting:
        plan = Join(rows.select(key=VALUE, **rows.order), facts)
    else:
        plan = facts if rows.everything else Join(rows.values(KEY), facts)
    candidates = partial(members, targets) if targets else None
    measured = partial(restrict, members(sources), rows) if sources else None
    return Rows(plan, target, source, rows.scope, rows.sorting, candidates, about, measured)


def intersection(first: Rows, second: Rows) -> Rows:
    if first.kind != second.kind:
        expect_alike(first, second)
    if first is second:
        return replace(first, candidates=None, measured=None)
    if first.everything:
        return Rows(second.values(), "entity", scope=second.scope)
    if first.items is not None and second.scope is None:
        return _own_scope(intersection(first.items, second), first.scope)
    plan, wider = Join(first.plan, second.values()), first.candidates
    candidates = wider and (lambda: intersection(wider(), second))
    scope, unsorted = shared_scope(first, second), first.unsorted
    return Rows(
        plan, first.kind, first.key_kind, scope, first.sorting, candidates, first.about, unsorted=unsorted
    )


def exclude(first: Rows, second: Rows) -> Rows:
    expect_alike(first, second)
    first = first.within(second.scope)
    plan, wider = Minus(first.plan, second.values()), first.candidates
    candidates = wider and (lambda: exclude(wider(), second))
    return replace(first, plan=plan, candidates=candidates, measured=None, everything=False, items=None)


def union(first: Rows, second: Rows) -> Rows:
    expect_alike(first, second)
    scope = shared_scope(first, second)
    first, second = first.within(scope), second.within(scope)
    if first.key_kind != second.key_kind:
        return Rows(core.Union(first.values(), second.values()), first.kind, scope=scope)
    about = first.about if first.about == second.about else None
    return Rows(core.Union(first.pairs(), second.pairs()), first.kind, first.key_kind, scope, about=about)


def aggregate(function: core.Aggregate, rows: Rows) -> Rows:
    adds = function in ("sum", "avg")
    if function != "count":
        expect(rows, *(("number",) if adds else ORDERED_KINDS))
    source = rows.pairs() if adds else rows.values()
    kind = rows.kind if function in ("min", "max") else "number"
    plan = Group(source, rows.groups, function, VALUE, RESULT)
    if function in ("count", "sum") and rows.scope is not None:
        return Rows(_zero_filled(rows.scope, plan, rows.groups), "number", scope=rows.scope)
    return Rows(project(plan, rows.groups, value=RESULT), kind, scope=rows.scope)


def exists(rows: Rows) -> Rows:
    plan = Bind(aggregate("count", rows).plan, RESULT, "boolean", Apply(">", (VALUE, _ZERO)))
    return Rows(project(plan, rows.groups, value=RESULT), "boolean", scope=rows.scope)


def negation(rows: Rows) -> Rows:
    expect(rows, "boolean")
    return _looked_up(rows, "boolean", {False: True, True: False})


def of_dates(function: core.Function, kind: Kind, rows: Rows) -> Rows:
    expect(rows, "date")
    return _with_results(rows, Bind(rows.plan, RESULT, kind, Apply(function, (VALUE,))), kind)


def weekday_of(rows: Rows) -> Rows:
    names: dict[core.Value, core.Value] = {float(number): name for number, name in enumerate(_WEEKDAYS)}
    return _looked_up(of_dates("weekday", "number", rows), "text", names)


def tally(rows: Rows) -> Rows:
    """Each value, or candidate for one, becomes the key of the number of keys that it had."""
    expect_keys(rows)
    groups = (*rows.groups, KEY)
    counts = Group(rows.select(key=VALUE, other=KEY), groups, "count", OTHER, RESULT)
    if rows.candidates is None:
        plan = project(counts, groups, value=RESULT)
    else:
        plan = _zero_filled(rows.candidates().within(rows.scope).values(KEY), counts, groups)
    return Rows(plan, "number", rows.kind, rows.scope)


def arithmetic(function: core.Function, first: Rows, second: Rows) -> Rows:
    """Each value of `first` with each of `second`, or with those of the same key if they are paired."""
    expect(first, "number")
    expect(second, "number")
    keyed = first if first.key_kind else second
    right = second.select(other=VALUE, **(second.key if not first.key_kind or paired(first, second) else {}))
    plan = Bind(Join(first.plan, right), RESULT, "number", Apply(function, (VALUE, OTHER)))
    shape = replace(keyed, scope=shared_scope(first, second), sorting=first.sorting)
    return _with_results(shape, plan, "number")


def percent_of(part: Rows, whole: Rows) -> Rows:
    return arithmetic("/", arithmetic("*", part, constant("number", 100.0)), whole)


def days_between(start: Rows, end: Rows) -> Rows:
    since = arithmetic("-", of_dates("days", "number", start), of_dates("days", "number", end))
    return _with_results(since, Bind(since.plan, RESULT, "number", Apply("-", (_ZERO, VALUE))), "number")


def item(rows: Rows) -> Rows:
    """What `it` denotes in the later arguments of an operator whose first argument is `rows`."""
    plan = rows.unsorted or (rows.values() if rows.scope is None else project(rows.plan, (VALUE,)))
    items = Rows(plan, rows.kind, everything=rows.everything)
    return _own_scope(items, items.values(SCOPE))


def per(rows: Rows, body: Body) -> Rows:
    """Each value of `rows` becomes the key of what `body` gives for it."""
    measure = body(item(rows))
    plan = _by_item(measure, KEY, VALUE)
    if measure.scope is None or rows.scope is not None or rows.order:
        plan = Join(rows.select(key=VALUE, **rows.order), plan)
    return Rows(plan, measure.kind, rows.kind, rows.scope, rows.sorting, measured=lambda: rows)


def having(rows: Rows, body: Body) -> Rows:
    """The values of `rows` for which `body` gives something; if it gives booleans, true."""
    it, wider = item(rows), rows.candidates
    condition = body(it)
    if condition.kind == "boolean":
        condition = intersection(condition, _TRUE)
    kept = intersection(rows, Rows(project(condition.within(it.scope).plan, (), value=SCOPE), rows.kind))
    return replace(kept, candidates=wider and (lambda: having(wider(), body)))


def columns(rows: Rows, *bodies: Body) -> Table:
    it = item(rows)
    return _table(rows, [body(it) for body in bodies])


def groups(rows: Rows, first: Body, second: Body) -> tuple[Rows, tuple[Kind, ...]]:
    """The values of `rows`, with the pair that the bodies give each as its scope; and the pair's kinds."""
    plan = rows.plan
    while type(plan) is Join and type(plan.right) is Group and plan.right.column in rows.order:
        plan = plan.left  # Groups have no order, and a later sort key neither adds nor drops a row.
    items, pair = Rows(replace(rows, plan=plan).values(), rows.kind), (f"{SCOPE}1", f"{SCOPE}2")
    sides = [per(items, side) for side in (first, second)]
    members = Join(*(side.select(value=KEY, **{name: VALUE}) for name, side in zip(pair, sides, strict=True)))
    return Rows(members, rows.kind, scope=project(members, pair)), tuple(side.kind for side in sides)


def per_pair(rows: Rows, first: Body, second: Body, *bodies: Body) -> Table:
    """A row for each pair of values that some item has. In `bodies`, `it` is all the items that have it."""
    it, kinds = groups(rows, first, second)
    cells = {f"column{number}": body(it) for number, body in enumerate(bodies, 3)}
    plan = reduce(OptionalJoin, (cell.values(name) for name, cell in cells.items()), it.select())
    return Table(plan, (*it.groups, *cells), (*kinds, *(cell.kind for cell in cells.values())))


def row(*cells: Rows) -> Table:
    return _table(constant("number", 0.0), list(cells))


def _table(rows: Rows, cells: list[Rows]) -> Table:
    names = tuple(f"column{number}" for number in range(1, len(cells) + 1))
    parts = [_by_item(cell, KEY, name) for name, cell in zip(names, cells, strict=True)]
    plan = reduce(OptionalJoin, parts, rows.select(key=VALUE, **rows.order))
    return Table(plan, names, tuple(cell.kind for cell in cells), rows.sorting)


def _own_scope(items: Rows, scope: Plan | None) -> Rows:
    return Rows(project(items.plan, (VALUE,), scope=VALUE), items.kind, scope=scope, items=items)


def _by_item(rows: Rows, item_column: str, value_column: str) -> Plan:
    items = {} if rows.scope is None else {item_column: SCOPE}
    return project(rows.plan, (), **items, **{value_column: VALUE})


def _looked_up(rows: Rows, kind: Kind, table: dict[core.Value, core.Value]) -> Rows:
    pairs = (
        Join(Values(rows.kind, (old,), VALUE), Values(kind, (new,), RESULT)) for old, new in table.items()
    )
    return _with_results(rows, Join(rows.plan, reduce(core.Union, pairs)), kind)  # type: ignore[arg-type]


def _with_results(rows: Rows, plan: Plan, kind: Kind) -> Rows:
    """`rows`, with the result column of `plan` in place of their values."""
    plan = project(plan, (*rows.groups, *rows.key, *rows.order), value=RESULT)
    return Rows(plan, kind, rows.key_kind, rows.scope, rows.sorting, about=rows.about, measured=rows.measured)


def _zero_filled(domain: Plan, counts: Plan, groups: tuple[str, ...]) -> Plan:
    filled = Bind(OptionalJoin(domain, counts), VALUE, "number", Apply("coalesce", (RESULT, _ZERO)))
    return project(filled, groups, value=VALUE)
