"""The same queries in the SPARQL that Virtuoso 7 evaluates correctly.

Its optimiser moves conditions across VALUES, BIND, MINUS and OPTIONAL where that changes the answer, and
says nothing (docs/endpoints.md has examples). So none of the four is written: constants and expressions
are projected from sub-selects, and what is absent is found by grouping a union. A sub-select with a LIMIT
is one that the optimiser leaves alone.
"""

from collections.abc import Iterable, Sequence

from scanner.export.sparql_patterns import Lines, Patterns, braced, iri, select, union
from scanner.export.sparql_writer import Group, Names, Writer
from scanner.funql import core
from scanner.schema.rdf import ANY, RdfProperty
from scanner.schema.schema import LABEL, Kind, Schema

_FENCE = "LIMIT 2000000000"


def _fenced(head: Iterable[str], body: Lines, modifiers: str = "") -> Lines:
    return braced("", select(" ".join(head), body, f"{modifiers} {_FENCE}".lstrip()))


def _copies(plan: core.Plan) -> bool:
    return type(plan) is core.Project and len({old for _, old in plan.columns}) < len(plan.columns)


class _Patterns(Patterns):
    """Truth values are 1 and 0, since a comparison gives those, and they do not join with stored ones."""

    def constant(self, kind: Kind, value: core.Value) -> str:
        if kind == "boolean":
            return str(int(value))
        if kind == "number" and float(f"{value:g}") != value:
            # A literal double may be rounded to six digits on its way into the SQL.
            return f'xsd:double("{value!r}")'
        return super().constant(kind, value)

    def cast(self, kind: Kind, expression: str) -> str:
        return (
            f'IF(STR({expression}) IN ("true", "1"), 1, 0)'
            if kind == "boolean"
            else super().cast(kind, expression)
        )

    def spelling(self, rdf: RdfProperty, stored: str) -> str:
        """The text of "3.1"^^xsd:float is 3.099999904632568, of which seven digits are real."""
        text = super().spelling(rdf, stored)
        fractional = f"DATATYPE({stored}) = xsd:float && ABS({stored}) < 1e6"
        return f'IF({fractional}, bif:sprintf("%.7g", xsd:double({stored})), {text})' if rdf.floats else text

    def listed(self, kind: Kind, items: Sequence[core.Value], variable: str) -> Lines:
        rows = [braced("", select(f"({self._item(kind, item)} AS {variable})", [])) for item in items]
        if not rows:
            return _fenced([variable], [f"{variable} <urn:scanner:nothing> {self.fresh()} ."])
        return _fenced([variable], union(rows))

    def _item(self, kind: Kind, item: core.Value) -> str:
        term = self.constant(kind, item)
        if kind == "entity":
            # An aggregate hides an IRI from the optimiser, which would put it in place of the variable.
            return f"SAMPLE({term})"
        # Stored text is UTF-8 and a query's is wide, and DISTINCT and GROUP BY tell the two apart.
        return term if str(item).isascii() else f'bif:charset_recode({term}, "_WIDE_", "UTF-8")'

    def one_of(self, iris: Sequence[str]) -> tuple[Lines, str]:
        if len(set(iris)) == 1 or iris[0] == ANY:
            return super().one_of(iris)
        variable = self.fresh()
        return [f"FILTER({variable} IN ({', '.join(map(iri, dict.fromkeys(iris)))}))"], variable


