"""The features of words and of candidate segments.

A feature is a 64-bit hash, made by arithmetic on the hashes of words, so that a batch takes a few array
operations and builds no strings.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scanner.slots.lattice import Integers, Layout
from scanner.slots.spans import Span
from scanner.text.tokens import fold

Hashes = NDArray[np.uint64]
Words = Sequence[str]
Gazetteer = Callable[[Words], Iterable[Span]]
"""Finds the names that a knowledge base has in a sentence. A span's label is the kind of thing named."""

WORD, SHAPE, PREFIX_2, PREFIX_3, PREFIX_5, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, NAMED = range(10)
OWN = 10
"""How many of the first templates read only the word itself."""
_TEMPLATES: list[list[tuple[int, int]]] = [
    *([(attribute, 0)] for attribute in range(NAMED + 1)),
    *([(WORD, offset)] for offset in (-2, -1, 1, 2)),
    *([(WORD, offset), (WORD, offset + 1)] for offset in (-2, -1, 0, 1)),
    *([(attribute, offset)] for attribute in (SHAPE, SUFFIX_3) for offset in (-1, 1)),
    [(WORD, -1), (WORD, 1)],
    [(WORD, -1), (SHAPE, 0)],
    [(SHAPE, 0), (WORD, 1)],
]
"""Each joins attributes of the words at some offsets."""
_REACH = 2
_MAX_LENGTH = 8
_MAX_KINDS = 2
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHAPES = re.compile(r"(\D)\1+")


class Features(NamedTuple):
    words: Hashes
    """[sentences, words, templates]"""
    segments: Hashes
    """[sentences, segments, templates]"""

    @property
    def phrases(self) -> Hashes:
        """Each segment's words."""
        return self.segments[..., 0]


def features_of(sentences: Sequence[Words], layout: Layout, gazetteer: Gazetteer | None) -> Features:
    """`sentences` are equally long."""
    rows, length = len(sentences), len(sentences[0])
    packed = b"".join([_attributes(word) for words in sentences for word in words])
    padded = np.zeros((NAMED + 1, rows, length + 2 * _REACH), np.uint64)
    inner = padded[:, :, _REACH:-_REACH]
    inner[:NAMED] = np.frombuffer(packed, "<u4").reshape(rows, length, NAMED).transpose(2, 0, 1)
    kinds = np.zeros((_MAX_KINDS, rows, len(layout.starts)), np.uint64)
    if gazetteer:
        for row, words in enumerate(sentences):
            _mark(gazetteer(words), layout, inner[NAMED, row], kinds[:, row])
    of_words = [
        [padded[attribute, :, _REACH + offset :][:, :length] for attribute, offset in template]
        for template in _TEMPLATES
    ]
    starts, ends = layout.starts + _REACH, layout.ends + _REACH
    before, first, last, after = (padded[WORD][:, at] for at in (starts - 1, starts, ends - 1, ends))
    size = np.broadcast_to(np.minimum(ends - starts, _MAX_LENGTH).astype(np.uint64), first.shape)
    of_segments = [
        [_sequences(inner[WORD], layout)],
        [_sequences(inner[SHAPE], layout)],
        [size],
        [before, after],
        [before, last],
        [first, after],
        [first, last],
        [before, size],
        [after, size],
        *([kind] for kind in (kinds if gazetteer else ())),
    ]
    return Features(_joined(of_words), _joined(of_segments))


def word_feature(word: str) -> int:
    """The feature that a word has wherever it stands."""
    return int(_joined([[np.frombuffer(_attributes(word), "<u4")[:1].astype(np.uint64)]])[0, 0])


def _joined(templates: Sequence[Sequence[Hashes]]) -> Hashes:
    joined = np.empty((len(templates), *templates[0][0].shape), np.uint64)
    for number, (hashes, parts) in enumerate(zip(joined, templates, strict=True)):
        hashes[:] = (number + 1) << 40
        for part in parts:
            hashes ^= part
            hashes *= _MIX
    return np.moveaxis(joined, 0, -1)


def _sequences(attribute: Hashes, layout: Layout) -> Hashes:
    """A polynomial hash of each segment's attributes, from sums over prefixes."""
    powers = np.full(attribute.shape[1], _MIX).cumprod()
    sums = np.zeros((len(attribute), len(powers) + 1), np.uint64)
    np.cumsum(attribute * powers[::-1], 1, out=sums[:, 1:])
    return (sums[:, layout.ends] - sums[:, layout.starts]) * powers[layout.ends - 1] * _inverse(len(powers))


@lru_cache(maxsize=512)
def _inverse(power: int) -> np.uint64:
    return np.uint64(pow(int(_MIX), -power, 1 << 64))


def _mark(names: Iterable[Span], layout: Layout, words: Hashes, segments: Hashes) -> None:
    """A segment gets the kinds that it names; a word, its place in the longest name that it is in."""
    for start, end, kind in sorted(names, key=lambda name: (name.end - name.start, name)):
        code = _hash(kind)
        words[start:end] = code + 1
        words[start] = code
        if start >= layout.ending_at(end)[1].start:
            kinds = segments[:, layout.number(start, end)]
            kinds[kinds.argmin()] = code


@lru_cache(maxsize=1 << 17)
def _attributes(word: str) -> bytes:
    plain = fold(word).replace("’", "'")
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    affixes = (plain[:2], plain[:3], plain[:5], plain[-1:], plain[-2:], plain[-3:], plain[-4:])
    return np.array([_hash(text) for text in (plain, _SHAPES.sub(r"\1", shape), *affixes)], "<u4").tobytes()


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class Index:
    """Numbers hashes from 1. Any other hash is 0."""

    def __init__(self, hashes: Hashes) -> None:
        """`hashes` are sorted and distinct."""
        self.hashes = hashes
        bits = max(len(hashes), 1).bit_length() + 3
        self._shift = np.uint64(64 - bits)
        self._known = np.concatenate([np.zeros(1, np.uint64), hashes])
        buckets = (hashes >> self._shift).view(np.int64)
        self._numbers = np.zeros(1 << bits, np.int32)
        self._numbers[buckets] = np.arange(1, len(hashes) + 1)
        self._numbers[buckets[1:][buckets[1:] == buckets[:-1]]] = -1

    def __len__(self) -> int:
        return len(self._known)

    def numbers(self, hashes: Hashes) -> Integers:
        """Most hashes have a bucket to themselves; the others are searched for."""
        flat = hashes.ravel()
        numbers = self._numbers.take((flat >> self._shift).view(np.int64)).astype(np.int64)
        shared = np.flatnonzero(numbers < 0)
        numbers[shared] = self.hashes.searchsorted(flat[shared], "right")
        numbers *= self._known.take(numbers) == flat
        return numbers.reshape(hashes.shape)
