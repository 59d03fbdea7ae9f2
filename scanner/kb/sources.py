"""Reads the files of a knowledge base into one store. Each reader is imported when it is needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from scanner.errors import KBError
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import Format, Source, data_files, plain_name
from scanner.kb.synonyms import with_synonyms
from scanner.schema.domain import Domain, expect_among
from scanner.schema.tables import Table

if TYPE_CHECKING:
    from scanner.kb.readers.sheet import Sheet


def read_kb(sources: Sequence[Source], domain: Domain, strict: bool = True) -> KnowledgeBase:
    """Unless `strict`, a column that can be read in two ways stays text, and is no error."""
    builder = Builder()
    files = data_files([source for source in sources if isinstance(source, Path)], builder.notes)
    return _build(files, builder, domain, strict)


def _build(files: Mapping[Path, Format], builder: Builder, domain: Domain, strict: bool) -> KnowledgeBase:
    tables: dict[str, Table] = {}
    if programs := [path for path, kind in files.items() if kind == "prolog"]:
        from scanner.kb.predicates import read_prolog

        tables |= read_prolog(programs, builder, domain.tables)
    if sheets := read_sheets(files, domain, builder.notes):
        from scanner.kb.tabular.facts import read_tables

        tables |= read_tables(sheets, builder, domain, strict)
    for name, table in domain.tables.items():
        if not (table.facts or table.columns):
            expect_among(name, tables, "the domain file has the table")

    schema, store = builder.build(domain.applied_to(msgspec.structs.replace(builder.schema(), tables=tables)))
    if not schema.classes:
        raise KBError(f"there are no facts in {', '.join(map(str, files))}")
    if domain.synonyms:
        store = with_synonyms(store, KnowledgeBase(schema, LocalBackend(schema, store)).language, domain.synonyms)
    kb = KnowledgeBase(schema, LocalBackend(schema, store), builder.notes)
    kb.language.validate()
    return kb


def read_sheets(files: Mapping[Path, Format], domain: Domain, notes: list[str]) -> list[Sheet]:
    """The tables among `files`. One whose name is taken gets that of its file or folder in front."""
    sheets: dict[str, Sheet] = {}
    for path, kind in files.items():
        prefix = f"{path.resolve().parent.name if kind == 'delimited' else path.stem}."
        stated = domain.tables | {
            name: domain.tables.get(prefix + name, Table()) for name in sheets
        }
        found = _sheets_of(path, kind, stated, notes)
        names = {s.name: prefix * (s.name.lower() in map(str.lower, sheets)) + s.name for s in found}
        for sheet in found:
            if names[sheet.name] in sheets:
                raise KBError(f"{path} has a table {sheet.name}, as other files do: rename one of them")
            links = tuple(msgspec.structs.replace(link, to=names[link.to]) for link in sheet.links)
            sheets[names[sheet.name]] = replace(sheet, name=names[sheet.name], links=links)
    return list(sheets.values())


def _sheets_of(path: Path, kind: Format, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    if kind == "delimited":
        from scanner.kb.readers.delimited import read_delimited

        name = plain_name(path).stem
        return [read_delimited(path, name, stated.get(name, Table()), notes)]
    if kind == "workbook":
        from scanner.kb.readers.workbook import read_workbook

        return read_workbook(path, stated, notes)
    if kind == "sqlite":
        from scanner.kb.readers.sqlite import read_sqlite

        return read_sqlite(path, stated, notes)
    return []
