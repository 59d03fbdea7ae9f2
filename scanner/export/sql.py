"""The relational core as SQL for SQLite 3.35 or later, over the user's own tables.

Each node of the plan is one step of a WITH clause, and each step is a set of rows. An entity is its
identifier, such as 'city/12', until the last SELECT looks up its label.
"""

from typing import NamedTuple, assert_never

from scanner.export.sql_tables import Homes, Steps
from scanner.export.sql_text import identifier, literal
from scanner.funql import core
from scanner.funql.rows import KEY, VALUE
from scanner.schema.schema import LABEL, Schema

_TEXT_TESTS = {
    "contains": "instr({0}, {1}) > 0",
    "starts_with": "instr({0}, {1}) = 1",
    "ends_with": "substr({0}, length({0}) + 1 - length({1})) = {1}",
}
_OF_DATES = {
    "year": "CAST(strftime('%Y', {0}) AS REAL)",
    "quarter": "(strftime('%Y-Q', {0}) || ((strftime('%m', {0}) + 2) / 3))",
    "month": "strftime('%Y-%m', {0})",
    "day": "date({0})",
    "days": "(julianday({0}, 'start of day') - 2440587.5)",
    "weekday": "((strftime('%w', {0}) + 6) % 7 * 1.0)",
}
_AS_DATE = "replace(replace(strftime('%Y-%m-%dT%H:%M:%f', {}, 'unixepoch'), '.000', ''), 'T00:00:00', '')"


class _Relation(NamedTuple):
    step: str
    names: dict[str, str]
    """The step's name for each column of the plan."""
    homes: dict[str, Homes]

    def cells(self, alias: str = "") -> dict[str, str]:
        return {
            column: f"{alias}{'.' * bool(alias)}{identifier(name)}" for column, name in self.names.items()
        }


def to_sql(query: core.Query, schema: Schema, ids: bool = False) -> str:
    """One SELECT. It gives an entity's label, or with `ids` its identifier, and a date as ISO 8601 text."""
    writer = _Writer(Steps(schema))
    source = writer.relation(query.plan)
    cells = {output: source.cells()[output] for output in query.outputs}
    if not query.order:
        rows, order = writer.project(source, {output: output for output in cells}), ""
    else:
        keys = ", ".join(source.cells()[column] + " DESC" * descending for column, descending in query.order)
        ranked = f"SELECT *, rank() OVER (ORDER BY {keys}) AS place FROM {source.step}"
        grouped = f"FROM ({ranked}) GROUP BY {', '.join(cells.values())}"
        rows = writer.select(cells | {"rank": "min(place)"}, grouped, source.homes)
        order = "\nORDER BY a.rank"
    shown, joins = [], ""
    for number, (output, kind) in enumerate(zip(query.outputs, query.kinds, strict=True), 1):
        cell = rows.cells("a")[output]
        if kind == "entity" and not ids:
            labels = writer.steps.labels(rows.homes.get(output)).name
            joins += f"\nLEFT JOIN {labels} AS l{number} ON l{number}.subject = {cell}"
            cell = f"l{number}.object"
        shown.append(f"{_AS_DATE.format(cell) if kind == 'date' else cell} AS {identifier(output)}")
    filled = " OR ".join(f"{rows.cells('a')[output]} IS NOT NULL" for output in query.outputs)
    where = f"\nWHERE {filled}" if _has_gaps(query.plan) else ""
    return f"{writer.steps.clause()}\nSELECT {', '.join(shown)} FROM {rows.step} AS a{joins}{where}{order};"


def _has_gaps(plan: core.Plan) -> bool:
    return isinstance(plan, core.OptionalJoin) or (isinstance(plan, core.Project) and _has_gaps(plan.source))


