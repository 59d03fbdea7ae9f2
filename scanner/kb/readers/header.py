"""Finds the row that names a table's columns, under any titles, and the rows that add to those names."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scanner.errors import KBError
from scanner.kb.readers.grid import Cells, Grid, heads_values, over_values
from scanner.kb.readers.sheet import Sheet
from scanner.kb.readers.values import PLACEHOLDERS, is_value
from scanner.schema.tables import Table
from scanner.text.english import MONTHS
from scanner.text.given_names import GIVEN_NAMES

_MAX_ABOVE = 30
_ADDRESS = re.compile(r"(?P<mail>[^@\s]+@[\w-]+\.[\w.-]+)|(?P<web>https?://\S+)")
_PERIODS = re.compile(r"(1[89]|20)\d\d"), re.compile(r"(1[89]|20)\d\d[-/].*")
_ALSO_TITLES = frozenset(["al", "bill", "dot", "ed", "pat", "ray", "will"])
_PROPER_NAMES = Path(__file__).parents[2] / "data" / "proper-names.toml"


class Header(NamedTuple):
    titles: list[str]
    """For each column, as the row at `position` has it."""
    full: list[str]
    """The same, with what the rows next to it add: "Cost Q1"."""
    position: int
    end: int
    """Where the data start."""


class NoHeaderError(KBError):
    def __init__(self, table: str, origin: str, line: int, sign: str) -> None:
        super().__init__(
            f"{origin} {line}: {sign}, so the header seems to be missing; add one, or in the domain file"
            f' set columns = [...], header = {line} or ignore = true under [tables."{table}"]'
        )


def find_header(name: str, grid: Grid, stated: Table, notes: list[str]) -> Header:
    given = [*stated.columns, *[""] * (len(grid.columns) - len(stated.columns))]
    if stated.header is not None:
        if stated.header not in grid.lines:
            raise KBError(f"{grid.origin} {stated.header}: this is to be the header, but it is blank")
        position = int(grid.lines.searchsorted(stated.header))
        titles = given if stated.columns else grid.row(position)
        return Header(titles, titles, position, position + 1)
    if stated.columns:
        return Header(given, given, -1, 0)
    position = header_position(grid)
    titles, *rows = grid.rows(position)
    full, end = titles, position + 1
    if position:
        notes.append(f"{grid.place(position)}: took this as the header, and skipped what is above")
        if not grid.after_gap[position]:
            full = _under_groups(titles, grid.row(position - 1))
    while end < position + 3 and _continues(titles, rows):
        notes.append(f"{grid.place(end)}: skipped this row of units or further titles")
        full, rows, end = _over_details(full, rows[0]), rows[1:], end + 1
    # What stands beyond a blank column may be a box of remarks.
    spacers = (at for at, column in enumerate(grid.columns) if at > 1 and not any(column.texts))
    own = titles[: next(spacers, None)]
    if not stated.column.keys() & set(titles) and (sign := sign_of_data(own, rows)):
        raise NoHeaderError(name, grid.origin, grid.lines[position], sign)
    return Header(titles, full, position, end)


def header_position(grid: Grid) -> int:
    """The first row that has a name for nearly every column with values. Titles and groups have fewer."""
    rows = grid.rows()
    counts = grid.filled[: len(rows)].tolist()
    usual = Counter(reversed(counts)).most_common(1)[0][0]
    top = range(min(len(rows), _MAX_ABOVE))
    position = next((n for n in top if counts[n] > usual / 2 and counts[n] >= min(usual, 2)), 0)
    if position and _lacks_index(rows[position - 1], rows[position:]) and not grid.after_gap[position]:
        return position - 1
    for n in range(position + 1, len(top) - 1):
        cells, above = rows[n], rows[position][: grid.sizes[position]]
        has_index = counts[n] > 2 and not above[0] and counts[position] > 1
        fuller = counts[n] > len(set(above) - {""}) + has_index
        apart = grid.lines[position] + 1 < grid.lines[n] or counts[position] < usual * 0.75
        grouped = len(set(above)) < len(above) and heads_values(cells, rows[n + 1 :])
        if fuller and (apart or grouped) and not any(map(is_value, cells)):
            position = n
        elif counts[n] >= usual:
            break
    return position


def _lacks_index(cells: Cells, rows: Sequence[Cells]) -> bool:
    """Whether this is the header of two columns as pandas and R write it, with no name for the first."""
    if len(cells) != 2 or cells[0]:
        return False
    return any(map(is_value, rows[0])) or all(re.search(r"\d", row[0]) for row in rows)


def _under_groups(titles: Cells, above: Cells) -> list[str]:
    """Titles that repeat are told apart by the group above them, whose name stands at its start."""
    groups: list[str] = []
    for cell in above:
        groups.append(cell or "".join(groups[-1:]))
    repeated = {title for title, count in Counter(filter(None, titles)).items() if count > 1}
    needed = {group for group, title in zip(groups, titles, strict=True) if title in repeated}
    if len(set(above) - {""}) < 2:
        return list(titles)
    return [
        f"{group} {title}" if title and group in needed - {title} else title or cell
        for title, cell, group in zip(titles, above, groups, strict=True)
    ]


def _continues(titles: Cells, rows: Sequence[Cells]) -> bool:
    """Whether the first of `rows` still belongs to the header, as units do, or a survey's questions."""
    if len(rows) < 3 or not heads_values(cells := rows[0], below := rows[1 + (len(rows) > 3) :]):
        return False
    # A row of data with a word among its numbers has a name too.
    words = set(over_values(cells, below)) - PLACEHOLDERS
    if all(cell in PLACEHOLDERS or cell[0] in "([{" or cell in words for cell in cells):
        return True
    fills_gaps = not cells[0] and any(cell and not title for cell, title in zip(cells, titles, strict=True))
    return not any(map(is_value, cells)) and (fills_gaps or bool(words.intersection(titles)))


