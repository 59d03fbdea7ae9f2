"""Collects what the readers find, and turns it into a store and the schema that the facts imply."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from scanner.errors import KBError
from scanner.kb.completion import completed
from scanner.kb.numbering import Numbering, Numbers, Pool, distinct, in_order
from scanner.kb.store import NAME, QUALIFIER, Cells, Index, Store, lookup_key, lookup_keys
from scanner.schema.rdf import RdfSchema
from scanner.schema.schema import LABEL, Class, Kind, Property, Schema

UNCLASSIFIED = "thing"
"""The class of the entities that have no other."""


class Builder:
    """Entities are given by the number that `entity` returns for their identifier.

    Each method that takes one thing has a plural, which takes a column of them and is much faster.
    """

    def __init__(self) -> None:
        self.classes: dict[str, Class] = {}
        self.properties: dict[str, Property] = {}
        self.rdf = RdfSchema()
        self.notes: list[str] = []
        """What the user should know about the reading, such as lines that were skipped."""
        self._ids, self._texts, self._names = Numbering(), Pool(), Pool()
        self._last_labels: dict[int, str] = {}
        self._members: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        self._pairs: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def entity(self, identifier: str) -> int:
        return self._ids[identifier]

    def entities(self, identifiers: Iterable[str]) -> Numbers:
        return self._ids.many(identifiers)

    def known(self, identifier: str) -> int | None:
        return self._ids.get(identifier)

    def label(self, entity: int, label: str, qualifier: str | None = None) -> None:
        """Name an entity. Its first label stays; any other is a synonym."""
        if self._last_labels.get(entity) == label:
            return
        self._last_labels[entity] = label
        self._pairs[LABEL].extend((entity, self._texts.one(label)))
        if qualifier is not None:
            self._pairs[QUALIFIER].extend((entity, self._texts.one(qualifier)))
        self.synonym(entity, label)

    def labels(self, entities: ArrayLike, labels: Sequence[str]) -> None:
        self._extend(LABEL, entities, self._texts.many(labels))
        self.synonyms(entities, labels)

    def synonym(self, entity: int, name: str) -> None:
        self._pairs[NAME].extend((entity, self._names.one(lookup_key(name))))

    def synonyms(self, entities: ArrayLike, names: Sequence[str]) -> None:
        self._extend(NAME, entities, self._names.many(lookup_keys(names)))

    def member(self, name: str, entity: int) -> None:
        if name not in self.classes:
            self.classes[name] = Class()
        self._members[name].append(entity)

    def members(self, name: str, entities: ArrayLike) -> None:
        """Makes the class, even if there are no entities."""
        self.classes.setdefault(name, Class())
        self._members[name].frombytes(np.asarray(entities, np.float64).tobytes())

    def fact(self, name: str, subject: int, kind: Kind, value: float | str) -> None:
        """`value` is an entity's number, a number, seconds since 1970, text or a truth value."""
        self._declare(name, kind)
        self._pairs[name].extend((subject, self._texts.one(value) if isinstance(value, str) else value))

    def facts(self, name: str, subjects: ArrayLike, kind: Kind, values: Any) -> None:
        """Makes the property, even if there are no facts. No value may be missing or NaN."""
        self._declare(name, kind)
        self._extend(name, subjects, self._texts.recurring(values) if kind == "text" else values)

    def _declare(self, name: str, kind: Kind) -> None:
        if name not in self.properties:
            self.properties[name] = Property(kind=kind)
        elif (known := self.properties[name].kind) != kind:
            raise KBError(f"the property {name} holds both {known} and {kind} values")

    def _extend(self, name: str, subjects: ArrayLike, values: ArrayLike) -> None:
        self._pairs[name].frombytes(np.column_stack([subjects, values]).astype(np.float64).tobytes())

    def schema(self) -> Schema:
        return Schema(dict(self.classes), dict(self.properties), rdf=self.rdf)

    def build(self, schema: Schema) -> tuple[Schema, Store]:
        """The store, and `schema` completed with what the facts tell. This uses the builder up."""
        schema = self._with_rdf_as_found(schema)
        identifiers = list(self._ids)
        self._ids.clear()
        self._settle_labels(identifiers)
        stored = {name: entry.kind for name, entry in schema.properties.items() if not entry.define}
        self._keep_texts_of([LABEL, QUALIFIER, *(name for name, kind in stored.items() if kind == "text")])
        (ids, entities), (texts, text_places), (names, name_places) = map(
            in_order, (identifiers, self._texts, self._names)
        )
        for strings in (identifiers, self._texts, self._names):
            strings.clear()
        members = {name: _set_of(_renumbered(self._members[name], entities)) for name in schema.classes}
        unclassified = np.ones(len(ids), bool)
        for cells in members.values():
            unclassified[cells.astype(np.intp)] = False
        if unclassified.any():
            members[UNCLASSIFIED] = _set_of(unclassified.nonzero()[0], members.get(UNCLASSIFIED, []))
            schema = replace(schema, classes={UNCLASSIFIED: Class()} | schema.classes)

        by_kind = {"entity": entities, "text": text_places}
        places = {name: by_kind.get(kind) for name, kind in stored.items()}
        indexes = {}
        for name, objects in (
            places | {LABEL: text_places, QUALIFIER: text_places, NAME: name_places}
        ).items():
            pairs = self._taken(name)
            left, right = _renumbered(pairs[:, 0], entities), _renumbered(pairs[:, 1], objects)
            indexes[name] = Index.both_ways(left, right)
        store = Store(ids, texts, names, members, indexes)
        return completed(schema, store), store

    def _taken(self, name: str) -> Cells:
        return np.frombuffer(self._pairs.pop(name, b"")).reshape(-1, 2)

    def _settle_labels(self, identifiers: Sequence[str]) -> None:
        """Each entity keeps its first label. One with none is called by its identifier."""
        pairs = self._taken(LABEL)
        labelled, first = np.unique(pairs[:, 0].astype(np.intp), return_index=True)
        self._extend(LABEL, labelled, pairs[first, 1])
        unnamed = np.delete(np.arange(len(identifiers)), labelled)
        self.labels(unnamed, [identifiers[entity] for entity in unnamed.tolist()])

    def _keep_texts_of(self, names: Sequence[str]) -> None:
        """The text of a property that is left out must not reach the cache or a model folder."""
        used = np.zeros(len(self._texts), bool)
        for name in names:
            used[np.frombuffer(self._pairs[name])[1::2].astype(np.intp)] = True
        if not used.all():
            self._texts, places = Pool(compress(self._texts, used.tolist())), used.cumsum() - 1.0
            for name in names:
                pairs = self._taken(name)
                self._extend(name, pairs[:, 0], _renumbered(pairs[:, 1], places))

    def _with_rdf_as_found(self, schema: Schema) -> Schema:
        """What a domain file says of RDF guided the reader, whose account of it is the whole one."""
        classes, properties = dict(schema.classes), dict(schema.properties)
        for name in classes.keys() & self.classes.keys():
            classes[name] = replace(classes[name], rdf=self.classes[name].rdf or classes[name].rdf)
        for name in properties.keys() & self.properties.keys():
            properties[name] = replace(
                properties[name], rdf=self.properties[name].rdf or properties[name].rdf
            )
        rdf = self.rdf if self.rdf.labels else schema.rdf
        return replace(schema, classes=classes, properties=properties, rdf=rdf)


def _set_of(*parts: ArrayLike) -> Cells:
    return distinct(np.asarray(part).astype(np.intp) for part in parts).astype(np.float64)


def _renumbered(cells: Iterable[float], places: Cells | None) -> Cells:
    values = np.asarray(cells, np.float64)
    return values if places is None else places[values.astype(np.intp)]
