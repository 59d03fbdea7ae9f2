"""Where classes, properties and labels are found in a knowledge base whose facts are RDF.

The RDF reader fills these in and the SPARQL export reads them, so that a query runs on the user's
triples as they are, with no inference on the server.
"""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
BASE = "urn:scanner:"
"""The start of the IRIs of whatever has none of its own."""
ANY = "*"
"""Stands for every predicate but `rdf:type`."""

REWRITES = {
    "padding": (r"^\s+|\s+$", ""),
    "decimal_point": (r"[^0-9.-]", ""),
    "point_groups": (r"[^0-9,-]", ""),
    "decimal_comma": (r",", "."),
    "yes": (r"^(1|[Yy]|Yes|yes|YES|[Tt]|True|TRUE)$", "true"),
    "no": (r"^(0|[Nn]|No|no|NO|[Ff]|False|FALSE)$", "false"),
    "day_first": (r"^([0-9]{1,2})[./-]([0-9]{1,2})[./-]([0-9]{4})", "$3-$2-$1"),
    "month_first": (r"^([0-9]{1,2})[./-]([0-9]{1,2})[./-]([0-9]{4})", "$3-$1-$2"),
    "slashes": (r"^([0-9]{4})[./]([0-9]{1,2})[./]", "$1-$2-"),
    "short_month": (r"^([0-9]{4})-([0-9])-", "$1-0$2-"),
    "short_day": (r"^([0-9]{4}-[0-9]{2})-([0-9])$", "$1-0$2"),
    "zone_of_day": (r"^([0-9-]{4,10})(Z|[+-][0-9]{2}:[0-9]{2})$", "$1"),
    "year": (r"^([0-9]{4})$", "$1-01"),
    "month": (r"^([0-9]{4}-[0-9]{2})$", "$1-01"),
    "day": (r"^([0-9-]{10})$", "$1 00:00:00Z"),
    "space": (r" ", "T"),
    "minute": (r"(T[0-9]{2}:[0-9]{2})$", "$1:00"),
    "utc": (r"(T[0-9:.]+)$", "$1+00:00"),
    "local_name": (r"^[a-z][a-z0-9+.-]*:(.*[/#:])?([^/#:]+)[/#]?$", "$2"),
    "underscores": (r"_+", " "),
    "camel_case": (r"([a-z]{2})([A-Z])", "$1 $2"),
}
"""Patterns and replacements that mean the same to Python and to SPARQL's REPLACE.

No letter follows a group's number, since Oxigraph would take the two for a group's name.
"""

CANONICAL = {
    "number": r"^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?$",
    "date": r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9.]{2,}(Z|[+-][0-9]{2}:[0-9]{2})$",
    "boolean": r"^(true|false)$",
}
"""What a value of each kind looks like once it has been rewritten."""


class RdfClass(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    iris: tuple[str, ...] = ()
    """The `rdf:type`s of the members: the class's own, then those of its subclasses."""
    subjects_of: tuple[str, ...] = ()
    """Predicates whose subjects are members if they have no type."""
    objects_of: tuple[str, ...] = ()
    unlabelled: bool = False
    """Whether those subjects and objects must have no label either."""
    excluded: tuple[str, ...] = ()
    """Terms of the ontology that would pass for members."""


class RdfProperty(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    iri: str
    also: tuple[str, ...] = ()
    """Predicates that imply this one."""
    inverses: tuple[str, ...] = ()
    """Predicates that imply this one with subject and object exchanged."""
    rewrites: tuple[str, ...] | None = None
    """If the values are read from the literals' text: the `REWRITES` that make it canonical."""
    floats: bool = False
    """Whether some values are `xsd:float`s, which a server may hold only roughly."""
    mixed: bool = False
    """Whether the predicate also has objects that are not this property's."""
    besides: Literal["number", "date", "boolean"] | None = None
    """For text that is left over: the kind that the other literals are of, after `rewrites`."""
    shared: bool = False
    """Whether the ontology uses the predicate too, so that subjects have to be checked."""


class RdfSchema(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    language: str = "en"
    """The language of the labels that are shown. Those in others are synonyms."""
    labels: tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...] = ()
    """Where labels are, best first: a predicate, or several whose values are joined by a space."""
    synonyms: tuple[str, ...] = ()
    from_iri: tuple[str, ...] = ("local_name", "underscores")
    """The `REWRITES` that make a label of an IRI, for an entity that has none."""
    typeless: tuple[str, ...] | None = None
    """Types that say nothing, such as `owl:NamedIndividual`; None if nothing has a type at all."""
    blank_labels: bool = False
    """Whether some blank nodes have labels."""
    dialect: Literal["standard", "virtuoso"] = "standard"
    """The SPARQL that is written. An endpoint is asked which it is."""


def rewritten(texts: Iterable[str], names: Iterable[str]) -> tuple[list[str], tuple[str, ...]]:
    """The texts after each of these `REWRITES`, and the names of those that changed anything."""
    before, used = list(texts), []
    for name in names:
        pattern, replacement = REWRITES[name]
        replace, template = re.compile(pattern).sub, re.sub(r"\$(\d)", r"\\g<\1>", replacement)
        after = [replace(template, text) for text in before]
        if after != before:
            before = after
            used.append(name)
    return before, tuple(used)
