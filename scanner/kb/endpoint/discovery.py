"""Finds an endpoint's schema, by giving the RDF reader its triples or a sample of them."""

from itertools import product
from typing import Literal

from msgspec.structs import replace

from scanner.errors import KBError, LimitError
from scanner.export.sparql_patterns import iri
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.endpoint.backend import Address, EndpointBackend
from scanner.kb.endpoint.client import Client, Row
from scanner.kb.endpoint.names import facts_of
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.rdf.graph import IRI, Graph, Term
from scanner.kb.rdf.induction import induce
from scanner.kb.rdf.labels import find_labels
from scanner.kb.rdf.literals import ISO_DATE
from scanner.kb.rdf.ontology import TYPE, Ontology, is_data_predicate
from scanner.kb.store import lookup_key
from scanner.kb.synonyms import entities_of
from scanner.schema.domain import Domain
from scanner.schema.rdf import XSD, RdfSchema
from scanner.schema.schema import Property

MAX_WHOLE = 200_000
"""Up to this many triples, the schema comes from all of them."""
MAX_SMALL = 3_000_000
"""Up to this many, all the names are fetched, so that they match however they are spelled."""
MAX_PREDICATES = 10_000
SAMPLE = 200
"""How many triples of each predicate, and members of each class, a sample has."""


def open_endpoint(url: str, domain: Domain | None = None) -> KnowledgeBase:
    domain = domain or Domain()
    client, builder = Client(url), Builder()
    size = client.count(f"SELECT ?s WHERE {{ ?s ?p ?o }} LIMIT {MAX_SMALL + 1}")
    whole = size <= MAX_WHOLE
    triples = client.rows(["?s", "?p", "?o"], "?s ?p ?o .") if whole else _sample(client, domain)
    induce(Graph(sorted(triples)), builder, domain)
    if not builder.classes:
        raise KBError(f"{url} has no data in its default graph: name one with ?default-graph-uri=")
    if _is_virtuoso(client):
        builder.rdf = replace(builder.rdf, dialect="virtuoso")
    if not whole:
        builder.properties = {name: _guarded(entry) for name, entry in builder.properties.items()}
        builder.notes.append(f"the schema of {url} comes from a sample of {SAMPLE} triples a predicate")
    schema, store = builder.build(domain.applied_to(builder.schema()))
    names = LocalBackend(schema, store) if whole and not schema.rdf.blank_labels else None
    backend = EndpointBackend(schema, Address(url, size <= MAX_SMALL), names)
    kb = KnowledgeBase(schema, backend, builder.notes, domain)
    kb.language.validate()
    taught = [(entities_of(kb.language, constant), others) for constant, others in domain.synonyms.items()]
    for identifiers, others in taught:
        for name, entity in product(others, filter(None, map(backend.identified, identifiers))):
            backend.address.synonyms.setdefault(lookup_key(name), []).append(entity)
    return kb


def served(kb: KnowledgeBase, url: str) -> KnowledgeBase:
    """The schema of `kb` over an endpoint that has the same RDF. Names are looked up on the server."""
    dialect: Literal["virtuoso", "standard"] = "virtuoso" if _is_virtuoso(Client(url)) else "standard"
    schema = replace(kb.schema, rdf=replace(kb.schema.rdf, dialect=dialect))
    return KnowledgeBase(schema, EndpointBackend(schema, Address(url, small=False)), kb.notes, kb.domain)


def _is_virtuoso(client: Client) -> bool:
    """By its name or, where a proxy hides that, by its giving 1 for true."""
    truth = client.rows(["?truth"], "{ SELECT (1 > 0 AS ?truth) WHERE { } }")
    return "virtuoso" in client.server.lower() or truth == [(Term("1", f"{XSD}integer"),)]


def _sample(client: Client, domain: Domain) -> list[Row]:
    """The ontology, some triples of each predicate and class, and the types and labels of what they hold."""
    triples: list[Row] = []
    for predicate in _iris(client, "?s ?term ?o .", "predicates"):
        limit = SAMPLE if predicate.value == TYPE or is_data_predicate(predicate.value) else MAX_WHOLE
        rows = client.rows(["?s", "?o"], f"?s {iri(predicate.value)} ?o .", limit)
        triples += [(subject, predicate, value) for subject, value in rows]
    for kind in _iris(client, "?s a ?term .", "classes"):
        rows = client.rows(["?s"], f"?s a {iri(kind.value)} .", SAMPLE)
        triples += [(member, Term(TYPE, IRI), kind) for (member,) in rows]
    stated = domain.rdf or RdfSchema()
    labels = find_labels(Ontology(Graph(triples), stated.language), stated).labels
    nodes = sorted({node.value for triple in triples for node in triple if node and node.tag == IRI})
    return triples + list(facts_of(client, nodes, {TYPE, *[part for parts in labels for part in parts]}))


def _iris(client: Client, pattern: str, what: str) -> list[Term]:
    rows = client.rows(["?term"], pattern, MAX_PREDICATES + 1)
    if len(rows) > MAX_PREDICATES:
        raise LimitError(f"{client.url} has more than {MAX_PREDICATES:,} {what}: choose a graph with fewer")
    return [term for (term,) in rows if term and term.tag == IRI]


def _guarded(entry: Property) -> Property:
    """Outside the sample, a predicate may have values that are spelled otherwise, or of another kind."""
    rdf = entry.rdf
    if rdf is None or (entry.kind == "text" and not rdf.besides):
        return entry
    usual = {"number": (), "boolean": ("yes", "no"), "date": ISO_DATE}.get(rdf.besides or entry.kind)
    if usual is None:
        return replace(entry, rdf=replace(rdf, mixed=True))
    own = [name for name in rdf.rewrites or () if name not in usual]
    return replace(entry, rdf=replace(rdf, mixed=True, rewrites=(*own, *usual)))
