"""Finds, among many names, those that a few words are a misspelling or a part of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_PARTIAL_MATCHES = 50


class Spellings:
    """Its indexes are built when first used."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = keys
        self._letters: dict[tuple[str, int], NDArray[np.uint64]] = {}

    def near(self, words: str) -> Sequence[str]:
        """The keys nearest to `words`, if any is within a typo or two."""
        from rapidfuzz.distance import OSA

        edits = 0 if len(words) < 5 else 1 if len(words) < 9 else 2
        letters = _letter_sets([words])[0]
        found = []
        for length in range(len(words) - edits, len(words) + edits + 1):
            if keys := self._by_shape.get(shape := (words[0], length)):
                if shape not in self._letters:
                    self._letters[shape] = _letter_sets(keys)
                # An edit takes one letter away and adds one, at most, which rules out nearly all keys.
                for at in np.flatnonzero(
                    np.bitwise_count(self._letters[shape] ^ letters) <= 2 * edits
                ).tolist():
                    if (distance := OSA.distance(words, keys[at], score_cutoff=edits)) <= edits:
                        found.append((distance, keys[at]))
        nearest = min(found)[0] if found else 0
        return sorted(key for distance, key in found if distance == nearest)

    def containing(self, words: str) -> Sequence[str]:
        """The keys that start or end with `words`, unless there are too many to mean anything."""
        tokens = words.split(" ")
        keys = [key for key in self._by_edge.get(tokens[0], ()) if key.startswith(f"{words} ")]
        keys += [key for key in self._by_edge.get(tokens[-1], ()) if key.endswith(f" {words}")]
        return keys if len(keys) <= MAX_PARTIAL_MATCHES else []

    @cached_property
    def _all(self) -> list[str]:
        return list(self._keys)

    @cached_property
    def _by_shape(self) -> dict[tuple[str, int], list[str]]:
        """Keys by first letter and length: a typo is rarely in the first letter."""
        shapes = defaultdict(list)
        for key in self._all:
            shapes[key[:1], len(key)].append(key)
        return dict(shapes)

    @cached_property
    def _by_edge(self) -> dict[str, list[str]]:
        edges = defaultdict(list)
        for key in self._all:
            if " " in key:
                for token in {key.partition(" ")[0], key.rpartition(" ")[2]}:
                    edges[token].append(key)
        return dict(edges)


def _letter_sets(keys: Sequence[str]) -> NDArray[np.uint64]:
    """For keys of one length, a bit for each character that they have."""
    characters = np.frombuffer("".join(keys).encode("utf-32-le", "surrogatepass"), np.uint32)
    bits = np.uint64(1) << (characters % 59).astype(np.uint64)
    return np.bitwise_or.reduce(bits.reshape(len(keys), -1), axis=1)
