"""Reranks a sentence's segmentations, each of which is a tree and some flat features.

(ROOT (Price cheap) (Cuisine italian) restaurants in (City doha))
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Self

import msgspec
import numpy as np

from scanner.rerank.ranker import KERNEL_FILE, KernelRanker, Leaves, Reading
from scanner.rerank.trees import Tree
from scanner.slots.features import Gazetteer, Words
from scanner.slots.spans import OTHER, Hypothesis, Span, with_other
from scanner.slots.usage import Usage
from scanner.text.tokens import fold

USAGE_FILE = "usage.json"
HYPOTHESES = 6
MAX_WORDS = 60
"""A longer sentence keeps the tagger's order, since a kernel's time is the product of two lengths."""
_GAP = 2.2
"""A hypothesis whose log-probability is further below the best one's is not considered."""
_PATTERN = 0.1
"""How much a flat feature weighs beside the trees."""


def contenders(words: Words, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    floor = hypotheses[0].log_probability - _GAP
    return [
        h for h in hypotheses[: HYPOTHESES if len(words) <= MAX_WORDS else 1] if h.log_probability >= floor
    ]


def readings_of(
    words: Words, hypotheses: Sequence[Hypothesis], leaves: Leaves, usage: Usage, gazetteer: Gazetteer | None
) -> list[Reading]:
    plain, names = [fold(word) for word in words], set(gazetteer(words) if gazetteer else ())
    readings = []
    for spans, log_probability in hypotheses:
        segments = list(with_other(spans, len(words)))
        branches: list[Tree | str] = []
        for start, end, label in segments:
            below = leaves.of(plain[start:end])
            branches += below if label == OTHER else [Tree(label, below)]
        features = {name: _PATTERN * n for name, n in Counter(_patterns(segments, names)).items()}
        readings.append(
            Reading(Tree("ROOT", tuple(branches)), log_probability, features, usage.evidence(plain, segments))
        )
    return readings


def _patterns(segments: Sequence[Span], names: Collection[Span]) -> Iterator[str]:
    """The n-grams of labels, the slots that come together, their lengths, and what the KB has them as."""
    labels = ["^", *(segment.label for segment in segments), "$"]
    yield from (" ".join(labels[at : at + n]) for n in (2, 3) for at in range(len(labels) - n + 1))
    slots = [segment for segment in segments if segment.label != OTHER]
    yield from (f"{a.label} ... {b.label}" for a, b in combinations(slots, 2))
    yield from (f"{label} * {n}" for label, n in Counter(slot.label for slot in slots).items())
    for start, end, label in slots:
        yield f"{label} of {min(end - start, 5)}"
        yield from sorted(f"{label} is {name.label}" for name in names if name[:2] == (start, end))


class SlotReranker:
    def __init__(self, ranker: KernelRanker, usage: Usage, gazetteer: Gazetteer | None) -> None:
        self.ranker, self._usage, self._gazetteer = ranker, usage, gazetteer

    @classmethod
    def load(cls, files: Mapping[str, bytes], gazetteer: Gazetteer | None) -> Self | None:
        if KERNEL_FILE not in files:
            return None
        usage = msgspec.json.decode(files[USAGE_FILE], type=Usage)
        return cls(KernelRanker.from_bytes(files[KERNEL_FILE]), usage, gazetteer)

    def files(self) -> dict[str, bytes]:
        return {KERNEL_FILE: self.ranker.to_bytes(), USAGE_FILE: msgspec.json.encode(self._usage)}

    def rerank(self, words: Words, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """The contenders share out the probability that the tagger gave them. The rest stay behind."""
        if len(first := contenders(words, hypotheses)) < 2:
            return list(hypotheses)
        scores = self.ranker.scores(
            readings_of(words, first, self.ranker.leaves, self._usage, self._gazetteer)
        )
        scores += np.logaddexp.reduce([h.log_probability for h in first]) - np.logaddexp.reduce(scores)
        reranked = [Hypothesis(first[n].spans, float(scores[n])) for n in np.argsort(-scores, kind="stable")]
        return [*reranked, *hypotheses[len(first) :]]
