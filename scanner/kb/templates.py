"""Turns rows into facts by the templates of a domain file's `[tables]`.

    columns = ["name", "states"]
    facts = ["river(riverid(name))", "traverse(riverid(name), stateid(states))"]

A template of one argument puts an entity in a class, and one of two states a property; `synonym` is
the property that gives another name. A cell that is a list gives a fact for each of its items.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from scanner.errors import FunQLError, KBError
from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, Literal
from scanner.kb.builder import Builder
from scanner.kb.readers.prolog import Term
from scanner.schema.domain import Table
from scanner.text.numbers import plain_number, read_date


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
        if isinstance(part, Call) and part.args and part.name != "date":
            for entity in self._entities(part, row):
                self.builder.fact(name, subject, "entity", entity)
        elif isinstance(part, Call) and part.args:
            for value in _values(part.args[0], row):
                if (seconds := read_date(_text(value))) is None:
                    raise KBError(f"{value!r} is not a date such as 2010-03-28")
                self.builder.fact(name, subject, "date", seconds)
        else:
            for value in _values(part, row):
                if name == "synonym":
                    self.builder.synonym(subject, _text(value))
                else:
                    self.builder.fact(name, subject, "text" if isinstance(value, str) else "number", value)

    def _entities(self, part: Form, row: dict[str, Term]) -> Iterator[int]:
        """An entity's identifier is its constant; its label and qualifier are the constant's arguments."""
        assert isinstance(part, Call)
        for values in product(*(_values(argument, row) for argument in part.args)):
            names = [_text(value) for value in values]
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


def _is_applied(form: Form) -> bool:
    return isinstance(form, Call) and bool(form.args)


def _values(leaf: Form, row: dict[str, Term]) -> list[str | float]:
    return [leaf.value] if isinstance(leaf, Literal) else _flattened(row[leaf.name])


def _flattened(term: Term) -> list[str | float]:
    return [value for item in term for value in _flattened(item)] if isinstance(term, list) else [term]


def _text(value: str | float) -> str:
    return value if isinstance(value, str) else str(plain_number(value))
