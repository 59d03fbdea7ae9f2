"""The cells of a file or worksheet, before it is known which of them are a table."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from scanner.errors import KBError
from scanner.kb.numbering import Mask, Numbers
from scanner.kb.readers.sheet import CHUNK, TextColumn, clean, to_columns
from scanner.kb.readers.values import PLACEHOLDERS, is_value

SAMPLE = 100
"""How many rows decide the layout of a table."""

Cells = Sequence[str]


@dataclass(frozen=True)
class Grid:
    """Rows that are not blank. Their numbers show where the blank ones were."""

    origin: str
    """What messages put before the number of a row: "cities.csv, line"."""
    lines: Numbers
    sizes: Numbers
    """How many cells each row was written with."""
    columns: list[TextColumn]

    @classmethod
    def of(cls, origin: str, rows: Iterable[tuple[int, Cells]]) -> Grid:
        """`rows` come with their numbers. The first few set the width."""
        remaining, lines, sizes = iter(rows), array("q"), array("q")
        sample = list(islice((row for row in remaining if any(row[1])), SAMPLE))
        width = max((len(cells) for _, cells in sample), default=0)

        def fitted(line: int, cells: Cells) -> Cells:
            if any(map(clean, cells[width:])):
                raise too_wide(origin, line, len(cells), width)
            return [*cells, *[""] * width][:width]

        def chunks() -> Iterator[Sequence[Cells]]:
            chunk = sample
            while chunk:
                numbers, cells = zip(*chunk, strict=True)
                lines.extend(numbers)
                sizes.extend(counts := list(map(len, cells)))
                yield cells if set(counts) == {width} else list(map(fitted, numbers, cells))
                chunk = list(islice(remaining, CHUNK))

        columns = to_columns(chunks(), width, origin)
        return cls(origin, np.array(lines, np.intp), np.array(sizes, np.intp), columns).without_blanks()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> Numbers:
        """How many cells of each row are not blank."""
        counts = np.zeros(len(self), np.intp)
        for column in self.columns:
            counts += ~column.blank
        return counts

    @cached_property
    def after_gap(self) -> Mask:
        """Marks the rows that have a blank one above them."""
        return np.diff(self.lines, prepend=self.lines[:1]) > 1

    def row(self, at: int) -> list[str]:
        return [column.texts[column.codes[at]] for column in self.columns]

    def rows(self, start: int = 0, count: int = SAMPLE) -> list[list[str]]:
        return [self.row(at) for at in range(start, min(start + count, len(self)))]

    def place(self, at: int) -> str:
        return f"{self.origin} {self.lines[at]}"

    def take(self, rows: Mask | slice) -> Grid:
        if len(lines := self.lines[rows]) == len(self):
            return self
        return Grid(self.origin, lines, self.sizes[rows], [column.take(rows) for column in self.columns])

    def between(self, left: int, right: int) -> Grid:
        """Some of the columns."""
        return Grid(self.origin, self.lines, self.sizes - left, self.columns[left:right]).without_blanks()

    def without_blanks(self) -> Grid:
        return self.take(self.filled > 0)


def too_wide(origin: str, line: int, size: int, width: int) -> KBError:
    return KBError(f"{origin} {line}: the row has {size} cells, and the header {width}")


def over_values(cells: Cells, rows: Sequence[Cells]) -> list[str]:
    """Those of `cells` whose columns hold nothing but numbers or dates in `rows`."""
    columns = (set(column) - PLACEHOLDERS for column in zip(*rows, strict=True))
    return [cell for cell, texts in zip(cells, columns, strict=False) if texts and all(map(is_value, texts))]


def heads_values(cells: Cells, rows: Sequence[Cells]) -> bool:
    """Whether `cells` has words over the columns of numbers or dates in `rows`, and there is one."""
    tops = over_values(cells, rows)
    return not any(map(is_value, tops)) and not PLACEHOLDERS.issuperset(tops)
