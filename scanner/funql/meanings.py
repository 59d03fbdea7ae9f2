"""The meaning of each operator: a function from the rows of its arguments to its own rows."""

from msgspec.structs import replace

from scanner.errors import FunQLError
from scanner.funql import core
from scanner.funql.core import Apply, Bind, Constant, Group, Join, Members, Minus, OptionalJoin, Plan, Values
from scanner.funql.rows import KEY, SCOPE, VALUE, Rows, Table, project, shared_scope
from scanner.schema.schema import Kind

_OTHER, _RESULT = "other", "result"
_ZERO = Constant("number", 0.0)
_NOUNS = {"entity": "entities", "number": "numbers", "date": "dates", "text": "text", "boolean": "booleans"}


class KindError(FunQLError):
    """An argument of the wrong kind. Lowering adds the operator's name to the message."""


def expect(rows: Rows, *kinds: Kind) -> None:
    if rows.kind not in kinds:
        raise KindError(f"takes {' or '.join(_NOUNS[kind] for kind in kinds)}, not {_NOUNS[rows.kind]}")


def members(classes: tuple[str, ...], everything: bool = False) -> Rows:
    return Rows(Members(classes, VALUE), "entity", everything=everything)


def restrict(name: str, rows: Rows) -> Rows:
    """The values that are in a class."""
    expect(rows, "entity")
    return intersection(rows, members((name,)))


def step(facts: core.Facts, targets: tuple[str, ...], rows: Rows) -> Rows:
    """Follow `facts` from its key column to its value column, whose entities are of classes `targets`."""
    source: Kind = "entity" if facts.subject == KEY else facts.kind
    target: Kind = facts.kind if facts.subject == KEY else "entity"
    expect(rows, source)
    if rows.items is not None:
        plan = project(step(facts, targets, rows.items).plan, (KEY, VALUE), scope=KEY)
    else:
        plan = facts if rows.everything else Join(rows.select(key=VALUE, **rows.order), facts)
    return Rows(plan, target, source, rows.scope, rows.descending, members(targets) if targets else None)


def intersection(first: Rows, second: Rows) -> Rows:
    expect(second, first.kind)
    if first.everything:
        return Rows(second.select(value=VALUE), "entity", scope=second.scope)
    if first.items is not None and second.scope is None:
        items = intersection(first.items, second)
        return _own_scope(Rows(items.select(value=VALUE), items.kind), first.scope)
    candidates = first.candidates and intersection(first.candidates, second)
    plan = Join(first.plan, second.select(value=VALUE))
    return replace(first, plan=plan, scope=shared_scope(first, second), candidates=candidates, items=None)


def exclude(first: Rows, second: Rows) -> Rows:
    expect(second, first.kind)
    first = first.within(second.scope)
    candidates = first.candidates and exclude(first.candidates, second)
    plan = Minus(first.plan, second.select(value=VALUE))
    return replace(first, plan=plan, candidates=candidates, everything=False, items=None)


def union(first: Rows, second: Rows) -> Rows:
    expect(second, first.kind)
    scope = shared_scope(first, second)
    key_kind = first.key_kind if first.key_kind == second.key_kind else None
    left, right = (rows.within(scope).select(value=VALUE, **_key(key_kind)) for rows in (first, second))
    return Rows(core.Union(left, right), first.kind, key_kind, scope)


def aggregate(function: core.Aggregate, rows: Rows) -> Rows:
    if function in ("sum", "avg"):
        expect(rows, "number")
    elif function != "count":
        expect(rows, "number", "date", "text")
    keys = _key(rows.key_kind) if function in ("sum", "avg") else {}
    plan = Group(rows.select(value=VALUE, **keys), rows.groups, function, VALUE, _RESULT)
    if function in ("count", "sum") and rows.scope is not None:
        return Rows(_zero_filled(rows.scope, plan, (SCOPE,)), "number", scope=rows.scope)
    kind = rows.kind if function in ("min", "max") else "number"
    return Rows(project(plan, rows.groups, value=_RESULT), kind, scope=rows.scope)


