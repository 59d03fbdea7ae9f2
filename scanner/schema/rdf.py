"""Where classes, properties and labels are found in a knowledge base whose facts are RDF."""

from msgspec import Struct


class RdfClass(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    iris: tuple[str, ...]
    """The `rdf:type`s of the members."""


class RdfProperty(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    iri: str


class RdfSchema(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    base: str = "urn:scanner:"
    """The start of the IRIs of whatever has none of its own."""
    label: str = "http://www.w3.org/2000/01/rdf-schema#label"
