"""The relational core: all that the evaluator and the exporters know of FunQL.

A plan denotes a *set* of rows with named columns. A cell is missing only where an `OptionalJoin`
left it so, and such a cell is read only by "coalesce" or by the query's outputs.
"""

from __future__ import annotations

from typing import Literal, assert_never

from msgspec import Struct

from scanner.schema.schema import Kind

Value = str | float | bool
"""An entity's identifier, a number, a date in seconds since 1970, text or a truth value."""

Comparison = Literal["<", "<=", ">", ">=", "contains", "starts_with", "ends_with"]
Period = Literal["quarter", "month", "day"]
"""From a date to text that sorts in order of time: 2010-Q1, 2010-03 and 2010-03-28."""
Function = Comparison | Period | Literal["+", "-", "*", "/", "year", "days", "weekday", "coalesce"]
"""The "days" of a date are the whole days since 1970, and its "weekday" is 0 on a Monday."""
Aggregate = Literal["count", "sum", "avg", "min", "max"]


class Constant(Struct, frozen=True):
    kind: Kind
    value: Value


class Apply(Struct, frozen=True):
    """Text is ordered by code point. "contains", "starts_with" and "ends_with" ignore case."""

    function: Function
    args: tuple[Expression, ...]


Expression = str | Constant | Apply
"""A plain string is a column."""


class Members(Struct, frozen=True):
    """The entities that are in any of `classes`."""

    classes: tuple[str, ...]
    column: str


class Facts(Struct, frozen=True):
    """The pairs of a property. A computed one has a `view`: a plan with columns "key" and "value"."""

    property: str
    kind: Kind
    subject: str
    object: str
    view: Plan | None = None


class Values(Struct, frozen=True):
    """Distinct constants; there may be none."""

    kind: Kind
    items: tuple[Value, ...]
    column: str


class Join(Struct, frozen=True):
    """The natural join: a cross product if no column is shared."""

    left: Plan
    right: Plan


class OptionalJoin(Struct, frozen=True):
    """The natural join, and the rows of `left` that found no partner."""

    left: Plan
    right: Plan


class Minus(Struct, frozen=True):
    """The rows of `left` that match no row of `right`, whose columns are some of `left`'s."""

    left: Plan
    right: Plan


class Union(Struct, frozen=True):
    """The rows of two plans with the same columns."""

    left: Plan
    right: Plan


class Project(Struct, frozen=True):
    """`columns` are (new name, old name) pairs; an old column may be given two names."""

    source: Plan
    columns: tuple[tuple[str, str], ...]


class Filter(Struct, frozen=True):
    source: Plan
    condition: Apply


class Bind(Struct, frozen=True):
    """Adds a column. Rows for which it has no value, after a division by zero, are dropped."""

    source: Plan
    column: str
    kind: Kind
    expression: Apply


class Group(Struct, frozen=True):
    """A row for each value of `keys`, with `function` of the column `over` as `column`.

    With no keys and no rows, "count" and "sum" give 0 and the other functions give no row.
    """

    source: Plan
    keys: tuple[str, ...]
    function: Aggregate
    over: str
    column: str


class Top(Struct, frozen=True):
    """For each value of `keys`, the rows that fewer than `limit` rows beat in the column `by`."""

    source: Plan
    keys: tuple[str, ...]
    by: str
    descending: bool
    limit: int


Plan = Members | Facts | Values | Join | OptionalJoin | Minus | Union | Project | Filter | Bind | Group | Top


class Query(Struct, frozen=True):
    """The distinct `outputs` of a plan. If ordered, each stands where it first occurs by `order`."""

    plan: Plan
    outputs: tuple[str, ...]
    kinds: tuple[Kind, ...]
    order: tuple[tuple[str, bool], ...] = ()
    """Columns, each with whether it descends. A later one decides where the earlier ones tie."""
    unknown: tuple[str, ...] = ()
    """The form's constants that name nothing in the knowledge base."""


def inputs(plan: Plan) -> tuple[Plan, ...]:
    """The plans that this one is computed from."""
    if isinstance(plan, Join | OptionalJoin | Minus | Union):
        return plan.left, plan.right
    if isinstance(plan, Facts):
        return () if plan.view is None else (plan.view,)
    return () if isinstance(plan, Members | Values) else (plan.source,)


def nodes(plan: Plan) -> list[Plan]:
    """A plan's parts, each once and after its inputs.

    A part may be the input of several others, so a walk that does not remember what it has seen can take
    exponential time. So can `==` and `hash`: tell parts apart by `id`.
    """
    found: dict[int, Plan] = {}
    pending = [plan]
    while pending:
        if waiting := [part for part in inputs(pending[-1]) if id(part) not in found]:
            pending += reversed(waiting)
        else:
            found[id(pending[-1])] = pending[-1]
            pending.pop()
    return list(found.values())


def columns(plan: Plan, known: dict[int, dict[str, Kind]] | None = None) -> dict[str, Kind]:
    """The columns of a plan, with their kinds. `known` keeps those of its parts, by `id`, between calls."""
    known = {} if known is None else known
    if id(plan) in known:
        return known[id(plan)]
    kinds: dict[str, Kind]
    match plan:
        case Project():
            source = columns(plan.source, known)
            kinds = {new: source[old] for new, old in plan.columns}
        case Members():
            kinds = {plan.column: "entity"}
        case Facts():
            kinds = {plan.subject: "entity", plan.object: plan.kind}
        case Values():
            kinds = {plan.column: plan.kind}
        case Join() | OptionalJoin():
            kinds = columns(plan.left, known) | columns(plan.right, known)
        case Minus() | Union():
            kinds = columns(plan.left, known)
        case Filter() | Top():
            kinds = columns(plan.source, known)
        case Bind():
            kinds = columns(plan.source, known) | {plan.column: plan.kind}
        case Group():
            source = columns(plan.source, known)
            kind = source[plan.over] if plan.function in ("min", "max") else "number"
            kinds = {key: source[key] for key in plan.keys} | {plan.column: kind}
        case _:
            assert_never(plan)
    known[id(plan)] = kinds
    return kinds
