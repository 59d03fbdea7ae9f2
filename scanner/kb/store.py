"""Facts as sorted arrays, which a saved store maps from disk without reading them.

Every cell is a float64: an entity is its position among the sorted identifiers, text is its position
among the sorted strings (so cells compare as the strings do), a date is seconds since 1970.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.lib.format import write_array_header_1_0
from numpy.typing import NDArray

from scanner.kb.denotation import Entity
from scanner.schema.schema import LABEL
from scanner.text.tokens import name_key

Cells = NDArray[np.float64]

QUALIFIER = "@qualifier"
"""The property that tells apart entities with one label: the "tx" of cityid('austin', 'tx')."""
NAME = "@name"
"""Leads from an entity to the keys of its label and synonyms, which are positions in `Store.names`."""
_WORD = re.compile("[a-z]+|[0-9]+")
_KEY = re.compile("(?:[a-z]++|[0-9]++)(?: (?:[a-z]++|[0-9]++))*+")
_SUBTLE = re.compile(r"(?ai)[^ -~]|[&%<>=+#]|n['`]t|\.[a-z]\b|(?<![a-z])[.,]\d|-(?![a-z])|\de\d")
"""Without these, a name's tokens are just its words, which are far quicker to find."""


def lookup_key(name: str) -> str:
    """What a name is filed under: its key, or itself if it has no words, like a blank node's."""
    if name.startswith("_:"):
        return name
    return (name_key(name) if _SUBTLE.search(name) else " ".join(_WORD.findall(name.lower()))) or name


def lookup_keys(names: Sequence[str]) -> list[str]:
    """Most names are their own key, but for capitals."""
    is_key = _KEY.fullmatch
    return [
        (name if name == lower else lower) if is_key(lower) else lookup_key(name)
        for name, lower in zip(names, map(str.lower, names), strict=True)
    ]


class Strings:
    """Sorted, distinct strings in one block of UTF-8."""

    def __init__(self, data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None:
        self.data, self.offsets = data, offsets
        self._bytes, self._ends = data.data, offsets.data

    @classmethod
    def of(cls, ordered: Sequence[str]) -> Strings:
        data = "".join(ordered).encode(errors="surrogatepass")
        parts = ordered if data.isascii() else (text.encode(errors="surrogatepass") for text in ordered)
        sizes = np.fromiter(chain([0], map(len, parts)), np.int64, len(ordered) + 1)
        return cls(np.frombuffer(data, np.uint8), sizes.cumsum())

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> str:
        return str(self._bytes[self._ends[position] : self._ends[position + 1]], "utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def take(self, cells: Cells) -> list[str]:
        return [self[position] for position in cells.astype(np.intp).tolist()]

    def rank(self, text: str) -> int:
        """How many of the strings come before `text`."""
        # UTF-8 sorts as code points do, so nothing needs decoding.
        wanted, data, ends = text.encode(errors="surrogatepass"), self._bytes, self._ends
        return bisect_left(range(len(self)), wanted, key=lambda at: data[ends[at] : ends[at + 1]].tobytes())

    def find(self, text: str) -> int | None:
        position = self.rank(text)
        return position if position < len(self) and self[position] == text else None


class Index(NamedTuple):
    """Pairs, sorted by their first cell."""

    sources: Cells
    targets: Cells

    @classmethod
    def of(cls, sources: Cells, targets: Cells) -> Index:
        """The distinct pairs among those given."""
        # Complex numbers sort by their real part first, and one sort is quicker than lexsort's two.
        pairs = np.empty(len(sources), np.complex128)
        pairs.real, pairs.imag = sources, targets
        pairs.sort(kind="stable")
        sources, targets = pairs.real, pairs.imag
        first = np.ones(len(pairs), bool)
        first[1:] = (sources[1:] != sources[:-1]) | (targets[1:] != targets[:-1])
        return cls(sources[first], targets[first])

    @classmethod
    def both_ways(cls, subjects: Cells, objects: Cells) -> tuple[Index, Index]:
        return cls.of(subjects, objects), cls.of(objects, subjects)

    def get(self, source: float) -> Cells:
        source = float(source)
        return self.targets[self.sources.searchsorted(source) : self.sources.searchsorted(source, "right")]


class _Layout(msgspec.Struct):
    """Where each class and each property lies in the one array of cells."""

    members: dict[str, tuple[int, int]]
    properties: dict[str, tuple[int, int]]


class Store:
    """Immutable, so threads can share it."""

    def __init__(
        self,
        ids: Strings,
        texts: Strings,
        names: Strings,
        members: Mapping[str, Cells],
        indexes: Mapping[str, tuple[Index, Index]],
    ) -> None:
        self.ids, self.texts, self.names = ids, texts, names
        self.members = members
        """The sorted entities of each class."""
        self.indexes = indexes
        """Each property from subject to object, and from object to subject."""
        self._labels = indexes[LABEL][0].targets.data

    def entity(self, position: int) -> Entity:
        return Entity(self.texts[int(self._labels[position])], self.ids[position])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        parts: list[Cells] = []
        layout, start = _Layout({}, {}), 0
        for name, members in self.members.items():
            layout.members[name], start = (start, len(members)), start + len(members)
            parts.append(members)
        for name, (forward, backward) in self.indexes.items():
            size = len(forward.sources)
            layout.properties[name], start = (start, size), start + 4 * size
            parts += [*forward, *backward]
        with (folder / "cells.npy").open("wb") as file:  # part by part, so as not to hold them twice
            write_array_header_1_0(
                file, {"descr": np.dtype(float).str, "fortran_order": False, "shape": (start,)}
            )
            file.writelines(np.ascontiguousarray(part, np.float64).data for part in parts)
        for name, strings in {"ids": self.ids, "texts": self.texts, "names": self.names}.items():
            np.save(folder / f"{name}.npy", strings.data)
            np.save(folder / f"{name}-offsets.npy", strings.offsets)
        (folder / "layout.json").write_bytes(msgspec.json.encode(layout))

    @classmethod
    def load(cls, folder: Path) -> Store:
        def mapped(name: str) -> NDArray[np.generic]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        layout = msgspec.json.decode((folder / "layout.json").read_bytes(), type=_Layout)
        cells = mapped("cells").view(np.float64)
        members = {name: cells[start : start + size] for name, (start, size) in layout.members.items()}
        indexes = {}
        for name, (start, size) in layout.properties.items():
            parts = cells[start : start + 4 * size].reshape(4, size)
            indexes[name] = (Index(parts[0], parts[1]), Index(parts[2], parts[3]))
        ids, texts, names = (
            Strings(mapped(name).view(np.uint8), mapped(f"{name}-offsets").view(np.int64))
            for name in ("ids", "texts", "names")
        )
        return cls(ids, texts, names, members, indexes)
