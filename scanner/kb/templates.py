"""Turns Prolog facts into classes and properties by the templates of a domain file's `[tables]`.

    columns = ["name", "states"]
    facts = ["river(riverid(name))", "traverse(riverid(name), stateid(states))"]

A template of one argument puts an entity in a class, and one of two states a property; `synonym` is
the property that gives another name. A cell that is a list gives a fact for each of its items.
A value in `number()`, `date()`, `boolean()` or `text()` is read as that kind, and a bare one as it is.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from scanner.errors import FunQLError, KBError
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, Literal
from scanner.kb.builder import Builder
from scanner.kb.readers.prolog import Term
from scanner.kb.readers.values import PLACEHOLDERS, Spelling, value_reader
from scanner.schema.schema import Kind
from scanner.schema.tables import Table
from scanner.text.numbers import plain_number

MAX_COMBINATIONS = 1000
_KINDS: dict[str, Kind] = {"number": "number", "date": "date", "boolean": "boolean", "text": "text"}


class Templates:
    def __init__(self, name: str, table: Table, builder: Builder) -> None:
        self.name, self.columns, self.builder = name, table.columns, builder
        self.templates = [self._checked(text) for text in table.facts]

    def add(self, cells: Sequence[Term]) -> None:
        if len(cells) != len(self.columns):
            raise KBError(
                f"{self.name} has {len(cells)} values here, and {len(self.columns)} in the domain file"
            )
        row = dict(zip(self.columns, cells, strict=True))
        for template in self.templates:
            subject, *objects = template.args
            for entity in self._entities(subject, row):
                if not objects:
                    self.builder.member(template.name, entity)
                else:
                    self._state(template.name, entity, objects[0], row)

    def _state(self, name: str, subject: int, part: Form, row: dict[str, Term]) -> None:
        if isinstance(part, Call) and part.args and part.name not in _KINDS:
            for entity in self._entities(part, row):
                self.builder.fact(name, subject, "entity", entity)
        elif isinstance(part, Call) and part.args:
            for value in _values(part.args[0], row):
                if (cell := _as_kind(_KINDS[part.name], value)) is not None:
                    self.builder.fact(name, subject, _KINDS[part.name], cell)
        else:
            for value in _values(part, row):
                if name == "synonym":
                    self.builder.synonym(subject, text_of(value))
                else:
                    self.builder.fact(name, subject, "text" if isinstance(value, str) else "number", value)

    def _entities(self, part: Form, row: dict[str, Term]) -> Iterator[int]:
        """An entity's identifier is its constant; its label and qualifier are the constant's arguments."""
        assert isinstance(part, Call)
        choices = [_values(argument, row) for argument in part.args]
        if prod(sizes := list(map(len, choices))) > max(MAX_COMBINATIONS, *sizes):
            raise KBError(f"its lists combine to more than {MAX_COMBINATIONS:,} entities")
        for values in product(*choices):
            names = [text_of(value) for value in values]
            entity = self.builder.entity(str(Call(part.name, tuple(map(Literal, names)))))
            self.builder.label(entity, *names[:2])
            yield entity

    def _checked(self, text: str) -> Call:
        try:
            template = parse(text)
        except FunQLError as problem:
            raise KBError(f"in the template {text!r}: {problem}") from None
        if not (
            isinstance(template, Call) and 1 <= len(template.args) <= 2 and _is_applied(template.args[0])
        ):
            raise KBError(f"the template {text!r} is neither class(entity) nor property(entity, value)")
        for part in template.args:
            for leaf in part.args if isinstance(part, Call) and part.args else [part]:
                if isinstance(leaf, Call) and (leaf.args or leaf.name not in self.columns):
                    raise KBError(f"in the template {text!r}, {leaf} is not a column of {self.name}")
        return template


def _as_kind(kind: Kind, value: str | float) -> str | float | None:
    """None for a placeholder such as `null`."""
    if kind == "text":
        return text_of(value)
    if kind == "number" and not isinstance(value, str):
        return value
    cell = value_reader(Spelling(kind))(text_of(value))
    if cell is None and value not in PLACEHOLDERS:
        raise KBError(f"{value!r} is not a {kind}")
    return cell


def _is_applied(form: Form) -> bool:
    return isinstance(form, Call) and bool(form.args)


def _values(leaf: Form, row: dict[str, Term]) -> list[str | float]:
    return [leaf.value] if isinstance(leaf, Literal) else flattened(row[leaf.name])


def flattened(term: Term) -> list[str | float]:
    return [value for item in term for value in flattened(item)] if isinstance(term, list) else [term]


def text_of(value: str | float) -> str:
    return value if isinstance(value, str) else str(plain_number(value))
