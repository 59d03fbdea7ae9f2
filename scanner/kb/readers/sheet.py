"""A table as it was read, before anything is known of its meaning: named columns of text."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, repeat
from typing import Any, Literal

import numpy as np

from scanner.errors import LimitError
from scanner.kb.numbering import Mask, Numbering, Numbers
from scanner.schema.tables import Link, Mark

MAX_COLUMNS = 2_000
CHUNK = 512
"""How many rows are turned into columns at a time."""
_PADDING = " \t\r\n\0\x1a\u00a0\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class TextColumn:
    """Each text is held once, so that it is examined once; `codes` has its position for each row."""

    texts: list[str]
    codes: Numbers
    padding: str = ""
    """The white space that was stripped."""
    form: Literal["text", "loose", "blob"] = "text"
    declared: str = ""
    """The type that a database gives it, in upper case."""
    is_filled: bool = False
    """Whether its blanks were given the value above them."""

    def take(self, rows: Mask | slice) -> TextColumn:
        codes, used = self.codes[rows], np.zeros(len(self.texts), bool)
        used[codes] = True
        return replace(
            self, texts=list(compress(self.texts, used.tolist())), codes=(used.cumsum() - 1)[codes]
        )

    def respelled(self, usual: Mapping[str, str]) -> TextColumn:
        merged = Numbering()
        places = merged.many(usual.get(text, text) for text in self.texts)
        return replace(self, texts=list(merged), codes=places[self.codes])

    def cells(self) -> list[str]:
        return list(map(self.texts.__getitem__, self.codes.tolist()))

    def holds(self, text: str) -> Mask:
        try:
            return self.codes == self.texts.index(text)
        except ValueError:
            return np.zeros(len(self.codes), bool)

    @cached_property
    def blank(self) -> Mask:
        return self.holds("")


@dataclass(frozen=True)
class Sheet:
    name: str
    origin: str
    """What messages put before the number of a row: "cities.csv, line"."""
    columns: dict[str, TextColumn]
    lines: Numbers
    """The number that messages give each row."""
    rowids: Numbers | None = None
    """The number that SQL gives each row, if it is not its position counted from 1."""
    key: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    """The key and the foreign keys that a database declares."""
    decimal: dict[Mark, Mark] = field(default_factory=dict)
    """The decimal mark to assume for a number such as "1,234", by the mark that it has."""
    header: int = 0
    """The line that was guessed to be the header, if one was."""
    typed: bool = False
    """Whether people may have typed the cells, with no database to hold them to one spelling."""
    holder: str = ""
    """The name of the workbook or database that it is in, or of a CSV file's folder."""

    @classmethod
    def empty(cls, name: str) -> Sheet:
        """Stands for a table that is ignored, and so is not read."""
        return cls(name, "", {}, np.empty(0, np.intp))

    def row_numbers(self) -> Numbers:
        return np.arange(1, len(self.lines) + 1) if self.rowids is None else self.rowids

    def where(self, column: str, text: str) -> str:
        """The first place at which a column has this text."""
        return f"{self.origin} {self.lines[self.columns[column].holds(text).argmax()]}, column {column!r}"


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(_PADDING)).replace("\u00a0", " ")


def to_columns(chunks: Iterable[Iterable[Sequence[Any]]], width: int, origin: str) -> list[TextColumn]:
    """The columns of rows that all have `width` cells: text, or a database's numbers and None too."""
    if width > MAX_COLUMNS:
        raise LimitError(f"{origin} 1: a table may have at most {MAX_COLUMNS:,} columns")
    numberings = [Numbering() for _ in range(width)]
    codes: list[list[Numbers]] = [[np.empty(0, np.intp)] for _ in range(width)]
    for chunk in chunks:
        for numbering, parts, column in zip(numberings, codes, zip(*chunk, strict=True), strict=True):
            parts.append(numbering.many(column))
    return [_cleaned(list(numberings.pop(0)), np.concatenate(codes.pop(0))) for _ in range(width)]


def _cleaned(texts: list[Any], codes: Numbers) -> TextColumn:
    if (kinds := set(map(type, texts))) - {str}:
        written = ["" if cell is None else str(cell) for cell in texts]
        # Only text can coincide with another cell's.
        column = _cleaned(written, codes).respelled({}) if str in kinds else TextColumn(written, codes)
        return replace(column, form="loose" if kinds & {int, float} else "text")
    stripped = list(map(str.strip, texts, repeat(_PADDING)))
    whole = "\n".join(texts)
    if stripped == texts and "\u00a0" not in whole and unicodedata.is_normalized("NFC", whole):
        return TextColumn(texts, codes)
    padding = {c for text, core in zip(texts, stripped, strict=True) for c in text.replace(core, "", 1)}
    merged = Numbering()
    places = merged.many(map(clean, stripped))
    return TextColumn(list(merged), places[codes], "".join(sorted(padding)))
