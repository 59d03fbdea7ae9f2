"""Word vectors in GloVe's text format: a word and its numbers on each line."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scanner.errors import DataError
from scanner.files import read_lines
from scanner.text.english import stem


def read_vectors(path: Path, stems: Collection[str]) -> dict[str, NDArray[np.float32]]:
    """For each of `stems`, the vector of the first word in the file that has it."""
    vectors: dict[str, NDArray[np.float32]] = {}
    size = 0
    for number, line in enumerate(read_lines(path, DataError), start=1):
        word, _, rest = line.strip().replace("\t", " ").partition(" ")
        if not word or (number == 1 and word.isdigit() and rest.isdigit()):
            continue  # word2vec and fastText put the counts on the first line.
        size = size or len(rest.split())
        key = stem(word.lower())
        if key not in stems or key in vectors:
            continue
        try:
            vector = np.array(rest.split(), np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not size or len(vector) != size or not np.isfinite(vector).all():
            raise DataError(f"{path}, line {number}: expected a word and {size or 'some'} numbers")
        vectors[key] = vector
    if not vectors:
        raise DataError(f"{path} has a vector for none of the words in the questions")
    return vectors
