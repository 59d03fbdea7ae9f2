"""The FunQL of one knowledge base: the domain-general operators plus the symbols of its schema."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce
from operator import or_

from scanner.errors import FunQLError, KBError
from scanner.funql import advice, meanings, types
from scanner.funql.core import Facts
from scanner.funql.defined import DEFINING, Defined
from scanner.funql.lowering import Lowering
from scanner.funql.operators import DEFINITIONS, OPERATORS, RESERVED, TERMINALS, YIELDING, Operator
from scanner.funql.reader import parse
from scanner.funql.rows import KEY, VALUE
from scanner.funql.tree import IT, PARAMETER, Call, Form, Literal, subforms
from scanner.funql.types import KIND_SORTS, NOTHING, Type
from scanner.schema.schema import Definition, Property, Schema

Finder = Callable[[tuple[str, ...], str, str | None], Sequence[str]]
"""(classes, label, qualifier) gives identifiers. With no classes, the label is itself an identifier."""

MAX_NESTED_DEFINITIONS = 32


class Language:
    """Symbols are built when first used, so definitions can refer to each other in any order."""

    def __init__(self, schema: Schema, find: Finder) -> None:
        self.schema = schema
        self.find = find
        self.definitions = DEFINITIONS | schema.definitions
        self.sorts = dict.fromkeys(schema.classes, 0)
        """For each class, its own sort and those of the classes that are kinds of it."""
        self.constructors: dict[str, tuple[str, ...]] = {}
        """For each function that names entities, such as `cityid`, the classes that it looks in."""
        for number, name in enumerate(schema.classes):
            for ancestor in schema.lineage(name):
                self.sorts[ancestor] |= types.FIRST_CLASS << number
            constructor = schema.constructor(name)
            self.constructors[constructor] = (*self.constructors.get(constructor, ()), name)
        self.classes = tuple(schema.classes)
        self.unordered = {name for name, entry in schema.properties.items() if entry.ordered is False}
        self.respelled = {
            rare: usual
            for table in schema.tables.values()
            for column in table.column.values()
            for rare, usual in column.stored.respelled
        }
        """Texts of the source that were read as a commoner spelling. A form may have either."""
        self.class_of = cache(self._class_of)
        self.everything = meanings.members(self.classes, everything=True)
        own = YIELDING & {*schema.classes, *schema.definitions}
        self.general = {name: operator for name, operator in OPERATORS.items() if name not in own}
        """The domain-general operators that the schema has not replaced."""
        self.built = dict(self.general)
        """The operators that have been used so far."""

    def operator(self, name: str, building: tuple[str, ...] = ()) -> Operator:
        """The operator called `name`. `building` lists the definitions that wait for it."""
        if name not in self.built:
            if name in building:
                raise KBError(f"{name} is defined in terms of itself")
            if len(building) > MAX_NESTED_DEFINITIONS:
                raise KBError(
                    f"definitions may be nested at most {MAX_NESTED_DEFINITIONS} deep: {building[0]}"
                )
            self.built[name] = self._build(name, (*building, name))
        return self.built[name]

    def names(self) -> list[str]:
        """The operators that the schema adds."""
        steps = [f"{name}_{side}" for name in self.schema.properties for side in (1, 2)]
        return [*self.schema.classes, *steps, *self.schema.definitions]

    def validate(self) -> None:
        """Build every symbol, so that a faulty domain file is reported when it is read."""
        for name in [*self.schema.classes, *self.schema.definitions]:
            clash = name in self.schema.classes and (name in RESERVED or name in self.schema.definitions)
            if clash or (name in RESERVED and name not in DEFINITIONS) or name in self.constructors:
                raise KBError(f"{name} is taken: choose another name for that class or definition")
        for name in self.names():
            self.operator(name)

    def is_leaf(self, form: Form) -> bool:
        if isinstance(form, Literal) or form.name in self.constructors:
            return True
        return not form.args or form.name in ("date", "entity")

    def sorts_of(self, classes: Sequence[str]) -> int:
        return reduce(or_, (self.sorts[name] for name in classes), 0)

    def classes_of(self, sorts: int) -> tuple[str, ...]:
        """The most general classes that lie within `sorts`, and those that add members to them."""
        return tuple(name for name, own in self.sorts.items() if own & sorts == own)

    def _class_of(self, sorts: int) -> str | None:
        """The narrowest class that covers `sorts`, if one does."""
        covering = [name for name, own in self.sorts.items() if sorts and own & sorts == sorts]
        return min(covering, key=lambda name: self.sorts[name].bit_count(), default=None)

    def type_of(self, form: Form, bound: Mapping[Form, Type] = {}) -> Type:
        """The type of a form, which is false if it is ill-typed. `bound` has the types of `it` and `X`."""
        if isinstance(form, Literal):
            return Type(types.TEXT if isinstance(form.value, str) else types.NUMBER)
        if form.name in self.constructors:
            return Type(self.sorts_of(self.constructors[form.name]))
        if self.is_leaf(form):
            return bound.get(form) or _LEAF_TYPES.get(form.name, NOTHING)
        operator = self.operator(form.name)
        if len(form.args) not in operator.arity:
            return NOTHING
        args = [self.type_of(form.args[0], bound)]
        if operator.binds:
            bound = {**bound, IT: Type(args[0].values)}
        args += [self.type_of(argument, bound) for argument in form.args[1:]]
        if not all(args) and not (isinstance(operator.signature, types.Unite) and DEFINING in bound):
            return NOTHING
        return operator.signature.result(args) or NOTHING

    def _build(self, name: str, building: tuple[str, ...]) -> Operator:
        schema = self.schema
        if name in self.definitions:
            return self._definition(name, self.definitions[name], building)
        if name in schema.classes:
            noun = schema.classes[name].nouns(name)[0]
            signature = types.Narrow(self.sorts[name])
            meaning = partial(meanings.restrict, meanings.members((name,)))
            return Operator(signature, meaning, noun, subject=name)
        if name[-2:] in ("_1", "_2") and name[:-2] in schema.properties:
            return self._step(name[:-2], name.endswith("2"), building)
        if name in schema.properties and name not in self.constructors:
            return self.operator(f"{name}_1", building)
        if name in TERMINALS:
            raise FunQLError(f"{name} takes no arguments")
        raise FunQLError(f"unknown symbol {name[:80]}; {advice.for_unknown(name[:80], self)}")

    def _step(self, name: str, inverse: bool, building: tuple[str, ...]) -> Operator:
        entry = self.schema.properties[name]
        if entry.define:
            facts, links = self._view(name, entry, building)
        else:
            facts = Facts(name, entry.kind, KEY, VALUE)
            links = [(self.sorts[a], self.sorts[b] if b else KIND_SORTS[entry.kind]) for a, b in entry.links]
        if inverse:
            facts = Facts(name, facts.kind, VALUE, KEY, facts.view)
            links = [(target, source) for source, target in links]
        sources, targets = (self.classes_of(reduce(or_, (link[end] for link in links), 0)) for end in (0, 1))
        meaning = partial(meanings.step, facts, sources, targets)
        return Operator(
            types.Step(tuple(links)), meaning, entry.nouns(name)[0], subject=name, inverse=inverse
        )

    def _view(
        self, name: str, entry: Property, building: tuple[str, ...]
    ) -> tuple[Facts, list[tuple[int, int]]]:
        """A computed property: its definition, with `it` standing for each member of its domain."""
        body = self._body(name, entry.define, building, IT)
        if unknown := set(entry.domain) - self.sorts.keys():
            raise KBError(f"the domain of {name} is not a class: {min(unknown)}")
        found = {
            c: self.type_of(body, {IT: Type(self.sorts[c]), DEFINING: NOTHING})
            for c in entry.domain or self.sorts
        }
        domain = tuple(c for c, result in found.items() if result)
        if not domain:
            raise KBError(f"the definition of {name} fits no class: {entry.define}")
        subjects = meanings.members(domain, everything=not entry.domain)
        try:
            pairs = meanings.per(subjects, partial(Lowering(self).body, body))
        except FunQLError as problem:
            raise KBError(f"in the definition of {name}: {problem}") from None
        links = [(self.sorts[c], found[c].values) for c in domain]
        return Facts(name, pairs.kind, KEY, VALUE, pairs.plan), links

    def _definition(self, name: str, entry: Definition, building: tuple[str, ...]) -> Operator:
        texts = (entry.define,) if isinstance(entry.define, str) else entry.define
        bodies = tuple(self._body(name, text, building, PARAMETER) for text in texts)
        if not bodies:
            raise KBError(f"the definition of {name} is empty")
        entities: dict[Form, Type] = {PARAMETER: Type(types.ENTITY), DEFINING: NOTHING}
        if sum(bool(self.type_of(body, entities)) for body in bodies) > 1:
            raise KBError(f"only one body of {name} may take entities: join them with union")
        for part in (part for body in bodies for part in subforms(body)):
            binds = isinstance(part, Call) and not self.is_leaf(part) and self.operator(part.name).binds
            if binds and any(PARAMETER in subforms(later) for later in part.args[1:]):  # type: ignore[union-attr]
                raise KBError(f"in the definition of {name}, X stands where `it` has another meaning")
        reading = entry.reading or f"the {entry.nouns(name)[0]} of X"
        subject = name if name in self.schema.definitions else ""
        return Operator(Defined(self, bodies), meanings.same, reading, subject=subject, bodies=bodies)

    def _body(self, name: str, text: str, building: tuple[str, ...], parameter: Form) -> Form:
        try:
            body = parse(text)
            for part in subforms(body):
                if isinstance(part, Literal) or self.is_leaf(part):
                    continue
                if isinstance(self.operator(part.name, building).signature, types.Tabulate):
                    raise FunQLError(f"{part.name} makes a whole answer, and cannot stand here")
            if stray := self._free_words(body) - {parameter}:
                raise FunQLError(f"{min(map(str, stray))} means nothing here; the argument is {parameter}")
        except FunQLError as problem:
            raise KBError(f"in the definition of {name}: {problem}") from None
        return body

    def _free_words(self, form: Form) -> set[Form]:
        """The bare words that a form leaves for its surroundings to explain."""
        if isinstance(form, Literal) or self.is_leaf(form):
            return (
                {form} if isinstance(form, Call) and not form.args and form.name not in _LEAF_TYPES else set()
            )
        first, *later = map(self._free_words, form.args)
        bound = {IT} if self.operator(form.name).binds else set()
        return first.union(*(words - bound for words in later))


_LEAF_TYPES = {
    "all": Type(types.ENTITY),
    "entity": Type(types.ENTITY),
    "date": Type(types.DATE),
    "true": Type(types.BOOLEAN),
    "false": Type(types.BOOLEAN),
}
