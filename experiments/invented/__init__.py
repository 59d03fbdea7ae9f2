"""Made-up knowledge bases with model-written questions, to see how the grammar parser carries over.

Each .txt file here has tables, whose rows are drawn at random from a seed, and then questions:

    table NAME ROWS: column SPEC; column SPEC ...
    a question | another wording => the SQL that answers it, or "refuse"

The same tables can be written as SQLite, as CSV files with no declared keys, or as Turtle.
"""

import csv
import json
import random
import sqlite3
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from scanner.schema.naming import singular
from scanner.text.english import words_of

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem for path in FOLDER.glob("*.txt"))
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
        case "list":
            return rest.split("/")[row]
        case "title":
            return f"{_ADJECTIVES[row % len(_ADJECTIVES)]} {_NOUNS[row % len(_NOUNS)]} {rest}".strip()
        case "person" | "first" | "last":
            first, last = _FIRST[(row + int(rest or 0)) % len(_FIRST)], _LAST[row % len(_LAST)]
            return {"first": first, "last": last}.get(kind, f"{first} {last}")
    return f"{first}.{last}@example.org".lower()


def _database(name: str) -> sqlite3.Connection:
    lines = [
        line[6:] for line in (FOLDER / f"{name}.txt").read_text().splitlines() if line.startswith("table ")
    ]
    tables = {
        head.split()[0]: (int(head.split()[1]), body) for head, body in (line.split(": ") for line in lines)
    }
    sizes, draw = {table: size for table, (size, _) in tables.items()}, random.Random(name)
    database = sqlite3.connect(":memory:")
    for table, (size, body) in tables.items():
        columns = [column.split() for column in body.split("; ")]
        declared = [
            f"{column} "
            + (
                "INTEGER PRIMARY KEY"
                if kind == "key"
                else f"REFERENCES {rest[0]}" * kind.startswith("ref")
                if rest
                else ""
            )
            for column, kind, *rest in columns
        ]
        database.execute(f"CREATE TABLE {table} ({', '.join(declared)})")
        rows = [[_cell(column[1:], row, draw, sizes) for column in columns] for row in range(size)]
        database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
    database.commit()
    return database


def write_kb(name: str, folder: Path, style: str = "sqlite") -> Path:
    """Writes the knowledge base into a new folder, as "sqlite", "csv" or "turtle"."""
    folder.mkdir(parents=True)
    database = _database(name)
    if style == "sqlite":
        database.execute("VACUUM INTO ?", [str(folder / f"{name}.sqlite")])
        return folder
    for (table,) in database.execute("SELECT name FROM sqlite_master").fetchall():
        rows = database.execute(f"SELECT * FROM {table}")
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
    """Each question with its answer, which is None where it should be refused."""
    database, found = _database(name), []
    for line in (FOLDER / f"{name}.txt").read_text().splitlines():
        wordings, arrow, sql = line.partition(" => ")
        if arrow:
            rows = None if sql == "refuse" else [list(row) for row in database.execute(f"SELECT {sql}")]
            if sql.startswith("EXISTS") and rows:
                rows = [[bool(rows[0][0])]]
            found += [{"question": question, "answer": rows} for question in wordings.split(" | ")]
    return found
