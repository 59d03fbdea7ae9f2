"""Finds, among many names, those that a few words are a misspelling or a part of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scanner.text.given_names import GIVEN_NAMES, forms_of

MAX_PARTIAL_MATCHES = 50


class Spellings:
    """Its indexes are built when first used."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = keys
        self._letters: dict[tuple[str, int], NDArray[np.uint64]] = {}

    def near(self, words: str) -> Sequence[str]:
        """The keys that `words` is short for; or else the nearest, if any is within a typo or two."""
        if keys := self._shortened(words.split(" ")):
            return keys
        found = [(edits, key) for edits, key in self._within_edits(words) if self._is_typo(words, key)]
        nearest = min(found)[0] if found else 0
        return sorted(key for edits, key in found if edits == nearest)

    def containing(self, words: str) -> Sequence[str]:
        """The keys that start or end with `words`, unless there are too many to mean anything."""
        tokens = words.split(" ")
        keys = [key for key in self._by_edge.get(tokens[0], ()) if key.startswith(f"{words} ")]
        keys += [key for key in self._by_edge.get(tokens[-1], ()) if key.endswith(f" {words}")]
        return keys if len(keys) <= MAX_PARTIAL_MATCHES else []

    def _shortened(self, typed: list[str]) -> list[str]:
        """ "R. Hale" and "Bob Hale" are Robert Hale, with or without his middle name."""
        *given, last = typed
        if not (given and given[0].isalpha() and len(last) > 1):
            return []
        openings = [
            (word,) if len(word) == 1 else tuple(f"{name} " for name in forms_of(word)) for word in given
        ]
        keys = []
        for key in [key for key in self._by_edge.get(last, ()) if key.startswith(openings[0])]:
            *names, surname = key.split(" ")
            fits = (f"{name} ".startswith(opening) for name, opening in zip(names, openings, strict=False))
            if surname == last and len(given) in (1, len(names)) and all(fits):
                keys.append(key)
        return keys if len(keys) <= MAX_PARTIAL_MATCHES else []

    def _within_edits(self, words: str) -> Iterator[tuple[int, str]]:
        from rapidfuzz.distance import OSA

        most = 0 if len(words) < 5 else 1 if len(words) < 9 else 2
        letters = _letter_sets([words])[0]
        for length in range(len(words) - most, len(words) + most + 1):
            if keys := self._by_shape.get(shape := (words[0], length)):
                if shape not in self._letters:
                    self._letters[shape] = _letter_sets(keys)
                # An edit takes one letter away and adds one, at most, which rules out nearly all keys.
                unlike = np.bitwise_count(self._letters[shape] ^ letters)
                for at in np.flatnonzero(unlike <= 2 * most).tolist():
                    if (edits := OSA.distance(words, keys[at], score_cutoff=most)) <= most:
                        yield edits, keys[at]

    def _is_typo(self, words: str, key: str) -> bool:
        """Whether it is no other name that happens to be close, as Jane Smith is to Jon Smith."""
        from rapidfuzz.distance import OSA

        typed, listed = words.split(" "), key.split(" ")
        if len(typed) == 1 or len(typed) != len(listed):
            return True
        for word, meant in zip(typed, listed, strict=True):
            if word != meant and (
                OSA.distance(word, meant) > min(len(meant) - 1, 1 + (len(meant) > 6))
                or {word, meant} <= GIVEN_NAMES
                or (len(word) > 3 and word in self._by_edge)
            ):
                return False
        return True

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
