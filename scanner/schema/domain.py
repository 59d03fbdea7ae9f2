"""The domain file: what a user says about a knowledge base that its facts do not."""

from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from scanner.errors import KBError
from scanner.files import read_toml
from scanner.schema.schema import Class, Definition, Entry, Property, Schema

FORMAT = 1
E = TypeVar("E", bound=Entry)


class Table(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the rows of a table, or the facts of a Prolog predicate, become classes and properties."""

    columns: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """Templates such as `loc(cityid(name, abbr), stateid(state))`, whose bare words are columns."""


class Domain(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int = FORMAT
    sources: tuple[str, ...] = ()
    """The files of facts, relative to the domain file."""
    namesakes: Literal["prominent", "all"] = "prominent"
    unchecked_constants: bool = False
    tables: dict[str, Table] = {}
    classes: dict[str, Class] = {}
    properties: dict[str, Property] = {}
    definitions: dict[str, Definition] = {}
    synonyms: dict[str, tuple[str, ...]] = {}
    """Other names for entities, each given as a FunQL constant."""

    def applied_to(self, found: Schema) -> Schema:
        """The schema that the readers `found`, with every field that this file sets replaced."""
        return msgspec.structs.replace(
            found,
            classes=_overlay(found.classes, self.classes),
            properties=_overlay(found.properties, self.properties),
            definitions=found.definitions | self.definitions,
            namesakes=self.namesakes,
            unchecked_constants=self.unchecked_constants,
        )


def read_domain(path: Path) -> Domain:
    domain = read_toml(path, Domain, KBError)
    if domain.format > FORMAT:
        raise KBError(f"{path} has format {domain.format}, and this Scanner reads up to {FORMAT}: upgrade it")
    return domain


def _overlay(found: dict[str, E], stated: dict[str, E]) -> dict[str, E]:
    merged = dict(found)
    for name, entry in stated.items():
        changes = {field: getattr(entry, field) for field in msgspec.to_builtins(entry)}
        merged[name] = msgspec.structs.replace(found.get(name, entry), **changes)
    return merged
