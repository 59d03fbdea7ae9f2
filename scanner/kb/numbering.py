"""Strings as numbers, so that the rest of loading is done on arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count, islice
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner.kb.store import Cells, Strings

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Numbering(defaultdict[Any, int]):
    """Gives each new key the next number."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def many(self, keys: Iterable[Any]) -> Numbers:
        return np.fromiter(map(self.__getitem__, keys), np.intp)


class Pool(list[str]):
    """Strings known by their position. Repeats are only merged by the sort, which saves a hash table."""

    def one(self, text: str) -> int:
        self.append(text)
        return len(self) - 1

    def many(self, texts: Iterable[str]) -> Numbers:
        start = len(self)
        self.extend(texts)
        return np.arange(start, len(self))

    def recurring(self, texts: Iterable[str]) -> Numbers:
        """As `many`, for texts that are likely to repeat."""
        numbering = Numbering()
        codes = numbering.many(texts)
        return self.many(numbering)[codes]


def in_order(texts: Sequence[str]) -> tuple[Strings, Cells]:
    """The distinct texts, sorted, and the place of each text among them."""
    order = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.intp)
    ordered = np.array(texts, object)[order].tolist()
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = np.fromiter(map(ne, ordered, islice(ordered, 1, None)), bool)
    places = np.empty(len(ordered))
    places[order] = is_new.cumsum() - 1
    return Strings.of(ordered if is_new.all() else list(compress(ordered, is_new.tolist()))), places


def distinct(parts: Iterable[Numbers]) -> Numbers:
    """The sorted union. Sorting is several times faster than `np.unique`, which hashes."""
    numbers = np.sort(np.concatenate([np.empty(0, np.intp), *parts]))
    return numbers[np.diff(numbers, prepend=-1) != 0]
