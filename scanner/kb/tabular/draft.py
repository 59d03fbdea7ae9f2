"""A table while its layout is being guessed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scanner.kb.numbering import Numbers
from scanner.kb.readers.sheet import Sheet
from scanner.kb.tables import matches
from scanner.kb.tabular.fields import Field
from scanner.kb.tabular.vocabulary import Words, topic_of
from scanner.schema.tables import Link, Table


@dataclass(eq=False)
class Draft:
    sheet: Sheet
    stated: Table
    words: Words
    things: Words
    """What a row is, in the singular."""
    fields: dict[str, Field]
    role: str = "class"
    key: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    links: list[Link] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def size(self) -> int:
        return len(self.sheet.lines)

    @property
    def linked(self) -> set[str]:
        """The columns that are foreign keys."""
        return {column for link in self.links for column in link.columns}

    @cached_property
    def topic(self) -> Words:
        return topic_of(self.words)

    def is_sibling(self, other: Draft) -> bool:
        """Whether the two are one table for different times or areas, like `sales_jan` and `sales_feb`."""
        alike = self.topic == other.topic and self.fields.keys() == other.fields.keys()
        return alike and self.words != other.words and self.topic not in (self.words, other.words)

    def tuples(self, columns: Sequence[str]) -> Sequence[str | tuple[str | None, ...] | None]:
        """What each row has in these columns; None if any of it is missing."""
        if len(columns) == 1:
            return self.fields[columns[0]].cells()
        rows = zip(*(self.fields[column].cells() for column in columns), strict=True)
        return [None if None in row else row for row in rows]

    def is_key(self, columns: Sequence[str]) -> bool:
        """Whether every row has values in these columns, and no two rows the same."""
        if any(self.fields[column].count < self.size for column in columns):
            return False
        if len(columns) == 1:
            return self.size == 0 or self.fields[columns[0]].unique
        return len(set(self.tuples(columns))) == self.size

    def partners(self, link: Link, target: Draft) -> tuple[Numbers, Numbers]:
        """The rows that `link` leads from, and the rows of `target` that it leads them to."""
        theirs = target.tuples(link.on)
        rows_of = dict(zip(theirs, range(target.size), strict=True))
        rows_of.pop(None, None)
        if len(rows_of) + theirs.count(None) < target.size:
            return self._all_partners(link, theirs)
        if len(link.columns) == 1:
            ours = self.fields[link.columns[0]]
            found = np.array([rows_of.get(key, -1) for key in ours.keys], np.intp)[ours.column.codes]
        else:
            found = np.array([rows_of.get(key, -1) for key in self.tuples(link.columns)], np.intp)
        rows = (found >= 0).nonzero()[0]
        return rows, found[rows]

    def _all_partners(self, link: Link, theirs: Sequence[object]) -> tuple[Numbers, Numbers]:
        """A link that is declared or stated may lead to several rows, as a join does."""
        numbers = {key: number for number, key in enumerate(theirs) if key is not None}
        left = np.array([numbers.get(key, -1) for key in self.tuples(link.columns)], np.float64)
        right = np.array([numbers.get(key, -2) for key in theirs], np.float64)
        order = right.argsort()
        rows, places = matches(left, right[order])
        return rows, order[places]
