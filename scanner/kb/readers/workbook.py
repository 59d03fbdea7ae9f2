"""Excel workbooks: each visible worksheet is a table."""

import re
import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, time
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from scanner.errors import KBError, LimitError
from scanner.kb.readers.grid import find_table
from scanner.kb.readers.sheet import Row, Sheet
from scanner.schema.tables import Table

MAX_UNPACKED = 1 << 30
_DEFAULT_TITLE = re.compile(
    r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|лист|工作表) ?\d*", re.IGNORECASE
)
_PROSE = re.compile(r"read ?me|notes?|about|info|instructions|cover|contents", re.IGNORECASE)
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(path: Path, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    try:
        with path.open("rb") as file, ZipFile(file) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise LimitError(f"{path} unpacks to more than 1 GB: save its sheets as CSV")
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = list(_sheets(path, book, archive, stated, notes))
    except (BadZipFile, KeyError, ParseError, ValueError, TypeError, OSError, zlib.error) as problem:
        raise KBError(f"cannot read {path} as an Excel workbook without a password: {problem}") from None
    if not sheets:
        raise KBError(f"{path} is empty")
    return sheets


def _sheets(
    path: Path, book: Any, archive: ZipFile, stated: Mapping[str, Table], notes: list[str]
) -> Iterator[Sheet]:
    for position, worksheet in enumerate(book.worksheets):
        title = worksheet.title
        name = path.stem if position == 0 and _DEFAULT_TITLE.fullmatch(title) else title
        origin, table = f"{path}, sheet {title!r}, row", stated.get(name, Table())
        if worksheet.sheet_state != "visible":
            notes.append(f"{path}: skipped the hidden sheet {title!r}")
        elif table.ignore:
            yield Sheet.empty(name)
        else:
            # Reading a sheet as a stream, openpyxl tells neither of merged cells nor of missing results.
            xml = archive.read(worksheet._worksheet_path)
            if formula := _UNCOMPUTED.search(xml):
                place = f"{path}, sheet {title!r}, cell {formula[1].decode()}"
                raise KBError(f"{place}: the formula has no saved result; open the file and save it again")
            rows = _rows(worksheet, [cells.decode() for cells in _MERGED.findall(xml)])
            sheet = find_table(name, origin, rows, table, notes)
            if sheet and len(sheet.columns) == 1 and _PROSE.fullmatch(title) and name not in stated:
                notes.append(f"{path}: skipped the sheet {title!r}, which is not a table")
            elif sheet:
                yield replace(sheet, decimal={".": "."})


def _rows(worksheet: Any, merged: list[str]) -> Iterator[Row]:
    """A cell that is merged down its column stands for each row that it covers."""
    worksheet.reset_dimensions()
    spans: dict[int, list[tuple[int, int]]] = {}
    for left, top, _, bottom in map(range_boundaries, merged):
        spans.setdefault(top or 0, []).append(((left or 1) - 1, bottom or 0))
    carried: dict[int, tuple[str, int]] = {}
    width = 0
    for number, row in enumerate(worksheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        cells += [""] * (width - len(cells))
        carried = {column: span for column, span in carried.items() if span[1] >= number}
        for column, (text, _) in carried.items():
            cells[column] = text
        carried |= {column: (cells[column], end) for column, end in spans.get(number, ()) if column < width}
        yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, int) and not isinstance(value, bool) and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # a code shown with leading zeros
    return str(value)
