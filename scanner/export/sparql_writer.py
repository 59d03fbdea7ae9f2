"""The SPARQL pattern for each node of a plan.

Short chains of joins become one flat pattern, so that an engine can order them as it likes. A pattern
may therefore match a row more than once, and whatever counts rows reads them through SELECT DISTINCT.
Literals are cast as they are read, because SPARQL joins on terms, and 5 and 5.0 are different terms.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import assert_never

from scanner.errors import LimitError
from scanner.export.sparql_patterns import Patterns, braced, select
from scanner.funql import core
from scanner.funql.rows import KEY, VALUE
from scanner.schema.schema import Kind

MAX_PATTERNS = 20_000
"""A superlative repeats its argument, so nesting them doubles the query each time."""
MAX_CHAIN = 3

_TEXT_TESTS = {"contains": "CONTAINS", "starts_with": "STRSTARTS", "ends_with": "STRENDS"}
# SPARQL 1.1 cannot subtract dates, so days are counted. In a year from March, the leap day comes last.
_YEAR = "(YEAR({0}) - IF(MONTH({0}) < 3, 1e0, 0e0))"
_DAYS = (
    f"FLOOR(365.25e0 * {_YEAR}) - FLOOR({_YEAR} / 100) + FLOOR({_YEAR} / 400)"
    " + FLOOR((153e0 * (MONTH({0}) + IF(MONTH({0}) < 3, 9, -3)) + 2) / 5) + DAY({0})"
)
_OF_DATES = {
    "year": "xsd:double(YEAR({0}))",
    "quarter": 'CONCAT(SUBSTR(STR({0}), 1, 5), IF(MONTH({0}) < 7, IF(MONTH({0}) < 4, "Q1", "Q2"),'
    ' IF(MONTH({0}) < 10, "Q3", "Q4")))',
    "month": "SUBSTR(STR({0}), 1, 7)",
    "day": "SUBSTR(STR({0}), 1, 10)",
    "days": f"xsd:double({_DAYS} - 719469)",
    "weekday": f"xsd:double({_DAYS} + 1 - 7 * FLOOR(({_DAYS} + 1e0) / 7))",
}

Names = dict[str, str]
"""The variable of each column."""


class Group:
    """The lines between one pair of braces, and the variables that they have bound so far."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.bound: set[str] = set()
        self.stored: set[str] = set()
        """Those of them that a triple pattern binds, for a dialect that must know."""


