"""A local knowledge base as the RDF that its exported SPARQL runs on."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad

from scanner.export.iris import XSD, class_iris, entity_iri, property_iri
from scanner.export.sparql import date_time
from scanner.kb.store import Store
from scanner.schema.schema import LABEL, Kind, Schema

_TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")


def triples(schema: Schema, store: Store) -> Iterator[Quad]:
    nodes = [NamedNode(entity_iri(schema, identifier)) for identifier in store.ids]

    def term(kind: Kind, cell: float) -> NamedNode | Literal:
        if kind == "entity":
            return nodes[int(cell)]
        if kind == "date":
            return Literal(date_time(cell), datatype=NamedNode(f"{XSD}dateTime"))
        return Literal(
            store.texts[int(cell)] if kind == "text" else bool(cell) if kind == "boolean" else cell
        )

    for name, members in store.members.items():
        class_node = NamedNode(class_iris(schema, name)[0])
        yield from (Quad(nodes[int(member)], _TYPE, class_node) for member in members.tolist())
    kinds: dict[str, Kind] = {
        name: entry.kind for name, entry in schema.properties.items() if not entry.define
    }
    kinds[LABEL] = "text"
    for name, kind in kinds.items():
        predicate = NamedNode(property_iri(schema, name))
        subjects, objects = store.indexes[name][0]
        for subject, cell in zip(subjects.tolist(), objects.tolist(), strict=True):
            yield Quad(nodes[int(subject)], predicate, term(kind, cell))
