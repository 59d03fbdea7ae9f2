"""From the cells of a CSV file or a worksheet to its tables.

    grid -> blocks -> header and body -> data rows -> cells written out -> sheet

`notes` is told of every row that is left out, and of every cell that is not taken as it stands.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from scanner.kb.readers.blocks import blocks
from scanner.kb.readers.body import data_rows
from scanner.kb.readers.grid import Grid, too_wide
from scanner.kb.readers.header import Header, find_header, header_position
from scanner.kb.readers.sheet import Sheet, TextColumn
from scanner.kb.readers.shorthand import filled_down, longhand, may_be_groups, names_groups_once
from scanner.schema.tables import Column, Table

_LONGEST_CAPTION = 40
_SECTION = "section"


def find_tables(name: str, grid: Grid, stated: Mapping[str, Table], notes: list[str]) -> list[Sheet]:
    """The first table is called `name`. Any other is called by its caption, or else its first column."""
    if not len(grid):
        return []
    parts = blocks(grid)
    if len(parts) > 1 and _is_stated_as_one(stated.get(name, Table()), parts):
        parts = [grid]
    names = [name]
    for part in parts[1:]:
        position = header_position(part)
        own = _caption(part, position) or next(filter(None, part.row(position)))
        names.append(f"{own} {len(names) + 1}" if own.lower() in map(str.lower, names) else own)
        notes.append(f"{part.place(position)}: read a further table here, as {names[-1]!r}")
    return [
        _sheet(own, part, stated.get(own, Table()), notes) for own, part in zip(names, parts, strict=True)
    ]


def _is_stated_as_one(stated: Table, parts: Sequence[Grid]) -> bool:
    """Whether the domain file names columns of the first table that lie beyond it."""
    first = parts[0]
    beyond = {cell for part in parts[1:] for cell in part.row(header_position(part))}
    beyond -= set(first.row(header_position(first)))
    return len(stated.columns) > len(first.columns) or not beyond.isdisjoint(stated.column)


def _caption(grid: Grid, position: int) -> str:
    alone = position > 0 and grid.filled[position - 1] == 1
    text = "".join(grid.row(position - 1)).rstrip(":") if alone else ""
    return text if len(text) <= _LONGEST_CAPTION and re.search(r"\w", text) else ""


def _sheet(name: str, grid: Grid, stated: Table, notes: list[str]) -> Sheet:
    if stated.ignore:
        return Sheet.empty(name)
    header = find_header(name, grid, stated, notes)
    width = len(stated.columns) or int(grid.sizes[header.position])
    body = grid.take(slice(header.end, None))
    # A domain file that tells the kind of every column, and has none for sections, leaves no room for one.
    is_listed = all(stated.column.get(title, Column()).kind for title in filter(None, header.titles))
    caption = None if is_listed and _SECTION not in stated.column else _caption(grid, header.position)
    kept, sections, has_subtotals = data_rows(body, header.titles, caption, notes)
    body = body.take(kept)
    _check_widths(body, width, notes)
    columns = _named(header, body, stated)
    if sections:
        columns = _titled([*columns, _SECTION], [*columns.values(), sections.take(kept)])
    line = int(grid.lines[header.position]) if stated.header is None and not stated.columns else 0
    sheet = Sheet(name, grid.origin, columns, body.lines, header=line, typed=True)
    _fill_down(sheet, stated, has_subtotals, notes)
    _write_out(sheet, stated, notes)
    return sheet


def _check_widths(body: Grid, width: int, notes: list[str]) -> None:
    """A row with a cell too many has an unquoted separator, and its values are in the wrong columns."""
    for column in body.columns[width:]:
        if any(column.texts):
            at = column.blank.argmin()
            raise too_wide(body.origin, body.lines[at], body.sizes[at], width)
    if len(short := (body.sizes < width).nonzero()[0]):
        notes.append(f"{body.place(short[0])}: {len(short):,} rows end early; their last values are missing")


def _named(header: Header, body: Grid, stated: Table) -> dict[str, TextColumn]:
    """The domain file may call the columns by the one row of titles."""
    blank = TextColumn([""], np.zeros(len(body), np.intp))
    columns = [*body.columns, *[blank] * (len(header.titles) - len(body.columns))]
    full, plain = _titled(header.full, columns), _titled(header.titles, columns)
    return plain if (plain.keys() - full.keys()) & stated.column.keys() else full


def _titled(titles: Sequence[str], columns: Sequence[TextColumn]) -> dict[str, TextColumn]:
    """A column with no name and no values is dropped. Names differ in more than case, as SQL needs."""
    named: dict[str, TextColumn] = {}
    taken: set[str] = set()
    for number, (title, column) in enumerate(zip(titles, columns, strict=True), 1):
        if title or any(column.texts):
            title = " ".join(title.split()) or f"column {number}"
            while title.lower() in taken:
                title = f"{title} {number}"
            named[title] = column
            taken.add(title.lower())
    return named


def _fill_down(sheet: Sheet, stated: Table, has_subtotals: bool, notes: list[str]) -> None:
    """Blanks may be mere gaps, so the column must be named for groups, or the table must have subtotals."""
    wishes = {title: stated.column.get(title, Column()) for title in sheet.columns}
    guessed = []
    for title, beside in pairwise(wishes):
        wish, is_plausible = wishes[title], has_subtotals or may_be_groups(title)
        is_open = wish.fill is None and not (wish.kind or wish.exact)
        if not (is_open and is_plausible and names_groups_once(sheet.columns[title], sheet.columns[beside])):
            break
        notes.append(f"{sheet.where(title, '')}: took each blank for the value above it")
        guessed.append(title)
    for title in [*guessed, *(title for title, wish in wishes.items() if wish.fill)]:
        sheet.columns[title] = replace(filled_down(sheet.columns[title]), is_filled=True)


def _write_out(sheet: Sheet, stated: Table, notes: list[str]) -> None:
    for title, column in sheet.columns.items():
        wish = stated.column.get(title, Column())
        found = {} if wish.exact else longhand(column, wish.kind == "text")
        if found := {short: long for short, long in found.items() if short not in wish.missing}:
            short, long = next(iter(found.items()))
            notes.append(f"{sheet.where(title, short)}: read {short!r} as {long!r}, and others likewise")
            sheet.columns[title] = column.respelled(found)