def exists(rows: Rows) -> Rows:
    plan = Bind(aggregate("count", rows).plan, _RESULT, "boolean", Apply(">", (VALUE, _ZERO)))
    return Rows(project(plan, rows.groups, value=_RESULT), "boolean", scope=rows.scope)


def tally(rows: Rows) -> Rows:
    """Each value, or candidate for one, becomes the key of the number of keys that it had."""
    _expect_keys(rows)
    groups = (*rows.groups, KEY)
    counts = Group(rows.select(key=VALUE, other=KEY), groups, "count", _OTHER, _RESULT)
    if rows.candidates is None:
        plan = project(counts, groups, value=_RESULT)
    else:
        plan = _zero_filled(rows.candidates.within(rows.scope).select(key=VALUE), counts, groups)
    return Rows(plan, "number", rows.kind, rows.scope)


def best(descending: bool, rows: Rows) -> Rows:
    """The keys of the greatest or least value."""
    _expect_keys(rows)
    expect(rows, "number", "date", "text")
    return _keys(rows, core.Top(rows.select(key=KEY, value=VALUE), rows.groups, VALUE, descending, 1))


def sort(descending: bool, rows: Rows, limit: Rows | None = None) -> Rows:
    """The keys in the order of their best values: all, or the first `limit` and their ties."""
    expect(rows, "number", "date", "text")
    groups = (*rows.groups, *_key(rows.key_kind))
    plan = rows.select(value=VALUE, **_key(rows.key_kind))
    if rows.key_kind:
        best_values = Group(plan, groups, "max" if descending else "min", VALUE, _RESULT)
        plan = project(best_values, groups, value=_RESULT)
    if limit is not None:
        count = _single(limit)
        if not (isinstance(count, float) and count.is_integer() and 1 <= count < 2**31):
            raise KindError("takes a whole number of at least 1 as its second argument")
        plan = core.Top(plan, rows.groups, VALUE, descending, int(count))
    plan = project(plan, rows.groups, value=KEY if rows.key_kind else VALUE, order=VALUE)
    return Rows(plan, rows.key_kind or rows.kind, scope=rows.scope, descending=descending)


def compare(comparison: core.Comparison, rows: Rows, bound: Rows) -> Rows:
    """The keys whose value stands in `comparison` to some value of `bound`."""
    rows = _compared(comparison, rows, bound)
    return _keys(rows, rows.plan)


def between(rows: Rows, low: Rows, high: Rows) -> Rows:
    return compare("<=", _compared(">=", rows, low), high)


def equal(wanted: bool, rows: Rows, other: Rows) -> Rows:
    """The keys whose value is, or is not, among the values of `other`."""
    rows = (intersection if wanted else exclude)(_like(rows, other), other)
    return _keys(rows, rows.plan)


def arithmetic(function: core.Function, first: Rows, second: Rows, paired: bool = False) -> Rows:
    """Each value of `first` with each of `second`, or, if `paired`, with those of the same key."""
    expect(first, "number")
    expect(second, "number")
    key_kind = first.key_kind or second.key_kind
    left = first.select(value=VALUE, **_key(first.key_kind))
    right = second.select(other=VALUE, **_key(second.key_kind if paired or not first.key_kind else None))
    scope = shared_scope(first, second)
    plan = Bind(Join(left, right), _RESULT, "number", Apply(function, (VALUE, _OTHER)))
    groups = (*(first.groups or second.groups), *_key(key_kind))
    return Rows(project(plan, groups, value=_RESULT), "number", key_kind, scope)


def year(rows: Rows) -> Rows:
    expect(rows, "date")
    plan = Bind(rows.plan, _RESULT, "number", Apply("year", (VALUE,)))
    groups = (*rows.groups, *_key(rows.key_kind), *rows.order)
    return replace(rows, plan=project(plan, groups, value=_RESULT), kind="number", items=None)


def item(rows: Rows) -> Rows:
    """What `it` denotes in the later arguments of an operator whose first argument is `rows`."""
    items = Rows(project(rows.plan, (VALUE,)), rows.kind, everything=rows.everything)
    return _own_scope(items, project(rows.plan, (), scope=VALUE))


