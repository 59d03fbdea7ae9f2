"""Runs queries on an endpoint. Only names are kept on this side, and only while the process lives."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from scanner.errors import LimitError
from scanner.export.sparql import pattern_of
from scanner.funql.core import Join, OptionalJoin, Plan, Project, Query, columns
from scanner.kb.backend import ENDPOINT_FILE, LocalBackend, Named
from scanner.kb.denotation import Column, Entity
from scanner.kb.endpoint.client import MAX_ROWS, Client, EndpointError, QueryFailedError
from scanner.kb.endpoint.excerpt import run_here
from scanner.kb.endpoint.names import Directory, Labeller, Lookup
from scanner.kb.rdf.graph import Term
from scanner.kb.store import lookup_key
from scanner.schema.schema import Kind, Schema
from scanner.text.numbers import read_date


class Address(Struct, frozen=True):
    """All that is saved of an endpoint."""

    url: str
    small: bool
    """Whether its names are few enough to be fetched all at once."""
    synonyms: dict[str, list[Named]] = {}
    """The entities of each key that a domain file adds."""


class EndpointBackend:
    def __init__(self, schema: Schema, address: Address, names: LocalBackend | None = None) -> None:
        self.schema, self.address, self.client = schema, address, Client(address.url)
        self._labeller = Labeller(self.client, schema)
        self._lookup = Lookup(self._labeller)
        self._names = names or (Directory(self._labeller) if address.small else self._lookup)

    @classmethod
    def load(cls, schema: Schema, folder: Path) -> "EndpointBackend":
        return cls(schema, msgspec.json.decode((folder / ENDPOINT_FILE).read_bytes(), type=Address))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ENDPOINT_FILE).write_bytes(msgspec.json.encode(self.address))

    def run(self, query: Query) -> list[Column]:
        try:
            return self._on_server(query)
        except QueryFailedError:
            # Virtuoso's time and memory for compiling a query grow steeply with its nesting.
            if self.schema.rdf.dialect == "virtuoso" and self.address.small:
                with suppress(EndpointError):
                    if (answer := run_here(query, self._labeller, self._cell)) is not None:
                        return answer
            raise

    def _on_server(self, query: Query) -> list[Column]:
        """The server decides which rows there are; they are put in order here, so paging need not."""
        entities: dict[Term, Entity] = {}
        ordering = [column for column, _ in query.order]
        table = self._table(query.plan, [*query.outputs, *ordering], query.outputs, entities)
        if query.order:
            table.sort(key=lambda row: [(row.get(name) is None, row.get(name)) for name in query.outputs])
        for column, descending in reversed(query.order):
            table.sort(key=itemgetter(column), reverse=descending)
        distinct: dict[tuple[Any, ...], None] = dict.fromkeys(
            tuple(map(row.get, query.outputs)) for row in table
        )
        return [
            [row[at] and entities[row[at]] if kind == "entity" else row[at] for row in distinct]
            for at, kind in enumerate(query.kinds)
        ]

    def _table(
        self, plan: Plan, wanted: Collection[str], shown: Collection[str], entities: dict[Term, Entity]
    ) -> list[dict[str, Any]]:
        """Some columns of a plan's rows. The entities in the columns `shown` are added to `entities`."""
        kinds = columns(plan)
        if isinstance(plan, OptionalJoin) and self.schema.rdf.dialect == "virtuoso":
            # Virtuoso takes far longer to compile all of an answer's columns at once than one by one.
            keys = [key for key in columns(plan.left) if key in columns(plan.right)]
            base = plan.left
            while isinstance(base, OptionalJoin):
                base = base.left
            part = Join(Project(base, tuple((key, key) for key in keys)), plan.right) if keys else plan.right
            partners = defaultdict(list)
            for row in self._table(part, {*wanted, *keys}, shown, entities):
                partners[tuple(row[key] for key in keys)].append(row)
            rows = self._table(plan.left, {*wanted, *keys}, shown, entities)
            groups = [partners.get(tuple(row[key] for key in keys), [{}]) for row in rows]
            if sum(map(len, groups)) > MAX_ROWS:
                raise LimitError(f"the answer from {self.address.url} has more than {MAX_ROWS:,} rows")
            return [row | other for row, group in zip(rows, groups, strict=True) for other in group]
        names = [name for name in kinds if name in wanted] or list(kinds)[:1]
        terms, found = self._labeller.rows(
            [f"?{name}" for name in names],
            pattern_of(plan, self.schema),
            entities=[f"?{name}" for name in names if name in shown and kinds[name] == "entity"],
            as_text=[f"?{name}" for name in names if kinds[name] == "number"],
        )
        entities |= found
        return [
            {name: self._cell(kinds[name], term) for name, term in zip(names, row, strict=True)}
            for row in terms
        ]

    def _cell(self, kind: Kind, term: Term | None) -> Term | str | float | bool | None:
        if term is None or kind == "entity":
            return term
        if kind == "text":
            return term.value
        try:
            if kind == "boolean":
                return {"true": True, "1": True, "false": False, "0": False}[term.value]
            return float(term.value if kind == "number" else read_date(term.value))  # type: ignore[arg-type]
        except (KeyError, TypeError, ValueError):
            raise EndpointError(f"{self.address.url} gave {term.value[:60]!r} for a {kind}") from None

    def named(self, key: str) -> Sequence[Named]:
        return list(dict.fromkeys([*self._names.named(key), *self.address.synonyms.get(key, ())]))

    def labelled(self, label: str) -> Sequence[Named]:
        known = self.named(lookup_key(label))
        return (
            known if any(entity.label == label for entity in known) else self._lookup.labelled(label) or known
        )

    def identified(self, identifier: str) -> Named | None:
        return self._names.identified(identifier) or self._lookup.identified(identifier)

    def begins(self, words: str) -> bool:
        taught = any(f"{key} ".startswith(f"{words} ") for key in self.address.synonyms)
        return taught or self._names.begins(words)

    def keys(self) -> Iterable[str]:
        return chain(self._names.keys(), self.address.synonyms)
