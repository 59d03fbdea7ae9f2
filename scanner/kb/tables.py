"""The relational operations, on tables held as one array for each column."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scanner.errors import LimitError
from scanner.funql.core import Aggregate
from scanner.kb.store import Cells

Table = dict[str, Cells]
Positions = NDArray[np.intp]

MAX_ROWS = 100_000_000
"""The most rows that a join may make: about 3 GB."""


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
    combined = columns[0]
    for cells in columns[1:]:
        distinct_cells, ranks = np.unique(cells, return_inverse=True)
        combined = np.unique(combined, return_inverse=True)[1] * float(len(distinct_cells)) + ranks
    return combined


def distinct(table: Table) -> Table:
    if size(table) < 2:
        return table
    if len(table) == 1:
        ((name, cells),) = table.items()
        ordered = np.sort(cells)
        return {name: ordered[run_starts(ordered)]}
    table = take(table, np.lexsort(tuple(table.values())))
    return take(table, np.logical_or.reduce([run_starts(cells) for cells in table.values()]))


def matches(cells: Cells, ordered: Cells) -> tuple[Positions, Positions]:
    """The positions (i, j) at which `cells[i] == ordered[j]`."""
    starts = ordered.searchsorted(cells)
    counts = ordered.searchsorted(cells, "right") - starts
    ends = counts.cumsum()
    total = ends[-1] if len(ends) else 0
    if total > MAX_ROWS:
        raise LimitError(f"the query needs {total:,} rows at once, and the limit is {MAX_ROWS:,}")
    left = np.arange(len(cells)).repeat(counts)
    return left, np.arange(total) + (starts + counts - ends)[left]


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


def join(left: Table, right: Table) -> Table:
    if right.keys() <= left.keys():
        return semijoin(left, right)
    ours, theirs = _shared(left, right)
    order = theirs.argsort()
    rows, partners = matches(ours, theirs[order])
    return take(right, order[partners]) | take(left, rows)


def optional_join(left: Table, right: Table) -> Table:
    joined, alone = join(left, right), semijoin(left, right, keep=False)
    missing = np.full(size(alone), np.nan)
    return {name: np.concatenate([cells, alone.get(name, missing)]) for name, cells in joined.items()}


def group(table: Table, keys: Sequence[str], function: Aggregate, over: str, column: str) -> Table:
    if not size(table):
        zero = not keys and function in ("count", "sum")
        return {name: table[name] for name in keys} | {column: np.zeros(int(zero))}
    starts = np.zeros(1, np.intp)
    if keys:
        groups = codes([table[name] for name in keys])
        order = groups.argsort()
        table, starts = take(table, order), run_starts(groups[order]).nonzero()[0]
    if function in ("min", "max"):
        result = (np.minimum if function == "min" else np.maximum).reduceat(table[over], starts)
    else:
        counts = np.concatenate([starts[1:], [float(size(table))]]) - starts
        result = counts if function == "count" else np.add.reduceat(table[over], starts)
        result = result / counts if function == "avg" else result
    return {name: table[name][starts] for name in keys} | {column: result}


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
