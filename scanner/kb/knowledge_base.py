"""A knowledge base as the rest of Scanner, and its users, see it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from scanner.errors import KBError
from scanner.export.formats import translate
from scanner.funql.language import Language
from scanner.funql.lowering import find_entities, lower
from scanner.funql.reader import parse
from scanner.funql.tree import ALL, Call, Form, Literal, call
from scanner.kb.backend import ENDPOINT_FILE, Backend, LocalBackend, Named
from scanner.kb.denotation import QueryResult, result_of
from scanner.kb.store import Store
from scanner.schema.domain import Domain
from scanner.schema.schema import Schema
from scanner.text.tokens import name_key

if TYPE_CHECKING:
    import rdflib


class _Saved(msgspec.Struct):
    schema: Schema
    domain: Domain
    notes: tuple[str, ...]


class KnowledgeBase:
    """A schema and its facts. It is only ever read, and threads can share it."""

    def __init__(
        self, schema: Schema, backend: Backend, notes: Sequence[str] = (), domain: Domain | None = None
    ) -> None:
        self.schema, self.backend = schema, backend
        self.domain = domain or Domain()
        """What its domain file says, if it was read with one."""
        self.notes = tuple(notes)
        """What the user should know about how it was read, such as lines that were skipped."""
        self.is_fresh = True
        """Whether its sources were read just now, so that the notes are news."""
        self.language = Language(schema, lru_cache(maxsize=1 << 14)(self._find))

    def __repr__(self) -> str:
        return (
            f"<KnowledgeBase: {len(self.schema.classes)} classes, {len(self.schema.properties)} properties>"
        )

    def query(self, funql: str | Form) -> QueryResult:
        """Execute a form. Raises `FunQLError` if it cannot be read or has no meaning here."""
        form = parse(funql) if isinstance(funql, str) else funql
        query = lower(form, self.language)
        return result_of(form, query, self.backend.run(query), self.language)

    def translate(self, funql: str | Form, to: str) -> str:
        """A form in another language, such as "sparql" or "english"."""
        return translate(parse(funql) if isinstance(funql, str) else funql, self.language, to)

    def texts(self, name: str) -> Sequence[str]:
        """The distinct values of a text attribute, sorted."""
        return self.query(call(f"{name}_1", ALL)).answer

    def constant(self, entity: Named, constructor: str) -> Call:
        """The shortest constant that stands for this entity alone."""
        label = Literal(entity.label)
        if entity.qualifier is not None:
            form = call(constructor, label, Literal(entity.qualifier))
        else:
            form = call(constructor, label)
        alone = find_entities(form, self.language) == (entity.id,)
        return form if alone else call(constructor, label, Literal(entity.id))

    def to_rdflib(self) -> rdflib.Graph:
        """The facts as RDF, on which the SPARQL of `translate` gives the same answers."""
        from scanner.kb.triples import to_rdflib

        return to_rdflib(self.schema, self._store())

    def write_ntriples(self, path: str | os.PathLike[str]) -> None:
        """The triples of `to_rdflib`, in a file."""
        from pyoxigraph import RdfFormat, serialize

        from scanner.kb.triples import triples

        serialize(triples(self.schema, self._store()), os.fspath(path), RdfFormat.N_TRIPLES)

    def save(self, folder: Path) -> None:
        self.backend.save(folder)
        saved = _Saved(self.schema, replace(self.domain, sources=()), self.notes)
        (folder / "schema.json").write_bytes(msgspec.json.encode(saved))

    @classmethod
    def load(cls, folder: Path) -> KnowledgeBase:
        """Open what `save` wrote."""
        saved = msgspec.json.decode((folder / "schema.json").read_bytes(), type=_Saved)
        backend: Backend
        if (folder / ENDPOINT_FILE).exists():
            from scanner.kb.endpoint.backend import EndpointBackend

            backend = EndpointBackend.load(saved.schema, folder)
        else:
            backend = LocalBackend(saved.schema, Store.load(folder))
        kb = cls(saved.schema, backend, saved.notes, saved.domain)
        kb.is_fresh = False
        return kb

    def _store(self) -> Store:
        if not isinstance(self.backend, LocalBackend):
            raise KBError("the facts of an endpoint stay on its server, and cannot be exported")
        return self.backend.store

    def _find(self, classes: tuple[str, ...], label: str, qualifier: str | None) -> tuple[str, ...]:
        """The entities with exactly this label; if there are none, with this name however spelled."""
        if not classes:
            return (label,) if self.backend.identified(label) else ()
        found = [
            entity
            for entity in self.backend.labelled(label)
            if not set(classes).isdisjoint(entity.classes)
            and (
                qualifier in (None, entity.id)
                or name_key(entity.qualifier or "") == name_key(qualifier or "") != ""
            )
        ]
        ids = tuple(entity.id for entity in [e for e in found if e.label == label] or found)
        return ids or (self._logged(classes, label) if qualifier is None else ())

    def _logged(self, classes: tuple[str, ...], text: str) -> tuple[str, ...]:
        """The rows of a log that have this text in the column that comes nearest to naming them."""
        return tuple(
            identifier
            for table in self.schema.tables.values()
            if table.class_name in classes
            for column in table.column.values()
            if column.stored.in_constants
            for identifier in self.query(
                call(table.class_name, call(f"{column.property}_2", Literal(text)))
            ).ids
        )
