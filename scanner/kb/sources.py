"""Reads the sources of a knowledge base into one store. Each reader is imported when it is needed."""

from __future__ import annotations

import dataclasses
import gc
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from scanner.errors import KBError
from scanner.kb.backend import LocalBackend
from scanner.kb.cache import cached
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import FORMATS, Format, Source, data_files, plain_name
from scanner.schema.domain import Domain, expect_among
from scanner.schema.tables import Table

if TYPE_CHECKING:
    import rdflib

    from scanner.kb.readers.sheet import Sheet

_PROSE = re.compile("read.?me|licen[cs]e|copying|notice|notes|changes|changelog", re.IGNORECASE)


def read_kb(sources: Sequence[Source], domain: Domain, strict: bool = True) -> KnowledgeBase:
    """Unless `strict`, a column that can be read in two ways stays text, and is no error."""
    if len(sources) == 1 and isinstance(sources[0], str):
        from scanner.kb.endpoint.discovery import open_endpoint

        return open_endpoint(sources[0], domain)
    if any(isinstance(source, str) for source in sources):
        raise KBError("an endpoint cannot be joined with other sources")
    notes: list[str] = []
    files = data_files([source for source in sources if isinstance(source, Path)], notes)

    def build() -> KnowledgeBase:
        return _build(sources, with_triples_found(files, domain), domain, notes, strict)

    lasting = strict and all(isinstance(source, Path) for source in sources)
    return cached(list(files), [domain, notes], build) if lasting else build()


def with_triples_found(files: Mapping[Path, Format], domain: Domain) -> dict[Path, Format]:
    """`files`, where those that hold delimited triples count as RDF."""
    found = dict(files)
    for path, kind in files.items():
        if kind in ("delimited", "text") and plain_name(path).stem not in domain.tables:
            from scanner.kb.readers.delimited_triples import is_triples

            found[path] = "rdf" if is_triples(path) else kind
    return found


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so looking for cycles is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def _build(
    sources: Sequence[Source], files: Mapping[Path, Format], domain: Domain, notes: list[str], strict: bool
) -> KnowledgeBase:
    from scanner.kb.builder import UNCLASSIFIED, Builder
    from scanner.kb.synonyms import with_synonyms

    builder = Builder()
    builder.notes += notes
    tables: dict[str, Table] = {}
    if programs := [path for path, kind in files.items() if kind == "prolog"]:
        from scanner.kb.predicates import read_prolog

        tables |= read_prolog(programs, builder, domain.tables)
    if sheets := read_sheets(files, domain, builder.notes):
        from scanner.kb.readers.header import check_headers
        from scanner.kb.tabular.facts import read_tables

        check_headers(sheets)
        tables |= read_tables(sheets, builder, domain, strict)
        sheets.clear()
    graphs = [source for source in sources if not isinstance(source, Path | str)]
    triples: list[Path | rdflib.Graph] = [*(path for path, kind in files.items() if kind == "rdf"), *graphs]
    if triples:
        from scanner.kb.readers.rdf import read_rdf

        read_rdf(triples, builder, domain)
    for name, table in domain.tables.items():
        if not table.facts:
            expect_among(name, tables, "the domain file has the table")
    if not (builder.classes or builder.properties):
        raise KBError(f"found no facts in {', '.join(map(str, sources))}: Scanner reads {FORMATS}")
    if UNCLASSIFIED in domain.classes:
        builder.members(UNCLASSIFIED, [])

    schema, store = builder.build(domain.applied_to(replace(builder.schema(), tables=tables)))
    kb = KnowledgeBase(schema, LocalBackend(schema, store), builder.notes, domain)
    kb.language.validate()
    if not domain.synonyms:
        return kb
    store = with_synonyms(store, kb.language, domain.synonyms)
    return KnowledgeBase(schema, LocalBackend(schema, store), builder.notes, domain)


def read_sheets(files: Mapping[Path, Format], domain: Domain, notes: list[str]) -> list[Sheet]:
    """The tables among `files`. One whose name is taken gets that of its file or folder in front."""
    sheets: dict[str, Sheet] = {}
    taken: set[str] = set()
    for path, kind in files.items():
        holder = path.resolve().parent.name if kind == "delimited" else path.stem
        prefix = f"{holder}."
        stated = {name: table for name, table in domain.tables.items() if name not in sheets}
        stated |= {
            own: t for n, t in domain.tables.items() if (own := n.removeprefix(prefix)) != n and own in sheets
        }
        found = _sheets_of(path, kind, stated, notes)
        names = {sheet.name: prefix * (sheet.name.lower() in taken) + sheet.name for sheet in found}
        for sheet in found:
            if (name := names[sheet.name]) in sheets:
                raise KBError(f"{path} has a table {sheet.name}, as other files do: rename one of them")
            links = tuple(replace(link, to=names[link.to]) for link in sheet.links)
            sheets[name] = dataclasses.replace(sheet, name=name, links=links, holder=holder)
            taken.add(name.lower())
    return list(sheets.values())


def _sheets_of(path: Path, kind: Format, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    if kind == "delimited":
        from scanner.kb.readers.delimited import read_delimited
        from scanner.kb.readers.delimited_triples import heading_order

        name = plain_name(path).stem
        sheets = read_delimited(path, name, stated, notes)
        if name not in stated and heading_order(list(sheets[0].columns)[:3]):
            notes.append(f"{path}: read as a table, since triples have exactly three columns")
        return sheets
    if kind == "text" and not _PROSE.match(path.name):
        notes.append(f"{path}: skipped, since it does not hold triples; if it is a table, name it with --kb")
    if kind == "workbook":
        from scanner.kb.readers.workbook import read_workbook

        return read_workbook(path, stated, notes)
    if kind == "sqlite":
        from scanner.kb.readers.sqlite import read_sqlite

        return read_sqlite(path, stated, notes)
    return []
