"""A linear classifier of queries, on tf-idf and pretrained vectors. Using it needs only NumPy."""

from __future__ import annotations

import io
import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.text import embeddings
from scanner.text.english import stem
from scanner.text.tokens import tokenize

Floats = NDArray[np.float32]
Signals = Sequence[str]
"""What is known of a query beside its text, such as the kinds of thing that it names."""

SIGNAL = "@"
_SIGNAL_VALUE = 0.5
_PIECES = (3, 4)
_LONG = 6


def features(text: str, signals: Signals = ()) -> Counter[str]:
    """Tokens, pairs of them, pieces of words, and the length. In Chinese a token is a character."""
    tokens = ["0" if token.text[-1].isdigit() else token.text for token in tokenize(text)]
    stems = ["^", *map(stem, tokens), "$"]
    found = Counter([*stems[1:-1], *map(" ".join, pairwise(stems))])
    found[f"#{min(len(tokens) // 2, _LONG)}"] = 1
    marked = [f"<{token}>" for token in tokens if len(token) > max(_PIECES)]
    found.update(
        f"#{word[at : at + n]}" for word in marked for n in _PIECES for at in range(len(word) - n + 1)
    )
    found.update(SIGNAL + signal for signal in signals)
    return found


class Vocabulary:
    def __init__(self, names: Sequence[str], idf: Floats) -> None:
        self.names, self.idf = names, idf
        self._columns = {
            name: (column, weight)
            for column, (name, weight) in enumerate(zip(names, idf.tolist(), strict=True))
        }

    def row(self, counts: Mapping[str, int]) -> tuple[list[int], list[float]]:
        """Columns and values. The tf-idf part has unit length; a signal has a fixed value."""
        known = [(name, *self._columns[name]) for name in counts if name in self._columns]
        values = [0.0 if name[0] == SIGNAL else (1 + math.log(counts[name])) * idf for name, _, idf in known]
        length = math.hypot(*values) or 1.0
        return [column for _, column, _ in known], [value / length or _SIGNAL_VALUE for value in values]


class Settings(Struct, frozen=True):
    labels: list[str]
    features: list[str]
    sharpness: float
    """What turns margins into log-probabilities."""
    vectors: str = ""
    """The pretrained model that gave the vectors, if any were used."""


def vectors_name() -> str:
    return os.environ.get(embeddings.SETTING) or embeddings.MODEL


class Classifier:
    """`arrays` has `idf` and `plain`, and may have `with_vectors`, whose last rows weigh a query's vector.

    `plain` serves wherever the vectors cannot be had. Row 0 of either is the bias.
    """

    def __init__(self, settings: Settings, arrays: Mapping[str, Floats]) -> None:
        self.settings, self.labels, self._arrays = settings, settings.labels, arrays
        self._vocabulary = Vocabulary(settings.features, arrays["idf"])

    def probabilities(self, texts: Sequence[str], signals: Sequence[Signals]) -> Floats:
        """A row for each text, and a column for each label."""
        embedder = embeddings.embedder() if texts and self.settings.vectors == vectors_name() else None
        weights = self._arrays["with_vectors" if embedder else "plain"]
        margins = np.tile(weights[0], (len(texts), 1))
        for margin, text, known in zip(margins, texts, signals, strict=True):
            columns, values = self._vocabulary.row(features(text, known))
            margin += np.array(values, np.float32) @ weights[1:][columns]
        if embedder:
            margins += embedder.embed(texts) @ weights[1 + len(self.settings.features) :]
        return softmax(margins * self.settings.sharpness)

    def files(self, name: str) -> dict[str, bytes]:
        np.savez_compressed(buffer := io.BytesIO(), **self._arrays)  # type: ignore[arg-type]
        return {f"{name}.json": msgspec.json.encode(self.settings), f"{name}.npz": buffer.getvalue()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], name: str) -> Classifier | None:
        if f"{name}.json" not in files:
            return None
        arrays = np.load(io.BytesIO(files[f"{name}.npz"]), allow_pickle=False)
        return cls(msgspec.json.decode(files[f"{name}.json"], type=Settings), dict(arrays))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
