"""Made-up knowledge bases with model-written questions, to see how the grammar parser carries over.

Each .txt file here has tables, whose rows are drawn at random from a seed, and then questions:

    table NAME ROWS: column SPEC; column SPEC ...
    a question | another wording => the SQL that answers it ;; other SQL that is as right, or "refuse"

Names with spaces stand in double quotes. The same tables can be written as SQLite, as CSV files with no
declared keys, or as Turtle. The folder `everyday` has more, in the words that people type, and `unseen` has
those whose errors are never looked at.
"""

import csv
import json
import random
import shlex
import sqlite3
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from scanner.schema.naming import singular
from scanner.text.english import words_of

FOLDER = Path(__file__).parent
FILES = {path.stem: path for path in sorted(FOLDER.rglob("*.txt"))}
"""A group of knowledge bases is called after its folder."""
_FIRST = (
    "Ada Boris Carla Dmitri Elena Farid Greta Hugo Irene Jonas Keiko Luis Mira Nils Olga Pavel Rosa".split()
)
_LAST = "Abara Brandt Costa Dunne Eklund Fontaine Gallo Horvat Ibsen Jansen Kovacs Lindt Moreau".split()
_ADJECTIVES = "Silver Hidden Crimson Quiet Northern Golden Broken Endless Velvet Iron Hollow".split()
_NOUNS = "Harbor Garden Echo Lantern Meadow Comet Anchor Willow Summit Ember Orchard Falcon Tide".split()


def _cell(spec: list[str], row: int, draw: random.Random, sizes: dict[str, int]) -> Any:
    kind, rest = spec[0], " ".join(spec[1:])
    if kind.endswith("?"):
        return None if draw.random() < 0.3 else _cell([kind[:-1], *spec[1:]], row, draw, sizes)
    first, last = _FIRST[row % len(_FIRST)], _LAST[row % len(_LAST)]
    match kind:
        case "key":
            return row + 1
        case "code":
            return f"{rest}{1001 + row}"
        case "ref":
            return 1 + int(draw.random() ** 1.6 * (sizes[rest] - 1))
        case "int":
            return draw.randint(int(spec[1]), int(spec[2]))
        case "real":
            return round(draw.uniform(float(spec[1]), float(spec[2])), 2)
        case "date":
            days = draw.randrange(365 * (int(spec[2]) - int(spec[1]) + 1))
            return str(date(int(spec[1]), 1, 1) + timedelta(days))
        case "pick":
            return draw.choice(rest.split("/"))
        case "among":
            return int(draw.choice(rest.split("/")))
        case "list":
            return rest.split("/")[row]
        case "title":
            return f"{_ADJECTIVES[row % len(_ADJECTIVES)]} {_NOUNS[row % len(_NOUNS)]} {rest}".strip()
        case "person" | "first" | "last":
            first, last = _FIRST[(row + int(rest or 0)) % len(_FIRST)], _LAST[row % len(_LAST)]
            return {"first": first, "last": last}.get(kind, f"{first} {last}")
    return f"{first}.{last}@example.org".lower()


def _declared(column: str, kind: str, *rest: str) -> str:
    if kind.startswith("ref"):
        return f'"{column}" REFERENCES "{rest[0]}"'
    return f'"{column}"' + " INTEGER PRIMARY KEY" * (kind == "key")


def _database(name: str) -> sqlite3.Connection:
    lines = (line for line in FILES[name].read_text().splitlines() if line.startswith("table "))
    tables = [(*shlex.split(head)[1:], body) for head, body in (line.split(": ") for line in lines)]
    sizes, draw = {table: int(size) for table, size, _ in tables}, random.Random(name)
    database = sqlite3.connect(":memory:")
    for table, _, body in tables:
        columns = [shlex.split(column) for column in body.split("; ")]
        database.execute(f'CREATE TABLE "{table}" ({", ".join(_declared(*column) for column in columns)})')
        rows = [[_cell(column[1:], row, draw, sizes) for column in columns] for row in range(sizes[table])]
        database.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})', rows)
    database.commit()
    return database


def write_kb(name: str, folder: Path, style: str = "sqlite") -> Path:
    """Writes the knowledge base into a new folder, as "sqlite", "csv" or "turtle".

    A single table is a spreadsheet, and so always a CSV file.
    """
    folder.mkdir(parents=True)
    database = _database(name)
    tables = [table for (table,) in database.execute("SELECT name FROM sqlite_master")]
    style = "csv" if len(tables) == 1 else style
    if style == "sqlite":
        database.execute("VACUUM INTO ?", [str(folder / f"{name}.sqlite")])
        return folder
    for table in tables:
        rows = database.execute(f'SELECT * FROM "{table}"')
        columns = [column[0] for column in rows.description]
        with (folder / f"{table}.{'csv' if style == 'csv' else 'ttl'}").open("w", newline="") as file:
            if style == "csv":
                csv.writer(file).writerows([columns, *rows])
            else:
                links = {row[3]: row[2] for row in database.execute(f"PRAGMA foreign_key_list({table})")}
                file.write(_turtle(table, columns, links, rows.fetchall()))
    return folder


def _turtle(table: str, columns: list[str], links: dict[str, str], rows: list[Any]) -> str:
    def term(name: str) -> str:
        return singular(words_of(name)).title().replace(" ", "")

    lines = ["@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."]
    for number, row in enumerate(rows, start=1):
        lines.append(f":{table}{number} a :{term(table)} .")
        for column, cell in zip(columns, row, strict=True):
            is_date = isinstance(cell, str) and cell[:4].isdigit() and cell[4:5] == "-"
            if cell is not None and column in links:
                lines.append(
                    f":{table}{number} :has{term(column).removesuffix('Id')} :{links[column]}{cell} ."
                )
            elif cell is not None:
                lines.append(f":{table}{number} :{column} {json.dumps(cell)}{'^^xsd:date' * is_date} .")
    return "\n".join(lines)


def questions(name: str) -> list[dict[str, Any]]:
    """Each question with its answer, which is None where it should be refused, and any others as right."""
    database, found = _database(name), []
    for line in FILES[name].read_text().splitlines():
        wordings, arrow, queries = line.partition(" => ")
        if arrow:
            answer, *others = (_answer(database, sql) for sql in queries.split(" ;; "))
            found += [
                {"question": each, "answer": answer, "others": others} for each in wordings.split(" | ")
            ]
    return found


def _answer(database: sqlite3.Connection, sql: str) -> list[list[Any]] | None:
    if sql == "refuse":
        return None
    rows = [list(row) for row in database.execute(f"SELECT {sql}")]
    return [[bool(rows[0][0])]] if sql.startswith("EXISTS") else rows
