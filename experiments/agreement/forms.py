"""Seeded random well-typed forms over any knowledge base.

A form grows from a leaf outwards, one operator at a time. Each part is executed as it is made, so that
constants can be drawn from what it denotes and most empty parts can be thrown back. Only
`Signature.result` is consulted, which leaves `Signature.expects` to be tested against these forms.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from scanner.errors import LimitError
from scanner.funql import types
from scanner.funql.operators import DEFINITIONS, OPERATORS
from scanner.funql.tree import ALL, IT, Call, Form, Literal, call, subforms
from scanner.funql.types import Type
from scanner.kb.knowledge_base import KnowledgeBase

TRIES = 12
KEEP_EMPTY = 0.04
MAX_PAIRS = 20_000
"""Two arguments are not combined if they have more pairs of values than this."""


class Part(NamedTuple):
    form: Form
    type: Type
    values: list[Any]
    """What it denotes, for all the items of its scope together."""
    scope: "Part | None"
    """The part whose values `it` stands for."""


def random_forms(kb: KnowledgeBase, count: int, seed: int = 0, depth: int = 5) -> Iterator[Form]:
    """`count` distinct forms, each with up to `depth` operators round its first leaf."""
    generator, seen = _Generator(kb, Random(seed)), set()
    while len(seen) < count:
        form = generator.whole(generator.random.randint(1, depth))
        if form not in seen:
            seen.add(form)
            yield form


class _Generator:
    def __init__(self, kb: KnowledgeBase, random: Random) -> None:
        self.kb, self.language, self.random = kb, kb.language, random
        general = [name for name in [*OPERATORS, *DEFINITIONS] if name != "answer"]
        self.tables = [name for name in general if isinstance(self.signature(name), types.Tabulate)]
        self.general = [name for name in general if name not in self.tables]
        self.own = self.language.names()
        self.steps = [name for name in self.own if isinstance(self.signature(name), types.Step)]
        self.uses: Counter[str] = Counter()
        self.classes = [self.part(call(name, ALL), None) for name in kb.schema.classes]

    def signature(self, name: str) -> types.Signature:
        return self.language.operator(name).signature

    def whole(self, depth: int) -> Form:
        part = self.grown(depth, None, side=3)
        if self.random.random() < 0.12:
            part = self.applied(self.random.choice(self.tables), part, 3, None) or part
        self.uses.update(operators_in(part.form))
        return call("answer", part.form) if self.random.random() < 0.2 else part.form

    def part(self, form: Form, scope: Part | None) -> Part:
        form_type = self.language.type_of(form, {IT: Type(scope.type.values)} if scope else {})
        return Part(form, form_type, self.kb.query(self.closed(form, scope)).ids if form_type else [], scope)

    def closed(self, form: Form, scope: Part | None) -> Form:
        return form if scope is None else self.closed(call("per", scope.form, form), scope.scope)

    def leaf(self, scope: Part | None) -> Part:
        chance, members = self.random.random(), self.random.choice(self.classes)
        if scope and chance < 0.8:
            return self.part(IT, scope)
        if chance > 0.97:
            return self.part(ALL, None)
        if chance > 0.88 and self.steps:
            members = self.part(call(self.random.choice(self.steps), ALL), None)
            return self.constant(members) if members.type else self.leaf(scope)
        return self.constant(members) if chance < 0.25 else members

    def grown(self, depth: int, scope: Part | None, start: Part | None = None, side: int = -1) -> Part:
        """`side` is the depth of later arguments: by default, less than that of the first."""
        part, side = start or self.leaf(scope), depth // 2 if side < 0 else side
        for _ in range(depth):
            for _ in range(TRIES):
                own = self.random.random() < (0.65 if part.type.values & types.ENTITY else 0.2)
                names = [name for name in (self.own if own else self.general) if self.takes(name, part)]
                larger = names and self.applied(self.least_used(names), part, side, scope)
                if larger and (larger.values or self.random.random() < KEEP_EMPTY):
                    part = larger
                    break
        return part

    def least_used(self, names: list[str]) -> str:
        """Favours the operators that seldom fit, so that all are tried about as often."""
        return self.random.choices(names, [(1 + self.uses[name]) ** -2 for name in names])[0]

    def takes(self, name: str, first: Part) -> bool:
        operator = self.language.operator(name)
        if name in ("sum", "avg") and not all(map(_adds_exactly, first.values)):
            return False
        later = [Type(types.ANYTHING.values)] * (operator.arity[0] - 1)
        return bool(operator.signature.result([first.type, *later]))

    def applied(self, name: str, first: Part, depth: int, scope: Part | None) -> Part | None:
        operator = self.language.operator(name)
        count = self.random.choice(operator.arity[:3]) - 1
        for _ in range(TRIES):
            if operator.binds:
                later = [self.grown(self.random.randint(depth > 0, depth), first) for _ in range(count)]
            else:
                later = [self.companion(name, first, depth, scope) for _ in range(count)]
            usable = all(part.type and len(first.values) * len(part.values) <= MAX_PAIRS for part in later)
            if usable and operator.signature.result([part.type for part in (first, *later)]):
                try:
                    return self.part(call(name, *(part.form for part in (first, *later))), scope)
                except LimitError:
                    return None
        return None

    def companion(self, name: str, first: Part, depth: int, scope: Part | None) -> Part:
        """A later argument, likely to fit `first`."""
        chance = self.random.random()
        if name in ("top", "bottom") and chance < 0.85:
            return self.part(Literal(float(self.random.choice([1, 2, 2, 3, 5]))), None)
        if chance < (0.15 if first.type.values & types.ENTITY else 0.45):
            return self.constant(first, piece=name in ("contains", "starts_with", "ends_with"))
        inner = [arg for arg in getattr(first.form, "args", ())[:1] if not self.language.is_leaf(first.form)]
        if chance < 0.75 and depth and inner and (start := self.part(inner[0], scope)).type:
            return self.grown(self.random.randint(1, min(depth, 2)), scope, start)
        return self.grown(self.random.randint(0, depth), scope)

    def constant(self, like: Part, piece: bool = False) -> Part:
        """One of a part's values, or something near one."""
        sorts, random = like.type.values, self.random
        if not like.values:
            return self.part(Literal(1.0), None)
        value = random.choice(like.values)
        form: Form
        if sorts & types.ENTITY:
            form = self.entity(value)
        elif sorts & types.BOOLEAN:
            form = Call(random.choice(["true", "false"]))
        elif sorts & types.DATE:
            form = Literal(float(value[:4])) if random.random() < 0.3 else call("date", Literal(value))
        elif sorts & types.NUMBER:
            form = Literal(float(value) + random.choice([0, 0, 0, 1, -0.5]))
        elif piece or random.random() < 0.2:
            size = random.randint(1, 4)
            text = random.choice([value[:size], value[-size:], value[1 : 1 + size]])
            form = Literal(text.upper() if random.random() < 0.3 else text)
        else:
            form = Literal(value)
        return self.part(form, None)

    def entity(self, identifier: str) -> Form:
        named = self.kb.backend.identified(identifier)
        if named is not None and named.classes and self.random.random() < 0.9:
            constructor = self.kb.schema.constructor(self.random.choice(named.classes))
            namesakes = call(constructor, Literal(named.label))
            return namesakes if self.random.random() < 0.5 else self.kb.constant(named, constructor)
        return call("entity", Literal(identifier))


def operators_in(form: Form) -> set[str]:
    return {part.name for part in subforms(form) if isinstance(part, Call)}


def _adds_exactly(value: Any) -> bool:
    """Other sums depend on the order of adding, and with it the ties and comparisons that follow."""
    return isinstance(value, int | float) and abs(value) < 2**40 and float(value * 1024).is_integer()
