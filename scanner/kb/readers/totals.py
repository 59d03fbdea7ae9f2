"""Tells the rows that sum up a table from its data, by what they are called and by doing the sum."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner.kb.numbering import Mask, Numbers
from scanner.kb.readers.grid import Grid
from scanner.kb.readers.sheet import TextColumn
from scanner.kb.readers.values import PLACEHOLDERS, Spelling, is_value, value_reader

Floats = NDArray[np.float64]

_TOTAL = re.compile(
    r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|gesamt|итого|合计|总计):?", re.IGNORECASE
)
_LOOSE = re.compile(r"all( \w+)?|overall|combined|ytd", re.IGNORECASE)
_SUM = re.compile(rf"{_TOTAL.pattern}( .{{1,40}})?|.{{1,40}} (sub)?totals?:?|{_LOOSE.pattern}", re.IGNORECASE)
_HINT = re.compile("tota|sum|gesamt|итого|计|all|combined|ytd")
"""What every such name has in lower case. One search of a whole column is quicker than a match a cell."""
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "average|avg|mean": np.mean,
    "median": np.median,
    "max(imum)?|highest": np.max,
    "min(imum)?|lowest": np.min,
    "count|n": len,
    "std|st(andard|d)?.? ?dev(iation)?|sd": lambda numbers: np.std(numbers, ddof=1),
}
_BALANCE = re.compile(r"(net|balance|difference|profit|remaining|surplus|summary)\b", re.IGNORECASE)
_ROUNDING = 0.002
_MAX_CLOSING = 10
_MAX_UNNAMED = 1000


def summary_rows(body: Grid, rows: Numbers) -> list[int]:
    """Those of `rows` that are totals or subtotals, or the averages and the like that close the table."""
    statistics = _statistics(body, rows)
    rows = rows[: len(rows) - len(statistics)]
    totals = _totals(body, rows)
    return sorted([*totals, *_after_total(body, rows, totals), *statistics])


def _totals(body: Grid, rows: Numbers) -> list[int]:
    if len(rows) < 2:
        return []
    words = {at: _words(body.row(rows[at])) for at in _candidates(body, rows)}
    words = {at: found for at, found in words.items() if len(found) < body.filled[rows[at]]}
    named = {at: found for at, found in words.items() if found and _SUM.fullmatch(found[0])}
    unnamed = {at: found for at, found in words.items() if not found}
    has_names = any(_words(body.row(rows[at])) for at in (0, len(rows) // 2))
    if unnamed and has_names:
        places = _proven(body, rows, dict(sorted((named | unnamed).items())))
        if not unnamed.keys().isdisjoint(places):
            return rows[places].tolist()
    return rows[_proven(body, rows, named)].tolist() if named else []


def _proven(body: Grid, rows: Numbers, words: dict[int, list[str]]) -> list[int]:
    """Those of the candidates, given by their place in `rows` and their words, that are sums of the rest."""
    places = np.array(list(words))
    given, agreed, small = np.zeros((3, len(places)), int)
    for column in _numeric(body, rows[places]):
        tests = np.any([_compared(cells, places) for cells in _readings(column, rows)], axis=0)
        given, agreed, small = given + tests[0], agreed + tests[1], small + tests[2]
    closing = places >= len(rows) - np.arange(len(places), 0, -1)
    counts = np.array(list(map(len, words.values())))
    unnamed = counts == 0
    proven = (agreed > 0) & (np.where(closing & unnamed, 3, 2) * agreed >= given)

    # Any one row may chance to be the sum of two others. So a loose name, or none, needs more than that.
    is_scheme = proven.sum() > 1 and proven[unnamed].all() and proven[closing].any()
    at_end = (closing & (places > 2)) | ((places == 0) & ~unnamed)
    convincing = (unnamed | ((counts == 1) & (2 * agreed > given))) & (at_end | is_scheme)
    proven &= convincing | np.array(list(map(_is_explicit, words.values())))

    # At the end, the name is enough, unless the row is full and too small for a total: there is a firm Total.
    plain = np.array([bool(_TOTAL.fullmatch(" ".join(found))) for found in words.values()])
    return places[proven | (closing & plain & (places > 0) & (small < len(body.columns) - 1))].tolist()


def _is_explicit(words: list[str]) -> bool:
    """Whether a row is just called "Total", or has one name with that word in it."""
    return bool(
        words and (_TOTAL.fullmatch(words[0]) or (len(words) == 1 and not _LOOSE.fullmatch(words[0])))
    )


def _candidates(body: Grid, rows: Numbers) -> list[int]:
    """The last rows, those named like totals, and those with no name at all if they are few."""
    found = np.zeros(len(rows), bool)
    found[-2:] = True
    leading = [column for column in body.columns if any(column.texts)][:3]
    for column in leading:
        if _HINT.search("\n".join(column.texts).lower()):
            codes = [code for code, text in enumerate(column.texts) if _SUM.fullmatch(text)]
            found |= np.isin(column.codes[rows], codes)
    blank = leading[0].blank[rows]
    return (found | blank if blank.sum() <= min(len(rows) / 3, _MAX_UNNAMED) else found).nonzero()[0].tolist()


def _statistics(body: Grid, rows: Numbers) -> list[int]:
    """Somebody may be called Max, so a row of that name must come with others, or be set apart."""
    functions: dict[int, Callable[[Floats], Any]] = {}
    for row in rows[: -_MAX_CLOSING - 1 : -1].tolist():
        title = " ".join(_words(body.row(row)))
        named = (
            f
            for name, f in _STATISTICS.items()
            if re.fullmatch(rf"(?i)(\w+ )?({name})\.?(?-i: [a-z]+)?:?", title)
        )
        if not (function := next(named, np.sum if _SUM.fullmatch(title) else None)):
            break
        functions[row] = function
    if set(functions.values()) <= {np.sum}:
        return []
    data, votes = rows[: -len(functions)], dict.fromkeys(functions, 0)
    for column in _numeric(body, np.array(list(functions))):
        readings = [(c, c[data][~np.isnan(c[data])]) for c in _readings(column, np.arange(len(body)))]
        for row, function in functions.items():
            fits = (len(known) > 1 and _rounds_to(function(known), cells[row]) for cells, known in readings)
            votes[row] += 0 if column.blank[row] else 1 if any(fits) else -1
    first = min((row for row, balance in votes.items() if balance > 0), default=len(body))
    found = [row for row in functions if row >= first]
    return (
        found if len(found) > 1 or (found and (functions[first] is np.mean or body.after_gap[first])) else []
    )


def _rounds_to(exact: float, shown: float) -> bool:
    return any(math.isclose(round(exact, places), shown) for places in range(10))


def _after_total(body: Grid, rows: Numbers, totals: list[int]) -> list[int]:
    """The few rows under a closing total that are remarks or further sums, such as "Tax" and "Net"."""
    for total in totals[-_MAX_CLOSING:]:
        first = next(column for column in body.columns if any(column.texts))
        after = [row for row in rows[rows > total][: 2 * _MAX_CLOSING].tolist() if row not in totals]
        if len(after) > min(_MAX_CLOSING, len(rows) - len(after) - len(totals)):
            continue
        titles = [" ".join(_words(body.row(row))) for row in after]
        is_indented = first.blank[[total, *after]].all() and not first.blank[rows[rows < total]].any()
        # One "Net pay" under a total may be a later entry.
        has_sums = len(totals) > 1 or body.after_gap[[total, *after[:1]]].any()
        if is_indented or all(
            title.count(" ") > 1
            if body.filled[row] == 1
            else has_sums and (_BALANCE.match(title) or _SUM.fullmatch(title))
            for row, title in zip(after, titles, strict=True)
        ):
            return after
    return []


def _words(cells: list[str]) -> list[str]:
    return [c for c in cells if c not in PLACEHOLDERS and re.search(r"[^\W\d]", c) and not is_value(c)]


def _numeric(body: Grid, rows: Numbers) -> Iterator[TextColumn]:
    for column in body.columns:
        if any(is_value(column.texts[code]) for code in set(column.codes[rows].tolist())):
            yield column


def _readings(column: TextColumn, rows: Numbers) -> Iterator[Floats]:
    """The column's numbers under each decimal mark, which is not settled yet."""
    for spelling in (Spelling("number", "."), Spelling("number", ",")):
        yield np.array(list(map(value_reader(spelling), column.texts)), np.float64)[column.codes[rows]]


def _compared(cells: Floats, places: Numbers) -> list[Mask]:
    """Whether each place has a number; that sums up the rows above, below or all; that is too small to."""
    stated, data = cells[places], cells.copy()
    data[places] = np.nan
    sums, counts = np.nancumsum(data), np.cumsum(~np.isnan(data))
    blocks, sizes = (np.diff([0, *running[places], running[-1]]) for running in (sums, counts))
    fits = np.zeros(len(places), bool)
    for total, size in (
        (blocks[:-1], sizes[:-1]),
        (blocks[1:], sizes[1:]),
        (sums[places], counts[places]),
        (sums[-1], counts[-1]),
    ):
        fits |= np.isclose(stated, total, rtol=_ROUNDING) & (size > 1) & (stated != 0)
    # The subtotal of one row proves nothing alone, but counts where others bear the scheme out.
    fits |= fits.any() & (sizes[:-1] == 1) & (stated == blocks[:-1])
    largest = np.nanmax(data, initial=0) if np.nanmin(data, initial=0) >= 0 else 0
    return [~np.isnan(stated), fits, (stated > 0) & (stated < largest)]