class Writer:
    def __init__(self, patterns: Patterns) -> None:
        self.patterns, self.written = patterns, count(1)
        self.fresh = self.patterns.fresh
        self._plans: list[core.Plan] = []
        self._lengths: dict[int, int] = {}
        self._columns: dict[int, dict[str, Kind]] = {}

    def columns(self, plan: core.Plan) -> dict[str, Kind]:
        if known := self._columns.get(id(plan)):
            return known
        # The memo goes by `id`, so it must keep alive the plans that we make as we go.
        self._plans.append(plan)
        return core.columns(plan, self._columns)

    def group(self, plan: core.Plan, names: Names) -> list[str]:
        group = Group()
        self.write(plan, names, group)
        return group.lines

    def distinct(self, plan: core.Plan, names: Names) -> list[str]:
        """A sub-select that matches each row of the plan once."""
        return braced("", select(f"DISTINCT {' '.join(names.values())}", self.group(plan, names)))

    def joinable(self, lines: list[str], shared: Iterable[str]) -> list[str]:
        """A sub-select, as it must be written if another in its group has the variables `shared`."""
        return lines

    def names(self, plan: core.Plan, given: Names) -> Names:
        return {column: given.get(column) or self.fresh() for column in self.columns(plan)}

    def write(self, plan: core.Plan, names: Names, group: Group) -> None:
        """Add a pattern for `plan` to `group`. `names` may have more than the plan's columns."""
        self.count_pattern()
        lines = group.lines
        match plan:
            case core.Join():
                self.operand(plan.left, names, group)
                self.operand(plan.right, names, group)
                return
            case core.Project():
                self.project(plan, names, group)
                return
            case core.Values():
                lines += self.patterns.values(plan.kind, plan.items, names[plan.column])
            case core.Members():
                lines += self.patterns.members(plan.classes, names[plan.column])
            case core.Facts():
                self.facts(plan, names[plan.subject], names[plan.object], group)
            case core.Filter():
                self.write(plan.source, names, group)
                lines.append(f"FILTER({self.expression(plan.condition, names)})")
            case core.Bind():
                self.write(plan.source, names, group)
                self.bind(plan, names, group)
            case core.OptionalJoin() | core.Minus():
                keyword = "OPTIONAL" if isinstance(plan, core.OptionalJoin) else "MINUS"
                right = braced(keyword, self.distinct(plan.right, self.names(plan.right, names)))
                lines += braced("", self.group(plan.left, names) + right)
            case core.Union():
                lines += braced("", self.group(plan.left, names), "UNION")
                lines += braced("", self.group(plan.right, names))
            case core.Group():
                lines += self.aggregate(plan, names)
            case core.Top():
                self.top(plan, names, group)
            case _:
                assert_never(plan)
        group.bound.update(map(names.__getitem__, self.columns(plan)))

    def operand(self, plan: core.Plan, names: Names, group: Group) -> None:
        """One side of a join. Repeated rows multiply along a chain, so a long one is cut by DISTINCT."""
        if not self.is_cut(plan):
            self.write(plan, names, group)
            return
        own = self.names(plan, names)
        group.lines += self.distinct(plan, own)
        group.bound.update(own.values())

    def is_cut(self, plan: core.Plan) -> bool:
        if type(plan) is not core.Project or self.length(plan) <= MAX_CHAIN:
            return False
        return len({old for _, old in plan.columns}) < len(self.columns(plan.source))

    def length(self, plan: core.Plan) -> int:
        """How many patterns a plan adds to its group."""
        if id(plan) not in self._lengths:
            self._plans.append(plan)
            match plan:
                case core.Join():
                    length = 1 if self.is_cut(plan.left) else self.length(plan.left)
                    length += 1 if self.is_cut(plan.right) else self.length(plan.right)
                case core.Project() | core.Filter() | core.Bind() | core.Top():
                    length = self.length(plan.source)
                case _:
                    length = int(not isinstance(plan, core.Values))
            self._lengths[id(plan)] = length
        return self._lengths[id(plan)]

    def count_pattern(self) -> None:
        if next(self.written) > MAX_PATTERNS:
            raise LimitError(f"the form is too large for SPARQL: more than {MAX_PATTERNS:,} patterns")

    def assign(self, variable: str, expression: str, group: Group) -> None:
        bound = variable in group.bound
        group.lines.append(
            f"FILTER(({expression}) = {variable})" if bound else f"BIND({expression} AS {variable})"
        )

    def project(self, plan: core.Project, names: Names, group: Group) -> None:
        inner = {old: names[new] for new, old in reversed(plan.columns)}
        self.write(plan.source, self.names(plan.source, inner), group)
        for new, old in plan.columns:
            if names[new] != inner[old]:
                self.assign(names[new], inner[old], group)
                group.bound.add(names[new])

    def facts(self, plan: core.Facts, subject: str, value: str, group: Group) -> None:
        if plan.view is not None:
            self.write(plan.view, {KEY: subject, VALUE: value}, group)
            return
        lines, expression = self.patterns.facts(plan.property, plan.kind, subject, value)
        group.lines += lines
        if expression:
            group.bound.add(subject)
            self.assign(value, expression, group)

    def bind(self, plan: core.Bind, names: Names, group: Group) -> None:
        expression = self.expression(plan.expression, names)
        if plan.expression.function == "/":
            group.lines.append(f"FILTER({self.expression(plan.expression.args[1], names)} != 0)")
        if plan.expression.function in ("*", "/"):
            expression += " + 0e0"  # Or a result of -0 would not join with 0.
        self.assign(names[plan.column], expression, group)

    def aggregate(self, plan: core.Group, names: Names) -> list[str]:
        keys = {key: names[key] for key in plan.keys}
        inner = self.names(plan.source, keys)
        result = self.aggregated_value(plan.function, inner[plan.over])
        variables = " ".join(keys.values())
        body = self.aggregated_rows(plan, inner)
        head = f"{variables} ({result} AS {names[plan.column]})".lstrip()
        if keys or plan.function in ("count", "sum"):
            return braced("", select(head, body, f"GROUP BY {variables}" if keys else ""))
        size = self.fresh()
        return [*braced("", select(f"{head} (COUNT(*) AS {size})", body)), f"FILTER({size} > 0)"]

    def aggregated_rows(self, plan: core.Group, names: Names) -> list[str]:
        repeats_matter = plan.function not in ("min", "max")
        return (self.distinct if repeats_matter else self.group)(plan.source, names)

    def aggregated_value(self, function: core.Aggregate, variable: str) -> str:
        result = f"{function.upper()}({variable})"
        return f"xsd:double({result})" if function in ("count", "sum") else result

    def top(self, plan: core.Top, names: Names, group: Group) -> None:
        """The source's rows that are no worse than the worst value allowed."""
        best, worst, beats = ("max", "MIN", ">") if plan.descending else ("min", "MAX", "<")
        limit = self.fresh()
        if plan.limit == 1:
            bound = core.Group(plan.source, plan.keys, best, plan.by, "limit")  # type: ignore[arg-type]
            group.lines += self.aggregate(bound, names | {"limit": limit})
        else:
            keys = {key: names[key] for key in plan.keys}
            ours, rivals = self.names(plan.source, keys), self.names(plan.source, keys)
            value, variables = ours[plan.by], " ".join(keys.values())
            if keys:
                # A value is allowed if fewer than `limit` rows beat it.
                values = braced("", select(f"DISTINCT {variables} {value}", self.group(plan.source, ours)))
                beaten = f"SUM(IF({rivals[plan.by]} {beats} {value}, 1, 0))"
                body = self.joinable(values, keys.values()) + self.distinct(plan.source, rivals)
                allowed = select(
                    f"{variables} {value}",
                    body,
                    f"GROUP BY {variables} {value} HAVING ({beaten} < {plan.limit})",
                )
            else:
                order = f"ORDER BY {'DESC' if plan.descending else 'ASC'}({value}) LIMIT {plan.limit}"
                allowed = select(value, self.distinct(plan.source, ours), order)
            head = f"{variables} ({worst}({value}) AS {limit})".lstrip()
            group.lines += braced(
                "", select(head, braced("", allowed), f"GROUP BY {variables}" if keys else "")
            )
        group.bound.update([limit, *[names[key] for key in plan.keys]])
        self.write(plan.source, names, group)
        group.lines.append(f"FILTER({names[plan.by]} {beats}= {limit})")

    def expression(self, expression: core.Expression, names: Names) -> str:
        if isinstance(expression, str):
            return names[expression]
        if isinstance(expression, core.Constant):
            return self.patterns.constant(expression.kind, expression.value)
        function, args = expression.function, [self.expression(arg, names) for arg in expression.args]
        if function in _TEXT_TESTS:
            return self.text_test(function, *args)
        if function in _OF_DATES:
            return _OF_DATES[function].format(args[0])
        return f"COALESCE({', '.join(args)})" if function == "coalesce" else f"{args[0]} {function} {args[1]}"

    def text_test(self, function: str, whole: str, part: str) -> str:
        return f"{_TEXT_TESTS[function]}(LCASE({whole}), LCASE({part}))"
