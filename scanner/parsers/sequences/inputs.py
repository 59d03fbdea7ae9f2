"""Questions and actions as the arrays that the decoder reads, the same in training and in answering."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.parsers.arrays import mirror, padded, stacked
from scanner.transition.sequences.system import LABEL_WORD, Action, System

PADDING, UNKNOWN, WHOLE = "<padding>", "<unknown>", "<question>"
START = Action("start")
"""Action 0. It stands before the first action, and for no parent."""


class Mention(NamedTuple):
    """One thing that the words from `first` up to `end` may stand for. Mentions may overlap."""

    first: int
    end: int
    action: Action
    parts: tuple[str, ...] = ()
    """What else is known of it, such as its classes."""


class Question(NamedTuple):
    words: Sequence[str]
    features: Sequence[Sequence[str]]
    """A word's vector is the sum of its features'. Only the first can be unknown."""
    mentions: Sequence[Mention]


class Vocabulary(Struct, frozen=True):
    features: list[str]
    parts: list[str]
    actions: list[Action]


class Numbered(NamedTuple):
    """A question as arrays. Position 0 stands before the first word."""

    features: NDArray[np.int64]
    """[words, features]"""
    spans: NDArray[np.float32]
    """[mentions, words]: each word's share in a mention."""
    mention_parts: NDArray[np.int64]
    """[mentions, parts]"""

    @property
    def overlaps(self) -> list[NDArray[np.intp]]:
        """For each mention, those that share a word with it. Using it spends them all."""
        return [row.nonzero()[0] for row in self.spans @ self.spans.T]


def parts_of(action: Action, system: System) -> list[str]:
    return [*system.parts(action), *[f"={action.constant}"] * bool(action.constant)]


class Inputs:
    def __init__(self, vocabulary: Vocabulary, system: System) -> None:
        self.vocabulary, self.system = vocabulary, system
        self.features = {feature: number for number, feature in enumerate(vocabulary.features)}
        self.actions = {action: number for number, action in enumerate(vocabulary.actions)}
        self._parts = {part: number for number, part in enumerate(vocabulary.parts)}
        self._mention_parts = lru_cache(maxsize=1 << 12)(self._known_parts)

    def action_parts(self) -> NDArray[np.int64]:
        return padded([[1], *(self._known_parts(action, ()) for action in self.vocabulary.actions[1:])])

    def labels(self) -> NDArray[np.int64]:
        """For each action, the features of the words in its label."""
        parts = ([], *map(self.system.parts, self.vocabulary.actions[1:]))
        stems = [[p.removeprefix(LABEL_WORD) for p in own if p.startswith(LABEL_WORD)] for own in parts]
        return padded([[self.features[stem] for stem in own if stem in self.features] for own in stems])

    def numbered(self, question: Question) -> Numbered:
        known = self.features
        rows = [
            [known.get(first, known[UNKNOWN]), *[known[name] for name in others if name in known]]
            for first, *others in ([WHOLE], *question.features)
        ]
        spans = np.zeros((len(question.mentions), len(rows)), np.float32)
        for row, (first, end, _, _) in zip(spans, question.mentions, strict=True):
            row[first + 1 : end + 1] = 1 / (end - first)
        parts = [self._mention_parts(mention.action, mention.parts) for mention in question.mentions]
        return Numbered(padded(rows), spans, padded(parts))

    def _known_parts(self, action: Action, more: tuple[str, ...]) -> list[int]:
        return [self._parts[part] for part in (*parts_of(action, self.system), *more) if part in self._parts]


def batch_of(questions: Sequence[Numbered]) -> dict[str, NDArray[Any]]:
    """The arguments of the network's `encode`."""
    features = stacked([question.features for question in questions])
    return {
        "features": features,
        "mirror": mirror([len(question.features) for question in questions]),
        "spans": stacked([question.spans for question in questions], least=1),
        "mention_parts": stacked([question.mention_parts for question in questions], least=1),
    }
