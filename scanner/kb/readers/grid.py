"""Finds the table among the rows of a file or worksheet: under titles, above totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from scanner.errors import KBError
from scanner.kb.builder import Numbers
from scanner.kb.readers.sheet import Row, Sheet, TextColumn, clean, to_columns
from scanner.kb.readers.totals import summary_rows
from scanner.kb.readers.values import PLACEHOLDERS, is_value
from scanner.schema.tables import Table

SAMPLE = 100
"""How many rows decide the layout of a file."""
_MAX_ABOVE = 30
_ADDRESS = re.compile(r"(?P<mail>[^@\s]+@[\w-]+\.[\w.-]+)|(?P<web>https?://\S+)")
_PERIODS = re.compile(r"(1[89]|20)\d\d"), re.compile(r"(1[89]|20)\d\d[-/].*")


def find_table(name: str, origin: str, rows: Iterable[Row], stated: Table, notes: list[str]) -> Sheet | None:
    """The table in `rows`, or None if they are all blank. `notes` is told of each row that is left out."""
    filled = (row for row in rows if any(row[1]))
    sample = [(line, [clean(cell) for cell in cells]) for line, cells in islice(filled, SAMPLE)]
    sample = [row for row in sample if any(row[1])]
    if not sample:
        return None
    if stated.columns and stated.header is None:
        header, start, guessed = list(stated.columns), 0, 0
    else:
        position = _header_position(name, origin, sample, stated)
        header, start = list(stated.columns or sample[position][1]), position + 1
        guessed = sample[position][0] if stated.header is None else 0
        if position:
            notes.append(
                f"{origin} {sample[position][0]}: took this as the header, and skipped what is above"
            )
        if stated.header is None and _is_units(sample[start:]):
            notes.append(f"{origin} {sample[start][0]}: skipped this row of units")
            start += 1
    short: list[int] = []
    body = _fitted(chain(sample[start:], filled), len(header), origin, short)
    lines, columns = to_columns(body, len(header), origin)
    kept = _data_rows(origin, header, lines.tolist(), columns, notes)
    if not kept.all():
        lines, columns = lines[kept], [column.take(kept.nonzero()[0]) for column in columns]
    if len(padded := np.intersect1d(short, lines)):
        notes.append(f"{origin} {padded[0]}: {len(padded):,} rows end early; their last values are missing")
    return Sheet(name, origin, _named(header, columns), lines, header=guessed, typed=True)


def check_headers(sheets: Sequence[Sheet]) -> None:
    """Refuses a table whose header is one of the values by which another table refers to its rows."""
    titles = {title for sheet in sheets if sheet.header for title in sheet.columns}
    for other, column in ((sheet, c) for sheet in sheets for c in sheet.columns.values()):
        for title in sorted(titles.intersection(column.texts)):
            values = set(column.texts) - PLACEHOLDERS - {title}
            for sheet in (s for s in sheets if s.header and s is not other and title in s.columns):
                if not is_value(title) and 2 * len(values.intersection(sheet.columns[title].texts)) > len(
                    values
                ):
                    sign = f"{title!r} is a value in {other.name}, like those under it"
                    raise no_header(sheet.name, sheet.origin, sheet.header, sign)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _header_position(name: str, origin: str, sample: Sequence[Row], stated: Table) -> int:
    """The first row that has a name for nearly every column with values. Titles and groups have fewer."""
    if stated.header is not None:
        if (position := next((n for n, row in enumerate(sample) if row[0] == stated.header), None)) is None:
            raise KBError(
                f"{origin} {stated.header}: this is to be the header, but it is blank or too far down"
            )
        return position
    counts = [_filled(cells) for _, cells in sample]
    usual = Counter(reversed(counts)).most_common(1)[0][0]
    top = range(min(len(sample), _MAX_ABOVE))
    position = next((n for n in top if counts[n] > usual / 2 and counts[n] >= min(usual, 2)), 0)
    for n in range(position + 1, len(top) - 1):
        cells = sample[n][1]
        above = sample[position][1]
        fuller = counts[n] > len(set(above) - {""}) + (
            counts[n] > 2 and not above[0] and counts[position] > 1
        )
        apart = sample[position][0] + 1 < sample[n][0] or counts[position] < usual * 0.75
        grouped = len(set(above)) < len(above) and _tops_values(cells, sample[n + 1 :])
        if fuller and (apart or grouped) and not any(map(is_value, cells)):
            position = n
        elif counts[n] >= usual:
            break
    line, header = sample[position]
    if sign := _sign_of_data(header, [cells for _, cells in sample[position + 1 :]]):
        raise no_header(name, origin, line, sign)
    return position


def no_header(name: str, origin: str, line: int, sign: str) -> KBError:
    return KBError(
        f"{origin} {line}: {sign}, so the header seems to be missing; add one, or "
        f'in the domain file set columns = [...] or header = {line} under [tables."{name}"]'
    )


def _sign_of_data(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Why this row is no header. Years, days and rising numbers may head columns of something else."""
    numbers = [int(text) for text in header[1:] if text.isdecimal() and len(text) < 10]
    numbered = len(numbers) == len(header) - 1 > 2 and numbers == sorted(set(numbers))
    rows = [cells for cells in rows if not set(header).issuperset(filter(None, cells))]
    for number, cell in enumerate(header):
        below = {cells[number] for cells in rows if number < len(cells)} - PLACEHOLDERS
        if not is_value(cell):
            if cell in below and len(below) > 1:
                return f"{cell!r} is also a value in its column"
            if len(below) > 1 and (shape := _shape(cell)) and all(_shape(text) == shape for text in below):
                return f"{cell!r} is written like the values under it"
        elif any(map(is_value, below)) and not numbered:
            period = next((pattern for pattern in _PERIODS if pattern.fullmatch(cell)), None)
            if period is None or all(map(period.fullmatch, below)):
                return f"{cell!r} is a value"
    return ""


