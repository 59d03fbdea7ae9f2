"""Triples as columns of term numbers, whatever they were read from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from scanner.kb.numbering import Mask, Numbering, Numbers, distinct
from scanner.schema.rdf import XSD

IRI, BLANK, STRING = "iri", "blank", f"{XSD}string"


class Term(NamedTuple):
    """`tag` is IRI, BLANK, a literal's datatype, or "@" and its language."""

    value: str
    tag: str


class Pairs(NamedTuple):
    subjects: Numbers
    objects: Numbers

    def where(self, kept: Mask) -> Pairs:
        return Pairs(self.subjects[kept], self.objects[kept])

    def codes(self) -> Numbers:
        """A number for each pair."""
        return self.subjects << 32 | self.objects

    @classmethod
    def distinct(cls, parts: Iterable[Pairs]) -> Pairs:
        codes = distinct(part.codes() for part in parts)
        return cls(codes >> 32, codes & (1 << 32) - 1)


NO_TERMS = np.empty(0, np.intp)
NO_PAIRS = Pairs(NO_TERMS, NO_TERMS)


def local_name(iri: str) -> str:
    return unquote(re.split("[/#:]", iri.rstrip("/#"))[-1])


class Graph:
    """`triples` hold `Term`s or pyoxigraph's terms, which are only unpacked once each."""

    def __init__(self, triples: Iterable[Iterable[Any]]) -> None:
        terms = Numbering()
        table = np.fromiter(map(terms.__getitem__, chain.from_iterable(triples)), np.int32).reshape(-1, 3)
        tags = Numbering()
        tags.many([IRI, BLANK])
        self.tags = tags.many(map(_tag, terms))
        self.tag_names = list(tags)
        self.values: list[str] = [getattr(term, "value", None) or _text(term) for term in terms]
        del terms
        self.is_literal, self.is_blank = self.tags > 1, self.tags == 1
        self.pairs: dict[str, Pairs] = {}
        """The distinct pairs of each predicate, in the order of the IRIs."""
        self.predicates: dict[str, int] = {}
        table = table[table[:, 1].argsort(kind="stable")]
        parts = np.split(table, np.flatnonzero(np.diff(table[:, 1])) + 1) if len(table) else []
        for part in sorted(parts, key=lambda part: self.values[part[0, 1]]):
            iri = self.values[part[0, 1]]
            pairs = Pairs(part[:, 0].astype(np.intp), part[:, 2].astype(np.intp))
            self.pairs[iri], self.predicates[iri] = Pairs.distinct([pairs]), int(part[0, 1])

    def __getitem__(self, predicate: str) -> Pairs:
        return self.pairs.get(predicate, NO_PAIRS)

    def mask(self, *parts: Numbers) -> Mask:
        """For each term, whether it is among these."""
        found = np.zeros(len(self.values), bool)
        for part in parts:
            found[part] = True
        return found

    def texts(self, terms: Numbers) -> list[str]:
        return list(map(self.values.__getitem__, terms.tolist()))

    def tags_of(self, terms: Numbers) -> set[str]:
        return {self.tag_names[tag] for tag in distinct([self.tags[terms]]).tolist()}

    def in_language(self, terms: Numbers, language: str) -> Mask:
        """Which literals have this language, or none."""
        fits = [not tag.startswith("@") or f"{tag}-".startswith(f"@{language}-") for tag in self.tag_names]
        return np.array(fits)[self.tags[terms]]

    def links(self, predicate: str) -> list[tuple[str, str]]:
        """The pairs of IRIs that a predicate holds between."""
        pairs = self[predicate]
        named = pairs.where((self.tags[pairs.subjects] == 0) & (self.tags[pairs.objects] == 0))
        return sorted(zip(self.texts(named.subjects), self.texts(named.objects), strict=True))


def _tag(term: Any) -> str:
    match type(term).__name__:
        case "NamedNode":
            return IRI
        case "Literal":
            return f"@{language}" if (language := term.language) else term.datatype.value
        case "BlankNode":
            return BLANK
        case "Term":
            return term.tag
    return STRING


def _text(term: Any) -> str:
    """The empty literal, or a quoted triple."""
    return "" if hasattr(term, "value") else str(term)
