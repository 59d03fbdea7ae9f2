"""Classes, properties and definitions: what every parser, the evaluator and the exporters share."""

from typing import Literal

from msgspec import Struct

from scanner.schema.rdf import RdfClass, RdfProperty, RdfSchema
from scanner.schema.tables import Table
from scanner.text.english import words_of
from scanner.text.phrasebook import Phrasebook

Kind = Literal["entity", "number", "date", "text", "boolean"]

LABEL = "@label"
"""The property that gives each entity its one label. No FunQL name can clash with it."""


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something that a schema names. `words` are the nouns for it; the first is used in readings."""

    words: tuple[str, ...] = ()
    ignore: bool = False
    """In a domain file: leave this out of the schema."""

    def nouns(self, name: str) -> tuple[str, ...]:
        return self.words or (words_of(name),)


class Class(Entry, frozen=True, kw_only=True):
    """A set of entities."""

    parents: tuple[str, ...] = ()
    """Classes that this one is a kind of. They decide types; membership is in the facts."""
    constructor: str = ""
    """The FunQL function that names a member, if it is not the class's name followed by `id`."""
    size: str = ""
    """The numeric property meant by "largest", which also ranks members that share a name."""
    mediator: bool = False
    """Whether the members only tie other things together, as a link table's rows or CVT nodes do."""
    nameless: bool = False
    """Whether the members' labels are mere keys or row numbers, which questions do not use as names."""
    rdf: RdfClass | None = None


class Property(Entry, frozen=True, kw_only=True):
    """A relation between entities, or an attribute: a relation from entities to values of one kind."""

    kind: Kind = "entity"
    links: tuple[tuple[str, str], ...] = ()
    """The (subject class, object class) pairs that it holds between. An attribute's object is ""."""
    define: str = ""
    """FunQL for the objects of the subject `it`, if the property is computed and not stored."""
    domain: tuple[str, ...] = ()
    """The classes that a computed property is defined on; by default all that its definition fits."""
    verbs: tuple[str, ...] = ()
    """What links a plural subject to the object: "border", "are in"."""
    high: tuple[str, ...] = ()
    """Adjectives for a high value: "populous"."""
    low: tuple[str, ...] = ()
    """Adjectives for a low value: "cheap"."""
    units: tuple[str, ...] = ()
    """What a number counts or is measured in: "people"."""
    categorical: bool = False
    """Whether it is text with few values, which questions use as names: "Asia", "diesel"."""
    ordered: bool | None = None
    """Whether text may be ranked. If None it may, unless its values look like numbers or dates."""
    role: Literal["value", "key", "label"] = "value"
    """A "key" identifies or refers to something, and measures nothing. A "label" is (part of) a name."""
    rdf: RdfProperty | None = None


class Definition(Entry, frozen=True, kw_only=True):
    """A term of one argument, `X`. Of several bodies, the first that fits the kind of `X` is used."""

    define: str | tuple[str, ...]
    reading: str = ""
    """English, with X for the argument: "the largest of X"."""


class Schema(Struct, frozen=True, omit_defaults=True):
    classes: dict[str, Class] = {}
    properties: dict[str, Property] = {}
    definitions: dict[str, Definition] = {}
    namesakes: Literal["prominent", "all"] = "prominent"
    """What a question means by a name that several members of a class share."""
    unchecked_constants: bool = False
    """Whether a constant that names nothing denotes itself, as in GeoQuery, and not the empty set."""
    rdf: RdfSchema = RdfSchema()
    tables: dict[str, Table] = {}
    """How the tables and Prolog predicates, if there are any, were read."""
    phrasebook: Phrasebook | None = None
    """Where there are no facts, the names and numerals of each class's members."""

    def constructor(self, name: str) -> str:
        return self.classes[name].constructor or f"{name}id"

    def lineage(self, name: str) -> list[str]:
        """A class, then all that it is a kind of."""
        found = [name]
        for member in found:
            found += [parent for parent in self.classes[member].parents if parent not in found]
        return found
