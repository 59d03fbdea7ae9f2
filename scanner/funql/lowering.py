"""From a FunQL tree to a query of the relational core."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import FunQLError, LimitError
from scanner.funql import advice
from scanner.funql.core import Query, Values
from scanner.funql.kinds import DATE_RANGE, KindError
from scanner.funql.ordering import check_ordering
from scanner.funql.rows import VALUE, Rows, Table, constant, order_of
from scanner.funql.tree import IT, PARAMETER, WILDCARD, Call, Form, Literal, substitute
from scanner.funql.types import Per, Step
from scanner.text.numbers import read_date

if TYPE_CHECKING:
    from scanner.funql.language import Language
    from scanner.funql.operators import Operator

MAX_EXPANSIONS = 20_000
"""How often definitions and the bodies of `it` may be lowered for one form. Each can double the next."""
TOO_DEEP = "the form is nested too deeply once its operators and definitions are spelled out"


class Bound(Struct, frozen=True):
    """What `it` stands for; in a definition, also what `X` does and how that was written."""

    it: Rows | None = None
    argument: Rows | None = None
    written: Form | None = None

    def spelled(self, form: Form) -> Form:
        if self.written is None:
            return form
        return self.written if form == PARAMETER else substitute(form, PARAMETER, self.written)


UNBOUND = Bound()


def lower(form: Form, language: Language) -> Query:
    lowering = Lowering(language)
    while type(form) is Call and form.name == "answer" and len(form.args) == 1:
        form = form.args[0]
    try:
        lowered = cast("Rows | Table", lowering.rows(form, UNBOUND, whole=True))
    except RecursionError:
        raise LimitError(TOO_DEEP) from None
    except (KindError, _Miscounted) as problem:
        raise FunQLError(
            "; ".join(filter(None, [str(problem), advice.for_mismatch(form, language)]))
        ) from None
    order = order_of(lowered.sorting) if lowered.sorting else ()
    if isinstance(lowered, Table):
        query = Query(lowered.plan, lowered.outputs, lowered.kinds, order, lowering.unknown)
    else:
        query = Query(lowered.plan, (VALUE,), (lowered.kind,), order, lowering.unknown)
    if language.unordered:
        check_ordering(query, language.unordered)
    return query


def find_entities(form: Call, language: Language) -> Sequence[str]:
    """The identifiers that a constant such as `cityid('austin', _)` stands for."""
    args, classes = form.args, language.constructors.get(form.name, ())
    if not 1 <= len(args) <= (2 if classes else 1) or args[0] == WILDCARD:
        raise FunQLError(f"{form.name} takes a name in quotes{', and perhaps a second' * bool(classes)}")
    qualifier = None if len(args) == 1 or args[1] == WILDCARD else _text(args[1], form)
    return language.find(classes, _text(args[0], form), qualifier)


class Lowering:
    """The lowering of one form."""

    __slots__ = ("expansions", "language", "unknown")

    def __init__(self, language: Language) -> None:
        self.language = language
        self.expansions = 0
        self.unknown: tuple[str, ...] = ()

    def rows(self, form: Form, bound: Bound, whole: bool = False) -> Rows:
        """The rows of a form. Only the `whole` answer may be a `Table` instead."""
        if type(form) is not Call:
            assert isinstance(form, Literal)
            value = form.value
            if not isinstance(value, str):
                return constant("number", float(value))
            return constant("text", *dict.fromkeys([value, self.language.respelled.get(value, value)]))
        args = form.args
        if not args:
            return self._word(form.name, bound)
        operator = self.language.built.get(form.name)
        if operator is None:
            if self.language.is_leaf(form):
                return self._date(form) if form.name == "date" else self._entities(form)
            operator = self.language.operator(form.name)
        if len(args) not in operator.arity:
            raise _Miscounted(form, operator)
        first = self.rows(args[0], bound)
        try:
            if type(operator.signature) is Step:
                return operator.meaning(first, args[0] if bound.written is None else bound.spelled(args[0]))
            if operator.bodies:
                return self._defined(form.name, operator.bodies, Bound(None, first, bound.spelled(args[0])))
            lowered = (
                operator.meaning(first) if len(args) == 1 else self._applied(form, operator, first, bound)
            )
        except KindError as problem:
            raise problem.of(form.name) from None
        if type(lowered) is Table and not whole:
            raise FunQLError(f"{form.name} makes the whole answer: no other operator takes it")
        return lowered

    def body(self, form: Form, it: Rows) -> Rows:
        """The rows of a later argument of an operator that binds `it`."""
        return self._expanded(form, Bound(it))

    def _expanded(self, form: Form, bound: Bound) -> Rows:
        self.expansions += 1
        if self.expansions > MAX_EXPANSIONS:
            raise LimitError(f"a form may use definitions and `it` at most {MAX_EXPANSIONS:,} times in all")
        return self.rows(form, bound)

    def _applied(self, form: Call, operator: Operator, first: Rows, bound: Bound) -> Rows:
        if not operator.binds:
            return operator.meaning(first, *[self.rows(argument, bound) for argument in form.args[1:]])
        rows = operator.meaning(first, *[partial(self.body, body) for body in form.args[1:]])
        return replace(rows, about=bound.spelled(form.args[0])) if type(operator.signature) is Per else rows

    def _defined(self, name: str, bodies: tuple[Form, ...], bound: Bound) -> Rows:
        """The first of a definition's bodies that fits the kind of its argument."""
        try:
            return self._expanded(bodies[0], bound)
        except KindError as problem:
            if len(bodies) == 1:
                raise problem.within(name) from None
        return self._defined(name, bodies[1:], bound)

    def _entities(self, form: Call) -> Rows:
        found = find_entities(form, self.language)
        if not found:
            self.unknown += (str(form),)
            if (
                self.language.schema.unchecked_constants
                and form.name != "entity"
                and WILDCARD not in form.args
            ):
                found = [str(Call(form.name, tuple(Literal(_text(part, form)) for part in form.args)))]
        return Rows(Values("entity", tuple(found), VALUE), "entity")

    def _date(self, form: Call) -> Rows:
        seconds = read_date(_text(form.args[0], form)) if len(form.args) == 1 else None
        if seconds is None or not DATE_RANGE[0] <= seconds <= DATE_RANGE[1]:
            raise FunQLError(f"a date is written date('2010-03-28'), not {str(form)[:60]}")
        return constant("date", seconds)

    def _word(self, name: str, bound: Bound) -> Rows:
        if name == "all":
            return self.language.everything
        if name == PARAMETER.name and bound.argument is not None:
            return bound.argument
        if name == IT.name and bound.it is not None:
            return bound.it
        if name in ("true", "false"):
            return constant("boolean", name == "true")
        if name == IT.name:
            raise FunQLError("`it` stands only in the later arguments of per, having, columns and the like")
        if name in self.language.constructors or name in ("date", "entity"):
            raise FunQLError(f"{name} needs an argument, as in {name}('...')")
        try:
            self.language.operator(name)
        except FunQLError:
            raise FunQLError(f"unknown symbol {name[:80]}; {advice.for_word(name, self.language)}") from None
        raise FunQLError(f"{name} needs an argument, as in {name}({'all' if bound.it is None else 'it'})")


class _Miscounted(FunQLError):
    def __init__(self, form: Call, operator: Operator) -> None:
        least, most = operator.arity[0], operator.arity[-1]
        count = f"{least} argument{'s' * (least > 1)}" if least == most else f"{least} to {most} arguments"
        super().__init__(f"{form.name} takes {count}, not {len(form.args)}")


def _text(part: Form, whole: Call) -> str:
    if type(part) is Literal and type(part.value) is str:
        return part.value
    if isinstance(part, Call) and part.args:
        raise FunQLError(f"{whole.name} takes text in quotes, not {part.name}(...)")
    return str(part)
