"""Where a graph's nodes and edges go: in layers (Sugiyama et al. 1981), or in a row under arcs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from scanner.errors import LimitError

MAX_BENDS = 20_000
_GAP, _LABEL_ROW, _ARC_STEP, _SWEEPS = 16, 54, 24, 8

Point = tuple[float, float]
Size = tuple[float, float]


class Link(NamedTuple):
    source: int
    target: int
    width: float
    """That of its label."""


class Route(NamedTuple):
    points: list[Point]
    """From the source's border to the target's."""
    label: Point


class Placing(NamedTuple):
    corners: dict[int, Point]
    """Each node's top left."""
    routes: list[Route]


def in_layers(sizes: Mapping[int, Size], links: Sequence[Link]) -> Placing:
    """Edges run down where they can, starting from the first nodes. Labels have rows of their own."""
    rank = _ranks(list(sizes), links)
    row_of = [2 * rank[node] for node in sizes]
    widths = [width for width, _ in sizes.values()]
    item = {node: at for at, node in enumerate(sizes)}
    chains = []  # Each edge from its upper end down: a node, an item in every row between, and a node.
    for source, target, width in links:
        upper, lower = sorted((item[source], item[target]), key=row_of.__getitem__)
        rows = range(row_of[upper] + 1, max(row_of[lower], row_of[upper] + 2))
        chains.append([upper, *range(len(widths), len(widths) + len(rows)), lower])
        row_of += rows
        widths += [width if row == rows[-1] else 0.0 for row in rows]
        if len(widths) > MAX_BENDS:
            raise LimitError(f"the graph is too tangled to draw: its edges bend over {MAX_BENDS:,} times")
    x = _across(row_of, widths, chains)
    heights = [_LABEL_ROW * (row % 2) + 0.0 for row in range(max(row_of, default=0) + 1)]
    for node, (_, height) in sizes.items():
        heights[2 * rank[node]] = max(heights[2 * rank[node]], height)
    tops = [0.0, *accumulate(heights)]

    leaving = _ports([(chain[0], x[chain[1]]) for chain in chains], x, widths)
    entering = _ports([(chain[-1], x[chain[-2]]) for chain in chains], x, widths)
    own = [height for _, height in sizes.values()]
    routes = []
    for link, (upper, *between, lower), start, end in zip(links, chains, leaving, entering, strict=True):
        bends = [(x[at], tops[row_of[at]] + heights[row_of[at]] / 2) for at in between]
        first, label = (start, tops[row_of[upper]] + own[upper]), bends[-1]
        clear = [(start, tops[row_of[upper] + 1])] * (own[upper] < heights[row_of[upper]])
        points = [first, *clear, *bends, (end, tops[row_of[lower]])]
        if upper == lower:
            points = [first, label, (start + 10, first[1])]
        routes.append(Route(points if item[link.source] == upper else points[::-1], label))
    return Placing({node: (x[at] - widths[at] / 2, tops[row_of[at]]) for node, at in item.items()}, routes)


def under_arcs(sizes: Mapping[int, Size], links: Sequence[Link]) -> Placing:
    """The nodes in their order. An arc is one step higher than those that it spans or crosses."""
    place = {node: at for at, node in enumerate(sizes)}
    widths = [width for width, _ in sizes.values()]
    ends = [sorted((place[link.source], place[link.target])) for link in links]
    steps = [(one + other) / 2 + _GAP / 2 for one, other in pairwise(widths)]
    for (left, right), link in zip(ends, links, strict=True):
        if right == left + 1:
            steps[left] = max(steps[left], link.width + 2 * _GAP + (widths[left] + widths[right]) / 4)
    x = [0.0, *accumulate(steps)]
    levels, over = [0] * len(links), [0] * len(widths)
    for at in sorted(range(len(links)), key=lambda at: ends[at][1] - ends[at][0]):
        left, right = ends[at]
        levels[at] = 1 + max(over[left:right])
        over[left:right] = [levels[at]] * (right - left)
    # At a node, arcs to the left come first, lowest first, and then those to the right, highest first.
    sides = [(place[link.source], place[link.target]) for link in links]
    sides += [(target, source) for source, target in sides]
    towards = [
        (1 if far > near else -1) / level for (near, far), level in zip(sides, levels * 2, strict=True)
    ]
    ports = _ports([(near, key) for (near, _), key in zip(sides, towards, strict=True)], x, widths)
    routes = []
    for start, end, level in zip(ports, ports[len(links) :], levels, strict=False):
        y = -_ARC_STEP * level - 4.0
        routes.append(Route([(start, 0.0), (start, y), (end, y), (end, 0.0)], ((start + end) / 2, y)))
    return Placing({node: (x[at] - widths[at] / 2, 0.0) for node, at in place.items()}, routes)


