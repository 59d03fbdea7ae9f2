"""Latent semantic analysis: words are alike if they keep like company.

As in Croce, Moschitti and Basili (2011), the matrix has a row for each word and a column for each neighbour
on either side. Its cells are pointwise mutual information, and a truncated SVD makes the vectors.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

MAX_WORDS = 30_000
_WINDOW = 2
_MOST_ALIKE = 0.9
"""Words that always keep the same company are still not the same word."""


class WordSpace:
    """The product of two different words' vectors is their similarity."""

    def __init__(self, words: Sequence[str] = (), vectors: Vectors | None = None) -> None:
        self.words = list(words)
        self.vectors = np.zeros((0, 0), np.float32) if vectors is None else vectors
        self._rows = {word: row for row, word in enumerate(words)}

    def vectors_of(self, words: Sequence[str]) -> Vectors:
        """An unknown word's vector is zero: it is like no other."""
        rows = np.array([self._rows.get(word, -1) for word in words], int)
        found = np.zeros((len(words), self.vectors.shape[1]), np.float32)
        found[rows >= 0] = self.vectors[rows[rows >= 0]]
        return found


def common_words(sentences: Sequence[Sequence[str]], most: int) -> list[str]:
    """The words that occur more than once, commonest first."""
    counts = Counter(word for sentence in sentences for word in sentence)
    return [word for word, count in counts.most_common(most) if count > 1]


def numbered(sentences: Sequence[Sequence[str]], words: Sequence[str], gap: int) -> NDArray[np.int64]:
    """The text as numbers of `words`. After those come a rare word, then the `gap` after a sentence."""
    numbers, rare = {word: number for number, word in enumerate(words)}, len(words)
    text = [rare + 1] * gap
    for sentence in sentences:
        text += [numbers.get(word, rare) for word in sentence] + [rare + 1] * gap
    return np.array(text)


def learn_lsa(sentences: Sequence[Sequence[str]], size: int) -> WordSpace:
    from scipy import sparse

    words = common_words(sentences, MAX_WORDS)
    if not words:
        return WordSpace()
    text, kinds = numbered(sentences, words, _WINDOW), len(words) + 2
    after: sparse.csr_array = sum(
        sparse.csr_array((np.full(len(text) - step, 1 / step), (text[:-step], text[step:])), (kinds, kinds))
        for step in range(1, _WINDOW + 1)
    )
    counts = sparse.hstack([after, after.T], "csr")[: len(words)].tocoo()
    neighbours = counts.sum(0) ** 0.75  # Damped, or the rarest neighbours would count the most.
    expected = counts.sum(1)[counts.row] * neighbours[counts.col] / neighbours.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    matrix = counts.tocsr().astype(np.float32)

    # The randomised SVD of Halko, Martinsson and Tropp (2011).
    basis = np.random.default_rng(0).standard_normal((len(words), size + 10), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    projected = matrix.T @ basis
    squares, directions = np.linalg.eigh(projected.T @ projected)
    vectors = basis @ directions[:, -size:] * np.maximum(squares[-size:], 0) ** 0.25
    return WordSpace(
        words, _MOST_ALIKE**0.5 * vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    )
