"""An SVM that learns from preferences: pairs of hypotheses of which the first is the better.

The preference kernel of the pairs (a1, a2) and (b1, b2) is K(a1, b1) + K(a2, b2) - K(a1, b2) - K(a2, b1).
K is a normalised tree kernel plus the product of the flat features. Each list's best hypothesis should
beat every other by the number of errors that it saves.

The SVM does not see the parser's score, so that it makes mistakes of its own. A log-linear mixture of the
two is fitted to what the SVM says of lists that it was not trained on.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from scanner.rerank.kernel import Matrix, Support, TreeKernel
from scanner.rerank.linear import PARSER, Beam, dot, fit
from scanner.rerank.ranker import SVM, Judged, KernelRanker, Leaves
from scanner.rerank.trees import Forest, Tree

Array = np.ndarray

_PENALTY = 1.0
_BLOCK = 24
_STRIPE = 512
_EPOCHS, _FEWEST_STEPS = 5, 5_000


class Preferences:
    """The pairs of some lists and their Gram matrix, which is computed once for any number of SVMs."""

    def __init__(self, lists: Sequence[Judged], kernel: TreeKernel) -> None:
        """Each list has hypotheses of unequal worth."""
        self._lists, self._kernel = lists, kernel
        readings = [reading for judged in lists for reading in judged.readings]
        self._trees = [reading.tree for reading in readings]
        self._errors = np.concatenate([judged.errors for judged in lists])
        sizes = [len(judged.errors) for judged in lists]
        self._starts = np.cumsum(sizes) - sizes
        best = np.repeat(self._starts + [np.argmin(judged.errors) for judged in lists], sizes)
        self._pairs = np.stack([best, np.arange(len(best))], 1)[best != np.arange(len(best))]
        self._folds = np.repeat([judged.fold for judged in lists], sizes)[self._pairs[:, 0]]

        self._norms = kernel.norms(self._trees)
        self._gram = preference_gram(kernel, self._trees, self._norms, self._pairs)
        self._scale = float(self._gram.diagonal().mean()) or 1.0
        self._gram /= self._scale
        self._names: dict[str, int] = {}
        columns = [self._names.setdefault(name, len(self._names)) for r in readings for name in r.features]
        values = np.array([value for reading in readings for value in reading.features.values()], float)
        ends = np.cumsum([0, *(len(reading.features) for reading in readings)])
        flat = sparse.csr_array((values, np.array(columns, int), ends), (len(readings), len(self._names) + 1))
        self._flat = flat[self._pairs[:, 0]] - flat[self._pairs[:, 1]]

    def learn(self, cost: float, leaves: Leaves, flat: bool = True) -> tuple[KernelRanker, list[int]]:
        """The reranker, and its choice in each list when the SVM has not seen its fold."""
        beams = []
        for judged, scores in zip(self._lists, self._held_out_scores(cost, flat), strict=True):
            readings = judged.readings if flat else [r._replace(evidence={}) for r in judged.readings]
            voices = [reading.voices(score) for reading, score in zip(readings, scores, strict=True)]
            beams.append(Beam(voices, [float(errors == min(judged.errors)) for errors in judged.errors]))
        mixture = fit(beams, _PENALTY, {PARSER: 1.0, SVM: 0.5})
        choices = [int(np.argmax([dot(mixture, voices) for voices in beam.readings])) for beam in beams]

        alphas, _, weights = self._solve(cost, np.ones(len(self._pairs), bool), flat)
        signed = np.bincount(self._pairs.ravel(), np.outer(alphas, [1, -1]).ravel(), len(self._trees))
        support = np.flatnonzero(signed)
        forest = Forest.of(self._trees[n] for n in support)
        of_trees = (signed / self._norms / self._scale)[support].astype(np.float32)
        named = {name: weight for name, weight in zip(self._names, weights.tolist(), strict=False) if weight}
        return KernelRanker(self._kernel, forest, of_trees, named, mixture, leaves), choices

    def _held_out_scores(self, cost: float, flat: bool) -> list[Array]:
        """For each list, the SVM's scores less that of its best hypothesis."""
        scores = np.zeros(len(self._trees))
        for held in self._folds == np.unique(self._folds)[:, None]:
            _, leads, weights = self._solve(cost, ~held, flat)
            scores[self._pairs[held, 1]] = -(leads + self._flat @ weights)[held]
        return np.split(scores, self._starts[1:])

    def _solve(self, cost: float, seen: NDArray[np.bool_], flat: bool) -> tuple[Array, Array, Array]:
        saved = (self._errors[self._pairs[:, 1]] - self._errors[self._pairs[:, 0]]).astype(float)
        random, usable = np.random.default_rng(0), np.flatnonzero(seen & (saved > 0))
        epochs = max(_EPOCHS, _FEWEST_STEPS // (len(usable) + 10))
        order = np.concatenate([random.permutation(usable) for _ in range(epochs)])
        rows = self._flat.indptr.astype(int) * flat, self._flat.indices.astype(int), self._flat.data
        return _descend(self._gram, *rows, self._flat.shape[1], saved, cost, order)


def preference_gram(kernel: TreeKernel, trees: Sequence[Tree], norms: Matrix, pairs: Array) -> Matrix:
    """`pairs` number the `trees` roughly in order, so the upper half of the matrix is never computed."""
    support, gram = Support(kernel, Forest.of(trees)), np.zeros((len(pairs), len(pairs)), np.float32)
    for start in range(0, len(pairs), _BLOCK):
        end = min(start + _BLOCK, len(pairs))
        used, sides = np.unique(pairs[start:end], return_inverse=True)
        block = support.against(Forest.of(trees[number] for number in used), pairs[:end].max() + 1)
        _differences(gram[start:end], block, 1 / norms, pairs[:end], sides, 1 / norms[used])
    for start in range(0, len(pairs), _STRIPE):
        end = start + _STRIPE
        gram[:start, start:end] = gram[start:end, :start].T
        square = gram[start:end, start:end]
        square[:] = np.tril(square) + np.tril(square, -1).T
    return gram


@njit(cache=True, nogil=True)
def _differences(out: Array, block: Array, scales: Array, pairs: Array, sides: Array, own: Array) -> None:
    """`block` has K of every tree with a few, which `sides` pairs and `own` scales."""
    between = np.empty(len(own), np.float32)
    for column in range(len(pairs)):
        a, b = pairs[column, 0], pairs[column, 1]
        for k in range(len(own)):
            between[k] = (block[a, k] * scales[a] - block[b, k] * scales[b]) * own[k]
        for row in range(len(sides)):
            out[row, column] = between[sides[row, 0]] - between[sides[row, 1]]


@njit(cache=True, nogil=True)
def _descend(
    gram: Array,
    starts: Array,
    columns: Array,
    values: Array,
    size: int,
    wanted: Array,
    cost: float,
    order: Array,
) -> tuple[Array, Array, Array]:
    """Dual coordinate descent for the squared hinge loss (Hsieh et al. 2008).

    It gives the pairs' multipliers, the lead that the trees give each pair, and the flat weights.
    """
    alphas, leads, weights = np.zeros(len(gram)), np.zeros(len(gram), np.float32), np.zeros(size)
    for i in order:
        lead, curvature = leads[i] + alphas[i] / cost, gram[i, i] + 1 / cost
        for k in range(starts[i], starts[i + 1]):
            lead += weights[columns[k]] * values[k]
            curvature += values[k] ** 2
        step = max((wanted[i] - lead) / curvature, -alphas[i])
        if abs(step) * curvature > 0.01:
            alphas[i] += step
            row, single = gram[i], np.float32(step)
            for k in range(len(row)):
                leads[k] += single * row[k]
            for k in range(starts[i], starts[i + 1]):
                weights[columns[k]] += step * values[k]
    return alphas, leads, weights
