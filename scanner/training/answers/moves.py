"""The ways in which the search makes a form of a smaller one, `X`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache

from scanner.funql import types
from scanner.funql.language import Language
from scanner.funql.tree import PARAMETER, Call, Form, call, subforms
from scanner.funql.types import ENTITY, Type
from scanner.grounding.utterance import DATE, NUMBER, Referent

_OF_MEASURES = ("largest_one", "smallest_one", "sum", "avg", "max", "min")
_STRICT = ("greater", "less")
_WITH_LITERALS = (*_STRICT, "at_least", "at_most", "top", "bottom")


class Move:
    """`sorts` is the type of the result. A move that `reduces` is idle on a single thing."""

    __slots__ = ("reduces", "sorts", "symbols", "template")

    def __init__(self, template: Call, sorts: int, language: Language) -> None:
        self.template, self.sorts = template, sorts
        self.symbols = tuple(
            part.name for part in subforms(template) if isinstance(part, Call) and not language.is_leaf(part)
        )
        self.reduces = len(self.symbols) > 1


class Moves:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.plain = cache(self._plain)
        self.comparing = lru_cache(maxsize=1 << 12)(self._comparing)
        self.step = cache(self._step)

    def _step(self, name: str, sorts: int) -> Move | None:
        return self._typed(call(name, PARAMETER), sorts)

    def _plain(self, sorts: int) -> list[Move]:
        """The well-typed moves from values of these sorts."""
        return [move for template in self._templates(sorts) if (move := self._typed(template, sorts))]

    def _templates(self, sorts: int) -> Iterator[Call]:
        language, schema = self.language, self.language.schema
        steps = [move for name in language.names() if (move := self.step(name, sorts))]
        yield from (
            move.template for move in steps if language.operator(move.symbols[0]).bodies != (PARAMETER,)
        )
        if not sorts & ENTITY:
            return
        yield call("count", PARAMETER)
        for measure in self._measures(sorts):
            yield from (call(name, measure) for name in _OF_MEASURES)
        for move in steps:
            operator = language.operator(move.symbols[0])
            entry = (
                schema.properties.get(operator.subject) if type(operator.signature) is types.Step else None
            )
            if entry and not entry.define and (entry.kind == "entity" or entry.categorical):
                classes = [name for name, own in language.sorts.items() if own & move.sorts]
                for counted in (move.template, *(call(name, move.template) for name in classes)):
                    yield from (call("most", counted), call("fewest", counted))

    def _measures(self, sorts: int) -> Iterator[Call]:
        for name, entry in self.language.schema.properties.items():
            move = self.step(f"{name}_1", sorts)
            if move and move.sorts & (types.NUMBER | types.DATE) and entry.role != "key":
                yield move.template

    def _comparing(self, sorts: int, referent: Referent) -> list[Move]:
        """The moves that measure against a mention: a number, a date, or another thing's own measure."""
        literal, templates = referent.symbol in (NUMBER, DATE), []
        for measure in self._measures(sorts):
            other: Form = referent.form if literal else call(measure.name, referent.form)
            templates += [call(name, measure, other) for name in (_WITH_LITERALS if literal else _STRICT)]
        return [move for template in templates if (move := self._typed(template, sorts))]

    def _typed(self, template: Call, sorts: int) -> Move | None:
        found = self.language.type_of(template, {PARAMETER: Type(sorts)})
        return Move(template, found.values, self.language) if found else None
