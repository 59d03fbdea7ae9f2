"""The query builder: conditions as a MongoDB filter, and as FunQL.

A user's words reach MongoDB only as an escaped pattern, and FunQL only as a literal.
"""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from scanner.funql.tree import ALL, Call, Form, Literal, call
from scanner.slots.bounds import Bounds
from scanner.text.numbers import plain_number

Filter = dict[str, Any]

_OPERATORS = {"equal": "$eq", "greater": "$gt", "less": "$lt", "at_least": "$gte", "at_most": "$lte"}
_BETWEEN = "[,;|/+&]"
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


class Field(NamedTuple):
    """Something about a thing that a slot can filter on."""

    name: str
    """In MongoDB."""
    steps: tuple[str, ...] = ()
    """The FunQL steps that lead to it from the thing, each ending in _1 or _2. With none, it is the thing."""
    kind: str = "text"
    constructors: tuple[str, ...] = ()
    """Those of its values, if they are entities."""


class Test(NamedTuple):
    """That a field has one of `values`, lies within `bounds`, or holds `part`; or, with no KB, `words`."""

    field: Field
    values: Sequence[str | bool] = ()
    bounds: Bounds = ()
    part: str = ""
    words: str = ""
    listed: bool = False
    """Whether a thing may have several values, which a collection may keep in one text: "wifi; parking"."""


class Condition(NamedTuple):
    """That some test passes or, if `negated`, none."""

    tests: list[Test]
    negated: bool = False


Groups = Sequence[Sequence[Condition]]
"""Some condition of each group must hold."""


def to_mongodb(groups: Groups) -> Filter:
    def condition(tests: list[Test], negated: bool) -> Filter:
        filters = [{test.field.name: match} for test in tests for match in _matches(test)]
        return {"$nor": filters} if negated else either(filters)

    def either(filters: list[Filter]) -> Filter:
        return {"$or": filters} if len(filters) > 1 else filters[0]

    return {"$and": [either([condition(*one) for one in group]) for group in groups]} if groups else {}


def _matches(test: Test) -> list[Filter]:
    if test.bounds:
        return [{_OPERATORS[name]: plain_number(number) for name, number in test.bounds}]
    if test.part:
        return [{"$regex": _escaped(test.part), "$options": "i"}]
    if test.words:
        edge = r"[^\s\p{P}]"  # Whole words, in any script: "low" is not in "yellow".
        return [{"$regex": rf"(?<!{edge}){_escaped(test.words)}(?!{edge})", "$options": "i"}]
    if test.listed:
        return [{"$regex": rf"(^|{_BETWEEN})\s*{_escaped(str(v))}\s*($|{_BETWEEN})"} for v in test.values]
    return [{"$eq": v} if isinstance(v, bool) else {"$regex": f"^{_escaped(v)}$"} for v in test.values]


def _escaped(text: str) -> str:
    """BSON cannot hold a NUL in a pattern."""
    return _SPECIAL.sub(r"\\\g<0>", text).replace("\0", r"\x00")


def to_funql(subject: str, groups: Groups, counted: bool) -> Form:
    everything = call(subject, ALL)
    things: Form = everything
    for group in groups:
        found = [_union([_passing(test, everything) for test in condition.tests]) for condition in group]
        if len(group) == 1 and group[0].negated:
            things = call("exclude", things, found[0])
            continue
        either = _union(
            [call("exclude", everything, f) if c.negated else f for f, c in zip(found, group, strict=True)]
        )
        things = call(subject, either) if things is everything else call("intersection", things, either)
    return call("answer", call("count", things) if counted else things)


def follow(steps: Sequence[str], start: Form) -> Form:
    return reduce(lambda form, step: call(step, form), steps, start)


def backwards(steps: Sequence[str]) -> list[str]:
    return [step[:-1] + ("2" if step.endswith("1") else "1") for step in reversed(steps)]


def _passing(test: Test, everything: Form) -> Form:
    """The things that pass."""
    steps = test.field.steps
    if test.bounds or test.part:
        names, operands = zip(*(test.bounds or [("contains", test.part)]), strict=True)
        name = "between" if len(names) > 1 else names[0]
        return follow(backwards(steps[:-1]), call(name, follow(steps, everything), *map(Literal, operands)))
    values: list[Form] = [Call(str(v).lower()) if isinstance(v, bool) else Literal(v) for v in test.values]
    if test.field.constructors:
        values = [call(name, value) for value in values for name in test.field.constructors]
    return follow(backwards(steps), _union(values))


def _union(forms: Sequence[Form]) -> Form:
    """Balanced, since forms may nest only so deep."""
    half = len(forms) // 2
    return call("union", _union(forms[:half]), _union(forms[half:])) if half else forms[0]
