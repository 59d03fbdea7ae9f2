"""Parts a file or worksheet into the tables that lie on it, side by side or one under the other."""

from itertools import groupby, pairwise

from scanner.errors import KBError
from scanner.kb.readers.grid import SAMPLE, Cells, Grid, heads_values
from scanner.kb.readers.header import header_position, sign_of_data
from scanner.kb.readers.values import is_value


def blocks(grid: Grid) -> list[Grid]:
    return [part for block in _stacked(grid) for part in _side_by_side(block)]


def _stacked(grid: Grid) -> list[Grid]:
    """A further table starts after a blank row, with a title perhaps, and then a header."""
    gaps = grid.after_gap.nonzero()[0]
    if not len(gaps) or 2 * len(gaps) >= len(grid):
        return [grid]
    starts, top = [0], header_position(grid)
    for gap, end in pairwise([*gaps[:SAMPLE].tolist(), len(grid)]):
        at = gap + int(grid.filled[gap] == 1)
        if top + 1 < gap and at + 1 < end:
            header, *above = grid.rows(top, min(gap - top, SAMPLE))
            cells, *below = grid.rows(at, min(end - at, SAMPLE))
            if _is_new_header(cells, below, header, above):
                if at == gap and _may_be_data(cells, header):
                    raise KBError(
                        f"{grid.place(at)}: a second table seems to start here; put its name on a row above,"
                        " or else remove the blank row"
                    )
                starts.append(gap)
                top = at
    return [grid.take(slice(*span)) for span in pairwise([*starts, len(grid)])]


def _is_new_header(cells: Cells, below: list[list[str]], header: Cells, above: list[list[str]]) -> bool:
    titles = set(cells) - {""}
    untitled = any(not cell and all(row[at] for row in below) for at, cell in enumerate(cells) if at)
    if len(titles) < 2 or untitled or cells == header or sign_of_data(cells, below):
        return False
    if heads_values(cells, below):
        return True
    if any(map(is_value, titles)):
        return False
    return not titles.isdisjoint(header) or (heads_values(cells, above) and heads_values(below[0], above))


def _may_be_data(cells: Cells, header: Cells) -> bool:
    """Whether this could as well be a row of the table above, with remarks in place of numbers."""
    same_shape = list(map(bool, cells)) == list(map(bool, header))
    return same_shape and set(header).isdisjoint(filter(None, cells))


def _side_by_side(grid: Grid) -> list[Grid]:
    """A blank column may only space out one table. Then its sides are equally long, and repeat no title."""
    runs = groupby(range(len(grid.columns)), lambda at: any(grid.columns[at].texts))
    spans = [list(run) for is_used, run in runs if is_used]
    if len(spans) < 2:
        return [grid]
    parts, left = [], 0
    for before, span in pairwise(spans):
        if _stand_apart(grid.between(left, before[-1] + 1), grid.between(span[0], span[-1] + 1)):
            parts.append(grid.between(left, span[0]))
            left = span[0]
    return [*parts, grid.between(left, len(grid.columns))] if parts else [grid]


def _stand_apart(left: Grid, right: Grid) -> bool:
    ours, (theirs, *rows) = left.row(header_position(left)), right.rows(header_position(right))
    heights = [int((side.filled > 1).sum()) for side in (left, right)]
    if min(heights) < 2 or sign_of_data(theirs, rows):
        return False
    if theirs[0] and theirs[0] in ours:
        return True
    is_unbroken = not right.after_gap[header_position(right) + 1 :].any()
    is_named = all(cells[0] and not is_value(cells[0]) for cells in rows)
    return abs(heights[0] - heights[1]) > 1 and is_unbroken and is_named
