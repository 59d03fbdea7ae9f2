"""Turns each predicate into a property, or into several where its objects are of several kinds."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from scanner.errors import KBError
from scanner.kb.numbering import Mask, distinct
from scanner.kb.rdf.graph import NO_PAIRS, Pairs
from scanner.kb.rdf.labels import ONLY_NAMES
from scanner.kb.rdf.literals import read_literals
from scanner.kb.rdf.ontology import Ontology
from scanner.kb.rdf.wording import wording
from scanner.kb.readers.values import PLACEHOLDERS, is_categorical
from scanner.schema.naming import Names
from scanner.schema.rdf import XSD, RdfProperty
from scanner.schema.schema import Property
from scanner.text.english import words_of

_ADDRESS = re.compile(
    r"\b(url|uri|link|web ?site|(home ?|web ?)?page|image|photo|logo|depiction|thumbnail|mbox|e ?mail|"
    r"(tele)?phone|same as|see also)$"
)


class Found(NamedTuple):
    """A property and its facts. `values` is None where the objects themselves are entities or text."""

    name: str
    entry: Property
    pairs: Pairs
    values: Any = None


class PropertyFinder:
    def __init__(
        self, ontology: Ontology, names: Names, stated: Mapping[str, Property], notes: list[str]
    ) -> None:
        self.ontology, self.graph, self.names = ontology, ontology.graph, names
        self.stated, self.notes = stated, notes
        self._renamed = {entry.rdf.iri: name for name, entry in reversed(dict(stated).items()) if entry.rdf}
        names.take(properties=self._renamed.values())
        subjects = [pairs.subjects for pairs in ontology.data.values()]
        self._described: Mask = self.graph.mask(ontology.types.subjects, *subjects)

    def __iter__(self) -> Iterator[Found]:
        data = self.ontology.data
        # Of two predicates with one local name, the more used keeps it.
        for iri in sorted(self.ontology.predicates(), key=lambda iri: -len(data.get(iri, NO_PAIRS).subjects)):
            if iri not in ONLY_NAMES:
                yield from self._properties(*self._facts(iri))

    def _facts(self, iri: str) -> tuple[RdfProperty, Pairs]:
        """A predicate's own facts, and those that sub-properties and inverses add."""
        data, graph = self.ontology.data, self.graph
        forward, backward = self.ontology.sources(iri)
        pairs = data.get(iri, NO_PAIRS)
        also: list[str] = []
        inverses: list[str] = []
        more = [(also, other, data[other]) for other in forward if other != iri]
        more += [
            (inverses, other, Pairs(*reversed(data[other])))
            for other in backward
            if not graph.is_literal[data[other].objects].any()
        ]
        for used, other, implied in more:
            merged = Pairs.distinct([pairs, implied])
            if len(merged.subjects) > len(pairs.subjects):
                used.append(other)
                pairs = merged
        shared = any(
            len(graph[each][0]) > len(data.get(each, NO_PAIRS)[0]) for each in (iri, *also, *inverses)
        )
        return RdfProperty(iri, tuple(also), tuple(inverses), shared=shared), pairs

    def _properties(self, rdf: RdfProperty, pairs: Pairs) -> Iterator[Found]:
        if not len(pairs.subjects):
            return
        words = wording(rdf.iri, self.ontology.words(rdf.iri))
        name = self._renamed.get(rdf.iri) or self.names.of_property(words.identifier)
        literal = self.graph.is_literal[pairs.objects]
        if self._holds_addresses(name, words.nouns, pairs.where(~literal)):
            yield self._found(name, Property(kind="text", rdf=rdf), pairs)
            return
        parts = [(pairs.where(~literal), "link"), (pairs.where(literal), "value")]
        parts = sorted(
            (part for part in parts if len(part[0].subjects)), key=lambda part: -len(part[0].subjects)
        )
        rdf = replace(rdf, mixed=len(parts) > 1)
        for number, (part, suffix) in enumerate(parts):
            own = self._split_off(name, suffix) if number else name
            if suffix == "link":
                yield self._found(own, Property(rdf=rdf), part)
            else:
                yield from self._attributes(own, rdf, part)

    def _holds_addresses(self, name: str, nouns: tuple[str, ...], pairs: Pairs) -> bool:
        """Whether the IRIs are things like home pages, which are wanted as they are written."""
        if not len(pairs.objects) or self.graph.is_blank[pairs.objects].any():
            return False
        if self.stated.get(name, Property()).kind == "text":
            return True
        return any(map(_ADDRESS.search, nouns)) and not self._described[pairs.objects].any()

    def _attributes(self, name: str, rdf: RdfProperty, pairs: Pairs) -> Iterator[Found]:
        terms = distinct([pairs.objects])
        texts, stated = self.graph.texts(terms), self.stated.get(name, Property())
        datatypes = self.graph.tags_of(terms)
        try:
            kind = None if stated.kind == "entity" else stated.kind
            reading = read_literals(texts, datatypes, kind, stated.rdf.rewrites if stated.rdf else None)
        except KBError as problem:
            raise KBError(f"in the property {name}: {problem}") from None
        if reading.note:
            self.notes.append(f"{name} {reading.note}")
        if reading.kind in ("text", "entity"):
            yield self._found(name, Property(kind="text", rdf=rdf), pairs)
            return
        values = reading.values[terms.searchsorted(pairs.objects)]
        fits = np.isfinite(values)
        rdf = replace(
            rdf,
            rewrites=reading.rewrites,
            floats=f"{XSD}float" in datatypes,
            mixed=rdf.mixed or not fits.all(),
        )
        units = (reading.unit,) if reading.unit else ()
        yield self._found(
            name, Property(kind=reading.kind, units=units, rdf=rdf), pairs.where(fits), values[fits]
        )
        rest = pairs.where(~fits)
        if any(text.strip() not in PLACEHOLDERS for text in self.graph.texts(rest.objects)):
            entry = Property(kind="text", rdf=replace(rdf, besides=reading.kind))
            yield self._found(self._split_off(name, "text"), entry, rest)

    def _split_off(self, name: str, suffix: str) -> str:
        other = self.names.of_property(f"{name} {suffix}")
        self.notes.append(f"{name} has values of several kinds: those that do not fit it are in {other}")
        return other

    def _found(self, name: str, entry: Property, pairs: Pairs, values: Any = None) -> Found:
        assert entry.rdf is not None
        words = wording(entry.rdf.iri, self.ontology.words(entry.rdf.iri), entry.kind == "number")
        entry = replace(
            entry,
            words=() if words.nouns == (words_of(name),) else words.nouns,
            verbs=words.verbs,
            units=entry.units or words.units,
            categorical=entry.kind == "text"
            and is_categorical(len(distinct([pairs.objects])), len(pairs.objects)),
        )
        return Found(name, entry, pairs, values)