def _ranks(nodes: list[int], links: Sequence[Link]) -> dict[int, int]:
    """Longest paths, with the edges that close a cycle reversed, and sources moved down to their targets."""
    targets = defaultdict(list)
    for link in links:
        targets[link.source].append(link.target)
    finished: dict[int, int] = {}
    seen = set()
    stack = [(node, False) for node in reversed(nodes)]
    while stack:
        node, done = stack.pop()
        if done:
            finished[node] = len(finished)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((target, False) for target in reversed(targets[node]))]
    above, below = defaultdict(list), defaultdict(list)
    for lower, upper in (sorted(link[:2], key=lambda end: finished[int(end)]) for link in links):
        if lower != upper:
            above[lower].append(upper)
            below[upper].append(lower)
    rank: dict[int, int] = {}
    for node in reversed(finished):
        rank[node] = max((rank[upper] + 1 for upper in above[node]), default=0)
    for node in finished:
        if len(below[node]) > len(above[node]):
            rank[node] = min(rank[lower] for lower in below[node]) - 1
    return rank


def _across(row_of: list[int], widths: list[float], chains: list[list[int]]) -> list[float]:
    """Each item's middle. Sweeps down and up move every item to the mean of its neighbours."""
    above, below = defaultdict(list), defaultdict(list)
    for chain in chains:
        for upper, lower in pairwise(chain if chain[0] != chain[-1] else chain[:2]):
            above[lower].append(upper)
            below[upper].append(lower)
    rows: list[list[int]] = [[] for _ in range(max(row_of, default=0) + 1)]
    for at, row in enumerate(row_of):
        rows[row].append(at)
    x = [0.0] * len(widths)
    for sweep in range(3 * _SWEEPS):
        ordering, down = sweep < _SWEEPS, sweep % 2 == 0
        for items in rows if down else reversed(rows):
            near = [(above if down else below)[at] if ordering else above[at] + below[at] for at in items]
            wanted = {
                at: fmean([x[n] for n in them] or [x[at]]) for at, them in zip(items, near, strict=True)
            }
            if ordering:
                items.sort(key=wanted.__getitem__)
            for at, middle in zip(items, _spread([(wanted[at], widths[at]) for at in items]), strict=False):
                x[at] = middle
    return x


def _spread(items: list[tuple[float, float]]) -> list[float]:
    """The middles nearest to those wanted at which items of these widths, in this order, do not touch."""
    offsets = [0.0, *accumulate((one + other) / 2 + _GAP for (_, one), (_, other) in pairwise(items))]
    runs: list[tuple[float, int]] = []
    for (wanted, _), offset in zip(items, offsets, strict=False):
        total, count = wanted - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            total, count = total + runs[-1][0], count + runs.pop()[1]
        runs.append((total, count))
    shifts = (total / count for total, count in runs for _ in range(count))
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=False)]


def _ports(ends: list[tuple[int, float]], x: list[float], widths: list[float]) -> list[float]:
    """Where each edge meets its node. Those of one node are side by side, in the order of their keys."""
    sharing = defaultdict(list)
    for at, (node, _) in sorted(enumerate(ends), key=lambda end: end[1]):
        sharing[node].append(at)
    ports = [0.0] * len(ends)
    for node, edges in sharing.items():
        step = min(12, (widths[node] - 8) / len(edges))
        for turn, at in enumerate(edges):
            ports[at] = x[node] + step * (turn - (len(edges) - 1) / 2)
    return ports
