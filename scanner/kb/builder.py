"""Collects what the readers find, and turns it into a store and the schema that the facts imply."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from scanner.errors import KBError
from scanner.kb.store import NAME, QUALIFIER, Cells, Index, Store, Strings, lookup_key
from scanner.schema.rdf import RdfSchema
from scanner.schema.schema import LABEL, Class, Kind, Property, Schema

Numbers = NDArray[np.intp]

UNCLASSIFIED = "thing"
"""The class of the entities that have no other."""
_SAMPLE = 200


class Numbering(dict[str, int]):
    """Numbers strings as they come; `sorted` gives their final places."""

    def __missing__(self, text: str) -> int:
        number = self[text] = len(self)
        return number

    def many(self, texts: Iterable[str]) -> Numbers:
        return np.fromiter(map(self.__getitem__, texts), np.intp)

    def sorted(self) -> tuple[Strings, Cells]:
        texts = list(self)
        order = sorted(range(len(texts)), key=texts.__getitem__)
        places = np.empty(len(self))
        places[order] = np.arange(len(self))
        return Strings.of(list(map(texts.__getitem__, order))), places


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
        self._ids, self._texts, self._names = Numbering(), Numbering(), Numbering()
        self._labels: dict[int, str] = {}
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
        if self._labels.get(entity) == label:
            return
        self._labels.setdefault(entity, label)
        if qualifier is not None:
            self._pairs[QUALIFIER].extend((entity, self._texts[qualifier]))
        self.synonym(entity, label)

    def labels(self, entities: ArrayLike, labels: Sequence[str]) -> None:
        for entity, label in zip(np.asarray(entities).tolist(), labels, strict=True):
            self._labels.setdefault(entity, label)
        self.synonyms(entities, labels)

    def qualifiers(self, entities: ArrayLike, qualifiers: Sequence[str]) -> None:
        """What tells apart entities with one label."""
        self._extend(QUALIFIER, entities, self._texts.many(qualifiers))

    def synonym(self, entity: int, name: str) -> None:
        self._pairs[NAME].extend((entity, self._names[lookup_key(name)]))

    def synonyms(self, entities: ArrayLike, names: Sequence[str]) -> None:
        distinct = dict.fromkeys(names)
        keys = dict(zip(distinct, map(self._names.__getitem__, map(lookup_key, distinct)), strict=True))
        self._extend(NAME, entities, np.fromiter(map(keys.__getitem__, names), np.intp))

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
        self._pairs[name].extend((subject, self._texts[value] if isinstance(value, str) else value))

    def facts(self, name: str, subjects: ArrayLike, kind: Kind, values: Any) -> None:
        """Makes the property, even if there are no facts. No value may be missing or NaN."""
        self._declare(name, kind)
        self._extend(name, subjects, self._texts.many(values) if kind == "text" else values)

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
        """The store, and `schema` completed with the classes that each property links."""
        schema = self._with_rdf_as_found(schema)
        if len(self._labels) < len(self._ids):
            unnamed = [identifier for identifier, entity in self._ids.items() if entity not in self._labels]
            self.labels(self.entities(unnamed), unnamed)
        self._pairs.pop(LABEL, None)
        self._extend(LABEL, list(self._labels), self._texts.many(self._labels.values()))
        self._forget_ignored(schema)
        (ids, entities), (texts, text_places), (names, name_places) = (
            numbering.sorted() for numbering in (self._ids, self._texts, self._names)
        )
        members = {name: np.unique(_renumbered(self._members[name], entities)) for name in schema.classes}
        unclassified = np.setdiff1d(entities, np.concatenate([np.empty(0), *members.values()]))
        if len(unclassified):
            members[UNCLASSIFIED] = np.union1d(members.get(UNCLASSIFIED, unclassified), unclassified)
            schema = replace(schema, classes={UNCLASSIFIED: Class()} | schema.classes)

        stored = {name: entry for name, entry in schema.properties.items() if not entry.define}
        by_kind = {"entity": entities, "text": text_places}
        places = {name: by_kind.get(entry.kind) for name, entry in stored.items()}
        indexes = {}
        for name, objects in (
            places | {LABEL: text_places, QUALIFIER: text_places, NAME: name_places}
        ).items():
            pairs = np.frombuffer(self._pairs[name]).reshape(-1, 2)
            left, right = _renumbered(pairs[:, 0], entities), _renumbered(pairs[:, 1], objects)
            indexes[name] = (Index.of(left, right), Index.of(right, left))
        store = Store(ids, texts, names, members, indexes)
        return _with_order(_with_links(schema, store), store), store

    def _forget_ignored(self, schema: Schema) -> None:
        """The text of a property that is left out must not reach the cache or a model folder."""
        textual = {name for name, entry in self.properties.items() if entry.kind == "text"}
        if textual <= schema.properties.keys():
            return
        texts, self._texts = list(self._texts), Numbering()
        for name in (LABEL, QUALIFIER, *(textual & schema.properties.keys())):
            pairs = np.frombuffer(self._pairs.pop(name, b"")).reshape(-1, 2)
            self._extend(name, pairs[:, 0], self._texts.many(texts[int(cell)] for cell in pairs[:, 1]))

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


def _renumbered(cells: Iterable[float], places: Cells | None) -> Cells:
    values = np.asarray(cells, np.float64)
    return values if places is None else places[values.astype(np.intp)]


def _with_order(schema: Schema, store: Store) -> Schema:
    """Mark the text that would be ranked wrongly, whichever reader it came from."""
    from scanner.kb.readers.values import sorts_wrongly
    from scanner.kb.tabular.vocabulary import is_code

    properties = dict(schema.properties)
    for name, entry in schema.properties.items():
        guessed = entry.kind == "text" and entry.ordered is None and not entry.define
        if guessed and not is_code(tuple(name.split("_"))):
            cells = np.unique(store.indexes[name][1].sources)
            spread = np.linspace(0, len(cells) - 1, min(len(cells), _SAMPLE), dtype=np.intp)
            if sorts_wrongly(store.texts.take(cells[spread])):
                properties[name] = replace(entry, ordered=False)
    return replace(schema, properties=properties)


def _with_links(schema: Schema, store: Store) -> Schema:
    """Give each stored property that has none the pairs of classes that it holds between."""
    for name in schema.classes:
        if unknown := set(schema.classes[name].parents) - schema.classes.keys():
            raise KBError(f"the class {name} has a parent that is not a class: {min(unknown)}")
    # An entity's profile is the set of its classes; there are few distinct ones.
    profile_of = np.zeros(len(store.ids), np.intp)
    profiles: list[tuple[str, ...]] = [()]
    for name, members in store.members.items():
        positions = members.astype(np.intp)
        before, which = np.unique(profile_of[positions], return_inverse=True)
        profile_of[positions] = len(profiles) + which
        profiles += [(*profiles[old], name) for old in before]
    above = {name: set(schema.lineage(name)[1:]) for name in schema.classes}
    general = [tuple(c for c in p if above[c].isdisjoint(p)) or p for p in profiles]
    specific = [tuple(c for c in p if not any(c in above[other] for other in p)) or p for p in profiles]

    properties = dict(schema.properties)
    for name, entry in schema.properties.items():
        if entry.define or entry.links:
            continue
        subjects, objects = store.indexes[name][0]
        pairs = profile_of[subjects.astype(np.intp)] * len(profiles)
        if entry.kind == "entity":
            pairs += profile_of[objects.astype(np.intp)]
        # An ontology's upper classes are abstract: a weight belongs to hardware, not to any product.
        classes = specific if entry.rdf else general
        links = {
            (subject, target)
            for pair in np.unique(pairs).tolist()
            for subject in classes[pair // len(profiles)]
            for target in classes[pair % len(profiles)] or ("",)
        }
        if entry.rdf:
            links = {link for link in links if not _is_implied(link, links, above)}
        properties[name] = replace(entry, links=tuple(sorted(links)))
    return replace(schema, properties=properties)


def _is_implied(link: tuple[str, str], links: set[tuple[str, str]], above: dict[str, set[str]]) -> bool:
    wider = product(*[{name, *above.get(name, ())} for name in link])
    return any(other != link and other in links for other in wider)
