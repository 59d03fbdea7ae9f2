"""The relational operations, on tables held as one array for each column."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from scanner.errors import LimitError
from scanner.funql.core import Aggregate
from scanner.kb.store import Cells

Table = dict[str, Cells]
Positions = NDArray[np.intp]

MAX_EXTRA_ROWS = 20_000_000
_MANY = 500


class Budget:
    """Counts the rows that one query's joins make beyond those that they are given.

    Following a property is free on a knowledge base of any size. Pairing all with all is not.
    """

    def __init__(self) -> None:
        self.left = MAX_EXTRA_ROWS

    def spend(self, rows: int) -> None:
        self.left -= max(rows, 0)
        if self.left < 0:
            raise LimitError(f"the joins make more than {MAX_EXTRA_ROWS:,} combinations of values")


def size(table: Table) -> int:
    return len(next(iter(table.values())))


def take(table: Table, rows: Positions | NDArray[np.bool_]) -> Table:
    return {name: cells[rows] for name, cells in table.items()}


def run_starts(ordered: Cells) -> NDArray[np.bool_]:
    """Marks the first of each run of equal cells."""
    first = np.empty(len(ordered), bool)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def codes(columns: Sequence[Cells]) -> Cells:
    """One number for each row, equal where the rows are equal and ordered as they are."""
    if len(columns) == 1:
        return columns[0]
    if (packed := _packed(columns)) is not None:
        return packed
    order = np.lexsort(columns[::-1])
    combined = np.empty(len(order))
    combined[order] = _new_rows([cells[order] for cells in columns]).cumsum()
    return combined


def _packed(columns: Sequence[Cells]) -> Cells | None:
    """`codes` with no sort, for many rows of whole numbers that fit side by side in one."""
    if len(columns[0]) < _MANY:
        return None
    packed, room = np.zeros(len(columns[0])), 2.0**53
    for cells in columns:
        least, most = float(cells.min()), float(cells.max())
        room /= most - least + 1
        if not (room >= 1 and (np.floor(cells) == cells).all()):
            return None
        packed *= most - least + 1
        packed += cells - least
    return packed


def _new_rows(ordered: Iterable[Cells]) -> NDArray[np.bool_]:
    return reduce(or_, map(run_starts, ordered))


def distinct(table: Table) -> Table:
    if size(table) < 2:
        return table
    if len(table) == 1:
        ((name, cells),) = table.items()
        ordered = np.sort(cells)
        return {name: ordered[run_starts(ordered)]}
    if (packed := _packed(list(table.values())[::-1])) is not None:
        order = packed.argsort()
        return take(table, order[run_starts(packed[order])])
    table = take(table, np.lexsort(tuple(table.values())))
    return take(table, _new_rows(table.values()))


def matches(cells: Cells, ordered: Cells, budget: Budget | None = None) -> tuple[Positions, Positions]:
    """The positions (i, j) at which `cells[i] == ordered[j]`."""
    starts = ordered.searchsorted(cells)
    if len(cells) == 1:
        partners = np.arange(starts[0], ordered.searchsorted(cells[0], "right"))
        return np.zeros(len(partners), np.intp), partners
    if len(ordered) and not (ordered.take(starts + 1, mode="wrap") == cells).any():
        # No cell has a second partner, as with most attributes, which saves the second search.
        rows = (ordered.take(starts, mode="clip") == cells).nonzero()[0]
        return rows, starts[rows]
    stops = ordered.searchsorted(cells, "right")
    counts = stops - starts
    ends = counts.cumsum()
    total = int(ends[-1]) if len(ends) else 0
    (budget or Budget()).spend(total - len(cells) - len(ordered))
    left = np.arange(len(cells)).repeat(counts)
    return left, np.arange(total) + (stops - ends)[left]


def contained(cells: Cells, ordered: Cells) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(cells), bool)
    return ordered.take(ordered.searchsorted(cells), mode="clip") == cells


def _shared(left: Table, right: Table) -> tuple[Cells, Cells]:
    """For the rows of both tables, codes of the columns that they share."""
    names = [name for name in left if name in right]
    if len(names) == 1:
        return left[names[0]], right[names[0]]
    if not names:
        return np.zeros(size(left)), np.zeros(size(right))
    both = codes([np.concatenate([left[name], right[name]]) for name in names])
    return both[: size(left)], both[size(left) :]


def semijoin(left: Table, right: Table, keep: bool = True) -> Table:
    """The rows of `left` that have a partner in `right`; or, unless `keep`, those that have none."""
    ours, theirs = _shared(left, right)
    found = contained(ours, np.sort(theirs))
    return take(left, found if keep else ~found)


def join(left: Table, right: Table, budget: Budget) -> Table:
    if right.keys() <= left.keys():
        return semijoin(left, right)
    if left.keys() <= right.keys():
        return semijoin(right, left)
    ours, theirs = _shared(left, right)
    order = theirs.argsort()
    rows, partners = matches(ours, theirs[order], budget)
    return take(right, order[partners]) | take(left, rows)


def optional_join(left: Table, right: Table, budget: Budget) -> Table:
    joined, alone = join(left, right, budget), semijoin(left, right, keep=False)
    missing = np.full(size(alone), np.nan)
    return {name: np.concatenate([cells, alone.get(name, missing)]) for name, cells in joined.items()}


def group(table: Table, keys: Sequence[str], function: Aggregate, over: str, column: str) -> Table:
    if not size(table):
        zero = not keys and function in ("count", "sum")
        return {name: table[name] for name in keys} | {column: np.zeros(int(zero))}
    cells, scale, adds = table[over], 1.0, function in ("sum", "avg")
    if adds:
        cells, scale = _in_whole_units(cells)
    # Where adding cannot be exact, doing it in order of size still gives equal sums for equal numbers.
    if keys:
        groups = codes([table[name] for name in keys])
        order = np.lexsort((cells, groups)) if adds else groups.argsort()
        cells, starts = cells[order], run_starts(groups[order]).nonzero()[0]
        table = {name: table[name][order[starts]] for name in keys}
    else:
        cells, starts, table = np.sort(cells) if adds else cells, np.zeros(1, np.intp), {}
    if function in ("min", "max"):
        return table | {column: (np.minimum if function == "min" else np.maximum).reduceat(cells, starts)}
    counts = np.concatenate([starts[1:], [float(len(cells))]]) - starts
    if not adds:
        return table | {column: counts}
    with np.errstate(all="ignore"):
        sums = np.add.reduceat(cells, starts)
    if not np.isfinite(sums).all():
        raise LimitError("a sum is too large for a floating-point number")
    return table | {column: sums / (counts * scale if function == "avg" else scale)}


def _in_whole_units(cells: Cells) -> tuple[Cells, float]:
    """Decimals times a scale at which they add exactly, so that 0.1 + 0.2 ties with 0.3; or else as given."""
    if np.abs(cells).max() < 2**53:
        for scale in (1.0, 1e2, 1e4, 1e6):
            units = np.rint(cells * scale)
            if (units / scale == cells).all() and np.abs(units).sum() < 2**53:
                return units, scale
    return cells, 1.0


def top(table: Table, keys: Sequence[str], by: str, descending: bool, limit: int) -> Table:
    if size(table) <= limit:
        return table
    cells = -table[by] if descending else table[by]
    if not keys:
        return take(
            table, cells <= (cells.min() if limit == 1 else np.partition(cells, limit - 1)[limit - 1])
        )
    groups = codes([table[name] for name in keys])
    order = np.lexsort((cells, groups))
    new_group, positions = run_starts(groups[order]), np.arange(len(order))
    group_start = np.maximum.accumulate(positions * new_group)
    tie_start = np.maximum.accumulate(positions * (new_group | run_starts(cells[order])))
    return take(table, order[tie_start - group_start < limit])
