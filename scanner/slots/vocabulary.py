"""What training saw of words and phrases, and the arrays that it makes of sentences."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.slots.features import OWN, Features, Gazetteer, Hashes, Index, Words, features_of, word_feature
from scanner.slots.lattice import Integers, Layout, layout_of
from scanner.slots.spans import OTHER, Span, Spans, Tagged

_SHARES = (0.1, 0.35, 0.65, 0.9)
_COUNTS = (2, 4)
_SIZES = 3
_GRADES = (len(_SHARES) + 1) * (len(_COUNTS) + 1)
_MAX_CELLS = 1 << 21
"""How many labelled segments a batch may have."""


class Group(NamedTuple):
    """Equally long sentences to train on."""

    sentences: list[Tagged]
    layout: Layout
    inputs: dict[str, NDArray[np.int32]]
    gold: Integers
    """Each candidate segment's label, or -1."""


class _Seen(NamedTuple):
    sentences: list[Tagged]
    layout: Layout
    features: Features
    gold: Integers


def batches_of(sentences: Sequence[Words], longest: int, labels: int) -> Iterator[tuple[list[int], Layout]]:
    """The positions of equally long sentences, so that nothing is padded. Empty ones are left out."""
    by_length: dict[int, list[int]] = {}
    for position, words in enumerate(sentences):
        by_length.setdefault(len(words), []).append(position)
    for length, positions in sorted(by_length.items()):
        if length:
            layout = layout_of(length, longest)
            size = max(_MAX_CELLS // (len(layout.starts) * max(labels, 32)), 1)
            yield from ((positions[at : at + size], layout) for at in range(0, len(positions), size))


class Vocabulary:
    """The labels, the features that have weights, and the lexicon of phrases that have filled a slot."""

    def __init__(
        self, labels: Sequence[str], longest: int, hashes: Sequence[Hashes], codes: Integers, has_names: bool
    ) -> None:
        self.labels, self.longest = list(labels), longest
        self.has_names = has_names
        """Whether it has the features of a gazetteer."""
        self.own, self.context, self.segments, self.phrases = self._indexes = list(map(Index, hashes))
        self._codes = codes
        """For each phrase, what `_codes_of` makes of its counts."""

    @property
    def lexicon_codes(self) -> int:
        return len(self.labels) * _GRADES * _SIZES

    def knows(self, word: str) -> bool:
        return bool(self.own.numbers(np.array([word_feature(word)], np.uint64))[0])

    def inputs(
        self, features: Features, layout: Layout, codes: Integers | None = None
    ) -> dict[str, Integers]:
        """The numbers of a batch's features."""
        codes = self._codes[self.phrases.numbers(features.phrases)] if codes is None else codes
        return {
            "own": self.own.numbers(features.words[..., :OWN]),
            "context": self.context.numbers(features.words[..., OWN:]),
            "segments": self.segments.numbers(features.segments),
            "lexicon": codes * _SIZES + np.minimum(layout.ends - layout.starts, _SIZES) - 1,
        }

    def spans(self, path: Sequence[tuple[int, int, int]]) -> Spans:
        return tuple([Span(start, end, self.labels[label]) for start, end, label in path])

    def to_bytes(self) -> bytes:
        buffer, hashes = io.BytesIO(), (index.hashes for index in self._indexes)
        np.savez(
            buffer, *hashes, labels=self.labels, longest=self.longest, codes=self._codes, names=self.has_names
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Vocabulary:
        with np.load(io.BytesIO(content)) as saved:
            hashes = [saved[f"arr_{number}"] for number in range(4)]
            return cls(
                saved["labels"].tolist(), int(saved["longest"]), hashes, saved["codes"], bool(saved["names"])
            )


def learn_vocabulary(
    sentences: Sequence[Tagged], gazetteer: Gazetteer | None, min_count: int
) -> tuple[Vocabulary, list[Group]]:
    """The vocabulary, and the sentences in groups.

    A phrase's lexicon feature leaves out the occurrence that it describes. Otherwise every slot in training
    would be in the lexicon, and the model would never learn to find a new one.
    """
    labels = [OTHER, *sorted({span.label for sentence in sentences for span in sentence.spans})]
    longest = 2 + max((span.end - span.start for sentence in sentences for span in sentence.spans), default=0)
    groups = [
        _seen([sentences[at] for at in positions], layout, labels, gazetteer)
        for positions, layout in batches_of([sentence.words for sentence in sentences], longest, len(labels))
    ]
    hashes = [
        _frequent([group.features.words[..., :OWN] for group in groups], 1),
        _frequent([group.features.words[..., OWN:] for group in groups], min_count),
        _frequent([group.features.segments[group.gold >= 0] for group in groups], min_count),
        _frequent([group.features.phrases[group.gold > 0] for group in groups], 1),
    ]
    phrases = Index(hashes[-1])
    found = [(phrases.numbers(group.features.phrases), np.maximum(group.gold, 0)) for group in groups]
    counts = np.zeros((len(phrases), len(labels)), np.int64)
    for cells in found:
        np.add.at(counts, cells, 1)
    counts[0] = 0
    vocabulary, batches = Vocabulary(labels, longest, hashes, _codes_of(counts), gazetteer is not None), []
    for group, (numbers, gold) in zip(groups, found, strict=True):
        codes, listed = np.zeros_like(numbers), numbers > 0
        others = counts[numbers[listed]]
        others[np.arange(len(others)), gold[listed]] -= 1
        codes[listed] = _codes_of(others)
        inputs = vocabulary.inputs(group.features, group.layout, codes)
        compact = {name: array.astype(np.int32) for name, array in inputs.items()}
        batches.append(Group(group.sentences, group.layout, compact, group.gold))
    return vocabulary, batches


def _seen(sentences: list[Tagged], layout: Layout, labels: list[str], gazetteer: Gazetteer | None) -> _Seen:
    gold = np.full((len(sentences), len(layout.starts)), -1)
    singles = np.array(layout.through[1:]) - 1
    gold[:, singles] = 0
    for row, sentence in zip(gold, sentences, strict=True):
        for start, end, label in sentence.spans:
            row[singles[start:end]] = -1
            row[layout.number(start, end)] = labels.index(label)
    return _Seen(sentences, layout, features_of([s.words for s in sentences], layout, gazetteer), gold)


def _frequent(arrays: Sequence[Hashes], least: int) -> Hashes:
    hashes, counts = np.unique(np.concatenate([array.ravel() for array in arrays]), return_counts=True)
    return hashes[counts >= least]


def _codes_of(counts: Integers) -> Integers:
    """From how often each phrase had each label: its commonest slot, and grades for how often and how surely.

    The count of `OTHER` is of the times when the phrase was no slot.
    """
    label, most = counts[:, 1:].argmax(1) + 1, counts[:, 1:].max(1)
    share = np.digitize(most / np.maximum(counts.sum(1), 1), _SHARES)
    return np.where(most > 0, label * _GRADES + share * (len(_COUNTS) + 1) + np.digitize(most, _COUNTS), 0)
