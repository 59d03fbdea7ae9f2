"""The domain-general operators. Each is declared here once: signature, meaning and English words."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from scanner.funql import meanings, selection, types
from scanner.funql.core import Aggregate, Comparison, Facts, Function, Period
from scanner.funql.rows import KEY, VALUE
from scanner.funql.tree import Form
from scanner.funql.types import BOOLEAN, DATE, ENTITY, NUMBER, ORDERED, SCALAR, TABLE, TEXT, Signature
from scanner.schema.schema import LABEL, Definition

MAX_COLUMNS = 32


class Operator(Struct, frozen=True):
    """A symbol that takes arguments: a domain-general one, or a class, property or definition of a KB."""

    signature: Signature
    meaning: Callable[..., Any]
    """From the `Rows` of the arguments to its own `Rows`, or to a `Table`."""
    reading: str
    """Its words in English. For a definition, a phrase with X for the argument."""
    arity: range = range(1, 2)
    binds: bool = False
    """Whether `it`, in the later arguments, stands for each value of the first."""
    subject: str = ""
    """The class, property or definition of the schema that it comes from."""
    inverse: bool = False
    """Whether it follows its property from object to subject."""
    bodies: tuple[Form, ...] = ()
    """What a definition stands for, in place of a meaning."""


_TWO, _THREE = range(2, 3), range(3, 4)


def _comparison(sign: Comparison, reading: str, accepts: int = ORDERED) -> Operator:
    return Operator(types.Select(accepts), partial(selection.compare, sign), reading, _TWO)


def _arithmetic(sign: Function, reading: str) -> Operator:
    return Operator(_OF_NUMBERS, partial(meanings.arithmetic, sign), reading, _TWO)


def _aggregate(function: Aggregate, signature: Signature, noun: str) -> Operator:
    return Operator(signature, partial(meanings.aggregate, function), noun)


def _period(period: Period) -> Operator:
    return Operator(types.Compute(DATE, TEXT), partial(meanings.of_dates, period, "text"), period)


def _then(descending: bool, reading: str) -> Operator:
    return Operator(
        types.Having(ORDERED), partial(selection.then_sort, descending), reading, _TWO, binds=True
    )


_OF_NUMBERS = types.Compute(NUMBER, binary=True)
_BEST = types.Select(ORDERED, needs_keys=True)
_SORT = types.Select(ORDERED, others=NUMBER)
_EQUAL = types.Select(SCALAR)

OPERATORS: dict[str, Operator] = {
    "answer": Operator(types.Narrow(SCALAR | TABLE), meanings.same, "answer"),
    "intersection": Operator(types.Intersect(), meanings.intersection, "also", _TWO),
    "union": Operator(types.Unite(), meanings.union, "together with", _TWO),
    "exclude": Operator(types.Subtract(), meanings.exclude, "other than", _TWO),
    "count": _aggregate("count", types.Reduce(SCALAR, NUMBER), "number"),
    "sum": _aggregate("sum", types.Reduce(NUMBER), "total"),
    "avg": _aggregate("avg", types.Reduce(NUMBER), "average"),
    "min": _aggregate("min", types.Reduce(ORDERED), "least"),
    "max": _aggregate("max", types.Reduce(ORDERED), "greatest"),
    "exists": Operator(types.Reduce(SCALAR, BOOLEAN), meanings.exists, "whether"),
    "not": Operator(types.Narrow(BOOLEAN), meanings.negation, "it is false that"),
    "tally": Operator(types.Tally(), meanings.tally, "tally"),
    "largest_one": Operator(_BEST, partial(selection.best, True), "greatest"),
    "smallest_one": Operator(_BEST, partial(selection.best, False), "least"),
    "top": Operator(_SORT, partial(selection.sort, True), "greatest", _TWO),
    "bottom": Operator(_SORT, partial(selection.sort, False), "least", _TWO),
    "descending": Operator(_SORT, partial(selection.sort, True), "greatest"),
    "ascending": Operator(_SORT, partial(selection.sort, False), "least"),
    "then_descending": _then(True, "greatest"),
    "then_ascending": _then(False, "least"),
    "greater": _comparison(">", "is more than"),
    "less": _comparison("<", "is less than"),
    "at_least": _comparison(">=", "is at least"),
    "at_most": _comparison("<=", "is at most"),
    "contains": _comparison("contains", "contains", TEXT),
    "starts_with": _comparison("starts_with", "starts with", TEXT),
    "ends_with": _comparison("ends_with", "ends with", TEXT),
    "between": Operator(types.Select(ORDERED), selection.between, "is between", _THREE),
    "equal": Operator(_EQUAL, partial(selection.equal, True), "is", _TWO),
    "unequal": Operator(_EQUAL, partial(selection.equal, False), "is not", _TWO),
    "add": _arithmetic("+", "plus"),
    "subtract": _arithmetic("-", "minus"),
    "multiply": _arithmetic("*", "times"),
    "divide": _arithmetic("/", "divided by"),
    "percent_of": Operator(_OF_NUMBERS, meanings.percent_of, "as a percentage of", _TWO),
    "year": Operator(types.Compute(DATE), partial(meanings.of_dates, "year", "number"), "year"),
    "quarter_of": _period("quarter"),
    "month_of": _period("month"),
    "day_of": _period("day"),
    "weekday_of": Operator(types.Compute(DATE, TEXT), meanings.weekday_of, "weekday"),
    "days_between": Operator(types.Compute(DATE, binary=True), meanings.days_between, "to", _TWO),
    "label": Operator(
        types.Step(((ENTITY, TEXT),)),
        partial(meanings.step, Facts(LABEL, "text", KEY, VALUE), (), ()),
        "name",
    ),
    "per": Operator(types.Per(), meanings.per, "for each", _TWO, binds=True),
    "having": Operator(types.Having(), meanings.having, "for which", _TWO, binds=True),
    "columns": Operator(
        types.Tabulate(), meanings.columns, "for each", range(2, MAX_COLUMNS + 2), binds=True
    ),
    "per_pair": Operator(
        types.Tabulate(), meanings.per_pair, "for each", range(4, MAX_COLUMNS + 2), binds=True
    ),
    "row": Operator(types.Tabulate(), meanings.row, "row", range(1, MAX_COLUMNS + 1)),
}

DEFINITIONS = {
    "most": Definition(define="largest_one(tally(intersection(X, X)))"),
    "fewest": Definition(define="smallest_one(tally(X))"),
}
"""Operators that are defined in FunQL itself. A domain file may define them otherwise.

`intersection(X, X)` has no candidates but its own values, so nothing is the most with a count of zero.
"""

TERMINALS = ("all", "it", "true", "false", "date", "entity")
"""The words that stand at the leaves, beside literals and the constructors of entities."""

YIELDING = frozenset(
    """
    then_descending then_ascending percent_of quarter_of month_of day_of weekday_of days_between per_pair
    """.split()
)
"""Operators that give way to a class or definition of the same name, which saved KBs and models may have.

Every operator that is added belongs here.
"""

RESERVED = frozenset([*OPERATORS, *DEFINITIONS, *TERMINALS, "X", "_"]) - YIELDING
"""What a class may not be called."""
