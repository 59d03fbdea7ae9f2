"""A local knowledge base as RDF, on which its exported SPARQL gives its answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from scanner.export.iris import entity_iri, rdf_class, rdf_property
from scanner.export.sparql_patterns import date_time
from scanner.kb.store import Store
from scanner.schema.rdf import RDF, XSD, RdfProperty, rewritten
from scanner.schema.schema import LABEL, Kind, Schema

if TYPE_CHECKING:
    import rdflib


def triples(schema: Schema, store: Store) -> Iterator[Quad]:
    nodes = [
        BlankNode(name[2:].partition("/")[0]) if name.startswith("_:b") else NamedNode(entity_iri(name))
        for name in store.ids
    ]

    def term(kind: Kind, cell: float, rdf: RdfProperty) -> NamedNode | BlankNode | Literal:
        if kind == "entity":
            return nodes[int(cell)]
        if kind == "date":
            return Literal(date_time(cell), datatype=NamedNode(f"{XSD}dateTime"))
        if kind == "number" and rdf.rewrites:
            digits = np.format_float_positional(cell, trim="-")
            return Literal(digits.replace(".", ",") if "decimal_comma" in rdf.rewrites else digits)
        return Literal(
            store.texts[int(cell)] if kind == "text" else bool(cell) if kind == "boolean" else cell
        )

    # Members of a class that has no IRI are known by having no type.
    types = {name: rdf_class(schema, name).iris for name in store.members}
    untyped = np.concatenate([[], *[store.members[name] for name, iris in types.items() if not iris]])
    for name, iris in types.items():
        for member in np.setdiff1d(store.members[name], untyped).tolist():
            yield Quad(nodes[int(member)], NamedNode(f"{RDF}type"), NamedNode(iris[0]))
    for name, entry in schema.properties.items():
        if not entry.define:
            rdf = rdf_property(schema, name)
            predicate, (subjects, objects) = NamedNode(rdf.iri), store.indexes[name][0]
            for subject, cell in zip(subjects.tolist(), objects.tolist(), strict=True):
                yield Quad(nodes[int(subject)], predicate, term(entry.kind, cell, rdf))
    predicate = NamedNode(rdf_property(schema, LABEL).iri)
    implied = rewritten([node.value for node in nodes], schema.rdf.from_iri)[0] if schema.rdf.labels else None
    for position, node in enumerate(nodes):
        label, identifier = store.entity(position)
        if implied is None or label != (identifier if isinstance(node, BlankNode) else implied[position]):
            yield Quad(node, predicate, Literal(label))


def to_rdflib(schema: Schema, store: Store) -> rdflib.Graph:
    import rdflib

    def term(node: Any) -> rdflib.term.Identifier:
        if not isinstance(node, Literal):
            return rdflib.BNode(node.value) if isinstance(node, BlankNode) else rdflib.URIRef(node.value)
        datatype = node.datatype.value
        return rdflib.Literal(node.value, datatype=None if datatype == f"{XSD}string" else datatype)

    graph = rdflib.Graph()
    graph.addN((term(q.subject), term(q.predicate), term(q.object), graph) for q in triples(schema, store))
    return graph
