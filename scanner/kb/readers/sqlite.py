"""The tables of a SQLite file, with the keys that it declares. The file is only read."""

import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from scanner.errors import KBError
from scanner.export.sql_text import identifier, rowid_name
from scanner.kb.readers.sheet import CHUNK, Sheet, to_columns
from scanner.schema.tables import Link, Table

_MAX_BLOB = 16
"""Blobs up to this many bytes are identifiers, and are read as hexadecimal text."""


def read_sqlite(path: Path, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    try:
        with closing(sqlite3.connect(_address(path.resolve()), uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN")
            listed = database.execute(
                "SELECT name, type, wr, sql FROM pragma_table_list JOIN"
                " (SELECT name, sql, rowid AS position FROM sqlite_schema) USING (name)"
                " WHERE name NOT LIKE 'sqlite!_%' ESCAPE '!' AND type != 'shadow' ORDER BY position"
            ).fetchall()
            if others := [name for name, kind, *_ in listed if kind != "table"]:
                notes.append(f"{path}: skipped the views and virtual tables {', '.join(others)}")
            sheets = [
                Sheet.empty(name)
                if stated.get(name, Table()).ignore
                else _sheet(database, path, name, not without_rowid, "COLLATE" in sql.upper(), notes)
                for name, kind, without_rowid, sql in listed
                if kind == "table"
            ]
    except sqlite3.Error as problem:
        if column := re.match("Could not decode to UTF-8 column ('.*?') with", str(problem)):
            raise KBError(f"{path} has text that is not UTF-8, in a column {column[1]}") from None
        raise KBError(f"cannot read {path} as a SQLite database: {str(problem)[:200]}") from None
    if not sheets:
        raise KBError(f"{path} has no tables")
    by_name = {sheet.name.lower(): sheet for sheet in sheets}
    return [replace(sheet, links=tuple(_resolved(sheet, by_name))) for sheet in sheets]


def _address(path: Path) -> str:
    """Even to read a closed database that keeps a write-ahead log, SQLite would make files beside it."""
    with path.open("rb") as file:
        closed_log = file.read(19)[18:] == b"\2" and not path.with_name(f"{path.name}-wal").exists()
    return f"{path.as_uri()}?mode=ro{'&immutable=1' * closed_log}"


def write_sqlite(sheets: Iterable[Sheet], database: sqlite3.Connection) -> None:
    """Copy tables as they were read, every cell as text, for exported SQL to run on."""
    for sheet in sheets:
        names = [identifier(name) for name in sheet.columns]
        database.execute(f"CREATE TABLE {identifier(sheet.name)} ({', '.join(f'{n} TEXT' for n in names)})")
        database.executemany(
            f"INSERT INTO {identifier(sheet.name)} ({rowid_name(sheet.columns)}, {', '.join(names)})"
            f" VALUES (?{', ?' * len(names)})",
            zip(sheet.row_numbers().tolist(), *(c.cells() for c in sheet.columns.values()), strict=True),
        )
    database.commit()


def _sheet(
    database: sqlite3.Connection, path: Path, name: str, has_rowid: bool, collated: bool, notes: list[str]
) -> Sheet:
    described = database.execute("SELECT name, type, pk FROM pragma_table_xinfo(?)", [name]).fetchall()
    rowid = rowid_name(column for column, *_ in described) if has_rowid else "row_number() OVER ()"
    table, origin = identifier(name), f"{path}, table {name!r}, row"
    declared = {column: kind.upper() for column, kind, _ in described}
    sizes = (f"max(CASE typeof({c}) WHEN 'blob' THEN length({c}) END)" for c in map(identifier, declared))
    blobs = dict(
        zip(declared, database.execute(f"SELECT {', '.join(sizes)} FROM {table}").fetchone(), strict=True)
    )
    for column in [column for column, size in blobs.items() if (size or 0) > _MAX_BLOB]:
        notes.append(f"{path}: skipped the binary column {column!r} of {name!r}")
        del blobs[column]
    cells = [
        identifier(column) if size is None else f"hex({identifier(column)})" for column, size in blobs.items()
    ]
    rowids = array("q")

    def chunks() -> Iterator[Iterable[tuple[Any, ...]]]:
        found = database.execute(f"SELECT {', '.join([rowid, *cells])} FROM {table}")
        while chunk := found.fetchmany(CHUNK):
            rowids.extend(map(itemgetter(0), chunk))
            yield map(itemgetter(slice(1, None)), chunk)

    columns = {}
    for (column, size), read in zip(blobs.items(), to_columns(chunks(), len(cells), origin), strict=True):
        form = "blob" if size else "loose" if collated else read.form
        columns[column] = replace(read, form=form, declared=declared[column])
    lines = np.array(rowids, np.intp)
    key = tuple(column for column, _, place in sorted(described, key=lambda entry: entry[2]) if place)
    references: defaultdict[int, list[Any]] = defaultdict(list)
    for number, *parts in database.execute(
        'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq', [name]
    ):
        references[number].append(parts)
    links = tuple(
        Link(tuple(part[1] for part in parts), parts[0][0], tuple(part[2] for part in parts if part[2]))
        for parts in references.values()
    )
    return Sheet(name, origin, columns, lines, lines, key, links, {".": "."})


def _resolved(sheet: Sheet, sheets: Mapping[str, Sheet]) -> Iterable[Link]:
    """SQLite matches names whatever their case, and allows a reference to what does not exist."""
    for link in sheet.links:
        if target := sheets.get(link.to.lower()):
            theirs = {column.lower(): column for column in target.columns}
            on = tuple(theirs.get(column.lower(), "") for column in link.on or target.key)
            if all(on) and len(on) == len(link.columns):
                yield Link(link.columns, target.name, on)
