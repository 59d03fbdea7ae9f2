"""The correspondence between two graphs' nodes that makes the most of their tuples agree.

Smatch and MRP F1 both rest on it. Hill climbing, the usual way, is random and can fall short, so it is
solved exactly, as an integer program with a variable only where a tuple could agree.
"""

import logging
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from scanner.errors import LimitError
from scanner.graphs.blocks import library

MAX_NODES = 500
SECONDS = 20

Pair = tuple[int, int]
"""A node of the first graph, and a node of the second."""


def check_size(*sizes: int) -> None:
    if max(sizes) > MAX_NODES:
        raise LimitError(f"a graph that is scored may have at most {MAX_NODES} nodes")


def best_matching(unary: Mapping[Pair, float], binary: Mapping[tuple[Pair, Pair], float]) -> dict[int, int]:
    """`unary` is what each pair gains, and `binary` what two pairs gain together."""
    gains: dict[tuple[Pair, ...], float] = defaultdict(float, {(pair,): gain for pair, gain in unary.items()})
    for (one, other), gain in binary.items():
        if (one[0] == other[0]) == (one[1] == other[1]):
            gains[tuple(sorted({one, other}))] += gain
    pairs = {pair: column for column, pair in enumerate(sorted({pair for key in gains for pair in key}))}
    if not pairs:
        return {}
    couples = sorted(key for key in gains if len(key) == 2)

    # A node is in one pair at most. A pair, if chosen, is coupled with one pair of each other node at most.
    rows: dict[tuple[Pair | None, int, int], list[int]] = defaultdict(list)
    for side in (0, 1):
        for pair, column in pairs.items():
            rows[None, side, pair[side]].append(column)
        for column, (one, other) in enumerate(couples, len(pairs)):
            rows[one, side, other[side]].append(column)
            rows[other, side, one[side]].append(column)
    cells = [(row, column, 1) for row, columns in enumerate(rows.values()) for column in columns]
    cells += [(row, pairs[owner], -1) for row, (owner, _, _) in enumerate(rows) if owner]
    row_of, column_of, signs = zip(*cells, strict=True)
    optimize, sparse = library("scipy.optimize"), library("scipy.sparse")
    result = optimize.milp(
        -np.array([gains.get((pair,), 0) for pair in pairs] + [gains[couple] for couple in couples]),
        constraints=optimize.LinearConstraint(
            sparse.csc_matrix((signs, (row_of, column_of))), ub=[owner is None for owner, _, _ in rows]
        ),
        integrality=[1] * len(pairs) + [0] * len(couples),
        options={"time_limit": SECONDS, "mip_rel_gap": 0},
    )
    if not result.success:
        logging.getLogger("scanner").warning(
            f"matching a graph was stopped after {SECONDS} s: it may score low"
        )
    return {} if result.x is None else dict(pair for pair, at in pairs.items() if result.x[at] > 0.5)
