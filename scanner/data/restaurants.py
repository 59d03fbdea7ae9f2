"""Mooney's restaurants database, and review sentences for learning word similarity."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

from scanner.data import registry
from scanner.errors import DataError
from scanner.files import cache_folder, read_lines, write_atomically

NAME = "restaurants"
REVIEWS = "restaurant-reviews"
COLUMNS = {
    "restaurant": ["id", "name", "food_type", "city", "rating"],
    "location": ["id", "house_number", "street", "city"],
    "geographic": ["city", "county", "region"],
}


def read_rows() -> dict[str, list[list[str]]]:
    """Each table's rows. The file has one a line, as in `GEOGRAPHIC("alamo", "contra costa county", ...)`."""
    path = registry.folder_of(NAME) / "restaurants-db.txt"
    tables: dict[str, list[list[str]]] = {name: [] for name in COLUMNS}
    for number, line in enumerate(read_lines(path, DataError), 1):
        name, _, cells = line.strip().removesuffix(")").partition("(")
        row = next(csv.reader([cells], skipinitialspace=True))
        if len(row) != len(COLUMNS.get(name.lower(), ())) or not row:
            raise DataError(f"{path}, line {number}: expected a row of {', '.join(COLUMNS)}")
        tables[name.lower()].append(row)
    return tables


def table_files() -> list[Path]:
    """The tables as CSV files in the cache."""
    folder = cache_folder() / "tables" / NAME
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in read_rows().items():
        text, path = io.StringIO(), folder / f"{name}.csv"
        csv.writer(text).writerows([COLUMNS[name], *rows])
        if not path.is_file() or path.read_bytes() != text.getvalue().encode():
            write_atomically(path, text.getvalue().encode())
    return [folder / f"{name}.csv" for name in COLUMNS]


def read_reviews() -> list[str]:
    """The distinct sentences."""
    paths = (registry.folder_of(REVIEWS) / download.file for download in registry.listing(REVIEWS).files)
    return list(
        dict.fromkeys(node.text or "" for path in paths for node in ElementTree.parse(path).iter("text"))
    )
