"""The domain file: what a user says about a knowledge base that its facts do not."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from scanner.errors import KBError
from scanner.files import read_toml
from scanner.schema.rdf import RdfSchema
from scanner.schema.schema import Class, Definition, Entry, Property, Schema
from scanner.schema.tables import Table

FORMAT = 1
E = TypeVar("E", bound=Entry)


class Domain(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int = FORMAT
    sources: tuple[str, ...] = ()
    """Files and folders, relative to the domain file; or the URL of an endpoint."""
    namesakes: Literal["prominent", "all"] = "prominent"
    unchecked_constants: bool = False
    rdf: RdfSchema | None = None
    tables: dict[str, Table] = {}
    classes: dict[str, Class] = {}
    properties: dict[str, Property] = {}
    definitions: dict[str, Definition] = {}
    synonyms: dict[str, tuple[str, ...]] = {}
    """Other names for entities, each given as a FunQL constant."""
    stated: dict[str, tuple[str, ...]] = {}
    """For "classes.city" and the like, the fields that the file sets, even if to their defaults."""

    def applied_to(self, found: Schema) -> Schema:
        """The schema that the readers `found`, with every field that this file sets replaced."""
        classes = self._overlay("classes", found.classes, self.classes)
        properties = self._overlay("properties", found.properties, self.properties)
        gone = found.classes.keys() - classes.keys()
        for name, entry in classes.items():
            classes[name] = replace(entry, parents=tuple(c for c in entry.parents if c not in gone))
        for name, stored in properties.items():
            if name in found.properties and stored.kind != found.properties[name].kind and not stored.define:
                raise KBError(f"{name} was read as {found.properties[name].kind}: set the kind of its column")
            links = tuple(pair for pair in stored.links if gone.isdisjoint(pair))
            for wanted in (*stored.domain, *(c for pair in links for c in pair if c)):
                expect_among(wanted, classes, f"the property {name} names the class")
            properties[name] = replace(stored, links=links)
        for name, entry in classes.items():
            if entry.size:
                expect_among(entry.size, properties, f"the size of {name} is the property")
        return replace(
            found,
            classes=classes,
            properties=properties,
            definitions=found.definitions | self.definitions,
            namesakes=self.namesakes,
            unchecked_constants=self.unchecked_constants,
        )

    def joined(self, other: "Domain") -> "Domain":
        """Both files as one. Where both speak of the same thing, `other` holds."""
        ours, nothing = asdict(self), asdict(Domain())
        changes = {
            field: ours[field] | value if isinstance(value, dict) else value
            for field, value in asdict(other).items()
            if value != nothing[field]
        }
        return replace(self, **changes)

    def _overlay(self, section: str, found: dict[str, E], stated: dict[str, E]) -> dict[str, E]:
        merged = dict(found)
        for name, entry in stated.items():
            fields = self.stated.get(f"{section}.{name}") or msgspec.to_builtins(entry)
            is_parent = any(name in other.parents for other in self.classes.values())
            if not (entry.ignore or is_parent or "define" in fields or "rdf" in fields):
                expect_among(name, found, f"the domain file's [{section}] has")
            merged[name] = replace(found.get(name, entry), **{f: getattr(entry, f) for f in fields})
        return {name: entry for name, entry in merged.items() if not entry.ignore}


def read_domain(path: Path) -> Domain:
    content = read_toml(path, dict[str, Any], KBError)
    if isinstance(version := content.get("format"), int) and version > FORMAT:
        raise KBError(f"{path} has format {version}, and this Scanner reads up to {FORMAT}: upgrade it")
    try:
        domain = msgspec.convert(content, Domain)
    except msgspec.ValidationError as problem:
        raise KBError(f"{path}: {_located(str(problem), content)}") from None
    stated = {
        f"{section}.{name}": tuple(fields)
        for section in ("classes", "properties")
        for name, fields in content.get(section, {}).items()
    }
    return replace(domain, stated=stated)


def _located(problem: str, content: dict[str, Any]) -> str:
    """msgspec writes `tables[...]` for whichever entry is at fault."""
    if section := re.search(r"`\$\.(\w+)\[\.\.\.\]", problem):
        for name, entry in content[section[1]].items():
            try:
                msgspec.convert({section[1]: {name: entry}}, Domain)
            except msgspec.ValidationError as own:
                return str(own).replace(section[0], f"`{section[1]}.{name}")
    return problem


def expect_among(name: str, known: Iterable[str], claim: str) -> None:
    """Refuse a name in a domain file that the knowledge base lacks: it is misspelt or out of date."""
    if name not in known:
        close = difflib.get_close_matches(name, list(known), n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise KBError(f"{claim} {name!r}, which the knowledge base does not have{hint}")
