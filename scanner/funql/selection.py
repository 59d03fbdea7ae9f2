"""The meanings of the operators that choose keys by their values: superlatives, ordering and comparisons.

Where there are no keys, the values themselves are chosen.
"""

import math

from msgspec.structs import replace

from scanner.funql import core
from scanner.funql.core import (
    Apply,
    Bind,
    Constant,
    Filter,
    Group,
    Join,
    Minus,
    OptionalJoin,
    Plan,
    Top,
    Values,
)
from scanner.funql.kinds import DATE_RANGE, ORDERED_KINDS, expect, expect_alike, expect_keys
from scanner.funql.meanings import Body, aggregate, item
from scanner.funql.rows import (
    KEY,
    OTHER,
    RESULT,
    SCOPE,
    VALUE,
    Rows,
    one_column,
    order_column,
    paired,
    project,
    shared_scope,
)

_YEAR = Apply("year", (VALUE,))
_MAX_LIMIT = 2**31 - 1
_ENDS: dict[str, tuple[core.Value, core.Value]] = {
    "number": (-1e300, 1e300),
    "date": DATE_RANGE,
    "text": ("", "\U0010fffd"),
}
"""Values that sort first and last. They stand in for a missing one, so that every engine puts it last."""


def best(descending: bool, rows: Rows) -> Rows:
    """The keys of the greatest or least value."""
    if rows.key_kind is None or rows.kind not in ORDERED_KINDS:
        expect_keys(rows)
        expect(rows, *ORDERED_KINDS)
    if rows.sorting:
        rows = replace(rows, plan=rows.pairs(), sorting=())
    return _keys(rows, Top(rows.plan, rows.groups, VALUE, descending, 1))


def sort(descending: bool, rows: Rows, limit: Rows | None = None) -> Rows:
    """The keys in the order of their best values: all, or those that fewer than `limit` others beat."""
    expect(rows, *ORDERED_KINDS)
    plan = rows.pairs()
    if limit is None and rows.measured:
        lacking = Minus(rows.measured().within(rows.scope).values(KEY), rows.select(key=KEY))
        plan = core.Union(plan, Join(lacking, Values(rows.kind, (_ENDS[rows.kind][not descending],), VALUE)))
    if rows.key_kind:
        groups = (*rows.groups, KEY)
        plan = project(
            Group(plan, groups, "max" if descending else "min", VALUE, RESULT), groups, value=RESULT
        )
    rows = Rows(plan, rows.kind, rows.key_kind, rows.scope)
    if limit is not None:
        expect(limit, "number")
        rows = _first(descending, rows, limit)
    plan = project(rows.plan, rows.groups, value=KEY if rows.key_kind else VALUE, order=VALUE)
    return Rows(plan, rows.key_kind or rows.kind, scope=rows.scope, sorting=(descending,))


def then_sort(descending: bool, rows: Rows, body: Body) -> Rows:
    """`rows`, with the ties of their order put in the order of what `body` gives for each value."""
    items = Rows(rows.unsorted or project(rows.plan, (VALUE,)), rows.kind)
    measure, column = body(item(items)), order_column(len(rows.sorting))
    expect(measure, *ORDERED_KINDS)
    if measure.scope is None:
        # It is the same for every value, and so breaks no tie.
        return replace(rows, candidates=None, measured=None)
    last = Join(items.plan, Values(measure.kind, (_ENDS[measure.kind][not descending],), OTHER))
    choices = core.Union(project(measure.plan, (), value=SCOPE, other=VALUE), last)
    places = Group(choices, (VALUE,), "max" if descending else "min", OTHER, column)
    plan, sorting = Join(rows.plan, places), (*rows.sorting, descending)
    return Rows(plan, rows.kind, rows.key_kind, rows.scope, sorting, about=rows.about, unsorted=items.plan)


def compare(comparison: core.Comparison, rows: Rows, bound: Rows) -> Rows:
    """The keys whose value stands in `comparison` to some value of `bound`."""
    rows = _compared(comparison, rows, bound)
    return _keys(rows, rows.plan)


