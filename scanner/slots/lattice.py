"""Exact inference in a semi-Markov CRF (Sarawagi and Cohen 2004), over a batch of equally long sentences.

A segmentation's score is the sum of its segments' scores and of the transitions between their labels.
Label 0 is `OTHER`, whose segments are single words, so that a set of slots has exactly one segmentation.
"""

import heapq
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Path = list[tuple[int, int, int]]
"""The start, end and label of each segment that is not `OTHER`."""
_Chain = tuple[tuple[int, int, int], "_Chain"] | None


class Layout(NamedTuple):
    """The candidate segments of a sentence, in order of end and then of start."""

    starts: Integers
    ends: Integers
    through: list[int]
    """For each position, how many segments end there or before."""

    def number(self, start: int, end: int) -> int:
        return self.through[end] - (end - start)

    def ending_at(self, end: int) -> tuple[slice, slice]:
        """The segments that end here, and the positions where they start."""
        first, last = self.through[end - 1 : end + 1]
        return slice(first, last), slice(end - (last - first), end)


@lru_cache(maxsize=256)
def layout_of(words: int, longest: int) -> Layout:
    sizes = np.minimum(np.arange(words + 1), longest)
    through = sizes.cumsum()
    ends = np.repeat(np.arange(words + 1), sizes)
    return Layout(ends - (through[ends] - np.arange(len(ends))), ends, through.tolist())


class _Forward(NamedTuple):
    log_partition: Floats
    shares: Floats
    """Of the paths that end a segment at some position with some label, each segment's share."""
    ended: Floats
    """For each position and label, the sum over those paths, scaled."""


class Lattice:
    def __init__(self, scores: Floats, transitions: Floats, layout: Layout) -> None:
        """`scores` is [sentences, segments, labels].

        `transitions` is [from, to], with a last row for the sentence's start and a last column for its end.
        """
        self.layout, self.words = layout, len(layout.through) - 1
        self._scores = scores.transpose(1, 2, 0).copy()
        self._scores[layout.ends - layout.starts > 1, 0] = -np.inf
        self._transitions = transitions
        self._factors = np.exp(transitions[:-1, :-1])

    @property
    def log_partition(self) -> Floats:
        return self._forward.log_partition

    def _chart(self) -> Floats:
        """For each position, label and sentence, the paths that go on from there with that label."""
        chart = np.empty((self.words + 1, *self._scores.shape[1:]), self._scores.dtype)
        chart[0] = self._transitions[-1, :-1, None]
        return chart

    @cached_property
    def _forward(self) -> _Forward:
        entering, ended, shares = self._chart(), self._chart(), np.empty_like(self._scores)
        for end in range(1, self.words + 1):
            segments, starts = self.layout.ending_at(end)
            paths = np.add(entering[starts], self._scores[segments], out=shares[segments])
            peak = paths.max(0)
            paths -= peak
            sums = np.exp(paths, out=paths).sum(0)
            paths /= sums
            scale = peak.max(0)
            ended[end] = sums * np.exp(peak - scale)
            entering[end] = np.log(self._factors.T @ ended[end]) + scale
        return _Forward(np.log(np.exp(self._transitions[:-1, -1]) @ ended[-1]) + scale, shares, ended)

    def marginals(self) -> tuple[Floats, Floats]:
        """Each labelled segment's probability, and how often each transition is expected in the batch.

        They are the gradients of the log partition function.
        """
        _, shares, ended = self._forward
        segments, transitions = np.empty_like(shares), np.zeros_like(self._transitions)
        starting = np.zeros_like(ended)
        ending = ended[-1] * np.exp(self._transitions[:-1, -1:])
        ending /= ending.sum(0)
        transitions[:-1, -1] = ending.sum(1)
        for end in range(self.words, 0, -1):
            if end < self.words:
                ratio = starting[end] / (self._factors.T @ ended[end])
                ending = ended[end] * (self._factors @ ratio)
                transitions[:-1, :-1] += ended[end] @ ratio.T
            here, starts = self.layout.ending_at(end)
            starting[starts] += np.multiply(shares[here], ending, out=segments[here])
        transitions[:-1, :-1] *= self._factors
        transitions[-1, :-1] = starting[0].sum(1)
        return segments.transpose(2, 0, 1), transitions

    @cached_property
    def _viterbi(self) -> tuple[Floats, Floats]:
        """The best path's score through each labelled segment, and to each position and label."""
        entering, ended, through = self._chart(), self._chart(), np.empty_like(self._scores)
        for end in range(1, self.words + 1):
            segments, starts = self.layout.ending_at(end)
            ended[end] = np.add(entering[starts], self._scores[segments], out=through[segments]).max(0)
            entering[end] = (ended[end][:, None] + self._transitions[:-1, :-1, None]).max(0)
        return through, ended

    def best(self) -> tuple[list[Path], Floats]:
        """Each sentence's best segmentation, and its score."""
        through, ended = self._viterbi
        rows = np.arange(through.shape[2])
        paths: list[Path] = [[] for _ in rows]
        positions, labels = np.full(len(rows), self.words), np.full(len(rows), -1)
        for end in range(self.words, 0, -1):
            if len(here := rows[positions == end]):
                segments, starts = self.layout.ending_at(end)
                labels[here] = chosen = (ended[end][:, here] + self._transitions[:-1, labels[here]]).argmax(0)
                positions[here] = begun = through[segments, chosen, here].argmax(0) + starts.start
                for row, start, label in np.array([here, begun, chosen]).T[chosen > 0].tolist():
                    paths[row].insert(0, (start, end, label))
        return paths, (ended[-1] + self._transitions[:-1, -1:]).max(0)

    def n_best(self, row: int, n: int) -> Iterator[tuple[Path, float]]:
        """One sentence's `n` best segmentations, with their scores.

        The search runs from the sentence's end. Viterbi's chart gives the exact score of the best way to
        complete a suffix, so each segmentation is an earlier one with one choice changed for the next best.
        """
        through = self._viterbi[0][:, :, row]
        labels = through.shape[1]

        @cache
        def choices(end: int, following: int) -> list[tuple[float, int, int]]:
            segments, starts = self.layout.ending_at(end)
            scores = (through[segments] + self._transitions[:-1, following]).ravel()
            order = (-scores).argsort()[:n]
            pairs = zip(scores[order].tolist(), order.tolist(), strict=True)
            return [
                (score, starts.start + at // labels, at % labels) for score, at in pairs if score > -np.inf
            ]

        tie = count()
        queue: list[tuple[float, int, int, int, int, _Chain]]
        queue = [(-choices(self.words, -1)[0][0], next(tie), self.words, -1, 0, None)]
        for _ in range(n):
            if not queue:
                return
            cost, _, end, following, rank, chain = heapq.heappop(queue)
            while end:
                options = choices(end, following)
                score, start, label = options[rank]
                if rank + 1 < len(options):
                    worse = cost + score - options[rank + 1][0]
                    heapq.heappush(queue, (worse, next(tie), end, following, rank + 1, chain))
                chain = ((start, end, label), chain) if label else chain
                end, following, rank = start, label, 0
            path = []
            while chain:
                segment, chain = chain
                path.append(segment)
            yield path, -cost
