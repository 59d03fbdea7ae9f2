"""The processor time and memory that a large table takes to open, in each format and a process of its own.

python -m experiments.load_tables [--rows 1000000]
"""

import argparse
import csv
import io
import os
import random
import resource
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

import scanner
from experiments.load_rdf import alone
from experiments.timing import cpu_seconds

HEADERS = {"customers": "id,name,country", "orders": "id,customer_id,status,total,placed,paid"}


def rows(table: str, size: int) -> Iterator[tuple[object, ...]]:
    draw, customers = random.Random(0), max(1, size // 20)
    for number in range(1, 1 + (customers if table == "customers" else size)):
        if table == "customers":
            yield number, f"Customer {draw.getrandbits(40):x}", f"Country {draw.randrange(100)}"
        else:
            day = date(2020, 1, 1) + timedelta(draw.randrange(1500))
            status, paid = draw.choice(["new", "sent", "returned"]), draw.choice(["yes", "no"])
            yield number, draw.randint(1, customers), status, draw.randrange(10**5) / 100, str(day), paid


def write(folder: Path, size: int) -> None:
    (folder / "csv").mkdir()
    with closing(sqlite3.connect(folder / "shop.sqlite")) as database, database:
        for table, header in HEADERS.items():
            with (folder / "csv" / f"{table}.csv").open("w", newline="") as file:
                file.write(f"{header}\n")
                csv.writer(file).writerows(rows(table, size))
            database.execute(f"CREATE TABLE {table} ({header})")
            database.executemany(
                f"INSERT INTO {table} VALUES (?{', ?' * header.count(',')})", rows(table, size)
            )


def write_workbook(path: Path, size: int) -> None:
    """openpyxl would take a minute over so many cells, so it only makes the package."""
    book = Workbook(write_only=True)
    for table in HEADERS:
        book.create_sheet(table)
    book.save(empty := io.BytesIO())
    sheets = {f"xl/worksheets/sheet{number}.xml": table for number, table in enumerate(HEADERS, 1)}
    with ZipFile(empty) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in source.namelist():
            with archive.open(name, "w") as part:
                part.writelines(sheet_xml(sheets[name], size) if name in sheets else [source.read(name)])


def sheet_xml(table: str, size: int) -> Iterator[bytes]:
    yield b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    for number, row in enumerate(chain([HEADERS[table].split(",")], rows(table, size)), 1):
        cells = (
            f'<c r="{column}{number}" t="inlineStr"><is><t>{cell}</t></is></c>'
            if isinstance(cell, str)
            else f'<c r="{column}{number}"><v>{cell}</v></c>'
            for column, cell in zip("ABCDEF", row, strict=False)
        )
        yield f'<row r="{number}">{"".join(cells)}</row>'.encode()
    yield b"</sheetData></worksheet>"


def measure(path: Path, size: int) -> tuple[float, float, float]:
    """Seconds for the first opening and for one from the cache; the peak memory in GB."""
    first, again = (cpu_seconds(partial(scanner.open_kb, path)) for _ in range(2))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    assert scanner.open_kb(path).query("count(customer_2(customer(all)))").answer == [size]
    return first, again, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    size = parser.parse_args().rows
    with TemporaryDirectory() as name:
        folder, os.environ["SCANNER_CACHE"] = Path(name), name
        write(folder, size)
        write_workbook(folder / "shop.xlsx", size)
        print("| source | rows | first open, s | from the cache, s | peak GB |\n" + "| --- " * 5 + "|")
        for title, file in {"CSV": "csv", "SQLite": "shop.sqlite", "xlsx": "shop.xlsx"}.items():
            figures = " | ".join(f"{figure:.2f}" for figure in alone(measure, folder / file, size))
            print(f"| {title} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
