"""SQLite, on the very file that the knowledge base was read from, or on a copy of its CSV files."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from experiments.agreement import sample
from experiments.agreement.harness import Engine, Row, Unavailable
from scanner.data.knowledge_bases import open_kb
from scanner.export.sql import to_sql
from scanner.funql.core import Query
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.overview import copy_tables
from scanner.schema.domain import Domain
from scanner.schema.tables import Column, Link, Table
from scanner.text.numbers import read_date


class SQLite(Engine):
    def __init__(self, kb: KnowledgeBase, file: Path | None = None) -> None:
        super().__init__(kb)
        if file is None:
            raise Unavailable("it needs the tables themselves: see experiments.sql_on_tables")
        self.database = self.enter_context(closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)))

    @classmethod
    def on_sample(cls) -> Self:
        folder = TemporaryDirectory()
        file = Path(folder.name) / "sample.sqlite"
        with closing(sqlite3.connect(file)) as database, database:
            tables = _write_sample(database)
        domain = Domain(tables=tables, properties=sample.COMPUTED, definitions=sample.DEFINITIONS)
        engine = cls(open_kb(file, domain), file)
        engine.enter_context(folder)
        return engine

    @classmethod
    def on_tables(cls, path: Path) -> Self:
        """On a SQLite file as it is, or on other tables as `scanner inspect --to-sqlite` copies them."""
        kb = open_kb(path)
        if path.suffix == ".sqlite":
            return cls(kb, path.resolve())
        folder = TemporaryDirectory()
        copy_tables([path], kb.domain, Path(folder.name) / "copy.sqlite")
        engine = cls(kb, Path(folder.name) / "copy.sqlite")
        engine.enter_context(folder)
        return engine

    def run(self, query: Query) -> list[Row]:
        readers = {"date": read_date, "boolean": bool}
        return [
            tuple(
                readers[kind](cell) if kind in readers and cell is not None else cell
                for kind, cell in zip(query.kinds, row, strict=True)
            )
            for row in self.database.execute(to_sql(query, self.kb.schema, ids=True))
        ]


def _write_sample(database: sqlite3.Connection) -> dict[str, Table]:
    """A column with several values in a cell gets a table of its own, as in any database."""
    stated = {}
    for name, (headings, *rows) in sample.TABLES.items():
        columns = dict(zip(headings, zip(*rows, strict=True), strict=True))
        for heading in [h for h, cells in columns.items() if any(isinstance(cell, list) for cell in cells)]:
            pairs = zip(columns["id"], columns.pop(heading), strict=True)
            values = [(key, value) for key, cell in pairs for value in sample.cell_values(cell)]
            _create(database, f"{name} {heading}", ["owner", heading], values)
            target = sample.REFERENCES.get(heading)
            links = (
                Link(("owner",), name),
                *([Link((heading,), target, property=heading)] if target else []),
            )
            stated[f"{name} {heading}"] = Table(
                role="relation", links=links, column={heading: Column(heading)}
            )
        _create(database, name, list(columns), list(zip(*columns.values(), strict=True)))
    for name, (_, keys) in sample.SUBCLASSES.items():
        _create(database, name, ["id"], [(key,) for key in keys])
        stated[name] = Table(role="extension", class_name=name, links=(Link(("id",), "person"),))
    return stated


def _create(
    database: sqlite3.Connection, name: str, headings: list[str], rows: list[tuple[Any, ...]]
) -> None:
    types = [
        f"{heading} {'BOOLEAN' * isinstance(cell, bool)}"
        for heading, cell in zip(headings, rows[0], strict=True)
    ]
    database.execute(f'CREATE TABLE "{name}" ({", ".join(types)})')
    cells = [[cell.isoformat(" ") if isinstance(cell, datetime) else cell for cell in row] for row in rows]
    database.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(headings))})', cells)
