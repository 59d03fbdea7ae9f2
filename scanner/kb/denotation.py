"""What a form denotes, and how users are given it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from scanner.funql.core import Query
from scanner.text.numbers import plain_number, write_date


class Entity(NamedTuple):
    label: str
    id: str


Column = Sequence[Entity | str | float | bool | None]
Status = Literal["answered", "empty", "not_understood", "error"]


class QueryResult(Struct, kw_only=True):
    """`answer` lists labels, numbers, dates or booleans; with several `columns`, rows of them.

    `ids` has the same shape, with an entity's identifier in place of its label.
    """

    status: Status
    answer: list[Any] = []
    ids: list[Any] = []
    columns: list[str] = []
    funql: str | None = None
    message: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)


def present(query: Query, columns: Sequence[Column]) -> tuple[list[Any], list[Any]]:
    """The `answer` and `ids` of a result. Rows that the query does not order are sorted."""
    plain: list[Sequence[Any]] = []
    for kind, column in zip(query.kinds, columns, strict=True):
        if kind in ("number", "date"):
            write = plain_number if kind == "number" else write_date
            column = [write(cell) if isinstance(cell, float) else cell for cell in column]
        plain.append(column)
    if len(plain) == 1:
        cells = [cell for cell in plain[0] if cell is not None]
        if query.order is None:
            cells.sort()
        if query.kinds[0] == "entity":
            return [cell.label for cell in cells], [cell.id for cell in cells]
        return cells, list(cells)
    rows = [row for row in zip(*plain, strict=True) if any(cell is not None for cell in row)]
    if query.order is None:
        rows.sort(key=lambda row: [(cell is None, cell) for cell in row])
    return (
        [[cell.label if isinstance(cell, Entity) else cell for cell in row] for row in rows],
        [[cell.id if isinstance(cell, Entity) else cell for cell in row] for row in rows],
    )
