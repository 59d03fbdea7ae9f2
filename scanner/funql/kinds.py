"""The checks that lowering makes of an operator's arguments.

They are looser than the types: a form that asks for the length of a city is ill-typed, but it has a
meaning (nothing), while one that adds up cities has none.
"""

from scanner.errors import FunQLError
from scanner.funql.rows import Rows
from scanner.schema.schema import Kind
from scanner.text.numbers import read_date

DATE_RANGE = (read_date("0001-01-01") or 0.0, read_date("9999-12-31T23:59:59") or 0.0)
ORDERED_KINDS: tuple[Kind, ...] = ("number", "date", "text")

_NOUNS = {"entity": "entities", "number": "numbers", "date": "dates", "text": "text", "boolean": "booleans"}


class KindError(FunQLError):
    """An argument of the wrong kind. The message is a predicate until lowering names the operator."""

    named = False

    def of(self, name: str) -> "KindError":
        if self.named:
            return self
        error = KindError(f"{name} {self}")
        error.named = True
        return error

    def within(self, definition: str) -> "KindError":
        return KindError(f"cannot take this argument: in its definition, {self}").of(definition)


def expect(rows: Rows, *kinds: Kind) -> None:
    if rows.kind not in kinds:
        *others, last = (_NOUNS[kind] for kind in kinds)
        wanted = f"{', '.join(others)} or {last}" if others else last
        raise KindError(f"takes {wanted}, not {_NOUNS[rows.kind]}")


def expect_alike(first: Rows, second: Rows) -> None:
    if first.kind != second.kind:
        raise KindError(f"takes arguments of one kind, not {_NOUNS[first.kind]} and {_NOUNS[second.kind]}")


def expect_keys(rows: Rows) -> None:
    if rows.key_kind is None:
        raise KindError("takes a property of some things, as in property_1(X) or per(X, ...)")