def _shape(text: str) -> str:
    """What addresses have in common, or codes such as "AB-102". Words, and titles such as "Q1", have none."""
    if address := _ADDRESS.fullmatch(text):
        return address.lastgroup or ""
    return re.sub("[A-Za-z]", "a", re.sub(r"\d", "0", text)) if re.search(r"\d{3}", text) else ""


def _tops_values(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether `cells` has words over each column of numbers or dates in `below`, and there is one."""
    tops = []
    for number, cell in enumerate(cells):
        texts = {row[number] for _, row in below if number < len(row)} - PLACEHOLDERS
        if texts and all(map(is_value, texts)):
            tops.append(cell)
    return not any(map(is_value, tops)) and not PLACEHOLDERS.issuperset(tops)


def _is_units(rows: Sequence[Row]) -> bool:
    if len(rows) < 3 or not _tops_values(rows[0][1], rows[1:]):
        return False
    # A row of data with a word among its numbers has a name too.
    pairs = zip(rows[0][1], rows[1][1], strict=False)
    return all(cell in PLACEHOLDERS or cell[0] in "([" or is_value(under) for cell, under in pairs)


def _fitted(rows: Iterable[Row], width: int, origin: str, short: list[int]) -> Iterator[Row]:
    for row in rows:
        line, cells = row
        if len(cells) == width:
            yield row
        elif len(cells) < width:
            short.append(line)
            yield line, [*cells, *[""] * (width - len(cells))]
        elif any(map(clean, cells[width:])):
            raise KBError(f"{origin} {line}: the row has {len(cells)} cells, and the header {width}")
        else:
            yield line, cells[:width]


def _data_rows(
    origin: str, header: list[str], lines: list[int], columns: list[TextColumn], notes: list[str]
) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Marks the rows that are not blank, the header again, a total, or a footnote set apart at the end."""
    counts = sum((~column.holds("") for column in columns), np.zeros(len(lines), int))
    kept = counts > 0
    if len(columns) > 1:
        kept &= ~np.logical_and.reduce([c.holds(title) for c, title in zip(columns, header, strict=True)])
    rows = kept.nonzero()[0]
    wide = rows[counts[rows] > 1]
    if len(wide) and wide[-1] != rows[-1]:
        after = rows[rows > wide[-1]]
        first = next(text for c in columns if (text := c.texts[c.codes[after[0]]]))
        remark = lines[after[0]] > lines[wide[-1]] + 1 or re.match(r"[#*(]|\w+: ", first)
        if remark and len(after) <= 10 and np.median(counts[rows]) > 1:
            notes.append(f"{origin} {lines[after[0]]}: skipped the notes from here to the end")
            kept[after], rows = False, rows[: -len(after)]
    _check_single(origin, lines, columns, rows)
    if totals := summary_rows(columns, rows):
        more = f", and {len(totals) - 1:,} more" * (len(totals) > 1)
        notes.append(f"{origin} {lines[totals[0]]}: skipped this row of totals{more}")
        kept[totals] = False
    return kept


def _check_single(origin: str, lines: list[int], columns: list[TextColumn], rows: Numbers) -> None:
    """Refuses a second table under the first: after a gap, words where there were numbers, then data."""

    def row(at: int) -> Row:
        return lines[rows[at]], [column.texts[column.codes[rows[at]]] for column in columns]

    gaps = (np.diff(np.array(lines)[rows]) > 1).nonzero()[0] + 1
    for gap in gaps[:SAMPLE].tolist() if 3 * len(gaps) < len(rows) else ():
        at = gap + (_filled(row(gap)[1]) == 1)
        if at + 1 < len(rows) and _filled(cells := row(at)[1]) > 1 and not any(map(is_value, cells)):
            above = [row(n) for n in range(min(gap, SAMPLE))]
            if _tops_values(cells, above) and any(map(is_value, row(at + 1)[1])):
                raise KBError(
                    f"{origin} {row(at)[0]}: a second table seems to start here; give it a file or sheet of"
                    " its own, or else remove the blank row above"
                )


def _named(header: list[str], columns: list[TextColumn]) -> dict[str, TextColumn]:
    """A column with no name and no values is dropped. Names differ in more than case, as SQL needs."""
    named: dict[str, TextColumn] = {}
    taken: set[str] = set()
    for number, (title, column) in enumerate(zip(header, columns, strict=True), 1):
        if title or any(column.texts):
            title = " ".join(title.split()) or f"column {number}"
            while title.lower() in taken:
                title = f"{title} {number}"
            named[title] = column
            taken.add(title.lower())
    return named