class _Writer:
    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self._done: dict[int, _Relation] = {}

    def relation(self, plan: core.Plan) -> _Relation:
        if id(plan) not in self._done:
            self._done[id(plan)] = self._write(plan)
        return self._done[id(plan)]

    def select(self, cells: dict[str, str], rest: str, homes: dict[str, Homes], head: str = "") -> _Relation:
        """Every step is stored: merged into one another, they would soon pass SQLite's 64 tables a join."""
        step = self.steps.add(cells, f"SELECT {head}{', '.join(cells.values())} {rest}", stored=True)
        return _Relation(step, {column: column for column in cells}, homes)

    def project(self, source: _Relation, columns: dict[str, str]) -> _Relation:
        homes = {new: source.homes[old] for new, old in columns.items() if old in source.homes}
        renamed = _Relation(source.step, {new: source.names[old] for new, old in columns.items()}, homes)
        if set(renamed.names.values()) == set(source.names.values()):
            return renamed
        return self.select(renamed.cells(), f"FROM {source.step}", homes, "DISTINCT ")

    def _write(self, plan: core.Plan) -> _Relation:
        match plan:
            case core.Members():
                step, homes = self.steps.members(plan.classes)
                return _Relation(step, {plan.column: "thing"}, {plan.column: homes})
            case core.Facts():
                return self._facts(plan)
            case core.Values():
                items = ", ".join(f"({_constant(item)})" for item in plan.items)
                step = self.steps.add(["item"], f"VALUES {items}" if items else "SELECT NULL WHERE 0")
                return _Relation(step, {plan.column: "item"}, {plan.column: self.steps.homes(plan.items)})
            case core.Project():
                return self.project(self.relation(plan.source), dict(plan.columns))
            case core.Join() | core.OptionalJoin() | core.Minus():
                return self._join(plan)
            case core.Union():
                left, right = self.relation(plan.left), self.relation(plan.right)
                other = (
                    f"SELECT {', '.join(right.cells()[column] for column in left.names)} FROM {right.step}"
                )
                both = {c: left.homes[c] | right.homes[c] for c in left.homes.keys() & right.homes.keys()}
                return self.select(left.cells(), f"FROM {left.step} UNION {other}", both)
            case core.Filter():
                source = self.relation(plan.source)
                condition = _expression(plan.condition, source.cells())
                return self.select(source.cells(), f"FROM {source.step} WHERE {condition}", source.homes)
            case core.Bind():
                source = self.relation(plan.source)
                computed = _expression(plan.expression, source.cells())
                rest = f"FROM {source.step}" + f" WHERE {computed} IS NOT NULL" * (
                    plan.expression.function == "/"
                )
                return self.select(source.cells() | {plan.column: computed}, rest, source.homes)
            case core.Group():
                return self._group(plan)
            case core.Top():
                source = self.relation(plan.source)
                cells, keys = source.cells(), ", ".join(source.cells()[key] for key in plan.keys)
                order = f"ORDER BY {cells[plan.by]}{' DESC' * plan.descending}"
                window = f"PARTITION BY {keys} {order}" if keys else order
                ranked = f"SELECT *, rank() OVER ({window}) AS place FROM {source.step}"
                return self.select(cells, f"FROM ({ranked}) WHERE place <= {plan.limit}", source.homes)
            case _:
                assert_never(plan)

    def _facts(self, plan: core.Facts) -> _Relation:
        if plan.view is not None:
            return self.project(self.relation(plan.view), {plan.subject: KEY, plan.object: VALUE})
        pairs = self.steps.labels() if plan.property == LABEL else self.steps.facts(plan.property)
        names = {plan.subject: "subject", plan.object: "object"}
        return _Relation(pairs.name, names, {plan.subject: pairs.subjects, plan.object: pairs.objects})

    def _join(self, plan: core.Join | core.OptionalJoin | core.Minus) -> _Relation:
        left, right = self.relation(plan.left), self.relation(plan.right)
        ours, theirs = left.cells("a"), right.cells("b")
        shared = " AND ".join(f"{ours[column]} = {theirs[column]}" for column in ours if column in theirs)
        keyword = "JOIN" if isinstance(plan, core.Join) else "LEFT JOIN"
        rest = f"FROM {left.step} AS a {keyword} {right.step} AS b ON {shared or 1}"
        if isinstance(plan, core.Minus):
            return self.select(ours, f"{rest} WHERE {next(iter(theirs.values()))} IS NULL", left.homes)
        homes = right.homes | left.homes
        if isinstance(plan, core.Join):
            homes |= {c: left.homes[c] & right.homes[c] for c in left.homes.keys() & right.homes.keys()}
        return self.select(ours | {c: cell for c, cell in theirs.items() if c not in ours}, rest, homes)

    def _group(self, plan: core.Group) -> _Relation:
        source = self.relation(plan.source)
        keys, over = {key: source.cells()[key] for key in plan.keys}, source.cells()[plan.over]
        result = {"count": "count(*) * 1.0", "sum": f"total({over})"}.get(
            plan.function, f"{plan.function}({over})"
        )
        # Grouping by a constant gives no row where there are none; no grouping gives one.
        groups = ", ".join(keys.values()) or ("" if plan.function in ("count", "sum") else "NULL")
        rest = f"FROM {source.step}" + f" GROUP BY {groups}" * bool(groups)
        return self.select(keys | {plan.column: result}, rest, source.homes)


def _expression(expression: core.Expression, cells: dict[str, str]) -> str:
    if isinstance(expression, str):
        return cells[expression]
    if isinstance(expression, core.Constant):
        return _constant(expression.value)
    function, args = expression.function, [_expression(arg, cells) for arg in expression.args]
    if function in _TEXT_TESTS:
        return _TEXT_TESTS[function].format(*_lowered(args, expression.args[1]))
    if function in _OF_DATES:
        return _OF_DATES[function].format(f"{args[0]}, 'unixepoch'")
    return f"coalesce({', '.join(args)})" if function == "coalesce" else f"({args[0]} {function} {args[1]})"


def _lowered(args: list[str], part: core.Expression) -> list[str]:
    """SQLite lowers ASCII only, so the other letters of the text that is sought are lowered one by one."""
    whole, sought = (f"lower({arg})" for arg in args)
    if isinstance(part, core.Constant):
        text = str(part.value).lower()
        for letter in sorted(c for c in set(text) if not c.isascii() and c.upper().lower() == c != c.upper()):
            whole = f"replace({whole}, {literal(letter.upper())}, {literal(letter)})"
        sought = literal(text)
    return [whole, sought]


def _constant(value: core.Value) -> str:
    if isinstance(value, str):
        return literal(value)
    return str(int(value)) if isinstance(value, bool) else repr(float(value))
