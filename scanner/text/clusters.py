"""Brown clusters: the classes of words that best predict each other's neighbours (Brown et al. 1992).

Words come in from the commonest down. Each starts a cluster, and then the two clusters are merged that
lose the least mutual information between adjacent clusters. The last clusters are merged into a tree.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scanner.text.lsa import common_words, numbered

Counts = NDArray[np.int64]

MAX_WORDS = 10_000


def brown_clusters(sentences: Sequence[Sequence[str]], clusters: int) -> dict[str, str]:
    """For each word that occurs more than once, the path of 0s and 1s to its cluster."""
    from scipy import sparse

    words = common_words(sentences, MAX_WORDS)
    text, kinds = numbered(sentences, words, 1), len(words) + 2
    after = sparse.csr_array((np.ones(len(text) - 1, int), (text[:-1], text[1:])), (kinds, kinds))
    before, counts = after.T.tocsr(), np.bincount(text)
    window = Window(clusters + 1, len(text))
    unplaced, free = clusters + 1, list(range(clusters + 1))
    places = np.full(kinds, unplaced)

    def neighbours(bigrams: sparse.csr_array, word: int) -> Counts:
        row = slice(*bigrams.indptr[word : word + 2])
        return np.bincount(places[bigrams.indices[row]], bigrams.data[row], unplaced + 1)[:-1].astype(int)

    for word in range(len(words)):
        places[word] = place = free.pop()
        window.put(place, neighbours(after, word), neighbours(before, word), counts[word])
        if not free:
            kept, gone = window.merge_best()
            places[places == gone] = kept
            free.append(gone)

    paths = {int(place): "" for place in places[: len(words)]}
    members = {place: [place] for place in paths}
    while len(members) > 1:
        kept, gone = window.merge_best()
        for bit, side in (("0", kept), ("1", gone)):
            paths |= {place: bit + paths[place] for place in members[side]}
        members[kept] += members.pop(gone)
    return {word: paths[place] for word, place in zip(words, places.tolist(), strict=False)}


class Window:
    """The clusters so far. Their quality is the sum of n(i, j) log(n(i, j) / n(i) n(j))."""

    def __init__(self, size: int, tokens: int) -> None:
        self.bigrams, self.counts = np.zeros((size, size), int), np.zeros(size, int)
        numbers = np.arange(4 * tokens + 1.0)
        self._n_log_n = numbers * np.log(np.maximum(numbers, 1))
        self._shared = np.zeros((size, size))
        """What the sum of n log n gains if two clusters pool their counts with each cluster in turn."""

    def put(self, place: int, after: Counts, before: Counts, count: int) -> None:
        """Set a cluster's counts. Only the terms that they enter are computed again."""
        self._count_neighbour(place, -1)
        self.bigrams[place], self.bigrams[:, place], self.counts[place] = after, before, count
        self._count_neighbour(place, 1)
        self._shared[place] = self._shared[:, place] = sum(
            self._pooled(side[:, side[place] > 0], side[place, side[place] > 0]).sum(1)
            for side in (self.bigrams, self.bigrams.T)
        )

    def gains(self) -> NDArray[np.float64]:
        """The change in quality from merging each pair."""
        n, f = self.bigrams, self._n_log_n
        own = n.diagonal()[:, None]
        # The four counts within the pair become one; `_shared` has pooled them two by two.
        halves = f[own] + f[n] - f[own + n] - f[own + n.T]
        within = f[own + own.T + n + n.T] + halves + halves.T
        seen, counts = n.sum(0) + n.sum(1), np.maximum(self.counts, 1)
        margins = seen[:, None] * (np.log(counts[:, None] + counts) - np.log(counts)[:, None])
        return self._shared + within - margins - margins.T

    def merge_best(self) -> tuple[int, int]:
        """The cluster that stays, and the one that went into it."""
        used = self.counts > 0
        gains = np.where(np.triu(used[:, None] & used, 1), self.gains(), -np.inf)
        kept, gone = divmod(int(gains.argmax()), len(used))
        pair = [kept, gone]
        after, before, count = (
            self.bigrams[pair].sum(0),
            self.bigrams[:, pair].sum(1),
            self.counts[pair].sum(),
        )
        for side in (after, before):
            side[pair] = side[pair].sum(), 0
        self.put(gone, 0 * after, 0 * before, 0)
        self.put(kept, after, before, count)
        return kept, gone

    def _count_neighbour(self, place: int, sign: int) -> None:
        for side in (self.bigrams[place], self.bigrams[:, place]):
            some = np.flatnonzero(side)
            self._shared[some[:, None], some] += sign * self._pooled(side[some, None], side[some])

    def _pooled(self, left: Counts, right: Counts) -> NDArray[np.float64]:
        return self._n_log_n[left + right] - self._n_log_n[left] - self._n_log_n[right]
