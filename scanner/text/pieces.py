"""Words as the pieces that a pretrained encoder reads."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner.errors import LimitError

MAX_PIECES = 510
_MAX_PIECES_A_WORD = 8


def open_tokenizer(content: bytes) -> Any:
    """A `tokenizer.json`, set neither to pad nor to truncate."""
    from tokenizers import Tokenizer

    settings = json.loads(content) | {"padding": None, "truncation": None}
    editable = Tokenizer.from_str(json.dumps(settings))
    # From version 1.0 on, a tokenizer is compiled before use.
    return editable.compile() if hasattr(editable, "compile") else editable


class Pieces:
    def __init__(self, tokenizer: bytes) -> None:
        self._tokenizer = open_tokenizer(tokenizer)
        marks = self._tokenizer.encode("").ids
        self._opening, self._closing = marks[:1], marks[1:]
        self._of_word = lru_cache(maxsize=1 << 16)(self._split)

    def __call__(self, words: Sequence[str]) -> tuple[list[int], NDArray[np.float32]]:
        """The ids of a text's pieces, and the matrix [1 + words, pieces] that averages them into words.

        Row 0 is the mean of all, and stands for the whole text.
        """
        split = [self._of_word(word) for word in words]
        ids = [*self._opening, *(piece for pieces in split for piece in pieces), *self._closing]
        if len(ids) > MAX_PIECES:
            raise LimitError(f"the text is too long for the encoder, which reads {MAX_PIECES} word pieces")
        pooling, start = np.zeros((1 + len(words), len(ids)), np.float32), len(self._opening)
        pooling[0] = 1 / len(ids)
        for row, pieces in enumerate(split, start=1):
            pooling[row, start : start + len(pieces)] = 1 / max(len(pieces), 1)
            start += len(pieces)
        return ids, pooling

    def _split(self, word: str) -> list[int]:
        text = " " + word.encode(errors="replace").decode()
        return self._tokenizer.encode(text, add_special_tokens=False).ids[:_MAX_PIECES_A_WORD]
