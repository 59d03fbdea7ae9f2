"""The inner loops of the partial tree kernel. `kernel.py` lays out their arguments.

D(a, b) is 0 unless the nodes have one label, so a *query* node's row of D covers just the *support* nodes
that have its label. Those are stored side by side, in groups of one arity, and the dynamic programme runs
over a whole group at once, which lets it use the processor's vector instructions.

Numba takes over a second to load, so a process runs the same loops in NumPy until it has lost about as much.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray

_STEPS_BEFORE_COMPILING = 60_000
_steps_taken = 0


def _each(count: int) -> Iterable[Any]:
    """The numbers below `count`: in NumPy all at once, and compiled one by one."""
    return [slice(count)]


def fill_rows(
    rows: Array,
    row_starts: Array,
    lows: Array,
    starts: Array,
    children: Array,
    group_ranges: Array,
    groups: Array,
    table: Array,
    decay: float,
    depth_decay: float,
    width: int,
) -> None:
    """Write D for every inner query node. The rows of the words are there already.

    The row of node a starts at `row_starts[a]` with the support node at place `lows[a]`, and ends in a 0
    that stands for all other labels. A group is (first place, nodes wanted, nodes, arity, offset in `table`),
    and `table` has the places of a group's first children, then those of its second ones, and so on.

    Let S(i, j) sum over the pairs of subsequences that end at children i and j, and A(i, j) sum S over
    all i' <= i and j' <= j, decayed by the distance. Then S(i, j) = lambda^2 D(i, j) (1 + A(i - 1, j - 1)).
    """
    lam, mu, one = np.float32(decay), np.float32(depth_decay), np.float32(1)
    widest = groups[:, 3].max() if len(groups) else 0
    sums = np.zeros((widest, width), np.float32)
    scratch = np.zeros((4, width), np.float32)
    total, along, diagonal, delta = scratch[0], scratch[1], scratch[2], scratch[3]
    for a in range(len(lows)):
        for g in range(group_ranges[a, 0], group_ranges[a, 1]):
            first, wanted, size, arity, offset = groups[g]
            for lane in range(0, wanted, width):
                lanes = min(width, wanted - lane)
                total[:lanes] = 0
                sums[:arity, :lanes] = 0
                for child in children[starts[a] : starts[a + 1]]:
                    row = rows[row_starts[child] : row_starts[child + 1]]
                    low, last = np.uint32(lows[child]), np.uint32(len(row) - 1)
                    along[:lanes] = 0
                    diagonal[:lanes] = 0
                    for j in range(arity):
                        places, above = table[offset + j * size + lane :], sums[j]
                        for k in _each(lanes):  # A place below `low` wraps round, and so also finds the 0.
                            delta[k] = row[np.minimum(np.uint32(places[k] - low), last)]
                        for k in _each(lanes):
                            ending = lam * lam * delta[k] * (one + diagonal[k])
                            total[k] += ending
                            along[k] = lam * along[k] + ending
                            diagonal[k] = above[k]
                            above[k] = lam * above[k] + along[k]
                out = rows[row_starts[a] + first - lows[a] + lane :]
                for k in _each(lanes):
                    out[k] = mu * (lam * lam + total[k])


def sum_query_trees(
    rows: Array, row_starts: Array, lows: Array, starts: Array, children: Array, roots: Array, places: int
) -> Array:
    """For each query tree and support node, D summed over the tree's nodes."""
    sums = np.zeros((len(roots), places), np.float32)
    for tree, root in enumerate(roots):
        pending = [root]
        while pending:
            node = pending.pop()
            row, out = rows[row_starts[node] : row_starts[node + 1] - 1], sums[tree, lows[node] :]
            for k in _each(len(row)):
                out[k] += row[k]
            for child in children[starts[node] : starts[node + 1]]:
                pending.append(child)
    return sums


def sum_support_trees(sums: Array, places: Array, starts: Array, children: Array) -> Array:
    """For each support node and query tree, `sums` added up over the node's subtree."""
    trees = len(sums)
    totals = np.empty((len(places), trees), np.float32)
    for node, place in enumerate(places):
        total = totals[node]
        for k in _each(trees):
            total[k] = sums[k, place]
        for at in range(starts[node], starts[node + 1]):
            below = totals[children[at]]
            for k in _each(trees):
                total[k] += below[k]
    return totals


class Loops(NamedTuple):
    fill_rows: Callable[..., None] = fill_rows
    sum_query_trees: Callable[..., Array] = sum_query_trees
    sum_support_trees: Callable[..., Array] = sum_support_trees
    width: int = 4096
    """How many support nodes `fill_rows` takes at once."""


def loops_for(steps: int) -> Loops:
    """`steps` is how many pairs of a query child and a group's child are to be done."""
    global _steps_taken
    _steps_taken += steps
    return _compiled() if _steps_taken > _STEPS_BEFORE_COMPILING else Loops()


@cache
def _compiled() -> Loops:
    from numba import njit
    from numba.extending import overload

    overload(_each, strict=False, inline="always")(lambda count: lambda count: range(count))
    jit = njit(cache=True, nogil=True, fastmath={"contract"})
    return Loops(jit(fill_rows), jit(sum_query_trees), jit(sum_support_trees), 256)