def _over_details(titles: Cells, details: Cells) -> list[str]:
    """A question's number gives way to its text, and one over several columns to each one's answer."""
    full = []
    for title, following, detail in zip(titles, [*titles[1:], "end"], details, strict=True):
        is_number = re.fullmatch(r"Q[\d_.]+", title) and " " in detail
        full.append(detail if detail[:1].isalpha() and (is_number or not (title and following)) else title)
    return full


def sign_of_data(titles: Cells, rows: Sequence[Cells]) -> str:
    """Why this row is no header. Years, days and rising numbers may head columns of something else."""
    written = list(filter(None, titles[1:]))
    numbers = [float(text) for text in written if re.fullmatch(r"\d+(\.\d+)?", text, re.ASCII)]
    rising = len(numbers) == len(written) > 2 and numbers == sorted(set(numbers))
    numbered = rising and (not titles[0] or all(map(str.isdigit, written)))
    rows = [cells for cells in rows if not set(titles).issuperset(filter(None, cells))]
    words = [title for title in over_values(titles, rows) if title not in PLACEHOLDERS]
    for title, column in zip(titles, zip(*rows, strict=True), strict=False):
        below = set(column) - PLACEHOLDERS
        if not is_value(title):
            if not words and (sign := _likeness(title, below)):
                return sign
        elif any(map(is_value, below)) and not numbered:
            period = next((pattern for pattern in _PERIODS if pattern.fullmatch(title)), None)
            if period is None or all(map(period.fullmatch, below)):
                return f"{title!r} is a value"
    return "" if words or not rows else _among_names(titles, rows)


def _likeness(title: str, below: set[str]) -> str:
    if len(below) > 1 and title in below:
        return f"{title!r} is also a value in its column"
    if len(below) > 1 and (shape := _shape(title)) and all(_shape(text) == shape for text in below):
        return f"{title!r} is written like the values under it"
    return ""


def _shape(text: str) -> str:
    """What addresses have in common, or codes such as "AB-102". Words, and titles such as "Q1", have none."""
    if address := _ADDRESS.fullmatch(text):
        return address.lastgroup or ""
    return re.sub("[A-Za-z]", "a", re.sub(r"\d", "0", text)) if re.search(r"\d{3}", text) else ""


def _among_names(titles: Cells, rows: Sequence[Cells]) -> str:
    """Words alone are told from a header only by knowing them: "Paris" over "London"."""
    kinds = list(map(_kind_of_name, titles))
    for title, kind, column in zip(titles, kinds, zip(*rows, strict=True), strict=False):
        # Days or people may head the columns of a rota, but then there are several.
        if kind and (kinds.count(kind) == 1 or len(titles) == 2) and kind in map(_kind_of_name, column):
            return f"{title!r} is a {kind}, as values under it are"
    return ""


def _kind_of_name(text: str) -> str | None:
    """A person is known by the first name."""
    kinds = _proper_names()
    return kinds.get(text.lower()) or (
        "name" if kinds.get(text.lower().partition(" ")[0]) == "name" else None
    )


@cache
def _proper_names() -> dict[str, str]:
    lists = tomllib.loads(_PROPER_NAMES.read_text(encoding="utf-8"))
    kinds = {name.replace("_", " "): kind for kind, names in lists.items() for name in names.split()}
    return kinds | dict.fromkeys(GIVEN_NAMES - _ALSO_TITLES, "name") | dict.fromkeys(MONTHS, "month")


def check_headers(sheets: Sequence[Sheet]) -> None:
    """Refuses a table whose header is one of the values by which another table refers to its rows."""
    titles = {title for sheet in sheets if sheet.header for title in sheet.columns if not is_value(title)}
    for other, column in ((sheet, c) for sheet in sheets for c in sheet.columns.values()):
        for title in sorted(titles.intersection(column.texts)):
            values = set(column.texts) - PLACEHOLDERS - {title}
            for sheet in (s for s in sheets if s.header and s is not other and title in s.columns):
                if 2 * len(values.intersection(sheet.columns[title].texts)) > len(values):
                    sign = f"{title!r} is a value in {other.name}, like those under it"
                    raise NoHeaderError(sheet.name, sheet.origin, sheet.header, sign)
