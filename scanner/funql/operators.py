"""The domain-general operators. Each is declared here once: signature, meaning and English reading."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from scanner.funql import meanings, selection, types
from scanner.funql.core import Facts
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
    """A format string over the readings of the arguments."""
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


def _comparison(sign: str, reading: str, accepts: int = ORDERED) -> Operator:
    meaning = partial(selection.compare, sign)  # type: ignore[arg-type]
    return Operator(types.Select(accepts), meaning, f"those where {{0}} {reading} {{1}}", _TWO)


def _arithmetic(sign: str, reading: str) -> Operator:
    meaning = partial(meanings.arithmetic, sign)  # type: ignore[arg-type]
    return Operator(types.Compute(NUMBER, binary=True), meaning, f"{{0}} {reading} {{1}}", _TWO)


def _aggregate(function: str, signature: Signature, noun: str) -> Operator:
    meaning = partial(meanings.aggregate, function)  # type: ignore[arg-type]
    return Operator(signature, meaning, f"the {noun} of {{0}}")


_BEST = types.Select(ORDERED, needs_keys=True)
_SORT = types.Select(ORDERED, others=NUMBER)
_EQUAL = types.Select(SCALAR)

OPERATORS: dict[str, Operator] = {
    "answer": Operator(types.Narrow(SCALAR | TABLE), meanings.same, "{0}"),
    "intersection": Operator(types.Intersect(), meanings.intersection, "{0} that are also {1}", _TWO),
    "union": Operator(types.Unite(), meanings.union, "{0} or {1}", _TWO),
    "exclude": Operator(types.Subtract(), meanings.exclude, "{0}, except {1}", _TWO),
    "count": _aggregate("count", types.Reduce(SCALAR, NUMBER), "number"),
    "sum": _aggregate("sum", types.Reduce(NUMBER), "total"),
    "avg": _aggregate("avg", types.Reduce(NUMBER), "average"),
    "min": _aggregate("min", types.Reduce(ORDERED), "minimum"),
    "max": _aggregate("max", types.Reduce(ORDERED), "maximum"),
    "exists": Operator(types.Reduce(SCALAR, BOOLEAN), meanings.exists, "whether there are {0}"),
    "not": Operator(types.Narrow(BOOLEAN), meanings.negation, "the opposite of {0}"),
    "tally": Operator(types.Tally(), meanings.tally, "how often each is among {0}"),
    "largest_one": Operator(_BEST, partial(selection.best, True), "those where {0} is greatest"),
    "smallest_one": Operator(_BEST, partial(selection.best, False), "those where {0} is least"),
    "top": Operator(_SORT, partial(selection.sort, True), "the {1} where {0} is greatest", _TWO),
    "bottom": Operator(_SORT, partial(selection.sort, False), "the {1} where {0} is least", _TWO),
    "descending": Operator(_SORT, partial(selection.sort, True), "all by {0}, greatest first"),
    "ascending": Operator(_SORT, partial(selection.sort, False), "all by {0}, least first"),
    "greater": _comparison(">", "is more than"),
    "less": _comparison("<", "is less than"),
    "at_least": _comparison(">=", "is at least"),
    "at_most": _comparison("<=", "is at most"),
    "contains": _comparison("contains", "contains", TEXT),
    "starts_with": _comparison("starts_with", "starts with", TEXT),
    "ends_with": _comparison("ends_with", "ends with", TEXT),
    "between": Operator(
        types.Select(ORDERED), selection.between, "those where {0} is from {1} to {2}", _THREE
    ),
    "equal": Operator(_EQUAL, partial(selection.equal, True), "those where {0} is {1}", _TWO),
    "unequal": Operator(_EQUAL, partial(selection.equal, False), "those where {0} is not {1}", _TWO),
    "add": _arithmetic("+", "plus"),
    "subtract": _arithmetic("-", "minus"),
    "multiply": _arithmetic("*", "times"),
    "divide": _arithmetic("/", "divided by"),
    "year": Operator(types.Compute(DATE), meanings.year, "the year of {0}"),
    "label": Operator(
        types.Step(((ENTITY, TEXT),)),
        partial(meanings.step, Facts(LABEL, "text", KEY, VALUE), None),
        "the name of {0}",
    ),
    "per": Operator(types.Per(), meanings.per, "{1}, for each of {0}", _TWO, binds=True),
    "having": Operator(types.Having(), meanings.having, "{0} for which there are {1}", _TWO, binds=True),
    "columns": Operator(
        types.Tabulate(), meanings.columns, "for each of {0}: {rest}", range(2, MAX_COLUMNS + 2), binds=True
    ),
    "row": Operator(types.Tabulate(), meanings.row, "{all}", range(1, MAX_COLUMNS + 1)),
}

DEFINITIONS = {
    "most": Definition(define="largest_one(tally(intersection(X, X)))", reading="those most often among X"),
    "fewest": Definition(define="smallest_one(tally(X))", reading="those least often among X"),
}
"""Operators that are defined in FunQL itself. A domain file may define them otherwise.

`intersection(X, X)` has no candidates but its own values, so nothing is the most with a count of zero.
"""

TERMINALS = ("all", "it", "true", "false", "date", "entity")
"""The words that stand at the leaves, beside literals and the constructors of entities."""

RESERVED = frozenset([*OPERATORS, *DEFINITIONS, *TERMINALS, "X", "_"])
"""What a class may not be called."""
