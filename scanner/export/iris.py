"""The IRIs of a knowledge base's entities, classes and properties: their own, or else made from names."""

import re
from urllib.parse import quote

from scanner.schema.schema import LABEL, Schema

XSD = "http://www.w3.org/2001/XMLSchema#"
_SAFE = "(),'"
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*')


def entity_iri(schema: Schema, identifier: str) -> str:
    return (
        identifier
        if _IRI.fullmatch(identifier)
        else f"{schema.rdf.base}entity:{quote(identifier, safe=_SAFE)}"
    )


def class_iris(schema: Schema, name: str) -> tuple[str, ...]:
    rdf = schema.classes[name].rdf
    return rdf.iris if rdf else (f"{schema.rdf.base}class:{quote(name)}",)


def property_iri(schema: Schema, name: str) -> str:
    if name == LABEL:
        return schema.rdf.label
    rdf = schema.properties[name].rdf
    return rdf.iri if rdf else f"{schema.rdf.base}property:{quote(name)}"
