"""Types, and the signatures that relate an operator's type to those of its arguments.

A type says which *sorts* the values of a form may have, and which its keys. A sort is a class or a
kind of literal, and a set of sorts is a bit mask. A signature runs both ways: `result` goes up the
tree and checks a form; `expects` goes down, and tells a parser what may come next.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from scanner.schema.schema import Kind

UNKEYED, NUMBER, DATE, TEXT, BOOLEAN, TABLE, FIRST_CLASS = (1 << bit for bit in range(7))
ENTITY = -FIRST_CLASS
ORDERED = NUMBER | DATE | TEXT
SCALAR = ORDERED | BOOLEAN | ENTITY
KIND_SORTS: dict[Kind, int] = {
    "entity": ENTITY,
    "number": NUMBER,
    "date": DATE,
    "text": TEXT,
    "boolean": BOOLEAN,
}


class Type(NamedTuple):
    values: int
    keys: int = UNKEYED

    def __bool__(self) -> bool:
        return bool(self.values and self.keys)

    def meet(self, other: "Type") -> "Type":
        return Type(self.values & other.values, self.keys & other.keys)

    def join(self, other: "Type") -> "Type":
        return Type(self.values | other.values, self.keys | other.keys) if self and other else self or other


NOTHING = Type(0, 0)
ANYTHING = Type(SCALAR | TABLE, -1)


def anything_of(sorts: int) -> Type:
    """The type that accepts these values, keyed or not."""
    return Type(sorts, -1)


def _same_kind(sorts: int) -> int:
    return sorts | ENTITY if sorts & ENTITY else sorts


class Signature(Struct, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        """The type of the operator applied to `args`: a false one if they do not fit."""
        raise NotImplementedError

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        """What the argument after `done` must be for the result to be `wanted`."""
        raise NotImplementedError


class Narrow(Signature, frozen=True):
    """Keeps some of its argument's values."""

    sorts: int

    def result(self, args: Sequence[Type]) -> Type:
        return args[0].meet(anything_of(self.sorts))

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return self.result([wanted])


class Step(Signature, frozen=True):
    """Leads from sorts to sorts, and keys each result by where it came from."""

    links: tuple[tuple[int, int], ...]

    def result(self, args: Sequence[Type]) -> Type:
        values = keys = 0
        for source, target in self.links:
            if source & args[0].values:
                values, keys = values | target, keys | source & args[0].values
        return Type(values, keys)

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        sources = 0
        for source, target in self.links:
            if target & wanted.values:
                sources |= source
        return anything_of(sources & wanted.keys)


class Reduce(Signature, frozen=True):
    """Makes one value of many: one of sort `gives`, or else of the argument's sort."""

    accepts: int
    gives: int = 0

    def result(self, args: Sequence[Type]) -> Type:
        sorts = args[0].values & self.accepts
        return Type(self.gives or sorts) if sorts else NOTHING

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        if not wanted.meet(Type(self.gives or self.accepts)):
            return NOTHING
        return anything_of(self.accepts if self.gives else self.accepts & wanted.values)


class Select(Signature, frozen=True):
    """Picks keys by their values. Later arguments are of sort `others`, or else comparable with those.

    A type cannot say "keyed by text, or else text itself". So where a literal is wanted, `expects` also
    lets through a first argument that is an unkeyed literal of another kind: the one dead end.
    """

    accepts: int
    others: int = 0
    needs_keys: bool = False

    def result(self, args: Sequence[Type]) -> Type:
        values, keys = args[0].values & self.accepts, args[0].keys & SCALAR
        if not values or not all(other.values & self._others(values) for other in args[1:]):
            return NOTHING
        return Type(keys or (0 if self.needs_keys else values))

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        if done:
            fits = self.result(done[:1]).meet(wanted)
            return anything_of(self._others(done[0].values)) if fits else NOTHING
        if not wanted.keys & UNKEYED:
            return NOTHING
        plain = not self.needs_keys and wanted.values & self.accepts & ORDERED
        return Type(self.accepts, wanted.values & SCALAR | (UNKEYED if plain else 0))

    def _others(self, values: int) -> int:
        return self.others or values | (NUMBER if values & DATE else 0)


class Intersect(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        return args[0].meet(anything_of(args[1].values & SCALAR))

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return anything_of(done[0].values & wanted.values) if done else wanted.meet(anything_of(SCALAR))


class Subtract(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        return args[0] if args[0].values & args[1].values & SCALAR else NOTHING

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return anything_of(done[0].values) if done else wanted.meet(anything_of(SCALAR))


class Unite(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        first, second = args
        if first and second and not _same_kind(first.values) & second.values & SCALAR:
            return NOTHING
        joined = first.join(second)
        alike = not (first and second) or _same_kind(first.keys) & second.keys
        return joined if alike and not joined.keys & UNKEYED else Type(joined.values)

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        if not (done and done[0]):
            return wanted.meet(anything_of(SCALAR))
        keys = wanted.keys if wanted.keys & UNKEYED else wanted.keys & _same_kind(done[0].keys)
        return Type(wanted.values & _same_kind(done[0].values), keys)


class Tally(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        return Type(NUMBER, args[0].values & SCALAR) if args[0].keys & SCALAR else NOTHING

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return Type(wanted.keys & SCALAR, SCALAR) if wanted.values & NUMBER else NOTHING


class Compute(Signature, frozen=True):
    """Turns values of sort `accepts` into `gives`, under the keys of the first argument that has any."""

    accepts: int
    gives: int = NUMBER
    binary: bool = False

    def result(self, args: Sequence[Type]) -> Type:
        if not all(arg.values & self.accepts for arg in args):
            return NOTHING
        return Type(self.gives, next((arg.keys for arg in args if arg.keys != UNKEYED), UNKEYED))

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        if not wanted.values & self.gives:
            return NOTHING
        if not done:
            return Type(self.accepts, wanted.keys | (UNKEYED if self.binary else 0))
        return Type(self.accepts, wanted.keys if done[0].keys == UNKEYED else -1)


class Per(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        return Type(args[1].values & SCALAR, args[0].values & SCALAR)

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return anything_of((wanted.values if done else wanted.keys) & SCALAR)


class Having(Signature, frozen=True):
    """Keeps the type of its first argument. The second is of sort `accepts`."""

    accepts: int = SCALAR

    def result(self, args: Sequence[Type]) -> Type:
        return args[0].meet(anything_of(SCALAR)) if args[1].values & self.accepts else NOTHING

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return anything_of(self.accepts) if done else wanted.meet(anything_of(SCALAR))


class Tabulate(Signature, frozen=True):
    def result(self, args: Sequence[Type]) -> Type:
        return Type(TABLE) if all(arg.values & SCALAR for arg in args) else NOTHING

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        return anything_of(SCALAR) if wanted.meet(Type(TABLE)) else NOTHING
