"""A real Virtuoso, through the back end that users have for endpoints."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from experiments.agreement import servers
from experiments.agreement.harness import Engine, Row, our_rows
from scanner.funql.core import Query
from scanner.kb.endpoint.backend import Address, EndpointBackend
from scanner.kb.knowledge_base import KnowledgeBase


class Virtuoso(Engine):
    """`url` is an endpoint that has the facts already."""

    small = False
    """A small endpoint's failures are made up for by our own evaluator, which would hide them here."""

    def __init__(self, kb: KnowledgeBase, url: str | None = None) -> None:
        super().__init__(kb)
        if url is None:
            data = Path(self.enter_context(tempfile.TemporaryDirectory()), "facts.nt")
            kb.write_ntriples(data)
            url = self.enter_context(servers.virtuoso()).load(data)
        schema = replace(kb.schema, rdf=replace(kb.schema.rdf, dialect="virtuoso"))
        self.remote = KnowledgeBase(schema, EndpointBackend(schema, Address(url, self.small)))

    def run(self, query: Query) -> Iterable[Row]:
        return our_rows(self.remote, query)
