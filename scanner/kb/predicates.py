"""Prolog facts as classes and properties: by the domain file's templates, or else by guessed ones.

As in Prolog itself, an atom is the same thing wherever it stands. The atoms that facts are about,
their first arguments, are the entities; any other atom is text.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from scanner.errors import KBError
from scanner.funql.operators import RESERVED
from scanner.kb.builder import Builder
from scanner.kb.readers.prolog import Fact, argument_names, read_facts
from scanner.kb.readers.values import AmbiguousError, Spelling, guess_spelling, is_categorical
from scanner.kb.templates import Templates, flattened, text_of
from scanner.schema.naming import Names, funql_name
from scanner.schema.schema import Class, Property
from scanner.schema.tables import Table


def read_prolog(paths: Sequence[Path], builder: Builder, stated: Mapping[str, Table]) -> dict[str, Table]:
    """Add the facts of the files, and return the templates by which each predicate was read."""
    found = [(path, fact) for path in paths for fact in read_facts(path, builder.notes)]
    if bare := sorted({fact.predicate for _, fact in found if not fact.args}):
        builder.notes.append(f"skipped the facts with no arguments: {', '.join(bare[:10])}")
    arities = Counter(name for name, arity in {(f.predicate, len(f.args)) for _, f in found} if arity)
    groups: defaultdict[str, list[tuple[Path, Fact]]] = defaultdict(list)
    for path, fact in found:
        full = f"{fact.predicate}/{len(fact.args)}"
        by_arity = full in stated or (arities[fact.predicate] > 1 and fact.predicate not in stated)
        if fact.args:
            groups[full if by_arity else fact.predicate].append((path, fact))

    tables = {name: stated[name] for name in groups if name in stated}
    unstated = {name: [fact for _, fact in facts] for name, facts in groups.items() if name not in tables}
    for name in tables:
        _add(name, tables[name], groups[name], builder)
    if unstated:
        guesser = _Guesser([fact for _, fact in found if fact.args], builder, argument_names(paths))
        for name in sorted(unstated, key=lambda name: len(unstated[name][0].args) > 1):
            tables[name] = guesser.table(unstated[name])
            _add(name, tables[name], groups[name], builder)
    return tables


def _add(name: str, table: Table, facts: list[tuple[Path, Fact]], builder: Builder) -> None:
    templates = Templates(name, table, builder)
    for path, fact in () if table.ignore else facts:
        try:
            templates.add(fact.args)
        except KBError as problem:
            raise KBError(f"{path}, line {fact.line}: {problem}") from None


class _Guesser:
    def __init__(
        self, facts: Sequence[Fact], builder: Builder, headings: Mapping[tuple[str, int], Sequence[str]]
    ) -> None:
        self.builder, self.headings = builder, headings
        self.subjects = {
            value
            for fact in facts
            for value in flattened(fact.args[0])
            if isinstance(value, str) or len(fact.args) <= 2
        }
        self.classified: set[str | float] = set()
        self.names = Names(RESERVED)
        self.names.take(builder.classes, [*builder.properties, "synonym"])

    def table(self, facts: Sequence[Fact]) -> Table:
        predicate, arity = facts[0].predicate, len(facts[0].args)
        heading = self.headings.get((predicate, arity))
        columns = tuple(map(funql_name, heading or (f"arg{n + 1}" for n in range(arity))))
        cells = [[value for fact in facts for value in flattened(fact.args[n])] for n in range(arity)]
        subject, templates, first = f"thingid({columns[0]})", [], 1
        about_atoms = all(isinstance(value, str) for value in cells[0])
        if arity > 2 and not (about_atoms and len(set(cells[0])) == len(cells[0])):
            # Each fact is a thing of its own, named by its most telling atoms.
            name, first = self.names.of_class(predicate), 0
            telling = sorted(range(arity), key=lambda n: -len({v for v in cells[n] if isinstance(v, str)}))
            single = [n for n in telling if not any(isinstance(fact.args[n], list) for fact in facts)]
            subject = f"{name}id({', '.join(columns[n] for n in single or telling)})"
            ties = self._are_entities(cells[telling[0]], arity) or not any(map(_is_atom, cells[telling[0]]))
            self.builder.classes[name] = Class(mediator=ties, nameless=ties)
            templates.append(f"{name}({subject})")
        elif arity == 1 or (arity > 2 and len(self.classified & set(cells[0])) < 0.9 * len(cells[0])):
            templates.append(f"{self.names.of_class(predicate)}({subject})")
            self.classified.update(cells[0])
        for n in range(first, arity):
            noun = predicate if arity == 2 else columns[n] if heading else f"{predicate} {columns[n]}"
            entry, value = self._value(columns[n], cells[n], arity)
            known = self.builder.properties.get(name := funql_name(noun))
            if not (heading and known and known.kind == entry.kind):
                self.builder.properties[name := self.names.of_property(noun)] = entry
            templates.append(f"{name}({subject}, {value})")
        return Table(columns=columns, facts=tuple(templates))

    def _are_entities(self, values: Sequence[str | float], arity: int) -> bool:
        shared = len(self.subjects.intersection(values)) / max(1, len(set(values)))
        if all(map(_is_atom, values)):
            return shared > (0 if arity == 2 else 0.5)
        return arity == 2 and shared > 0.8

    def _value(self, column: str, values: Sequence[str | float], arity: int) -> tuple[Property, str]:
        if self._are_entities(values, arity):
            return Property(), f"thingid({column})"
        texts = set(map(text_of, values))
        try:
            spelling = guess_spelling(texts) if any(map(_is_atom, values)) else Spelling("number")
        except AmbiguousError:
            spelling = Spelling()
        kind = spelling.kind if (spelling.decimal, spelling.dates) == (".", "ymd") else "text"
        entry = Property(kind=kind, categorical=kind == "text" and is_categorical(len(texts), len(values)))
        return entry, f"{kind}({column})"


def _is_atom(value: str | float) -> bool:
    return isinstance(value, str)
