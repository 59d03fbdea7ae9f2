"""A trained tree-kernel reranker: its support trees, their weights, and the flat features' weights."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.extras import require
from scanner.rerank.kernel import Matrix, Support, TreeKernel
from scanner.rerank.linear import PARSER, Features, dot
from scanner.rerank.trees import Forest, Tree
from scanner.text.lsa import WordSpace

KERNEL_FILE = "kernel.npz"
SVM = "svm"


class Reading(NamedTuple):
    """A hypothesis, as the reranker sees it."""

    tree: Tree
    score: float
    """The parser's own, as a log-probability."""
    features: Features = {}
    """The many sparse flat features, which the SVM has beside the tree."""
    evidence: Features = {}
    """The few dense ones, which are weighed with the parser's score and the SVM's."""

    def voices(self, svm: float) -> Features:
        return {PARSER: self.score, SVM: svm, **self.evidence}


class Judged(NamedTuple):
    """An n-best list, with the errors of each hypothesis."""

    readings: Sequence[Reading]
    errors: Sequence[float]
    fold: int = 0
    """The lists of one fold are held out together."""


class Leaves(NamedTuple):
    """How words hang in a tree: followed by their Brown clusters, if there are any."""

    clusters: Mapping[str, str] = {}

    def of(self, words: Sequence[str]) -> tuple[Tree | str, ...]:
        return *words, *[Tree(f"#{self.clusters[word]}") for word in words if word in self.clusters]


class _Header(Struct):
    decays: tuple[float, float]
    words: list[str]
    names: list[str]
    flat: dict[str, float]
    mixture: dict[str, float]
    clusters: dict[str, str]


class KernelRanker:
    def __init__(
        self,
        kernel: TreeKernel,
        forest: Forest,
        weights: Matrix,
        flat: Features,
        mixture: Features,
        leaves: Leaves,
    ) -> None:
        """`weights` are for the trees of `forest`, divided by their norms. `mixture` weighs the voices."""
        self.kernel, self.forest, self.weights, self.leaves = kernel, forest, weights, leaves
        self.flat, self.mixture = flat, mixture

    def scores(self, readings: Sequence[Reading]) -> NDArray[np.float64]:
        """Log-probabilities, up to a constant. Trees so large that the kernel overflows keep the parser's."""
        own = np.array([reading.score for reading in readings], float)
        if len(readings) < 2:
            return own
        trees = [reading.tree for reading in readings]
        with np.errstate(all="ignore"):
            norms = self.kernel.norms(trees)
            of_trees = self._of_trees(Forest.of(trees)) / norms
        if not np.isfinite([norms, of_trees]).all():
            return own
        pairs = zip(readings, of_trees.tolist(), strict=True)
        return np.array(
            [dot(self.mixture, r.voices(score + dot(self.flat, r.features))) for r, score in pairs]
        )

    @cached_property
    def _of_trees(self) -> Callable[[Forest], Matrix]:
        return Support(self.kernel, self.forest).weighted(self.weights)

    def to_bytes(self) -> bytes:
        (decay, depth_decay, space), (names, *arrays) = self.kernel, self.forest
        header = _Header(
            (decay, depth_decay),
            space.words,
            names,
            dict(self.flat),
            dict(self.mixture),
            dict(self.leaves.clusters),
        )
        file = io.BytesIO()
        np.savez(
            file, np.frombuffer(msgspec.json.encode(header), np.uint8), space.vectors, self.weights, *arrays
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> KernelRanker:
        require("slots", "numba")
        text, vectors, weights, *arrays = np.load(io.BytesIO(content)).values()
        header = msgspec.json.decode(text.tobytes(), type=_Header)
        kernel = TreeKernel(*header.decays, WordSpace(header.words, vectors))
        return cls(
            kernel,
            Forest(header.names, *arrays),
            weights,
            header.flat,
            header.mixture,
            Leaves(header.clusters),
        )
