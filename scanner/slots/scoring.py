"""Span F1, as CoNLL's scorer has it: a span is right if its ends and its label are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scanner.slots.spans import Span, Spans, Tagged, with_other


class Counts(NamedTuple):
    """Numbers of spans. The measures are percentages."""

    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.predicted + self.gold, 1)

    @property
    def errors(self) -> int:
        """The spans that were missed or made up."""
        return self.predicted + self.gold - 2 * self.right


def compare(gold: Iterable[Span], predicted: Iterable[Span]) -> Counts:
    """The counts of one sentence."""
    wanted, found = set(gold), set(predicted)
    return Counts(len(wanted & found), len(found), len(wanted))


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(Counts(0, 0, 0), *counts, strict=True)))


def count(sentences: Sequence[Tagged], predictions: Sequence[Spans], other: bool = False) -> Counts:
    """With `other`, each run of words between slots counts as a span too."""
    return total(
        compare(with_other(gold, len(words)), with_other(spans, len(words)))
        if other
        else compare(gold, spans)
        for (words, gold, _), spans in zip(sentences, predictions, strict=True)
    )


def oracles(gold: Spans, ranked: Sequence[Spans], sizes: Iterable[int]) -> list[Spans]:
    """For each size, the one among so many of the first that has the fewest errors."""
    errors = [compare(gold, spans).errors for spans in ranked]
    return [ranked[errors.index(min(errors[:size]))] for size in sizes]
