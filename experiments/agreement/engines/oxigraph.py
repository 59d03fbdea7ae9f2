"""The exported SPARQL, exactly as users get it, on Oxigraph in this process."""

from collections.abc import Iterable
from typing import Any

import pyoxigraph

from experiments.agreement.harness import Engine, Row
from scanner.export.iris import identifier_of
from scanner.export.sparql import to_sparql
from scanner.funql.core import Query
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.triples import triples
from scanner.schema.schema import Kind
from scanner.text.numbers import read_date


class Oxigraph(Engine):
    """`quads` are the user's own, if the knowledge base was read from RDF."""

    def __init__(self, kb: KnowledgeBase, quads: Iterable[pyoxigraph.Quad] | None = None) -> None:
        super().__init__(kb)
        self.store = pyoxigraph.Store()
        self.store.extend(triples(kb.schema, kb.backend.store) if quads is None else quads)

    def run(self, query: Query) -> Iterable[Row]:
        solutions = self.store.query(to_sparql(query, self.kb.schema))
        return [tuple(map(_cell, query.kinds, solution)) for solution in solutions]


def _cell(kind: Kind, term: Any) -> Any:
    read = {
        "entity": identifier_of,
        "number": float,
        "date": read_date,
        "text": str,
        "boolean": "true".__eq__,
    }
    return None if term is None else read[kind](term.value)
