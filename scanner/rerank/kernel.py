"""The partial tree kernel (PTK; Moschitti 2006), and its smoothed form (SK).

K sums D over all pairs of nodes. For two inner nodes with one label,

    D(a, b) = mu * (lambda^2 + sum of lambda^(span I + span J) * product of D(a[I[k]], b[J[k]]))

over the equally long subsequences I and J of their children; a span counts from the first child to the
last, both included. For two words, D is mu * lambda^2 * their similarity, which in the PTK is equality.
Each pair of distinct subtrees is computed once, however many trees have it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.rerank.partial_tree import Loops, loops_for
from scanner.rerank.trees import Forest, Tree
from scanner.text.lsa import WordSpace

Matrix = NDArray[np.float32]

_BLOCK = 32
_WORDS = -1
"""The label that all words share."""


class TreeKernel(NamedTuple):
    decay: float
    """lambda, which discounts long and gappy sequences of children."""
    depth_decay: float
    """mu, which discounts deep fragments."""
    space: WordSpace = WordSpace()
    """With no words in it, this is the PTK."""

    def norms(self, trees: Sequence[Tree]) -> Matrix:
        """The square root of each tree's kernel with itself."""
        blocks = (Forest.of(trees[at : at + _BLOCK]) for at in range(0, len(trees), _BLOCK))
        return np.sqrt(np.concatenate([Support(self, block).against(block).diagonal() for block in blocks]))


class Support:
    """Trees that are laid out once, to be compared with many others. Threads can share it."""

    def __init__(self, kernel: TreeKernel, forest: Forest) -> None:
        self.kernel, self.forest = kernel, forest
        inner = (name for name, is_word in zip(forest.names, forest.is_word, strict=True) if not is_word)
        self._labels = {name: number for number, name in enumerate(dict.fromkeys(inner))}
        labels, arities = self._labels_of(forest), np.diff(forest.starts)
        order = np.lexsort((arities, labels))
        self._places = np.argsort(order).astype(np.uint32)
        self._place_labels = labels[order]

        words = [forest.names[node] for node in order[: forest.is_word.sum()]]
        self._word_places = {word: place for place, word in enumerate(words)}
        self._vectors = kernel.space.vectors_of(words)

        changes = np.diff(self._place_labels, prepend=_WORDS) | np.diff(arities[order], prepend=0)
        self._firsts = np.flatnonzero(changes)
        self._members = np.split(order, self._firsts)[1:]
        self._arities = arities[order[self._firsts]]
        tables = [
            forest.children[forest.starts[nodes] + np.arange(arity)[:, None]].ravel()
            for nodes, arity in zip(self._members, self._arities, strict=True)
        ]
        self._table = self._places[np.concatenate([np.zeros(0, int), *tables])]

    def against(self, query: Forest, first: int | None = None) -> Matrix:
        """K of each of these trees, or of the `first` few, with each tree of `query`."""
        roots = self.forest.roots[:first]
        nodes = roots.max(initial=-1) + 1
        sums, loops = self._sums(query, nodes)
        structure = self._places[:nodes], self.forest.starts, self.forest.children
        return loops.sum_support_trees(sums, *structure)[roots]

    def weighted(self, weights: Matrix) -> Callable[[Forest], Matrix]:
        """The function `weights @ against(query)`, for which each node's weight is summed beforehand."""
        trees, nodes = self.forest.occurrences()
        of_nodes = np.bincount(self._places[nodes], weights[trees], len(self._places)).astype(np.float32)
        return lambda query: self._sums(query, len(self._places))[0] @ of_nodes

    def _sums(self, query: Forest, nodes: int) -> tuple[Matrix, Loops]:
        """D summed over each query tree, for the support nodes that are numbered below `nodes`."""
        labels = self._labels_of(query)
        lows = self._place_labels.searchsorted(labels)
        row_starts = np.append(0, np.cumsum(self._place_labels.searchsorted(labels, "right") - lows + 1))
        rows = np.zeros(row_starts[-1], np.float32)
        self._fill_word_rows(rows, row_starts, query)

        group_labels = self._place_labels[self._firsts]
        ranges = np.stack([group_labels.searchsorted(labels), group_labels.searchsorted(labels, "right")], 1)
        layout = rows, row_starts, lows, query.starts, query.children
        decays = float(self.kernel.decay), float(self.kernel.depth_decay)
        arities = np.append(0, self._arities.cumsum())[ranges]
        loops = loops_for(int(np.diff(query.starts) @ (arities[:, 1] - arities[:, 0])))
        loops.fill_rows(*layout, ranges, self._groups(nodes), self._table, *decays, loops.width)
        return loops.sum_query_trees(*layout, query.roots, len(self._places)), loops

    def _labels_of(self, forest: Forest) -> NDArray[np.int64]:
        unknown = len(self._labels)
        return np.where(forest.is_word, _WORDS, [self._labels.get(name, unknown) for name in forest.names])

    def _groups(self, nodes: int) -> NDArray[np.int64]:
        """The groups of one label and arity, of which only the nodes numbered below `nodes` are wanted."""
        sizes = np.diff(self._firsts, append=len(self._places))
        every = nodes == len(self._places)
        wanted = sizes if every else np.array([members.searchsorted(nodes) for members in self._members], int)
        cells = sizes * self._arities
        return np.stack([self._firsts, wanted, sizes, self._arities, np.cumsum(cells) - cells], 1)

    def _fill_word_rows(self, rows: Matrix, row_starts: NDArray[np.int64], query: Forest) -> None:
        nodes = np.flatnonzero(query.is_word)
        words = [query.names[node] for node in nodes]
        similarities = self.kernel.space.vectors_of(words) @ self._vectors.T
        scale = self.kernel.depth_decay * self.kernel.decay**2
        for word, start, similarity in zip(words, row_starts[nodes], similarities, strict=True):
            rows[start : start + len(similarity)] = scale * similarity
            if word in self._word_places:
                rows[start + self._word_places[word]] = scale