def per(rows: Rows, measure: Rows) -> Rows:
    """Each value of `rows` becomes the key of what `measure` gives for it."""
    plan = _by_item(measure, KEY, VALUE)
    if measure.scope is None or rows.scope is not None or rows.order:
        plan = Join(rows.select(key=VALUE, **rows.order), plan)
    return Rows(plan, measure.kind, rows.kind, rows.scope, rows.descending)


def having(rows: Rows, condition: Rows) -> Rows:
    """The values of `rows` for which `condition` gives something; if it gives booleans, true."""
    if condition.kind == "boolean":
        condition = intersection(condition, Rows(Values("boolean", (True,), VALUE), "boolean"))
    kept = project(condition.within(item(rows).scope).plan, (), value=SCOPE)
    return intersection(rows, Rows(kept, rows.kind))


def columns(rows: Rows, *cells: Rows) -> Table:
    plan = rows.select(key=VALUE, **rows.order)
    for name, cell in zip(_column_names(cells), cells, strict=True):
        plan = OptionalJoin(plan, _by_item(cell, KEY, name))
    return Table(plan, _column_names(cells), tuple(cell.kind for cell in cells), rows.descending)


def row(*cells: Rows) -> Table:
    return columns(Rows(Values("number", (0.0,), VALUE), "number"), *cells)


def _own_scope(items: Rows, scope: Plan | None) -> Rows:
    return Rows(project(items.plan, (VALUE,), scope=VALUE), items.kind, scope=scope, items=items)


def _column_names(cells: tuple[Rows, ...]) -> tuple[str, ...]:
    return tuple(f"column{number}" for number in range(1, len(cells) + 1))


def _by_item(rows: Rows, item_column: str, value_column: str) -> Plan:
    items = {} if rows.scope is None else {item_column: SCOPE}
    return project(rows.plan, (), **items, **{value_column: VALUE})


def _key(key_kind: Kind | None) -> dict[str, str]:
    return {KEY: KEY} if key_kind else {}


def _expect_keys(rows: Rows) -> None:
    if rows.key_kind is None:
        raise KindError("takes a property of some things, as in population_1(X) or per(X, ...)")


def _keys(rows: Rows, plan: Plan) -> Rows:
    """The keys in `plan`, which holds some of `rows`; the values if there are no keys."""
    plan = project(plan, rows.groups, value=KEY if rows.key_kind else VALUE)
    return Rows(plan, rows.key_kind or rows.kind, scope=rows.scope)


def _single(rows: Rows) -> core.Value | None:
    return rows.plan.items[0] if isinstance(rows.plan, Values) and len(rows.plan.items) == 1 else None


def _zero_filled(domain: Plan, counts: Plan, groups: tuple[str, ...]) -> Plan:
    return project(Bind(OptionalJoin(domain, counts), VALUE, "number", _COALESCE), groups, value=VALUE)


_COALESCE = Apply("coalesce", (_RESULT, _ZERO))


def _like(rows: Rows, other: Rows) -> Rows:
    """`rows`, made comparable with `other`: a date is compared with a number by its year."""
    return year(rows) if (rows.kind, other.kind) == ("date", "number") else rows


def _compared(comparison: core.Comparison, rows: Rows, bound: Rows) -> Rows:
    """The rows, keys and all, whose value stands in `comparison` to some value of `bound`."""
    ordering = comparison[0] in "<>"
    expect(rows, *(("number", "date", "text") if ordering else ("text",)))
    measured = _like(rows, bound)
    expect(bound, measured.kind)
    cell = VALUE if measured is rows else Apply("year", (VALUE,))
    if (value := _single(bound)) is not None:
        condition = Apply(comparison, (cell, Constant(bound.kind, value)))
        return replace(rows, plan=core.Filter(rows.plan, condition), items=None)
    if ordering:
        # Beating some bound is beating the easiest one, which keeps the join linear.
        bound = aggregate("min" if comparison[0] == ">" else "max", bound)
    plan = core.Filter(Join(rows.plan, bound.select(other=VALUE)), Apply(comparison, (cell, _OTHER)))
    groups = (*(rows.groups or bound.groups), *_key(rows.key_kind), *rows.order)
    return replace(rows, plan=project(plan, groups, value=VALUE), scope=shared_scope(rows, bound), items=None)
