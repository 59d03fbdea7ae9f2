"""Tells the rows that sum up a table from its data, by what they are called and by doing the sum."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scanner.kb.builder import Numbers
from scanner.kb.readers.sheet import TextColumn
from scanner.kb.readers.values import PLACEHOLDERS, Spelling, is_value, value_reader

_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
_MEAN = re.compile(r"(average|avg\.?|mean):?", re.IGNORECASE)
_SUMMARY = re.compile(
    rf"{_TOTAL.pattern}( .{{1,40}})?|.{{1,40}} (sub)?total:?|{_MEAN.pattern}", re.IGNORECASE
)
_ROUNDING = 0.002


def summary_rows(columns: list[TextColumn], rows: Numbers) -> list[int]:
    """Those of `rows` that are totals, subtotals or a closing average."""
    named = np.zeros(len(rows), bool)
    named[-2:] = True
    for column in columns[:2]:
        codes = [code for code, text in enumerate(column.texts) if _SUMMARY.fullmatch(text)]
        named |= np.isin(column.codes[rows], codes)
    titles = {at: title for at in named.nonzero()[0].tolist() if (title := _title(columns, rows[at]))}
    if not titles:
        return []
    places, means = np.array(list(titles)), np.array([bool(_MEAN.fullmatch(t)) for t in titles.values()])
    given, agreed, small = np.zeros((3, len(places)), int)
    for column in columns:
        if any(is_value(column.texts[code]) for code in set(column.codes[rows[places]].tolist())):
            tests = np.any([_compared(cells, places, means) for cells in _readings(column, rows)], axis=0)
            given, agreed, small = given + tests[0], agreed + tests[1], small + tests[2]
    # At the end, the name is enough, unless the row is full and too small for a total: there is a firm Total.
    closing = places >= len(rows) - np.arange(len(places), 0, -1)
    plain = np.array([bool(_TOTAL.fullmatch(title)) for title in titles.values()])
    trusted = closing & plain & (places > 0) & (small < len(columns) - 1)
    return rows[places[trusted | ((agreed > 0) & (2 * agreed >= given) & (closing | ~means))]].tolist()


def _title(columns: list[TextColumn], row: int) -> str:
    """The row's one word, if that is a summary's and has values beside it."""
    cells = [text for column in columns if (text := column.texts[column.codes[row]])]
    words = [cell for cell in cells if cell not in PLACEHOLDERS and not is_value(cell)]
    return words[0] if len(words) == 1 < len(cells) and _SUMMARY.fullmatch(words[0]) else ""


def _readings(column: TextColumn, rows: Numbers) -> Iterator[NDArray[np.float64]]:
    """The column's numbers under each decimal mark, which is not settled yet."""
    for spelling in (Spelling("number", "."), Spelling("number", ",")):
        yield np.array(list(map(value_reader(spelling), column.texts)), np.float64)[column.codes[rows]]


def _compared(
    cells: NDArray[np.float64], places: Numbers, means: NDArray[np.bool_]
) -> list[NDArray[np.bool_]]:
    """Whether each place has a number; that sums up the rows above, below or all; that is too small to."""
    stated, data = cells[places], cells.copy()
    data[places] = np.nan
    sums, counts = np.nancumsum(data), np.cumsum(~np.isnan(data))
    blocks, sizes = (np.diff([0, *running[places], running[-1]]) for running in (sums, counts))
    fits = np.zeros(len(places), bool)
    for total, size in ((blocks[:-1], sizes[:-1]), (blocks[1:], sizes[1:]), (sums[-1], counts[-1])):
        expected = np.where(means, total / np.maximum(size, 1), total)
        fits |= np.isclose(stated, expected, rtol=_ROUNDING) & (size > 1) & (stated != 0)
    largest = np.nanmax(data, initial=0) if np.nanmin(data, initial=0) >= 0 else 0
    return [~np.isnan(stated), fits, (stated > 0) & (stated < largest)]
