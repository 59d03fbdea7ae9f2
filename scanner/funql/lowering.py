"""From a FunQL tree to a query of the relational core."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from scanner.errors import FunQLError
from scanner.funql import meanings, types
from scanner.funql.core import Query
from scanner.funql.meanings import KindError
from scanner.funql.rows import ORDER, VALUE, Rows, Table, constant
from scanner.funql.tree import ALL, IT, WILDCARD, Call, Form, Literal
from scanner.text.numbers import read_date

if TYPE_CHECKING:
    from scanner.funql.language import Language


class Environment(Struct, frozen=True):
    language: Language
    bound: Mapping[Form, Rows] = {}
    """What `it` and a definition's `X` stand for."""


def lower(form: Form, language: Language) -> Query:
    lowered = _lower(form, Environment(language))
    outputs, kinds = (
        ((VALUE,), (lowered.kind,)) if isinstance(lowered, Rows) else (lowered.outputs, lowered.kinds)
    )
    order = None if lowered.descending is None else ORDER
    return Query(lowered.plan, outputs, kinds, order, bool(lowered.descending))


def lower_body(bodies: Sequence[Form], environment: Environment) -> Rows:
    """The first of a definition's bodies that fits the kind of its argument."""
    for body in bodies[:-1]:
        try:
            return _rows(body, environment)
        except KindError:
            continue
    return _rows(bodies[-1], environment)


def find_entities(form: Call, language: Language) -> Sequence[str]:
    """The identifiers that a constant such as `cityid('austin', _)` stands for."""
    names = [None if part == WILDCARD else _text(part, form) for part in form.args]
    if not 1 <= len(names) <= (1 if form.name == "entity" else 2) or names[0] is None:
        raise FunQLError(f"{form.name} takes a name in quotes, not {form}")
    return language.find(language.constructors.get(form.name, ()), names[0], (*names, None)[1])


def _text(part: Form, whole: Call) -> str:
    if isinstance(part, Call) and part.args:
        raise FunQLError(f"{whole.name} takes text in quotes, not {part}")
    return part.value if isinstance(part, Literal) and isinstance(part.value, str) else str(part)


def _rows(form: Form, environment: Environment) -> Rows:
    rows = _lower(form, environment)
    if isinstance(rows, Table):
        raise FunQLError("columns and row make the whole answer: no other operator takes them")
    return rows


def _lower(form: Form, environment: Environment) -> Rows | Table:
    language = environment.language
    if isinstance(form, Literal) or language.is_leaf(form):
        return _leaf(form, environment)
    operator = language.operator(form.name)
    if len(form.args) not in operator.arity:
        least, most = operator.arity[0], operator.arity[-1]
        count = f"{least} argument{'s' * (least > 1)}" if least == most else f"{least} to {most} arguments"
        raise FunQLError(f"{form.name} takes {count}, not {len(form.args)}")
    if form.name == "answer":
        return _lower(form.args[0], environment)
    args = [_rows(form.args[0], environment)]
    if operator.binds:
        environment = Environment(language, {**environment.bound, IT: meanings.item(args[0])})
    args += [_rows(argument, environment) for argument in form.args[1:]]
    try:
        if isinstance(operator.signature, types.Compute) and _about_the_same(form, language):
            return operator.meaning(*args, paired=True)
        return operator.meaning(*args)
    except KindError as problem:
        raise KindError(f"{form.name}: {problem}" if ":" not in str(problem) else str(problem)) from None


def _about_the_same(form: Call, language: Language) -> bool:
    """Whether both arguments measure the same things, as in `divide(population_1(X), area_1(X))`."""
    measured = [_measured(argument, language) for argument in form.args]
    return len(measured) == 2 and measured[0] is not None and measured[0] == measured[1]


def _measured(form: Form, language: Language) -> Form | None:
    """The form whose values are the keys of `form`."""
    if isinstance(form, Literal) or language.is_leaf(form):
        return None
    signature = language.operator(form.name).signature
    if isinstance(signature, types.Compute):
        return next((found for arg in form.args if (found := _measured(arg, language))), None)
    return form.args[0] if isinstance(signature, types.Step | types.Per) else None


def _leaf(form: Form, environment: Environment) -> Rows:
    language = environment.language
    if isinstance(form, Literal):
        return (
            constant("text", form.value)
            if isinstance(form.value, str)
            else constant("number", float(form.value))
        )
    if form.args and form.name == "date":
        seconds = read_date(_text(form.args[0], form)) if len(form.args) == 1 else None
        if seconds is None:
            raise FunQLError(f"a date is written date('2010-03-28'), not {form}")
        return constant("date", seconds)
    if form.args:
        found = find_entities(form, language)
        if (
            not found
            and language.schema.unchecked_constants
            and form.name != "entity"
            and WILDCARD not in form.args
        ):
            found = [str(Call(form.name, tuple(Literal(_text(part, form)) for part in form.args)))]
        return constant("entity", *found)
    if form in environment.bound:
        return environment.bound[form]
    if form == ALL:
        return meanings.members(tuple(language.schema.classes), everything=True)
    if form.name in ("true", "false"):
        return constant("boolean", form.name == "true")
    if form == IT:
        raise FunQLError("`it` stands only in the later arguments of per, having and columns")
    if form.name not in language.constructors and form.name not in ("date", "entity"):
        language.operator(form.name)
    raise FunQLError(f"{form.name} needs an argument, as in {form.name}(...)")
