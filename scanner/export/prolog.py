"""The relational core as a program for SWI-Prolog, which defines `answer` over `isa/2` and `fact/3`.

    isa(Entity, Class).    fact(Property, Subject, Object).

An entity is an atom, text a string, a number a float, a date a float of seconds since 1970, and a missing
cell `[]`. Every goal holds whether or not its variables are bound. Goals may succeed twice for one row,
so whatever is counted, projected or shared gets a tabled predicate of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import assert_never

from scanner.funql import core
from scanner.funql.rows import KEY, VALUE
from scanner.schema.schema import Kind

HEADER = ":- encoding(utf8)."

_ORDERINGS = {"<": "@<", "<=": "@=<", ">": "@>", ">=": "@>="}
_PLACES = {"contains": "_, _, _", "starts_with": "0, _, _", "ends_with": "_, _, 0"}
_HELPERS = {
    "calculate": "% A division by zero has no value. Adding 0.0 makes -0.0 unify with 0.0.\n"
    "calculate(Expression, Result) :-\n"
    "    catch(Number is Expression + 0.0, error(evaluation_error(_), _), fail), Result = Number.",
    "year_of": "year_of(Seconds, Result) :-\n"
    "    stamp_date_time(Seconds, Date, 'UTC'), date_time_value(year, Date, Year), Result is float(Year).",
    "quarter_of": "quarter_of(Seconds, Result) :-\n"
    "    stamp_date_time(Seconds, date(Y, M, _, _, _, _, _, _, _), 'UTC'), Q is (M + 2) // 3,\n"
    '    format(string(Text), "~`0t~d~4|-Q~d", [Y, Q]), Result = Text.',
    "month_of": "month_of(Seconds, Result) :-\n"
    "    stamp_date_time(Seconds, date(Y, M, _, _, _, _, _, _, _), 'UTC'),\n"
    '    format(string(Text), "~`0t~d~4|-~`0t~d~7|", [Y, M]), Result = Text.',
    "day_of": "day_of(Seconds, Result) :-\n"
    "    stamp_date_time(Seconds, date(Y, M, D, _, _, _, _, _, _), 'UTC'),\n"
    '    format(string(Text), "~`0t~d~4|-~`0t~d~7|-~`0t~d~10|", [Y, M, D]), Result = Text.',
    "days_of": "days_of(Seconds, Result) :- Result is float(floor(Seconds / 86400)).",
    "weekday_of": "weekday_of(Seconds, Result) :- Result is float((floor(Seconds / 86400) + 3) mod 7).",
    "combine": "combine(count, Cells, Result) :- length(Cells, Count), Result is float(Count).\n"
    "combine(sum, Cells, Result) :- sum_list(Cells, Sum), Result is float(Sum).\n"
    "combine(avg, [Cell|Cells], Result) :-\n"
    "    sum_list([Cell|Cells], Sum), length(Cells, Others), Result is Sum / (Others + 1).\n"
    "combine(min, Cells, Result) :- min_member(Least, Cells), Result = Least.\n"
    "combine(max, Cells, Result) :- max_member(Greatest, Cells), Result = Greatest.",
    "last_allowed": "last_allowed(Order, Limit, Cells, Last) :-\n"
    "    sort(0, Order, Cells, Sorted), ( nth1(Limit, Sorted, Last) -> true ; last(Sorted, Last) ).",
}

Names = dict[str, str]
"""The variable of each column."""


def to_prolog(query: core.Query) -> str:
    """`answer` has an argument for each column, and `main` prints each of its solutions as a list."""
    writer = _Writer(query.plan)
    names = writer.names(query.plan, {column: column.capitalize() for column in query.outputs})
    goals = writer.goals(query.plan, names)
    goal = f"({', '.join(goals)})" if len(goals) > 1 else goals[0]
    if query.order:
        keys = (f"{'desc' if descending else 'asc'}({names[column]})" for column, descending in query.order)
        goal = f"order_by([{', '.join(keys)}], {goal})"
    outputs = ", ".join(names[column] for column in query.outputs)
    answer = _rule(f"answer({outputs})", [f"distinct([{outputs}], {goal})"])
    main = _rule("main", [f"forall(answer({outputs}), (writeq([{outputs}]), nl))"])
    helpers = [text for name, text in _HELPERS.items() if name in writer.helpers]
    return "\n\n".join(
        [f"{HEADER}\n:- style_check(-singleton).", answer, *writer.rules[::-1], *helpers, main]
    )


def term(kind: Kind, value: core.Value) -> str:
    if isinstance(value, str):
        return _quoted(value, "'" if kind == "entity" else '"')
    if kind == "boolean":
        return "true" if value else "false"
    digits, e, exponent = repr(float(value) + 0.0).partition("e")
    return f"{digits if '.' in digits else f'{digits}.0'}{e}{exponent}"


def atom(name: str) -> str:
    return _quoted(name, "'")


def _quoted(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else f"\\x{ord(letter):x}\\" for letter in text)
    return f"{quote}{text}{quote}"


def _rule(head: str, goals: Iterable[str]) -> str:
    return f"{head} :-\n    " + ",\n    ".join(goals) + "."


class _Writer:
    def __init__(self, whole: core.Plan) -> None:
        self.uses = Counter(id(part) for plan in core.nodes(whole) for part in core.inputs(plan))
        self.columns: dict[int, dict[str, Kind]] = {}
        self.predicates: dict[int, str] = {}
        self.rules: list[str] = []
        self.helpers: set[str] = set()
        self.numbers = count(1)

    def fresh(self) -> str:
        return f"X{next(self.numbers)}"

    def names(self, plan: core.Plan, given: Names) -> Names:
        return {column: given.get(column) or self.fresh() for column in core.columns(plan, self.columns)}

    def helper(self, name: str, *args: object) -> str:
        self.helpers.add(name)
        return f"{name}({', '.join(map(str, args))})"

    def goals(self, plan: core.Plan, names: Names) -> list[str]:
        """Goals that hold of the plan's rows. `names` may have more than its columns."""
        shared = self.uses[id(plan)] > 1 and core.inputs(plan)
        if shared or isinstance(plan, core.Project | core.Group | core.Top):
            return [self.call(plan, names)]
        return self.body(plan, names)

    def call(self, plan: core.Plan, names: Names) -> str:
        """A goal that succeeds once for each row."""
        columns = core.columns(plan, self.columns)
        if id(plan) not in self.predicates:
            own = {column: column.capitalize() for column in columns}
            goals = self.body(plan, own)
            self.predicates[id(plan)] = name = f"rows{len(self.predicates) + 1}"
            self.rules.append(f":- table {name}/{len(own)}.\n{_rule(f'{name}({_listed(own)})', goals)}")
        return f"{self.predicates[id(plan)]}({', '.join(names[column] for column in columns)})"

    def body(self, plan: core.Plan, names: Names) -> list[str]:
        match plan:
            case core.Members():
                return [_either([f"isa({names[plan.column]}, {atom(name)})"] for name in plan.classes)]
            case core.Facts():
                subject, value = names[plan.subject], names[plan.object]
                if plan.view is not None:
                    return [self.call(plan.view, {KEY: subject, VALUE: value})]
                return [f"fact({atom(plan.property)}, {subject}, {value})"]
            case core.Values():
                return [_either([f"{names[plan.column]} = {term(plan.kind, item)}"] for item in plan.items)]
            case core.Join():
                return self.goals(plan.left, names) + self.goals(plan.right, names)
            case core.Union():
                return [_either([self.goals(plan.left, names), self.goals(plan.right, names)])]
            case core.Minus():
                return [*self.goals(plan.left, names), f"\\+ ({', '.join(self.goals(plan.right, names))})"]
            case core.OptionalJoin():
                return self.optional(plan, names)
            case core.Project():
                inner = {old: names[new] for new, old in plan.columns}
                same = [
                    f"{names[new]} = {inner[old]}" for new, old in plan.columns if names[new] != inner[old]
                ]
                return same + self.goals(plan.source, self.names(plan.source, inner))
            case core.Filter():
                return self.goals(plan.source, names) + self.test(plan.condition, names)
            case core.Bind():
                return self.goals(plan.source, names) + self.compute(
                    plan.expression, names[plan.column], names
                )
            case core.Group():
                keep_empty = not plan.keys and plan.function in ("count", "sum")
                cells = self.collect(
                    plan.source, plan.over, {key: names[key] for key in plan.keys}, keep_empty
                )
                return [cells, self.helper("combine", plan.function, "Cells", names[plan.column])]
            case core.Top():
                order = "@>=" if plan.descending else "@=<"
                return [
                    self.collect(plan.source, plan.by, {key: names[key] for key in plan.keys}),
                    self.helper("last_allowed", order, plan.limit, "Cells", "Last"),
                    self.call(plan.source, names),
                    f"{names[plan.by]} {order} Last",
                ]
            case _:
                assert_never(plan)

    def optional(self, plan: core.OptionalJoin, names: Names) -> list[str]:
        """The right side is matched with variables of its own, in case the caller has bound the real ones."""
        shared = {column: names[column] for column in core.columns(plan.left, self.columns)}
        inner = self.names(plan.right, shared)
        new = [column for column in inner if column not in shared]
        found = ", ".join(f"{names[column]} = {inner[column]}" for column in new)
        missing = ", ".join(f"{names[column]} = []" for column in new)
        right = ", ".join(self.goals(plan.right, inner))
        return [*self.goals(plan.left, names), f"( {right} *-> {found or 'true'} ; {missing or 'true'} )"]

    def collect(self, source: core.Plan, column: str, keys: Names, keep_empty: bool = False) -> str:
        """Binds `Cells` to a column of the rows, once for each value of `keys`."""
        inner = self.names(source, keys)
        if keep_empty:
            return f"findall({inner[column]}, {self.call(source, inner)}, Cells)"
        others = "".join(f"{inner[other]}^" for other in inner if other not in keys and other != column)
        return f"bagof({inner[column]}, {others}{self.call(source, inner)}, Cells)"

    def operands(self, expression: core.Apply, names: Names) -> tuple[list[str], list[str]]:
        """The terms of a function's arguments, and the goals that compute them."""
        terms, goals = [], []
        for argument in expression.args:
            if isinstance(argument, core.Apply):
                terms.append(self.fresh())
                goals += self.compute(argument, terms[-1], names)
            else:
                terms.append(
                    names[argument] if isinstance(argument, str) else term(argument.kind, argument.value)
                )
        return terms, goals

    def test(self, condition: core.Apply, names: Names) -> list[str]:
        (left, right), goals = self.operands(condition, names)
        if condition.function in _ORDERINGS:
            return [*goals, f"{left} {_ORDERINGS[condition.function]} {right}"]
        whole, part = self.fresh(), self.fresh()
        found = f"once(sub_string({whole}, {_PLACES[condition.function]}, {part}))"
        return [*goals, f"string_lower({left}, {whole})", f"string_lower({right}, {part})", found]

    def compute(self, expression: core.Apply, result: str, names: Names) -> list[str]:
        function = expression.function
        if function in _ORDERINGS or function in _PLACES:
            return [f"( {', '.join(self.test(expression, names))} -> {result} = true ; {result} = false )"]
        terms, goals = self.operands(expression, names)
        if function == "coalesce":
            return [*goals, f"( {terms[0]} == [] -> {result} = {terms[1]} ; {result} = {terms[0]} )"]
        if f"{function}_of" in _HELPERS:
            return [*goals, self.helper(f"{function}_of", terms[0], result)]
        return [*goals, self.helper("calculate", f" {function} ".join(terms), result)]


def _listed(names: Names) -> str:
    return ", ".join(names.values())


def _either(choices: Iterable[list[str]]) -> str:
    texts = [", ".join(goals) for goals in choices]
    return f"( {' ; '.join(texts)} )" if len(texts) > 1 else texts[0] if texts else "fail"