class VirtuosoWriter(Writer):
    def __init__(self, schema: Schema) -> None:
        super().__init__(_Patterns(schema))

    def distinct(self, plan: core.Plan, names: Names) -> Lines:
        return _fenced(["DISTINCT", *self.variables(plan, names)], self.group(plan, names))

    def is_cut(self, plan: core.Plan) -> bool:
        """Each further sub-select makes the query much slower to compile."""
        return False

    def variables(self, plan: core.Plan, names: Names) -> list[str]:
        return [names[column] for column in self.columns(plan)]

    def joinable(self, lines: Lines, shared: Iterable[str]) -> Lines:
        """A variable that either side might leave unbound is read as their COALESCE, often another row's."""
        filters = [f"FILTER(BOUND({variable}))" for variable in shared]
        return braced("", select("*", lines + filters)) if filters else lines

    def selected(self, plan: core.Plan) -> Iterable[str]:
        """The columns that come from a sub-select of this very node."""
        if isinstance(plan, core.Facts):
            return [plan.object] if plan.property == LABEL and self.patterns.schema.rdf.labels else []
        inline = isinstance(plan, core.Join | core.Members | core.Project) and not _copies(plan)
        return [] if inline else self.columns(plan)

    def write(self, plan: core.Plan, names: Names, group: Group) -> None:
        computed, start = group.bound - group.stored, len(group.lines)
        shared = [names[name] for name in self.selected(plan) if names[name] in computed]
        self.write_node(plan, names, group)
        group.lines[start:] = self.joinable(group.lines[start:], shared)
        if isinstance(plan, core.Members) or (isinstance(plan, core.Facts) and plan.view is None):
            group.stored.update(names[name] for name, kind in self.columns(plan).items() if kind == "entity")

    def write_node(self, plan: core.Plan, names: Names, group: Group) -> None:
        self.count_pattern()
        match plan:
            case core.Project() if _copies(plan):
                inner = {old: self.fresh() for _, old in plan.columns}
                head = [f"({inner[old]} AS {names[new]})" for new, old in plan.columns]
                lines = _fenced(["DISTINCT", *head], self.group(plan.source, self.names(plan.source, inner)))
            case core.Bind(
                core.OptionalJoin(left, right),
                _,
                _,
                core.Apply("coalesce", (str(result), core.Constant("number", 0.0))),
            ):
                # A count or a sum, which is 0 for the rows that have none.
                counted = self.compared(left, right, result, names, names[plan.column])
                lines = _fenced([*self.variables(left, names), names[plan.column]], counted)
                group.bound.update([*self.variables(left, names), names[plan.column]])
                group.lines += lines
                return
            case core.Bind():
                lines = self.computed(plan, names)
            case core.Minus():
                lines = self.unmatched(plan.left, plan.right, names)
            case core.OptionalJoin():
                lines = self.optional(plan, names)
            case core.Union():
                sides = [self.distinct(side, names) for side in (plan.left, plan.right)]
                lines = _fenced(self.variables(plan, names), union(sides))
            case core.Top() | core.Filter() | core.Group(keys=()):
                inner_group = Group()
                super().write(plan, names, inner_group)
                lines = _fenced(self.variables(plan, names), inner_group.lines)
            case _:
                super().write(plan, names, group)
                return
        group.lines += lines
        group.bound.update(self.variables(plan, names))

    def assign(self, variable: str, expression: str, group: Group) -> None:
        """All that the group has so far becomes the sub-select that computes the expression."""
        if variable in group.bound:
            super().assign(variable, expression, group)
        else:
            group.lines[:] = _fenced([*sorted(group.bound), f"({expression} AS {variable})"], group.lines)

    def aggregated_rows(self, plan: core.Group, names: Names) -> Lines:
        """The sum of nothing is unbound, so there is always a zero to add."""
        rows = super().aggregated_rows(plan, names)
        if plan.function != "sum" or plan.keys:
            return rows
        return union([rows, self.patterns.listed("number", [0.0], names[plan.over])])

    def aggregated_value(self, function: core.Aggregate, variable: str) -> str:
        """AVG gives a decimal, with 15 places."""
        if function == "avg":
            return f"SUM({variable}) / COUNT({variable})"
        return super().aggregated_value(function, variable)

    def text_test(self, function: str, whole: str, part: str) -> str:
        """No text contains, or ends with, the empty one."""
        return f"(STRLEN({part}) = 0 || {super().text_test(function, whole, part)})"

    def computed(self, plan: core.Bind, names: Names) -> Lines:
        body, expression = self.distinct(plan.source, names), self.expression(plan.expression, names)
        if plan.expression.function == "/":
            # The division may be done before the filter, and dividing by zero fails the whole query.
            dividend, divisor = (self.expression(argument, names) for argument in plan.expression.args)
            body.append(f"FILTER({divisor} != 0)")
            expression = f"{dividend} / IF({divisor} = 0, 1e0, {divisor})"
        return _fenced([*self.variables(plan.source, names), f"({expression} AS {names[plan.column]})"], body)

    def compared(self, left: core.Plan, right: core.Plan, value: str, names: Names, total: str) -> Lines:
        """The keys that `left` shares with `right`, each with the sum of `value` over `right`'s rows."""
        keys = {key: names[key] for key in self.columns(left) if key in self.columns(right)}
        side, weight, branches = self.fresh(), self.fresh(), []
        for number, plan in enumerate((left, right)):
            inner = self.names(plan, keys)
            term = inner.get(value, value) if number else "0e0"
            head = ["DISTINCT", *keys.values(), f"({number} AS {side})", f"({term} AS {weight})"]
            branches.append(_fenced(head, self.group(plan, inner)))
        least = self.fresh()
        head = [*keys.values(), f"(SUM({weight}) AS {total})", f"(MIN({side}) AS {least})"]
        grouping = f"GROUP BY {' '.join(keys.values())}" if keys else ""
        return [*_fenced(head, union(branches), grouping), f"FILTER({least} = 0)"]

    def unmatched(self, left: core.Plan, right: core.Plan, names: Names) -> Lines:
        matches = self.fresh()
        lines = [*self.compared(left, right, "1e0", names, matches), f"FILTER({matches} = 0)"]
        if not self.columns(left).keys() <= self.columns(right).keys():
            lines += self.joinable(self.distinct(left, names), self.variables(right, names))
        return _fenced(self.variables(left, names), lines)

    def optional(self, plan: core.OptionalJoin, names: Names) -> Lines:
        """Each part of a chain is its rows and the keys that it lacks, so the query grows by one part."""
        parts: list[core.Plan] = []
        base: core.Plan = plan
        while isinstance(base, core.OptionalJoin):
            parts.insert(0, base.right)
            base = base.left
        lines = self.distinct(base, names)
        for part in parts:
            matches = self.fresh()
            lacking = [*self.compared(base, part, "1e0", names, matches), f"FILTER({matches} = 0)"]
            keys = [names[key] for key in self.columns(base) if key in self.columns(part)]
            branches = [self.distinct(part, names), _fenced(keys or [matches], lacking)]
            lines += self.joinable(_fenced(self.variables(part, names), union(branches)), keys)
        return lines
