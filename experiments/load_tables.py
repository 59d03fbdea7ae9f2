"""The processor time that a large table takes to open, as CSV and as SQLite, beside merely reading its rows.

python -m experiments.load_tables [--rows 1000000]
"""

import argparse
import csv
import os
import random
import resource
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import scanner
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


def read_rows(path: Path) -> None:
    if path.is_dir():
        with (path / "orders.csv").open(newline="") as file:
            list(csv.reader(file))
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("SELECT * FROM orders").fetchall()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    size = parser.parse_args().rows
    with TemporaryDirectory() as name:
        folder, os.environ["SCANNER_CACHE"] = Path(name), name
        write(folder, size)
        print("| source | rows | rows into a list, s | first open, s | from the cache, s |")
        print("| --- | --- | --- | --- | --- |")
        for title, path in {"CSV": folder / "csv", "SQLite": folder / "shop.sqlite"}.items():
            times = [
                cpu_seconds(partial(step, path)) for step in (read_rows, scanner.open_kb, scanner.open_kb)
            ]
            assert scanner.open_kb(path).query("count(customer_2(customer(all)))").answer == [size]
            print(f"| {title} | {size:,} | {' | '.join(f'{value:.2f}' for value in times)} |")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    main()
