"""What a form denotes, and how users are given it."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from scanner.export.english import column_titles
from scanner.funql import advice
from scanner.funql.core import Query
from scanner.funql.language import Language
from scanner.funql.tree import Form
from scanner.text.numbers import plain_number, write_date


class Entity(NamedTuple):
    label: str
    id: str


Column = Sequence[Entity | str | float | bool | None]
Status = Literal["answered", "empty", "not_understood", "error"]

_DIGITS = re.compile("([0-9]+)")
_LABEL, _ID = itemgetter(0), itemgetter(1)
_WRITERS: dict[str, Callable[[float], Any]] = {"number": plain_number, "date": write_date}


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


def result_of(form: Form, query: Query, columns: Sequence[Column], language: Language) -> QueryResult:
    """`columns` are what a backend gave for `query`, the lowering of `form`."""
    answer, ids = present(query, columns)
    message = None
    if query.unknown:
        message = f"the knowledge base has no {query.unknown[0]}"
    elif not answer and not language.type_of(form):
        message = f"the form is ill-typed: {advice.for_ill_typed(form, language)}"
    return QueryResult(
        status="answered" if answer else "empty",
        answer=answer,
        ids=ids,
        columns=column_titles(form, language) if len(columns) > 1 else [],
        funql=form.__str__(),
        message=message,
    )


def present(query: Query, columns: Sequence[Column]) -> tuple[list[Any], list[Any]]:
    """The `answer` and `ids` of a result. Rows that the query does not order are sorted."""
    if len(columns) > 1:
        return _present_rows(query, columns)
    cells: list[Any] = [cell for cell in columns[0] if cell is not None]
    if not query.order:
        cells.sort(key=_by_name if query.kinds[0] == "entity" and _has_numbers(cells) else None)
    kind = query.kinds[0]
    if kind == "entity":
        return list(map(_LABEL, cells)), list(map(_ID, cells))
    if kind in _WRITERS:
        cells = list(map(_WRITERS[kind], map(float, cells)))
    return cells, cells.copy()


def _has_numbers(entities: Sequence[Entity]) -> bool:
    return len(entities) > 1 and _DIGITS.search("".join(map(_LABEL, entities))) is not None


def _by_name(entity: Entity) -> tuple[str, Entity]:
    """Puts "Order 9" before "Order 10"."""
    parts = _DIGITS.split(entity.label)
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return "".join(parts), entity


def _present_rows(query: Query, columns: Sequence[Column]) -> tuple[list[Any], list[Any]]:
    empty = (None,) * len(columns)
    rows: list[Any] = [row for row in zip(*columns, strict=True) if row != empty]
    if not query.order:
        by_name = cache(_by_name)
        rows.sort(key=lambda row: [(c is None, by_name(c) if type(c) is Entity else c) for c in row])
    labels, ids = [], []
    for kind, cells in zip(query.kinds, zip(*rows, strict=True), strict=bool(rows)):
        if kind == "entity":
            labels.append([cell and cell.label for cell in cells])
            ids.append([cell and cell.id for cell in cells])
        else:
            write = _WRITERS.get(kind)
            labels.append([cell if cell is None or write is None else write(float(cell)) for cell in cells])
            ids.append(labels[-1])
    return list(map(list, zip(*labels, strict=True))), list(map(list, zip(*ids, strict=True)))