def between(rows: Rows, low: Rows, high: Rows) -> Rows:
    return compare("<=", _compared(">=", rows, low), high)


def equal(wanted: bool, rows: Rows, other: Rows) -> Rows:
    """The keys whose value is, or is not, among the values of `other`."""
    rows = replace(rows, scope=shared_scope(rows, other)) if wanted else rows.within(other.scope)
    plan, column = rows.plan, VALUE
    if _by_year(rows, other):
        plan, column = Bind(plan, OTHER, "number", _YEAR), OTHER
    right = other.select(key=KEY, **{column: VALUE}) if paired(rows, other) else other.values(column)
    return _keys(rows, (Join if wanted else Minus)(plan, right))


def _keys(rows: Rows, plan: Plan) -> Rows:
    """The keys in `plan`, which holds some of `rows`."""
    chosen = KEY if rows.key_kind else VALUE
    if rows.scope is None and not rows.sorting:
        return Rows(one_column(plan, VALUE, chosen), rows.key_kind or rows.kind)
    plan = project(plan, (*rows.groups, *rows.order), value=chosen)
    return Rows(plan, rows.key_kind or rows.kind, None, rows.scope, rows.sorting)


def _single(rows: Rows) -> core.Value | None:
    return rows.plan.items[0] if isinstance(rows.plan, Values) and len(rows.plan.items) == 1 else None


def _by_year(rows: Rows, other: Rows) -> bool:
    """A date is compared with a number by its year; otherwise the kinds must be the same."""
    if (rows.kind, other.kind) == ("date", "number"):
        return True
    expect_alike(rows, other)
    return False


def _compared(comparison: core.Comparison, rows: Rows, bound: Rows) -> Rows:
    """The rows, keys and all, whose value stands in `comparison` to some value of `bound`."""
    ordering = comparison[0] in "<>"
    expect(rows, *(ORDERED_KINDS if ordering else ("text",)))
    cell = _YEAR if _by_year(rows, bound) else VALUE
    if (value := _single(bound)) is not None:
        return replace(rows, plan=Filter(rows.plan, Apply(comparison, (cell, Constant(bound.kind, value)))))
    if paired(rows, bound):
        right = bound.select(key=KEY, other=VALUE)
    else:
        # Beating some bound is beating the easiest one, which keeps the join linear.
        right = (aggregate("min" if comparison[0] == ">" else "max", bound) if ordering else bound).values(
            OTHER
        )
    plan = Filter(Join(rows.plan, right), Apply(comparison, (cell, OTHER)))
    rows = replace(rows, scope=shared_scope(rows, bound))
    return replace(rows, plan=project(plan, (*rows.groups, *rows.key, *rows.order, VALUE)))


def _first(descending: bool, rows: Rows, limit: Rows) -> Rows:
    """The rows that fewer than `limit` others beat."""
    if isinstance(count := _single(limit), float) and count > 0:
        return replace(
            rows, plan=Top(rows.plan, rows.groups, VALUE, descending, min(math.ceil(count), _MAX_LIMIT))
        )
    # The core's limits are constants. For a computed one, count the rivals that beat each value.
    rivals = rows.select(other=VALUE, **({"rival": KEY} if rows.key_kind else {}))
    beats = Apply(">" if descending else "<", (OTHER, VALUE))
    groups = (*rows.groups, VALUE)
    counts = Group(Filter(Join(rows.values(), rivals), beats), groups, "count", OTHER, RESULT)
    filled = Apply("coalesce", (RESULT, Constant("number", 0.0)))
    ranks = project(Bind(OptionalJoin(rows.values(), counts), "rank", "number", filled), (*groups, "rank"))
    allowed = Filter(Join(ranks, aggregate("max", limit).values(OTHER)), Apply("<", ("rank", OTHER)))
    rows = replace(rows, scope=shared_scope(rows, limit))
    return replace(rows, plan=Join(project(allowed, (*rows.groups, VALUE)), rows.plan))
