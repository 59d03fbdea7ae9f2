"""Excel workbooks: the tables of each visible worksheet."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from scanner.errors import KBError, LimitError
from scanner.kb.readers.grid import Grid
from scanner.kb.readers.header import NoHeaderError
from scanner.kb.readers.sheet import Sheet
from scanner.kb.readers.spreadsheet import find_tables
from scanner.kb.readers.workbook_xml import Digits, Package
from scanner.schema.tables import Table

MAX_UNPACKED = 1 << 30
_DEFAULT_TITLE = re.compile(
    r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|лист|工作表) ?\d*", re.IGNORECASE
)
_PROSE = re.compile(
    r"read ?me|notes?|about|info|instructions|cover|contents|summary|overview|dashboard|totals", re.IGNORECASE
)
_AMOUNT = re.compile(
    r"(?i)(?<!unit )\b(amount|total|sum|cost|fee|shipping|tax|revenue|sales|budget|qty|quantity)s?\W*$"
)
_DAMAGE = (CalamineError, BadZipFile, LookupError, ParseError, ValueError, OverflowError, OSError, zlib.error)


def read_workbook(path: Path, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    try:
        with ZipFile(path) as archive, path.open("rb") as file:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise LimitError(f"{path} unpacks to more than 1 GB: save its sheets as CSV")
            sheets = list(
                _sheets(path, Package(archive), CalamineWorkbook.from_filelike(file), stated, notes)
            )
    except _DAMAGE as problem:
        raise KBError(f"cannot read {path} as an Excel workbook without a password: {problem}") from None
    if not sheets:
        raise KBError(f"{path} is empty")
    return sheets


def _sheets(
    path: Path, package: Package, book: CalamineWorkbook, stated: Mapping[str, Table], notes: list[str]
) -> Iterator[Sheet]:
    is_first = True
    for entry in (entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet):
        title, place = entry.name, f"{path}, sheet {entry.name!r}"
        name = path.stem if is_first and _DEFAULT_TITLE.fullmatch(title) and title not in stated else title
        if entry.visible != SheetVisibleEnum.Visible:
            notes.append(f"{path}: skipped the hidden sheet {title!r}")
            continue
        if stated.get(name, Table()).ignore:
            is_first = False
            yield Sheet.empty(name)
            continue
        digits = package.checked(title, place)
        worksheet, origin = book.get_sheet_by_name(title, load_merged_cells=True), f"{place}, row"
        grid = Grid.of(origin, _rows(worksheet, digits, origin, notes))
        del worksheet
        may_be_prose = _PROSE.fullmatch(title) and name not in stated
        try:
            found = find_tables(name, grid, stated, notes)
        except NoHeaderError:
            if not may_be_prose:
                raise
            found = []
        if may_be_prose and len(grid) and all(len(sheet.columns) == 1 for sheet in found):
            notes.append(f"{path}: skipped the sheet {title!r}, which is not a table")
        elif found:
            is_first = False
            yield from (replace(sheet, decimal={".": "."}) for sheet in found)


def _rows(
    worksheet: CalamineSheet, digits: Digits, origin: str, notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged down its column stands for each row that it covers, unless it is an amount."""
    if worksheet.start is None:
        return
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in worksheet.merged_cell_ranges or ():
        spans.setdefault(top, []).append((left, bottom))
    carried: dict[int, tuple[str, int]] = {}
    titles: dict[int, str] = {}
    amounts: dict[str, int] = {}
    for number, values in enumerate(_from_the_corner(worksheet)):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        for column, width in digits.get(number, ()):
            cells[column] = cells[column].zfill(width) if cells[column].isdigit() else cells[column]
        if spans:
            titles |= {at: value for at, value in enumerate(values) if value and isinstance(value, str)}
            carried = {column: span for column, span in carried.items() if span[1] >= number}
            for column, (text, _) in carried.items():
                cells[column] = text
            for column, bottom in (span for span in spans.get(number, ()) if span[0] < len(cells)):
                if not (isinstance(values[column], float) and _AMOUNT.search(titles.get(column, ""))):
                    carried[column] = cells[column], bottom
                elif bottom > number:
                    amounts.setdefault(titles[column], number + 1)
        yield number + 1, cells
    notes += (
        f"{origin} {row}: a merged {title!r} counts once, for its first row" for title, row in amounts.items()
    )


def _from_the_corner(worksheet: CalamineSheet) -> Iterator[list[Any]]:
    """calamine starts at the first row, but at the first column that has a value."""
    margin = [""] * (worksheet.start or (0, 0))[1]
    return (margin + values for values in worksheet.iter_rows())


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value) if value.is_integer() and abs(value) < 1e21 else value)
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return f"{value / timedelta(hours=1):.10g} h" if isinstance(value, timedelta) else str(value)
