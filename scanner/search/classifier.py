"""A linear classifier of queries, on tf-idf and pretrained vectors. Using it needs only NumPy."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.text import embeddings
from scanner.text.english import stem
from scanner.text.tokens import name_key

Floats = NDArray[np.float32]
Signals = Sequence[str]
"""What is known of a query beside its text, such as the kinds of thing that it names."""

SIGNAL = "@"
_SIGNAL_VALUE = 0.5
_PIECES = (3, 4)
_LONG = 6


def features(text: str, signals: Signals = ()) -> list[str]:
    """Tokens, pairs of them, pieces of words, and the length. In Chinese a token is a character."""
    tokens = ["0" if token[-1].isdigit() else token for token in name_key(text).split()]
    stems = list(map(stem, tokens))
    return [
        *stems,
        *map(" ".join, pairwise(["^", *stems, "$"])),
        f"#{min(len(tokens) // 2, _LONG)}",
        *chain.from_iterable(map(_pieces, tokens)),
        *(SIGNAL + signal for signal in signals),
    ]


@lru_cache(maxsize=1 << 16)
def _pieces(token: str) -> list[str]:
    word = f"<{token}>" if len(token) > max(_PIECES) else ""
    return [f"#{word[at : at + n]}" for n in _PIECES for at in range(len(word) - n + 1)]


class Cells(NamedTuple):
    """A sparse matrix, in the order of its rows."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: NDArray[np.float64]


class Vocabulary:
    def __init__(self, names: Sequence[str], idf: Floats) -> None:
        self.names, self.idf = names, idf
        self._columns = dict(zip(names, range(len(names)), strict=True))

    def cells(self, queries: Sequence[Sequence[str]]) -> Cells:
        """A row for each query's features. The tf-idf part has unit length; a signal has a fixed value."""
        names = list(chain.from_iterable(queries))
        columns = np.fromiter(map(self._columns.get, names, repeat(-1)), np.intp, len(names))
        places = np.arange(len(queries)).repeat(list(map(len, queries))) * len(self.names) + columns
        places, counts = np.unique(places[columns >= 0], return_counts=True)
        rows, columns = np.divmod(places, len(self.names))
        is_signal = self._is_signal[columns]
        values = (1 + np.log(counts)) * self.idf[columns] * ~is_signal
        lengths = np.sqrt(np.bincount(rows, values * values))[rows]
        return Cells(rows, columns, np.where(is_signal, _SIGNAL_VALUE, values / np.maximum(lengths, 1e-9)))

    @cached_property
    def _is_signal(self) -> NDArray[np.bool_]:
        return np.array([name[0] == SIGNAL for name in self.names], bool)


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
        rows, columns, values = self._vocabulary.cells(list(map(features, texts, signals)))
        margins, edges = np.tile(weights[0], (len(texts), 1)), rows.searchsorted(range(len(texts) + 1))
        for margin, (start, end) in zip(margins, pairwise(edges.tolist()), strict=True):
            margin += values[start:end] @ weights[1:].take(columns[start:end], axis=0)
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
