"""The signature of a definition, which follows from its bodies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from msgspec import field

from scanner.funql.tree import IT, PARAMETER, Call, Form, Literal, subforms
from scanner.funql.types import NOTHING, Signature, Type, Unite

if TYPE_CHECKING:
    from scanner.funql.language import Language

DEFINING = Call("@defining")
"""Bound while a definition is typed. There, a `union` lists cases, and one that fits is enough."""


class Defined(Signature, frozen=True, eq=False):
    """Answers are kept: definitions in terms of definitions would otherwise take exponential time."""

    language: Language
    bodies: tuple[Form, ...]
    _results: dict[Type, Type] = field(default_factory=dict)
    _expected: dict[Type, Type] = field(default_factory=dict)

    def result(self, args: Sequence[Type]) -> Type:
        if args[0] not in self._results:
            bound: dict[Form, Type] = {PARAMETER: args[0], DEFINING: NOTHING}
            fitting = filter(None, (self.language.type_of(body, bound) for body in self.bodies))
            self._results[args[0]] = next(fitting, NOTHING)
        return self._results[args[0]]

    def expects(self, wanted: Type, done: Sequence[Type]) -> Type:
        if wanted not in self._expected:
            self._expected[wanted] = reduce(Type.join, (self._of_parameter(b, wanted) for b in self.bodies))
        return self._expected[wanted]

    def _of_parameter(self, form: Form, wanted: Type) -> Type:
        """What `X` may be, wherever it stands in `form`, for that to be `wanted`."""
        if not wanted or isinstance(form, Literal) or self.language.is_leaf(form):
            return wanted if form == PARAMETER else NOTHING
        signature = self.language.operator(form.name).signature
        found: list[Type] = []
        done: list[Type] = []
        for argument in form.args:
            expected, parts = signature.expects(wanted, done), set(subforms(argument))
            if PARAMETER in parts:
                found.append(self._of_parameter(argument, expected))
            done.append(expected if {PARAMETER, IT} & parts else self.language.type_of(argument))
        return reduce(Type.join if isinstance(signature, Unite) else Type.meet, found) if found else NOTHING
