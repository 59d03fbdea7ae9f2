"""Chooses edges by their biaffine scores, so that a graph has the shape of the training graphs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.graph.inventory import Shape

Scores = NDArray[np.float64]
"""[targets, sources], as log-odds. Node 0 is the root, whose edges lead to the tops."""
Pair = tuple[int, int]
"""A source and a target."""
_NEVER = -1e12
_MAX_EDGES_A_NODE = 10
"""On average. It keeps the graph of a text unlike any in training from having every edge."""


def choose_edges(
    scores: Scores, shape: Shape, parents: Sequence[int] | None, leaves: list[int]
) -> list[Pair]:
    """`parents` are the decoder's, in a nested layout. A leaf gets one edge, and gives none."""
    inner = np.setdiff1d(np.arange(len(scores)), leaves) if leaves else np.arange(len(scores))
    pairs = [(parents[n] if parents else int(inner[1 + scores[n, inner[1:]].argmax()]), n) for n in leaves]
    scores = scores[inner[:, None], inner]
    most = _MAX_EDGES_A_NODE * len(scores)
    least = max(np.partition(scores, -most, axis=None)[-most], 0) if most < scores.size else 0
    joined = (scores > least) & (not shape.tree)
    joined[0] = False
    if shape.one_top:
        joined[:, 0] = False
    if parents:
        for target, source in enumerate(np.searchsorted(inner, np.array(parents)[inner])):
            joined[target, source] |= source > 0
        joined[1, 0] |= shape.one_top
    elif shape.rooted:
        joined[np.arange(1, len(inner)), best_tree(scores)[1:]] = True
    elif shape.one_top:
        joined[1 + scores[1:, 0].argmax(), 0] = True
    if shape.connected and not shape.rooted:
        _connect(scores[1:, 1:], joined[1:, 1:])
    targets, sources = joined.nonzero()
    return [*zip(inner[sources].tolist(), inner[targets].tolist(), strict=True), *pairs]


def best_tree(scores: Scores) -> NDArray[np.intp]:
    """Each node's source in the best tree with one top."""
    sources = _arborescence(scores.copy())
    if np.count_nonzero(sources[1:] == 0) == 1:
        return sources
    costly = scores.copy()
    costly[:, 0] -= len(scores) * (np.ptp(scores) + 1)
    return _arborescence(costly)


def _arborescence(scores: Scores) -> NDArray[np.intp]:
    """Chu, Liu and Edmonds: merge each cycle of best sources into its first node, then undo that."""
    np.fill_diagonal(scores, _NEVER)
    merged, everyone = [], np.arange(len(scores))
    gone = np.zeros(len(scores), bool)
    while True:
        sources = np.where(gone, 0, scores.argmax(1))
        sources[0] = 0
        if not (found := _cycle(sources.tolist())):
            break
        cycle = np.array(found)
        gains = scores[cycle] - scores[cycle, sources[cycle]][:, None]
        entered, left = cycle[gains.argmax(0)], cycle[scores[:, cycle].argmax(1)]
        merged.append((cycle, sources[cycle], entered, left))
        scores[:, cycle[0]], scores[cycle[0]] = scores[everyone, left], gains.max(0)
        scores[:, cycle[1:]] = scores[cycle[0], cycle] = _NEVER
        gone[cycle[1:]] = True
    for cycle, within, entered, left in reversed(merged):
        outside = sources[cycle[0]]
        sources = np.where(sources == cycle[0], left, sources)
        sources[cycle] = within
        sources[entered[outside]] = outside
    return sources


def _cycle(sources: list[int]) -> list[int]:
    walked = {0: 0}
    for start in range(len(sources)):
        node, path = start, []
        while node not in walked:
            walked[node] = start
            path.append(node)
            node = sources[node]
        if node in path:
            return path[path.index(node) :]
    return []


def _connect(scores: Scores, joined: NDArray[np.bool_]) -> None:
    """Add the best edge between two parts, until there is one part."""
    parts = np.arange(len(scores))
    for target, source in zip(*joined.nonzero(), strict=True):
        parts[parts == parts[target]] = parts[source]
    while (apart := parts[:, None] != parts).any():
        target, source = np.unravel_index(np.where(apart, scores, _NEVER).argmax(), scores.shape)
        joined[target, source] = True
        parts[parts == parts[target]] = parts[source]
