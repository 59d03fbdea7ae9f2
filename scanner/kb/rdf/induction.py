"""Reads a graph into a builder."""

from msgspec.structs import replace

from scanner.funql.operators import RESERVED
from scanner.kb.builder import Builder
from scanner.kb.numbering import distinct
from scanner.kb.rdf.classes import ClassFinder
from scanner.kb.rdf.graph import Graph
from scanner.kb.rdf.labels import Labels, find_labels
from scanner.kb.rdf.ontology import TYPE, Ontology
from scanner.kb.rdf.properties import PropertyFinder
from scanner.schema.domain import Domain
from scanner.schema.naming import Names
from scanner.schema.rdf import RdfSchema


def induce(graph: Graph, builder: Builder, domain: Domain) -> None:
    stated = domain.rdf or RdfSchema()
    ontology = Ontology(graph, stated.language.lower())
    names = Names(RESERVED)
    names.take([*builder.classes, *domain.definitions], builder.properties)
    labels = Labels(graph, ontology.data, find_labels(ontology, replace(stated, language=ontology.language)))
    properties = list(PropertyFinder(ontology, names, domain.properties, builder.notes))
    classes = ClassFinder(ontology, labels, properties, names, domain.classes)

    terms = distinct(classes.members.values())
    builder.rdf = replace(
        labels.with_style(terms), typeless=ontology.typeless if TYPE in graph.pairs else None
    )
    entities = labels.add_entities(terms, builder)
    for name, entry in classes.classes.items():
        builder.classes[name] = entry
        builder.members(name, entities[classes.members[name]])
    for name, found, pairs, values in properties:
        if values is None:
            values = entities[pairs.objects] if found.kind == "entity" else graph.texts(pairs.objects)
        builder.properties[name] = found
        builder.facts(name, entities[pairs.subjects], found.kind, values)
