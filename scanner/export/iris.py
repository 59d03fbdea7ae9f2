"""The IRIs of a knowledge base's entities, classes and properties: their own, or else made from names."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from scanner.schema.rdf import BASE, RDFS, RdfClass, RdfProperty
from scanner.schema.schema import LABEL, Schema

_ENTITY = f"{BASE}entity:"
_IRI = re.compile(
    r'[a-z][a-z0-9+.-]*://[^\x00-\x20<>"{}|^`\\]*|[a-z][a-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\\[\]]*'
)


@lru_cache(maxsize=1 << 12)
def entity_iri(identifier: str) -> str:
    own = _IRI.fullmatch(identifier) and not identifier.startswith(_ENTITY)
    return identifier if own else _ENTITY + quote(identifier, safe="(),'")


def identifier_of(iri: str) -> str:
    return unquote(iri.removeprefix(_ENTITY)) if iri.startswith(_ENTITY) else iri


def rdf_class(schema: Schema, name: str) -> RdfClass:
    return schema.classes[name].rdf or _made_class(name)


def rdf_property(schema: Schema, name: str) -> RdfProperty:
    if name == LABEL:
        return RdfProperty(f"{RDFS}label")
    return schema.properties[name].rdf or _made_property(name)


@lru_cache(maxsize=1 << 12)
def _made_class(name: str) -> RdfClass:
    return RdfClass((f"{BASE}class:{quote(name)}",))


@lru_cache(maxsize=1 << 12)
def _made_property(name: str) -> RdfProperty:
    return RdfProperty(f"{BASE}property:{quote(name)}")
