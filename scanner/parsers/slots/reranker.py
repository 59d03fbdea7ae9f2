"""Reranks a sentence's segmentations, each of which is a tree and some flat features.

(ROOT (Price cheap) (Cuisine italian) restaurants in (City doha))
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np

from scanner.rerank.ranker import KernelRanker, Leaves, Reading
from scanner.rerank.trees import Tree
from scanner.slots.features import Gazetteer, Words
from scanner.slots.spans import OTHER, Hypothesis, Span, with_other
from scanner.text.tokens import fold

HYPOTHESES = 6
MAX_WORDS = 60
"""A longer sentence keeps the tagger's order, since a kernel's time is the product of two lengths."""
_GAP = 2.2
"""A hypothesis whose log-probability is further below the best one's is not considered."""
_SCORE, _PATTERN = 0.2, 0.07
"""How much a flat feature weighs beside the trees: the few from the tagger's scores, and the many others."""


def contenders(words: Words, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    floor = hypotheses[0].log_probability - _GAP
    return [
        h for h in hypotheses[: HYPOTHESES if len(words) <= MAX_WORDS else 1] if h.log_probability >= floor
    ]


def readings_of(
    words: Words, hypotheses: Sequence[Hypothesis], leaves: Leaves, gazetteer: Gazetteer | None
) -> list[Reading]:
    plain, names = [fold(word) for word in words], set(gazetteer(words) if gazetteer else ())
    chances = defaultdict[Span, float](float)
    for spans, log_probability in hypotheses:
        for span in spans:
            chances[span] += math.exp(log_probability)
    readings = []
    for spans, log_probability in hypotheses:
        segments = list(with_other(spans, len(words)))
        branches: list[Tree | str] = []
        for start, end, label in segments:
            below = leaves.of(plain[start:end])
            branches += below if label == OTHER else [Tree(label, below)]
        scores = {
            "probability": math.exp(log_probability),
            "log-probability": log_probability / 2,
            "expected gain": sum(chances[span] - 0.5 for span in spans),
            "slots": len(spans),
        }
        features = {name: _SCORE * value for name, value in scores.items()}
        features |= {name: _PATTERN * n for name, n in Counter(_patterns(segments, names)).items()}
        readings.append(Reading(Tree("ROOT", tuple(branches)), log_probability, features))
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
    def __init__(self, ranker: KernelRanker, gazetteer: Gazetteer | None) -> None:
        self.ranker, self._gazetteer = ranker, gazetteer

    def rerank(self, words: Words, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """The contenders share out the probability that the tagger gave them. The rest stay behind."""
        if len(first := contenders(words, hypotheses)) < 2:
            return list(hypotheses)
        scores = self.ranker.scores(readings_of(words, first, self.ranker.leaves, self._gazetteer))
        scores += np.logaddexp.reduce([h.log_probability for h in first]) - np.logaddexp.reduce(scores)
        reranked = [Hypothesis(first[n].spans, float(scores[n])) for n in np.argsort(-scores, kind="stable")]
        return [*reranked, *hypotheses[len(first) :]]
