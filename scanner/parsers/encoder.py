"""Runs a model's pretrained encoder, as `neural/pretrained.py` exported it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scanner.parsers.arrays import stacked
from scanner.parsers.runtime import open_graph
from scanner.text.pieces import Pieces


class WordEncoder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.pieces, self._graph = Pieces(files["tokenizer.json"]), open_graph(files["encoder.onnx"])

    @staticmethod
    def of(files: Mapping[str, bytes]) -> WordEncoder | None:
        """The encoder among a model's files, if it has one."""
        return WordEncoder(files) if "encoder.onnx" in files else None

    def __call__(self, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """[texts, 1 + words, size]. Raises `LimitError` for a text that is too long.

        Each text is run alone: 8-bit products are scaled by their whole input, so in a batch the texts
        would affect one another.
        """
        rows = []
        for ids, pooling in map(self.pieces, texts):
            rows.append(pooling @ self._graph({"pieces": np.array([ids], np.int64)})[0][0])
        return stacked(rows)
